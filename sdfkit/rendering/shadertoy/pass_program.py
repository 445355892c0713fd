"""`PassProgram`: one pass of a shader file, compiled for one GL context."""

import re
from collections.abc import Mapping
from time import perf_counter
from typing import TYPE_CHECKING, Any

import numpy as np

from ...gl.dialect import RENAMED
from ...gl.source import ShaderError, explain_log, text_of
from ...gl.watchdog import DRAW_SECONDS
from ...lang.inputs import Input, Param
from ..filling import fill
from ..tiles import Viewport
from .buffers import Bound
from .glsl_viewer import current_name, unsupported
from .inputs import CAMERA_UNIFORMS, VIEWER_DEFAULTS, standard_uniforms
from .passes import Sampling, ShaderPass
from .toy_passes import CHANNEL_COUNT

if TYPE_CHECKING:
    import moderngl

VERTEX_SHADER = """#version 330 core
uniform vec2 sk_offset_, sk_size_;
uniform vec4 sk_viewport_;
out vec2 v_texcoord;
out vec4 v_position;
void main() {
    vec2 corner = vec2((gl_VertexID & 1) * 2, gl_VertexID & 2);
    v_texcoord = (sk_viewport_.xy + sk_offset_ + corner * sk_viewport_.zw) / sk_size_;
    v_position = vec4(v_texcoord * 2.0 - 1.0, 0, 1);
    gl_Position = vec4(corner * 2.0 - 1.0, 0, 1);
}
"""
_GL_BOOL, _GL_SAMPLER_2D, _GL_SAMPLER_3D, _GL_SAMPLER_CUBE = 0x8B56, 0x8B5E, 0x8B5F, 0x8B60
_GL_FILTERS = {
    "nearest": 0x2600, "linear": 0x2601, "nearestmipmapnearest": 0x2700,
    "linearmipmapnearest": 0x2701, "nearestmipmaplinear": 0x2702, "linearmipmaplinear": 0x2703,
}  # fmt: skip
_STANDARD = standard_uniforms({}, (1, 1), 0).keys() | CAMERA_UNIFORMS | {"iChannelResolution"}
_QUICK_SECONDS = DRAW_SECONDS / 10  # after such a frame, the next is not timed in blocks first
_CHANNEL = re.compile(r"iChannel\d")
_OF_THE_PLAYER = re.compile(r"sk_.*_|u_pyramid(?:Depth|TotalDepth|Upscaling|Tex[01])")


class PassProgram:
    def __init__(self, context: "moderngl.Context", shader_pass: ShaderPass) -> None:
        self._context, self._pass = context, shader_pass
        self.file = shader_pass.code.lines[-1].file
        program = self._compile()
        self._triangle = context.vertex_array(program, [])
        # Those that the pass really uses, by the names that they have in its file.
        self.uniforms = {
            current_name(name.replace(RENAMED, "")): program[name]
            for name in program
            if hasattr(type(program[name]), "value")
        }
        self.samplers = {  # whether each is a cube map
            name: uniform.gl_type == _GL_SAMPLER_CUBE
            for name, uniform in self.uniforms.items()
            if uniform.gl_type in (_GL_SAMPLER_2D, _GL_SAMPLER_CUBE)
        }
        self._quick_viewports: set[Viewport] = set()
        self._gl_samplers: dict[Sampling, moderngl.Sampler] = {}
        for name, uniform in self.uniforms.items():
            if uniform.gl_type == _GL_SAMPLER_3D:
                raise ShaderError(f"{self.file}: {name} is a volume input, which is not supported")
            if name not in shader_pass.channels and (problem := unsupported(name)):
                raise ShaderError(f"{self.file}: {problem}")
        self.params = {name: self._param(name) for name in self.uniforms if self._is_param(name)}

    def _compile(self) -> Any:
        import moderngl

        code = self._pass.code
        for name in code.inputs:
            if f" {name};" not in VERTEX_SHADER:
                raise ShaderError(f"{self.file}: {name} needs a 3D model or a vertex shader")
        version = min(code.version, self._context.version_code)
        source = f"#version {version} core\n{text_of(code.lines)}"
        try:
            return self._context.program(vertex_shader=VERTEX_SHADER, fragment_shader=source)
        except moderngl.Error as error:
            log = explain_log(str(error), [code.lines[0], *code.lines])
        for name in re.findall(r"\bv_\w+", log):  # its declaration may be under an #ifdef
            if problem := unsupported(name):
                raise ShaderError(f"{self.file}: {problem}")
        unbound = sorted(filter(_CHANNEL.fullmatch, code.words - self._pass.channels.keys()))
        if unbound and "texture" in log:
            log += f'\nIf {unbound[0]} is a cube map, add #{unbound[0]} "file://sky_{{}}.png"'
        raise ShaderError(log)

    def _is_param(self, name: str) -> bool:
        """It is one unless the player sets it, or no control could."""
        uniform = self.uniforms[name]
        texture = name.removesuffix("Resolution")
        return not (
            name in _STANDARD
            or _OF_THE_PLAYER.fullmatch(name)
            or texture in self._pass.channels.keys() | self.samplers
            or uniform.array_length > 1
            or uniform.dimension > 4
        )

    def _param(self, name: str) -> Input:
        uniform = self.uniforms[name]
        if name in VIEWER_DEFAULTS and not np.any(uniform.value):
            _write(uniform, VIEWER_DEFAULTS[name])
        low, high = self._pass.ranges.get(name, (None, None))
        default = bool(uniform.value) if uniform.gl_type == _GL_BOOL else uniform.value
        spec: Input = Param(name, default, min=low, max=high).node.input
        spec.is_color = uniform.dimension == 3 and (
            name in self._pass.colors or "colo" in name.lower()
        )
        return spec

    @property
    def unbound(self) -> list[str]:
        """The samplers that the pass uses, and that have no texture."""
        return [
            name
            for name in self.samplers
            if name not in self._pass.channels and not _OF_THE_PLAYER.fullmatch(name)
        ]

    def draw(
        self,
        target: "moderngl.Framebuffer",
        viewport: Viewport,
        values: Mapping[str, Any],
        textures: Mapping[str, Bound],
        is_catching_up: bool,
    ) -> None:
        """`textures` has every sampler that the pass uses. Params not in `values` are reset.

        `is_catching_up` marks a run of earlier frames, which differ only in time.
        """
        given: dict[str, Any] = {name: param.default for name, param in self.params.items()}
        given |= {**values, "sk_viewport_": viewport, "sk_two_": 2}
        given["iChannelResolution"] = resolutions = np.zeros((CHANNEL_COUNT, 3))
        for name in self._pass.channels.keys() & textures:
            given[f"{name}Resolution"] = size = textures[name][0].size
            if _CHANNEL.fullmatch(name):
                resolutions[int(name[-1])] = (*size, 1)
        samplers = [self._sampler(textures[name][1]) for name in self.samplers]
        for unit, (name, sampler) in enumerate(zip(self.samplers, samplers, strict=True)):
            textures[name][0].use(unit)
            sampler.use(unit)
            given[name] = unit
        for name in self.uniforms.keys() & given:
            _write(self.uniforms[name], given[name])
        is_quick, began = is_catching_up and viewport in self._quick_viewports, perf_counter()
        is_whole = self._fill(target, viewport, is_quick)
        self._quick_viewports.discard(viewport)
        if is_catching_up and perf_counter() - began < _QUICK_SECONDS:
            self._quick_viewports.add(viewport)
        for unit, sampler in enumerate(samplers):
            sampler.clear(unit)
        if not is_whole:
            raise ShaderError(
                f"{self.file}: this OpenGL driver cut a long loop short (llvmpipe allows 65,535 "
                "passes for each pixel). Take fewer steps or samples, or use a GPU"
            )

    def _fill(self, target: "moderngl.Framebuffer", viewport: Viewport, is_quick: bool) -> bool:
        """Returns whether every loop ran to its end. See `to_core`."""
        drawn = fill(self._triangle, target, viewport, is_quick=is_quick)
        if "discard" not in self._pass.code.words:
            return drawn >= 1
        is_checking = self.uniforms.get("sk_is_checking_")
        if not is_checking or "llvmpipe" not in self._context.info["GL_RENDERER"]:
            return True  # the check takes a second draw, which no other driver needs
        is_checking.value = True
        try:
            return fill(self._triangle, target, viewport, is_quick=is_quick) == 0
        finally:
            is_checking.value = False

    def _sampler(self, sampling: Sampling) -> "moderngl.Sampler":
        if sampling not in self._gl_samplers:
            self._gl_samplers[sampling] = self._context.sampler(
                repeat_x=sampling.repeats,
                repeat_y=sampling.repeats,
                filter=(_GL_FILTERS[sampling.min_filter], _GL_FILTERS[sampling.mag_filter]),
            )
        return self._gl_samplers[sampling]


def _write(uniform: Any, value: Any) -> None:
    """The shader may have declared it with fewer components, or with another type."""
    numbers = np.resize(value, uniform.array_length * uniform.dimension)
    uniform.write(numbers.astype(uniform.fmt[-1]).tobytes())
