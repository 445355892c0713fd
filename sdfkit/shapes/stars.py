"""2D shapes that repeat around the origin. Each reaches to its radius, and has a point at +y."""

import math

from ..formula import function
from ..lang.hints import Float, Sides, Size, Vec2
from ..math.construct import vec2
from ..math.elementary import cos, maximum, where
from ..math.vectors import cross_2d
from .entry import exact, width_at
from .parts import edge_from, fold_polar, from_top, signed
from .round_2d import disc_box


@function
def sd_star(p: Vec2, radius: Size, inner_radius: Size, points: Sides) -> Float:
    """A star with its notches at inner_radius. With inner_radius 0 it is only spokes."""
    notch = from_top(math.pi / points) * inner_radius
    gap, side = edge_from(fold_polar(p, points), notch, vec2(0, radius))
    return signed(side < 0, gap)


star = exact(sd_star, lambda radius, inner, _: disc_box(maximum(radius, inner)), width_at(0, 1))


@function
def sd_regular_polygon(p: Vec2, radius: Size, sides: Sides) -> Float:
    """A regular polygon with its corners at this radius. With radius 0 it is a point."""
    return sd_star(p, radius, radius * cos(math.pi / sides), sides)


regular_polygon = exact(sd_regular_polygon, disc_box, width_at(0), convex=True)


@function
def sd_equilateral_triangle(p: Vec2, radius: Size) -> Float:
    """An equilateral triangle with its corners at this radius. With radius 0 it is a point."""
    return sd_regular_polygon(p, radius, 3)


@function
def sd_pentagon(p: Vec2, radius: Size) -> Float:
    """A regular pentagon with its corners at this radius. With radius 0 it is a point."""
    return sd_regular_polygon(p, radius, 5)


@function
def sd_hexagon(p: Vec2, radius: Size) -> Float:
    """A regular hexagon with its corners at this radius. With radius 0 it is a point."""
    return sd_regular_polygon(p, radius, 6)


@function
def sd_octagon(p: Vec2, radius: Size) -> Float:
    """A regular octagon with its corners at this radius. With radius 0 it is a point."""
    return sd_regular_polygon(p, radius, 8)


equilateral_triangle = exact(sd_equilateral_triangle, disc_box, width_at(0), convex=True)
pentagon = exact(sd_pentagon, disc_box, width_at(0), convex=True)
hexagon = exact(sd_hexagon, disc_box, width_at(0), convex=True)
octagon = exact(sd_octagon, disc_box, width_at(0), convex=True)


@function
def sd_pentagram(p: Vec2, radius: Size) -> Float:
    """The five-pointed star whose edges line up. With radius 0 it is a point."""
    return sd_star(p, radius, radius * (3 - 5**0.5) / 2, 5)


@function
def sd_hexagram(p: Vec2, radius: Size) -> Float:
    """The star that two triangles make. With radius 0 it is a point."""
    return sd_star(p, radius, radius / 3**0.5, 6)


pentagram = exact(sd_pentagram, disc_box, width_at(0))
hexagram = exact(sd_hexagram, disc_box, width_at(0))


@function
def sd_gear(p: Vec2, radius: Size, tooth_depth: Size, teeth: Sides) -> Float:
    """A cog with straight flanks. The depth of its teeth is at most the radius."""
    q, half_pitch = fold_polar(p, teeth), math.pi / teeth
    tip = from_top(0.3 * half_pitch) * radius
    foot = from_top(0.7 * half_pitch) * maximum(radius - tooth_depth, 0)
    next_foot = from_top(1.3 * half_pitch) * maximum(radius - tooth_depth, 0)
    land, flank = edge_from(q, tip, vec2(-tip.x, tip.y)), edge_from(q, foot, tip)
    root = edge_from(q, next_foot, foot)
    beside_tip = where(cross_2d(from_top(0.7 * half_pitch), q) > 0, flank.side, root.side)
    side = where(cross_2d(tip, q) > 0, land.side, beside_tip)
    return signed(side < 0, land.gap, flank.gap, root.gap)


gear = exact(sd_gear, disc_box, width_at(0))
