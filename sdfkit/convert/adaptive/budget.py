"""Bounds the refinement in any one place, since some shapes have detail without end.

The flutes of a vase meet on its axis, for one, and grow ever thinner on the way there.
"""

import numpy as np

from ...kernels import Array

_SPLITS_PER_CELL = 512  # of short edges; the corner of a thin-walled box takes a few hundred
_BUSY_SHARE = 1 / 4
_SLOTS = 4_194_301  # a prime. Cells that share a slot share their budget
_STRIDES = np.array([2_654_435_761, 40_503, 1])


class SplitBudget:
    """Counts the splits in each cubic cell of this side."""

    def __init__(self, origin: Array, side: float) -> None:
        self._origin, self._side = origin, side
        self._splits, self._busy = np.zeros(_SLOTS, np.int32), [np.empty((0, 3), np.int64)]
        self._spent: set[int] = set()

    def allows(self, starts: Array, lengths: Array) -> Array:
        """Charges a split of each edge, and flags those that may be made. Long edges are free."""
        is_allowed: Array = lengths >= self._side / 2
        short = np.flatnonzero(~is_allowed)
        cells = np.floor((starts[short] - self._origin) / self._side).astype(np.int64)
        slots = cells @ _STRIDES % _SLOTS
        np.add.at(self._splits, slots, 1)
        is_allowed[short] = self._splits[slots] <= _SPLITS_PER_CELL
        self._busy.append(cells[self._splits[slots] > _BUSY_SHARE * _SPLITS_PER_CELL])
        self._spent.update(slots[~is_allowed[short]].tolist())
        return is_allowed

    @property
    def spent_count(self) -> int:
        """How many cells have asked for more than they may."""
        return len(self._spent)

    def busy_cells(self) -> Array:
        """The centres of those cells, and of the ones around them that have used much."""
        return self._origin + (np.unique(np.concatenate(self._busy), axis=0) + 0.5) * self._side
