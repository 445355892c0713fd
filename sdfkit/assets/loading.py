"""Shapes from meshes, voxel arrays and images."""

import numpy as np
from numpy.typing import ArrayLike

from ..convert import baking
from ..convert.exporting import checked_resolution
from ..convert.regions import FillPath, filled
from ..convert.repair.surface import surface_of
from ..fields.analysis.grid import BoundsLike, finite_corners
from ..fields.field import Field
from ..fields.lattice import Lattice
from ..fields.nodes.sampled import Voxels
from ..fields.nodes.triangles import Triangles
from ..kernels import Array
from ..lang.inputs import MAX_TABLE_ROWS
from ..shape import Shape
from ..support.files import PathLike, reading
from ..support.images import read_image
from ..support.pyglm import as_array
from .meshes import read_mesh
from .pictures import HALF, Inside, coverage_of, outlines_in


def load_mesh(path: PathLike, *, resolution: int | None = None) -> Shape:
    """The shape in an STL, 3MF, OBJ, PLY, OFF, glTF or GLB file. See `from_mesh`.

    A 3MF states its unit, and comes in millimetres. The others keep their own coordinates.
    """
    return _of_mesh(str(path), *read_mesh(path), resolution)


def from_mesh(vertices: ArrayLike, faces: ArrayLike, *, resolution: int | None = None) -> Shape:
    """The exact distance to triangles, which is negative where they wind around a point.

    Small holes, cracks, repeated vertices, overlapping parts and flipped faces do no harm. An open
    sheet stays, as a shape with no inside. With `resolution` the distances are sampled on a grid,
    with so many cells along its longest side.
    """
    vertices = np.asarray(as_array(vertices, "from_mesh: vertices"), float)
    faces = as_array(faces, "from_mesh: faces")
    if vertices.shape[1:] != (3,) or faces.shape[1:] != (3,) or faces.dtype.kind not in "iu":
        raise ValueError(
            "from_mesh: vertices and faces must have shape (n, 3), and faces hold integers"
        )
    if not len(faces) or faces.min() < 0 or faces.max() >= len(vertices):
        raise ValueError(f"from_mesh: faces must hold indices from 0 to {len(vertices) - 1}")
    return _of_mesh("from_mesh", vertices, faces, resolution)


def _of_mesh(owner: str, vertices: Array, faces: Array, resolution: int | None) -> Shape:
    cells = None if resolution is None else checked_resolution(owner, resolution, 3)
    try:
        mesh = surface_of(vertices, faces)
    except ValueError as error:
        raise ValueError(f"{owner}: {error}") from None
    return Shape(Triangles(mesh) if cells is None else baking.voxels_of_mesh(owner, mesh, cells))


def voxels(values: ArrayLike, bounds: BoundsLike) -> Shape:
    """The shape of a 2D or 3D array that spans `bounds`, laid out as `Shape.grid` gives it.

    Numbers are signed distances. Booleans say what is filled, and their distances are computed.
    """
    array = as_array(values, "voxels: values")
    if array.ndim not in (2, 3) or min(array.shape) < 2 or array.dtype.kind not in "biuf":
        raise ValueError(
            f"voxels: values must be a 2D or 3D array, 2 or more a side, got shape {array.shape}"
        )
    if array.size > MAX_TABLE_ROWS or not (abs(array.astype(float)) < 1e30).all():
        raise ValueError(f"voxels: values must be finite, and at most {MAX_TABLE_ROWS:,}")
    lo, hi = finite_corners("voxels", array.ndim, bounds)
    cells = np.subtract(array.shape, 1)
    step = (hi - lo) / cells
    if array.dtype != bool:
        return Shape(Voxels(array.copy(), Lattice(lo, step, cells, 0)))
    lattice = baking.lattice_for("voxels", lo, hi, round(float((hi - lo).max() / step.min())))
    return Shape(
        Voxels(baking.true_distances(Field(_coverage_field(array, lo, step)), {}, lattice), lattice)
    )


def _coverage_field(coverage: Array, lo: Array, step: Array) -> Voxels:
    """A field that is negative where coverage is over a half. It never overstates distance."""
    values = (HALF - np.pad(coverage.astype(np.float32), 1)) * float(step.min())
    return Voxels(values, Lattice(lo - step, step, np.subtract(values.shape, 1), 0))


def load_image(
    path: PathLike,
    *,
    width: float | None = None,
    inside: Inside | None = None,
) -> Shape:
    """The 2D shape in a picture, about its centre, with a unit for each pixel or this `width`.

    `inside` says which pixels are the shape. By default they are the opaque ones if the picture has
    transparency, and otherwise the dark or the light, whichever its border is not.
    A photograph whose grain has more
    edges than a shape can hold is traced at a lower resolution, with a warning.
    """
    if inside not in ("opaque", "dark", "light", None):
        raise ValueError(f"load_image: inside must be 'opaque', 'dark' or 'light', got {inside!r}")
    if width is not None and not 0 < width < np.inf:
        raise ValueError(f"load_image: width must be above 0, got {width}")
    with reading(path, "an image") as file:
        coverage = coverage_of(read_image(file, is_grey_enough=True), inside)
    if not (loops := outlines_in(str(path), coverage)):
        raise ValueError(f"{path} shows no shape: it is blank, or of one brightness")
    pixel = 1 if width is None else width / coverage.levels.width
    return Shape(filled(str(path), [FillPath([loop * pixel for loop in loops])]))
