"""The usual case, which needs no search: one step of Newton's method, and a check of its result."""

from typing import NamedTuple

from ...lang.control import loop
from ...lang.hints import Bool, Float, Int, Vec
from ...math.construct import vec2, vec3
from ...math.elementary import maximum, minimum, to_int, where
from ...math.vectors import dot, length
from ..box import FAR
from .probing import UNEXPLAINED
from .projection import Foot
from .surface import Linearization, Neighborhood

_RING_COSINE = 0.45  # between the way to the foot and the probes around it


class NewtonStep(NamedTuple):
    foot: Foot  # it has no distance if the surface lies beyond the limit
    is_valid: Bool


def newton_step(near: Neighborhood, seen: Linearization, limit: Float, leeway: float) -> NewtonStep:
    """It is valid if the gradient changes by less than the share `leeway` on the way.

    The step ends a little beyond the surface, where the field's sign proves that to be real.
    """
    estimate = seen.distance / maximum(seen.slope, 1e-9) * (1 + 8 * leeway**2) + 4 * near.tolerance
    end = seen.normal * -minimum(estimate, limit)
    height, normal, slope = near.linearize(end)
    offset = end - normal * (height / maximum(slope, 1e-9))
    has_crossed = height < -near.tolerance * slope
    change = normal * slope - seen.normal * seen.slope
    is_linear = dot(change, change) < (leeway * slope) ** 2
    foot = Foot(where(has_crossed, length(offset), FAR), offset, normal, slope)
    return NewtonStep(foot, is_linear & (has_crossed | (estimate > limit)))


def is_alone(near: Neighborhood, seen: Linearization, radius: Float, is_wanted: Bool) -> Bool:
    """Whether the field on a sphere is about as high as its slope at the centre predicts.

    A nearer surface would lower it. The probes lie in a ring around the slope, and opposite it.
    """
    normal, ring = seen.normal, 2 * (len(seen.normal) - 1)
    across, beside = _perpendiculars(normal)

    def probe(i: Int, is_explained: Bool) -> Bool:
        sine = where(i == ring, 0, where((i & 1) == 0, 1, -1) * (1 - _RING_COSINE**2) ** 0.5)
        cosine = where(i == ring, -1, _RING_COSINE)
        height = near.height((where(i < 2, across, beside) * sine - normal * cosine) * radius)
        return is_explained & (
            height >= UNEXPLAINED * (seen.distance - seen.slope * cosine * radius)
        )

    return loop(where(is_wanted, to_int(ring + 1), 0), probe, True)


def _perpendiculars(n: Vec) -> tuple[Vec, Vec]:
    """An orthonormal basis about a unit vector, by the formula of Duff and others (2017)."""
    if len(n) == 2:
        return vec2(-n.y, n.x), vec2(-n.y, n.x)
    sign = where(n.z < 0, -1, 1)
    a = -1 / (sign + n.z)
    b = n.x * n.y * a
    return vec3(1 + sign * n.x * n.x * a, sign * b, -sign * n.x), vec3(
        b, sign + n.y * n.y * a, -n.y
    )
