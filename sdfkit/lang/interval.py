"""Interval arithmetic, as a transform from one graph of scalars to another.

The range it gives holds every value that the formula takes in a box, up to rounding. It can be
wider than the truth, and less so in a smaller box.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any, NamedTuple

from . import build
from .flatten import flatten_call
from .graph import ExprNode
from .opcodes import CONSTANT, READ, Op
from .scalars import Transform
from .types import BOOL, FLOAT, INT, Kind
from .value import Value

_WHOLE_RANGES: dict[Kind, tuple[Any, Any]] = {
    "float": (-math.inf, math.inf),
    "int": (-(2**31), 2**31 - 1),
    "uint": (0, 2**32 - 1),
    "bool": (False, True),
}
_RISING = {Op.MIN, Op.MAX, Op.FLOOR, Op.ROUND, Op.SQRT, Op.EXP, Op.EXP2, Op.DETACH}
_TINY = 1e-37


class _Range(NamedTuple):
    """For a bool, `lo` says that it must hold, and `hi` that it may. A known value has lo is hi."""

    lo: ExprNode
    hi: ExprNode


def value_range(formula: Callable[[Any], Any], lo: Any, hi: Any) -> tuple[Value, Value]:
    """The least and the most that `formula` can give between two corners. For use in formulas."""
    low = build.as_node(lo)
    high = build.coerce(hi, low.type, "hi")
    graph, fixed = flatten_call(formula, low.type)
    ranges = map(_Range, build.components(low), build.components(high))
    [result] = _Ranges().run(graph, [*ranges, *(_Range(node, node) for node in fixed)])
    return Value(result.lo), Value(result.hi)


class _Ranges(Transform[_Range]):
    def step(self, node: ExprNode, args: list[_Range]) -> _Range:
        op = node.op
        lows, highs = [arg.lo for arg in args], [arg.hi for arg in args]
        if lows == highs:
            known = self.repeated(node, lows)
            return _Range(known, known)
        a, b, emit = args[0], args[-1], self.emit
        on_bools = node.args[0].type == BOOL
        rises = op in _RISING or (op is Op.ADD and node.type == FLOAT)
        if op is Op.CONVERT:
            rises = node.type == FLOAT or on_bools
        if rises or (on_bools and op in (Op.AND, Op.OR)):
            return _Range(self.repeated(node, lows), self.repeated(node, highs))
        match op:
            case Op.SELECT:
                return self.choose(a.lo, args[1], self.choose(a.hi, self.hull(args[1], b), b))
            case Op.LESS | Op.LESS_EQUAL:
                return _Range(emit(op, a.hi, b.lo), emit(op, a.lo, b.hi))
            case Op.GREATER | Op.GREATER_EQUAL:
                return _Range(emit(op, a.lo, b.hi), emit(op, a.hi, b.lo))
            case Op.EQUAL | Op.NOT_EQUAL if not on_bools:
                must = emit(Op.AND, emit(Op.EQUAL, a.lo, b.hi), emit(Op.EQUAL, a.hi, b.lo))
                may = emit(Op.AND, emit(Op.LESS_EQUAL, a.lo, b.hi), emit(Op.LESS_EQUAL, b.lo, a.hi))
                return _Range(must, may) if op is Op.EQUAL else self.negated(_Range(must, may))
            case Op.NOT if on_bools:
                return self.negated(a)
            case Op.CONVERT if node.type == INT and a.lo.type == FLOAT:
                fits = emit(Op.AND, emit(Op.GREATER, a.lo, -(2**31)), emit(Op.LESS, a.hi, 2**31))
                ends = _Range(self.repeated(node, lows), self.repeated(node, highs))
                return self.choose(fits, ends, self.constants(*_WHOLE_RANGES["int"], "int"))
            case Op.SHIFT_RIGHT if b.lo is b.hi:
                return _Range(emit(op, a.lo, b.lo), emit(op, a.hi, b.lo))
        if node.type == FLOAT and op is not READ:
            return self.real(op, a, b)
        # Hashes, bit operations and table reads are known only where their operands are.
        agree = [emit(Op.EQUAL, arg.lo, arg.hi) for arg in args if arg.lo is not arg.hi]
        known = self.repeated(node, lows)
        low, high = _WHOLE_RANGES[node.type.kind]
        masks = [arg.numbers[0] for arg in node.args if op is Op.AND and arg.op is CONSTANT]
        low, high = (0, masks[0]) if masks and masks[0] >= 0 else (low, high)
        anything = self.constants(low, high, node.type.kind)
        return self.choose(reduce(partial(emit, Op.AND), agree), _Range(known, known), anything)

    def real(self, op: Op, a: _Range, b: _Range) -> _Range:
        emit = self.emit
        match op:
            case Op.SUBTRACT:
                return _Range(emit(op, a.lo, b.hi), emit(op, a.hi, b.lo))
            case Op.NEGATE:
                return _Range(emit(op, a.hi), emit(op, a.lo))
            case Op.ABS:
                low = emit(Op.MAX, emit(Op.MAX, a.lo, emit(Op.NEGATE, a.hi)), 0)
                return _Range(low, emit(Op.MAX, emit(Op.NEGATE, a.lo), a.hi))
            case Op.MULTIPLY if a == b:
                return _Range(*(emit(op, end, end) for end in self.real(Op.ABS, a, a)))
            case Op.MULTIPLY:
                return self.spanning(
                    [self.product(x, y) for x in dict.fromkeys(a) for y in dict.fromkeys(b)]
                )
            case Op.DIVIDE:
                inverse = self.spanning([emit(op, 1, end) for end in dict.fromkeys(b)])
                through_zero = emit(
                    Op.AND, emit(Op.LESS_EQUAL, b.lo, 0), emit(Op.GREATER_EQUAL, b.hi, 0)
                )
                return self.choose(
                    through_zero,
                    self.constants(-math.inf, math.inf),
                    self.real(Op.MULTIPLY, a, inverse),
                )
            case Op.LOG | Op.LOG2:
                low = emit(Op.SELECT, emit(Op.GREATER, a.lo, _TINY), emit(op, a.lo), -math.inf)
                return _Range(low, emit(op, emit(Op.MAX, a.hi, _TINY)))
            case Op.POW:
                exponent = self.real(Op.MULTIPLY, self.real(Op.LOG2, a, a), b)
                return _Range(emit(Op.EXP2, exponent.lo), emit(Op.EXP2, exponent.hi))
            case Op.SIN | Op.COS:
                peak = math.pi / 2 if op is Op.SIN else 0
                ends = self.spanning([emit(op, a.lo), emit(op, a.hi)])
                low = emit(Op.SELECT, self.holds_angle(a, peak + math.pi), -1, ends.lo)
                return _Range(low, emit(Op.SELECT, self.holds_angle(a, peak), 1, ends.hi))
        assert op is Op.ATAN2, op
        corners = self.spanning(
            [emit(op, y, x) for y in dict.fromkeys(a) for x in dict.fromkeys(b)]
        )
        on_axis = emit(Op.AND, emit(Op.LESS_EQUAL, a.lo, 0), emit(Op.GREATER_EQUAL, a.hi, 0))
        on_cut = emit(Op.AND, on_axis, emit(Op.LESS_EQUAL, b.lo, 0))
        return self.choose(on_cut, self.constants(-math.pi, math.pi), corners)

    def product(self, x: ExprNode, y: ExprNode) -> ExprNode:
        """An end at infinity times 0 is 0."""
        emit = self.emit
        if CONSTANT in (x.op, y.op):
            return emit(Op.MULTIPLY, x, y)
        is_zero = emit(Op.OR, emit(Op.EQUAL, x, 0), emit(Op.EQUAL, y, 0))
        return emit(Op.SELECT, is_zero, 0, emit(Op.MULTIPLY, x, y))

    def holds_angle(self, a: _Range, angle: float) -> ExprNode:
        emit = self.emit
        low, high = (emit(Op.MULTIPLY, emit(Op.SUBTRACT, end, angle), 1 / math.tau) for end in a)
        return emit(Op.GREATER_EQUAL, emit(Op.FLOOR, high), low)

    def constants(self, low: float, high: float, kind: Kind = "float") -> _Range:
        return _Range(self.emit.constant(low, kind), self.emit.constant(high, kind))

    def spanning(self, ends: Sequence[ExprNode]) -> _Range:
        return reduce(self.hull, (_Range(end, end) for end in ends))

    def hull(self, a: _Range, b: _Range) -> _Range:
        lower, upper = (Op.AND, Op.OR) if a.lo.type == BOOL else (Op.MIN, Op.MAX)
        return _Range(self.emit(lower, a.lo, b.lo), self.emit(upper, a.hi, b.hi))

    def negated(self, a: _Range) -> _Range:
        return _Range(self.emit(Op.NOT, a.hi), self.emit(Op.NOT, a.lo))

    def choose(self, condition: ExprNode, a: _Range, b: _Range) -> _Range:
        return _Range(*(self.emit(Op.SELECT, condition, x, y) for x, y in zip(a, b, strict=True)))

    def loop(self, node: ExprNode, args: list[_Range]) -> list[_Range]:
        """It runs until it must stop, and gathers every state at which it may have stopped."""
        emit, count = self.emit, len(node.loop.state)
        passes, initial, captures = args[0], args[1 : 1 + count], args[1 + count :]

        def unpack(nodes: Sequence[ExprNode]) -> tuple[ExprNode, list[_Range], list[_Range]]:
            ranges = list(map(_Range, nodes[1::2], nodes[2::2]))
            state, gathered = ranges[:count], ranges[count:]
            return (
                nodes[0],
                state,
                [
                    self.choose(nodes[0], self.hull(*pair), pair[0])
                    for pair in zip(state, gathered, strict=True)
                ],
            )

        def one_pass(counter: ExprNode, nodes: list[ExprNode]) -> list[ExprNode]:
            may_have_stopped, state, gathered = unpack(nodes)
            stop, *following = self.run(
                node.loop.graph, [_Range(counter, counter), *state, *captures]
            )
            may_stop = emit(Op.OR, stop.hi, emit(Op.GREATER_EQUAL, counter, passes.lo))
            earlier = map(_Range, nodes[1 + 2 * count :: 2], nodes[2 + 2 * count :: 2])
            kept = [self.choose(may_stop, *pair) for pair in zip(gathered, earlier, strict=True)]
            return [
                stop.lo,
                emit(Op.OR, may_have_stopped, may_stop),
                *(end for each in (*following, *kept) for end in each),
            ]

        first = [emit.constant(False, "bool"), *(end for each in initial * 2 for end in each)]
        return unpack(emit.loop(passes.hi, first, one_pass))[2]
