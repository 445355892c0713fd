"""`Window` and `show`."""

from itertools import count
from pathlib import Path
from time import perf_counter
from typing import Any

import moderngl

from ..gl.program import LoopLimitError
from ..lang.inputs import Params
from ..rendering import painters
from ..rendering.camera import Camera
from ..rendering.image import DEFAULT_SIZE, checked_size, draw, save_image
from ..rendering.picture import Picture, Size
from ..rendering.scene import as_scene
from .canvas import Canvas
from .display import Display, Event

_TURN_PER_HEIGHT = 4.0  # radians for a drag from the bottom of the window to its top
_ZOOM_PER_NOTCH = 1.15


class Window:
    """Drag to orbit, drag with another button to pan, and scroll to zoom. S saves a PNG."""

    def __init__(
        self, scene: Any, *, size: Size, camera: Camera | None, params: Params | None, title: str
    ) -> None:
        self.picture = Picture.of(as_scene(scene), "shaded", False)
        self.params, self.time, self.title = params, 0.0, title
        self.stage = self.picture.stage(
            camera, checked_size(size), self.picture.settings(params, 0)
        )
        self.display = Display(size, title)
        self.canvas = Canvas(self.display.context)
        self.shader: painters.PictureShader | None = painters.PictureShader(
            self.display.context, self.picture
        )
        self.is_open = True
        self._shown: Any = None
        self._held: Event | None = None
        self._started = perf_counter()

    def frame(self) -> None:
        is_animated = "time" in self.picture.params
        events = self.display.events(0.1 if self.canvas.is_refined and not is_animated else 0)
        self.display.activate()
        for event in events:
            self._handle(event)
        self.is_open &= not self.display.wants_to_close
        size = self.display.size
        if is_animated:
            self.time = perf_counter() - self._started
        if not all(size):
            return
        if (state := (size, self.time, self.stage.camera)) != self._shown:
            self._shown = state
            self.canvas.restart(size, self._draw)
        elif not self.canvas.is_refined:
            self.canvas.refine(self._draw)
        elif not events:
            return
        self.display.use_screen()
        self.canvas.present()
        self.display.swap()

    def _values(self, size: Size, is_fine: bool) -> Any:
        samples = self.picture.default_samples if is_fine else 1
        return self.picture.values(
            self.stage, size, samples, self.picture.settings(self.params, self.time)
        )

    def _draw(
        self, target: moderngl.Framebuffer, size: Size, tile: painters.Tile, is_fine: bool
    ) -> None:
        values = self._values(size, is_fine)
        if self.shader:
            target.viewport = tile
            target.use()
            try:
                return self.shader.draw(values, tile[2] * tile[3])
            except LoopLimitError:
                self.shader = None
        texture: Any = target.color_attachments[0]
        for left, top, *extent in painters.tiles(tile[2:]):
            part = (left + tile[0], top + tile[1], extent[0], extent[1])
            texture.write(painters.paint(self.picture, "native", part, values).tobytes(), part)
        return None

    def _handle(self, event: Event) -> None:
        glfw, camera = self.display.glfw, self.stage.camera
        width, height = self.display.size
        is_solid = self.picture.scene.solid is not None
        if event.kind in ("press", "release"):
            self._held = event if event.kind == "press" else None
        elif event.kind == "move" and self._held:
            x, y = (
                (now - before) / height
                for now, before in zip(event.cursor, self._held.cursor, strict=True)
            )
            orbits = (
                is_solid and self._held.value == 0 and not self._held.modifiers & glfw.MOD_SHIFT
            )
            camera = (
                camera.orbited(-x * _TURN_PER_HEIGHT, y * _TURN_PER_HEIGHT)
                if orbits
                else camera.panned(-2 * x, 2 * y)
            )
            self._held = self._held._replace(cursor=event.cursor)
        elif event.kind == "scroll":
            toward = ((2 * event.cursor[0] - width) / height, 1 - 2 * event.cursor[1] / height)
            camera = camera.zoomed(_ZOOM_PER_NOTCH**event.value, (0, 0) if is_solid else toward)
        elif event.kind == "key" and event.value == glfw.KEY_ESCAPE:
            self.is_open = False
        elif event.kind == "key" and event.value == glfw.KEY_S:
            path = next(p for n in count(1) if not (p := Path(f"sdfkit-{n:03}.png")).exists())
            save_image(
                draw(self.picture, self._values((width, height), True), (width, height), None), path
            )
            print(f"saved {path}", flush=True)
        self.stage = self.stage._replace(camera=camera)


def show(
    scene: Any,
    *,
    size: Size = DEFAULT_SIZE,
    camera: Camera | None = None,
    params: Params | None = None,
    title: str = "sdfkit",
) -> None:
    """Open a live window on a scene, and return when it is closed."""
    window = Window(scene, size=size, camera=camera, params=params, title=title)
    try:
        while window.is_open:
            window.frame()
    finally:
        window.display.close()
