"""Normals for shading, which are averaged over a part of a pixel."""

import math
from collections.abc import Callable
from functools import partial

from ...lang.control import branch, loop
from ...lang.hints import Bool, Float, Int, Vec3
from ...math.construct import vec3
from ...math.elementary import clamp, cos, maximum, sin, to_float, where
from ...math.matrices import orthonormal_basis
from ...math.vectors import length, max_component, normalize, normalize_or

_MIN_SLOPE = 0.05  # a field that is flatter at its surface counts as flat

_STENCIL = 0.1  # of a pixel, so that the corners lie within a ray's tolerance of the point
_RING = 0.4  # of a pixel: the radius on which the surface is located
_BRACKET = 2  # pixels above and below the point, between which it is looked for
_BISECTIONS = 10  # these locate it to a hundredth of the ring's radius


def _above_rounding(step: Float, p: Vec3) -> Float:
    return maximum(step, max_component(abs(p)) * 2e-5)  # well above that of float32


def estimate_normal(distance: Callable[[Vec3], Float], p: Vec3, pixel: Float) -> tuple[Vec3, Float]:
    """The normal and the gradient's length, by finite differences on a tetrahedron's corners."""
    step = _above_rounding(pixel * _STENCIL, p)

    def add_corner(i: Int, gradient: Vec3) -> Vec3:
        corner = to_float(vec3((i == 0) | (i == 3), i >= 2, (i & 1) == 1)) * 2 - 1
        return gradient + corner * distance(p + corner * step)

    gradient = loop(4, add_corner, vec3(0)) / (4 * step)
    return normalize_or(gradient, (0, 1, 0)), clamp(length(gradient), _MIN_SLOPE, 1)


def shallow_normal(distance: Callable[[Vec3], Float], p: Vec3, pixel: Float) -> tuple[Vec3, Float]:
    """Like `estimate_normal`, for a field whose gradient may vanish on the surface.

    The gradient beside such a place points elsewhere, and only the field's sign tells the shape.
    A guess is still needed, and if the first fails, a second comes from samples farther apart.
    """

    def attempt(i: Int, normal: Vec3, slope: Float, is_done: Bool) -> tuple[Vec3, Float, Bool]:
        guess, steepness = estimate_normal(
            distance, p, where(i == 0, 1, _BRACKET / _STENCIL) * pixel
        )
        normal, slope = where(i == 0, guess, normal), where(i == 0, steepness, slope)
        from_signs = partial(_normal_from_signs, distance, p, guess, pixel)
        better, is_done = branch(slope <= _MIN_SLOPE, from_signs, normal, True)
        return where(is_done, better, normal), slope, is_done

    normal, slope, _ = loop(2, attempt, vec3(0), 0, False, until=lambda n, s, is_done: is_done)
    return normal, slope


def _normal_from_signs(
    distance: Callable[[Vec3], Float], p: Vec3, guess: Vec3, pixel: Float
) -> tuple[Vec3, Bool]:
    """The normal of the plane through three points of the surface, and whether they were found."""
    pixel = _above_rounding(pixel, p)

    def add_point(i: Int, tilt: Vec3, is_found: Bool) -> tuple[Vec3, Bool]:
        angle = to_float(i) * (math.tau / 3)
        outward = orthonormal_basis(guess) @ vec3(cos(angle), sin(angle), 0)

        def bisect(i: Int, lo: Float, hi: Float) -> tuple[Float, Float]:
            middle = (lo + hi) / 2
            is_outside = distance(p + (outward * _RING + guess * middle) * pixel) > 0
            return where(is_outside, lo, middle), where(is_outside, middle, hi)

        lo, hi = loop(_BISECTIONS, bisect, -_BRACKET, _BRACKET)
        # The three unit vectors' squares along any axis of their plane sum to 3 / 2.
        return tilt + outward * (lo / (1.5 * _RING)), (lo > -_BRACKET) & (hi < _BRACKET)

    tilt, is_found = loop(3, add_point, vec3(0), True, until=lambda _, is_found: ~is_found)
    return normalize(guess - tilt), is_found
