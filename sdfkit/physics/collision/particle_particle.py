"""Contacts between particles. Neighbours become contacts when they come near."""

import math
from typing import Any

from ...kernels import (
    WIDTH,
    Array,
    Lanes,
    Mask,
    Record,
    Rows,
    Wide,
    WideVec,
    allocate,
    bitmask,
    broadcast,
    differing_lanes,
    dot,
    helper,
    kernel,
    lane_range,
    length,
    lowest_bit,
    taken,
    vec,
    where,
)
from ...kernels.hash_table import empty_table, find_slot, insert, pair_key
from ..solver.contact_pool import PAIR, Found, Pack, Pool, begin
from ..storage.records import Movers, may_collide
from .neighbor_grid import Couple, Neighbours, closest

_NEAR = 0.05  # of the radii: pairs that pass this near are contacts
_STAGED = 2**12


class Memory(Record):
    """What a contact carries over a search."""

    x: float
    y: float
    z: float
    allowance: float
    bounce: float


class Pairs:
    def __init__(self) -> None:
        self.pool, self.neighbours = Pool(PAIR), Neighbours()
        self.couples = allocate(Couple, 0)  # those that are not yet contacts
        self.exempt = empty_table(0)

    def enlist(self, members: Array, exempt: Array) -> None:
        """`exempt` is a table of the pairs that never collide."""
        self.neighbours.members, self.neighbours.span, self.exempt = members, 0.0, exempt

    def forget(self, is_moved: Array) -> None:
        packs, self.neighbours.span = self.pool.batch[0], 0.0
        packs["mass"][is_moved[packs["a"]] | is_moved[packs["b"]]] = 0

    def update(self, movers: Any, h: float, elapsed: float) -> None:
        if self.neighbours.still_hold(movers, h, elapsed):
            self._promote(movers, empty_table(0), _NO_MEMORIES)
        else:
            self.couples = self.neighbours.search(movers, h)
            count = self.pool.active * WIDTH
            known, memories = empty_table(count), allocate(Memory, count)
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


_NO_MEMORIES = allocate(Memory, 0)


@kernel
def _remember(packs: Rows[Pack], known: Rows[int], memories: Rows[Memory]) -> None:
    for k, pack in enumerate(packs):
        for lane in range(WIDTH):
            if pack.mass[lane] > 0:
                insert(known, pair_key(pack.a[lane], pack.b[lane]), k * WIDTH + lane)
                memory, impulse = memories[k * WIDTH + lane], pack.impulse
                memory.x, memory.y, memory.z = impulse[0][lane], impulse[1][lane], impulse[2][lane]
                memory.allowance, memory.bounce = pack.allowance[lane], pack.bounce[lane]


@helper
def _are_near(movers: Movers, a: Lanes, b: Lanes, offset: WideVec, touching: Wide) -> Mask:
    move = (movers.velocities[b] - movers.velocities[a]) * movers.paces[0].h
    return closest(offset, move, 0.0) < touching * touching * (1 + _NEAR) ** 2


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
        some = couples[lane_range(start, len(couples))]
        offset = positions[some.b] - positions[some.a]
        touching = movers.radii[some.a] + movers.radii[some.b]
        near = bitmask(_are_near(movers, some.a, some.b, offset, touching)) & differing_lanes(
            some.a, some.b
        )
        near &= (1 << min(len(couples) - start, WIDTH)) - 1
        while near:
            couple, near = couples[start + lowest_bit(near)], near & near - 1
            key, a, b = pair_key(couple.a, couple.b), traits[couple.a], traits[couple.b]
            if may_collide(a, b) and exempt[find_slot(exempt, key)] < 0:
                contact, old = found.contacts[count], known[find_slot(known, key)]
                contact.a = couple.a
                contact.b = couple.b
                found.order[count] = count
                count += 1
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
        offset = movers.positions[b] - movers.positions[a]
        touching = movers.radii[a] + movers.radii[b]
        if bitmask(
            dot(offset, offset) < 1e-18 * touching * touching
        ):  # a heap must not part along one line
            depth = math.sin(1.7 * k) * (movers.paces[0].dim - 2)
            offset += broadcast(vec(math.cos(2.4 * k), math.sin(2.4 * k), depth)) * (
                1e-8 * touching
            )
        distance, weight = length(offset), movers.weights[a] + movers.weights[b]
        is_active = _are_near(movers, a, b, offset, touching) & (weight > 0)
        pack.gap = distance - touching
        pack.mass = where(is_active, 1 / weight, 0.0)
        pack.normal = offset * (1 / distance)
        pack.impulse *= where(is_active, 1.0, 0.0)
