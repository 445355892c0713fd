"""Contacts between particles.

A pair from the neighbour list becomes a contact once it is about to touch, and stays one until
the next list. These contacts live only in the packs: the pool's rows are a staging area.
"""

import math

import numpy as np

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
from ...kernels.hash_table import (
    empty_table,
    find_slot,
    insert,
    pair_key,
    table_of,
    unordered_pair_keys,
)
from ..storage.contacts import ContactKind, ContactList, ContactPack, ContactPool, init_contact
from ..storage.particles import Particles
from ..storage.records import StateView, may_collide
from .neighbor_grid import NeighborList, NeighborPair, closest_approach_squared

_SPECULATIVE_MARGIN = 0.05  # as a share of the sum of two radii
_STAGED_CONTACTS = 2**12


class WarmStart(Record):
    """What a contact carries over to the next neighbour list."""

    impulse_x: float  # a `Vec` would pad the record to 64 bytes
    impulse_y: float
    impulse_z: float
    initial_penetration: float
    bounce_speed: float


_NO_WARM_STARTS = allocate(WarmStart, 0)


class ParticleParticleContacts:
    def __init__(self) -> None:
        self.pool, self._neighbors = ContactPool(ContactKind.PARTICLE_PARTICLE), NeighborList()
        self._pending = allocate(NeighborPair, 0)  # the neighbours that are not yet contacts
        self._excluded = empty_table(0)

    def register(self, particles: Particles, sticks: Array, min_lengths: Array) -> None:
        """Finds the particles that can collide. Two that a stick holds too close never do."""
        radii, members = particles.radii, np.flatnonzero(particles.radii)
        groups = particles.properties["group"][members]
        if len(members) < 2 or (groups.all() and np.ptp(groups) == 0):
            members, close = members[:0], sticks[:0]
        else:
            close = sticks[min_lengths < radii[sticks].sum(axis=1) * 1.1]
        self._neighbors.set_members(members)
        self._excluded = table_of(unordered_pair_keys(close))

    def forget(self, is_moved: Array) -> None:
        """Switches off the contacts of the particles that are flagged."""
        packs = self.pool.packs
        packs["normal_mass"][is_moved[packs["a"]] | is_moved[packs["b"]]] = 0
        self._neighbors.invalidate()

    def update(self, particles: Particles, view: StateView, h: float, elapsed: float) -> None:
        if not len(self._neighbors.members):
            return
        if self._neighbors.advance(view, h, elapsed):
            self._add_contacts(view, empty_table(0), _NO_WARM_STARTS)
        else:
            self._pending = self._neighbors.search(particles, view, h)
            count = self.pool.pack_count * WIDTH
            known, warm_starts = empty_table(count), allocate(WarmStart, count)
            _save_warm_starts(self.pool.packs, known, warm_starts)
            self.pool.clear_and_grow()
            self._add_contacts(view, known, warm_starts)
            self._pending = taken(self._pending, self._pending["a"] != self._pending["b"])
        _measure(self.pool.packs, view)

    def _add_contacts(self, view: StateView, known: Array, warm_starts: Array) -> None:
        done, pool = 0, self.pool
        pool.reserve(min(len(self._pending), _STAGED_CONTACTS) + WIDTH)
        while done < len(self._pending):
            seen, count = _stage_contacts(
                self._pending[done:], pool.rows, view, self._excluded, known, warm_starts
            )
            pool.pack(count, view, append=True)
            done += seen


@kernel
def _save_warm_starts(packs: Rows[ContactPack], known: Rows[int], saved: Rows[WarmStart]) -> None:
    """Saves the active contacts. `known` is a hash table from a pair's key to its saved row."""
    for k, pack in enumerate(packs):
        for lane in range(WIDTH):
            if pack.normal_mass[lane] > 0:
                insert(known, pair_key(pack.a[lane], pack.b[lane]), k * WIDTH + lane)
                row, impulse = saved[k * WIDTH + lane], pack.impulse
                row.impulse_x, row.impulse_y = impulse[0][lane], impulse[1][lane]
                row.impulse_z, row.bounce_speed = impulse[2][lane], pack.bounce_speed[lane]
                row.initial_penetration = pack.initial_penetration[lane]


@helper
def _may_touch(view: StateView, a: Lanes, b: Lanes, offset: WideVec, radii: Wide) -> Mask:
    """Whether they come within the speculative margin during the next substep."""
    move = (view.velocities[b] - view.velocities[a]) * view.context[0].h
    square = closest_approach_squared(offset, move, 0.0)
    return square < radii * radii * (1 + _SPECULATIVE_MARGIN) ** 2


@kernel
def _stage_contacts(
    pairs: Rows[NeighborPair],
    rows: ContactList,
    view: StateView,
    excluded: Rows[int],
    known: Rows[int],
    warm_starts: Rows[WarmStart],
) -> tuple[int, int]:
    """Makes contacts of the pairs that may touch, and marks each such pair as done by b = a.

    Gives how many pairs it saw before the rows ran out, and how many contacts it made.
    """
    positions, properties, count = view.positions, view.properties, 0
    for start in range(0, len(pairs), WIDTH):
        if count + WIDTH > len(rows.contacts):
            return start, count
        some = pairs[lane_range(start, len(pairs))]
        offset = positions[some.b] - positions[some.a]
        radii = view.radii[some.a] + view.radii[some.b]
        near = bitmask(_may_touch(view, some.a, some.b, offset, radii))
        near &= differing_lanes(some.a, some.b) & (1 << min(len(pairs) - start, WIDTH)) - 1
        while near:
            pair, near = pairs[start + lowest_bit(near)], near & near - 1
            key, a, b = pair_key(pair.a, pair.b), properties[pair.a], properties[pair.b]
            if may_collide(a, b) and excluded[find_slot(excluded, key)] < 0:
                contact, old = rows.contacts[count], known[find_slot(known, key)]
                contact.a, contact.b, rows.indices[count] = pair.a, pair.b, count
                count += 1
                init_contact(contact, a, b)
                if old >= 0:
                    saved = warm_starts[old]
                    contact.impulse = vec(saved.impulse_x, saved.impulse_y, saved.impulse_z)
                    contact.initial_penetration = saved.initial_penetration
                    contact.bounce_speed = saved.bounce_speed
                elif a.was_placed or b.was_placed:
                    distance = length(positions[pair.b] - positions[pair.a])
                    contact.initial_penetration = max(a.radius + b.radius - distance, 0.0)
            pair.b = pair.a
    return len(pairs), count


@kernel
def _measure(packs: Rows[ContactPack], view: StateView) -> None:
    """Updates each contact from the positions, and switches off those that cannot touch."""
    for k, pack in enumerate(packs):
        a, b = pack.a, pack.b
        offset, radii = view.positions[b] - view.positions[a], view.radii[a] + view.radii[b]
        if bitmask(dot(offset, offset) < 1e-18 * radii * radii):
            # Coincident particles get a direction for each pack, or all would part along one line.
            z = math.sin(1.7 * k) * (view.context[0].dim - 2)
            offset += broadcast(vec(math.cos(2.4 * k), math.sin(2.4 * k), z)) * (1e-8 * radii)
        distance, inverse_mass = length(offset), view.inverse_masses[a] + view.inverse_masses[b]
        is_active = _may_touch(view, a, b, offset, radii) & (inverse_mass > 0)
        pack.separation = distance - radii
        pack.normal_mass = where(is_active, 1 / inverse_mass, 0.0)
        pack.normal = offset * (1 / distance)
        pack.impulse *= where(is_active, 1.0, 0.0)
