"""Octree (in 2D, quadtree) subdivision of a box toward a field's surface.

A field whose slope is at most L cannot change sign within |f(c)| / L of a point c. So a cell with
centre c and half diagonal r lies wholly on one side of the surface if |f(c)| > L r. Only the other
cells are split again.
"""

import math
from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from ...lang.aliases import FloatArray


class OctreeLevel(NamedTuple):
    """The cells of one level, which all have the same size."""

    half_size: FloatArray
    surface: FloatArray  # the centres of the cells that the surface may cross
    interior: FloatArray  # the centres of the cells that lie wholly inside, and are split no more


def corner_signs(dim: int) -> FloatArray:
    """The corners of the cube from -1 to 1, with the last axis varying fastest."""
    return np.array(list(product((-1.0, 1.0), repeat=dim)))


def subdivide(
    distance: Callable[[FloatArray], FloatArray],
    center: FloatArray,
    half_size: FloatArray,
    *,
    levels: int,
    lipschitz: float = 1,
    max_cells: float = math.inf,
    limit: FloatArray | None = None,
) -> Iterator[OctreeLevel]:
    """Yields the box itself as level 0, and then up to `levels` finer levels.

    It ends after a level with no surface cell, and before one that would evaluate `distance` at
    more than `max_cells` points. Cells that start beyond `limit` on any axis are dropped.
    """
    signs, cells = corner_signs(len(center)), center[np.newaxis]
    yield OctreeLevel(half_size, cells, cells[:0])
    for _ in range(levels):
        if not 0 < len(cells) * len(signs) <= max_cells:
            return
        half_size = half_size / 2
        cells = (cells[:, np.newaxis] + signs * half_size).reshape(-1, len(center))
        if limit is not None:
            cells = cells[(cells - half_size <= limit).all(axis=1)]
        values, reach = distance(cells), lipschitz * np.linalg.norm(half_size)
        cells, interior = cells[abs(values) <= reach], cells[values < -reach]
        yield OctreeLevel(half_size, cells, interior)
