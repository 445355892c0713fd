"""Unsigned distances from the points of a lattice to triangles or edges.

This is a closest-point transform. In a narrow band around the surface, each lattice point finds its
closest point exactly, and becomes a seed. So do a few points everywhere else, since a seed that
travels far drifts. Sweeps along the axes then pass the seeds on, and each point keeps the nearest
that a neighbour offers. Last, each takes its exact distance to the triangle of its seed.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from ..fields.lattice import Lattice
from ..kernels import (
    Array,
    Float32,
    Int32,
    Rows,
    Vec,
    allocate,
    as_vecs,
    closest_on_triangle,
    dot,
    helper,
    kernel,
    length,
    maximum,
    minimum,
    splat,
    stack_ints,
    vec,
)
from ..kernels.triangle_queries import nearest_faces
from ..kernels.triangle_tree import build_tree, spatial_order
from ..support.threads import share

_BAND = 1.0  # cells on each side of the surface, within which distances are exact
_SEED_SPACING = 6  # cells of the core
_SWEEP_ROUNDS = 2


class LatticeAxes(NamedTuple):
    """The coordinates of a lattice's points along each axis."""

    xs: Rows[float]
    ys: Rows[float]
    zs: Rows[float]


def axes_in_3d(lattice: Lattice) -> tuple[Array, ...]:
    """A lattice's axes. A 2D lattice gets a single x, and lies in y and z, which vary fastest."""
    return (*[np.zeros(1)] * (3 - len(lattice.lo)), *lattice.axes)


def unsigned_distances(corners: Array, lattice: Lattice) -> Array:
    """`corners` has three points for each triangle, or in 2D two for each edge."""
    if corners.shape[-1] == 2:
        corners = np.pad(corners[:, [0, 1, 1]], [(0, 0), (0, 0), (1, 0)])
    triangles, axes = as_vecs(corners), axes_in_3d(lattice)
    shape = tuple(map(len, axes))
    squared = np.full(np.prod(shape), np.inf, np.float32)
    nearest = np.full(np.prod(shape), -1, np.int32)
    slabs = [(x, min(x + 32, shape[0])) for x in range(0, shape[0], 32)]
    band = _BAND * float(lattice.step.max())
    share(lambda slab: _narrow_band(triangles, axes, *slab, band, squared, nearest), slabs)
    _scatter_seeds(triangles, axes, _SEED_SPACING * lattice.step.max(), nearest.reshape(shape))
    seeds = np.flatnonzero(nearest >= 0)
    seed_points, seed_triangles = allocate(Vec, len(seeds)), nearest[seeds]
    _seed(triangles, axes, seeds, squared, nearest, seed_points)
    for along in (2, 1, 0) * _SWEEP_ROUNDS:
        outer = shape[1 if along == 0 else 0]
        share(partial(_sweep, seed_points, axes, squared, nearest, along), range(outer))
    share(
        lambda x: _exact_distances(triangles, seed_triangles, axes, x, squared, nearest),
        range(shape[0]),
    )
    return squared.reshape(lattice.shape)


def _scatter_seeds(
    triangles: Array, axes: tuple[Array, ...], spacing: float, nearest: Array
) -> None:
    """Finds the nearest triangle for the points of a lattice with this wider spacing."""
    faces = np.arange(len(triangles), dtype=np.int32).reshape(-1, 3)
    order = spatial_order(triangles, faces)
    chosen = [np.unique(each // spacing, return_index=True)[1] for each in axes]
    points = np.stack(np.meshgrid(*map(np.take, axes, chosen), indexing="ij"), axis=-1)
    found = nearest_faces(build_tree(triangles, faces[order]), points.reshape(-1, 3))
    nearest[np.ix_(*chosen)] = order.take(found, mode="clip").reshape(points.shape[:-1])


@helper
def _closest_point(p: Vec, triangles: Rows[Vec], index: int) -> Vec:
    a, b, c = triangles[3 * index], triangles[3 * index + 1], triangles[3 * index + 2]
    return closest_on_triangle(p, a, b, c)


@helper
def search_sorted(axis: Rows[float], value: float) -> int:
    """The first index whose coordinate is not below the value."""
    low, high = 0, len(axis)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if axis[middle] < value else (low, middle)
    return low


@kernel
def _narrow_band(
    triangles: Rows[Vec],
    axes: LatticeAxes,
    first: int,
    end: int,
    band: float,
    squared: Rows[Float32],
    nearest: Rows[Int32],
) -> None:
    """Finds the nearest triangle within `band`, for the points whose x index is in first:end.

    A large triangle's box is halved until each part is small, or far from the triangle.
    """
    boxes = stack_ints(384)
    for index in range(len(triangles) // 3):
        a, b, c = triangles[3 * index], triangles[3 * index + 1], triangles[3 * index + 2]
        lo, hi = minimum(minimum(a, b), c) - splat(band), maximum(maximum(a, b), c) + splat(band)
        if hi[0] < axes.xs[first] or lo[0] > axes.xs[end - 1]:
            continue
        for k, axis in enumerate((axes.xs, axes.ys, axes.zs)):
            boxes[2 * k], boxes[2 * k + 1] = search_sorted(axis, lo[k]), search_sorted(axis, hi[k])
        boxes[0], boxes[1], top = max(boxes[0], first), min(boxes[1], end), 0
        while top >= 0:
            box, top = boxes[top : top + 6], top - 6
            sides = box[1] - box[0], box[3] - box[2], box[5] - box[4]
            if sides[0] * sides[1] * sides[2] <= 64:
                _fill_box(triangles, index, axes, box, band, squared, nearest)
                continue
            lo = _at(axes, box[0], box[2], box[4])
            hi = _at(axes, box[1] - 1, box[3] - 1, box[5] - 1)
            if (
                length(_closest_point((lo + hi) / 2, triangles, index) - (lo + hi) / 2)
                <= length(hi - lo) / 2 + band
            ):
                k = 0 if sides[0] >= max(sides[1], sides[2]) else 1 if sides[1] >= sides[2] else 2
                for j in range(6):
                    boxes[top + 12 + j] = box[j]
                box[2 * k + 1] = boxes[top + 12 + 2 * k] = box[2 * k] + sides[k] // 2
                top += 12


@helper
def _at(axes: LatticeAxes, x: int, y: int, z: int) -> Vec:
    return vec(axes.xs[x], axes.ys[y], axes.zs[z])


@helper
def _fill_box(
    triangles: Rows[Vec],
    index: int,
    axes: LatticeAxes,
    box: Rows[int],
    band: float,
    squared: Rows[Float32],
    nearest: Rows[Int32],
) -> None:
    for x in range(box[0], box[1]):
        for y in range(box[2], box[3]):
            for z in range(box[4], box[5]):
                point, p = (x * len(axes.ys) + y) * len(axes.zs) + z, _at(axes, x, y, z)
                offset = p - _closest_point(p, triangles, index)
                if dot(offset, offset) < min(squared[point], band * band):
                    squared[point], nearest[point] = dot(offset, offset), index


@kernel
def _seed(
    triangles: Rows[Vec],
    axes: LatticeAxes,
    seeds: Rows[int],
    squared: Rows[Float32],
    nearest: Rows[Int32],
    seed_points: Rows[Vec],
) -> None:
    """Stores each seed's closest point. After this, `nearest` holds seeds and not triangles."""
    for k, point in enumerate(seeds):
        row, z = divmod(point, len(axes.zs))
        p = _at(axes, row // len(axes.ys), row % len(axes.ys), z)
        seed_points[k] = _closest_point(p, triangles, nearest[point])
        squared[point], nearest[point] = dot(p - seed_points[k], p - seed_points[k]), k


@kernel
def _sweep(
    seed_points: Rows[Vec],
    axes: LatticeAxes,
    squared: Rows[Float32],
    nearest: Rows[Int32],
    along: int,
    outer: int,
) -> None:
    """Passes seeds forward and back along one axis, in the plane with index `outer`."""
    height, depth = len(axes.ys), len(axes.zs)
    rows, stride = len(axes.xs) if along == 0 else height, (height * depth, depth, 1)[along]
    for direction in (1, -1):
        for i in range(0 if along == 2 else 1, rows):
            row = i if direction > 0 else rows - 1 - i
            x, y = (row, outer) if along == 0 else (outer, row)
            for j in range(1 if along == 2 else 0, depth):
                z = j if direction > 0 else depth - 1 - j
                point = (x * height + y) * depth + z
                candidate = nearest[point - direction * stride]
                if candidate >= 0:
                    offset = _at(axes, x, y, z) - seed_points[candidate]
                    is_nearer = dot(offset, offset) < squared[point]
                    nearest[point] = candidate if is_nearer else nearest[point]
                    squared[point] = min(dot(offset, offset), squared[point])


@kernel
def _exact_distances(
    triangles: Rows[Vec],
    seed_triangles: Rows[Int32],
    axes: LatticeAxes,
    x: int,
    squared: Rows[Float32],
    nearest: Rows[Int32],
) -> None:
    """Overwrites one plane of `squared` with the distances to the seeds' triangles."""
    for y in range(len(axes.ys)):
        for z in range(len(axes.zs)):
            point, p = (x * len(axes.ys) + y) * len(axes.zs) + z, _at(axes, x, y, z)
            if nearest[point] >= 0:
                squared[point] = length(
                    p - _closest_point(p, triangles, seed_triangles[nearest[point]])
                )
