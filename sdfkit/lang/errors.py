"""The error for things that a formula cannot do."""

import linecache
import sys
from types import FrameType, TracebackType
from typing import Any, NoReturn

MAX_WHILE_ITERATIONS = 1_000_000
SYMBOLIC_KEY = "a dict cannot look up a symbolic key. Write sk.Table(rows)[i], or `if` and `elif`"
_LIBRARIES = ("sdfkit", "numpy", "functools", "contextlib")


class FormulaError(TypeError):
    """A formula breaks a rule of the language."""


def raise_endless_loop(source: str) -> NoReturn:
    """`source` is the loop's file and line."""
    raise FormulaError(
        f"{source}: this `while` has not ended after {MAX_WHILE_ITERATIONS:,} iterations, which is "
        "the limit. If it needs more, write `for` over a range, with `break`"
    )


def is_library(globals: dict[str, Any]) -> bool:
    """Whether these are the globals of code that stands between a user's lines and an error."""
    name = str(globals.get("__name__"))
    return name.partition(".")[0] in _LIBRARIES and not name.startswith("sdfkit.gallery.")


def users_frame() -> FrameType:
    """The nearest frame outside the library."""
    frame = sys._getframe(1)
    while frame.f_back and is_library(frame.f_globals):
        frame = frame.f_back
    return frame


def users_line() -> str:
    frame = users_frame()
    return f"{frame.f_code.co_filename}, line {frame.f_lineno}"


def formula_error(problem: str, traceback: TracebackType | None = None) -> FormulaError:
    """An error that points at the user's line, or at the one where `traceback` ends."""
    frame = users_frame()
    file, line = frame.f_code.co_filename, frame.f_lineno
    while traceback:
        file, line = traceback.tb_frame.f_code.co_filename, traceback.tb_lineno
        traceback = traceback.tb_next
    source = linecache.getline(file, line).strip()
    return FormulaError(f"{file}, line {line}: {problem}" + (f"\n    {source}" if source else ""))
