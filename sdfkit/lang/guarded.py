"""The operators `**`, `//`, `%`, `<<` and `>>`, defined for all operands.

GLSL, LLVM and Python each leave these undefined somewhere, or disagree. So they are written here as
formulas that test for the edge cases, and no back end needs a special case.
"""

import math
from functools import partial
from typing import Any

from . import build
from .build import Operand
from .function import FormulaTracer
from .hints import Factor, Floats
from .opcodes import Op
from .types import ScalarKind
from .value import Value, as_value, raw

_LARGEST_MULTIPLIED_POWER = 16  # a literal integer power up to this becomes multiplications


def _where(condition: Operand, if_true: Operand, if_false: Operand) -> Value:
    return Value(build.select(condition, if_true, if_false))


def _as(kind: ScalarKind, value: Value) -> Value:
    return Value(build.convert(value.node, kind))


@partial(FormulaTracer, name="pow")
def float_power(x: Floats, y: Floats) -> Floats:
    """x to the power y. A negative x counts as 0 unless y is a whole number."""
    magnitude = raw(Op.POW, abs(x), y)
    is_odd = y - 2 * raw(Op.FLOOR, y / 2) == 1
    is_real = (x > 0) | ((x < 0) & (raw(Op.FLOOR, y) == y))
    at_zero = _where(y == 1, x, _where(y > 0, 0, _where(y == 0, 1, math.inf)))
    return _where(is_real, _where((x < 0) & is_odd, -magnitude, magnitude), at_zero)


def power(x: Operand, y: Operand) -> Value:
    """`x ** y`. A small literal integer y uses exponentiation by squaring."""
    if not (isinstance(y, int | float) and abs(y) <= _LARGEST_MULTIPLIED_POWER and y == int(y)):
        return float_power(x, y)
    base = as_value(x)
    if y < 0:
        return 1 / power(_as("float", base), -y)
    if y < 2:
        return base if y else Value(build.coerce(1, base.type, "a power"))
    half = power(base, y // 2)
    return half * half * base if y % 2 else half * half


@partial(FormulaTracer, name="floor_divide")
def integer_quotient(a: Value, b: Value) -> Value:
    """a / b rounded down, as in Python. Division by 0 gives 0."""
    size, step = _as("uint", abs(a)), _as("uint", abs(b))
    quotient = raw(Op.QUOTIENT, size, raw(Op.MAX, step, 1))
    if a.type.kind == "uint":
        return _where(b == 0, 0, quotient)
    rounded_up = quotient + _as("uint", quotient * step != size)
    signed = _where((a < 0) ^ (b < 0), -_as("int", rounded_up), _as("int", quotient))
    return _where(b == 0, 0, signed)


@partial(FormulaTracer, name="floor_divide")
def float_quotient(a: Floats, b: Factor) -> Floats:
    """a / b rounded down. Division by 0 gives 0."""
    low = raw(Op.FLOOR, a / b)
    # The division rounds, twice on a GPU, and so may end on the wrong side of a whole number.
    is_short = (low + 1) * b == a
    is_over = _left_over(a, b, low) * b < 0
    return _where(b == 0, 0, _where(is_short, low + 1, _where(is_over, low - 1, low)))


def _left_over(a: Value, b: Value, times: Value) -> Value:
    """a - b * times, in which an infinite b times 0 is 0."""
    return a - _where(times == 0, 0, b * times)


def floor_divide(a: Operand, b: Operand) -> Value:
    left, right = map(Value, build.unify([a, b]))
    is_integer = left.type.kind in ("int", "uint")
    return (integer_quotient if is_integer else float_quotient)(left, right)


@partial(FormulaTracer, name="mod")
def any_remainder(x: Value, y: Value) -> Value:
    """The remainder of x / y, with the sign of y. Where y is 0 it is x."""
    return _left_over(x, y, x // y) if x.type.kind == "float" else x - y * (x // y)


def remainder(x: Operand, y: Operand) -> Value:
    return any_remainder(*build.unify([x, y]))


def _shift(op: Op, value: Operand, count: Any) -> Value:
    """A shift whose count is taken modulo 32. The result has the scalar kind of `value`."""
    node = build.as_node(value, build.as_node(count, "int").type.kind)
    masked = (
        count & 31 if isinstance(count, int) else build.convert((count & 31).node, node.type.kind)
    )
    return raw(op, node, masked)


shift_left = partial(_shift, Op.SHIFT_LEFT)
shift_right = partial(_shift, Op.SHIFT_RIGHT)
