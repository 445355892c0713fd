"""How bodies move. Within a round the solver works on `BodyMotion`s, and leaves the poses alone.

Each substep is semi-implicit Euler:

    v ← v exp(-drag h) + (g + F / m) h          shift ← shift + v h
    ω ← ω exp(-angular_drag h) + I⁻¹ τ h        turn ← turn + ω h

This is also the leapfrog method, whose v is that of the middle of the last substep. So that h can
change, a body in free flight is half a kick further between two rounds. Its parabola is then exact.

A pose then follows its shift and its turn. The rotation follows the angular momentum L = I ω. The
kinetic energy is split into a turn about L and turns about two principal axes. Each is exact and
keeps L, so a tumbling body does too.
"""

import math

from ...kernels import (
    Int32,
    Mat,
    Record,
    Rows,
    Vec,
    cross,
    dot,
    helper,
    kernel,
    length,
    mat,
    rotation_matrix,
    splat,
    subroutine,
    transpose,
    unit_or_up,
    vec,
)
from ..storage.records import BodyRow, BodyType, StateView, StepContext, inverse_inertia_at, rim_of

MAX_SPEED = 1e18  # a higher speed, which only conflicting constraints cause, is zeroed
STATIC_SLOT = 0  # of the one `BodyMotion` that stands for all static bodies

_SPLITTING_TURN = 0.05  # radians. The energy errs by about the square of this
_MAX_SPLITS = 32  # more than any turn needs that a round allows, unless it lasts for one tick
_ROUNDING = 1e-6  # of a kick


class BodyMotion(Record):
    velocity: Vec
    angular_velocity: Vec
    shift: Vec  # since the round began
    turn: Vec
    kick: Vec  # what forces add to the velocities in a substep
    angular_kick: Vec
    start_velocity: Vec  # of the round
    start_angular_velocity: Vec
    saved_velocity: Vec  # work space
    saved_angular_velocity: Vec
    posed_shift: Vec  # the part of `shift` and `turn` that the pose has followed
    posed_turn: Vec
    decay: float
    angular_decay: float
    impact_time: float  # work space
    body: Int32


@helper
def load_motion(motion: BodyMotion, body: BodyRow, context: StepContext, h: float) -> None:
    motion.velocity, motion.angular_velocity = body.velocity, body.angular_velocity
    motion.start_velocity, motion.start_angular_velocity = body.velocity, body.angular_velocity
    motion.shift = motion.turn = motion.posed_shift = motion.posed_turn = splat(0)
    motion.kick = (context.gravity + body.force * body.inverse_mass) * h
    motion.angular_kick = splat(0)
    if dot(body.torque, body.torque):
        motion.angular_kick = body.inverse_inertia @ body.torque * h
    motion.decay = math.exp(-body.drag * h) if body.drag else 1.0
    motion.angular_decay = math.exp(-body.angular_drag * h) if body.angular_drag else 1.0


@helper
def stop_runaway(motion: BodyMotion) -> None:
    velocity, spin = motion.velocity, motion.angular_velocity
    if not dot(velocity, velocity) + dot(spin, spin) < MAX_SPEED**2:
        motion.velocity = motion.angular_velocity = splat(0)


@helper
def add_kicks(motion: BodyMotion, share: float) -> None:
    motion.velocity += motion.kick * share
    motion.angular_velocity += motion.angular_kick * share


@helper
def mean_acceleration(body: BodyRow, motion: BodyMotion, gravity: Vec, seconds: float) -> float:
    """Of its fastest point, over the round. Neither rest nor free fall counts."""
    linear = (motion.velocity - motion.start_velocity) / seconds
    angular = length(motion.angular_velocity - motion.start_angular_velocity) / seconds
    return min(length(linear), length(linear - gravity)) + angular * rim_of(body)


@helper
def has_flown(motion: BodyMotion) -> bool:
    """Whether nothing has changed its velocity since its last kick."""
    change = motion.velocity - motion.saved_velocity
    return dot(change, change) <= _ROUNDING**2 * dot(motion.kick, motion.kick)


@subroutine
def follow_motion(body: BodyRow, motion: BodyMotion, seconds: float) -> None:
    """Moves a dynamic body to where its `BodyMotion` has gone in this time."""
    shift, turn = motion.shift - motion.posed_shift, motion.turn - motion.posed_turn
    motion.posed_shift, motion.posed_turn = motion.shift, motion.turn
    if not dot(shift, shift) + dot(turn, turn) < (MAX_SPEED * seconds) ** 2:
        motion.velocity = motion.angular_velocity = shift = turn = splat(0)
    before = body.rotation
    rotation, turn_after = free_rotation(body, turn)
    place(body, shift, turn, rotation)
    if not body.is_isotropic:
        # What contacts have added to the mean turns with the body, which keeps its energy.
        added = motion.angular_velocity - turn / seconds
        motion.angular_velocity = turn_after / seconds + body.rotation @ (added @ before)
    body.velocity, body.angular_velocity = motion.velocity, motion.angular_velocity


@helper
def place(body: BodyRow, shift: Vec, turn: Vec, rotation: Mat) -> None:
    if not dot(shift, shift) + dot(turn, turn) < MAX_SPEED**2:
        return
    body.position += shift
    body.angle += turn[2]
    body.turn += turn
    body.travel += length(shift) + length(turn) * body.max_extent
    body.rim_travel += length(turn) * rim_of(body)
    x = unit_or_up(rotation[0])  # made orthonormal again, so that rounding does not add up
    y = unit_or_up(cross(rotation[2], x))
    body.rotation = mat(x, y, cross(x, y))
    if not body.is_isotropic:
        body.inverse_inertia = inverse_inertia_at(body, body.rotation)


@subroutine
def free_rotation(body: BodyRow, turn: Vec) -> tuple[Mat, Vec]:
    """The rotation after a unit of time, from the angular velocity `turn`, and that then."""
    if body.is_isotropic:
        return rotation_matrix(turn) @ body.rotation, turn
    axes, inverse = body.rotation @ body.principal_axes, body.inverse_moments
    local = turn @ axes
    momentum = axes @ vec(local[0] / inverse[0], local[1] / inverse[1], local[2] / inverse[2])
    splits = int(min(length(turn) / _SPLITTING_TURN, _MAX_SPLITS)) + 1
    for k in range(3 * splits):  # Strang splitting: half about axis 0, all about 2, half about 0
        about, share = (2, 1 / splits) if k % 3 == 1 else (0, 0.5 / splits)
        rate = (inverse[about] - inverse[1]) * dot(momentum, axes[about])
        axes = rotation_matrix(axes[about] * (rate * share)) @ axes
    axes = rotation_matrix(momentum * inverse[1]) @ axes
    return axes @ transpose(body.principal_axes), axes @ (inverse * (momentum @ axes))


@kernel
def predict_bodies(view: StateView, ids: Rows[int]) -> None:
    h = view.context[0].h
    for id in ids:
        body = view.bodies[id]
        body.predicted_position = body.position + body.velocity * h
        body.predicted_rotation, _ = free_rotation(body, body.angular_velocity * h)
        body.predicted_inverse_inertia = inverse_inertia_at(body, body.predicted_rotation)


@kernel
def move_bodies(view: StateView, ids: Rows[int], seconds: float) -> None:
    """Moves them at their present velocities, as suits colliders and pseudo-velocities."""
    for id in ids:
        body = view.bodies[id]
        if body.type > BodyType.STATIC:
            body.previous_position, body.previous_rotation = body.position, body.rotation
            turn = body.angular_velocity * seconds
            place(body, body.velocity * seconds, turn, rotation_matrix(turn) @ body.rotation)
