"""Inlines calls and splits vectors, so that what follows only has to know scalars."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import chain
from typing import Any

from . import build
from .errors import formula_error
from .function import Function
from .graph import ExprNode, Graph, variable
from .inputs import Input
from .scalars import ScalarBuilder
from .types import FLOAT, Type

Parts = list[ExprNode]  # the scalars of a value, row by row; or the one node of a table input


def flatten(graph: Graph) -> Graph:
    """The same computation on scalars.

    Its arguments are the components of `graph.arguments`, then those of `graph.inputs`.
    """
    arguments = [_variables(node.type) for node in graph.arguments]
    inputs = {each: _variables(each.type) for each in graph.inputs}
    results = _Flattener(inputs).run(graph, arguments)
    return Graph([*chain(*arguments, *inputs.values())], [*chain(*results)])


def flatten_call(formula: Callable[[Any], Any], type: Type) -> tuple[Graph, list[ExprNode]]:
    """A formula from a float or a vector to a float, flattened for a transform inside a trace.

    The graph's arguments are the components of the formula's, then the nodes that come with it.
    """
    routine = Function(lambda p: formula(p)).trace((type,))
    graph = routine.graph
    if type.kind != "float" or type.is_matrix or [each.type for each in graph.results] != [FLOAT]:
        raise formula_error("this needs a formula from a float or a vector to a float")
    inputs = [each.read().node for each in graph.inputs]
    return flatten(graph), [*chain(*map(build.components, (*routine.captures, *inputs)))]


def _variables(type: Type) -> Parts:
    return [variable(type)] if type.rows else [variable(type.scalar) for _ in range(type.size)]


def _regroup(scalars: Sequence[ExprNode], like: Sequence[Parts]) -> list[Parts]:
    rest = iter(scalars)
    return [[next(rest) for _ in parts] for parts in like]


class _Flattener:
    def __init__(self, inputs: dict[Input, Parts]) -> None:
        self.inputs = inputs
        self.emit = ScalarBuilder()

    def run(self, graph: Graph, arguments: Sequence[Parts]) -> list[Parts]:
        parts = dict(zip(graph.arguments, arguments, strict=True))
        several: dict[ExprNode, list[Parts]] = {}
        for node in graph.nodes:
            if node.op == "item":
                parts[node] = several[node.args[0]][node.attr]
                continue
            args = [parts[arg] for arg in node.args]
            if node.op == "call":
                several[node] = self.run(node.attr.graph, args)
                parts[node] = several[node][0]
            elif node.op == "loop":
                several[node] = self.loop(node, args)
            else:
                parts[node] = self.value(node, args)
        return [parts[result] for result in graph.results]

    def value(self, node: ExprNode, args: list[Parts]) -> Parts:
        type = node.type
        match node.op:
            case "constant":
                return [self.emit.constant(number, type.kind) for number in node.attr]
            case "input":
                return self.inputs[node.attr]
            case "pick":
                return [args[0][index] for index in node.attr]
            case "construct" if type.is_matrix:
                return [*chain(*zip(*args, strict=True))]
            case "construct":
                joined = [*chain(*args)]
                return joined * type.size if len(joined) == 1 else joined
            case "matmul":
                return self.matmul(args[0], args[1], size=type.shape[0])
            case "write" | "after":
                return [self.emit.node(node.op, type, tuple(chain(*args)), node.attr)]
            case "read":
                return self.read(node, args[0], args[1][0])
        scalar = type.scalar
        columns = [arg * type.size if len(arg) == 1 else arg for arg in args]
        return [self.emit.apply(node.op, scalar, each) for each in zip(*columns, strict=True)]

    def matmul(self, left: Parts, right: Parts, size: int) -> Parts:
        rows = [left[start : start + size] for start in range(0, len(left), size)]
        width = len(right) // size
        multiply, add = partial(self.emit, "multiply"), partial(self.emit, "add")
        return [
            reduce(add, map(multiply, row, right[column::width]))
            for row in rows
            for column in range(width)
        ]

    def read(self, node: ExprNode, table: Parts, index: ExprNode) -> Parts:
        size = node.type.size
        if table[0].type.rows:
            wanted = range(size) if node.attr is None else [node.attr]
            return [self.emit.node("read", node.type.scalar, (table[0], index), c) for c in wanted]
        # The rows are symbolic, so they are not in memory: choose among them.
        stride = node.args[0].type.size
        chosen = table[:stride]
        for row in range(1, len(table) // stride):
            here = self.emit("equal", index, self.emit.constant(row, "int"))
            chosen = [
                self.emit("select", here, table[row * stride + c], chosen[c]) for c in range(stride)
            ]
        return chosen if node.attr is None else [chosen[node.attr]]

    def loop(self, node: ExprNode, args: list[Parts]) -> list[Parts]:
        count = len(node.attr.state)
        initial, captures = args[1 : 1 + count], args[1 + count :]

        def one_pass(counter: ExprNode, state: Parts) -> Parts:
            arguments = [[counter], *_regroup(state, initial), *captures]
            return [*chain(*self.run(node.attr.graph, arguments))]

        final = self.emit.loop(
            args[0][0], [*chain(*initial)], one_pass, is_branch=node.attr.is_branch
        )
        return _regroup(final, initial)
