"""2D shapes with straight sides."""

from collections.abc import Sequence

import numpy as np

from ..fields.arguments import checked, is_fixed
from ..fields.box import Box
from ..formula import function
from ..lang.aliases import FloatArray
from ..lang.control import loop
from ..lang.hints import Count, Float, Int, Points2, Rows4, Size, Size2, Size4, Vec, Vec2
from ..math.construct import vec2
from ..math.elementary import clamp, floor, maximum, minimum, sign, where
from ..math.rotations import rotation_2d
from ..math.vectors import (
    corner_distance,
    cross_2d,
    distance,
    dot,
    max_component,
    min_component,
    normalize_or,
    perpendicular,
    projection_factor,
)
from ..shape import Shape
from .entry import exact, width_at
from .parts import NO_EDGE, add_edge, chain_distance, mirrored

_IN_LINE = 2.0**-20  # a relative error: a few roundings in float32


@function
def sd_rectangle(
    p: Vec2, half_size: Size2, *, center: Vec2 = (0, 0), angle: Float = 0, corner_radius: Size = 0
) -> Float:
    """A rectangle, turned about its centre. The corner radius is at most the smaller half size."""
    radius = minimum(corner_radius, min_component(half_size))
    local = (p - center) @ rotation_2d(angle)
    return corner_distance(abs(local) - (half_size - radius)) - radius


def _rectangle_box(half_size: FloatArray, center: FloatArray, angle: float, _: float) -> Box:
    return Box.centered(half_size).transformed(rotation_2d(angle)).shifted(center)


rectangle = exact(sd_rectangle, _rectangle_box, width_at(0), convex=True)


@function
def sd_oriented_rectangle(p: Vec2, a: Vec2, b: Vec2, thickness: Size) -> Float:
    """A rectangle from a to b, of this full width. Where a == b its axis is +x."""
    axis = normalize_or(b - a, (1, 0))
    offset = p - (a + b) / 2
    local = vec2(dot(axis, offset), cross_2d(axis, offset))
    return corner_distance(abs(local) - vec2(distance(a, b), thickness) / 2)


def _oriented_box(a: FloatArray, b: FloatArray, thickness: float) -> Box:
    side = perpendicular(normalize_or(b - a, (1, 0))) * thickness / 2
    return Box.around(a - side, a + side, b - side, b + side)


def oriented_widths(a: Vec, b: Vec, *sizes: Float) -> list[Float]:
    return [sum(abs(b - a)), *sizes]


oriented_rectangle = exact(sd_oriented_rectangle, _oriented_box, oriented_widths, convex=True)


@function
def sd_rounded_rectangle(p: Vec2, half_size: Size2, corner_radii: Size4) -> Float:
    """A rectangle with a radius for each corner, counter-clockwise from the top right.

    Each radius is at most the smaller half size.
    """
    pair = where(p.y < 0, corner_radii.wz, corner_radii.xy)
    radius = minimum(where(p.x < 0, pair.y, pair.x), min_component(half_size))
    return corner_distance(abs(p) - (half_size - radius)) - radius


def centered_box(half_size: FloatArray, *_: object) -> Box:
    return Box.centered(half_size)


rounded_rectangle = exact(sd_rounded_rectangle, centered_box, width_at(0), convex=True)


@function
def sd_chamfered_rectangle(p: Vec2, half_size: Size2, chamfer: Size) -> Float:
    """A rectangle with chamfer cut from each side at the corners, up to the smaller half size."""
    (w, h), cut = half_size, minimum(chamfer, min_component(half_size))
    return chain_distance(abs(p), (w, -h), (w, h - cut), (w - cut, h), (0, h))


chamfered_rectangle = exact(sd_chamfered_rectangle, centered_box, width_at(0), convex=True)


@function
def sd_rhombus(p: Vec2, half_size: Size2) -> Float:
    """A diamond with its corners on the axes. With a size of 0 it is a segment."""
    return chain_distance(abs(p), (half_size.x, 0), (0, half_size.y))


rhombus = exact(sd_rhombus, centered_box, width_at(0), convex=True)


@function
def sd_trapezoid(
    p: Vec2, bottom_half_width: Size, top_half_width: Size, half_height: Size
) -> Float:
    """A trapezoid that is symmetric about y, with a level bottom and top.

    With a width of 0 it is a triangle.
    """
    bottom, top = vec2(bottom_half_width, -half_height), vec2(top_half_width, half_height)
    return chain_distance(mirrored(p), (0, -half_height), bottom, top, (0, half_height))


def trapezoid_widths(bottom: Float, top: Float, half_height: Float) -> list[Float]:
    return [bottom + top, half_height]


trapezoid = exact(
    sd_trapezoid, lambda a, b, h: Box.centered((maximum(a, b), h)), trapezoid_widths, convex=True
)


@function
def sd_isosceles_triangle(p: Vec2, half_width: Size, half_height: Size) -> Float:
    """A triangle with its base at y = -half_height and its tip above.

    With a size of 0 it is a segment.
    """
    base = vec2(half_width, -half_height)
    return chain_distance(mirrored(p), (0, -half_height), base, (0, half_height))


isosceles_triangle = exact(
    sd_isosceles_triangle, lambda w, h: Box.centered((w, h)), width_at(0, 1), convex=True
)


@function
def sd_parallelogram(p: Vec2, half_size: Size2, skew: Float) -> Float:
    """A rectangle whose top is moved right by skew, and its bottom left. It may be flat."""
    right, left = half_size + vec2(skew, 0), vec2(skew - half_size.x, half_size.y)
    return chain_distance(p, right, left, -right, -left, right)


parallelogram = exact(
    sd_parallelogram,
    lambda size, skew: Box.centered((size[0] + abs(skew), size[1])),
    width_at(0),
    convex=True,
)


@function
def sd_triangle(p: Vec2, a: Vec2, b: Vec2, c: Vec2) -> Float:
    """Any triangle, in either winding. With its corners in line it is a segment."""
    return chain_distance(p, a, b, c, a)


def _triangle_widths(a: Vec2, b: Vec2, c: Vec2) -> list[Float]:
    """Twice its area, less what rounding could make of corners that are in line."""
    (x, y), (u, v) = b - a, c - a
    return [abs(x * v - y * u) - _IN_LINE * (abs(x * v) + abs(y * u))]


triangle = exact(sd_triangle, Box.around, _triangle_widths, convex=True)


@function
def sd_plus(p: Vec2, half_size: Size, thickness: Size) -> Float:
    """A cross of two bars of this full width. At its thickest it is a square."""
    q, half = abs(p), minimum(thickness / 2, half_size)
    folded = vec2(max_component(q), min_component(q))
    to_arm = corner_distance(folded - vec2(half_size, half))
    return where(
        folded.x < half, maximum(-distance(folded, vec2(half)), folded.x - half_size), to_arm
    )


plus = exact(sd_plus, lambda size, _: Box.centered((size, size)), width_at(0, 1))


@function
def sd_arrow(p: Vec2, a: Vec2, b: Vec2, thickness: Size, head_size: Size) -> Float:
    """An arrow from a to b, with a head this long and wide. A short one is all head."""
    axis, size = normalize_or(b - a, (1, 0)), distance(a, b)
    local = vec2(abs(cross_2d(axis, p - a)), dot(axis, p - a))
    head = minimum(head_size, size)
    shaft, neck = minimum(thickness, head) / 2, size - head
    return chain_distance(local, (0, 0), (shaft, 0), (shaft, neck), (head / 2, neck), (0, size))


arrow = exact(sd_arrow, lambda a, b, _, head: _oriented_box(a, b, head), oriented_widths)


@function
def sd_stairs(p: Vec2, step_size: Size2, steps: Count) -> Float:
    """A solid flight that climbs from the origin toward +x. With a size of 0 it is a segment."""
    top, last = step_size * steps, steps - 1
    nearer = floor(projection_factor(p, step_size) - 0.5)

    def to_block(index: Float) -> Float:
        """The distance to one step, with all that is under it and behind it."""
        nose = step_size * (clamp(index, 0, last) + vec2(0, 1))
        return corner_distance(maximum(vec2(nose.x, 0) - p, p - vec2(top.x, nose.y)))

    def to_air(index: Float) -> Float:
        """The distance to the space in front of one step and above the step before it."""
        return corner_distance((p - step_size * clamp(index, 0, steps)) * (1, -1))

    outside = minimum(
        minimum(to_block(nearer), to_block(nearer + 1)), minimum(to_block(0), to_block(last))
    )
    air = minimum(to_air(nearer), minimum(to_air(nearer + 1), to_air(nearer + 2)))
    air = minimum(air, minimum(p.x, top.y - p.y))
    return where(outside > 0, outside, maximum(-air, maximum(p.x - top.x, -p.y)))


stairs = exact(sd_stairs, lambda size, steps: Box((0, 0), size * steps), width_at(0))


@function
def sd_polygon(p: Vec2, vertices: Points2) -> Float:
    """Any polygon, in either winding, filled by the even-odd rule. Vertices may repeat."""

    def next_edge(i: Int, outline: Vec2, previous: Vec2) -> tuple[Vec2, Vec2]:
        return add_edge(outline, p, previous, vertices[i]), vertices[i]

    outline, _ = loop(len(vertices), next_edge, NO_EDGE, vertices[-1])
    return outline.x * outline.y


def _polygon_widths(rows: FloatArray) -> list[Float]:
    """Those of a large triangle among its vertices. With Params it is taken to have an inside."""
    if not is_fixed(rows):
        return []
    points = rows.reshape(-1, 2) - rows[0, :2]
    x, y = farthest = points[abs(points).sum(axis=1).argmax()]
    return _triangle_widths(points[0], farthest, points[abs(points @ (y, -x)).argmax()])


_simple_polygon = exact(sd_polygon, lambda vertices: Box.around(*vertices), _polygon_widths)


@function
def sd_outline(p: Vec2, edges: Rows4) -> Float:
    """Closed loops, filled by the even-odd rule, from rows of (x0, y0, x1, y1) in any order."""
    outline = loop(
        len(edges), lambda i, outline: add_edge(outline, p, edges[i].xy, edges[i].zw), NO_EDGE
    )
    return outline.x * outline.y


def _outline_box(edges: FloatArray) -> Box:
    if is_fixed(edges):
        return Box.around(*edges.reshape(-1, 2))
    return Box.around(*(end for edge in edges for end in (edge[:2], edge[2:])))


outline = exact(sd_outline, _outline_box, _polygon_widths)


def polygon(vertices: Points2, *, holes: Sequence[Points2] = ()) -> Shape:
    """Any polygon, in either winding, filled by the even-odd rule. Each hole is a polygon too."""
    if not len(holes):
        return _simple_polygon(vertices)
    loops = [checked("polygon", "vertices", Points2, vertices)]
    loops += [checked("polygon", f"holes[{i}]", Points2, hole) for i, hole in enumerate(holes)]
    return outline([(*each[i - 1], *each[i]) for each in loops for i in range(len(each))])


@function
def sd_half_plane(p: Vec2, *, normal: Vec2 = (0, 1), offset: Float = 0) -> Float:
    """Everything behind a line that is offset from the origin along normal. A zero normal is +y."""
    return dot(p, normalize_or(normal, (0, 1))) - offset


def half_space_box(normal: FloatArray, offset: float) -> Box:
    """The bounds of a half space: infinite, except on one side if the normal is along an axis."""
    unit = normalize_or(normal, (0, 1, 0)[: len(normal)])
    is_square = dot(abs(sign(unit)), np.ones(len(unit))) == 1
    lo = where(is_square & (unit < 0), -offset, -np.inf)
    return Box(lo, where(is_square & (unit > 0), offset, np.inf))


half_plane = exact(sd_half_plane, half_space_box, width_at(), convex=True)
