"""One general joint, and the grab.

A joint holds a frame of its child in a frame of its base. The child may slide along x, turn about
z and tilt its z, each between limits. All that is held is solved at once, so that a thin limb's
tiny inertia about its own axis does no harm.
"""

import math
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
from ..solver.xpbd import drag_of, give_of, nudge, strain
from ..storage.records import Movers, Pace, Solid

SLIDE, TURN = range(2)  # what a motor drives
NO_MOTOR, SPEED, POSITION = range(3)

_ROWS = 6
_WIDEST_TURN = 0.5  # in one correction
_TORN = 0.02  # of the smaller body's reach
_GRAB_RATE = 30.0  # a second


class Joint(Record):
    base_point: Vec
    child_point: Vec
    base_axes: Mat
    child_axes: Mat
    slide_low: float
    slide_high: float
    turn_low: float
    turn_high: float
    widest_tilt: float
    slide: float  # as they were last measured
    turn: float
    speed: float  # for a position motor, its highest
    goal: float
    max_force: float
    compliance: float
    damping: float
    multiplier: float  # the motor's
    base: Int32
    child: Int32
    drive: Int32
    motor: Int32
    key: int


class Grab(Record):
    point: Vec  # in the solid's space
    target: Vec
    max_force: float
    acceleration: float  # that this force gives to all that hangs on it
    multiplier: float
    key: int
    index: Int32  # a particle, or minus a solid


class _System(NamedTuple):
    """Each row's gradient by the child's position, by the base's turn and by the child's turn."""

    pushes: Rows[Vec]
    base_twists: Rows[Vec]
    child_twists: Rows[Vec]
    errors: Rows[float]
    lows: Rows[float]  # of the multipliers
    highs: Rows[float]


@helper
def _row(
    system: _System,
    k: int,
    push: Vec,
    on_base: Vec,
    on_child: Vec,
    error: float,
    low: float,
    high: float,
) -> int:
    system.pushes[k], system.base_twists[k], system.child_twists[k] = push, on_base, on_child
    system.errors[k], system.lows[k], system.highs[k] = error, low, high
    return k + 1


@helper
def _bounds(value: float, low: float, high: float) -> tuple[float, float, float]:
    """The error of a value that has limits, and the multipliers that may mend it."""
    if low == high:
        return value - low, -np.inf, np.inf
    return (
        value - clamp(value, low, high),
        -np.inf if value > high else 0.0,
        np.inf if value < low else 0.0,
    )


@kernel
def project(joints: Rows[Joint], movers: Movers, is_first: bool) -> float:
    """Gives the largest error that it met, as a distance."""
    vecs, floats = stack_vecs(18), stack_floats(18)
    system = _System(vecs[:6], vecs[6:12], vecs[12:], floats[:6], floats[6:12], floats[12:])
    residual, pace = 0.0, movers.paces[0]
    for joint in joints:
        base, child = movers.solids[joint.base], movers.solids[joint.child]
        if (base.is_awake and base.weight > 0) or (child.is_awake and child.weight > 0):
            joint.multiplier = 0 if is_first else joint.multiplier
            residual = max(residual, _hold(joint, base, child, system, pace, is_first))
    return residual


@helper
def _hold(
    joint: Joint, base: Solid, child: Solid, system: _System, pace: Pace, is_first: bool
) -> float:
    ours, theirs = base.ahead_axes @ joint.base_axes, child.ahead_axes @ joint.child_axes
    child_arm = child.ahead_axes @ (joint.child_point - child.center)
    base_arm = child.ahead_position + child_arm - base.ahead_position
    offset = base_arm - base.ahead_axes @ (joint.base_point - base.center)
    size = min(
        base.reach if base.weight > 0 else np.inf, child.reach if child.weight > 0 else np.inf
    )
    count, zero, residual = 0, splat(0), 0.0
    for k in range(1, pace.dim):
        way = ours[k]
        count = _row(
            system,
            count,
            way,
            cross(way, base_arm),
            cross(child_arm, way),
            dot(offset, way),
            -np.inf,
            np.inf,
        )
    tilt_axis, upright = cross(ours[2], theirs[2]), dot(ours[2], theirs[2])
    tilt = math.atan2(length(tilt_axis), upright)
    tilt_axis = unit_or_up(tilt_axis) if length(tilt_axis) > 1e-12 else ours[0]
    if pace.dim == 3 and joint.widest_tilt == 0:
        for k in range(2):
            count = _row(
                system,
                count,
                zero,
                -ours[k],
                ours[k],
                tilt * dot(tilt_axis, ours[k]),
                -np.inf,
                np.inf,
            )
    elif pace.dim == 3 and tilt > joint.widest_tilt:
        count = _row(
            system, count, zero, -tilt_axis, tilt_axis, tilt - joint.widest_tilt, -np.inf, 0.0
        )

    sine = dot(theirs[0], ours[1]) - dot(theirs[1], ours[0])
    cosine = dot(theirs[0], ours[0]) + dot(theirs[1], ours[1])
    turned = (math.atan2(sine, cosine) - joint.turn + math.pi) % (2 * math.pi) - math.pi
    slid = dot(offset, ours[0]) - joint.slide
    joint.turn += turned
    joint.slide += slid
    spindle, motor = (ours[2] + theirs[2]) / max(1 + upright, 0.1), -1
    for drive in (1 - joint.drive, 0 + joint.drive):  # the motor's row comes last
        if drive == SLIDE:
            value, low, high = joint.slide, joint.slide_low, joint.slide_high
            push, on_base, on_child = ours[0], cross(ours[0], base_arm), cross(child_arm, ours[0])
        else:
            value, low, high = joint.turn, joint.turn_low, joint.turn_high
            push, on_base, on_child = zero, -spindle, spindle
        error, least, most = _bounds(value, low, high)
        is_driven = (
            drive == joint.drive
            and joint.motor != NO_MOTOR
            and not (joint.motor == SPEED and pace.slackness > 0)
        )
        if is_driven and joint.motor == SPEED and is_first:
            joint.goal = clamp(joint.goal + joint.speed * pace.h, low, high)
        if is_driven and least == most:
            limit = joint.max_force * pace.h**2 if pace.slackness == 0 else np.inf
            error, motor = value - clamp(joint.goal, low, high), count
            least, most = -limit - joint.multiplier, limit - joint.multiplier
        if least < most:
            count = _row(system, count, push, on_base, on_child, error, least, most)

    for k in range(count):
        length_of_one = 1.0 if dot(system.pushes[k], system.pushes[k]) else size
        residual = max(residual, abs(system.errors[k]) * length_of_one if k != motor else 0.0)
    if residual > _TORN * size and pace.slackness == 0:
        _calm(base, child)
    # Far from home, the gradients mislead.
    caution = min(1.0, _WIDEST_TURN * size / (residual + 1e-300))
    change = (slid if joint.drive == SLIDE else turned) if is_first else 0.0
    _solve(joint, base, child, system, count, motor, caution, change, size, pace)
    return residual


@helper
def _calm(base: Solid, child: Solid) -> None:
    """Drains the motion that tears a joint, which its corrections would otherwise feed."""
    slip = (child.velocity - base.velocity) * (0.1 / (base.weight + child.weight))
    base.velocity += slip * base.weight
    child.velocity -= slip * child.weight
    base.spin *= 0.9 if base.weight > 0 else 1.0
    child.spin *= 0.9 if child.weight > 0 else 1.0


@helper
def _solve(
    joint: Joint,
    base: Solid,
    child: Solid,
    system: _System,
    count: int,
    motor: int,
    caution: float,
    change: float,
    size: float,
    pace: Pace,
) -> None:
    """Gaussian elimination. The rows with bounds come last, so they are known and clamped first."""
    cells, steps = stack_floats(36), system.errors
    for i in range(count):
        by_base = base.ahead_inverse_inertia @ system.base_twists[i]
        by_child = child.ahead_inverse_inertia @ system.child_twists[i]
        by_push = system.pushes[i] * (base.weight + child.weight)
        for j in range(i, count):
            cells[i * _ROWS + j] = (
                dot(by_push, system.pushes[j])
                + dot(by_base, system.base_twists[j])
                + dot(by_child, system.child_twists[j])
            )
        cells[i * _ROWS + i] = cells[i * _ROWS + i] * (1 + 1e-10) + 1e-100
        steps[i] *= -caution if i != motor else 1.0
    if motor >= 0:
        weight = cells[motor * (_ROWS + 1)]
        widest = _WIDEST_TURN * (size if joint.drive == SLIDE else 1.0)
        compliance = joint.compliance if pace.slackness == 0 else 1.0
        give, drag = give_of(compliance, weight, pace), drag_of(compliance, joint.damping, pace)
        error = strain(steps[motor], change, 0.0, 0.0, 0.0, drag) + give * joint.multiplier
        if give == 0:
            # It slows down in time to stop at its goal, and else would swing about it.
            braking = math.sqrt(
                joint.max_force * pace.h**2 * _weight_of_last(cells, count) * abs(error)
            )
            widest = min(abs(joint.speed) * pace.h, braking)
            error = (
                change + clamp(error - change, -widest, widest)
                if joint.motor == POSITION
                else error
            )
        elif pace.slackness > 0:
            error = clamp(error, -widest, widest)
        steps[motor], cells[motor * (_ROWS + 1)] = -error / (1 + drag), weight + give / (1 + drag)
    for i in range(count):
        for j in range(i + 1, count):
            factor = cells[i * _ROWS + j] / cells[i * _ROWS + i]
            steps[j] -= factor * steps[i]
            for k in range(j, count):
                cells[j * _ROWS + k] -= factor * cells[i * _ROWS + k]
    push = on_base = on_child = splat(0)
    for i in range(count - 1, -1, -1):
        for j in range(i + 1, count):
            steps[i] -= cells[i * _ROWS + j] * steps[j]
        wanted = steps[i] / cells[i * _ROWS + i]
        steps[i] = clamp(wanted, system.lows[i], system.highs[i])
        if i == motor:
            joint.multiplier += steps[i]
            if joint.motor == SPEED:  # what it has no strength for, it does not try to catch up on
                joint.goal -= (wanted - steps[i]) * cells[i * _ROWS + i]
        push += system.pushes[i] * steps[i]
        on_base += system.base_twists[i] * steps[i]
        on_child += system.child_twists[i] * steps[i]
    nudge(base, -push, on_base, pace.h)
    nudge(child, push, on_child, pace.h)


@helper
def _weight_of_last(cells: Rows[float], count: int) -> float:
    """Roughly, once the other rows hold."""
    last = count - 1
    inertia = 1 / cells[last * (_ROWS + 1)]
    weight = 1 / inertia
    for i in range(last):
        weight -= cells[i * _ROWS + last] ** 2 / cells[i * (_ROWS + 1)]
    return max(weight, 0.05 / inertia)


@kernel
def pull(grabs: Rows[Grab], movers: Movers, ahead: Rows[Vec], is_first: bool) -> float:
    """Steers each point to its target with a limited force. Gives the largest distance left."""
    pace, farthest = movers.paces[0], 0.0
    for grab in grabs:
        solid = movers.solids[max(-grab.index, 0)]
        arm = solid.ahead_axes @ (grab.point - solid.center)
        if grab.index >= 0:
            now, soon = movers.positions[grab.index], ahead[grab.index]
        else:
            now = solid.position + solid.axes @ (grab.point - solid.center)
            soon = solid.ahead_position + arm
        left = length(grab.target - now)
        speed = min(_GRAB_RATE * left, math.sqrt(grab.acceleration * left), left / pace.h)
        error = (
            grab.target - soon
            if pace.slackness > 0
            else now + unit_or_up(grab.target - now) * (speed * pace.h) - soon
        )
        way, farthest = unit_or_up(error), max(farthest, left)
        twist = cross(arm, way)
        weight = solid.weight + dot(twist, solid.ahead_inverse_inertia @ twist)
        weight = movers.weights[grab.index] if grab.index >= 0 else weight
        if weight == 0:
            continue
        grab.multiplier = 0 if is_first else grab.multiplier
        longest = 0.2 * solid.reach if grab.index < 0 else np.inf
        step = min(length(error), longest) / (weight + give_of(pace.slackness, weight, pace))
        if pace.slackness == 0:
            step = min(step, grab.max_force * pace.h**2 - grab.multiplier)
        grab.multiplier += step
        if grab.index >= 0:
            ahead[grab.index] += way * (step * weight)
        else:
            nudge(solid, way * step, twist * step, pace.h)
    return farthest
