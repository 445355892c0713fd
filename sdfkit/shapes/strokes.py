"""2D lines and curves."""

from ..fields.box import Box
from ..formula import function
from ..lang.aliases import FloatArray
from ..lang.control import loop
from ..lang.derivative import stationary
from ..lang.hints import Float, Int, Points2, Size, Vec2
from ..math.construct import vec2
from ..math.curves import bezier_quadratic, bezier_quadratic_tangent
from ..math.elementary import maximum, minimum, saturate, where
from ..math.vectors import cross_2d, distance, dot, max_component, normalize_or
from .entry import exact, width_at
from .parts import NO_EDGE, edge_from, mirrored, signed


def _has_no_thickness(*arguments: object) -> bool:
    """Whether the last argument, a thickness, is 0.

    A thick stroke may overlap itself, and its inside distance is then only a bound.
    """
    return bool(arguments[-1] == 0)


@function
def sd_segment(p: Vec2, a: Vec2, b: Vec2, *, thickness: Size = 0) -> Float:
    """A line from a to b with round ends, of this full width. Where a == b it is a disc."""
    return edge_from(p, a, b).gap - thickness / 2


segment = exact(
    sd_segment, lambda a, b, width: Box.around(a, b).padded(width / 2), width_at(2), convex=True
)


@function
def sd_polyline(p: Vec2, vertices: Points2, *, thickness: Size = 0) -> Float:
    """An open chain of segments with round joints. Vertices may repeat."""

    def add_segment(i: Int, nearest: Float) -> Float:
        return minimum(nearest, sd_segment(p, vertices[i], vertices[i + 1]))

    return loop(len(vertices) - 1, add_segment, NO_EDGE[0]) - thickness / 2


polyline = exact(
    sd_polyline,
    lambda points, width: Box.around(*points).padded(width / 2),
    width_at(1),
    exact_if=_has_no_thickness,
)


@function
def sd_saltire(p: Vec2, half_size: Size, *, thickness: Size = 0) -> Float:
    """An X: the diagonals of a square, with round ends. With half_size 0 it is a disc."""
    return sd_segment(abs(p), (0, 0), vec2(half_size), thickness=thickness)


saltire = exact(
    sd_saltire,
    lambda size, width: Box.centered([size + width / 2] * 2),
    width_at(1),
    exact_if=_has_no_thickness,
)


@function
def nearest_on_bezier(p: Vec2, a: Vec2, b: Vec2, c: Vec2) -> Float:
    """The t of the point on a quadratic Bezier curve that is nearest to p."""
    offset, lead, bend = a - p, b - a, a - 2 * b + c
    k0, k1 = dot(offset, lead), 2 * dot(lead, lead) + dot(offset, bend)
    k2, k3 = 3 * dot(lead, bend), dot(bend, bend)

    # The derivative of the squared distance is a cubic in t, whose outer roots are the minima.
    # Newton's method reaches them from t = 0 and t = 1. Unlike Cardano's formula, it also works
    # for a straight curve.
    def newton_step(i: Int, t: Vec2, change: Float) -> tuple[Vec2, Float]:
        slope = k0 + t * (k1 + t * (k2 + t * k3))
        following = saturate(t - slope / maximum(k1 + t * (2 * k2 + 3 * t * k3), 1e-30))
        return following, max_component(abs(following - t))

    ends, _ = loop(24, newton_step, (0, 1), 1, until=lambda t, change: change < 1e-7)
    first, last = (offset + t * (2 * lead + t * bend) for t in ends)
    return where(dot(first, first) <= dot(last, last), ends.x, ends.y)


@function
def sd_quadratic_bezier(p: Vec2, a: Vec2, b: Vec2, c: Vec2, *, thickness: Size = 0) -> Float:
    """The Bezier curve from a to c with control point b. The points may be in line, or coincide."""
    t = nearest_on_bezier(*map(stationary, (p, a, b, c)))
    return distance(p, bezier_quadratic(a, b, c, t)) - thickness / 2


def _bezier_box(a: FloatArray, b: FloatArray, c: FloatArray, thickness: float) -> Box:
    return Box.around(a, (a + b) / 2, (b + c) / 2, c).padded(thickness / 2)


quadratic_bezier = exact(sd_quadratic_bezier, _bezier_box, width_at(3), exact_if=_has_no_thickness)


@function
def sd_parabola(p: Vec2, half_width: Size, height: Size) -> Float:
    """The area under a parabola that stands on the x axis. With a size of 0 it is a segment."""
    q = mirrored(p)
    curve = vec2(0, height), vec2(half_width / 2, height), vec2(half_width, 0)
    t = nearest_on_bezier(*map(stationary, (q, *curve)))
    point, heading = bezier_quadratic(*curve, t), bezier_quadratic_tangent(*curve, t)
    side = cross_2d(normalize_or(heading, (1, 0)), q - point)
    base = edge_from(q, vec2(-half_width, 0), curve[2]).gap
    gap = distance(q, point)
    is_on_curve = (gap < 1e-4 * half_width) & (t > 0) & (t < 1)  # gap has no gradient there
    is_inside = (side < 0) & (p.y > 0) & (q.x < half_width)
    return signed(is_inside, base, where(is_on_curve, abs(side), gap))


parabola = exact(
    sd_parabola,
    lambda width, height: Box((-width, 0), (width, height)),
    width_at(0, 1),
    convex=True,
)
