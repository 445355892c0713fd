"""Nodes that take other levels of their child's field for the surface."""

from collections.abc import Sequence
from typing import Any, Literal

from ...lang.hints import Float, Vec
from ..arguments import is_fixed
from ..box import Box, surely
from ..node import Bounding, Node, Sampling

Side = Literal["center", "inside", "outside"]
OUTER_SHARES: dict[Side, float] = {"center": 0.5, "inside": 0, "outside": 1}  # of a shell's wall


class _LevelSet(Node):
    """`options` are the keyword arguments that made it, as source."""

    thickening_argument = 0
    keeps_slope = True
    options: Sequence[str] = ()

    def describe(self, children: Sequence[str], arguments: Sequence[str]) -> str:
        return super().describe(children, [*arguments, *self.options])


class Offset(_LevelSet):
    name = "offset"
    preserves_convexity = is_flattenable = True

    def __init__(self, child: Node, amount: Any, options: Sequence[str] = ()) -> None:
        grows = is_fixed(amount) and bool(amount >= 0)
        # The field stays exact only if a convex shape grows. Otherwise the nearest point can move.
        self.best_quality = "exact" if grows and child.is_convex else "bound"
        self.has_cuts = not grows  # a wall may shrink to a skin
        self.options = options
        super().__init__([child], amount)

    def sample(self, p: Vec, amount: Float) -> Sampling:
        inner = yield self.child, p
        return inner.with_distance(inner.distance - amount)

    def bounds(self, level: float, amount: float) -> Bounding:
        return (yield self.child, level + amount)


class Shell(_LevelSet):
    name = "shell"
    best_quality = "bound"
    width_arguments = (0,)

    def __init__(self, child: Node, thickness: Any, side: Side, options: Sequence[str]) -> None:
        self.outer_share, self.options = OUTER_SHARES[side], options
        self.has_cuts = side == "outside"  # the child's seams become skins
        super().__init__([child], thickness)

    @property
    def structure_key(self) -> object:
        return Shell, self.outer_share

    def sample(self, p: Vec, thickness: Float) -> Sampling:
        inner = yield self.child, p
        shift = self.outer_share - 0.5
        middle = inner.distance - thickness * shift if shift else inner.distance
        return inner.with_distance(abs(middle) - thickness / 2)

    def bounds(self, level: float, thickness: float) -> Bounding:
        if surely(level + thickness / 2 < 0):
            return Box.nothing(self.dim)
        return (yield self.child, level + thickness * self.outer_share)
