"""`@kernel`: a Numba function that allocates nothing and runs without the GIL.

Its code comes from the disk cache, from the worker process if it was asked for in time, or else
from compiling it on the spot. Only compiling imports Numba.
"""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np

from ..support.disk_cache import DiskCache, user_cache
from ..support.threads import thread_count
from . import cache as kernel_cache
from .background import BackgroundJob, BackgroundQueue
from .cache import KernelCode
from .llvm import Library, MissingSymbol
from .lock import compiler_lock

# A kernel can take seconds, so they have a worker of their own, and formulas never wait behind one.
_queue = BackgroundQueue(is_essential=False)


class kernel:
    """Compiled on first use for the types that it is annotated with, and cached on disk.

    A call checks little more than the size of an array's items. Arrays must be contiguous and of
    the annotated type.
    """

    is_procedure = False

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self._entry: Callable[..., Any] | None = None
        self._job: BackgroundJob | None = None
        self._companions: Sequence[kernel] = ()

    def __call__(self, *arguments: Any) -> Any:
        return (self._entry or self._load())(*arguments)

    @cached_property
    def _key(self) -> bytes | None:
        return kernel_cache.cache_key(self.function)

    def _is_missing(self) -> bool:
        return self._entry is None and self._key is not None and self._key not in user_cache()

    def _load(self) -> Callable[..., Any]:
        if self._companions and self._job is None and self._is_missing() and thread_count() > 1:
            _prepare([each for each in self._companions if each is not self])
        if job := self._job:
            # While the worker is at this kernel, the time is best spent on those that come next.
            for other in self._companions:
                if other._job and other is not self and _queue.is_running(job):
                    other._load()
            _queue.withdraw(job)
        with compiler_lock():
            if self._entry is None:  # unless another thread was first
                self._library = _linked(self._code())
                self._entry = self._library.builtin("entry", np.ndarray)
                self._job = None
            return self._entry

    def _code(self) -> KernelCode:
        code = self._job.result if self._job else None
        code = code or (kernel_cache.load(self._key, user_cache()) if self._key else None)
        if code is None:
            from .compiling import compile_kernel

            _say_once("compiling kernels; later runs load them from disk")
            code = compile_kernel(self.function, self.is_procedure)
            if self._key and not self._save(code, user_cache()):
                _say_once("cannot save kernels; set SDFKIT_CACHE_DIR to a writable folder")
        return code

    def _save(self, code: KernelCode, disk: DiskCache) -> bool:
        """False if the disk refuses. Compiling imports more source, which may have been edited."""
        key = kernel_cache.cache_key(self.function, check_again=True)
        return key is None or kernel_cache.save(key, code, disk)


class procedure_kernel(kernel):
    """A kernel for native formulas to invoke. `procedure_entry.py` says what it takes."""

    is_procedure = True

    def __call__(self, *arguments: Any) -> Any:
        raise TypeError(f"{self.function.__name__} can only be invoked by native code")

    @property
    def address(self) -> int:
        if self._entry is None:
            self._load()
        return self._library.address("entry")


def _linked(code: KernelCode) -> Library:
    try:
        return Library(code.object_code, code.imports)
    except MissingSymbol:
        from .compiling import load_numbas_runtime

        load_numbas_runtime()
        return Library(code.object_code, code.imports)


def compile_together(*modules: ModuleType) -> None:
    """Once one of the modules' kernels has to be compiled, the worker starts on the others."""
    kernels = _kernels_in(modules)
    for each in kernels:
        each._companions = kernels


def prepare_kernels(*modules: ModuleType) -> None:
    """Has the worker compile those of the modules' kernels that are not on disk."""
    _prepare(_kernels_in(modules))


def _kernels_in(modules: Sequence[ModuleType]) -> list[kernel]:
    values = (value for module in modules for value in vars(module).values())
    return list(dict.fromkeys(value for value in values if isinstance(value, kernel)))


def _prepare(kernels: Sequence[kernel]) -> None:
    for each in kernels:
        if each._job is None and each._key and each._is_missing():
            place = each.function.__module__, each.function.__qualname__
            each._job = BackgroundJob(partial(_compile_in_worker, *place, each._key, user_cache()))
    _queue.submit(*filter(None, (each._job for each in kernels)))


def _compile_in_worker(module: str, name: str, key: bytes, disk: DiskCache) -> KernelCode | None:
    """None if the worker has other source or settings, or if its code would not serve the asker."""
    found = getattr(import_module(module), name)
    if found._key != key:
        return None
    code = kernel_cache.load(key, disk)  # another process may have been first
    if code is None:
        with compiler_lock():
            from .compiling import compile_kernel

            code = compile_kernel(found.function, found.is_procedure)
        found._save(code, disk)
    return code if code.is_portable else None


@cache
def _say_once(message: str) -> None:
    with suppress(OSError):  # stderr may be a file on the same full disk
        print(f"sdfkit: {message}", file=sys.stderr)
