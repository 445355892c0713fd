"""Which points of a lattice lie inside a mesh, even if it has holes, overlaps or flipped faces.

The mesh is first welded, and its faces are oriented consistently. A point's winding number is then
the signed count of the faces that a ray from it crosses. Rays in the six directions of the axes
vote, as in the ray stabbing of Nooruddin and Turk (2003). A hole misleads only the rays through it.
"""

from typing import NamedTuple

import numpy as np

from ..fields.lattice import Lattice
from ..kernels import Array, Rows, Vec, as_vecs, helper, kernel, maximum, minimum
from ..kernels.hash_table import unordered_pair_keys
from ..kernels.union_find import connected_components
from ..support.threads import share
from .mesh_distance import LatticeAxes, axes_in_3d, search_sorted

_WELD_RESOLUTION = 2**20  # vertices in one cell of a grid this fine are the same


class OrientedMesh(NamedTuple):
    corners: Array  # three points for each face, wound as its neighbours are
    parts: Array  # each face's connected component
    areas: Array  # twice each face's area
    is_simple: bool  # whether it is one closed component


def repair(vertices: Array, faces: Array) -> OrientedMesh:
    """Welds vertices, and winds each component's faces as most of its area is wound."""
    cells = np.rint(
        (vertices - vertices.min(axis=0)) * (_WELD_RESOLUTION / np.ptp(vertices, axis=0).max())
    )
    _, first, welded = np.unique(
        cells.astype(np.int64) @ (1, 2**21, 2**42), return_index=True, return_inverse=True
    )
    vertices, faces = vertices[first], _without_duplicates(welded[faces])
    half_edges = faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
    keys = unordered_pair_keys(half_edges)
    order = np.argsort(keys)
    _, starts, uses = np.unique(keys[order], return_index=True, return_counts=True)
    one, other = order[starts[uses == 2]], order[starts[uses == 2] + 1]
    # Face f has a front 2 f and a back 2 f + 1. Across an edge, link those that face the same way.
    links = np.column_stack(
        [one // 3 * 2, other // 3 * 2 + (half_edges[one, 0] == half_edges[other, 0])]
    )
    fronts, backs = (
        connected_components(2 * len(faces), np.vstack([links, links ^ 1])).reshape(-1, 2).T
    )
    parts, corners = np.unique(np.minimum(fronts, backs), return_inverse=True)[1], vertices[faces]
    areas = np.linalg.norm(np.cross(*(corners[:, 1:] - corners[:, :1]).swapaxes(0, 1)), axis=1)
    orientation = np.where(fronts < backs, 1, -1)
    is_flipped = (
        orientation * np.where(np.bincount(parts, areas * orientation) < 0, -1, 1)[parts] < 0
    )
    corners[is_flipped] = corners[is_flipped, ::-1]
    return OrientedMesh(corners, parts, areas, bool(not parts.any() and (uses == 2).all()))


def _without_duplicates(faces: Array) -> Array:
    """Drops degenerate and repeated faces.

    Two faces that lie back to back are a wall between solids, and both go, unless most of the mesh
    is double-sided.
    """
    faces = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
    ordered, turns = np.sort(faces), np.sign(faces - np.roll(faces, 1, axis=1)).sum(axis=1)
    order = np.lexsort(ordered.T)
    starts = np.flatnonzero(np.diff(ordered[order], axis=0, prepend=-1).any(axis=1))
    is_wall = np.add.reduceat(turns[order], starts) == 0 if len(faces) else starts
    is_double_sided = is_wall.sum() > len(starts) / 2
    return faces[order[starts if is_double_sided else starts[is_wall == 0]]]


def is_inside(mesh: OrientedMesh, lattice: Lattice) -> Array:
    """Whether each lattice point is inside the mesh.

    A component that is inside out is a cavity if the others enclose it, and otherwise a solid.
    """
    corners, parts = mesh.corners.copy(), mesh.parts
    sums = np.column_stack([np.bincount(parts, each) for each in corners.sum(axis=1).T])
    centers = sums / (3 * np.bincount(parts)[:, None])
    volumes = np.bincount(parts, np.linalg.det(corners - centers[parts, None]))
    sizes = np.bincount(parts, mesh.areas)
    is_inverted = volumes * np.sign(volumes[abs(volumes).argmax()]) < -0.01 * sizes**1.5
    if is_inverted.any():
        others = _vote(corners[~is_inverted[parts]], lattice)
        is_covered = others[tuple(np.rint(lattice.index_of(corners.mean(axis=1))).astype(int).T)]
        is_solid = is_inverted & (np.bincount(parts, is_covered) < 0.95 * np.bincount(parts))
        corners[is_solid[parts]] = corners[is_solid[parts], ::-1]
    return _vote(corners, lattice)


def _vote(corners: Array, lattice: Lattice) -> Array:
    """Whether at least four of each point's six rays give a winding number other than 0."""
    axes, votes = axes_in_3d(lattice), []

    def cast(along: int) -> None:
        order = np.roll(np.arange(3), 2 - along)
        grid = tuple(axes[k] for k in order)
        crossings = np.zeros(tuple(map(len, grid)), np.int8)
        _record_crossings(as_vecs(corners[..., order]), grid, crossings.reshape(-1))
        winding = np.cumsum(crossings, axis=2, dtype=np.int8)
        votes.append(
            ((winding != 0).view(np.int8) + (winding != winding[..., -1:])).transpose(
                np.argsort(order)
            )
        )

    share(cast, range(3))
    return votes[0] + votes[1] + votes[2] > 3


@helper
def _orientation(a: Vec, b: Vec, x: float, y: float) -> tuple[float, int]:
    """Twice the signed area of the triangle a, b, (x, y), and its sign.

    The sign is never 0, and flips exactly when a and b are swapped. So a ray through an edge
    crosses just one of its two faces.
    """
    flips = a[0] > b[0] or (a[0] == b[0] and a[1] > b[1])
    a, b = (b, a) if flips else (a, b)
    area = (b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0])
    return (-area if flips else area), (1 if (area >= 0) != flips else -1)


@kernel
def _record_crossings(triangles: Rows[Vec], grid: LatticeAxes, crossings: Rows[np.int8]) -> None:
    """Adds the sign of each face that a ray along z crosses, at the first point beyond it."""
    for index in range(0, len(triangles), 3):
        a, b, c = triangles[index], triangles[index + 1], triangles[index + 2]
        lo, hi = minimum(minimum(a, b), c), maximum(maximum(a, b), c)
        for x in range(search_sorted(grid.xs, lo[0]), search_sorted(grid.xs, hi[0])):
            for y in range(
                search_sorted(grid.ys, lo[1]), min(search_sorted(grid.ys, hi[1]) + 1, len(grid.ys))
            ):
                of_a, sign = _orientation(b, c, grid.xs[x], grid.ys[y])
                of_b, second = _orientation(c, a, grid.xs[x], grid.ys[y])
                of_c, third = _orientation(a, b, grid.xs[x], grid.ys[y])
                if sign == second == third and of_a + of_b + of_c != 0:
                    height = (a[2] * of_a + b[2] * of_b + c[2] * of_c) / (of_a + of_b + of_c)
                    z = min(search_sorted(grid.zs, height), len(grid.zs) - 1)
                    crossings[(x * len(grid.ys) + y) * len(grid.zs) + z] += sign
