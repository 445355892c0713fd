"""The boxes around solids, and their sleep: bodies that touch or are joined sleep together."""

from ...kernels import (
    Rows,
    all_less_equal,
    call_formula,
    kernel,
    length,
    mat,
    maximum,
    minimum,
    splat,
    stack_floats,
    stack_vecs,
    vec,
)
from ...kernels.bvh import BVHNode, next_leaf
from ...kernels.union_find import find_root, unite
from ..collision.narrow_phase import Manifold
from ..storage.records import (
    DYNAMIC,
    GONE,
    Movers,
    Solid,
    formerly_local,
    may_collide,
    to_local,
    to_world,
)

_SLEEP_SECONDS = 0.5
_STRAY, _SLOW = 0.01, 0.2  # times its reach: how far a resting body may creep, and how fast shake


@kernel
def refit(movers: Movers) -> bool:
    """Whether any solid's way to the horizon leaves its box. Those get new ones."""
    pace, has_changed = movers.paces[0], False
    fall = length(pace.gravity) * pace.horizon**2
    for solid in movers.solids:
        if solid.kind == GONE:
            continue
        middle, axes = to_world(solid, solid.box_center), solid.axes
        half = mat(abs(axes[0]), abs(axes[1]), abs(axes[2])) @ solid.box_half
        swing = length(solid.spin) * pace.horizon * solid.reach
        lo, hi = middle - half - splat(swing), middle + half + splat(swing)
        lo = maximum(lo, solid.position - splat(solid.reach))
        hi = minimum(hi, solid.position + splat(solid.reach))
        move = solid.velocity * pace.horizon
        margin = splat(fall + 0.1 * solid.thickness if solid.kind == DYNAMIC else 0.0)
        lo, hi = minimum(lo, lo + move) - margin, maximum(hi, hi + move) + margin
        is_loose = length(solid.hi - solid.lo) > 2 * length(hi - lo)
        if is_loose or not (all_less_equal(solid.lo, lo) and all_less_equal(hi, solid.hi)):
            solid.lo, solid.hi = minimum(lo, lo + move) - margin, maximum(hi, hi + move) + margin
            has_changed = True
    return has_changed


@kernel
def guard(solids: Rows[Solid], tree: Rows[BVHNode]) -> None:
    """Takes back the part of a move that took the core of a fast body into a collider."""
    vecs, fraction = stack_vecs(4), stack_floats(1)
    for body in solids:
        start = body.former_position + body.former_axes @ (body.core - body.center)
        end, radius = to_world(body, body.core), 0.9 * body.thickness
        if body.kind != DYNAMIC or length(end - start) < radius / 4:
            continue
        lo, hi = minimum(start, end) - splat(radius), maximum(start, end) + splat(radius)
        node = next_leaf(tree, 0, lo, hi)
        while node < len(tree):
            wall, node = solids[tree[node].item], next_leaf(tree, node + 1, lo, hi)
            if wall.kind != DYNAMIC and may_collide(wall, body):
                vecs[0] = formerly_local(wall, start)
                vecs[1] = to_local(wall, to_world(body, body.core)) - vecs[0]
                vecs[2] = vec(radius, radius / 50, radius)
                call_formula(
                    wall.probe,
                    1,
                    (vecs, vecs[1:], vecs[2:], vecs[3:], vecs[3:], vecs[3:], fraction),
                )
                if fraction[0] < 1:
                    body.position += to_world(wall, vecs[0] + vecs[1] * fraction[0]) - to_world(
                        body, body.core
                    )


@kernel
def doze(
    movers: Movers,
    manifolds: Rows[Manifold],
    live: Rows[int],
    links: Rows[int],
    parents: Rows[int],
    elapsed: float,
) -> None:
    """`links` has the two solids of each joint in turn."""
    solids, has_gravity = movers.solids, length(movers.paces[0].gravity) > 0
    for index, solid in enumerate(solids):
        parents[index] = index
        speed = length(solid.velocity) + length(solid.spin) * solid.reach + length(solid.belt)
        turned = max(
            length(solid.axes[0] - solid.rest_axes[0]), length(solid.axes[1] - solid.rest_axes[1])
        )
        strayed = length(solid.position - solid.rest_position) / solid.reach + turned
        is_still = speed == 0
        if solid.kind == DYNAMIC and has_gravity:
            is_still = strayed < _STRAY and speed < _SLOW * solid.reach
        if is_still and not (solid.is_watched and solid.kind == DYNAMIC):
            solid.idle += elapsed
        else:
            solid.idle, solid.rest_position, solid.rest_axes = 0, solid.position, solid.axes
    for k in range(len(live) + len(links) // 2):
        if k < len(live):
            a, b = int(manifolds[live[k]].a), int(manifolds[live[k]].b)
            if manifolds[live[k]].count == 0:
                continue
        else:
            a, b = links[2 * (k - len(live))], links[2 * (k - len(live)) + 1]
        if solids[a].kind == solids[b].kind == DYNAMIC:
            unite(parents, a, b)
        else:
            body, other = (a, b) if solids[a].kind == DYNAMIC else (b, a)
            if solids[other].idle == 0:
                solids[body].idle = 0
    for solid in solids:
        solid.is_awake = solid.kind != DYNAMIC
    for index, solid in enumerate(solids):
        if solid.idle < _SLEEP_SECONDS:
            solids[find_root(parents, index)].is_awake = 1
    for index, solid in enumerate(solids):
        solid.is_awake = solids[find_root(parents, index)].is_awake
        if not solid.is_awake:
            solid.velocity = solid.spin = splat(0)
