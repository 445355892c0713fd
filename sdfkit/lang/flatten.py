"""Inlining and scalarization: removes calls, vectors and matrices from a graph.

The derivative, the intervals and the CPU back ends then only have to know scalars and loops.
"""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import chain
from typing import Any

from . import build
from .errors import formula_error
from .function import FormulaTracer
from .graph import ExprNode, Graph, Routine, variable
from .inputs import Input
from .nan import void_if_nan
from .opcodes import CALL, CONSTANT, CONVERT, INVOKE, ITEM, LOOP, READ, Op
from .operations import OPERATIONS
from .scalars import ScalarBuilder
from .types import FLOAT, Type

Parts = list[ExprNode]  # the scalars of a value, row by row; or the one node of a table input


def flatten(graph: Graph, *, keeps_nan: bool = False) -> Graph:
    """The same computation on scalars.

    Its arguments are the components of `graph.arguments`, then those of `graph.inputs`. With
    `keeps_nan`, the outermost calls of strict routines test their arguments.
    """
    arguments = [_variables(node.type) for node in graph.arguments]
    inputs = {each: _variables(each.type) for each in graph.inputs}
    results = _Flattener(inputs, keeps_nan).run(graph, arguments)
    return Graph([*chain(*arguments, *inputs.values())], [*chain(*results)])


def flatten_call(formula: Callable[[Any], Any], type: Type) -> tuple[Graph, list[ExprNode]]:
    """Traces and flattens `formula`, which maps a float or a vector of `type` to a float.

    It is for transforms that run inside another trace. It returns the flat graph, and the nodes of
    the enclosing trace that the formula uses: captured values, Params and tables. The graph's
    arguments are the components of the formula's argument, and then one for each of those nodes.
    """
    routine = FormulaTracer(lambda p: formula(p)).trace((type,))
    graph = routine.graph
    if type.kind != "float" or type.is_matrix or [each.type for each in graph.results] != [FLOAT]:
        raise formula_error("this needs a formula from a float or a vector to a float")
    inputs = [each.read().node for each in graph.inputs]
    return flatten(graph), [*chain(*map(build.components, (*routine.captures, *inputs)))]


def _variables(type: Type) -> Parts:
    return [variable(type)] if type.rows else [variable(type.scalar) for _ in range(type.size)]


def _regroup(scalars: Sequence[ExprNode], like: Sequence[Parts]) -> list[Parts]:
    """Splits `scalars` into lists with the same lengths as those in `like`."""
    rest = iter(scalars)
    return [[next(rest) for _ in parts] for parts in like]


class _Flattener:
    def __init__(self, inputs: dict[Input, Parts], keeps_nan: bool) -> None:
        self.inputs, self.keeps_nan = inputs, keeps_nan
        self.emit = ScalarBuilder()

    def run(self, graph: Graph, arguments: Sequence[Parts]) -> list[Parts]:
        parts = dict(zip(graph.arguments, arguments, strict=True))
        results_of: dict[ExprNode, list[Parts]] = {}
        for node in graph.nodes:
            if not node.type.shape and (scalar := self.scalar(node, parts)):
                parts[node] = [scalar]
                continue
            if node.op is ITEM:
                parts[node] = results_of[node.args[0]][node.index]
                continue
            args = [parts[arg] for arg in node.args]
            if node.op is CALL:
                results_of[node] = self.call(node.routine, args)
                parts[node] = results_of[node][0]
            elif node.op is LOOP:
                results_of[node] = self.loop(node, args)
            elif node.op is INVOKE:
                results_of[node] = [[each] for each in self.emit.invoke(node, [*chain(*args)])]
            else:
                parts[node] = self.value(node, args)
        return [parts[result] for result in graph.results]

    def call(self, routine: Routine, args: list[Parts]) -> list[Parts]:
        if not (self.keeps_nan and routine.is_strict):
            return self.run(routine.graph, args)
        self.keeps_nan = False
        results = self.run(routine.graph, args)
        self.keeps_nan = True
        own = args[: len(args) - len(routine.captures)]
        return _regroup(void_if_nan(self.emit, [*chain(*own)], [*chain(*results)]), results)

    def scalar(self, node: ExprNode, parts: dict[ExprNode, Parts]) -> ExprNode | None:
        """A short way for the commonest nodes: scalar constants and operations."""
        if node.op is CONSTANT:
            return self.emit.node(CONSTANT, node.type, (), node.numbers)
        if node.op in OPERATIONS:
            return self.emit.apply(node.op, node.type, tuple([parts[arg][0] for arg in node.args]))
        return None

    def value(self, node: ExprNode, args: list[Parts]) -> Parts:
        """The scalars of any node that has one result of its own."""
        type = node.type
        if node.op in OPERATIONS or node.op in (CONVERT, Op.DFDX, Op.DFDY):
            size, scalar = type.size, type.scalar
            columns = [arg * size if len(arg) == 1 else arg for arg in args]
            return [self.emit.apply(node.op, scalar, each) for each in zip(*columns, strict=True)]
        if node.op is CONSTANT:
            return [self.emit.constant(number, type.kind) for number in node.numbers]
        match node.op:
            case Op.INPUT:
                return self.inputs[node.input]
            case Op.SAMPLE:
                return self.run(node.texture.lookup(node.args).graph, args)[0]
            case Op.PICK:
                return [args[0][index] for index in node.indices]
            case Op.CONSTRUCT if type.is_matrix:
                return [*chain(*zip(*args, strict=True))]
            case Op.CONSTRUCT:
                joined = [*chain(*args)]
                return joined * type.size if len(joined) == 1 else joined
            case Op.MATMUL:
                return self.matmul(args[0], args[1], size=type.shape[0])
            case Op.WRITE | Op.AFTER | Op.LANE | Op.FIRST_LANE | Op.LEAST_LANE:
                return [self.emit.node(node.op, type, tuple(chain(*args)), node.payload)]
        assert node.op is READ, node.op
        return self.read(node, args[0], args[1][0])

    def matmul(self, left: Parts, right: Parts, size: int) -> Parts:
        rows = [left[start : start + size] for start in range(0, len(left), size)]
        width = len(right) // size
        multiply, add = partial(self.emit, Op.MULTIPLY), partial(self.emit, Op.ADD)
        return [
            reduce(add, map(multiply, row, right[column::width]))
            for row in rows
            for column in range(width)
        ]

    def read(self, node: ExprNode, table: Parts, index: ExprNode) -> Parts:
        size = node.type.size
        if table[0].type.rows:
            wanted = range(size) if node.payload is None else [node.column]
            return [self.emit.node(READ, node.type.scalar, (table[0], index), c) for c in wanted]
        # The rows are symbolic, so they are not in memory: choose among them.
        stride = node.args[0].type.size
        chosen = table[:stride]
        for row in range(1, len(table) // stride):
            here = self.emit(Op.EQUAL, index, self.emit.constant(row, "int"))
            chosen = [
                self.emit(Op.SELECT, here, table[row * stride + c], chosen[c])
                for c in range(stride)
            ]
        return chosen if node.payload is None else [chosen[node.column]]

    def loop(self, node: ExprNode, args: list[Parts]) -> list[Parts]:
        trip_count, initial, captures = node.loop.split_args(args)

        def iteration(counter: ExprNode, state: Parts) -> Parts:
            arguments = [[counter], *_regroup(state, initial), *captures]
            return [*chain(*self.run(node.loop.graph, arguments))]

        hoists = bool(node.loop.source) and not node.loop.is_branch
        final = self.emit.loop(
            trip_count[0], [*chain(*initial)], iteration, *node.loop.kind, hoists=hoists
        )
        return _regroup(final, initial)
