"""What passes draw into: float textures that other passes, and later frames, read."""

import math
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from ..drawable import Size
from .passes import Sampling, ShaderPass

if TYPE_CHECKING:
    import moderngl

AnyTexture: TypeAlias = "moderngl.Texture | moderngl.TextureCube"
Bound: TypeAlias = tuple[AnyTexture, Sampling]
# Draws a pass over all of a target, with these uniforms and samplers besides the usual ones.
DrawPass: TypeAlias = Callable[
    [ShaderPass, "moderngl.Framebuffer", Mapping[str, Any], Mapping[str, Bound]], None
]

CUBE_SIZE = (1024, 1024)  # as on Shadertoy
_MAX_PYRAMID_DEPTH = 12  # as in glslViewer
# For each face of a cube map: the directions of its x, its y and its centre.
_FACES = [
    ((0, 0, -1), (0, -1, 0), (1, 0, 0)), ((0, 0, 1), (0, -1, 0), (-1, 0, 0)),
    ((1, 0, 0), (0, 0, 1), (0, 1, 0)), ((1, 0, 0), (0, 0, -1), (0, -1, 0)),
    ((1, 0, 0), (0, -1, 0), (0, 0, 1)), ((-1, 0, 0), (0, -1, 0), (0, 0, -1)),
]  # fmt: skip


def _new_target(context: "moderngl.Context", size: Size, dtype: str) -> "moderngl.Framebuffer":
    target = context.framebuffer(context.texture(size, 4, dtype=dtype))
    target.clear()
    return target


def _texture_of(target: "moderngl.Framebuffer") -> "moderngl.Texture":
    return cast("moderngl.Texture", target.color_attachments[0])


class DoubleBuffer:
    """A pass draws into one target while the other holds the frame before."""

    def __init__(self, context: "moderngl.Context", size: Size) -> None:
        self._front, self._back = (_new_target(context, size, "f4") for _ in range(2))

    @property
    def texture(self) -> AnyTexture:
        return _texture_of(self._front)

    def update(self, shader_pass: ShaderPass, draw: DrawPass) -> None:
        draw(shader_pass, self._back, {}, {})
        self._front, self._back = self._back, self._front


class CubeBuffer:
    """moderngl cannot draw into a cube map, so each face is copied there within the GPU."""

    def __init__(self, context: "moderngl.Context") -> None:
        self._face = _new_target(context, CUBE_SIZE, "f2")
        self._pixels = context.buffer(reserve=math.prod(CUBE_SIZE) * 8)
        blank = bytes(6 * self._pixels.size)
        self.texture, self._back = (
            context.texture_cube(CUBE_SIZE, 4, blank, dtype="f2") for _ in range(2)
        )

    def update(self, shader_pass: ShaderPass, draw: DrawPass) -> None:
        for index, axes in enumerate(_FACES):
            draw(shader_pass, self._face, {"sk_face_": axes, "iResolution": (*CUBE_SIZE, 1)}, {})
            self._face.read_into(self._pixels, components=4, dtype="f2")
            self._back.write(index, self._pixels)
        self.texture, self._back = self._back, self.texture


class PyramidBuffer:
    """A pass's picture is filtered down through halved levels, and then up through them again."""

    def __init__(self, context: "moderngl.Context", size: Size) -> None:
        self._depth = min(max(int(math.log2(min(size))) - 1, 1), _MAX_PYRAMID_DEPTH)
        sizes = [(max(size[0] >> k, 1), max(size[1] >> k, 1)) for k in range(self._depth + 1)]
        self._down = [_new_target(context, each, "f4") for each in sizes]
        self._up = [_new_target(context, each, "f4") for each in sizes[:-1]]

    @property
    def texture(self) -> AnyTexture:
        return _texture_of(self._up[0])

    def update(self, shader_pass: ShaderPass, draw: DrawPass) -> None:
        def filter_into(
            target: "moderngl.Framebuffer", level: int, *sources: "moderngl.Framebuffer"
        ) -> None:
            uniforms = {
                "u_pyramidDepth": level,
                "u_pyramidTotalDepth": self._depth,
                "u_pyramidUpscaling": len(sources) > 1,
                "u_resolution": target.size,
                "u_pixel": (1 / target.width, 1 / target.height),
            }
            samplers = {
                f"u_pyramidTex{index}": (
                    _texture_of(source),
                    Sampling() if source is self._down[0] else Sampling("nearest", "nearest"),
                )
                for index, source in enumerate(sources)
            }
            assert shader_pass.pyramid
            draw(shader_pass.pyramid, target, uniforms, samplers)

        draw(shader_pass, self._down[0], {}, {})
        for level in range(self._depth):
            filter_into(self._down[level + 1], level, self._down[level])
        coarser = self._down[-1]
        for level in reversed(range(self._depth)):
            filter_into(self._up[level], level, self._down[level], coarser)
            coarser = self._up[level]


Buffer: TypeAlias = DoubleBuffer | CubeBuffer | PyramidBuffer
