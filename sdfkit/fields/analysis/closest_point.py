"""The closest point of a surface, also where the field is not the true distance.

A projection collects the tangent planes of the points that it visits, and moves to the nearest
point that lies behind them all. This is Kelley's cutting-plane method. It ends at once on a flat
face, and after two or three planes on an edge or a corner.

On a curved surface a plane can cut off too much. So the result slides along the surface: it is
pulled part of the way toward the query point, and projected again. Last, the field is probed on a
sphere about the query point, to find any nearer part of the shape.
"""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from ...formula import Formula, function
from ...lang.control import branch, loop
from ...lang.hints import Bool, Float, Int, Vec
from ...lang.inputs import Table
from ...math.elementary import clamp, maximum, minimum, to_int, where
from ...math.vectors import distance, dot, length, max_component, normalize_or
from ..box import FAR
from ..field import Field
from .normals import linearization
from .subdivide import corner_signs

_PRECISION = 4e-6  # relative to the point's coordinates: a few dozen roundings in float32
_CUTTING_STEPS, _SHORT_STEPS = 40, 120  # of one projection
_MAX_PROJECTIONS = 32
_BISECTIONS = 6
_ALIGNED = 0.9999  # the cosine from which the offset to p counts as lying along the normal
_MIN_PULL = 0.05
_RADIUS_GROWTH, _MAX_RADII = 1.5, 64  # when no point of the surface is known yet


class _Phase(IntEnum):
    """The state of a projection. It has ended from CONVERGED on."""

    CUTTING_PLANES = 0
    SHORT_STEPS = 1
    CONVERGED = 2
    ON_SEAM = 3  # between two abutting solids, where the field is 0 but there is no surface


class Nearest(NamedTuple):
    distance: Float  # signed
    point: Vec
    normal: Vec


class Plane(NamedTuple):
    """The half-space dot(normal, x) >= offset. With a zero normal, it is all of space."""

    normal: Vec
    offset: Float


@function
def _slide(point: Vec, direction: Vec, normal: Vec, offset: Float) -> Vec:
    """Moves a point along a direction into a half-space, unless it runs nearly parallel."""
    rate = dot(direction, normal)
    return point + direction * where(rate > 1e-7, maximum(offset - dot(normal, point), 0) / rate, 0)


def project_onto_planes(new: Plane, last: Plane, old: Plane) -> tuple[Vec, Plane]:
    """The point of the plane `new` that is nearest the origin, within the other half-spaces.

    It also gives the one of those two that is worth keeping for the next step.
    """
    projected = new.normal * new.offset
    along_last, along_old = (p.normal - new.normal * dot(p.normal, new.normal) for p in (last, old))
    on_last, on_old = _slide(projected, along_last, *last), _slide(projected, along_old, *old)
    width = maximum(dot(along_old, along_old), 1e-7)
    crease = projected + along_old * ((old.offset - dot(old.normal, projected)) / width)
    on_both = _slide(crease, along_last - along_old * dot(along_last, along_old) / width, *last)
    needs_old = dot(old.normal, on_last) < old.offset
    only_old = needs_old & (dot(last.normal, on_old) >= last.offset)
    kept = Plane(*(where(only_old, a, b) for a, b in zip(old, last, strict=True)))
    return where(only_old, on_old, where(needs_old, on_both, on_last)), kept


def nearest(field: Field) -> Formula[..., Nearest]:
    def scene_nearest(p: Vec, within: Float) -> Nearest:
        """The true signed distance, the closest point of the surface, and the normal there.

        Where the field is above `within`, nothing is searched, and these come from its value and
        gradient. A distance beyond `within` is only a lower bound, so that a caller never steps
        over a part that the search has missed.
        """
        if field.root.quality == "exact":
            value, normal, _ = field.derived(linearization)(p)
            return Nearest(value, p - normal * value, normal)
        value = field.distance(p)
        tolerance = _PRECISION * (max_component(abs(p)) + 0.1 * field.symbolic_size())
        # From inside, the goal is a level just above 0, which a seam between solids never reaches.
        side = where(value < tolerance, -1, 1)
        search = _Search(field, p, value, side, tolerance, value >= maximum(within, tolerance))

        def attempt(i: Int, start: Vec, pull: Float, is_new: Bool, *state: Any) -> tuple[Any, ...]:
            """Projects the point a fraction `pull` from `start` to p, and plans the next try.

            `is_new` says that `start` came from a probe, and not from sliding. A pull of 0 ends the
            search.
            """
            best, found = _Projection(*state), search.project(start * (1 - pull), start * pull)
            is_better = (found.distance < best.distance - tolerance) | (i == 0)
            gap, offset, normal = (
                where(is_better, *pair) for pair in zip(found, best, strict=True)
            )
            may_improve = ~search.is_far & (gap > abs(value) * 1.001 + 2 * tolerance)
            is_oblique = abs(dot(offset, normal)) < gap * _ALIGNED
            slides = where(is_better, is_oblique, ~is_new & (pull > _MIN_PULL)) & (gap < FAR)
            probes = ~slides & (is_better | ~is_new)
            pull = where(is_better, where(is_new, 0.25, minimum(2 * pull, 0.9)), pull / 4)
            radius = where(side > 0, minimum(gap, within), gap)
            start, pull = branch(
                may_improve & probes,
                lambda: search.find_crossing(radius),
                offset,
                where(may_improve & slides, pull, 0),
            )
            return start, pull, probes, gap, offset, normal

        zero = p * 0
        *_, gap, offset, normal = loop(
            _MAX_PROJECTIONS,
            attempt,
            zero,
            1,
            True,
            FAR,
            zero,
            zero,
            until=lambda _, pull, *rest: pull == 0,
        )
        gap = where(gap < FAR, maximum(gap, abs(value)), abs(value))
        is_apart = (gap > 100 * tolerance) & ~search.is_far
        normal = where(is_apart, normalize_or(offset * -side, normal), normal)
        is_inside = where(abs(value) < tolerance, dot(offset, normal) > 0, value < 0)
        outside = minimum(gap, maximum(within, abs(value)))
        return Nearest(where(is_inside, -gap, outside), p + offset, normal)

    return field.formula(scene_nearest)


def closest_point(field: Field) -> Formula[..., Any]:
    def closest_point(points: Vec) -> Vec:
        """The nearest point of the surface."""
        return field.derived(nearest)(points, float("inf")).point

    return field.formula(closest_point)


class _Projection(NamedTuple):
    distance: Float  # from the query point, or FAR if the projection failed
    offset: Vec  # of the result, from the query point
    normal: Vec


class _Search(NamedTuple):
    """The steps of the search for one query point p. Points are given as offsets from p."""

    field: Field
    p: Vec
    value: Float  # the field at p
    side: Float  # 1 if p is outside, and -1 if it is inside or on the surface
    tolerance: Float
    is_far: Bool  # the caller needs no exact answer this far out

    def project(self, target: Vec, start: Vec) -> _Projection:
        """Projects `target` onto the surface, starting from `target + start`."""
        side, tolerance, zero = self.side, self.tolerance, start * 0
        bias = where(side < 0, 2 * tolerance, 0)

        def iterate(
            i: Int, at: Vec, surface_point: Vec, normal: Vec, phase: Int, *planes: Any
        ) -> tuple[Any, ...]:
            local = self.field.derived(linearization)(self.p + target + at)
            max_step = 4 * maximum(maximum(abs(self.value), tolerance), distance(at, zero))
            estimate = clamp(local.distance / maximum(local.slope, 1e-6), -max_step, max_step)
            surface_point = at - local.normal * where(self.is_far, local.distance, estimate)
            remaining = side * (estimate - bias)
            toward = local.normal * -side
            new = Plane(toward, dot(toward, at) + remaining)
            # A step through the surface shows that it is concave here, so the old planes are wrong.
            keeps = where(remaining < -tolerance / 2, 0, 1)
            last, old = (Plane(planes[k] * keeps, planes[k + 1] * keeps) for k in (0, 2))
            next_at, kept = project_onto_planes(new, last, old)
            is_seam = (dot(toward, last.normal) < -0.9999) & (new.offset + last.offset > 0)
            # Where the planes do not converge, take steps that are too short to overshoot far.
            steps_short = (
                (phase == _Phase.SHORT_STEPS.value) | (i == _CUTTING_STEPS) | (is_seam & (side > 0))
            )
            short_step = at + toward * remaining * minimum(2 * local.slope, 1)
            next_at = where(steps_short, short_step, next_at)
            has_converged = (abs(remaining) <= tolerance / 2) & (
                distance(next_at, at) <= 30 * tolerance
            )
            phase = where(
                is_seam & (side < 0),
                _Phase.ON_SEAM.value,
                where(steps_short, _Phase.SHORT_STEPS.value, phase),
            )
            phase = where(has_converged | self.is_far, _Phase.CONVERGED.value, phase)
            return next_at, surface_point, local.normal, phase, *new, *kept

        _, surface_point, normal, phase, *_ = loop(
            _CUTTING_STEPS + _SHORT_STEPS,
            iterate,
            *(start, zero, zero, to_int(_Phase.CUTTING_PLANES.value), zero, 0, zero, 0),
            until=lambda at, surface_point, normal, phase, *planes: phase >= _Phase.CONVERGED.value,
        )
        offset = target + surface_point
        gap = where(phase == _Phase.CONVERGED.value, length(offset), FAR)
        return _Projection(gap, offset, normal)

    def find_crossing(self, radius: Float) -> tuple[Vec, Float]:
        """Looks for a point on the other side of the surface that is nearer than `radius`.

        It gives that point and the pull to go on with, which is 0 if there is none. With a radius
        of FAR, it looks ever farther out.
        """
        directions, is_unbounded = _directions(self.field.dim), radius >= FAR
        first = where(is_unbounded, abs(self.value) + 8 * self.tolerance, radius * 0.995)

        def depth_at(at: Vec) -> Float:
            return -self.side * self.field.distance(self.p + at)

        def try_radius(_: Int, reach: Float, best: Vec, depth: Float) -> tuple[Any, ...]:
            def try_direction(i: Int, best: Vec, depth: Float) -> tuple[Vec, Float]:
                at = directions[i] * reach
                found = depth_at(at)
                return where(found > depth, at, best), maximum(found, depth)

            return reach * _RADIUS_GROWTH, *loop(len(directions), try_direction, best, depth)

        _, best, depth = loop(
            where(is_unbounded, to_int(_MAX_RADII), 1),
            try_radius,
            *(first, self.p * 0, self.tolerance),
            until=lambda reach, best, depth: depth > self.tolerance,
        )

        def bisect(i: Int, before: Float, beyond: Float) -> tuple[Float, Float]:
            middle = (before + beyond) / 2
            is_beyond = depth_at(best * middle) > self.tolerance
            return where(is_beyond, before, middle), where(is_beyond, middle, beyond)

        crosses = depth > self.tolerance
        _, beyond = loop(where(crosses, to_int(_BISECTIONS), 0), bisect, 0, 1)
        return best * beyond, where(crosses, _MIN_PULL, 0)


def _directions(dim: int) -> Table:
    """Unit vectors along the axes and the diagonals, and in 2D between those too."""
    if dim == 2:
        angles = np.arange(16) * np.pi / 8
        return Table(np.column_stack([np.cos(angles), np.sin(angles)]).round(15))
    corners = corner_signs(3) / 3**0.5
    return Table(np.vstack([np.eye(3), -np.eye(3), corners]))
