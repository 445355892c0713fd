"""Partial evaluation: a flat graph, simplified for known tables and procedures.

It computes in the precision that the graph will run in, and leaves transcendental functions to run
time, since each back end rounds those in its own way. So the result gives the same bits.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .graph import ExprNode, Graph
from .opcodes import CONSTANT, READ, Op
from .operations import OPERATIONS, TRANSCENDENTAL
from .scalars import GraphTransform, fold


class KnownProcedure(NamedTuple):
    graph: Graph
    inputs: Sequence[ExprNode]  # its last arguments, which the caller's graph must take too


def specialized(
    graph: Graph,
    arguments: Sequence[ExprNode],
    precision: np.dtype[Any],
    known: Mapping[ExprNode, NDArray[Any] | KnownProcedure],
) -> Graph:
    """The graph on new `arguments`, given what some of its tables hold.

    That is numbers, of which a NaN is not known, or one procedure, which is inlined.
    """
    return Graph(arguments, _Specializer(known, precision).run(graph, graph.arguments))


class _Specializer(GraphTransform[ExprNode]):
    def __init__(self, known: Mapping[ExprNode, Any], precision: np.dtype[Any]) -> None:
        super().__init__()
        self._known, self._precision = known, precision

    def step(self, node: ExprNode, args: list[ExprNode]) -> ExprNode:
        if node.op is READ and args[0] in self._known and args[1].op is CONSTANT:
            offset = int(args[1].numbers[0]) * args[0].type.size + node.column
            if not math.isnan(number := float(self._known[args[0]].flat[offset])):
                return self.emit.constant(number)
        is_elementwise = node.op in OPERATIONS or node.op is Op.CONVERT
        if not is_elementwise or node.op in TRANSCENDENTAL:
            return self.emit.node(node.op, node.type, tuple(args), node.payload)
        if all(arg.op is CONSTANT for arg in args):
            number = fold(node.op, node.type, tuple(args), self._precision)
            return self.emit.constant(number, node.type.kind)
        return self.rebuild(node, args)

    def invoke(self, node: ExprNode, args: list[ExprNode]) -> list[ExprNode]:
        table, _, *floats = args
        if table not in self._known:
            return self.emit.invoke(node, args)
        graph, inputs = self._known[table]
        return self.run(graph, [*floats[: len(graph.arguments) - len(inputs)], *inputs])

    def loop(self, node: ExprNode, args: list[ExprNode]) -> list[ExprNode]:
        trip_count, initial, captures = node.loop.split_args(args)
        return self.emit.loop(
            trip_count,
            initial,
            lambda counter, state: self.run(node.loop.graph, [counter, *state, *captures]),
            *node.loop.kind,
        )
