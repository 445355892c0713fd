"""The functions that shading languages have built in, with every edge defined."""

import math
from functools import partial

from ..formula import define, function
from ..lang import build, guarded
from ..lang.hints import Bool, Factor, Floats
from ..lang.opcodes import CONSTANT, Op
from ..lang.value import Value, as_value, raw

_inline = partial(define, inline=True)
_folding = partial(_inline, folds=True)
_builtin = partial(define, builtin=True)

_BELOW_EVERY_LOG = -750.0  # the smallest float64 has the logarithm -744.4
_SERIES_LIMIT = 0.25  # nearer to 0 than this, exp(x) - exp(-x) would lose digits


@_inline
def where(condition: Bool, if_true: Floats, if_false: Floats) -> Floats:
    """if_true where condition holds, else if_false, for each component.

    Both sides are computed, and a NaN on the side that is not chosen does no harm.
    """
    return Value(build.select(condition, if_true, if_false))


@_inline
def to_float(x: Floats) -> Floats:
    """An integer or a bool as a float."""
    return Value(build.convert(build.as_node(x), "float"))


@_inline
def to_int(x: Floats) -> Floats:
    """x as an int, rounded toward 0.

    Beyond 32 bits the result is unspecified. A uint keeps its bits.
    """
    return Value(build.convert(build.as_node(build.as_bits(x, "int"), "int"), "int"))


@_inline
def to_uint(x: Floats) -> Floats:
    """Like `to_int`, then the same bits without a sign: -1 becomes 2**32 - 1."""
    node = build.as_node(build.as_bits(x, "uint"), "uint")
    unsigned = Value(build.convert(node, "uint"))
    return (
        where(Value(node) < 0, to_uint(to_int(x)), unsigned)
        if node.type.kind == "float"
        else unsigned
    )


@_inline
def absolute(x: Floats) -> Floats:
    """|x|. Its slope at 0 is 1."""
    return abs(as_value(x))


@_folding
def minimum(a: Floats, b: Floats) -> Floats:
    """The smallest of two or more values, for each component."""
    return raw(Op.MIN, a, b)


@_folding
def maximum(a: Floats, b: Floats) -> Floats:
    """The largest of two or more values, for each component."""
    return raw(Op.MAX, a, b)


@partial(_builtin, name="clamp")
def _clamp(x: Floats, low: Factor, high: Factor) -> Floats:
    return minimum(maximum(x, low), high)


@_inline
def clamp(x: Floats, low: Factor, high: Factor) -> Floats:
    """x, limited to the range from low to high. Where low is above high the result is high."""
    value, lower, upper = build.unify([x, low, high])
    is_ordered = lower.op is upper.op is CONSTANT and max(lower.numbers) <= min(upper.numbers)
    if is_ordered and value.type.kind == "float":  # GLSL's clamp is undefined for low > high
        return _clamp(x, low, high)
    return minimum(maximum(x, low), high)


@_inline
def saturate(x: Floats) -> Floats:
    """x, clamped from 0 to 1."""
    return clamp(x, 0, 1)


@_inline
def safe_divide(a: Floats, b: Factor) -> Floats:
    """a / b, or 0 where b is 0."""
    divisor = as_value(b)
    return where(divisor == 0, 0, a / divisor)


@_builtin
def sign(x: Floats) -> Floats:
    """-1 where x is negative, 1 where it is positive, and 0 at 0."""
    return to_float(x > 0) - to_float(x < 0)


@_builtin
def step(edge: Factor, x: Floats) -> Floats:
    """0 below the edge, and 1 from the edge on."""
    return to_float(x >= edge)


@_inline
def floor(x: Floats) -> Floats:
    """Rounds down."""
    return raw(Op.FLOOR, x)


@_builtin
def ceil(x: Floats) -> Floats:
    """Rounds up."""
    return -floor(-x)


@_inline
def rint(x: Floats) -> Floats:
    """Rounds to the nearest whole number, and halves to the even one."""
    return raw(Op.ROUND, x)


@_builtin
def trunc(x: Floats) -> Floats:
    """Rounds toward 0."""
    return where(x < 0, ceil(x), floor(x))


@_builtin
def fract(x: Floats) -> Floats:
    """x - floor(x)."""
    return x - floor(x)


@_inline
def mod(x: Floats, y: Factor) -> Floats:
    """x - y * (x // y): the remainder of x / y, with the sign of y. Where y is 0 it is x."""
    return guarded.remainder(x, y)


@_builtin
def radians(degrees: Floats) -> Floats:
    """Degrees as radians."""
    return degrees * (math.pi / 180)


@_builtin
def degrees(radians: Floats) -> Floats:
    """Radians as degrees."""
    return radians * (180 / math.pi)


@_inline
def sqrt(x: Floats) -> Floats:
    """The square root. At 0 and below, the result and its slope are 0."""
    return raw(Op.SQRT, maximum(x, 0))


@_inline
def power(x: Floats, y: Floats) -> Floats:
    """x to the power y. A negative x counts as 0 unless y is whole. 0 to the power 0 is 1."""
    return guarded.power(x, y)


@_inline
def exp(x: Floats) -> Floats:
    """e to the power x."""
    return raw(Op.EXP, x)


@_inline
def exp2(x: Floats) -> Floats:
    """2 to the power x."""
    return raw(Op.EXP2, x)


@function
def log(x: Floats) -> Floats:
    """The natural logarithm. At 0 and below it is -750, lower than that of any positive float."""
    return where(x <= 0, _BELOW_EVERY_LOG, raw(Op.LOG, x))


@function
def log2(x: Floats) -> Floats:
    """The logarithm to base 2.

    At 0 and below it is -1500, lower than that of any positive float.
    """
    return where(x <= 0, 2 * _BELOW_EVERY_LOG, raw(Op.LOG2, x))


@_inline
def sin(x: Floats) -> Floats:
    """The sine."""
    return raw(Op.SIN, x)


@_inline
def cos(x: Floats) -> Floats:
    """The cosine."""
    return raw(Op.COS, x)


@_builtin
def tan(x: Floats) -> Floats:
    """The tangent."""
    return sin(x) / cos(x)


@function
def atan2(y: Floats, x: Floats) -> Floats:
    """The angle of the point (x, y), above -pi and up to pi. At the origin it is 0."""
    on_axis = where(x < 0, math.pi, 0) + safe_divide(y, x)  # y / x is 0, but has the right slope
    return where(y == 0, on_axis, raw(Op.ATAN2, y, x))


@_builtin
def atan(x: Floats) -> Floats:
    """The inverse tangent."""
    return raw(Op.ATAN2, x, 1)


atan.evaluator.function.advice = "For GLSL's atan(y, x) write sk.atan2(y, x)"


@function
def asin(x: Floats) -> Floats:
    """The inverse sine. x is clamped from -1 to 1, and at those ends the slope is 0."""
    return raw(Op.ATAN2, x, sqrt((1 - x) * (1 + x)))


@function
def acos(x: Floats) -> Floats:
    """The inverse cosine. x is clamped from -1 to 1, and at those ends the slope is 0."""
    return atan2(sqrt((1 - x) * (1 + x)), x)


@function
def sinh(x: Floats) -> Floats:
    """The hyperbolic sine."""
    square, series = x * x, as_value(1)
    for n in range(12, 0, -2):
        series = 1 + square * series / (n * (n + 1))
    return where(abs(x) < _SERIES_LIMIT, x * series, (exp(x) - exp(-x)) / 2)


@_builtin
def cosh(x: Floats) -> Floats:
    """The hyperbolic cosine."""
    return (exp(x) + exp(-x)) / 2


@function
def tanh(x: Floats) -> Floats:
    """The hyperbolic tangent. It never overflows."""
    bounded = clamp(x, -20, 20)
    return sinh(bounded) / cosh(bounded)


@function
def asinh(x: Floats) -> Floats:
    """The inverse hyperbolic sine."""
    root = sqrt(x * x + 1)
    rough = log(abs(x) + root)
    refined = rough - (sinh(rough) - abs(x)) / root  # a Newton step restores the digits near 0
    return where(x < 0, -refined, refined)


@function
def acosh(x: Floats) -> Floats:
    """The inverse hyperbolic cosine. At 1 and below, the result and its slope are 0."""
    return asinh(sqrt(maximum(x - 1, 0) * (x + 1)))


@function
def atanh(x: Floats) -> Floats:
    """The inverse hyperbolic tangent. From -1 and 1 outward it stays at about -21 and 21."""
    return asinh(clamp(x, -1, 1) / sqrt(maximum((1 - x) * (1 + x), 1e-18)))
