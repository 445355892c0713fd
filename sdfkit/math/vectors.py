"""Lengths, angles and projections, for vectors of 2, 3 or 4 components."""

import operator
from functools import partial, reduce

from ..formula import define, function
from ..lang.hints import Float, Vec, Vec2, Vec3
from ..lang.value import raw
from .construct import vec2, vec3
from .elementary import atan2, maximum, minimum, safe_divide, where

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
    return raw("sqrt", dot(v, v))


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
    """The multiple of onto that is nearest to v. Onto a zero vector it is 0."""
    return safe_divide(dot(v, onto), dot(onto, onto))


@function
def project(v: Vec, onto: Vec) -> Vec:
    """The part of v along onto. Onto a zero vector it is zero."""
    return onto * projection_factor(v, onto)


@function
def scalar_projection(v: Vec, onto: Vec) -> Float:
    """The signed length of the part of v along onto. Onto a zero vector it is 0."""
    return dot(v, normalize(onto))


@function
def reject(v: Vec, onto: Vec) -> Vec:
    """The part of v across onto. With a zero vector it is all of v."""
    return v - project(v, onto)
