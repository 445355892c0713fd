"""`MacroTable`: what `#define` declares, expanded by the rules of C."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from .source import SourceLine, text_of, with_text

MAX_EXPANSION = 4_000_000  # the tokens that all macros of a shader may expand to

# A number is one token, so that the e of 1e5 is no name. Operators need no telling apart.
_TOKEN = re.compile(r"0[xX]\w*|\.?\d(?:[eE][+-]\d|[\w.])*|\w+|##|[^\w(),\n#.]+|.|\n")
_DEFINITION = re.compile(r"([A-Za-z_]\w*)(?:\(([\w\s,]*)\))?(.*)")
_WORD = re.compile(r"\w+")
# No macro expands within itself. Such a use is marked for good, and a token that starts with the
# other mark follows each expansion, to tell where it ends.
_FINAL, _END_OF = "\0", "\1"


class _Macro(NamedTuple):
    parameters: list[str] | None  # None if it has no parentheses
    body: list[str]


class MacroTable:
    def __init__(self, predefined: Mapping[str, str]) -> None:
        self._macros = {name: _Macro(None, _TOKEN.findall(v)) for name, v in predefined.items()}
        self._tokens_left = MAX_EXPANSION

    def __contains__(self, name: str) -> bool:
        return name in self._macros

    def define(self, line: SourceLine, definition: str) -> str:
        """Adds the macro that this text after `#define` describes, and gives its name."""
        if not (match := _DEFINITION.fullmatch(definition)):
            raise line.error("#define needs a name")
        name, parameters, body = match.groups()
        self._macros[name] = _Macro(
            None if parameters is None else _WORD.findall(parameters),
            _TOKEN.findall("##".join(map(str.strip, body.split("##")))),
        )
        return name

    def undefine(self, name: str) -> None:
        self._macros.pop(name, None)

    def expand(self, lines: list[SourceLine]) -> list[SourceLine]:
        """A call that spans lines is expanded on its first."""
        text = text_of(lines)
        if self._macros.keys().isdisjoint(_WORD.findall(text)):
            return lines
        output: list[str] = []
        try:
            self._expand(_TOKEN.findall(text), set(), output)
        except (ValueError, RecursionError) as error:
            problem = "macro calls nest too deeply" if isinstance(error, RecursionError) else error
            raise lines[output.count("\n")].error(str(problem)) from None
        return with_text(lines, "".join(output).replace(_FINAL, ""))

    def _expand(self, tokens: list[str], active: set[str], output: list[str]) -> list[str]:
        """`active` holds the macros within whose expansions the next token lies."""
        pending, macros = tokens[::-1], self._macros
        while pending:
            token = pending.pop()
            if token not in macros:
                if token[0] == _END_OF:
                    active.discard(token[1:])
                else:
                    output.append(token)
            elif token in active:
                output.append(token + _FINAL)
            elif macros[token].parameters is not None and not _starts_call(pending):
                output.append(token)
            else:
                body = self._substituted(token, pending, active)
                self._tokens_left -= len(body) + 1
                if self._tokens_left < 0:
                    raise ValueError(f"macros expand to more than {MAX_EXPANSION:,} tokens")
                active.add(token)
                pending += [" ", _END_OF + token, *reversed(body), " "]
        return output

    def _substituted(self, name: str, pending: list[str], active: set[str]) -> list[str]:
        """A macro's body with its arguments, which are taken from `pending`."""
        parameters, body = self._macros[name]
        given: dict[str, list[str]] = {}
        if parameters is not None:
            arguments = _take_arguments(name, pending, active)
            if len(arguments) != max(len(parameters), 1):
                raise ValueError(f"{name} takes {len(parameters)} arguments, got {len(arguments)}")
            given = dict(zip(parameters, arguments, strict=False))
        expanded = {
            each: [" ", *self._expand(given[each], set(active), []), " "]
            for each in given.keys() & body
        }
        result: list[str] = []
        for index, token in enumerate(body):
            if "##" not in body[max(index - 1, 0) : index + 2]:
                result += expanded.get(token, (token,))
            elif token != "##":  # what is pasted is not expanded first
                start = result.pop() if index and body[index - 1] == "##" and result else ""
                result += _TOKEN.findall(start + "".join(given.get(token, token)).strip()) or " "
        return result


def _starts_call(pending: list[str]) -> bool:
    return next((t for t in reversed(pending) if not t.isspace() and t[0] != _END_OF), "") == "("


def _take_arguments(name: str, pending: list[str], active: set[str]) -> list[list[str]]:
    """Takes a call's parentheses from `pending`, and leaves the line breaks that were in them."""
    arguments: list[list[str]] = []
    depth = breaks = 0
    while pending:
        token = pending.pop()
        depth += (token == "(") - (token == ")")
        breaks += token == "\n"
        if token[0] == _END_OF:
            active.discard(token[1:])
        elif depth == 1 and token in ("(", ","):
            arguments.append([])
        elif depth:
            arguments[-1].append(" " if token == "\n" else token + _FINAL * (token in active))
        elif token == ")":
            pending += ["\n"] * breaks
            return arguments
    raise ValueError(f"the call of {name} has no closing parenthesis")
