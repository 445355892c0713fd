"""`@kernel` and `@helper`: Numba functions that allocate nothing and run without the GIL."""

import hashlib
import inspect
import sys
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import Any, TypeVar

import numba
from numba.core import event

from . import calls, gather, lanes, products, registers, vector
from .lock import cancellation_point, compiler_lock
from .records import numba_type

F = TypeVar("F", bound=Callable[..., Any])

# Without its runtime Numba counts no references, which would cost more than most helpers do.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def helper(function: F) -> F:
    """For kernels only, into which it is inlined."""
    return numba.njit(function, forceinline=True, no_cpython_wrapper=True, **_OPTIONS)


class kernel:
    """Compiled on first use for the types that it is annotated with, and cached on disk.

    Calls skip Numba's dispatch, which knows nothing of `Vec`. So arrays must be contiguous.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    def __call__(self, *arguments: Any) -> Any:
        return self._entry(*arguments)

    @cached_property
    def _entry(self) -> Any:
        function = self.function
        kinds = [each.annotation for each in inspect.signature(function).parameters.values()]
        # The cache notices changes to the kernel's own file only. Its name covers the rest.
        parts = [
            *(
                _digest_of_file(each.__file__)
                for each in (calls, gather, lanes, products, registers, vector)
            ),
            *_ingredients(function, set()),
        ]
        function.__qualname__ = (
            function.__name__ + hashlib.sha1(repr(parts).encode()).hexdigest()[:8]
        )
        with (
            compiler_lock(),
            event.install_listener("numba:compile", _Notice()),
            event.install_listener("numba:run_pass", _CancelBetweenPasses()),
        ):
            compiler = numba.njit(function, cache=True, nogil=True, **_OPTIONS)
            return compiler.compile(tuple(map(numba_type, kinds)))


@cache
def _digest_of_file(path: Any) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha1").hexdigest()


def _ingredients(function: Any, seen: set[Any]) -> Iterator[Any]:
    """The constants and the helpers that a function is compiled from."""
    for name in function.__code__.co_names:
        used = function.__globals__.get(name)
        if isinstance(used, int | float | tuple):
            yield used
        elif (inner := getattr(used, "py_func", None)) and inner not in seen:
            seen.add(inner)
            yield inner.__code__.co_code, inner.__code__.co_consts, inner.__code__.co_names
            yield from _ingredients(inner, seen)


class _CancelBetweenPasses(event.Listener):  # type: ignore[misc]
    """Before a compiler pass, Numba cleans up after an exception as it does after a type error."""

    def on_start(self, _: Any) -> None:
        cancellation_point()

    def on_end(self, _: Any) -> None:
        pass


class _Notice(event.Listener):  # type: ignore[misc]
    was_given = False

    def on_start(self, _: Any) -> None:
        if not _Notice.was_given:
            _Notice.was_given = True
            print("sdfkit: compiling kernels; later runs load them from disk", file=sys.stderr)

    def on_end(self, _: Any) -> None:
        pass
