"""From the balls of b's skin to the contacts of the true shapes."""

import math
from typing import NamedTuple

from ...kernels import (
    Rows,
    Vec,
    axis,
    call_formula,
    cross,
    dot,
    helper,
    length,
    splat,
    stack_floats,
    stack_vecs,
    unit_or_up,
    vec,
)
from ..storage.records import SAME_WALL, Solid, to_world
from .reduction import Point
from .speculative import Passage, move_of, start_of

ROLLED = 8
_ROLLS = 5


class Trials(NamedTuple):
    """Balls in b's space, and what a's field says of them."""

    wanted: Rows[Vec]
    centers: Rows[Vec]  # once they fit
    places: Rows[Vec]  # in a's space
    normals: Rows[Vec]  # of a, there
    radii: Rows[float]
    fitting: Rows[float]
    distances: Rows[float]


@helper
def _fit(b: Solid, trials: Trials, count: int) -> None:
    call_formula(b.inscribe, count, (trials.wanted, trials.radii, trials.centers, trials.fitting))


@helper
def _measure(a: Solid, trials: Trials, count: int, margin: float) -> None:
    """Exactly, if a is within about this margin of the ball."""
    still, sizes, levels = stack_vecs(ROLLED), stack_vecs(ROLLED), stack_vecs(ROLLED)
    for k in range(count):
        still[k], sizes[k] = splat(0), vec(trials.radii[k] + margin, 1e-9, 0)
    normals, distances = trials.normals, trials.distances
    call_formula(a.probe, count, (trials.places, still, sizes, normals, normals, levels, distances))
    for k in range(count):
        distances[k] = levels[k][2] + sizes[k][0]


@helper
def roll(
    a: Solid, b: Solid, passage: Passage, trials: Trials, slop: float, points: Rows[Point]
) -> None:
    """Projected gradient descent, in which each ball stays near where it began."""
    homes, shifts = stack_vecs(ROLLED), stack_vecs(ROLLED)
    downhill, steps, ranges = stack_vecs(ROLLED), stack_floats(ROLLED), stack_floats(ROLLED)
    for k, point in enumerate(points):
        homes[k] = trials.centers[k] = point.center
        trials.radii[k] = trials.fitting[k] = point.radius
        shifts[k] = move_of(passage, point.center) * point.fraction
        ranges[k], downhill[k] = 2 * (point.radius + b.skin_error), splat(0)
    for turn in range(2 * _ROLLS):
        # Halfway, each tries the smallest ball, which reaches further into an edge or a corner.
        sharpens, has_gained = turn == _ROLLS, False
        if turn:
            for k, point in enumerate(points):
                step = point.radius + b.skin_error if sharpens else steps[k]
                trials.wanted[k] = point.center + downhill[k] * step
                trials.radii[k] = b.skin_finest if sharpens else point.radius
            _fit(b, trials, len(points))
        for k in range(len(points)):
            trials.places[k] = start_of(passage, trials.centers[k]) + shifts[k]
        _measure(a, trials, len(points), b.skin_error)
        for k, point in enumerate(points):
            center, radius = trials.centers[k], trials.fitting[k]
            gap, way = trials.distances[k] - radius, -(trials.normals[k] @ passage.axes)
            is_fit = length(center - homes[k]) <= ranges[k] and radius > trials.radii[k] / 2
            # The best step is the radius of a's curvature, which the last one has measured.
            bend = length(way - downhill[k]) / (length(center - point.center) + 1e-300)
            step = 1 / (bend + 0.05 / b.reach)
            if not turn or (is_fit and gap < point.gap - (slop / 2 if sharpens else 0.0)):
                point.center, point.radius, point.gap = center, radius, gap
                point.normal, downhill[k], has_gained = a.axes @ trials.normals[k], way, True
                steps[k] = radius + max(gap, 0.0) if sharpens or not turn else step
            elif not sharpens:
                steps[k] = min(step, 0.15 * steps[k])
        if sharpens and not has_gained:
            break


@helper
def outline_patch(
    a: Solid, b: Solid, passage: Passage, trials: Trials, dim: int, points: Rows[Point], count: int
) -> tuple[int, float]:
    """Adds balls where the patch around the deepest point ends at an edge of a.

    The skin knows only the edges of b, and a tray would tip off a post. Gives the new count, and
    how far those balls reach.
    """
    best = 0
    for k in range(count):
        best = k if points[k].gap < points[best].gap else best
    deepest, ways, span = points[best], 4 * (dim - 1), 0.0
    radius = max(b.skin_finest, deepest.radius / 2, b.thickness / 5)
    up, shift = deepest.normal @ b.axes, move_of(passage, deepest.center) * deepest.fraction
    home = deepest.center - up * (deepest.radius - radius)
    # The first way leads toward the centre of mass, over which it would tip.
    toward = b.center - home + vec(1e-6, 2e-6, 3e-6) * radius
    across = unit_or_up(cross(up, toward)) if dim == 3 else axis(2)
    for k in range(ways):
        angle = k * math.pi / 4 if dim == 3 else k // 2 * math.pi
        way = cross(across, up) * math.cos(angle) + across * (math.sin(angle) * (dim - 2))
        trials.wanted[k] = home + way * ((b.thickness + 2 * b.skin_error) / (4 if k & 1 else 1))
        trials.radii[k] = radius
    for has_returned in (False, True):
        _fit(b, trials, ways)
        for k in range(ways):
            trials.places[k] = start_of(passage, trials.centers[k]) + shift
        _measure(a, trials, ways, 0.0)
        tried, ways = ways, 0
        for k in range(tried):
            center, normal = trials.centers[k], trials.normals[k] @ passage.axes
            apart, rise = length(center - home), trials.distances[k] - radius - deepest.gap
            is_on_patch = dot(normal, up) > 0.995 and rise < 0.05 * apart
            if not (has_returned or is_on_patch):
                on_edge = center - normal * trials.distances[k] + up * radius
                trials.wanted[ways], ways = home + (on_edge - home) * 0.98, ways + 1
            elif has_returned and is_on_patch and min(trials.fitting[k], apart) > b.skin_finest:
                points[count].center, points[count].radius = center, trials.fitting[k]
                count, span = count + 1, max(span, apart)
    return count, span


@helper
def follow_hollows(
    a: Solid, b: Solid, passage: Passage, trials: Trials, slop: float, points: Rows[Point]
) -> None:
    """Swaps tangents of a bowl for chords.

    A ball would sink in, and gain height by the push out.
    """
    move = (b.velocity - a.velocity) * passage.horizon
    for point in points if length(move) > slop else points[:0]:
        if point.gap > 2 * slop:
            continue
        here, ahead = start_of(passage, point.center), move @ a.axes
        trials.places[0], trials.places[1] = here, here + ahead
        trials.radii[0] = trials.radii[1] = point.radius
        _measure(a, trials, 2, 0.0)
        first, last = trials.normals[0], trials.normals[1]
        normal = a.axes @ unit_or_up(first + last)
        is_one_wall = min(dot(first, last), dot(normal, point.normal)) > SAME_WALL
        if is_one_wall and dot(first - last, ahead) > 1e-4 * slop:
            point.normal, point.gap = normal, trials.distances[0] - point.radius
            arm = to_world(b, point.center) - a.axes @ first * point.radius - b.position
            point.on_b = b.position + arm + cross(cross(a.axes @ first, normal), arm)  # it rolls
            point.on_a = point.on_b + move / 2
