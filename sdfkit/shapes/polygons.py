"""2D shapes with straight sides."""

from typing import Any

from ..fields.box import Box
from ..formula import function
from ..lang.hints import Float, Size, Size2, Vec2
from ..math.construct import vec2
from ..math.elementary import minimum
from ..math.rotations import rotation_2d
from ..math.vectors import cross_2d, distance, dot, min_component, normalize_or, perpendicular
from .entry import exact
from .parts import corner_distance


@function
def sd_rectangle(
    p: Vec2, half_size: Size2, *, center: Vec2 = (0, 0), angle: Float = 0, corner_radius: Size = 0
) -> Float:
    """A rectangle, turned about its centre. The corner radius stops at the smaller half size."""
    radius = minimum(corner_radius, min_component(half_size))
    local = (p - center) @ rotation_2d(angle)
    return corner_distance(abs(local) - (half_size - radius)) - radius


def _rectangle_box(half_size: Any, center: Any, angle: float, _: float) -> Box:
    return Box.centered(half_size).transformed(rotation_2d(angle)).shifted(center)


rectangle = exact(sd_rectangle, _rectangle_box, convex=True)


@function
def sd_oriented_rectangle(p: Vec2, a: Vec2, b: Vec2, thickness: Size) -> Float:
    """A rectangle from a to b, of this full width. Where a == b its axis is +x."""
    axis = normalize_or(b - a, (1, 0))
    offset = p - (a + b) / 2
    local = vec2(dot(axis, offset), cross_2d(axis, offset))
    return corner_distance(abs(local) - vec2(distance(a, b), thickness) / 2)


def _oriented_box(a: Any, b: Any, thickness: float) -> Box:
    side = perpendicular(normalize_or(b - a, (1, 0))) * thickness / 2
    return Box.around(a - side, a + side, b - side, b + side)


oriented_rectangle = exact(sd_oriented_rectangle, _oriented_box, convex=True)
