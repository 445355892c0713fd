"""What a shape's methods for meshes, outlines, textures and baking do."""

from concurrent.futures import Executor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from ..convert import baking
from ..convert.marching_squares import outlines_of
from ..convert.meshing import mesh_of
from ..convert.surface_search import resolution_for, survey
from ..fields.analysis.grid import MAX_SAMPLES, finite_corners, on_axes
from ..fields.field import Field
from ..fields.lattice import Lattice
from ..fields.nodes.sampled import Voxels
from ..kernels import Array
from ..lang.inputs import Settings
from ..shape import Shape
from ..shapes.polygons import rectangle
from ..shapes.polyhedra import box
from ..support.files import PathLike, replacing
from .meshes import Mesh

MAX_RESOLUTION = {2: 2**16, 3: 2**13}
_USUAL_AND_MOST = {2: (512, 2**14), 3: (128, 1024)}  # resolutions, where none is given


class Texture(NamedTuple):
    """What an engine needs to read one: distance = (0.5 - value) * 2 * spread."""

    lo: Array  # the outer corners of the first and the last texel
    hi: Array
    spread: float


def checked_resolution(owner: str, resolution: Any, dim: int) -> int:
    if not isinstance(resolution, int | np.integer) or not 2 <= resolution <= MAX_RESOLUTION[dim]:
        needs = f"an integer from 2 to {MAX_RESOLUTION[dim]:,}"
        raise ValueError(f"{owner}: resolution must be {needs}, got {resolution!r}")
    return int(resolution)


def _cut(owner: str, shape: Shape, bounds: Any) -> Field:
    if bounds is None:
        return shape.field
    lo, hi = finite_corners(owner, shape.dim, bounds)
    return (
        shape & (box if shape.dim == 3 else rectangle)((hi - lo) / 2).translate((lo + hi) / 2)
    ).field


def _grid(owner: str, field: Field, settings: Settings, resolution: int | None) -> Lattice:
    if resolution is not None:
        resolution = checked_resolution(owner, resolution, field.dim)
    found = survey(owner, field, settings)
    cell = found.size / (
        resolution or resolution_for(field, settings, found, *_USUAL_AND_MOST[field.dim])
    )
    lo = found.box.lo
    return Lattice.around(lo, found.box.hi, float((found.box.hi - lo).max() / cell))


def mesh(
    shape: Shape, resolution: int | None, bounds: Any, settings: Settings, executor: Executor | None
) -> Mesh:
    if shape.dim != 3:
        raise ValueError("mesh needs a 3D shape. Extrude this one, or take its outlines")
    field = _cut("mesh", shape, bounds)
    vertices, faces = mesh_of(field, settings, _grid("mesh", field, settings, resolution), executor)
    return Mesh(vertices, faces, shape if bounds is None else Shape(field.root), settings)


def outlines(shape: Shape, resolution: int | None, bounds: Any, settings: Settings) -> list[Array]:
    if shape.dim != 2:
        raise ValueError("outlines needs a 2D shape. Take a slice of this one, or its mesh")
    field = _cut("outlines", shape, bounds)
    return outlines_of(field, settings, _grid("outlines", field, settings, resolution))


def bake(shape: Shape, resolution: int, bounds: Any, redistance: bool, settings: Settings) -> Shape:
    resolution = checked_resolution("bake", resolution, shape.dim)
    field = _cut("bake", shape, bounds)
    found = survey("bake", field, settings).box
    lattice = baking.lattice_for("bake", found.lo, found.hi, resolution)
    return Shape(
        Voxels(
            (baking.true_distances if redistance else baking.sampled)(field, settings, lattice),
            lattice,
        )
    )


def save_texture(
    shape: Shape,
    path: PathLike,
    resolution: int,
    bounds: Any,
    spread: float | None,
    settings: Settings,
) -> Texture:
    suffix, dim = Path(path).suffix.lower(), shape.dim
    if suffix not in (".png", ".npy"):
        raise ValueError(f"cannot write {path}: a distance texture is a .png or a .npy")
    if spread is not None and not 0 < spread < np.inf:
        raise ValueError(f"save_texture: spread must be above 0, got {spread}")
    resolution = checked_resolution("save_texture", resolution, dim)
    found = survey("save_texture", _cut("save_texture", shape, bounds), settings)
    spread = spread or found.size / 8
    lo, hi = (
        (found.box.lo - spread, found.box.hi + spread)
        if bounds is None
        else finite_corners("save_texture", dim, bounds)
    )
    counts = np.maximum(np.rint((hi - lo) / (hi - lo).max() * resolution), 1).astype(int)
    if counts.prod(dtype=float) > MAX_SAMPLES / 4:
        raise ValueError(
            f"save_texture: resolution {resolution} gives over {MAX_SAMPLES // 4:,} texels"
        )
    axes = [
        np.linspace(a, b, 2 * n + 1, dtype=np.float32)[1::2]
        for a, b, n in zip(lo, hi, counts, strict=True)
    ]
    values = shape.field.derived(on_axes)(
        *np.meshgrid(*axes, indexing="ij", sparse=True), params=settings
    )
    with replacing(path) as draft, draft.open("wb") as file:
        if suffix == ".npy":
            np.save(file, values)
        else:
            levels = np.rint(np.clip(0.5 - values / (2 * spread), 0, 1) * 65535).astype(np.uint16)
            Image.fromarray(levels[:, ::-1].T.reshape(-1, counts[0])).save(file, "PNG")
    return Texture(lo, hi, float(spread))
