"""Rotations as angles, quaternions (x, y, z, w) and matrices.

Quaternions need not have length 1, and the zero quaternion stands for no rotation.
"""

from ..formula import function
from ..lang.hints import Float, Mat2, Mat3, Vec2, Vec3, Vec4
from .construct import mat2, mat3, vec2, vec3, vec4
from .elementary import cos, safe_divide, sin, where
from .interpolation import lerp
from .vectors import angle_between, cross, dot, normalize, normalize_or

IDENTITY = (0.0, 0.0, 0.0, 1.0)


@function
def rotation_2d(angle: Float) -> Mat2:
    """The matrix that turns counter-clockwise by angle."""
    c, s = cos(angle), sin(angle)
    return mat2(vec2(c, s), vec2(-s, c))


@function
def rotate_2d(v: Vec2, angle: Float) -> Vec2:
    """v, turned counter-clockwise by angle."""
    return rotation_2d(angle) @ v


@function
def quat_from_axis_angle(axis: Vec3, angle: Float) -> Vec4:
    """The turn by angle, counter-clockwise seen from the tip of axis. A zero axis gives no turn."""
    turn = vec4(normalize(axis) * sin(angle / 2), cos(angle / 2))
    return where(dot(axis, axis) == 0, IDENTITY, turn)


@function
def quat_normalize(q: Vec4) -> Vec4:
    """q at length 1. The zero quaternion gives (0, 0, 0, 1)."""
    return normalize_or(q, IDENTITY)


@function
def quat_multiply(second: Vec4, first: Vec4) -> Vec4:
    """The Hamilton product: the rotation that does first, then second."""
    a, b = second.xyz, first.xyz
    return vec4(second.w * b + first.w * a + cross(a, b), second.w * first.w - dot(a, b))


@function
def quat_inverse(q: Vec4) -> Vec4:
    """The opposite rotation, at length 1."""
    return quat_normalize(vec4(-q.xyz, q.w))


@function
def quat_rotate(q: Vec4, v: Vec3) -> Vec3:
    """v, turned by q."""
    sideways = cross(q.xyz * safe_divide(2, dot(q, q)), v)
    return v + q.w * sideways + cross(q.xyz, sideways)


@function
def quat_to_matrix(q: Vec4) -> Mat3:
    """The matrix that turns as q does."""
    return mat3(*(quat_rotate(q, axis) for axis in (vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1))))


@function
def rotation_3d(axis: Vec3, angle: Float) -> Mat3:
    """The matrix that turns by angle about axis. A zero axis gives the identity."""
    return quat_to_matrix(quat_from_axis_angle(axis, angle))


@function
def slerp(q0: Vec4, q1: Vec4, t: Float) -> Vec4:
    """Turns from q0 to q1 at a steady rate, the short way. The result has length 1."""
    start = quat_normalize(q0)
    target = quat_normalize(q1)
    end = where(dot(start, target) < 0, -target, target)
    arc = angle_between(start, end)
    along_arc = start * sin((1 - t) * arc) + end * sin(t * arc)
    return quat_normalize(where(arc < 1e-5, lerp(start, end, t), along_arc))
