"""Samples a field on a regular grid."""

from collections.abc import Sequence
from math import prod
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ...backends.runner import Backend
from ...formula import Formula
from ...lang.hints import Float
from ...lang.inputs import Settings
from ...support.pyglm import as_array
from ..field import Field
from ..query import short
from .grid_blocks import sample_by_blocks, suits_blocks

MAX_SAMPLES = 2**32

# The corners (lo, hi) of a box. Each is a vector, or one number for all axes.
BoundsLike: TypeAlias = Sequence[ArrayLike] | NDArray[Any]


def corners(owner: str, dim: int, bounds: BoundsLike) -> tuple[NDArray[Any], NDArray[Any]]:
    """Checks a user's `bounds=`, and gives lo and hi as two vectors."""
    try:
        lo, hi = (as_array(end).astype(float) * np.ones(dim) for end in bounds)
    except (TypeError, ValueError):
        needs = f"(lo, hi), each a number or {dim} of them"
        raise ValueError(f"{owner}: bounds must be {needs}, got {bounds!r}") from None
    if lo.shape != (dim,) or hi.shape != (dim,) or not (lo <= hi).all():
        raise ValueError(f"{owner}: bounds must be two corners with lo <= hi, got {lo} to {hi}")
    return lo, hi


def finite_corners(owner: str, dim: int, bounds: BoundsLike) -> tuple[NDArray[Any], NDArray[Any]]:
    """The same as `corners`, but the box must be finite and have a volume."""
    lo, hi = corners(owner, dim, bounds)
    if not (np.isfinite([lo, hi]).all() and (lo < hi).all()):
        raise ValueError(f"{owner}: bounds must be finite, with lo < hi, got {lo} to {hi}")
    return lo, hi


def grid_axes(
    dim: int, bounds: BoundsLike, resolution: int | Sequence[int], dtype: DTypeLike
) -> list[NDArray[Any]]:
    """The coordinates along each axis."""
    if np.dtype(dtype) not in (np.float32, np.float64):
        raise ValueError(f"grid: dtype must be float32 or float64, got {np.dtype(dtype)}")
    lo, hi = corners("grid", dim, bounds)
    if not np.isfinite([lo, hi]).all():
        raise ValueError(f"grid: bounds must be finite, got {lo} to {hi}")
    counts = np.asarray(resolution)
    if counts.dtype.kind not in "iu" or counts.shape not in ((), (dim,)) or counts.min() < 1:
        raise ValueError(
            f"grid: resolution must be one or {dim} integers from 1 up, got {resolution!r}"
        )
    shape = np.broadcast_to(counts, dim).tolist()
    if prod(shape) > MAX_SAMPLES:
        raise ValueError(f"grid: resolution {resolution} gives more than {MAX_SAMPLES:,} samples")
    return [np.linspace(*each).astype(dtype) for each in zip(lo, hi, shape, strict=True)]


def sample_grid(
    field: Field, axes: Sequence[NDArray[Any]], settings: Settings, backend: Backend | None = None
) -> Any:
    """The distances at each combination of the coordinates in `axes`."""
    if field.root.is_large and backend in (None, "native") and suits_blocks([*map(len, axes)]):
        return sample_by_blocks(field, axes, settings)
    return field.query(_on_axes)(
        *np.meshgrid(*axes, indexing="ij", sparse=True), backend=backend, params=settings
    )


@short
def _on_axes(field: Field) -> Formula[..., Any]:
    """The distance from separate coordinates, so that the points never exist in memory."""

    def grid(x: Float, y: Float, z: Float = 0) -> Float:
        return field.distance((x, y, z)[: field.dim])

    return field.formula(grid)
