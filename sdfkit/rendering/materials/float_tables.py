"""Stores long tables of integers as floats, for engines whose materials take no integer texture."""

from ...lang import build
from ...lang.graph import ExprNode, Routine
from ...lang.inputs import Input, Table
from ...lang.opcodes import CALL, INPUT, READ
from ...lang.rewriting import GraphRewriter

_LARGEST_EXACT = 2**24  # in float32


def with_float_tables(routine: Routine, longest_array: float) -> Routine:
    floats: dict[Input, Input] = {}
    for spec in routine.graph.inputs:
        is_long = spec.type.rows > longest_array and spec.type.size <= 4
        if is_long and spec.type.kind != "float":
            rows = spec.default.reshape(-1, *spec.type.shape).astype(float)
            if abs(rows).max() <= _LARGEST_EXACT:
                floats[spec] = Table(rows).node.input
    originals = {stored: spec for spec, stored in floats.items()}

    def is_stored(node: ExprNode) -> bool:
        return node.op is INPUT and node.input in originals

    def rule(node: ExprNode, args: list[ExprNode]) -> list[ExprNode] | None:
        if node.op is INPUT and node.input in floats:
            return [floats[node.input].read().node]
        if node.op is READ and is_stored(args[0]):
            row = ExprNode(READ, node.type._replace(kind="float"), tuple(args), node.payload)
            return [build.convert(row, node.type.kind)]
        if node.op is CALL:  # a callee was traced for a table of integers
            args[:] = [
                originals[each.input].read().node if is_stored(each) else each for each in args
            ]
        return None

    return GraphRewriter(lambda graph: not floats.keys().isdisjoint(graph.inputs), rule).routine(
        routine
    )
