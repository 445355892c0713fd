"""Copies a graph of vectors, calls and loops, with some of its nodes replaced."""

from collections.abc import Callable, Sequence

from .graph import ExprNode, Graph, Loop, Routine, make_loop
from .opcodes import CALL, ITEM, LOOP

# From a node and its new arguments to what replaces it, or to None if it stays. For a loop that is
# the nodes of its final state.
Rule = Callable[[ExprNode, list[ExprNode]], list[ExprNode] | None]


def copied(node: ExprNode, args: Sequence[ExprNode] = ()) -> ExprNode:
    """The same operation on other arguments."""
    return ExprNode(node.op, node.type, tuple(args), node.payload, node.name)


def fresh_variables(loop: Loop) -> list[ExprNode]:
    """A new counter and state for a copy of a loop, which captures all that is older."""
    return [copied(each) for each in (loop.counter, *loop.state)]


def named_like(original: ExprNode, node: ExprNode, suffix: str = "") -> ExprNode:
    """`node`, which gets the name of `original` if it is a computed value without a name."""
    if original.name and node.args and not node.name:
        node.name = original.name + suffix
    return node


class GraphRewriter:
    """Applies `rule` to each node, also in loops and in the callees that `concerns` accepts."""

    def __init__(self, concerns: Callable[[Graph], bool], rule: Rule) -> None:
        self._concerns, self._rule = concerns, rule
        self._graphs: dict[Graph, Graph] = {}

    def routine(self, routine: Routine) -> Routine:
        graph = routine.graph
        if not self._concerns(graph):
            return routine
        if graph not in self._graphs:
            self._graphs[graph] = Graph(graph.arguments, self._run(graph, graph.arguments))
        return routine._replace(graph=self._graphs[graph])

    def _run(self, graph: Graph, arguments: Sequence[ExprNode]) -> list[ExprNode]:
        made = dict(zip(graph.arguments, arguments, strict=True))
        finals: dict[ExprNode, list[ExprNode]] = {}
        for node in graph.nodes:
            if node.op is ITEM and node.args[0] in finals:
                made[node] = named_like(node, finals[node.args[0]][node.index])
                continue
            args = [made[arg] for arg in node.args]
            replacement = self._rule(node, args)
            if node.op is LOOP:
                finals[node] = replacement or self._loop(node.loop, args)
            elif replacement:
                made[node] = named_like(node, replacement[0])
            else:
                made[node] = copied(node, args)
                if node.op is CALL:
                    made[node].payload = self.routine(node.routine)
        return [made[result] for result in graph.results]

    def _loop(self, loop: Loop, args: list[ExprNode]) -> list[ExprNode]:
        trip_count, initial, captures = loop.split_args(args)
        variables = fresh_variables(loop)
        results = self._run(loop.graph, [*variables, *captures])
        return make_loop(trip_count, initial, variables, results, *loop.kind)
