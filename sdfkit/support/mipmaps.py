"""Makes the smaller copies of a texture, and colours its transparent texels.

Arrays have the shape (height, width, channels). The fourth channel, if there is one, is alpha.
"""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Texels = NDArray[Any]
Border = Literal["wrap", "edge"]  # what lies beyond the texture, as `np.pad` names it

_BAND = 2**16  # texels that are decoded at once, so that their floats stay in the cache


def mip_levels(texels: Texels, decode: Callable[[Texels], Texels]) -> Iterator[Texels]:
    """Each level below the full size, down to one texel, as means of the decoded texels."""
    if texels.shape[:2] == (1, 1):
        return
    rows = max(_BAND // texels.shape[1], 1)
    bands = (decode(texels[start : start + rows]) for start in range(0, len(texels), rows))
    level = _halved(np.concatenate([_halved(each, 1) for each in bands]), 0)
    yield level
    yield from mip_levels(level, lambda decoded: decoded)


def _halved(texels: Texels, axis: int) -> Texels:
    """Half as many along one axis, rounded down. Each is the mean over the span that it covers."""
    count, lines = texels.shape[axis], texels.swapaxes(0, axis)
    if count == 1:
        return texels
    if count % 2 == 0:
        return (lines[0::2] + lines[1::2]).swapaxes(0, axis) / 2
    # Of an odd number, each new line covers a whole one and a part of both its neighbours.
    after = np.arange(1, count // 2 + 1, dtype=texels.dtype)[:, None, None]
    total = lines[:-1:2] * after[::-1] + lines[1::2] * (count // 2) + lines[2::2] * after
    return total.swapaxes(0, axis) / count


def with_bleed(level: Texels, coarser: Texels, border: Border) -> Texels:
    """A level whose transparent texels have the colour of their neighbours, or else the coarser's.

    A filter blends that colour into the edge of a sprite, where black would be a dark fringe.
    """
    (height, width), is_clear = level.shape[:2], level[..., 3] == 0
    if not is_clear.any():
        return level
    result = coarser.take(np.arange(width) * coarser.shape[1] // width, axis=1)
    result = result.take(np.arange(height) * len(coarser) // height, axis=0)
    result[..., 3] = 0
    np.copyto(result, level, where=~is_clear[..., None])

    padded, around = np.pad(level, [(1, 1), (1, 1), (0, 0)], border), [*product(range(3), repeat=2)]
    is_solid, has_neighbor = padded[..., 3] > 0, np.zeros_like(is_clear)
    for y, x in around:
        has_neighbor |= is_solid[y : y + height, x : x + width]
    rows, columns = np.nonzero(is_clear & has_neighbor)
    flat, corners = padded.reshape(-1, 4), rows * (width + 2) + columns
    total, weight = np.zeros((len(rows), 3), np.float32), np.zeros((len(rows), 1), np.float32)
    for y, x in around:
        neighbors = flat.take(corners + y * (width + 2) + x, axis=0).astype(np.float32)
        total += neighbors[:, :3] * neighbors[:, 3:]
        weight += neighbors[:, 3:]
    result[rows, columns, :3] = total / weight + (0.5 if level.dtype == np.uint8 else 0)
    return result
