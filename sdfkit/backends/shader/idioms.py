"""Rearranges statements into the forms that a person would write, once variables are shared."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping

from ...lang.types import BOOL
from .expressions import ShaderExpr, negation
from .statements import (
    TOKEN,
    Assignment,
    CountedLoop,
    Departure,
    IfBlock,
    LocalVariable,
    Statement,
    blocks,
    count_reads,
    walk,
)


def renamed(code: ShaderExpr, rename: Callable[[str], str]) -> ShaderExpr:
    if "$" not in code.text:
        return code
    text = TOKEN.sub(lambda match: rename(match[0]), code.text)
    return code._replace(text=text, operands=tuple(renamed(each, rename) for each in code.operands))


def rename_variables(body: list[Statement], rename: Callable[[str], str]) -> None:
    for statement in walk(body):
        match statement:
            case Assignment(target, value):
                statement.target, statement.value = rename(target), renamed(value, rename)
            case IfBlock(condition):
                statement.condition = renamed(condition, rename)
            case CountedLoop(count=count):
                statement.count = renamed(count, rename)
            case Departure(values):
                statement.values = [renamed(each, rename) for each in values]


def tidied(body: list[Statement], variables: Mapping[str, LocalVariable]) -> list[Statement]:
    """`x = c ? y : x` becomes an `if`, and neighbouring `if`s on one condition become one."""
    body = _with_conditionals(body)
    for loop in [each for each in walk(body) if isinstance(each, CountedLoop)]:
        _keep_counter_once(loop)
    writes = Counter(each.target for each in walk(body) if isinstance(each, Assignment))
    once = {token for token, count in count_reads(body).items() if count == writes[token] == 1}
    _inline_conditions(body, {token for token in once if variables[token][:2] == ("", BOOL)})
    return body


def _with_conditionals(block: list[Statement]) -> list[Statement]:
    result: list[Statement] = []
    for statement in block:
        if isinstance(statement, Assignment):
            if statement.value.text == statement.target:
                continue
            statement = _as_conditional(statement)
        for inner in blocks(statement):
            inner[:] = _with_conditionals(inner)
        last = result[-1] if result else None
        if isinstance(last, Assignment) and statement == Departure([ShaderExpr(last.target)]):
            result[-1] = Departure([last.value])
        elif not (isinstance(last, IfBlock) and _absorb(last, statement)):
            result.append(statement)
    return result


def _as_conditional(assignment: Assignment) -> Statement:
    target, value = assignment.target, assignment.value
    if value.symbol == "?":
        test, if_true, if_false = value.operands
        if if_false.text == target:
            return IfBlock(test, [Assignment(target, if_true)])
        if if_true.text == target:
            return IfBlock(negation(test), [Assignment(target, if_false)])
    return assignment


def _absorb(first: IfBlock, second: Statement) -> bool:
    """Moves the second statement into the first, if it tests the same condition or its opposite."""
    if not isinstance(second, IfBlock) or second.otherwise:
        return False
    written = {each.target for each in walk([first]) if isinstance(each, Assignment)}
    if written.intersection(TOKEN.findall(first.condition.text)):
        return False
    sides = {first.condition.text: first.body, negation(first.condition).text: first.otherwise}
    side = sides.get(second.condition.text)
    if side is None or any(isinstance(each, Departure) for each in side):
        return False
    side += second.body
    return True


def _keep_counter_once(loop: CountedLoop) -> None:
    """A copy of the counter that is made at each end of an iteration moves to its start."""
    ends = [loop.body, *_jumping_blocks(loop.body)]
    for copy in [each for each in loop.body if isinstance(each, Assignment)]:
        if (
            copy.value.text != loop.counter
            or len(ends) == 1
            or not all(copy in end for end in ends)
        ):
            continue
        writes = sum(getattr(each, "target", "") == copy.target for each in walk(loop.body))
        if writes == len(ends) and not count_reads([loop])[copy.target]:
            for end in ends:
                end.remove(copy)
            loop.body.insert(0, copy)


def _jumping_blocks(block: list[Statement]) -> Iterator[list[Statement]]:
    """The blocks inside an iteration that end it by `break` or `continue`."""
    for inner in (inner for each in block if isinstance(each, IfBlock) for inner in blocks(each)):
        yield from _jumping_blocks(inner)
        if any(isinstance(each, Departure) and not each.values for each in inner):
            yield inner


def _inline_conditions(block: list[Statement], temporaries: set[str]) -> None:
    """Moves each temporary that only an `if` reads into that, unless its operands change first."""
    pending: dict[str, Assignment] = {}
    moved: set[int] = set()
    for statement in block:
        if isinstance(statement, Assignment):
            stale = statement.target
            pending = {k: v for k, v in pending.items() if stale not in TOKEN.findall(v.value.text)}
            if statement.target in temporaries:
                pending[statement.target] = statement
            continue
        if isinstance(statement, IfBlock):
            test = statement.condition
            if source := pending.get(test.text.removeprefix("!")):
                statement.condition = negation(source.value) if test.symbol == "!" else source.value
                moved.add(id(source))
        pending = {}
        for inner in blocks(statement):
            _inline_conditions(inner, temporaries)
    block[:] = [each for each in block if id(each) not in moved]
