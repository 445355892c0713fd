"""Makes `Voxels`: of a mesh, of a field, and of samples that are not distances."""

import numpy as np

from ..fields.analysis import grid
from ..fields.field import Field
from ..fields.lattice import Lattice
from ..fields.nodes.sampled import Voxels
from ..kernels import Array
from ..lang.inputs import MAX_TABLE_ROWS, Settings
from .inside_outside import is_inside, repaired
from .marching_squares import outlines_of
from .mesh_distance import unsigned_distances
from .meshing import mesh_of
from .surface_search import EmptyShapeError


def lattice_for(owner: str, lo: Array, hi: Array, resolution: int) -> Lattice:
    lattice = Lattice.around(lo, hi, resolution)
    if np.prod(lattice.shape, dtype=float) > MAX_TABLE_ROWS:
        raise ValueError(
            f"{owner}: resolution {resolution} takes more than {MAX_TABLE_ROWS:,} samples, "
            "counting those of the margin"
        )
    return lattice


def sampled(field: Field, settings: Settings, lattice: Lattice) -> Array:
    axes = np.meshgrid(*lattice.axes, indexing="ij", sparse=True)
    return field.derived(grid.on_axes)(*axes, params=settings, backend="native")


def edges_of(loops: list[Array]) -> Array:
    return np.concatenate([np.stack([loop, np.roll(loop, -1, axis=0)], axis=1) for loop in loops])


def true_distances(field: Field, settings: Settings, lattice: Lattice) -> Array:
    """To the mesh or the outline of a field, which gives only their signs."""
    # Shifted, or its vertices would be samples.
    offset = lattice._replace(lo=lattice.lo + 0.13 * lattice.step)
    if field.dim == 2:
        corners = edges_of(outlines_of(field, settings, offset))
    else:
        vertices, faces = mesh_of(field, settings, offset, None)
        corners = vertices[faces]
    return np.copysign(unsigned_distances(corners, lattice), sampled(field, settings, lattice))


def voxels_of_mesh(owner: str, vertices: Array, faces: Array, resolution: int) -> Voxels:
    lattice = lattice_for(owner, vertices.min(axis=0), vertices.max(axis=0), resolution)
    shell = repaired(vertices, faces)
    if not len(shell.corners) or not (inside := is_inside(shell, lattice)).any():
        raise EmptyShapeError(owner)
    values = unsigned_distances(shell.corners, lattice)
    np.negative(values, out=values, where=inside)
    if not shell.is_simple:
        # Faces inside other parts are no surface, and the rims of holes span one.
        mended = true_distances(Field(Voxels(values, lattice)), {}, lattice)
        is_wrong = abs(mended - values) > lattice.step[0] / 2
        values = np.where(is_wrong & (inside | (mended < values)), mended, values)
    return Voxels(values, lattice)
