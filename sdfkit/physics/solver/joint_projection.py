"""One Newton step toward poses at which the joints hold, with no time passing."""

from ...kernels import Rows, allocate, clamp, kernel, length
from ..constraints.joint import (
    MAX_CORRECTION,
    MOTOR,
    SWING,
    JointAxis,
    MotorMode,
    coordinates,
    limits_of,
    motor_value,
    set_limit,
)
from ..storage.records import SolveMode, StateView
from .joint_solver import equations_of
from .joint_stages import (
    forget_impulses,
    joint_size,
    linearize,
    motor_limits,
    poses_of,
    record_forces,
    rigid_weight,
    solve_positions,
)
from .mechanisms import Mechanisms
from .motion import BodyMotion

_GOAL_WEIGHT = 1e-4  # of a position motor, over that of what is rigid


def project_joints(view: StateView, joints: Mechanisms) -> float:
    """Changes the bodies' pseudo-velocities. Gives the largest error before that, as a distance."""
    if not len(joints.links):
        return 0.0
    residual: float = _project(view, joints, allocate(BodyMotion, len(joints.bodies)))
    return residual


@kernel
def _project(view: StateView, joints: Mechanisms, motions: Rows[BodyMotion]) -> float:
    bodies, context, residual = view.bodies, view.context[0], 0.0
    h, dim = context.h, context.dim
    for slot, id in enumerate(joints.bodies):
        body, motion = bodies[id], motions[slot]
        body.slot, motion.velocity, motion.angular_velocity = (
            slot,
            body.velocity,
            body.angular_velocity,
        )
    for mechanism in joints.mechanisms:
        linearize(joints, mechanism, view, 0.0, h)
        forget_impulses(joints, mechanism)
        for index in range(mechanism.first_link, mechanism.end_link):
            joint, equations = joints.rows[joints.links[index].joint], equations_of(joints, index)
            parent, child = bodies[joint.parent], bodies[joint.child]
            linear, angular = coordinates(
                joint, parent, child, poses_of(parent, child, False, 0.0), dim
            )
            size, motor = joint_size(parent, child), equations[MOTOR]
            for k in range(MOTOR):
                if equations[k].weight:
                    value, unit = (linear[k], size) if k < SWING else (angular[k - SWING], 1.0)
                    low, high = limits_of(joint, k, dim)
                    error = set_limit(equations[k], value, low, high, MAX_CORRECTION * unit, h)
                    residual = max(residual, error * size / unit)
            motor.weight = 0
            if joint.motor_mode == MotorMode.POSITION and context.mode == SolveMode.SEEK_GOALS:
                low, high = motor_limits(joint)
                goal, unit = (
                    clamp(joint.motor_target, low, high),
                    size if joint.motor_axis == JointAxis.TRANSLATION else 1.0,
                )
                motor.weight = _GOAL_WEIGHT * rigid_weight(joint, mechanism)
                error = set_limit(motor, motor_value(joint), goal, goal, MAX_CORRECTION * unit, h)
                residual = max(residual, error * size / unit)
        solve_positions(joints, mechanism, view, motions, h)
        record_forces(joints, mechanism, view, h, False)
        own = motions[mechanism.first_column // 2 : mechanism.end_column // 2]
        turn = MAX_CORRECTION
        for motion in own:
            turn = max(turn, length(motion.angular_velocity) * h)
        for motion in own:  # the Jacobians hold only nearby
            motion.velocity *= MAX_CORRECTION / turn
            motion.angular_velocity *= MAX_CORRECTION / turn
    for slot, id in enumerate(joints.bodies):
        bodies[id].velocity, bodies[id].angular_velocity = (
            motions[slot].velocity,
            motions[slot].angular_velocity,
        )
    return residual
