"""`compile_kernel`: from a kernel's Python function to object code that runs without Numba."""

import gc
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import llvmlite.binding as llvm
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

# Importing these teaches Numba the vocabulary, and makes them part of each kernel's cache key.
from . import calls, gather, lanes, stack, vector  # noqa: F401
from .cache import KernelCode
from .entry_point import write_entry_point
from .linking import symbols_of
from .llvm import emit_object
from .lock import cancellation_point
from .numba_types import numba_type
from .pipeline import KernelDispatcher, calls_resolved_once
from .procedure_entry import write_procedure_entry

_OBJECTS_PER_COLLECTION = 100_000


def type_of(value: Any) -> Any:
    """The Numba type of a function that a kernel may call."""
    return cpu_target.typing_context.resolve_value_type(value)


def load_numbas_runtime() -> None:
    """Fills Numba's registries, and tells LLVM the addresses of Numba's C functions."""
    with global_compiler_lock:
        cpu_target.typing_context.refresh()
        cpu_target.target_context.refresh()


def compile_kernel(function: Callable[..., Any], is_procedure: bool = False) -> KernelCode:
    """The caller holds `compiler_lock`."""
    parameters = inspect.signature(function).parameters.values()
    signature = tuple(numba_type(each.annotation) for each in parameters)
    load_numbas_runtime()  # ahead of the listener, since it must not stop halfway
    context, dispatcher = cpu_target.target_context, KernelDispatcher(function, is_inlined=False)
    cancelling = event.install_listener("numba:run_pass", _CancelBetweenPasses())
    with global_compiler_lock, calls_resolved_once(), _rare_collections(), cancelling:
        dispatcher.compile(signature)
        lowered = dispatcher.overloads[signature]
        write_entry = write_procedure_entry if is_procedure else write_entry_point
        module = llvm.parse_assembly(str(write_entry(context, lowered.fndesc)))
        lowered.library.link_kernel(module)
        cancellation_point()
        symbols = [each for each in symbols_of(module) if not each.name.startswith("llvm.")]
        return KernelCode(
            emit_object(module, context.codegen()._tm),
            [each.name for each in symbols if each.is_declaration],
            not any(each.name.startswith("numba.dynamic") for each in symbols),
        )


@contextmanager
def _rare_collections() -> Iterator[None]:
    """Numba makes millions of objects that last, which the collector would scan again and again."""
    youngest, *older = gc.get_threshold()
    gc.set_threshold(youngest and max(youngest, _OBJECTS_PER_COLLECTION), *older)
    try:
        yield
    finally:
        gc.set_threshold(youngest, *older)


class _CancelBetweenPasses(event.Listener):  # type: ignore[misc]
    """Before a compiler pass, Numba cleans up after an exception as it does after a type error."""

    def on_start(self, _: Any) -> None:
        cancellation_point()

    def on_end(self, _: Any) -> None:
        pass
