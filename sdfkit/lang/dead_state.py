"""Removes the state that nothing reads from the loops and branches of Python's own control flow.

Those carry every variable that their statements set, since tracing cannot know which will be read.
"""

from collections import defaultdict
from collections.abc import Sequence
from copy import copy

from .graph import ExprNode, Graph, Loop, make_loop
from .opcodes import ITEM, LOOP

Copies = dict[ExprNode, ExprNode]


def without_dead_state(graph: Graph) -> Graph:
    if not any(node.op is LOOP and node.loop.source for node in graph.all_nodes()):
        return graph
    return Graph(graph.arguments, _rebuilt(graph, graph.results, {}))


def _needs(
    graph: Graph, results: Sequence[ExprNode]
) -> tuple[set[ExprNode], dict[ExprNode, set[int]]]:
    """The nodes that these results need, and for each loop the indices of its needed state."""
    live, state = set(results), defaultdict[ExprNode, set[int]](set)
    for node in filter(live.__contains__, reversed(graph.nodes)):
        if node.op is ITEM:
            state[node.args[0]].add(node.index)
        if node.op is not LOOP:
            live.update(node.args)
            continue
        loop, kept = node.loop, state[node]
        while True:
            inner, _ = _needs(loop.graph, _results(loop, kept))
            read = {index for index, each in enumerate(loop.state) if each in inner}
            if read <= kept:
                break
            kept |= read
        trip_count, initial, captures = loop.split_args(node.args)
        live.update([trip_count], (initial[index] for index in kept), inner.intersection(captures))
    return live, state


def _results(loop: Loop, kept: set[int]) -> list[ExprNode]:
    return [loop.stop, *(loop.next_state[index] for index in sorted(kept))]


def _rebuilt(graph: Graph, results: Sequence[ExprNode], outer: Copies) -> list[ExprNode]:
    """Copies of these results. A copy keeps its serial, and so its place among the statements."""
    live, state = _needs(graph, results)
    copies: Copies = {node: outer.get(node, node) for node in graph.arguments}
    for node in filter(live.__contains__, graph.nodes):
        if node.op is LOOP:
            loop, kept = node.loop, sorted(state[node])
            trip_count, initial, _ = loop.split_args(node.args)
            finals = make_loop(
                copies[trip_count],
                [copies[initial[index]] for index in kept],
                [loop.counter, *(loop.state[index] for index in kept)],
                _rebuilt(loop.graph, _results(loop, state[node]), copies),
                *loop.kind,
            )
            made = finals[0].args[0]
        elif node.args:
            made = copy(node)
            made.args = tuple(copies[arg] for arg in node.args)
            if node.op is ITEM and node.args[0].op is LOOP:
                made.payload = sorted(state[node.args[0]]).index(node.index)
        else:
            made = node
        made.serial, copies[node] = node.serial, made
    return [copies[node] for node in results]
