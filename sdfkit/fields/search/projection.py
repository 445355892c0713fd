"""Projects a point onto the part of the surface that a start point leads to.

It collects the tangent planes of the points that it visits, and moves to the nearest point that
lies behind them all. This is Kelley's cutting-plane method. It ends at once on a flat face, and
after two or three planes on an edge or a corner.

It aims a little beyond the surface, and succeeds only where the field has changed sign. So it takes
neither the seam of abutting solids nor the skin of a flush cut for a surface. Such a phantom shows
as two planes that face each other, and it hides the real surfaces around it. So the projection
dives through it, ever deeper, until the field shows one of those.
"""

from typing import Any, NamedTuple

from ...lang.control import branch, loop
from ...lang.hints import Bool, Float, Int, Vec
from ...math.elementary import clamp, maximum, minimum, where
from ...math.vectors import dot, length
from ..box import FAR
from .planes import Plane, project_onto_planes
from .surface import Linearization, Neighborhood

# A projection takes so many steps toward the nearest point, then toward any, and then damped ones.
_CUTTING_STEPS, _FULL_STEPS, _MAX_STEPS = 14, 26, 44
_PARALLEL = 0.9999  # the cosine from which two planes count as parallel
_SAME_FACE = 0.3  # the cosine from which two planes may belong to one face
_SETTLED = 5e-6  # the share of the distance that a further step must promise to gain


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

    first_dive = 0.1 * minimum(limit, 0.2 * near.surface.size)

    def iterate(
        i: Int, at: Vec, has_ended: Bool, has_converged: Bool, *state: Any
    ) -> tuple[Any, ...]:
        last, old = Plane(*state[:2]), Plane(*state[2:4])
        local, reach = near.linearize(target + at), length(target + at)
        new = tangent_plane(near, local, at, 2 * reach + 100 * tolerance)
        remaining = new.offset - dot(new.normal, at)
        # Where the planes do not converge, any point of the surface will do: the nearest from here.
        origin = where(i < _CUTTING_STEPS, 0, at)

        def from_origin(plane: Plane) -> Plane:
            return Plane(plane.normal, plane.offset - dot(plane.normal, origin))

        def unless_refuted(plane: Plane) -> Plane:
            """A step through the surface shows that the face is concave, and its planes wrong."""
            is_wrong = (remaining < -tolerance) & (dot(plane.normal, new.normal) > _SAME_FACE)
            return Plane(*(where(is_wrong, 0, each) for each in plane))

        step, kept = project_onto_planes(
            *map(from_origin, (new, *map(unless_refuted, (last, old))))
        )
        kept = Plane(kept.normal, kept.offset + dot(kept.normal, origin))
        next_at = origin + step * where(i < _FULL_STEPS, 1, minimum(2 * local.slope, 1))
        is_lost = ~(length(target + next_at) < limit)

        has_crossed: Bool = abs(remaining) <= tolerance
        if near.surface.thin_distance:
            touches = ~has_crossed & (abs(remaining) < 6 * tolerance)
            has_crossed |= branch(touches, lambda: near.is_on_thin_part(target + at), False)
        gain = length(at) - length(next_at)
        has_converged = has_crossed & (gain <= _SETTLED * near.surface.scale(reach) + 5 * tolerance)

        opposition = -dot(new.normal, last.normal)
        dives = (remaining > tolerance) & (opposition > where(is_lost, 0.9, _PARALLEL))
        depth = maximum(2 * (dot(last.normal, at) - last.offset), first_dive)
        planes = (where(dives, *pair) for pair in zip((*last, *old), (*new, *kept), strict=True))
        return (
            where(dives, at + last.normal * depth, next_at),
            has_converged | where(dives, depth > limit, is_lost),
            has_converged,
            *planes,
            at + new.normal * (remaining - 2 * tolerance),
            local.normal,
            local.slope,
        )

    _, _, has_converged, *_, on_surface, normal, slope = loop(
        _MAX_STEPS,
        iterate,
        *(start, False, False, *first, zero, 0, zero, zero, 0),
        until=lambda at, has_ended, *_: has_ended,
    )
    offset = target + on_surface
    return Foot(where(has_converged, length(offset), FAR), offset, normal, slope)
