"""Moves manifolds into SIMD packs, and back. No two in a pack have a dynamic body in common.

They are coloured greedily, and packed colour by colour. Those with a static body have colours of
their own, which come last, so that a body that is squeezed against a wall stays on its side of it.
"""

from typing import NamedTuple

from ...kernels import (
    WIDTH,
    Int32,
    Lanes,
    Record,
    Rows,
    UInt32,
    Wide,
    WideMat,
    WideVec,
    axis,
    bitmask,
    broadcast,
    cross,
    dot,
    helper,
    lanes_at,
    length,
    lowest_bit,
    splat,
    sqrt,
    stack_ints,
    subroutine,
    where,
)
from ..storage.contacts import tangential
from ..storage.manifolds import MAX_MANIFOLD_POINTS, ManifoldView
from ..storage.records import BodyRow, BodyType, StateView
from .motion import STATIC_SLOT, BodyMotion

# Each point of a manifold has to wait for the one before. A core is kept busy by so many packs.
RUN_LENGTH = 4
_COLORS = 31  # for each of the two kinds. What gets none has a pack to itself
_GROUPS = 2 * (_COLORS + 1) * MAX_MANIFOLD_POINTS


class ManifoldPack(Record):
    """Spare lanes repeat another, which is harmless."""

    a: Lanes  # the slots of their `BodyMotion`s
    b: Lanes
    inverse_mass_a: Wide
    inverse_mass_b: Wide
    inverse_moment_a: Wide
    inverse_moment_b: Wide
    friction: Wide
    static_friction: Wide
    size: Wide  # the smaller inner radius
    slip: WideVec  # of b's surface over a's, from conveyors and from a's turning under b
    first_point: Int32
    point_count: Int32
    mirror: Int32  # the pack that takes its turn in a backward pass
    run_start: Int32  # the packs that are solved in turns with it, which have its colour
    run_end: Int32
    is_isotropic: Int32  # whether the inverse moments will do
    has_rolling_resistance: Int32
    has_restitution: Int32
    is_curved: Int32  # some of its points are in a hollow
    manifolds: Lanes
    rows: Lanes  # of their first points
    start_slip: WideVec
    restitution: Wide
    inverse_inertia_a: WideMat
    inverse_inertia_b: WideMat
    rolling_arm: Wide  # the most rolling torque for each unit of normal force
    rolling_impulse: WideVec
    body_a: Lanes
    body_b: Lanes


class PointPack(Record):
    normal: WideVec
    arm_a: WideVec
    arm_b: WideVec
    impulse: WideVec  # on b, over this substep
    coupling: WideVec  # the sliding velocity that a unit impulse along the normal causes
    normal_mass: Wide  # 0 switches it off
    tangent_mass: Wide
    gap: Wide  # the separation, plus any overlap that is allowed
    start_gap: Wide
    total: WideVec  # the impulses of the earlier substeps


class GoalPack(Record):
    """The part of a `PointPack` that only impacts, hollows and long runs of passes use."""

    speed: Wide  # that `ContactPass.RIGID` asks for
    least: Wide  # normal impulse
    restitution: Wide
    saved_impulse: WideVec
    drift: Wide  # the rate at which a hollow's curve opens the gap, in this substep
    curving: Wide
    before_pass: WideVec  # its impulse then
    search_direction: WideVec


class PackVelocities(Record):
    """Those of a `ManifoldPack`'s bodies, while a pass is at it."""

    velocity_a: WideVec
    spin_a: WideVec
    velocity_b: WideVec
    spin_b: WideVec
    changes: Wide  # the sum of the squared changes of its impulses


class Workspace(NamedTuple):
    """Holds one batch at a time."""

    motions: Rows[BodyMotion]
    packs: Rows[ManifoldPack]
    points: Rows[PointPack]
    goals: Rows[GoalPack]
    velocities: Rows[PackVelocities]  # one for each pack of a run
    numbers: Rows[int]  # one for each motion and each manifold
    lanes: Rows[UInt32]  # the manifold in each lane, and then work space for five packs


@subroutine
def assign_lanes(
    work: Workspace, contacts: ManifoldView, bodies: Rows[BodyRow], chosen: Rows[int], slots: int
) -> tuple[int, int]:
    """Gives the numbers of packs and of motions, or -1 packs if they do not fit.

    The first `slots` motions are taken. Each manifold with a kinematic body adds one for that.
    """
    masks, groups, starts = work.numbers[:slots], work.numbers[slots:], stack_ints(_GROUPS)
    for k in range(slots):
        masks[k] = 0
    used = 0
    for k, index in enumerate(chosen):
        manifold = contacts.manifolds[index]
        a, b = bodies[manifold.a], bodies[manifold.b]
        slot_a, slot_b = (a.slot if a.inverse_mass else 0), (b.slot if b.inverse_mass else 0)
        first = (_COLORS + 1) * (a.type == BodyType.STATIC or b.type == BodyType.STATIC)
        masks[STATIC_SLOT] = 0
        color = first + min(lowest_bit(~((masks[slot_a] | masks[slot_b]) >> first)), _COLORS)
        masks[slot_a] |= 1 << color
        masks[slot_b] |= 1 << color
        if not used >> color & 1:
            used |= 1 << color
            for count in range(MAX_MANIFOLD_POINTS):
                starts[MAX_MANIFOLD_POINTS * color + count] = 0
        groups[k] = MAX_MANIFOLD_POINTS * (color + 1) - manifold.count  # the largest come first
        starts[groups[k]] += WIDTH if color == first + _COLORS else 1
    end = inner = 0
    while used:
        color, used, first = lowest_bit(used), used & used - 1, end // WIDTH
        for group in range(MAX_MANIFOLD_POINTS * color, MAX_MANIFOLD_POINTS * (color + 1)):
            starts[group], end = end, end + starts[group]
        end += -end % WIDTH
        _divide_into_runs(work.packs[: end // WIDTH], first, color % (_COLORS + 1) == _COLORS)
        inner = end // WIDTH if color <= _COLORS else inner
    if end > WIDTH * len(work.packs):
        return -1, slots
    room, empty = WIDTH * len(work.packs), len(contacts.manifolds)
    lanes = work.lanes
    for lane in range(end):
        lanes[lane] = empty
    for k, index in enumerate(chosen):
        lanes[starts[groups[k]]] = index
        is_alone = groups[k] // MAX_MANIFOLD_POINTS % (_COLORS + 1) == _COLORS
        starts[groups[k]] += WIDTH if is_alone else 1
    own, first_point = stack_ints(4), 0
    for k, pack in enumerate(work.packs[: end // WIDTH]):
        for lane in range(WIDTH * k, WIDTH * (k + 1)):
            if lanes[lane] == empty:
                lanes[lane] = lanes[lane - 1]
            else:
                manifold = contacts.manifolds[lanes[lane]]
                for side, id in enumerate((manifold.a, manifold.b)):
                    body = bodies[id]
                    own[side], own[2 + side] = body.slot if body.inverse_mass else STATIC_SLOT, id
                    if body.type == BodyType.KINEMATIC:
                        work.motions[slots].body, own[side], slots = id, slots, slots + 1
            for part in range(4):
                lanes[room + WIDTH * part + lane % WIDTH] = own[part]
            lanes[room + 4 * WIDTH + lane % WIDTH] = MAX_MANIFOLD_POINTS * lanes[lane]
        pack.manifolds, pack.rows = lanes_at(lanes, WIDTH * k), lanes_at(lanes, room + 4 * WIDTH)
        pack.a, pack.b = lanes_at(lanes, room), lanes_at(lanes, room + WIDTH)
        pack.body_a, pack.body_b = (
            lanes_at(lanes, room + 2 * WIDTH),
            lanes_at(lanes, room + 3 * WIDTH),
        )
        pack.first_point, pack.point_count = first_point, contacts.manifolds[lanes[WIDTH * k]].count
        first_point += pack.point_count
        pack.mirror = inner - 1 - k + (end // WIDTH if k >= inner else 0)
    return end // WIDTH, slots


@helper
def _divide_into_runs(packs: Rows[ManifoldPack], first: int, share_bodies: bool) -> None:
    size = 1 if share_bodies else RUN_LENGTH
    for k, pack in enumerate(packs[first:]):
        pack.run_start = first + k - k % size
        pack.run_end = min(pack.run_start + size, len(packs))


@helper
def points_in(work: Workspace, pack: ManifoldPack) -> Rows[PointPack]:
    return work.points[pack.first_point : pack.first_point + pack.point_count]


@helper
def turned_a(pack: ManifoldPack, moment: WideVec) -> WideVec:
    return moment * pack.inverse_moment_a if pack.is_isotropic else pack.inverse_inertia_a @ moment


@helper
def turned_b(pack: ManifoldPack, moment: WideVec) -> WideVec:
    return moment * pack.inverse_moment_b if pack.is_isotropic else pack.inverse_inertia_b @ moment


@subroutine
def load_packs(
    work: Workspace, count: int, contacts: ManifoldView, view: StateView, h: float
) -> None:
    zero = broadcast(splat(0))
    for pack in work.packs[:count]:
        a, b = view.bodies[pack.body_a], view.bodies[pack.body_b]
        pack.inverse_mass_a, pack.inverse_mass_b = a.inverse_mass, b.inverse_mass
        pack.inverse_moment_a, pack.inverse_moment_b = a.inverse_moment, b.inverse_moment
        pack.friction = sqrt(a.friction * b.friction)
        pack.static_friction = sqrt(a.static_friction * b.static_friction)
        pack.restitution, pack.size = (
            max(a.restitution, b.restitution),
            min(a.inner_radius, b.inner_radius),
        )
        of_a: Lanes = a.is_isotropic
        of_b: Lanes = b.is_isotropic
        pack.is_isotropic = 1
        for lane in range(WIDTH):
            pack.is_isotropic &= of_a[lane] & of_b[lane]
        manifolds = contacts.manifolds[pack.manifolds]
        allowance, pack.is_curved = manifolds.allowance, bitmask(manifolds.curving > 0)
        for k, point in enumerate(points_in(work, pack)):
            rows = contacts.points[k:][pack.rows]
            point.normal, point.arm_a, point.arm_b = rows.normal, rows.arm_a, rows.arm_b
            point.normal_mass, separation = rows.weight, rows.separation
            point.impulse, point.total = rows.force * (point.normal_mass * h), zero
            if pack.is_curved:
                goal = work.goals[pack.first_point + k]
                goal.curving = rows.curving
                goal.drift = rows.drift + goal.curving * (h / 2)
            point.gap = point.start_gap = separation + min(max(-separation, 0.0), allowance)
        first, moving_a, moving_b = (
            work.points[pack.first_point],
            work.motions[pack.a],
            work.motions[pack.b],
        )
        # Friction needs a's velocity under b's point, halfway through the first substep.
        offset = b.position + first.arm_b - a.position - first.arm_a
        offset += (moving_b.velocity - moving_a.velocity) * (h / 2)
        pack.start_slip = cross(offset, moving_a.angular_velocity)
        if view.context[0].has_conveyors:
            pack.start_slip += b.rotation @ b.surface_velocity - a.rotation @ a.surface_velocity
        pack.slip, resistance = pack.start_slip, max(a.rolling_resistance, b.rolling_resistance)
        pack.has_rolling_resistance = bitmask(resistance > 0)
        pack.has_restitution = bitmask(pack.restitution > 0)
        if pack.has_rolling_resistance:
            radius = where(pack.inverse_mass_b > 0, length(first.arm_b), length(first.arm_a))
            pack.rolling_arm = resistance * radius
            pack.rolling_impulse = contacts.points[pack.rows].rolling_torque * h
        weigh(work, pack, view.bodies)


@subroutine
def weigh(work: Workspace, pack: ManifoldPack, bodies: Rows[BodyRow]) -> None:
    """Computes the effective masses. Friction has one: the least along any tangent."""
    if not pack.is_isotropic:
        pack.inverse_inertia_a = bodies[pack.body_a].inverse_inertia
        pack.inverse_inertia_b = bodies[pack.body_b].inverse_inertia
    for point in points_in(work, pack):
        normal, is_on = point.normal, point.normal_mass > 0
        is_level = where(2 * normal[2] * normal[2] < 1, 1.0, 0.0)
        u = cross(normal, broadcast(axis(2)) * is_level + broadcast(axis(0)) * (1 - is_level))
        v, pushed = cross(normal, u), _response(pack, point, normal)
        along_u = _response(pack, point, u)
        uu, uv, vv = dot(along_u, u), dot(along_u, v), dot(_response(pack, point, v), v)
        across = (uu + vv) / 2 + sqrt((uu - vv) * (uu - vv) / 4 + uv * uv)  # the larger eigenvalue
        point.normal_mass = where(is_on, 1 / dot(pushed, normal), 0.0)
        point.tangent_mass = where(is_on, dot(u, u) / across, 0.0)
        point.coupling = tangential(pushed, normal)


@helper
def _response(pack: ManifoldPack, point: PointPack, impulse: WideVec) -> WideVec:
    """The relative velocity that an impulse at the point causes there."""
    of_a = cross(turned_a(pack, cross(point.arm_a, impulse)), point.arm_a)
    of_b = cross(turned_b(pack, cross(point.arm_b, impulse)), point.arm_b)
    return impulse * (pack.inverse_mass_a + pack.inverse_mass_b) + of_a + of_b


@subroutine
def store_packs(work: Workspace, count: int, contacts: ManifoldView, h: float) -> None:
    for pack in work.packs[:count]:
        manifolds, load = contacts.manifolds[pack.manifolds], pack.size * 0.0
        for k, point in enumerate(points_in(work, pack)):
            rows = contacts.points[k:][pack.rows]
            rows.force, rows.impulse = point.impulse * (1 / h), point.total + point.impulse
            rows.separation += point.gap - point.start_gap
            stopped = dot(point.impulse, point.normal) / (point.normal_mass * h)
            load = max(where(point.normal_mass > 0, stopped, 0.0), load)
        manifolds.steady_load, manifolds.load = min(load, manifolds.load), load
        if pack.has_rolling_resistance:
            contacts.points[pack.rows].rolling_torque = pack.rolling_impulse * (1 / h)
