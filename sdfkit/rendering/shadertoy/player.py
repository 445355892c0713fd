"""Runs the passes of a shader file, and gives them the uniforms that other players do."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image

from ...gl.context import GLError
from ...gl.dialect import Channel, Pass
from ...gl.source import ShaderError, explain_log
from ...lang.inputs import Input, Param, Settings
from ..drawable import Size, Tile
from ..shading.uniforms import SIZE

if TYPE_CHECKING:
    import moderngl

FRAME, DELTA, MOUSE, CURSOR = "view.frame", "view.delta", "view.mouse", "view.cursor"
MAX_FRAMES_AT_ONCE = 36_000

_VERTICES = """#version 330 core
uniform vec2 sk_offset_, sk_size_;
uniform vec4 sk_viewport_;
out vec2 v_texcoord;
void main() {
    vec2 corner = vec2((gl_VertexID & 1) * 2, gl_VertexID & 2);
    v_texcoord = (sk_viewport_.xy + sk_offset_ + corner * sk_viewport_.zw) / sk_size_;
    gl_Position = vec4(corner * 2.0 - 1.0, 0, 1);
}
"""
_COPY = """#version 330 core
uniform sampler2D image;
uniform vec2 sk_offset_;
out vec4 color;
void main() { color = texelFetch(image, ivec2(gl_FragCoord.xy + sk_offset_), 0); }
"""
_CLOCKS = {
    "iTime",
    "iGlobalTime",
    "iTimeDelta",
    "iFrame",
    "iDate",
    "iChannelTime",
    "u_time",
    "u_delta",
    "u_frame",
    "u_date",
}
_GL_BOOL, _GL_SAMPLER_2D = 0x8B56, 0x8B5E


class Player:
    """Passes that others read draw into float buffers, and see their own last frame."""

    def __init__(
        self,
        context: "moderngl.Context",
        passes: Sequence[Pass],
        images: Mapping[Path, Image.Image],
    ) -> None:
        self.context, self.passes = context, passes
        self._programs = {each.path: self._compile(each) for each in passes}
        self._images = {path: self._upload(path, image) for path, image in images.items()}
        order = [each.path for each in passes]
        read = [
            (i, order.index(c.path))
            for i, each in enumerate(passes)
            for c in each.channels.values()
            if c.path in order
        ]
        self._has_feedback = any(source >= reader for reader, source in read)
        self._buffered = [passes[index] for index in sorted({source for _, source in read})]
        self._buffers: dict[Path, list[Any]] = {}
        self._copy = context.vertex_array(
            context.program(vertex_shader=_VERTICES, fragment_shader=_COPY), []
        )
        self._size, self._frame = (0, 0), -1
        self._latest: Settings | None = None
        uniforms = [(each, name) for each in passes for name in self._uniforms(each)]
        self.is_animated = self._has_feedback or any(name in _CLOCKS for _, name in uniforms)
        self.controls = {
            name: control for each, name in uniforms if (control := self._control(each, name))
        }

    def _compile(self, found: Pass) -> Any:
        import moderngl

        version = min(found.version, self.context.version_code)
        source = "\n".join([f"#version {version} core", *(line.code for line in found.lines[1:])])
        try:
            program = self.context.program(vertex_shader=_VERTICES, fragment_shader=source)
        except moderngl.Error as error:
            raise ShaderError(explain_log(str(error), found.lines)) from None
        return self.context.vertex_array(program, [])

    def _uniforms(self, found: Pass) -> dict[str, Any]:
        program = self._programs[found.path].program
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

    def _upload(self, path: Path, image: Image.Image) -> Any:
        self._check_size(path, image.size)
        texture = self.context.texture(image.size, 4, image.tobytes("raw", "RGBA", 0, -1))
        texture.build_mipmaps()
        return texture

    def _control(self, found: Pass, name: str) -> Input | None:
        """A Param for a uniform of the shader's own."""
        uniform = self._uniforms(found)[name]
        if uniform.gl_type == _GL_SAMPLER_2D and name not in found.channels:
            raise ShaderError(
                f'{found.path}: {name} has no texture. Add #iChannel0 "file://picture.png", '
                f"or give --texture {name}=FILE"
            )
        is_given = name in _standard({}, (1, 1), 0) or re.fullmatch(
            r"sk_.*_|iChannelResolution", name
        )
        is_texture = name in found.channels or name.removesuffix("Resolution") in found.channels
        if is_given or is_texture or uniform.array_length > 1 or uniform.dimension > 4:
            return None
        low, high = found.ranges.get(name, (None, None))
        default = bool(uniform.value) if uniform.gl_type == _GL_BOOL else uniform.value
        spec: Input = Param(name, default, min=low, max=high).node.attr
        spec.is_color = uniform.dimension == 3 and (name in found.colors or "colo" in name.lower())
        return spec

    def draw(
        self, target: "moderngl.Framebuffer", viewport: Tile, offset: Size, values: Settings
    ) -> None:
        width, height = values[SIZE.name].tolist()
        if self._buffered and values is not self._latest:
            self._advance((width, height), values)
        target.viewport = viewport
        target.use()
        last = self.passes[-1]
        if last.path in self._buffers:
            self._buffers[last.path][0].color_attachments[0].use(0)
            self._copy.program["sk_offset_"] = offset
            self._copy.render(vertices=3)
        else:
            self._run(last, viewport, offset, values, 0)

    def _advance(self, size: Size, values: Settings) -> None:
        """Bring the buffers to this frame. With feedback, that takes every frame before it."""
        frame = int(values[FRAME])
        if size != self._size or frame < self._frame:
            self._check_size("a shader with buffers", size)
            self._size, self._frame = size, -1
            self._buffers = {
                each.path: [self._new_buffer(size) for _ in range(2)] for each in self._buffered
            }
        missing = frame - self._frame if self._has_feedback else 1
        if missing > MAX_FRAMES_AT_ONCE:
            raise ValueError(f"time: feedback would have to run over {MAX_FRAMES_AT_ONCE:,} frames")
        for frames_ago in reversed(range(missing)):
            for each in self._buffered:
                self._buffers[each.path][1].use()
                self._run(each, (0, 0, *size), (0, 0), values, frames_ago)
                self._buffers[each.path].reverse()
        self._frame, self._latest = frame, values

    def _new_buffer(self, size: Size) -> Any:
        buffer = self.context.framebuffer(self.context.texture(size, 4, dtype="f4"))
        buffer.clear()
        return buffer

    def _run(
        self, found: Pass, viewport: Tile, offset: Size, values: Settings, frames_ago: int
    ) -> None:
        size = values[SIZE.name]
        given = {
            **values,
            **_standard(values, size, frames_ago),
            "sk_offset_": offset,
            "sk_size_": size,
            "sk_viewport_": viewport,
        }
        given["iChannelResolution"] = resolutions = np.zeros((4, 3))
        for unit, (name, channel) in enumerate(found.channels.items()):
            texture = self._bind(channel, unit)
            given[name], given[f"{name}Resolution"] = unit, texture.size
            if re.fullmatch("iChannel[0-3]", name):
                resolutions[int(name[-1])] = (*texture.size, 1)
        for name, uniform in self._uniforms(found).items():
            if (
                name in given
            ):  # the shader may have declared it with fewer parts, or of another kind
                numbers = np.resize(given[name], uniform.array_length * uniform.dimension)
                uniform.write(numbers.astype(uniform.fmt[-1]).tobytes())
        self._programs[found.path].render(vertices=3)

    def _bind(self, channel: Channel, unit: int) -> Any:
        """By default images repeat and have mipmaps, and buffers do neither."""
        is_image, gl = channel.path in self._images, self.context
        texture = (
            self._images[channel.path]
            if is_image
            else self._buffers[channel.path][0].color_attachments[0]
        )
        smaller = channel.settings.get("minfilter", "mipmap")
        texture.filter = (
            gl.LINEAR_MIPMAP_LINEAR
            if is_image and "mipmap" in smaller
            else gl.NEAREST
            if smaller == "nearest"
            else gl.LINEAR,
            gl.NEAREST if channel.settings.get("magfilter") == "nearest" else gl.LINEAR,
        )
        texture.repeat_x = texture.repeat_y = (
            channel.settings.get("wrapmode", "repeat" if is_image else "clamp") != "clamp"
        )
        texture.use(unit)
        return texture


def _standard(values: Settings, size: Any, frames_ago: int) -> dict[str, Any]:
    delta = float(values.get(DELTA, 1))
    seconds, frame = values.get("time", 0) - frames_ago * delta, values.get(FRAME, 0) - frames_ago
    now = datetime.now()
    of_day = (now - now.replace(hour=0, minute=0, second=0, microsecond=0)).total_seconds()
    return {
        **dict.fromkeys(("iTime", "iGlobalTime", "iChannelTime", "u_time"), seconds),
        **dict.fromkeys(("iResolution", "u_resolution"), (*size, 1)),
        **dict.fromkeys(("iTimeDelta", "u_delta"), delta),
        **dict.fromkeys(("iFrame", "u_frame"), frame),
        **dict.fromkeys(("iDate", "u_date"), (now.year, now.month - 1, now.day, of_day)),
        "iFrameRate": 1 / max(delta, 1e-6),
        "iSampleRate": 44100,
        "iMouse": values.get(MOUSE, 0),
        "u_mouse": values.get(CURSOR, 0),
    }
