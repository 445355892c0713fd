"""Matches the outlines of two profiles point by point, which gives a loft its cage.

Convex loops are matched where their normals agree, as the Minkowski sum does. Others are matched by
dynamic time warping, on position and normal. Points in the plane are complex numbers here, and a
*match* is an array with a row (x, y) for each vertex of a loop of the cage.
"""

import math
from typing import NamedTuple

import numpy as np

from ..fields.analysis.normals import linearization
from ..fields.field import Field
from ..kernels import Array
from ..lang.aliases import FloatArray
from ..lang.inputs import Settings
from .exporting import to_outlines
from .surface_search import EmptyShapeError

_MAX_LOOPS = 64  # of one kind. Every point of a loft reads the whole cage, so it must stay small
_TOLERANCE = 1e-3  # of a loop's size: how far the cage may lie from the outline
_ANGLE_DIGITS = 6  # normals that agree to so many decimals of a radian are parallel
_CONCAVE_TURN = 0.02  # radians; a loop that turns back by less in all is convex but for rounding
_SAMPLES = 256  # of each loop, for time warping
_SMOOTHING = 2.5  # samples; the width of the Gaussian that evens out the warping path's steps
_NORMAL_WEIGHT = 0.25  # a normal that is a radian off costs as much as half a radius of distance
_STALL_COST = 0.05  # of moving along only one loop, so that the path is even where nothing decides
_HEIGHTS = np.linspace(0, 1, 9)[1:-1, None]  # at which the cage must not cross itself


class Outline(NamedTuple):
    """A loop that runs counter-clockwise. It lists both ends of each edge."""

    points: Array
    angles: Array  # of the normals, without jumps of a whole turn
    is_hole: bool

    @property
    def center(self) -> complex:
        return _center_and_size(self.points)[0]

    @property
    def size(self) -> float:
        return _center_and_size(self.points)[1]

    @property
    def turns(self) -> Array:
        return np.diff(self.angles, append=self.angles[0] + math.tau)

    @property
    def is_convex(self) -> bool:
        return bool((np.maximum.accumulate(self.angles) - self.angles).max() < _CONCAVE_TURN)


def cage_between(a: Field, b: Field, settings: Settings) -> FloatArray:
    """Two rows (x, y - x) for each edge of the cage, with the inside on the edge's left.

    It follows as many loops as can be matched without a crossing, and failing that the boxes.
    """
    first, second = _outlines(a, a.own(settings)), _outlines(b, b.own(settings))
    if not first or not second:
        return _edges([np.zeros((1, 2), complex)])
    ours, theirs = (np.concatenate([each.points for each in side]) for side in (first, second))
    boxes = np.stack([_box(ours), _box(theirs)], axis=1)
    if _is_copy(ours, theirs, b, settings) and _is_copy(theirs, ours, a, settings):
        return _edges([boxes])
    pairs = _paired(first, second, boxes)
    matches = [_match(*pair) for pair in pairs]
    outer = [match for match, pair in zip(matches, pairs, strict=True) if not pair[0].is_hole]
    return _edges(next((each for each in (matches, outer) if each and _is_simple(each)), [boxes]))


def _complex(points: FloatArray) -> Array:
    return points @ (1, 1j)


def _real(points: Array) -> FloatArray:
    return np.stack([points.real, points.imag], axis=-1)


def _box(points: Array) -> Array:
    x, y = points.real, points.imag
    return np.array([x.min(), x.max()])[[0, 1, 1, 0]] + 1j * np.repeat([y.min(), y.max()], 2)


def _center_and_size(points: Array) -> tuple[complex, float]:
    lo, _, hi, _ = _box(points)
    return (lo + hi) / 2, abs(hi - lo)


def _cross(a: Array, b: Array) -> Array:
    return (a.conj() * b).imag


def _edges(matches: list[Array]) -> FloatArray:
    x, y = np.concatenate([np.roll(np.repeat(each, 2, axis=0), -1, axis=0) for each in matches]).T
    return np.hstack([_real(x), _real(y - x)])


def _outlines(field: Field, settings: Settings) -> list[Outline]:
    box = field.bounds(settings)
    if not box.is_finite:
        return []
    try:
        loops = to_outlines(field, settings, None, None)
    except EmptyShapeError:  # a point or a line, as at the tip of a cone: take its hull
        angles = np.linspace(0, math.tau, _SAMPLES, endpoint=False)
        around = box.center + _real(np.exp(1j * angles)) * 1e3 * box.radius
        gaps, normals = _gaps_and_normals(field, settings, _complex(around))
        hull = (around - gaps[:, None] * _real(normals)).clip(box.lo, box.hi)
        return [Outline(_complex(hull), angles, False)]
    return [_outline(field, settings, _complex(each)) for each in loops]


def _gaps_and_normals(field: Field, settings: Settings, points: Array) -> tuple[Array, Array]:
    """The distance to the outline, to first order, and the direction away from it."""
    value, normal, slope = field.query(linearization)(
        _real(points), params=settings, backend="native"
    )
    return value / np.where(slope > 0, slope, 1), _complex(normal)


def _outline(field: Field, settings: Settings, loop: Array) -> Outline:
    is_hole = bool(_cross(loop - loop[0], np.roll(loop, -1) - loop[0]).sum() < 0)
    loop = loop[::-1] if is_hole else loop
    edges = (np.roll(loop, -1) - loop)[:, None]
    # The field's normals, taken just short of any corner, tell a curve from a straight edge.
    _, normals = _gaps_and_normals(field, settings, loop[:, None] + edges * (0.02, 0.98))
    chords = np.unwrap(np.angle(edges * -1j), axis=0)
    bends = np.angle(normals * (-1 if is_hole else 1) / (edges * -1j))
    corners = np.diff(chords[:, 0], append=chords[0] + math.tau)
    limits = np.stack([-np.roll(corners, 1), corners], axis=1)  # the chords of its neighbours
    angles = chords + bends.clip(np.minimum(limits, 0), np.maximum(limits, 0))
    return Outline(np.roll(np.repeat(loop, 2), -1), angles.ravel(), is_hole)


def _is_copy(points: Array, others: Array, field: Field, settings: Settings) -> bool:
    """Whether the points, moved and scaled to the box of the others, lie on the field's outline."""
    (center, size), (target, target_size) = _center_and_size(points), _center_and_size(others)
    if not size or not target_size:
        return True
    middles = (points[::2] + points[1::2]) / 2
    moved = (np.concatenate([points[::2], middles]) - center) * (target_size / size) + target
    gaps, _ = _gaps_and_normals(field, field.own(settings), moved)
    return bool(abs(gaps).max() < _TOLERANCE * target_size / 4)


def _paired(
    first: list[Outline], second: list[Outline], boxes: Array
) -> list[tuple[Outline, Outline]]:
    """Pairs off the outer loops, and then the holes, as long as both profiles have as many."""
    pairs = []
    for is_hole in (False, True):
        sides = [[each for each in side if each.is_hole == is_hole] for side in (first, second)]
        if len(sides[0]) != len(sides[1]) or not 0 < len(sides[0]) <= _MAX_LOOPS:
            break
        ours, theirs = (
            np.array([(each.center - center, each.size / 2) for each in side]) / size
            for side, (center, size) in zip(sides, map(_center_and_size, boxes.T), strict=True)
        )
        costs = np.linalg.norm(ours[:, None] - theirs, axis=-1)
        for _ in ours:
            i, j = divmod(int(costs.argmin()), len(ours))
            costs[i], costs[:, j] = np.inf, np.inf
            pairs.append((sides[0][i], sides[1][j]))
    return pairs


def _match(a: Outline, b: Outline) -> Array:
    match = _by_normals(a, b) if a.is_convex and b.is_convex else _by_time_warping(a, b)
    sizes = np.maximum([a.size, b.size], _TOLERANCE * max(a.size, b.size))
    match = match[_simplified((match - match[0]) / sizes)]
    return match[::-1] if a.is_hole else match


def _by_normals(a: Outline, b: Outline) -> Array:
    """For each normal that either has, the first and the last point of each that has it."""
    knots = []
    for each in (a, b):
        angles = np.minimum(np.maximum.accumulate(each.angles), each.angles[0] + math.tau)
        angles = angles - angles[0] // math.tau * math.tau + math.tau * np.arange(-2, 2)[:, None]
        knots.append((angles.ravel().round(_ANGLE_DIGITS), np.tile(each.points, 4)))
    normals = np.union1d(knots[0][0], knots[1][0])
    normals = normals[(normals >= 0) & (normals < round(math.tau, _ANGLE_DIGITS))]
    sides = (normals[:, None] + np.array([-1e-3, 1e-3]) * 10.0**-_ANGLE_DIGITS).ravel()
    return np.stack([np.interp(sides, *each) for each in knots], axis=1)


def _by_time_warping(a: Outline, b: Outline) -> Array:
    """The cheapest way to walk around both loops without going back on either.

    Half of the samples are spread by length and half by turning, so that a corner gets several.
    """
    clocks, features = [], []
    samples = np.arange(_SAMPLES) / _SAMPLES
    for each in (a, b):
        lengths, turns = abs(np.roll(each.points, -1) - each.points), abs(each.turns)
        steps = (lengths / lengths.sum() + turns / turns.sum()) / 2
        clock = np.cumsum([0, *steps])
        closed = np.append(each.points, each.points[0])
        places = (np.interp(samples, clock, closed) - each.center) / (each.size / 2)
        angles = np.interp(samples, clock, [*each.angles, each.angles[0] + math.tau])
        clocks.append((clock, closed))
        features.append(np.stack([places, _NORMAL_WEIGHT**0.5 * np.exp(1j * angles)], axis=1))
    costs = (abs(features[0][:, None] - features[1]) ** 2).sum(axis=-1)
    index = np.arange(_SAMPLES)
    diagonals = costs[index, (index + index[:, None]) % _SAMPLES]
    lead = diagonals.sum(axis=1).argmin()
    start = np.array([0, lead]) + diagonals[lead].argmin()
    path = _cheapest_path(np.pad(np.roll(costs, -start, axis=(0, 1)), (0, 1), "wrap"))
    # As a function of the progress on both, the lead of one over the other is periodic.
    progress = np.arange(2 * _SAMPLES)
    leads = np.interp(progress, path.sum(axis=1), path[:, 1] - path[:, 0])
    gaussian = np.exp(-2 * (math.tau * _SMOOTHING * np.fft.rfftfreq(len(leads))) ** 2)
    leads = np.fft.irfft(np.fft.rfft(leads) * gaussian)
    times = (np.stack([progress - leads, progress + leads]) / 2 + start[:, None]) / _SAMPLES
    # Every vertex of either loop becomes one of the match.
    moments = np.unique(
        [
            np.interp((clock - time[0]) % 1, [*time - time[0], 1], [*progress, len(progress)])
            for (each, _), time in zip(clocks, times, strict=True)
            for clock in each
        ]
    )
    return np.stack(
        [
            np.interp(np.interp(moments, [*progress, len(progress)], [*time, time[0] + 1]) % 1, *at)
            for at, time in zip(clocks, times, strict=True)
        ],
        axis=1,
    )


def _cheapest_path(costs: FloatArray) -> Array:
    """The cells of the cheapest path between opposite corners, by steps right, down or both."""
    stalled = costs + _STALL_COST
    totals = np.full((len(costs) + 1, len(costs) + 1), np.inf)
    totals[0, 0] = 0
    for row, sums in enumerate(stalled.cumsum(axis=1)):
        entered = np.minimum(totals[row, :-1] + 2 * costs[row], totals[row, 1:] + stalled[row])
        totals[row + 1, 1:] = np.minimum.accumulate(entered - sums) + sums
    path = [(len(costs) - 1, len(costs) - 1)]
    while path[-1] != (0, 0):
        i, j = path[-1]
        choices = {
            (i - 1, j - 1): totals[i, j] + 2 * costs[i, j],
            (i - 1, j): totals[i, j + 1] + stalled[i, j],
            (i, j - 1): totals[i + 1, j] + stalled[i, j],
        }
        path.append(min(choices, key=choices.__getitem__))
    return np.array(path[::-1])


def _simplified(match: Array) -> Array:
    """The indices of the vertices that Douglas and Peucker's method keeps of a closed loop."""
    points = _real(match).reshape(-1, 4)
    first = int(np.linalg.norm(points - points.mean(axis=0), axis=1).argmax())  # surely a corner
    points = np.roll(points, -first, axis=0)[[*range(len(points)), 0]]
    kept, pending = [0], [(0, len(match))]
    while pending:
        start, end = pending.pop()
        offsets, chord = points[start:end] - points[start], points[end] - points[start]
        along = (offsets @ chord / (chord @ chord or 1)).clip(0, 1)
        gaps = np.linalg.norm(offsets - along[:, None] * chord, axis=1)
        if gaps.max() > _TOLERANCE:
            kept.append(start + int(gaps.argmax()))
            pending += [(start, kept[-1]), (kept[-1], end)]
    return (np.sort(kept) + first) % len(match)


def _is_simple(matches: list[Array]) -> bool:
    """Whether no two edges of the cage cross between the ends."""
    x, y = np.concatenate(matches).T
    next_x, next_y = np.concatenate([np.roll(each, -1, axis=0) for each in matches]).T
    for starts, ends in zip(
        x + _HEIGHTS * (y - x), next_x + _HEIGHTS * (next_y - next_x), strict=True
    ):
        edges = (ends - starts)[:, None]
        sides = [_cross(edges, each - starts[:, None]) for each in (starts, ends)]
        straddles = sides[0] * sides[1] < -((1e-6 * abs(edges) * abs(edges.T)) ** 2)
        if (straddles & straddles.T).any():
            return False
    return True
