"""Moves bodies out of each other, without giving them speed.

The contact solver ignores an overlap that came from placement, up to the manifold's allowance.
Once a round, frictionless contacts are solved for pseudo-velocities that take away a share of it.
They are compliant, so each round is a proximal step on the sum of the squared overlaps. The length
of that step grows while the sum falls, and otherwise shrinks, so a crowd that has no room comes to
rest.
"""

from ...kernels import (
    WIDTH,
    Rows,
    bitmask,
    broadcast,
    dot,
    helper,
    rotation_matrix,
    splat,
    subroutine,
    where,
)
from ..storage.manifolds import ManifoldView, points_of
from ..storage.records import BodyRow, BodyType
from .contact_law import ContactPass
from .manifold_packs import Workspace, points_in
from .manifold_solver import MAX_DEPTH, measure, solve_pass
from .motion import place

_SHARE = 1 / 8  # of an overlap, in one step: slow enough to be seen
_LEAST_MOVE = 0.004  # inner radii in one step, so that the last of an overlap ends soon
_GONE = 1e-4  # inner radii. The springs take over what is left, and in a crowd give speed for it
_PASSES, _SCALE = 8, 0.8  # so that the passes converge: 0.8 to the 8th is a sixth
_LEAST_PROGRESS = (
    1e-3  # of the sum, in a step of full length: a hundredth of what a free pair makes
)
_RATE_FACTOR, _LEAST_RATE = 1.2, 1e-3  # so that a crowd stops, or goes on again, within a second


@helper
def adapt_recovery(root: BodyRow, squared_overlap: float, is_placed: bool) -> None:
    """Sets the length of an island's step, which its first body keeps."""
    rate = max(root.recovery_rate, _LEAST_RATE)
    if is_placed or not root.squared_overlap:
        root.recovery_rate = 1
    elif squared_overlap < root.squared_overlap * (1 - _LEAST_PROGRESS * rate):
        root.recovery_rate = min(rate * _RATE_FACTOR, 1.0)
    else:
        root.recovery_rate = rate / _RATE_FACTOR if rate > _LEAST_RATE else 0.0
    root.squared_overlap = squared_overlap


@subroutine
def has_allowances(work: Workspace, count: int, contacts: ManifoldView) -> bool:
    found = 0
    for pack in work.packs[:count]:
        found |= bitmask(contacts.manifolds[pack.manifolds].allowance > 0)
    return found != 0


@subroutine
def separate(
    work: Workspace,
    count: int,
    slots: int,
    contacts: ManifoldView,
    bodies: Rows[BodyRow],
    steps: float,
) -> None:
    """Does the separation for this many steps. The batch must be loaded again afterwards."""
    for motion in work.motions[:slots]:
        motion.velocity = motion.angular_velocity = splat(0)
    for pack in work.packs[:count]:
        pack.friction = pack.static_friction = pack.size * 0.0
        pack.is_curved = 0
        a, b = bodies[pack.body_a], bodies[pack.body_b]
        rate = steps * where(pack.inverse_mass_b > 0, b.recovery_rate, a.recovery_rate)
        for k, point in enumerate(points_in(work, pack)):
            goal = work.goals[pack.first_point + k]
            depth = point.gap - contacts.points[k:][pack.rows].separation
            move = min(depth, (depth * _SHARE + pack.size * _LEAST_MOVE) * rate)
            goal.speed, goal.least = move - max(point.gap, 0.0), depth * 0.0
            point.impulse = broadcast(splat(0))
    for done in range(_PASSES):
        solve_pass(work, count, ContactPass.RIGID.value, 1.0, False, False, done % 2 == 1, _SCALE)
    for motion in work.motions[:slots]:
        motion.shift, motion.turn, body = (
            motion.velocity,
            motion.angular_velocity,
            bodies[motion.body],
        )
        if body.inverse_mass > 0:
            place(body, motion.shift, motion.turn, rotation_matrix(motion.turn) @ body.rotation)
    for pack in work.packs[:count]:
        measure(work, pack)
        allowance = pack.size * 0.0
        for k, point in enumerate(points_in(work, pack)):
            rows = contacts.points[k:][pack.rows]
            separation = rows.separation + (point.gap - point.start_gap)
            # What is pushed into something else now counts as placed there.
            left = min(point.start_gap, 0.0) - separation
            rows.separation = separation
            allowance = max(where(point.normal_mass > 0, left, 0.0), allowance)
        contacts.manifolds[pack.manifolds].allowance = where(
            allowance > pack.size * _GONE, allowance, 0.0
        )


@subroutine
def keep_out_of_walls(
    work: Workspace, count: int, contacts: ManifoldView, bodies: Rows[BodyRow]
) -> None:
    """However hard it is pressed, no body sinks into a static one by more than `MAX_DEPTH`."""
    for pack in work.packs[:count]:
        lanes = 0
        for point in points_in(work, pack):
            lanes |= bitmask((point.gap < pack.size * -MAX_DEPTH) & (point.normal_mass > 0))
        for lane in range(WIDTH if lanes else 0):
            index = pack.manifolds[lane]
            manifold = contacts.manifolds[index]
            a, b = bodies[manifold.a], bodies[manifold.b]
            if a.type == BodyType.STATIC or b.type == BodyType.STATIC:
                body, side = (b, 1.0) if a.type == BodyType.STATIC else (a, -1.0)
                for row in points_of(contacts, index):
                    excess = -row.separation - manifold.allowance - MAX_DEPTH * pack.size[lane]
                    if excess > 0 and row.weight:
                        place(body, row.normal * (side * excess), splat(0), body.rotation)
                        for other in points_of(contacts, index):
                            other.separation += excess * dot(other.normal, row.normal)
