"""Candidates for the contacts between two solids, and the choice among them."""

from typing import NamedTuple

from ...kernels import Record, Rows, Vec, clamp, dot, helper, length, splat
from ..storage.records import SAME_WALL

ROOM = 512
POINTS = 4  # that a pair keeps


class Point(Record):
    on_a: Vec  # in the world
    on_b: Vec
    normal: Vec
    center: Vec  # of the ball that touches, in b's space
    radius: float
    gap: float
    least_gap: float  # up to the horizon
    fraction: float  # of the horizon, at which it comes nearest
    score: float


class Scales(NamedTuple):
    size: float  # the thinner one's thickness
    slop: float  # an overlap that does not matter
    margin: float  # a gap that could close


@helper
def _novelty(point: Point, a: Point, b: Point, scales: Scales) -> float:
    """How far it is from the support that two others give between them."""
    way = b.on_b - a.on_b
    t = clamp(dot(point.on_b - a.on_b, way) / (dot(way, way) + 1e-300), 0.0, 1.0)
    if a.least_gap + (b.least_gap - a.least_gap) * t > max(point.least_gap, 0.0) + scales.slop:
        t = 0.0
    turn = length(point.normal - a.normal) * (1 - t) + length(point.normal - b.normal) * t
    return length(point.on_b - a.on_b - way * t) + scales.size * turn


@helper
def choose(points: Rows[Point], count: int, most: int, scales: Scales, tolerance: float) -> int:
    """Brings the deepest to the front, then those that widen the support most. Gives how many."""
    floor, middle = 1e300, splat(0)
    for point in points[:count]:
        floor, middle, point.score = min(floor, point.least_gap), middle + point.on_b / count, 1e300
    best, farthest = 0, -1.0
    for k, point in enumerate(points[:count]):  # of those that are about as deep, an outer one
        if point.least_gap <= floor + scales.slop / 4 and length(point.on_b - middle) > farthest:
            best, farthest = k, length(point.on_b - middle)
    floor = max(floor, 0.0)
    for chosen in range(min(most, count)):
        for k in range(chosen, count):  # on a round side, only the lowest point is a true one
            apart = length(points[k].on_b - points[best].on_b)
            is_near = (
                apart < scales.size / 2 and dot(points[k].normal, points[best].normal) > SAME_WALL
            )
            if is_near and points[k].gap < points[best].gap - 0.003 * apart:
                best = k
        points[ROOM - 1] = points[chosen]
        points[chosen] = points[best]
        points[best] = points[ROOM - 1]
        last, best, highest = points[chosen], -1, 0.0
        for k in range(chosen + 1, count):
            point = points[k]
            for other in points[: chosen + 1]:
                point.score = min(point.score, _novelty(point, last, other, scales))
            worth = point.score / (1 + (max(point.least_gap - floor, 0.0) / tolerance) ** 2)
            if worth > highest and point.score > 0.2 * scales.size:
                best, highest = k, worth
        if best < 0:
            return chosen + 1
    return min(most, count)


@helper
def reduce(points: Rows[Point], count: int, scales: Scales) -> int:
    return choose(points, count, POINTS, scales, 4 * scales.slop) if count > 1 else count
