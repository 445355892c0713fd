"""Runs a picture's formula for each pixel, on GL or natively."""

from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..backends.glsl.module import Module
from ..backends.program import Program
from ..backends.runner import Runner
from ..gl import program as gl
from ..lang.function import Function, call
from ..lang.graph import Routine
from ..lang.hints import UInt, Vec2
from ..lang.inputs import Settings
from ..lang.types import SINGLE, vector
from ..math.elementary import to_int, to_uint
from .drawable import TILE_SIZE, Pixels, Size, Tile
from .shading.uniforms import OFFSET, SAMPLES

if TYPE_CHECKING:
    import moderngl

COVER_SCREEN = """\
#version 330 core
void main() { gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1, 0, 1); }
"""
_MAIN = """
out vec4 color_;
void main() {{
    color_ = {name}(gl_FragCoord.xy);
    if (!sk_loops_finished_()) discard;
}}
"""
_BLOCK = (4, 8)  # rows and columns of pixels that share a vector, so that their rays stay together


def _at(offset: Size, values: Settings) -> Settings:
    return {**values, OFFSET.name: np.array(offset, float)}


class GLPainter:
    def __init__(self, context: "moderngl.Context", routine: Routine) -> None:
        module = Module(textures=True)
        main = _MAIN.format(name=module.function(routine, is_root=True))
        source = "\n".join(["#version 330 core", module.source(), gl.LOOP_CHECK, main])
        self._program = gl.GLProgram(
            context, module.uniforms, vertex_shader=COVER_SCREEN, fragment_shader=source
        )
        self._triangle = context.vertex_array(self._program.gl, [])
        # moderngl cannot free a query, so each context has just one.
        self._drawn = context.extra = context.extra or context.query(samples=True)

    def draw(
        self, target: "moderngl.Framebuffer", viewport: Tile, offset: Size, values: Settings
    ) -> None:
        pixels = viewport[2] * viewport[3]
        inputs = list(self._program.uniforms)
        values = _at(offset, values)
        rays = pixels * int(values[SAMPLES.name])
        self._program.bind(inputs, [each.value(values, rays) for each in inputs])
        target.viewport = viewport
        target.use()
        with self._drawn:
            self._triangle.render(vertices=3)
        if self._drawn.samples < pixels:
            raise gl.LoopLimitError


class NativePainter:
    def __init__(self, routine: Routine) -> None:
        def packed(pixel: Vec2) -> UInt:
            r, g, b, a = to_uint(to_int(call(routine, [pixel.node]) * 255 + 0.5))
            return r | g << 8 | b << 16 | a << 24

        self._runner = Runner(Program(Function(packed).trace((vector(2),))))

    def paint(self, tile: Tile, values: Settings) -> Pixels:
        width, height = tile[2:]
        centers = _block_centers()[: -(-height // _BLOCK[0]), : -(-width // _BLOCK[1])]
        blocks = self._runner.run(
            [np.ascontiguousarray(centers)], SINGLE, "native", _at(tile[:2], values)
        )
        words = blocks.transpose(0, 2, 1, 3).reshape(len(blocks) * _BLOCK[0], -1)
        return np.ascontiguousarray(words[:height, :width, np.newaxis], "<u4").view(np.uint8)


@cache
def _block_centers() -> NDArray[Any]:
    shape = (TILE_SIZE[1] // _BLOCK[0], TILE_SIZE[0] // _BLOCK[1], *_BLOCK)
    row, column, y, x = np.indices(shape, np.float32, sparse=True)
    return np.stack(np.broadcast_arrays(column * _BLOCK[1] + x, row * _BLOCK[0] + y), axis=-1) + 0.5
