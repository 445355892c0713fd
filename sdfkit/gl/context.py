"""The OpenGL context for drawing and computing without a window.

A context is current on one thread only, so this one has a thread of its own, to which others send
jobs. Any thread can then use it, and a context that the caller has made current, such as a
window's, is left alone.
"""

import os
import re
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    import moderngl

T = TypeVar("T")

GL_ADVICE = (
    "on Debian or Ubuntu, `apt install libegl1 libgl1 libgl1-mesa-dri`"
    if sys.platform == "linux"
    else "update the graphics driver"
)


class GLError(RuntimeError):
    """OpenGL is missing, or could not do the work."""


class _ContextThread:
    """The thread, and the context that its first job creates."""

    def __init__(self) -> None:
        self.thread = ThreadPoolExecutor(1, "sdfkit-gl")
        self.context: moderngl.Context | None = None
        self.problem = ""  # why there is no context; creation is tried only once

    def run(self, job: Callable[["moderngl.Context"], T]) -> T:
        if self.context is None and not self.problem:
            try:
                self.context = _create()
            except Exception as error:  # moderngl raises nothing more specific
                cause = " ".join(str(error).split())
                self.problem = f"no OpenGL 3.3 ({cause}): {GL_ADVICE}"
        if self.context is None:
            raise GLError(self.problem)
        self.context.gc()
        return job(self.context)

    def after_fork(self) -> None:
        """Disables an inherited context in a forked child, where the driver's threads are gone."""
        self.thread = ThreadPoolExecutor(1, "sdfkit-gl")
        if self.context is not None:
            self.inherited, self.context = self.context, None  # kept so that it is never freed
            self.problem = (
                "OpenGL does not survive a fork: spawn workers, or use the 'native' back end"
            )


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
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_context_thread.after_fork)


def with_context(job: Callable[["moderngl.Context"], T]) -> T:
    """Runs `job` with the context current. It raises GLError if no context can be created."""
    return _context_thread.thread.submit(_context_thread.run, job).result()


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
