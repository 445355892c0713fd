"""Which points of a lattice lie inside closed faces.

A point's winding number is the signed count of the faces that a ray from it crosses. One ray along
z serves a whole column of points.
"""

import numpy as np

from ..fields.lattice import Lattice
from ..kernels import Array, Rows, Vec, as_vecs, helper, kernel, maximum, minimum
from .lattice_distances import LatticeAxes, axes_in_3d, search_sorted


def is_inside(corners: Array, lattice: Lattice) -> Array:
    """`corners` has three points for each face."""
    crossings = np.zeros(lattice.shape, np.int8)
    _record_crossings(as_vecs(corners), axes_in_3d(lattice), crossings.reshape(-1))
    return np.cumsum(crossings, axis=2, dtype=np.int8) != 0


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
