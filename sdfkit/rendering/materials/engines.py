"""What each engine supplies to a shader, and what it wants around one."""

import re
from collections.abc import Mapping
from typing import Any, ClassVar, Literal

import numpy as np

from ...backends.shader.dialects import Language
from ...backends.shader.dialects.godot import Godot
from ...backends.shader.dialects.wgsl import WGSL
from ...backends.shader.expressions import ShaderExpr
from ...backends.shader.names import identifier
from ...lang.inputs import Input, Param, TextureInput
from ...lang.types import BOOL, FLOAT
from ...lang.value import Value, as_value
from .module import SceneModule, indented

Target = Literal["glsl", "glsl-es", "hlsl", "wgsl", "godot", "godot-3d", "bevy"]


class Engine:
    """Its entry point writes straight alpha."""

    language: ClassVar[Language]
    reserved: ClassVar[str] = ""  # the global names of the wrapper and the engine
    uv: ClassVar[str]  # in the entry point
    v_is_up: ClassVar[bool] = True
    clock: ClassVar[str] = ""  # its time in seconds. Without one, `time` is a uniform
    has_properties: ClassVar[bool] = False  # it shows Params in an editor, and converts colours
    # Whether it wants linear light: a flag, or the code for one in the entry point.
    is_linear: bool | str = False

    def __init__(self, name: str, transparent: bool, longest_array: float) -> None:
        self.name, self.transparent = identifier(name), transparent
        self.module = self.make_module(longest_array)

    def make_module(self, longest_array: float) -> SceneModule:
        return SceneModule(self.language, longest_array=longest_array, reserved=self.reserved)

    def property(self, param: Input) -> Value:
        """A Param's value, from uniforms of the types that the engine can show."""
        return param.read()

    def around(self, color: str) -> tuple[str, str]:
        """The text before and after the module's, given the expression for a pixel's colour."""
        raise NotImplementedError


class OpenGL(Engine):
    language: ClassVar[Language] = "glsl"
    uv = reserved = "vUv"  # three.js's name for it
    header = "#version 330 core\n"

    def around(self, color: str) -> tuple[str, str]:
        body = indented([*self.module.setup, f"color_ = {color};"])
        return f"{self.header}in vec2 vUv;\nout vec4 color_;\n\n", f"\nvoid main() {{\n{body}}}\n"


class WebGL(OpenGL):
    language = "glsl-es"
    header = "#version 300 es\nprecision highp float;\nprecision highp int;\n"


class WebGPU(Engine):
    """The UVs are at location 2, where Bevy's meshes have theirs."""

    language = "wgsl"
    reserved = "vertex fragment"
    uv = "uv_"
    v_is_up = False
    vertex_stage = """
struct Corner_ {
    @builtin(position) position: vec4f,
    @location(2) uv: vec2f,
}

// Draw three vertices to fill the viewport, or give `fragment` the UVs of a mesh of your own.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Corner_ {
    let uv = vec2f(vec2u(index & 1u, index >> 1u)) * 2.0;
    return Corner_(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv);
}
"""

    def around(self, color: str) -> tuple[str, str]:
        head = "@fragment\nfn fragment(@location(2) uv_: vec2f) -> @location(0) vec4f"
        body = indented([*self.module.setup, f"return {color};"])
        return "", f"{self.vertex_stage}\n{head} {{\n{body}}}\n"


class Bevy(WebGPU):
    is_linear = True
    vertex_stage = ""

    def make_module(self, longest_array: float) -> SceneModule:
        module = super().make_module(longest_array)
        assert isinstance(module.dialect, WGSL)
        module.dialect.group = "#{MATERIAL_BIND_GROUP}"
        return module


class _GodotWithColors(Godot):
    def uniform(self, spec: Input, name: str) -> str:
        if not spec.is_color:
            return super().uniform(spec, name)
        return f"uniform vec3 {name} : source_color = {self.default(spec)};"


class GodotCanvas(Engine):
    language = "godot"
    v_is_up = False
    uv, clock = "UV", "TIME"
    has_properties = True

    def make_module(self, longest_array: float) -> SceneModule:
        module = super().make_module(longest_array)
        module.dialect = _GodotWithColors(module.dialect.define)
        return module

    def around(self, color: str) -> tuple[str, str]:
        return "shader_type canvas_item;\n\n", self.fragment(f"COLOR = {color};")

    def fragment(self, *last: str) -> str:
        return f"\nvoid fragment() {{\n{indented([*self.module.setup, *last])}}}\n"


class GodotSpatial(GodotCanvas):
    is_linear = "!OUTPUT_IS_SRGB"  # that holds in the Compatibility renderer

    def around(self, color: str) -> tuple[str, str]:
        alpha = ["ALPHA = color_.a;"] if self.transparent else []  # writing it turns blending on
        after = self.fragment(f"vec4 color_ = {color};", "ALBEDO = color_.rgb;", *alpha)
        return "shader_type spatial;\nrender_mode unshaded, cull_disabled;\n\n", after


class _UnityModule(SceneModule):
    """Properties have names such as `_Health`. Plain ones could be keywords of ShaderLab."""

    def declare_input(self, spec: Input) -> ShaderExpr:
        self._is_property = spec in spec.params or self._is_sampled(spec)
        return super().declare_input(spec)

    def _is_sampled(self, spec: Input) -> bool:
        return isinstance(spec, TextureInput) or self.is_texture(spec.type)

    _is_property = False

    def claim(self, name: str, *, is_variable: bool = False) -> str:
        is_property, self._is_property = self._is_property, False
        if not is_property:
            return super().claim(name, is_variable=is_variable)
        wanted = "_" + "".join(word[0].upper() + word[1:] for word in identifier(name).split("_"))
        while wanted in self._taken:
            wanted += "2"
        self._taken.add(wanted)
        return wanted


class Unity(Engine):
    """One unlit pass, which the Built-in pipeline and URP both draw."""

    language = "hlsl"
    uv, clock = "corner_.uv", "_Time.y"
    has_properties = True
    is_linear = "is_linear_"
    # Those of UnityCG.cginc and its includes that a generated name could equal.
    reserved = """_Time _SinTime _CosTime _WorldSpaceCameraPos _ProjectionParams _ScreenParams
        _ZBufferParams _WorldSpaceLightPos0 _LightPositionRange _LightProjectionParams
        _LightSplitsNear _LightSplitsFar _LightShadowData _MainTex appdata_base appdata_tan
        appdata_full appdata_img v2f_img vert_img v2f_vertex_lit Luminance"""

    def make_module(self, longest_array: float) -> SceneModule:
        module = _UnityModule(self.language, longest_array=longest_array, reserved=self.reserved)
        module.dialect.v_is_up = True
        return module

    def property(self, param: Input) -> Value:
        """A property is a float or a vector, so a flag is a float and a matrix has one a row."""
        if param.type.is_matrix:
            rows = [Param(f"{param.name} {k}", row) for k, row in enumerate(param.default)]
            return as_value(rows)
        if param.type == BOOL:
            return _Toggle(param.name, FLOAT, param.default.astype(float)).read() != 0
        return param.read()

    def around(self, color: str) -> tuple[str, str]:
        properties = [_unity_property(*each) for each in self.module.uniforms.items()]
        state = ["Cull Off"]
        tags = '"PreviewType" = "Plane"'
        if self.transparent:
            state += ["ZWrite Off", "Blend SrcAlpha OneMinusSrcAlpha, One OneMinusSrcAlpha"]
            tags += ' "Queue" = "Transparent" "RenderType" = "Transparent"'
        before = _UNITY_BEFORE.format(
            name=self.name, properties=indented(properties, 2), tags=tags, state=indented(state, 2)
        )
        body = indented([*self.module.setup, f"return {color};"])
        return before, _UNITY_AFTER.format(body=body)


class _Toggle(Input):
    """A flag, as 0 or 1."""


def _unity_property(spec: Input, name: str) -> str:
    label = re.sub(r"[^A-Za-z0-9 _.,()+-]", "", spec.name).strip() or name
    if isinstance(spec, TextureInput) or spec.type.rows:
        return f'[NoScaleOffset] {name} ("{label}", 2D) = "black" {{}}'
    numbers = spec.default.ravel().tolist()
    if spec.type.shape:
        padded = [*numbers, 1] if spec.is_color else [*numbers, 0, 0][:4]
        kind = "Color" if spec.is_color else "Vector"
        return f'{name} ("{label}", {kind}) = ({_decimals(padded)})'
    has_range = spec.min is not None or spec.max is not None
    kind = f"Range({_decimals(spec.slider_range)})" if has_range else "Float"
    toggle = "[ToggleUI] " if isinstance(spec, _Toggle) else ""
    return f'{toggle}{name} ("{label}", {kind}) = {_decimals(numbers)}'


def _decimals(numbers: Any) -> str:
    """ShaderLab reads no exponents."""
    return ", ".join(np.format_float_positional(np.float32(x), trim="-") for x in numbers)


_UNITY_BEFORE = """\
Shader "sdfkit/{name}" {{
    Properties {{
{properties}        [HideInInspector] _MainTex ("set by UI and sprites", 2D) = "white" {{}}
    }}
    SubShader {{
        Tags {{ {tags} }}
{state}        Pass {{
CGPROGRAM
#pragma target 3.5
#pragma vertex vertex_
#pragma fragment fragment_
#include "UnityCG.cginc"

#ifdef UNITY_COLORSPACE_GAMMA
static const bool is_linear_ = false;
#else
static const bool is_linear_ = true;
#endif

"""
_UNITY_AFTER = """
struct Corner_ {{
    float4 position : SV_POSITION;
    float2 uv : TEXCOORD0;
}};

Corner_ vertex_(float4 position : POSITION, float2 uv : TEXCOORD0) {{
    Corner_ corner = {{UnityObjectToClipPos(position), uv}};
    return corner;
}}

float4 fragment_(Corner_ corner_) : SV_Target {{
{body}}}
ENDCG
        }}
    }}
}}
"""

ENGINES: Mapping[Target, type[Engine]] = {
    "glsl": OpenGL,
    "glsl-es": WebGL,
    "hlsl": Unity,
    "wgsl": WebGPU,
    "godot": GodotCanvas,
    "godot-3d": GodotSpatial,
    "bevy": Bevy,
}
