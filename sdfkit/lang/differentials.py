"""Exact derivatives by the pixel's position, on a graph of vectors, calls and loops.

This is forward-mode differentiation, as in `derivative.py`, but it keeps the graph's structure, so
that shader source still reads like its Python. A backward pass finds the values that DFDX, DFDY
and mipmapped lookups depend on, and only those get tangents: as further arguments and results of
a call, and as further state of a loop. No pixel reads another, so control flow may diverge.
"""

from collections import defaultdict, namedtuple
from collections.abc import Collection, Iterable, Sequence
from functools import cache, partial
from typing import Any

from . import build
from .derivative import ZERO_DERIVATIVE, Dual, chain_rule
from .graph import ExprNode, Graph, Loop, Routine, make_loop, variable
from .opcodes import CALL, ITEM, LOOP, PICK, READ, SAMPLE, SELECT, Op
from .operations import OPERATIONS
from .rewriting import copied, fresh_variables, interpret, named_like
from .types import FLOAT, Type

_ZERO = build.constant(FLOAT, [0])  # the tangent of a value of any type that all pixels share
_CONSTANT = (_ZERO, _ZERO)
_SUFFIXES = ("_dx", "_dy")
_DIFFERENTIABLE = {*OPERATIONS, Op.CONSTRUCT, Op.MATMUL, PICK, READ, SAMPLE} - ZERO_DERIVATIVE


class TangentDemand:
    """Which tangents a graph must compute."""

    def __init__(self) -> None:
        self.nodes: set[ExprNode] = set()
        self.results = defaultdict[ExprNode, set[int]](set)  # of calls, and the state of loops

    def need(self, nodes: Iterable[ExprNode]) -> None:
        self.nodes.update(each for each in nodes if each.type.kind == "float")


def constant(node: ExprNode) -> Dual:
    return Dual(node, _CONSTANT)


def named_dual(original: ExprNode, dual: Dual) -> Dual:
    """`dual`, with names such as d, d_dx and d_dy if the `original` is called d."""
    for node, suffix in zip((dual.value, *dual.tangents), ("", *_SUFFIXES), strict=True):
        named_like(original, node, suffix)
    return dual


class PixelDifferentiator:
    """Its methods add nodes to the graph that their arguments are in."""

    def __init__(self) -> None:
        self._demands: dict[tuple[Graph, frozenset[int]], TangentDemand] = {}
        self._routines: dict[tuple[Graph, tuple[int, ...], tuple[int, ...]], Routine] = {}

    def call(
        self, routine: Routine, args: Sequence[Dual], wanted: Collection[int] = ()
    ) -> list[Dual]:
        """The results of a call. Those with an index in `wanted` have their tangents."""
        graph = routine.graph
        if routine.builtin and routine.record is None:  # its rule is short enough to stand in place
            [dual] = self._run(graph, args, wanted)
            whole = ExprNode(CALL, dual.value.type, tuple(arg.value for arg in args), routine)
            return [dual if graph.reads_pixel else Dual(whole, dual.tangents)]
        needed = self._demand(graph, wanted).nodes
        active = tuple(
            index
            for index, arg in enumerate(args)
            if _is_active(arg) and graph.arguments[index] in needed
        )
        carried = tuple(sorted(wanted)) if active else ()
        if active or graph.reads_pixel:
            routine = self._differentiated(routine, active, carried)
        results = routine.graph.results
        node = ExprNode(CALL, results[0].type, tuple(_packed(args, active)), routine)
        if routine.record is None:
            return [constant(node)]
        items = [ExprNode(ITEM, each.type, (node,), index) for index, each in enumerate(results)]
        return _unpacked(items, carried)

    def loop(self, loop: Loop, args: Sequence[Dual], wanted: Collection[int] = ()) -> list[Dual]:
        """The final state of a loop, of which the parts in `wanted` have their tangents."""
        trip_count, initial, captures = loop.split_args(args)
        carried = sorted(self._carried(loop, wanted)) if any(map(_is_active, args)) else []
        counter, *state = fresh_variables(loop)
        variables = _with_tangent_variables(state, carried)
        arguments = [constant(counter), *_unpacked(variables, carried), *captures]
        stop, *next_state = self._run(loop.graph, arguments, [index + 1 for index in carried])
        final = make_loop(
            trip_count.value,
            _packed(initial, carried),
            [counter, *variables],
            [stop.value, *_packed(next_state, carried)],
            *loop.kind,
        )
        return _unpacked(final, carried)

    def _differentiated(
        self, routine: Routine, active: tuple[int, ...], wanted: tuple[int, ...]
    ) -> Routine:
        """It also takes the tangents of the `active` arguments, and gives the `wanted` ones."""
        key = (routine.graph, active, wanted)
        if key not in self._routines:
            variables = _with_tangent_variables(
                [variable(each.type, each.name) for each in routine.graph.arguments], active
            )
            results = self._run(routine.graph, _unpacked(variables, active), wanted)
            graph = Graph(variables, _packed(results, wanted))
            name, record = routine.name, routine.record
            if wanted:
                name, record = f"{name}_dual", tuple if record else _record(graph.results[0].type)
            self._routines[key] = Routine(name, routine.doc, graph, (), record, False)
        return self._routines[key]

    def _run(self, graph: Graph, arguments: Sequence[Dual], wanted: Collection[int]) -> list[Dual]:
        demand = self._demand(graph, wanted)
        return interpret(graph, arguments, partial(self._advance, demand), named_dual)

    def _advance(
        self, demand: TangentDemand, node: ExprNode, args: list[Dual]
    ) -> Dual | list[Dual]:
        """The dual number of a node's result, or those of its items."""
        if node.op is LOOP:
            return self.loop(node.loop, args, demand.results[node])
        if node.op is CALL:
            results = self.call(node.routine, args, demand.results[node])
            return results if node.routine.record else results[0]
        return _step(node, args, node in demand.nodes)

    def _demand(self, graph: Graph, wanted: Collection[int]) -> TangentDemand:
        key = (graph, frozenset(wanted))
        if key not in self._demands:
            demand = self._demands[key] = TangentDemand()
            demand.need(graph.results[index] for index in wanted)
            for node in reversed(graph.nodes):
                self._spread(node, demand)
        return self._demands[key]

    def _spread(self, node: ExprNode, demand: TangentDemand) -> None:
        """Adds the tangents that a node needs of its arguments."""
        nodes, results, need = demand.nodes, demand.results, demand.need
        if node in nodes and node.op in (ITEM, CALL):
            owner, index = (node.args[0], node.index) if node.op is ITEM else (node, 0)
            results[owner].add(index)
        if node.op is CALL and (results[node] or node.routine.graph.reads_pixel):
            inner = self._demand(node.routine.graph, results[node]).nodes
            pairs = zip(node.args, node.routine.graph.arguments, strict=True)
            need(arg for arg, own in pairs if own in inner)
        elif node.op is LOOP:
            _, initial, captures = node.loop.split_args(node.args)
            carried = self._carried(node.loop, results[node])
            inner = self._demand(node.loop.graph, [index + 1 for index in carried]).nodes
            need([*(initial[index] for index in carried), *inner.intersection(captures)])
        elif node.reads_pixel or (node in nodes and node.op in _DIFFERENTIABLE):
            need(node.args[:1] if node.op is SAMPLE else node.args)

    def _carried(self, loop: Loop, wanted: Collection[int]) -> set[int]:
        """The parts of the state that need tangents: those wanted, and all that the body needs."""
        carried = set(wanted)
        while True:
            needed = self._demand(loop.graph, [index + 1 for index in carried]).nodes
            more = {index for index, each in enumerate(loop.state) if each in needed}
            if more <= carried:
                return carried
            carried |= more


@cache
def _record(type: Type) -> Any:
    """The struct that a function returns in shader source, once its tangents are wanted too."""
    return namedtuple(f"Dual{str(type).title()}", ["value", "dx", "dy"])


def _is_active(dual: Dual) -> bool:
    return dual.tangents != _CONSTANT


def _with_tangent_variables(values: Sequence[ExprNode], indices: Sequence[int]) -> list[ExprNode]:
    tangents = [
        variable(values[index].type, values[index].name and values[index].name + suffix)
        for index in indices
        for suffix in _SUFFIXES
    ]
    return [*values, *tangents]


def _packed(duals: Sequence[Dual], indices: Sequence[int]) -> list[ExprNode]:
    """All the values, and then the tangents of those at `indices`."""
    tangents = [
        _as_type(tangent, duals[index].value.type)
        for index in indices
        for tangent in duals[index].tangents
    ]
    return [*(each.value for each in duals), *tangents]


def _unpacked(nodes: Sequence[ExprNode], indices: Sequence[int]) -> list[Dual]:
    count = len(nodes) - 2 * len(indices)
    tangents = {index: tuple(nodes[count + 2 * at :][:2]) for at, index in enumerate(indices)}
    return [Dual(node, tangents.get(index, _CONSTANT)) for index, node in enumerate(nodes[:count])]


def _as_type(tangent: ExprNode, type: Type) -> ExprNode:
    """A tangent with the type of its value. It may have been a scalar that fills that."""
    if tangent.type == type:
        return tangent
    if type.rows:
        return ExprNode(Op.CONSTRUCT, type, (_as_type(tangent, type.row),) * type.rows)
    if type.is_matrix:
        return build.from_columns([tangent] * type.shape[0])
    return build.coerce(tangent, type, "a tangent")


def _step(node: ExprNode, args: list[Dual], is_needed: bool) -> Dual:
    """The dual number of any node but a call or a loop."""
    values = [arg.value for arg in args]
    if node.reads_pixel:
        dx, dy = (_as_type(each, values[0].type) for each in args[0].tangents)
        if node.op is not SAMPLE:
            return constant(dx if node.op is Op.DFDX else dy)
        values += [dx, dy]
    value = copied(node, values)
    if not (is_needed and node.op in _DIFFERENTIABLE):
        return constant(value)
    tangents = zip(*(arg.tangents for arg in args), strict=True)
    return Dual(value, tuple(_tangent(value, each) for each in tangents))


def _tangent(value: ExprNode, tangents: Sequence[ExprNode]) -> ExprNode:
    op, args = value.op, value.args
    if all(each is _ZERO for each in tangents):
        return _ZERO
    if op in OPERATIONS:
        return chain_rule(_emit, op, value, args, tangents)
    typed = [
        _as_type(each, arg.type._replace(kind="float"))
        for each, arg in zip(tangents, args, strict=False)
    ]

    def like_value(*operands: ExprNode) -> ExprNode:
        return ExprNode(op, value.type, operands, value.payload)

    if op is SAMPLE:  # a central difference, which also sees the steps between unfiltered texels
        half = _emit(Op.MULTIPLY, typed[0], 0.5)
        ends = (like_value(_emit(each, args[0], half), *args[1:]) for each in (Op.ADD, Op.SUBTRACT))
        return _emit(Op.SUBTRACT, *ends)
    if op is Op.MATMUL:
        left = _ZERO if tangents[0] is _ZERO else like_value(typed[0], args[1])
        return _emit(Op.ADD, left, _ZERO if tangents[1] is _ZERO else like_value(args[0], typed[1]))
    return like_value(typed[0], args[1]) if op is READ else like_value(*typed)


def _emit(op: Op, *operands: ExprNode | float) -> ExprNode:
    """An elementwise operation, without the terms that are known to be 0."""
    a, b = operands[0], operands[-1]
    if op is SELECT:
        return _ZERO if operands[1] is _ZERO and b in (_ZERO, 0) else build.select(*operands)
    if a is _ZERO or b is _ZERO:
        if op is Op.ADD or op is Op.SUBTRACT:
            other = build.as_node(b if a is _ZERO else a)
            return _emit(Op.NEGATE, other) if op is Op.SUBTRACT and a is _ZERO else other
        if op in (Op.MULTIPLY, Op.NEGATE) or (op is Op.DIVIDE and a is _ZERO):
            return _ZERO
    return build.apply(op, *operands)
