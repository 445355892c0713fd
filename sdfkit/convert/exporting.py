"""Turns a field into a mesh, outlines or voxels: checks the request, crops, and picks a lattice."""

from concurrent.futures import Executor

import numpy as np

from ..fields.analysis.grid import BoundsLike
from ..fields.field import Field
from ..fields.lattice import Lattice
from ..fields.nodes.sampled import Voxels
from ..lang.aliases import FloatArray
from ..lang.inputs import Settings
from . import baking
from .cropping import cropped
from .marching_squares import outlines_of
from .mesh import Mesh
from .meshing import mesh_of
from .surface_search import resolution_for, sample_surface

MAX_RESOLUTION = {2: 2**16, 3: 2**13}

# By dimension. If the user gives no resolution, thin walls raise it from the default up to the
# maximum.
_DEFAULT_RESOLUTION = {2: 512, 3: 128}
_MAX_AUTOMATIC_RESOLUTION = {2: 2**14, 3: 1024}


def checked_resolution(owner: str, resolution: object, dim: int) -> int:
    if not isinstance(resolution, int | np.integer) or not 2 <= resolution <= MAX_RESOLUTION[dim]:
        needs = f"an integer from 2 to {MAX_RESOLUTION[dim]:,}"
        raise ValueError(f"{owner}: resolution must be {needs}, got {resolution!r}")
    return int(resolution)


def _contouring_lattice(
    owner: str, field: Field, settings: Settings, resolution: int | None
) -> Lattice:
    """A lattice around the shape, with `resolution` cells along the shape's own longest side."""
    if resolution is not None:
        resolution = checked_resolution(owner, resolution, field.dim)
    surface = sample_surface(owner, field, settings)
    if resolution is None:
        limits = _DEFAULT_RESOLUTION[field.dim], _MAX_AUTOMATIC_RESOLUTION[field.dim]
        resolution = resolution_for(field, settings, surface, *limits)
    lo, hi, cell_size = surface.box.lo, surface.box.hi, surface.size / resolution
    return Lattice.around(lo, hi, float((hi - lo).max() / cell_size))


def to_mesh(
    field: Field,
    settings: Settings,
    resolution: int | None,
    bounds: BoundsLike | None,
    executor: Executor | None,
) -> Mesh:
    if field.dim != 3:
        raise ValueError("mesh needs a 3D shape. Extrude this one, or take its outlines")
    field = cropped("mesh", field, bounds)
    lattice = _contouring_lattice("mesh", field, settings, resolution)
    return Mesh(*mesh_of(field, settings, lattice, executor), field, settings)


def to_outlines(
    field: Field, settings: Settings, resolution: int | None, bounds: BoundsLike | None
) -> list[FloatArray]:
    if field.dim != 2:
        raise ValueError("outlines needs a 2D shape. Take a slice of this one, or its mesh")
    field = cropped("outlines", field, bounds)
    lattice = _contouring_lattice("outlines", field, settings, resolution)
    return outlines_of(field, settings, lattice)


def to_voxels(
    field: Field, settings: Settings, resolution: int, bounds: BoundsLike | None, redistance: bool
) -> Voxels:
    resolution = checked_resolution("bake", resolution, field.dim)
    field = cropped("bake", field, bounds)
    box = sample_surface("bake", field, settings).box
    lattice = baking.lattice_for("bake", box.lo, box.hi, resolution)
    sample = baking.true_distances if redistance else baking.sampled
    return Voxels(sample(field, settings, lattice), lattice)
