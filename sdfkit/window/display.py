"""A glfw window with its moderngl context, and its input as a list of events."""

import sys
import threading
import warnings
from typing import TYPE_CHECKING, Any

from ..gl.context import GL_ADVICE, GLError, default_context_kept, require
from .events import EventKind, InputEvent, Modifiers

if TYPE_CHECKING:
    from moderngl import Context


class DisplayError(GLError):
    """There is nowhere to open a window."""


def _start_glfw() -> Any:
    if sys.platform == "darwin" and threading.current_thread() is not threading.main_thread():
        raise DisplayError(
            "on macOS a window needs the main thread: open it there, and give other work a thread"
        )
    glfw = require("glfw")
    with warnings.catch_warnings():  # it reports failure by a warning
        warnings.simplefilter("ignore")
        if glfw.init():
            return glfw
    advice = (
        "set DISPLAY or run under `xvfb-run`" if sys.platform == "linux" else "run on a desktop"
    )
    raise DisplayError(f"no display for a window: {advice}, or write a file with `sdfkit render`")


class _GLFWLoader:
    """moderngl's own loader knows only GLX, and fails for a second window."""

    def __init__(self, glfw: Any) -> None:
        self.load_opengl_function = lambda name: glfw.get_proc_address(name) or 0

    def release(self) -> None:
        """glfw owns the context."""


class Display:
    def __init__(self, size: tuple[int, int], title: str) -> None:
        self.glfw = glfw = _start_glfw()
        moderngl = require("moderngl")
        glfw.window_hint(glfw.CONTEXT_VERSION_MAJOR, 3)
        glfw.window_hint(glfw.CONTEXT_VERSION_MINOR, 3)
        glfw.window_hint(glfw.OPENGL_PROFILE, glfw.OPENGL_CORE_PROFILE)
        glfw.window_hint(glfw.OPENGL_FORWARD_COMPAT, True)
        glfw.window_hint(glfw.SCALE_TO_MONITOR, True)
        with warnings.catch_warnings(record=True) as reports:
            warnings.simplefilter("always")
            self.handle = glfw.create_window(*size, title, None, None)
        if not self.handle:
            cause = "; ".join(str(report.message) for report in reports)
            raise GLError(f"no OpenGL 3.3 for a window ({cause}): {GL_ADVICE}")
        glfw.make_context_current(self.handle)
        glfw.swap_interval(1)
        with default_context_kept():
            moderngl.init_context(_GLFWLoader(glfw))
            self.context: Context = moderngl.get_context()
        self.context.gc_mode = "context_gc"
        self._events: list[InputEvent] = []
        self._cursor = glfw.get_cursor_pos(self.handle)
        self._listen()

    def _listen(self) -> None:
        glfw, handle = self.glfw, self.handle

        def is_held(modifier: Modifiers) -> bool:
            keys = (getattr(glfw, f"KEY_{side}_{modifier.name}") for side in ("LEFT", "RIGHT"))
            return any(glfw.get_key(handle, key) for key in keys)

        def post(kind: EventKind, modifiers: int | None = None, **details: Any) -> None:
            # glfw gives modifiers with buttons and keys only, and on X11 those of a key event are
            # from before it. So they are polled for all events but those of buttons.
            if modifiers is None:
                modifiers = sum(each for each in Modifiers if is_held(each))
            # The cursor is in window units, which differ from pixels on a HiDPI screen.
            scale = self.size[0] / max(glfw.get_window_size(handle)[0], 1)
            x, y = self._cursor
            cursor = (x * scale, y * scale)
            self._events.append(InputEvent(kind, cursor, Modifiers(modifiers), **details))

        def on_move(_: object, x: float, y: float) -> None:
            self._cursor = (x, y)
            post(EventKind.MOUSE_MOVE)

        def on_button(_: object, button: int, action: int, modifiers: int) -> None:
            kind = EventKind.MOUSE_UP if action == glfw.RELEASE else EventKind.MOUSE_DOWN
            post(kind, modifiers, button=button)

        def on_key(_: object, key: int, scancode: int, action: int, modifiers: int) -> None:
            post(EventKind.KEY_UP if action == glfw.RELEASE else EventKind.KEY_DOWN, key=key)

        glfw.set_cursor_pos_callback(handle, on_move)
        glfw.set_mouse_button_callback(handle, on_button)
        glfw.set_scroll_callback(handle, lambda _, x, y: post(EventKind.SCROLL, notches=y))
        glfw.set_key_callback(handle, on_key)
        glfw.set_char_callback(handle, lambda _, code: post(EventKind.TEXT, codepoint=code))
        glfw.set_window_refresh_callback(handle, lambda _: post(EventKind.EXPOSE))

    @property
    def size(self) -> tuple[int, int]:
        """The framebuffer's size in pixels. It is zero while the window is minimized."""
        width, height = self.glfw.get_framebuffer_size(self.handle)
        return width, height

    @property
    def scale(self) -> float:
        """How much larger than usual things must be drawn on this screen."""
        return float(self.glfw.get_window_content_scale(self.handle)[0])

    def set_title(self, title: str) -> None:
        self.glfw.set_window_title(self.handle, title)

    def request_close(self) -> None:
        self.glfw.set_window_should_close(self.handle, True)

    @property
    def wants_to_close(self) -> bool:
        return bool(self.glfw.window_should_close(self.handle))

    def activate(self) -> None:
        """Make the context current, and free its objects that Python has dropped."""
        self.glfw.make_context_current(self.handle)
        self.context.gc()

    def events(self, wait: float) -> list[InputEvent]:
        """What has happened since the last call.

        If nothing has, it waits up to this many seconds.
        """
        if wait > 0 and not self._events:
            self.glfw.wait_events_timeout(wait)
        self.glfw.poll_events()
        events, self._events = self._events, []
        return events

    def use_screen(self) -> None:
        """Direct all drawing to the whole window."""
        self.context.screen.viewport = self.context.screen.scissor = (0, 0, *self.size)
        self.context.screen.use()

    def swap(self) -> None:
        self.glfw.swap_buffers(self.handle)

    def close(self) -> None:
        self.activate()
        self.context.release()
        self.glfw.destroy_window(self.handle)
        self.glfw.poll_events()  # some platforms take it off the screen only now
