"""Interval arithmetic, from one graph of scalars to another.

Each value becomes a lower and an upper bound, and each operation becomes a rule on bounds:

    [a, b] - [c, d] = [a - d, b - c]

The result contains every value that the formula takes in a box, except for rounding, which is not
directed outward. Operands are treated as independent, so the result can be wider than the true
range, and less so in a smaller box.
"""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache, partial, reduce
from itertools import chain
from typing import Any, NamedTuple

from . import build
from .flatten import flatten_call
from .graph import ExprNode
from .inputs import Input
from .opcodes import CONSTANT, INPUT, READ, Op
from .scalars import GraphTransform, is_number
from .types import BOOL, FLOAT, INT, ScalarKind, Type
from .value import Value

FULL_RANGES: dict[ScalarKind, tuple[float, float]] = {
    "float": (-math.inf, math.inf),
    "int": (-(2**31), 2**31 - 1),
    "uint": (0, 2**32 - 1),
    "bool": (False, True),
}
# These never decrease when an operand increases, so they map bounds to bounds.
_MONOTONIC = {
    Op.MIN,
    Op.MAX,
    Op.FLOOR,
    Op.ROUND,
    Op.SQRT,
    Op.EXP,
    Op.EXP2,
    Op.DETACH,
    Op.STATIONARY,
}
# Bounds may never show that a user's loop ends. After so many iterations, all is possible.
_MOST_WHILE_ITERATIONS = 1000
_TINY = 1e-37  # just above the smallest normal float32; a logarithm below it is unbounded


class Interval(NamedTuple):
    """The bounds of one value. If they are the same node, the value is known exactly.

    For a bool, `lo` says that it must be true, and `hi` that it may be.
    """

    lo: ExprNode
    hi: ExprNode


class _LoopBounds(NamedTuple):
    """The state of a loop on intervals."""

    may_have_exited: ExprNode  # whether the original loop may have stopped before this iteration
    state: Sequence[Interval]  # for the points at which it is still running
    exits: Sequence[Interval]  # the hull of the states in which it may have stopped

    def nodes(self) -> list[ExprNode]:
        return [self.may_have_exited, *chain(*self.state, *self.exits)]

    @classmethod
    def from_nodes(cls, nodes: Sequence[ExprNode]) -> "_LoopBounds":
        intervals = list(map(Interval, nodes[1::2], nodes[2::2]))
        half = len(intervals) // 2
        return cls(nodes[0], intervals[:half], intervals[half:])


def value_range(
    formula: Callable[[Any], Any], lo: build.Operand, hi: build.Operand
) -> tuple[Value, Value]:
    """Symbolic lower and upper bounds on `formula` over the box with corners `lo` and `hi`."""
    low = build.as_node(lo)
    high = build.coerce(hi, low.type, "hi")
    graph, captures = flatten_call(formula, low.type)
    ranges = map(Interval, build.components(low), build.components(high))
    [result] = IntervalTransform().run(
        graph, [*ranges, *(Interval(node, node) for node in captures)]
    )
    return Value(result.lo), Value(result.hi)


def range_over_all_space(formula: Callable[[Any], Any], type: Type) -> tuple[Value, Value]:
    """Bounds on `formula` for any argument of `type`, as short expressions in its Params."""
    graph, captures = flatten_call(formula, type)
    transform = _EndlessIntervals()
    ranges = [transform.constants(-math.inf, math.inf)] * type.size
    [result] = transform.run(graph, [*ranges, *(Interval(node, node) for node in captures)])
    return Value(result.lo), Value(result.hi)


def _known_range(node: ExprNode, first: ExprNode) -> list[float] | None:
    """A range that holds whatever the operands are, where the operation's own rule misses it.

    `first` is the first operand as it was rebuilt, where a captured table shows as an input.
    """
    if node.op is Op.SUBTRACT and node.type == FLOAT:
        return _remainder_range(node)
    if node.op is READ and first.op is INPUT and type(first.input) is Input:
        numbers = first.input.default.reshape(first.type.rows, -1)[:, node.column]
        return [numbers.min().item(), numbers.max().item()]
    return None


def _remainder_range(difference: ExprNode) -> list[float] | None:
    """The range of x - y * floor(x / y) for a constant y, and likewise with `round`, or else None.

    Its two terms grow together, which the rule for a difference cannot see.
    """
    x, whole = difference.args
    if Op.SELECT in (whole.op, *(each.op for each in whole.args)) and (
        found := _modulo_range(difference)
    ):
        return found
    period = 1.0
    if whole.op is Op.MULTIPLY and CONSTANT in (each.op for each in whole.args):
        whole, factor = sorted(whole.args, key=lambda each: each.op is CONSTANT)
        period = factor.numbers[0]
    if whole.op not in (Op.FLOOR, Op.ROUND):
        return None
    ratio = whole.args[0]
    is_ratio = ratio.op is Op.DIVIDE and ratio.args[0] is x and is_number(ratio.args[1], period)
    if not (is_ratio or (ratio is x and period == 1)):
        return None
    return sorted((0, period) if whole.op is Op.FLOOR else (-period / 2, period / 2))


def _modulo_range(difference: ExprNode) -> list[float] | None:
    """The same for x % y or x - y * (x // y), found by comparing with what those operators give."""
    x, whole = difference.args
    while whole.op in (Op.SELECT, Op.MULTIPLY):
        whole = whole.args[0 if whole.args[-1].op is CONSTANT else -1]
    if whole.op is not Op.FLOOR:
        return None
    divisor = whole.args[0].args[-1] if whole.args[0] is not x and whole.args[0].args else x
    period = divisor.numbers[0] if divisor.op is CONSTANT else 1.0

    def matches(node: ExprNode, pattern: ExprNode) -> bool:
        if pattern.op is Op.VARIABLE:
            return node is x
        is_alike = node.op is pattern.op and node.payload == pattern.payload
        return is_alike and all(map(matches, node.args, pattern.args))

    is_modulo = any(matches(difference, pattern) for pattern in _modulo_patterns(period))
    return sorted((0, period)) if is_modulo else None


@lru_cache(maxsize=64)
def _modulo_patterns(period: float) -> list[ExprNode]:
    spellings = (
        lambda x: x % period,
        lambda x: x - period * (x // period),
        lambda x: x - (x // period) * period,
    )
    return [flatten_call(each, FLOAT)[0].results[0] for each in spellings]


class IntervalTransform(GraphTransform[Interval]):
    def step(self, node: ExprNode, args: list[Interval]) -> Interval:
        op = node.op
        lows, highs = [arg.lo for arg in args], [arg.hi for arg in args]
        if lows == highs:
            known = self.rebuild(node, lows)
            return Interval(known, known)
        a, b, emit = args[0], args[-1], self.emit
        on_bools = node.args[0].type == BOOL
        is_monotonic = op in _MONOTONIC or (op is Op.ADD and node.type == FLOAT)
        if op is Op.CONVERT:
            is_monotonic = node.type == FLOAT or on_bools
        if is_monotonic or (on_bools and op in (Op.AND, Op.OR)):
            return Interval(self.rebuild(node, lows), self.rebuild(node, highs))
        match op:
            case Op.MIDPOINT:  # that of an endless interval is 0
                middle = emit(Op.ADD, emit(Op.MULTIPLY, a.lo, 0.5), emit(Op.MULTIPLY, a.hi, 0.5))
                middle = emit(Op.SELECT, emit(Op.LESS, emit(Op.ABS, middle), math.inf), middle, 0)
                return Interval(middle, middle)
            case Op.DFDX | Op.DFDY:
                return self.constants(*FULL_RANGES["float"])
            case Op.SELECT:
                return self.select(a.lo, args[1], self.select(a.hi, self.hull(args[1], b), b))
            case Op.LESS | Op.LESS_EQUAL:
                return Interval(emit(op, a.hi, b.lo), emit(op, a.lo, b.hi))
            case Op.GREATER | Op.GREATER_EQUAL:
                return Interval(emit(op, a.lo, b.hi), emit(op, a.hi, b.lo))
            case Op.EQUAL | Op.NOT_EQUAL if not on_bools:
                must = emit(Op.AND, emit(Op.EQUAL, a.lo, b.hi), emit(Op.EQUAL, a.hi, b.lo))
                may = emit(Op.AND, emit(Op.LESS_EQUAL, a.lo, b.hi), emit(Op.LESS_EQUAL, b.lo, a.hi))
                equal = Interval(must, may)
                return equal if op is Op.EQUAL else self.logical_not(equal)
            case Op.NOT if on_bools:
                return self.logical_not(a)
            case Op.CONVERT if node.type == INT and a.lo.type == FLOAT:
                fits = emit(Op.AND, emit(Op.GREATER, a.lo, -(2**31)), emit(Op.LESS, a.hi, 2**31))
                ends = Interval(self.rebuild(node, lows), self.rebuild(node, highs))
                return self.select(fits, ends, self.constants(*FULL_RANGES["int"], "int"))
            case Op.SHIFT_RIGHT if b.lo is b.hi:
                return Interval(emit(op, a.lo, b.lo), emit(op, a.hi, b.lo))
        limits = _known_range(node, a.lo)
        if op is Op.SUBTRACT and limits:
            plain = self.arithmetic(op, a, b)
            return Interval(emit(Op.MAX, plain.lo, limits[0]), emit(Op.MIN, plain.hi, limits[1]))
        if node.type == FLOAT and op is not READ:
            return self.arithmetic(op, a, b)
        # Hashes, bit operations and table reads are known only where their operands are.
        agree = [emit(Op.EQUAL, arg.lo, arg.hi) for arg in args if arg.lo is not arg.hi]
        known = self.rebuild(node, lows)
        least, most = limits or FULL_RANGES[node.type.kind]
        anything = self.constants(least, most, node.type.kind)
        if op is Op.AND:
            zero = emit.constant(0, node.type.kind)
            for mask in sorted(args, key=lambda arg: arg.lo is arg.hi):  # an exact one decides
                is_positive = emit(Op.GREATER_EQUAL, mask.lo, zero)
                anything = self.select(is_positive, Interval(zero, mask.hi), anything)
        elif op is Op.SHIFT_RIGHT:
            shifted = self.step(node, [a, Interval(b.lo, b.lo)])
            anything = self.select(agree[-1], shifted, anything)
        return self.select(reduce(partial(emit, Op.AND), agree), Interval(known, known), anything)

    def arithmetic(self, op: Op, a: Interval, b: Interval) -> Interval:
        """The rule for a float operation that is not monotonic. A unary one has b equal to a."""
        emit = self.emit
        match op:
            case Op.SUBTRACT:
                return Interval(emit(op, a.lo, b.hi), emit(op, a.hi, b.lo))
            case Op.NEGATE:
                return Interval(emit(op, a.hi), emit(op, a.lo))
            case Op.ABS:
                low = emit(Op.MAX, emit(Op.MAX, a.lo, emit(Op.NEGATE, a.hi)), 0)
                return Interval(low, emit(Op.MAX, emit(Op.NEGATE, a.lo), a.hi))
            case Op.MULTIPLY if a == b:
                return Interval(*(emit(op, end, end) for end in self.arithmetic(Op.ABS, a, a)))
            case Op.MULTIPLY:
                return self.hull_of_points(
                    [self.product(x, y) for x in dict.fromkeys(a) for y in dict.fromkeys(b)]
                )
            case Op.DIVIDE:
                inverse = self.hull_of_points([emit(op, 1, end) for end in dict.fromkeys(b)])
                through_zero = emit(
                    Op.AND, emit(Op.LESS_EQUAL, b.lo, 0), emit(Op.GREATER_EQUAL, b.hi, 0)
                )
                return self.select(
                    through_zero,
                    self.constants(-math.inf, math.inf),
                    self.arithmetic(Op.MULTIPLY, a, inverse),
                )
            case Op.LOG | Op.LOG2:
                low = emit(Op.SELECT, emit(Op.GREATER, a.lo, _TINY), emit(op, a.lo), -math.inf)
                return Interval(low, emit(op, emit(Op.MAX, a.hi, _TINY)))
            case Op.POW:
                exponent = self.arithmetic(Op.MULTIPLY, self.arithmetic(Op.LOG2, a, a), b)
                return Interval(emit(Op.EXP2, exponent.lo), emit(Op.EXP2, exponent.hi))
            case Op.SIN | Op.COS:
                peak = math.pi / 2 if op is Op.SIN else 0
                ends = self.hull_of_points([emit(op, a.lo), emit(op, a.hi)])
                low = emit(Op.SELECT, self.contains_angle(a, peak + math.pi), -1, ends.lo)
                return Interval(low, emit(Op.SELECT, self.contains_angle(a, peak), 1, ends.hi))
        assert op is Op.ATAN2, op
        corners = self.hull_of_points(
            [emit(op, y, x) for y in dict.fromkeys(a) for x in dict.fromkeys(b)]
        )
        on_axis = emit(Op.AND, emit(Op.LESS_EQUAL, a.lo, 0), emit(Op.GREATER_EQUAL, a.hi, 0))
        on_cut = emit(Op.AND, on_axis, emit(Op.LESS_EQUAL, b.lo, 0))
        return self.select(on_cut, self.constants(-math.pi, math.pi), corners)

    def product(self, x: ExprNode, y: ExprNode) -> ExprNode:
        """The product of two bounds, where infinity times 0 is 0 and not NaN."""
        emit = self.emit
        if CONSTANT in (x.op, y.op):
            return emit(Op.MULTIPLY, x, y)
        is_zero = emit(Op.OR, emit(Op.EQUAL, x, 0), emit(Op.EQUAL, y, 0))
        return emit(Op.SELECT, is_zero, 0, emit(Op.MULTIPLY, x, y))

    def contains_angle(self, a: Interval, angle: float) -> ExprNode:
        """Whether the interval contains `angle` plus some whole number of turns."""
        emit = self.emit
        low, high = (emit(Op.MULTIPLY, emit(Op.SUBTRACT, end, angle), 1 / math.tau) for end in a)
        return emit(Op.GREATER_EQUAL, emit(Op.FLOOR, high), low)

    def constants(self, low: float, high: float, kind: ScalarKind = "float") -> Interval:
        return Interval(self.emit.constant(low, kind), self.emit.constant(high, kind))

    def anything(self, like: ExprNode) -> Interval:
        return self.constants(*FULL_RANGES[like.type.kind], like.type.kind)

    def hull_of_points(self, ends: Sequence[ExprNode]) -> Interval:
        return reduce(self.hull, (Interval(end, end) for end in ends))

    def hull(self, a: Interval, b: Interval) -> Interval:
        """The smallest interval that contains both."""
        lower, upper = (Op.AND, Op.OR) if a.lo.type == BOOL else (Op.MIN, Op.MAX)
        return Interval(self.emit(lower, a.lo, b.lo), self.emit(upper, a.hi, b.hi))

    def logical_not(self, a: Interval) -> Interval:
        return Interval(self.emit(Op.NOT, a.hi), self.emit(Op.NOT, a.lo))

    def select(self, condition: ExprNode, a: Interval, b: Interval) -> Interval:
        return Interval(*(self.emit(Op.SELECT, condition, x, y) for x, y in zip(a, b, strict=True)))

    def exact_loop(self, node: ExprNode, args: list[Interval]) -> list[Interval]:
        trip_count, initial, captures = node.loop.split_args(args)

        def iteration(counter: ExprNode, state: list[ExprNode]) -> list[ExprNode]:
            arguments = [Interval(each, each) for each in (counter, *state)]
            return [each.lo for each in self.run(node.loop.graph, [*arguments, *captures])]

        first = [each.lo for each in initial]
        final = self.emit.loop(trip_count.lo, first, iteration, *node.loop.kind)
        return [Interval(each, each) for each in final]

    def loop(self, node: ExprNode, args: list[Interval]) -> list[Interval]:
        """Bounds a loop whose number of iterations may differ across the box.

        The new loop runs until the original must have stopped, and collects every state in which
        it may have stopped on the way.
        """
        trip_count, initial, captures = node.loop.split_args(args)
        emit = self.emit
        if all(arg.lo is arg.hi for arg in args):
            return self.exact_loop(node, args)

        def if_stopped_now(bounds: _LoopBounds) -> list[Interval]:
            return [
                self.select(bounds.may_have_exited, self.hull(current, earlier), current)
                for current, earlier in zip(bounds.state, bounds.exits, strict=True)
            ]

        def iteration(counter: ExprNode, nodes: list[ExprNode]) -> list[ExprNode]:
            bounds = _LoopBounds.from_nodes(nodes[: len(first)])
            stopped = if_stopped_now(bounds)
            arguments = [Interval(counter, counter), *bounds.state, *captures]
            stop, *next_state = self.run(node.loop.graph, arguments)
            may_stop = emit(Op.OR, stop.hi, emit(Op.GREATER_EQUAL, counter, trip_count.lo))
            exits = [
                self.select(may_stop, *pair) for pair in zip(stopped, bounds.exits, strict=True)
            ]
            may_have_exited = emit(Op.OR, bounds.may_have_exited, may_stop)
            following = _LoopBounds(may_have_exited, next_state, exits).nodes()
            if may_give_up:
                following.append(emit(Op.EQUAL, counter, most))
            return [stop.lo, *following]

        loop, no = node.loop, emit.constant(False, "bool")
        first = _LoopBounds(no, initial, initial).nodes()
        kind = loop._replace(is_branch=False, is_while=False).kind
        is_count_unsure = trip_count.lo is not trip_count.hi and not loop.is_branch
        may_give_up = loop.is_while or (bool(loop.source) and is_count_unsure)
        if not may_give_up:
            final = emit.loop(trip_count.hi, first, iteration, *kind)
            return if_stopped_now(_LoopBounds.from_nodes(final))
        most, count = (emit.constant(_MOST_WHILE_ITERATIONS + k, "int") for k in (0, 1))
        *final, is_given_up = emit.loop(
            emit(Op.MIN, count, trip_count.hi), [*first, no], iteration, *kind
        )
        return [
            self.select(is_given_up, self.anything(each.lo), each)
            for each in if_stopped_now(_LoopBounds.from_nodes(final))
        ]


class _EndlessIntervals(IntervalTransform):
    """An endless interval absorbs the Params that move or scale it, so what follows is constant."""

    def arithmetic(self, op: Op, a: Interval, b: Interval) -> Interval:
        is_endless = any(is_number(x.lo, -math.inf) and is_number(x.hi, math.inf) for x in (a, b))
        if is_endless and op in (Op.SIN, Op.COS):
            return self.constants(-1, 1)
        if is_endless and a != b and op in (Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE):
            return self.constants(-math.inf, math.inf)
        return super().arithmetic(op, a, b)

    def step(self, node: ExprNode, args: list[Interval]) -> Interval:
        if node.op is Op.ADD and node.type == FLOAT:
            for each in args:
                if is_number(each.lo, -math.inf) and is_number(each.hi, math.inf):
                    return each
        return super().step(node, args)
