"""`Drawable` and `StillDrawable`: what `render`, `animate` and the window need of a scene.

Drawing takes four steps: `framing` sets the camera, once; `at_time` gives the still to draw; the
still's `values` gives all inputs of its formula or shader; and a renderer fills tiles from those.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from concurrent.futures import Executor
from functools import cache, partial
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol, TypeAlias

import numpy as np
from PIL import Image

from ..fields.box import Box
from ..gl.context import GLError, is_software, with_context
from ..gl.program import LoopLimitError
from ..lang.aliases import FloatArray
from ..lang.inputs import Input, Param, Params, Settings, check_settings, resolution
from ..support.jobs import Parcel, in_order, with_progress
from .camera import Camera, ScreenPosition
from .lighting_scale import BoundingBall
from .tiles import TILE_HEIGHT, TILE_WIDTH, Pixels, Viewport

if TYPE_CHECKING:
    import moderngl

RenderBackend: TypeAlias = Literal["gl", "native"]
View: TypeAlias = Literal["shaded", "distance", "normals", "depth", "steps", "debug"]
Size: TypeAlias = tuple[int, int]  # the width and the height, in pixels

_MAX_TILES_WITHOUT_PROGRESS = 64
# A few cores draw this many in about the time that a driver takes to compile a scene's shader.
_PIXELS_TO_REPAY_A_SHADER = 2**21


class Framing(NamedTuple):
    """What is fixed once for a film or a window, so that it does not jump from frame to frame."""

    camera: Camera  # it has an eye and a target
    extent: Box  # in 3D, around the subject's finite parts
    lit: BoundingBall | None = None  # the scale of shadows, if it is not the ball around that box


class TileRenderer(Protocol):
    """A still, compiled for one GL context."""

    def draw(
        self, target: "moderngl.Framebuffer", viewport: Viewport, offset: Size, values: Settings
    ) -> None:
        """Fill the viewport. A pixel's place in the picture is that in the target plus `offset`."""


class DragHandle(Protocol):
    """Something in the scene that the mouse holds, and pulls toward `target`."""

    @property
    def target(self) -> FloatArray: ...

    def move_to(self, target: FloatArray, /) -> None: ...

    def release(self) -> None: ...


class Drawable(ABC):
    """One view of a scene, over time."""

    views: tuple[View, ...] = ("shaded",)  # all that the scene has
    default_samples = 1  # for each pixel
    transparent = False
    is_3d = False  # the scene is in 3D
    has_camera = True  # most shader files have none
    reads_mouse = False  # its pixels depend on the mouse, as a shader file's may
    reads_keyboard = False
    has_buffers = False  # it keeps pixels between frames, so it must be drawn at one size
    max_time_step = math.inf  # in seconds: a window slows the clock before it skips more time

    @property
    @abstractmethod
    def params(self) -> Mapping[str, Input]: ...

    @property
    def is_animated(self) -> bool:
        return "time" in self.params

    def reads(self, viewer_input: Param) -> bool:
        """Whether it depends on `resolution` or on `mouse`, and not on a Param of that name."""
        own = self.params.get(viewer_input.name)
        return own is not None and own.is_from_viewer

    @property
    def notice(self) -> str:
        """What the user should know of how it is drawn."""
        return ""

    @property
    def version(self) -> object:
        """A value that changes when a program changes the scene, so that a window redraws it."""
        return None

    def settings(
        self, params: Params | None, time: float | None, size: Size | None = None
    ) -> Settings:
        """The values that a user gave for Params and the time, checked, and the resolution."""
        if size and self.reads(resolution):
            params = {resolution.name: size, **(params or {})}
        return check_settings(self.params, params, time)

    @abstractmethod
    def framing(self, camera: Camera | None, size: Size, settings: Settings) -> Framing:
        """Complete the camera, or else the scene's own, so that it shows the subject."""

    @abstractmethod
    def at_time(self, settings: Settings) -> tuple["StillDrawable", Settings]:
        """What to draw at the time that the settings give, and the settings to draw it with."""

    def take_over(self, earlier: "Drawable") -> bool:
        """Replace another drawable in a window. Returns False if the clock must restart."""
        return True

    def grab(self, camera: Camera, screen: ScreenPosition, slack: float) -> DragHandle | None:
        """Take hold of what lies at `screen`, or within `slack` of it, if that can be dragged."""
        return None

    def restore(self) -> None:  # noqa: B027
        """Undo what `at_time` has done to the user's objects, such as stepping a world."""


class StillDrawable(Drawable):
    """A drawable whose pixels follow from its settings alone, with the time as one of those."""

    runs_natively = False

    def __init__(self) -> None:
        self._offscreen_renderer: TileRenderer | None = None
        self._pixels_drawn = 0

    def at_time(self, settings: Settings) -> tuple["StillDrawable", Settings]:
        return self, settings

    @abstractmethod
    def values(self, framing: Framing, size: Size, samples: int, settings: Settings) -> Settings:
        """The settings, together with the inputs that describe the camera and the image."""

    @abstractmethod
    def gl_renderer(self, context: "moderngl.Context") -> TileRenderer: ...

    @abstractmethod
    def render_natively(self, tile: Viewport, values: Settings) -> Pixels: ...

    def prefers_gl(self, context: "moderngl.Context") -> bool:
        """Whether to draw on this driver. One that runs on the CPU is slower than native code."""
        return not (self.runs_natively and is_software(context))

    def offscreen_renderer(self, context: "moderngl.Context") -> TileRenderer:
        """The renderer for the context without a window, of which a process has one."""
        self._offscreen_renderer = self._offscreen_renderer or self.gl_renderer(context)
        return self._offscreen_renderer

    def render_image(
        self,
        values: Settings,
        size: Size,
        backend: RenderBackend | None,
        executor: Executor | None = None,
    ) -> Image.Image:
        if backend not in ("gl", "native", None):
            raise ValueError(f"backend must be 'gl', 'native' or None, got {backend!r}")
        if backend is None and self.runs_natively:
            self._pixels_drawn += size[0] * size[1]
            backend = "native" if self._pixels_drawn <= _PIXELS_TO_REPAY_A_SHADER else None
        mode, layout = ("RGBA", "RGBA") if self.transparent else ("RGB", "RGBX")
        image, tiles = Image.new(mode, size, None), list(Viewport(0, 0, *size).tiles())
        results = in_order(executor, partial(_render_tile, Parcel.of(self), values, backend), tiles)
        if len(tiles) > _MAX_TILES_WITHOUT_PROGRESS:
            results = with_progress(results, "Drawing", len(tiles))
        for pixels, tile in zip(results, tiles, strict=True):
            upright = Image.frombytes(mode, tile.size, pixels.data, "raw", layout, 0, -1)
            image.paste(upright, (tile.left, image.height - tile.bottom - tile.height))
        return image

    def render_tile(
        self, tile: Viewport, values: Settings, backend: RenderBackend | None
    ) -> Pixels:
        if backend == "gl" or (backend is None and self._defaults_to_gl()):
            return self._render_on_gl(tile, values)
        return self.render_natively(tile, values)

    def _defaults_to_gl(self) -> bool:
        """Whether GL is there, is the faster back end, and compiles the shader."""
        try:
            return with_context(
                lambda context: self.prefers_gl(context) and bool(self.offscreen_renderer(context))
            )
        except GLError:
            if not self.runs_natively:
                raise
            return False

    def _render_on_gl(self, tile: Viewport, values: Settings) -> Pixels:
        pixels = np.empty((tile.height, tile.width, 4), np.uint8)
        viewport = Viewport(0, 0, *tile.size)

        def draw(context: "moderngl.Context") -> None:
            target = _tile_framebuffer(context)
            self.offscreen_renderer(context).draw(target, viewport, tile.origin, values)
            target.read_into(pixels, viewport, components=4)

        try:
            with_context(draw)
        except LoopLimitError:
            return self.render_natively(tile, values)
        return pixels


def _render_tile(
    still: Parcel[StillDrawable], values: Settings, backend: RenderBackend | None, tile: Viewport
) -> Pixels:
    return still.content.render_tile(tile, values, backend)


@cache
def _tile_framebuffer(context: "moderngl.Context") -> "moderngl.Framebuffer":
    return context.framebuffer(context.renderbuffer((TILE_WIDTH, TILE_HEIGHT)))
