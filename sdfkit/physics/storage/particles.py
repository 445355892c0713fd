"""The arrays of a world's particles."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from ...kernels import Array, Vec, allocate, as_floats, extended
from .records import ParticleProperties

MAX_PARTICLES = 2**24


class Particles:
    """All of a world's particles. `version` goes up when any are added, pinned or unpinned."""

    def __init__(self, dim: int) -> None:
        self.dim, self.version, self.has_restitution = dim, 0, False
        self.positions, self.velocities = allocate(Vec, 0), allocate(Vec, 0)
        self.predicted = allocate(Vec, 0)  # the positions at the end of this substep
        self.step_starts = allocate(Vec, 0)  # the positions before the last step
        self.forces = allocate(Vec, 0)  # empty while there are none
        self.properties = allocate(ParticleProperties, 0)
        self.inverse_masses, self.radii = np.zeros(0), np.zeros(0)
        self.drag_factors = np.zeros(0)  # the share of its velocity that each keeps in a substep
        self._moved_pins: dict[int, Array] = {}  # where each was at the end of the last step
        self._pin_targets: tuple[list[int], Array] | None = None  # set during a step

    def __len__(self) -> int:
        return len(self.inverse_masses)

    def coordinates(self, vectors: Array) -> Array:
        """A writable view of an array of `Vec`s, with `dim` floats in each row."""
        return as_floats(vectors)[:, : self.dim]

    def add(
        self, positions: Array, velocities: Array, properties: Mapping[str, ArrayLike]
    ) -> Array:
        """Adds particles and gives their ids. `properties` is by field of `ParticleProperties`."""
        first, count = len(self), len(positions)
        self.positions = extended(self.positions, count)
        self.velocities = extended(self.velocities, count)
        self.predicted = extended(self.predicted, count)
        self.step_starts = extended(self.step_starts, count)
        self.inverse_masses = extended(self.inverse_masses, count)
        self.properties = extended(self.properties, count)
        if len(self.forces):
            self.forces = extended(self.forces, count)
        added = self.properties[first:]
        for name, value in properties.items():
            added[name] = value
        added["was_placed"] = 1
        self.coordinates(self.positions)[first:] = positions
        self.coordinates(self.step_starts)[first:] = positions
        self.coordinates(self.velocities)[first:] = velocities
        self.inverse_masses[first:] = 1 / added["mass"]
        self.has_restitution |= bool(added["restitution"].any())
        self.version += 1
        return np.arange(first, first + count)

    def pin(self, ids: Array) -> None:
        self.inverse_masses[ids] = self.coordinates(self.velocities)[ids] = 0
        self.version += 1

    def unpin(self, ids: Array) -> None:
        self.inverse_masses[ids] = 1 / self.properties["mass"][ids]
        for each in ids.tolist():
            self._moved_pins.pop(each, None)
        self.version += 1

    def move(self, ids: Array, positions: Array, seconds: float | None) -> Array:
        """Teleports particles, and gives the ids of those that are not pinned.

        With `seconds`, those get the velocity that covers the distance in that time.
        """
        starts, is_free = self.coordinates(self.positions)[ids], self.inverse_masses[ids] > 0
        for pin, start in zip(ids[~is_free].tolist(), starts[~is_free], strict=True):
            self._moved_pins.setdefault(pin, start)
        if seconds is not None:
            self.coordinates(self.velocities)[ids[is_free]] = (positions - starts)[
                is_free
            ] / seconds
        self.coordinates(self.positions)[ids] = self.coordinates(self.step_starts)[ids] = positions
        self.mark_placed(ids[is_free])
        return ids[is_free]

    def mark_placed(self, ids: Array | slice) -> None:
        """Flags particles as teleported: their next overlaps count as initial penetration."""
        self.properties["was_placed"][ids] = 1

    def clear_placed(self) -> None:
        self.properties["was_placed"] = 0

    def apply_forces(self, ids: Array, forces: Array) -> None:
        if not len(self.forces):
            self.forces = allocate(Vec, len(self))
        np.add.at(self.coordinates(self.forces), ids, forces)

    def prepare(self, h: float) -> None:
        """Refreshes the arrays that are derived from `properties`."""
        self.radii = self.properties["radius"].copy()
        self.drag_factors = np.exp(-self.properties["drag"] * h)

    def begin_step(self, dt: float) -> bool:
        """Spreads the move of each pin evenly over the step. Gives whether any pin moves."""
        if self._moved_pins:
            ids, starts = list(self._moved_pins), np.array(list(self._moved_pins.values()))
            targets = self.coordinates(self.positions)[ids]
            self.coordinates(self.velocities)[ids] = (targets - starts) / dt
            self.coordinates(self.positions)[ids] = starts
            self._moved_pins, self._pin_targets = {}, (ids, targets)
        self.step_starts[:] = self.positions
        return self._pin_targets is not None

    def accept_predicted(self) -> None:
        """Makes `predicted` the positions. The next prediction overwrites the old ones."""
        self.positions, self.predicted = self.predicted, self.positions

    def end_step(self) -> None:
        if self._pin_targets:
            ids, targets = self._pin_targets
            self.coordinates(self.positions)[ids] = targets
            self.coordinates(self.velocities)[ids] = 0
            self._pin_targets = None
        self.forces = self.forces[:0]

    def forget_motion(self) -> None:
        """Drops the pending moves of pins, and sets `step_starts` to the present positions."""
        self._moved_pins.clear()
        self.step_starts[:] = self.positions
