"""Names a function's variables, and writes its statements as lines."""

from collections import Counter
from collections.abc import Mapping, Sequence

from .dialects.dialect import Dialect
from .expressions import ShaderExpr
from .idioms import renamed
from .statements import (
    Assignment,
    CountedLoop,
    Departure,
    IfBlock,
    LocalVariable,
    Statement,
    walk,
)

_INDENT = "    "
_LONGEST_LINE = 96  # characters, before the indentation
_COMPOUND = frozenset("+-*/")


class FunctionListing:
    """`taken` are the global names that the function uses. `record` is the struct it returns."""

    def __init__(
        self,
        dialect: Dialect,
        variables: Mapping[str, LocalVariable],
        taken: set[str],
        record: str | None,
    ) -> None:
        self._dialect, self._variables, self._record = dialect, variables, record
        self._taken = set(taken)
        self._in_scope: list[str] = []
        self._numbers: Counter[str] = Counter()
        self._writes: Counter[str] = Counter()
        self.names: dict[str, str] = {}  # by token

    def declare(self, token: str) -> str:
        """Gives a variable an unused name like its own, or t1, t2... if it has none."""
        self.names[token] = self._unused(self._variables[token].name)
        return self.names[token]

    def _unused(self, name: str) -> str:
        self._numbers[name] += 1
        wanted = self._dialect.local_name(name or f"t{self._numbers[name]}")
        unique = self._dialect.unused(wanted, self._taken, max(self._numbers[name], 2))
        self._taken.add(unique)
        self._in_scope.append(unique)
        return unique

    def lines(self, body: Sequence[Statement]) -> list[str]:
        self._writes.update(each.target for each in walk(body) if isinstance(each, Assignment))
        return _indented(self._block(body))

    def _block(self, block: Sequence[Statement], outer: int | None = None) -> list[str]:
        """The names from `outer` on, or else the block's own, are free again after it."""
        outer = len(self._in_scope) if outer is None else outer
        lines = [line for statement in block for line in self._statement(statement)]
        self._taken.difference_update(self._in_scope[outer:])
        del self._in_scope[outer:]
        return lines

    def _code(self, code: ShaderExpr) -> ShaderExpr:
        return renamed(code, self.names.__getitem__)

    def _statement(self, statement: Statement) -> list[str]:
        dialect = self._dialect
        match statement:
            case Assignment(token, value) if token in self.names or token not in self._variables:
                return [_assignment(self.names.get(token, token), self._code(value))]
            case Assignment(token, value):
                text = self._code(value._replace(operands=())).text
                type, is_mutable = self._variables[token].type, self._writes[token] > 1
                return [dialect.variable(type, self.declare(token), text, is_mutable)]
            case IfBlock():
                return self._conditional(statement)
            case CountedLoop(counter, count, body):
                outer = len(self._in_scope)
                head = dialect.for_head(self.declare(counter), self._code(count))
                return [f"{head} {{", *_indented(self._block(body, outer)), "}"]
        assert isinstance(statement, Departure)
        values = [self._code(each) for each in statement.values]
        if values and self._record:
            return dialect.return_struct(self._record, values, lambda: self._unused("result"))
        return [f"return {values[0].text};" if values else f"{statement.keyword};"]

    def _conditional(self, statement: IfBlock) -> list[str]:
        test = self._code(statement.condition)
        body, otherwise = self._block(statement.body), self._block(statement.otherwise)
        if len(body) == 1 and not otherwise and not isinstance(statement.body[0], IfBlock):
            line = self._dialect.guard(test, body[0])
            if len(line) <= _LONGEST_LINE:
                return [line]
        rest = ["} else {", *_indented(otherwise)] if otherwise else []
        return [f"{self._dialect.if_head(test)} {{", *_indented(body), *rest, "}"]


def _indented(lines: list[str]) -> list[str]:
    return [_INDENT + line for line in lines]


def _assignment(target: str, value: ShaderExpr) -> str:
    """Such as `p.y -= 1.0;`, where the value is made from the target."""
    if value.operands and value.operands[0].text == target:
        if value.symbol.startswith("."):
            return _assignment(target + value.symbol, value.operands[1])
        if value.symbol in _COMPOUND and len(value.operands) == 2:
            return f"{target} {value.symbol}= {value.operands[1].text};"
    return f"{target} = {value.text};"
