"""Meshes of triangles and tetrahedra, from which cloth and soft bodies are built."""

from itertools import combinations, permutations

import numpy as np

from ...kernels import Array
from ...kernels.hash_table import pairs_of, unordered_pair_keys
from ...shape import Shape


def triangulate_grid(vertices: Array) -> Array:
    """Two triangles for each square of a 2D array. Diagonals alternate, so cloth does not lean."""
    corners = vertices[:-1, :-1], vertices[1:, :-1], vertices[1:, 1:], vertices[:-1, 1:]
    quads = np.stack(corners, axis=-1)
    is_odd = np.indices(quads.shape[:2]).sum(axis=0) % 2 == 1
    quads[is_odd] = np.roll(quads[is_odd], 1, axis=-1)
    return quads[..., [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def lattice_simplices(shape: tuple[int, ...]) -> Array:
    """Cuts each cube of a lattice into simplices around its diagonal, as indices of flat points.

    Each cube is the mirror image of its neighbours, so that their sides fit.
    """
    dim, grid = len(shape), np.arange(np.prod(shape)).reshape(shape)
    firsts = np.argwhere(np.ones(np.subtract(shape, 1)))
    paths = np.array(
        [
            np.vstack([[0] * dim, np.cumsum(np.eye(dim, dtype=int)[list(order)], axis=0)])
            for order in permutations(range(dim))
        ]
    )
    corners = firsts[:, None, None] + (paths ^ firsts[:, None, None] % 2)
    return grid[tuple(np.moveaxis(corners, -1, 0))].reshape(-1, dim + 1)


def signed_volumes(corners: Array) -> Array:
    """Of triangles in 2D or tetrahedra in 3D, times 2 or 6."""
    return np.linalg.det(corners[:, 1:] - corners[:, :1])


def edges_of(cells: Array) -> Array:
    """Each edge once, as its two vertices."""
    pairs = cells[:, list(combinations(range(cells.shape[1]), 2))].reshape(-1, 2)
    return pairs_of(np.unique(unordered_pair_keys(pairs)))


def hinges_of(faces: Array) -> Array:
    """For each edge with two faces, its two ends and then the two corners opposite it."""
    sides = faces[:, [0, 1, 2, 1, 2, 0, 2, 0, 1]].reshape(-1, 3)
    keys = unordered_pair_keys(sides[:, :2])
    order = np.argsort(keys, kind="stable")
    first = np.flatnonzero(np.diff(keys[order]) == 0)
    return np.column_stack([sides[order[first]], sides[order[first + 1], 2]])


def boundary_of(cells: Array) -> Array:
    """The sides that only one cell has, facing outward."""
    order = (
        [[0, 1], [1, 2], [2, 0]]
        if cells.shape[1] == 3
        else [[0, 2, 1], [0, 1, 3], [1, 2, 3], [0, 3, 2]]
    )
    sides = cells[:, order].reshape(-1, cells.shape[1] - 1)
    _, first, counts = np.unique(np.sort(sides), axis=0, return_index=True, return_counts=True)
    return sides[first[counts == 1]]


def fitted_to_surface(
    shape: Shape, points: Array, cells: Array, rim: Array, spacing: float
) -> Array:
    """Moves the rim onto the surface and smooths the other points, as far as no cell goes flat."""
    edges, dim = edges_of(cells), points.shape[1]
    sources, targets = np.concatenate([edges, edges[:, ::-1]]).T
    for _ in range(12):
        sums = np.column_stack([np.bincount(sources, each[targets]) for each in points.T])
        goals = sums / np.bincount(sources)[:, None]
        goals[rim] = shape.closest_point(points[rim])
        shifts = (goals - points) / 2
        while (is_flat := signed_volumes((points + shifts)[cells]) < 0.01 * spacing**dim).any():
            shifts[cells[is_flat]] = 0
        points = points + shifts
    return points
