"""Blends between values, and maps from one range to another."""

import math

from ..formula import function
from ..lang.hints import Count, Factor, Floats
from .elementary import (
    ceil,
    clamp,
    exp,
    log,
    maximum,
    minimum,
    mod,
    rint,
    safe_divide,
    saturate,
    sign,
    step,
    where,
)


@function
def lerp(a: Floats, b: Floats, t: Factor) -> Floats:
    """Blends linearly from a, exactly at t = 0, to b, exactly at t = 1, and extrapolates."""
    return (1 - t) * a + t * b


@function
def lerp_clamped(a: Floats, b: Floats, t: Factor) -> Floats:
    """`lerp` with t clamped from 0 to 1."""
    return lerp(a, b, saturate(t))


@function
def inverse_lerp(a: Factor, b: Factor, value: Floats) -> Floats:
    """The t at which `lerp(a, b, t)` gives value. Where a == b the result is 0."""
    return safe_divide(value - a, b - a)


@function
def inverse_lerp_clamped(a: Factor, b: Factor, value: Floats) -> Floats:
    """`inverse_lerp`, clamped from 0 to 1."""
    return saturate(inverse_lerp(a, b, value))


@function
def remap(
    in_min: Factor, in_max: Factor, out_min: Floats, out_max: Floats, value: Factor
) -> Floats:
    """Maps value linearly from one range to another. Where in_min == in_max it gives out_min."""
    return lerp(out_min, out_max, inverse_lerp(in_min, in_max, value))


@function
def remap_clamped(
    in_min: Factor, in_max: Factor, out_min: Floats, out_max: Floats, value: Factor
) -> Floats:
    """`remap`, clamped between out_min and out_max. Either range may run downward."""
    return lerp(out_min, out_max, inverse_lerp_clamped(in_min, in_max, value))


@function
def smoothstep(edge0: Factor, edge1: Factor, x: Floats) -> Floats:
    """Eases from 0 at edge0 to 1 at edge1, which may be the lower. Equal edges make a `step`."""
    t = where(edge0 == edge1, step(edge0, x), inverse_lerp_clamped(edge0, edge1, x))
    return t * t * (3 - 2 * t)


@function
def wrap_angle(angle: Floats) -> Floats:
    """The equivalent angle above -pi and up to pi."""
    return angle - math.tau * ceil(angle / math.tau - 0.5)


@function
def delta_angle(a: Floats, b: Floats) -> Floats:
    """The shortest turn from a to b. A half turn is +pi."""
    return wrap_angle(b - a)


@function
def lerp_angle(a: Floats, b: Floats, t: Factor) -> Floats:
    """Turns from a toward b the short way, not wrapped. A half turn goes counter-clockwise."""
    return a + delta_angle(a, b) * t


@function
def smooth_min(a: Floats, b: Floats, k: Factor) -> Floats:
    """The minimum of a and b, rounded off where they are within k. With k = 0 it is min."""
    overlap = maximum(k - abs(b - a), 0)
    return minimum(a, b) - overlap * overlap * (0.25 / maximum(k, 1e-30))


@function
def smooth_max(a: Floats, b: Floats, k: Factor) -> Floats:
    """The maximum of a and b, rounded off where they are within k. With k = 0 it is max."""
    return -smooth_min(-a, -b, k)


@function
def chamfer_min(a: Floats, b: Floats, k: Factor) -> Floats:
    """The minimum of a and b, bevelled where they are within k. With k = 0 it is min."""
    return minimum(minimum(a, b), (a + b - k) / 2)


@function
def stairs_min(a: Floats, b: Floats, k: Factor, steps: Count) -> Floats:
    """The minimum of a and b, with steps where they are within k. With k = 0 it is min."""
    rise = k / (steps + 1)
    height = rise * clamp(rint(safe_divide(a - b + k, 2 * rise)), 1, steps)
    return minimum(minimum(a, b), maximum(a - height, b - (k - height)))


@function
def smootherstep(edge0: Factor, edge1: Factor, x: Floats) -> Floats:
    """Like `smoothstep`, and its second derivative is 0 at the edges too."""
    t = where(edge0 == edge1, step(edge0, x), inverse_lerp_clamped(edge0, edge1, x))
    return t * t * t * (10 + t * (6 * t - 15))


@function
def exp_lerp(a: Floats, b: Floats, t: Factor) -> Floats:
    """Blends from a to b by equal ratios, as for zoom or pitch.

    Unless a and b have the same sign, it gives `lerp`. It stops growing at a ratio of e**60.
    """
    nearer = where(t < 0.5, a, b)  # so that both ends are exact
    growth = clamp((log(abs(b)) - log(abs(a))) * where(t < 0.5, t, t - 1), -60, 60)
    return where(sign(a) * sign(b) > 0, nearer * exp(growth), lerp(a, b, t))


@function
def inverse_exp_lerp(a: Factor, b: Factor, value: Floats) -> Floats:
    """The t at which `exp_lerp(a, b, t)` gives value.

    Unless all three have the same sign, it gives `inverse_lerp`.
    """
    by_ratio = inverse_lerp(log(abs(a)), log(abs(b)), log(abs(value)))
    has_one_sign = (sign(a) * sign(b) > 0) & (sign(a) * sign(value) > 0)
    return where(has_one_sign, by_ratio, inverse_lerp(a, b, value))


@function
def wrap(low: Factor, high: Factor, x: Floats) -> Floats:
    """x, wrapped into the range from low up to high. Where low == high the result is low."""
    return where(low == high, low, low + mod(x - low, high - low))


@function
def ping_pong(x: Floats, length: Factor) -> Floats:
    """A triangle wave in x, which rises from 0 to length and back. With length 0 it is 0."""
    return abs(wrap(-length, length, x))
