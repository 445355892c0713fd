"""`search`: the nearest point of a surface, by Newton's method alone if that will do."""

from typing import Any, NamedTuple

from ...lang.control import branch, loop
from ...lang.hints import Float, Int, Vec
from ...lang.value import as_value
from ...math.elementary import maximum, minimum, where
from ...math.vectors import dot, normalize_or
from ..box import FAR
from .multistart import best_foot
from .newton import is_alone, newton_steps
from .probing import OBLIQUE_AXES
from .projection import Foot
from .surface import Effort, Linearization, Neighborhood, Surface, rounding

PRECISION = 4e-6  # of the field's value: how near the surface a projection must come
_ALIGNED = 0.9999  # the cosine from which the way to a foot counts as lying along its normal


class Nearest(NamedTuple):
    distance: Float  # signed
    point: Vec
    normal: Vec


def search(surface: Surface, p: Vec, outside: Float, inside: Float, effort: Effort) -> Nearest:
    """The true signed distance, the closest point of the surface, and the normal there.

    It looks as far as `outside` from outside the solid, and as far as `inside` from inside it. If
    the surface is farther, the distance is only a lower bound, so that a caller never steps over a
    part that was missed. The point and the normal may then come from the field's gradient.
    """
    noise = rounding(p, surface.size)
    local, side = _first_look(surface, p, noise)
    value, limit = abs(local.distance), where(side > 0, outside, inside)
    near = Neighborhood(surface, p, side, noise + PRECISION * surface.scale(value))
    seen = Linearization(value, local.normal * side, local.slope)
    by_gradient = Foot(FAR, local.normal * -local.distance, seen.normal, local.slope)
    gap, offset, normal, _ = branch(
        value < maximum(limit, noise), lambda: _foot(near, seen, limit, effort), *by_gradient
    )
    is_found = gap < FAR
    # On an edge, the normal of either face would not point at p.
    is_askew = -dot(offset, normal) < gap * _ALIGNED - 8 * near.tolerance
    is_apart = is_found & (gap > 1000 * near.tolerance) & is_askew
    offset = where(is_found, offset, by_gradient.offset)
    normal = where(is_apart, normalize_or(-offset, normal), where(is_found, normal, seen.normal))
    # A point within rounding of the surface has no side of its own.
    is_beyond = is_found & (value < noise) & (dot(offset, normal) > 0)
    gap = where(is_found | (limit < FAR), minimum(gap, maximum(limit, value)), value)
    return Nearest(where(is_beyond, -side, side) * gap, p + offset, normal * side)


def _first_look(surface: Surface, p: Vec, noise: Float) -> tuple[Linearization, Float]:
    """The field at p, and p's side. On a seam or a skin, a point just beside it tells the side."""
    nudge = as_value(OBLIQUE_AXES[len(p)][0]) * (8 * noise)

    def look(i: Int, value: Float, normal: Vec, slope: Float, last: Float) -> tuple[Any, ...]:
        local = surface.linearize(p + where(i == 0, 0, nudge))
        return where(i == 0, local.distance, value), local.normal, local.slope, local.distance

    *local, last = loop(2, look, 0, p * 0, 0, 0, until=lambda *state: abs(state[-1]) > noise)
    return Linearization(*local), where(last < 0, -1, 1)


def _foot(near: Neighborhood, seen: Linearization, limit: Float, effort: Effort) -> Foot:
    """`seen` is the height at the query point itself."""
    foot, is_valid = newton_steps(near, seen, limit, effort.leeway)
    radius = minimum(foot.distance, limit)
    is_in_doubt = radius - seen.distance * effort.trust > effort.accuracy
    is_valid &= ~is_in_doubt | (radius < effort.ring * effort.finest)
    is_valid &= is_alone(near, seen, radius, effort.leeway, is_valid & is_in_doubt)
    return Foot(*branch(~is_valid, lambda: best_foot(near, seen, limit, effort), *foot))
