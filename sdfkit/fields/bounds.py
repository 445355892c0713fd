"""`TreeBounds`: what is known of a tree without tracing it, namely its Params and its bounds."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from operator import attrgetter
from typing import Any

import numpy as np

from ..lang.aliases import FloatArray
from ..lang.inputs import (
    Input,
    Params,
    Settings,
    Table,
    check_settings,
    fingerprint,
    params_by_name,
)
from ..lang.scope import untraced
from ..math.elementary import clamp
from ..support.memo import Latest
from .arguments import Expressions, default_of, is_fixed, precomputed
from .box import FAR, Box
from .node import Bounding, Node, bottom_up, walk


class TreeBounds:
    def __init__(self, root: Node) -> None:
        self.root, self.dim = root, root.dim
        self._latest_bounds = Latest[Box](), Latest[Box]()  # of all parts, and of the finite ones

    def __reduce__(self) -> tuple[Any, ...]:
        return _from_nodes, (type(self), self.nodes)  # leaves first, so that pickle never goes deep

    @cached_property
    def nodes(self) -> list[Node]:
        return list(bottom_up(self.root))

    @cached_property
    def _expressions(self) -> Expressions:
        nodes = bottom_up(self.root, with_params=True)
        return Expressions(each for node in nodes for each in node.arguments)

    @cached_property
    def params(self) -> Mapping[str, Input]:
        return params_by_name(self._expressions.inputs)

    @cached_property
    def is_in_formula(self) -> bool:
        """Whether it uses a formula's own symbolic values, so that Python cannot measure it."""
        nodes = bottom_up(self.root, with_params=True)
        return any(not is_fixed(a) and a.node.varies for node in nodes for a in node.arguments)

    def argument(
        self, name: str, compute: Callable[[Settings], Any], written: Callable[[], Any]
    ) -> Any:
        """A measure of this tree, as an argument of the node above it. See `precomputed`."""
        if not self.is_in_formula:
            return precomputed(name, compute, self.params.values(), written)
        with untraced():
            found = written()
        return np.array(found, float) if is_fixed(found) else found

    def settings(self, params: Params | None, time: float | None) -> Settings:
        """Checks a caller's `params=` and `time=` against this tree's Params."""
        return check_settings(self.params, params, time)

    def own(self, settings: Settings) -> Settings:
        """The settings without those of Params that this tree does not use."""
        return {name: value for name, value in settings.items() if name in self.params}

    def numbers(self, settings: Settings) -> Callable[[Any], Any]:
        """A function that gives the value of any argument in the tree, under these settings."""
        computed = self._expressions.compute(settings)
        return lambda argument: argument if is_fixed(argument) else computed[argument.node]

    def bounds(self, settings: Settings, *, finite_parts: bool = False) -> Box:
        """A box around the shape. `finite_parts` leaves out infinite parts, such as a floor."""
        if finite_parts and (whole := self.bounds(settings)).is_finite:
            return whole
        key = fingerprint(self.params.values(), settings)
        latest = self._latest_bounds[finite_parts]
        return latest.get(key, lambda: bounds_of(self.root, self.numbers(settings), finite_parts))

    def size(self, settings: Settings) -> float:
        """The radius of its finite parts, or 1 if it has none: the scale for tolerances."""
        box = self.bounds(settings, finite_parts=True)
        return (box.is_finite and box.radius) or 1.0


@untraced()
def bounds_of(root: Node, value_of: Callable[[Any], Any], finite_parts: bool = False) -> Box:
    """A box around a tree. A large boolean's operands keep theirs, for the tree after an edit."""

    def visit(node: Node, level: float) -> Box | Bounding:
        known = node.last_finite_bounds if finite_parts else node.last_bounds
        if known and known[0] == level:
            return known[1]
        bounds = node.finite_bounds if finite_parts else node.bounds
        box = bounds(level, *map(value_of, node.arguments))
        return remembering(box) if node.is_large and not isinstance(box, Box) else box

    def remembering(steps: Bounding) -> Bounding:
        try:
            child, level = next(steps)
            while True:
                box = yield child, level
                if finite_parts and not child.depends_on_params:
                    child.last_finite_bounds = level, box
                elif not child.depends_on_params:
                    child.last_bounds = level, box
                child, level = steps.send(box)
        except StopIteration as finished:
            return finished.value

    return walk(visit, root, 0.0)


@untraced()
def symbolic_bounds(
    root: Node,
    finite_parts: bool = False,
    arguments_of: Callable[[Node], Sequence[Any]] = attrgetter("arguments"),
) -> Box:
    """A box around a tree, whose corners are expressions in its Params where they depend on any."""

    def visit(node: Node, level: float) -> Box | Bounding:
        bounds = node.finite_bounds if finite_parts else node.bounds
        return bounds(level, *map(_number_or_expression, arguments_of(node)))

    return walk(visit, root, 0.0)


def _number_or_expression(argument: Any) -> Any:
    return argument.node.input.default if isinstance(argument, Table) else argument


def _from_nodes(kind: type[TreeBounds], nodes: list[Node]) -> TreeBounds:
    return kind(nodes[-1])


def corners_of(node: Node) -> tuple[Any, Any]:
    """The corners of a node's box, as arguments for the node above it. FAR stands for infinity."""
    tree = TreeBounds(node)
    lo, hi = (
        tree.argument(end, partial(_corner, tree, end), partial(_written, tree, end))
        for end in ("lo", "hi")
    )
    return lo, hi


def _corner(tree: TreeBounds, end: str, settings: Settings) -> FloatArray:
    box = tree.bounds(settings)
    return np.zeros(tree.dim) if box.is_empty else np.clip(getattr(box, end), -FAR, FAR)


def _written(tree: TreeBounds, end: str) -> Any:
    """`_corner` as an expression, or the reason that there is none."""
    from .symbolic_box import finite

    box = tree.root.derived(symbolic_bounds)
    if box.is_empty:
        return np.zeros(tree.dim)
    corner = clamp(finite(getattr(box, end)), -FAR, FAR)
    if tree.is_in_formula:
        return corner
    if ((abs(default_of(corner)) >= FAR) & (abs(_corner(tree, end, {})) < FAR)).any():
        return (
            "an operator such as twist or repeat needs a box around its shape, which Python must "
            "search for here. Intersect that shape with a box first"
        )
    return corner
