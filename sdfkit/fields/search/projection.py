"""Projects a point onto the part of the surface that a start point leads to.

It collects the tangent planes of the points that it visits, and moves to the nearest point that
lies behind them all. This is Kelley's cutting-plane method. It ends at once on a flat face, and
after two or three planes on an edge or a corner.

It aims a little beyond the surface, and succeeds only where the field has changed sign. So it takes
neither the seam of abutting solids nor the skin of a flush cut for a surface.
"""

from enum import IntEnum
from typing import Any, NamedTuple

from ...lang.control import branch, loop
from ...lang.hints import Bool, Float, Int, Vec
from ...math.elementary import clamp, maximum, minimum, to_int, where
from ...math.vectors import distance, dot, length
from ..box import FAR
from .planes import Plane, project_onto_planes
from .surface import Linearization, Neighborhood

_CUTTING_STEPS, _SHORT_STEPS = 24, 40
_SETTLED = 3e-3  # the last step, as a share of the distance, whose error is then its square


class _Phase(IntEnum):
    """The state of a projection. It has ended from CONVERGED on."""

    SEARCHING = 0
    TURNED_BACK = 1  # it has met opposite faces, as it does when it steps through a thin wall
    CONVERGED = 2
    FAILED = 3


class Foot(NamedTuple):
    """A point of the surface."""

    distance: Float  # from the query point, or FAR if there is no such point
    offset: Vec  # from the query point
    normal: Vec  # toward the query point's side
    slope: Float


def tangent_plane(near: Neighborhood, local: Linearization, at: Vec, max_step: Float) -> Plane:
    """The half-space that lies a little beyond the surface, to first order about the point `at`."""
    height = clamp(local.distance / maximum(local.slope, 1e-9), -max_step, max_step)
    return Plane(-local.normal, height + 2 * near.tolerance - dot(local.normal, at))


def project(near: Neighborhood, target: Vec, start: Vec, first: Plane, limit: Float) -> Foot:
    """Projects `target`, starting from `target + start`, where the plane `first` is known already.

    It gives up once the planes lead farther than `limit` from the query point.
    """
    tolerance, zero = near.tolerance, start * 0

    def iterate(
        i: Int, at: Vec, on_surface: Vec, normal: Vec, slope: Float, phase: Int, *planes: Any
    ) -> tuple[Any, ...]:
        local, reach = near.linearize(target + at), length(target + at)
        new = tangent_plane(near, local, at, 2 * reach + 100 * tolerance)
        remaining = new.offset - dot(new.normal, at)
        # A step through the surface shows that it is concave here, so the old planes are wrong.
        faces_back = (dot(new.normal, planes[0]) < -0.9999) & (new.offset + planes[1] > 0)
        keeps = where((remaining < -tolerance) | faces_back, 0, 1)
        last, old = (Plane(planes[k] * keeps, planes[k + 1] * keeps) for k in (0, 2))
        next_at, kept = project_onto_planes(new, last, old)
        # Where the planes do not converge, take steps that are too short to overshoot far.
        short_step = at + new.normal * remaining * minimum(2 * local.slope, 1)
        next_at = where(i >= _CUTTING_STEPS, short_step, next_at)

        has_crossed: Bool = abs(remaining) <= tolerance
        if near.surface.thin_distance:
            touches = ~has_crossed & (abs(remaining) < 6 * tolerance)
            has_crossed |= branch(touches, lambda: near.is_on_thin_part(target + at), False)
        is_settled = distance(next_at, at) <= _SETTLED * reach + 30 * tolerance
        is_lost = (faces_back & (phase > 0)) | ~(length(target + next_at) < limit)
        phase = where(faces_back, _Phase.TURNED_BACK.value, phase)
        phase = where(is_lost, _Phase.FAILED.value, phase)
        phase = where(has_crossed & is_settled, _Phase.CONVERGED.value, phase)
        on_surface = at + new.normal * (remaining - 2 * tolerance)
        return next_at, on_surface, local.normal, local.slope, phase, *new, *kept

    _, on_surface, normal, slope, phase, *_ = loop(
        _CUTTING_STEPS + _SHORT_STEPS,
        iterate,
        *(start, zero, zero, 0, to_int(_Phase.SEARCHING.value), *first, zero, 0),
        until=lambda at, on_surface, normal, slope, phase, *_: phase >= _Phase.CONVERGED.value,
    )
    offset = target + on_surface
    return Foot(where(phase == _Phase.CONVERGED.value, length(offset), FAR), offset, normal, slope)
