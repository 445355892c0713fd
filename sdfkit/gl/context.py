"""The OpenGL context for drawing and computing without a window.

A context is current on one thread only, so this one has a thread of its own, to which others send
jobs. Any thread can then use it, and a context that the caller has made current, such as a
window's, is left alone.
"""

import atexit
import ctypes
import os
import re
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any, TypeVar

from ..support.files import extra
from ..support.interrupts import interrupts_deferred

if TYPE_CHECKING:
    import moderngl

T = TypeVar("T")

GL_ADVICE = (
    "on Debian or Ubuntu, `apt install libegl1 libgl1 libgl1-mesa-dri`"
    if sys.platform == "linux"
    else "update the graphics driver"
)

# On Windows the context has a hidden window, and a broadcast waits for every window's answer.
_MESSAGE_SECONDS = 0.05 if sys.platform == "win32" else None


class GLError(RuntimeError):
    """OpenGL is missing, or could not do the work."""


def require(package: str) -> Any:
    """Imports moderngl or glfw, which are not installed where moderngl has no wheel."""
    advice = "There is no OpenGL until you `pip install moderngl glfw`, which on Arm needs C++"
    return extra(package, advice=advice, error=GLError)


@contextmanager
def default_context_kept() -> Iterator[None]:
    """moderngl makes each new context that of `get_context`, which belongs to the caller."""
    store = require("moderngl")._store
    callers = store.default_context
    try:
        yield
    finally:
        store.default_context = callers


class _ContextThread:
    """The thread, and the context that its first job creates.

    It is a daemon, since an executor takes no more work once the main thread has ended.
    """

    def __init__(self) -> None:
        self.context: moderngl.Context | None = None
        self.problem = ""  # why there is no context; creation is tried only once
        self._reset()

    def _reset(self) -> None:
        self._jobs: SimpleQueue[tuple[Callable[[moderngl.Context], Any], Future[Any]]]
        self._jobs = SimpleQueue()
        self._starting, self._busy = threading.Lock(), threading.Lock()
        self._is_started = False

    def submit(self, job: Callable[["moderngl.Context"], T]) -> Future[T]:
        if not self._is_started:
            with interrupts_deferred(), self._starting:
                if not self._is_started:
                    threading.Thread(target=self._serve, name="sdfkit-gl", daemon=True).start()
                    self._is_started = True
        future: Future[T] = Future()
        self._jobs.put((job, future))
        return future

    def _serve(self) -> None:
        while True:
            with suppress(Empty):
                self._answer(*self._jobs.get(timeout=_MESSAGE_SECONDS))
            _answer_messages()

    def _answer(self, job: Callable[["moderngl.Context"], T], future: Future[T]) -> None:
        with self._busy:
            try:
                future.set_result(self.run(job))
            except BaseException as error:
                future.set_exception(error)

    def wait(self) -> None:
        """Python must not shut down around a job that is in the driver, as after Ctrl-C."""
        with self._busy:
            pass

    def run(self, job: Callable[["moderngl.Context"], T]) -> T:
        if self.context is None and not self.problem:
            try:
                with default_context_kept():
                    self.context = _create()
            except GLError as error:
                self.problem = str(error)
            except Exception as error:  # moderngl raises nothing more specific
                cause = " ".join(str(error).split())
                self.problem = f"no OpenGL 3.3 ({cause}): {GL_ADVICE}"
        if self.context is None:
            raise GLError(self.problem)
        self.context.gc()
        return job(self.context)

    def after_fork(self) -> None:
        """Disables an inherited context in a forked child, where the driver's threads are gone."""
        self._reset()
        if self.context is not None:
            self.inherited, self.context = self.context, None  # kept so that it is never freed
            self.problem = (
                "OpenGL does not survive a fork: spawn workers, or use the 'native' back end"
            )


def _answer_messages() -> None:
    """Looking for a message makes Windows deliver those that were sent to this thread's windows."""
    if sys.platform == "win32":
        from ctypes.wintypes import MSG

        user32, message, remove = ctypes.windll.user32, ctypes.byref(MSG()), 1
        while user32.PeekMessageW(message, None, 0, 0, remove):
            user32.DispatchMessageW(message)


def _create() -> "moderngl.Context":
    """A headless context. On Linux it tries EGL, and then GLX if there is a display."""
    import moderngl

    settings: dict[str, Any] = {}
    if sys.platform == "linux":  # library names without a version exist only in -dev packages
        settings = {"backend": "egl", "libegl": "libEGL.so.1", "libgl": "libGL.so.1"}
    try:
        context = moderngl.create_context(330, standalone=True, **settings)
    except Exception:
        if not (settings and os.environ.get("DISPLAY")):
            raise
        settings = {"libgl": "libGL.so.1", "libx11": "libX11.so.6"}
        context = moderngl.create_context(330, standalone=True, **settings)
    context.gc_mode = "context_gc"  # objects may die on any thread, and are freed on this one
    return context


_context_thread = _ContextThread()
atexit.register(_context_thread.wait)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_context_thread.after_fork)


def with_context(job: Callable[["moderngl.Context"], T]) -> T:
    """Runs `job` with the context current. It raises GLError if no context can be created."""
    return _context_thread.submit(job).result()


def renderer_name() -> str:
    return with_context(
        lambda context: f"{context.info['GL_RENDERER']}, OpenGL {context.info['GL_VERSION']}"
    )


def is_software(context: "moderngl.Context") -> bool:
    """Whether the driver renders on the CPU."""
    return bool(
        re.search(
            "llvmpipe|softpipe|swiftshader|software", context.info["GL_RENDERER"], re.IGNORECASE
        )
    )
