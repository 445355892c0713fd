"""Contacts of particles, sticks and faces with bodies: the broad phase, and the bookkeeping.

Each of these elements has a `Candidate` for every body whose fat AABB its own one meets. A
candidate queries the body's SDF again only when the element has used up its travel budget.
"""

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
from ..storage.contacts import ContactKind, ContactPool
from ..storage.records import BodyRow, StateView, may_collide, velocity_at
from .contact_planes import (
    PLANES_PER_CHUNK,
    Candidate,
    ContactPlane,
    FreeList,
    PlaneCache,
    free_planes,
    measure_contacts,
    refresh_planes,
)


class Element(Record):
    """The particles at the corners of a face or a stick, or a lone particle."""

    first: Int32
    second: Int32  # -1 for a lone particle
    third: Int32  # the first again for a stick


class ParticleBodyContacts:
    def __init__(self) -> None:
        self.pool = ContactPool(ContactKind.BODY_PARTICLE)
        self.has_sticks_or_faces = False
        self._elements, self._candidates = allocate(Element, 0), allocate(Candidate, 0)
        self._planes, self._free_list = allocate(ContactPlane, 0), allocate(FreeList, 1)
        self._free_list["head"] = -1
        self._fat_lo, self._fat_hi = allocate(Vec, 0), allocate(Vec, 0)  # of each particle
        self._keys, self._stale = np.zeros((2, 0), np.int64)  # work space
        self._are_candidates_stale = True

    def _cache(self, candidates: Array) -> PlaneCache:
        return PlaneCache(candidates, self._planes, self.pool.rows, self._free_list)

    def register(self, particle_count: int, corners: Array) -> None:
        """Sets the elements: each particle, and a stick or a face for each row of `corners`.

        Sticks and faces lose their cached contacts.
        """
        self._drop(self._candidates["second"] >= 0)
        elements = np.full((particle_count + len(corners), 3), -1, np.int32)
        elements[:particle_count, 0], elements[particle_count:] = np.arange(particle_count), corners
        self._elements = elements.reshape(-1).view(self._elements.dtype)
        self._fat_lo, self._fat_hi = allocate(Vec, particle_count), allocate(Vec, particle_count)
        self.has_sticks_or_faces = len(corners) > 0

    def invalidate_candidates(self) -> None:
        self._are_candidates_stale = True

    def invalidate_planes(self) -> None:
        self._candidates["travel_budget"] = -1

    def forget_particles(self, is_moved: Array) -> None:
        corners = [self._candidates[name] for name in ("first", "second", "third")]
        self._drop(np.any([is_moved[each] & (each >= 0) for each in corners], axis=0))

    def forget_body(self, id: int) -> None:
        self._drop(self._candidates["body"] == id)

    def _drop(self, is_dropped: Array) -> None:
        if is_dropped.any():
            self.pool.unpack()
            self.pool.clear()
            _free_all_planes(self._cache(self._candidates[is_dropped]))
            self._candidates = self._candidates[~is_dropped]
        self.invalidate_candidates()

    def update_candidates(self, view: StateView, bvh: Array, dt: float) -> None:
        """Makes sure that the candidates cover the coming substep."""
        lo, hi = self._fat_lo, self._fat_hi
        if not self._are_candidates_stale and not _has_left_aabb(lo, hi, view):
            return
        _fit_aabbs(lo, hi, view, dt)
        while (count := _find_pairs(self._elements, lo, hi, bvh, view, self._keys)) > len(
            self._keys
        ):
            self._keys = np.empty(count * 5 // 4, np.int64)
        if count > len(self._stale):
            self._stale = np.empty(len(self._keys), np.int64)
        keys, candidates = np.sort(self._keys[:count]), allocate(Candidate, count)
        _merge_candidates(self._cache(self._candidates), keys, self._elements, view, candidates)
        self._candidates, self._are_candidates_stale = candidates, False

    def update(self, view: StateView, previous: Array, elapsed: float) -> None:
        """Updates the contacts after a move that took this long, from the `previous` positions."""
        candidates, pool = self._candidates, self.pool
        if not len(candidates):
            pool.clear()
            return
        pool.unpack()
        stale = self._stale[: _spend_budgets(candidates, view, elapsed, self._stale)]
        while len(stale):
            pool.reserve(int(self._free_list["end"][0]) + PLANES_PER_CHUNK)
            if len(self._planes) < len(pool.contacts):
                self._planes = resized(self._planes, len(pool.contacts))
            done = refresh_planes(self._cache(candidates), stale, view, previous, elapsed > 0)
            stale = stale[done:]
        pool.pack(measure_contacts(self._cache(candidates), view), view)


@kernel
def _has_left_aabb(lo: Rows[Vec], hi: Rows[Vec], view: StateView) -> bool:
    h, are_inside = view.context[0].h, True
    for i in range(len(lo)):
        predicted = view.positions[i] + view.velocities[i] * h
        are_inside &= all_less_equal(lo[i], predicted) & all_less_equal(predicted, hi[i])
    return not are_inside


@kernel
def _fit_aabbs(lo: Rows[Vec], hi: Rows[Vec], view: StateView, dt: float) -> None:
    fall = length(view.context[0].gravity) * dt**2
    for i in range(len(lo)):
        start, move = view.positions[i], view.velocities[i] * dt
        margin = splat(2 * view.radii[i] + 0.7 * length(move) + fall + 1e-3)
        lo[i], hi[i] = minimum(start, start + move) - margin, maximum(start, start + move) + margin


@kernel
def _find_pairs(
    elements: Rows[Element],
    lo: Rows[Vec],
    hi: Rows[Vec],
    bvh: Rows[BVHNode],
    view: StateView,
    keys: Rows[int],
) -> int:
    """Gives the number of pairs of a body and an element, and writes the keys of as many as fit."""
    count = 0
    for body in view.bodies:
        body.is_near_particles = 0
    for index, element in enumerate(elements):
        particle, low, high = view.properties[element.first], lo[element.first], hi[element.first]
        if element.second >= 0:
            low = minimum(low, minimum(lo[element.second], lo[element.third]))
            high = maximum(high, maximum(hi[element.second], hi[element.third]))
        low, high = low - splat(particle.radius), high + splat(particle.radius)
        node = next_leaf(bvh, 0, low, high)
        while node < len(bvh):
            body = view.bodies[bvh[node].item]
            if may_collide(particle, body):
                if count < len(keys):
                    keys[count] = pair_key(bvh[node].item, index)
                count, body.is_near_particles = count + 1, 1
            node = next_leaf(bvh, node + 1, low, high)
    return count


@kernel
def _free_all_planes(cache: PlaneCache) -> None:
    for candidate in cache.candidates:
        free_planes(cache, candidate)


@kernel
def _merge_candidates(
    old: PlaneCache,
    keys: Rows[int],
    elements: Rows[Element],
    view: StateView,
    candidates: Rows[Candidate],
) -> None:
    """Makes a candidate for each of the sorted keys. One that was there before keeps its planes."""
    k = 0
    for index, key in enumerate(keys):
        while k < len(old.candidates) and old.candidates[k].key < key:
            k += 1
        if k < len(old.candidates) and old.candidates[k].key == key:
            candidates[index] = old.candidates[k]
            old.candidates[k].first_plane = -1
            continue
        new, element, particles = candidates[index], elements[key & 0xFFFFFFFF], view.properties
        new.key, new.body, new.barycentric = key, key >> 32, axis(0)
        new.travel_budget, new.first_plane = -1, -1
        new.first, new.second, new.third = element.first, element.second, element.third
        new.radius = particles[element.first].radius
        if element.second >= 0:
            new.radius = min(
                new.radius, particles[element.second].radius, particles[element.third].radius
            )
        new.size = max(new.radius, 1e-3 * min(view.bodies[new.body].max_extent, 10.0), 1e-12)
    for candidate in old.candidates:
        free_planes(old, candidate)


@helper
def _relative_speed(view: StateView, body: BodyRow, particle: int) -> float:
    arm = view.positions[particle] - body.position
    return length(view.velocities[particle] - velocity_at(body, arm))


@kernel
def _spend_budgets(
    candidates: Rows[Candidate], view: StateView, elapsed: float, stale: Rows[int]
) -> int:
    """Lists the candidates whose travel budgets have run out. Gives how many."""
    count = 0
    for index, candidate in enumerate(candidates):
        body = view.bodies[candidate.body]
        speed = _relative_speed(view, body, candidate.first)
        if candidate.second >= 0:
            speed = max(speed, _relative_speed(view, body, candidate.second))
            speed = max(speed, _relative_speed(view, body, candidate.third))
        candidate.travel_budget -= speed * elapsed
        stale[count] = index
        count += candidate.travel_budget < 0
    return count
