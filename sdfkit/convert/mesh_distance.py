"""Distances from the points of a lattice to triangles or edges.

They are exact near the surface. Farther out, each point takes the nearest of the feet that its
neighbours know, and then its exact distance to the triangle of that foot.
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
from ..support.threads import share

_BAND = 1.0  # cells
_ROUNDS = 2


class Grid(NamedTuple):
    xs: Rows[float]
    ys: Rows[float]
    zs: Rows[float]


def axes_in_3d(lattice: Lattice) -> tuple[Array, ...]:
    """A flat one lies in y and z, which vary fastest."""
    return (*[np.zeros(1)] * (3 - len(lattice.lo)), *lattice.axes)


def unsigned_distances(corners: Array, lattice: Lattice) -> Array:
    """`corners` has three points for each triangle, or in 2D two for each edge."""
    if corners.shape[-1] == 2:
        corners = np.pad(corners[:, [0, 1, 1]], [(0, 0), (0, 0), (1, 0)])
    triangles, axes = as_vecs(corners), axes_in_3d(lattice)
    shape = tuple(map(len, axes))
    squares = np.full(np.prod(shape), np.inf, np.float32)
    nearest = np.full(np.prod(shape), -1, np.int32)
    slabs = [(x, min(x + 32, shape[0])) for x in range(0, shape[0], 32)]
    band = _BAND * float(lattice.step.max())
    share(lambda slab: _near_surface(triangles, axes, *slab, band, squares, nearest), slabs)
    seeds = np.flatnonzero(nearest >= 0)
    feet, owners = allocate(Vec, len(seeds)), nearest[seeds]
    _plant(triangles, axes, seeds, nearest, feet)
    for _ in range(_ROUNDS):
        for along in (2, 1, 0):
            outer = shape[1 if along == 0 else 0]
            share(partial(_sweep, feet, axes, squares, nearest, along), range(outer))
    share(lambda x: _finish(triangles, owners, axes, x, squares, nearest), range(shape[0]))
    return squares.reshape(lattice.shape)


@helper
def _foot(p: Vec, triangles: Rows[Vec], index: int) -> Vec:
    a, b, c = triangles[3 * index], triangles[3 * index + 1], triangles[3 * index + 2]
    return closest_on_triangle(p, a, b, c)


@helper
def first_from(axis: Rows[float], value: float) -> int:
    """The first place whose coordinate is not below the value."""
    low, high = 0, len(axis)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if axis[middle] < value else (low, middle)
    return low


@kernel
def _near_surface(
    triangles: Rows[Vec],
    grid: Grid,
    first: int,
    end: int,
    band: float,
    squares: Rows[Float32],
    nearest: Rows[Int32],
) -> None:
    """In one slab. A large triangle's box is halved until it is small, or far from it."""
    boxes = stack_ints(384)
    for index in range(len(triangles) // 3):
        a, b, c = triangles[3 * index], triangles[3 * index + 1], triangles[3 * index + 2]
        lo, hi = minimum(minimum(a, b), c) - splat(band), maximum(maximum(a, b), c) + splat(band)
        if hi[0] < grid.xs[first] or lo[0] > grid.xs[end - 1]:
            continue
        for k, axis in enumerate((grid.xs, grid.ys, grid.zs)):
            boxes[2 * k], boxes[2 * k + 1] = first_from(axis, lo[k]), first_from(axis, hi[k])
        boxes[0], boxes[1], top = max(boxes[0], first), min(boxes[1], end), 0
        while top >= 0:
            box, top = boxes[top : top + 6], top - 6
            sides = box[1] - box[0], box[3] - box[2], box[5] - box[4]
            if sides[0] * sides[1] * sides[2] <= 64:
                _fill_box(triangles, index, grid, box, band, squares, nearest)
                continue
            lo = _at(grid, box[0], box[2], box[4])
            hi = _at(grid, box[1] - 1, box[3] - 1, box[5] - 1)
            if (
                length(_foot((lo + hi) / 2, triangles, index) - (lo + hi) / 2)
                <= length(hi - lo) / 2 + band
            ):
                k = 0 if sides[0] >= max(sides[1], sides[2]) else 1 if sides[1] >= sides[2] else 2
                for j in range(6):
                    boxes[top + 12 + j] = box[j]
                box[2 * k + 1] = boxes[top + 12 + 2 * k] = box[2 * k] + sides[k] // 2
                top += 12


@helper
def _at(grid: Grid, x: int, y: int, z: int) -> Vec:
    return vec(grid.xs[x], grid.ys[y], grid.zs[z])


@helper
def _fill_box(
    triangles: Rows[Vec],
    index: int,
    grid: Grid,
    box: Rows[int],
    band: float,
    squares: Rows[Float32],
    nearest: Rows[Int32],
) -> None:
    for x in range(box[0], box[1]):
        for y in range(box[2], box[3]):
            for z in range(box[4], box[5]):
                point, p = (x * len(grid.ys) + y) * len(grid.zs) + z, _at(grid, x, y, z)
                offset = p - _foot(p, triangles, index)
                if dot(offset, offset) < min(squares[point], band * band):
                    squares[point], nearest[point] = dot(offset, offset), index


@kernel
def _plant(
    triangles: Rows[Vec], grid: Grid, seeds: Rows[int], nearest: Rows[Int32], feet: Rows[Vec]
) -> None:
    """From here on, `nearest` counts feet."""
    for k, point in enumerate(seeds):
        row, z = divmod(point, len(grid.zs))
        feet[k] = _foot(
            _at(grid, row // len(grid.ys), row % len(grid.ys), z), triangles, nearest[point]
        )
        nearest[point] = k


@kernel
def _sweep(
    feet: Rows[Vec],
    grid: Grid,
    squares: Rows[Float32],
    nearest: Rows[Int32],
    along: int,
    outer: int,
) -> None:
    """There and back along an axis, in one plane."""
    height, depth = len(grid.ys), len(grid.zs)
    rows, stride = len(grid.xs) if along == 0 else height, (height * depth, depth, 1)[along]
    for way in (1, -1):
        for i in range(0 if along == 2 else 1, rows):
            row = i if way > 0 else rows - 1 - i
            x, y = (row, outer) if along == 0 else (outer, row)
            for j in range(1 if along == 2 else 0, depth):
                z = j if way > 0 else depth - 1 - j
                point = (x * height + y) * depth + z
                offer = nearest[point - way * stride]
                if offer >= 0:
                    offset = _at(grid, x, y, z) - feet[offer]
                    is_nearer = dot(offset, offset) < squares[point]
                    nearest[point] = offer if is_nearer else nearest[point]
                    squares[point] = min(dot(offset, offset), squares[point])


@kernel
def _finish(
    triangles: Rows[Vec],
    owners: Rows[Int32],
    grid: Grid,
    x: int,
    squares: Rows[Float32],
    nearest: Rows[Int32],
) -> None:
    for y in range(len(grid.ys)):
        for z in range(len(grid.zs)):
            point, p = (x * len(grid.ys) + y) * len(grid.zs) + z, _at(grid, x, y, z)
            if nearest[point] >= 0:
                squares[point] = length(p - _foot(p, triangles, owners[nearest[point]]))
