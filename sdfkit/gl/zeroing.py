"""Makes every variable of a shader start at zero, as it does in WebGL.

Only statements and declarations are parsed. What is malformed is passed over, for the driver to
report. No line break is added, so lines keep their numbers.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

MAX_STRUCT_MEMBERS = 65_536  # counting those of nested structs

_TOKEN = re.compile(r"(\w+|\S)")
_PLAIN_TYPE = re.compile(r"float|double|u?int|bool|[diub]?vec[234]|d?mat[234](?:x[234])?")
_INTERFACE = frozenset("in out uniform buffer shared const".split())  # these take no zero
_QUALIFIERS = _INTERFACE | frozenset(
    "inout layout flat smooth noperspective centroid sample invariant precise".split()
)
_OPENING, _CLOSING = frozenset("([{"), frozenset(")]}")
_END = frozenset(["", *_CLOSING])


@dataclass
class Zeroed:
    code: str
    startup: list[str] = field(default_factory=list)  # statements that `main` must begin with
    # The global names. A function's comes with the types of its parameters, as in "f(int,vec2)".
    signatures: set[str] = field(default_factory=set)
    inputs: list[str] = field(default_factory=list)  # the global `in` variables
    outputs: list[str] = field(default_factory=list)


class _DataType(NamedTuple):
    name: str
    members: tuple[tuple[str, "_DataType"], ...] = ()  # of a struct
    rank: int = 0  # how many indices an array of it takes
    size: int = 1  # how many members it has, counting nested ones

    def zeroing(self, variable: str, depth: int = 0) -> str:
        """Statements that zero a variable. An array's length may be known only to the driver."""
        if self.rank:
            index = f"sk_i{depth}_"
            element = self._replace(rank=self.rank - 1).zeroing(f"{variable}[{index}]", depth + 1)
            return f"for (int {index} = 0; {index} < {variable}.length(); {index}++) {{{element}}}"
        if self.is_plain:
            return f"{variable} = {self.name}(0);"
        return "".join(type.zeroing(f"{variable}.{name}", depth) for name, type in self.members)

    @property
    def is_plain(self) -> bool:
        return not self.rank and bool(_PLAIN_TYPE.fullmatch(self.name))


class _Specifier(NamedTuple):
    """What a declaration starts with, such as `const float[3]`."""

    qualifiers: set[str]
    type: _DataType
    brackets: int  # the index of the token after the type's name
    end: int


def zero_variables(code: str) -> Zeroed:
    """It raises ValueError if the code nests too deeply, or a struct is too large."""
    try:
        return _Parser(code).run()
    except RecursionError:
        raise ValueError("its statements nest too deeply") from None


class _Parser:
    """Most methods take the index of a first token, and give the index after the last."""

    def __init__(self, code: str) -> None:
        self._result = Zeroed(code)
        self._parts = _TOKEN.split(code)  # spaces and tokens by turns; edits are made here
        self._tokens = [*self._parts[1::2], "", ""]
        self._closers: dict[int, int] = {}  # for each opening bracket
        self._structs: dict[str, _DataType] = {}

    def run(self) -> Zeroed:
        if self._match_brackets():
            index = 0
            while self._tokens[index]:
                index = self._declaration(index, is_global=True) or self._skip_statement(index)
            self._result.code = "".join(self._parts)
        return self._result

    def _match_brackets(self) -> bool:
        opened: list[int] = []
        for index, token in enumerate(self._tokens):
            if token in _OPENING:
                opened.append(index)
            elif token in _CLOSING:
                if not opened or self._tokens[opened[-1]] + token not in ("()", "[]", "{}"):
                    return False
                self._closers[opened.pop()] = index
        return not opened

    def _replace(self, index: int, text: str) -> None:
        self._parts[2 * index + 1] = text

    def _append(self, index: int, text: str) -> None:
        self._parts[2 * index + 1] += text

    def _find(self, index: int, *wanted: str) -> int:
        """The next of these tokens outside brackets, or else the end of the enclosing ones."""
        tokens, closers = self._tokens, self._closers
        while tokens[index] not in wanted and tokens[index] not in _END:
            index = closers.get(index, index) + 1
        return index

    def _skip_statement(self, index: int, last: str = ";") -> int:
        end = self._find(index, last)
        return end + (self._tokens[end] == last)

    def _statement(self, index: int) -> int:
        tokens, word = self._tokens, self._tokens[index]
        if word == "{":
            return self._block(index)
        if word in ("case", "default"):
            return self._skip_statement(index, ":")
        if word == "do":
            return self._skip_statement(self._body(index + 1))
        if word == "for" and tokens[index + 1] == "(":
            return self._for_loop(index)
        # A chain of `else if` can be longer than Python's stack is deep.
        while word in ("if", "while", "switch") and tokens[index + 1] == "(":
            index = self._body(self._closers[index + 1] + 1)
            if word != "if" or tokens[index] != "else":
                return index
            index += 1
            if tokens[index] != "if":
                return self._body(index)
        return (word != "return" and self._declaration(index)) or self._skip_statement(index)

    def _block(self, opening: int) -> int:
        outer_structs, index = self._structs, opening + 1
        while index < self._closers[opening]:
            index = self._statement(index)
        self._structs = outer_structs
        return index + 1

    def _body(self, index: int) -> int:
        """The statement under an `if` or a loop. It gets braces if it has become several."""
        end = self._statement(index)
        if end > index and self._parts[2 * end - 1] not in (";", "}"):
            self._parts[2 * index] += "{"
            self._append(end - 1, "}")
        return end

    def _for_loop(self, index: int) -> int:
        condition = self._declaration(index + 2)
        end = self._body(self._closers[index + 1] + 1)
        if condition and "".join(self._parts[2 * index + 4 : 2 * condition]).count(";") > 1:
            # Its declaration has become several statements, which must stand before it.
            self._replace(index, "{")
            self._replace(index + 1, "")
            self._append(condition - 1, " for (;")
            self._append(end - 1, "}")
        return end

    def _specifier(self, index: int) -> _Specifier | None:
        tokens, qualifiers = self._tokens, set()
        while tokens[index] in _QUALIFIERS:
            qualifiers.add(tokens[index])
            index = self._closers.get(index + 1, index) + 1  # past the parentheses of a layout
        name = tokens[index]
        if name == "struct":
            type, index = self._struct(index)
        elif name.isidentifier():
            type, index = self._structs.get(name) or _DataType(name), index + 1
        else:
            return None
        type, end = self._with_brackets(type, index)
        return _Specifier(qualifiers, type, index, end)

    def _with_brackets(self, type: _DataType, index: int) -> tuple[_DataType, int]:
        while self._tokens[index] == "[":
            type, index = type._replace(rank=type.rank + 1), self._closers[index] + 1
        return type, index

    def _struct(self, keyword: int) -> tuple[_DataType, int]:
        tokens, name, opening = self._tokens, self._tokens[keyword + 1], keyword + 2
        if name == "{":
            name, opening = f"sk_struct{keyword}_", keyword + 1
            self._append(keyword, f" {name}")
        if tokens[opening] != "{":
            return _DataType(name), keyword + 1
        members, index = [], opening + 1
        while specifier := self._specifier(index):
            index = specifier.end
            while tokens[index].isidentifier():
                type, after = self._with_brackets(specifier.type, index + 1)
                members.append((tokens[index], type))
                index = after + (tokens[after] == ",")
            index = self._skip_statement(index)
        struct = _DataType(name, tuple(members), size=sum(type.size for _, type in members))
        if struct.size > MAX_STRUCT_MEMBERS:
            raise ValueError(f"the struct {name} has more than {MAX_STRUCT_MEMBERS:,} members")
        self._structs = {**self._structs, name: struct}
        return struct, self._closers[opening] + 1

    def _declaration(self, start: int, *, is_global: bool = False) -> int | None:
        """None if the statement declares nothing."""
        tokens, result = self._tokens, self._result
        if not (specifier := self._specifier(start)):
            return None
        if is_global and specifier.type.members:
            result.signatures.add(specifier.type.name)
        index, qualifiers = specifier.end, specifier.qualifiers
        if not tokens[index].isidentifier():
            return None
        if tokens[index + 1] == "(":
            return self._function(specifier.type, index)
        pending = ""  # statements that are due before the next initializer
        while tokens[index].isidentifier():
            name, (type, after) = tokens[index], self._with_brackets(specifier.type, index + 1)
            end = self._find(after, ",", ";")
            if is_global:
                result.signatures.add(name)
                if "in" in qualifiers:
                    result.inputs.append(name)
                if "out" in qualifiers:
                    result.outputs.append(name)
                    result.startup.append(type.zeroing(name))
            if end == after and tokens[end] not in _END and _INTERFACE.isdisjoint(qualifiers):
                if type.is_plain:
                    self._append(index, f" = {type.name}(0)")
                elif is_global:
                    result.startup.append(type.zeroing(name))
                else:
                    pending += type.zeroing(name)
            is_read_next = tokens[end] == "," and tokens[self._find(end + 1, "=", ",", ";")] == "="
            if pending and (is_read_next or tokens[end] == ";"):
                repeated = "".join([type.name, *tokens[specifier.brackets : specifier.end], " "])
                self._replace(end, f"; {pending} {repeated * is_read_next}")
                pending = ""
            if tokens[end] != ",":
                break
            index = end + 1
        return self._skip_statement(index)

    def _function(self, returned: _DataType, name: int) -> int:
        tokens, opening = self._tokens, self._closers[name + 1] + 1
        if tokens[opening] != "{":
            return self._skip_statement(opening)
        index, types = name + 2, list[str]()
        while specifier := self._specifier(index):
            type, parameter = specifier.type, tokens[specifier.end]
            if parameter.isidentifier():
                type, _ = self._with_brackets(type, specifier.end + 1)
            elif type.name != "void":  # some drivers want a name
                parameter = f"sk_unnamed{len(types)}_"
                self._append(specifier.end - 1, f" {parameter}")
            if "out" in specifier.qualifiers:
                self._append(opening, type.zeroing(parameter))
            types.append(type.name + "[]" * type.rank)
            index = self._skip_statement(specifier.end, ",")
        self._result.signatures.add(f"{tokens[name]}({','.join(types)})")
        end = self._block(opening)
        if returned.is_plain and "return" in tokens[opening:end]:  # in case no path reaches one
            self._parts[2 * (end - 1)] += f"return {returned.name}(0);"
        return end
