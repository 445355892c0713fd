"""Plans a round: finds the islands, decides which sleep, and deals the others into batches.

An island is a set of dynamic bodies that touch or are joined. Small ones that need like work share
a batch, which fills the SIMD lanes and fits a core's cache. Batches share nothing that changes, so
any thread may solve any of them.

An island whose contacts hold for the rest of the step ends it in this round. The others, which have
fast bodies, go on together for as long as the contacts of all of them hold.
"""

from enum import IntEnum
from typing import NamedTuple

from ...kernels import (
    Int32,
    Record,
    Rows,
    any_perpendicular,
    cross,
    helper,
    kernel,
    length,
    mat,
    splat,
    stack_ints,
    subroutine,
    unit_or_up,
)
from ...kernels.union_find import find_root, unite
from ..collision.internal_edges import hide_internal_edges
from ..constraints.joint import JointRow, is_running, motor_force, swing_factor
from ..storage.manifolds import ManifoldView
from ..storage.records import LEVELS, BodyRow, BodyType, StateView, even_share, substeps_at
from . import effort
from .effort import Load, Structure
from .mechanisms import Mechanisms
from .overlaps import adapt_recovery
from .sleep import is_at_rest

COUPLED = 0  # the batch of the islands that particles, formulas or grabs act on

_BATCH_SIZE = 192  # bodies and manifolds, from which a batch takes no further island
_KINDS = 8 * LEVELS  # of batch: by level, and by having joints, bounces, and further rounds
_BEARING = 0.1  # of gravity: a contact with less load is no part of a structure


class Island(Record):
    bodies: Int32
    mechanisms: Int32
    ticks: Int32  # for which its contacts hold
    is_awake: Int32
    is_due: Int32
    is_coupled: Int32
    has_restitution: Int32
    batch: Int32  # or -1
    is_placed: Int32
    squared_overlap: float  # the sum over its allowances


class Batch(Record):
    """Its bodies, manifolds and mechanisms are ranges in the plan's lists of those."""

    first_body: Int32
    body_count: Int32
    first_manifold: Int32
    manifold_count: Int32
    first_mechanism: Int32
    mechanism_count: Int32
    level: Int32
    substeps: Int32
    passes: Int32  # the most, in each half of a substep
    patience: Int32  # the passes within which there must be progress
    is_cold: Int32  # some of its contacts have no impulses to start from
    is_last: Int32  # whether it ends its step in this round
    has_restitution: Int32
    pack_count: Int32  # this is set once it is loaded
    h: float
    is_coupled: Int32
    is_curved: Int32
    motion_count: Int32
    substeps_done: Int32


class PlanCount(IntEnum):
    """The entries of `RoundPlan.counts`."""

    BATCHES = 0
    BODIES = 1
    MANIFOLDS = 2
    COUPLED_BODIES = 3
    LARGEST = 4  # the most bodies and manifolds in one batch
    SUBSTEPS = 5  # the most that any island would take in a whole step


class RoundPlan(NamedTuple):
    batches: Rows[Batch]
    bodies: Rows[int]
    manifolds: Rows[int]
    mechanisms: Rows[int]
    counts: Rows[int]


class Scratch(NamedTuple):
    """The first seven have a row for each body, of which those of the roots are used."""

    parents: Rows[int]
    supports: Rows[int]  # the union-find of the structures
    islands: Rows[Island]
    loads: Rows[Load]
    structures: Rows[Structure]
    heads: Rows[int]  # of each body's list of its manifolds with colliders
    active: Rows[int]  # the bodies that are to be solved
    touching: Rows[int]  # the manifolds that have points
    following: Rows[int]  # in those lists


@kernel
def plan_round(
    view: StateView,
    contacts: ManifoldView,
    joints: Mechanisms,
    anchored: Rows[int],
    ticks_left: int,
    scratch: Scratch,
    plan: RoundPlan,
) -> int:
    """Gives the ticks that the round lasts. XPBD constraints hold the `anchored` bodies."""
    touching = scratch.touching[: _find_islands(view, contacts, joints.rows, scratch, ticks_left)]
    active = scratch.active[
        : _wake_islands(view, contacts, joints, anchored, ticks_left, touching, scratch)
    ]
    solved = touching[: _measure_loads(view, contacts, joints, active, touching, scratch)]
    ticks = _deal_batches(view, active, ticks_left, scratch, plan)
    _fill_batches(view, contacts, joints, active, solved, scratch, plan)
    return ticks


@helper
def _owner(bodies: Rows[BodyRow], a: int, b: int) -> int:
    """A dynamic one of two bodies."""
    return b if bodies[b].inverse_mass > 0 else a


@subroutine
def _find_islands(
    view: StateView,
    contacts: ManifoldView,
    joints: Rows[JointRow],
    scratch: Scratch,
    ticks_left: int,
) -> int:
    """Gives the number of manifolds that have points."""
    bodies, parents, count, has_fast_body = view.bodies, scratch.parents, 0, False
    for id in range(len(bodies)):
        has_fast_body |= bodies[id].ticks < ticks_left
        parents[id], scratch.supports[id], scratch.heads[id] = id, id, -1
        island = scratch.islands[id]
        island.bodies = island.mechanisms = island.is_awake = island.is_due = 0
        island.is_coupled = island.has_restitution = island.is_placed = island.squared_overlap = 0
        island.ticks, island.batch = ticks_left, -1
    for index, manifold in enumerate(contacts.manifolds[: contacts.size[0]]):
        if not (manifold.count or has_fast_body):
            continue
        a, b = bodies[manifold.a], bodies[manifold.b]
        scratch.touching[count] = index
        count += manifold.count > 0
        # What a fast body may reach in a later round has to wait for it.
        may_meet = (
            min(a.ticks, b.ticks) < ticks_left and a.is_awake & b.is_awake & a.is_due & b.is_due
        )
        if (manifold.count or may_meet) and a.inverse_mass > 0 and b.inverse_mass > 0:
            unite(parents, int(manifold.a), int(manifold.b))
        elif manifold.count or may_meet:
            own = b if b.inverse_mass > 0 else a
            own.ticks = min(a.ticks, b.ticks)
    for joint in joints:
        if bodies[joint.parent].inverse_mass > 0 and bodies[joint.child].inverse_mass > 0:
            unite(parents, int(joint.parent), int(joint.child))
    for id in range(len(bodies)):
        parents[id] = parents[parents[id]]  # each leads to a lower one, so this gives the root
    return count


@subroutine
def _wake_islands(
    view: StateView,
    contacts: ManifoldView,
    joints: Mechanisms,
    anchored: Rows[int],
    ticks_left: int,
    touching: Rows[int],
    scratch: Scratch,
) -> int:
    """Lists the bodies of the islands that are awake, and not yet at the end of the step."""
    bodies, context, roots, islands = view.bodies, view.context[0], scratch.parents, scratch.islands
    gravity, has_moving_collider = length(context.gravity), False
    is_timed = context.has_sleep and ticks_left == context.ticks
    for id in anchored:
        islands[roots[id]].is_coupled = islands[roots[id]].is_awake = 1
        bodies[id].sleep_time = 0
    for id, body in enumerate(bodies):
        if body.type == BodyType.DYNAMIC:
            island = islands[roots[id]]
            if is_timed:
                island.is_awake |= not is_at_rest(body, gravity, context.dt)
            else:
                island.is_awake |= body.is_awake or not body.sleep_time or body.is_near_particles
            island.is_due |= body.is_due
            island.is_coupled |= body.is_near_particles
        elif body.type == BodyType.KINEMATIC and is_timed:
            is_at_rest(body, gravity, context.dt)
            has_moving_collider |= body.sleep_time == 0
    for index in touching if has_moving_collider else touching[:0]:
        _wake_by_collider(bodies, scratch, contacts.manifolds[index].a, contacts.manifolds[index].b)
    for joint in joints.rows:
        _wake_by_collider(bodies, scratch, joint.parent, joint.child)
        if is_running(joint):
            owner = _owner(bodies, joint.parent, joint.child)
            islands[roots[owner]].is_awake, bodies[owner].sleep_time = 1, 0
    count = 0
    for id, body in enumerate(bodies):
        if body.type == BodyType.DYNAMIC:
            island = islands[roots[id]]
            if body.is_awake and not island.is_awake:
                body.velocity = body.angular_velocity = splat(0)
            body.is_awake = island.is_awake
            if island.is_awake and island.is_due:
                if roots[id] == id:
                    island.batch = 0
                scratch.active[count], count = id, count + 1
                effort.clear(scratch.loads[id], scratch.structures[id])
    return count


@helper
def _wake_by_collider(bodies: Rows[BodyRow], scratch: Scratch, a: int, b: int) -> None:
    """A collider joins no island, but one that moves keeps the bodies on it awake."""
    own = _owner(bodies, a, b)
    other = bodies[a + b - own]
    if other.type == BodyType.KINEMATIC and other.sleep_time == 0:
        scratch.islands[scratch.parents[own]].is_awake, bodies[own].sleep_time = 1, 0


@subroutine
def _measure_loads(
    view: StateView,
    contacts: ManifoldView,
    joints: Mechanisms,
    active: Rows[int],
    touching: Rows[int],
    scratch: Scratch,
) -> int:
    """Leaves the manifolds that are to be solved at the start of `touching`. Gives how many."""
    bodies, context, roots, islands = view.bodies, view.context[0], scratch.parents, scratch.islands
    loads, supports, gravity, count = scratch.loads, scratch.supports, length(context.gravity), 0
    for id in active:
        island, body = islands[roots[id]], bodies[id]
        island.bodies, island.ticks = island.bodies + 1, min(island.ticks, body.ticks)
        island.is_placed |= body.was_placed
        effort.add_body(loads[roots[id]], body, gravity)
    for mechanism in joints.mechanisms:
        islands[roots[mechanism.body]].mechanisms += 1
    for joint in joints.rows:
        owner = _owner(bodies, joint.parent, joint.child)
        loads[roots[owner]].force += motor_force(joint, bodies[owner].max_extent)
    for joint in joints.rows:
        for id, point in ((joint.parent, joint.parent_point), (joint.child, joint.child_point)):
            if bodies[id].inverse_mass > 0:
                swing = swing_factor(bodies[id], point, context.dim)
                effort.add_joint_end(
                    loads[roots[id]], bodies[id], length(joint.force), swing, gravity
                )
    for index in touching:
        manifold = contacts.manifolds[index]
        a, b = bodies[manifold.a], bodies[manifold.b]
        own = _owner(bodies, manifold.a, manifold.b)
        if islands[roots[own]].batch < 0:
            continue
        touching[count], count = index, count + 1
        islands[roots[own]].has_restitution |= a.restitution + b.restitution > 0
        islands[roots[own]].squared_overlap += manifold.allowance**2
        effort.add_contact(
            loads[roots[own]], scratch.structures[own], a, b, manifold.steady_load, gravity
        )
        if not (a.inverse_mass > 0 and b.inverse_mass > 0):
            scratch.following[index], scratch.heads[own] = scratch.heads[own], index
        elif manifold.steady_load > _BEARING * gravity or a.was_placed:
            unite(supports, int(manifold.a), int(manifold.b))
    up = unit_or_up(-context.gravity)
    across = any_perpendicular(up)
    uprights = mat(across, cross(up, across), up)
    for id in active:
        root = find_root(supports, id)
        if root != id:
            structure = scratch.structures[root]
            if not structure.mass:
                effort.add_to_structure(structure, bodies[root], bodies[root].position, uprights)
            effort.add_to_structure(structure, bodies[id], bodies[root].position, uprights)
            structure.strain = max(structure.strain, scratch.structures[id].strain)
        head = scratch.heads[id]
        if head >= 0:
            hide_internal_edges(contacts, bodies, id, head, scratch.following)
    for id in active:
        if scratch.structures[id].mass:
            effort.add_structure(loads[roots[id]], scratch.structures[id], context.dim)
    return count


@subroutine
def _deal_batches(
    view: StateView, active: Rows[int], ticks_left: int, scratch: Scratch, plan: RoundPlan
) -> int:
    """Gives the ticks that the round lasts."""
    context, count, ticks, open_batches = (
        view.context[0],
        COUPLED + 1,
        ticks_left,
        stack_ints(_KINDS),
    )
    for kind in range(_KINDS):
        open_batches[kind] = -1
    _start_batch(plan.batches[COUPLED], 0, False)
    plan.batches[COUPLED].is_coupled = 1
    for id in active:
        if scratch.parents[id] != id:
            continue
        island, load = scratch.islands[id], scratch.loads[id]
        level, ticks = effort.level_for(load, context.dt), min(ticks, island.ticks)
        adapt_recovery(view.bodies[id], island.squared_overlap, island.is_placed != 0)
        is_last = island.ticks == ticks_left
        kind = 8 * level + 4 * (island.mechanisms > 0) + 2 * island.has_restitution + is_last
        index = COUPLED if island.is_coupled else open_batches[kind]
        batch, size = plan.batches[max(index, 0)], island.bodies + load.manifolds
        if index != COUPLED and (
            index < 0 or batch.body_count + batch.manifold_count + size > _BATCH_SIZE
        ):
            index, open_batches[kind], count = count, count, count + 1
            batch = plan.batches[index]
            _start_batch(batch, level, is_last)
        island.batch, batch.passes = index, max(batch.passes, effort.passes_for(load))
        batch.patience = max(batch.patience, effort.patience_for(load))
        batch.is_cold |= load.placed_weight > 0
        batch.body_count += island.bodies
        batch.manifold_count += load.manifolds
        batch.mechanism_count += island.mechanisms
        batch.has_restitution |= island.has_restitution
    ticks, most = even_share(ticks_left, ticks), 0
    for batch in plan.batches[:count]:
        batch.is_last |= ticks == ticks_left
        span = ticks_left if batch.is_last else ticks
        is_fixed = context.has_fixed_substeps or batch.is_coupled
        whole = context.ticks if is_fixed else substeps_at(batch.level)
        batch.substeps = -(-whole * span // context.ticks)
        batch.h, most = span * context.h / batch.substeps, max(most, whole * (batch.body_count > 0))
    plan.counts[PlanCount.BATCHES.value], plan.counts[PlanCount.SUBSTEPS.value] = count, most
    return ticks


@helper
def _start_batch(batch: Batch, level: int, is_last: bool) -> None:
    batch.body_count = batch.manifold_count = batch.mechanism_count = 0
    batch.has_restitution = batch.is_coupled = batch.is_cold = 0
    batch.level, batch.is_last, batch.passes, batch.patience = level, is_last, 1, 1


@subroutine
def _fill_batches(
    view: StateView,
    contacts: ManifoldView,
    joints: Mechanisms,
    active: Rows[int],
    solved: Rows[int],
    scratch: Scratch,
    plan: RoundPlan,
) -> None:
    """A counting sort. Each `first` starts at the end of its range, and counts down."""
    roots, islands, batches = scratch.parents, scratch.islands, plan.batches
    bodies = manifolds = mechanisms = largest = 0
    for batch in batches[: plan.counts[PlanCount.BATCHES.value]]:
        batch.first_body = bodies = bodies + batch.body_count
        batch.first_manifold = manifolds = manifolds + batch.manifold_count
        batch.first_mechanism = mechanisms = mechanisms + batch.mechanism_count
        largest = max(largest, batch.body_count + batch.manifold_count)
    plan.counts[PlanCount.BODIES.value], plan.counts[PlanCount.MANIFOLDS.value] = bodies, manifolds
    plan.counts[PlanCount.LARGEST.value] = largest
    plan.counts[PlanCount.COUPLED_BODIES.value] = batches[COUPLED].body_count
    for k in range(len(active) - 1, -1, -1):
        batch, body = batches[islands[roots[active[k]]].batch], view.bodies[active[k]]
        batch.first_body -= 1
        plan.bodies[batch.first_body] = active[k]
        body.level, body.is_due = batch.level, not batch.is_last
        body.recovery_rate = view.bodies[roots[active[k]]].recovery_rate
    for k in range(len(solved) - 1, -1, -1):
        manifold = contacts.manifolds[solved[k]]
        batch = batches[islands[roots[_owner(view.bodies, manifold.a, manifold.b)]].batch]
        batch.first_manifold -= 1
        plan.manifolds[batch.first_manifold] = solved[k]
    for k in range(len(joints.mechanisms) - 1, -1, -1):
        index = islands[roots[joints.mechanisms[k].body]].batch
        if index >= 0:
            batches[index].first_mechanism -= 1
            plan.mechanisms[batches[index].first_mechanism] = k
