"""The narrow phase: a manifold of up to four contacts for each pair from the broad phase.

A manifold is kept until its two bodies have used up its travel budget, so bodies at rest and
bodies far apart cost next to nothing.
"""

import numpy as np

from ...kernels import (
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
from ...kernels.hash_table import pairs_of
from ...lang.inputs import Settings
from ...support.threads import share, thread_count
from ..geometry.collision_geometry import ShapeType
from ..geometry.proxy_spheres import Sphere
from ..geometry.sdf_queries import INSCRIBE, SPHERE_CAST
from ..storage.bodies import Bodies
from ..storage.contacts import (
    ContactKind,
    ContactList,
    ContactPool,
    init_contact,
    prepare_contact,
    tangential,
)
from ..storage.records import BodyRow, BodyType, StateView, is_simulated
from .primitives import collide_boxes, collide_spheres
from .reduction import MAX_CANDIDATES, MAX_MANIFOLD_POINTS, ManifoldPoint, Tolerances
from .sdf_pair import collide_sdfs

_MIN_PAIRS_FOR_THREADS = 32  # counting only pairs that have no closed form


class Manifold(Record):
    """The contacts of two bodies. Manifold i owns the rows from `MAX_MANIFOLD_POINTS * i` on."""

    a: Int32
    b: Int32
    count: Int32
    start_travel: float  # the sum of the two bodies' `travel` when it was made
    travel_budget: float  # the further travel for which it holds; below 0 if it is out of date


class NarrowPhase:
    def __init__(self) -> None:
        self.pool = ContactPool(ContactKind.BODY_BODY)
        self.manifolds = allocate(Manifold, 0)
        self.used = np.zeros(0, np.int64)  # the index of each pair's manifold
        self._keys = np.zeros(0, np.int64)  # of the pairs, sorted
        self._seeds = allocate(Sphere, 0)  # for each contact, the sphere in b that made it
        self._packed = np.zeros(0, np.int64)  # the contacts that were last packed
        self._is_pack_stale = np.zeros(0, bool)
        self._sdf_pair_count = self._closed_form_pair_count = 0
        self._sdf_bodies = self._proxy_bodies = np.zeros(0, np.int64)  # the a and b of SDF pairs

    def set_pairs(self, keys: Array, bodies: Array) -> None:
        """Keeps the manifolds of the pairs that it knows, and gives new pairs empty ones."""
        places = np.searchsorted(self._keys, keys)
        is_new = np.append(self._keys, -1)[places] != keys
        used = np.append(self.used, 0)[places]
        if len(keys) > len(self.manifolds):
            self.manifolds = resized(self.manifolds, len(keys) * 9 // 8)
            self.pool.reserve(MAX_MANIFOLD_POINTS * len(self.manifolds))
            self._seeds = resized(self._seeds, MAX_MANIFOLD_POINTS * len(self.manifolds))
        is_free = np.ones(len(self.manifolds), bool)
        is_free[used[~is_new]] = False
        used[is_new] = new = np.flatnonzero(is_free)[: is_new.sum()]
        self.manifolds["a"][new], self.manifolds["b"][new] = _ordered(keys[is_new], bodies)
        self.manifolds["count"][new] = self.manifolds["start_travel"][new] = 0
        self.manifolds["travel_budget"][new] = -1
        self._keys, self.used = keys, used
        if len(new):  # a contact's index may now belong to another pair
            self._packed = self._packed[:0]
        a, b = (self.manifolds[end][used] for end in "ab")
        types_a, types_b = bodies["shape_type"][a], bodies["shape_type"][b]
        needs_sdf = (types_a != types_b) | (types_b == ShapeType.SDF)
        self._sdf_pair_count = int(needs_sdf.sum())
        self._closed_form_pair_count = len(used) - self._sdf_pair_count
        self._sdf_bodies, self._proxy_bodies = np.unique(a[needs_sdf]), np.unique(b[needs_sdf])

    def invalidate(self) -> None:
        """Has every manifold found anew."""
        self.manifolds["travel_budget"] = -1

    def forget_body(self, id: int) -> Array:
        """Drops the body's pairs, and gives the bodies that were in them."""
        self.pool.unpack()
        self.pool.clear()
        pairs = self.manifolds[self.used]
        has_it = (pairs["a"] == id) | (pairs["b"] == id)
        self._keys, self.used = self._keys[~has_it], self.used[~has_it]
        return np.concatenate([pairs[end][has_it] for end in "ab"])

    def bind_shapes(self, bodies: Bodies, settings: Settings) -> None:
        """Makes sure that the pairs with no closed form have their queries and proxy spheres."""
        if self._sdf_pair_count:
            is_sphere = bodies.table["shape_type"][self._proxy_bodies] == ShapeType.SPHERE
            bodies.bind_proxy_spheres(self._proxy_bodies, settings)
            bodies.bind_query(SPHERE_CAST, self._sdf_bodies, settings)
            bodies.bind_query(INSCRIBE, self._proxy_bodies[~is_sphere], settings)

    def update(self, view: StateView, proxy_spheres: Array) -> None:
        """Finds anew the contacts of the pairs that have used up their travel budgets."""
        pool, is_stale = self.pool, np.zeros(len(self.manifolds), bool)
        stale = np.empty(len(self.used), np.int64)
        stale = stale[: _find_stale(self.manifolds, self.used, view, stale)]
        is_stale[stale] = True
        # The eight flags of a pack's lanes are read as one word.
        self._is_pack_stale = is_stale[pool.lanes // MAX_MANIFOLD_POINTS].view(np.int64) != 0
        pool.unpack(np.flatnonzero(self._is_pack_stale))

        def collide(chosen: Array) -> None:
            points = allocate(ManifoldPoint, MAX_CANDIDATES + 1)
            pairs = self.manifolds, chosen, pool.rows
            if self._sdf_pair_count:
                _collide_by_sdf(*pairs, self._seeds, view, proxy_spheres, points)
            if self._closed_form_pair_count:
                _collide_in_closed_form(*pairs, view, points)

        if min(self._sdf_pair_count, len(stale)) >= _MIN_PAIRS_FOR_THREADS:
            share(collide, np.array_split(stale, 4 * thread_count()))
        elif len(stale):
            collide(stale)

    def pack_awake(self, view: StateView) -> None:
        """Packs the awake contacts after `update`. It recolours only if their set has changed."""
        pool = self.pool
        count = _list_awake(self.manifolds, self.used, pool.rows, view)
        if pool.pack_count and np.array_equal(pool.active[:count], self._packed):
            pool.repack(np.flatnonzero(self._is_pack_stale))
        else:
            pool.unpack(np.flatnonzero(~self._is_pack_stale))
            pool.pack(count, view)
            self._packed = pool.active[:count].copy()

    @property
    def contact_indices(self) -> Array:
        """The rows of `pool` that hold a contact, awake or asleep."""
        slots = np.arange(MAX_MANIFOLD_POINTS)
        is_filled = slots < self.manifolds["count"][self.used, None]
        return (self.used[:, None] * MAX_MANIFOLD_POINTS + slots)[is_filled]


def _ordered(keys: Array, bodies: Array) -> Array:
    """The bodies a and b of each pair: b is the sphere, or else the smaller dynamic body."""
    ends = pairs_of(keys).T
    sizes = np.where(bodies["type"][ends] == BodyType.DYNAMIC, bodies["max_extent"][ends], np.inf)
    ranks = np.where(bodies["shape_type"][ends] == ShapeType.SPHERE, 0, sizes)
    return np.where(ranks[0] < ranks[1], ends[::-1], ends)


@helper
def _rim_speed(a: BodyRow, b: BodyRow) -> float:
    """A bound on the relative speed that rotation gives to points of the two bodies."""
    return length(a.angular_velocity) * a.max_extent + length(b.angular_velocity) * b.max_extent


@kernel
def _find_stale(
    manifolds: Rows[Manifold], used: Rows[int], view: StateView, stale: Rows[int]
) -> int:
    """Lists the manifolds whose budgets would run out before the horizon. Gives how many."""
    count, horizon = 0, view.context[0].horizon
    for index in used:
        manifold = manifolds[index]
        a, b = view.bodies[manifold.a], view.bodies[manifold.b]
        coming = (_rim_speed(a, b) + length(a.velocity) + length(b.velocity)) * horizon
        stale[count] = index
        count += a.travel + b.travel - manifold.start_travel + coming > manifold.travel_budget
    return count


@kernel
def _collide_by_sdf(
    manifolds: Rows[Manifold],
    chosen: Rows[int],
    rows: ContactList,
    seeds: Rows[Sphere],
    view: StateView,
    proxies: Rows[Sphere],
    points: Rows[ManifoldPoint],
) -> None:
    context = view.context[0]
    for index in chosen:
        manifold, first = manifolds[index], MAX_MANIFOLD_POINTS * index
        a, b = view.bodies[manifold.a], view.bodies[manifold.b]
        if not _has_closed_form(a, b):
            tolerances, own = _tolerances(a, b, view), seeds[first : first + manifold.count]
            count, clearance = collide_sdfs(a, b, context, tolerances, proxies, own, points)
            for k, point in enumerate(points[:count]):
                seeds[first + k].center, seeds[first + k].radius = point.center, point.radius
            _renew_budget(manifold, view, tolerances.slop, count, clearance)
            _replace_contacts(
                manifold, rows, first, points[:count], a, b, tolerances.size, context.h
            )


@kernel
def _collide_in_closed_form(
    manifolds: Rows[Manifold],
    chosen: Rows[int],
    rows: ContactList,
    view: StateView,
    points: Rows[ManifoldPoint],
) -> None:
    """A kernel of its own, since each takes seconds to compile, and most worlds need only one."""
    context = view.context[0]
    for index in chosen:
        manifold, first = manifolds[index], MAX_MANIFOLD_POINTS * index
        a, b = view.bodies[manifold.a], view.bodies[manifold.b]
        if not _has_closed_form(a, b):
            continue
        size, slop, margin = _tolerances(a, b, view)
        move = (b.velocity - a.velocity) * context.horizon
        if a.shape_type == ShapeType.BOX:
            margin += min(_rim_speed(a, b) * context.horizon, 2 * min(a.max_extent, b.max_extent))
            tolerances = Tolerances(size, slop, margin)
            count, clearance = collide_boxes(a, b, move, tolerances, context.dim, points)
        else:
            count, clearance = collide_spheres(a, b, move, Tolerances(size, slop, margin), points)
        _renew_budget(manifold, view, slop, count, clearance)
        _replace_contacts(manifold, rows, first, points[:count], a, b, size, context.h)


@helper
def _has_closed_form(a: BodyRow, b: BodyRow) -> bool:
    return a.shape_type == b.shape_type and a.shape_type != ShapeType.SDF


@helper
def _fall(view: StateView) -> float:
    """A bound on how far gravity moves a body within the horizon."""
    return length(view.context[0].gravity) * view.context[0].horizon ** 2


@helper
def _tolerances(a: BodyRow, b: BodyRow, view: StateView) -> Tolerances:
    size = min(a.inner_radius, b.inner_radius)
    slop = min(max(0.004 * size, 8 * view.context[0].rest_penetration), 0.1 * size)
    return Tolerances(size, slop, 0.05 * size + 2 * slop + _fall(view))


@helper
def _renew_budget(
    manifold: Manifold, view: StateView, slop: float, count: int, clearance: float
) -> None:
    manifold.start_travel = view.bodies[manifold.a].travel + view.bodies[manifold.b].travel
    manifold.travel_budget = slop if count else max(clearance - _fall(view), slop)


@helper
def _replace_contacts(
    manifold: Manifold,
    rows: ContactList,
    first: int,
    points: Rows[ManifoldPoint],
    a: BodyRow,
    b: BodyRow,
    size: float,
    h: float,
) -> None:
    """Stores the new points. Each old impulse warm-starts the nearest one with a similar normal."""
    impulses: Rows[Vec] = stack_vecs(MAX_MANIFOLD_POINTS)
    # The most overlap that counts as initial penetration.
    max_initial = np.inf if manifold.count == 0 and (a.was_placed or b.was_placed) else 0.0
    load = 0.0
    for k in range(MAX_MANIFOLD_POINTS):
        impulses[k] = splat(0)
    for old in range(first, first + manifold.count):
        contact, nearest, least = rows.contacts[old], -1, 1e300
        max_initial, load = (
            max(max_initial, contact.initial_penetration),
            load + length(contact.impulse),
        )
        for k, point in enumerate(points):
            apart = length(point.on_b - b.position - rows.anchors[old].arm_b)
            if apart < least and dot(point.normal, contact.normal) > 0.9:
                nearest, least = k, apart
        if nearest >= 0:
            impulses[nearest] += contact.impulse
    # While two bodies drift out of each other, new points may lie deeper than the old ones.
    # That counts as initial penetration too, except under a load, where they would keep sinking.
    if max_initial > 0 and load * (a.inverse_mass + b.inverse_mass) < 1e-3 * size:
        max_initial = np.inf
    manifold.count = len(points)
    for k, point in enumerate(points):
        contact, anchors = rows.contacts[first + k], rows.anchors[first + k]
        init_contact(contact, a, b)
        contact.a, contact.b = manifold.a, manifold.b
        contact.normal, contact.separation = point.normal, point.separation
        contact.impulse = impulses[k]
        contact.initial_penetration = min(max(-point.separation, 0.0), max_initial)
        anchors.arm_a, anchors.arm_b = point.on_a - a.position, point.on_b - b.position
        wheel_radius = length(anchors.arm_b if b.inverse_mass > 0 else anchors.arm_a)
        anchors.rolling_arm = max(a.rolling_resistance, b.rolling_resistance) * wheel_radius
        prepare_contact(contact, anchors, a, b, 0.0)
        # Friction needs a's velocity under b's point, halfway through the first substep.
        offset = point.on_b + (b.velocity - a.velocity) * (h / 2) - point.on_a
        anchors.surface_velocity -= tangential(cross(a.angular_velocity, offset), point.normal)


@kernel
def _list_awake(
    manifolds: Rows[Manifold], used: Rows[int], rows: ContactList, view: StateView
) -> int:
    count = 0
    for index in used:
        manifold = manifolds[index]
        if is_simulated(view.bodies[manifold.a]) or is_simulated(view.bodies[manifold.b]):
            for k in range(manifold.count):
                rows.indices[count], count = MAX_MANIFOLD_POINTS * index + k, count + 1
    return count
