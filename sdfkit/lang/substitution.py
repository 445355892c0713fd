"""Replaces inputs by expressions, throughout a routine's loops and callees."""

from collections.abc import Callable, Sequence

from . import build
from .build import Operand
from .graph import ExprNode, Graph, Routine, make_loop
from .inputs import DerivedInput, Input
from .opcodes import CALL, INPUT, LOOP


def rebuilt(
    graph: Graph,
    arguments: Sequence[ExprNode],
    replace: Callable[[ExprNode], ExprNode | None],
    callee: Callable[[Routine], Routine] = lambda routine: routine,
) -> list[ExprNode]:
    """The results of a copy of `graph` on these arguments. `replace` gives None to keep a node."""
    copies = dict(zip(graph.arguments, arguments, strict=True))
    for node in graph.nodes:
        args = tuple(copies[arg] for arg in node.args)
        if (other := replace(node)) is not None:
            copies[node] = other
        elif node.op is LOOP:
            trip_count, initial, captures = node.loop.split_args(args)
            own = [_copy(each, ()) for each in (node.loop.counter, *node.loop.state)]
            results = rebuilt(node.loop.graph, [*own, *captures], replace, callee)
            loop = copies[node] = make_loop(trip_count, initial, own, results)[0].args[0]
            loop.loop = node.loop._replace(graph=loop.loop.graph)
        else:
            copies[node] = _copy(node, args)
            if node.op is CALL:
                copies[node].routine = callee(node.routine)
    return [copies[each] for each in graph.results]


def _copy(node: ExprNode, args: tuple[ExprNode, ...]) -> ExprNode:
    return ExprNode(node.op, node.type, args, node.payload, node.name)


class Substitution:
    """`replace` gives an input's expression, or None to keep it.

    The inputs that such an expression reads are replaced in turn. A routine is rewritten once, so
    routines that share a callee still do.
    """

    def __init__(self, replace: Callable[[Input], Operand | None]) -> None:
        self._replace = replace
        self._expressions: dict[Input, Graph | None] = {}
        self._graphs: dict[Graph, Graph] = {}

    def __call__(self, routine: Routine) -> Routine:
        if routine.graph not in self._graphs:
            self._graphs[routine.graph] = self.graph(routine.graph)
        return routine._replace(graph=self._graphs[routine.graph])

    def graph(self, graph: Graph) -> Graph:
        # The expressions are made first, so that loops capture them and do not repeat them.
        found = {each: self._expression(each) for each in graph.inputs}
        nodes = {each: known.results[0] for each, known in found.items() if known}
        if not nodes:
            return graph

        def replace(node: ExprNode) -> ExprNode | None:
            return nodes.get(node.input) if node.op is INPUT else None

        return Graph(graph.arguments, rebuilt(graph, graph.arguments, replace, self))

    def _expression(self, spec: Input) -> Graph | None:
        if spec not in self._expressions:
            given, self._expressions[spec] = self._replace(spec), None
            if given is not None:
                node = build.coerce(given, spec.type, spec.name)
                self._expressions[spec] = self.graph(Graph([], [node]))
        return self._expressions[spec]


def in_params(spec: Input) -> Operand | None:
    """For a `Substitution` after which nothing is left for Python to compute from Params."""
    return spec.expression() if isinstance(spec, DerivedInput) and spec.params else None
