"""Writes a field's distances as a texture, for an engine to sample."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from ..fields.analysis.grid import MAX_SAMPLES, BoundsLike, finite_corners, sample_grid
from ..fields.field import Field
from ..lang.aliases import FloatArray
from ..lang.inputs import Settings
from ..support.files import PathLike, replacing
from .cropping import cropped
from .exporting import checked_resolution
from .surface_search import sample_surface

_MAX_TEXELS = MAX_SAMPLES // 4
_DEFAULT_SPREAD = 1 / 8  # of the shape's longest side


class TextureMapping(NamedTuple):
    """Where a saved texture lies, and its scale: distance = (0.5 - value) * 2 * spread."""

    lo: FloatArray  # the outer corner of the first texel
    hi: FloatArray  # the outer corner of the last texel
    spread: float


def save_texture(
    field: Field,
    settings: Settings,
    path: PathLike,
    resolution: int,
    bounds: BoundsLike | None,
    spread: float | None,
) -> TextureMapping:
    suffix = Path(path).suffix.lower()
    if suffix not in (".png", ".npy"):
        raise ValueError(f"cannot write {path}: a distance texture is a .png or a .npy")
    if spread is not None and not 0 < spread < np.inf:
        raise ValueError(f"save_texture: spread must be above 0, got {spread}")
    resolution = checked_resolution("save_texture", resolution, field.dim)
    surface = sample_surface("save_texture", cropped("save_texture", field, bounds), settings)
    spread = spread or surface.size * _DEFAULT_SPREAD
    if bounds is None:
        lo, hi = surface.box.lo - spread, surface.box.hi + spread
    else:
        lo, hi = finite_corners("save_texture", field.dim, bounds)
    counts = np.maximum(np.rint((hi - lo) / (hi - lo).max() * resolution), 1).astype(int)
    if counts.prod(dtype=float) > _MAX_TEXELS:
        raise ValueError(f"save_texture: resolution {resolution} gives over {_MAX_TEXELS:,} texels")
    texel_centers = [
        np.linspace(start, end, 2 * count + 1, dtype=np.float32)[1::2]
        for start, end, count in zip(lo, hi, counts, strict=True)
    ]
    values = sample_grid(field, texel_centers, settings)
    with replacing(path) as draft, draft.open("wb") as file:
        if suffix == ".npy":
            np.save(file, values)
        else:
            levels = np.rint(np.clip(0.5 - values / (2 * spread), 0, 1) * 65535).astype(np.uint16)
            Image.fromarray(levels[:, ::-1].T.reshape(-1, counts[0])).save(file, "PNG")
    return TextureMapping(lo, hi, float(spread))
