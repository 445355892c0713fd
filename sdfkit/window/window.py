"""`Window` and `show`."""

import os
import sys
from functools import partial
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from time import perf_counter
from typing import Any, Self

import moderngl
import numpy as np
from PIL import Image

from ..gl.context import GLError
from ..gl.program import LoopLimitError
from ..lang.inputs import Params
from ..rendering import scene_files
from ..rendering.camera import Camera
from ..rendering.drawable import Drawable, Painter, Size, StillDrawable, Tile, tiles
from ..rendering.image import DEFAULT_SIZE, checked_size, save_image, show_of
from ..rendering.shadertoy.player import CURSOR, DELTA, FRAME, MOUSE
from ..rendering.shadertoy.shader import Shader
from ..rendering.shading.views import View
from ..support.files import PathLike
from .canvas import Canvas
from .display import Display, Event
from .pointer import Pointer
from .reloading import Watched
from .state import State

_IDLE_SECONDS, _SETTLING_SECONDS = 0.04, 0.005  # between looks at the files
_FRAMES_TO_SETTLE = 3  # that the panel needs after an event


class Window:
    """A live window, which a program can drive frame by frame.

    `scene` may also be the path of a Python or GLSL file, or a gallery piece's name. Those, and a
    `Shader`, are loaded again whenever one of their files is saved.
    """

    scene: Any  # the last one that loaded
    _show: Drawable
    _drawing: StillDrawable
    _view: View
    _frames: int  # since time 0, for a shader's iFrame

    def __init__(
        self,
        scene: Any,
        *,
        size: Size = DEFAULT_SIZE,
        camera: Camera | None = None,
        params: Params | None = None,
        title: str = "sdfkit",
        panel: bool = True,
    ) -> None:
        if isinstance(scene, str | os.PathLike):
            self._source = Watched(partial(scene_files.load, scene_files.locate(os.fspath(scene))))
        else:
            self._source = Watched(
                partial(Shader, scene.path, scene.textures)
                if isinstance(scene, Shader)
                else lambda: scene
            )
        first = self._source.load()
        self.state, self._title, self._start_camera = State(shows_panel=panel), title, camera
        self._display = Display(checked_size(size), title)
        self.is_open = True
        self._overlay: Any = None
        self._pointer = Pointer(self.state)
        try:
            if find_spec("slimgui"):  # there is no wheel for every platform
                from .overlay import Overlay

                self._overlay = Overlay(self._display)
            self._canvas = Canvas(self._display.context)
            self._clock, self._delta, self._unsettled = perf_counter(), 1 / 60, _FRAMES_TO_SETTLE
            self.state.changed = dict(show_of(first, "shaded", False).settings(params, None))
            self._adopt(first)
        except BaseException:
            self.close()
            raise

    def set(self, params: Params | None = None, /, **values: Any) -> None:
        """Give Params, or `time`, new values. The next frame shows them."""
        checked = dict(self._show.settings({**(params or {}), **values}, None))
        self.state.time = float(checked.pop("time", self.state.time))
        self.state.changed.update(checked)

    @property
    def params(self) -> dict[str, Any]:
        """The value of every Param."""
        return {
            name: self.state.value(spec)
            for name, spec in self._show.params.items()
            if name != "time"
        }

    def frame(self, *, idle: bool = False) -> None:
        """Take input, reload if need be, and draw.

        With `idle` it waits a moment if all is still.
        """
        if not self.is_open:
            return None
        state, display = self.state, self._display
        display.activate()
        is_playing = self._show.is_animated and not state.paused
        is_still = not (is_playing or self._unsettled) and self._canvas.is_refined
        wait = _SETTLING_SECONDS if self._source.is_settling else _IDLE_SECONDS
        events = display.events(wait if idle and (is_still or not all(display.size)) else 0)
        self._delta, self._clock = perf_counter() - self._clock, perf_counter()
        if display.wants_to_close:
            return self.close()
        if not all(display.size):
            return None
        self._take(events)
        if self._source.has_changed():
            self._try(lambda: self._adopt(self._source.load()))
        if state.view != self._view:
            self._try(partial(self._adopt, self.scene))
        if is_playing and self._shown is not None:
            state.time = state.time + min(self._delta, self._show.longest_frame)
            self._frames += 1
        if self._update_canvas() or self._unsettled:
            self._present()
        if state.wants_screenshot:
            state.wants_screenshot = False
            self._try(self._save, clears_error=False)
        return None

    def screenshot(self, path: PathLike | None = None) -> Image.Image:
        """The picture at full quality, without the panel. With a path it is saved too."""
        self._display.activate()
        self._update_canvas()
        while not self._canvas.is_refined:
            self._canvas.refine(self._draw)
        self._unsettled = 1
        image = self._canvas.read()
        if path is not None:
            save_image(image, path)
        return image

    def close(self) -> None:
        if self.is_open:
            self.is_open = False
            self._pointer.let_go()
            if self._overlay:
                self._overlay.close()
            self._display.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: Any) -> None:
        self.close()

    def _adopt(self, scene: Any) -> None:
        """Switch to a scene or a view. If that fails, all stays as it was."""
        state = self.state
        view: View = state.view if state.view in show_of(scene, "shaded", False).views else "shaded"
        show, kept = show_of(scene, view, False), State(changed=state.changed)
        kept.keep_only(show.params)
        earlier = getattr(self, "_show", show)
        time, is_like = state.time * show.take_over(earlier), show.is_solid == earlier.is_solid
        settings = show.settings(kept.changed, time)
        camera = state.camera if state.camera and is_like else self._start_camera
        stage = show.framing(camera, self._display.size, settings)
        drawing, self._settings = show.at_time(settings)
        self._painter = self._painter_for(drawing)
        self.scene, self._show, self._drawing, self._stage = scene, show, drawing, stage
        state.changed, state.camera, state.view, state.time = kept.changed, stage.camera, view, time
        self._view, self._frames = view, 0
        self._shown: Any = None

    def _painter_for(self, drawing: StillDrawable) -> Painter | None:
        """None if it is to be drawn natively."""
        try:
            return (
                drawing.painter(self._display.context)
                if drawing.suits(self._display.context)
                else None
            )
        except GLError:
            if not drawing.runs_natively:
                raise
            return None

    def _try(self, action: Any, *, clears_error: bool = True) -> None:
        """The user's scene may raise anything. The window stays, and shows the message."""
        try:
            action()
        except (Exception, SystemExit) as error:
            self.state.view = self._view
            self._report(error)
        else:
            self.state.error = "" if clears_error else self.state.error
            self._report(None)

    def _report(self, error: BaseException | None) -> None:
        state = self.state
        if error:
            state.error = scene_files.explain(error)
            print(f"sdfkit: {state.error}", file=sys.stderr, flush=True)
        self._display.set_title(
            f"{self._title}: {state.error.splitlines()[0]}" if state.error else self._title
        )
        self._unsettled, self._clock = _FRAMES_TO_SETTLE, perf_counter()

    def _take(self, events: list[Event]) -> None:
        for event in events:
            self._unsettled = _FRAMES_TO_SETTLE
            is_for_panel = self._overlay and self._overlay.feed(event)
            if event.kind == "key" and not is_for_panel:
                self._key(event.value)
            elif not is_for_panel or self._pointer.is_held:
                self._pointer.handle(event, self._show, self._display.size, self._display.scale)
        self._pointer.next_frame()

    def _key(self, key: int) -> None:
        state, glfw, views = self.state, self._display.glfw, self._show.views
        match key:
            case glfw.KEY_ESCAPE:
                self._display.request_close()
            case glfw.KEY_SPACE:
                state.paused = not state.paused
            case glfw.KEY_BACKSPACE:
                self._pointer.let_go()
                state.time, self._frames, self._shown = 0, 0, None
            case glfw.KEY_TAB:
                state.shows_panel = not state.shows_panel
            case glfw.KEY_H | glfw.KEY_F1:
                state.shows_panel, state.shows_help = True, not state.shows_help
            case glfw.KEY_V:
                state.view = views[(views.index(state.view) + 1) % len(views)]
            case glfw.KEY_R:
                state.camera = None
                self._try(partial(self._adopt, self.scene), clears_error=False)
            case glfw.KEY_S:
                state.wants_screenshot = True

    def _update_canvas(self) -> bool:
        """Whether it drew anything."""
        state, show, size = self.state, self._show, self._display.size
        mouse = (
            (tuple(self._pointer.shadertoy), self._pointer.cursor) if state.camera is None else ()
        )
        wanted = (size, state.time, state.camera, self.params, mouse)
        if (wanted, show.version) != self._shown:
            if show.has_buffers and size != self._canvas.size:
                self._frames = 0
            self._take_moment()
            self._shown = wanted, show.version
            self._canvas.restart(size, self._draw, may_coarsen=not show.has_buffers)
            state.frame_rate += (1 / self._delta - state.frame_rate) * (
                0.1 if state.frame_rate else 1
            )
        elif not self._canvas.is_refined:
            self._canvas.refine(self._draw)
        else:
            self._unsettled, state.frame_rate = max(self._unsettled, state.frame_rate > 0), 0
            return False
        return True

    def _take_moment(self) -> None:
        """A world runs the user's callbacks. If one fails, it is paused."""
        clock = {FRAME: np.array(self._frames), DELTA: np.array(self._delta)}
        try:
            drawing, self._settings = self._show.at_time(
                {**self._show.settings(self.state.changed, self.state.time), **clock}
            )
        except Exception as error:
            self.state.paused = True
            self._report(error)
            return
        if drawing is not self._drawing:
            self._drawing, self._painter = drawing, self._painter_for(drawing)

    def _draw(self, target: moderngl.Framebuffer, size: Size, region: Tile, is_fine: bool) -> None:
        drawing, shrink = self._drawing, size[1] / self._display.size[1]
        mouse = {
            MOUSE: np.multiply(self._pointer.shadertoy, shrink),
            CURSOR: np.multiply(self._pointer.cursor, shrink),
        }
        stage = self._stage._replace(camera=self.state.camera)
        values = drawing.values(
            stage, size, drawing.default_samples if is_fine else 1, {**self._settings, **mouse}
        )
        if self._painter:
            try:
                return self._painter.draw(target, region, (0, 0), values)
            except LoopLimitError:
                self._painter = None
        texture: Any = target.color_attachments[0]
        for tile in tiles(region):
            texture.write(drawing.paint_natively(tile, values), tile)
        return None

    def _present(self) -> None:
        display = self._display
        self._unsettled = max(self._unsettled - 1, 0)
        display.use_screen()
        self._canvas.present()
        if self._overlay:
            from .panel import lay_out

            handles = self._pointer.handles(self._show, display.size)
            with self._overlay.frame(self._delta):
                lay_out(
                    self.state,
                    self._show,
                    [(x / display.scale, y / display.scale) for _, (x, y) in handles],
                )
            self._overlay.draw()
        display.swap()

    def _save(self) -> None:
        path = next(p for n in count(1) if not (p := Path(f"sdfkit-{n:03}.png")).exists())
        self.screenshot(path)
        self.state.notice = f"saved {path}"


def show(
    scene: Any,
    *,
    size: Size = DEFAULT_SIZE,
    camera: Camera | None = None,
    params: Params | None = None,
    title: str = "sdfkit",
    panel: bool = True,
) -> None:
    """Open a live `Window` on a scene, and return when it is closed.

    It does nothing in a file that is being loaded as a scene.
    """
    if not scene_files.loading:
        with Window(
            scene, size=size, camera=camera, params=params, title=title, panel=panel
        ) as window:
            while window.is_open:
                window.frame(idle=True)
