"""Lets the solver's kernels move things without time passing, and without leaving any speed."""

from collections.abc import Iterator
from contextlib import contextmanager

from ...kernels import as_floats
from ..storage.state import SimulationState


@contextmanager
def pseudo_velocities(state: SimulationState) -> Iterator[None]:
    """Within it, velocities start at 0 and stand for a displacement over h."""
    bodies = state.bodies.table
    zeroed = as_floats(state.particles.velocities), bodies["velocity"], bodies["angular_velocity"]
    saved = [(each, each.copy()) for each in zeroed]
    for each in zeroed:
        each[:] = 0
    try:
        yield
    finally:
        for each, values in saved:
            each[:] = values
