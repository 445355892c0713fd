"""Contacts between any two shapes: the balls of b's skin against the field of a.

All balls are swept. The most promising ones then roll inside b toward a, so the contacts are those
of the true shapes, and not of the skin. The last contacts join in as seeds.
"""

import math
from typing import NamedTuple

from ..kernels.calls import run
from ..kernels.compiling import helper
from ..kernels.records import Record, Rows
from ..kernels.vector import (
    Mat,
    Vec,
    axis,
    cross,
    dot,
    length,
    most,
    spare_floats,
    spare_vecs,
    splat,
    transposed,
    vec,
)
from .contacts import Lever
from .motion import rotation
from .points import ROOM, Point, Scales, choose, reduce
from .state import BALL, Pace, Solid, clamp, to_local, to_world, unit

MOST_BALLS = 192
_SWEPT = MOST_BALLS + 8
_ROLLED, _ROLLS = 8, 5


class Ball(Record):
    center: Vec
    radius: float


class _Passage(NamedTuple):
    """From b's space into a's: now, and at the horizon."""

    axes: Mat
    origin: Vec
    last_axes: Mat
    last_origin: Vec
    overrun: float  # the share of the horizon by which the solver looks past it


@helper
def _passage(a: Solid, b: Solid, pace: Pace) -> _Passage:
    horizon = pace.horizon
    of_a, of_b = rotation(a.spin * horizon) @ a.axes, rotation(b.spin * horizon) @ b.axes
    apart = b.position - a.position + (b.velocity - a.velocity) * horizon
    return _Passage(
        transposed(a.axes) @ b.axes,
        to_local(a, to_world(b, splat(0))),
        transposed(of_a) @ of_b,
        (apart - of_b @ b.center) @ of_a + a.center,
        1.5 * pace.h / horizon,
    )


@helper
def _start(passage: _Passage, center: Vec) -> Vec:
    return passage.axes @ center + passage.origin


@helper
def _move(passage: _Passage, center: Vec) -> Vec:
    return passage.last_axes @ center + passage.last_origin - _start(passage, center)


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
    passage, count, clearance = _passage(a, b, pace), 0, 1e300
    reach = scales.margin + b.skin_error
    for ball in skin[b.skin_start : b.skin_start + b.skin_count]:
        beyond = most(abs(_start(passage, ball.center) - a.box_center) - a.box_half, splat(0))
        gap = length(beyond) - ball.radius
        if gap < reach + length(_move(passage, ball.center)):
            points[count].center, points[count].radius, count = ball.center, ball.radius, count + 1
        else:
            clearance = min(clearance, gap)
    for seed in seeds:
        points[count].center, points[count].radius, count = seed.anchor, seed.level, count + 1
    count, nearest = _sweep(a, b, passage, scales, reach, points, count)
    if count and b.form != BALL:
        count = choose(points, count, _ROLLED, scales, scales.slop + b.skin_error / 2)
        _roll(a, b, passage, scales.slop, points[:count])
        count, span = _outline_patch(a, b, passage, pace.dim, points, count)
        count, _ = _sweep(a, b, passage, scales, scales.margin, points, count)
        if span:
            scales = Scales(min(scales.size, span), scales.slop, scales.margin)
        _allow_for_turning(a, b, pace.horizon * (1 + passage.overrun), scales.slop, points[:count])
    elif b.form == BALL:  # a smaller ball on each side will find that wall again in a corner
        for point in points[:count]:
            point.center = b.core - point.normal @ b.axes * (0.3 * b.thickness)
            point.radius = 0.7 * b.thickness
    return reduce(points, count, scales), min(clearance, nearest) - b.skin_error


@helper
def _sweep(
    a: Solid,
    b: Solid,
    passage: _Passage,
    scales: Scales,
    reach: float,
    points: Rows[Point],
    count: int,
) -> tuple[int, float]:
    """Replaces the balls by the planes that they come within `reach` of.

    Gives the least gap too.
    """
    starts, moves, sizes = spare_vecs(_SWEPT), spare_vecs(_SWEPT), spare_vecs(_SWEPT)
    last, mildest, levels = spare_vecs(_SWEPT), spare_vecs(_SWEPT), spare_vecs(_SWEPT)
    centers, fractions = spare_vecs(_SWEPT), spare_floats(_SWEPT)
    for k in range(count):
        centers[k], radius = points[k].center, points[k].radius
        starts[k], move = _start(passage, centers[k]), _move(passage, centers[k])
        # It looks a little farther, and so past a seam that it is about to cross.
        further = 2 * (scales.slop * radius) ** 0.5 / (length(move) + 2 * scales.slop)
        moves[k] = move * (1 + passage.overrun + further)
        sizes[k] = vec(radius, scales.slop, max(radius, scales.size) / 2)
    run(a.probe, count, (starts, moves, sizes, last, mildest, levels, fractions))
    found, nearest = 0, 1e300
    is_whole = b.is_convex and reach < scales.margin + b.thickness
    for k in range(count):
        center, radius, nearest = centers[k], sizes[k][0], min(nearest, levels[k][2])
        if b.form == BALL:
            center, radius = b.core, b.thickness
        for which in range(2):
            normal = mildest[k] if which else last[k]
            is_new = dot(normal, last[k]) < 0.98 or fractions[k] > 1 if which else fractions[k] <= 1
            gap = dot(normal, _start(passage, center)) - levels[k][which] - radius
            if gap < 0:  # behind a plane that it meets only later
                gap = max(gap, levels[k][2] + sizes[k][0] - radius)
            closing = max(-dot(normal, _move(passage, center)), 0.0)
            # What sticks out through a thin wall must not pull the rest after it.
            is_new &= not is_whole or dot(normal, _start(passage, b.core) - starts[k]) > -radius
            if is_new and gap - closing < reach and found < ROOM - 1:
                point, found = points[found], found + 1
                point.center, point.radius, point.normal = center, radius, a.axes @ normal
                point.gap, point.least_gap = gap, gap - closing
                point.fraction = (
                    clamp(gap / (closing + 1e-300), 0.0, 1.0 * (closing > 0))
                    if gap > scales.slop
                    else 0.0
                )
                point.on_b = to_world(b, center) - point.normal * radius
                point.on_a = point.on_b + a.axes @ _move(passage, center) * point.fraction
    return found, nearest


@helper
def _roll(a: Solid, b: Solid, passage: _Passage, slop: float, points: Rows[Point]) -> None:
    """Projected gradient descent, in which each ball stays near where it began."""
    trials, starts, still, sizes = (
        spare_vecs(_ROLLED),
        spare_vecs(_ROLLED),
        spare_vecs(_ROLLED),
        spare_vecs(_ROLLED),
    )
    homes, shifts, downhill = spare_vecs(_ROLLED), spare_vecs(_ROLLED), spare_vecs(_ROLLED)
    normals, levels = spare_vecs(_ROLLED), spare_vecs(_ROLLED)
    radii, fitting, steps, gaps = (
        spare_floats(_ROLLED),
        spare_floats(_ROLLED),
        spare_floats(_ROLLED),
        spare_floats(_ROLLED),
    )
    ranges, unused, count = spare_floats(_ROLLED), spare_floats(_ROLLED), len(points)
    for k, point in enumerate(points):
        homes[k] = trials[k] = point.center
        radii[k] = fitting[k] = point.radius
        shifts[k], still[k] = _move(passage, point.center) * point.fraction, splat(0)
        ranges[k], gaps[k] = 2 * (point.radius + b.skin_error), 1e300
    for roll in range(2 * _ROLLS):
        # Halfway, each tries the smallest ball, which reaches further into an edge or a corner.
        sharpens = roll == _ROLLS
        if roll:
            for k, point in enumerate(points):
                reach = point.radius + b.skin_error if sharpens else steps[k]
                starts[k], radii[k] = (
                    point.center + downhill[k] * reach,
                    b.skin_finest if sharpens else point.radius,
                )
            run(b.inscribe, count, (starts, radii, trials, fitting))
        for k in range(count):
            starts[k], sizes[k] = (
                _start(passage, trials[k]) + shifts[k],
                vec(radii[k] + b.skin_error, 1e-9, 0),
            )
        run(a.probe, count, (starts, still, sizes, normals, normals, levels, unused))
        has_gained = False
        for k, point in enumerate(points):
            gap = levels[k][2] + sizes[k][0] - fitting[k]
            is_fit = length(trials[k] - homes[k]) <= ranges[k] and fitting[k] > radii[k] / 2
            # The best step is the radius of a's curvature, which the last one has measured.
            way = -(normals[k] @ passage.axes)
            bend = length(way - downhill[k]) / (length(trials[k] - point.center) + 1e-300)
            step = 1 / (bend + 0.05 / b.reach)
            if not roll or (is_fit and gap < gaps[k] - (slop / 2 if sharpens else 0.0)):
                point.center, point.radius, gaps[k], has_gained = trials[k], fitting[k], gap, True
                point.gap, point.normal, downhill[k] = gap, a.axes @ normals[k], way
                steps[k] = point.radius + max(gap, 0.0) if sharpens or not roll else step
            elif not sharpens:
                steps[k] = min(step, 0.15 * steps[k])
        if sharpens and not has_gained:
            break


@helper
def _outline_patch(
    a: Solid, b: Solid, passage: _Passage, dim: int, points: Rows[Point], count: int
) -> tuple[int, float]:
    """Adds balls where the patch around the deepest point ends at an edge of a.

    The skin knows only the edges of b, and a tray would tip off a post. Gives the new count, and
    how far those balls reach.
    """
    trials, centers, starts = spare_vecs(_ROLLED), spare_vecs(_ROLLED), spare_vecs(_ROLLED)
    still, sizes = spare_vecs(_ROLLED), spare_vecs(_ROLLED)
    normals, levels = spare_vecs(_ROLLED), spare_vecs(_ROLLED)
    radii, fitting, unused = spare_floats(_ROLLED), spare_floats(_ROLLED), spare_floats(_ROLLED)
    best = 0
    for k in range(count):
        best = k if points[k].gap < points[best].gap else best
    deepest, radius, ways, span = points[best], max(b.skin_finest, points[best].radius / 2, b.thickness / 5), 4 * (dim - 1), 0.0
    up, shift = deepest.normal @ b.axes, _move(passage, deepest.center) * deepest.fraction
    home = deepest.center - up * (deepest.radius - radius)
    # The first way leads toward the centre of mass, over which it would tip.
    across = unit(cross(up, b.center - home + vec(1e-6, 2e-6, 3e-6) * radius)) if dim == 3 else axis(2)
    along = cross(across, up)
    for k in range(ways):
        angle = k * math.pi / 4 if dim == 3 else k // 2 * math.pi
        way = along * math.cos(angle) + across * (math.sin(angle) * (dim - 2))
        trials[k] = home + way * ((b.thickness + 2 * b.skin_error) / (4 if k & 1 else 1))
        radii[k], still[k], sizes[k] = radius, splat(0), vec(radius, 1e-9, 0)
    for has_returned in (False, True):
        run(b.inscribe, ways, (trials, radii, centers, fitting))
        for k in range(ways):
            starts[k] = _start(passage, centers[k]) + shift
        run(a.probe, ways, (starts, still, sizes, normals, normals, levels, unused))
        tried, ways = ways, 0
        for k in range(tried):
            normal, apart = normals[k] @ passage.axes, length(centers[k] - home)
            is_on_patch = dot(normal, up) > 0.995 and levels[k][2] - deepest.gap < 0.05 * apart
            if not (has_returned or is_on_patch):
                on_edge = centers[k] - normal * (levels[k][2] + radius) + up * radius
                trials[ways], ways = home + (on_edge - home) * 0.98, ways + 1
            elif has_returned and is_on_patch and fitting[k] > b.skin_finest and apart > b.skin_finest:
                points[count].center, points[count].radius = centers[k], fitting[k]
                count, span = count + 1, max(span, apart)
    return count, span


@helper
def _allow_for_turning(a: Solid, b: Solid, time: float, slop: float, points: Rows[Point]) -> None:
    """Puts each point where b's spin makes it the deepest, or as deep as it gets.

    The solver moves points along tangents, on which one ahead on a wheel would strike the ground.
    """
    spin = b.spin if length(b.spin) < length(b.spin - a.spin) else b.spin - a.spin
    pole, floor = unit(spin), 1e300
    for point in points:
        floor = min(floor, point.gap - slop / 2)
    for point in points:
        arm = to_world(b, point.center) - b.position
        sideways = cross(pole, arm)
        falling, below = -dot(sideways, point.normal), dot(cross(pole, sideways), point.normal)
        if falling > 0:
            swing = (falling**2 + below**2) ** 0.5
            short = math.acos(clamp((below + point.gap - floor) / swing, -1.0, 1.0))
            angle = clamp(math.atan2(falling, below) - short, 0.0, length(spin) * time)
            turned = rotation(pole * angle) @ arm
            point.on_b += turned - arm
            point.on_a = point.on_b + (b.velocity - a.velocity) * (time * point.fraction)
            point.gap += dot(turned - arm - cross(pole, turned) * angle, point.normal)
