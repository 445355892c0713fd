"""Which particles may meet.

A search of a grid lists the pairs whose straight paths come near each other. The list holds until
some particle strays from its path by its own radius.
"""

from typing import Any, NamedTuple

import numpy as np

from ...kernels import (
    WIDTH,
    Array,
    Record,
    Rows,
    UInt32,
    Vec,
    Wide,
    WideVec,
    allocate,
    as_floats,
    bitmask,
    broadcast,
    dot,
    dtype_of,
    floor,
    helper,
    kernel,
    lane_range,
    length,
    lowest_bit,
    maximum,
    minimum,
    splat,
    vec,
)
from ...kernels.hash_table import pair_key
from ...support.threads import share
from ..storage.records import Movers

_SKIN = 0.4  # of the radii: pairs that pass this near are listed
_SUBSTEPS = np.array([1, 2, 3, 4, 6, 9, 14, 21, 32, 64])  # for which a list may be meant
_PIECE = 2048  # particles that a thread takes at a time
MAX_NEIGHBOURS = 2000


class Path(Record):
    middle: Vec
    half: Vec  # from there to its end
    reach: float  # from the middle, in a frame that moves with the crowd
    radius: float
    particle: int


class Couple(Record):
    """Two particles that may meet. Sorted as integers, couples come in the order of a."""

    b: UInt32
    a: UInt32


class Grid(NamedTuple):
    """It wraps around, and its sides are powers of two."""

    paths: Rows[Path]  # sorted by cell
    starts: Rows[UInt32]
    sides: Rows[int]
    cell: float


class Neighbours:
    def __init__(self) -> None:
        self.members = np.zeros(0, np.int64)  # the particles that can collide
        self.middles, self.halves = allocate(Vec, 0), allocate(Vec, 0)  # their paths
        self.age = self.span = 0.0  # of those, in seconds
        self._listed = 0  # by the last search

    def still_hold(self, movers: Any, h: float, elapsed: float) -> bool:
        """Whether the last search covers the coming substep."""
        self.age += elapsed
        if not self.span:
            return False
        phase = min(2 * (self.age + h) / self.span - 1, 1)
        return not _has_strayed(self.members, self.middles, self.halves, movers, phase)

    def search(self, movers: Any, h: float) -> Array:
        """Gives the `Couple`s, sorted."""
        count, (wind, span, cell) = len(self.members), self._plan(movers, h)
        if len(self.middles) != count:
            self.middles, self.halves = allocate(Vec, count), allocate(Vec, count)
        paths, sides = np.empty(count, dtype_of(Path)), np.zeros(3, np.int64)
        grid, found = (paths, np.zeros(4 * count + 2, np.uint32), sides, cell), []
        lines = self.middles, self.halves
        _sort(self.members, movers, wind, span, *lines, np.empty(count, np.int64), grid)

        def search_piece(first: int) -> None:
            end = min(first + _PIECE, count)
            listed, keys = (self._listed // count + 4) * (end - first), np.empty(0, np.int64)
            while listed > len(keys):
                keys = np.empty(listed, np.int64)
                listed = _list_couples(grid, first, end, keys)
                if listed > MAX_NEIGHBOURS * _PIECE:
                    raise ValueError(
                        f"step: particles have more than {MAX_NEIGHBOURS:,} neighbours each. "
                        "Give them a smaller radius, or a group"
                    )
            found.append(keys[:listed].copy())

        share(search_piece, range(0, count, _PIECE))
        keys = np.concatenate(found)
        keys.sort()
        self._listed, self.age, self.span = len(keys), 0.0, span
        return keys.view(dtype_of(Couple))

    def _plan(self, movers: Any, h: float) -> tuple[Array, float, float]:
        """From a sample: the crowd's velocity, how long paths should be, and the size of a cell."""
        sample = self.members[:: len(self.members) // 256 + 1]
        velocities, radii = as_floats(movers[1])[sample], movers[6][sample]
        wind = velocities.mean(axis=0)
        # A longer list costs more to find, and is of no use if particles stray before it ends.
        longest = np.searchsorted(_SUBSTEPS, 2.1 * self.age / h if self.span else 4)
        spans, speeds = h * _SUBSTEPS[: longest + 1], np.linalg.norm(velocities - wind, axis=1)
        reaches = np.sort(radii * (1 + _SKIN) + speeds * spans[:, None] / 2)
        best = np.argmin((1 + (reaches**3).mean(axis=1) / (reaches[0] ** 3).mean() / 4) / spans)
        reach = min(reaches[best, -1] * 1.05, 2 * reaches[best, len(sample) // 2])
        return wind, spans[best], 2 * reach


@kernel
def _has_strayed(
    members: Rows[int], middles: Rows[Vec], halves: Rows[Vec], movers: Movers, phase: float
) -> bool:
    h, has_strayed = movers.paces[0].h, False
    for k, i in enumerate(members):
        off = movers.positions[i] + movers.velocities[i] * h - middles[k] - halves[k] * phase
        has_strayed |= dot(off, off) > movers.radii[i] ** 2
    return has_strayed


@kernel
def _sort(
    members: Rows[int],
    movers: Movers,
    wind: Rows[float],
    span: float,
    middles: Rows[Vec],
    halves: Rows[Vec],
    cells: Rows[int],
    grid: Grid,
) -> None:
    paths, starts, sides, cell = grid
    positions, velocities = movers.positions, movers.velocities
    lo = hi = positions[members[0]]
    for i in members:
        lo, hi = minimum(lo, positions[i]), maximum(hi, positions[i])
    for k in range(3):
        sides[k] = 1
        while sides[k] * cell < (hi - lo)[k] and sides[k] < 2**20:
            sides[k] *= 2
    while sides[0] * sides[1] * sides[2] > len(starts) - 2:
        sides[2 if sides[2] >= max(sides[0], sides[1]) else 1 if sides[1] >= sides[0] else 0] //= 2
    for k, i in enumerate(members):
        halves[k] = velocities[i] * (span / 2)
        middles[k] = positions[i] + halves[k]
        at = floor(middles[k] / cell)
        cells[k] = _row(int(at[1]), int(at[2]), sides) + (int(at[0]) & sides[0] - 1)
        starts[cells[k] + 2] += 1
    for k in range(2, len(starts)):
        starts[k] += starts[k - 1]
    for k, i in enumerate(members):
        path = paths[starts[cells[k] + 1]]
        starts[cells[k] + 1] += 1
        path.particle, path.radius = i, movers.radii[i]
        path.middle, path.half = middles[k], halves[k]
        own = velocities[i] - vec(wind[0], wind[1], wind[2])
        path.reach = path.radius * (1 + _SKIN) + length(own) * (span / 2)


@helper
def _row(y: int, z: int, sides: Rows[int]) -> int:
    return ((z & sides[2] - 1) * sides[1] + (y & sides[1] - 1)) * sides[0]


@helper
def closest(offset: WideVec, move: WideVec, earliest: float) -> Wide:
    """The least square of `offset + move * t`, for t up to 1."""
    nearest = offset + move * min(
        max(-dot(offset, move) / (dot(move, move) + 1e-150), earliest), 1.0
    )
    return dot(nearest, nearest)


@kernel
def _list_couples(grid: Grid, start: int, stop: int, keys: Rows[int]) -> int:
    """How many these paths have, which may be more than fit."""
    paths, starts, sides, cell = grid
    count, whole = 0, vec(sides[0], sides[1], sides[2])
    for i in range(start, stop):
        # One that is too large for the grid looks for all smaller ones, and none looks for it.
        path = paths[i]
        skips = 0 if path.reach > cell / 2 else i + 1
        radius = splat(path.reach + max(path.reach, cell / 2))
        lo = floor((path.middle - radius) / cell)
        counts = minimum(floor((path.middle + radius) / cell) - lo + splat(1), whole)
        left = int(lo[0]) & sides[0] - 1
        right = left + (int(counts[0]) - 1 & sides[0] - 1) + 1
        for z in range(int(lo[2]), int(lo[2]) + int(counts[2])):
            for y in range(int(lo[1]), int(lo[1]) + int(counts[1])):
                row = _row(y, z, sides)
                first, end = max(starts[row + left], skips), starts[row + min(right, sides[0])]
                count = _list_run(grid, i, first, end, keys, count)
                if right > sides[0]:
                    first, end = max(starts[row], skips), starts[row + right - sides[0]]
                    count = _list_run(grid, i, first, end, keys, count)
        if count > MAX_NEIGHBOURS * _PIECE:
            break
    return count


@helper
def _list_run(grid: Grid, i: int, first: int, end: int, keys: Rows[int], count: int) -> int:
    paths, cell, path = grid.paths, grid.cell, grid.paths[i]
    for start in range(first, end, WIDTH):
        others = paths[lane_range(start, end)]
        limit = (others.radius + path.radius) * (1 + _SKIN)
        square = closest(
            others.middle - broadcast(path.middle), others.half - broadcast(path.half), -1.0
        )
        near = bitmask(square < limit * limit) & (1 << min(end - start, WIDTH)) - 1
        while near:
            j, near = start + lowest_bit(near), near & near - 1
            other = paths[j]
            if (
                other.reach <= cell / 2
                or other.reach < path.reach
                or (other.reach == path.reach and j < i)
            ):
                if count < len(keys):
                    keys[count] = pair_key(
                        min(path.particle, other.particle), max(path.particle, other.particle)
                    )
                count += 1
    return count
