"""Locates a surface for contouring: its tight box, the cells near it, and points on it."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..fields.analysis.normals import linearization
from ..fields.analysis.subdivide import subdivide
from ..fields.analysis.tight_bounds import hull_points
from ..fields.box import Box
from ..fields.field import Field
from ..formula import Formula
from ..lang.aliases import FloatArray, IntArray
from ..lang.control import loop
from ..lang.hints import Bool, Float, Int, Vec
from ..lang.inputs import Settings
from ..math.elementary import clamp, maximum, safe_divide, where
from ..math.vectors import dot, length

ROUNDING_MARGIN = 1.0002  # keeps a cell whose corner just touches the surface

_SAMPLES = 4096
_LEAST_DEPTH = 1e-6  # of the shape's radius
_CELLS_PER_WALL = 2.5  # across the thinnest wall, when the resolution is chosen automatically
_ESTIMATE_LIPSCHITZ = 3.0  # the slope that is assumed for a field whose quality is "estimate"


class EmptyShapeError(ValueError):
    def __init__(self, owner: str) -> None:
        super().__init__(
            f"{owner}: the shape is empty, or too thin to find. Check that its parts overlap, that "
            "no offset has shrunk it to nothing, and that any resolution is fine enough"
        )


class SurfaceSamples(NamedTuple):
    box: Box  # tight around the shape
    size: float  # the shape's longest side, as nearly as the points tell
    points: FloatArray  # on the surface
    normals: FloatArray


def finite_box(owner: str, field: Field, settings: Settings) -> Box:
    """The shape's bounds. It raises if they are empty or infinite."""
    box = field.bounds(settings)
    if box.is_empty or not box.radius:
        raise EmptyShapeError(owner)
    if not box.is_finite:
        raise ValueError(
            f"{owner}: the shape is unbounded. Give bounds=(lo, hi), or intersect it with a box"
        )
    return box


def sample_surface(owner: str, field: Field, settings: Settings) -> SurfaceSamples:
    """Finds points all over the surface. It raises if the shape is empty or unbounded."""
    finite_box(owner, field, settings)
    corners = hull_points(field, settings, lipschitz_bound(field))
    extremes = corners[[*corners.argmin(axis=0), *corners.argmax(axis=0)]]
    chosen = np.vstack([extremes, np.random.default_rng(0).choice(corners, _SAMPLES)])
    box = Box(corners.min(axis=0), corners.max(axis=0))
    points, normals, _ = field.query(projection)(
        chosen, box.radius / 64, params=settings, backend="native"
    )
    # A skin has nothing behind it, and nor has a point that did not reach the surface.
    is_solid = field.distances(points - normals * _LEAST_DEPTH * box.radius, params=settings) < 0
    if not is_solid.any():
        raise EmptyShapeError(owner)
    points, normals = points[is_solid], normals[is_solid]
    size = min(np.ptp(points, axis=0).max(), (box.hi - box.lo).max())
    return SurfaceSamples(box, max(size, (box.hi - box.lo).max() / 4), points, normals)


def projection(field: Field) -> Formula[..., Any]:
    def projection(start: Vec, scale: Float) -> tuple[Vec, Vec, Float]:
        """A point of the surface by Newton's method, its normal, and the length of the last step.

        `scale` is about how far the surface is. Steps are at most 16 times that.
        """

        def project(i: Int, at: Vec, *_: Any) -> tuple[Vec, Vec, Float]:
            value, normal, slope = field.derived(linearization)(at)
            step = clamp(safe_divide(value, slope), -16 * scale, 16 * scale)
            return at - normal * step, normal, abs(step)

        found: tuple[Vec, Vec, Float] = loop(
            12, project, start, start, scale, until=lambda at, normal, step: step < 1e-5 * scale
        )
        return found

    return field.formula(projection)


def lipschitz_bound(field: Field) -> float:
    return _ESTIMATE_LIPSCHITZ if field.root.quality == "estimate" else 1.0


def _wall_thickness(field: Field) -> Formula[..., Any]:
    def wall_thickness(point: Vec, normal: Vec, min_step: Float, limit: Float) -> Float:
        """The thickness behind a point of the surface, or `limit` if the far side is oblique."""

        def advance(i: Int, along: Float, is_through: Bool) -> tuple[Float, Bool]:
            gap = -field.distance(point - normal * along)
            return along + maximum(gap, min_step), gap < 0

        along, is_through = loop(
            256, advance, min_step, False, until=lambda t, done: done | (t > limit)
        )
        far_side = field.derived(linearization)(point - normal * along).normal
        return where(is_through & (dot(far_side, normal) < -0.9), along - min_step, limit)

    return field.formula(wall_thickness)


def resolution_for(
    field: Field, settings: Settings, surface: SurfaceSamples, default: int, limit: int
) -> int:
    """The default resolution, or up to `limit` if the thinnest walls need more."""
    max_thickness = _CELLS_PER_WALL * surface.size / default
    min_step = surface.size / limit / 4
    walls = field.query(_wall_thickness)(
        surface.points, surface.normals, min_step, max_thickness, params=settings, backend="native"
    )
    return int(np.clip(round(_CELLS_PER_WALL * surface.size / np.sort(walls)[4]), default, limit))


def cells_near(
    field: Field, settings: Settings, lo: FloatArray, side: float, counts: IntArray
) -> IntArray:
    """The indices of the cubes that the surface may cross, in a grid of `counts` from `lo`."""
    levels = int(max(counts) - 1).bit_length()
    half_size = np.full(field.dim, side * 2**levels / 2)
    *_, finest = subdivide(
        partial(field.distances, params=settings, backend="native"),
        lo + half_size,
        half_size,
        levels=levels,
        lipschitz=lipschitz_bound(field) * ROUNDING_MARGIN,
        limit=lo + (counts - 0.5) * side,
    )
    return np.floor((finest.surface - lo) / side).astype(np.int64)


class Crossing(NamedTuple):
    """Where the surface crosses an edge, and its normal there: dual contouring's Hermite data."""

    fraction: Float  # of the way from the inside end to the outside one
    normal: Vec


def crossing(field: Field) -> Formula[..., Crossing]:
    def crossing(inside: Vec, edge: Vec) -> Crossing:
        """The root from `inside` to `inside + edge`, by Newton's method with bisection."""

        def refine(i: Int, t: Float, low: Float, high: Float, normal: Vec, step: Float) -> Any:
            value, normal, slope = field.derived(linearization)(inside + edge * t)
            low, high = where(value < 0, t, low), where(value < 0, high, t)
            newton = t - safe_divide(value, dot(normal, edge) * slope)
            use_newton = (low <= newton) & (newton <= high) & (dot(normal, edge) > 0) & (i % 8 < 6)
            next_guess = where(use_newton, newton, (low + high) / 2)
            return next_guess, low, high, normal, abs(next_guess - t)

        t, _, _, normal, _ = loop(
            40, refine, 0.5, 0, 1, edge, 1, until=lambda t, low, high, normal, step: step < 1e-5
        )
        return Crossing(t, normal)

    return field.formula(crossing)


def projected_vertex(field: Field) -> Formula[..., Any]:
    def projected_vertex(point: Vec, center: Vec, cell_size: Float) -> Vec:
        """Projects a cell's vertex onto the surface.

        It may stay outside its cell only if it is already on the surface there, as at a sharp
        corner.
        """

        def project(i: Int, at: Vec, best: Vec, min_height: Float) -> tuple[Any, ...]:
            value, normal, slope = field.derived(linearization)(at)
            height = value / maximum(slope, 1e-9)
            within = clamp(at, center - cell_size / 2, center + cell_size / 2)
            is_stray = (i == 0) & (abs(height) > 0.03 * cell_size) & (length(within - at) > 0)
            is_better = ~is_stray & (abs(height) < min_height)
            next_guess = where(
                is_stray, within, at - normal * clamp(height, -cell_size / 2, cell_size / 2)
            )
            return next_guess, where(is_better, at, best), where(is_better, abs(height), min_height)

        start = clamp(point, center - 1.25 * cell_size, center + 1.25 * cell_size)
        return loop(
            5,
            project,
            start,
            start,
            float("inf"),
            until=lambda at, best, height: height < 1e-4 * cell_size,
        )[1]

    return field.formula(projected_vertex)
