"""Lengths, angles and projections, for vectors of 2, 3 or 4 components."""

import operator
from functools import partial, reduce

from ..formula import define, function
from ..lang.hints import Float, Vec, Vec2, Vec3
from ..lang.opcodes import Op
from ..lang.value import raw
from .construct import vec2, vec3
from .elementary import atan2, cos, maximum, minimum, safe_divide, saturate, sin, sqrt, where

_inline = partial(define, inline=True)
_builtin = partial(define, builtin=True)


@_builtin
def dot(a: Vec, b: Vec) -> Float:
    """The dot product."""
    return reduce(operator.add, a * b)


@_builtin
def cross(a: Vec3, b: Vec3) -> Vec3:
    """The right-handed cross product."""
    return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)


@function
def cross_2d(a: Vec2, b: Vec2) -> Float:
    """The signed area that a and b span: positive where b lies counter-clockwise of a."""
    return a.x * b.y - a.y * b.x


@function
def perpendicular(v: Vec2) -> Vec2:
    """v, turned a quarter counter-clockwise."""
    return vec2(-v.y, v.x)


@_builtin
def length(v: Vec) -> Float:
    """The Euclidean length. At the zero vector its gradient is zero."""
    return raw(Op.SQRT, dot(v, v))


@_builtin
def distance(a: Vec, b: Vec) -> Float:
    """The distance between two points."""
    return length(a - b)


@_inline
def min_component(v: Vec) -> Float:
    """The smallest component."""
    return reduce(minimum, v)


@_inline
def max_component(v: Vec) -> Float:
    """The largest component."""
    return reduce(maximum, v)


@function
def corner_distance(q: Vec) -> Float:
    """The signed distance to the region where every component of q is negative."""
    return length(maximum(q, 0)) + minimum(max_component(q), 0)


@function
def normalize(v: Vec) -> Vec:
    """v at length 1. The zero vector stays zero."""
    return safe_divide(v, length(v))


@function
def normalize_or(v: Vec, fallback: Vec) -> Vec:
    """v at length 1, or fallback where v is the zero vector."""
    size = length(v)
    return where(size == 0, fallback, v / size)


@function
def angle_between(a: Vec, b: Vec) -> Float:
    """The angle from 0 to pi, accurate near both ends. With a zero vector it is 0."""
    u, v = normalize(a), normalize(b)
    angle = 2 * atan2(length(u - v), length(u + v))
    return where(dot(u, u) * dot(v, v) == 0, 0, angle)


@function
def projection_factor(v: Vec, onto: Vec) -> Float:
    """The t for which t * onto is nearest to v. For a zero onto the result is 0."""
    return safe_divide(dot(v, onto), dot(onto, onto))


@function
def project(v: Vec, onto: Vec) -> Vec:
    """The component of v parallel to onto. For a zero onto the result is zero."""
    return onto * projection_factor(v, onto)


@function
def scalar_projection(v: Vec, onto: Vec) -> Float:
    """The signed length of v's component along onto. For a zero onto the result is 0."""
    return dot(v, normalize(onto))


@function
def reject(v: Vec, onto: Vec) -> Vec:
    """The component of v perpendicular to onto. For a zero onto the result is v."""
    return v - project(v, onto)


@function
def clamp_length(v: Vec, max_length: Float) -> Vec:
    """v, shortened to max_length if it is longer. A max_length of 0 or less gives zero."""
    size, limit = length(v), maximum(max_length, 0)
    return where(size > limit, v * (limit / size), v)


@function
def reflect(v: Vec, normal: Vec) -> Vec:
    """v, bounced off a surface. The normal may have any length; a zero one leaves v as it is."""
    return v - 2 * project(v, normal)


@function
def refract(v: Vec, normal: Vec, eta: Float) -> Vec:
    """The unit direction of v after refraction at a surface, which it may meet from either side.

    eta is the index of refraction before the surface over that after it. Under total internal
    reflection, and for a zero v or normal, the result is zero.
    """
    incoming, unit = normalize(v), normalize(normal)
    sideways = eta * reject(incoming, unit)
    forward = 1 - dot(sideways, sideways)
    bent = sideways + unit * where(dot(incoming, unit) > 0, 1, -1) * sqrt(forward)
    return where((forward < 0) | (dot(incoming, incoming) * dot(unit, unit) == 0), 0, bent)


@function
def signed_angle(a: Vec2, b: Vec2) -> Float:
    """The turn from a to b, counter-clockwise, above -pi and up to pi.

    With a zero vector it is 0.
    """
    return atan2(cross_2d(a, b), dot(a, b))


@function
def signed_angle_about(a: Vec3, b: Vec3, axis: Vec3) -> Float:
    """The angle from a to b about axis, counter-clockwise as seen from the axis's tip.

    It is 0 if a or b lies along the axis.
    """
    unit = normalize(axis)
    u, v = cross(unit, a), cross(unit, b)
    return atan2(dot(cross(u, v), unit), dot(u, v))


@function
def project_on_plane(p: Vec, point: Vec, normal: Vec) -> Vec:
    """The point nearest to p on the plane through point. With a zero normal the result is p."""
    return p - project(p - point, normal)


@function
def project_on_line(p: Vec, a: Vec, b: Vec) -> Vec:
    """The point nearest to p on the line through a and b. Where a == b the result is a."""
    return a + project(p - a, b - a)


@function
def project_on_segment(p: Vec, a: Vec, b: Vec) -> Vec:
    """The point nearest to p on the segment from a to b. Where a == b the result is a."""
    return a + (b - a) * saturate(projection_factor(p - a, b - a))


@function
def to_polar(p: Vec2) -> Vec2:
    """The polar coordinates of p: (radius, angle from +x). The origin gives (0, 0)."""
    return vec2(length(p), atan2(p.y, p.x))


@function
def from_polar(polar: Vec2) -> Vec2:
    """The point at (radius, angle from +x)."""
    return polar.x * vec2(cos(polar.y), sin(polar.y))


@function
def to_spherical(p: Vec3) -> Vec3:
    """The spherical coordinates of p: (radius, angle down from +y, azimuth from +z toward +x).

    Undefined angles are 0.
    """
    return vec3(length(p), atan2(length(p.xz), p.y), atan2(p.x, p.z))


@function
def from_spherical(spherical: Vec3) -> Vec3:
    """The point at (radius, angle down from +y, azimuth from +z toward +x)."""
    radius, polar, azimuth = spherical
    return radius * vec3(sin(polar) * sin(azimuth), cos(polar), sin(polar) * cos(azimuth))
