"""Finds how far a shape really reaches. Its bounds are safe, but can be too loose for a camera."""

from functools import partial

import numpy as np

from ...lang.aliases import FloatArray
from ...lang.inputs import Settings
from ..box import Box
from ..field import Field
from .subdivide import corner_signs, subdivide

_MAX_CELLS = 2**14
_LEVELS = 16
_UPWARD_STEPS = 3


def hull_points(field: Field, settings: Settings, lipschitz: float = 1) -> FloatArray:
    """Points whose convex hull holds the finite parts of the shape; a cube if there are none."""
    box, signs = field.bounds(settings, finite_parts=True), corner_signs(field.dim)
    if not box.is_finite or not box.radius:
        return _fallback_cube(box, signs)
    levels = subdivide(
        partial(field.distances, params=settings),
        box.center,
        (box.hi - box.lo) / 2,
        levels=_LEVELS,
        lipschitz=lipschitz,
        max_cells=_MAX_CELLS,
    )
    *_, finest = (level for level in levels if len(level.surface))
    return (finest.surface[:, np.newaxis] + signs * finest.half_size).reshape(-1, field.dim)


def lowest_point(field: Field, points: FloatArray, settings: Settings) -> float:
    """The shape's lowest y, by sphere tracing upward from below its `hull_points`."""
    origins = points[np.argsort(points[:, 1])[:_MAX_CELLS]]
    origins[:, 1] = origins[0, 1]
    for _ in range(_UPWARD_STEPS):
        origins[:, 1] += np.maximum(field.distances(origins, params=settings), 0)
    return float(min(origins[:, 1].min(), points[:, 1].mean()))


def _fallback_cube(box: Box, signs: FloatArray) -> FloatArray:
    """The corners of a cube for an empty or infinite box, placed at its finite ends."""
    ends = np.array([box.lo, box.hi])
    known = np.isfinite(ends)
    middle = np.where(known, ends, 0).sum(axis=0) / np.maximum(known.sum(axis=0), 1)
    sizes = np.where(known.all(axis=0), ends[1], middle) - middle
    return middle + signs * (2 * sizes.max() or 1)
