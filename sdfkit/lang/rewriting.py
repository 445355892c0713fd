"""Copies a graph of vectors, calls and loops, with some of its nodes replaced."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from .graph import ExprNode, Graph, Loop, Routine, make_loop
from .opcodes import CALL, ITEM, LOOP

T = TypeVar("T")

# From a node and its new arguments to what replaces it, or to None if it stays. For a loop that is
# the nodes of its final state.
Rule = Callable[[ExprNode, list[ExprNode]], list[ExprNode] | None]


def copied(
    node: ExprNode, args: Sequence[ExprNode] = (), callee: Routine | None = None
) -> ExprNode:
    """The same operation on other arguments. A call may get another callee too."""
    return ExprNode(node.op, node.type, tuple(args), callee or node.payload, node.name)


def fresh_variables(loop: Loop) -> list[ExprNode]:
    """A new counter and state for a copy of a loop, which captures all that is older."""
    return [copied(each) for each in (loop.counter, *loop.state)]


def named_like(original: ExprNode, node: ExprNode, suffix: str = "") -> ExprNode:
    """`node`, which gets the name of `original` if it is a computed value without a name."""
    if original.name and node.args and not node.name:
        node.name = original.name + suffix
    return node


def interpret(
    graph: Graph,
    arguments: Sequence[T],
    step: Callable[[ExprNode, list[T]], T | list[T]],
    finish: Callable[[ExprNode, T], T],
) -> list[T]:
    """What a graph's results become, from what its arguments and each `step` do.

    For a loop or a call, `step` may give a list, from which the node's items then take theirs.
    `finish` has the last word on what each single value becomes.
    """
    made = dict(zip(graph.arguments, arguments, strict=True))
    items: dict[ExprNode, list[T]] = {}
    for node in graph.nodes:
        if node.op is ITEM and node.args[0] in items:
            made[node] = finish(node, items[node.args[0]][node.index])
        elif isinstance(result := step(node, [made[arg] for arg in node.args]), list):
            items[node] = result
        else:
            made[node] = finish(node, result)
    return [made[result] for result in graph.results]


def copied_loop(
    loop: Loop, args: Sequence[ExprNode], run: Callable[[Graph, list[ExprNode]], list[ExprNode]]
) -> list[ExprNode]:
    """The final state of a loop on other arguments, whose body `run` copies."""
    trip_count, initial, captures = loop.split_args(args)
    variables = fresh_variables(loop)
    results = run(loop.graph, [*variables, *captures])
    return make_loop(trip_count, initial, variables, results, *loop.kind)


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
        return interpret(graph, arguments, self._step, named_like)

    def _step(self, node: ExprNode, args: list[ExprNode]) -> ExprNode | list[ExprNode]:
        replacement = self._rule(node, args)
        if node.op is LOOP:
            return replacement or copied_loop(node.loop, args, self._run)
        if replacement:
            return replacement[0]
        return copied(node, args, self.routine(node.routine) if node.op is CALL else None)
