"""Shadertoy's shaders give what Chromium's WebGL 2 gives."""

import numpy as np
import pytest
from helpers import assert_close
from shader_files import png, toy

from sdfkit.gl.conditions import evaluate
from sdfkit.gl.zeroing import zero_variables

SIZE = 32
WEBGL = """
const [source, size, faces] = arguments, canvas = new OffscreenCanvas(size, size);
const gl = canvas.getContext("webgl2", {antialias: false}), program = gl.createProgram();
const corners = "void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }";
for (const [kind, code] of [[gl.VERTEX_SHADER, corners], [gl.FRAGMENT_SHADER, source]]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, "#version 300 es\\nprecision highp float;\\nprecision highp int;\\n" + code);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw Error(gl.getShaderInfoLog(shader));
    gl.attachShader(program, shader);
}
gl.linkProgram(program);
gl.useProgram(program);
gl.bindTexture(gl.TEXTURE_CUBE_MAP, gl.createTexture());
faces.forEach((face, k) => gl.texImage2D(gl.TEXTURE_CUBE_MAP_POSITIVE_X + k, 0, gl.RGBA, 4, 4, 0,
                                         gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(face)));
gl.texParameteri(gl.TEXTURE_CUBE_MAP, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
gl.drawArrays(gl.TRIANGLES, 0, 3);
const pixels = new Uint8Array(size * size * 4);
gl.readPixels(0, 0, size, size, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
gl.getExtension("WEBGL_lose_context").loseContext();
return Array.from(pixels);
"""


def in_chromium(browser, source, faces=()):
    source += (
        "\nout vec4 o;\nvoid main() { vec4 c = vec4(1); mainImage(c, gl_FragCoord.xy); o = c; }"
    )
    pixels = browser.execute_script(WEBGL, source, SIZE, [face.ravel().tolist() for face in faces])
    return np.reshape(pixels, (SIZE, SIZE, 4))[::-1, :, :3] / 255


# Each reads variables that it never set. X differs from pixel to pixel.
UNSET = {
    "locals": toy("float a, b = a + .1, d; vec2 v; mat2 m; bool f; uint u; d += X; c.rgb = vec3(d + b + v.y + m[1][1], !f, u + 1u);"),
    "globals": "float g, h[3]; vec3 v;\n" + toy("g += X; h[int(p.y) % 3] += .5; c.rgb = v + vec3(g, h[0], h[2]);"),
    "counters": toy("for (float i, t; i++ < 4.; c += t) t += X / 9.; for (int k; k < 2; k++) c.g *= .5;"),
    "in a loop": toy("for (int i; i < 3 + int(X); i++) { float s, a[2]; s += .1; a[i % 2] += X; c += s + a[1] / 4.; }"),
    "arrays": toy("const int N = 3; float[N * 20] a, b; vec2 d[int(2.5)], e = d[1] + X; a[int(p.x)] += X; c.rgb = vec3(a[7] + b[int(p.y)], e);"),
    "array in for": toy("for (float a[2], i; i++ < 3.; c.r = a[1]) if (i > 1.) a[1] += X / 2.; else c.g += .2; c.b += .4;"),
    "structs": "struct A { float x[2], y; }; struct B { A a[2]; vec2 v; } g;\n"
    + toy("B b; struct { int n; } s, t; struct A { vec2 z; }; A d; b.a[1].x[1] += X; c.rgb = vec3(b.a[1].x[1] + g.a[0].y, d.z.x + .2, s.n + t.n + 1);"),
    "out": "struct S { float x; }; void f(out float a, inout float b, out float[2] d, out S s) { a += .2; b += .2; d[0] += .2; s.x += .2; }\n"
    + toy("float a = X, b = X, d[2] = float[](X, X); S s = S(X); f(a, b, d, s); c += vec4(a + s.x, b, d[0] + d[1], 0);"),
    "branches": toy("switch (int(p.x) % 2) { case 0: float a[2]; c.r = a[1] + .2; break; default: { vec2 v; c.g = v.y + .4; } } if (X > .5) float z[2]; else if (X > .2) { float w; c.b = w + X; } else do { int n; c.b = float(n + 1); } while (false);"),
    "no return": "float f(float x, out int) { if (x > .5) return x; }\n" + toy("int n; c += f(X, n) + .2;"),
    "named as its type": "struct S { float x; };\n" + toy("S S, b; c += S.x + b.x + .2;"),
    "macros": "#define F float\n#define L(i, n) for (F i; i++ < n;)\n#define Main void mainImage(out vec4 O, vec2 p) {\nMain L(j,\n3.) { F s; O += s + X / j / 2.; } }",
}  # fmt: skip
HASHED = "uvec2 h = uvec2(p) * 2654435761u; h = (h ^ h.yx >> 7) * 2246822519u + h.yx; h ^= h >> 15;"
VALID = {
    "reserved": "float packed(float row_major) { return row_major; } vec2 noise2(float x) { return vec2(x); }\n"
    + toy("mediump float buffer = packed(X); precision highp float; c.rgb = vec3(buffer, noise2(.2));"),
    "own names": "vec3 iResolution; float iChannel5;\n#line 100\n" + toy("c += iChannel5 + iResolution.x + float(__LINE__) / 255.;"),
    "continued": "#define A(x) \\\n (x * \\\n .5) /* \n */ + .2\n// hidden \\\n too\n" + toy("c.r = A(X); c.g = fl\\\noat(__LINE__ > 2);"),
    "self": "const float e = .1, f = .2;\n#define e (e + f)\n#define f g\n#define g(x) x * 1e0\n#define N() .5\n"
    + "const float g = .3;\n" + toy("c.rgb = vec3(e, f(f(X)), N());\n#undef e\nc.r += e;"),
    "conditions": "#define N 3\n#if N * 2 - 1 == 5 && defined GL_ES && !defined(M) && __VERSION__ == 300\n#if 0\n#if x(\n#endif\n#elif 010 == 8 || 1 / 0\n#define V .4\n#else\n#endif\n#endif\n" + toy("c += V;"),
    **{
        f"unpack{kind}": toy(f"{HASHED} h.x &= 0xbfffbfffu; c.rg = unpack{kind}2x16(h.x) * .5 + .25;")
        for kind in ("Unorm", "Snorm", "Half")
    },
    **{
        f"pack{kind}": toy(f"uint w = pack{kind}2x16((p - 16.5) * vec2(.0625, -.125)); c.rgb = vec3(uvec3(w >> 8, w >> 24, w >> 20) & 255u) / 255.;")
        for kind in ("Unorm", "Snorm", "Half")
    },
}  # fmt: skip


@pytest.mark.parametrize("name", {**UNSET, **VALID})
def test_a_shader_draws_as_in_chromium(draw, browser, name):
    source = "#define X (p.x / 32.)\n" + {**UNSET, **VALID}[name]
    expected = in_chromium(browser, source)
    assert expected.max() > 0
    assert_close(draw(source, (SIZE, SIZE)), expected, 1.01 / 255)


def test_zero_is_written_out_for_drivers_that_would_give_it_anyway():
    zeroed = zero_variables(
        "uniform float u; vec2 g[2]; void f(out int n) { const int k = 1; mat2 m; }"
    )
    assert (
        zeroed.code
        == "uniform float u; vec2 g[2]; void f(out int n) {n = int(0); const int k = 1; mat2 m = mat2(0); }"
    )
    assert "g[sk_i0_] = vec2(0);" in zeroed.startup[0]


def test_halves_are_those_of_numpy(draw):
    """Every half goes there and back, and floats of all sizes round to the nearest."""
    bytes_of = "c = vec4(uvec4(w, w >> 8, w >> 16, w >> 24) & 255u) / 255.;"
    start = "uint n = uint(p.x) + 256u * uint(256. - p.y), w = "
    index = np.arange(2**16, dtype=np.uint32).reshape(256, 256)

    def words(expression):
        pixels = draw(toy(f"{start}{expression}; {bytes_of}"), (256, 256), transparent=True)
        return np.rint(pixels * 255).astype(np.uint8).view("<u4")[..., 0]

    halves = index.astype(np.uint16).view(np.float16)
    np.testing.assert_array_equal(
        words("floatBitsToUint(unpackHalf2x16(n << 16).y)").view("f4"), halves
    )
    floats = (index * np.uint32(0x9E377) << 12).view("f4")
    with np.errstate(all="ignore"):
        rounded = floats.astype(np.float16)
    packed = words("packHalf2x16(vec2(0, uintBitsToFloat(n * 0x9E377u << 12)))")
    np.testing.assert_array_equal((packed >> 16).astype(np.uint16).view(np.float16), rounded)


def test_a_cube_map_is_sampled_as_in_chromium(draw, browser):
    faces = np.random.default_rng(0).integers(0, 256, (6, 4, 4, 4))
    files = {
        f"sky_{n}.png": png(f) for n, f in zip("px nx py ny pz nz".split(), faces, strict=True)
    }
    body = toy(
        "vec2 a = p / 32. * vec2(6.283, 3.1416); c = textureLod(iChannel0, vec3(cos(a.x) * sin(a.y), cos(a.y), sin(a.x) * sin(a.y)), 0.);"
    )
    expected = in_chromium(browser, "uniform samplerCube iChannel0;\n" + body, faces)
    header = '#iChannel0 "file://sky_{}.png"\n#iChannel0::Type "CubeMap"\n'
    assert abs(draw(header + body, (SIZE, SIZE), files) - expected).mean() < 1 / 255


@pytest.mark.parametrize(
    ("expression", "value"),
    [("1 + 2 * 3", 7), ("-7 / 2", -3), ("-7 % 4", -3), ("1 | 2 == 2", 1), ("!0 + ~0", 0), ("8 - 2 - 1", 5), ("1 << 31 < 0", 1), ("0x10u >> 2 < 5", 1), ("(1 || 0) && UNSET", 0)],
)  # fmt: skip
def test_conditions_follow_c(expression, value):
    assert evaluate(expression) == value
