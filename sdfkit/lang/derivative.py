"""Forward-mode derivatives, as a transform from one graph of scalars to another.

At a kink it takes one side, so that a distance keeps a slope of 1 on its ridges. Where a slope
would be infinite, as for `sqrt` at 0, it is 0. So is one that overflow has turned into NaN.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from . import build
from .flatten import flatten_call
from .graph import ExprNode
from .opcodes import CONSTANT, READ, Op
from .scalars import Transform, is_number
from .types import FLOAT
from .value import Value, as_value

_FLAT = (CONSTANT, READ, Op.FLOOR, Op.ROUND, Op.CONVERT, Op.DETACH)


class _Dual(NamedTuple):
    value: ExprNode
    slopes: tuple[ExprNode, ...]  # one for each direction


def value_and_gradient(formula: Callable[[Any], Any], at: Any) -> tuple[Value, Value]:
    """`formula(at)`, a float, and its derivative by each component of `at`. For use in formulas."""
    point = as_value(at).node
    graph, fixed = flatten_call(formula, point.type)
    own = build.components(point)
    transform = _Differentiator(len(own))
    seeded = [
        _Dual(node, tuple(transform.emit.constant(float(node is other)) for other in own))
        for node in own
    ]
    [result] = transform.run(graph, [*seeded, *map(transform.fixed, fixed)])
    emit = transform.emit
    slopes = [emit(Op.SELECT, emit(Op.EQUAL, each, each), each, 0) for each in result.slopes]
    return Value(result.value), Value(build.construct(point.type, slopes))


class _Differentiator(Transform[_Dual]):
    def __init__(self, directions: int) -> None:
        super().__init__()
        self.flat = (self.emit.constant(0.0),) * directions

    def fixed(self, node: ExprNode) -> _Dual:
        return _Dual(node, self.flat)

    def step(self, node: ExprNode, args: list[_Dual]) -> _Dual:
        values = tuple(arg.value for arg in args)
        value = self.repeated(node, values)
        if node.type != FLOAT or node.op in _FLAT:
            return self.fixed(value)
        return _Dual(
            value,
            tuple(
                slopes[0]
                if all(is_number(slope, 0) for slope in slopes)
                else self.slope(node.op, value, values, slopes)
                for slopes in zip(*(arg.slopes for arg in args), strict=True)
            ),
        )

    def slope(
        self, op: Op, value: ExprNode, args: Sequence[ExprNode], slopes: Sequence[ExprNode]
    ) -> ExprNode:
        """The slope of `value = op(*args)`, given the slopes of its arguments."""
        emit = self.emit
        (a, b), (da, db) = (args[0], args[-1]), (slopes[0], slopes[-1])

        def times(x: ExprNode | float, y: ExprNode | float) -> ExprNode:
            return emit(Op.MULTIPLY, x, y)

        def over(x: ExprNode | float, positive: ExprNode) -> ExprNode:
            return emit(Op.SELECT, emit(Op.GREATER, positive, 0), emit(Op.DIVIDE, x, positive), 0)

        match op:
            case Op.ADD | Op.SUBTRACT | Op.NEGATE:
                return emit(op, *slopes)
            case Op.MULTIPLY if a is b:
                return times(emit(Op.ADD, a, a), da)
            case Op.MULTIPLY:
                return emit(Op.ADD, times(da, b), times(a, db))
            case Op.DIVIDE:
                return emit(Op.DIVIDE, emit(Op.SUBTRACT, da, times(value, db)), b)
            case Op.ABS:
                return emit(Op.SELECT, emit(Op.LESS, a, 0), emit(Op.NEGATE, da), da)
            case Op.MIN:
                return emit(Op.SELECT, emit(Op.LESS_EQUAL, a, b), da, db)
            case Op.MAX:
                return emit(Op.SELECT, emit(Op.GREATER_EQUAL, a, b), da, db)
            case Op.SELECT:
                return emit(Op.SELECT, a, slopes[1], db)
            case Op.SQRT:
                return times(da, over(0.5, value))
            case Op.SIN:
                return times(da, emit(Op.COS, a))
            case Op.COS:
                return times(da, emit(Op.NEGATE, emit(Op.SIN, a)))
            case Op.EXP:
                return times(da, value)
            case Op.EXP2:
                return times(da, times(value, math.log(2)))
            case Op.LOG:
                return over(da, a)
            case Op.LOG2:
                return over(times(da, 1 / math.log(2)), a)
            case Op.POW:
                return emit(
                    Op.ADD,
                    times(da, over(times(b, value), a)),
                    times(db, times(value, emit(Op.LOG, a))),
                )
        assert op is Op.ATAN2, op
        turn = emit(Op.SUBTRACT, times(b, da), times(a, db))
        return over(turn, emit(Op.ADD, times(a, a), times(b, b)))

    def loop(self, node: ExprNode, args: list[_Dual]) -> list[_Dual]:
        """The loop carries the slopes of its float state beside the values."""
        count = len(node.loop.state)
        initial, captures = args[1 : 1 + count], args[1 + count :]

        moves = not all(is_number(slope, 0) for arg in args for slope in arg.slopes)

        def carries(value: ExprNode) -> bool:
            return moves and value.type == FLOAT

        def pack(duals: Sequence[_Dual]) -> list[ExprNode]:
            return [
                part
                for value, slopes in duals
                for part in ((value, *slopes) if carries(value) else (value,))
            ]

        def unpack(nodes: Sequence[ExprNode]) -> list[_Dual]:
            rest = iter(nodes)
            return [
                _Dual(
                    value,
                    tuple(next(rest) for _ in self.flat) if carries(value) else self.flat,
                )
                for value in rest
            ]

        def one_pass(counter: ExprNode, state: list[ExprNode]) -> list[ExprNode]:
            return pack(self.run(node.loop.graph, [self.fixed(counter), *unpack(state), *captures]))

        is_branch = node.loop.is_branch
        return unpack(self.emit.loop(args[0].value, pack(initial), one_pass, is_branch=is_branch))
