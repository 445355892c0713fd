"""The broad phase of particles: a Verlet neighbour list, found with a uniform grid.

Each particle's path is predicted as a straight line for the next few substeps, and the list has
the pairs whose paths come near each other. It holds until some particle strays from its path by
its own radius.
"""

from typing import NamedTuple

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
from ..storage.particles import Particles
from ..storage.records import StateView

MAX_NEIGHBORS = 2000

_SKIN = 0.4  # the Verlet skin: pairs are listed out to a gap of this share of their summed radii
_LIFETIMES = np.array([1, 2, 3, 4, 6, 9, 14, 21, 32, 64])  # to choose from, in substeps
_PARTICLES_PER_TASK = 2048


class ParticlePath(Record):
    middle: Vec
    half: Vec  # from the middle to the end
    extent: float  # of its swept sphere and skin, in a frame that moves with the mean velocity
    radius: float
    particle: int


class NeighborPair(Record):
    """Two particles, laid out as `pair_key(a, b)`, so that pairs can be sorted as integers."""

    b: UInt32
    a: UInt32


class NeighborGrid(NamedTuple):
    """A uniform grid of paths. It wraps around on each axis, so it covers all of space."""

    paths: Rows[ParticlePath]  # sorted by the cell of their middles
    cell_starts: Rows[UInt32]
    sides: Rows[int]  # the number of cells along each axis: a power of two
    cell_size: float


class NeighborList:
    def __init__(self) -> None:
        self.members = np.zeros(0, np.int64)  # the particles that can collide
        self._middles, self._halves = allocate(Vec, 0), allocate(Vec, 0)  # of their paths
        self._age = self._lifetime = 0.0  # in seconds; the lifetime is 0 while there is no list
        self._pair_count = 0

    def set_members(self, members: Array) -> None:
        self.members = members
        self.invalidate()

    def invalidate(self) -> None:
        self._lifetime = 0.0

    def advance(self, view: StateView, h: float, elapsed: float) -> bool:
        """Lets time pass. Gives whether the list still covers the coming substep."""
        self._age += elapsed
        if not self._lifetime:
            return False
        phase = min(2 * (self._age + h) / self._lifetime - 1, 1)
        return not _has_strayed(self.members, self._middles, self._halves, view, phase)

    def search(self, particles: Particles, view: StateView, h: float) -> Array:
        """Makes a new list, and gives its `NeighborPair`s in order."""
        count, (mean_velocity, lifetime, cell_size) = len(self.members), self._plan(particles, h)
        if len(self._middles) != count:
            self._middles, self._halves = allocate(Vec, count), allocate(Vec, count)
        grid = NeighborGrid(
            np.empty(count, dtype_of(ParticlePath)),
            np.zeros(4 * count + 2, np.uint32),
            np.zeros(3, np.int64),
            cell_size,
        )
        cells, paths = np.empty(count, np.int64), (self._middles, self._halves)
        _fill_grid(self.members, view, mean_velocity, lifetime, *paths, cells, grid)
        found = []

        def search_from(first: int) -> None:
            end = min(first + _PARTICLES_PER_TASK, count)
            needed, keys = (self._pair_count // count + 4) * (end - first), np.empty(0, np.int64)
            while needed > len(keys):
                keys = np.empty(needed, np.int64)
                needed = _find_pairs(grid, first, end, keys)
                if needed > MAX_NEIGHBORS * _PARTICLES_PER_TASK:
                    raise ValueError(
                        f"step: particles have more than {MAX_NEIGHBORS:,} neighbours each. "
                        "Give them a smaller radius, or a group"
                    )
            found.append(keys[:needed].copy())

        share(search_from, range(0, count, _PARTICLES_PER_TASK))
        keys = np.concatenate(found)
        keys.sort()
        self._pair_count, self._age, self._lifetime = len(keys), 0.0, lifetime
        return keys.view(dtype_of(NeighborPair))

    def _plan(self, particles: Particles, h: float) -> tuple[Array, float, float]:
        """From a sample of the particles: their mean velocity, the lifetime and the cell size."""
        sample = self.members[:: len(self.members) // 256 + 1]
        velocities, radii = as_floats(particles.velocities)[sample], particles.radii[sample]
        mean_velocity = velocities.mean(axis=0)
        speeds = np.linalg.norm(velocities - mean_velocity, axis=1)
        # A longer list costs more to find, and is of no use if particles stray before it ends.
        longest = np.searchsorted(_LIFETIMES, 2.1 * self._age / h if self._lifetime else 4)
        lifetimes = h * _LIFETIMES[: longest + 1]
        extents = np.sort(radii * (1 + _SKIN) + speeds * lifetimes[:, None] / 2)
        costs = 1 + (extents**3).mean(axis=1) / (extents[0] ** 3).mean() / 4
        best = np.argmin(costs / lifetimes)
        extent = min(extents[best, -1] * 1.05, 2 * extents[best, len(sample) // 2])
        return mean_velocity, lifetimes[best], 2 * extent


@kernel
def _has_strayed(
    members: Rows[int], middles: Rows[Vec], halves: Rows[Vec], view: StateView, phase: float
) -> bool:
    """Whether any particle will be off its path by over its radius. `phase` runs from -1 to 1."""
    h, has_strayed = view.context[0].h, False
    for k, i in enumerate(members):
        off = view.positions[i] + view.velocities[i] * h - middles[k] - halves[k] * phase
        has_strayed |= dot(off, off) > view.radii[i] ** 2
    return has_strayed


@kernel
def _fill_grid(
    members: Rows[int],
    view: StateView,
    mean_velocity: Rows[float],
    lifetime: float,
    middles: Rows[Vec],
    halves: Rows[Vec],
    cells: Rows[int],
    grid: NeighborGrid,
) -> None:
    """Predicts the paths, sizes the grid, and puts the paths into it by a counting sort."""
    paths, starts, sides, cell_size = grid
    positions, velocities = view.positions, view.velocities
    lo = hi = positions[members[0]]
    for i in members:
        lo, hi = minimum(lo, positions[i]), maximum(hi, positions[i])
    for k in range(3):
        sides[k] = 1
        while sides[k] * cell_size < (hi - lo)[k] and sides[k] < 2**20:
            sides[k] *= 2
    while sides[0] * sides[1] * sides[2] > len(starts) - 2:
        sides[2 if sides[2] >= max(sides[0], sides[1]) else 1 if sides[1] >= sides[0] else 0] //= 2
    for k, i in enumerate(members):
        halves[k] = velocities[i] * (lifetime / 2)
        middles[k] = positions[i] + halves[k]
        at = floor(middles[k] / cell_size)
        cells[k] = _row_start(int(at[1]), int(at[2]), sides) + (int(at[0]) & sides[0] - 1)
        starts[cells[k] + 2] += 1
    for k in range(2, len(starts)):
        starts[k] += starts[k - 1]
    for k, i in enumerate(members):
        path = paths[starts[cells[k] + 1]]
        starts[cells[k] + 1] += 1
        path.particle, path.radius = i, view.radii[i]
        path.middle, path.half = middles[k], halves[k]
        relative = velocities[i] - vec(mean_velocity[0], mean_velocity[1], mean_velocity[2])
        path.extent = path.radius * (1 + _SKIN) + length(relative) * (lifetime / 2)


@helper
def _row_start(y: int, z: int, sides: Rows[int]) -> int:
    """The index of the first cell in a row along x."""
    return ((z & sides[2] - 1) * sides[1] + (y & sides[1] - 1)) * sides[0]


@helper
def closest_approach_squared(offset: WideVec, move: WideVec, earliest: float) -> Wide:
    """The least squared length of `offset + move * t`, for t from `earliest` to 1."""
    t = min(max(-dot(offset, move) / (dot(move, move) + 1e-150), earliest), 1.0)
    nearest = offset + move * t
    return dot(nearest, nearest)


@kernel
def _find_pairs(grid: NeighborGrid, start: int, stop: int, keys: Rows[int]) -> int:
    """Gives the number of pairs that these paths have, and writes the keys of as many as fit."""
    paths, starts, sides, cell_size = grid
    count, whole = 0, vec(sides[0], sides[1], sides[2])
    for i in range(start, stop):
        # A path that is too large for a cell looks for all smaller ones, and none looks for it.
        path = paths[i]
        skipped = 0 if path.extent > cell_size / 2 else i + 1
        radius = splat(path.extent + max(path.extent, cell_size / 2))
        lo = floor((path.middle - radius) / cell_size)
        counts = minimum(floor((path.middle + radius) / cell_size) - lo + splat(1), whole)
        left = int(lo[0]) & sides[0] - 1
        right = left + (int(counts[0]) - 1 & sides[0] - 1) + 1
        for z in range(int(lo[2]), int(lo[2]) + int(counts[2])):
            for y in range(int(lo[1]), int(lo[1]) + int(counts[1])):
                row = _row_start(y, z, sides)
                first, end = max(starts[row + left], skipped), starts[row + min(right, sides[0])]
                count = _test_range(grid, i, first, end, keys, count)
                if right > sides[0]:  # the row wraps around
                    first, end = max(starts[row], skipped), starts[row + right - sides[0]]
                    count = _test_range(grid, i, first, end, keys, count)
        if count > MAX_NEIGHBORS * _PARTICLES_PER_TASK:
            break
    return count


@helper
def _test_range(
    grid: NeighborGrid, i: int, first: int, end: int, keys: Rows[int], count: int
) -> int:
    """Tests path i against the paths from `first` to `end`. Gives the new count of pairs."""
    paths, path = grid.paths, grid.paths[i]
    for start in range(first, end, WIDTH):
        others = paths[lane_range(start, end)]
        limit = (others.radius + path.radius) * (1 + _SKIN)
        square = closest_approach_squared(
            others.middle - broadcast(path.middle), others.half - broadcast(path.half), -1.0
        )
        near = bitmask(square < limit * limit) & (1 << min(end - start, WIDTH)) - 1
        while near:
            j, near = start + lowest_bit(near), near & near - 1
            other = paths[j]
            if (
                other.extent <= grid.cell_size / 2
                or other.extent < path.extent
                or (other.extent == path.extent and j < i)
            ):
                if count < len(keys):
                    keys[count] = pair_key(
                        min(path.particle, other.particle), max(path.particle, other.particle)
                    )
                count += 1
    return count
