"""Where a surface is: its tight box, the cells near it, and its crossings of a grid's edges."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..fields.analysis.closest_point import nearest
from ..fields.analysis.normals import slope
from ..fields.analysis.subdivide import subdivide
from ..fields.analysis.tight_bounds import hull_points
from ..fields.box import Box, Vector
from ..fields.field import Field
from ..formula import Formula
from ..lang.aliases import IntArray
from ..lang.control import loop
from ..lang.hints import Float, Int, Vec
from ..lang.inputs import Settings
from ..math.elementary import clamp, maximum, safe_divide, where
from ..math.vectors import dot, length

ROUNDING_MARGIN = 1.0002  # keeps a cell whose corner just touches the surface

_SAMPLES = 4096
_CELLS_IN_A_WALL = 2.5
_UNPROVEN = 3.0  # how many times steeper than 1 an estimate is taken to be


class EmptyShapeError(ValueError):
    def __init__(self, owner: str) -> None:
        super().__init__(
            f"{owner}: the shape is empty, or thinner than a cell. Check that its parts overlap, "
            "thicken it with offset or shell, or raise the resolution"
        )


class Survey(NamedTuple):
    box: Box  # holds it
    size: float  # its longest side, as nearly as samples tell
    points: Vector  # on its surface
    normals: Vector


def survey(owner: str, field: Field, settings: Settings) -> Survey:
    box = field.bounds(settings)
    if box.is_empty or not box.radius:
        raise EmptyShapeError(owner)
    if not box.is_finite:
        raise ValueError(
            f"{owner}: the shape is unbounded. Give bounds=(lo, hi), or intersect it with a box"
        )
    corners = hull_points(field, settings, steepness(field))
    tips = corners[[*corners.argmin(axis=0), *corners.argmax(axis=0)]]
    chosen = np.vstack([tips, np.random.default_rng(0).choice(corners, _SAMPLES)])
    _, points, normals = field.derived(nearest)(chosen, np.inf, params=settings, backend="native")
    box = Box(corners.min(axis=0), corners.max(axis=0))
    if not (field.distance(points - normals * 1e-4 * box.radius, params=settings) < 0).any():
        raise EmptyShapeError(owner)
    size = min(np.ptp(points, axis=0).max(), (box.hi - box.lo).max())
    return Survey(box, max(size, (box.hi - box.lo).max() / 4), points, normals)


def steepness(field: Field) -> float:
    return _UNPROVEN if field.root.quality == "estimate" else 1.0


def _wall(field: Field) -> Formula[..., Any]:
    def wall(point: Vec, normal: Vec, least: Float, most: Float) -> Float:
        """How thick the wall is here, if it has parallel sides."""

        def cross(i: Int, along: Float, is_through: Any) -> tuple[Float, Any]:
            gap = -field.distance(point - normal * along)
            return along + maximum(gap, least), gap < 0

        along, is_through = loop(256, cross, least, False, until=lambda t, done: done | (t > most))
        far_side = field.derived(slope)(point - normal * along).normal
        return where(is_through & (dot(far_side, normal) < -0.9), along - least, most)

    return field.formula(wall)


def resolution_for(field: Field, settings: Settings, found: Survey, usual: int, most: int) -> int:
    """The usual one, or what the thinnest walls need."""
    widest = _CELLS_IN_A_WALL * found.size / usual
    least = found.size / most / 4
    walls = field.derived(_wall)(
        found.points, found.normals, least, widest, params=settings, backend="native"
    )
    return int(np.clip(round(_CELLS_IN_A_WALL * found.size / np.sort(walls)[4]), usual, most))


def cells_near(
    field: Field, settings: Settings, lo: Vector, side: float, counts: IntArray
) -> IntArray:
    """The indices of the cubes that the surface may cross, in a grid of `counts` from `lo`."""
    levels = int(max(counts) - 1).bit_length()
    half_size = np.full(field.dim, side * 2**levels / 2)
    *_, finest = subdivide(
        partial(field.distance, params=settings, backend="native"),
        lo + half_size,
        half_size,
        levels=levels,
        lipschitz=steepness(field) * ROUNDING_MARGIN,
        limit=lo + (counts - 0.5) * side,
    )
    return np.floor((finest.surface - lo) / side).astype(np.int64)


class Crossing(NamedTuple):
    share: Float  # of the way from the inside end to the outside one
    normal: Vec


def crossing(field: Field) -> Formula[..., Crossing]:
    def crossing(inside: Vec, way: Vec) -> Crossing:
        """Newton's method, which falls back on bisection."""

        def narrow(i: Int, t: Float, low: Float, high: Float, normal: Vec, step: Float) -> Any:
            value, normal, steep = field.derived(slope)(inside + way * t)
            low, high = where(value < 0, t, low), where(value < 0, high, t)
            newton = t - safe_divide(value, dot(normal, way) * steep)
            is_sound = (low <= newton) & (newton <= high) & (dot(normal, way) > 0) & (i % 8 < 6)
            following = where(is_sound, newton, (low + high) / 2)
            return following, low, high, normal, abs(following - t)

        t, _, _, normal, _ = loop(
            40, narrow, 0.5, 0, 1, way, 1, until=lambda *state: state[4] < 1e-5
        )
        return Crossing(t, normal)

    return field.formula(crossing)


def settled(field: Field) -> Formula[..., Any]:
    def settled(point: Vec, center: Vec, side: Float) -> Vec:
        """On the surface. A corner may lie outside its cell, if it really is one."""

        def descend(i: Int, at: Vec, best: Vec, least: Float) -> tuple[Any, ...]:
            value, normal, steep = field.derived(slope)(at)
            height = value / maximum(steep, 1e-9)
            within = clamp(at, center - side / 2, center + side / 2)
            is_astray = (i == 0) & (abs(height) > 0.03 * side) & (length(within - at) > 0)
            is_better = ~is_astray & (abs(height) < least)
            following = where(is_astray, within, at - normal * clamp(height, -side / 2, side / 2))
            return following, where(is_better, at, best), where(is_better, abs(height), least)

        start = clamp(point, center - 1.25 * side, center + 1.25 * side)
        return loop(
            5, descend, start, start, float("inf"), until=lambda *state: state[2] < 1e-4 * side
        )[1]

    return field.formula(settled)
