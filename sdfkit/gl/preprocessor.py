"""GLSL's preprocessor, with `#include`.

It runs here, and not in the driver, since a macro can hide a variable that must start at zero.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ..support.files import note_use, shipped
from .conditions import evaluate
from .macros import MacroTable
from .source import SourceLine, read_lines, resolve_relative, words_of

MAX_DEPTH, MAX_LINES = 32, 500_000  # limits on nested includes, and on what they expand to

_DIRECTIVE = re.compile(r"#\s*(?:pragma\s+(?=include|once))?(\w*)\s*(.*?)\s*")
_INCLUDED = re.compile(r'"([^"]+)"|<([^>]+)>')
_DEFINED = re.compile(r"\bdefined\b\s*(?:\(\s*(\w+)\s*\)|(\w+))")
_CONTROL = re.compile(
    r"(\w+)\s+(\w+)\s*(?:=\s*(.+?))?\s*(?:\bin\s*\{(.+),(.+)\})?\s*(?:step\b.*)?;?"
)
_CONDITIONALS = ("if", "ifdef", "ifndef", "elif", "else", "endif")
# These are VS Code's Shader Toy's, which reads them whatever #if they stand in.
_PLAYER_DIRECTIVE = re.compile(r"i[A-Z]\w*|StrictCompatibility")
_CORE_EXTENSIONS = ("GL_OES_", "GL_EXT_shader_texture_lod", "GL_EXT_draw_buffers", "GL_GOOGLE_")


@dataclass
class Preprocessed:
    lines: list[SourceLine] = field(default_factory=list)  # code, with no directive or macro left
    version: int = 330  # of the desktop GLSL that has all that the code may use
    extensions: list[SourceLine] = field(default_factory=list)
    directives: list[tuple[str, str, SourceLine]] = field(default_factory=list)  # name, rest, line
    ranges: dict[str, tuple[float, float]] = field(default_factory=dict)  # from `#iUniform`
    colors: set[str] = field(default_factory=set)  # the uniforms that it declared as `color3`
    files: set[Path] = field(default_factory=set)  # those that were included
    defined: set[str] = field(default_factory=set)  # the names that `#define` gave
    tested: set[str] = field(default_factory=set)  # those in any `#if`, even one that was skipped

    @cached_property
    def words(self) -> set[str]:
        return words_of(self.lines)


@dataclass
class _Conditional:
    line: SourceLine
    is_active: bool = False
    is_decided: bool = False  # no later branch can be taken


def preprocess(lines: list[SourceLine], predefined: Mapping[str, str]) -> Preprocessed:
    """Once a file has been included outside any `#if`, later includes of it are skipped."""
    return _Preprocessor(predefined).run(lines)


class _Preprocessor:
    def __init__(self, predefined: Mapping[str, str]) -> None:
        self._result = Preprocessed()
        self._macros = MacroTable({"__VERSION__": "330", **predefined})
        self._conditionals: list[_Conditional] = []
        self._unexpanded: list[SourceLine] = []
        self._finished: set[Path] = set()  # files that are not included again
        self._line_count = 0
        self._line_shift = 0  # from `#line`, for `__LINE__`; errors name the true line

    def run(self, lines: list[SourceLine]) -> Preprocessed:
        self._read(lines, ())
        self._expand()
        if self._conditionals:
            raise self._conditionals[-1].line.error("this #if has no #endif")
        return self._result

    @property
    def _is_active(self) -> bool:
        return not self._conditionals or self._conditionals[-1].is_active

    def _read(self, lines: list[SourceLine], includers: tuple[Path, ...]) -> None:
        self._line_count += len(lines)
        for line in lines:
            if not (line.code[0] == "#" and (match := _DIRECTIVE.fullmatch(line.code))):
                if self._is_active:
                    self._unexpanded.append(line)
            elif match[1] in _CONDITIONALS:
                self._branch(line, match[1], match[2])
            elif match[1] == "iUniform":
                self._unexpanded += [self._uniform(line, match[2])] * self._is_active
            elif _PLAYER_DIRECTIVE.fullmatch(match[1]):
                self._result.directives.append((match[1], match[2], line))
            elif self._is_active and match[1] == "include":
                self._include(line, match[2], (*includers, line.file))
            elif self._is_active:
                self._obey(line, match[1], match[2])

    def _expand(self) -> None:
        """Expands the code that has been read so far. That is due before any macro changes."""
        self._result.lines += [
            line._replace(code=line.code.replace("__LINE__", str(line.number + self._line_shift)))
            if "__LINE__" in line.code
            else line
            for line in self._macros.expand(self._unexpanded)
        ]
        self._unexpanded = []

    def _obey(self, line: SourceLine, name: str, rest: str) -> None:
        self._expand()
        match name, rest.replace(":", " ").split():
            case "define", _:
                self._result.defined.add(self._macros.define(line, rest))
            case "undef", [macro]:
                self._macros.undefine(macro)
            case "version", [number, *profile] if number.isdecimal():
                self._macros.define(line, f"__VERSION__ {number}")
                is_es = profile == ["es"] or number == "100"
                if is_es:
                    self._macros.define(line, "GL_ES 1")
                self._result.version = 450 if is_es and int(number) > 300 else max(int(number), 330)
            case "extension", [extension, _]:
                if not extension.startswith(_CORE_EXTENSIONS):
                    self._macros.define(line, f"{extension} 1")
                    self._result.extensions.append(line)
            case "line", [number, *_] if number.isdecimal():
                self._line_shift = int(number) - line.number - 1
            case "pragma", ["glslify", *_]:
                raise line.error("glslify is not supported: use #include")
            case "once", _:
                self._finished.add(line.file)
            case "error", _:
                raise line.error(f"#error {rest}")
            case (("pragma" | "line" | ""), _):
                pass
            case _:
                raise line.error(f"cannot read the directive {line.code}")

    def _uniform(self, line: SourceLine, text: str) -> SourceLine:
        """The declaration that an `#iUniform` stands for."""
        match = _CONTROL.fullmatch(text)
        try:
            if match and match[4]:
                self._result.ranges[match[2]] = float(match[4]), float(match[5])
        except ValueError:
            match = None
        if not match:
            raise line.error("write #iUniform float gain = 1.0 in { 0.0, 5.0 }")
        if match[1] == "color3":
            self._result.colors.add(match[2])
        value = f" = {match[1]}({match[3]})" if match[3] else ""
        declaration = f"uniform {match[1]} {match[2]}{value};"
        return line._replace(code=re.sub(r"\bcolor3\b", "vec3", declaration))

    def _branch(self, line: SourceLine, name: str, condition: str) -> None:
        self._result.tested.update(re.findall(r"\w+", condition))
        if name.startswith("if"):
            self._conditionals.append(_Conditional(line, is_decided=not self._is_active))
        elif not self._conditionals:
            raise line.error(f"this #{name} has no #if")
        if name == "endif":
            self._conditionals.pop()
            return
        innermost = self._conditionals[-1]
        innermost.is_active = not innermost.is_decided and self._holds(line, name, condition)
        innermost.is_decided |= innermost.is_active

    def _holds(self, line: SourceLine, name: str, condition: str) -> bool:
        if name == "else":
            return True
        if name.endswith("def"):
            return (re.split(r"\W", condition)[0] in self._macros) == (name == "ifdef")
        resolved = _DEFINED.sub(lambda m: f" {(m[1] or m[2]) in self._macros:d} ", condition)
        (expanded,) = self._macros.expand([line._replace(code=resolved)])
        try:
            return bool(evaluate(expanded.code))
        except ValueError as error:
            raise line.error(f"#{name} {condition}: {error}") from None

    def _include(self, line: SourceLine, text: str, chain: tuple[Path, ...]) -> None:
        if not (match := _INCLUDED.match(text)):
            raise line.error('write #include "file.glsl"')
        name = match[1] or match[2]
        target = resolve_relative(line.file, name)
        if name.startswith("sdfkit/") and not (match[1] and target.is_file()):
            target = shipped("shaders") / name.removeprefix("sdfkit/")
        note_use(target)
        if target in chain and not self._conditionals:  # within an #if, a guard may end the cycle
            names = " -> ".join(file.name for file in (*chain, target))
            raise line.error(f"the includes form a cycle: {names}")
        if len(chain) >= MAX_DEPTH or self._line_count > MAX_LINES:
            raise line.error(f"includes go over {MAX_DEPTH} deep or over {MAX_LINES:,} lines")
        if not target.is_file():
            raise line.error(f"cannot find the include {name!r}")
        if target not in self._finished:
            self._result.files.add(target)
            self._finished.update([] if self._conditionals else [target])
            self._read(read_lines(target), chain)
