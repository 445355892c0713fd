"""Solves all the joints of a mechanism at once, whatever its length and its masses.

With W the weights of the equations in `constraints/joint.py`, the change of the velocities is

    (M + Jᵀ W J) Δv = Jᵀ (W (target - J v) - λ)

That matrix is as sparse as the graph of the joints, so a chain or a tree takes linear time. It is
never singular, so loops and redundant joints need no care. An equation at one of its bounds leaves
the matrix, and a few rounds of an active set method find out which those are.
"""

import numpy as np

from ...kernels import (
    Int32,
    Mat,
    Rows,
    Vec,
    clamp,
    dot,
    helper,
    mat,
    splat,
    stack_vecs,
    subroutine,
    transpose,
    vec,
)
from ..constraints.joint import EQUATIONS, MOTOR, Equation
from ..storage.records import BodyRow
from . import block_cholesky
from .block_cholesky import block_at
from .mechanisms import Link, Mechanism, Mechanisms
from .motion import BodyMotion

_RELEASES = 4  # rounds in which equations may leave their bounds. Without an end, they could cycle
_MAX_ROUNDS = 32  # later ones only put equations on their bounds. The next pass does any rest
_MAX_IMPULSE = 1e60  # beyond any that valid input can ask for, but far from overflow
_PARTS = 4 * EQUATIONS  # of a joint's Jacobians: a linear and an angular one at each end


@helper
def equations_of(joints: Mechanisms, link: int) -> Rows[Equation]:
    return joints.equations[EQUATIONS * link : EQUATIONS * (link + 1)]


@helper
def all_equations(joints: Mechanisms, mechanism: Mechanism) -> Rows[Equation]:
    return joints.equations[EQUATIONS * mechanism.first_link : EQUATIONS * mechanism.end_link]


@helper
def bodies_of(joints: Mechanisms, mechanism: Mechanism) -> Rows[Int32]:
    return joints.bodies[mechanism.first_column // 2 : mechanism.end_column // 2]


@helper
def velocities(
    joints: Mechanisms, link: Link, bodies: Rows[BodyRow], motions: Rows[BodyMotion]
) -> tuple[Vec, Vec, Vec]:
    """The child's velocity less the parent's, and then the two angular velocities."""
    parent, child = bodies[joints.rows[link.joint].parent], bodies[joints.rows[link.joint].child]
    linear, of_parent, of_child = child.velocity, parent.angular_velocity, child.angular_velocity
    if link.child >= 0:
        linear, of_child = motions[child.slot].velocity, motions[child.slot].angular_velocity
    if link.parent >= 0:
        return (
            linear - motions[parent.slot].velocity,
            motions[parent.slot].angular_velocity,
            of_child,
        )
    return linear - parent.velocity, of_parent, of_child


@helper
def rate_of(equation: Equation, velocity: tuple[Vec, Vec, Vec]) -> float:
    """J v."""
    linear, of_parent, of_child = velocity
    products = equation.linear * linear + equation.parent_angular * of_parent
    return dot(products + equation.child_angular * of_child, splat(1))


@helper
def _wanted(equation: Equation, velocity: tuple[Vec, Vec, Vec]) -> float:
    """The further impulse that the equation asks for, at these velocities."""
    pull = equation.weight * (equation.target - rate_of(equation, velocity))
    return pull - (equation.impulse - equation.base)


@helper
def _solution(joints: Mechanisms, link: Link) -> tuple[Vec, Vec, Vec]:
    """`velocities`, for those in `joints.vector`."""
    linear = of_parent = of_child = splat(0)
    if link.child >= 0:
        linear, of_child = joints.vector[link.child], joints.vector[link.child + 1]
    if link.parent >= 0:
        linear, of_parent = linear - joints.vector[link.parent], joints.vector[link.parent + 1]
    return linear, of_parent, of_child


@subroutine
def _gather_steps(joints: Mechanisms, mechanism: Mechanism) -> None:
    """Sets `joints.vector` to Jᵀ times the equations' steps."""
    for column in range(mechanism.first_column, mechanism.end_column):
        joints.vector[column] = splat(0)
    for index in range(mechanism.first_link, mechanism.end_link):
        link = joints.links[index]
        linear = on_parent = on_child = splat(0)
        for equation in equations_of(joints, index):
            if equation.step:
                linear += equation.linear * equation.step
                on_parent += equation.parent_angular * equation.step
                on_child += equation.child_angular * equation.step
        if link.child >= 0:
            joints.vector[link.child] += linear
            joints.vector[link.child + 1] += on_child
        if link.parent >= 0:
            joints.vector[link.parent] -= linear
            joints.vector[link.parent + 1] += on_parent


@subroutine
def _apply_steps(
    joints: Mechanisms, mechanism: Mechanism, bodies: Rows[BodyRow], motions: Rows[BodyMotion]
) -> None:
    """As impulses, which keep momentum whatever the error of the solve."""
    _gather_steps(joints, mechanism)
    for column in range(mechanism.first_column, mechanism.end_column, 2):
        body = bodies[joints.bodies[column // 2]]
        motions[body.slot].velocity += joints.vector[column] * body.inverse_mass
        motions[body.slot].angular_velocity += body.inverse_inertia @ joints.vector[column + 1]
    for equation in all_equations(joints, mechanism):
        equation.impulse += equation.step


@helper
def _diagonal(v: Vec) -> Mat:
    return mat(vec(v[0], 0, 0), vec(0, v[1], 0), vec(0, 0, v[2]))


@subroutine
def _factor(joints: Mechanisms, mechanism: Mechanism, bodies: Rows[BodyRow]) -> None:
    matrix, first, end = joints.matrix, mechanism.first_column, mechanism.end_column
    for block in matrix.blocks[matrix.starts[first] : matrix.starts[end]]:
        block.value = _diagonal(splat(0))
    for column in range(first, end, 2):
        body = bodies[joints.bodies[column // 2]]
        inertia, inverse = _diagonal(splat(1 / body.inverse_moment)), body.inverse_moments
        if not body.is_isotropic:
            axes = body.rotation @ body.principal_axes
            inertia = (
                axes
                @ _diagonal(vec(1 / inverse[0], 1 / inverse[1], 1 / inverse[2]))
                @ transpose(axes)
            )
        matrix.blocks[matrix.starts[column]].value = _diagonal(splat(1 / body.inverse_mass))
        matrix.blocks[matrix.starts[column + 1]].value = inertia
    parts, weighted = stack_vecs(_PARTS), stack_vecs(_PARTS)
    for index in range(mechanism.first_link, mechanism.end_link):
        link, count = joints.links[index], 0
        for equation in equations_of(joints, index):
            if equation.weight and not equation.clamped:
                own = (
                    -equation.linear,
                    equation.parent_angular,
                    equation.linear,
                    equation.child_angular,
                )
                for k in range(4):
                    parts[count], weighted[count], count = (
                        own[k],
                        own[k] * equation.weight,
                        count + 1,
                    )
        for i in range(0 if link.parent >= 0 else 2, 4 if link.child >= 0 else 2):
            for j in range(0 if link.parent >= 0 else 2, 4 if link.child >= 0 else 2):
                row = (link.parent if i < 2 else link.child) + (i & 1)
                column = (link.parent if j < 2 else link.child) + (j & 1)
                if row >= column:
                    block = block_at(matrix, row, column)
                    x, y, z = block.value[0], block.value[1], block.value[2]
                    for k in range(0, count, 4):
                        left, right = weighted[k + i], parts[k + j]
                        x, y, z = x + left * right[0], y + left * right[1], z + left * right[2]
                    block.value = mat(x, y, z)
    block_cholesky.factor(matrix, first, end)
    mechanism.is_factored = 1


@subroutine
def solve_mechanism(
    joints: Mechanisms, mechanism: Mechanism, bodies: Rows[BodyRow], motions: Rows[BodyMotion]
) -> None:
    links = range(mechanism.first_link, mechanism.end_link)
    equations = all_equations(joints, mechanism)
    for attempt in range(_MAX_ROUNDS):
        for equation in equations:
            equation.step = 0
            if equation.clamped and equation.weight:
                bound = equation.high if equation.clamped > 0 else equation.low
                if abs(bound) == np.inf:  # it has changed to its other limit, or has none
                    equation.clamped, mechanism.is_factored = 0, 0
                else:
                    equation.step = bound - equation.impulse
        if not mechanism.is_factored:
            _factor(joints, mechanism, bodies)
        for index in links:
            velocity = velocities(joints, joints.links[index], bodies, motions)
            for equation in equations_of(joints, index):
                if equation.weight and not equation.clamped:
                    equation.step = _wanted(equation, velocity)
        _gather_steps(joints, mechanism)
        block_cholesky.solve(
            joints.matrix, mechanism.first_column, mechanism.end_column, joints.vector
        )
        has_clamped = False
        for index in links:
            change = _solution(joints, joints.links[index])
            for equation in equations_of(joints, index):
                if equation.weight and not equation.clamped:
                    total = (
                        equation.impulse
                        + equation.step
                        - equation.weight * rate_of(equation, change)
                    )
                    equation.step = clamp(total, equation.low, equation.high) - equation.impulse
                    if total < equation.low or total > equation.high:
                        equation.clamped, mechanism.is_factored = (
                            1 if total > equation.high else -1,
                            0,
                        )
                has_clamped |= equation.clamped != 0
        for equation in equations:  # in a mechanism that has been torn apart at absurd speeds
            equation.step = equation.step if abs(equation.step) < _MAX_IMPULSE else 0.0
        if not mechanism.is_factored and attempt + 1 < _MAX_ROUNDS:
            continue
        _apply_steps(joints, mechanism, bodies, motions)
        for index in links if has_clamped and attempt < _RELEASES else range(0):
            velocity = velocities(joints, joints.links[index], bodies, motions)
            for equation in equations_of(joints, index):
                if equation.clamped and equation.clamped * _wanted(equation, velocity) < 0:
                    equation.clamped, mechanism.is_factored = 0, 0
        if mechanism.is_factored:
            break


@subroutine
def weigh_motor(joints: Mechanisms, mechanism: Mechanism, index: int) -> float:
    """The inverse effective mass that a clamped motor moves, while all other equations hold."""
    for equation in all_equations(joints, mechanism):
        equation.step = 0
    motor = equations_of(joints, index)[MOTOR]
    motor.step = 1
    _gather_steps(joints, mechanism)
    block_cholesky.solve(joints.matrix, mechanism.first_column, mechanism.end_column, joints.vector)
    return rate_of(motor, _solution(joints, joints.links[index]))
