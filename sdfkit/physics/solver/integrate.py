"""Free motion: forces change velocities, and velocities change places."""

import math

from ...kernels import (
    Mat,
    Rows,
    Vec,
    all_less_equal,
    cross,
    dot,
    helper,
    kernel,
    length,
    mat,
    rotation_matrix,
    splat,
    transpose,
    unit_or_up,
    vec,
)
from ..storage.records import BALL, DYNAMIC, STATIC, Movers, Solid

_FASTEST = 1e18  # only constraints that contradict each other get there, and then it stops dead
_WIDEST_SUBSTEP_TURN = 1.0  # beyond it, contacts and joints would feed the spin
_WIDEST_TURN, _LONGEST_MOVE = 0.25, 2.0  # for which contacts hold: radians, and thicknesses


@kernel
def accelerate_particles(
    movers: Movers, keeps: Rows[float], forces: Rows[Vec], ahead: Rows[Vec]
) -> None:
    """`keeps` is the share of the velocity that drag leaves. `forces` may be empty."""
    pace, velocities, weights = movers.paces[0], movers.velocities, movers.weights
    h, fall = pace.h, pace.gravity * pace.h
    for i in range(len(forces)):
        velocities[i] += forces[i] * (weights[i] * h)
    for i in range(len(velocities)):
        velocity = velocities[i] * keeps[i] + fall if weights[i] > 0 else velocities[i]
        velocities[i], ahead[i] = velocity, movers.positions[i] + velocity * h


@kernel
def advance_particles(movers: Movers, ahead: Rows[Vec]) -> None:
    h = movers.paces[0].h
    for i in range(len(ahead)):
        velocity = movers.velocities[i]
        if not all_less_equal(abs(velocity), splat(_FASTEST)):
            velocity = movers.velocities[i] = splat(0)
        ahead[i] = movers.positions[i] + velocity * h


@kernel
def aim_particles(movers: Movers, ahead: Rows[Vec]) -> None:
    """Sets the velocities that lead to `ahead`. One that already does keeps all its digits."""
    h, velocities = movers.paces[0].h, movers.velocities
    for i in range(len(ahead)):
        velocities[i] += (ahead[i] - (movers.positions[i] + velocities[i] * h)) / h


@helper
def inverse_inertia_at(solid: Solid, axes: Mat) -> Mat:
    principal, inverse = axes @ solid.principal_axes, solid.inverse_moments
    scaled = mat(principal[0] * inverse[0], principal[1] * inverse[1], principal[2] * inverse[2])
    return scaled @ transpose(principal)


@kernel
def accelerate_solids(movers: Movers) -> None:
    pace = movers.paces[0]
    for solid in movers.solids:
        if solid.kind == DYNAMIC and solid.is_awake:
            if solid.drag + solid.angular_drag > 0:
                solid.velocity *= math.exp(-solid.drag * pace.h)
                solid.spin *= math.exp(-solid.angular_drag * pace.h)
            solid.velocity += (pace.gravity + solid.force * solid.weight) * pace.h
            solid.spin += solid.inverse_inertia @ solid.torque * pace.h


@kernel
def predict_solids(movers: Movers) -> None:
    h = movers.paces[0].h
    for solid in movers.solids:
        solid.ahead_position = solid.position + solid.velocity * h
        solid.ahead_axes = _turned(solid, h)[0]
        solid.ahead_inverse_inertia = inverse_inertia_at(solid, solid.ahead_axes)


@kernel
def advance_solids(movers: Movers) -> float:
    """Gives what `hurry` gives."""
    h, fastest = movers.paces[0].h, 0.0
    for solid in movers.solids:
        solid.former_position, solid.former_axes = solid.position, solid.axes
        if solid.kind <= STATIC or not solid.is_awake:
            continue
        if solid.kind == DYNAMIC and length(solid.spin) * h > _WIDEST_SUBSTEP_TURN:
            solid.spin *= _WIDEST_SUBSTEP_TURN / (length(solid.spin) * h)
        if solid.kind == DYNAMIC and not dot(solid.velocity, solid.velocity) < _FASTEST**2:
            solid.velocity = solid.spin = splat(0)
        solid.position += solid.velocity * h
        solid.angle += solid.spin[2] * h
        solid.travel += (length(solid.velocity) + length(solid.spin) * solid.reach) * h
        solid.axes, momentum = _turned(solid, h)
        if solid.inverse_moments[0] > 0:
            solid.inverse_inertia = inverse_inertia_at(solid, solid.axes)
            solid.spin = solid.inverse_inertia @ momentum
        fastest = max(fastest, _hurry(solid))
    return fastest


@helper
def _hurry(solid: Solid) -> float:
    turning = 0.0 if solid.form == BALL else length(solid.spin) / _WIDEST_TURN
    return max(
        turning, length(solid.velocity) / (_LONGEST_MOVE * solid.thickness) if solid.weight else 0.0
    )


@kernel
def hurry(solids: Rows[Solid]) -> float:
    """How many times a second the contacts of the fastest solid must be found anew."""
    fastest = 0.0
    for solid in solids:
        fastest = max(fastest, _hurry(solid))
    return fastest


@helper
def _turned(solid: Solid, h: float) -> tuple[Mat, Vec]:
    """Its axes after this long, and its angular momentum if that is not along its spin.

    The motion is split into exact turns, each of which keeps the angular momentum.
    """
    principal, inverse = solid.axes @ solid.principal_axes, solid.inverse_moments
    if inverse[0] == 0:  # it is flat or kinematic
        return rotation_matrix(solid.spin * h) @ solid.axes, splat(0)
    own = solid.spin @ principal
    momentum = principal @ vec(own[0] / inverse[0], own[1] / inverse[1], own[2] / inverse[2])
    for k in range(3):
        along = 2 if k == 1 else 0
        rate = (inverse[along] - inverse[1]) * dot(momentum, principal[along])
        principal = (
            rotation_matrix(principal[along] * (rate * (h if k == 1 else h / 2))) @ principal
        )
    turned = (
        rotation_matrix(momentum * (inverse[1] * h)) @ principal @ transpose(solid.principal_axes)
    )
    x = unit_or_up(turned[0])  # rounding must not add up
    y = unit_or_up(cross(turned[2], x))
    return mat(x, y, cross(x, y)), momentum


@kernel
def halt(movers: Movers, moves_solids: bool) -> None:
    """Puts the solids where the constraints expect them, and stops everything."""
    for i in range(len(movers.velocities)):
        movers.velocities[i] = splat(0)
    for solid in movers.solids:
        if solid.kind == DYNAMIC and moves_solids:
            solid.angle += solid.spin[2] * movers.paces[0].h
            solid.position, solid.velocity, solid.spin = solid.ahead_position, splat(0), splat(0)
            solid.axes, solid.inverse_inertia = solid.ahead_axes, solid.ahead_inverse_inertia
