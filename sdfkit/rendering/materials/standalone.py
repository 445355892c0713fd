"""`StandaloneScene`: a scene as a routine that reads only its Params and what a host supplies."""

from collections.abc import Callable, Collection, Iterator
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np

from ...fields.analysis.flush_cuts import without_needless_checks
from ...fields.arguments import is_fixed
from ...fields.node import Node
from ...fields.nodes.placement import Rotate, Translate
from ...fields.standalone import rewritten
from ...formula import as_formula
from ...lang.function import FormulaTracer
from ...lang.graph import Graph, Routine
from ...lang.hardware import for_hardware
from ...lang.hints import Vec2, Vec4
from ...lang.inputs import DerivedInput, Input, Params, Table
from ...lang.opcodes import CALL, INPUT, Op
from ...lang.pixels import as_pixel_formula
from ...lang.substitution import Substitution, as_routine, in_params
from ...lang.types import vector
from ...lang.value import Value, as_value, is_symbolic
from ...math.color import linear_to_srgb
from ...math.construct import vec3, vec4
from ...math.elementary import safe_divide, saturate
from ...shape import Shape
from ..drawable import Size, View
from ..image import DEFAULT_SIZE, checked_samples, checked_size
from ..picture import Picture
from ..scene import Layer, Scene, Subject, as_scene
from ..shading import uniforms
from ..shading.pixel import trace_pixel
from ..shading.views import sample_view
from .height_maps import with_exact_blends
from .inputs import Hoisted, NamedConstant
from .view_inputs import view_inputs

# These stay named constants in a 3D scene, for whoever edits the shader. The others fold away.
_NAMED_IN_3D = (uniforms.EYE, uniforms.RIGHT, uniforms.UP, uniforms.BACK, uniforms.RADIUS)


class StandaloneScene:
    """`params` gives the Params other defaults, and `constants` names those that become numbers.

    A camera that frames the scene does so for these values and a picture of this `size`. `traced`
    is the routine from a pixel to its colour.
    """

    def __init__(
        self,
        scene: "Subject | Scene",
        *,
        params: Params | None = None,
        constants: Collection[str] = (),
        size: Size = DEFAULT_SIZE,
        samples: int | None = None,
        view: View = "shaded",
        transparent: bool = False,
    ) -> None:
        scene = as_scene(scene)
        if scene.world:
            raise ValueError("a physics world is more than a shader, and cannot be written as one")
        self.picture = picture = Picture.of(scene, view, transparent)
        self.settings = picture.settings(params, 0)
        self.controls = {
            name: each
            for name, each in picture.params.items()
            if each.is_control and not uniforms.is_uniform(name)
        }
        if unknown := sorted(set(constants) - self.controls.keys()):
            names = ", ".join(map(repr, sorted(self.controls))) or "none"
            raise ValueError(
                f"constants: there is no Param named {unknown[0]!r}. There are: {names}"
            )
        self.constants = set(constants)
        solid = scene.solid and _standalone(scene.solid)
        self._view = view_inputs(picture, checked_size(size), self.settings, solid, constants)
        samples = checked_samples(samples, picture)
        self._view[uniforms.SAMPLES.name] = np.array(samples)
        subject = solid or [*map(_standalone, scene.layers)]
        plain = replace(scene, subject=subject, overlays=[*map(_standalone, scene.overlays)])
        if samples > 1:
            self.traced = trace_pixel(plain, view, transparent)
        else:
            self.traced = self._trace_one_sample(plain)
        if picture.is_3d:
            self.traced = with_exact_blends(self.traced)

    def _trace_one_sample(self, scene: Scene) -> Routine:
        view, transparent = self.picture.view, self.picture.transparent

        def picture(pixel: Vec2) -> Vec4:
            """The sRGB colour and alpha of the pixel with this centre."""
            screen = (2 * pixel - uniforms.SIZE) / uniforms.SIZE.y
            if scene.is_plain and not scene.shapes:  # a lone formula needs no compositing
                p = screen * uniforms.HALF_HEIGHT + uniforms.TARGET.xy
                color = as_value(as_formula(scene.subject[0])(p))
                if color.type.shape in ((), (3,)):
                    return vec4(saturate(vec3(color)), 1)
                if color.type.shape == (4,) and transparent:
                    return saturate(color)
            light = sample_view(scene, view, transparent, screen)
            color = safe_divide(light.rgb, light.a) if transparent else light.rgb
            return saturate(vec4(linear_to_srgb(color) if view == "shaded" else color, light.a))

        routine = FormulaTracer(picture).trace((vector(2),))
        # Which way the hardware's y points can depend on the render target, so dfdy cannot use it.
        has_sign = _has_signed_dfdy(routine.graph)
        return as_pixel_formula(routine, pixel=1) if has_sign else for_hardware(routine)

    def unfollowable(self) -> set[str]:
        """The names of the Params from which Python derives what a shader cannot."""
        names: set[str] = set()
        for spec in _inputs_within(self.traced):
            try:
                Substitution(in_params)(as_routine(spec.read()))
            except ValueError:
                names.update(each.name for each in spec.params if each.is_control)
        return names

    def bound(self, routine: Routine, supply: Callable[[Input], Any]) -> Routine:
        """`traced`, or a routine that calls it, with only inputs that a shader can declare.

        `supply` is offered the Params, the time, the mouse and the picture's size. It gives an
        expression for each, or None to keep it.
        """
        own: set[Input] = set()

        def replace(spec: Input) -> Any:
            if isinstance(spec, Hoisted):
                spec = copy(spec)
                spec.routine = substitute(spec.routine)
                return _hoisted(spec, own)
            if isinstance(spec, DerivedInput):
                return self._derived(spec)
            if spec not in spec.params:
                return None
            if spec.name in self._view:
                return self._view_input(spec)
            if spec.is_from_viewer and spec.name == "resolution":
                return uniforms.SIZE
            if spec.is_control and spec.name in self.constants:
                return spec.value(self.settings)
            if spec.is_control and spec.value(self.settings) is not spec.default:
                spec = copy(spec)
                spec.default = self.settings[spec.name]
                own.add(spec)
                given = supply(spec)
                return spec.read() if given is None else given
            return supply(spec)

        substitute = Substitution(lambda spec: None if spec in own else replace(spec))
        return substitute(routine)

    def _derived(self, spec: DerivedInput) -> Any:
        if not spec.params:
            return None
        if all(each.name in self.constants for each in spec.params):
            value = spec.value(self.settings)
            return Table(value) if spec.type.rows else value
        try:
            expression = spec.expression()
        except ValueError as error:
            if not any(each.is_control for each in spec.params):
                raise
            advice = "Or make it a plain number, with constants= or --constant"
            raise ValueError(f"{error}. {advice}") from None
        return Hoisted(spec.name, expression).read() if is_symbolic(expression) else expression

    def _view_input(self, spec: Input) -> Any:
        value = self._view[spec.name]
        if is_symbolic(value):
            return Hoisted(spec.name, value).read()
        value = np.asarray(value)
        if self.picture.is_3d and any(each.name == spec.name for each in _NAMED_IN_3D):
            return NamedConstant(spec.name, spec.type, value.copy()).read()
        return value + 0.0 if value.dtype.kind == "f" else value  # that turns -0.0 into 0.0


def _hoisted(spec: Hoisted, own: set[Input]) -> Value:
    """It is read as a variable, unless there is nothing to compute."""
    graph = spec.routine.graph
    if not graph.arguments and (not graph.inputs or graph.results[0].op is INPUT):
        return Value(graph.results[0])
    own.add(spec)
    return spec.read()


def _inputs_within(routine: Routine) -> Iterator[Input]:
    for spec in routine.graph.inputs:
        yield from _inputs_within(spec.routine) if isinstance(spec, Hoisted) else [spec]


def _has_signed_dfdy(graph: Graph) -> bool:
    return graph.reads_pixel and any(
        node.op is Op.DFDY
        or (node.op is CALL and not node.routine.builtin and _has_signed_dfdy(node.routine.graph))
        for node in graph.all_nodes()
    )


def _standalone(item: Any) -> Any:
    """A shape or layer with every part written as editable code, and no pruning tables."""
    if isinstance(item, Layer):
        return replace(item, shape=_standalone(item.shape))
    if isinstance(item, Shape):
        root = without_needless_checks(item.node) if item.dim == 3 else item.node
        return Shape(rewritten(root, _for_export), is_pruned=False)
    return item


def _for_export(node: Node) -> Node:
    """`node` is a copy, so it may be changed."""
    if isinstance(node, Rotate | Translate):
        [value] = node.arguments
        if not is_fixed(value) and value.node.op is not INPUT:
            name = "rotation" if isinstance(node, Rotate) else "offset"
            node.arguments = (Hoisted(name, value).read(),)
    return node.for_export()
