"""`deepest_point`: where a segment or a triangle comes nearest to a shape, or sinks furthest."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ..backends.runner import Backend
from ..fields.analysis.closest_point import nearest
from ..fields.field import Field
from ..formula import Formula, strict
from ..lang.aliases import VectorLike
from ..lang.control import loop
from ..lang.hints import Bool, Float, Int, Vec, Vec3
from ..lang.inputs import Params
from ..math.construct import vec3
from ..math.elementary import maximum, minimum, to_float, where
from ..math.interpolation import lerp
from ..shape import Shape, field_of

_GOLDEN = (3 - 5**0.5) / 2  # the shorter part of a golden section
_SEGMENT_SAMPLES, _TRIANGLE_SAMPLES = 33, 13  # along a side
_REFINEMENTS = 24


class Deepest(NamedTuple):
    """`weights` are the barycentric coordinates of `point`. `distance` is signed."""

    distance: Float
    point: Vec
    normal: Vec
    weights: Vec3


def _minimize(objective: Callable[[Float], Vec3], samples: Int, refinements: Int) -> Vec3:
    """Minimizes `objective(t).x` for t from 0 to 1, and gives the whole vector at the minimum.

    Evenly spaced samples find the lowest dip, and a golden-section search refines it.
    """
    spacing = 1 / maximum(to_float(samples) - 1, 1)

    def iterate(i: Int, low: Float, at: Float, high: Float, best: Vec3) -> tuple[Any, ...]:
        scanning = i < samples
        inner = lerp(at, where(high - at > at - low, high, low), _GOLDEN)
        t = where(scanning, to_float(i) * spacing, inner)
        found = objective(t)
        is_lower = (found.x < best.x) | (i == 0)
        loser, winner = where(is_lower, at, t), where(is_lower, t, at)
        return (
            where(scanning, maximum(winner - spacing, 0), where(loser < winner, loser, low)),
            winner,
            where(scanning, minimum(winner + spacing, 1), where(loser > winner, loser, high)),
            where(is_lower, found, best),
        )

    return loop(samples + refinements, iterate, 0, 0, 1, vec3(0))[3]


def deepest_barycentric(
    height: Callable[[Vec], Float], a: Vec, b: Vec, c: Vec, is_segment: Bool, scans: int, cuts: int
) -> Vec3:
    """The barycentric coordinates at which `height` is least in the triangle a-b-c.

    A segment runs from a to b. Each of the two nested line searches takes `scans` even samples, and
    then `cuts` steps of golden-section search.
    """

    def across(v: Float) -> Vec3:
        return _minimize(lambda u: vec3(height(lerp(lerp(a, b, u), c, v)), u, v), scans, cuts)

    _, u, v = _minimize(across, where(is_segment, 1, scans), where(is_segment, 0, cuts))
    return vec3((1 - u) * (1 - v), u * (1 - v), v)


def deepest_point(
    shape: Shape,
    a: VectorLike,
    b: VectorLike,
    c: VectorLike | None = None,
    *,
    backend: Backend | None = None,
    params: Params | None = None,
    time: float | None = None,
) -> Deepest:
    """The point of each segment a-b, or triangle a-b-c, that is deepest in the shape or nearest.

    Of several dips, it may miss one that is narrower than 1/32 of a segment or 1/12 of a side.
    """
    formula = field_of("deepest_point", shape).query(_formula, c is None)
    return formula(a, b, a if c is None else c, backend=backend, params=params, time=time)


def _formula(field: Field, is_segment: bool) -> Formula[..., Deepest]:
    def deepest_point(a: Vec, b: Vec, c: Vec) -> Deepest:
        def height(p: Vec) -> Float:
            return field.derived(nearest)(p, float("inf")).distance

        samples = _SEGMENT_SAMPLES if is_segment else _TRIANGLE_SAMPLES
        weights = deepest_barycentric(height, a, b, c, is_segment, samples, _REFINEMENTS)
        point = a * weights.x + b * weights.y + c * weights.z
        distance, _, normal = field.derived(nearest)(point, float("inf"))
        return Deepest(distance, point, normal, weights)

    return strict(field.formula(deepest_point))
