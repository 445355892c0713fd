"""`SymbolicBox`: a box whose corners are expressions in Params, for a shader to compute."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np

from ..lang import build
from ..lang.graph import ExprNode, Graph
from ..lang.opcodes import CONSTANT, VARIABLE
from ..lang.rewriting import GraphRewriter
from ..lang.substitution import as_routine
from ..lang.value import Value, as_value, is_symbolic
from ..math.elementary import maximum, minimum, where
from ..math.vectors import distance
from .arguments import default_of
from .box import FAR, Box

_ENDLESS = 1e15  # for infinity, which a shader may not have: far above FAR, yet it can be squared


class SymbolicBox(Box):
    """`Box` gives one of these wherever it meets a symbolic value. Where it is empty, lo > hi."""

    __slots__ = ()

    def __init__(self, lo: Any, hi: Any, ball_radius: Any = np.inf) -> None:
        self.lo, self.hi = as_value(lo), as_value(hi)  # type: ignore[assignment]
        self.ball_radius, self.is_empty = ball_radius, False

    @classmethod
    def hull(cls, boxes: Sequence[Box]) -> Box:
        return cls(_extreme(minimum, boxes, "lo"), _extreme(maximum, boxes, "hi"))

    @classmethod
    def overlap(cls, boxes: Sequence[Box]) -> Box:
        return cls(_extreme(maximum, boxes, "lo"), _extreme(minimum, boxes, "hi"))

    @property
    def is_finite(self) -> bool:
        """With the Params at their defaults."""
        return not any(abs(default_of(finite(end))).max() >= FAR for end in (self.lo, self.hi))

    @property
    def radius(self) -> Any:
        around = distance(self.lo, self.hi) / 2
        is_cut = is_symbolic(self.ball_radius) or self.ball_radius < np.inf
        return minimum(self.ball_radius, around) if is_cut else around

    def transformed(self, matrix: Any, stretch: Any = 1.0) -> Box:
        matrix, axes = as_value(matrix), range(len(self.lo))
        ends = [(matrix[:, k] * self.lo[k], matrix[:, k] * self.hi[k]) for k in axes]
        lo, hi = (
            reduce(Value.__add__, [pick(*pair) for pair in ends]) for pick in (minimum, maximum)
        )
        middle, radius = matrix @ self.center, self.radius * stretch
        reach = where(radius < FAR, radius, 2 * radius)  # rounding moves an endless box's centre
        return SymbolicBox(maximum(lo, middle - reach), minimum(hi, middle + reach), radius)


def _extreme(pick: Any, boxes: Sequence[Box], end: str) -> Any:
    """The lowest or highest of one corner. The boxes of numbers are joined first, into one."""
    corners = [getattr(each, end) for each in boxes]
    known = [each for each in corners if not is_symbolic(each)]
    return reduce(pick, [*known, *filter(is_symbolic, corners)])


def finite(expression: Any) -> Value:
    """An expression in Params, with a large number for each infinite constant."""

    def rule(node: ExprNode, args: list[ExprNode]) -> list[ExprNode] | None:
        if node.op is CONSTANT and np.isinf(node.numbers).any():
            return [build.constant(node.type, np.clip(node.numbers, -_ENDLESS, _ENDLESS).tolist())]
        return None

    routine = as_routine(expression)
    free = [each for each in routine.graph.nodes if each.op is VARIABLE]  # inside a formula
    routine = routine._replace(graph=Graph(free, routine.graph.results))
    return Value(
        GraphRewriter(lambda graph: graph is routine.graph, rule).routine(routine).graph.results[0]
    )
