"""Which points of a lattice lie inside a mesh, even if it has holes, overlaps or flipped faces.

Rays in the six directions of the axes count the faces that they cross, with signs, and then vote.
A hole misleads only the rays that pass through it.
"""

from typing import NamedTuple

import numpy as np

from ..fields.lattice import Lattice
from ..kernels import Array, Rows, Vec, as_vecs, helper, kernel, maximum, minimum
from ..kernels.union_find import connected_components
from ..support.threads import share
from .mesh_distance import Grid, axes_in_3d, first_from

_WELD = 2**20  # vertices in one cell of a grid this fine are the same


class Shell(NamedTuple):
    corners: Array  # of its faces, which agree with their neighbours on which side is out
    parts: Array  # of each face
    areas: Array  # twice that of each face
    is_simple: bool  # one closed part


def repaired(vertices: Array, faces: Array) -> Shell:
    cells = np.rint((vertices - vertices.min(axis=0)) * (_WELD / np.ptp(vertices, axis=0).max()))
    _, first, welded = np.unique(
        cells.astype(np.int64) @ (1, 2**21, 2**42), return_index=True, return_inverse=True
    )
    vertices, faces = vertices[first], _distinct(welded[faces])
    sides = faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
    keys = np.minimum(*sides.T) << 32 | np.maximum(*sides.T)
    order = np.argsort(keys)
    _, starts, uses = np.unique(keys[order], return_index=True, return_counts=True)
    one, other = order[starts[uses == 2]], order[starts[uses == 2] + 1]
    # Face f has the sides 2 f and 2 f + 1. Across an edge, those that face the same way are joined.
    links = np.column_stack([one // 3 * 2, other // 3 * 2 + (sides[one, 0] == sides[other, 0])])
    fronts, backs = (
        connected_components(2 * len(faces), np.vstack([links, links ^ 1])).reshape(-1, 2).T
    )
    parts, corners = np.unique(np.minimum(fronts, backs), return_inverse=True)[1], vertices[faces]
    areas = np.linalg.norm(np.cross(*(corners[:, 1:] - corners[:, :1]).swapaxes(0, 1)), axis=1)
    leaning = np.where(fronts < backs, 1, -1)
    is_flipped = leaning * np.where(np.bincount(parts, areas * leaning) < 0, -1, 1)[parts] < 0
    corners[is_flipped] = corners[is_flipped, ::-1]
    return Shell(corners, parts, areas, bool(not parts.any() and (uses == 2).all()))


def _distinct(faces: Array) -> Array:
    """Without flat faces and repeats. Two that lie back to back are a wall between solids."""
    faces = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
    ordered, turns = np.sort(faces), np.sign(faces - np.roll(faces, 1, axis=1)).sum(axis=1)
    order = np.lexsort(ordered.T)
    starts = np.flatnonzero(np.diff(ordered[order], axis=0, prepend=-1).any(axis=1))
    is_wall = np.add.reduceat(turns[order], starts) == 0 if len(faces) else starts
    is_double_sided = is_wall.sum() > len(starts) / 2
    return faces[order[starts if is_double_sided else starts[is_wall == 0]]]


def is_inside(shell: Shell, lattice: Lattice) -> Array:
    """A part that is inside out is a cavity if the others enclose it, and otherwise a solid."""
    corners, parts = shell.corners.copy(), shell.parts
    sums = np.column_stack([np.bincount(parts, each) for each in corners.sum(axis=1).T])
    middles = sums / (3 * np.bincount(parts)[:, None])
    volumes = np.bincount(parts, np.linalg.det(corners - middles[parts, None]))
    sizes = np.bincount(parts, shell.areas)
    is_odd = volumes * np.sign(volumes[abs(volumes).argmax()]) < -0.01 * sizes**1.5
    if is_odd.any():
        others = _vote(corners[~is_odd[parts]], lattice)
        is_covered = others[tuple(np.rint(lattice.index_of(corners.mean(axis=1))).astype(int).T)]
        is_solid = is_odd & (np.bincount(parts, is_covered) < 0.95 * np.bincount(parts))
        corners[is_solid[parts]] = corners[is_solid[parts], ::-1]
    return _vote(corners, lattice)


def _vote(corners: Array, lattice: Lattice) -> Array:
    axes, votes = axes_in_3d(lattice), []

    def cast(along: int) -> None:
        order = np.roll(np.arange(3), 2 - along)
        grid = tuple(axes[k] for k in order)
        turns = np.zeros(tuple(map(len, grid)), np.int8)
        _cross_faces(as_vecs(corners[..., order]), grid, turns.reshape(-1))
        behind = np.cumsum(turns, axis=2, dtype=np.int8)
        votes.append(
            ((behind != 0).view(np.int8) + (behind != behind[..., -1:])).transpose(
                np.argsort(order)
            )
        )

    share(cast, range(3))
    return votes[0] + votes[1] + votes[2] > 3


@helper
def _side(a: Vec, b: Vec, x: float, y: float) -> tuple[float, int]:
    """Twice the area with a point, and a sign that is never 0 and flips exactly with the edge."""
    flips = a[0] > b[0] or (a[0] == b[0] and a[1] > b[1])
    a, b = (b, a) if flips else (a, b)
    area = (b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0])
    return (-area if flips else area), (1 if (area >= 0) != flips else -1)


@kernel
def _cross_faces(triangles: Rows[Vec], grid: Grid, turns: Rows[np.int8]) -> None:
    """Notes each crossing of a ray along z at the first point beyond it."""
    for index in range(0, len(triangles), 3):
        a, b, c = triangles[index], triangles[index + 1], triangles[index + 2]
        lo, hi = minimum(minimum(a, b), c), maximum(maximum(a, b), c)
        for x in range(first_from(grid.xs, lo[0]), first_from(grid.xs, hi[0])):
            for y in range(
                first_from(grid.ys, lo[1]), min(first_from(grid.ys, hi[1]) + 1, len(grid.ys))
            ):
                of_a, sign = _side(b, c, grid.xs[x], grid.ys[y])
                of_b, second = _side(c, a, grid.xs[x], grid.ys[y])
                of_c, third = _side(a, b, grid.xs[x], grid.ys[y])
                if sign == second == third and of_a + of_b + of_c != 0:
                    height = (a[2] * of_a + b[2] * of_b + c[2] * of_c) / (of_a + of_b + of_c)
                    z = min(first_from(grid.zs, height), len(grid.zs) - 1)
                    turns[(x * len(grid.ys) + y) * len(grid.zs) + z] += sign
