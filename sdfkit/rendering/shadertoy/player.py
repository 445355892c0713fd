"""`ShaderPlayer`: runs the passes of a shader file on one GL context."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image

from ...gl.context import GLError
from ...gl.source import ShaderError
from ...lang.inputs import Settings
from ..drawable import Size
from ..shading.uniforms import SIZE
from ..tiles import Viewport
from .buffers import AnyTexture, Bound, Buffer, CubeBuffer, DoubleBuffer, PyramidBuffer
from .inputs import CLOCK_UNIFORMS, DATE, FRAME, IS_LIVE, KEYBOARD, standard_uniforms
from .keyboard import KEY_COUNT, PRESSED, RELEASED
from .pass_program import VERTEX_SHADER, PassProgram
from .passes import CubeFiles, ImageFile, KeyStates, PassOutput, Sampling, ShaderPass, Source

if TYPE_CHECKING:
    import moderngl

MAX_FRAMES_AT_ONCE = 36_000  # of feedback: ten minutes at 60 frames a second

_COPY_SHADER = """#version 330 core
uniform sampler2D image;
uniform vec2 sk_offset_;
out vec4 color;
void main() { color = texelFetch(image, ivec2(gl_FragCoord.xy + sk_offset_), 0); }
"""
_OPAQUE_BLACK = b"\0\0\0\xff"


class ShaderPlayer:
    """Draws the last of `passes`, after those that it reads.

    A pass that reads itself, or a later pass, sees the frame before. That is called feedback here.
    """

    def __init__(
        self,
        context: "moderngl.Context",
        passes: Sequence[ShaderPass],
        images: Mapping[Path, Image.Image],
        transparent: bool,
    ) -> None:
        self._context, self._last, self._transparent = context, passes[-1], transparent
        filters = [each.pyramid for each in passes if each.pyramid]
        self._programs = {each.name: PassProgram(context, each) for each in (*passes, *filters)}
        self._textures: dict[Source, AnyTexture] = {}  # all but those of buffers
        for source in {channel.source for each in passes for channel in each.channels.values()}:
            if not isinstance(source, PassOutput):
                self._textures[source] = self._upload(source, images)
        # For a sampler with no texture, by whether it is a cube map.
        self._black: dict[bool, AnyTexture] = {
            False: context.texture((1, 1), 4, _OPAQUE_BLACK),
            True: context.texture_cube((1, 1), 4, _OPAQUE_BLACK * 6),
        }
        self._plan_buffers(passes)
        self._buffers: dict[str, Buffer] = {}
        if self._last in self._buffered_passes:
            copy = context.program(vertex_shader=VERTEX_SHADER, fragment_shader=_COPY_SHADER)
            self._copy = context.vertex_array(copy, [])
        self._size, self._frame = (0, 0), -1
        self._buffered_values: Settings = {}
        programs = self._programs.values()
        self.is_animated = self._has_feedback or any(
            not CLOCK_UNIFORMS.isdisjoint(each.uniforms) for each in programs
        )
        self.params = {name: param for each in programs for name, param in each.params.items()}
        self.notices = list(
            dict.fromkeys(
                f"{each.file}: {name} has no texture, and reads black. "
                f"Bind a file to it, or give --texture {name}=FILE"
                for each in programs
                for name in each.unbound
            )
        )

    def _plan_buffers(self, passes: Sequence[ShaderPass]) -> None:
        """Finds the passes that are read, those that need mipmaps, and whether any feeds back."""
        order = {each.name: index for index, each in enumerate(passes)}
        reads = [
            (index, each, sampler, channel.source.name)
            for index, owner in enumerate(passes)
            for each in filter(None, (owner, owner.pyramid))
            for sampler, channel in each.channels.items()
            if isinstance(channel.source, PassOutput) and channel.source.name in order
        ]
        self._has_feedback, self._mipmapped, read = False, set(), set()
        for index, reader, sampler, name in reads:
            source = passes[order[name]]
            keeps_pixels = "discard" in source.code.words and not source.is_cleared
            program = self._programs[reader.name]
            if program.uniforms.keys() & {"iChannelResolution", f"{sampler}Resolution"}:
                read.add(name)
            if keeps_pixels or sampler in program.samplers:
                read.add(name)
                self._has_feedback |= keeps_pixels or order[name] >= index
                if "mipmap" in reader.channels[sampler].sampling.min_filter:
                    self._mipmapped.add(name)
        self._buffered_passes = [each for each in passes if each.name in read]

    def _check_size(self, what: object, size: Size) -> None:
        if max(size) > (limit := self._context.info["GL_MAX_TEXTURE_SIZE"]):
            raise GLError(
                f"{what} is {size[0]} x {size[1]}, and this driver's textures end at {limit}"
            )

    def _upload(
        self, source: ImageFile | CubeFiles | KeyStates, images: Mapping[Path, Image.Image]
    ) -> AnyTexture:
        if isinstance(source, KeyStates):
            return self._context.texture((KEY_COUNT, source.rows), 1)
        faces = source.faces if isinstance(source, CubeFiles) else (source,)
        size = images[faces[0].path].size
        self._check_size(faces[0].path, size)
        pixels = b"".join(
            images[face.path].tobytes("raw", "RGBA", 0, -1 if face.is_flipped else 1)
            for face in faces
        )
        create = self._context.texture_cube if len(faces) > 1 else self._context.texture
        texture = create(size, 4, pixels)
        texture.build_mipmaps()
        if faces[0].is_red_only:
            texture.swizzle = "R001"
        return texture

    def draw(
        self, target: "moderngl.Framebuffer", viewport: Viewport, offset: Size, values: Settings
    ) -> None:
        if self._buffered_passes and _differ(values, self._buffered_values):
            self._advance_buffers(values)
        if self._last.name in self._buffers:
            target.viewport = viewport
            target.use()
            self._buffers[self._last.name].texture.use(0)
            self._copy.program["sk_offset_"] = offset
            self._copy.render(vertices=3)
        else:
            size = values[SIZE.name]
            uniforms = {"sk_offset_": offset, "sk_size_": size, "sk_blend_": not self._transparent}
            self._draw_pass(values, 0, self._last, target, uniforms, {}, viewport)

    def _advance_buffers(self, values: Settings) -> None:
        """Bring the buffers to this frame. With feedback, that takes every frame before it."""
        frame, (width, height) = int(values[FRAME]), values[SIZE.name].tolist()
        # Outside a window, a frame must not depend on the settings of those drawn before it.
        is_another_run = IS_LIVE not in values and _differ(
            values, self._buffered_values, "time", FRAME, DATE
        )
        is_stale = self._has_feedback and (frame < self._frame or is_another_run)
        if (width, height) != self._size or is_stale:
            self._buffers = {
                each.name: self._new_buffer(each, (width, height)) for each in self._buffered_passes
            }
            self._size, self._frame = (width, height), -1
        missing = frame - self._frame if self._has_feedback else 1
        if missing > MAX_FRAMES_AT_ONCE:
            raise ValueError(f"time: feedback would have to run over {MAX_FRAMES_AT_ONCE:,} frames")
        self._buffered_values = {}  # until the frames are whole
        for frames_ago in reversed(range(missing)):
            for each in self._buffered_passes:
                buffer = self._buffers[each.name]
                buffer.update(each, partial(self._draw_pass, values, frames_ago))
                if each.name in self._mipmapped:
                    buffer.texture.build_mipmaps()
        self._frame, self._buffered_values = frame, values

    def _new_buffer(self, shader_pass: ShaderPass, picture: Size) -> Buffer:
        share = shader_pass.size
        width, height = share if isinstance(share, tuple) else (int(share * n) for n in picture)
        size = max(width, 1), max(height, 1)
        self._check_size("a shader's buffer", size)
        kind = PyramidBuffer if shader_pass.pyramid else DoubleBuffer
        buffer = CubeBuffer(self._context) if shader_pass.is_cube else kind(self._context, size)
        if shader_pass.name in self._mipmapped:
            buffer.texture.build_mipmaps()
        return buffer

    def _draw_pass(
        self,
        values: Settings,
        frames_ago: int,
        shader_pass: ShaderPass,
        target: "moderngl.Framebuffer",
        uniforms: Mapping[str, Any],
        samplers: Mapping[str, Bound],
        viewport: Viewport | None = None,
    ) -> None:
        program = self._programs[shader_pass.name]
        textures: dict[str, Bound] = {
            name: (self._black[is_cube], Sampling()) for name, is_cube in program.samplers.items()
        }
        for name, channel in shader_pass.channels.items():
            if texture := self._texture(channel.source, values, frames_ago):
                is_cube = isinstance(texture, type(self._black[True]))
                if is_cube != program.samplers.get(name, is_cube):
                    wanted = (
                        "one image" if is_cube else "a cube map: six files, with {} in the name"
                    )
                    raise ShaderError(f"{program.file}: {name} must be {wanted}")
                textures[name] = texture, channel.sampling
        given = {
            **values,
            **standard_uniforms(values, values[SIZE.name].tolist(), frames_ago),
            "sk_offset_": 0,
            "sk_size_": target.size,
            "sk_blend_": True,
            **uniforms,
        }
        is_cleared = viewport is not None or shader_pass.is_cleared
        viewport = viewport or Viewport(0, 0, *target.size)
        if is_cleared and "discard" in shader_pass.code.words:
            target.clear(viewport=viewport)
        program.draw(target, viewport, given, {**textures, **samplers}, frames_ago > 0)

    def _texture(self, source: Source, values: Settings, frames_ago: int) -> "AnyTexture | None":
        if isinstance(source, PassOutput):
            return self._buffers[source.name].texture if source.name in self._buffers else None
        texture: Any = self._textures[source]
        if isinstance(source, KeyStates):
            states = values.get(KEYBOARD, np.zeros((4, KEY_COUNT))).astype(np.uint8) * 255
            if frames_ago:
                states[[PRESSED, RELEASED]] = 0
            texture.write(states[: source.rows])
        return texture


def _differ(values: Settings, others: Settings, *ignored: str) -> bool:
    return values is not others and any(
        not np.array_equal(values.get(name, ()), others.get(name, ()))
        for name in (values.keys() | others.keys()).difference(ignored)
    )
