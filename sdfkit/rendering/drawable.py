"""`Show` and `Drawing`: what stills, films and the window need of anything that can be drawn."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from functools import cache, partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..gl.context import GLError, with_context
from ..gl.program import LoopLimitError
from ..lang.inputs import Input, Params, Settings, check_settings
from ..support.jobs import Parcel, in_order, with_progress
from .camera import Camera

if TYPE_CHECKING:
    import moderngl

Backend = Literal["gl", "native"]
Size = tuple[int, int]
Tile = tuple[int, int, int, int]  # left, bottom, width, height: rows count upward, as in GL
Pixels = NDArray[np.uint8]  # RGBA, the bottom row first

TILE_SIZE = (1024, 288)  # small enough that no draw trips a driver's watchdog
_QUIET_TILES = 64  # a picture with more gets a progress bar


class Framing(NamedTuple):
    """What is fixed once for a film or a window, so that it does not jump from frame to frame."""

    camera: Any
    extent: Any  # a box around the subject's finite parts, in 3D


class Painter(Protocol):
    def draw(
        self, target: "moderngl.Framebuffer", viewport: Tile, offset: Size, values: Settings
    ) -> None:
        """Fill the viewport. A pixel's place in the picture is that in the target plus `offset`."""


def tiles(region: Tile) -> Iterator[Tile]:
    left, bottom, width, height = region
    for y in range(0, height, TILE_SIZE[1]):
        for x in range(0, width, TILE_SIZE[0]):
            yield left + x, bottom + y, min(TILE_SIZE[0], width - x), min(TILE_SIZE[1], height - y)


class Drawable(ABC):
    """A scene over time. For most, every moment is the same `Drawing` with another `time`."""

    views: tuple[str, ...] = ("shaded",)
    default_samples = 1
    transparent = False
    is_solid = False  # it is in 3D
    has_buffers = False  # it keeps pixels of its own, so it must be drawn at one size
    longest_frame = math.inf  # the seconds that one frame of a window may let pass
    version: Any = None  # changes when a program changes the scene

    @property
    @abstractmethod
    def params(self) -> Mapping[str, Input]: ...

    @property
    def is_animated(self) -> bool:
        return "time" in self.params

    def settings(self, params: Params | None, time: float | None) -> Settings:
        return check_settings(self.params, params, time)

    @abstractmethod
    def framing(self, camera: Camera | None, size: Size, settings: Settings) -> Framing: ...

    @abstractmethod
    def at_time(self, settings: Settings) -> tuple["StillDrawable", Settings]:
        """What to draw at the settings' time, and with which settings."""

    def take_over(self, earlier: "Drawable") -> bool:
        """Takes the place of another in a window. Gives whether the clock may run on."""
        return True

    def grab(self, camera: Camera, screen: tuple[float, float], slack: float) -> Any:
        """Something with `target`, `move_to` and `release`, if the pointer can take hold here."""
        return None

    def restore(self) -> None:  # noqa: B027
        """Undoes what `moment` has done to the user's objects."""


class StillDrawable(Drawable):
    runs_natively = False

    def __init__(self) -> None:
        self._offscreen: Painter | None = None

    def at_time(self, settings: Settings) -> tuple["StillDrawable", Settings]:
        return self, settings

    @abstractmethod
    def values(self, stage: Framing, size: Size, samples: int, settings: Settings) -> Settings:
        """The settings, with those of the camera and the image."""

    @abstractmethod
    def painter(self, context: "moderngl.Context") -> Painter: ...

    @abstractmethod
    def paint_natively(self, tile: Tile, values: Settings) -> Pixels: ...

    def suits(self, context: "moderngl.Context") -> bool:
        """Whether this driver is the better way to draw it."""
        return True

    def offscreen(self, context: "moderngl.Context") -> Painter:
        self._offscreen = self._offscreen or self.painter(context)
        return self._offscreen

    def image(
        self,
        values: Settings,
        size: Size,
        backend: Backend | None,
        executor: Executor | None = None,
    ) -> Image.Image:
        if backend not in ("gl", "native", None):
            raise ValueError(f"backend must be 'gl', 'native' or None, got {backend!r}")
        mode, layout = ("RGBA", "RGBA") if self.transparent else ("RGB", "RGBX")
        image, parts = Image.new(mode, size, None), list(tiles((0, 0, *size)))
        painted = in_order(executor, partial(_paint, Parcel.of(self), values, backend), parts)
        if len(parts) > _QUIET_TILES:
            painted = with_progress(painted, "Drawing", len(parts))
        for pixels, tile in zip(painted, parts, strict=True):
            part = Image.frombytes(mode, tile[2:], pixels.data, "raw", layout, 0, -1)
            image.paste(part, (tile[0], size[1] - tile[1] - tile[3]))
        return image

    def paint(self, tile: Tile, values: Settings, backend: Backend | None) -> Pixels:
        on_gl = backend == "gl" or (backend is None and self._gl_will_do)
        return self._paint_on_gl(tile, values) if on_gl else self.paint_natively(tile, values)

    @property
    def _gl_will_do(self) -> bool:
        try:
            return with_context(
                lambda context: self.suits(context) and bool(self.offscreen(context))
            )
        except GLError:
            if not self.runs_natively:
                raise
            return False

    def _paint_on_gl(self, tile: Tile, values: Settings) -> Pixels:
        pixels, viewport = np.empty((tile[3], tile[2], 4), np.uint8), (0, 0, *tile[2:])

        def draw(context: "moderngl.Context") -> None:
            self.offscreen(context).draw(_tile_target(context), viewport, tile[:2], values)
            _tile_target(context).read_into(pixels, viewport, components=4)

        try:
            with_context(draw)
        except LoopLimitError:
            return self.paint_natively(tile, values)
        return pixels


def _paint(
    drawing: Parcel[StillDrawable], values: Settings, backend: Backend | None, tile: Tile
) -> Pixels:
    return drawing.content.paint(tile, values, backend)


@cache
def _tile_target(context: "moderngl.Context") -> "moderngl.Framebuffer":
    return context.framebuffer(context.renderbuffer(TILE_SIZE))
