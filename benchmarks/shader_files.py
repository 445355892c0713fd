"""Loading and drawing shader files. An older checkout on PYTHONPATH gives figures to compare."""

import tempfile
from functools import partial
from pathlib import Path

import sdfkit as sk

from .timing import duration, row, side_by_side

MARCH = """
#define STEPS 64
float field(vec3 p) { return length(mod(p, 2.0) - 1.0) - 0.3; }
void mainImage(out vec4 c, vec2 p) {
    vec3 ray = normalize(vec3((2.0 * p - iResolution.xy) / iResolution.y, 1));
    float t = 0.0;
    for (int i = 0; i < STEPS; i++) t += field(ray * t + iTime);
    c = vec4(t / 20.0);
}
"""
SHADERS = {
    "a ray marcher": MARCH,
    "one that includes the whole library": "#include <sdfkit/sdfkit.glsl>" + MARCH,
    "feedback": """#iChannel0 "self"
        void mainImage(out vec4 c, vec2 p) { c = texelFetch(iChannel0, ivec2(p), 0) + 0.01; }""",
}


def open_and_draw(path, size, time):
    sk.render(sk.Shader.load(path), size=size, time=time)


def run():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "a.glsl")
        for name, source in SHADERS.items():
            path.write_text(source)
            times = side_by_side(
                partial(sk.Shader.load, path),
                partial(open_and_draw, path, (16, 16), 0),
                partial(open_and_draw, path, (960, 540), 0.5),
            )
            text = "read in {}, first drawn in {}, or at 960 x 540 and 0.5 s in {}"
            row(f"shader: {name}", text.format(*map(duration, times)))
