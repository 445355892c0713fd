"""Contacts between particles.

A search of a grid lists the pairs whose straight paths come near each other. The list holds until
some particle strays from its path by its own radius.
"""

import math
from typing import Any

import numpy as np

from ..kernels.compiling import helper, kernel
from ..kernels.lanes import (
    WIDTH,
    Lanes,
    Mask,
    Wide,
    WideVec,
    bits,
    differing,
    for_all,
    lowest_bit,
    run_of,
    where,
)
from ..kernels.records import Array, Index, Record, Rows, dtype_of, numbers, rows, taken
from ..kernels.sets import empty_table, key_of, put, slot_of
from ..kernels.vector import Vec, dot, floored, least, length, most, splat, vec
from ..threads import share
from .contacts import PAIR, Found, Pack, Pool, begin
from .state import Movers, may_collide

_SKIN = 0.4  # of the radii: pairs that pass this near are listed
_NEAR = 0.05  # and this near, they are contacts
_SUBSTEPS = np.array([1, 2, 3, 4, 6, 9, 14, 21, 32, 64])  # for which a list may be meant
_PIECE = 2048  # particles that a thread takes at a time
_STAGED = 2**12
MAX_NEIGHBOURS = 2000


class Path(Record):
    middle: Vec
    half: Vec  # from there to its end
    reach: float  # from the middle, in a frame that moves with the crowd
    radius: float
    particle: int


class Couple(Record):
    """Two particles that may meet. Sorted as integers, couples come in the order of a."""

    b: Index
    a: Index


class Memory(Record):
    """What a contact carries over a search."""

    x: float
    y: float
    z: float
    allowance: float
    bounce: float


class Pairs:
    def __init__(self) -> None:
        self.pool = Pool(PAIR)
        self.couples = rows(Couple, 0)  # those that are not yet contacts
        self.members = np.zeros(0, np.int64)
        self.middles, self.halves, self.exempt = rows(Vec, 0), rows(Vec, 0), empty_table(0)
        self.age = self.span = 0.0  # of the paths, in seconds
        self._listed = 0  # by the last search

    def enlist(self, members: Array, exempt: Array) -> None:
        """`exempt` is a table of the pairs that never collide."""
        self.members, self.exempt, self.span = members, exempt, 0.0

    def forget(self, is_moved: Array) -> None:
        packs, self.span = self.pool.batch[0], 0.0
        packs["mass"][is_moved[packs["a"]] | is_moved[packs["b"]]] = 0

    def update(self, movers: Any, h: float, elapsed: float) -> None:
        self.age += elapsed
        if self.span and not _has_strayed(
            self.members,
            self.middles,
            self.halves,
            movers,
            min(2 * (self.age + h) / self.span - 1, 1),
        ):
            self._promote(movers, empty_table(0), _NO_MEMORIES)
        else:
            self._search(movers, h)
            count = self.pool.active * WIDTH
            known, memories = empty_table(count), rows(Memory, count)
            _remember(self.pool.batch[0], known, memories)
            self.pool.clear()
            self._promote(movers, known, memories)
            self.couples = taken(self.couples, self.couples["a"] != self.couples["b"])
        _measure(self.pool.batch[0], movers)

    def _promote(self, movers: Any, known: Array, memories: Array) -> None:
        """The pool's contacts are only a place on the way into packs."""
        done, pool = 0, self.pool
        pool.reserve(min(len(self.couples), _STAGED) + WIDTH)
        while done < len(self.couples):
            seen, count = _promote(
                self.couples[done:], pool.found, movers, self.exempt, known, memories
            )
            pool.pack(count, movers, keep=True)
            done += seen

    def _search(self, movers: Any, h: float) -> None:
        count, sample = len(self.members), self.members[:: len(self.members) // 256 + 1]
        velocities, radii = numbers(movers[1])[sample], movers[6][sample]
        wind = velocities.mean(axis=0)
        # A longer list costs more to find, and is of no use if particles stray before it ends.
        spans = (
            h * _SUBSTEPS[: np.searchsorted(_SUBSTEPS, 2.1 * self.age / h if self.span else 4) + 1]
        )
        reaches = np.sort(
            radii * (1 + _SKIN) + np.linalg.norm(velocities - wind, axis=1) * spans[:, None] / 2
        )
        best = np.argmin((1 + (reaches**3).mean(axis=1) / (reaches[0] ** 3).mean() / 4) / spans)
        span, reaches = spans[best], reaches[best]
        cell = 2 * min(reaches[-1] * 1.05, 2 * reaches[len(sample) // 2])
        if len(self.middles) != count:
            self.middles, self.halves = rows(Vec, count), rows(Vec, count)
        paths = np.empty(count, dtype_of(Path))
        sides, starts = np.zeros(3, np.int64), np.zeros(4 * count + 2, np.uint32)
        _sort(
            self.members,
            movers,
            wind,
            span,
            cell,
            sides,
            np.empty(count, np.int64),
            starts,
            self.middles,
            self.halves,
            paths,
        )
        found = []

        def search(first: int) -> None:
            end = min(first + _PIECE, count)
            listed, keys = (self._listed // count + 4) * (end - first), np.empty(0, np.int64)
            while listed > len(keys):
                keys = np.empty(listed, np.int64)
                listed = _list_couples(paths, first, end, starts, sides, cell, keys)
                if listed > MAX_NEIGHBOURS * _PIECE:
                    raise ValueError(
                        f"step: particles have more than {MAX_NEIGHBOURS:,} neighbours each. "
                        "Give them a smaller radius, or a group"
                    )
            found.append(keys[:listed].copy())

        share(search, range(0, count, _PIECE))
        keys = np.concatenate(found)
        keys.sort()
        self.couples, self._listed, self.age, self.span = (
            keys.view(self.couples.dtype),
            len(keys),
            0.0,
            span,
        )


_NO_MEMORIES = rows(Memory, 0)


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
    cell: float,
    sides: Rows[int],
    cells: Rows[int],
    starts: Rows[Index],
    middles: Rows[Vec],
    halves: Rows[Vec],
    paths: Rows[Path],
) -> None:
    """Into a grid that wraps around, and whose sides are powers of two."""
    positions, velocities = movers.positions, movers.velocities
    lo = hi = positions[members[0]]
    for i in members:
        lo, hi = least(lo, positions[i]), most(hi, positions[i])
    for k in range(3):
        sides[k] = 1
        while sides[k] * cell < (hi - lo)[k] and sides[k] < 2**20:
            sides[k] *= 2
    while sides[0] * sides[1] * sides[2] > len(starts) - 2:
        sides[2 if sides[2] >= max(sides[0], sides[1]) else 1 if sides[1] >= sides[0] else 0] //= 2
    for k, i in enumerate(members):
        halves[k] = velocities[i] * (span / 2)
        middles[k] = positions[i] + halves[k]
        at = floored(middles[k] / cell)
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
def _closest(offset: WideVec, move: WideVec, earliest: float) -> Wide:
    """The least square of `offset + move * t`, for t up to 1."""
    nearest = offset + move * min(
        max(-dot(offset, move) / (dot(move, move) + 1e-150), earliest), 1.0
    )
    return dot(nearest, nearest)


@kernel
def _list_couples(
    paths: Rows[Path],
    start: int,
    stop: int,
    starts: Rows[Index],
    sides: Rows[int],
    cell: float,
    keys: Rows[int],
) -> int:
    """How many these paths have, which may be more than fit."""
    count, whole = 0, vec(sides[0], sides[1], sides[2])
    for i in range(start, stop):
        # One that is too large for the grid looks for all smaller ones, and none looks for it.
        path = paths[i]
        skips, radius = (
            0 if path.reach > cell / 2 else i + 1,
            splat(path.reach + max(path.reach, cell / 2)),
        )
        lo = floored((path.middle - radius) / cell)
        counts = least(floored((path.middle + radius) / cell) - lo + splat(1), whole)
        left = int(lo[0]) & sides[0] - 1
        right = left + (int(counts[0]) - 1 & sides[0] - 1) + 1
        for z in range(int(lo[2]), int(lo[2]) + int(counts[2])):
            for y in range(int(lo[1]), int(lo[1]) + int(counts[1])):
                row = _row(y, z, sides)
                first, end = max(starts[row + left], skips), starts[row + min(right, sides[0])]
                count = _list_run(paths, i, first, end, cell, keys, count)
                if right > sides[0]:
                    count = _list_run(
                        paths,
                        i,
                        max(starts[row], skips),
                        starts[row + right - sides[0]],
                        cell,
                        keys,
                        count,
                    )
        if count > MAX_NEIGHBOURS * _PIECE:
            break
    return count


@helper
def _list_run(
    paths: Rows[Path], i: int, first: int, end: int, cell: float, keys: Rows[int], count: int
) -> int:
    path = paths[i]
    for start in range(first, end, WIDTH):
        others = paths[run_of(start, end)]
        limit = (others.radius + path.radius) * (1 + _SKIN)
        square = _closest(
            others.middle - for_all(path.middle), others.half - for_all(path.half), -1.0
        )
        near = bits(square < limit * limit) & (1 << min(end - start, WIDTH)) - 1
        while near:
            j, near = start + lowest_bit(near), near & near - 1
            other = paths[j]
            if (
                other.reach <= cell / 2
                or other.reach < path.reach
                or (other.reach == path.reach and j < i)
            ):
                if count < len(keys):
                    keys[count] = key_of(
                        min(path.particle, other.particle), max(path.particle, other.particle)
                    )
                count += 1
    return count


@kernel
def _remember(packs: Rows[Pack], known: Rows[int], memories: Rows[Memory]) -> None:
    for k, pack in enumerate(packs):
        for lane in range(WIDTH):
            if pack.mass[lane] > 0:
                put(known, key_of(pack.a[lane], pack.b[lane]), k * WIDTH + lane)
                memory, impulse = memories[k * WIDTH + lane], pack.impulse
                memory.x, memory.y, memory.z = impulse[0][lane], impulse[1][lane], impulse[2][lane]
                memory.allowance, memory.bounce = pack.allowance[lane], pack.bounce[lane]


@helper
def _are_near(movers: Movers, a: Lanes, b: Lanes, offset: WideVec, touching: Wide) -> Mask:
    move = (movers.velocities[b] - movers.velocities[a]) * movers.paces[0].h
    return _closest(offset, move, 0.0) < touching * touching * (1 + _NEAR) ** 2


@kernel
def _promote(
    couples: Rows[Couple],
    found: Found,
    movers: Movers,
    exempt: Rows[int],
    known: Rows[int],
    memories: Rows[Memory],
) -> tuple[int, int]:
    """Makes contacts of the couples that have come near, and blanks those.

    Gives how many couples it saw before the room ran out, and how many contacts it made.
    """
    positions, traits, count = movers.positions, movers.traits, 0
    for start in range(0, len(couples), WIDTH):
        if count + WIDTH > len(found.contacts):
            return start, count
        some = couples[run_of(start, len(couples))]
        offset, touching = (
            positions[some.b] - positions[some.a],
            movers.radii[some.a] + movers.radii[some.b],
        )
        near = bits(_are_near(movers, some.a, some.b, offset, touching)) & differing(some.a, some.b)
        near &= (1 << min(len(couples) - start, WIDTH)) - 1
        while near:
            couple, near = couples[start + lowest_bit(near)], near & near - 1
            key, a, b = key_of(couple.a, couple.b), traits[couple.a], traits[couple.b]
            if may_collide(a, b) and exempt[slot_of(exempt, key)] < 0:
                contact, old = found.contacts[count], known[slot_of(known, key)]
                contact.a, contact.b, found.order[count], count = (
                    couple.a,
                    couple.b,
                    count,
                    count + 1,
                )
                begin(contact, a, b)
                if old >= 0:
                    memory = memories[old]
                    contact.impulse = vec(memory.x, memory.y, memory.z)
                    contact.allowance, contact.bounce = memory.allowance, memory.bounce
                elif a.is_fresh or b.is_fresh:
                    contact.allowance = max(
                        a.radius + b.radius - length(positions[couple.b] - positions[couple.a]), 0.0
                    )
            couple.b = couple.a
    return len(couples), count


@kernel
def _measure(packs: Rows[Pack], movers: Movers) -> None:
    """Those that are apart get no mass."""
    for k, pack in enumerate(packs):
        a, b = pack.a, pack.b
        offset, touching = (
            movers.positions[b] - movers.positions[a],
            movers.radii[a] + movers.radii[b],
        )
        if bits(
            dot(offset, offset) < 1e-18 * touching * touching
        ):  # a heap must not part along one line
            depth = math.sin(1.7 * k) * (movers.paces[0].dim - 2)
            offset += for_all(vec(math.cos(2.4 * k), math.sin(2.4 * k), depth)) * (1e-8 * touching)
        distance, weight = length(offset), movers.weights[a] + movers.weights[b]
        is_active = _are_near(movers, a, b, offset, touching) & (weight > 0)
        pack.gap, pack.mass, pack.normal = (
            distance - touching,
            where(is_active, 1 / weight, 0.0),
            offset * (1 / distance),
        )
        pack.impulse *= where(is_active, 1.0, 0.0)
