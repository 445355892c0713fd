"""`Field`: the formulas and bounds of one tree, each made on first use."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from ..formula import Formula, define
from ..lang.hints import Float, Vec, Vec3
from ..lang.inputs import Input, Params, Settings, check_settings, params_by_name
from ..lang.scope import untraced
from .booleans import DEFAULT_COLOR, DEFAULT_FINISH
from .box import Box
from .node import Node, Sample, bottom_up, walk
from .surface import Paint
from .values import Expressions, is_fixed, symbolic

T = TypeVar("T")


class Material(NamedTuple):
    color: Vec3
    finish: Vec3


def sample_tree(root: Node, p: Vec, *, painted: bool = False) -> Sample:
    """The field of a tree at a symbolic point; its material too, if `painted`."""

    def visit(node: Node, at: Vec) -> Any:
        while isinstance(node, Paint) and not painted:
            node = node.child
        arguments = [
            symbolic(each, is_table=i in node.tables) for i, each in enumerate(node.arguments)
        ]
        return node.sample(at, *arguments)

    sample: Sample = walk(visit, root, p)
    return sample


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
            return sample_tree(self.root, p).distance

        return self.formula(scene)

    @cached_property
    def material(self) -> Formula[..., Material]:
        def scene_material(p: Vec) -> Material:
            """The sRGB colour, and the roughness, metal and emission, of the surface near p."""
            _, color, finish = sample_tree(self.root, p, painted=True)
            return Material(
                DEFAULT_COLOR if color is None else color,
                DEFAULT_FINISH if finish is None else finish,
            )

        return self.formula(scene_material)

    @cached_property
    def color(self) -> Formula[..., Any]:
        def scene_color(p: Vec) -> Vec3:
            """The sRGB colour of the surface near p."""
            color = sample_tree(self.root, p, painted=True).color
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
        own = [each for node in self.nodes for each in node.inputs]
        return params_by_name([*self._expressions.inputs, *own])

    def settings(self, params: Params | None, time: float | None) -> Settings:
        return check_settings(self.params, params, time)

    def bounds(self, settings: Settings, *, finite_parts: bool = False) -> Box:
        """A box around the shape. With `finite_parts`, without the likes of a floor."""
        key = [each.value(settings).tolist() for each in self.params.values()]
        known, box = self._boxes.get(finite_parts, (None, None))
        if box is None or known != key:
            with untraced():
                box = self._find_bounds(settings, finite_parts)
            self._boxes[finite_parts] = key, box
        return box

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
