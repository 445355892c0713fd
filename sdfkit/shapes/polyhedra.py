"""3D shapes with flat sides."""

import numpy as np

from ..fields.box import Box
from ..formula import function
from ..lang.hints import Float, Sides, Size, Size3, Vec3
from ..lang.scope import untraced
from ..math.construct import vec2, vec3
from ..math.elementary import maximum, minimum, where
from ..math.vectors import (
    corner_distance,
    cross,
    distance,
    dot,
    length,
    max_component,
    min_component,
    normalize,
    normalize_or,
    project,
    project_on_segment,
    reject,
)
from .entry import exact, width_at
from .parts import Edge, signed
from .polygons import centered_box, half_space_box, sd_triangle
from .round_3d import ball_box, cylinder_box
from .stars import sd_regular_polygon

_PHI = (1 + 5**0.5) / 2  # the golden ratio


@function
def sd_box(p: Vec3, half_size: Size3, *, corner_radius: Size = 0) -> Float:
    """A box about the origin. The corner radius is at most the smallest half size."""
    radius = minimum(corner_radius, min_component(half_size))
    return corner_distance(abs(p) - (half_size - radius)) - radius


box = exact(sd_box, centered_box, width_at(0), convex=True)


@function
def sd_plane(p: Vec3, *, normal: Vec3 = (0, 1, 0), offset: Float = 0) -> Float:
    """Everything behind a plane that is offset from the origin along normal.

    A zero normal is +y.
    """
    return dot(p, normalize_or(normal, (0, 1, 0))) - offset


plane = exact(sd_plane, half_space_box, width_at(), convex=True)


@function
def sd_box_frame(p: Vec3, half_size: Size3, thickness: Size) -> Float:
    """The twelve edges of a box, as square bars inside it. Thick enough, they fill it."""
    solid = abs(p) - half_size
    bar = maximum(solid, -solid - where(thickness < half_size, thickness, 2 * half_size + 1))
    along_x = corner_distance(vec3(solid.x, bar.yz))
    along_y = corner_distance(vec3(solid.y, bar.zx))
    return minimum(minimum(along_x, along_y), corner_distance(vec3(solid.z, bar.xy)))


# The distance is only a bound inside the corners, where bars overlap.
box_frame = exact(sd_box_frame, centered_box, width_at(0, 1), exact_if=lambda *_: False)


@function
def sd_prism(p: Vec3, radius: Size, half_height: Size, sides: Sides) -> Float:
    """A regular polygon extruded along y, with a corner at +z. It may be flat, or a segment."""
    return corner_distance(vec2(sd_regular_polygon(p.xz, radius, sides), abs(p.y) - half_height))


@function
def sd_triangular_prism(p: Vec3, radius: Size, half_height: Size) -> Float:
    """A `prism` with three sides. It may be flat, or a segment."""
    return sd_prism(p, radius, half_height, 3)


@function
def sd_hexagonal_prism(p: Vec3, radius: Size, half_height: Size) -> Float:
    """A `prism` with six sides. It may be flat, or a segment."""
    return sd_prism(p, radius, half_height, 6)


prism = exact(sd_prism, cylinder_box, width_at(0, 1), convex=True)
triangular_prism = exact(sd_triangular_prism, cylinder_box, width_at(0, 1), convex=True)
hexagonal_prism = exact(sd_hexagonal_prism, cylinder_box, width_at(0, 1), convex=True)


@function
def sd_wedge(p: Vec3, half_size: Size3) -> Float:
    """Half of a box: a ramp that rises toward +x. With a size of 0 it is flat."""
    corner = half_size.xy
    profile = sd_triangle(p.xy, -corner, corner * (1, -1), corner)
    return corner_distance(vec2(profile, abs(p.z) - half_size.z))


wedge = exact(sd_wedge, centered_box, width_at(0), convex=True)


@function
def face_from(p: Vec3, a: Vec3, b: Vec3, c: Vec3) -> Edge:
    """p's distance to a triangle, and its signed distance to the triangle's plane.

    That is positive on the side from which a, b, c run counter-clockwise.
    """
    normal = normalize(cross(normalize(b - a), normalize(c - a)))
    side = dot(p - a, normal)
    edges = ((a, b), (b, c), (c, a))
    is_over = min_component(vec3(*(dot(cross(v - u, p - u), normal) for u, v in edges))) > 0
    rim = min_component(vec3(*(distance(p, project_on_segment(p, u, v)) for u, v in edges)))
    return Edge(where(is_over, abs(side), rim), side)


@function
def sd_facet(p: Vec3, a: Vec3, b: Vec3, c: Vec3, *, thickness: Size = 0) -> Float:
    """A triangle in space, with a round rim. With its corners in line it is a capsule."""
    return face_from(p, a, b, c).gap - thickness / 2


facet = exact(
    sd_facet, lambda a, b, c, wall: Box.around(a, b, c).padded(wall / 2), width_at(3), convex=True
)


@function
def sd_pyramid(p: Vec3, half_width: Size, half_height: Size) -> Float:
    """A pyramid on a square base at y = -half_height.

    With a size of 0 it is a square or a segment.
    """
    q = vec3(max_component(abs(p.xz)), p.y, min_component(abs(p.xz)))
    corner = vec3(half_width, -half_height, half_width)
    gap, side = face_from(q, corner, corner * (1, 1, -1), vec3(0, half_height, 0))
    below = -half_height - p.y
    to_base = where(q.x <= half_width, abs(below), gap)
    return signed((side < 0) & (below < 0), gap, to_base)


pyramid = exact(sd_pyramid, lambda w, h: Box.centered((w, h, w)), width_at(0, 1), convex=True)


def _platonic(p: Vec3, radius: Float, rounds: int, *corners: tuple[float, float, float]) -> Float:
    """The signed distance to a Platonic solid, given three consecutive corners of one face.

    Reflections in the solid's planes of symmetry, repeated `rounds` times, fold every point into
    one fundamental domain. That holds half of one edge of the face, so only that edge need be
    measured.
    """
    vertex, neighbour, third = np.array(corners) / np.linalg.norm(corners[0])
    with untraced():
        middle, along = (vertex + neighbour) / 2, normalize(vertex - neighbour)
        face = normalize(project(vertex, cross(along, third - neighbour)))
        outward = normalize(reject(middle, face))
        walls = ((middle, face, vertex), (vertex, middle, face), (face, vertex, middle))
        mirrors = [normalize(project(inside, cross(u, v))) for u, v, inside in walls]
    for mirror in mirrors * rounds:
        depth = dot(p, mirror)
        p = where(depth < 0, p - 2 * mirror * depth, p)
    offset = p - vertex * radius
    height, beyond = dot(offset, face), dot(offset, outward)
    return where(beyond > 0, length(vec3(height, beyond, maximum(dot(offset, along), 0))), height)


@function
def sd_tetrahedron(p: Vec3, radius: Size) -> Float:
    """A regular tetrahedron with its corners at this radius, one at +y.

    With radius 0 it is a point.
    """
    return _platonic(p, radius, 2, (0, 3, 0), (0, -1, 8**0.5), (6**0.5, -1, -(2**0.5)))


@function
def sd_octahedron(p: Vec3, radius: Size) -> Float:
    """A regular octahedron with its corners on the axes, at this radius.

    With radius 0 it is a point.
    """
    return _platonic(p, radius, 3, (0, 1, 0), (0, 0, 1), (1, 0, 0))


@function
def sd_dodecahedron(p: Vec3, radius: Size) -> Float:
    """A regular dodecahedron with its corners at this radius. With radius 0 it is a point."""
    return _platonic(p, radius, 5, (1, 1, 1), (0, 1 / _PHI, _PHI), (0, -1 / _PHI, _PHI))


@function
def sd_icosahedron(p: Vec3, radius: Size) -> Float:
    """A regular icosahedron with its corners at this radius. With radius 0 it is a point."""
    return _platonic(p, radius, 5, (0, 1, _PHI), (0, -1, _PHI), (_PHI, 0, 1))


tetrahedron = exact(sd_tetrahedron, ball_box, width_at(0), convex=True)
octahedron = exact(sd_octahedron, ball_box, width_at(0), convex=True)
dodecahedron = exact(sd_dodecahedron, ball_box, width_at(0), convex=True)
icosahedron = exact(sd_icosahedron, ball_box, width_at(0), convex=True)
