"""Partial evaluation: a flat graph, simplified for known numbers in one of its tables.

It computes in the precision that the graph will run in, and leaves transcendental functions to run
time, since each back end rounds those in its own way. So the result gives the same bits.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .graph import ExprNode, Graph
from .opcodes import CONSTANT, READ, Op
from .operations import OPERATIONS, TRANSCENDENTAL
from .scalars import GraphTransform, fold


def specialized(
    graph: Graph, table: ExprNode, numbers: NDArray[Any], precision: np.dtype[Any]
) -> Graph:
    """`table` is an argument of the graph. It holds `numbers`, of which a NaN is not known."""
    transform = _Specializer(table, numbers.reshape(-1, table.type.size), precision)
    return Graph(graph.arguments, transform.run(graph, graph.arguments))


class _Specializer(GraphTransform[ExprNode]):
    def __init__(self, table: ExprNode, rows: NDArray[Any], precision: np.dtype[Any]) -> None:
        super().__init__()
        self._table, self._rows, self._precision = table, rows, precision

    def step(self, node: ExprNode, args: list[ExprNode]) -> ExprNode:
        if node.op is READ and args[0] is self._table and args[1].op is CONSTANT:
            number = float(self._rows[int(args[1].numbers[0]), node.column])
            if not math.isnan(number):
                return self.emit.constant(number)
        is_elementwise = node.op in OPERATIONS or node.op is Op.CONVERT
        if not is_elementwise or node.op in TRANSCENDENTAL:
            return self.emit.node(node.op, node.type, tuple(args), node.payload)
        if all(arg.op is CONSTANT for arg in args):
            number = fold(node.op, node.type, tuple(args), self._precision)
            return self.emit.constant(number, node.type.kind)
        return self.rebuild(node, args)

    def invoke(self, node: ExprNode, args: list[ExprNode]) -> list[ExprNode]:
        return self.emit.invoke(node, args)

    def loop(self, node: ExprNode, args: list[ExprNode]) -> list[ExprNode]:
        trip_count, initial, captures = node.loop.split_args(args)
        return self.emit.loop(
            trip_count,
            initial,
            lambda counter, state: self.run(node.loop.graph, [counter, *state, *captures]),
            is_branch=node.loop.is_branch,
        )
