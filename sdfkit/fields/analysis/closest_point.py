"""The nearest point of a surface, also where the field is not the true distance.

The search collects tangent planes and projects onto them, which is Kelley's cutting-plane method.
It ends at once on a flat face, and after two or three planes on an edge or a corner. On a curved
surface a plane can cut off too much, so it then slides on in short projections. Last, it looks
around for a nearer part.
"""

from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ...formula import Formula, function
from ...lang.control import branch, loop
from ...lang.hints import Bool, Float, Int, Vec
from ...lang.inputs import Table
from ...lang.scope import untraced
from ...math.elementary import clamp, maximum, minimum, to_int, where
from ...math.vectors import distance, dot, length, max_component, normalize_or
from ..box import FAR
from ..field import Field
from .normals import slope

_PRECISION = 4e-6  # of the point's own size: a few dozen roundings in float32
_CUTS, _SHORT_STEPS = 40, 120
_CUTTING, _CREEPING, _THERE, _ON_SEAM = range(4)
_ATTEMPTS, _HALVINGS = 32, 6
_SQUARE = 0.9999  # a cosine
_LEAST_PULL = 0.05
_GROWTH, _GROWTH_STEPS = 1.5, 64


class Nearest(NamedTuple):
    distance: Float  # signed
    point: Vec
    normal: Vec


class Plane(NamedTuple):
    """Allows the points x for which dot(normal, x) >= offset. A zero normal allows all."""

    normal: Vec
    offset: Float


@function
def _slide(point: Vec, way: Vec, normal: Vec, offset: Float) -> Vec:
    """Moves a point along `way` until a plane allows it, unless the two are nearly parallel."""
    rate = dot(way, normal)
    return point + way * where(rate > 1e-7, maximum(offset - dot(normal, point), 0) / rate, 0)


def onto_planes(new: Plane, last: Plane, old: Plane) -> tuple[Vec, Plane]:
    """The point of `new` nearest to the origin that the others allow, and the one it leans on."""
    foot = new.normal * new.offset
    along_last, along_old = (p.normal - new.normal * dot(p.normal, new.normal) for p in (last, old))
    on_last, on_old = _slide(foot, along_last, *last), _slide(foot, along_old, *old)
    width = maximum(dot(along_old, along_old), 1e-7)
    crease = foot + along_old * ((old.offset - dot(old.normal, foot)) / width)
    on_both = _slide(crease, along_last - along_old * dot(along_last, along_old) / width, *last)
    needs_old = dot(old.normal, on_last) < old.offset
    only_old = needs_old & (dot(last.normal, on_old) >= last.offset)
    kept = Plane(*(where(only_old, a, b) for a, b in zip(old, last, strict=True)))
    return where(only_old, on_old, where(needs_old, on_both, on_last)), kept


def nearest(field: Field) -> Formula[..., Nearest]:
    with untraced():
        size = field.size({})

    def scene_nearest(p: Vec, within: Float) -> Nearest:
        """The true signed distance, the nearest point of the surface, and the normal there.

        Where the field is above `within`, they are only those of its own slope. A distance beyond
        that is only a bound, so that a part which the search has missed is never stepped over.
        """
        if field.root.quality == "exact":
            value, normal, _ = field.derived(slope)(p)
            return Nearest(value, p - normal * value, normal)
        value = field.distance(p)
        fine = _PRECISION * (max_component(abs(p)) + 0.1 * size)
        # From inside it aims just beyond the surface, which no seam between two solids reaches.
        side = where(value < fine, -1, 1)
        search = _Search(field, p, value, side, fine, value >= maximum(within, fine))

        def attempt(i: Int, start: Vec, pull: Float, is_new: Bool, *best: Any) -> tuple[Any, ...]:
            """Aims this share of the way from `start` toward p. It ends with a pull of 0."""
            found = search.descend(start * (1 - pull), start * pull)
            is_better = (found[0] < best[0] - fine) | (i == 0)
            gap, offset, normal = (
                where(is_better, *pair) for pair in zip(found, best, strict=True)
            )
            is_open = ~search.is_far & (gap > abs(value) * 1.001 + 2 * fine)
            is_askew = abs(dot(offset, normal)) < gap * _SQUARE
            slides = where(is_better, is_askew, ~is_new & (pull > _LEAST_PULL)) & (gap < FAR)
            looks = ~slides & (is_better | ~is_new)
            pull = where(is_better, where(is_new, 0.25, minimum(2 * pull, 0.9)), pull / 4)
            radius = where(side > 0, minimum(gap, within), gap)
            start, pull = branch(
                is_open & looks,
                lambda: search.way_across(radius),
                offset,
                where(is_open & slides, pull, 0),
            )
            return start, pull, looks, gap, offset, normal

        zero = p * 0
        *_, gap, offset, normal = loop(
            _ATTEMPTS,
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
        is_apart = (gap > 100 * fine) & ~search.is_far
        normal = where(is_apart, normalize_or(offset * -side, normal), normal)
        is_inside = where(abs(value) < fine, dot(offset, normal) > 0, value < 0)
        outside = minimum(gap, maximum(within, abs(value)))
        return Nearest(where(is_inside, -gap, outside), p + offset, normal)

    return field.formula(scene_nearest)


def closest_point(field: Field) -> Formula[..., Any]:
    def closest_point(points: Vec) -> Vec:
        """The nearest point of the surface."""
        return field.derived(nearest)(points, float("inf")).point

    return field.formula(closest_point)


class _Search(NamedTuple):
    """Places are offsets from `p`, but `descend` starts at one from its aim.

    `side` is 1 if that is outside, and -1 if not.
    """

    field: Field
    p: Vec
    value: Float
    side: Float
    fine: Float
    is_far: Bool

    def descend(self, aim: Vec, start: Vec) -> tuple[Float, Vec, Vec]:
        """Projects `aim`. Gives the distance from p, or FAR if it fails; the point; its normal."""
        side, fine, zero = self.side, self.fine, start * 0
        lift = where(side < 0, 2 * fine, 0)

        def cut(i: Int, at: Vec, foot: Vec, normal: Vec, state: Int, *held: Any) -> tuple[Any, ...]:
            here = self.field.derived(slope)(self.p + aim + at)
            longest = 4 * maximum(maximum(abs(self.value), fine), distance(at, zero))
            height = clamp(here.distance / maximum(here.steepness, 1e-6), -longest, longest)
            foot = at - here.normal * where(self.is_far, here.distance, height)
            left = side * (height - lift)
            toward = here.normal * -side
            new = Plane(toward, dot(toward, at) + left)
            # Having gone through, it knows that the surface is concave and the old planes wrong.
            keeps = where(left < -fine / 2, 0, 1)
            last, old = (Plane(held[k] * keeps, held[k + 1] * keeps) for k in (0, 2))
            following, kept = onto_planes(new, last, old)
            is_seam = (dot(toward, last.normal) < -0.9999) & (new.offset + last.offset > 0)
            # Where the cuts lead nowhere, it goes on in steps too short to overshoot far.
            creeps = (state == _CREEPING) | (i == _CUTS) | (is_seam & (side > 0))
            short_step = at + toward * left * minimum(2 * here.steepness, 1)
            following = where(creeps, short_step, following)
            is_there = (abs(left) <= fine / 2) & (distance(following, at) <= 30 * fine)
            state = where(is_seam & (side < 0), _ON_SEAM, where(creeps, _CREEPING, state))
            state = where(is_there | self.is_far, _THERE, state)
            return following, foot, here.normal, state, *new, *kept

        _, foot, normal, state, *_ = loop(
            _CUTS + _SHORT_STEPS,
            cut,
            *(start, zero, zero, to_int(_CUTTING), zero, 0, zero, 0),
            until=lambda at, foot, normal, state, *held: state >= _THERE,
        )
        return where(state == _THERE, length(aim + foot), FAR), aim + foot, normal

    def way_across(self, radius: Float) -> tuple[Vec, Float]:
        """A place just beyond the surface and nearer than this, and the pull to go on with, or 0.

        With FAR, it looks ever farther.
        """
        directions, is_open = _directions(self.field.dim), radius >= FAR
        first = where(is_open, abs(self.value) + 8 * self.fine, radius * 0.995)

        def depth_at(at: Vec) -> Float:
            return -self.side * self.field.distance(self.p + at)

        def ring(_: Int, reach: Float, best: Vec, depth: Float) -> tuple[Any, ...]:
            def look(i: Int, best: Vec, depth: Float) -> tuple[Vec, Float]:
                at = directions[i] * reach
                found = depth_at(at)
                return where(found > depth, at, best), maximum(found, depth)

            return reach * _GROWTH, *loop(len(directions), look, best, depth)

        _, best, depth = loop(
            where(is_open, to_int(_GROWTH_STEPS), 1),
            ring,
            *(first, self.p * 0, self.fine),
            until=lambda reach, best, depth: depth > self.fine,
        )

        def halve(i: Int, before: Float, beyond: Float) -> tuple[Float, Float]:
            middle = (before + beyond) / 2
            is_beyond = depth_at(best * middle) > self.fine
            return where(is_beyond, before, middle), where(is_beyond, middle, beyond)

        crosses = depth > self.fine
        _, beyond = loop(where(crosses, to_int(_HALVINGS), 0), halve, 0, 1)
        return best * beyond, where(crosses, _LEAST_PULL, 0)


def _directions(dim: int) -> Table:
    """Along the axes and the diagonals, and in 2D between those too."""
    if dim == 2:
        angles = np.arange(16) * np.pi / 8
        return Table(np.column_stack([np.cos(angles), np.sin(angles)]).round(15))
    corners = np.array(list(product((-1, 1), repeat=3))) / 3**0.5
    return Table(np.vstack([np.eye(3), -np.eye(3), corners]))
