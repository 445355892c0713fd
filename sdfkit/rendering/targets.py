"""Runs a picture's formula for each pixel, on GL or natively."""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ..backends.program import Program
from ..backends.runner import Runner
from ..gl import program as gl
from ..lang.function import FormulaTracer, call
from ..lang.graph import Routine
from ..lang.hints import UInt, Vec2
from ..lang.inputs import Settings
from ..lang.pixels import without_samplers
from ..lang.types import SINGLE, vector
from ..math.elementary import to_int, to_uint
from .drawable import Size
from .filling import fill
from .shading.uniforms import OFFSET, SAMPLES
from .tiles import TILE_HEIGHT, TILE_WIDTH, Pixels, Viewport

if TYPE_CHECKING:
    import moderngl

# A vertex shader for one triangle that covers the viewport.
FULLSCREEN_TRIANGLE = """\
#version 330 core
void main() { gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1, 0, 1); }
"""
_MAIN = """
out vec4 color_;
void main() {{
    color_ = {name}(gl_FragCoord.xy);
    if (!{is_finished}) discard;
}}
"""
# Pixels go into SIMD lanes block by block, since the rays of near pixels take like paths.
_BLOCK_HEIGHT, _BLOCK_WIDTH = 4, 8


def _with_offset(offset: Size, values: Settings) -> Settings:
    return {**values, OFFSET.name: np.array(offset, float)}


class FragmentShader:
    """The GLSL of a pixel's formula, and the name of the uniform for each of its inputs."""

    def __init__(self, routine: Routine) -> None:
        from ..backends.shader.module import HostedModule  # native pictures do without it

        module = HostedModule()
        name = module.function(without_samplers(routine), is_root=True)
        main = _MAIN.format(name=name, is_finished=module.is_finished)
        self.source = "\n".join(["#version 330 core", module.text(), main])
        self.uniforms = module.uniforms


class GLRenderer:
    """Pixels whose loops the driver cut short are discarded, which an occlusion query shows."""

    def __init__(self, context: "moderngl.Context", shader: FragmentShader) -> None:
        self._program = gl.GLProgram(
            context,
            shader.uniforms,
            vertex_shader=FULLSCREEN_TRIANGLE,
            fragment_shader=shader.source,
        )
        self._triangle = context.vertex_array(self._program.gl, [])

    def draw(
        self, target: "moderngl.Framebuffer", viewport: Viewport, offset: Size, values: Settings
    ) -> None:
        pixels = viewport.width * viewport.height
        inputs = list(self._program.uniforms)
        values = _with_offset(offset, values)
        rays = pixels * int(values[SAMPLES.name])
        self._program.bind(inputs, [each.value(values, rays) for each in inputs])
        if fill(self._triangle, target, viewport) < 1:
            raise gl.LoopLimitError


class NativeRenderer:
    def __init__(self, routine: Routine) -> None:
        def packed(pixel: Vec2) -> UInt:
            r, g, b, a = to_uint(to_int(call(routine, [pixel.node]) * 255 + 0.5))
            return r | g << 8 | b << 16 | a << 24

        self._runner = Runner(Program(FormulaTracer(packed).trace((vector(2),))))

    def render(self, tile: Viewport, values: Settings) -> Pixels:
        width, height = tile.size
        centers = _block_centers()[: -(-height // _BLOCK_HEIGHT), : -(-width // _BLOCK_WIDTH)]
        blocks = self._runner.run(
            [np.ascontiguousarray(centers)], SINGLE, "native", _with_offset(tile.origin, values)
        )
        words = blocks.transpose(0, 2, 1, 3).reshape(len(blocks) * _BLOCK_HEIGHT, -1)
        return np.ascontiguousarray(words[:height, :width, np.newaxis], "<u4").view(np.uint8)


@cache
def _block_centers() -> NDArray[np.float32]:
    """The centres of a full tile's pixels, indexed by the block and then by the pixel in it."""
    shape = (TILE_HEIGHT // _BLOCK_HEIGHT, TILE_WIDTH // _BLOCK_WIDTH, _BLOCK_HEIGHT, _BLOCK_WIDTH)
    row, column, y, x = np.indices(shape, np.float32, sparse=True)
    return (
        np.stack(np.broadcast_arrays(column * _BLOCK_WIDTH + x, row * _BLOCK_HEIGHT + y), axis=-1)
        + 0.5
    )
