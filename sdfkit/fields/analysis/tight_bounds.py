"""Finds how far a shape really reaches. Its bounds are safe, but can be too loose to frame by."""

from itertools import product

import numpy as np

from ...lang.inputs import Settings
from ..box import Box, Vector
from ..field import Field

_MOST_CELLS = 2**14
_LEVELS = 16
_CLIMBS = 3


def hull_points(field: Field, settings: Settings, steepness: float = 1) -> Vector:
    """Points whose hull holds the finite parts of the shape; a unit box if there are none."""
    box = field.bounds(settings, finite_parts=True)
    signs = np.array(list(product((-1, 1), repeat=field.dim)))
    if not box.is_finite or not box.radius:
        return _stand_in(box, signs)
    cells, half = box.center[np.newaxis], (box.hi - box.lo) / 2
    for _ in range(_LEVELS):
        if len(cells) * len(signs) > _MOST_CELLS:
            break
        finer = (cells[:, np.newaxis] + signs * half / 2).reshape(-1, field.dim)
        # A cell that is farther from the surface than its own size cannot hold any of it.
        near = abs(field.distance(finer, params=settings)) <= steepness * np.linalg.norm(half) / 2
        if not near.any():
            break
        cells, half = finer[near], half / 2
    return (cells[:, np.newaxis] + signs * half).reshape(-1, field.dim)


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
