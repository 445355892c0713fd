"""Contacts between any two shapes: the balls of b's skin against the field of a.

All balls are swept. The most promising ones then roll inside b toward a, so the contacts are those
of the true shapes, and not of the skin. The last contacts join in as seeds.
"""

from ...kernels import (
    Record,
    Rows,
    Vec,
    call_formula,
    dot,
    helper,
    length,
    maximum,
    splat,
    stack_floats,
    stack_vecs,
    vec,
)
from ..solver.contact_pool import Lever
from ..storage.records import BALL, SAME_WALL, Pace, Solid
from .reduction import ROOM, Point, Scales, choose, reduce
from .refinement import ROLLED, Trials, follow_hollows, outline_patch, roll
from .speculative import Passage, allow_for_turning, meet_plane, move_of, passage_of, start_of

MOST_BALLS = 192
_SWEPT = MOST_BALLS + 8


class Ball(Record):
    center: Vec
    radius: float


@helper
def any_shapes(
    a: Solid,
    b: Solid,
    pace: Pace,
    scales: Scales,
    skin: Rows[Ball],
    seeds: Rows[Lever],
    points: Rows[Point],
) -> tuple[int, float]:
    """Gives how many points it found, and else a gap that the two are sure to have."""
    passage, count, clearance = passage_of(a, b, pace), 0, 1e300
    reach = scales.margin + b.skin_error
    for ball in skin[b.skin_start : b.skin_start + b.skin_count]:
        beyond = maximum(abs(start_of(passage, ball.center) - a.box_center) - a.box_half, splat(0))
        gap = length(beyond) - ball.radius
        if gap < reach + length(move_of(passage, ball.center)):
            points[count].center, points[count].radius, count = ball.center, ball.radius, count + 1
        else:
            clearance = min(clearance, gap)
    for seed in seeds:
        points[count].center, points[count].radius, count = seed.anchor, seed.level, count + 1
    count, nearest = _sweep(a, b, passage, scales, False, points, count)
    trials = Trials(
        stack_vecs(ROLLED),
        stack_vecs(ROLLED),
        stack_vecs(ROLLED),
        stack_vecs(ROLLED),
        stack_floats(ROLLED),
        stack_floats(ROLLED),
        stack_floats(ROLLED),
    )
    if b.form == BALL:
        follow_hollows(a, b, passage, trials, scales.slop, points[:count])
        for point in points[:count]:  # a smaller ball on this side finds this wall in a corner
            point.center = b.core - point.normal @ b.axes * (0.3 * b.thickness)
            point.radius = 0.7 * b.thickness
    elif count:
        count = choose(points, count, ROLLED, scales, scales.slop + b.skin_error / 2)
        roll(a, b, passage, trials, scales.slop, points[:count])
        count, span = outline_patch(a, b, passage, trials, pace.dim, points, count)
        count, _ = _sweep(a, b, passage, scales, True, points, count)
        follow_hollows(a, b, passage, trials, scales.slop, points[:count])
        allow_for_turning(a, b, passage, scales.slop, points[:count])
        if span:
            scales = Scales(min(scales.size, span), scales.slop, scales.margin)
    return reduce(points, count, scales), min(clearance, nearest) - b.skin_error


@helper
def _sweep(
    a: Solid,
    b: Solid,
    passage: Passage,
    scales: Scales,
    is_refined: bool,
    points: Rows[Point],
    count: int,
) -> tuple[int, float]:
    """Replaces the balls by the planes that they come near. Gives the least gap too."""
    reach = scales.margin + (0.0 if is_refined else b.skin_error)
    starts, moves, sizes = stack_vecs(_SWEPT), stack_vecs(_SWEPT), stack_vecs(_SWEPT)
    last, mildest, levels = stack_vecs(_SWEPT), stack_vecs(_SWEPT), stack_vecs(_SWEPT)
    centers, fractions, stretches = stack_vecs(_SWEPT), stack_floats(_SWEPT), stack_floats(_SWEPT)
    for k in range(count):
        centers[k] = b.core if b.form == BALL else points[k].center
        radius, move = points[k].radius, move_of(passage, centers[k])
        # It looks a little farther, and so past a seam that it is about to cross.
        further = 2 * (scales.slop * radius) ** 0.5 / (length(move) + 2 * scales.slop)
        stretches[k] = 1 + passage.overrun + min(further, 1.0)
        starts[k], moves[k] = start_of(passage, points[k].center), move * stretches[k]
        sizes[k] = vec(radius, scales.slop, max(radius, scales.size) / 2)
    call_formula(a.probe, count, (starts, moves, sizes, last, mildest, levels, fractions))
    # What sticks out through a thin wall must not pull the rest after it.
    is_whole = b.is_convex and (is_refined or b.skin_error < b.thickness)
    found, nearest, core = 0, 1e300, start_of(passage, b.core)
    for k in range(count):
        center, radius = centers[k], b.thickness if b.form == BALL else sizes[k][0]
        start, move = start_of(passage, center), move_of(passage, center)
        has_hit, nearest = fractions[k] <= 1, min(nearest, levels[k][2])
        for which in range(0 if has_hit else 1, 2):
            normal, level = mildest[k] if which else last[k], levels[k][which]
            gap, closing = dot(normal, start) - level - radius, max(-dot(normal, move), 0.0)
            is_new = not (which and has_hit and dot(normal, last[k]) > SAME_WALL)
            is_new &= not is_whole or dot(normal, core - starts[k]) > -radius
            if not is_new or gap - closing >= reach or found == ROOM - 1:
                continue
            point, along = points[found], (levels[k][3] if which else fractions[k]) * stretches[k]
            point.center, point.radius, point.least_gap = center, radius, gap - closing
            point.fraction = min(gap / closing, 1.0) if gap > scales.slop and closing > 0 else 0.0
            meet_plane(a, b, passage.horizon, normal, level, along, point)
            if radius > sizes[k][0]:  # a ball's seed, which may only add a wall
                for other in points[:found]:
                    is_new &= dot(other.normal, point.normal) < SAME_WALL
            elif point.gap < 0:  # behind a plane that it meets only later
                point.gap = max(point.gap, levels[k][2])
            found += is_new
    return found, nearest
