"""Pictures with `fwidth` and textures beside hand-written GLSL, and lookups beside SciPy's."""

from functools import partial

import numpy as np
from scipy.ndimage import map_coordinates

import sdfkit as sk
from sdfkit.gl.context import with_context
from sdfkit.rendering.targets import FULLSCREEN_TRIANGLE

from .timing import compare, duration, row, seconds, side_by_side

SIZE = (1920, 1080)
TEXELS = np.random.default_rng(0).integers(0, 256, (1024, 1024, 3), np.uint8)
IMAGE = sk.Texture(TEXELS, color=False)


def rings(p):
    d = sk.sin(sk.length(p) * 20) + p.x * p.y
    return sk.saturate(0.5 - d / sk.fwidth(d))


def ground(p):
    return IMAGE(sk.vec2(p.x, 1) / (1.1 - p.y)).rgb


TWINS = {
    rings: """float d = sin(length(p) * 20.0) + p.x * p.y;
        color = vec4(clamp(0.5 - d / fwidth(d), 0.0, 1.0));""",
    ground: "color = texture(image, vec2(p.x, 1.0) / (1.1 - p.y));",
}


def in_glsl(statements, functions="uniform sampler2D image;"):
    """A function that draws with these GLSL statements, and reads the pixels back."""
    source = f"""#version 330 core
        {functions}
        out vec4 color;
        void main() {{
            vec2 p = (2.0 * gl_FragCoord.xy - vec2{SIZE}) / {SIZE[1]}.0;
            {statements}
        }}"""

    def prepare(context):
        texture = context.texture(TEXELS.shape[:2], 3, TEXELS)
        texture.build_mipmaps()
        program = context.program(vertex_shader=FULLSCREEN_TRIANGLE, fragment_shader=source)
        return texture, context.vertex_array(program, []), context.simple_framebuffer(SIZE)

    texture, triangle, target = with_context(prepare)

    def draw(context):
        texture.use(0)
        target.use()
        triangle.render(vertices=3)
        return target.read(components=4)

    return partial(with_context, draw)


def run():
    for formula, statements in TWINS.items():
        draw = partial(sk.render, sk.function(formula), size=SIZE, samples=1)
        works = [partial(draw, backend=backend) for backend in ("native", "gl")]
        call = f"color = vec4(vec3({formula.__name__}(p)), 1.0);"
        works += [in_glsl(call, sk.to_shader(formula)), in_glsl(statements)]
        *ours, theirs = side_by_side(*works, rounds=3)
        for place, time in zip(("natively", "on GL", "exported"), ours, strict=True):
            compare(f"{formula.__name__}, 1920 x 1080, {place}", time, "GLSL by hand", theirs)

    heights = TEXELS[..., 0].astype(np.float32)
    grid, uv = sk.Texture(heights), np.random.default_rng(1).random((2**20, 2), np.float32)
    at = uv.T[::-1] * 1024 - 0.5

    @sk.function
    def height(p: sk.Vec2):
        return grid(p).r

    ours, theirs = side_by_side(
        partial(height, uv),
        partial(map_coordinates, heights, at, order=1, mode="grid-wrap"),
        rounds=3,
    )
    compare("2^20 bilinear lookups", ours, "map_coordinates", theirs)
    sprite = np.asarray(sk.render(sk.heart(1), size=(2048, 2048), transparent=True))
    first = seconds(lambda: sk.Texture(sprite)((0, 0), level=1))
    row("mipmaps of a 2048 x 2048 sprite", duration(first))
