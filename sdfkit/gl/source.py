"""Lines of GLSL that remember where they came from, so that errors can point there."""

import re
from pathlib import Path
from typing import NamedTuple

from ..support.files import note_use

_JOINED = "\0"  # stands for a line break in a comment or after a backslash, which ends no line
_COMMENT = re.compile(r'"[^"\n]*"|file://\S*|/\*.*?\*/|//[^\n]*', re.DOTALL)
_DRIVER_PLACE = re.compile(r"^(?:ERROR: |WARNING: )?\d+[:(](\d+)(?:\(\d+\)|\))? ?: ?", re.MULTILINE)


class ShaderError(ValueError):
    """A shader file is wrong. The message names the file, and the line where there is one."""


class SourceLine(NamedTuple):
    """One line of GLSL, with the file and the line number that it came from."""

    code: str  # without comments, and with the lines that continue it
    file: Path
    number: int
    written: str = ""  # as it stands in the file
    tab: str = ""  # in a file that holds several passes, the name of this one

    @property
    def place(self) -> str:
        return f"{self.file}, {self.tab + ', ' if self.tab else ''}line {self.number}"

    def error(self, problem: str) -> ShaderError:
        return ShaderError(f"{self.place}: {problem}")


def words_of(lines: list[SourceLine]) -> set[str]:
    return set(re.findall(r"\w+", text_of(lines)))


def text_of(lines: list[SourceLine]) -> str:
    return "\n".join([line.code for line in lines])


def with_text(lines: list[SourceLine], text: str) -> list[SourceLine]:
    """The same lines with new code. `text` has one line for each."""
    return [
        line if code == line.code else line._replace(code=code)
        for line, code in zip(lines, text.split("\n"), strict=True)
    ]


def resolve_relative(file: Path, name: str) -> Path:
    """The path that `name` means when `file` mentions it.

    Backslashes count as slashes, since the file may have been written on Windows.
    """
    return (file.parent / name.replace("\\", "/")).resolve()


def read_lines(file: Path) -> list[SourceLine]:
    note_use(file)
    return split_lines(file.read_text("utf-8-sig", "replace"), file)


def split_lines(text: str, file: Path, tab: str = "") -> list[SourceLine]:
    """The lines that hold code. Comments are taken out, and continued lines are joined."""
    if _JOINED in text:
        raise ShaderError(f"{file} is UTF-16, or is not text: save it as UTF-8")

    def blanked(comment: re.Match[str]) -> str:
        found = comment[0]
        breaks = found.count("\n") + found.count(_JOINED)
        return " " + _JOINED * breaks if found[0] == "/" else found

    written, lines, number = text.split("\n"), [], 1
    code = _COMMENT.sub(blanked, text.replace("\\\n", _JOINED)).replace("\u00a0", " ")
    for line in code.split("\n"):
        if rest := line.lstrip(" \t" + _JOINED):
            first = number + line.count(_JOINED) - rest.count(_JOINED)
            lines.append(
                SourceLine(rest.replace(_JOINED, ""), file, first, written[first - 1], tab)
            )
        number += 1 + line.count(_JOINED)
    return lines


def explain_log(log: str, lines: list[SourceLine]) -> str:
    """A driver's compile log, with each line number replaced by the user's file and line."""

    def place(match: re.Match[str]) -> str:
        return f"{lines[min(max(int(match[1]), 1), len(lines)) - 1].place}: "

    messages = log.rpartition("=====")[2].lstrip("=").strip()
    explained, count = _DRIVER_PLACE.subn(place, messages)
    return "\n".join(explained.splitlines()[:8]) if count else f"{lines[-1].file}: {messages}"
