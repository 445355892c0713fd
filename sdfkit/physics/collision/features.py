"""The faces and edges with which two cores meet, and the clipping of one against the other."""

import math

from ...kernels import Rows, Vec, cross, dot, helper, length, subroutine, unit_or_up
from .support import Core, sign, support

_RIM_POINTS = 8  # that stand for a cylinder's cap
MAX_CORNERS = 2 * _RIM_POINTS  # of one convex polygon that another has clipped
CLIPPING_ROOM = 2 * MAX_CORNERS

_CENTERED = 1e-3  # of a cap's radius: a body this near its axis does not turn its polygon
_FLUSH = 1e-9  # of a face's width, so that rounding does not clip a corner that is on its edge
_COSINES = tuple(math.cos(math.tau * k / _RIM_POINTS) for k in range(_RIM_POINTS))


@helper
def _around(first: Vec, second: Vec, k: int) -> Vec:
    """Point k of a regular polygon, in the plane of two perpendicular vectors."""
    sine = _COSINES[(k - _RIM_POINTS // 4) % _RIM_POINTS]
    return first * _COSINES[k % _RIM_POINTS] + second * sine


@helper
def facing_edge(core: Core, direction: Vec, dim: int) -> tuple[Vec, Vec]:
    """Of the straight edges at the core's support point, the most level: its start and its span."""
    local, best = direction @ core.axes, 1
    for k in range(0 if core.is_cylinder else dim):
        if core.half[k] > 0 and (abs(local[k]) < abs(local[best]) or not core.half[best]):
            best = k
    return support(core, direction), core.axes[best] * (-2 * core.half[best] * sign(local[best]))


@subroutine
def facing_feature(core: Core, direction: Vec, slop: float, dim: int, corners: Rows[Vec]) -> int:
    """Lists the corners of the face, edge or point that faces a direction. Gives how many."""
    local, axes, half = direction @ core.axes, core.axes, core.half
    sizes = abs(local)
    if core.is_cylinder and 2 * local[1] ** 2 > 1:
        # The polygon has a corner at the lowest point, unless the cap is too level to have one.
        outward = direction - axes[1] * local[1]
        first = (unit_or_up(outward) if length(outward) * half[0] > slop else axes[0]) * half[0]
        center, second = core.center + axes[1] * (half[1] * sign(local[1])), cross(axes[1], first)
        for k in range(_RIM_POINTS):
            corners[k] = center + _around(first, second, k)
        return _RIM_POINTS
    if core.is_cylinder or dim == 2 or not half[0] + half[2]:
        corners[0], along = facing_edge(core, direction, dim)
        corners[1] = corners[0] + along
        return 2 if dot(along, along) else 1
    face = 0 if sizes[0] >= max(sizes[1], sizes[2]) else 1 if sizes[1] >= sizes[2] else 2
    center = core.center + axes[face] * (half[face] * sign(local[face]))
    u, v = axes[(face + 1) % 3] * half[(face + 1) % 3], axes[(face + 2) % 3] * half[(face + 2) % 3]
    corners[0] = center + u + v
    corners[1] = center - u + v
    corners[2] = center - u - v
    corners[3] = center + u - v
    return 4


@subroutine
def clip_to_face(
    core: Core, face: int, toward: Vec, dim: int, corners: Rows[Vec], count: int
) -> int:
    """Clips a polygon or a segment to what lies over a face (Sutherland and Hodgman, 1974).

    A cap's polygon has a corner on the side of `toward`, where a body would tip over it. The two
    halves of `corners` take turns as source and target. This gives the new number of corners.
    """
    first, second, is_closed = core.axes[0], core.axes[2], count > 2
    if core.is_cylinder:
        second = unit_or_up(
            cross(core.axes[1], toward - core.center + first * (_CENTERED * core.half[0]))
        )
        first = cross(second, core.axes[1])
    for side in range(_RIM_POINTS if core.is_cylinder else 2 * dim - 2):
        if core.is_cylinder:
            outward = _around(first, second, side) + _around(first, second, side + 1)
            width = core.half[0] * (1 + _COSINES[1])
        else:
            k = (face + 1 + (side >> 1)) % dim
            outward, width = core.axes[k] * (1 - 2 * (side & 1)), core.half[k]
        limit = dot(outward, core.center) + width * (1 + _FLUSH)
        source, kept = MAX_CORNERS * (side & 1), 0
        target = MAX_CORNERS - source
        for i in range(count):
            p, q = corners[source + i], corners[source + (i + 1 if i + 1 < count else 0)]
            over_p, over_q = dot(outward, p) - limit, dot(outward, q) - limit
            if over_p <= 0 and kept < MAX_CORNERS:
                corners[target + kept], kept = p, kept + 1
            if (over_p <= 0) != (over_q <= 0) and (is_closed or i == 0) and kept < MAX_CORNERS:
                corners[target + kept], kept = p + (q - p) * (over_p / (over_p - over_q)), kept + 1
        count = kept
    return count
