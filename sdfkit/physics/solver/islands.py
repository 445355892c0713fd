"""Finds the islands, decides which of them sleep, and measures the loads of the others.

An island is a set of dynamic bodies that touch or are joined.
"""

from typing import NamedTuple

from ...kernels import (
    Int32,
    Record,
    Rows,
    any_perpendicular,
    cross,
    helper,
    length,
    mat,
    splat,
    subroutine,
    unit_or_up,
)
from ...kernels.union_find import find_root, unite
from ..collision.internal_edges import hide_internal_edges
from ..constraints.joint import JointRow, is_running, motor_force, swing_factor
from ..storage.manifolds import ManifoldView
from ..storage.records import BodyRow, BodyType, StateView
from . import effort
from .effort import Load, Structure
from .mechanisms import Mechanisms
from .sleep import is_at_rest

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


@helper
def dynamic_one(bodies: Rows[BodyRow], a: int, b: int) -> int:
    """A dynamic one of two bodies."""
    return b if bodies[b].inverse_mass > 0 else a


@subroutine
def find_islands(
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
def wake_islands(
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
            owner = dynamic_one(bodies, joint.parent, joint.child)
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
    own = dynamic_one(bodies, a, b)
    other = bodies[a + b - own]
    if other.type == BodyType.KINEMATIC and other.sleep_time == 0:
        scratch.islands[scratch.parents[own]].is_awake, bodies[own].sleep_time = 1, 0


@subroutine
def measure_loads(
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
        owner = dynamic_one(bodies, joint.parent, joint.child)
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
        own = dynamic_one(bodies, manifold.a, manifold.b)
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
