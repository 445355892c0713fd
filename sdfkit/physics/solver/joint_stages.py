"""Sets a mechanism's equations up for each stage of a substep."""

import numpy as np

from ...kernels import (
    Mat,
    Rows,
    Vec,
    clamp,
    dot,
    helper,
    length,
    rotation_matrix,
    splat,
    subroutine,
)
from ..constraints.joint import (
    MAX_CORRECTION,
    MOTOR,
    SWING,
    TWIST,
    Equation,
    JointAxis,
    JointRow,
    MotorMode,
    Poses,
    coordinates,
    limits_of,
    motor_value,
    outgrows_stiffness,
    set_geometric_stiffness,
    set_jacobians,
    set_limit,
    set_servo,
    set_spring,
)
from ..storage.records import BodyRow, BodyType, StateView
from .joint_solver import (
    all_equations,
    bodies_of,
    equations_of,
    rate_of,
    solve_mechanism,
    velocities,
    weigh_motor,
)
from .mechanisms import Mechanism, Mechanisms
from .motion import BodyMotion, free_rotation

_WHIRLING = 0.15  # radians in a substep: more than `effort.py` allows, unless it has run out
_STIFFENING = 1.1  # in one round, which is slow beside the bounce of something taut
_LEAST_WEIGHT = 1 / 16  # as a share. One solve then still takes away nearly all of an error
_SAME_WEIGHT = 1e-9  # the share by which rounding may change it, and the factors still hold


@helper
def joint_size(parent: BodyRow, child: BodyRow) -> float:
    """The length that turns an angle into a distance."""
    of_parent = parent.max_extent if parent.inverse_mass > 0 else np.inf
    return min(of_parent, child.max_extent if child.inverse_mass > 0 else np.inf)


@helper
def _pose(body: BodyRow, is_predicted: bool, lead: float) -> tuple[Vec, Mat]:
    """A collider's row is `lead` seconds behind."""
    if body.inverse_mass > 0 and is_predicted:
        return body.predicted_position, body.predicted_rotation
    if body.type != BodyType.KINEMATIC:
        return body.position, body.rotation
    turned = rotation_matrix(body.angular_velocity * lead) @ body.rotation
    return body.position + body.velocity * lead, turned


@subroutine
def poses_of(parent: BodyRow, child: BodyRow, is_predicted: bool, lead: float) -> Poses:
    of_parent, of_child = _pose(parent, is_predicted, lead), _pose(child, is_predicted, lead)
    return Poses(of_parent[0], of_parent[1], of_child[0], of_child[1])


@helper
def motor_limits(joint: JointRow) -> tuple[float, float]:
    return limits_of(joint, 0 if joint.motor_axis == JointAxis.TRANSLATION else TWIST, 3)


@helper
def ease_stiffness(mechanism: Mechanism, h: float) -> None:
    """What is taut is a spring of stiffness weight / h². To stiffen it at once would add energy."""
    share = (1 - mechanism.easing) * (h / mechanism.h) ** 2 * _STIFFENING if mechanism.h else 1.0
    mechanism.easing, mechanism.h = 1 - clamp(share, _LEAST_WEIGHT, 1.0), h


@subroutine
def linearize(
    joints: Mechanisms, mechanism: Mechanism, view: StateView, lead: float, h: float
) -> None:
    """At the present poses, with the targets that take back the speed of corrections."""
    dim, mechanism.is_factored = view.context[0].dim, 0
    for index in range(mechanism.first_link, mechanism.end_link):
        joint, equations = joints.rows[joints.links[index].joint], equations_of(joints, index)
        parent, child = view.bodies[joint.parent], view.bodies[joint.child]
        poses = poses_of(parent, child, False, lead)
        linear, angular = coordinates(joint, parent, child, poses, dim)
        joint.translation, joint.angle = linear[0], angular[2]
        set_jacobians(joint, parent, child, poses, equations)
        set_geometric_stiffness(joint, parent, child, equations, h, dim)
        for k in range(MOTOR):
            equation, (low, high) = equations[k], limits_of(joint, k, dim)
            equation.weight = 0
            if low > -np.inf or high < np.inf:
                equation.weight = mechanism.linear_weight if k < SWING else mechanism.angular_weight
                equation.weight *= 1 - mechanism.easing
                set_limit(
                    equation, linear[k] if k < SWING else angular[k - SWING], low, high, 0.0, h
                )
        motor, (low, high) = equations[MOTOR], motor_limits(joint)
        motor.high = joint.motor_max_force * h
        motor.low, value = -motor.high, motor_value(joint)
        if joint.motor_mode == MotorMode.OFF:
            motor.weight = 0
        elif not joint.motor_compliance:  # a spring goes on as it was
            motor.weight, motor.base = rigid_weight(joint, mechanism), motor.impulse
            if joint.motor_mode == MotorMode.POSITION:
                set_servo(joint, motor, value - clamp(joint.motor_target, low, high), h)
            else:
                motor.target = clamp(
                    joint.motor_speed, min(low - value, 0) / h, max(high - value, 0) / h
                )
                if motor.clamped:  # a stalled motor's target must not run ahead
                    joint.motor_target = value


@helper
def rigid_weight(joint: JointRow, mechanism: Mechanism) -> float:
    slides = joint.motor_axis == JointAxis.TRANSLATION
    return mechanism.linear_weight if slides else mechanism.angular_weight


@subroutine
def is_whirling(
    joints: Mechanisms, mechanism: Mechanism, view: StateView, motions: Rows[BodyMotion], h: float
) -> bool:
    """Whether it turns so far in a substep that one step of Newton's method would leave gaps."""
    for id in bodies_of(joints, mechanism):
        if length(motions[view.bodies[id].slot].angular_velocity) * h > _WHIRLING:
            return True
    return False


@subroutine
def forget_impulses(joints: Mechanisms, mechanism: Mechanism) -> None:
    for equation in all_equations(joints, mechanism):
        equation.impulse = equation.base = 0


@subroutine
def aim(
    joints: Mechanisms,
    mechanism: Mechanism,
    view: StateView,
    motions: Rows[BodyMotion],
    lead: float,
    h: float,
) -> None:
    """Sets the targets that hold the joints at the end of the substep.

    The present velocities tell how far each coordinate will stray from its tangent.
    """
    bodies, dim = view.bodies, view.context[0].dim
    for id in bodies_of(joints, mechanism):
        body, motion = bodies[id], motions[bodies[id].slot]
        body.predicted_position = (
            body.position + (motion.shift - motion.posed_shift) + motion.velocity * h
        )
        turn = motion.turn - motion.posed_turn + motion.angular_velocity * h
        body.predicted_rotation, _ = free_rotation(body, turn)
    for index in range(mechanism.first_link, mechanism.end_link):
        link, equations = joints.links[index], equations_of(joints, index)
        joint = joints.rows[link.joint]
        parent, child = bodies[joint.parent], bodies[joint.child]
        linear, angular = coordinates(
            joint, parent, child, poses_of(parent, child, True, lead + h), dim
        )
        velocity, size = velocities(joints, link, bodies, motions), joint_size(parent, child)
        for k in range(MOTOR):
            if equations[k].weight:
                value = (linear[k] if k < SWING else angular[k - SWING]) - h * rate_of(
                    equations[k], velocity
                )
                low, high = limits_of(joint, k, dim)
                set_limit(
                    equations[k], value, low, high, MAX_CORRECTION * (size if k < SWING else 1.0), h
                )
        if joint.motor_mode != MotorMode.OFF:
            motor, slides = equations[MOTOR], joint.motor_axis == JointAxis.TRANSLATION
            rate, weight = rate_of(motor, velocity), motor.weight
            motor.weight = rigid_weight(joint, mechanism)
            _aim_motor(
                joint,
                motor,
                (linear[0] if slides else angular[2]) - h * rate,
                rate,
                parent,
                child,
                h,
            )
            mechanism.is_factored &= abs(motor.weight - weight) <= _SAME_WEIGHT * weight


@helper
def _aim_motor(
    joint: JointRow,
    motor: Equation,
    value: float,
    rate: float,
    parent: BodyRow,
    child: BodyRow,
    h: float,
) -> None:
    low, high = motor_limits(joint)
    w = dot(motor.linear, motor.linear) * (parent.inverse_mass + child.inverse_mass)
    w += dot(motor.parent_angular, motor.parent_angular) * parent.inverse_moment
    w += dot(motor.child_angular, motor.child_angular) * child.inverse_moment
    if joint.motor_mode == MotorMode.SPEED:
        joint.motor_target = clamp(joint.motor_target + joint.motor_speed * h, low, high)
        motor.target = (joint.motor_target - value) / h
    elif joint.motor_compliance:
        set_spring(joint, motor, value - joint.motor_target, rate, w, h)
    else:
        set_servo(joint, motor, value - clamp(joint.motor_target, low, high), h)


@subroutine
def record_forces(
    joints: Mechanisms, mechanism: Mechanism, view: StateView, h: float, stiffens: bool
) -> bool:
    """With `stiffens`, gives whether they have grown so much that it has to be solved again."""
    has_grown = False
    for index in range(mechanism.first_link, mechanism.end_link):
        joint, equations = joints.rows[joints.links[index].joint], equations_of(joints, index)
        impulse = splat(0)
        for equation in equations[:SWING]:
            impulse += equation.linear * equation.impulse
        joint.force, joint.motor_force = impulse / h, equations[MOTOR].impulse / h
        if stiffens:
            parent, child = view.bodies[joint.parent], view.bodies[joint.child]
            has_grown |= outgrows_stiffness(joint, parent, child, equations, h, view.context[0].dim)
    return has_grown


@subroutine
def solve_positions(
    joints: Mechanisms, mechanism: Mechanism, view: StateView, motions: Rows[BodyMotion], h: float
) -> None:
    """The first solve after `aim`. It is repeated if a chain has snapped taut."""
    solve_mechanism(joints, mechanism, view.bodies, motions)
    if record_forces(joints, mechanism, view, h, True):
        for index in range(mechanism.first_link, mechanism.end_link):
            joint = joints.rows[joints.links[index].joint]
            parent, child = view.bodies[joint.parent], view.bodies[joint.child]
            set_geometric_stiffness(
                joint, parent, child, equations_of(joints, index), h, view.context[0].dim
            )
        mechanism.is_factored = 0
        solve_mechanism(joints, mechanism, view.bodies, motions)


@subroutine
def weigh_servos(joints: Mechanisms, mechanism: Mechanism) -> None:
    """A servo that is at the limit of its strength has to know what it must stop."""
    for index in range(mechanism.first_link, mechanism.end_link):
        joint = joints.rows[joints.links[index].joint]
        is_servo = joint.motor_mode == MotorMode.POSITION and not joint.motor_compliance
        if is_servo and equations_of(joints, index)[MOTOR].clamped and mechanism.is_factored:
            joint.motor_inverse_mass = weigh_motor(joints, mechanism, index)
