"""Vector and matrix math for kernels."""

import math

from ..jit.compiling import helper
from ..jit.products import cross, dot, length
from ..jit.vector import Mat, Vec, axis, mat, vec


@helper
def clamp(x: float, low: float, high: float) -> float:
    x = x if x > low else low
    return x if x < high else high


@helper
def unit_or_up(v: Vec) -> Vec:
    """+y for a zero vector."""
    size = length(v)
    return v / size if size > 1e-150 else vec(0, 1, 0)


@helper
def rotation_matrix(turn: Vec) -> Mat:
    """About this vector, by its length."""
    square = dot(turn, turn)
    if square < 1e-4:
        sine = 1 - square * (1 / 6 - square * (1 / 120))
        versine = 0.5 - square * (1 / 24 - square * (1 / 720))
    else:
        angle = math.sqrt(square)
        sine, versine = math.sin(angle) / angle, (1 - math.cos(angle)) / square
    x, y, z = cross(turn, axis(0)), cross(turn, axis(1)), cross(turn, axis(2))
    return mat(
        axis(0) + x * sine + cross(turn, x) * versine,
        axis(1) + y * sine + cross(turn, y) * versine,
        axis(2) + z * sine + cross(turn, z) * versine,
    )


@helper
def closest_on_segment(p: Vec, a: Vec, b: Vec) -> Vec:
    return a + (b - a) * min(max(dot(p - a, b - a) / (dot(b - a, b - a) + 1e-300), 0.0), 1.0)


@helper
def add_outer_product(m: Mat, v: Vec, factor: float) -> Mat:
    return mat(m[0] + v * (v[0] * factor), m[1] + v * (v[1] * factor), m[2] + v * (v[2] * factor))


@helper
def cofactor_matrix(m: Mat) -> Mat:
    """Its inverse, times its determinant."""
    return mat(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]))


@helper
def closest_on_triangle(p: Vec, a: Vec, b: Vec, c: Vec) -> Vec:
    normal, best, nearest = cross(b - a, c - a), math.inf, p
    for u, v in ((a, b), (b, c), (c, a)):
        if dot(cross(v - u, p - u), normal) <= 0:
            foot = closest_on_segment(p, u, v)
            if dot(p - foot, p - foot) < best:
                best, nearest = dot(p - foot, p - foot), foot
    return nearest if best < math.inf else p - normal * (dot(p - a, normal) / dot(normal, normal))
