"""Contacts of particles, sticks and faces with solids: which of them to watch, and when.

Each of these elements has a watch on every solid whose box its own box meets. A watch rests until
the element has used up its budget of travel.
"""

from typing import Any

import numpy as np

from ...kernels import (
    Array,
    Int32,
    Record,
    Rows,
    Vec,
    all_less_equal,
    allocate,
    axis,
    helper,
    kernel,
    length,
    maximum,
    minimum,
    resized,
    splat,
)
from ...kernels.bvh import BVHNode, next_leaf
from ...kernels.hash_table import pair_key
from ..solver.contact_pool import TOUCH, Pool
from ..storage.records import Movers, Solid, may_collide, velocity_at
from .contact_planes import CHUNK, Space, Watch, free_all, look, measure


class Element(Record):
    first: Int32
    second: Int32  # -1 for a particle
    third: Int32  # the first again for a stick


class Touches:
    def __init__(self) -> None:
        self.pool, self.ends = Pool(TOUCH), np.array([-1, 0])
        self.elements, self.watches = allocate(Element, 0), allocate(Watch, 0)
        self.lo, self.hi = allocate(Vec, 0), allocate(Vec, 0)
        self.due, self.is_stale = np.zeros(0, np.int64), True

    def enlist(self, particles: int, corners: Array) -> None:
        """`corners` has three for each stick and face. Their watches start anew."""
        self._drop(self.watches["second"] >= 0)
        elements = np.full((particles + len(corners), 3), -1, np.int32)
        elements[:particles, 0], elements[particles:] = np.arange(particles), corners
        self.elements = elements.reshape(-1).view(self.elements.dtype)
        self.lo, self.hi = allocate(Vec, particles), allocate(Vec, particles)

    def forget(self, is_moved: Array, solid: int = -1) -> None:
        ends = [self.watches[name] for name in ("first", "second", "third")]
        moved = np.any([is_moved[end] & (end >= 0) for end in ends], axis=0)
        self._drop(moved | (self.watches["key"] >> 32 == solid))

    def _drop(self, chosen: Array) -> None:
        if chosen.any():
            self.pool.unpack()
            _release((self.watches[chosen], self.pool.found, self.ends))
            self.watches, self.pool.active = self.watches[~chosen], 0
        self.is_stale = True

    def survey(self, movers: Any, tree: Array, span: float) -> None:
        """Makes sure that the watches cover the coming substep."""
        if not self.is_stale and not _has_strayed(self.lo, self.hi, movers):
            return
        _enclose(self.lo, self.hi, movers, span)
        while (count := _find(self.elements, self.lo, self.hi, tree, movers, self.due)) > len(
            self.due
        ):
            self.due = resized(self.due[:0], count * 5 // 4)
        keys, watches = np.sort(self.due[:count]), allocate(Watch, count)
        _carry_over(
            (self.watches, self.pool.found, self.ends), keys, self.elements, movers, watches
        )
        self.watches, self.is_stale = watches, False

    def update(self, movers: Any, former: Array, elapsed: float) -> None:
        """After a move that took this long. `former` has the positions before it."""
        self.pool.unpack()
        due = self.due[: _spend(self.watches, movers, elapsed, self.due)]
        while len(due):
            self.pool.reserve(self.ends[1] + 4 * CHUNK)
            space = (self.watches, self.pool.found, self.ends)
            due = due[look(space, due, movers, former, elapsed > 0) :]
        count = measure((self.watches, self.pool.found, self.ends), movers)
        self.pool.pack(count, movers)


@kernel
def _has_strayed(lo: Rows[Vec], hi: Rows[Vec], movers: Movers) -> bool:
    h, are_inside = movers.paces[0].h, True
    for i in range(len(lo)):
        place = movers.positions[i] + movers.velocities[i] * h
        are_inside &= all_less_equal(lo[i], place) & all_less_equal(place, hi[i])
    return not are_inside


@kernel
def _enclose(lo: Rows[Vec], hi: Rows[Vec], movers: Movers, span: float) -> None:
    fall = length(movers.paces[0].gravity) * span**2
    for i in range(len(lo)):
        start, move = movers.positions[i], movers.velocities[i] * span
        margin = splat(2 * movers.radii[i] + 0.7 * length(move) + fall + 1e-3)
        lo[i], hi[i] = minimum(start, start + move) - margin, maximum(start, start + move) + margin


@kernel
def _find(
    elements: Rows[Element],
    lo: Rows[Vec],
    hi: Rows[Vec],
    tree: Rows[BVHNode],
    movers: Movers,
    keys: Rows[int],
) -> int:
    """How many watches there must be, which may be more than fit."""
    count = 0
    for solid in movers.solids:
        solid.is_watched = 0
    for index, element in enumerate(elements):
        trait, low, high = movers.traits[element.first], lo[element.first], hi[element.first]
        if element.second >= 0:
            low = minimum(low, minimum(lo[element.second], lo[element.third]))
            high = maximum(high, maximum(hi[element.second], hi[element.third]))
        low, high = low - splat(trait.radius), high + splat(trait.radius)
        node = next_leaf(tree, 0, low, high)
        while node < len(tree):
            solid = movers.solids[tree[node].item]
            if may_collide(trait, solid):
                if count < len(keys):
                    keys[count] = pair_key(tree[node].item, index)
                count, solid.is_watched = count + 1, 1
            node = next_leaf(tree, node + 1, low, high)
    return count


@kernel
def _release(space: Space) -> None:
    for watch in space.watches:
        free_all(space, watch)


@kernel
def _carry_over(
    old: Space, keys: Rows[int], elements: Rows[Element], movers: Movers, watches: Rows[Watch]
) -> None:
    k = 0
    for index, key in enumerate(keys):
        while k < len(old.watches) and old.watches[k].key < key:
            k += 1
        watch = watches[index]
        if k < len(old.watches) and old.watches[k].key == key:
            watches[index] = old.watches[k]
            old.watches[k].planes = -1
            continue
        element, traits = elements[key & 0xFFFFFFFF], movers.traits
        watch.key, watch.shares, watch.budget, watch.planes = key, axis(0), -1, -1
        watch.first, watch.second, watch.third = element.first, element.second, element.third
        watch.radius = traits[element.first].radius
        if element.second >= 0:
            watch.radius = min(
                watch.radius, traits[element.second].radius, traits[element.third].radius
            )
        watch.size = max(watch.radius, 1e-3 * min(movers.solids[key >> 32].reach, 10.0), 1e-12)
    for watch in old.watches:
        free_all(old, watch)


@helper
def _passing(movers: Movers, solid: Solid, particle: int) -> Vec:
    return movers.velocities[particle] - velocity_at(
        solid, movers.positions[particle] - solid.position
    )


@kernel
def _spend(watches: Rows[Watch], movers: Movers, elapsed: float, due: Rows[int]) -> int:
    count = 0
    for index, watch in enumerate(watches):
        solid = movers.solids[watch.key >> 32]
        speed = length(_passing(movers, solid, watch.first))
        if watch.second >= 0:
            speed = max(speed, length(_passing(movers, solid, watch.second)))
            speed = max(speed, length(_passing(movers, solid, watch.third)))
        watch.budget -= speed * elapsed
        due[count] = index
        count += watch.budget < 0
    return count
