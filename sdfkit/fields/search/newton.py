"""The usual case, which needs no search: a few steps of Newton's method, and a check."""

from typing import Any, NamedTuple

from ...lang.control import loop
from ...lang.hints import Bool, Float, Int, Vec
from ...math.construct import vec2, vec3
from ...math.elementary import maximum, minimum, to_int, where
from ...math.vectors import dot, length
from ..box import FAR
from .probing import UNEXPLAINED
from .projection import Foot
from .surface import Linearization, Neighborhood

_MAX_STEPS = 4
_SAME_FACE = 0.5  # of the slope: a gradient that changes by more on the way may be another face's
_RING_WIDENING = 1.6  # so that a plane which reaches into the sphere between two probes meets one
_RING_COSINE = 0.45  # between the way to the foot and the probes around it


class NewtonStep(NamedTuple):
    foot: Foot  # it has no distance if the surface lies beyond the limit
    is_valid: Bool


def newton_steps(
    near: Neighborhood, seen: Linearization, limit: Float, leeway: float
) -> NewtonStep:
    """Each goes from the query point to the last tangent plane, until that turns by under `leeway`.

    A step ends a little beyond the surface, where the field's sign proves that to be real.
    """

    def step(
        i: Int, has_ended: Bool, is_valid: Bool, to_plane: Float, *values: Any
    ) -> tuple[Any, ...]:
        last = Foot(*values)
        estimate = to_plane + 8 * leeway**2 * near.surface.scale(to_plane) + 4 * near.tolerance
        end = last.normal * -minimum(estimate, limit)
        height, normal, slope = near.linearize(end)
        rest = height / maximum(slope, 1e-9)
        offset, has_crossed = end - normal * rest, rest < -near.tolerance
        to_plane = -dot(offset, normal)
        change = normal * slope - seen.normal * seen.slope
        is_same_face = dot(change, change) < (_SAME_FACE * slope) ** 2
        has_settled = (length(normal - last.normal) < leeway) & (
            abs(rest * (slope - last.slope)) <= leeway**2 * slope * near.surface.scale(estimate)
        )
        is_beyond = ~has_crossed & (minimum(estimate, to_plane) > limit)
        is_valid = is_same_face & has_settled & (has_crossed | is_beyond)
        foot = Foot(where(has_crossed, length(offset), FAR), offset, normal, slope)
        return is_valid | ~is_same_face, is_valid, to_plane, *foot

    first = seen.distance / maximum(seen.slope, 1e-9), FAR, near.p * 0, seen.normal, seen.slope
    _, is_valid, _, *foot = loop(
        _MAX_STEPS, step, False, False, *first, until=lambda ends, *_: ends
    )
    return NewtonStep(Foot(*foot), is_valid)


def is_alone(
    near: Neighborhood, seen: Linearization, radius: Float, leeway: float, is_wanted: Bool
) -> Bool:
    """Whether the field on a sphere is about as high as its slope at the centre predicts.

    A nearer surface would lower it. The probes lie in a ring around the slope, and opposite it.
    `leeway` allows for the curvature of the known surface.
    """
    normal, ring = seen.normal, 2 * (len(seen.normal) - 1)
    radius *= _RING_WIDENING
    across, beside = _perpendiculars(normal)

    def probe(i: Int, is_explained: Bool) -> Bool:
        sine = where(i == ring, 0, where((i & 1) == 0, 1, -1) * (1 - _RING_COSINE**2) ** 0.5)
        cosine = where(i == ring, -1, _RING_COSINE)
        height = near.height((where(i < 2, across, beside) * sine - normal * cosine) * radius)
        expected = seen.distance - seen.slope * cosine * radius
        return is_explained & (height >= UNEXPLAINED * expected - 2 * leeway * seen.distance)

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
