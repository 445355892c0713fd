"""Support mappings of primitives, and GJK. Each primitive is a core, grown by `corner_radius`.

The core of a cylinder is a cylinder. That of a box, a capsule or a sphere is a box, which for the
last two has shrunk to a segment or to a point.
"""

from typing import NamedTuple

from ...kernels import (
    Mat,
    Vec,
    closest_on_triangle,
    cross,
    dot,
    helper,
    length,
    maximum,
    minimum,
    splat,
    subroutine,
    vec,
)
from ..geometry.collision_geometry import ShapeType
from ..storage.records import BodyRow, to_world

_GJK_STEPS = 24  # on a round rim each halves the angle, so these leave 1e-7 radians


class Core(NamedTuple):
    center: Vec
    axes: Mat
    half: Vec
    radius: float
    is_cylinder: bool


@helper
def core_of(body: BodyRow) -> Core:
    half = maximum(body.bounds_half - splat(body.corner_radius), splat(0))
    center, is_cylinder = to_world(body, splat(0)), body.shape_type == ShapeType.CYLINDER
    return Core(center, body.rotation, half, body.corner_radius, is_cylinder)


@helper
def moved(core: Core, by: Vec) -> Core:
    return Core(core.center + by, core.axes, core.half, core.radius, core.is_cylinder)


@helper
def eroded(core: Core, margin: float) -> Core:
    """A core that lies at least `margin` deep in the shape."""
    half = maximum(core.half - splat(max(margin - core.radius, 0.0)), splat(0))
    return Core(core.center, core.axes, half, core.radius, core.is_cylinder)


@helper
def sign(x: float) -> float:
    return 1.0 if x >= 0 else -1.0


@helper
def reach(core: Core, direction: Vec) -> float:
    """How far the whole shape extends from its centre along a unit direction."""
    local = abs(direction @ core.axes)
    if core.is_cylinder:
        across = (local[0] ** 2 + local[2] ** 2) ** 0.5
        return core.half[0] * across + core.half[1] * local[1] + core.radius
    return dot(local, core.half) + core.radius


@helper
def support(core: Core, direction: Vec) -> Vec:
    """The core's farthest point along a direction."""
    local = direction @ core.axes
    x, z = sign(local[0]), sign(local[2])
    if core.is_cylinder:
        across = (local[0] ** 2 + local[2] ** 2) ** 0.5 + 1e-300
        x, z = local[0] / across, local[2] / across
    return core.center + core.axes @ (core.half * vec(x, sign(local[1]), z))


@helper
def nearest_point(core: Core, point: Vec) -> Vec:
    """The core's nearest point. Inside the core, that is the point itself."""
    local = (point - core.center) @ core.axes
    if core.is_cylinder:
        share = min(core.half[0] / ((local[0] ** 2 + local[2] ** 2) ** 0.5 + 1e-300), 1.0)
        local = local * vec(share, 1, share)
    return core.center + core.axes @ minimum(maximum(local, -core.half), core.half)


@subroutine
def separating_direction(a: Core, b: Core, guess: Vec, enough: float, precision: float) -> Vec:
    """The unit direction from a's nearest point to b's, or 0 if the cores overlap.

    This is the method of Gilbert, Johnson and Keerthi (1988). Its simplex is always a triangle of
    the Minkowski difference, which starts out as a point. Any direction will do that shows a gap of
    `enough`.
    """
    nearest = p = q = r = support(b, -guess) - support(a, guess)
    origin, best, widest = splat(0), splat(0), 0.0
    for _ in range(_GJK_STEPS):
        distance = length(nearest)
        if not distance > 0:
            break
        direction = nearest / distance
        new = support(b, -direction) - support(a, direction)
        gap = dot(new, direction)
        if gap > widest:
            best, widest = direction, gap
        if gap >= min(distance - precision, enough):
            break
        sides = dot(cross(p, q), new), dot(cross(q, r), new), dot(cross(r, p), new)
        if gap < 0 and min(sides) * max(sides) > 0:  # the tetrahedron holds the origin
            break
        # The nearest point is on a face at the new corner, and that face looks toward the origin.
        least, first, second = distance**2, p, q
        for _ in range(3):
            normal = cross(p - new, q - new)
            if dot(normal, new) * dot(normal, r - new) >= 0:
                foot = closest_on_triangle(origin, p, q, new)
                if dot(foot, foot) < least:
                    nearest, least, first, second = foot, dot(foot, foot), p, q
            p, q, r = q, r, p
        if least >= distance**2:
            break
        p, q, r = first, second, new
    return best
