"""Takes a batch of islands through the substeps of one round.

A batch with joints, or with particles near it, moves its bodies in each substep. Any other does so
once, at the end, and its contacts keep their arms and their masses until then.
"""

from enum import IntEnum
from typing import NamedTuple

from ...kernels import Rows, helper, kernel, length, subroutine
from ..collision.ccd import may_have_tunnelled
from ..storage.manifolds import ManifoldView
from ..storage.records import GROUND, StateView
from . import impacts, joint_stages, overlaps
from .conjugate_gradient import begin_search, extrapolate
from .contact_law import ContactPass
from .joint_solver import solve_mechanism
from .manifold_packs import Workspace, assign_lanes, load_packs, store_packs, weigh
from .manifold_solver import follow_hollows, solve_pass, warm_start
from .mechanisms import Mechanisms
from .motion import (
    STATIC_SLOT,
    add_kicks,
    follow_motion,
    has_flown,
    load_motion,
    mean_acceleration,
    stop_runaway,
)
from .planning import Batch, RoundPlan

# Passes end once one has changed no relative velocity by more than this share of what the first
# did, or of what gravity gives in a substep.
_CONVERGED, _CONVERGED_AT_REST = 1e-3, 0.1
_PLAIN_PASSES = 2  # before conjugate gradients begin, since most runs end by then
_MAX_TURN = 1.0  # radians in a substep: beyond it, a joint would feed the spin
_LEAST_GENERATIONS = 4  # of impacts. More follow, for as long as the batch may take passes


class Phase(IntEnum):
    """Bits. The phases of a substep lie between `LOAD` and `STORE`."""

    LOAD = 1
    KICK = 2
    SOLVE = 4
    DRIFT = 8
    RELAX = 16
    STORE = 32
    ALL = 63


class BatchStatus(IntEnum):
    DONE = 0
    NEEDS_SWEEP = 1
    NEEDS_ROOM = 2


class _Job(NamedTuple):
    view: StateView
    joints: Mechanisms
    work: Workspace
    batch: Batch
    mechanisms: Rows[int]


@kernel
def run_batches(
    view: StateView,
    contacts: ManifoldView,
    joints: Mechanisms,
    plan: RoundPlan,
    work: Workspace,
    first: int,
    end: int,
    phases: int,
) -> tuple[int, int]:
    """Gives the `BatchStatus`, and the batch at which it stopped.

    With `Phase.ALL` it runs whole rounds. Otherwise it runs those phases once, and the bodies' rows
    have the velocities before and after.
    """
    bodies, outcome = view.bodies, BatchStatus.DONE.value
    for index in range(first, end):
        batch = plan.batches[index]
        ids = plan.bodies[batch.first_body : batch.first_body + batch.body_count]
        own = plan.mechanisms[batch.first_mechanism : batch.first_mechanism + batch.mechanism_count]
        job, motions = _Job(view, joints, work, batch, own), work.motions[1 : 1 + batch.body_count]
        if phases & Phase.LOAD.value:
            chosen = plan.manifolds[
                batch.first_manifold : batch.first_manifold + batch.manifold_count
            ]
            if not _load(job, contacts, ids, chosen):
                return outcome | BatchStatus.NEEDS_ROOM.value, index
        else:
            for motion in motions:
                body = bodies[motion.body]
                motion.velocity, motion.angular_velocity = body.velocity, body.angular_velocity
                stop_runaway(motion)
        for substep in range(batch.substeps if phases == Phase.ALL.value else 1):
            _substep(job, phases, substep)
        if phases & Phase.STORE.value:
            store_packs(work, batch.pack_count, contacts, batch.h)
        for motion in motions:
            body = bodies[motion.body]
            is_in_flight = phases == Phase.ALL.value and not len(own) and has_flown(motion)
            if phases == Phase.ALL.value and not len(own):
                follow_motion(body, motion, batch.h * batch.substeps)
            if is_in_flight:
                add_kicks(motion, 0.5)
                body.is_in_flight = 1
            stop_runaway(motion)
            body.velocity, body.angular_velocity = motion.velocity, motion.angular_velocity
            if phases & Phase.STORE.value:
                body.acceleration = 0  # an impact does not last, so it foretells nothing
                if len(own) or batch.is_coupled:
                    span, gravity = batch.h * batch.substeps, view.context[0].gravity
                    body.acceleration = mean_acceleration(body, motion, gravity, span)
            outcome |= may_have_tunnelled(body)
        if phases & Phase.STORE.value:
            overlaps.keep_out_of_walls(work, batch.pack_count, contacts, bodies)
    return outcome, end


@subroutine
def _load(job: _Job, contacts: ManifoldView, ids: Rows[int], manifolds: Rows[int]) -> bool:
    """Gives False, and changes nothing, if the workspace is too small."""
    view, joints, work, batch, mechanisms = job
    bodies, context, span = view.bodies, view.context[0], batch.h * batch.substeps
    work.motions[STATIC_SLOT].body = GROUND
    for k, id in enumerate(ids):
        bodies[id].slot, work.motions[k + 1].body = k + 1, id
    batch.pack_count, batch.motion_count = assign_lanes(
        work, contacts, bodies, manifolds, len(ids) + 1
    )
    if batch.pack_count < 0:
        return False
    for is_separated in (False, True):
        for motion in work.motions[: batch.motion_count]:
            load_motion(motion, bodies[motion.body], context, batch.h)
        load_packs(work, batch.pack_count, contacts, view, batch.h)
        if is_separated or not overlaps.has_allowances(work, batch.pack_count, contacts):
            break
        overlaps.separate(
            work, batch.pack_count, batch.motion_count, contacts, bodies, span / context.dt
        )
    for id in ids:
        body = bodies[id]
        body.previous_position, body.previous_rotation = body.position, body.rotation
        body.move_time = batch.h if batch.is_coupled else span
        if body.is_in_flight and not (body.was_placed and batch.is_coupled):
            add_kicks(work.motions[body.slot], -0.5)
        body.is_in_flight = 0
    for index in mechanisms:
        joint_stages.ease_stiffness(joints.mechanisms[index], batch.h)
        joint_stages.linearize(joints, joints.mechanisms[index], view, 0.0, batch.h)
    batch.substeps_done = batch.is_curved = 0
    for pack in work.packs[: batch.pack_count]:
        batch.is_curved |= pack.is_curved != 0
    return True


@helper
def _substep(job: _Job, phases: int, substep: int) -> None:
    view, joints, work, batch, mechanisms = job
    h, motions = batch.h, work.motions[1 : 1 + batch.body_count]
    is_posed = len(mechanisms) > 0 or batch.is_coupled
    # With nothing but contacts, a warm start changes each velocity by as much as the last substep
    # did. That is far cheaper to add than to work out again.
    repeats = substep > 0 and not (is_posed or batch.has_restitution)
    if phases & Phase.KICK.value:
        follow_hollows(work, batch.pack_count * batch.is_curved, h, False)
        if batch.has_restitution:
            _bounce(job)
        for index in mechanisms:
            joint_stages.forget_impulses(joints, joints.mechanisms[index])
            joint_stages.aim(joints, joints.mechanisms[index], view, work.motions, substep * h, h)
        for motion in motions:
            velocity = motion.velocity * motion.decay + motion.kick
            spin = motion.angular_velocity * motion.angular_decay + motion.angular_kick
            if repeats:
                motion.velocity += velocity - motion.saved_velocity
                motion.angular_velocity += spin - motion.saved_angular_velocity
            else:
                motion.velocity, motion.angular_velocity = velocity, spin
            motion.saved_velocity, motion.saved_angular_velocity = velocity, spin
    if phases & Phase.SOLVE.value:
        if not repeats:
            warm_start(work, batch.pack_count)
        for index in mechanisms:
            mechanism = joints.mechanisms[index]
            joint_stages.solve_positions(joints, mechanism, view, work.motions, h)
            if joint_stages.is_whirling(joints, mechanism, view, work.motions, h):
                joint_stages.aim(joints, mechanism, view, work.motions, substep * h, h)
                solve_mechanism(joints, mechanism, view.bodies, work.motions)
            if not batch.substeps_done:
                joint_stages.weigh_servos(joints, mechanism)
        _converge(job, ContactPass.BIASED.value)
    if phases & Phase.DRIFT.value:
        follow_hollows(work, batch.pack_count * batch.is_curved, h, True)
        for motion in motions if len(mechanisms) else motions[:0]:
            motion.angular_velocity *= min(_MAX_TURN / (length(motion.angular_velocity) * h), 1.0)
        for motion in work.motions[1 : batch.motion_count]:
            motion.shift += motion.velocity * h
            motion.turn += motion.angular_velocity * h
        for motion in motions if is_posed else motions[:0]:
            body = view.bodies[motion.body]
            if batch.is_coupled:
                body.previous_position, body.previous_rotation = body.position, body.rotation
            follow_motion(body, motion, h)
    if phases & Phase.RELAX.value:
        for pack in work.packs[: batch.pack_count if is_posed else 0]:
            if not pack.is_isotropic:
                weigh(work, pack, view.bodies)
        lead = 0.0 if batch.is_coupled else (substep + 1) * h
        for index in mechanisms:
            mechanism = joints.mechanisms[index]
            joint_stages.record_forces(joints, mechanism, view, h, False)
            joint_stages.linearize(joints, mechanism, view, lead, h)
            solve_mechanism(joints, mechanism, view.bodies, work.motions)
        _converge(job, ContactPass.RELAXING.value)
        batch.substeps_done += 1


@helper
def _point_count(job: _Job) -> int:
    last = job.work.packs[max(job.batch.pack_count - 1, 0)]
    return last.first_point + last.point_count


@subroutine
def _converge(job: _Job, contact_pass: int) -> None:
    """Takes passes over the contacts, each followed by the joints, which have the last word."""
    view, joints, work, batch, mechanisms = job
    context, enough, earlier, square = view.context[0], 0.0, 0.0, 0.0
    # Passes that always ran one way would favour one side of each brick, and make a wall flutter.
    # Forward, backward, backward, forward cancels that, within a substep and between two.
    is_backward = (contact_pass + batch.substeps_done) % 2 == 1
    least = context.iterations if contact_pass == ContactPass.BIASED else 1
    for done in range(max(batch.passes, least) if batch.pack_count else 0):
        if done == _PLAIN_PASSES:
            begin_search(work, _point_count(job))
        elif done > _PLAIN_PASSES:
            square = extrapolate(work, batch.pack_count, _point_count(job), square)
        measures = done == 0 and contact_pass == ContactPass.RELAXING
        totals = done == 0 and contact_pass == ContactPass.BIASED and batch.substeps_done > 0
        change = solve_pass(
            work, batch.pack_count, contact_pass, batch.h, measures, totals, is_backward, 1.0
        )
        for index in mechanisms:
            solve_mechanism(joints, joints.mechanisms[index], view.bodies, work.motions)
        if done == 0:
            at_rest = _CONVERGED_AT_REST * batch.h * length(context.gravity)
            is_impact = contact_pass == ContactPass.RIGID or batch.is_cold
            enough = max(_CONVERGED**2 * change, 0.0 if is_impact else at_rest**2)
        if done % batch.patience == 0:
            if done >= least and change > earlier * (1 - batch.patience / batch.passes):
                break
            earlier = change
        if done + 1 >= least and change <= enough:
            break


@subroutine
def _bounce(job: _Job) -> None:
    view, joints, work, batch, mechanisms = job
    count, slots, gravity = batch.pack_count, batch.motion_count, view.context[0].gravity
    points = _point_count(job)
    for _ in range(max(batch.passes, _LEAST_GENERATIONS)):
        if not impacts.find_impacts(work, count, slots, gravity, batch.h):
            break
        for index in mechanisms:
            joint_stages.forget_impulses(joints, joints.mechanisms[index])
        impacts.begin_compression(work, points, slots)
        _converge(job, ContactPass.RIGID.value)
        impacts.begin_expansion(work, points)
        _converge(job, ContactPass.RIGID.value)
        impacts.end_impacts(work, count, slots)
