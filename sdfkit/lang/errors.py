"""The error for things that a formula cannot do."""

import linecache
import sys
from types import FrameType

_LIBRARIES = ("sdfkit", "numpy", "functools", "contextlib")


class FormulaError(TypeError):
    """A formula breaks a rule of the language."""


def formula_error(problem: str) -> FormulaError:
    """An error that points at the user's line, which is the nearest one outside the library."""
    frame: FrameType = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] in _LIBRARIES:
        frame = frame.f_back
    file, line = frame.f_code.co_filename, frame.f_lineno
    source = linecache.getline(file, line).strip()
    return FormulaError(f"{file}, line {line}: {problem}" + (f"\n    {source}" if source else ""))
