"""Finds the source text of users' functions, and sends that of the main module to workers.

cloudpickle sends its functions as bytecode, but a worker needs their source to trace them.
It also takes the file's name out of the bytecode, so the original comes along too.
"""

import gc
import inspect
import linecache
import marshal
import os
import sys
import time
from collections.abc import Iterable, Iterator
from types import CellType, CodeType, FunctionType
from typing import Any

from . import IMPORT_TIME

NAMELESS = "<dynamic-code>"  # cloudpickle's name for every file
_CLOCK_SLACK = 2.0  # seconds: Windows' clock can lag a file's by a tick, and FAT rounds up

_originals: dict[CodeType, CodeType] = {}  # code equals its copy under another file's name


class MainSources:
    """Unpickling it puts the source of these functions into the worker's `linecache`."""

    def __init__(self, functions: Iterable[FunctionType]) -> None:
        self._codes = [original_code(each.__code__) for each in functions if _is_in_main(each)]

    def __reduce__(self) -> tuple[Any, ...]:
        sources = {code.co_filename: source_lines(code) for code in self._codes}
        return _remember, (marshal.dumps(self._codes), sources)


def _remember(codes: bytes, sources: dict[str, list[str]]) -> None:
    _originals.update({each: each for code in marshal.loads(codes) for each in nested_code(code)})
    for file, lines in sources.items():
        if lines:
            linecache.cache[file] = sum(map(len, lines)), None, lines, file


def is_modified(path: str) -> bool:
    """Whether a file has changed since sdfkit was imported. A date in the future is no change."""
    status, now = os.stat(path), time.time() + _CLOCK_SLACK
    return any(IMPORT_TIME <= moment <= now for moment in (status.st_mtime, status.st_ctime))


def source_lines(code: CodeType, globals: dict[str, Any] | None = None) -> list[str]:
    """The lines of the code's file. For "<string>" they may be the program of `python -c`."""
    words = sys.orig_argv[:-1]
    if lines := linecache.getlines(code.co_filename, globals):
        return lines
    if code.co_filename == "<string>" and "-c" in words:
        return sys.orig_argv[words.index("-c") + 1].splitlines(keepends=True)
    function = FunctionType(
        code,
        globals or {"__name__": "__main__"},
        closure=tuple(CellType() for _ in code.co_freevars),
    )
    try:
        return inspect.findsource(function)[0]  # only this finds the lines of Python's prompt
    except OSError:
        return []


def original_code(code: CodeType) -> CodeType:
    """The code with the name of its file, if that has come to this worker."""
    return _originals.get(code, code) if code.co_filename == NAMELESS else code


def _is_in_main(thing: object) -> bool:
    return getattr(thing, "__module__", None) == "__main__"


def functions_behind(thing: object) -> Iterator[FunctionType]:
    """The functions that something of the main module is or uses, also through its objects."""
    pending, seen = [thing], set[int]()
    while pending:
        each = pending.pop()
        if id(each) in seen:
            continue
        seen.add(id(each))
        if isinstance(each, tuple | list | dict):
            pending += each.values() if isinstance(each, dict) else each
        elif not _is_in_main(each):
            pending += [getattr(each, name, None) for name in ("func", "__func__")] * callable(each)
        elif isinstance(each, FunctionType):
            yield each
            pending += _used_by(each)
        else:
            pending += [*getattr(each, "__dict__", {}).values(), *type(each).__mro__]


def nested_code(code: CodeType) -> Iterator[CodeType]:
    """The code, and that of each definition within it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


def _used_by(function: FunctionType) -> list[object]:
    names = (name for code in nested_code(function.__code__) for name in code.co_names)
    used = map(function.__globals__.get, names)
    cells = gc.get_referents(*function.__closure__ or ())
    return [*used, *cells, function.__defaults__, function.__kwdefaults__]
