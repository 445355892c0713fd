"""`LinkedScene`: draws a scene natively, by a formula that serves all scenes of its form.

The form is what is left of a scene when each shape is replaced by a stand-in, each colour formula
by an invocation and each number by an input. It is traced and compiled once, so an edit to any of
those costs no more than that part.
"""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property, lru_cache
from typing import Any

from ..fields.analysis.coarse_grid import for_rays, is_worthwhile
from ..fields.arguments import Expressions, is_fixed, type_of
from ..fields.linking.procedures import PointProcedure, ProcedureLookup
from ..fields.nodes.stand_in import StandIn
from ..lang.function import FormulaTracer, call
from ..lang.hints import Vec, Vec4
from ..lang.inputs import Input, Settings, SuppliedInput, params_by_name
from ..lang.pixels import with_footprint
from ..lang.procedures import invoke
from ..lang.types import vector
from ..math.construct import vec4
from ..shape import Shape, union
from .drawable import View
from .scene import ColorFormula, Layer, Light, Scene
from .shading.pixel import trace_pixel
from .shading.premultiplied import PremultipliedColor, sample_color
from .targets import NativeRenderer
from .tiles import Pixels, Viewport


class LinksItself(ABC):
    """A node that has a stand-in of its own."""

    @abstractmethod
    def linked(self) -> tuple[Shape, Mapping[str, Any]]:
        """The stand-in, which is one object for all such nodes, and the settings that it needs."""


class LinkedScene:
    def __init__(self, scene: Scene, view: View, transparent: bool) -> None:
        self._slots: list[Hashable] = []
        self._supplied: dict[str, Any] = {}
        self._numbers: dict[str, Any] = {}  # those that depend on Params
        self._inputs: list[Input] = []
        if view != "shaded":  # such a view shows nothing but the union of the shapes
            scene = Scene(union(*scene.shapes))
        stand_ins = self._scene(scene)
        self._form = _Form(view, transparent, tuple(self._slots), stand_ins)
        self._expressions = Expressions(self._numbers.values())

    @cached_property
    def params(self) -> Mapping[str, Input]:
        return params_by_name([*self._inputs, *self._expressions.inputs])

    def render(self, tile: Viewport, values: Settings) -> Pixels:
        computed = self._expressions.compute(values)
        numbers = {slot: computed[each.node] for slot, each in self._numbers.items()}
        return _renderer(self._form).render(tile, {**values, **self._supplied, **numbers})

    def _slot(self, *kind: Hashable) -> str:
        """Notes the next part of the form, and gives a key for its value in the settings."""
        self._slots.append(kind)
        return f"view.{len(self._slots)}"

    def _scene(self, scene: Scene) -> Scene:
        changes: dict[str, Any] = {"background": self._setting(scene.background, 2)}
        if scene.solid is None:
            changes["subject"] = self._layers(scene.layers)
        else:
            changes["subject"] = self._shape(scene.solid)
            for name in ("sky", "ground", "fog"):
                changes[name] = self._setting(getattr(scene, name), 3)
            self._slot("lights", scene.lights is None)
            if scene.lights is not None:
                changes["lights"] = [self._record(each, 3) for each in scene.lights]
        return Scene(**changes, overlays=self._layers(scene.overlays))

    def _layers(self, layers: Any) -> list[Any]:
        self._slot("layers")
        return [
            self._record(each, 2) if isinstance(each, Layer) else self._color(each, 2)
            for each in layers
        ]

    def _record(self, record: Any, dim: int) -> Layer | Light:
        self._slot(type(record).__name__)
        names = (each.name for each in fields(record))
        linked: Layer | Light = replace(
            record, **{name: self._setting(getattr(record, name), dim) for name in names}
        )
        return linked

    def _setting(self, given: Any, dim: int) -> Any:
        """What takes the place of one field of a record. A formula in it takes points of `dim`."""
        if given is None or isinstance(given, bool):
            self._slot(given)
            return given
        if isinstance(given, Shape):
            return self._shape(given)
        if callable(given):
            return self._color(given, dim)
        slot = self._slot("number", type := type_of(given))
        (self._supplied if is_fixed(given) else self._numbers)[slot] = given
        return SuppliedInput(slot, type).read()

    def _shape(self, shape: Shape) -> Shape:
        if isinstance(shape.node, LinksItself):
            stand_in, supplied = shape.node.linked()
            self._slot(stand_in)
            self._supplied.update(supplied)
            return stand_in
        field = for_rays(shape.field)
        traits = field.traits._replace(
            has_finish=field.root.has_finish,
            has_coarse_grid=field.dim == 3 and field.derived(is_worthwhile),
        )
        self._supplied[slot := self._slot(traits)] = field
        self._inputs += shape.field.params.values()
        return Shape(StandIn(traits, slot))

    def _color(self, formula: ColorFormula, dim: int) -> ColorFormula:
        routine = FormulaTracer(lambda p: sample_color(formula, p)).trace((vector(dim),))
        self._inputs += routine.graph.inputs
        with_pixel = routine.graph.reads_pixel
        procedure = PointProcedure(lambda p: call(routine, [p.node]), dim, with_pixel)
        self._supplied[slot := self._slot("color", with_pixel)] = [procedure]
        table = ProcedureLookup(lambda settings: settings[slot]).read()

        def invoked(p: Vec) -> Vec4:
            return vec4(*invoke(table, 0, with_footprint(p) if with_pixel else [*p], 4))

        return PremultipliedColor(invoked)


@dataclass(frozen=True)
class _Form:
    """A scene of stand-ins. It equals any other whose slots hold the same kinds of thing."""

    view: View
    transparent: bool
    slots: tuple[Hashable, ...]
    scene: Scene = dataclasses.field(compare=False)


@lru_cache(maxsize=32)
def _renderer(form: _Form) -> NativeRenderer:
    return NativeRenderer(trace_pixel(form.scene, form.view, form.transparent))
