"""How one solid moves past another up to the horizon, and what their turning does to a contact.

Sweeps follow chords, and the solver follows tangents. Left at that, wheels would have corners.
"""

import math
from typing import NamedTuple

from ...kernels import (
    Mat,
    Rows,
    Vec,
    clamp,
    cross,
    dot,
    helper,
    length,
    rotation_matrix,
    splat,
    transpose,
    unit_or_up,
)
from ..storage.records import Pace, Solid, to_local, to_world, velocity_at
from .reduction import Point


class Passage(NamedTuple):
    """From b's space into a's: now, and at the horizon."""

    axes: Mat
    origin: Vec
    last_axes: Mat
    last_origin: Vec
    horizon: float
    overrun: float  # the share of the horizon by which the solver looks past it


@helper
def passage_of(a: Solid, b: Solid, pace: Pace) -> Passage:
    horizon = pace.horizon
    of_a, of_b = (
        rotation_matrix(a.spin * horizon) @ a.axes,
        rotation_matrix(b.spin * horizon) @ b.axes,
    )
    apart = b.position - a.position + (b.velocity - a.velocity) * horizon
    return Passage(
        transpose(a.axes) @ b.axes,
        to_local(a, to_world(b, splat(0))),
        transpose(of_a) @ of_b,
        (apart - of_b @ b.center) @ of_a + a.center,
        horizon,
        1.5 * pace.h / horizon,
    )


@helper
def start_of(passage: Passage, center: Vec) -> Vec:
    return passage.axes @ center + passage.origin


@helper
def move_of(passage: Passage, center: Vec) -> Vec:
    return passage.last_axes @ center + passage.last_origin - start_of(passage, center)


@helper
def _own_spin(solid: Solid, other: Solid) -> Vec:
    """Seen from the world or from the other, whichever is less."""
    relative = solid.spin - other.spin
    return solid.spin if length(solid.spin) < length(relative) else relative


@helper
def meet_plane(
    a: Solid, b: Solid, horizon: float, normal: Vec, level: float, fraction: float, point: Point
) -> None:
    """With a plane in a's space, as it will lie when the ball is this far along its chord."""
    spin, normal_now = _own_spin(a, b), a.axes @ normal
    turn = min(length(spin) * horizon, 2.0)
    if turn > 1e-3:
        fraction = 0.5 + math.atan((2 * fraction - 1) * math.tan(turn / 2)) / turn
    time = fraction * horizon
    point.normal = rotation_matrix(spin * time) @ normal_now if turn else normal_now
    point.on_b = to_world(b, point.center) - point.normal * point.radius
    point.on_a = point.on_b + (b.velocity - a.velocity) * time
    point.gap = dot(point.normal, point.on_b - a.position) - level + dot(normal, a.center)
    point.gap += dot(point.normal, cross(spin, point.on_a - a.position)) * time


@helper
def allow_for_turning(
    a: Solid, b: Solid, passage: Passage, slop: float, points: Rows[Point]
) -> None:
    """Puts each point where b's spin makes it the deepest, or as deep as it gets."""
    spin = _own_spin(b, a)
    time = passage.horizon * (1 + passage.overrun)
    pole, widest, floor = unit_or_up(spin), length(spin) * time, 1e300
    for point in points:
        floor = min(floor, point.gap - slop / 2)
    for point in points:
        arm = to_world(b, point.center) - b.position
        sideways = cross(pole, arm)
        falling, below = -dot(sideways, point.normal), dot(cross(pole, sideways), point.normal)
        if falling > 0:
            swing = (falling**2 + below**2) ** 0.5
            short = math.acos(clamp((below + point.gap - floor) / swing, -1.0, 1.0))
            angle = clamp(math.atan2(falling, below) - short, 0.0, widest)
            later = rotation_matrix(pole * angle) @ arm
            point.on_b += later - arm
            point.gap += dot(later - arm - cross(pole, later) * angle, point.normal)
        # What its sweep has cleared, such as an edge at a seam, its tangent must clear too.
        parting = velocity_at(b, point.on_b - b.position) - velocity_at(a, point.on_a - a.position)
        closing = -dot(parting, point.normal) * time
        if widest > 1e-3 and closing > slop / 2 and point.least_gap > -slop / 2:
            point.gap = max(point.gap, closing)
