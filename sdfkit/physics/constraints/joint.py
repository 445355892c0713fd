"""One general joint, of which the hinge, the slider, the ball joint and the weld are cases.

A joint holds a frame of its child in a frame of its parent, whose axes are x, y and z. With d the
offset between the two origins, it has up to six rows:

    C                      is kept         gradient
    dot(d, y), dot(d, z)   at 0            linear, along y or z
    dot(d, x)              within limits   linear, along x
    the swing of z         below a limit   angular, about cross(z, z')
    the angle about z      within limits   angular, about (z + z') / (1 + dot(z, z'))

where z' is the child's z. A swing that is locked takes two rows, about x and y. A motor takes the
row of the translation or of the angle, while that is within its limits.

All rows are solved at once, J M⁻¹ Jᵀ Δλ = -C, so that a thin limb's tiny inertia about its own
axis does no harm. `xpbd.py` has the terms that a motor's compliance and damping add.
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
    clamp,
    cross,
    dot,
    helper,
    kernel,
    length,
    splat,
    stack_floats,
    stack_vecs,
    unit_or_up,
)
from ..storage.records import BodyRow, SolveMode, StateView, StepContext, is_simulated
from .xpbd import alpha_tilde, apply_correction, damping_gamma, violation

_MAX_ROWS = 6
_MAX_CORRECTION = 0.5  # in one iteration: in radians, or as a share of the joint's size
_LARGE_ERROR = 0.02  # as a share of the joint's size: beyond it, `_damp_violation` acts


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
    motor_multiplier: float
    parent: Int32
    child: Int32
    motor_axis: Int32  # a JointAxis
    motor_mode: Int32  # a MotorMode
    collide_connected: Int32
    key: int


class _Jacobian(NamedTuple):
    """A joint's rows. The parent's linear gradient is minus the child's, so it is not stored."""

    linear: Rows[Vec]  # with respect to the child's position
    parent_angular: Rows[Vec]
    child_angular: Rows[Vec]
    errors: Rows[float]
    min_steps: Rows[float]  # the bounds on each Δλ
    max_steps: Rows[float]


@helper
def _add_row(
    jacobian: _Jacobian,
    count: int,
    linear: Vec,
    parent_angular: Vec,
    child_angular: Vec,
    error: float,
    bounds: tuple[float, float],
) -> int:
    """Appends a row to the Jacobian, and gives the new number of rows."""
    jacobian.linear[count], jacobian.errors[count] = linear, error
    jacobian.parent_angular[count], jacobian.child_angular[count] = parent_angular, child_angular
    jacobian.min_steps[count], jacobian.max_steps[count] = bounds
    return count + 1


@helper
def _limit_error(value: float, low: float, high: float) -> tuple[float, float, float]:
    """C for a value that has limits, and the bounds on Δλ, which are both 0 within the limits."""
    if low == high:
        return value - low, -np.inf, np.inf
    error = value - clamp(value, low, high)
    return error, -np.inf if value > high else 0.0, np.inf if value < low else 0.0


@kernel
def project_joints(joints: Rows[JointRow], view: StateView, is_first: bool) -> float:
    """One iteration. Gives the largest error, as a distance."""
    vecs, floats = stack_vecs(18), stack_floats(18)
    jacobian = _Jacobian(vecs[:6], vecs[6:12], vecs[12:], floats[:6], floats[6:12], floats[12:])
    residual, context = 0.0, view.context[0]
    for joint in joints:
        parent, child = view.bodies[joint.parent], view.bodies[joint.child]
        if is_simulated(parent) or is_simulated(child):
            joint.motor_multiplier = 0 if is_first else joint.motor_multiplier
            residual = max(residual, _project(joint, parent, child, jacobian, context, is_first))
    return residual


@helper
def _project(
    joint: JointRow,
    parent: BodyRow,
    child: BodyRow,
    jacobian: _Jacobian,
    context: StepContext,
    is_first: bool,
) -> float:
    axes = parent.predicted_rotation @ joint.parent_axes
    child_axes = child.predicted_rotation @ joint.child_axes
    child_arm = child.predicted_rotation @ (joint.child_point - child.local_center)
    parent_arm = child.predicted_position + child_arm - parent.predicted_position
    offset = parent_arm - parent.predicted_rotation @ (joint.parent_point - parent.local_center)
    size = min(  # turns an angular error into a distance
        parent.max_extent if parent.inverse_mass > 0 else np.inf,
        child.max_extent if child.inverse_mass > 0 else np.inf,
    )
    count, zero, unbounded = 0, splat(0), (-np.inf, np.inf)
    for k in range(1, context.dim):
        axis, error = axes[k], dot(offset, axes[k])
        on_parent, on_child = cross(axis, parent_arm), cross(child_arm, axis)
        count = _add_row(jacobian, count, axis, on_parent, on_child, error, unbounded)

    swing_axis, swing_cosine = cross(axes[2], child_axes[2]), dot(axes[2], child_axes[2])
    swing = math.atan2(length(swing_axis), swing_cosine)
    swing_axis = unit_or_up(swing_axis) if length(swing_axis) > 1e-12 else axes[0]
    if context.dim == 3 and joint.max_swing == 0:
        for k in range(2):
            error = swing * dot(swing_axis, axes[k])
            count = _add_row(jacobian, count, zero, -axes[k], axes[k], error, unbounded)
    elif context.dim == 3 and swing > joint.max_swing:
        error = swing - joint.max_swing
        count = _add_row(jacobian, count, zero, -swing_axis, swing_axis, error, (-np.inf, 0.0))

    sine = dot(child_axes[0], axes[1]) - dot(child_axes[1], axes[0])
    cosine = dot(child_axes[0], axes[0]) + dot(child_axes[1], axes[1])
    turned = (math.atan2(sine, cosine) - joint.angle + math.pi) % (2 * math.pi) - math.pi
    slid = dot(offset, axes[0]) - joint.translation
    joint.angle += turned
    joint.translation += slid
    twist_axis, motor_row = (axes[2] + child_axes[2]) / max(1 + swing_cosine, 0.1), -1
    is_dynamics, is_speed = context.mode == SolveMode.DYNAMICS, joint.motor_mode == MotorMode.SPEED
    for is_motor_axis in (False, True):  # the motor's row must come last
        if is_motor_axis == (joint.motor_axis == JointAxis.TRANSLATION):
            value, low, high = joint.translation, joint.min_translation, joint.max_translation
            linear = axes[0]
            on_parent, on_child = cross(linear, parent_arm), cross(child_arm, linear)
        else:
            value, low, high = joint.angle, joint.min_angle, joint.max_angle
            linear, on_parent, on_child = zero, -twist_axis, twist_axis
        error, min_step, max_step = _limit_error(value, low, high)
        is_driven = (
            is_motor_axis and joint.motor_mode != MotorMode.OFF and (is_dynamics or not is_speed)
        )
        if is_driven and is_speed and is_first:
            joint.motor_target = clamp(
                joint.motor_target + joint.motor_speed * context.h, low, high
            )
        if is_driven and min_step == max_step:
            limit = joint.motor_max_force * context.h**2 if is_dynamics else np.inf
            error, motor_row = value - clamp(joint.motor_target, low, high), count
            min_step, max_step = -limit - joint.motor_multiplier, limit - joint.motor_multiplier
        if min_step < max_step:
            bounds = min_step, max_step
            count = _add_row(jacobian, count, linear, on_parent, on_child, error, bounds)

    residual = 0.0
    for k in range(count):
        scale = 1.0 if dot(jacobian.linear[k], jacobian.linear[k]) else size
        residual = max(residual, abs(jacobian.errors[k]) * scale if k != motor_row else 0.0)
    if residual > _LARGE_ERROR * size and is_dynamics:
        _damp_violation(parent, child)
    # Only a part of a large error is corrected, since the gradients hold only nearby.
    share = min(1.0, _MAX_CORRECTION * size / (residual + 1e-300))
    change = (slid if joint.motor_axis == JointAxis.TRANSLATION else turned) if is_first else 0.0
    _solve(joint, parent, child, jacobian, count, motor_row, share, change, size, context)
    return residual


@helper
def _damp_violation(parent: BodyRow, child: BodyRow) -> None:
    """Damps the motion that pulls a joint apart, to which corrections would add energy."""
    impulse = (child.velocity - parent.velocity) * (
        0.1 / (parent.inverse_mass + child.inverse_mass)
    )
    parent.velocity += impulse * parent.inverse_mass
    child.velocity -= impulse * child.inverse_mass
    parent.angular_velocity *= 0.9 if parent.inverse_mass > 0 else 1.0
    child.angular_velocity *= 0.9 if child.inverse_mass > 0 else 1.0


@helper
def _solve(
    joint: JointRow,
    parent: BodyRow,
    child: BodyRow,
    jacobian: _Jacobian,
    count: int,
    motor_row: int,
    share: float,
    change: float,
    size: float,
    context: StepContext,
) -> None:
    """Gaussian elimination on the upper triangle of J M⁻¹ Jᵀ.

    Bounded rows come last, so back substitution clamps them before the others depend on them.
    """
    matrix, steps = stack_floats(36), stack_floats(_MAX_ROWS)
    for i in range(count):
        of_parent = parent.predicted_inverse_inertia @ jacobian.parent_angular[i]
        of_child = child.predicted_inverse_inertia @ jacobian.child_angular[i]
        of_both = jacobian.linear[i] * (parent.inverse_mass + child.inverse_mass)
        for j in range(i, count):
            matrix[i * _MAX_ROWS + j] = (
                dot(of_both, jacobian.linear[j])
                + dot(of_parent, jacobian.parent_angular[j])
                + dot(of_child, jacobian.child_angular[j])
            )
        matrix[i * _MAX_ROWS + i] = matrix[i * _MAX_ROWS + i] * (1 + 1e-10) + 1e-100
        steps[i] = jacobian.errors[i] * (-share if i != motor_row else 1.0)
    if motor_row >= 0:
        steps[motor_row], matrix[motor_row * (_MAX_ROWS + 1)] = _motor_equation(
            joint, matrix, motor_row, jacobian.errors[motor_row], change, size, context
        )
    for i in range(count):
        for j in range(i + 1, count):
            factor = matrix[i * _MAX_ROWS + j] / matrix[i * _MAX_ROWS + i]
            steps[j] -= factor * steps[i]
            for k in range(j, count):
                matrix[j * _MAX_ROWS + k] -= factor * matrix[i * _MAX_ROWS + k]
    linear = on_parent = on_child = splat(0)
    for i in range(count - 1, -1, -1):
        for j in range(i + 1, count):
            steps[i] -= matrix[i * _MAX_ROWS + j] * steps[j]
        wanted = steps[i] / matrix[i * _MAX_ROWS + i]
        steps[i] = clamp(wanted, jacobian.min_steps[i], jacobian.max_steps[i])
        if i == motor_row:
            joint.motor_multiplier += steps[i]
            if joint.motor_mode == MotorMode.SPEED:  # a stalled motor's target must not run ahead
                joint.motor_target -= (wanted - steps[i]) * matrix[i * _MAX_ROWS + i]
        linear += jacobian.linear[i] * steps[i]
        on_parent += jacobian.parent_angular[i] * steps[i]
        on_child += jacobian.child_angular[i] * steps[i]
    apply_correction(parent, -linear, on_parent, context.h)
    apply_correction(child, linear, on_child, context.h)


@helper
def _motor_equation(
    joint: JointRow,
    matrix: Rows[float],
    row: int,
    error: float,
    change: float,
    size: float,
    context: StepContext,
) -> tuple[float, float]:
    """The right-hand side and the diagonal of the motor's row, both divided by 1 + gamma."""
    w, is_dynamics = matrix[row * (_MAX_ROWS + 1)], context.mode == SolveMode.DYNAMICS
    compliance = joint.motor_compliance if is_dynamics else 1.0
    alpha = alpha_tilde(compliance, w, context)
    gamma = damping_gamma(compliance, joint.motor_damping, context)
    error = violation(error, change, 0.0, 0.0, 0.0, gamma) + alpha * joint.motor_multiplier
    if alpha == 0 and joint.motor_mode == MotorMode.POSITION:
        # It slows down in time to stop at its target, or it would swing about that.
        acceleration = joint.motor_max_force * context.h**2 * _reduced_inverse_mass(matrix, row)
        limit = min(abs(joint.motor_max_speed) * context.h, math.sqrt(acceleration * abs(error)))
        error = change + clamp(error - change, -limit, limit)
    elif alpha != 0 and not is_dynamics:
        limit = _MAX_CORRECTION * (size if joint.motor_axis == JointAxis.TRANSLATION else 1.0)
        error = clamp(error, -limit, limit)
    return -error / (1 + gamma), w + alpha / (1 + gamma)


@helper
def _reduced_inverse_mass(matrix: Rows[float], row: int) -> float:
    """The row's inverse effective mass while earlier rows hold: a diagonal Schur complement."""
    mass = 1 / matrix[row * (_MAX_ROWS + 1)]
    w = 1 / mass
    for i in range(row):
        w -= matrix[i * _MAX_ROWS + row] ** 2 / matrix[i * (_MAX_ROWS + 1)]
    return max(w, 0.05 / mass)
