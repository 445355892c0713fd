"""3D shapes with round sides. They stand on the y axis."""

import math

import numpy as np

from ..fields.box import Box
from ..formula import function
from ..lang.aliases import FloatArray
from ..lang.hints import Float, Size, Size3, Vec3
from ..math.construct import vec2, vec3
from ..math.elementary import maximum, minimum, sqrt, where
from ..math.vectors import corner_distance, distance, dot, length, normalize_or, project_on_segment
from . import round_2d
from .entry import exact, width_at
from .parts import ellipse_distance, revolved, tapered_distance
from .polygons import oriented_widths, sd_isosceles_triangle, sd_trapezoid, trapezoid_widths


def ball_box(radius: float, *_: object) -> Box:
    return Box.ball(radius, 3)


def cylinder_box(radius: float, half_height: float, *_: object) -> Box:
    return Box.centered((radius, half_height, radius), (radius**2 + half_height**2) ** 0.5)


@function
def sd_sphere(p: Vec3, radius: Size) -> Float:
    """A ball about the origin. With radius 0 it is a point."""
    return length(p) - radius


sphere = exact(sd_sphere, ball_box, width_at(0), convex=True)


@function
def sd_capsule(p: Vec3, a: Vec3, b: Vec3, radius: Size) -> Float:
    """The segment from a to b, thickened by radius. Where a == b it is a sphere."""
    return distance(p, project_on_segment(p, a, b)) - radius


capsule = exact(
    sd_capsule, lambda a, b, radius: Box.around(a, b).padded(radius), width_at(2), convex=True
)


@function
def sd_cylinder(p: Vec3, radius: Size, half_height: Size) -> Float:
    """A cylinder about the y axis. With a size of 0 it is a disc or a segment."""
    return corner_distance(vec2(length(p.xz) - radius, abs(p.y) - half_height))


cylinder = exact(sd_cylinder, cylinder_box, width_at(0, 1), convex=True)


@function
def sd_torus(p: Vec3, major_radius: Size, minor_radius: Size) -> Float:
    """A ring about the y axis. If the tube is the thicker, the hole closes to two dimples."""
    q = vec2(length(p.xz) - major_radius, p.y)
    # From under a dimple, the nearest part of the tube is buried, and the dimple's tip is nearer.
    tip = sqrt(minor_radius * minor_radius - major_radius * major_radius)
    is_under = (minor_radius > major_radius) & (abs(q.y) * major_radius < -q.x * tip)
    return where(is_under, -length(vec2(length(p.xz), abs(p.y) - tip)), length(q) - minor_radius)


torus = exact(
    sd_torus,
    lambda major, minor: Box.centered((major + minor, minor, major + minor), major + minor),
    width_at(1),
)


def _revolved_box(box: Box) -> Box:
    """The bounds of a solid of revolution about y, from those of its symmetric profile."""
    return Box((box.lo[0], box.lo[1], box.lo[0]), (box.hi[0], box.hi[1], box.hi[0]))


@function
def sd_ellipsoid(p: Vec3, radii: Size3) -> Float:
    """An ellipsoid with these semi-axes. With one of them 0 it is flat."""
    return ellipse_distance(p, radii)


ellipsoid = exact(sd_ellipsoid, Box.centered, width_at(0), convex=True)


@function
def sd_round_cone(p: Vec3, a: Vec3, b: Vec3, radius_a: Size, radius_b: Size) -> Float:
    """The convex hull of two balls.

    If one ball contains the other, the shape is the larger ball.
    """
    return tapered_distance(p, a, b, radius_a, radius_b)


round_cone = exact(sd_round_cone, round_2d.ball_pair_box, round_2d.ball_pair_widths, convex=True)


@function
def sd_rounded_cylinder(p: Vec3, radius: Size, half_height: Size, corner_radius: Size) -> Float:
    """A cylinder with round rims. The corner radius is at most the smaller of its sizes."""
    rim = minimum(corner_radius, minimum(radius, half_height))
    return sd_cylinder(p, radius - rim, half_height - rim) - rim


rounded_cylinder = exact(sd_rounded_cylinder, cylinder_box, width_at(0, 1), convex=True)


@function
def sd_oriented_cylinder(p: Vec3, a: Vec3, b: Vec3, radius: Size) -> Float:
    """A cylinder from a to b. Where a == b it is a disc that faces +y."""
    axis, offset = normalize_or(b - a, (0, 1, 0)), p - (a + b) / 2
    along = dot(offset, axis)
    aside = length(offset - axis * along)
    return corner_distance(vec2(aside - radius, abs(along) - distance(a, b) / 2))


def _oriented_cylinder_box(a: FloatArray, b: FloatArray, radius: float) -> Box:
    reach = radius * sqrt(1 - normalize_or(b - a, (0, 1, 0)) ** 2)
    return Box.around(a - reach, a + reach, b - reach, b + reach)


oriented_cylinder = exact(
    sd_oriented_cylinder, _oriented_cylinder_box, oriented_widths, convex=True
)


@function
def sd_infinite_cylinder(p: Vec3, radius: Size) -> Float:
    """An endless cylinder about the y axis. With radius 0 it is that axis."""
    return length(p.xz) - radius


infinite_cylinder = exact(
    sd_infinite_cylinder, lambda r: Box.centered((r, math.inf, r)), width_at(0), convex=True
)


@function
def sd_tube(p: Vec3, radius: Size, half_height: Size, thickness: Size) -> Float:
    """A pipe whose wall is centred on radius. Too thick for a bore, it is a cylinder."""
    return corner_distance(vec2(round_2d.sd_ring(p.xz, radius, thickness), abs(p.y) - half_height))


tube = exact(
    sd_tube, lambda radius, height, wall: cylinder_box(radius + wall / 2, height), width_at(1, 2)
)


@function
def sd_cone(p: Vec3, radius: Size, half_height: Size) -> Float:
    """A cone with its base at y = -half_height and its tip above. It may be a disc or a segment."""
    return sd_isosceles_triangle(revolved(p), radius, half_height)


cone = exact(sd_cone, cylinder_box, width_at(0, 1), convex=True)


@function
def sd_capped_cone(p: Vec3, bottom_radius: Size, top_radius: Size, half_height: Size) -> Float:
    """A cone with its tip cut off. With equal radii it is a cylinder."""
    return sd_trapezoid(revolved(p), bottom_radius, top_radius, half_height)


capped_cone = exact(
    sd_capped_cone,
    lambda a, b, height: cylinder_box(maximum(a, b), height),
    trapezoid_widths,
    convex=True,
)


@function
def sd_capped_torus(p: Vec3, major_radius: Size, minor_radius: Size, half_angle: Size) -> Float:
    """The part of a torus within half_angle of +z, with round ends.

    From pi on it is the whole torus.
    """
    return length(vec2(round_2d.sd_arc(p.xz, major_radius, half_angle), p.y)) - minor_radius


capped_torus = exact(
    sd_capped_torus,
    lambda major, minor, _: cylinder_box(major + minor, minor),
    width_at(1),
    exact_if=lambda major, minor, angle: round_2d.arc_has_no_overlap(major, angle, 2 * minor),
)


@function
def sd_link(p: Vec3, major_radius: Size, minor_radius: Size, half_length: Size) -> Float:
    """A chain's link: an upright torus, elongated along y. With half_length 0 it is round."""
    return sd_torus(vec3(p.x, p.z, maximum(abs(p.y) - half_length, 0)), major_radius, minor_radius)


link = exact(
    sd_link,
    lambda major, minor, half: Box.centered((major, major + half, 0)).padded(minor),
    width_at(1),
)


@function
def sd_spherical_sector(p: Vec3, radius: Size, half_angle: Size) -> Float:
    """The part of a ball within half_angle of +y. At 0 it is a segment, and from pi on a ball."""
    return round_2d.sd_pie(revolved(p), radius, half_angle)


spherical_sector = exact(
    sd_spherical_sector,
    lambda r, angle: _revolved_box(round_2d.sector_box(r / 2, angle, r)),
    width_at(0, 1),
)


@function
def sd_cut_sphere(p: Vec3, radius: Size, height: Float) -> Float:
    """The part of a ball above this height.

    At a height of radius or more it is the topmost point.
    """
    return round_2d.sd_cut_disk(revolved(p), radius, height)


cut_sphere = exact(
    sd_cut_sphere,
    lambda *sizes: _revolved_box(round_2d.cut_disk_box(*sizes)),
    round_2d.cut_disk_widths,
    convex=True,
)


@function
def sd_bowl(p: Vec3, radius: Size, half_angle: Size, thickness: Size) -> Float:
    """The part of a hollow ball within half_angle of -y, with a round rim.

    From pi on it is closed.
    """
    return round_2d.sd_arc(revolved(-p), radius, half_angle, thickness=thickness)


bowl = exact(
    sd_bowl,
    lambda *sizes: _revolved_box(round_2d.arc_box(*sizes)).transformed(-np.eye(3)),
    width_at(2),
    exact_if=round_2d.arc_has_no_overlap,
)


@function
def sd_cratered_sphere(p: Vec3, radius: Size, cut_radius: Size, offset: Size) -> Float:
    """A ball minus another at y = offset. If all would be cut, its lowest point stays."""
    return round_2d.sd_moon(revolved(p).yx, radius, cut_radius, offset)


cratered_sphere = exact(sd_cratered_sphere, ball_box, round_2d.moon_widths)


@function
def sd_spindle(p: Vec3, radius: Size, offset: Size) -> Float:
    """A `vesica`, revolved about the line through its tips. With offset 0 it is a ball."""
    return round_2d.sd_vesica(revolved(p), radius, offset)


spindle = exact(
    sd_spindle,
    lambda *sizes: _revolved_box(round_2d.vesica_box(*sizes)),
    round_2d.vesica_widths,
    convex=True,
)


@function
def sd_ovoid(p: Vec3, radius: Size, tip_radius: Size) -> Float:
    """An `egg`, revolved about y. With a tip_radius of radius or more it is a ball."""
    return round_2d.sd_egg(revolved(p), radius, tip_radius)


ovoid = exact(
    sd_ovoid, lambda *sizes: _revolved_box(round_2d.egg_box(*sizes)), width_at(0), convex=True
)
