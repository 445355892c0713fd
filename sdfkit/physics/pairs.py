"""Contacts between particles.

A search of a grid lists the pairs whose straight paths come near each other. The list holds until
some particle strays from its path by its own radius.
"""

import math
from typing import Any

import numpy as np

from ..kernels.compiling import helper, kernel
from ..kernels.records import Array, Index, Record, Rows, numbers, resized, rows
from ..kernels.sets import empty_table, key_of, put, slot_of
from ..kernels.vector import Vec, dot, floored, least, length, most, splat, vec
from .contacts import PAIR, Batch, Pool, begin
from .state import Movers, clamp, may_collide, unit

_SKIN = 0.4  # of the radii: pairs that pass this near are listed
_NEAR = 0.05  # and this near, they are contacts
_STREAMS = 4  # far parts of the list that take turns, so that the processor can overlap them
MAX_PAIRS_FOR_A_PARTICLE = 2000


class Path(Record):
    middle: Vec
    half: Vec  # from there to its end
    reach: float  # from the middle, in a frame that moves with the crowd
    radius: float
    particle: int


class Couple(Record):
    a: Index
    b: Index


class Pairs:
    def __init__(self) -> None:
        self.pool, self.count = Pool(PAIR), 0
        self.couples, self.listed = rows(Couple, 0), 0  # those that are not yet contacts
        self.members = np.zeros(0, np.int64)
        self.paths, self.exempt = rows(Path, 0), empty_table(0)
        self.age = self.span = 0.0  # of the paths, in seconds

    def enlist(self, members: Array, exempt: Array) -> None:
        """`exempt` is a table of the pairs that never collide."""
        self.members, self.exempt, self.span = members, exempt, 0.0

    def forget(self, is_moved: Array) -> None:
        contacts = self.pool.contacts[: self.count]
        kept = contacts[~(is_moved[contacts["a"]] | is_moved[contacts["b"]])]
        self.pool.contacts[: len(kept)], self.count, self.span = kept, len(kept), 0.0

    def update(self, movers: Any, h: float, elapsed: float) -> None:
        self.age += elapsed
        phase = min(2 * (self.age + h) / self.span - 1, 1) if self.span else None
        if phase is None or _has_strayed(self.paths, movers, phase):
            self._search(movers, h)
        while True:
            self.listed, self.count = _promote(self.couples[: self.listed], self.pool.whole, self.count, movers)
            if self.count < len(self.pool.contacts):
                break
            self.pool.reserve(self.count + 64)
        self.pool.active = _measure(self.pool.whole, self.count, movers)

    def _search(self, movers: Any, h: float) -> None:
        count, sample = len(self.members), self.members[:: len(self.members) // 256 + 1]
        velocities, radii = numbers(movers[1])[sample], movers[3]["radius"][sample]
        wind = velocities.mean(axis=0)
        speeds = np.linalg.norm(velocities - wind, axis=1)
        span = h * float(np.clip(1.5 / (np.quantile(speeds / radii, 0.9) * h + 1e-9), 1, 60) // 1)
        reaches = radii * (1 + _SKIN) + speeds * span / 2
        cell = 2 * min(reaches.max() * 1.05, 1.5 * np.median(reaches))
        if len(self.paths) != count:
            self.paths = rows(Path, count)
        sides, starts = np.zeros(3, np.int64), np.zeros(4 * count + 2, np.uint32)
        cells = np.empty(count, np.int64)
        _sort(self.members, movers, wind, span, cell, sides, cells, starts, self.paths)
        known = empty_table(self.pool.active if self.span else self.count)
        self.count = _keep_near(self.pool.whole, self.count, known)
        grid = (self.paths, starts, sides, cell, known, self.exempt, movers)
        while (listed := _list_couples(*grid, self.couples)) > len(self.couples):
            if listed > MAX_PAIRS_FOR_A_PARTICLE * count:
                raise ValueError(
                    f"step: particles have more than {MAX_PAIRS_FOR_A_PARTICLE:,} neighbours each. "
                    "Give them a smaller radius, or a group"
                )
            self.couples = resized(self.couples[:0], listed * 5 // 4)
        self.listed, self.age, self.span = listed, 0.0, span


@kernel
def _has_strayed(paths: Rows[Path], movers: Movers, phase: float) -> bool:
    h, has_strayed = movers.paces[0].h, False
    for path in paths:
        place = movers.positions[path.particle] + movers.velocities[path.particle] * h
        off = place - path.middle - path.half * phase
        has_strayed |= dot(off, off) > path.radius**2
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
        at = floored((positions[i] + velocities[i] * (span / 2)) / cell)
        cells[k] = _row(int(at[1]), int(at[2]), sides) + (int(at[0]) & sides[0] - 1)
        starts[cells[k] + 2] += 1
    for k in range(2, len(starts)):
        starts[k] += starts[k - 1]
    for k, i in enumerate(members):
        path = paths[starts[cells[k] + 1]]
        starts[cells[k] + 1] += 1
        path.particle, path.radius = i, movers.traits[i].radius
        path.half = velocities[i] * (span / 2)
        path.middle = positions[i] + path.half
        own = velocities[i] - vec(wind[0], wind[1], wind[2])
        path.reach = path.radius * (1 + _SKIN) + length(own) * (span / 2)


@helper
def _row(y: int, z: int, sides: Rows[int]) -> int:
    return ((z & sides[2] - 1) * sides[1] + (y & sides[1] - 1)) * sides[0]


@helper
def _closest(offset: Vec, move: Vec, earliest: float) -> float:
    """The least square of `offset + move * t`, for t up to 1."""
    nearest = offset + move * clamp(-dot(offset, move) / (dot(move, move) + 1e-300), earliest, 1.0)
    return dot(nearest, nearest)


@kernel
def _list_couples(
    paths: Rows[Path],
    starts: Rows[Index],
    sides: Rows[int],
    cell: float,
    known: Rows[int],
    exempt: Rows[int],
    movers: Movers,
    couples: Rows[Couple],
) -> int:
    """How many there are, which may be more than fit."""
    count = 0
    for i, path in enumerate(paths):
        # One that is too large for the grid looks for all smaller ones, and none looks for it.
        is_large = path.reach > cell / 2
        radius = splat(path.reach + max(path.reach, cell / 2))
        lo = floored((path.middle - radius) / cell)
        counts = least(floored((path.middle + radius) / cell) - lo + splat(1), vec(sides[0], sides[1], sides[2]))
        left = int(lo[0]) & sides[0] - 1
        right = left + (int(counts[0]) - 1 & sides[0] - 1) + 1
        for z in range(int(lo[2]), int(lo[2]) + int(counts[2])):
            for y in range(int(lo[1]), int(lo[1]) + int(counts[1])):
                row = _row(y, z, sides)
                for part in range(1 + (right > sides[0])):
                    first = starts[row + (0 if part else left)]
                    end = starts[row + (right - sides[0] if part else min(right, sides[0]))]
                    for j in range(first if is_large else max(first, i + 1), end):
                        other = paths[j]
                        offset = other.middle - path.middle
                        limit = ((path.radius + other.radius) * (1 + _SKIN)) ** 2
                        if _closest(offset, other.half - path.half, -1.0) > limit:
                            continue
                        if other.reach > cell / 2 and (other.reach, j) >= (path.reach, i):
                            continue
                        a, b = min(path.particle, other.particle), max(path.particle, other.particle)
                        if known[slot_of(known, key_of(a, b))] >= 0:
                            continue
                        if exempt[slot_of(exempt, key_of(a, b))] >= 0:
                            continue
                        if may_collide(movers.traits[a], movers.traits[b]):
                            if count < len(couples):
                                couples[count].a, couples[count].b = a, b
                            count += 1
        if count > MAX_PAIRS_FOR_A_PARTICLE * len(paths):
            break
    return count


@kernel
def _keep_near(batch: Batch, count: int, known: Rows[int]) -> int:
    kept = 0
    for contact in batch.contacts[:count]:
        if contact.mass > 0 and 4 * kept + 4 <= len(known):
            put(known, key_of(contact.a, contact.b), kept)
            batch.contacts[kept] = contact
            kept += 1
    return kept


@helper
def _is_near(movers: Movers, a: int, b: int, distance: float) -> bool:
    move = (movers.velocities[b] - movers.velocities[a]) * movers.paces[0].h
    return _closest(movers.positions[b] - movers.positions[a], move, 0.0) < (distance * (1 + _NEAR)) ** 2


@kernel
def _promote(couples: Rows[Couple], batch: Batch, count: int, movers: Movers) -> tuple[int, int]:
    """Makes contacts of the couples that have come near, while there is room."""
    left = 0
    for couple in couples:
        a, b = movers.traits[couple.a], movers.traits[couple.b]
        if _is_near(movers, couple.a, couple.b, a.radius + b.radius) and count < len(batch.contacts):
            contact = batch.contacts[count]
            count += 1
            contact.a, contact.b = couple.a, couple.b
            begin(contact, a, b, min(a.radius, b.radius))
            if a.is_fresh or b.is_fresh:
                distance = length(movers.positions[couple.b] - movers.positions[couple.a])
                contact.allowance = max(a.radius + b.radius - distance, 0.0)
        else:
            couples[left] = couple
            left += 1
    return left, count


@kernel
def _measure(batch: Batch, count: int, movers: Movers) -> int:
    """Lists the active contacts. The others get no mass."""
    active, stride = 0, (count + _STREAMS - 1) // _STREAMS
    for first in range(stride):
        for index in range(first, count, stride):
            contact = batch.contacts[index]
            a, b = contact.a, contact.b
            offset = movers.positions[b] - movers.positions[a]
            distance, touching = length(offset), movers.traits[a].radius + movers.traits[b].radius
            contact.gap = distance - touching
            if distance > 1e-9 * touching:
                contact.normal = offset / distance
            else:  # a heap of coincident particles must not part along one line
                depth = math.sin(1.7 * index) * (movers.paces[0].dim - 2)
                contact.normal = unit(vec(math.cos(2.4 * index), math.sin(2.4 * index), depth))
            weight = movers.weights[a] + movers.weights[b]
            is_active = _is_near(movers, a, b, touching) & (weight > 0)
            contact.mass = 1 / weight if is_active else 0.0
            contact.impulse *= 1.0 if is_active else 0.0
            batch.order[active] = index
            active += is_active
    return active
