"""Replaces inputs by expressions, throughout a routine's loops and callees."""

from collections.abc import Callable

from . import build
from .build import Operand
from .graph import ExprNode, Graph, Routine
from .inputs import DerivedInput, Input
from .opcodes import INPUT
from .rewriting import GraphRewriter


def as_routine(expression: Operand, name: str = "") -> Routine:
    """A routine without arguments that computes an expression in Params."""
    return Routine(name, "", Graph([], [build.as_node(expression)]), (), None, False)


class Substitution:
    """`replace` gives an input's expression, or None to keep it.

    The inputs that such an expression reads are replaced in turn. A routine is rewritten once, so
    routines that share a callee still do.
    """

    def __init__(self, replace: Callable[[Input], Operand | None]) -> None:
        self._replace = replace
        self._nodes: dict[Input, list[ExprNode] | None] = {}
        self._rewriter = GraphRewriter(self._concerns, self._rule)

    def __call__(self, routine: Routine) -> Routine:
        return self._rewriter.routine(routine)

    def _concerns(self, graph: Graph) -> bool:
        """It makes all expressions now, so that loops capture them and do not repeat them."""
        for spec in graph.inputs:
            if spec not in self._nodes:
                given, self._nodes[spec] = self._replace(spec), None
                if given is not None:
                    if not spec.type.rows:  # a derived table's type does not tell its length
                        given = build.coerce(given, spec.type, spec.name)
                    self._nodes[spec] = list(self(as_routine(given)).graph.results)
        return any(map(self._nodes.get, graph.inputs))

    def _rule(self, node: ExprNode, args: list[ExprNode]) -> list[ExprNode] | None:
        return self._nodes[node.input] if node.op is INPUT else None


def in_params(spec: Input) -> Operand | None:
    """For a `Substitution` after which nothing is left for Python to compute from Params."""
    return spec.expression() if isinstance(spec, DerivedInput) and spec.params else None
