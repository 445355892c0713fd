"""The nearest point of a triangle, and the way from there."""

import math
from functools import partial

from ..formula import function
from ..lang.control import branch
from ..lang.hints import Float, Vec3
from .elementary import where
from .vectors import cross, dot, length, normalize_or, project_on_segment


@function
def project_on_triangle(p: Vec3, a: Vec3, b: Vec3, c: Vec3) -> Vec3:
    """The nearest point of the triangle. With its corners in line, it is that of their segment."""
    # Seen along the normal, the point lies on an edge that p is outside of, or else under p.
    normal = cross(b - a, c - a)
    best = math.inf, p
    for start, end in ((a, b), (b, c), (c, a)):
        is_outside = dot(cross(end - start, p - start), normal) <= 0
        best = branch(is_outside, partial(_nearer_on_edge, p, start, end, *best), *best)
    square, nearest = best
    return branch(
        square == math.inf,
        lambda: p - normal * (dot(p - a, normal) / dot(normal, normal)),
        nearest,
    )


@function
def away_from_triangle(offset: Vec3, normal: Vec3, rounding: Float) -> Vec3:
    """The unit vector along the offset from a triangle's nearest point.

    Where that is the unit normal but for `rounding`, it is the normal, and so on the triangle too.
    """
    height = dot(offset, normal)
    is_above = length(offset - normal * height) <= rounding
    return where(is_above, where(height < 0, -normal, normal), normalize_or(offset, normal))


def _nearer_on_edge(
    p: Vec3, start: Vec3, end: Vec3, least_square: Float, nearest: Vec3
) -> tuple[Float, Vec3]:
    """The squared distance to p, and the point: of this edge's nearest, or of the best so far."""
    foot = project_on_segment(p, start, end)
    square = dot(p - foot, p - foot)
    is_nearer = square < least_square
    return where(is_nearer, square, least_square), where(is_nearer, foot, nearest)
