"""Short forms of `**`, `//` and `%`, for a literal on the right that rules out the edge cases."""

import math

from ...lang import guarded
from ...lang.function import FormulaTracer
from ...lang.graph import ExprNode, Routine
from ...lang.opcodes import CONSTANT, Op
from ...lang.types import Type
from .simplify import GraphSimplifier, Nodes


def without_guards(
    builder: GraphSimplifier, routine: Routine, type: Type, args: Nodes
) -> ExprNode | None:
    """A shorter expression for this call, if it is of such an operator."""
    if len(args) != 2 or args[0].type != type or args[1].op is not CONSTANT:
        return None
    x, y = args
    types = tuple(each.type for each in routine.graph.arguments)

    def calls(operator: FormulaTracer) -> bool:
        is_named_so = routine.name == operator.name
        return is_named_so and routine.graph is operator.trace(types).graph

    def apply(op: Op, *operands: ExprNode) -> ExprNode:
        return builder.make(op, type, operands)

    def literal(number: float) -> ExprNode:
        return builder.constant(type.scalar, [number])

    if calls(guarded.float_power) and all(each > 0 and each % 1 > 0 for each in y.numbers):
        return apply(Op.POW, apply(Op.MAX, x, literal(0.0)), y)
    if len(set(y.numbers)) > 1:
        return None
    mantissa, exponent = math.frexp(y.numbers[0])
    # Only a division by 1, 2, 4... neither rounds nor overflows.
    if mantissa != 0.5 or exponent < 1:
        return None
    if calls(guarded.integer_quotient):
        return apply(Op.SHIFT_RIGHT, x, literal(exponent - 1))
    if calls(guarded.float_quotient):
        return apply(Op.FLOOR, apply(Op.DIVIDE, x, y))
    if not calls(guarded.any_remainder):
        return None
    if type.kind != "float":
        return apply(Op.AND, x, literal(y.numbers[0] - 1))
    return apply(Op.SUBTRACT, x, apply(Op.MULTIPLY, y, apply(Op.FLOOR, apply(Op.DIVIDE, x, y))))
