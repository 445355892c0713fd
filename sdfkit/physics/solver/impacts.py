"""Restitution, by Poisson's hypothesis, one generation of impacts after another.

The points that will hit within this substep are first stopped, together with the joints and the
contacts that do not bounce. Their normal impulses then grow by the restitution times as much, while
friction and the supports answer. Unlike a target speed, that cannot add energy.

Points that could bounce, but are not approaching, wait for a later generation (Smith and others,
2012). So an impact runs along a row of balls, as in Newton's cradle.
"""

import numpy as np

from ...kernels import Vec, bitmask, broadcast, dot, splat, subroutine, where
from .manifold_packs import Workspace, points_in
from .manifold_solver import measure, relative_at

# A slower approach is at rest: so many times what gravity, or its own load, gives in a substep.
_THRESHOLD = 2.0
_CREEP = 1e-5  # inner radii in a substep, which tell an approach from the solver's error
_LOOKAHEAD = 1.25  # substeps, since forces other than gravity may hasten an impact
_IGNORED = -1e300  # a target speed that every point has


@subroutine
def find_impacts(work: Workspace, count: int, slots: int, gravity: Vec, h: float) -> bool:
    """Sets the goals for compression, and each body's time of impact. Gives whether any hit."""
    for motion in work.motions[:slots]:
        motion.impact_time = np.inf
    found = 0
    for pack in work.packs[:count]:
        a, b = work.motions[pack.a], work.motions[pack.b]
        velocity, spin_a, spin_b = b.velocity - a.velocity, a.angular_velocity, b.angular_velocity
        falls = where(pack.inverse_mass_a > 0, 1.0, 0.0) - where(pack.inverse_mass_b > 0, 1.0, 0.0)
        first = pack.size * 0.0 + np.inf
        for k in range(pack.first_point, pack.first_point + pack.point_count):
            point, goal = work.points[k], work.goals[k]
            along, gap = dot(broadcast(gravity), point.normal), max(point.gap, 0.0)
            # A velocity here is that of the middle of the last substep.
            approach = -dot(relative_at(point, velocity, spin_a, spin_b), point.normal)
            if pack.is_curved:
                approach -= goal.drift
            pull = along * falls
            time = gap / (approach + pull * h)
            at_rest = max(dot(point.impulse, point.normal) / point.normal_mass, abs(along) * h)
            is_fast = approach > _THRESHOLD * at_rest + pack.size * (_CREEP / h)
            hits = is_fast & (time < _LOOKAHEAD * h) & (pack.restitution * point.normal_mass > 0)
            others = where(pack.restitution > 0, _IGNORED, -gap * (1 / h))
            goal.speed = where(hits, pull * (h / 2 + time), others)
            goal.least, goal.restitution = gap * 0.0, where(hits, pack.restitution, 0.0)
            first, found = min(where(hits, time, np.inf), first), found | bitmask(hits)
        a.impact_time, b.impact_time = min(a.impact_time, first), min(b.impact_time, first)
    return found != 0


@subroutine
def begin_compression(work: Workspace, points: int, slots: int) -> None:
    for motion in work.motions[:slots]:
        motion.saved_velocity, motion.saved_angular_velocity = (
            motion.velocity,
            motion.angular_velocity,
        )
    for k, point in enumerate(work.points[:points]):
        work.goals[k].saved_impulse, point.impulse = point.impulse, broadcast(splat(0))


@subroutine
def begin_expansion(work: Workspace, points: int) -> None:
    for k, point in enumerate(work.points[:points]):
        goal = work.goals[k]
        whole = dot(point.impulse, point.normal) * (1 + goal.restitution)
        goal.least = where(goal.restitution > 0, whole, 0.0)


@subroutine
def end_impacts(work: Workspace, count: int, slots: int) -> None:
    """Until its time of impact, a body still had its old velocity."""
    for motion in work.motions[:slots]:
        if motion.impact_time < np.inf:
            motion.shift += (motion.saved_velocity - motion.velocity) * motion.impact_time
            motion.turn += (
                motion.saved_angular_velocity - motion.angular_velocity
            ) * motion.impact_time
    for pack in work.packs[:count]:
        measure(work, pack)
        for k, point in enumerate(points_in(work, pack)):
            point.total += point.impulse
            point.impulse = work.goals[pack.first_point + k].saved_impulse
