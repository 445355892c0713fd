"""Makes `Voxels`: of a mesh, of a field, and of samples that are not distances."""

import numpy as np

from ..fields.analysis import grid
from ..fields.field import Field
from ..fields.lattice import Lattice
from ..fields.nodes.sampled import Voxels
from ..fields.nodes.triangles import MeshSurface
from ..kernels import Array
from ..kernels.triangle_tree import corners_in
from ..lang.inputs import MAX_TABLE_ROWS, Settings
from .inside_outside import is_inside
from .lattice_distances import unsigned_distances
from .marching_squares import outlines_of
from .surface_search import EmptyShapeError
from .uniform.blocks import mesh_of


def lattice_for(owner: str, lo: Array, hi: Array, resolution: int) -> Lattice:
    """A lattice around a box. It raises if the samples would not fit in a table."""
    lattice = Lattice.around(lo, hi, resolution)
    if np.prod(lattice.shape, dtype=float) > MAX_TABLE_ROWS:
        raise ValueError(
            f"{owner}: resolution {resolution} takes more than {MAX_TABLE_ROWS:,} samples, "
            "counting those of the margin"
        )
    return lattice


def sampled(field: Field, settings: Settings, lattice: Lattice) -> Array:
    """The field's values at the points of a lattice."""
    return grid.sample_grid(field, lattice.axes, settings, "native")


def edges_of(loops: list[Array]) -> Array:
    """The edges of closed loops, with shape (n, 2, 2)."""
    return np.concatenate([np.stack([loop, np.roll(loop, -1, axis=0)], axis=1) for loop in loops])


def true_distances(field: Field, settings: Settings, lattice: Lattice) -> Array:
    """Redistances a field: the distance from each lattice point to its contour, with its sign."""
    # The contouring lattice is shifted, or the vertices would fall on the sample points.
    offset = lattice._replace(lo=lattice.lo + 0.13 * lattice.step)
    if field.dim == 2:
        corners = edges_of(outlines_of(field, settings, offset))
    else:
        vertices, faces = mesh_of(field, settings, offset, None)
        corners = vertices[faces]
    return np.copysign(unsigned_distances(corners, lattice), sampled(field, settings, lattice))


def voxels_of_mesh(owner: str, mesh: MeshSurface, resolution: int) -> Voxels:
    """A grid cannot hold a sheet, so one gets the thickness of a cell's diagonal."""
    lo, hi = mesh.origin - mesh.half_size, mesh.origin + mesh.half_size
    lattice = lattice_for(owner, lo, hi, resolution)
    surface, solid = (corners_in(tree) + mesh.origin for tree in (mesh.surface, mesh.solid))
    values = unsigned_distances(surface, lattice)
    np.negative(values, out=values, where=is_inside(solid, lattice))
    if mesh.is_thin.any():
        sheets = unsigned_distances(surface[np.flatnonzero(mesh.is_thin)], lattice)
        values = np.minimum(values, sheets - float(np.linalg.norm(lattice.step)) / 2)
    if not (values < 0).any():
        raise EmptyShapeError(owner)
    return Voxels(values, lattice)
