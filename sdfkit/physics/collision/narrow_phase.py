"""Contacts between solids: which pairs are near, and up to four points for each."""

from typing import Any

import numpy as np

from ...kernels import (
    WIDTH,
    Array,
    Int32,
    Record,
    Rows,
    Vec,
    allocate,
    cross,
    dot,
    helper,
    kernel,
    length,
    resized,
    splat,
    stack_vecs,
)
from ...kernels.bvh import BVHNode, next_leaf
from ...kernels.hash_table import pair_key
from ...support.threads import share, thread_count
from ..solver.contact_pool import MANIFOLD, Found, Pool, begin, weigh
from ..storage.records import BALL, BOX, DYNAMIC, Movers, Solid, may_collide
from .primitives import balls, boxes
from .reduction import POINTS, ROOM, Point, Scales
from .sdf_pair import Ball, any_shapes

_WORTH_SHARING = 32  # pairs with a field


class Manifold(Record):
    """Manifold i owns the contacts from POINTS * i on."""

    a: Int32
    b: Int32
    count: Int32
    mark: float  # the travel of the two when it was made
    budget: float  # the further travel for which it holds


class Manifolds:
    def __init__(self) -> None:
        self.pool, self.manifolds = Pool(MANIFOLD), allocate(Manifold, 0)
        self.keys, self.live = np.zeros((2, 0), np.int64)  # sorted, and their manifolds
        self.found = np.zeros(0, np.int64)
        self._active = self._is_changed = self.found  # the contacts that are packed; their packs
        self.general = 0  # how many pairs have no quick way, and so
        self.fields = self.probers = self.found  # which solids need a probe, and which a skin

    def forget(self, solid: int) -> Array:
        """Gives the solids that it touched."""
        self.pool.unpack()
        pairs = self.manifolds[self.live]
        has_it = (pairs["a"] == solid) | (pairs["b"] == solid)
        self.keys, self.live, self.pool.active = self.keys[~has_it], self.live[~has_it], 0
        return np.concatenate([pairs[end][has_it] for end in "ab"])

    def pair_up(self, solids: Array, tree: Array, exempt: Array) -> None:
        has_bodies = (solids["kind"] == DYNAMIC).any()
        while (count := _find(solids, tree, self.found) if has_bodies else 0) > len(self.found):
            self.found = resized(self.found[:0], count * 5 // 4)
        keys = np.sort(self.found[:count])
        keys = keys[~np.isin(keys, exempt)] if len(exempt) else keys
        places = np.searchsorted(self.keys, keys)
        is_new = np.append(self.keys, -1)[places] != keys
        live = np.append(self.live, 0)[places]
        if len(keys) > len(self.manifolds):
            self.manifolds = resized(self.manifolds, len(keys) * 9 // 8)
            self.pool.reserve(POINTS * len(self.manifolds))
        is_free = np.ones(len(self.manifolds), bool)
        is_free[live[~is_new]] = False
        live[is_new] = new = np.flatnonzero(is_free)[: is_new.sum()]
        # The ball, or else the smaller body, goes into the field of the other.
        ends = np.array([keys[is_new] >> 32, keys[is_new] & 0xFFFFFFFF])
        forms, reaches = solids["form"][ends], solids["reach"][ends]
        ranks = np.where(
            forms == BALL, 0, np.where(solids["kind"][ends] == DYNAMIC, reaches, np.inf)
        )
        a, b = np.where(ranks[0] < ranks[1], ends[::-1], ends)
        for name, value in (("a", a), ("b", b), ("count", 0), ("mark", 0), ("budget", -1)):
            self.manifolds[name][new] = value
        self.keys, self.live = keys, live
        self._active = self._active[:0] if len(new) else self._active  # a slot may have a new owner
        a, b = (self.manifolds[end][live] for end in "ab")
        is_general = (solids["form"][a] != solids["form"][b]) | (solids["form"][b] < BOX)
        self.general = int(is_general.sum())
        self.fields, self.probers = np.unique(a[is_general]), np.unique(b[is_general])

    def update(self, movers: Any, skin: Array) -> None:
        """Finds anew the contacts of the pairs that have moved."""
        pool, is_due = self.pool, np.zeros(len(self.manifolds), bool)
        due = np.empty(len(self.live), np.int64)
        due = due[: _find_due(self.manifolds, self.live, movers, due)]
        is_due[due] = True
        self._is_changed = is_due[pool.packed[: pool.active * WIDTH] // POINTS].view(np.int64) != 0
        pool.unpack(np.flatnonzero(self._is_changed))

        def work(part: Array) -> None:
            _collide(self.manifolds, part, pool.found, movers, skin, allocate(Point, ROOM))

        if min(self.general, len(due)) >= _WORTH_SHARING:
            share(work, np.array_split(due, 4 * thread_count()))
        elif len(due):
            work(due)

    def activate(self, movers: Any) -> None:
        """After `update`. The packs stay, as long as the same contacts are active."""
        pool = self.pool
        count = _activate(self.manifolds, self.live, pool.found, movers)
        if pool.active and np.array_equal(pool.listed[:count], self._active):
            pool.repack(np.flatnonzero(self._is_changed))
        else:
            pool.unpack(np.flatnonzero(~self._is_changed))
            pool.pack(count, movers)
            self._active = pool.listed[:count].copy()


@kernel
def _find(solids: Rows[Solid], tree: Rows[BVHNode], keys: Rows[int]) -> int:
    """How many pairs there are, which may be more than fit."""
    count = 0
    for index, leaf in enumerate(tree):
        node = next_leaf(tree, index + 1, leaf.lo, leaf.hi) if leaf.item >= 0 else len(tree)
        while node < len(tree):
            a, b = min(leaf.item, tree[node].item), max(leaf.item, tree[node].item)
            if max(solids[a].kind, solids[b].kind) == DYNAMIC and may_collide(solids[a], solids[b]):
                if count < len(keys):
                    keys[count] = pair_key(a, b)
                count += 1
            node = next_leaf(tree, node + 1, leaf.lo, leaf.hi)
    return count


@helper
def _swing(a: Solid, b: Solid) -> float:
    return length(a.spin) * a.reach + length(b.spin) * b.reach


@kernel
def _find_due(manifolds: Rows[Manifold], live: Rows[int], movers: Movers, due: Rows[int]) -> int:
    count = 0
    for index in live:
        manifold = manifolds[index]
        a, b = movers.solids[manifold.a], movers.solids[manifold.b]
        coming = (_swing(a, b) + length(a.velocity) + length(b.velocity)) * movers.paces[0].horizon
        due[count] = index
        count += a.travel + b.travel - manifold.mark + coming > manifold.budget
    return count


@kernel
def _collide(
    manifolds: Rows[Manifold],
    chosen: Rows[int],
    found: Found,
    movers: Movers,
    skin: Rows[Ball],
    points: Rows[Point],
) -> None:
    pace = movers.paces[0]
    fall = length(pace.gravity) * pace.horizon**2
    for index in chosen:
        manifold = manifolds[index]
        a, b = movers.solids[manifold.a], movers.solids[manifold.b]
        size = min(a.thickness, b.thickness)
        slop = min(max(0.004 * size, 8 * pace.sag), 0.1 * size)
        margin, move = 0.05 * size + 2 * slop + fall, (b.velocity - a.velocity) * pace.horizon
        first = POINTS * index
        if a.form == b.form == BOX:
            margin += min(_swing(a, b) * pace.horizon, 2 * min(a.reach, b.reach))
            count, apart = boxes(a, b, move, Scales(size, slop, margin), pace.dim, points)
        elif a.form == b.form == BALL:
            count, apart = balls(a, b, move, Scales(size, slop, margin), points)
        else:
            seeds = found.levers[first : first + manifold.count]
            count, apart = any_shapes(a, b, pace, Scales(size, slop, margin), skin, seeds, points)
        manifold.mark = a.travel + b.travel
        manifold.budget = slop if count else max(apart - fall, slop)
        _adopt(manifold, found, first, points[:count], a, b, size, pace.h)


@helper
def _adopt(
    manifold: Manifold,
    found: Found,
    first: int,
    points: Rows[Point],
    a: Solid,
    b: Solid,
    size: float,
    h: float,
) -> None:
    """Each old impulse goes to the nearest new point, so that the support is never lost."""
    impulses: Rows[Vec] = stack_vecs(POINTS)
    allowance = np.inf if manifold.count == 0 and (a.is_fresh or b.is_fresh) else 0.0
    load = 0.0
    for k in range(POINTS):
        impulses[k] = splat(0)
    for old in range(first, first + manifold.count):
        contact, nearest, least = found.contacts[old], -1, 1e300
        allowance, load = max(allowance, contact.allowance), load + length(contact.impulse)
        for k, point in enumerate(points):
            apart = length(point.on_b - b.position - found.levers[old].arm_b)
            if apart < least and dot(point.normal, contact.normal) > 0.9:
                nearest, least = k, apart
        if nearest >= 0:
            impulses[nearest] += contact.impulse
    # Deep inside, new points may lie deeper. Under a load, to forgive that would let it creep.
    allowance = (
        np.inf if allowance > 0 and load * (a.weight + b.weight) < 1e-3 * size else allowance
    )
    manifold.count = len(points)
    for k, point in enumerate(points):
        contact, lever = found.contacts[first + k], found.levers[first + k]
        begin(contact, a, b)
        contact.a = manifold.a
        contact.b = manifold.b
        contact.normal = point.normal
        contact.gap = point.gap
        contact.impulse, contact.allowance = impulses[k], min(max(-point.gap, 0.0), allowance)
        lever.arm_a, lever.arm_b = point.on_a - a.position, point.on_b - b.position
        lever.anchor, lever.level = point.center, point.radius
        lever.rolling = max(a.rolling, b.rolling) * length(
            lever.arm_b if b.weight > 0 else lever.arm_a
        )
        weigh(contact, lever, a, b, 0.0)
        # Friction meets a where b is, halfway through the first substep.
        swerve = cross(a.spin, point.on_b + (b.velocity - a.velocity) * (h / 2) - point.on_a)
        lever.belt -= swerve - point.normal * dot(swerve, point.normal)


@kernel
def _activate(manifolds: Rows[Manifold], live: Rows[int], found: Found, movers: Movers) -> int:
    """Lists the contacts of those that are awake."""
    count = 0
    for index in live:
        manifold = manifolds[index]
        a, b = movers.solids[manifold.a], movers.solids[manifold.b]
        if (a.is_awake and a.weight > 0) or (b.is_awake and b.weight > 0):
            for k in range(manifold.count):
                found.order[count], count = POINTS * index + k, count + 1
    return count
