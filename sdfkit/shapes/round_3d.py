"""3D shapes with round sides. They stand on the y axis."""

from ..fields.box import Box
from ..formula import function
from ..lang.hints import Float, Size, Vec3
from ..math.construct import vec2
from ..math.elementary import sqrt, where
from ..math.vectors import length
from .entry import exact
from .parts import corner_distance, segment_distance


@function
def sd_sphere(p: Vec3, radius: Size) -> Float:
    """A ball about the origin. With radius 0 it is a point."""
    return length(p) - radius


sphere = exact(sd_sphere, lambda radius: Box.ball(radius, 3), convex=True)


@function
def sd_capsule(p: Vec3, a: Vec3, b: Vec3, radius: Size) -> Float:
    """The segment from a to b, thickened by radius. Where a == b it is a sphere."""
    return segment_distance(p, a, b) - radius


capsule = exact(sd_capsule, lambda a, b, radius: Box.around(a, b).padded(radius), convex=True)


@function
def sd_cylinder(p: Vec3, radius: Size, half_height: Size) -> Float:
    """A cylinder about the y axis. With a size of 0 it is a disc or a segment."""
    return corner_distance(vec2(length(p.xz) - radius, abs(p.y) - half_height))


cylinder = exact(sd_cylinder, lambda r, h: Box.centered((r, h, r)), convex=True)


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
)
