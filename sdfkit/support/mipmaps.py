"""Makes the smaller copies of a texture, and colours its transparent texels.

Arrays have the shape (height, width, channels). The fourth channel, if there is one, is alpha.
"""

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Texels = NDArray[Any]
Padding = Literal["wrap", "edge"]  # what lies beyond a border, as `np.pad` names it


def halved(texels: Texels) -> Texels:
    """The next mip level. Each texel is the mean over the area that it covers."""
    for _ in range(2):
        texels = _halved_rows(texels).swapaxes(0, 1)
    return texels


def _halved_rows(rows: Texels) -> Texels:
    count = len(rows)
    if count == 1:
        return rows
    if count % 2 == 0:
        return (rows[0::2] + rows[1::2]) / 2
    # Of an odd number of rows, each new one covers a whole row and a part of both its neighbours.
    half = count // 2
    above = np.arange(1, half + 1, dtype=rows.dtype)[:, None, None]
    return (rows[:-1:2] * above[::-1] + rows[1::2] * half + rows[2::2] * above) / count


def mip_chain(texels: Texels) -> Iterator[Texels]:
    """The float texels, and then each smaller level down to a single texel."""
    yield texels
    while texels.shape[:2] != (1, 1):
        texels = halved(texels)
        yield texels


def premultiplied(texels: Texels) -> Texels:
    return np.concatenate([texels[..., :3] * texels[..., 3:], texels[..., 3:]], axis=-1)


def with_bleed(levels: list[Texels], padding: Padding) -> list[Texels]:
    """Premultiplied levels with straight alpha, in which a transparent texel has a colour too.

    It is that of its neighbours, or else that of the level above. A filter blends it into the edge
    of a sprite, where black would show as a dark fringe.
    """
    straight: list[Texels] = []
    for level in reversed(levels):
        (height, width), alpha = level.shape[:2], level[..., 3:]
        result = level.copy()
        np.divide(level[..., :3], alpha, out=result[..., :3], where=alpha > 0)
        if straight:
            coarser, is_clear = straight[-1], alpha[..., 0] == 0
            rows = np.arange(height) * len(coarser) // height
            columns = np.arange(width) * coarser.shape[1] // width
            np.copyto(result[..., :3], coarser[rows][:, columns, :3], where=is_clear[..., None])
            around = _sum_around(level, padding)
            is_edge = is_clear & (around[..., 3] > 0)
            result[is_edge, :3] = around[is_edge, :3] / around[is_edge, 3:]
        straight.append(result)
    return straight[::-1]


def _sum_around(texels: Texels, padding: Padding) -> Texels:
    """The sum over the 3 x 3 texels around each."""
    padded = np.pad(texels, [(1, 1), (1, 1), (0, 0)], padding)
    rows = padded[:-2] + padded[1:-1] + padded[2:]
    return rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:]
