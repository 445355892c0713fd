"""Keeps compiled kernels in the user's disk cache.

Numba's own cache raises on a damaged or unwritable file, and notices changes only to the kernel's
own file. Here the key holds all that the machine code is made from: the source that the kernel's
module imports, the processor, and the compilers with their settings. So a constant that a kernel
reads must follow from the source alone, and not from the environment.
"""

import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..support.disk_cache import DiskCache
from ..support.sources import source_digest
from .llvm import COMPILER_VERSION, host


class KernelCode(NamedTuple):
    object_code: bytes
    imports: list[str]  # the symbols that it needs from the process
    is_portable: bool  # False if it holds addresses, which are of no use to another process


def cache_key(function: Callable[..., Any], *, check_again: bool = False) -> bytes | None:
    """None for a kernel that its source does not determine, such as a closure."""
    module = sys.modules.get(function.__module__)
    if module is None or "<locals>" in function.__qualname__:
        return None
    digest = source_digest(module, check_again=check_again)
    identity = (function.__module__, function.__qualname__, function.__code__.co_firstlineno)
    return digest and digest + repr((identity, _toolchain())).encode()


@cache
def _toolchain() -> str:
    settings = [
        (name, value)
        for name, value in sorted(os.environ.items())
        if name.startswith("NUMBA_") and "CACHE" not in name and "THREAD" not in name
    ]
    with suppress(OSError):  # Numba reads its settings from this file too
        settings.append(("file", Path(".numba_config.yaml").read_text(errors="replace")))
    versions = (sys.version, _numba_version(), COMPILER_VERSION, np.__version__)
    return repr((versions, sys.flags.optimize, host(), settings))


def _numba_version() -> bytes:
    """The file that states it, which is far quicker to get at than Numba or its metadata."""
    spec = find_spec("numba")
    with suppress(OSError):
        if spec and spec.origin:
            return Path(spec.origin).with_name("_version.py").read_bytes()
    import numba

    return numba.__version__.encode()


def load(key: bytes, disk: DiskCache) -> KernelCode | None:
    saved = disk.get(key)
    return KernelCode(*pickle.loads(saved)) if saved else None


def save(key: bytes, code: KernelCode, disk: DiskCache) -> bool:
    """Says whether it could."""
    return code.is_portable and disk.put(key, pickle.dumps(tuple(code)))
