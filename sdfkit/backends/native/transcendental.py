"""sin, exp and the like as vector code. LLVM alone would call the C library once for each lane.

Each function reduces its argument to a short interval, where a Taylor series reaches full
precision. The reduction is Cody and Waite's: in x - n * c, the constant c is split into parts whose
products with the integer n are exact.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from ...lang.opcodes import Op
from .ir import IRVector


class _FloatFormat(NamedTuple):
    integer: str  # the LLVM integer type of the same width
    mantissa_bits: int
    bias: int  # of the exponent
    # The number of terms of each series that this precision needs.
    sine_terms: int
    exp_terms: int
    log_terms: int
    atan_terms: int


_FORMATS = {
    "float": _FloatFormat("i32", 23, 127, 5, 8, 5, 9),
    "double": _FloatFormat("i64", 52, 1023, 9, 14, 11, 21),
}


def _split(value: float, bits: int) -> tuple[float, float]:
    """`value` as a head with `bits` binary places, and the remainder.

    The head is so short that its product with a moderate integer is exact.
    """
    head = math.floor(value * 2**bits) / 2**bits
    return head, value - head


_PI_HEAD, _PI_REST = _split(math.pi / 2, 22)
# The last part is the rounding error of math.pi / 2, which is what cos(math.pi / 2) computes.
_HALF_PI_PARTS = (_PI_HEAD, *_split(_PI_REST, 44), math.cos(math.pi / 2))
_LN2_PARTS = _split(math.log(2), 12)
_LN2_ROUNDING = 2.3190468138462996e-17  # the rounding error of math.log(2)


def _polynomial(x: IRVector, coefficient: Callable[[int], float], terms: int) -> IRVector:
    """The sum of coefficient(n) * x**n for n below `terms`, by Horner's rule."""
    total = x.like(coefficient(terms - 1))
    for power in reversed(range(terms - 1)):
        total = total.intrinsic("fmuladd", x, coefficient(power))
    return total


def _integer_bits(whole: IRVector) -> IRVector:
    """Integers whose low bits hold the values of small whole floats.

    Adding 1.5 * 2**mantissa_bits moves a value into the low bits of the mantissa. Unlike `fptosi`,
    that is defined for NaN.
    """
    form = _FORMATS[whole.element]
    return (whole + 1.5 * 2.0**form.mantissa_bits).cast("bitcast", form.integer)


def _sine(x: IRVector, quarter_turns: int) -> IRVector:
    """sin(x + quarter_turns * pi / 2).

    The reduction is in double precision, so it is accurate for x up to 1e9.
    """
    rest = x.cast("fpext", "double")
    turns = (rest * (2 / math.pi)).intrinsic("rint")
    for part in _HALF_PI_PARTS if x.element == "double" else (_PI_HEAD, _PI_REST):
        rest = turns.intrinsic("fmuladd", -part, rest)
    angle = rest.cast("fptrunc", x.element).clamp(-0.8, 0.8)  # just over pi / 4, even for huge x
    quadrant = _integer_bits(turns).cast("trunc", "i32") + quarter_turns
    square, terms = angle * angle, _FORMATS[x.element].sine_terms
    sine = angle * _polynomial(square, lambda n: (-1) ** n / math.factorial(2 * n + 1), terms)
    cosine = _polynomial(square, lambda n: (-1) ** n / math.factorial(2 * n), terms)
    value = ((quadrant & 1) > 0).select(cosine, sine)
    return ((quadrant & 2) > 0).select(-value, value)


def _scaled_exp(rest: IRVector, exponent: IRVector) -> IRVector:
    """exp(rest) * 2**exponent.

    The power is applied in two halves, so that the result overflows and underflows where it should.
    """
    form = _FORMATS[rest.element]
    value = _polynomial(rest, lambda n: 1 / math.factorial(n), form.exp_terms)
    half = (exponent * 0.5).intrinsic("floor")
    for part in (half, exponent - half):
        bits = _integer_bits(part + form.bias).binary("shl", form.mantissa_bits)
        value = value * bits.cast("bitcast", rest.element)
    return value


def exp(x: IRVector) -> IRVector:
    limit = _FORMATS[x.element].bias
    rest = x.clamp(-limit, limit)
    exponent = (rest * (1 / math.log(2))).intrinsic("rint")
    for part in (_LN2_PARTS[0], _LN2_PARTS[1] + _LN2_ROUNDING):
        rest = exponent.intrinsic("fmuladd", -part, rest)
    return _scaled_exp(rest, exponent)


def exp2(x: IRVector) -> IRVector:
    limit = 1.5 * _FORMATS[x.element].bias
    bounded = x.clamp(-limit, limit)
    exponent = bounded.intrinsic("rint")
    return _scaled_exp((bounded - exponent) * math.log(2), exponent)


def _logarithm(x: IRVector, log_of_two: float) -> IRVector:
    """The logarithm of a positive x, to the base in which log(2) is `log_of_two`."""
    form = _FORMATS[x.element]
    is_subnormal = x < 2.0 ** (1 - form.bias)
    bits = is_subnormal.select(x * 2.0**64, x).cast("bitcast", form.integer)
    # Subtracting the bits of sqrt(1/2) picks the exponent that leaves a mantissa from sqrt(1/2) to
    # sqrt(2). Then log(m) = 2 atanh((m - 1) / (m + 1)) converges quickly.
    start = ((form.bias - 1) << form.mantissa_bits) + int((2**0.5 - 1) * 2**form.mantissa_bits)
    whole = (bits - start).binary("ashr", form.mantissa_bits)
    mantissa = (bits - whole.binary("shl", form.mantissa_bits)).cast("bitcast", x.element)
    exponent = whole.cast("trunc", "i32").cast("sitofp", x.element)
    exponent -= is_subnormal.select(x.like(64), 0)
    ratio = (mantissa - 1) / (mantissa + 1)
    scale = log_of_two / math.log(2)
    fraction = ratio * _polynomial(ratio * ratio, lambda n: scale * 2 / (2 * n + 1), form.log_terms)
    return (x < math.inf).select(exponent.intrinsic("fmuladd", log_of_two, fraction), x)


def atan2(y: IRVector, x: IRVector) -> IRVector:
    width, height = abs(x), abs(y)
    is_steep = height > width
    small, large = is_steep.select(width, height), is_steep.select(height, width)
    is_far = small > large * math.tan(math.pi / 8)  # if so, measure from the diagonal
    ratio = is_far.select(small - large, small) / is_far.select(small + large, large)
    terms = _FORMATS[x.element].atan_terms
    angle = ratio * _polynomial(ratio * ratio, lambda n: (-1) ** n / (2 * n + 1), terms)
    angle = is_far.select(angle + math.pi / 4, angle)
    angle = is_steep.select(x.like(math.pi / 2) - angle, angle)
    angle = (x < 0).select(x.like(math.pi) - angle, angle)
    return (y < 0).select(-angle, angle)


FUNCTIONS: dict[Op, Callable[..., IRVector]] = {
    Op.SIN: lambda x: _sine(x, 0),
    Op.COS: lambda x: _sine(x, 1),
    Op.EXP: exp,
    Op.EXP2: exp2,
    Op.LOG: lambda x: _logarithm(x, math.log(2)),
    Op.LOG2: lambda x: _logarithm(x, 1),
    Op.POW: lambda x, y: exp2(y * _logarithm(x, 1)),
    Op.ATAN2: atan2,
}
