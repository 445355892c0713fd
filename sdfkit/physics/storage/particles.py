"""The arrays of a world's particles."""

from typing import Any

import numpy as np

from ...kernels import Array, Vec, allocate, as_floats, extended
from .records import Trait

MAX_PARTICLES = 2**24


class Particles:
    """Between substeps, `ahead` holds the positions before the last one."""

    def __init__(self, dim: int) -> None:
        self.dim = dim
        self.positions, self.velocities, self.ahead = (allocate(Vec, 0) for _ in range(3))
        self.previous = allocate(Vec, 0)  # before the last step, for drawing between steps
        self.forces = allocate(Vec, 0)  # empty while there are none
        self.weights, self.keeps, self.traits = np.zeros(0), np.zeros(0), allocate(Trait, 0)
        self.radii = np.zeros(0)
        self.glides: dict[int, Array] = {}  # where the pins that were moved come from
        self._gliding: Any = None

    def __len__(self) -> int:
        return len(self.weights)

    def view(self, name: str) -> Array:
        return as_floats(getattr(self, name))[:, : self.dim]

    def add(self, positions: Array, velocities: Array, traits: dict[str, Any]) -> Array:
        first, count = len(self), len(positions)
        for name in ("positions", "velocities", "ahead", "previous", "weights", "traits"):
            setattr(self, name, extended(getattr(self, name), count))
        if len(self.forces):
            self.forces = extended(self.forces, count)
        for name, value in traits.items():
            self.traits[name][first:] = value
        self.view("positions")[first:] = self.view("previous")[first:] = positions
        self.view("velocities")[first:], self.weights[first:] = velocities, 1 / traits["mass"]
        return np.arange(first, first + count)

    def push(self, ids: Array, forces: Array) -> None:
        if not len(self.forces):
            self.forces = allocate(Vec, len(self))
        np.add.at(self.view("forces"), ids, forces)

    def start_step(self, dt: float) -> None:
        """A pin that was moved goes back, and travels evenly."""
        if self.glides:
            ids, starts = list(self.glides), np.array(list(self.glides.values()))
            self._gliding = ids, self.view("positions")[ids]
            self.view("velocities")[ids] = (self._gliding[1] - starts) / dt
            self.view("positions")[ids], self.glides = starts, {}
        as_floats(self.previous)[:] = as_floats(self.positions)

    def end_step(self) -> None:
        if self._gliding:
            ids, self.view("positions")[self._gliding[0]] = self._gliding
            self.view("velocities")[ids], self._gliding = 0, None
        self.forces = self.forces[:0]
