"""Speculative contacts between bodies that turn: how b moves past a, from now to the horizon.

Sphere casts follow the chords of the true arcs, and the solver follows their tangents. Without
the corrections here, a rolling wheel would bump as if it had corners.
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
    subroutine,
    transpose,
    unit_or_up,
)
from ..storage.records import BodyRow, to_local, to_world, velocity_at
from .reduction import ManifoldPoint

# In slops: less travel leaves a contact as it is. One that lags behind feeds a swing, which grows
# until it is some ten times as wide as this.
STILL = 0.01

_SUNK = 1.5  # slops: what a cast allows, and its weight adds. A point that stays above hits nothing
_MAX_SUNK = 5.0  # slops: as deep as the load on a wheel may have pressed it into the tile before
_STRAIGHT = 1e-3  # radians: a shorter arc is its own chord
_OVERRUN = 1.5  # substeps. The last relaxing pass looks one ahead, and the next level may be lower


class PairLookahead(NamedTuple):
    horizon: float  # the time for which a pair's contacts must hold
    h: float  # the substep that it will probably get
    dim: int


@helper
def lead_of(lookahead: PairLookahead) -> float:
    """The time at which to take the normal and the arms of a contact that lasts.

    At half of the horizon they would follow a chord, but lead the leapfrog's kicks by h / 2, which
    takes energy. Any earlier, bodies sink and are lifted out, which gives some. Here both cancel.
    """
    return lookahead.horizon / 2 - lookahead.h / 4


@helper
def swing_of(body: BodyRow, point: Vec, time: float) -> Vec:
    """How far the body's turning moves one of its points in a short time."""
    return cross(body.angular_velocity, point - body.position) * time


class RelativeMotion(NamedTuple):
    """The transform from b's local space to a's: now, and at the horizon."""

    rotation: Mat
    translation: Vec
    end_rotation: Mat
    end_translation: Vec
    horizon: float
    overrun: float  # how far past the horizon the solver looks, as a share of it
    lead: float  # `lead_of`, as such a share
    kicks: float  # the mean time of the substeps' impulses, as such a share
    lift: float  # how far above the surface a point of b is, that will have rolled onto it by then


@helper
def relative_motion(a: BodyRow, b: BodyRow, lookahead: PairLookahead) -> RelativeMotion:
    horizon = lookahead.horizon
    end_a = rotation_matrix(a.angular_velocity * horizon) @ a.rotation
    end_b = rotation_matrix(b.angular_velocity * horizon) @ b.rotation
    end_offset = b.position - a.position + (b.velocity - a.velocity) * horizon
    return RelativeMotion(
        transpose(a.rotation) @ b.rotation,
        to_local(a, to_world(b, splat(0))),
        transpose(end_a) @ end_b,
        (end_offset - end_b @ b.local_center) @ end_a + a.local_center,
        horizon,
        _OVERRUN * lookahead.h / horizon,
        lead_of(lookahead) / horizon,
        (1 - lookahead.h / horizon) / 2,
        b.max_extent * (length(own_angular_velocity(b, a)) * horizon) ** 2 / 2,
    )


@helper
def start_in_a(motion: RelativeMotion, point: Vec) -> Vec:
    """Where a point of b's local space is now, in a's."""
    return motion.rotation @ point + motion.translation


@helper
def move_in_a(motion: RelativeMotion, point: Vec) -> Vec:
    """The chord along which a point of b's local space moves to the horizon, in a's."""
    return motion.end_rotation @ point + motion.end_translation - start_in_a(motion, point)


@helper
def place_in_a(motion: RelativeMotion, point: Vec, fraction: float) -> Vec:
    return start_in_a(motion, point) + move_in_a(motion, point) * fraction


@helper
def normal_in_b(motion: RelativeMotion, normal: Vec, fraction: float) -> Vec:
    """A normal of a's local space, in b's at this fraction of the horizon."""
    now = normal @ motion.rotation
    return unit_or_up(now + (normal @ motion.end_rotation - now) * fraction)


@helper
def own_angular_velocity(body: BodyRow, other: BodyRow) -> Vec:
    """The body's angular velocity relative to the world or to `other`, whichever is smaller."""
    own, relative = body.angular_velocity, body.angular_velocity - other.angular_velocity
    return own if length(own) < length(relative) else relative


@helper
def contact_with_plane(
    a: BodyRow,
    b: BodyRow,
    horizon: float,
    normal: Vec,
    offset: float,
    fraction: float,
    point: ManifoldPoint,
) -> None:
    """Sets the normal, anchors and separation of a point whose sphere meets a local plane of a.

    The plane is taken as it will lie when the sphere is a `fraction` of the way along its chord.
    """
    spin, normal_now = own_angular_velocity(a, b), a.rotation @ normal
    turn = min(length(spin) * horizon, 2.0)
    if turn > _STRAIGHT:  # from a fraction of the chord to a fraction of the arc
        fraction = 0.5 + math.atan((2 * fraction - 1) * math.tan(turn / 2)) / turn
    time = fraction * horizon
    point.normal = rotation_matrix(spin * time) @ normal_now if turn else normal_now
    point.on_b = to_world(b, point.center) - point.normal * point.radius
    point.on_a = point.on_b + (b.velocity - a.velocity) * time
    point.separation = (
        dot(point.normal, point.on_b - a.position) - offset + dot(normal, a.local_center)
    )
    point.separation += dot(point.normal, cross(spin, point.on_a - a.position)) * time


@subroutine
def allow_for_turning(
    a: BodyRow, b: BodyRow, motion: RelativeMotion, slop: float, points: Rows[ManifoldPoint]
) -> None:
    """Moves each point along its arc: the deepest to the lead, and others until as deep."""
    spin = own_angular_velocity(b, a)
    time = motion.horizon * (1 + motion.overrun)
    pole, max_angle, lowest = unit_or_up(spin), length(spin) * time, 1e300
    lead = length(spin) * motion.horizon * motion.lead
    at_lead, lowest_at_lead = rotation_matrix(pole * lead), 1e300
    for point in points:
        arm = to_world(b, point.center) - b.position
        depth = point.separation + dot(at_lead @ arm - arm, point.normal)
        ever = max(point.min_separation, -_MAX_SUNK * slop)
        lowest = min(lowest, min(point.separation, depth, ever) - slop / 2)
        lowest_at_lead = min(lowest_at_lead, depth)
    for point in points:
        arm = to_world(b, point.center) - b.position
        tangent = cross(pole, arm)
        # A turn by θ changes the separation by `below` (1 - cos θ) - `falling` sin θ.
        falling, below = -dot(tangent, point.normal), dot(cross(pole, tangent), point.normal)
        angle = clamp(lead + point.turn, 0.0, max_angle) if point.is_lowest or point.turn else 0.0
        depth = point.separation + dot(at_lead @ arm - arm, point.normal)
        if falling > 0 and not (point.is_lowest and depth < lowest_at_lead + slop):
            amplitude = (falling**2 + below**2) ** 0.5
            early = math.acos(clamp((below + point.separation - lowest) / amplitude, -1.0, 1.0))
            angle = clamp(math.atan2(falling, below) - early, angle, max_angle)
        if angle:
            later = rotation_matrix(pole * angle) @ arm
            point.on_b += later - arm
            point.separation += dot(later - arm - cross(pole, later) * angle, point.normal)
        # If the sphere cast cleared an edge, the solver's straight-line motion must clear it too.
        velocity = velocity_at(b, point.on_b - b.position) - velocity_at(a, point.on_a - a.position)
        closing = -dot(velocity, point.normal) * time
        has_cleared = point.min_separation > -_SUNK * slop and not point.curving
        if max_angle > _STRAIGHT and closing > slop / 2 and has_cleared:
            point.separation = max(point.separation, closing)
