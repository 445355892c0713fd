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
from .adaptive.fitting import Fitting
from .cropping import cropped
from .marching_squares import outlines_of
from .mesh import Mesh
from .surface_search import SurfaceSamples, resolution_for, sample_surface
from .thickening import thickened, thin_shape_size
from .uniform.blocks import mesh_of

MAX_RESOLUTION = {2: 2**16, 3: 2**13}

# If the user gives no resolution, thin walls raise that of outlines from the first to the second.
_OUTLINE_RESOLUTIONS = 512, 2**14
_MEASURING_RESOLUTION = 2**13  # the least for an outline that is measured


def checked_resolution(owner: str, resolution: object, dim: int) -> int:
    if not isinstance(resolution, int | np.integer) or not 2 <= resolution <= MAX_RESOLUTION[dim]:
        needs = f"an integer from 2 to {MAX_RESOLUTION[dim]:,}"
        raise ValueError(f"{owner}: resolution must be {needs}, got {resolution!r}")
    return int(resolution)


def _lattice_around(surface: SurfaceSamples, cell_size: float) -> Lattice:
    lo, hi = surface.box.lo, surface.box.hi
    return Lattice.around(lo, hi, float((hi - lo).max() / cell_size))


def to_mesh(
    field: Field,
    settings: Settings,
    tolerance: float | None,
    resolution: int | None,
    bounds: BoundsLike | None,
    executor: Executor | None,
) -> Mesh:
    if field.dim != 3:
        raise ValueError("mesh needs a 3D shape. Extrude this one, or take its outlines")
    field = cropped("mesh", field, bounds)
    if resolution is None:
        fitting = Fitting("mesh", field, settings, True, tolerance, executor)
        field, vertices, faces, *_ = fitting.for_export()
        return Mesh(vertices, faces, field, settings)
    if tolerance is not None:
        raise ValueError("mesh: give a tolerance or a resolution, not both")
    resolution = checked_resolution("mesh", resolution, 3)
    if size := thin_shape_size("mesh", field, settings):
        field = thickened(field, size / resolution)  # so a sheet covers a point of every cell
    surface = sample_surface("mesh", field, settings)
    lattice = _lattice_around(surface, (size or surface.size) / resolution)
    return Mesh(*mesh_of(field, settings, lattice, executor), field, settings)


def to_outlines(
    field: Field, settings: Settings, resolution: int | None, bounds: BoundsLike | None
) -> list[FloatArray]:
    if field.dim != 2:
        raise ValueError("outlines needs a 2D shape. Take a slice of this one, or its mesh")
    field = cropped("outlines", field, bounds)
    if resolution is not None:
        resolution = checked_resolution("outlines", resolution, 2)
    surface = sample_surface("outlines", field, settings)
    resolution = resolution or resolution_for(field, settings, surface, *_OUTLINE_RESOLUTIONS)
    return outlines_of(field, settings, _lattice_around(surface, surface.size / resolution))


def fitted_outlines(
    owner: str, field: Field, settings: Settings, with_thin_parts: bool
) -> tuple[Field, list[FloatArray], float]:
    """Outlines that are fine enough to measure, after their field and before their cell size."""
    if size := with_thin_parts and thin_shape_size(owner, field, settings):
        field = thickened(field, size / _MEASURING_RESOLUTION)
    surface = sample_surface(owner, field, settings)
    limits = _MEASURING_RESOLUTION, MAX_RESOLUTION[2]
    cell_size = surface.size / resolution_for(field, settings, surface, *limits)
    return field, outlines_of(field, settings, _lattice_around(surface, cell_size)), cell_size


def to_voxels(
    field: Field, settings: Settings, resolution: int, bounds: BoundsLike | None, redistance: bool
) -> Voxels:
    resolution = checked_resolution("bake", resolution, field.dim)
    field = cropped("bake", field, bounds)
    box = sample_surface("bake", field, settings).box
    lattice = baking.lattice_for("bake", box.lo, box.hi, resolution)
    sample = baking.true_distances if redistance else baking.sampled
    return Voxels(sample(field, settings, lattice), lattice)
