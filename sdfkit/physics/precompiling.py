"""Which kernels a world is going to need, so that on a cold cache a second core compiles them."""

import time

from ..kernels import bvh, compile_together, hash_table, prepare_kernels, union_find
from .collision import (
    broad_phase,
    ccd,
    contact_planes,
    narrow_phase,
    neighbor_grid,
    particle_body,
    particle_particle,
)
from .constraints import distance, formula, grab, tethers
from .solver import batch, integrate, joint_projection, motion, particle_contacts, planning, vbd
from .storage import coloring, contact_log, contacts, poses

# The modules with the largest kernels come first, so that the two cores end at about the same time.
_OF_BODIES = (batch, planning, narrow_phase, ccd)
_OF_PARTICLES = (
    *(contact_planes, particle_contacts, particle_particle, neighbor_grid, particle_body),
    *(distance, contacts, integrate),
)
_OF_BOTH = (broad_phase, bvh, contact_log, motion, poses)
_OTHERS = (joint_projection, grab, formula, tethers, coloring, hash_table, union_find, vbd)

# A program that steps for less time would be over before the worker had compiled anything.
_LASTING_SECONDS = 2.0
_LONGEST_FRAME = 0.1  # seconds; a longer gap between steps is a pause or a compile


def expect_kernels(has_bodies: bool, has_particles: bool) -> None:
    """Says what the world that is about to step has in it."""
    compile_together(*_OF_BODIES * has_bodies, *_OF_PARTICLES * has_particles, *_OF_BOTH)


class SteppingClock:
    """A world that keeps running may be given any kind of thing, so it gets all its kernels."""

    def __init__(self) -> None:
        self._seconds, self._last_step = 0.0, time.monotonic()

    def note_step(self) -> None:
        if self._seconds < _LASTING_SECONDS:
            previous, self._last_step = self._last_step, time.monotonic()
            self._seconds += min(self._last_step - previous, _LONGEST_FRAME)
            if self._seconds >= _LASTING_SECONDS:
                prepare_kernels(*_OF_BOTH, *_OF_BODIES, *_OF_PARTICLES, *_OTHERS)


stepping_clock = SteppingClock()  # one for all worlds, since they share their kernels
