"""Finds how far a shape really reaches. Its bounds are safe, but can be too loose for a camera."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ...lang.aliases import FloatArray
from ...lang.inputs import Settings
from ..box import Box
from ..field import Field
from .subdivide import corner_signs, subdivide

_MAX_CELLS = 2**14
_LEVELS = 16
_UPWARD_STEPS = 3
_REFINEMENTS, _KEPT_POINTS, _OFFSPRING = 9, 24, 10
_FIRST_SPREAD = 0.2  # of the shape's size
_DEPTH = np.array([0, 2e-3, 0])  # of the size: so far past a surface is inside, and past a skin not
LEAST_SLOPE = 0.1  # that a secant may find, since it is 0 beside the shape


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
    distances, size = partial(field.distances, params=settings), np.ptp(points, axis=0).max()
    origins = points[np.argsort(points[:, 1])[:_MAX_CELLS]]
    origins[:, 1] = bottom = origins[0, 1]
    for _ in range(_UPWARD_STEPS):
        origins[:, 1] += np.maximum(distances(origins), 0)
    ends = _refined(distances, origins, _FIRST_SPREAD * size)
    height = np.sort(ends[:, 1])[0]  # NaN sorts last
    if field.root.quality != "exact":  # the rays may stop where the field is low but nothing is
        some = points[:: 1 + 2 * (len(points) // (2 * _MAX_CELLS))]
        if len(inside := some[distances(some) < 0]):
            is_real = field.root.has_thin_parts or (distances(ends + _DEPTH * size) < 0).any()
            reached = _descent(distances, inside, _FIRST_SPREAD * size)
            height = min(height, reached) if is_real else reached
    return float(max(np.fmin(height, points[:, 1].mean()), bottom))  # an endless part goes lower


def _refined(distances: Callable[..., Any], ends: FloatArray, spread: float) -> FloatArray:
    """A ray may pass beside a corner, or stop short in a shallow field.

    So more rays follow, ever nearer to those that end lowest, and a secant takes each one further.
    """
    for round in range(_REFINEMENTS if spread else 0):
        step = spread / 2**round
        height, ends = np.sort(ends[:, 1])[0] - step, _around_lowest(ends, step, round)
        ends[:, 1] = height
        below, above = distances(np.stack([ends - (0, step, 0), ends]))
        ends[:, 1] += above / np.clip((below - above) / step, LEAST_SLOPE, 1)
    return ends


def _descent(distances: Callable[..., Any], inside: FloatArray, spread: float) -> float:
    """The lowest y that random steps reach from these points, without leaving the solid."""
    for round in range(2 * _REFINEMENTS):
        tried = _around_lowest(inside, spread / 2 ** (round / 2), round)
        inside = np.vstack([inside[inside[:, 1].argmin()], tried[distances(tried) < 0]])
    return float(inside[:, 1].min())


def _around_lowest(points: FloatArray, spread: float, seed: int) -> FloatArray:
    """The lowest few points, and some at random around each."""
    lowest = points[np.argsort(points[:, 1])[:_KEPT_POINTS]]
    offsets = np.random.default_rng(seed).normal(0, spread, (_OFFSPRING, *lowest.shape))
    return np.vstack([lowest, *(lowest + offsets)])


def _fallback_cube(box: Box, signs: FloatArray) -> FloatArray:
    """The corners of a cube for an empty or infinite box, placed at its finite ends."""
    ends = np.array([box.lo, box.hi])
    known = np.isfinite(ends)
    middle = np.where(known, ends, 0).sum(axis=0) / np.maximum(known.sum(axis=0), 1)
    sizes = np.where(known.all(axis=0), ends[1], middle) - middle
    return middle + signs * (2 * sizes.max() or 1)
