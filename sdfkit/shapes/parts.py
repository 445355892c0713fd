"""Distance computations that several shapes share.

Each takes its sign from the same signed number whose magnitude is the distance. The gradient then
points outward even on the surface, where that number is only rounding error.
"""

import math
from itertools import pairwise
from typing import NamedTuple

from ..formula import function
from ..lang.control import loop
from ..lang.derivative import stationary
from ..lang.hints import Bool, Float, Int, Vec, Vec2, Vec3
from ..lang.value import as_value
from ..math.construct import vec2
from ..math.elementary import (
    atan2,
    clamp,
    cos,
    maximum,
    minimum,
    rint,
    safe_divide,
    saturate,
    sin,
    sqrt,
    where,
)
from ..math.rotations import rotate_2d
from ..math.vectors import (
    cross_2d,
    distance,
    dot,
    length,
    max_component,
    min_component,
    normalize,
    normalize_or,
    projection_factor,
)

NO_EDGE = (1e18, 1)  # the (distance, sign) that `add_edge` starts from: far away, and outside


class Edge(NamedTuple):
    gap: Float  # the unsigned distance
    side: Float  # negative on the left, which is inside for a counter-clockwise outline


@function
def edge_from(p: Vec2, a: Vec2, b: Vec2) -> Edge:
    """p's distance to the segment from a to b, and its side: negative on the left.

    Where a == b the side is positive.
    """
    size = distance(a, b)
    unit = normalize_or(b - a, (1, 0))
    side, along = cross_2d(p - a, unit), dot(p - a, unit)
    beyond = maximum(-along, along - size)
    gap = where(beyond > 0, length(vec2(side, beyond)), abs(side))
    return Edge(gap, where(size > 0, side, 1))


@function
def add_edge(outline: Vec2, p: Vec2, a: Vec2, b: Vec2) -> Vec2:
    """Adds the edge from a to b to a polygon's running (distance, sign) at p.

    The sign follows the even-odd rule: it flips if the edge crosses the ray from p toward +x.
    """
    start, end = where(a.x < b.x, b, a), where(a.x < b.x, a, b)  # so that a tie counts as above
    gap, side = edge_from(p, start, end)
    crosses = ((a.y <= p.y) != (b.y <= p.y)) & ((side < 0) == (end.y > start.y))
    return vec2(minimum(outline.x, gap), where(crosses, -outline.y, outline.y))


def chain_distance(p: Vec2, *vertices: Vec2) -> Float:
    """The signed distance to a closed polygon, or to the right half of a symmetric one."""
    outline = as_value(NO_EDGE)
    for a, b in pairwise(vertices):
        outline = add_edge(outline, p, a, b)
    return outline.x * outline.y


def signed(is_inside: Bool, *gaps: Float) -> Float:
    """The smallest of the unsigned distances `gaps`, made negative where `is_inside`."""
    nearest = gaps[0]
    for gap in gaps[1:]:
        nearest = minimum(nearest, gap)
    return where(is_inside, -nearest, nearest)


def mirrored(p: Vec2) -> Vec2:
    """p, folded into the right half of the plane."""
    return vec2(abs(p.x), p.y)


def revolved(p: Vec3) -> Vec2:
    """p's distance from the y axis, and its height."""
    return vec2(length(p.xz), p.y)


@function
def from_top(angle: Float) -> Vec2:
    """The unit vector at this angle clockwise of +y. The angle is clamped from 0 to pi."""
    limited = clamp(angle, 0, math.pi)
    return vec2(sin(limited), cos(limited))


@function
def fold_polar(p: Vec2, count: Int) -> Vec2:
    """Folds p by count-fold rotational and mirror symmetry.

    The result lies within pi / count clockwise of +y.
    """
    step = math.tau / count
    return mirrored(rotate_2d(p, step * rint(atan2(p.x, p.y) / step)))


@function
def tapered_distance(p: Vec, a: Vec, b: Vec, radius_a: Float, radius_b: Float) -> Float:
    """The signed distance to the convex hull of two balls, one of which may contain the other."""
    size, shrink = distance(a, b), radius_a - radius_b
    along = projection_factor(p - a, b - a)
    aside = length(p - a - (b - a) * along)
    slant = size * sqrt(size * size - shrink * shrink)
    t = where(slant > 0, saturate(along - aside * shrink / slant), where(shrink < 0, 1, 0))
    nearest = stationary(t)  # t minimizes the distance
    return length(p - a - (b - a) * nearest) - (radius_a - shrink * nearest)


@function
def ellipse_distance(p: Vec, radii: Vec) -> Float:
    """The signed distance to an ellipse or ellipsoid, as the farthest of its tangent planes."""
    scale = maximum(max_component(maximum(abs(p), radii)), 1e-30)
    q, r = stationary(maximum(abs(p) / scale, 1e-15)), stationary(radii / scale)
    excess = r * r - min_component(r * r)

    # The nearest point is r * r * q / (s + excess), for the one s > 0 that puts it on the surface.
    # Newton's method on 1 / size converges to that s from below, and never overshoots.
    def newton_step(i: Int, s: Float, step: Float) -> tuple[Float, Float]:
        unit = r * q / (s + excess)
        size = length(unit)
        rise = maximum(safe_divide((size - 1) * size * size, dot(unit, unit / (s + excess))), 0)
        return s + rise, rise

    first = maximum(max_component(r * q - excess), 1e-30)
    s, _ = loop(48, newton_step, first, 1, until=lambda s, step: step <= 1e-6 * s)
    normal = normalize(q * (s / (s + excess)))
    return dot(abs(p), normal) - length(radii * normal)
