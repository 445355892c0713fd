"""Plans a round: deals the islands that are awake into batches, and says how long it lasts.

Small islands that need like work share a batch, which fills the SIMD lanes and fits a core's cache.
Batches share nothing that changes, so any thread may solve any of them.

An island whose contacts hold for the rest of the step ends it in this round. The others, which have
fast bodies, go on together for as long as the contacts of all of them hold.
"""

from enum import IntEnum
from typing import NamedTuple

from ...kernels import (
    Int32,
    Record,
    Rows,
    helper,
    kernel,
    stack_ints,
    subroutine,
)
from ..storage.manifolds import ManifoldView
from ..storage.records import LEVELS, StateView, even_share, substeps_at, substeps_within
from . import effort
from .islands import Scratch, dynamic_one, find_islands, measure_loads, wake_islands
from .mechanisms import Mechanisms
from .overlaps import adapt_recovery

COUPLED = 0  # the batch of the islands that particles, formulas or grabs act on

_BATCH_SIZE = 192  # bodies and manifolds, from which a batch takes no further island
_KINDS = 8 * LEVELS  # of batch: by level, and by having joints, bounces, and further rounds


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
    touching = scratch.touching[: find_islands(view, contacts, joints.rows, scratch, ticks_left)]
    active = scratch.active[
        : wake_islands(view, contacts, joints, anchored, ticks_left, touching, scratch)
    ]
    solved = touching[: measure_loads(view, contacts, joints, active, touching, scratch)]
    ticks = _deal_batches(view, active, ticks_left, scratch, plan)
    _fill_batches(view, contacts, joints, active, solved, scratch, plan)
    return ticks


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
        batch.substeps = substeps_within(span, whole, context)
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
        batch = batches[islands[roots[dynamic_one(view.bodies, manifold.a, manifold.b)]].batch]
        batch.first_manifold -= 1
        plan.manifolds[batch.first_manifold] = solved[k]
    for k in range(len(joints.mechanisms) - 1, -1, -1):
        index = islands[roots[joints.mechanisms[k].body]].batch
        if index >= 0:
            batches[index].first_mechanism -= 1
            plan.mechanisms[batches[index].first_mechanism] = k
