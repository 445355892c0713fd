"""Lets the solver's kernels move things without time passing, and without leaving any speed."""

from collections.abc import Iterator
from contextlib import contextmanager

from ...kernels import Array, as_floats
from ..storage.state import SimulationState


@contextmanager
def pseudo_velocities(state: SimulationState, joints: Array) -> Iterator[None]:
    """Within it, velocities start at 0 and stand for a displacement over h. Motors stand still."""
    bodies = state.bodies.table
    zeroed = [
        as_floats(state.particles.velocities),
        bodies["velocity"],
        bodies["angular_velocity"],
        joints["motor_speed"],
        joints["motor_max_speed"],
    ]
    saved = [(each, each.copy()) for each in (*zeroed, joints["motor_target"])]
    for each in zeroed:
        each[:] = 0
    try:
        yield
    finally:
        for each, values in saved:
            each[:] = values
