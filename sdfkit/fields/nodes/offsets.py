"""Nodes that move a shape's surface."""

from typing import Any, Literal

from ...lang.hints import Float, Vec
from ..arguments import is_fixed
from ..box import Box
from ..node import Bounding, Node, Sampling

Side = Literal["center", "inside", "outside"]


class Offset(Node):
    name = "offset"
    preserves_convexity = is_flattenable = True

    def __init__(self, child: Node, amount: Any) -> None:
        # The field stays exact only if a convex shape grows. Otherwise the nearest point can move.
        stays_exact = child.is_convex and is_fixed(amount) and amount >= 0
        self.best_quality = "exact" if stays_exact else "bound"
        super().__init__([child], amount)

    def sample(self, p: Vec, amount: Float) -> Sampling:
        inner = yield self.child, p
        return inner.with_distance(inner.distance - amount)

    def bounds(self, level: float, amount: float) -> Bounding:
        return (yield self.child, level + amount)


class Shell(Node):
    name = "shell"
    best_quality = "bound"

    def sample(self, p: Vec, thickness: Float) -> Sampling:
        inner = yield self.child, p
        return inner.with_distance(abs(inner.distance) - thickness / 2)

    def bounds(self, level: float, thickness: float) -> Bounding:
        reach = level + thickness / 2
        return (yield self.child, reach) if reach >= 0 else Box.nothing(self.dim)


def offset(child: Node, amount: Any, is_exact: bool) -> Node:
    return Offset(child, amount)


def shell(child: Node, thickness: Any, side: Side, is_exact: bool) -> Node:
    return Shell([child], thickness)
