"""`to_material`: a scene as a whole shader for an engine, drawn from a mesh's UVs."""

import math
from collections.abc import Collection
from typing import Any, Literal

from ...backends.shader.module import LONGEST_CONSTANT
from ...backends.shader.source import ShaderSource
from ...export import check_choice
from ...formula import function
from ...lang.function import FormulaTracer, call
from ...lang.graph import Routine
from ...lang.hints import Float, Vec2, Vec4
from ...lang.inputs import Input, Param, Params
from ...lang.opcodes import Op
from ...lang.pixels import screen_derivative
from ...lang.substitution import as_routine
from ...lang.types import BOOL, FLOAT, vector
from ...lang.value import Value
from ...math.color import linear_to_srgb, srgb_to_linear
from ...math.construct import vec2, vec4
from ...math.elementary import maximum, rint, sqrt, where
from ..drawable import Size, View
from ..image import DEFAULT_SIZE
from ..scene import Scene, Subject, as_scene
from ..shading import uniforms
from .engines import ENGINES, Engine, Target
from .float_tables import with_float_tables
from .inputs import Hoisted, HostValue
from .manifest import DescribedSource
from .standalone import StandaloneScene

_UV_ROUNDING = 2.0**-22  # a few roundings of an interpolated UV
_LARGEST_SIDE = 1e6  # in pixels, for UVs that do not change across the screen

_ASPECT = Param("view.aspect", 0.0)  # width over height; at 0 it is that on the screen
_CURSOR = Param("view.mouse", (0.5, 0.5))  # in the engine's UVs


def to_material(
    scene: "Subject | Scene",
    *,
    language: Target = "glsl",
    name: str = "scene",
    params: Params | None = None,
    constants: Collection[str] = (),
    size: Size = DEFAULT_SIZE,
    samples: int = 1,
    view: View = "shaded",
    transparent: bool | None = None,
    color_space: Literal["srgb", "linear"] | None = None,
    tables_as: Literal["textures", "arrays"] = "textures",
) -> ShaderSource:
    """A whole shader that draws a scene on a mesh's UVs, with the Params as its properties.

    `language` is "hlsl" (Unity), "godot" (a canvas item), "godot-3d", "wgsl", "bevy", "glsl-es" or
    "glsl". `params` gives other defaults, and the Params named in `constants` become numbers. The
    picture is that of `render` with the same `size`, `samples` and `view`, and it adapts to any
    other size. By default only pixel formulas without a background are `transparent`.
    `color_space` is that of the render target, if it is not the engine's usual one.

    The result is a string. Its `save(path)` writes it, with its tables and images beside it.
    """
    check_choice("language", language, ENGINES)
    check_choice("color_space", color_space or "srgb", ("srgb", "linear"))
    check_choice("tables_as", tables_as, ("textures", "arrays"))
    scene = as_scene(scene)
    if transparent is None:
        transparent = not scene.shapes and scene.background is None
    standalone = StandaloneScene(
        scene,
        params=params,
        constants=[constants] if isinstance(constants, str) else constants,
        size=size,
        samples=samples,
        view=view,
        transparent=transparent,
    )
    longest_array = LONGEST_CONSTANT if tables_as == "textures" else math.inf
    engine = ENGINES[language](name, transparent, longest_array)
    if color_space and isinstance(engine.is_linear, bool):
        engine.is_linear = color_space == "linear"
    elif color_space:
        raise ValueError(f"a shader for {language!r} finds its colour space itself")
    routine = _Bindings(engine, standalone).routine
    if engine.has_properties:
        routine = with_float_tables(routine, longest_array)
    color = engine.module.call(routine, engine.uv)
    source = engine.module.source(*engine.around(color))
    return source if engine.has_properties else DescribedSource.of(source, engine.module)


@function
def size_on_screen(uv: Vec2, aspect: Float) -> Vec2:
    """The pixels that the UVs from 0 to 1 span. An aspect above 0 sets the width by the height."""
    across, up = screen_derivative(Op.DFDX, uv), screen_derivative(Op.DFDY, uv)
    measured = 1 / maximum(sqrt(across * across + up * up), 1 / _LARGEST_SIDE)
    is_whole = abs(measured - rint(measured)) < measured * measured * _UV_ROUNDING
    size = where(is_whole, rint(measured), measured)
    return vec2(where(aspect > 0, aspect * size.y, size.x), size.y)


class _Bindings:
    """Feeds a scene from an engine: its UVs, its clock, and its properties in its colour space."""

    def __init__(self, engine: Engine, scene: StandaloneScene) -> None:
        self._engine, self._scene = engine, scene
        self._properties: dict[str, Any] = {}
        self._uniforms: set[Input] = set()
        self._is_linear: Any = engine.is_linear
        if isinstance(engine.is_linear, str):
            self._is_linear = HostValue("is_linear", BOOL, engine.is_linear, is_global=False).read()

    @property
    def routine(self) -> Routine:
        """From the engine's UVs to the colour that it wants."""

        def material(uv: Vec2) -> Vec4:
            pixel = self._upright(uv) * uniforms.SIZE
            if self._is_linear is False:
                return call(self._scene.traced, [pixel.node])
            color = call(self._scene.traced, [pixel.node])
            return vec4(where(self._is_linear, srgb_to_linear(color.rgb), color.rgb), color.a)

        return self._scene.bound(FormulaTracer(material).trace((vector(2),)), self._supply)

    def _upright(self, uv: Vec2) -> Vec2:
        return uv if self._engine.v_is_up else vec2(uv.x, 1 - uv.y)

    def _supply(self, spec: Input) -> Any:
        if spec in self._uniforms or spec.name in (_ASPECT.name, _CURSOR.name):
            return None
        if spec.name not in self._properties:
            self._properties[spec.name] = self._value_of(spec)
        return self._properties[spec.name]

    def _value_of(self, spec: Input) -> Any:
        engine = self._engine
        if spec.name == uniforms.SIZE.name:
            uv = HostValue("uv", vector(2), engine.uv, is_global=False).read()
            return Hoisted(spec.name, size_on_screen(uv, _ASPECT)).read()
        if spec.is_from_viewer:
            pixel = self._upright(_CURSOR) * uniforms.SIZE
            return Hoisted(spec.name, uniforms.mouse_at(pixel, self._scene.picture.is_3d)).read()
        if spec.name == "time" and engine.clock:
            return HostValue("time", FLOAT, engine.clock).read()
        value: Value = engine.property(spec)
        self._uniforms.update(as_routine(value).graph.inputs)
        if spec.is_color and engine.has_properties and self._is_linear is not False:
            return Hoisted(spec.name, where(self._is_linear, linear_to_srgb(value), value)).read()
        return value
