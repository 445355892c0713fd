"""`Lattice`: a regular grid, with a margin whose cells grow until it reaches far away."""

from typing import Any, NamedTuple

import numpy as np

from ..lang.hints import Int, Vec
from ..lang.scope import untraced
from ..math.elementary import clamp
from .box import Vector

_PADDING = 2  # cells


class Lattice(NamedTuple):
    """`cells` of size `step` from `lo` on each axis.

    Its margin would be endless at `margin` more.
    """

    lo: Vector
    step: Vector
    cells: Any
    margin: int

    @classmethod
    def around(cls, lo: Vector, hi: Vector, resolution: float) -> "Lattice":
        """Of cubes, with `resolution` along the longest side. Its planes avoid round numbers."""
        step = (hi - lo).max() / resolution
        start = lo - step * (_PADDING + np.array([0.382, 0.414, 0.442][: len(lo)]))
        cells = np.ceil((hi - start) / step + _PADDING).astype(int)
        return cls(start, np.full(len(lo), step), cells, max(int(resolution) // 12, 14))

    @property
    def rim(self) -> int:
        """The points of the margin on each side."""
        return max(self.margin - 1, 0)

    @property
    def shape(self) -> tuple[int, ...]:
        """Of all of its points."""
        return tuple((self.cells + 1 + 2 * self.rim).tolist())

    @property
    def axes(self) -> list[Vector]:
        with untraced():
            points = self.point_at(
                np.minimum(np.arange(max(self.shape))[:, None], np.subtract(self.shape, 1.0))
            )
        return [points[:count, k].copy() for k, count in enumerate(self.shape)]

    def point_at(self, place: Vec) -> Vec:
        """`place` counts points from the first of the margin. Arrays and symbols work alike."""
        inner = clamp(place - self.rim, 0, self.cells * 1.0)
        beyond = place - self.rim - inner
        return (inner + beyond / (1 - abs(beyond) / max(self.margin, 1))) * self.step + self.lo

    def place_of(self, p: Vec) -> Vec:
        straight = (p - self.lo) / self.step
        inner = clamp(straight, 0, self.cells * 1.0)
        beyond = straight - inner
        return inner + beyond / (1 + abs(beyond) / max(self.margin, 1)) + self.rim


def flat_index(cell: Any, shape: tuple[int, ...]) -> Int:
    index, *rest = cell
    for part, count in zip(rest, shape[1:], strict=True):
        index = index * count + part
    return index
