"""`Window` and `show`: a live view of a scene, which follows its Params and its files."""

import os
import sys
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from ..gl.source import ShaderError
from ..lang.errors import FormulaError
from ..lang.inputs import Params, mouse, resolution
from ..rendering import scene_files
from ..rendering.camera import Camera
from ..rendering.drawable import Drawable, Size, View
from ..rendering.image import DEFAULT_SIZE, Renderable, as_drawable, checked_size
from ..rendering.scene import as_scene
from ..rendering.shadertoy.inputs import CURSOR, FRAME, FRAME_TIME, IS_LIVE, KEYBOARD, MOUSE
from ..rendering.shadertoy.keyboard import KEYS, Keyboard
from ..rendering.shadertoy.shader import Shader
from ..rendering.tiles import Viewport
from ..rendering.user_errors import explain_error
from ..rendering.writers import save_image
from ..support.files import PathLike
from ..support.pacing import frame_in_progress
from ..support.read_only import GuardedAttributes, ReadOnlyDict
from .canvas import ProgressiveCanvas
from .display import Display
from .events import EventKind, InputEvent, Modifiers
from .mouse import MouseController
from .nan_marks import with_nan_marks
from .reloading import WatchedSource
from .renderer import WindowRenderer
from .state import WindowState

if TYPE_CHECKING:
    import moderngl

    from .imgui_backend import ImGuiBackend
    from .probe import PixelProbe

# How long an idle window waits between looks at the scene's files: usually, and during a save.
_IDLE_SECONDS, _SETTLING_SECONDS = 0.04, 0.005
_PANEL_FRAMES = 3  # that Dear ImGui is given to finish its layout after an event


def _loader(scene: "Renderable | PathLike") -> Callable[[], Renderable]:
    """A function that gives the scene, and reads its files anew if it has any."""
    if isinstance(scene, str | os.PathLike):
        return partial(scene_files.load, scene_files.locate(os.fspath(scene)))
    if isinstance(scene, Shader):
        return partial(Shader, scene.path, scene.textures, scene.name)
    return lambda: scene


class Window(GuardedAttributes):
    """A live window, which a program can drive frame by frame.

    `scene` may also be the path of a Python or GLSL file, or a gallery piece's name. Those, and a
    `Shader`, are loaded again whenever one of their files is saved.
    """

    state: WindowState
    _scene: Renderable
    _drawable: Drawable
    _renderer: WindowRenderer  # of the still that `_drawable` gave for the current time
    _view: View  # that of `_drawable`; `state.view` is the one that the user asks for
    _frames: int  # since time 0, for a shader's iFrame
    _frames_to_present: int  # still to show for the panel's sake, even if the picture is unchanged
    _drawn_inputs: object  # all that the canvas's picture depends on; None forces a redraw
    _probe: "PixelProbe | None"  # of `_scene`, once it is wanted
    _drawn_by: WindowRenderer | None = None

    def __init__(
        self,
        scene: "Renderable | PathLike",
        *,
        size: Size = DEFAULT_SIZE,
        camera: Camera | None = None,
        params: Params | None = None,
        title: str = "sdfkit",
        panel: bool = True,
    ) -> None:
        self._source = WatchedSource(_loader(scene))
        first = self._source.load()
        vars(self).update(state=WindowState(shows_panel=panel))
        self._title, self._start_camera = title, camera
        self._display = Display(checked_size(size), title)
        self._is_open = True
        self._imgui: ImGuiBackend | None = None
        self._mouse, self._keyboard = MouseController(self.state), Keyboard()
        self._key_codes = {
            getattr(self._display.glfw, f"KEY_{name}"): code
            for code, (_, *names) in KEYS.items()
            for name in names
        }
        try:
            if find_spec("slimgui"):  # there is no wheel for every platform
                from . import imgui_backend

                self._imgui = imgui_backend.ImGuiBackend(self._display)
            self._canvas = ProgressiveCanvas(self._display.context)
            self._last_frame_at, self._frame_time = perf_counter(), 1 / 60
            self._frames_to_present = _PANEL_FRAMES
            self.state.changed = dict(as_drawable(with_nan_marks(first)).settings(params, None))
            self._adopt(first)
        except BaseException:
            self.close()
            raise

    @property
    def is_open(self) -> bool:
        return self._is_open

    @property
    def scene(self) -> Renderable:
        """The last one that loaded. Setting it keeps the camera, and the Params that still fit."""
        return self._scene

    @scene.setter
    def scene(self, given: "Renderable | PathLike") -> None:
        if not self.is_open:
            raise ValueError("scene: this window is closed")
        source = WatchedSource(_loader(given))
        self._display.activate()
        self._mouse.release_body()
        self._adopt(source.load())
        self._source, self.state.error = source, ""
        self._report(None)

    def set(self, params: Params | None = None, /, **values: ArrayLike) -> None:
        """Give Params, or `time`, new values. The next frame shows them."""
        checked = dict(self._drawable.settings({**(params or {}), **values}, None))
        self.state.time = float(checked.pop("time", self.state.time))
        self.state.changed.update(checked)

    @property
    def params(self) -> dict[str, Any]:
        """The value of every Param, as a read-only copy. `set` changes them."""
        params = self._drawable.params.items()
        return ReadOnlyDict({name: self.state.value(p) for name, p in params if p.is_control})

    @frame_in_progress()
    def frame(self, *, idle: bool = False) -> None:
        """Handle input, reload the scene if one of its files was saved, and draw once.

        With `idle`, first wait briefly for input if nothing is changing, to spare the processor.
        """
        if not self.is_open:
            return None
        state, display = self.state, self._display
        display.activate()
        is_playing = self._drawable.is_animated and not state.paused
        is_at_rest = not (is_playing or self._frames_to_present) and self._canvas.is_refined
        wait = _SETTLING_SECONDS if self._source.is_settling else _IDLE_SECONDS
        events = display.events(wait if idle and (is_at_rest or not all(display.size)) else 0)
        self._frame_time, self._last_frame_at = perf_counter() - self._last_frame_at, perf_counter()
        if display.wants_to_close:
            return self.close()
        if not all(display.size):
            return None
        self._handle_events(events)
        if self._source.has_changed():
            self._run_guarded(lambda: self._adopt(self._source.load()))
        if state.view != self._view:
            self._run_guarded(partial(self._adopt, self.scene))
        if is_playing and self._drawn_inputs is not None:
            state.time = state.time + min(self._frame_time, self._drawable.max_time_step)
            self._frames += 1
        self._renderer.advance()
        if self._update_canvas() or self._frames_to_present:
            self._present()
        if state.wants_screenshot:
            state.wants_screenshot = False
            self._run_guarded(self._save_screenshot, clears_error=False)
        return None

    def screenshot(self, path: PathLike | None = None) -> Image.Image:
        """The picture at full quality, without the panel. With a path it is saved too."""
        self._display.activate()
        self._update_canvas()
        while not self._canvas.is_refined:
            self._canvas.refine(self._draw)
        self._frames_to_present = 1
        image = self._canvas.read()
        if path is not None:
            save_image(image, path)
        return image

    def probe(self, x: int, y: int) -> dict[str, dict[str, Any]]:
        """The named values and the "return" of each pixel formula, at this pixel from the top left.

        A 2D shape gives its distance there, and a 3D one the position and normal that are seen. The
        formula that paints that point of the shape follows.
        """
        from .probe import PixelProbe

        state, drawable = self.state, self._drawable
        if isinstance(self.scene, Shader):
            return {}
        self._probe = self._probe or PixelProbe(as_scene(self.scene), drawable.params)
        # A variable that the picture does not need may read an input that the picture does not.
        settings = {**state.changed, **self._viewer_inputs(only_read=False), "time": state.time}
        return self._probe.read((x + 0.5, y + 0.5), self._display.size, state.camera, settings)

    def close(self) -> None:
        """Close the window, unless it is closed already."""
        if self.is_open:
            self._is_open = False
            self._mouse.release_body()
            if self._imgui:
                self._imgui.close()
            self._display.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _adopt(self, scene: Renderable) -> None:
        """Switch to a scene, or to another view of it. If that fails, all stays as it was."""
        state = self.state
        marked = with_nan_marks(scene)
        view = state.view if state.view in as_drawable(marked).views else "shaded"
        drawable = as_drawable(marked, view)
        changed = state.changes_for(drawable.params)
        earlier = getattr(self, "_drawable", drawable)
        time = state.time if drawable.take_over(earlier) else 0.0
        settings = drawable.settings(changed, time, self._display.size)
        keeps_camera = state.camera and drawable.is_3d == earlier.is_3d
        camera = state.camera if keeps_camera else self._start_camera
        framing = drawable.framing(camera, self._display.size, settings)
        still, self._settings = drawable.at_time(settings)
        self._renderer = WindowRenderer(self._display.context, still)
        self._scene, self._drawable, self._framing = scene, drawable, framing
        state.changed, state.view, state.time = changed, view, time
        state.notice, self._probe = drawable.notice, None
        state.camera = framing.camera if drawable.has_camera else None
        self._view, self._frames, self._drawn_inputs = view, 0, None

    def _run_guarded(self, action: Callable[[], None], *, clears_error: bool = True) -> None:
        """Run code of the user's scene. If that raises, the window stays and shows the message."""
        try:
            action()
        except (Exception, SystemExit) as error:
            self.state.view = self._view
            self._report(error)
        else:
            self.state.error = "" if clears_error else self.state.error
            self._report(None)

    def _report(self, error: BaseException | None) -> None:
        """Print a new error, and bring the title and the panel up to date."""
        state = self.state
        if error:
            state.error = explain_error(error)
            print(f"sdfkit: {state.error}", file=sys.stderr, flush=True)
        self._display.set_title(
            f"{self._title}: {state.error.splitlines()[0]}" if state.error else self._title
        )
        self._frames_to_present, self._last_frame_at = _PANEL_FRAMES, perf_counter()

    def _handle_events(self, events: list[InputEvent]) -> None:
        self._keyboard.begin_frame()
        for event in events:
            self._frames_to_present = _PANEL_FRAMES
            is_for_panel = self._imgui and self._imgui.feed(event)
            if event.kind is EventKind.KEY_UP or (
                event.kind is EventKind.KEY_DOWN and not is_for_panel
            ):
                self._route_key(event)
            elif not is_for_panel or self._mouse.is_dragging:
                self._mouse.handle(event, self._drawable, self._display.size, self._display.scale)
        self._mouse.end_of_events()

    def _route_key(self, event: InputEvent) -> None:
        """While a shader reads the keyboard, the window's own keys need Ctrl, except for Esc."""
        is_down, reads_keys = event.kind is EventKind.KEY_DOWN, self._drawable.reads_keyboard
        if event.key in self._key_codes and (reads_keys or not is_down):
            self._keyboard.set(self._key_codes[event.key], is_down)
        is_escape = event.key == self._display.glfw.KEY_ESCAPE
        if is_down and (is_escape or Modifiers.CONTROL in event.modifiers or not reads_keys):
            self._handle_key(event.key)

    def _handle_key(self, key: int) -> None:
        state, glfw, views = self.state, self._display.glfw, self._drawable.views
        match key:
            case glfw.KEY_ESCAPE:
                self._display.request_close()
            case glfw.KEY_SPACE:
                state.paused = not state.paused
            case glfw.KEY_BACKSPACE:
                self._mouse.release_body()
                state.time, self._frames, self._drawn_inputs = 0, 0, None
            case glfw.KEY_TAB:
                state.shows_panel = not state.shows_panel
            case glfw.KEY_H | glfw.KEY_F1:
                state.shows_panel, state.shows_help = True, not state.shows_help
            case glfw.KEY_V:
                state.view = views[(views.index(state.view) + 1) % len(views)]
            case glfw.KEY_R:
                state.camera = None
                self._run_guarded(partial(self._adopt, self.scene), clears_error=False)
            case glfw.KEY_P:
                state.shows_probe = not state.shows_probe
            case glfw.KEY_S:
                state.wants_screenshot = True

    def _update_canvas(self) -> bool:
        """Redraw the picture if it is out of date, or refine it. Returns whether it changed."""
        state, drawable, size = self.state, self._drawable, self._display.size
        pointer = drawable.reads_mouse and (self._mouse.shadertoy.as_tuple(), self._mouse.cursor)
        keys = drawable.reads_keyboard and self._keyboard.states.tobytes()
        inputs = (size, state.time, state.camera, self.params, pointer, keys, self._viewer_inputs())
        if (inputs, drawable.version) != self._drawn_inputs:
            if drawable.has_buffers and size != self._canvas.size:
                self._frames = 0
            self._advance_scene()
            self._drawn_inputs = inputs, drawable.version
            is_edit, self._drawn_by = self._renderer is not self._drawn_by, self._renderer
            self._canvas.restart(
                size, self._draw, may_preview=not drawable.has_buffers, is_edit=is_edit
            )
            smoothing = 0.1 if state.frame_rate else 1
            state.frame_rate += (1 / self._frame_time - state.frame_rate) * smoothing
        elif not self._canvas.is_refined:
            self._canvas.refine(self._draw)
        else:
            if state.frame_rate:  # one more frame, so that the panel shows the picture at rest
                self._frames_to_present = max(self._frames_to_present, 1)
            state.frame_rate = 0
            return False
        return True

    def _viewer_inputs(self, *, only_read: bool = True) -> dict[str, tuple[float, ...]]:
        """The values of `resolution` and `mouse`, by default only if the scene reads them."""
        drawable, size = self._drawable, self._display.size
        given = {resolution: size, mouse: self._mouse.point(drawable, size)}
        return {
            each.name: value
            for each, value in given.items()
            if value and (drawable.reads(each) or not only_read)
        }

    def _advance_scene(self) -> None:
        """Bring the scene to the current time. If a world's callback raises, the window pauses."""
        clock = {FRAME: np.array(self._frames), FRAME_TIME: np.array(self._frame_time)}
        params = {**self.state.changed, **self._viewer_inputs()}
        try:
            still, self._settings = self._drawable.at_time(
                {**self._drawable.settings(params, self.state.time), **clock}
            )
        except Exception as error:
            self.state.paused = True
            self._report(error)
            return
        if still is not self._renderer.still:
            self._renderer = WindowRenderer(self._display.context, still)

    def _draw(
        self, target: "moderngl.Framebuffer", size: Size, region: Viewport, is_fine: bool
    ) -> None:
        still, scale = self._renderer.still, size[1] / self._display.size[1]
        live = {
            IS_LIVE: np.array(True),
            KEYBOARD: self._keyboard.states.copy(),
            MOUSE: np.multiply(self._mouse.shadertoy.as_tuple(), scale),
            CURSOR: np.multiply(self._mouse.cursor, scale),
        }
        framing = self._framing._replace(camera=self.state.camera or self._framing.camera)
        samples = still.default_samples if is_fine else 1
        values = still.values(framing, size, samples, {**self._settings, **live})
        try:
            self._renderer.draw(target, region, values)
        except (ShaderError, FormulaError) as error:
            self.state.paused = True
            if str(error) != self.state.error:
                self._report(error)

    def _present(self) -> None:
        display = self._display
        self._frames_to_present = max(self._frames_to_present - 1, 0)
        display.use_screen()
        self._canvas.present()
        if self._imgui:
            from .panel import lay_out

            handles = self._mouse.param_handles(self._drawable, display.size)
            with self._imgui.frame(self._frame_time):
                lay_out(
                    self.state,
                    self._drawable,
                    [(x / display.scale, y / display.scale) for _, (x, y) in handles],
                )
                if self.state.shows_probe and self._mouse.pixel:
                    self._lay_out_probe(*self._mouse.pixel)
            self._imgui.draw()
        display.swap()

    def _lay_out_probe(self, x: int, y: int) -> None:
        from .panel import lay_out_probe
        from .probe import as_rows

        try:
            readings = self.probe(x, y)
        except Exception as error:
            self.state.shows_probe = False
            return self._report(error)
        sections = {title: dict(as_rows(values)) for title, values in readings.items()}
        return lay_out_probe({f"pixel {x}, {y}": {}, **sections})

    def _save_screenshot(self) -> None:
        """Save the picture under the first number that no file has yet."""
        path = next(p for n in count(1) if not (p := Path(f"sdfkit-{n:03}.png")).exists())
        self.screenshot(path)
        self.state.notice = f"saved {path}"


def show(
    scene: "Renderable | PathLike",
    *,
    size: Size = DEFAULT_SIZE,
    camera: Camera | None = None,
    params: Params | None = None,
    title: str = "sdfkit",
    panel: bool = True,
) -> None:
    """Open a live `Window` on a scene, and return when it is closed.

    In a file that is being loaded as a scene it does nothing, so one file can serve both as a
    script and as the input of the commands.
    """
    if not scene_files.is_loading():
        with Window(
            scene, size=size, camera=camera, params=params, title=title, panel=panel
        ) as window:
            while window.is_open:
                window.frame(idle=True)
