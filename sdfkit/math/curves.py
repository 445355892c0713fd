"""Splines, by de Casteljau's repeated lerp. A tangent is the derivative with respect to t."""

from ..formula import function
from ..lang.hints import Float, Vec
from .interpolation import lerp


@function
def bezier_quadratic(a: Vec, b: Vec, c: Vec, t: Float) -> Vec:
    """The point at t on the Bezier curve from a to c with control point b.

    It extrapolates beyond 0 and 1.
    """
    return lerp(lerp(a, b, t), lerp(b, c, t), t)


@function
def bezier_quadratic_tangent(a: Vec, b: Vec, c: Vec, t: Float) -> Vec:
    """The derivative of `bezier_quadratic` by t. It is zero where the curve comes to rest."""
    return 2 * lerp(b - a, c - b, t)


@function
def bezier_cubic(a: Vec, b: Vec, c: Vec, d: Vec, t: Float) -> Vec:
    """The point at t on the Bezier curve from a to d with control points b and c.

    It extrapolates beyond 0 and 1.
    """
    return lerp(bezier_quadratic(a, b, c, t), bezier_quadratic(b, c, d, t), t)


@function
def bezier_cubic_tangent(a: Vec, b: Vec, c: Vec, d: Vec, t: Float) -> Vec:
    """The derivative of `bezier_cubic` by t. It is zero where the curve comes to rest."""
    return 3 * bezier_quadratic(b - a, c - b, d - c, t)


@function
def hermite(a: Vec, a_velocity: Vec, b: Vec, b_velocity: Vec, t: Float) -> Vec:
    """The point at t on the cubic that leaves a and reaches b with these velocities."""
    return bezier_cubic(a, a + a_velocity / 3, b - b_velocity / 3, b, t)


@function
def catmull_rom(before: Vec, a: Vec, b: Vec, after: Vec, t: Float) -> Vec:
    """The uniform Catmull-Rom spline, from a at t = 0 to b at t = 1. Points may coincide."""
    return hermite(a, (b - before) / 2, b, (after - a) / 2, t)


@function
def catmull_rom_tangent(before: Vec, a: Vec, b: Vec, after: Vec, t: Float) -> Vec:
    """The derivative of `catmull_rom` by t. It is zero where the curve comes to rest."""
    return bezier_cubic_tangent(a, a + (b - before) / 6, b - (after - a) / 6, b, t)
