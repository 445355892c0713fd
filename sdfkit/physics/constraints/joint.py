"""One general joint, of which the hinge, the slider, the ball joint and the weld are cases.

A joint holds a frame of its child in a frame of its parent, whose axes are x, y and z. With d the
offset between the two origins, and z' the child's z, it has these coordinates C:

    C                      is kept         its rate J v is
    dot(d, x)              within limits   linear, along x
    dot(d, y), dot(d, z)   at 0            linear, along y or z
    the swing of z         below a limit   angular, about cross(z, z')
    the angle about z      within limits   angular, about (z + z') / (1 + dot(z, z'))

A swing that is locked has two, about x and y. Each becomes an equation for an impulse λ:

    λ = clamp(weight (target - J v), low, high)

Before the bodies move, the target is the rate that brings C to its limit at the end of the substep.
J is that of the start, as in SHAKE (Ryckaert and others, 1977), which neither adds energy nor takes
any. After the move the target is 0, as in RATTLE, so that a correction leaves no speed behind.

A force F at the arm r turns a body as a spring of stiffness |F| |r| would: its geometric stiffness.
That is integrated explicitly, which is stable while h² |F| |r| is below the body's inertia. Any
excess is taken implicitly (Andrews and others, 2017), by two more equations at each end.
"""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ...kernels import (
    Int32,
    Mat,
    Record,
    Rows,
    Vec,
    any_perpendicular,
    axis,
    clamp,
    cross,
    dot,
    helper,
    length,
    splat,
    subroutine,
    unit_or_up,
    vec,
)
from ..storage.records import BodyRow

# The places of a joint's equations. The first three are linear, and two for each end follow.
SWING, TWIST, MOTOR, GEOMETRIC, EQUATIONS = 3, 5, 6, 7, 11

MAX_CORRECTION = 0.25  # in one substep: in radians, or as a share of the joint's size
_OUTGROWN = 1.25  # times the stable force. One substep at that does no harm, and saves a solve
_FOLDED = 0.1  # 1 + cos(swing), below which the twist has no clear axis
_NO_SWING = 1e-12  # radians, below which rounding decides its axis
_MOTOR_ARRIVED = 1e-4  # a position motor this near its target lets its bodies sleep


class JointAxis(IntEnum):
    TRANSLATION = 0
    ROTATION = 1


class MotorMode(IntEnum):
    OFF = 0
    SPEED = 1
    POSITION = 2


class JointRow(Record):
    parent_point: Vec  # the two frames, each in its body's local space
    child_point: Vec
    parent_axes: Mat
    child_axes: Mat
    force: Vec  # on the child, in the last substep
    min_translation: float
    max_translation: float
    min_angle: float
    max_angle: float
    max_swing: float
    translation: float  # as it was last measured
    angle: float  # as it was last measured, counting whole turns
    motor_target: float  # the translation or angle to be at. A speed motor moves it along
    motor_speed: float  # of a speed motor
    motor_max_speed: float  # of a position motor
    motor_max_force: float
    motor_compliance: float
    motor_damping: float
    motor_force: float  # in the last substep
    motor_inverse_mass: float  # of all that it moves, or 0 until that is known
    parent: Int32
    child: Int32
    motor_axis: Int32  # a JointAxis
    motor_mode: Int32  # a MotorMode
    collide_connected: Int32
    key: int


class Poses(NamedTuple):
    parent_position: Vec
    parent_rotation: Mat
    child_position: Vec
    child_rotation: Mat


class Equation(Record):
    linear: Vec  # J, for the child. The parent's is minus this
    parent_angular: Vec
    child_angular: Vec
    weight: float  # 0 switches it off
    target: float
    low: float
    high: float
    impulse: float  # over this substep
    base: float  # the part of that which earlier solves have settled
    step: float  # work space
    clamped: int  # -1 or 1 while it is at a bound, and otherwise 0


@helper
def is_running(joint: JointRow) -> bool:
    """Whether its motor has work to do."""
    if joint.motor_mode == MotorMode.POSITION and not joint.motor_compliance:
        return abs(joint.motor_target - motor_value(joint)) > _MOTOR_ARRIVED
    return joint.motor_speed != 0


@helper
def motor_value(joint: JointRow) -> float:
    return joint.translation if joint.motor_axis == JointAxis.TRANSLATION else joint.angle


@helper
def motor_force(joint: JointRow, arm: float) -> float:
    return abs(joint.motor_force) / (1.0 if joint.motor_axis == JointAxis.TRANSLATION else arm)


@helper
def swing_factor(body: BodyRow, point: Vec, dim: int) -> float:
    """|r| / I for a local point's arm r, where 1 / I is the sum over the axes across r."""
    arm, inverse = point - body.local_center, body.inverse_moments
    if dim == 2:
        return length(arm) * body.inverse_moment
    along = unit_or_up(arm) @ body.principal_axes
    return length(arm) * dot(inverse, splat(1) - along * along)


@helper
def limits_of(joint: JointRow, k: int, dim: int) -> tuple[float, float]:
    """Those of coordinate k. Both are infinite if it is free."""
    if k == 0:
        return joint.min_translation, joint.max_translation
    if k == TWIST:
        return joint.min_angle, joint.max_angle
    if k < dim or (dim == 3 and joint.max_swing == 0):
        return 0.0, 0.0
    return -np.inf, joint.max_swing if dim == 3 and k == SWING else np.inf


@subroutine
def coordinates(
    joint: JointRow, parent: BodyRow, child: BodyRow, poses: Poses, dim: int
) -> tuple[Vec, Vec]:
    """The linear and the angular ones."""
    axes = poses.parent_rotation @ joint.parent_axes
    child_axes = poses.child_rotation @ joint.child_axes
    offset = poses.child_position - poses.parent_position
    offset += poses.child_rotation @ (joint.child_point - child.local_center)
    offset -= poses.parent_rotation @ (joint.parent_point - parent.local_center)
    sine = dot(child_axes[0], axes[1]) - dot(child_axes[1], axes[0])
    cosine = dot(child_axes[0], axes[0]) + dot(child_axes[1], axes[1])
    turned = math.atan2(sine, cosine) - joint.angle
    angle = joint.angle + turned - math.tau * math.floor(turned / math.tau + 0.5)
    if dim == 2 or joint.max_swing == np.inf:
        return offset @ axes, vec(0, 0, angle)
    swing_axis = cross(axes[2], child_axes[2]) @ axes
    swing = math.atan2(length(swing_axis), dot(axes[2], child_axes[2]))
    swings = (
        vec(swing, 0, 0)
        if joint.max_swing
        else swing_axis * (swing / (length(swing_axis) + 1e-300))
    )
    return offset @ axes, vec(swings[0], swings[1], angle)


@helper
def _set_angular(equation: Equation, of_parent: Vec, of_child: Vec) -> None:
    equation.linear, equation.parent_angular, equation.child_angular = splat(0), of_parent, of_child


@subroutine
def set_jacobians(
    joint: JointRow, parent: BodyRow, child: BodyRow, poses: Poses, equations: Rows[Equation]
) -> None:
    axes = poses.parent_rotation @ joint.parent_axes
    child_z = poses.child_rotation @ joint.child_axes[2]
    child_arm = poses.child_rotation @ (joint.child_point - child.local_center)
    parent_arm = poses.child_position + child_arm - poses.parent_position
    for k in range(3):
        equation, along = equations[k], axes[k]
        equation.linear = along
        equation.parent_angular, equation.child_angular = (
            cross(along, parent_arm),
            cross(child_arm, along),
        )
    swing_axis = cross(axes[2], child_z)
    first = (
        unit_or_up(swing_axis) if joint.max_swing and length(swing_axis) > _NO_SWING else axes[0]
    )
    twist_axis = (axes[2] + child_z) / max(1 + dot(axes[2], child_z), _FOLDED)
    _set_angular(equations[SWING], -first, first)
    _set_angular(equations[SWING + 1], -axes[1], axes[1])
    _set_angular(equations[TWIST], -twist_axis, twist_axis)
    motor, own = (
        equations[MOTOR],
        equations[0 if joint.motor_axis == JointAxis.TRANSLATION else TWIST],
    )
    motor.linear, motor.parent_angular, motor.child_angular = (
        own.linear,
        own.parent_angular,
        own.child_angular,
    )


@helper
def _excess_stiffness(
    joint: JointRow, body: BodyRow, point: Vec, h: float, dim: int
) -> tuple[float, float]:
    """h² |F| |r| less the body's inertia, or 0, and then that inertia."""
    arm = length(point - body.local_center)
    stiffness = h * h * length(joint.force) * arm
    if 2 * stiffness * body.inverse_moment <= 1:
        return 0.0, 0.0
    inertia = arm / swing_factor(body, point, dim)
    return max(stiffness - inertia, 0.0), inertia


@helper
def outgrows_stiffness(
    joint: JointRow, parent: BodyRow, child: BodyRow, equations: Rows[Equation], h: float, dim: int
) -> bool:
    """Whether `joint.force` is well above what its equations keep stable."""
    has_grown = False
    for end in range(2):
        body, point = (child, joint.child_point) if end else (parent, joint.parent_point)
        excess, inertia = _excess_stiffness(joint, body, point, h, dim)
        stiffness = excess + inertia
        has_grown |= stiffness > _OUTGROWN * (equations[GEOMETRIC + 2 * end].weight + inertia)
    return has_grown


@subroutine
def set_geometric_stiffness(
    joint: JointRow, parent: BodyRow, child: BodyRow, equations: Rows[Equation], h: float, dim: int
) -> None:
    for end in range(2):
        body, point = (child, joint.child_point) if end else (parent, joint.parent_point)
        first, second = equations[GEOMETRIC + 2 * end], equations[GEOMETRIC + 2 * end + 1]
        first.weight, _ = _excess_stiffness(joint, body, point, h, dim)
        second.weight = first.weight * (dim - 2)
        if first.weight:
            arm, u = unit_or_up(body.rotation @ (point - body.local_center)), axis(2)
            if dim == 3:
                u = any_perpendicular(arm)
            for equation, about in ((first, u), (second, cross(arm, u))):
                _set_angular(equation, about * (1 - end), about * end)
                equation.target, equation.low, equation.high = 0, -np.inf, np.inf
                equation.base = equation.impulse


@helper
def set_limit(
    equation: Equation, value: float, low: float, high: float, most: float, h: float
) -> float:
    """Aims at the nearer limit, and corrects at most `most` of a violation. Gives all of that."""
    if low == high:
        equation.low, equation.high = -np.inf, np.inf
        equation.target = -clamp(value - low, -most, most) / h
    elif value - low < high - value:
        equation.low, equation.high, equation.target = 0, np.inf, min(low - value, most) / h
    else:
        equation.low, equation.high, equation.target = -np.inf, 0, max(high - value, -most) / h
    equation.impulse = equation.base = clamp(equation.impulse, equation.low, equation.high)
    return max(low - value, value - high, 0.0)


@helper
def set_servo(joint: JointRow, motor: Equation, error: float, h: float) -> None:
    """It slows down in time to stop at its target, with half of its strength to spare."""
    limit = abs(joint.motor_max_speed)
    if joint.motor_inverse_mass:
        limit = min(limit, (joint.motor_max_force * joint.motor_inverse_mass * abs(error)) ** 0.5)
    motor.target = clamp(-error / h, -limit, limit)


@helper
def set_spring(
    joint: JointRow, motor: Equation, error: float, rate: float, w: float, h: float
) -> None:
    """Newmark's average acceleration, which keeps the energy, for the inverse effective mass w.

    A spring that is too stiff for the substep would ring, and so gets implicit Euler's damping.
    """
    stiffness = h * h / joint.motor_compliance
    weight = stiffness * (0.25 + stiffness * w / (1 + stiffness * w)) + h * joint.motor_damping
    motor.target = stiffness * (rate / 4 - error / h) / weight
    motor.weight = min(weight, motor.weight)
