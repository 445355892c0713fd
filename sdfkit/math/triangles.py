"""Nearest points of triangles, and rays through them. Kernels use these formulas too."""

import math
from functools import partial, reduce

from ..formula import function
from ..lang.control import branch
from ..lang.hints import Bool, Float, Vec3
from .elementary import minimum, where
from .vectors import cross, dot, length, max_component, normalize_or, project_on_segment


@function
def project_on_triangle(p: Vec3, a: Vec3, b: Vec3, c: Vec3) -> Vec3:
    """The nearest point of the triangle. With its corners in line, it is that of their segment."""
    return project_along_normal(p, a, b, c, cross(b - a, c - a))


@function
def project_along_normal(p: Vec3, a: Vec3, b: Vec3, c: Vec3, normal: Vec3) -> Vec3:
    """`project_on_triangle`, given a normal of any length, which is 0 if there is no area."""
    # Seen along the normal, the point lies on an edge that p is outside of, or else under p.
    best = math.inf, p
    for start, end in ((a, b), (b, c), (c, a)):
        is_outside = _side_of_edge(p, normal, start, end) <= 0
        best = branch(is_outside, partial(_nearer_on_edge, p, start, end, *best), *best)
    square, nearest = best
    return branch(
        square == math.inf,
        lambda: p - normal * (dot(p - a, normal) / dot(normal, normal)),
        nearest,
    )


@function
def squared_distance_to_triangle(p: Vec3, a: Vec3, b: Vec3, c: Vec3, normal: Vec3) -> Float:
    """It has no branch, as suits a search. The normal has length 1, or 0 if there is no area."""
    # An edge of no length gives NaN, which the comparisons turn into 0.
    squares = []
    for start, end in ((a, b), (b, c), (c, a)):
        edge, from_start = end - start, p - start
        share = dot(from_start, edge) / dot(edge, edge)
        offset = from_start - edge * where(share > 0, minimum(share, 1), 0)
        squares.append(dot(offset, offset))
    height = dot(p - a, normal)
    return where(_pierces(p, normal, a, b, c), height * height, reduce(minimum, squares))


@function
def line_crossing(
    p: Vec3, direction: Vec3, clearance: Float, a: Vec3, b: Vec3, c: Vec3, normal: Vec3
) -> tuple[Float, Float]:
    """What a triangle adds to a winding number: along a whole line, and after `clearance`."""
    rate = dot(normal, direction)
    side = where(rate > 0, 1.0, where(rate < 0, -1.0, 0.0))
    crossing = where(_pierces(p, direction * side, a, b, c), side, 0)
    return crossing, where(dot(a - p, normal) * side > clearance * abs(rate), crossing, 0)


@function
def sign_by_nearest_face(
    p: Vec3, half_size: Vec3, rounding: Float, cosine: Float, min_cosine: Float
) -> Float:
    """The sign of the distance to a centred mesh, or 0 if only its winding number can tell.

    `cosine` is that between the nearest face's normal and the way from that face to p.
    """
    by_face = where(abs(cosine) > min_cosine, where(cosine < 0, -1.0, 1.0), 0)
    return where(max_component(abs(p) - half_size) <= rounding, by_face, 1)


@function
def away_from_triangle(offset: Vec3, normal: Vec3, rounding: Float) -> Vec3:
    """The unit vector along the offset from a triangle's nearest point.

    Where that is the unit normal but for `rounding`, it is the normal, and so on the triangle too.
    """
    height = dot(offset, normal)
    is_above = length(offset - normal * height) <= rounding
    return where(is_above, where(height < 0, -normal, normal), normalize_or(offset, normal))


def _side_of_edge(p: Vec3, along: Vec3, start: Vec3, end: Vec3) -> Float:
    return dot(cross(end - start, p - start), along)


def _pierces(p: Vec3, along: Vec3, a: Vec3, b: Vec3, c: Vec3) -> Bool:
    """Whether the line through p does. `along` must point to the side of the face's normal."""
    ab, bc, ca = (_side_of_edge(p, along, *edge) for edge in ((a, b), (b, c), (c, a)))
    return minimum(minimum(ab, bc), ca) > 0


def _nearer_on_edge(
    p: Vec3, start: Vec3, end: Vec3, least_square: Float, nearest: Vec3
) -> tuple[Float, Vec3]:
    """The squared distance to p, and the point: of this edge's nearest, or of the best so far."""
    foot = project_on_segment(p, start, end)
    square = dot(p - foot, p - foot)
    is_nearer = square < least_square
    return where(is_nearer, square, least_square), where(is_nearer, foot, nearest)
