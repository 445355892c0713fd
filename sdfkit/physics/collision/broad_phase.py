"""The broad phase: a BVH over fat AABBs gives the pairs of bodies that may touch.

A body's fat AABB holds all that it sweeps up to the horizon, with room to spare. The BVH is
rebuilt only when a body leaves its fat AABB or that is far too large, or after `invalidate`.
"""

import numpy as np

from ...kernels import (
    Array,
    Rows,
    all_less_equal,
    allocate,
    as_vecs,
    kernel,
    length,
    mat,
    maximum,
    minimum,
    splat,
)
from ...kernels.bvh import BVHNode, build_bvh, next_leaf
from ...kernels.hash_table import pair_key
from ..storage.records import BodyRow, BodyType, StateView, may_collide, to_world
from ..storage.state import SimulationState

_AABB_MARGIN = 0.1  # as a share of a dynamic body's inner radius


class BroadPhase:
    def __init__(self) -> None:
        self.bvh = allocate(BVHNode, 0)  # the item of each leaf is a body's id
        self._excluded, self._keys = np.zeros((2, 0), np.int64)
        self._is_stale = True

    def invalidate(self) -> None:
        """Has the next `update` rebuild the BVH."""
        self._is_stale = True

    def exclude(self, keys: Array) -> None:
        """Sets the pairs that never collide, each as `pair_key(lower id, higher id)`."""
        if not np.array_equal(keys, self._excluded):
            self._excluded, self._is_stale = keys, True

    def update(self, state: SimulationState) -> bool:
        """Refits the AABBs. Gives whether it rebuilt the BVH, and so may have other pairs."""
        if not (_refit(state.view) or self._is_stale):
            return False
        table, ids = state.bodies.table, state.bodies.ids
        self.bvh = build_bvh(as_vecs(table["fat_lo"][ids]), as_vecs(table["fat_hi"][ids]))
        items = self.bvh["item"]
        self.bvh["item"] = np.where(items < 0, -1, np.append(ids, -1)[items])
        self._is_stale = False
        return True

    def pairs(self, state: SimulationState) -> Array:
        """The sorted keys of the pairs whose AABBs overlap, and which may collide."""
        if not state.bodies.dynamic_count:
            return self._keys[:0]
        while (count := _find_pairs(state.bodies.table, self.bvh, self._keys)) > len(self._keys):
            self._keys = np.empty(count * 5 // 4, np.int64)
        keys = np.sort(self._keys[:count])
        return keys[~np.isin(keys, self._excluded)] if len(self._excluded) else keys


@kernel
def _refit(view: StateView) -> bool:
    """Renews each fat AABB that is too small or much too large. Gives whether any was."""
    context, has_changed = view.context[0], False
    fall = length(context.gravity) * context.horizon**2
    for body in view.bodies:
        if body.type == BodyType.REMOVED:
            continue
        middle, axes = to_world(body, body.bounds_center), body.rotation
        half = mat(abs(axes[0]), abs(axes[1]), abs(axes[2])) @ body.bounds_half
        swing = length(body.angular_velocity) * context.horizon * body.max_extent
        lo = maximum(middle - half - splat(swing), body.position - splat(body.max_extent))
        hi = minimum(middle + half + splat(swing), body.position + splat(body.max_extent))
        move, is_dynamic = body.velocity * context.horizon, body.type == BodyType.DYNAMIC
        margin = splat(fall + _AABB_MARGIN * body.inner_radius if is_dynamic else 0.0)
        lo, hi = minimum(lo, lo + move) - margin, maximum(hi, hi + move) + margin
        is_loose = length(body.fat_hi - body.fat_lo) > 2 * length(hi - lo)
        if is_loose or not (all_less_equal(body.fat_lo, lo) and all_less_equal(hi, body.fat_hi)):
            body.fat_lo = minimum(lo, lo + move) - margin
            body.fat_hi = maximum(hi, hi + move) + margin
            has_changed = True
    return has_changed


@kernel
def _find_pairs(bodies: Rows[BodyRow], bvh: Rows[BVHNode], keys: Rows[int]) -> int:
    """Gives the number of pairs, and writes the keys of as many as fit."""
    count = 0
    for index, leaf in enumerate(bvh):
        node = next_leaf(bvh, index + 1, leaf.lo, leaf.hi) if leaf.item >= 0 else len(bvh)
        while node < len(bvh):
            first, second = min(leaf.item, bvh[node].item), max(leaf.item, bvh[node].item)
            a, b = bodies[first], bodies[second]
            if (a.type == BodyType.DYNAMIC or b.type == BodyType.DYNAMIC) and may_collide(a, b):
                if count < len(keys):
                    keys[count] = pair_key(first, second)
                count += 1
            node = next_leaf(bvh, node + 1, leaf.lo, leaf.hi)
    return count
