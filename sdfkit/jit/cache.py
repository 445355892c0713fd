"""Keeps compiled kernels in the user's disk cache.

Numba's own cache raises on a damaged or unwritable file, and notices changes only to the kernel's
own file. Here the key holds all that the machine code is made from: the source that the kernel's
module imports, the processor, and the compilers with their settings. So a constant that a kernel
reads must follow from the source alone, and not from the environment.
"""

import pickle
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

import llvmlite.binding
import numba
import numpy as np
from numba.core import serialize
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target

from ..support.disk_cache import user_cache
from ..support.sources import source_digest


def cache_key(function: Callable[..., Any]) -> bytes | None:
    """None for a kernel that its source does not determine, such as a closure."""
    module = sys.modules.get(function.__module__)
    if module is None or "<locals>" in function.__qualname__:
        return None
    digest = source_digest(module)
    identity = (function.__module__, function.__qualname__, function.__code__.co_firstlineno)
    return digest and digest + repr((identity, _toolchain())).encode()


@cache
def _toolchain() -> str:
    settings = {
        name: value
        for name, value in vars(numba.config).items()
        if name.isupper() and "CACHE" not in name and "THREAD" not in name
    }
    processor = cpu_target.target_context.codegen().magic_tuple()
    versions = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
    return repr((versions, sys.flags.optimize, processor, sorted(settings.items())))


def load(key: bytes) -> CompileResult | None:
    """The kernel that was saved under this key, ready to run, or None."""
    saved = user_cache().get(key)
    if saved is None:
        return None
    try:
        symbols, parts = pickle.loads(saved)
    except Exception:  # it names a class that this process cannot import
        return None
    # Filling Numba's registries is slow, so it is done only if the kernel needs a missing symbol.
    if not all(map(llvmlite.binding.address_of_symbol, symbols)):
        cpu_target.target_context.refresh()
    return CompileResult._rebuild(cpu_target.target_context, *parts)


def save(key: bytes, compiled: CompileResult) -> bool:
    """Says whether it could. Code that holds addresses in this process is of no use to another."""
    if compiled.library.has_dynamic_globals:
        return False
    return user_cache().put(key, serialize.dumps((_external_symbols(compiled), compiled._reduce())))


def _external_symbols(compiled: CompileResult) -> list[str]:
    module = compiled.library._final_module
    declared = (
        each for each in (*module.functions, *module.global_variables) if each.is_declaration
    )
    return [each.name for each in declared if not each.name.startswith("llvm.")]
