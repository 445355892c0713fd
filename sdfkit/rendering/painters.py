"""Draws the tiles of a picture, on GL or natively."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..backends.glsl.module import Module
from ..backends.program import Program
from ..backends.runner import Runner
from ..gl import program as gl
from ..gl.context import with_context
from ..lang.function import Function
from ..lang.hints import UInt, Vec2
from ..lang.inputs import Settings
from ..lang.types import SINGLE, vector
from ..math.elementary import to_int, to_uint
from .picture import Picture, Size
from .uniforms import CORNER, SAMPLES

if TYPE_CHECKING:
    import moderngl

Tile = tuple[int, int, int, int]  # left, top, width, height
Pixels = NDArray[np.uint8]  # rows from the top, RGBA

_RAYS_FOR_A_SAMPLE = 4
TILE_SIDE = 512  # small enough that no draw trips a driver's watchdog

COVER_SCREEN = """\
#version 330 core
void main() { gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1, 0, 1); }
"""


def tiles(size: Size, side: int = TILE_SIDE) -> Iterator[Tile]:
    for top in range(0, size[1], side):
        for left in range(0, size[0], side):
            yield left, top, min(side, size[0] - left), min(side, size[1] - top)


def _at(tile: Tile, values: Settings) -> Settings:
    return {**values, CORNER.name: np.array(tile[:2], float)}


class PictureShader:
    """A picture's formula as a fragment shader. Row 0 of the target is the top of the picture."""

    def __init__(self, context: "moderngl.Context", picture: Picture) -> None:
        module = Module(textures=True)
        name = module.function(picture.routine, is_root=True)
        source = "\n".join(
            [
                "#version 330 core",
                module.source(),
                gl.LOOP_CHECK,
                "out vec4 color_;",
                "void main() {",
                f"    color_ = {name}(gl_FragCoord.xy);",
                "    if (!sk_loops_finished_()) discard;",
                "}",
            ]
        )
        self.program = gl.Program(
            context, module.uniforms, vertex_shader=COVER_SCREEN, fragment_shader=source
        )
        self._triangle = context.vertex_array(self.program.gl, [])
        context.extra = self._drawn = context.extra or context.query(
            samples=True
        )  # it cannot be freed

    def draw(self, values: Settings, pixels: int) -> None:
        """Fill the viewport, which has this many pixels."""
        work = pixels * int(values[SAMPLES.name]) * _RAYS_FOR_A_SAMPLE
        inputs = list(self.program.uniforms)
        self.program.bind(inputs, [each.value(values, work) for each in inputs])
        with self._drawn:
            self._triangle.render(vertices=3)
        if self._drawn.samples < pixels:
            raise gl.LoopLimitError


class GLPainter:
    def __init__(self, picture: Picture) -> None:
        self._shader = with_context(lambda context: PictureShader(context, picture))

    def paint(self, tile: Tile, values: Settings) -> Pixels:
        width, height = tile[2:]
        pixels = np.empty((height, width, 4), np.uint8)

        def draw(context: "moderngl.Context") -> None:
            target = _tile_target(context)
            target.viewport = (0, 0, width, height)
            target.use()
            self._shader.draw(_at(tile, values), width * height)
            target.read_into(pixels, (0, 0, width, height), components=4)

        with_context(draw)
        return pixels


@cache
def _tile_target(context: "moderngl.Context") -> "moderngl.Framebuffer":
    return context.framebuffer(context.renderbuffer((TILE_SIDE, TILE_SIDE)))


class NativePainter:
    def __init__(self, picture: Picture) -> None:
        def packed(pixel: Vec2) -> UInt:
            r, g, b, a = to_uint(to_int(picture.formula(pixel) * 255 + 0.5))
            return r | g << 8 | b << 16 | a << 24

        self._runner = Runner(Program(Function(packed).trace((vector(2),))))

    def paint(self, tile: Tile, values: Settings) -> Pixels:
        width, height = tile[2:]
        rows, columns = -(-height // 4), -(-width // 4)
        centers = _block_centers()[:rows, :columns]
        blocks = self._runner.run([centers], SINGLE, "native", _at(tile, values))
        image = np.ascontiguousarray(blocks.transpose(0, 2, 1, 3), "<u4").view(np.uint8)
        return image.reshape(rows * 4, columns * 4, 4)[:height, :width]


@cache
def _block_centers() -> NDArray[Any]:
    """A tile's pixels in blocks of 4 by 4, so that the rays in one vector stay close together."""
    row, column, y, x = np.indices((TILE_SIDE // 4, TILE_SIDE // 4, 4, 4), np.float32, sparse=True)
    return np.stack(np.broadcast_arrays(column * 4 + x + 0.5, row * 4 + y + 0.5), axis=-1)


def paint(picture: Picture, backend: str, tile: Tile, values: Settings) -> Pixels:
    if backend not in picture.painters:
        picture.painters[backend] = (GLPainter if backend == "gl" else NativePainter)(picture)
    pixels: Pixels = picture.painters[backend].paint(tile, values)
    return pixels
