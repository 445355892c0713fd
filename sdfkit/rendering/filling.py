"""`fill`: runs a fragment shader over a viewport, in draws that no driver's watchdog ends."""

import math
from typing import TYPE_CHECKING

from ..gl.watchdog import timed_batches
from .tiles import Viewport

if TYPE_CHECKING:
    import moderngl

_BLOCK = 32  # pixels a side
# So many blocks, or this share of them, are timed before all are trusted to one draw.
_SAMPLE_BLOCKS, _SAMPLE_SHARE = 64, 1 / 32
_GOLDEN_RATIO = (5**0.5 - 1) / 2


def fill(
    triangle: "moderngl.VertexArray",
    target: "moderngl.Framebuffer",
    viewport: Viewport,
    *,
    is_quick: bool = False,
) -> float:
    """Draws a triangle that covers the viewport. Returns the share of pixels not discarded.

    Blocks from all over the viewport are drawn and timed first, since a picture's sky says nothing
    of its ground. If the whole is quick enough it then takes one draw, which covers them again.
    `is_quick` says that this is known.
    """
    context = triangle.ctx
    # moderngl cannot free a query, so each context has just one.
    drawn_pixels = context.extra = context.extra or context.query(samples=True)
    count = math.ceil(viewport.width / _BLOCK) * math.ceil(viewport.height / _BLOCK)
    stride = round(count * _GOLDEN_RATIO)
    while math.gcd(stride, count) > 1:
        stride += 1
    target.viewport = viewport
    target.use()
    pixels = 0
    with drawn_pixels:
        for start, stop, affordable in timed_batches(context, count, 1):
            is_quick |= affordable >= count and start >= min(_SAMPLE_BLOCKS, count * _SAMPLE_SHARE)
            blocks = (_block(viewport, index * stride % count) for index in range(start, stop))
            for region in [viewport] if is_quick else blocks:
                target.scissor = region
                triangle.render(vertices=3)
                pixels += region.width * region.height
            if is_quick:
                break
    target.scissor = (0, 0, *target.size)
    return drawn_pixels.samples / pixels


def _block(viewport: Viewport, index: int) -> Viewport:
    y, x = (_BLOCK * each for each in divmod(index, math.ceil(viewport.width / _BLOCK)))
    width, height = min(_BLOCK, viewport.width - x), min(_BLOCK, viewport.height - y)
    return Viewport(viewport.left + x, viewport.bottom + y, width, height)
