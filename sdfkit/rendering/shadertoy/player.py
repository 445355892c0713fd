"""`ShaderPlayer`: runs the passes of a shader file on one GL context."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np
from PIL import Image

from ...gl.context import GLError
from ...gl.dialect import Channel, ShaderPass
from ...gl.source import ShaderError, explain_log
from ...lang.inputs import Input, Param, Settings
from ..drawable import Size
from ..shading.uniforms import SIZE
from ..tiles import Viewport
from .inputs import CLOCK_UNIFORMS, FRAME, standard_uniforms

if TYPE_CHECKING:
    import moderngl

MAX_FRAMES_AT_ONCE = 36_000  # of feedback: ten minutes at 60 frames a second

_VERTEX_SHADER = """#version 330 core
uniform vec2 sk_offset_, sk_size_;
uniform vec4 sk_viewport_;
out vec2 v_texcoord;
void main() {
    vec2 corner = vec2((gl_VertexID & 1) * 2, gl_VertexID & 2);
    v_texcoord = (sk_viewport_.xy + sk_offset_ + corner * sk_viewport_.zw) / sk_size_;
    gl_Position = vec4(corner * 2.0 - 1.0, 0, 1);
}
"""
_COPY_SHADER = """#version 330 core
uniform sampler2D image;
uniform vec2 sk_offset_;
out vec4 color;
void main() { color = texelFetch(image, ivec2(gl_FragCoord.xy + sk_offset_), 0); }
"""
_GL_BOOL, _GL_SAMPLER_2D = 0x8B56, 0x8B5E


class _DoubleBuffer(NamedTuple):
    front: "moderngl.Framebuffer"  # the last frame that was finished
    back: "moderngl.Framebuffer"

    @property
    def texture(self) -> "moderngl.Texture":
        return cast("moderngl.Texture", self.front.color_attachments[0])


class ShaderPlayer:
    """Draws the last of `passes`, after those that it reads.

    A pass that is read draws into a pair of float buffers, which swap after each frame. So a pass
    that reads itself, or a later pass, sees the frame before. That is called feedback here.
    """

    def __init__(
        self,
        context: "moderngl.Context",
        passes: Sequence[ShaderPass],
        images: Mapping[Path, Image.Image],
    ) -> None:
        self.context, self.passes = context, passes
        self._vertex_arrays = {each.path: self._compile(each) for each in passes}
        self._images = {path: self._upload(path, image) for path, image in images.items()}
        order = [each.path for each in passes]
        reads = [  # the index of the pass that reads, and of the pass that is read
            (i, order.index(c.path))
            for i, each in enumerate(passes)
            for c in each.channels.values()
            if c.path in order
        ]
        self._has_feedback = any(source >= reader for reader, source in reads)
        self._buffered_passes = [passes[index] for index in sorted({source for _, source in reads})]
        self._buffers: dict[Path, _DoubleBuffer] = {}
        self._copy = context.vertex_array(
            context.program(vertex_shader=_VERTEX_SHADER, fragment_shader=_COPY_SHADER), []
        )
        self._size, self._frame = (0, 0), -1
        self._buffered_values: Settings | None = None
        uniforms = [(each, name) for each in passes for name in self._uniforms(each)]
        self.is_animated = self._has_feedback or any(name in CLOCK_UNIFORMS for _, name in uniforms)
        self.params = {
            name: param for each, name in uniforms if (param := self._param_for(each, name))
        }

    def _compile(self, shader_pass: ShaderPass) -> "moderngl.VertexArray":
        import moderngl

        version = min(shader_pass.version, self.context.version_code)
        source = "\n".join(
            [f"#version {version} core", *(line.code for line in shader_pass.lines[1:])]
        )
        try:
            program = self.context.program(vertex_shader=_VERTEX_SHADER, fragment_shader=source)
        except moderngl.Error as error:
            raise ShaderError(explain_log(str(error), shader_pass.lines)) from None
        return self.context.vertex_array(program, [])

    def _uniforms(self, shader_pass: ShaderPass) -> dict[str, Any]:
        """The uniforms that a pass uses, by the names that they have in its file."""
        program: Any = self._vertex_arrays[shader_pass.path].program
        members = {
            name: program[name] for name in program if hasattr(program[name], "array_length")
        }
        return {
            name.replace("sk_texture_", "texture"): each
            for name, each in members.items()
            if hasattr(each, "value")
        }

    def _check_size(self, what: object, size: Size) -> None:
        if max(size) > (limit := self.context.info["GL_MAX_TEXTURE_SIZE"]):
            raise GLError(
                f"{what} is {size[0]} x {size[1]}, and this driver's textures end at {limit}"
            )

    def _upload(self, path: Path, image: Image.Image) -> "moderngl.Texture":
        self._check_size(path, image.size)
        texture = self.context.texture(image.size, 4, image.tobytes("raw", "RGBA", 0, -1))
        texture.build_mipmaps()
        return texture

    def _param_for(self, shader_pass: ShaderPass, name: str) -> Input | None:
        """The Param for a uniform, unless the player sets it or no control could."""
        uniform = self._uniforms(shader_pass)[name]
        if uniform.gl_type == _GL_SAMPLER_2D and name not in shader_pass.channels:
            raise ShaderError(
                f'{shader_pass.path}: {name} has no texture. Add #iChannel0 "file://picture.png", '
                f"or give --texture {name}=FILE"
            )
        is_standard = name in standard_uniforms({}, (1, 1), 0) or re.fullmatch(
            r"sk_.*_|iChannelResolution", name
        )
        is_texture = (
            name in shader_pass.channels or name.removesuffix("Resolution") in shader_pass.channels
        )
        if is_standard or is_texture or uniform.array_length > 1 or uniform.dimension > 4:
            return None
        low, high = shader_pass.ranges.get(name, (None, None))
        default = bool(uniform.value) if uniform.gl_type == _GL_BOOL else uniform.value
        spec: Input = Param(name, default, min=low, max=high).node.input
        spec.is_color = uniform.dimension == 3 and (
            name in shader_pass.colors or "colo" in name.lower()
        )
        return spec

    def draw(
        self, target: "moderngl.Framebuffer", viewport: Viewport, offset: Size, values: Settings
    ) -> None:
        width, height = values[SIZE.name].tolist()
        if self._buffered_passes and values is not self._buffered_values:
            self._advance_buffers((width, height), values)
        target.viewport = viewport
        target.use()
        last = self.passes[-1]
        if last.path in self._buffers:
            self._buffers[last.path].texture.use(0)
            self._copy.program["sk_offset_"] = offset
            self._copy.render(vertices=3)
        else:
            self._draw_pass(last, viewport, offset, values, 0)

    def _advance_buffers(self, size: Size, values: Settings) -> None:
        """Bring the buffers to this frame. With feedback, that takes every frame before it."""
        frame = int(values[FRAME])
        if size != self._size or frame < self._frame:
            self._check_size("a shader with buffers", size)
            self._size, self._frame = size, -1
            self._buffers = {
                each.path: _DoubleBuffer(self._new_buffer(size), self._new_buffer(size))
                for each in self._buffered_passes
            }
        missing = frame - self._frame if self._has_feedback else 1
        if missing > MAX_FRAMES_AT_ONCE:
            raise ValueError(f"time: feedback would have to run over {MAX_FRAMES_AT_ONCE:,} frames")
        for frames_ago in reversed(range(missing)):
            for each in self._buffered_passes:
                front, back = self._buffers[each.path]
                back.use()
                self._draw_pass(each, Viewport(0, 0, *size), (0, 0), values, frames_ago)
                self._buffers[each.path] = _DoubleBuffer(back, front)
        self._frame, self._buffered_values = frame, values

    def _new_buffer(self, size: Size) -> "moderngl.Framebuffer":
        buffer = self.context.framebuffer(self.context.texture(size, 4, dtype="f4"))
        buffer.clear()
        return buffer

    def _draw_pass(
        self,
        shader_pass: ShaderPass,
        viewport: Viewport,
        offset: Size,
        values: Settings,
        frames_ago: int,
    ) -> None:
        size = values[SIZE.name].tolist()
        given = {
            **values,
            **standard_uniforms(values, size, frames_ago),
            "sk_offset_": offset,
            "sk_size_": size,
            "sk_viewport_": viewport,
        }
        given["iChannelResolution"] = resolutions = np.zeros((4, 3))
        for unit, (name, channel) in enumerate(shader_pass.channels.items()):
            texture = self._bind(channel, unit)
            given[name], given[f"{name}Resolution"] = unit, texture.size
            if re.fullmatch("iChannel[0-3]", name):
                resolutions[int(name[-1])] = (*texture.size, 1)
        for name, uniform in self._uniforms(shader_pass).items():
            if name in given:
                # The shader may have declared it with fewer components, or with another type.
                numbers = np.resize(given[name], uniform.array_length * uniform.dimension)
                uniform.write(numbers.astype(uniform.fmt[-1]).tobytes())
        self._vertex_arrays[shader_pass.path].render(vertices=3)

    def _bind(self, channel: Channel, unit: int) -> "moderngl.Texture":
        """Bind a channel's texture. By default, only an image repeats and has mipmaps."""
        is_image, gl = channel.path in self._images, self.context
        texture = self._images[channel.path] if is_image else self._buffers[channel.path].texture
        min_filter = channel.settings.get("minfilter", "mipmap")
        mag_filter = channel.settings.get("magfilter")
        minify = gl.NEAREST if min_filter == "nearest" else gl.LINEAR
        texture.filter = (
            gl.LINEAR_MIPMAP_LINEAR if is_image and "mipmap" in min_filter else minify,
            gl.NEAREST if mag_filter == "nearest" else gl.LINEAR,
        )
        texture.repeat_x = texture.repeat_y = (
            channel.settings.get("wrapmode", "repeat" if is_image else "clamp") != "clamp"
        )
        texture.use(unit)
        return texture
