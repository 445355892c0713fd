"""`@kernel` and `@helper`: Numba functions that allocate nothing and run without the GIL."""

import inspect
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

import numba
from numba.core import event
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.extending import overload

from . import cache as kernel_cache
from .lock import cancellation_point, compiler_lock
from .records import numba_type
from .registers import kernel_only

F = TypeVar("F", bound=Callable[..., Any])

# Without its runtime Numba counts no references, which would cost more than most helpers do.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def helper(function: F) -> F:
    """A function that only kernels and other helpers can call. It is inlined into them."""
    return numba.njit(function, forceinline=True, no_cpython_wrapper=True, **_OPTIONS)


def generated_helper(name: str, generate: Callable[[], Callable[..., Any]]) -> Callable[..., Any]:
    """A helper whose Python function is made by `generate`, once a kernel's compile needs it."""
    function = kernel_only(name)
    overload(function, {"forceinline": True, **_OPTIONS}, strict=False)(lambda *_: generate())
    return function


class kernel:
    """Compiled on first use for the types that it is annotated with, and cached on disk.

    Calls skip Numba's dispatch, which knows nothing of `Vec`. So nothing checks the arguments:
    arrays must be contiguous and of the annotated type.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self._compiled: CompileResult | None = None

    def __call__(self, *arguments: Any) -> Any:
        return (self._compiled or self._load_or_compile()).entry_point(*arguments)

    def _load_or_compile(self) -> CompileResult:
        with compiler_lock(), global_compiler_lock:
            if self._compiled is None:  # unless another thread was first
                key = kernel_cache.cache_key(self.function)
                self._compiled = kernel_cache.load(key) if key else None
                if self._compiled is None:
                    self._compiled = _compile(self.function)
                    if key and not kernel_cache.save(key, self._compiled):
                        _say_once("cannot save kernels; set SDFKIT_CACHE_DIR to a writable folder")
            return self._compiled


def _compile(function: Callable[..., Any]) -> CompileResult:
    _say_once("compiling kernels; later runs load them from disk")
    parameters = inspect.signature(function).parameters.values()
    signature = tuple(numba_type(each.annotation) for each in parameters)
    cpu_target.target_context.refresh()  # fills Numba's registries, which must not stop halfway
    dispatcher = numba.njit(function, nogil=True, **_OPTIONS)
    with event.install_listener("numba:run_pass", _CancelBetweenPasses()):
        dispatcher.compile(signature)
    return dispatcher.overloads[signature]


class _CancelBetweenPasses(event.Listener):  # type: ignore[misc]
    """Before a compiler pass, Numba cleans up after an exception as it does after a type error."""

    def on_start(self, _: Any) -> None:
        cancellation_point()

    def on_end(self, _: Any) -> None:
        pass


@cache
def _say_once(message: str) -> None:
    with suppress(OSError):  # stderr may be a file on the same full disk
        print(f"sdfkit: {message}", file=sys.stderr)
