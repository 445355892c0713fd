"""Structured statements, and the choice of which values share a variable.

A graph has one value for each assignment that the Python made. Here they go back into as few
variables as their lifetimes allow, which is the usual way out of static single assignment form.
Until it has a name, a variable is written as a token such as `$12`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from ...lang.types import Type
from .expressions import ShaderExpr

TOKEN = re.compile(r"\$\d+")


class LocalVariable(NamedTuple):
    name: str  # the Python's, or empty for a temporary
    type: Type | str
    is_fixed: bool = False  # it cannot be assigned to


@dataclass
class Assignment:
    """The first one to a variable declares it."""

    target: str
    value: ShaderExpr


@dataclass
class IfBlock:
    condition: ShaderExpr
    body: list["Statement"]
    otherwise: list["Statement"] = field(default_factory=list)


@dataclass
class CountedLoop:
    counter: str
    count: ShaderExpr
    body: list["Statement"]


@dataclass
class Departure:
    """A `return` of these values, a `break` or a `continue`."""

    values: Sequence[ShaderExpr] = ()
    keyword: str = "return"


Statement: TypeAlias = Assignment | IfBlock | CountedLoop | Departure


def blocks(statement: Statement) -> list[list[Statement]]:
    if isinstance(statement, IfBlock):
        return [statement.body, statement.otherwise]
    return [statement.body] if isinstance(statement, CountedLoop) else []


def walk(statements: Sequence[Statement]) -> Iterator[Statement]:
    for statement in statements:
        yield statement
        for block in blocks(statement):
            yield from walk(block)


def reads(statement: Statement) -> list[str]:
    """The tokens that a statement reads, apart from those in its blocks."""
    match statement:
        case Assignment(value=code) | IfBlock(condition=code) | CountedLoop(count=code):
            return TOKEN.findall(code.text)
    return [token for each in statement.values for token in TOKEN.findall(each.text)]


class Coalescer:
    """Lets a copy share its source's variable, and a value that of the last one of its name.

    Two can share only if neither is assigned while the other is live. This is Chaitin's coalescing.
    """

    def __init__(
        self, variables: dict[str, LocalVariable], parameters: Sequence[str], body: list[Statement]
    ) -> None:
        self._variables = variables
        self._shared: dict[str, str] = {}
        self._conflicts: defaultdict[str, set[str]] = defaultdict(set)
        self._copies: list[tuple[str, str]] = []
        self._namesakes: list[tuple[str, str]] = []
        self._declared = dict.fromkeys(parameters, body)  # the block that declares each
        self._find_pairs(body, {variables[each][:2]: each for each in parameters})
        pairs = self._copies + self._namesakes
        self._candidates = {token for pair in pairs for token in pair}
        live = self._liveness(body, set(), {"return": set()})
        for token in parameters:
            self._conflict(token, live | set(parameters))
        for pair in pairs:
            self._join(*sorted(map(self.find, pair), key=lambda token: int(token[1:])))

    def find(self, token: str) -> str:
        """The token of the variable that holds this one's value."""
        first = token
        while token in self._shared:
            token = self._shared[token]
        if first != token:
            self._shared[first] = token
        return token

    def _find_pairs(self, block: list[Statement], latest: dict[tuple[object, ...], str]) -> None:
        for statement in block:
            for inner in blocks(statement):
                self._find_pairs(inner, dict(latest))
            if not isinstance(statement, Assignment):
                continue
            token, value = statement.target, statement.value.text
            if TOKEN.fullmatch(value):
                self._copies.append((token, value))
            key = self._variables[token][:2]
            if token not in self._declared and key[0]:
                if key in latest:
                    self._namesakes.append((latest[key], token))
                latest[key] = token
            self._declared.setdefault(token, block)

    def _liveness(
        self, block: list[Statement], live: set[str], jumps: dict[str, set[str]]
    ) -> set[str]:
        """The candidates that are live before a block, from those after it and after each jump."""
        live = set(live)
        for statement in reversed(block):
            match statement:
                case Assignment(target, value):
                    live.discard(target)
                    self._conflict(target, live - {value.text})
                case IfBlock(_, body, otherwise):
                    live = self._liveness(body, live, jumps) | self._liveness(
                        otherwise, live, jumps
                    )
                case CountedLoop(body=body):
                    inside = list(walk([statement]))
                    own = {id(inner) for each in inside for inner in blocks(each)}
                    read = self._candidates & {token for each in inside for token in reads(each)}
                    carried = live | {t for t in read if id(self._declared.get(t, body)) not in own}
                    inner_jumps = jumps | {"break": live, "continue": carried}
                    live = carried | self._liveness(body, carried, inner_jumps)
                case Departure(keyword=keyword):
                    live = set(jumps[keyword])
            live.update(self._candidates.intersection(reads(statement)))
        return live

    def _conflict(self, token: str, others: set[str]) -> None:
        if token in self._candidates:
            self._conflicts[token] |= others - {token}

    def _join(self, older: str, newer: str) -> None:
        a, b = self._variables[older], self._variables[newer]
        if older == newer or a.type != b.type or a.is_fixed or b.is_fixed:
            return
        if a.name and b.name and a.name != b.name:
            return
        sides = (older, newer), (newer, older)
        if any(other in map(self.find, self._conflicts[one]) for one, other in sides):
            return
        self._shared[newer] = older
        self._conflicts[older] |= self._conflicts.pop(newer)
        self._variables[older] = a._replace(name=a.name or b.name)


def count_reads(body: Sequence[Statement]) -> Counter[str]:
    return Counter(token for statement in walk(body) for token in reads(statement))
