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
from .scalars import Transform, is_number
from .types import FLOAT
from .value import Value, as_value

_FLAT = ("constant", "read", "floor", "round", "convert", "detach")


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
    slopes = [emit("select", emit("equal", each, each), each, 0) for each in result.slopes]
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
        self, op: str, value: ExprNode, args: Sequence[ExprNode], slopes: Sequence[ExprNode]
    ) -> ExprNode:
        """The slope of `value = op(*args)`, given the slopes of its arguments."""
        emit = self.emit
        (a, b), (da, db) = (args[0], args[-1]), (slopes[0], slopes[-1])

        def times(x: ExprNode | float, y: ExprNode | float) -> ExprNode:
            return emit("multiply", x, y)

        def over(x: ExprNode | float, positive: ExprNode) -> ExprNode:
            return emit("select", emit("greater", positive, 0), emit("divide", x, positive), 0)

        match op:
            case "add" | "subtract" | "negate":
                return emit(op, *slopes)
            case "multiply" if a is b:
                return times(emit("add", a, a), da)
            case "multiply":
                return emit("add", times(da, b), times(a, db))
            case "divide":
                return emit("divide", emit("subtract", da, times(value, db)), b)
            case "abs":
                return emit("select", emit("less", a, 0), emit("negate", da), da)
            case "min":
                return emit("select", emit("less_equal", a, b), da, db)
            case "max":
                return emit("select", emit("greater_equal", a, b), da, db)
            case "select":
                return emit("select", a, slopes[1], db)
            case "sqrt":
                return times(da, over(0.5, value))
            case "sin":
                return times(da, emit("cos", a))
            case "cos":
                return times(da, emit("negate", emit("sin", a)))
            case "exp":
                return times(da, value)
            case "exp2":
                return times(da, times(value, math.log(2)))
            case "log":
                return over(da, a)
            case "log2":
                return over(times(da, 1 / math.log(2)), a)
            case "pow":
                return emit(
                    "add",
                    times(da, over(times(b, value), a)),
                    times(db, times(value, emit("log", a))),
                )
        assert op == "atan2", op
        turn = emit("subtract", times(b, da), times(a, db))
        return over(turn, emit("add", times(a, a), times(b, b)))

    def loop(self, node: ExprNode, args: list[_Dual]) -> list[_Dual]:
        """The loop carries the slopes of its float state beside the values."""
        count = len(node.attr.state)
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
            return pack(self.run(node.attr.graph, [self.fixed(counter), *unpack(state), *captures]))

        is_branch = node.attr.is_branch
        return unpack(self.emit.loop(args[0].value, pack(initial), one_pass, is_branch=is_branch))
