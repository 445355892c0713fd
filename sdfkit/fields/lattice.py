"""`Lattice`: a uniform grid, with a margin of ever larger cells that reaches far away."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..lang.aliases import FloatArray, IntArray
from ..lang.hints import Int, Vec
from ..lang.scope import untraced
from ..math.elementary import clamp

_PADDING = 2  # cells between the shape's box and the edge of the core
# Shifts in cells, so that no lattice plane falls on a flat face at a round coordinate.
_JITTER = np.array([0.382, 0.414, 0.442])


class Lattice(NamedTuple):
    """A uniform core, and `margin - 1` further points on each side of it.

    The nth point beyond the core lies n / (1 - n / margin) steps from it, so a few points cover a
    large distance.
    """

    lo: FloatArray  # the core's lowest corner
    step: FloatArray  # the size of a core cell
    cells: IntArray  # along each axis of the uniform core
    margin: int

    @classmethod
    def around(cls, lo: FloatArray, hi: FloatArray, resolution: float) -> "Lattice":
        """A lattice of cubes around a box, with `resolution` cells along its longest side."""
        step = (hi - lo).max() / resolution
        start = lo - step * (_PADDING + _JITTER[: len(lo)])
        cells = np.ceil((hi - start) / step + _PADDING).astype(int)
        return cls(start, np.full(len(lo), step), cells, max(int(resolution) // 12, 14))

    @property
    def rim(self) -> int:
        """The number of margin points on each side."""
        return max(self.margin - 1, 0)

    @property
    def shape(self) -> tuple[int, ...]:
        """The number of points along each axis, with those of the margin."""
        return tuple((self.cells + 1 + 2 * self.rim).tolist())

    @property
    def axes(self) -> list[FloatArray]:
        """The coordinates of the points along each axis."""
        with untraced():
            points = self.point_at(
                np.minimum(np.arange(max(self.shape))[:, None], np.subtract(self.shape, 1.0))
            )
        return [points[:count, k].copy() for k, count in enumerate(self.shape)]

    def point_at(self, index: Vec) -> Vec:
        """The position for a fractional index, as an array or a symbolic value."""
        core = clamp(index - self.rim, 0, self.cells * 1.0)
        beyond = index - self.rim - core
        return (core + beyond / (1 - abs(beyond) / max(self.margin, 1))) * self.step + self.lo

    def index_of(self, p: Vec) -> Vec:
        """The fractional index of a position: the inverse of `point_at`."""
        unwarped = (p - self.lo) / self.step
        core = clamp(unwarped, 0, self.cells * 1.0)
        beyond = unwarped - core
        return core + beyond / (1 + abs(beyond) / max(self.margin, 1)) + self.rim


def flat_index(cell: Iterable[Int], shape: tuple[int, ...]) -> Int:
    """The index of an element in a flattened C-order array of this shape."""
    index, *rest = cell
    for part, count in zip(rest, shape[1:], strict=True):
        index = index * count + part
    return index
