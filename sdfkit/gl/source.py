"""Reads a GLSL file with all that it includes, and remembers where each line came from."""

import re
from pathlib import Path
from typing import NamedTuple

from ..support.files import note_use, shipped

MAX_DEPTH, MAX_LINES = 32, 500_000  # limits on nested includes, and on what they expand to

_COMMENT = re.compile(r'"[^"\n]*"|/\*.*?\*/|//(?:\\\n|[^\n])*', re.DOTALL)
_INCLUDE = re.compile(r'\s*#\s*(?:pragma\s+)?include\s*(?:"([^"]+)"|<([^>]+)>)\s*')
_CONDITIONAL = re.compile(r"\s*#\s*(if|endif)")
_DRIVER_PLACE = re.compile(r"^(?:ERROR: |WARNING: )?\d+[:(](\d+)(?:\(\d+\)|\))? ?: ?", re.MULTILINE)


class ShaderError(ValueError):
    """A shader file is wrong. The message names the file, and the line where there is one."""


class SourceLine(NamedTuple):
    """One line of GLSL, with the file and the line number that it came from."""

    code: str  # without comments
    file: Path
    number: int
    written: str = ""  # as it stands in the file

    def error(self, problem: str) -> ShaderError:
        return ShaderError(f"{self.file}, line {self.number}: {problem}")


def resolve_relative(file: Path, name: str) -> Path:
    """The path that `name` means when `file` mentions it.

    Backslashes count as slashes, since the file may have been written on Windows.
    """
    return (file.parent / name.replace("\\", "/")).resolve()


def read_source(path: Path) -> list[SourceLine]:
    """The lines of a GLSL file, with each `#include` expanded.

    Once a file has been included outside any `#if`, later includes of it are skipped. A missing
    file inside an `#if` becomes an `#error`, since only the driver knows whether that branch is
    taken.
    """
    lines: list[SourceLine] = []
    included: set[Path] = set()

    def expand(file: Path, chain: tuple[Path, ...], open_ifs: int) -> None:
        for line in _lines(file):
            if match := _CONDITIONAL.match(line.code):
                open_ifs += 1 if match[1] == "if" else -1
            if not (match := _INCLUDE.fullmatch(line.code)):
                lines.append(line)
                continue
            name = match[1] or match[2]
            is_library = name.startswith("sdfkit/") and not (
                match[1] and resolve_relative(file, name).is_file()
            )
            target = (
                shipped("shaders") / name.removeprefix("sdfkit/")
                if is_library
                else resolve_relative(file, name)
            )
            note_use(target)
            if target in chain:
                raise line.error(
                    f"the includes form a cycle: {' -> '.join(p.name for p in (*chain, target))}"
                )
            if len(chain) >= MAX_DEPTH or len(lines) > MAX_LINES:
                raise line.error(f"includes go over {MAX_DEPTH} deep or over {MAX_LINES:,} lines")
            if not target.is_file():
                if not open_ifs:
                    raise line.error(f"cannot find the include {name!r}")
                lines.append(
                    line._replace(code=f"#error cannot find {re.sub(r'[^ -~]', '?', name)}")
                )
            elif target not in included:
                included.update([] if open_ifs else [target])
                expand(target, (*chain, target), open_ifs)

    expand(path, (path,), 0)
    return lines


def _lines(file: Path) -> list[SourceLine]:
    note_use(file)
    text = file.read_text("utf-8-sig", "replace")
    code = _COMMENT.sub(lambda m: m[0] if m[0][0] == '"' else " " + "\n" * m[0].count("\n"), text)
    pairs = zip(code.replace("\u00a0", " ").split("\n"), text.split("\n"), strict=True)
    return [
        SourceLine(each, file, number, written) for number, (each, written) in enumerate(pairs, 1)
    ]


def explain_log(log: str, lines: list[SourceLine]) -> str:
    """A driver's compile log, with each line number replaced by the user's file and line."""

    def place(match: re.Match[str]) -> str:
        line = lines[min(max(int(match[1]), 1), len(lines)) - 1]
        return f"{line.file}, line {line.number}: "

    messages = log.rpartition("=====")[2].lstrip("=").strip()
    explained, count = _DRIVER_PLACE.subn(place, messages)
    return "\n".join(explained.splitlines()[:8]) if count else f"{lines[-1].file}: {messages}"
