"""The usual hand-written fragment shader over the unrolled scene: depth only, or shaded."""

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

# With what a default picture has: a floor, a normal, one soft shadow and five probes of occlusion.
_SHADED_MAIN = f"""
in vec2 vUv;
out vec4 color;
void main() {{
    vec2 uv = (2.0 * vUv - 1.0) * vec2({SIZE[0] / SIZE[1]}, 1.0) * {math.tan(FOV / 2)};
    vec3 eye = vec3{EYE}, direction = normalize(vec3(uv, -1.0));
    float t = 0.0, to_floor = direction.y < 0.0 ? (FLOOR - eye.y) / direction.y : 1e9;
    for (int i = 0; i < {STEPS}; i++) {{
        float d = scene(eye + t * direction);
        if (d < {TOLERANCE} || t > {FAR}) break;
        t += d;
    }}
    color = vec4(0.9, 0.91, 0.93, 1.0);
    bool on_shape = t < min({FAR}, to_floor);
    if (!on_shape && direction.y >= 0.0) return;
    vec3 p = eye + (on_shape ? t : to_floor) * direction, normal = vec3(0.0, 1.0, 0.0);
    if (on_shape) {{
        vec2 e = vec2(1.0, -1.0) * {TOLERANCE / 2};
        normal = normalize(e.xyy * scene(p + e.xyy) + e.yyx * scene(p + e.yyx)
                           + e.yxy * scene(p + e.yxy) + e.xxx * scene(p + e.xxx));
    }}
    vec3 light = normalize(vec3(-0.6, 0.85, 0.45));
    float lit = 1.0, s = 0.01, blocked = 0.0;
    for (int i = 0; i < {STEPS // 2}; i++) {{
        float d = scene(p + s * light);
        lit = min(lit, d / (0.16 * s));
        s += clamp(d, 0.02, 0.25);
        if (lit <= 0.0 || s > {FAR / 2}) break;
    }}
    for (int i = 0; i < 5; i++) {{
        float height = 0.04 * exp2(float(i));
        blocked += clamp(1.0 - scene(p + height * normal) / height, 0.0, 1.0);
    }}
    float direct = max(dot(normal, light), 0.0) * smoothstep(0.0, 1.0, lit);
    float highlight = pow(max(dot(normal, normalize(light - direction)), 0.0), 32.0);
    color.rgb = pow(color.rgb * (0.4 - 0.08 * blocked + direct * (0.7 + highlight)), vec3(0.4545));
}}
"""


def shaded(shape):
    """The source of a shader that reads its place in the picture from `vUv`."""
    floor = f"#define FLOOR ({shape.bounds[0][1]})\n"
    return "#version 330 core\n" + floor + sk.to_glsl(shape) + _SHADED_MAIN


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
