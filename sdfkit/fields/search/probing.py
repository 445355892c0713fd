"""Probes a sphere about the query point, for parts of the surface that reach into it.

The sphere is a cube map, whose faces are cut into sectors. Each is searched as a quadtree, or in 2D
as a binary tree. A cell is dropped if the field at its middle proves it clear. Of the small cells,
the seed is the one where the field is lowest, compared to what the known surfaces explain.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ...lang.control import loop
from ...lang.hints import Bool, Float, Int, Vec
from ...lang.value import as_value
from ...math.elementary import clamp, maximum, minimum, to_float, to_int, where
from ...math.vectors import length
from ..box import FAR
from .surface import Neighborhood

# The cube is turned so that no probe lies in a plane that a modeller would choose for a seam.
OBLIQUE_AXES = {
    2: np.array([(8, 15), (-15, 8)]) / 17,
    3: np.array([(-69, 50, -42), (58, 75, -6), (-30, 30, 85)]) / 95,
}
UNEXPLAINED = 0.8  # the share of the expected height below which a probe becomes a seed
_MAX_PROBES = 2**15
_MARCH_STEPS, _BISECTIONS = 32, 32


class Seed(NamedTuple):
    offset: Vec  # on the sphere
    share: Float  # of the expected height that the field has there; below 0, it has crossed
    next_sector: Int

    @property
    def is_found(self) -> Bool:
        return self.share < UNEXPLAINED


class Depths(NamedTuple):
    """How many times a face of the cube map is halved along each side."""

    sectors: Int
    seeds: Int  # cells from this depth on can give a seed
    finest: Int  # a sharp tip may pierce a cell that is not clear, so it is halved further


def sector_count(dim: int, cuts: int) -> int:
    """`cuts` is the number of times that a face is halved along each side."""
    return 2 * dim << cuts * (dim - 1)


def find_seed(
    near: Neighborhood,
    radius: Float,
    max_cuts: int,
    depths: Depths,
    sector: Int,
    slope: Float,
    expected: Callable[[Vec], Float],
) -> Seed:
    """The seed of the first sector that has one, from `sector` on.

    Sectors are numbered as if `depths.sectors` were `max_cuts`. `slope` is the field's at the known
    surface, which stands for its Lipschitz constant within a small cell.
    """
    dim, cuts = len(near.p), depths.sectors
    depth = maximum(depths.finest, cuts)
    count, merged = to_int(2 * dim) << cuts * (dim - 1), (max_cuts - cuts) * (dim - 1)
    cells, per_side = to_int(1) << depth - cuts, to_float(to_int(1) << depth)
    seed_span = to_int(1) << depth - maximum(depths.seeds, cuts)

    def probe(
        i: Int, sector: Int, x: Int, y: Int, span: Int, seed: Vec, lowest: Float, is_done: Bool
    ) -> tuple[Any, ...]:
        half = to_float(span) / per_side
        in_face = [
            (sector >> cuts * k & (to_int(1) << cuts) - 1) * cells + (x, y)[k]
            for k in range(dim - 1)
        ]
        across = [2 * to_float(each) / per_side + half - 1 for each in in_face]
        direction = _on_cube(sector >> cuts * (dim - 1), across)
        scale = radius / length(direction)
        offset = direction * scale
        height = near.height(offset)
        cell_radius, is_small = half * (dim - 1) ** 0.5 * scale, span <= seed_span
        raised = height + 4 * near.tolerance
        share = raised / where(raised < 0, radius, maximum(expected(offset), near.tolerance))
        is_lowest = (height <= cell_radius) & is_small & (share < lowest)
        lowest = where(is_lowest, share, lowest)

        # The next cell is the first child, or else the next sibling of this cell or an ancestor.
        splits = (span > 1) & (height <= where(is_small, slope, 1) * cell_radius)
        splits &= ~is_small | (lowest >= 0)
        finished = (x & y if dim == 3 else x) | (span - 1)
        step = ~finished & (finished + 1)
        wraps, ends = (x & step) != 0, ~splits & (step >= cells)
        next_x, next_y = (x & -step) ^ step, (y & -step) | where(wraps, step, 0)
        is_done = ends & ((lowest < UNEXPLAINED) | (sector + 1 >= count))
        return (
            sector + to_int(ends),
            where(splits, x, where(ends, 0, next_x)),
            where(splits, y, where(ends, 0, next_y)),
            where(splits, span >> 1, where(ends, cells, step)),
            where(is_lowest, offset, seed),
            lowest,
            is_done,
        )

    zero, sector = to_int(0), sector >> merged
    first = sector, zero, zero, cells, near.p * 0, UNEXPLAINED, sector >= count
    sector, *_, seed, share, is_done = loop(_MAX_PROBES, probe, *first, until=lambda *at: at[-1])
    return Seed(seed, share, where(is_done, sector, count) << merged)


def first_crossing(near: Neighborhood, end: Vec, is_wanted: Bool) -> tuple[Vec, Bool]:
    """Where the way from the query point to `end` first crosses the surface, and if it does."""
    per_length = 1 / maximum(length(end), 1e-30)

    def narrow(i: Int, clear: Float, crossed: Float, t: Float) -> tuple[Float, Float, Float]:
        """Marches until it has crossed, and then bisects."""
        height = near.height(end * t)
        clear, crossed = where(height < 0, clear, t), where(height < 0, t, crossed)
        stride = clamp(height * per_length, 1 / _MARCH_STEPS, 4 / _MARCH_STEPS)
        return clear, crossed, where(crossed <= 1, (clear + crossed) / 2, minimum(t + stride, 1))

    def is_done(clear: Float, crossed: Float, t: Float) -> Bool:
        return (clear >= 1) | (crossed - clear < near.tolerance * per_length)

    count = where(is_wanted, to_int(_MARCH_STEPS + _BISECTIONS), 0)
    clear, crossed, _ = loop(count, narrow, 0, FAR, 1 / _MARCH_STEPS, until=is_done)
    return end * where(crossed <= 1, clear, 1), crossed <= 1


def _on_cube(sector: Int, across: list[Float]) -> Vec:
    """The point of a sector's face with these coordinates, which run from -1 to 1."""
    dim, axis = len(across) + 1, sector >> 1
    parts = [to_float(sector & 1) * 2 - 1, *across]
    point = 0
    for k, direction in enumerate(OBLIQUE_AXES[dim]):
        coordinate = parts[k]
        for other in range(1, dim):
            coordinate = where(axis == other, parts[k - other], coordinate)
        point = point + as_value(direction) * coordinate
    return point
