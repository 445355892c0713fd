"""The broad phase: a BVH over fat AABBs gives the pairs of bodies that may touch.

A body's fat AABB holds all that it sweeps in the rest of the step, with room to spare. Only a body
that has left its fat AABB looks for new pairs. The BVH is then refitted, and now and then rebuilt.
"""

from typing import Any, NamedTuple

import numpy as np

from ...kernels import (
    Array,
    Rows,
    UInt8,
    Vec,
    all_less_equal,
    allocate,
    helper,
    kernel,
    length,
    mat,
    maximum,
    minimum,
    resized,
    splat,
)
from ...kernels.bvh import BVHNode, build_bvh, fit_boxes, next_leaf
from ...kernels.hash_table import empty_table, find_slot, insert, pair_key, table_of
from ..geometry.collision_geometry import ShapeType
from ..storage.manifolds import ManifoldView, remove_manifold, with_room
from ..storage.records import (
    BodyRow,
    BodyType,
    StateView,
    even_share,
    may_collide,
    rim_of,
    to_world,
)
from ..storage.state import SimulationState
from .ccd import recollide_rate
from .narrow_phase import has_closed_form

_AABB_MARGIN = 0.1  # as a share of a dynamic body's inner radius
_LOOSE = 4.0  # times its margins and its move: twice the room that a new fat AABB has to spare
_MOVES_PER_REBUILD = 4  # for each body: by then a refitted tree has grown loose
_STILL, _MOVED, _FORGOTTEN = range(3)  # a forgotten body loses its pairs too


class _Proxies(NamedTuple):
    """These have a row for each body."""

    lo: Rows[Vec]
    hi: Rows[Vec]
    states: Rows[UInt8]


class BroadPhase:
    def __init__(self) -> None:
        self.bvh = allocate(BVHNode, 0)  # the item of each leaf is a body's id
        self._proxies: Any = _Proxies(allocate(Vec, 0), allocate(Vec, 0), allocate(UInt8, 0))
        self._excluded_keys, self._excluded = np.zeros(0, np.int64), empty_table(0)
        self._moves_left = 0  # until the next rebuild

    def forget(self, ids: int | slice, *, is_removed: bool = False) -> None:
        """Has the next `update` drop these bodies' pairs, and wake the other bodies in them."""
        if isinstance(ids, slice) or ids < len(self._proxies.states):
            self._proxies.states[ids] = _FORGOTTEN
        if is_removed:
            self._moves_left = 0

    def exclude(self, keys: Array) -> None:
        """Sets the pairs that never collide, each as `pair_key(lower id, higher id)`."""
        if not np.array_equal(keys, self._excluded_keys):
            self._excluded_keys, self._excluded = keys, table_of(keys)
            np.maximum(self._proxies.states, _MOVED, out=self._proxies.states)

    def update(self, state: SimulationState, view: StateView, ticks_left: int) -> bool:
        """Sets the bodies' horizons, and updates the pairs. Gives whether any AABB has changed."""
        if (count := len(view.bodies)) > (known := len(self._proxies.states)):
            self._proxies = _Proxies(*(resized(each, count) for each in self._proxies))
            self._proxies.states[known:], self._moves_left = _FORGOTTEN, 0
        if not (moved := _refit(view, self._proxies, ticks_left)):
            return False
        self._moves_left -= moved
        if self._moves_left < 0:
            ids = state.bodies.ids
            self.bvh = build_bvh(self._proxies.lo[ids], self._proxies.hi[ids])
            self.bvh["item"] = np.append(ids, -1)[self.bvh["item"]]
            self._moves_left = _MOVES_PER_REBUILD * len(ids)
        while True:
            contacts = state.contacts
            known_pairs = empty_table(int(contacts.size[0]))
            if _update_pairs(view, self._proxies, self.bvh, self._excluded, known_pairs, contacts):
                return True
            state.contacts = with_room(contacts, len(contacts.manifolds) * 3 // 2 + count)


@kernel
def _refit(view: StateView, proxies: _Proxies, ticks_left: int) -> int:
    """Renews each fat AABB that is too small or much too large. Gives how many bodies moved."""
    context, moved = view.context[0], 0
    time_left = ticks_left * context.h
    fall = length(context.gravity) * time_left**2
    for id, body in enumerate(view.bodies):
        if ticks_left == context.ticks:
            body.start_position, body.start_rotation = body.position, body.rotation
            body.is_due = 1
        rate = recollide_rate(body)
        body.ticks = ticks_left
        if rate * time_left > 1:
            body.ticks = even_share(ticks_left, max(int(1 / (rate * context.h)), 1))
        body.horizon = body.ticks * context.h
        body.rim_speed = length(body.angular_velocity) * rim_of(body)
        is_still = body.type == BodyType.STATIC or not (body.is_awake and body.is_due)
        if body.type == BodyType.REMOVED or (is_still and proxies.states[id] == _STILL):
            moved += proxies.states[id] != _STILL
            continue
        middle, axes = to_world(body, body.bounds_center), body.rotation
        half = mat(abs(axes[0]), abs(axes[1]), abs(axes[2])) @ body.bounds_half
        swing = body.rim_speed * time_left
        lo, hi, margin = middle - half - splat(swing), middle + half + splat(swing), splat(0)
        if body.shape_type != ShapeType.PLANE:
            lo = maximum(lo, body.position - splat(body.max_extent))
            hi = minimum(hi, body.position + splat(body.max_extent))
        if body.type == BodyType.DYNAMIC:
            margin = splat(fall + _AABB_MARGIN * body.inner_radius)
        move = body.velocity * time_left
        lo, hi = minimum(lo, lo + move) - margin, maximum(hi, hi + move) + margin
        fat_lo, fat_hi = proxies.lo[id], proxies.hi[id]
        is_loose = length(fat_hi - fat_lo - (hi - lo)) > _LOOSE * (
            length(margin) + length(move) + swing
        )
        is_inside = all_less_equal(fat_lo, lo) and all_less_equal(hi, fat_hi)
        if (
            (is_loose and body.type == BodyType.DYNAMIC)
            or not is_inside
            or proxies.states[id] == _FORGOTTEN
        ):
            proxies.lo[id] = minimum(lo, lo + move) - margin
            proxies.hi[id] = maximum(hi, hi + move) + margin
            proxies.states[id] = max(proxies.states[id], _MOVED)
        moved += proxies.states[id] != _STILL
    return moved


@kernel
def _update_pairs(
    view: StateView,
    proxies: _Proxies,
    bvh: Rows[BVHNode],
    excluded: Rows[int],
    known: Rows[int],
    contacts: ManifoldView,
) -> bool:
    """Gives False if the manifolds ran out of room. It can then be called again."""
    bodies, (lo, hi, states) = view.bodies, proxies
    fit_boxes(bvh, lo, hi)
    for index in range(contacts.size[0] - 1, -1, -1):
        manifold = contacts.manifolds[index]
        a, b = manifold.a, manifold.b
        state = max(states[a], states[b])
        if state:
            key = pair_key(min(a, b), max(a, b))
            overlaps = all_less_equal(lo[a], hi[b]) & all_less_equal(lo[b], hi[a])
            if overlaps and state == _MOVED and excluded[find_slot(excluded, key)] < 0:
                insert(known, _spread_key(a, b), index)
                continue
            if manifold.count:
                bodies[a].sleep_time = bodies[b].sleep_time = 0
            remove_manifold(contacts, index)
    for id in range(len(states)):
        body = bodies[id]
        is_new = states[id] != _STILL and body.type != BodyType.REMOVED
        node = next_leaf(bvh, 0, lo[id], hi[id]) if is_new else len(bvh)
        while node < len(bvh):
            other, node = bvh[node].item, next_leaf(bvh, node + 1, lo[id], hi[id])
            key = pair_key(min(id, other), max(id, other))
            if (states[other] and other <= id) or known[
                find_slot(known, _spread_key(id, other))
            ] >= 0:
                continue
            has_dynamic = body.inverse_mass + bodies[other].inverse_mass > 0
            if has_dynamic and may_collide(body, bodies[other]):
                if contacts.size[0] == len(contacts.manifolds):
                    return False
                if excluded[find_slot(excluded, key)] < 0:
                    _add_pair(contacts, bodies, min(id, other), max(id, other))
    for id in range(len(states)):
        states[id] = _STILL
    return True


@helper
def _spread_key(a: int, b: int) -> int:
    """A hash table keeps keys with one first index together, and a floor has very many pairs."""
    return pair_key(a + b, min(a, b))


@helper
def _add_pair(contacts: ManifoldView, bodies: Rows[BodyRow], first: int, second: int) -> None:
    """In closed form b is the rounder. Otherwise it is the sphere, or the smaller dynamic body."""
    a, b = bodies[first], bodies[second]
    if has_closed_form(a, b):
        swaps = a.shape_type > b.shape_type or (a.shape_type == b.shape_type and not b.inverse_mass)
    else:
        swaps = _proxy_rank(a) < _proxy_rank(b)
    manifold = contacts.manifolds[contacts.size[0]]
    manifold.a, manifold.b = (second, first) if swaps else (first, second)
    manifold.count, manifold.is_new, manifold.travel_budget = 0, 1, -1
    manifold.offset = manifold.axis = splat(0)
    manifold.rim_travel = manifold.allowance = manifold.span = 0
    manifold.load = manifold.steady_load = 0
    contacts.size[0] += 1


@helper
def _proxy_rank(body: BodyRow) -> float:
    if body.shape_type == ShapeType.SPHERE:
        return 0.0
    return body.max_extent if body.type == BodyType.DYNAMIC else np.inf
