"""`SymbolicBox`: a box whose corners are expressions in Params, for a shader to compute."""

from collections.abc import Callable
from operator import matmul
from typing import Any

import numpy as np

from ..lang import build
from ..lang.graph import ExprNode, Graph
from ..lang.opcodes import CONSTANT, VARIABLE
from ..lang.rewriting import GraphRewriter
from ..lang.substitution import as_routine
from ..lang.value import Value, as_value
from ..math.construct import mat2, mat3
from ..math.elementary import maximum, minimum
from ..math.vectors import distance
from .arguments import default_of
from .box import FAR, Box

_ENDLESS = 1e15  # for infinity, which a shader may not have: far above FAR, yet it can be squared


class SymbolicBox(Box):
    """`Box` with the arithmetic of formulas, which it gives wherever it meets a symbolic value.

    Where it is empty, lo > hi.
    """

    __slots__ = ()

    def __init__(self, lo: Any, hi: Any, ball_radius: Any = np.inf) -> None:
        self.lo, self.hi = as_value(lo), as_value(hi)  # type: ignore[assignment]
        self.ball_radius, self.is_empty = ball_radius, False

    @property
    def is_finite(self) -> bool:
        """With the Params at their defaults."""
        return not any(abs(default_of(finite(end))).max() >= FAR for end in (self.lo, self.hi))

    _lower = _least = staticmethod(minimum)
    _higher = staticmethod(maximum)

    def _diagonal(self) -> Any:
        return distance(self.lo, self.hi)

    def _by_sign(self, matrix: Any) -> tuple[Any, Any]:
        matrix, axes = as_value(matrix), range(len(self.lo))
        of_columns = mat2 if len(axes) == 2 else mat3
        rising, falling = ([pick(matrix[:, k], 0) for k in axes] for pick in (maximum, minimum))
        return of_columns(*rising), of_columns(*falling)

    def _product(self) -> Callable[[Any, Any], Any]:
        return matmul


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
