"""`Field`: the formulas and bounds of one tree, each made on first use."""

from collections.abc import Callable, Mapping
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ..formula import Formula, define
from ..lang.hints import Float, Vec, Vec3
from ..lang.inputs import Input, Params, Settings, check_settings, fingerprint, params_by_name
from ..lang.scope import untraced
from .booleans import DEFAULT_COLOR, DEFAULT_FINISH
from .box import FAR, Box, Vector
from .node import Node, bottom_up, walk
from .sampler import Sampler
from .values import Expressions, is_fixed, measured

T = TypeVar("T")


class Material(NamedTuple):
    color: Vec3
    finish: Vec3


class Field:
    def __init__(self, root: Node) -> None:
        self.root, self.dim = root, root.dim
        self.kept: dict[Any, Any] = {}  # what lives as long as the shape
        self._boxes: dict[bool, tuple[Any, Box]] = {}

    def derived(self, make: Callable[..., T], *options: Any) -> T:
        """`make(self, *options)`, kept for as long as the shape lives."""
        key = (make, *options)
        if key not in self.kept:
            self.kept[key] = make(self, *options)
        result: T = self.kept[key]
        return result

    def formula(self, body: Callable[..., T], name: str = "") -> Formula[..., T]:
        """A formula whose `Vec`s have this field's dimension, and which takes all of its Params."""
        return define(body, name=name, dim=self.dim, also_accepts=lambda: self.params.values())

    @cached_property
    def distance(self) -> Formula[..., Any]:
        def scene(p: Vec) -> Float:
            """The signed distance to the shape: negative inside."""
            return Sampler()(self.root, p).distance

        return self.formula(scene)

    @cached_property
    def safe_step(self) -> Formula[..., Any] | None:
        """How far a ray may go, where users' formulas make that differ from the distance."""

        def scene_step(p: Vec) -> Float:
            return Sampler(guarded=True)(self.root, p).distance

        return self.formula(scene_step) if any(node.has_guard for node in self.nodes) else None

    @cached_property
    def material(self) -> Formula[..., Material]:
        def scene_material(p: Vec) -> Material:
            """The sRGB colour, and the roughness, metal and emission, of the surface near p."""
            _, color, finish = Sampler(painted=True)(self.root, p)
            return Material(
                DEFAULT_COLOR if color is None else color,
                DEFAULT_FINISH if finish is None else finish,
            )

        return self.formula(scene_material)

    @cached_property
    def color(self) -> Formula[..., Any]:
        def scene_color(p: Vec) -> Vec3:
            """The sRGB colour of the surface near p."""
            color = Sampler(painted=True)(self.root, p).color
            return DEFAULT_COLOR if color is None else color

        return self.formula(scene_color)

    @cached_property
    def nodes(self) -> list[Node]:
        return list(bottom_up(self.root))

    @cached_property
    def _expressions(self) -> Expressions:
        return Expressions(each for node in self.nodes for each in node.arguments)

    @cached_property
    def params(self) -> Mapping[str, Input]:
        return params_by_name(self._expressions.inputs)

    def settings(self, params: Params | None, time: float | None) -> Settings:
        return check_settings(self.params, params, time)

    def bounds(self, settings: Settings, *, finite_parts: bool = False) -> Box:
        """A box around the shape. With `finite_parts`, without the likes of a floor."""
        key = fingerprint(self.params.values(), settings)
        known, box = self._boxes.get(finite_parts, (None, None))
        if box is None or known != key:
            with untraced():
                box = self._find_bounds(settings, finite_parts)
            self._boxes[finite_parts] = key, box
        return box

    def own(self, settings: Settings) -> Settings:
        """Those of the settings that are for this field's Params."""
        return {name: value for name, value in settings.items() if name in self.params}

    def __reduce__(self) -> tuple[Any, ...]:
        return Field, (self.root,)

    def size(self, settings: Settings) -> float:
        """The radius of its finite parts, or 1 if it has none: the scale for tolerances."""
        box = self.bounds(settings, finite_parts=True)
        return (box.is_finite and box.radius) or 1.0

    def _find_bounds(self, settings: Settings, finite_parts: bool) -> Box:
        computed = self._expressions.compute(settings)

        def visit(node: Node, level: float) -> Any:
            numbers = [each if is_fixed(each) else computed[each.node] for each in node.arguments]
            bounds = node.finite_bounds if finite_parts else node.bounds
            return bounds(level, *numbers)

        box: Box = walk(visit, self.root, 0.0)
        return box


def extent(node: Node) -> tuple[Any, Any]:
    """The corners of a node's box, as arguments for the node above it. FAR stands for infinity."""
    field = Field(node)
    lo, hi = (
        measured(name, partial(_corner, field, name), field.params.values())
        for name in ("lo", "hi")
    )
    return lo, hi


def _corner(field: Field, name: str, settings: Settings) -> Vector:
    box = field.bounds(settings)
    return np.zeros(field.dim) if box.is_empty else np.clip(getattr(box, name), -FAR, FAR)
