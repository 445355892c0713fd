"""Forward-mode automatic differentiation, from one graph of scalars to another.

Each value x becomes a dual number (x, dx), with one tangent dx for each component of the argument.
The chain rule gives the tangent of y = f(a, b) as dy = df/da * da + df/db * db.

At a kink the derivative is that of one side, so that a distance keeps a slope of 1 on its ridges.
Where it would be infinite, as for `sqrt` at 0, it is 0. So is one that overflow has made NaN.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from . import build
from .flatten import flatten_call
from .graph import ExprNode
from .opcodes import CONSTANT, READ, Op
from .scalars import GraphTransform, is_number
from .types import FLOAT
from .value import Value, as_value, raw

ZERO_DERIVATIVE = frozenset(
    {
        CONSTANT,
        Op.FLOOR,
        Op.ROUND,
        Op.CONVERT,
        Op.DETACH,
        Op.STATIONARY,
        Op.MIDPOINT,
        Op.DFDX,
        Op.DFDY,
    }
)

Emit = Callable[..., ExprNode]  # makes the node for an opcode and its operands


class Dual(NamedTuple):
    value: ExprNode
    tangents: tuple[ExprNode, ...]  # the partial derivative by each component of the argument


def value_and_gradient(formula: Callable[[Any], Any], at: Any) -> tuple[Value, Value]:
    """The float `formula(at)`, and its derivative by each component of `at`.

    Both are symbolic, for use inside a formula.
    """
    point = as_value(at).node
    graph, captures = flatten_call(formula, point.type)
    own = build.components(point)
    transform = Differentiator(len(own))
    seeded = [
        Dual(node, tuple(transform.emit.constant(float(node is other)) for other in own))
        for node in own
    ]
    [result] = transform.run(graph, [*seeded, *map(transform.constant, captures)])
    emit = transform.emit
    # A tangent differs from itself only if it is NaN.
    tangents = [emit(Op.SELECT, emit(Op.EQUAL, each, each), each, 0) for each in result.tangents]
    return Value(result.value), Value(build.construct(point.type, tangents))


def with_gradient(value: Value, gradient: Sequence[Value], at: Value) -> Value:
    """`value`, with this derivative by `at`. It is for results that cannot be differentiated."""
    change = at - raw(Op.DETACH, at)  # 0, with the tangents of `at`
    return sum((slope * part for slope, part in zip(gradient, change, strict=True)), value)


def stationary(x: Any) -> Value:
    """x, where the result is stationary in it, as a distance is in its nearest point.

    A first derivative skips it, by the envelope theorem. A derivative of that derivative, such as
    a normal's by a Param, does not.
    """
    return raw(Op.STATIONARY, x)


class Differentiator(GraphTransform[Dual]):
    def __init__(self, directions: int) -> None:
        super().__init__()
        self.zero_tangents = (self.emit.constant(0.0),) * directions

    def constant(self, node: ExprNode) -> Dual:
        """The dual number of a value that does not depend on the argument."""
        return Dual(node, self.zero_tangents)

    def step(self, node: ExprNode, args: list[Dual]) -> Dual:
        values = tuple(arg.value for arg in args)
        value = values[0] if node.op is Op.STATIONARY else self.rebuild(node, values)
        if node.type != FLOAT or node.op is READ or node.op in ZERO_DERIVATIVE:
            return self.constant(value)
        return Dual(
            value,
            tuple(
                tangents[0]
                if all(is_number(tangent, 0) for tangent in tangents)
                else chain_rule(self.emit, node.op, value, values, tangents)
                for tangents in zip(*(arg.tangents for arg in args), strict=True)
            ),
        )

    def invoke(self, node: ExprNode, args: list[Dual]) -> list[Dual]:
        return list(map(self.constant, self.emit.invoke(node, [arg.value for arg in args])))

    def loop(self, node: ExprNode, args: list[Dual]) -> list[Dual]:
        """Differentiates a loop by adding the tangents of its float state to that state."""
        trip_count, initial, captures = node.loop.split_args(args)
        has_tangents = not all(is_number(tangent, 0) for arg in args for tangent in arg.tangents)

        def carries(value: ExprNode) -> bool:
            return has_tangents and value.type == FLOAT

        def pack(duals: Sequence[Dual]) -> list[ExprNode]:
            return [
                part
                for value, tangents in duals
                for part in ((value, *tangents) if carries(value) else (value,))
            ]

        def unpack(nodes: Sequence[ExprNode]) -> list[Dual]:
            rest = iter(nodes)
            return [
                Dual(
                    value,
                    tuple(next(rest) for _ in self.zero_tangents)
                    if carries(value)
                    else self.zero_tangents,
                )
                for value in rest
            ]

        def iteration(counter: ExprNode, state: list[ExprNode]) -> list[ExprNode]:
            return pack(
                self.run(node.loop.graph, [self.constant(counter), *unpack(state), *captures])
            )

        return unpack(self.emit.loop(trip_count.value, pack(initial), iteration, *node.loop.kind))


def chain_rule(
    emit: Emit, op: Op, value: ExprNode, args: Sequence[ExprNode], tangents: Sequence[ExprNode]
) -> ExprNode:
    """The tangent of `value = op(*args)`, from those of its arguments: JAX's JVP rule."""
    (a, b), (da, db) = (args[0], args[-1]), (tangents[0], tangents[-1])

    def times(x: ExprNode | float, y: ExprNode | float) -> ExprNode:
        return emit(Op.MULTIPLY, x, y)

    def over(x: ExprNode | float, positive: ExprNode) -> ExprNode:
        """x / positive, or 0 where the divisor is not positive."""
        return emit(Op.SELECT, emit(Op.GREATER, positive, 0), emit(Op.DIVIDE, x, positive), 0)

    match op:
        case Op.ADD | Op.SUBTRACT | Op.NEGATE:
            return emit(op, *tangents)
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
            return emit(Op.SELECT, a, tangents[1], db)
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
    numerator = emit(Op.SUBTRACT, times(b, da), times(a, db))
    return over(numerator, emit(Op.ADD, times(a, a), times(b, b)))
