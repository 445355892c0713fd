"""The usual hand-written fragment shader over the unrolled scene: depth only."""

import math

import numpy as np

import sdfkit as sk
from sdfkit.gl.context import with_context
from sdfkit.rendering.targets import FULLSCREEN_TRIANGLE

SIZE, EYE, FOV = (960, 540), (0.3, 0.4, 3.2), math.radians(53)
STEPS, TOLERANCE, FAR = 128, 1e-3, 8.0

_MAIN = f"""
out float depth;
void main() {{
    vec2 uv = (2.0 * gl_FragCoord.xy - vec2{SIZE}) / {SIZE[1]}.0 * {math.tan(FOV / 2)};
    vec3 direction = normalize(vec3(uv.x, -uv.y, -1.0));
    float t = 0.0;
    for (int i = 0; i < {STEPS}; i++) {{
        float d = scene(vec3{EYE} + t * direction);
        if (d < {TOLERANCE} || t > {FAR}) break;
        t += d;
    }}
    depth = t;
}}
"""


def directions():
    x, y = np.meshgrid(*((2 * np.arange(n) + 1 - n) / SIZE[1] * math.tan(FOV / 2) for n in SIZE))
    return np.stack([x, -y, -np.ones_like(x)], axis=-1).astype(np.float32)


def tracer(shape):
    def build(context):
        source = "#version 330 core\n" + sk.to_glsl(shape) + _MAIN
        program = context.program(vertex_shader=FULLSCREEN_TRIANGLE, fragment_shader=source)
        target = context.framebuffer(context.renderbuffer(SIZE, 1, dtype="f4"))
        return target, context.vertex_array(program, [])

    target, triangle = with_context(build)

    def draw(context):
        target.use()
        triangle.render(vertices=3)
        return np.frombuffer(target.read(components=1, dtype="f4"), np.float32).reshape(SIZE[::-1])

    return lambda: with_context(draw)
