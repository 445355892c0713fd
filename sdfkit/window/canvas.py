"""`ProgressiveCanvas`: keeps the window responsive on a slow driver.

A changed picture is first drawn as a preview, at the resolution that fits into one frame's time.
While nothing changes, bands of rows at full quality then replace it, from the top down.
"""

import math
from collections.abc import Callable
from time import perf_counter
from typing import TYPE_CHECKING, Any

from PIL import Image

from ..rendering.drawable import Size
from ..rendering.targets import FULLSCREEN_TRIANGLE
from ..rendering.tiles import Viewport

if TYPE_CHECKING:
    import moderngl

# Draws a region of a picture of some size into a target: with all samples if True, else with one.
DrawRegion = Callable[["moderngl.Framebuffer", Size, Viewport, bool], None]

_FRAME_BUDGET = 1 / 30  # seconds
_MAX_DOWNSCALE = 12  # screen pixels across one pixel of a preview
_MIN_BAND_ROWS = 4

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


class ProgressiveCanvas:
    def __init__(self, context: "moderngl.Context") -> None:
        self._context = context
        self.size: Size = (0, 0)
        self._preview_size: Size = (1, 1)
        self._program: Any = context.program(
            vertex_shader=FULLSCREEN_TRIANGLE, fragment_shader=_PRESENT
        )
        self._triangle = context.vertex_array(self._program, [])
        self._fine_rows = 0
        # Estimates, in pixels a second.
        self._preview_rate, self._fine_rate, self._edit_rate = 3e6, 1e6, 1e6

    @property
    def is_refined(self) -> bool:
        return self._fine_rows >= self.size[1]

    def restart(
        self, size: Size, draw: DrawRegion, *, may_preview: bool = True, is_edit: bool = False
    ) -> None:
        """Draw a new picture, as finely as one frame's time allows.

        The first frame after an edit runs on the slowest tiers, and so has a rate of its own.
        """
        if size != self.size:
            self.size = size
            self._preview, self._fine = (
                self._context.framebuffer(self._context.texture(size, 4)) for _ in range(2)
            )
        width, height = size
        self._fine_rows = 0
        rate = min(self._preview_rate, self._edit_rate) if is_edit else self._preview_rate
        fine_rate = self._fine_rate * rate / self._preview_rate
        if not may_preview or width * height < fine_rate * _FRAME_BUDGET / 2:
            self.refine(draw, rows=height)
            return
        downscale = math.sqrt(width * height / (rate * _FRAME_BUDGET))
        rows = math.ceil(height / min(max(downscale, 1), _MAX_DOWNSCALE))
        self._preview_size = (max(round(width * rows / height), 1), rows)
        region, start = Viewport(0, 0, *self._preview_size), perf_counter()
        draw(self._preview, self._preview_size, region, False)
        rate = self._measured_rate(rate, region, start)
        if is_edit:
            self._edit_rate, rate = rate, max(rate, self._preview_rate / 2)
        self._preview_rate, self._fine_rate = rate, rate / 5  # a fine pixel has several samples

    def refine(self, draw: DrawRegion, rows: int = 0) -> None:
        """Draw the next rows at full quality: by default, as many as fit into one frame's time."""
        width, height = self.size
        rows = rows or max(int(self._fine_rate * _FRAME_BUDGET / width), _MIN_BAND_ROWS)
        rows = min(rows, height - self._fine_rows)
        band, start = Viewport(0, height - self._fine_rows - rows, width, rows), perf_counter()
        draw(self._fine, self.size, band, True)
        self._fine_rate = self._measured_rate(self._fine_rate, band, start)
        self._fine_rows += rows

    def _measured_rate(self, estimate: float, region: Viewport, start: float) -> float:
        """Wait for a draw that began at `start`, and return the new estimate of its rate."""
        self._context.finish()
        rate = region.width * region.height / (perf_counter() - start)
        # Empty sky is quick and a first draw compiles, so one measurement has limited weight.
        return min(max(rate, estimate / 4), estimate * 2)

    def read(self) -> Image.Image:
        """The picture at full quality, which is complete once `is_refined`."""
        pixels = self._fine.read((0, 0, *self.size), components=3)
        return Image.frombytes("RGB", self.size, pixels, "raw", "RGB", 0, -1)

    def present(self) -> None:
        """Copy the picture to the framebuffer in use."""
        for unit, (name, target) in enumerate([("preview", self._preview), ("fine", self._fine)]):
            texture: Any = target.color_attachments[0]
            texture.use(unit)
            self._program[name] = unit
        self._program["size"], self._program["preview_size"] = self.size, self._preview_size
        self._program["fine_rows"] = self._fine_rows
        self._triangle.render(vertices=3)
