"""2D shapes made of circles and arcs. Those with an axis are symmetric about y."""

import math

import numpy as np

from ..fields.box import Box
from ..formula import function
from ..lang.aliases import FloatArray
from ..lang.hints import Float, Sides, Size, Size2, Vec, Vec2
from ..math.construct import vec2
from ..math.elementary import clamp, maximum, minimum, sqrt, where
from ..math.vectors import (
    corner_distance,
    distance,
    length,
    max_component,
    min_component,
    normalize_or,
)
from .entry import exact, width_at
from .parts import (
    edge_from,
    ellipse_distance,
    fold_polar,
    from_top,
    mirrored,
    signed,
    tapered_distance,
)


def disc_box(radius: float, *_: object) -> Box:
    return Box.ball(radius, 2)


@function
def sd_circle(p: Vec2, radius: Size) -> Float:
    """A disc about the origin. With radius 0 it is a point."""
    return length(p) - radius


circle = exact(sd_circle, disc_box, width_at(0), convex=True)


@function
def sd_ellipse(p: Vec2, radii: Size2) -> Float:
    """An ellipse with these semi-axes. With one of them 0 it is a segment."""
    return ellipse_distance(p, radii)


ellipse = exact(sd_ellipse, Box.centered, width_at(0), convex=True)


@function
def sd_ring(p: Vec2, radius: Size, thickness: Size) -> Float:
    """A band of this full thickness along a circle. Too thick for a hole, it is a disc."""
    outward = length(p) - radius
    return where(thickness < 2 * radius, abs(outward), outward) - thickness / 2


ring = exact(sd_ring, lambda radius, thickness: disc_box(radius + thickness / 2), width_at(1))


@function
def sd_uneven_capsule(p: Vec2, a: Vec2, b: Vec2, radius_a: Size, radius_b: Size) -> Float:
    """The convex hull of two discs.

    If one disc contains the other, the shape is the larger disc.
    """
    return tapered_distance(p, a, b, radius_a, radius_b)


def ball_pair_box(a: FloatArray, b: FloatArray, radius_a: float, radius_b: float) -> Box:
    return Box.around(a - radius_a, a + radius_a, b - radius_b, b + radius_b)


def ball_pair_widths(a: Vec, b: Vec, radius_a: Float, radius_b: Float) -> list[Float]:
    return [radius_a + radius_b]


uneven_capsule = exact(sd_uneven_capsule, ball_pair_box, ball_pair_widths, convex=True)


@function
def sd_ring_sector(p: Vec2, radius: Size, half_angle: Size, thickness: Size) -> Float:
    """The part of a ring within half_angle of +y, with flat ends.

    From pi on it is the whole ring.
    """
    end = from_top(half_angle)
    inner, outer = maximum(radius - thickness / 2, 0), radius + thickness / 2
    band = sd_ring(p, radius, thickness)
    gap = edge_from(mirrored(p), end * inner, end * outer)
    is_within = where(thickness > 0, gap.side, abs(p.x) * end.y - p.y * end.x) < 0
    sector = signed(is_within & (band < 0), gap.gap, where(is_within, abs(band), gap.gap))
    return where(half_angle < math.pi, sector, band)


def sector_box(radius: float, half_angle: float, thickness: float) -> Box:
    end, outer = from_top(half_angle), radius + thickness / 2
    width = outer * where(half_angle < math.pi / 2, end[0], 1)
    bottom = minimum(end[1] * outer, end[1] * maximum(outer - thickness, 0))
    return Box((-width, bottom), (width, outer))


ring_sector = exact(sd_ring_sector, sector_box, width_at(1, 2))


@function
def sd_pie(p: Vec2, radius: Size, half_angle: Size) -> Float:
    """The part of a disc within half_angle of +y. At 0 it is a segment, and from pi on a disc."""
    return sd_ring_sector(p, radius / 2, half_angle, radius)


pie = exact(
    sd_pie, lambda radius, half_angle: sector_box(radius / 2, half_angle, radius), width_at(0, 1)
)


@function
def sd_arc(p: Vec2, radius: Size, half_angle: Size, *, thickness: Size = 0) -> Float:
    """The part of a circle within half_angle of +y, with round ends.

    From pi on it is the whole circle.
    """
    end = from_top(half_angle)
    is_within = normalize_or(p, (0, 1)).y >= end.y
    gap = where(is_within, abs(length(p) - radius), distance(mirrored(p), end * radius))
    return gap - thickness / 2


def arc_box(radius: float, half_angle: float, thickness: float) -> Box:
    return sector_box(radius, half_angle, 0).padded(thickness / 2)


def arc_has_no_overlap(radius: float, half_angle: float, thickness: float) -> bool:
    """Whether a thick arc does not overlap itself, so that its inside distance is exact."""
    return thickness / 2 <= radius * math.sin(np.clip(half_angle, math.pi / 2, math.pi))


arc = exact(sd_arc, arc_box, width_at(2), exact_if=arc_has_no_overlap)


@function
def sd_cut_disk(p: Vec2, radius: Size, height: Float) -> Float:
    """The part of a disc above this height.

    At a height of radius or more it is the topmost point.
    """
    level = clamp(height, -radius, radius)
    corner = vec2(sqrt(radius * radius - level * level), level)
    rim, chord = length(p) - radius, edge_from(mirrored(p), vec2(-corner.x, level), corner).gap
    is_under_arc = normalize_or(p, (0, 1)).y * radius >= level
    return signed((rim < 0) & (p.y > level), chord, where(is_under_arc, abs(rim), chord))


def cut_disk_box(radius: float, height: float) -> Box:
    level = clamp(height, -radius, radius)
    width = sqrt(radius**2 - maximum(level, 0) ** 2)
    return Box((-width, level), (width, radius))


def cut_disk_widths(radius: Float, height: Float) -> list[Float]:
    return [radius, radius - height]


cut_disk = exact(sd_cut_disk, cut_disk_box, cut_disk_widths, convex=True)


@function
def sd_vesica(p: Vec2, radius: Size, offset: Size) -> Float:
    """The lens where discs at x = -offset and offset overlap. The offset is at most the radius."""
    q, shift = abs(p), minimum(offset, radius)
    tip = sqrt(radius * radius - shift * shift)
    is_past_tip = (q.y - tip) * shift > q.x * tip
    return where(is_past_tip, distance(q, vec2(0, tip)), distance(q, vec2(-shift, 0)) - radius)


def vesica_box(radius: float, offset: float) -> Box:
    return Box.centered((maximum(radius - offset, 0), sqrt(radius**2 - offset**2)))


def vesica_widths(radius: Float, offset: Float) -> list[Float]:
    return [radius - offset]


vesica = exact(sd_vesica, vesica_box, vesica_widths, convex=True)


@function
def sd_moon(p: Vec2, radius: Size, cut_radius: Size, offset: Size) -> Float:
    """A disc minus another at x = offset. If all would be cut, its leftmost point stays."""
    q, cut = vec2(p.x, abs(p.y)), minimum(cut_radius, radius + offset)
    from_cut = q - vec2(offset, 0)
    x = clamp((radius**2 - cut**2 + offset**2) / maximum(2 * offset, 1e-18), -radius, radius)
    to_tip = distance(q, vec2(x, sqrt(radius * radius - x * x)))
    outer, inner = length(q) - radius, cut - length(from_cut)
    to_outer = where(normalize_or(q, (-1, 0)).x * radius <= x, abs(outer), to_tip)
    to_inner = where(normalize_or(from_cut, (-1, 0)).x * cut <= x - offset, abs(inner), to_tip)
    return signed((outer < 0) & (inner < 0), to_outer, to_inner)


def moon_widths(radius: Float, cut_radius: Float, offset: Float) -> list[Float]:
    return [radius, radius + offset - cut_radius]


moon = exact(sd_moon, disc_box, moon_widths)


@function
def sd_egg(p: Vec2, radius: Size, tip_radius: Size) -> Float:
    """Half a disc under a pointed arch with a round tip.

    With a tip_radius of radius or more it is a disc.
    """
    tip = minimum(tip_radius, radius)
    core = radius - tip
    return where(p.y < 0, length(p) - core, sd_vesica(p, 2 * core, core)) - tip


def egg_box(radius: float, tip_radius: float) -> Box:
    return Box(
        (-radius, -radius), (radius, radius + (3**0.5 - 1) * maximum(radius - tip_radius, 0))
    )


egg = exact(sd_egg, egg_box, width_at(0), convex=True)


@function
def sd_heart(p: Vec2, size: Size) -> Float:
    """A heart made of a tilted square and two lobes, with its tip at y = -size.

    With size 0 it is a point.
    """
    q = mirrored(p)
    gap, side = edge_from(q, vec2(0, -size), vec2(size, 0))
    lobe = distance(q, vec2(size / 2)) - size * 0.5**0.5
    return where(q.x + q.y > size, lobe, signed(side < 0, gap, distance(q, vec2(0, size))))


# The lobes reach (1 + sqrt(2)) / 2 sizes from the axes, which is just under 1.208.
heart = exact(
    sd_heart, lambda size: Box(np.array([-1.208, -1]) * size, [1.208 * size] * 2), width_at(0)
)


@function
def sd_tunnel(p: Vec2, radius: Size, depth: Size) -> Float:
    """Half a disc on walls that reach down to y = -depth. With radius 0 it is a segment."""
    return corner_distance(vec2(_distance_to_down_ray(p) - radius, -depth - p.y))


def _distance_to_down_ray(p: Vec2) -> Float:
    """The distance to the half of the y axis that lies below the origin."""
    return where(p.y > 0, length(p), abs(p.x))


def _tunnel_box(radius: float, depth: float) -> Box:
    return Box((-radius, -depth), (radius, radius))


tunnel = exact(sd_tunnel, _tunnel_box, width_at(0), convex=True)


@function
def sd_horseshoe(p: Vec2, radius: Size, depth: Size, thickness: Size) -> Float:
    """Half a ring on legs that reach down to y = -depth. The thickness stops where they touch."""
    across = abs(_distance_to_down_ray(p) - radius) - minimum(thickness / 2, radius)
    return corner_distance(vec2(across, -depth - p.y))


horseshoe = exact(
    sd_horseshoe, lambda radius, depth, wall: _tunnel_box(radius + wall / 2, depth), width_at(0, 2)
)


@function
def sd_sparkle(p: Vec2, radius: Size) -> Float:
    """Four points on the axes, joined by hollow quarter circles. With radius 0 it is a point."""
    q = abs(p)
    from_tip = vec2(max_component(q) - radius, min_component(q))
    return where(from_tip.x < 0, radius - length(q - radius), length(from_tip))


sparkle = exact(sd_sparkle, disc_box, width_at(0))


@function
def sd_flower(p: Vec2, radius: Size, petals: Sides) -> Float:
    """A regular polygon with half a disc on each side, reaching to radius. One petal points up."""
    q, corner = fold_polar(p, petals), from_top(math.pi / petals)
    notch = corner * radius / (corner.x + corner.y)
    return where(q.y >= notch.y, distance(q, vec2(0, notch.y)) - notch.x, -distance(q, notch))


flower = exact(sd_flower, disc_box, width_at(0))
