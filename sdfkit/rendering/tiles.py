"""Rectangles of pixels. Pictures are drawn in tiles, which bounds the memory of a draw."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Pixels: TypeAlias = NDArray[np.uint8]  # RGBA, with the bottom row first

TILE_WIDTH, TILE_HEIGHT = 1024, 288


class Viewport(NamedTuple):
    """A rectangle of pixels. Rows count upward, as in GL."""

    left: int
    bottom: int
    width: int
    height: int

    @property
    def origin(self) -> tuple[int, int]:
        return self.left, self.bottom

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    def tiles(self) -> Iterator["Viewport"]:
        for y in range(0, self.height, TILE_HEIGHT):
            for x in range(0, self.width, TILE_WIDTH):
                width, height = min(TILE_WIDTH, self.width - x), min(TILE_HEIGHT, self.height - y)
                yield Viewport(self.left + x, self.bottom + y, width, height)
