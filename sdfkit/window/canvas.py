"""Keeps the window answering on a slow driver: a coarse picture at once, a fine one at rest."""

import math
from collections.abc import Callable
from time import perf_counter
from typing import Any

import moderngl
from PIL import Image

from ..rendering.drawable import Size, Tile
from ..rendering.targets import COVER_SCREEN

# Draws one tile of a picture of some size into a target, with all samples or with one.
Draw = Callable[[moderngl.Framebuffer, Size, Tile, bool], None]

_BUDGET = 1 / 30  # seconds for a frame
_COARSEST = 12  # screen pixels across one pixel of a preview

_PRESENT = """\
#version 330 core
uniform sampler2D preview, fine;
uniform vec2 size, preview_size;
uniform float fine_rows;
out vec4 color;
void main() {
    vec2 pixel = gl_FragCoord.xy;
    vec2 coarse = clamp(pixel * preview_size / size, vec2(0.5), preview_size - 0.5);
    bool is_fine = pixel.y > size.y - fine_rows;
    color = vec4((is_fine ? texture(fine, pixel / size) : texture(preview, coarse / size)).rgb, 1);
}
"""


class Canvas:
    def __init__(self, context: moderngl.Context) -> None:
        self.context = context
        self.size: Size = (0, 0)
        self.preview_size: Size = (1, 1)
        self._program: Any = context.program(vertex_shader=COVER_SCREEN, fragment_shader=_PRESENT)
        self._triangle = context.vertex_array(self._program, [])
        self._fine_rows = 0
        self._rates = {False: 3e6, True: 1e6}  # pixels a second, for previews and for fine rows

    @property
    def is_refined(self) -> bool:
        return self._fine_rows >= self.size[1]

    def restart(self, size: Size, draw: Draw, *, may_coarsen: bool = True) -> None:
        """Draw a new picture, as finely as one frame's time allows."""
        if size != self.size:
            self.size = size
            self._targets = [
                self.context.framebuffer(self.context.texture(size, 4)) for _ in range(2)
            ]
        pixels = size[0] * size[1]
        if not may_coarsen or pixels < self._rates[True] * _BUDGET / 2:
            self._fine_rows = 0
            self.refine(draw, rows=size[1])
            return
        coarseness = min(max(math.sqrt(pixels / (self._rates[False] * _BUDGET)), 1), _COARSEST)
        height = math.ceil(size[1] / coarseness)
        preview_size = (max(round(size[0] * height / size[1]), 1), height)
        self._timed(draw, preview_size, (0, 0, *preview_size), is_fine=False)
        self.preview_size, self._fine_rows = preview_size, 0

    def refine(self, draw: Draw, rows: int = 0) -> None:
        """Draw the next rows at full quality."""
        width, height = self.size
        rows = min(
            rows or max(int(self._rates[True] * _BUDGET / width), 4), height - self._fine_rows
        )
        self._timed(
            draw, self.size, (0, height - self._fine_rows - rows, width, rows), is_fine=True
        )
        self._fine_rows += rows

    def _timed(self, draw: Draw, size: Size, tile: Tile, *, is_fine: bool) -> None:
        start = perf_counter()
        draw(self._targets[is_fine], size, tile, is_fine)
        self.context.finish()
        rate = tile[2] * tile[3] / (perf_counter() - start)
        # Empty sky is quick and a first draw compiles, so one measurement moves it only so far.
        rate = min(max(rate, self._rates[is_fine] / 4), self._rates[is_fine] * 2)
        self._rates[is_fine] = rate
        if not is_fine:
            self._rates[True] = rate / 5

    def read(self) -> Image.Image:
        pixels = self._targets[True].read((0, 0, *self.size), components=3)
        return Image.frombytes("RGB", self.size, pixels, "raw", "RGB", 0, -1)

    def present(self) -> None:
        """Copy the picture to the framebuffer in use."""
        for unit, (name, target) in enumerate(zip(("preview", "fine"), self._targets, strict=True)):
            texture: Any = target.color_attachments[0]
            texture.use(unit)
            self._program[name] = unit
        self._program["size"], self._program["preview_size"] = self.size, self.preview_size
        self._program["fine_rows"] = self._fine_rows
        self._triangle.render(vertices=3)
