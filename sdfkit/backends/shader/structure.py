"""The control flow that shader source has beyond the graph's loops and branches."""

from collections.abc import Sequence
from typing import NamedTuple

from ...lang.graph import ExprNode, Graph
from ...lang.opcodes import CONVERT
from ...lang.types import BOOL


class JumpStatement(NamedTuple):
    """A `return` of values, or a `break` or `continue` that first gives them to a loop's state."""

    keyword: str
    values: Sequence[ExprNode] = ()
    targets: Sequence[ExprNode] = ()


class JumpingGraph(Graph):
    """It runs its `effects`, which are loops and branches with jumps, and may end with a jump."""

    def __init__(
        self,
        arguments: Sequence[ExprNode],
        results: Sequence[ExprNode],
        effects: Sequence[ExprNode],
        jump: JumpStatement | None = None,
    ) -> None:
        super().__init__(arguments, [*results, *effects, *(jump.values if jump else ())])
        self.results, self.jump = tuple(results), jump


def jump_of(graph: Graph) -> JumpStatement | None:
    return graph.jump if isinstance(graph, JumpingGraph) else None


def branch_test(node: ExprNode) -> ExprNode | None:
    """The bool from which a branch has its trip count."""
    count = node.args[0]
    has_test = node.loop.is_branch and count.op is CONVERT and count.args[0].type == BOOL
    return count.args[0] if has_test else None
