"""Rotations as angles, quaternions (x, y, z, w) and matrices.

Quaternions need not have length 1, and the zero quaternion stands for no rotation.
"""

import math
from typing import NamedTuple

from ..formula import function
from ..lang.hints import Float, Mat2, Mat3, Vec2, Vec3, Vec4
from .construct import mat2, mat3, vec2, vec3, vec4
from .elementary import atan2, cos, safe_divide, sin, where
from .interpolation import lerp, wrap_angle
from .matrices import orthonormal_basis
from .vectors import angle_between, cross, dot, length, normalize, normalize_or, reject, to_polar

IDENTITY = (0.0, 0.0, 0.0, 1.0)


class AxisAngle(NamedTuple):
    axis: Vec3
    angle: Float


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
    """The rotation matrix of a quaternion."""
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


@function
def quat_to_axis_angle(q: Vec4) -> AxisAngle:
    """The unit axis, and the angle from 0 to pi. With no turn the axis is +y."""
    short = where(q.w < 0, -q, q)
    return AxisAngle(normalize_or(short.xyz, (0, 1, 0)), 2 * atan2(length(short.xyz), short.w))


@function
def quat_angle(a: Vec4, b: Vec4) -> Float:
    """The angle of the shortest turn from one rotation to the other."""
    return quat_to_axis_angle(quat_multiply(quat_normalize(b), quat_inverse(a))).angle


@function
def quat_between(a: Vec3, b: Vec3) -> Vec4:
    """The shortest turn from a to b: a half turn if they are opposite, and none if one is zero."""
    u, v = normalize(a), normalize(b)
    # Near a half turn, u + v keeps the digits that the plain cross product loses.
    axis = normalize_or(cross(u, u + v), orthonormal_basis(u)[:, 0])
    return quat_from_axis_angle(axis, angle_between(u, v))


@function
def quat_from_matrix(m: Mat3) -> Vec4:
    """The quaternion of a rotation matrix. The zero matrix gives no rotation."""
    xx, yy, zz = m[0, 0], m[1, 1], m[2, 2]
    xy, yz, zx = m[0, 1] + m[1, 0], m[1, 2] + m[2, 1], m[2, 0] + m[0, 2]
    spin = vec3(m[2, 1] - m[1, 2], m[0, 2] - m[2, 0], m[1, 0] - m[0, 1])
    # Each of these is the quaternion times one of its components. The largest is the most exact.
    by_x = vec4(1 + xx - yy - zz, xy, zx, spin.x)
    by_y = vec4(xy, 1 - xx + yy - zz, yz, spin.y)
    by_z = vec4(zx, yz, 1 - xx - yy + zz, spin.z)
    by_w = vec4(spin, 1 + xx + yy + zz)
    return quat_normalize(where(zz < 0, where(xx > yy, by_x, by_y), where(xx < -yy, by_z, by_w)))


def _about(axis: tuple[int, int, int], angle: Float) -> Vec4:
    return vec4(vec3(axis) * sin(angle / 2), cos(angle / 2))


@function
def quat_from_euler(angles: Vec3) -> Vec4:
    """The rotation by Euler angles about the fixed x, then y, then z axis: SciPy's "xyz"."""
    x, y, z = _about((1, 0, 0), angles.x), _about((0, 1, 0), angles.y), _about((0, 0, 1), angles.z)
    return quat_multiply(z, quat_multiply(y, x))


@function
def quat_to_euler(q: Vec4) -> Vec3:
    """The angles for `quat_from_euler`, with y within a quarter turn. In gimbal lock, z is 0."""
    x, y, z, w = quat_normalize(q)
    of_sum, of_difference = vec2(w - y, x + z), vec2(w + y, x - z)
    half_sum, half_difference = to_polar(of_sum), to_polar(of_difference)
    a = where(half_sum.x < 1e-7, half_difference.y, half_sum.y)
    b = where(half_difference.x < 1e-7, half_sum.y, half_difference.y)
    pitch = 2 * atan2(half_difference.x, half_sum.x) - math.pi / 2
    return vec3(wrap_angle(a + b), pitch, wrap_angle(a - b))


@function
def quat_from_yaw_pitch_roll(angles: Vec3) -> Vec4:
    """Yaw about y, then pitch about the new x, then roll about the new z: SciPy's "YXZ"."""
    return quat_from_euler(angles.zyx).yzxw


@function
def quat_to_yaw_pitch_roll(q: Vec4) -> Vec3:
    """The angles for `quat_from_yaw_pitch_roll`. Looking straight up or down, yaw is 0."""
    return quat_to_euler(q.zxyw).zyx


@function
def look_axes(forward: Vec3, *, up: Vec3 = (0, 1, 0)) -> Mat3:
    """The rotation that points -z along forward, with +y toward up.

    A zero forward is -z. Where forward lies along up, +x stays as near to +x as it can.
    """
    back = normalize_or(-forward, (0, 0, 1))
    spare = normalize_or(reject((1, 0, 0), back), (0, 0, 1))
    side = cross(normalize(up), back)
    right = normalize(reject(where(length(side) < 1e-6, spare, side), back))
    return mat3(right, cross(back, right), back)


@function
def look_rotation(forward: Vec3, *, up: Vec3 = (0, 1, 0)) -> Vec4:
    """`look_axes`, as a quaternion."""
    return quat_from_matrix(look_axes(forward, up=up))
