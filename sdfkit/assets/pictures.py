"""Finds the outlines of the shape in a picture."""

import warnings
from typing import Literal, NamedTuple

import numpy as np
from PIL import Image

from ..convert.marching_squares import CELL_CORNERS, outlines_of_samples
from ..kernels import Array

Inside = Literal["opaque", "dark", "light"]

HALF = 0.5001  # of coverage; a little over, so that no sample lies on the outline

_MAX_EDGES = 2**20  # more would take minutes, and are the grain of a photograph
_MAX_CROSSINGS = 4 * _MAX_EDGES  # simplifying seldom removes more than three points in four
_QUICK_EDGES = 2**18  # an outline of so many is ready in a few seconds
_TOLERANCE = 1 / 16  # pixels; less than the error of placing an edge by its grey


class PixelCoverage(NamedTuple):
    """How much of each pixel is inside: nothing at the level `empty`, and all of it at `full`."""

    levels: Image.Image  # of mode L or F
    empty: float
    full: float


def coverage_of(image: Image.Image, inside: Inside | None) -> PixelCoverage:
    """For a picture from `read_image`. `load_image` says what `inside` means."""
    alpha = image.getchannel("A") if image.has_transparency_data else None
    least_alpha = 255 if alpha is None else np.asarray(alpha).min()
    if inside == "opaque" or (inside is None and least_alpha < 128):
        alpha = alpha or Image.new("L", image.size, 255)
        return PixelCoverage(alpha, 0, max(int(np.asarray(alpha).max()), 1))
    if image.mode[0] in "IF":
        image = Image.fromarray(np.asarray(image, np.float32))
    elif image.mode != "L":
        image = image.convert("L")
    light = np.asarray(image)
    darkest = float(light.min())
    lightest = float(light.max()) if light.max() > darkest else darkest + 1 + abs(darkest)
    border = np.concatenate([light[0], light[-1], light[:, 0], light[:, -1]])
    is_dark = np.median(border) > (darkest + lightest) / 2 if inside is None else inside == "dark"
    empty, full = (lightest, darkest) if is_dark else (darkest, lightest)
    if least_alpha == 255:
        return PixelCoverage(image, empty, full)
    weighted = (light - np.float32(empty)) * np.asarray(alpha)
    return PixelCoverage(Image.fromarray(weighted), 0, (full - empty) * 255)


def outlines_in(owner: str, coverage: PixelCoverage) -> list[Array]:
    """Where coverage is a half, in pixels from the picture's centre, with y up.

    Grain gives a photograph more edges than a shape can hold. Its resolution is then halved, which
    averages the grain, until the outline is quick to build.
    """
    levels, size = coverage.levels, np.array(coverage.levels.size)
    loops = _traced(coverage, _MAX_CROSSINGS)
    while loops is None:
        halved = (levels.width + 1) // 2, (levels.height + 1) // 2
        levels = levels.resize(halved, Image.Resampling.BILINEAR)
        loops = _traced(coverage._replace(levels=levels), _QUICK_EDGES)
    if levels is not coverage.levels:
        warnings.warn(
            f"{owner} has more than {_MAX_EDGES:,} edges, so it is traced at "
            f"{levels.width:,} x {levels.height:,} pixels",
            stacklevel=3,
        )
    pixel = size / levels.size
    return [(loop + 0.5) * pixel - size / 2 for loop in loops]


def _traced(coverage: PixelCoverage, max_crossings: int) -> list[Array] | None:
    """Loops about the lowest left pixel's centre, or None if they are too intricate."""
    levels, empty, full = np.asarray(coverage.levels)[::-1], coverage.empty, coverage.full
    threshold, (height, width) = empty + HALF * (full - empty), levels.shape
    is_in = np.zeros((height + 2, width + 2), bool)
    (np.greater if full > empty else np.less)(levels, threshold, out=is_in[1:-1, 1:-1])
    count = np.count_nonzero(is_in[1:] != is_in[:-1]) + np.count_nonzero(
        is_in[:, 1:] != is_in[:, :-1]
    )
    if count > max_crossings:
        return None
    if not count:
        return []
    is_crossed = is_in[:-1, :-1] != is_in[1:, :-1]
    for corner in (is_in[:-1, 1:], is_in[1:, 1:]):
        is_crossed |= is_in[:-1, :-1] != corner
    cells = np.column_stack(np.divmod(np.flatnonzero(is_crossed), width + 1)[::-1])

    def value_at(points: Array) -> Array:
        """Negative inside. Around the picture is a frame of empty pixels."""
        x, y = points.T
        found = levels[y.clip(0, height - 1), x.clip(0, width - 1)].astype(float)
        found[(x < 0) | (x >= width) | (y < 0) | (y >= height)] = empty
        return HALF - (found - empty) / (full - empty)

    inside = np.column_stack([is_in[cells[:, 1] + y, cells[:, 0] + x] for x, y in CELL_CORNERS])
    return outlines_of_samples(
        (cells - 1).astype(np.int32),
        inside,
        value_at,
        _TOLERANCE if count > _QUICK_EDGES else 0,
        _MAX_EDGES,
    )
