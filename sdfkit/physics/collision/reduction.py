"""Manifold reduction: of many candidate points between two bodies, keeps the few that matter."""

from typing import NamedTuple

from ...kernels import (
    Record,
    Rows,
    Vec,
    clamp,
    cross,
    dot,
    helper,
    length,
    projection_factor,
    splat,
    subroutine,
)
from ..storage.contacts import SAME_SURFACE
from ..storage.manifolds import MAX_MANIFOLD_POINTS

MAX_CANDIDATES = 511  # an array of candidates has one more row, which is for swapping

_LEVEL = 0.003  # a slope between two points, below which they lie on a flat side
_LEAST_GAIN = 0.2  # of the size. Points that are closer together only slow the passes down
_SURPRISE_WORTH = 0.5  # of a point that touches, for one that a surprise could bring into touch
_HALF_WORTH = 4.0  # slops: a point that is so much less deep than the deepest counts half


class ManifoldPoint(Record):
    on_a: Vec  # in the world
    on_b: Vec
    normal: Vec  # from a to b
    center: Vec  # of the sphere in b that makes the contact, in b's local space
    radius: float
    separation: float
    min_separation: float  # from now to the horizon
    impact_fraction: float  # of the horizon, at which the two would touch; 0 if they do now
    is_lowest: int  # whether no sphere of b near it would be deeper, at the lead
    drift: float  # see `ContactPoint`
    curving: float
    turn: float  # of b, from the lead to when its normal was taken
    score: float  # how much it would widen the support polygon of the points chosen so far


class Tolerances(NamedTuple):
    """The lengths that the narrow phase measures a pair by."""

    size: float  # the smaller of the two inner radii
    slop: float  # an overlap that does not matter
    margin: float  # the speculative distance: a gap that could close before the horizon
    fall: float  # the part of that which comes from gravity
    surprise: float  # and that from one of the two being stopped


@helper
def _support_gain(
    point: ManifoldPoint, a: ManifoldPoint, b: ManifoldPoint, tolerances: Tolerances
) -> float:
    """How far a point is from the segment between two others, in position and in normal."""
    edge = b.on_b - a.on_b
    t = clamp(projection_factor(point.on_b - a.on_b, edge), 0.0, 1.0)
    between = a.min_separation + (b.min_separation - a.min_separation) * t
    if between > max(point.min_separation, 0.0) + tolerances.slop:
        t = 0.0  # the segment is not in contact there, so only its first end counts
    turn = length(point.normal - a.normal) * (1 - t) + length(point.normal - b.normal) * t
    return length(point.on_b - a.on_b - edge * t) + tolerances.size * turn


@helper
def _is_deep(point: ManifoldPoint, lowest: float, slop: float) -> bool:
    """Whether it is about as deep as the deepest. A strict choice would change at every step."""
    return point.min_separation <= lowest + max(slop, -lowest) / 4


@helper
def _weight(height: float, depth_scale: float, tolerances: Tolerances) -> float:
    """How much a point counts that is so far above the deepest."""
    square = max(height, 0.0) ** 2
    if_stopped = _SURPRISE_WORTH / (1 + square / (depth_scale + tolerances.surprise) ** 2)
    return max(1 / (1 + square / depth_scale**2), if_stopped)


@helper
def _is_lower_nearby(
    point: ManifoldPoint, other: ManifoldPoint, is_outer: bool, tolerances: Tolerances
) -> bool:
    """On a round side, only the lowest point is a true contact.

    A flat side that is tilted has none, and its outer points must stay at its edges.
    """
    apart = length(point.on_b - other.on_b)
    is_near = apart < tolerances.size / 2 and dot(point.normal, other.normal) > SAME_SURFACE
    is_round = point.is_lowest != 0 or not (is_outer and other.separation <= 0)
    preference = (point.is_lowest - other.is_lowest) * tolerances.slop
    is_lower = point.separation < other.separation - _LEVEL * apart + preference
    return is_near and is_round and is_lower


@subroutine
def select_points(
    points: Rows[ManifoldPoint], count: int, limit: int, tolerances: Tolerances, depth_scale: float
) -> int:
    """Moves up to `limit` points to the front, and gives how many.

    The deepest comes first, and then those that widen the support polygon most. A point that is
    `depth_scale` less deep than the deepest counts half.
    """
    lowest, middle = 1e300, splat(0)
    for point in points[:count]:
        lowest, middle = min(lowest, point.min_separation), middle + point.on_b / count
        point.score = 1e300
    best, farthest = 0, -1.0
    for k, point in enumerate(points[:count]):  # of those that are about as deep, an outer one
        if _is_deep(point, lowest, tolerances.slop) and length(point.on_b - middle) > farthest:
            best, farthest = k, length(point.on_b - middle)
    lowest = max(lowest, 0.0)
    for chosen in range(min(limit, count)):
        for k in range(chosen, count):
            if _is_lower_nearby(points[k], points[best], chosen > 0, tolerances):
                best = k
        _swap(points, chosen, best)
        latest, best, highest = points[chosen], -1, 0.0
        for k in range(chosen + 1, count):
            point = points[k]
            if latest.is_lowest and _is_lower_nearby(latest, point, False, tolerances):
                point.score = 0
            for other in points[: chosen + 1]:
                point.score = min(point.score, _support_gain(point, latest, other, tolerances))
            worth = point.score * _weight(point.min_separation - lowest, depth_scale, tolerances)
            if worth > highest and point.score > _LEAST_GAIN * tolerances.size:
                best, highest = k, worth
        if best < 0:
            return chosen + 1
    return min(limit, count)


@helper
def reduce_manifold(points: Rows[ManifoldPoint], count: int, tolerances: Tolerances) -> int:
    if count <= 1:
        return count
    return select_points(
        points, count, MAX_MANIFOLD_POINTS, tolerances, _HALF_WORTH * tolerances.slop
    )


@subroutine
def reduce_polygon(points: Rows[ManifoldPoint], count: int, tolerances: Tolerances) -> int:
    """For more than four corners of a flat patch, which need no search for walls or round sides.

    It keeps the deepest, the farthest from that, and the farthest to each side of those two.
    """
    slop, depth_scale = tolerances.slop, _HALF_WORTH * tolerances.slop
    normal, lowest, middle = points[0].normal, 1e300, splat(0)
    for point in points[:count]:
        lowest, middle = min(lowest, point.min_separation), middle + point.on_b / count
    for point in points[:count]:
        point.score = _weight(point.min_separation - max(lowest, 0.0), depth_scale, tolerances)
    for chosen in range(MAX_MANIFOLD_POINTS):
        first, best, highest = points[0].on_b, chosen, -1e300
        side = cross(normal, points[1].on_b - first) * (1.0 if chosen == 2 else -1.0)
        for k in range(chosen, count):
            offset = points[k].on_b - first
            if chosen == 0:
                worth = length(points[k].on_b - middle) * _is_deep(points[k], lowest, slop)
            else:
                worth = (length(offset) if chosen == 1 else dot(offset, side)) * points[k].score
            if worth > highest:
                best, highest = k, worth
        _swap(points, chosen, best)
    return MAX_MANIFOLD_POINTS


@helper
def _swap(points: Rows[ManifoldPoint], first: int, second: int) -> None:
    points[MAX_CANDIDATES] = points[first]
    points[first] = points[second]
    points[second] = points[MAX_CANDIDATES]
