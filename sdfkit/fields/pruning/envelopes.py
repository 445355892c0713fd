"""`Envelopes`: room for a tape's leaves to move in, as a broad phase gives with its fat boxes.

Cells are built for a reference pose of each leaf. Say that a move takes a point in the leaf's space
from q to q + M q + t. Then its distance changes by at most |t| + |M| |q|. A leaf that has been seen
to move gets a margin for each of the two terms, which widens its bounds in every cell. So the cells
hold, unchanged, until some leaf outruns its margins or changes in another way.
"""

import os
from typing import NamedTuple

import numpy as np

from .octree import Array
from .rows import Column

MAX_MOVED_SHARE = 0.25  # of the rows; with more, nearly every cell holds one that has moved
_TURN_MARGIN = 0.15  # radians
_SHIFT_MARGIN = 0.25  # of the spacing that the leaves would have if they were spread evenly


class Envelopes(NamedTuple):
    """Each array has a row for each instruction."""

    reference: Array  # the geometry
    margins: Array  # on |t| in the root's units, and on |M|
    keys: Array  # for the instruction's two codes: see `refinement.py`

    @classmethod
    def tight(cls, geometry: Array) -> "Envelopes":
        return cls(geometry, np.zeros((len(geometry), 2)), _random_keys(len(geometry)))

    @property
    def is_loose(self) -> Array:
        return self.margins[:, 0] > 0

    def around(self, geometry: Array, reshaped: Array, dim: int, side: float) -> "Envelopes | None":
        """Envelopes that hold this geometry: these if they do, and None if too much has moved.

        `reshaped` marks rows that have changed in ways that the geometry does not show. `side` is
        the size of the whole shape.
        """
        differs = geometry != self.reference
        moved = np.flatnonzero(differs.any(axis=1) | reshaped)
        if len(moved) > MAX_MOVED_SHARE * len(geometry):
            return None
        maps = slice(len(Column), len(Column) + dim * (dim + 1))
        differs[:, maps] = False
        posed = moved[~(differs[moved].any(axis=1) | reshaped[moved])]
        old, new = (
            each[posed, maps].reshape(-1, dim, dim + 1) for each in (self.reference, geometry)
        )
        change = (new - old)[..., :-1] @ np.linalg.inv(old[..., :-1])
        shift = np.linalg.norm((new - old)[..., -1:] - change @ old[..., -1:], axis=(1, 2))
        turn = np.linalg.norm(change, axis=(1, 2))
        used = np.c_[shift * abs(geometry[posed, Column.SCALE]), turn]
        if len(posed) == len(moved) and (used <= self.margins[posed]).all():
            return self

        # All envelopes are renewed together, so that one repair serves them all.
        renewed = np.union1d(moved, np.flatnonzero(self.is_loose))
        margins, keys = np.zeros_like(self.margins), self.keys.copy()
        margins[posed, 0] = _SHIFT_MARGIN * side / len(geometry) ** (1 / dim)
        margins[posed, 1] = _TURN_MARGIN * (turn > 0)
        keys[renewed] = _random_keys(len(renewed))
        return Envelopes(geometry, margins, keys)


def _random_keys(rows: int) -> Array:
    return np.frombuffer(os.urandom(rows * 16), np.uint64).reshape(rows, 2)
