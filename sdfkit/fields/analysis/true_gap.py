"""Estimates the distance to the solid where a field's value is false, as shading needs it."""

import math
from collections.abc import Callable
from functools import partial

from ...lang.control import branch, loop
from ...lang.hints import Bool, Float, Int, Vec
from ...math.construct import vec3
from ...math.elementary import clamp, cos, exp2, maximum, minimum, safe_divide, sin, to_float, where
from ...math.interpolation import lerp, smoothstep
from ...math.matrices import orthonormal_basis
from ...math.vectors import distance, dot, length, perpendicular
from ..node import VERY_SHALLOW
from .solid_search import OVERSHOOT, STENCIL, Search, Solid

_UNFINISHED = 4  # toward a root of order n, Newton's step is only an n-th of the way
_NEAR = 2.5  # times a value: the far side of a wall that the search leapt over is within this
# Of `Search.opposition`. The valley beyond a sharp edge is no skin, but may turn into one.
_FADE = 0.98, 0.999
_HOPS = 2  # on each side of a skin, from which to look again; the longest is the reach
_SPOKES = 12  # directions along a skin in 3D: the best finds a wall to within 4%
_SPOKE_STEPS = 4  # so that a spoke does not leap over the wall between two holes
_BISECTIONS = 5  # of one step, which leave 1% of the spoke
_NEARLY = 0.99  # of the best so far: a smaller gain is not worth a sample


def true_gap(solid: Solid, p: Vec, gap: Float, reach: Float, resolution: Float) -> Float:
    """What the field would be at a point outside if it had no skins, where it is `gap`.

    For a very shallow field that is the distance itself. It is rough beyond the distance `reach`.
    """
    tolerance = maximum(gap * STENCIL, resolution)
    search = partial(solid.search, reach=2 * reach, tolerance=tolerance, resolution=resolution)
    if solid.is_very_shallow:
        return maximum(_by_walking(search(p), p, gap, reach), gap)
    best, normal, first_height, weight = _from_both_sides(search, p, gap, reach)
    slope = clamp(safe_divide(gap, first_height), 1 / VERY_SHALLOW, 1) if solid.is_shallow else 1

    def past_skin() -> Float:
        height, limit = gap / slope, minimum(best, reach)
        to_rim = _along_skin(solid, p - normal * height, normal, height, limit, resolution)
        return lerp(gap, maximum(where(to_rim < limit, to_rim, best) * slope, gap), weight)

    return branch(weight > 0, past_skin, gap)


def _by_walking(found: Search, p: Vec, gap: Float, reach: Float) -> Float:
    """The distance in a very shallow field: how far the search went."""
    rest = where(found.is_found, 0, _UNFINISHED * abs(safe_divide(found.gap, found.slope)))
    walked = distance(found.surface, p) + rest
    # The walk is uneven at edges, so the first step's aim counts if that was about right.
    aim = clamp(found.first_height, gap, 2 * reach)
    estimate = lerp(aim, walked, smoothstep(1.1 * aim, OVERSHOOT * aim, walked))
    return where(found.met_skin & ~found.is_found, 2 * reach, minimum(estimate, 2 * reach))


def _from_both_sides(
    search: Callable[[Vec], Search], p: Vec, gap: Float, reach: Float
) -> tuple[Float, Vec, Float, Float]:
    """The distance, the normal and the first-order height at p, and how surely `gap` is a skin's.

    A skin hides what is farther than itself, so the search starts again farther from the skin.
    """

    def look(
        i: Int, best: Float, away: Vec, height: Float, weight: Float
    ) -> tuple[Float, Vec, Float, Float]:
        hop = exp2(to_float(((i + 1) >> 1) - _HOPS)) * where((i & 1) == 1, reach, -reach)
        start = p + away * hop
        found = search(start)
        offset = found.surface - p
        # A search from the side ends beside the nearest point, but on the same tangent plane.
        # That is the start's own plane, if the search went straight there.
        aim = start - found.first_normal * found.first_height
        is_straight = distance(found.surface, aim) < STENCIL * found.first_height
        seen = where(is_straight & (i > 0), abs(dot(offset, found.first_normal)), length(offset))
        best = where(found.is_found, minimum(best, seen), best)
        # A thin wall is a valley too, but then the solid is about where the value said.
        is_wall = found.is_found & (best <= _NEAR * maximum(gap, found.first_height))
        weight = where(i > 0, weight, where(is_wall, 0, smoothstep(*_FADE, found.opposition)))
        away = where(i == 0, found.first_normal, away)
        return best, away, where(i == 0, found.first_height, height), weight

    best, normal, height, weight = loop(
        1 + 2 * _HOPS, look, 2 * reach, p * 0, 0, 1, until=lambda *state: state[-1] == 0
    )
    return best, normal, height, weight


def _along_skin(
    solid: Solid, on_skin: Vec, normal: Vec, gap: Float, reach: Float, resolution: Float
) -> Float:
    """The distance to the rim of a skin, by the field's sign along spokes on both its sides.

    Between two skins, as in a thin plate's wide hole, no value tells of the rim. If no spoke meets
    it, the result is `reach`.
    """
    depth, dim = reach * STENCIL + 4 * resolution, len(normal)

    def try_spoke(i: Int, best: Float) -> Float:
        hub = on_skin + normal * where((i & 1) == 0, maximum(gap, depth), -depth)
        if dim == 2:
            direction = perpendicular(normal) * where(i < 2, 1, -1)
        else:
            angle = to_float(i >> 1) * (math.tau / _SPOKES)
            direction = orthonormal_basis(normal) @ vec3(cos(angle), sin(angle), 0)

        def narrow(i: Int, lo: Float, hi: Float) -> tuple[Float, Float]:
            """Steps outward until it is inside, and then bisects."""
            t = where(hi < best, (lo + hi) / 2, lo + reach / _SPOKE_STEPS)
            t = minimum(t, _NEARLY * best)
            is_inside = solid.is_inside(solid.distance(hub + direction * t), resolution)
            return where(is_inside, lo, t), where(is_inside, t, hi)

        def is_done(lo: Float, hi: Float) -> Bool:
            return lo >= _NEARLY * hi

        return loop(_SPOKE_STEPS + _BISECTIONS, narrow, 0, best, until=is_done)[1]

    return loop(2 * (2 if dim == 2 else _SPOKES), try_spoke, reach, until=lambda best: best <= gap)
