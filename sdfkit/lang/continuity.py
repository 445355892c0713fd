"""Finds how each value of a graph changes from pixel to pixel: not at all, gradually, or in jumps.

It errs toward jumps, since it does not know whether the two sides of a choice meet.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from .derivative import ZERO_DERIVATIVE
from .graph import ExprNode, Graph, Loop
from .opcodes import CALL, CONSTANT, ITEM, LOOP, SAMPLE, SELECT, Op
from .scalars import is_number


class Variation(IntEnum):
    UNIFORM = 0
    CONTINUOUS = 1
    JUMPING = 2


UNIFORM, CONTINUOUS, JUMPING = Variation
Variations = tuple[Variation, ...]


class GraphVariations(NamedTuple):
    nodes: dict[ExprNode, Variation]  # for a loop or a call, the greatest of its results
    passed: dict[ExprNode, Variations]  # to the graph of each loop and call


class ContinuityAnalysis:
    def __init__(self) -> None:
        self._known: dict[tuple[Graph, Variations], GraphVariations] = {}

    def of(self, graph: Graph, arguments: Variations) -> GraphVariations:
        if (graph, arguments) in self._known:
            return self._known[graph, arguments]
        nodes = dict(zip(graph.arguments, arguments, strict=True))
        passed: dict[ExprNode, Variations] = {}
        results: dict[ExprNode, Variations] = {}
        for node in graph.nodes:
            args = tuple(nodes[arg] for arg in node.args)
            if node.op is LOOP:
                passed[node] = self._passed_to_body(node.loop, args)
                results[node] = tuple(node.loop.split_args(passed[node])[1])
            elif node.op is CALL:
                passed[node], results[node] = args, self._results(node.routine.graph, args)
            if node in results:
                nodes[node] = max(results[node], default=UNIFORM)
            elif node.op is ITEM:
                nodes[node] = results[node.args[0]][node.index]
            else:
                nodes[node] = _of_operation(node, args)
        self._known[graph, arguments] = GraphVariations(nodes, passed)
        return self._known[graph, arguments]

    def _results(self, graph: Graph, arguments: Variations) -> Variations:
        nodes = self.of(graph, arguments).nodes
        return tuple(nodes[each] for each in graph.results)

    def _passed_to_body(self, loop: Loop, args: Variations) -> Variations:
        """The state jumps between pixels that leave a loop at different iterations."""
        count, state, captures = loop.split_args(args)
        while True:
            passed = (UNIFORM, *state, *captures)
            stop, *next_state = self._results(loop.graph, passed)
            least = JUMPING if max(count, stop) > UNIFORM else UNIFORM
            widened = tuple(max(least, *pair) for pair in zip(state, next_state, strict=True))
            if widened == state:
                return passed
            state = widened


def _of_operation(node: ExprNode, args: Sequence[Variation]) -> Variation:
    greatest = max(args[1:] if _guards_a_division(node) else args, default=UNIFORM)
    return JUMPING if greatest > UNIFORM and _can_jump(node) else greatest


def _can_jump(node: ExprNode) -> bool:
    if node.op is Op.ATAN2:  # across the negative x axis
        return not (node.args[1].op is CONSTANT and min(node.args[1].numbers) > 0)
    if node.op is SAMPLE:
        return node.texture.filter == "nearest"
    return node.type.kind != "float" or node.op in ZERO_DERIVATIVE


def _guards_a_division(node: ExprNode) -> bool:
    """As in `normalize`, where the choice only fills in the point that has no quotient."""
    if node.op is not SELECT:
        return False
    test, _, quotient = node.args
    is_shaped_so = test.op is Op.EQUAL and quotient.op is Op.DIVIDE
    return is_shaped_so and test.args[0] is quotient.args[1] and is_number(test.args[1], 0)
