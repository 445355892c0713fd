"""Geometry on the unit sphere, and in the hyperbolic plane of curvature -1.

A point of the sphere is any 3D direction. A hyperbolic point lies in the Poincare disk; one on or
beyond the rim counts as just inside it.
"""

import math
from typing import NamedTuple

from ..formula import function
from ..lang.control import loop
from ..lang.hints import Float, Int, Sides, Size, Vec2, Vec3
from .construct import vec2, vec3
from .elementary import (
    asinh,
    atan2,
    cos,
    maximum,
    minimum,
    rint,
    safe_divide,
    sin,
    sinh,
    sqrt,
    tanh,
    to_int,
    where,
)
from .rotations import (
    quat_between,
    quat_from_axis_angle,
    quat_rotate,
    quat_to_axis_angle,
    rotate_2d,
)
from .vectors import (
    angle_between,
    clamp_length,
    cross,
    cross_2d,
    distance,
    dot,
    normalize,
)

_RIM = 1 - 1e-6  # about 14.5 from the centre, and still inside in float32
_MOST_REFLECTIONS = 40  # the most tile edges that `hyperbolic_tiling` folds a point across


class Tile(NamedTuple):
    point: Vec2  # the same place in the central tile, on the side that faces +x
    crossings: Int  # the number of edges between here and the central tile
    edge_distance: Float  # the hyperbolic distance to the tile's nearest edge


@function
def curved_sine(radius: Float, curvature: Float) -> Float:
    """The arc length for each radian of a circle with this radius.

    With curvature 0 it is radius.
    """
    rate = sqrt(abs(curvature))
    angle = rate * radius
    bent = where(curvature > 0, sin(angle), sinh(minimum(maximum(angle, -40), 40)))
    return where(curvature == 0, radius, bent / rate)


@function
def circle_circumference(radius: Size, *, curvature: Float = 0) -> Float:
    """A circle's circumference on a sphere (curvature > 0) or a hyperbolic plane (curvature < 0).

    A radius past the far pole starts over.
    """
    return math.tau * abs(curved_sine(radius, curvature))


@function
def circle_area(radius: Size, *, curvature: Float = 0) -> Float:
    """A circle's area on a sphere (curvature > 0) or a hyperbolic plane (curvature < 0).

    It stays accurate for a small radius.
    """
    return 2 * math.tau * curved_sine(radius / 2, curvature) ** 2


@function
def spherical_distance(a: Vec3, b: Vec3) -> Float:
    """The length of the shortest arc from a to b on the unit sphere. With a zero vector it is 0."""
    return angle_between(a, b)


@function
def spherical_geodesic(a: Vec3, b: Vec3, t: Float) -> Vec3:
    """The point a fraction t along the shortest arc from a to b.

    Between opposite points it follows one fixed arc.
    """
    axis, angle = quat_to_axis_angle(quat_between(a, b))
    return quat_rotate(quat_from_axis_angle(axis, angle * t), normalize(a))


@function
def spherical_triangle_area(a: Vec3, b: Vec3, c: Vec3) -> Float:
    """The area of a triangle on the unit sphere, by Van Oosterom and Strackee's formula.

    Where corners coincide it is 0.
    """
    u, v, w = normalize(a), normalize(b), normalize(c)
    return 2 * atan2(abs(dot(u, cross(v - u, w - u))), 1 + dot(u, v) + dot(v, w) + dot(w, u))


@function
def poincare_translate(p: Vec2, offset: Vec2) -> Vec2:
    """Moves p by the hyperbolic translation that takes the disk's centre to offset.

    It preserves distances, and -offset undoes it.
    """
    z, a = clamp_length(p, _RIM), clamp_length(offset, _RIM)
    total, real, imaginary = z + a, 1 + dot(a, z), cross_2d(a, z)
    quotient = total * real + vec2(total.y, -total.x) * imaginary
    return safe_divide(quotient, real * real + imaginary * imaginary)


@function
def hyperbolic_distance(a: Vec2, b: Vec2) -> Float:
    """The hyperbolic distance between two points of the Poincare disk."""
    u, v = clamp_length(a, _RIM), clamp_length(b, _RIM)
    return 2 * asinh(distance(u, v) / sqrt((1 - dot(u, u)) * (1 - dot(v, v))))


@function
def hyperbolic_geodesic(a: Vec2, b: Vec2, t: Float) -> Vec2:
    """The point a fraction t along the geodesic from a to b. Where a == b the result is a."""
    heading = normalize(poincare_translate(b, -a))
    return poincare_translate(heading * tanh(t * hyperbolic_distance(a, b) / 2), a)


@function
def hyperbolic_triangle_area(a: Vec2, b: Vec2, c: Vec2) -> Float:
    """The area of a hyperbolic triangle, which is below pi. Where corners coincide it is 0."""
    u, v = poincare_translate(b, -a), poincare_translate(c, -a)
    return 2 * atan2(abs(cross_2d(u, v)), 1 - dot(u, v))


@function
def poincare_to_klein(p: Vec2) -> Vec2:
    """A point of the Poincare disk in the Klein disk, where geodesics are straight."""
    z = clamp_length(p, _RIM)
    return 2 * z / (1 + dot(z, z))


@function
def klein_to_poincare(p: Vec2) -> Vec2:
    """A point of the Klein disk in the Poincare disk. One beyond the rim counts as on it."""
    z = clamp_length(p, 1)
    return z / (1 + sqrt(1 - dot(z, z)))


@function
def poincare_to_hyperboloid(p: Vec2) -> Vec3:
    """A point of the Poincare disk on the hyperboloid z * z - x * x - y * y = 1."""
    z = clamp_length(p, _RIM)
    return vec3(2 * z, 1 + dot(z, z)) / (1 - dot(z, z))


@function
def hyperboloid_to_poincare(p: Vec3) -> Vec2:
    """A point of the hyperboloid in the Poincare disk. The lower sheet counts as the upper one."""
    return p.xy / (1 + abs(p.z))


@function
def poincare_to_half_plane(p: Vec2) -> Vec2:
    """A point of the Poincare disk in the upper half plane. The centre goes to (0, 1)."""
    z = clamp_length(p, _RIM)
    return vec2(2 * z.x, 1 - dot(z, z)) / (z.x * z.x + (1 - z.y) ** 2)


@function
def half_plane_to_poincare(p: Vec2) -> Vec2:
    """A point of the upper half plane in the Poincare disk. The lower half counts as the upper."""
    return vec2(2 * p.x, dot(p, p) - 1) / (p.x * p.x + (1 + abs(p.y)) ** 2)


@function
def hyperbolic_tiling(point: Vec2, p: Sides, q: Sides) -> Tile:
    """Folds a point into the central tile of the {p, q} tiling: p-gons, q at each corner.

    Where (p - 2)(q - 2) is 4 or less there is no such tiling, and the whole disk is one tile.
    """
    half_side, half_corner = math.pi / maximum(p, 3), math.pi / maximum(q, 3)
    # The edge that faces +x is a circle about (center, 0), at right angles to the rim.
    excess = cos(half_corner) ** 2 - sin(half_side) ** 2
    center = where(excess > 1e-6, cos(half_corner) / sqrt(excess), 1)
    radius_squared = center * center - 1

    def facing_x(z: Vec2) -> Vec2:
        return rotate_2d(z, -2 * half_side * rint(atan2(z.y, z.x) / (2 * half_side)))

    def clearance(z: Vec2) -> Float:
        return dot(z - (center, 0), z - (center, 0)) - radius_squared

    def cross_edge(i: Int, z: Vec2, crossings: Int) -> tuple[Vec2, Int]:
        away = z - (center, 0)
        return facing_x(away * (radius_squared / dot(away, away)) + (center, 0)), i + 1

    start = facing_x(clamp_length(point, _RIM))
    z, crossings = loop(
        _MOST_REFLECTIONS, cross_edge, start, to_int(0), until=lambda z, _: clearance(z) >= 0
    )
    return Tile(
        z, crossings, asinh(safe_divide(clearance(z), sqrt(radius_squared) * (1 - dot(z, z))))
    )
