"""Finds how far a shape really reaches. Its bounds are safe, but can be too loose to frame by."""

from functools import partial

import numpy as np

from ...lang.inputs import Settings
from ..box import Box, Vector
from ..field import Field
from .subdivide import corner_signs, subdivide

_MOST_CELLS = 2**14
_LEVELS = 16
_CLIMBS = 3


def hull_points(field: Field, settings: Settings, lipschitz: float = 1) -> Vector:
    """Points whose convex hull holds the finite parts of the shape; a cube if there are none."""
    box, signs = field.bounds(settings, finite_parts=True), corner_signs(field.dim)
    if not box.is_finite or not box.radius:
        return _stand_in(box, signs)
    levels = subdivide(
        partial(field.distance, params=settings),
        box.center,
        (box.hi - box.lo) / 2,
        levels=_LEVELS,
        lipschitz=lipschitz,
        max_cells=_MOST_CELLS,
    )
    *_, finest = (level for level in levels if len(level.surface))
    return (finest.surface[:, np.newaxis] + signs * finest.half_size).reshape(-1, field.dim)


def lowest_point(field: Field, points: Vector, settings: Settings) -> float:
    """The height at which the shape starts: the outline's lowest points climb to meet it."""
    climbers = points[np.argsort(points[:, 1])[:_MOST_CELLS]]
    climbers[:, 1] = climbers[0, 1]
    for _ in range(_CLIMBS):
        climbers[:, 1] += np.maximum(field.distance(climbers, params=settings), 0)
    return float(min(climbers[:, 1].min(), points[:, 1].mean()))


def _stand_in(box: Box, signs: Vector) -> Vector:
    """For an empty or infinite shape: a cube at the ends that it has."""
    ends = np.array([box.lo, box.hi])
    known = np.isfinite(ends)
    middle = np.where(known, ends, 0).sum(axis=0) / np.maximum(known.sum(axis=0), 1)
    sizes = np.where(known.all(axis=0), ends[1], middle) - middle
    return middle + signs * (2 * sizes.max() or 1)
