"""Semi-implicit Euler: forces change velocities, and then velocities change positions.

    v ← (v + F h / m) exp(-drag h) + g h        x ← x + v h

These are the kernels for particles. `motion.py` has those for bodies.
"""

from ...kernels import Rows, Vec, all_less_equal, kernel, splat
from ..storage.records import StateView
from .motion import MAX_SPEED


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
        if not all_less_equal(abs(velocity), splat(MAX_SPEED)):
            velocity = view.velocities[i] = splat(0)
        predicted[i] = view.positions[i] + velocity * h


@kernel
def derive_particle_velocities(view: StateView, predicted: Rows[Vec]) -> None:
    """Sets v = (predicted - x) / h, as a correction, so that an unchanged v is not rounded."""
    h, velocities = view.context[0].h, view.velocities
    for i in range(len(predicted)):
        velocities[i] += (predicted[i] - (view.positions[i] + velocities[i] * h)) / h
