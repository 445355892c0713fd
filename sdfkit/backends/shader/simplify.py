"""Removes from a graph what nobody would write by hand, and keeps its vectors, calls and names.

Constants fold in double precision and identities apply as they do in `lang/scalars.py`, so the
results stay those of the other back ends. No operation on constants is left, which WGSL needs: it
refuses one that overflows or divides by zero.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cache

import numpy as np

from ...lang import build
from ...lang.graph import ExprNode, Graph, Payload, Routine, make_loop, reachable, variable
from ...lang.opcodes import CALL, CONSTANT, CONVERT, ITEM, LOOP, PICK, SELECT, VARIABLE, Op
from ...lang.operations import OPERATIONS
from ...lang.scalars import IDENTITY_ELEMENTS
from ...lang.types import BOOL, DOUBLE, Type, cast_number, vector
from .facts import DEPTH, facts_of, known_truth, opposite

Nodes = Sequence[ExprNode]

_IDENTITIES = IDENTITY_ELEMENTS | {
    Op.QUOTIENT: (1, False), Op.AND: (-1, True),
    Op.SHIFT_LEFT: (0, False), Op.SHIFT_RIGHT: (0, False),
}  # fmt: skip
_ABSORBING = {Op.MULTIPLY: 0, Op.AND: 0, Op.OR: -1}
_ROUNDS_TO_ONE = 2.0**-25  # a float32 literal shows no smaller difference from 1
_LEAST_INT = -(2**31)  # it has no positive counterpart
_ARITHMETIC = frozenset({Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE})


def is_all(node: ExprNode, number: float) -> bool:
    """Whether every component is the constant `number`, converted to the node's kind."""
    if node.op is not CONSTANT:
        return False
    wanted = cast_number(number, node.type.kind)
    slack = _ROUNDS_TO_ONE * abs(wanted) if node.type.kind == "float" else 0
    return all(abs(each - wanted) <= slack for each in node.numbers)


class GraphSimplifier:
    """Rebuilds a graph, with one node for each distinct value."""

    def __init__(self) -> None:
        self._interned: dict[Hashable, ExprNode] = {}

    def simplified(self, graph: Graph) -> Graph:
        arguments = [variable(node.type, node.name) for node in graph.arguments]
        return Graph(arguments, self.run(graph, arguments))

    def run(self, graph: Graph, arguments: Nodes) -> list[ExprNode]:
        """The graph's results, computed from other arguments."""
        made = dict(zip(graph.arguments, arguments, strict=True))
        items: dict[ExprNode, list[ExprNode]] = {}
        for node in graph.nodes:
            if node.op is ITEM and node.args[0].op is LOOP:
                items.setdefault(node.args[0], []).append(node)
        for node in graph.nodes:
            if node.op is LOOP:
                finals = self._loop(node, made, {each.index for each in items[node]})
                for each in items[node]:
                    made[each] = self._named(finals[each.index], each.name)
            elif node.op is CONSTANT:
                made[node] = self.constant(node.type, node.numbers, node.name)
            elif node not in made:
                args = [made[arg] for arg in node.args]
                made[node] = self._named(
                    self.make(node.op, node.type, args, node.payload), node.name
                )
        return [made[result] for result in graph.results]

    def _named(self, node: ExprNode, name: str) -> ExprNode:
        if name and node.op is CONSTANT:
            return self.constant(node.type, node.numbers, name)
        node.name = node.name or name
        return node

    def _loop(
        self, node: ExprNode, made: Mapping[ExprNode, ExprNode], wanted: set[int]
    ) -> dict[int, ExprNode]:
        """A loop's final state by index, without the state that nothing reads or changes."""
        loop = node.loop
        count, initial, captures = loop.split_args([made[arg] for arg in node.args])
        finals = dict(enumerate(initial))
        if count.op is CONSTANT and count.numbers[0] <= 0:
            return finals
        live = _live_state(node, wanted)
        changing = [index for index in live if loop.next_state[index] is not loop.state[index]]
        graph = Graph(loop.graph.arguments, [loop.stop, *(loop.next_state[i] for i in changing)])
        if loop.is_branch and count.op is CONSTANT:
            results = self.run(graph, [self.constant(count.type, [0]), *initial, *captures])
            return finals | dict(zip(changing, results[1:], strict=True))
        outer = len(self._interned)
        counter = ExprNode(VARIABLE, loop.counter.type, (), None, loop.counter.name)
        state = {index: variable(initial[index].type, loop.state[index].name) for index in changing}
        results = self.run(graph, [counter, *(finals | state).values(), *captures])
        while len(self._interned) > outer:  # the body's nodes are out of scope after the loop
            self._interned.popitem()
        firsts, variables = [initial[index] for index in changing], [counter, *state.values()]
        items = make_loop(count, firsts, variables, results, *loop.kind)
        return finals | dict(zip(changing, items, strict=True))

    def node(self, op: Op, type: Type, args: Nodes, payload: Payload = None) -> ExprNode:
        """The one node with these fields, made on first use."""
        key = (op, type, *args, payload)
        if key not in self._interned:
            self._interned[key] = ExprNode(op, type, tuple(args), payload)
        return self._interned[key]

    def constant(self, type: Type, numbers: Sequence[float], name: str = "") -> ExprNode:
        key = (type, tuple(numbers), name)
        if key not in self._interned:
            self._interned[key] = ExprNode(CONSTANT, type, (), tuple(numbers), name)
        return self._interned[key]

    def make(self, op: Op, type: Type, args: Nodes, payload: Payload = None) -> ExprNode:
        """A node with this meaning, and the simplest that the rules find."""
        node = ExprNode(op, type, tuple(args), payload)
        if args and all(arg.op is CONSTANT for arg in args) and (folded := self._fold(node)):
            return folded
        rule = _RULES.get(op)
        return (rule and rule(self, node)) or self.node(op, type, args, payload)

    def pick(self, source: ExprNode, indices: Sequence[int]) -> ExprNode:
        if not source.type.shape:
            return self.widened(source, vector(len(indices), source.type.kind))
        return self.make(PICK, vector(len(indices), source.type.kind), [source], tuple(indices))

    def widened(self, node: ExprNode, type: Type) -> ExprNode:
        """The node, or a vector of it if it is a scalar and `type` is not."""
        return node if node.type == type else self.make(Op.CONSTRUCT, type, [node])

    def negated(self, condition: ExprNode) -> ExprNode:
        return self.make(Op.NOT, condition.type, [condition])

    def _fold(self, node: ExprNode) -> ExprNode | None:
        op, type = node.op, node.type
        if op is CALL and node.routine.builtin:
            return self.run(node.routine.graph, node.args)[0]
        if op in (Op.DFDX, Op.DFDY):
            return self.constant(type, [0.0] * type.size)
        if op is PICK:
            return self.constant(type, [node.args[0].numbers[index] for index in node.indices])
        if op is Op.CONSTRUCT and not type.rows:
            whole = (
                build.from_columns(node.args)
                if type.is_matrix
                else build.construct(type, node.args)
            )
            return self.constant(type, whole.numbers)
        if op not in OPERATIONS and op not in (CONVERT, Op.MATMUL):
            return None
        arrays = [
            np.array(arg.numbers, arg.type.dtype(DOUBLE)).reshape(arg.type.shape or (1,))
            for arg in node.args
        ]
        compute = OPERATIONS[op].numpy if op in OPERATIONS else np.matmul
        with np.errstate(all="ignore"):
            result = arrays[0].astype(type.dtype(DOUBLE)) if op is CONVERT else compute(*arrays)
        return self.constant(type, result.ravel().tolist())

    def _binary(self, node: ExprNode) -> ExprNode | None:
        op, type, (a, b) = node.op, node.type, node.args
        identity, commutes = _IDENTITIES[op]
        for constant, other, is_right in ((b, a, True), (a, b, False)):
            if constant.op is not CONSTANT or (type.is_matrix and other.type != type):
                continue
            if (is_right or commutes) and is_all(constant, identity):
                return self.widened(other, type)
            if op in _ABSORBING and is_all(constant, _ABSORBING[op]):
                return self.constant(type, constant.numbers[:1] * type.size)
            is_negation = (op is Op.MULTIPLY and is_all(constant, -1)) or (
                op is Op.SUBTRACT and is_all(constant, 0)
            )
            if is_negation and type.kind != "uint":
                return self.widened(self.make(Op.NEGATE, other.type, [other]), type)
        if op in (Op.AND, Op.OR) and type == BOOL:
            # Each side matters only where the other is true, or for `or` where it is false.
            if (right := self._assuming(a, op is Op.AND, b)) is not b:
                return self.make(op, type, [a, right])
            if (left := self._assuming(b, op is Op.AND, a)) is not a:
                return self.make(op, type, [left, b])
        if op in (Op.ADD, Op.SUBTRACT) and (positive := self._without_sign(b)):
            return self.make(Op.SUBTRACT if op is Op.ADD else Op.ADD, type, [a, positive])
        if op in _ARITHMETIC and type.is_vector and a.type == b.type:
            if scalar := self._repeated(b):
                return self.make(op, type, [a, scalar])
            if scalar := self._repeated(a):
                return self.make(op, type, [scalar, b])
        return None

    def _without_sign(self, node: ExprNode) -> ExprNode | None:
        """x, if the node is written as -x."""
        if node.name:
            return None
        if node.op is CONSTANT and all(each < 0 and each != _LEAST_INT for each in node.numbers):
            return self.constant(node.type, [-each for each in node.numbers])
        return node.args[0] if node.op is Op.NEGATE else None

    def _repeated(self, node: ExprNode) -> ExprNode | None:
        """x, if the node is written as a vector of x alone."""
        if node.name:
            return None
        if node.op is CONSTANT and len(set(node.numbers)) == 1:
            return self.constant(node.type.scalar, node.numbers[:1])
        return node.args[0] if node.op is Op.CONSTRUCT and len(node.args) == 1 else None

    def _involution(self, node: ExprNode) -> ExprNode | None:
        [inner] = node.args
        if inner.op is node.op:
            return inner.args[0]
        if node.op is Op.NOT and not inner.name and (other := opposite(inner)):
            return self.make(other, node.type, inner.args)
        return None

    def _select(self, node: ExprNode) -> ExprNode | None:
        type, (test, a, b) = node.type, node.args
        if a is b or is_all(test, True):
            return a
        if is_all(test, False):
            return b
        if test.op is Op.NOT:
            return self.make(SELECT, type, [test.args[0], b, a])
        if test.type != BOOL:
            return None
        sides = [self._assuming(test, True, a), self._assuming(test, False, b)]
        if sides != [a, b]:
            return self.make(SELECT, type, [test, *sides])
        return self._logic(test, a, b) if type == BOOL else None

    def _assuming(self, condition: ExprNode, truth: bool, node: ExprNode) -> ExprNode:
        """The node without its choices and its terms that a known condition settles."""
        if node.op is not SELECT and node.type != BOOL:
            return node
        facts = facts_of(condition, truth)
        while node.op is SELECT and (known := known_truth(node.args[0], facts)) is not None:
            node = node.args[1 if known else 2]
        if node.type != BOOL or node.op is CONSTANT:
            return node
        if (known := known_truth(node, facts)) is not None:
            return self.constant(BOOL, [known])
        if node.op in (Op.AND, Op.OR):
            terms = [each for each in node.args if known_truth(each, facts) is None]
            return terms[0] if len(terms) == 1 else node
        return node

    def _logic(self, test: ExprNode, a: ExprNode, b: ExprNode) -> ExprNode | None:
        """A choice between bools as `and` or `or`, if one of them is known."""
        if is_all(a, True):
            return self.make(Op.OR, BOOL, [test, b])
        if is_all(b, False):
            return self.make(Op.AND, BOOL, [test, a])
        if is_all(a, False):
            return self.make(Op.AND, BOOL, [self.negated(test), b])
        return self.make(Op.OR, BOOL, [self.negated(test), a]) if is_all(b, True) else None

    def _pick(self, node: ExprNode) -> ExprNode | None:
        [source], indices = node.args, node.indices
        if node.type == source.type and indices == tuple(range(node.type.size)):
            return source
        if source.name:
            return None
        if source.op is PICK and not (node.type.is_matrix and source.args[0].type != node.type):
            composed = tuple(source.indices[index] for index in indices)
            return self.make(PICK, node.type, source.args, composed)
        if source.op is Op.CONSTRUCT and source.type.is_vector:
            places = [(part, index) for part in source.args for index in range(part.type.size)]
            parts, within = zip(*(places[index % len(places)] for index in indices), strict=True)
            if len(set(parts)) == 1:
                return self.pick(parts[0], within)
        return None

    def _construct(self, node: ExprNode) -> ExprNode | None:
        """Joins neighbouring components of one vector into a swizzle."""
        if not node.type.is_vector:
            return None
        parts = [node.args[0]]
        if len(node.args) == node.type.size and len(set(node.args)) == 1:
            return self.widened(parts[0], node.type)
        for part in node.args[1:]:
            last = parts[-1]
            is_swizzle = part.op is last.op is PICK and part.args[0].type.is_vector
            if is_swizzle and part.args == last.args and not (part.name or last.name):
                parts[-1] = self.pick(part.args[0], last.indices + part.indices)
            else:
                parts.append(part)
        if parts[0].type == node.type:
            return parts[0]
        return self.node(node.op, node.type, parts)

    def _convert(self, node: ExprNode) -> ExprNode | None:
        [inner] = node.args
        is_round_trip = inner.op is CONVERT and inner.args[0].type == node.type
        keeps_bits = {node.type.kind, inner.type.kind} == {"int", "uint"}
        return inner.args[0] if is_round_trip and keeps_bits else None

    def _product(self, node: ExprNode) -> ExprNode | None:
        """Of a matrix."""
        for known, other in (node.args, node.args[::-1]):
            if is_all(known, 0):
                return self.constant(node.type, [0.0] * node.type.size)
            is_fixed = known.op is CONSTANT and known.type.is_matrix
            if is_fixed and known.numbers == tuple(np.eye(known.type.shape[0]).flat):
                return other
        return None

    def _strict_order(self, node: ExprNode) -> ExprNode | None:
        a, b = node.args
        return self.constant(node.type, [False] * node.type.size) if a is b else None

    def _maximum(self, node: ExprNode) -> ExprNode | None:
        """Drops the guard of a square root from what cannot be negative."""
        value, floor = node.args
        is_needless = is_all(floor, 0) and value.type == node.type and _is_never_negative(value)
        return value if is_needless or value is floor else None

    def _minimum(self, node: ExprNode) -> ExprNode | None:
        """`clamp` is defined only where its limits are in order."""
        inner, high = node.args
        if inner is high:
            return inner
        if inner.op is not Op.MAX or inner.name or inner.args[0].type != node.type:
            return None
        args = [*inner.args, high]
        low = args[1]
        if not (low.op is high.op is CONSTANT and low.type == high.type):
            return None
        routine = _clamp(tuple(arg.type for arg in args))
        is_ordered = max(low.numbers) <= min(high.numbers)
        return self.node(CALL, node.type, args, routine) if is_ordered else None

    def _call(self, node: ExprNode) -> ExprNode | None:
        routine = node.routine
        if not (routine.builtin and routine.name == "distance" and is_all(node.args[1], 0)):
            return None
        point, origin = variable(node.args[0].type), node.args[1]
        graph = Graph([point], GraphSimplifier().run(routine.graph, [point, origin]))
        return self.node(
            CALL, node.type, node.args[:1], routine._replace(name="length", graph=graph)
        )


_RULES: dict[Op, Callable[[GraphSimplifier, ExprNode], ExprNode | None]] = {
    **dict.fromkeys(_IDENTITIES, GraphSimplifier._binary),
    **dict.fromkeys((Op.NEGATE, Op.NOT), GraphSimplifier._involution),
    **dict.fromkeys((Op.DETACH, Op.STATIONARY, Op.MIDPOINT), lambda _, node: node.args[0]),
    SELECT: GraphSimplifier._select,
    PICK: GraphSimplifier._pick,
    Op.CONSTRUCT: GraphSimplifier._construct,
    CONVERT: GraphSimplifier._convert,
    **dict.fromkeys((Op.LESS, Op.GREATER), GraphSimplifier._strict_order),
    Op.MATMUL: GraphSimplifier._product,
    Op.MIN: GraphSimplifier._minimum,
    Op.MAX: GraphSimplifier._maximum,
    CALL: GraphSimplifier._call,
}


@cache
def _clamp(types: tuple[Type, ...]) -> Routine:
    value, low, high = arguments = [variable(type) for type in types]
    result = build.apply(Op.MIN, build.apply(Op.MAX, value, low), high)
    return Routine("clamp", "", Graph(arguments, [result]), (), None, True)


def _is_never_negative(node: ExprNode, depth: int = DEPTH) -> bool:
    if node.type.kind != "float" or not depth:
        return False
    if node.op is CONSTANT:
        return min(node.numbers) >= 0
    if node.op is Op.ADD:
        return all(_is_never_negative(arg, depth - 1) for arg in node.args)
    name = node.routine.name if node.op is CALL and node.routine.builtin else node.op
    is_square = name in ("dot", Op.MULTIPLY) and node.args[0] is node.args[1]
    return is_square or name in ("length", "distance", Op.ABS)


def _live_state(node: ExprNode, wanted: set[int]) -> list[int]:
    """The indices of the state that a loop's test or its `wanted` results depend on."""
    loop = node.loop
    index_of = {each: index for index, each in enumerate(loop.state)}
    seen, live = set(loop.graph.arguments), set(wanted)
    roots = [loop.stop, *(loop.next_state[index] for index in wanted)]
    while roots:
        found = reachable(roots, seen.__contains__)
        seen.update(found)
        added = {index_of[each] for each in found if each in index_of} - live
        live |= added
        roots = [loop.next_state[index] for index in added]
    return sorted(live)
