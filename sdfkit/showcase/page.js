// Runs the open piece in WebGL 2, if it is a pure shader. Otherwise its picture stays.
"use strict";

const FULLSCREEN_TRIANGLE = `#version 300 es
void main() { gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1, 0, 1); }`;

const FRAME_BUDGET = { moving: 50, still: 400 }; // milliseconds for a frame

let stop = () => {};

function link(gl, source) {
  const program = gl.createProgram();
  for (const [kind, text] of [[gl.VERTEX_SHADER, FULLSCREEN_TRIANGLE], [gl.FRAGMENT_SHADER, source]]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, text);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (gl.getProgramParameter(program, gl.LINK_STATUS)) return program;
  console.error(gl.getProgramInfoLog(program));
  return null;
}

function addSliders(form, control, onChange) {
  control.value.forEach((value, k) => {
    const [label, slider, shown] = ["label", "input", "output"].map((tag) => document.createElement(tag));
    const name = control.value.length > 1 ? `${control.name}.${"xyzw"[k]}` : control.name;
    Object.assign(slider, { type: "range", name, min: control.min, max: control.max, step: control.step, value });
    shown.value = value.toFixed(2);
    slider.oninput = () => {
      control.value[k] = slider.valueAsNumber;
      shown.value = slider.valueAsNumber.toFixed(2);
      onChange();
    };
    label.append(name, slider, shown);
    form.append(label);
  });
}

function play(article) {
  const data = article?.querySelector("script");
  const canvas = document.createElement("canvas");
  const gl = data && canvas.getContext("webgl2", { alpha: false, antialias: false, preserveDrawingBuffer: true });
  const piece = gl && JSON.parse(data.textContent);
  const program = piece && link(gl, piece.source);
  if (!program) return;

  const [picture, form] = [article.querySelector(".viewer > a"), article.querySelector("form")];
  const isMoving = piece.isAnimated && !matchMedia("(prefers-reduced-motion: reduce)").matches;
  let [request, start, scale] = [0, null, 1 / 8];

  // The resolution starts low and doubles while the driver keeps up, so the page stays responsive.
  function draw(now) {
    start ??= now;
    const began = performance.now();
    const size = piece.size.map((side) => Math.round(side * scale));
    if (canvas.width !== size[0]) [canvas.width, canvas.height] = size;
    gl.viewport(0, 0, canvas.width, canvas.height);
    gl.uniform1f(gl.getUniformLocation(program, "iTime"), isMoving ? (now - start) / 1000 : 0);
    gl.uniform2f(gl.getUniformLocation(program, "iResolution"), canvas.width, canvas.height);
    for (const { uniform, value } of piece.controls) {
      gl[`uniform${value.length}fv`](gl.getUniformLocation(program, uniform), value);
    }
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4)); // waits for the frame
    const [spent, isFirst] = [performance.now() - began, !canvas.ariaBusy]; // the first may compile
    const grows = scale < 1 && spent < FRAME_BUDGET[isMoving ? "moving" : "still"] / 4;
    if (grows) scale *= 2;
    else if (isMoving && spent > 2 * FRAME_BUDGET.moving && scale > 1 / 8) scale /= 2;
    canvas.ariaBusy = String(grows || isFirst);
    request = isMoving || grows || isFirst ? requestAnimationFrame(draw) : 0;
  }

  function redraw() {
    canvas.ariaBusy &&= "true";
    request ||= requestAnimationFrame(draw);
  }

  piece.controls.forEach((control) => addSliders(form, control, redraw));
  gl.useProgram(program);
  picture.replaceWith(canvas);
  redraw();
  stop = () => {
    cancelAnimationFrame(request);
    gl.getExtension("WEBGL_lose_context")?.loseContext(); // a page may have only a few
    canvas.replaceWith(picture);
    form.replaceChildren();
  };
}

function open() {
  stop();
  stop = () => {};
  play(document.getElementById(decodeURIComponent(location.hash.slice(1))));
}

addEventListener("hashchange", open);
open();
