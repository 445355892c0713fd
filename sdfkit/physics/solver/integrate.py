"""Semi-implicit Euler: forces change velocities, and then velocities change positions.

    v ← v exp(-drag h) + (g + F / m) h          ω ← ω exp(-angular_drag h) + I⁻¹ τ h
    x ← x + v h

For a particle, F h / m is added before the drag acts.

A body's rotation follows its angular momentum L = I ω. Its kinetic energy is split into a turn
about L and turns about two principal axes. Each is exact and keeps L, so a tumbling body does too.
"""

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
from ..collision.ccd import recollide_rate
from ..storage.records import BodyRow, BodyType, StateView, inverse_inertia_at

_MAX_SPEED = 1e18  # a higher speed, which only conflicting constraints cause, is zeroed
_MAX_SUBSTEP_TURN = 1.0  # radians in a substep: beyond it, contacts and joints would feed the spin


@kernel
def integrate_particle_velocities(
    view: StateView, drag_factors: Rows[float], forces: Rows[Vec], predicted: Rows[Vec]
) -> None:
    """Applies `forces`, which may be empty, drag and gravity. Writes x + v h to `predicted`."""
    context, velocities, inverse_masses = view.context[0], view.velocities, view.inverse_masses
    h, fall = context.h, context.gravity * context.h
    for i in range(len(forces)):
        velocities[i] += forces[i] * (inverse_masses[i] * h)
    for i in range(len(velocities)):
        velocity = (
            velocities[i] * drag_factors[i] + fall if inverse_masses[i] > 0 else velocities[i]
        )
        velocities[i], predicted[i] = velocity, view.positions[i] + velocity * h


@kernel
def predict_particles(view: StateView, predicted: Rows[Vec]) -> None:
    h = view.context[0].h
    for i in range(len(predicted)):
        velocity = view.velocities[i]
        if not all_less_equal(abs(velocity), splat(_MAX_SPEED)):
            velocity = view.velocities[i] = splat(0)
        predicted[i] = view.positions[i] + velocity * h


@kernel
def derive_particle_velocities(view: StateView, predicted: Rows[Vec]) -> None:
    """Sets v = (predicted - x) / h, as a correction, so that an unchanged v is not rounded."""
    h, velocities = view.context[0].h, view.velocities
    for i in range(len(predicted)):
        velocities[i] += (predicted[i] - (view.positions[i] + velocities[i] * h)) / h


@kernel
def integrate_body_velocities(view: StateView) -> None:
    context = view.context[0]
    for body in view.bodies:
        if body.type == BodyType.DYNAMIC and body.is_awake:
            if body.drag + body.angular_drag > 0:
                body.velocity *= math.exp(-body.drag * context.h)
                body.angular_velocity *= math.exp(-body.angular_drag * context.h)
            body.velocity += (context.gravity + body.force * body.inverse_mass) * context.h
            body.angular_velocity += body.inverse_inertia @ body.torque * context.h


@kernel
def predict_bodies(view: StateView) -> None:
    h = view.context[0].h
    for body in view.bodies:
        body.predicted_position = body.position + body.velocity * h
        body.predicted_rotation, _ = _free_rotation(body, h)
        body.predicted_inverse_inertia = inverse_inertia_at(body, body.predicted_rotation)


@kernel
def integrate_body_positions(view: StateView) -> float:
    """Moves the bodies by one substep. Gives the highest `recollide_rate`, to save a pass."""
    h, rate = view.context[0].h, 0.0
    for body in view.bodies:
        body.previous_position, body.previous_rotation = body.position, body.rotation
        if body.type == BodyType.REMOVED or body.type == BodyType.STATIC or not body.is_awake:
            continue
        if body.type == BodyType.DYNAMIC:
            if length(body.angular_velocity) * h > _MAX_SUBSTEP_TURN:
                body.angular_velocity *= _MAX_SUBSTEP_TURN / (length(body.angular_velocity) * h)
            if not dot(body.velocity, body.velocity) < _MAX_SPEED**2:
                body.velocity = body.angular_velocity = splat(0)
        body.position += body.velocity * h
        body.angle += body.angular_velocity[2] * h
        body.travel += (length(body.velocity) + length(body.angular_velocity) * body.max_extent) * h
        body.rotation, momentum = _free_rotation(body, h)
        if body.inverse_moments[0] > 0:
            body.inverse_inertia = inverse_inertia_at(body, body.rotation)
            body.angular_velocity = body.inverse_inertia @ momentum
        rate = max(rate, recollide_rate(body))
    return rate


@helper
def _free_rotation(body: BodyRow, h: float) -> tuple[Mat, Vec]:
    """The body's rotation after this long, and its angular momentum if it is dynamic and 3D."""
    axes, inverse = body.rotation @ body.principal_axes, body.inverse_moments
    if inverse[0] == 0:
        return rotation_matrix(body.angular_velocity * h) @ body.rotation, splat(0)
    local = body.angular_velocity @ axes
    momentum = axes @ vec(local[0] / inverse[0], local[1] / inverse[1], local[2] / inverse[2])
    for k in range(3):  # Strang splitting: h / 2 about axis 0, h about axis 2, h / 2 about axis 0
        about = 2 if k == 1 else 0
        rate = (inverse[about] - inverse[1]) * dot(momentum, axes[about])
        axes = rotation_matrix(axes[about] * (rate * (h if k == 1 else h / 2))) @ axes
    turned = rotation_matrix(momentum * (inverse[1] * h)) @ axes @ transpose(body.principal_axes)
    x = unit_or_up(turned[0])  # made orthonormal again, so that rounding does not add up
    y = unit_or_up(cross(turned[2], x))
    return mat(x, y, cross(x, y)), momentum


@kernel
def stop_at_predicted(view: StateView, moves_bodies: bool) -> None:
    """Stops the particles. With `moves_bodies`, dynamic bodies stop at their predicted poses."""
    for i in range(len(view.velocities)):
        view.velocities[i] = splat(0)
    for body in view.bodies:
        if body.type == BodyType.DYNAMIC and moves_bodies:
            body.angle += body.angular_velocity[2] * view.context[0].h
            body.position, body.rotation = body.predicted_position, body.predicted_rotation
            body.inverse_inertia = body.predicted_inverse_inertia
            body.velocity = body.angular_velocity = splat(0)
