"""Turns a field into a mesh, outlines or voxels: checks the request, crops, and picks a lattice."""

from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np

from ..fields.analysis.grid import BoundsLike
from ..fields.field import Field
from ..fields.lattice import Lattice
from ..fields.nodes.sampled import Voxels
from ..kernels import Array
from ..lang.aliases import FloatArray
from ..lang.inputs import Settings
from . import baking
from .adaptive.field_calls import FieldCalls
from .adaptive.paint import painted
from .adaptive.refining import surface_of
from .adaptive.simplifying import simplified
from .adaptive.survey import Precision
from .cropping import cropped
from .marching_squares import outlines_of
from .mesh import Mesh
from .surface_search import SurfaceSamples, resolution_for, sample_surface
from .thickening import thickened, thin_shape_size
from .uniform.blocks import mesh_of

MAX_RESOLUTION = {2: 2**16, 3: 2**13}
DEFAULT_TOLERANCE = 5e-4  # of the shape's longest side, as are the next three
MIN_TOLERANCE = 1e-6
_MAX_TOLERANCE = 1 / 32  # a larger one would save no faces worth the name
_LEAST_DEPTH = 2.0**-22  # a few roundings of float32, in which files hold their vertices
_DEPTHS_PER_TOLERANCE = 2048  # at least, which leaves room to refine far below the tolerance
_ROUNDINGS_PER_DEPTH = 8  # of float64

# If the user gives no resolution, thin walls raise that of outlines from the first to the second.
_OUTLINE_RESOLUTIONS = 512, 2**14
_MEASURING_RESOLUTION = 2**13  # the least for an outline that is measured


class FittedMesh(NamedTuple):
    field: Field  # that was meshed, with any thin parts thickened
    vertices: Array
    faces: Array
    tolerance: float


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
        field, vertices, faces, _ = fitted_mesh(
            "mesh", field, settings, True, tolerance, executor, with_paint=field.root.has_color
        )
        return Mesh(vertices, faces, field, settings)
    if tolerance is not None:
        raise ValueError("mesh: give a tolerance or a resolution, not both")
    resolution = checked_resolution("mesh", resolution, 3)
    if size := thin_shape_size("mesh", field, settings):
        field = thickened(field, size / resolution)  # so a sheet covers a point of every cell
    surface = sample_surface("mesh", field, settings)
    lattice = _lattice_around(surface, (size or surface.size) / resolution)
    return Mesh(*mesh_of(field, settings, lattice, executor), field, settings)


def fitted_mesh(
    owner: str,
    field: Field,
    settings: Settings,
    with_thin_parts: bool,
    tolerance: float | None = None,
    executor: Executor | None = None,
    with_paint: bool = False,
) -> FittedMesh:
    """A lean mesh within the tolerance. Thin parts get half of that as their thickness."""
    if size := with_thin_parts and thin_shape_size(owner, field, settings):
        tolerance = _checked_tolerance(owner, tolerance, size)
        field, tolerance = thickened(field, tolerance / 4), tolerance / 2
    surface = sample_surface(owner, field, settings)
    if tolerance is None or not size:
        tolerance = _checked_tolerance(owner, tolerance, surface.size)
    least = min(_LEAST_DEPTH * surface.size, tolerance / _DEPTHS_PER_TOLERANCE)
    if least < _ROUNDINGS_PER_DEPTH * np.spacing(abs(surface.box.center).max()):
        raise ValueError(
            f"{owner}: the shape is too far from the origin for a tolerance of {tolerance:.3g}"
        )
    precision, calls = Precision(tolerance, least), FieldCalls(field, settings, with_paint)
    mesh = surface_of(owner, field, settings, surface.box, precision, executor)
    if with_paint:
        mesh = painted(owner, mesh, calls, surface.size, tolerance)
    return FittedMesh(field, *simplified(mesh, calls, precision), tolerance)


def _checked_tolerance(owner: str, tolerance: object, size: float) -> float:
    if tolerance is None:
        return DEFAULT_TOLERANCE * size
    is_number = isinstance(tolerance, int | float | np.integer | np.floating)
    if not is_number or not MIN_TOLERANCE * size <= float(tolerance) < np.inf:  # type: ignore[arg-type]
        raise ValueError(
            f"{owner}: tolerance must be a distance of at least {MIN_TOLERANCE * size:.3g}, "
            f"a millionth of the shape's longest side, got {tolerance!r}"
        )
    return min(float(tolerance), _MAX_TOLERANCE * size)  # type: ignore[arg-type]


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
