"""`Flow`: what a rewritten function calls in place of Python's own control flow."""

import builtins
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial, reduce
from operator import and_, or_
from traceback import walk_stack
from types import CellType
from typing import Any

from .. import build
from ..errors import SYMBOLIC_KEY, formula_error
from ..types import BOOL
from ..value import Value, is_symbolic
from .blocks import Activation
from .choice import Unmerged, as_condition, negated, new_start
from .effects import changed_by, check_assignment, check_change, iterators_behind, regions
from .extrema import extremum
from .loops import LoopStatement, SymbolicRange
from .outcomes import RESULT, Jump, Side, merged, redirected
from .targets import AccessPath, AssignmentTarget, updated

_UNSET = "has no value yet in the first iteration. Give it one before the loop"
_FEW_CALLS = 16
_SPARE_FRAMES = 150  # for the library's own calls, below the deepest of the user's

Thunk = Callable[[], Any]


# What a built-in function does when an argument is symbolic.
_SYMBOLIC_BUILTINS: dict[Any, Callable[..., Any]] = {
    builtins.range: SymbolicRange,
    builtins.float: lambda x: Value(build.convert(x.node, "float")),
    builtins.int: lambda x: Value(build.convert(x.node, "int")),
    builtins.bool: as_condition,
}


def _call_builtin(function: Any, *args: Any, **keywords: Any) -> Any:
    if any(isinstance(each, Value) for each in args) and not keywords:
        return _SYMBOLIC_BUILTINS[function](*args)
    return function(*args, **keywords)


def _looked_up(get: Callable[..., Any], key: Any, *default: Any) -> Any:
    if is_symbolic(key):
        raise formula_error(SYMBOLIC_KEY)
    return get(key, *default)


def _quantified(decisive: bool, items: Iterable[Any], /) -> Any:
    """`any` if True is decisive, and else `all`."""
    tests = []
    for item in items:
        if isinstance(item, Value):
            tests.append(as_condition(item))
        elif bool(item) is decisive:
            return decisive
    return reduce(or_ if decisive else and_, tests) if tests else not decisive


# By id, since a callee may not be hashable.
_REPLACEMENTS: dict[int, Callable[..., Any]] = {
    **{id(each): partial(_call_builtin, each) for each in _SYMBOLIC_BUILTINS},
    id(any): partial(_quantified, True),
    id(all): partial(_quantified, False),
}


class Flow(Activation):
    """`convert` gives the rewritten form of a function that this one calls."""

    route = AccessPath()

    def __init__(
        self, convert: Callable[[Any, str], Any], names: Thunk, own: tuple[str, ...]
    ) -> None:
        super().__init__(names, own)
        self._convert = convert

    # Statements. Each generator runs the statements of its `for` once for each time that it yields.

    def function(self) -> Iterator[None]:
        self._arguments = self.variables()
        if regions.open and regions.calls[_FEW_CALLS:]:
            _check_depth()
        regions.calls.append(self)
        try:
            with self.block() as block:
                yield
                if not self.jump:
                    self.leave("RETURN")
            if block.guards or self.records:
                self.resume(self.outcomes(block))
                _checked(self.result, RESULT)
        finally:
            regions.calls.remove(self)

    def sides(self, test: Any) -> Iterable[Any]:
        """For an `if`: the truth of each side that is to run."""
        return self._both_sides(as_condition(test)) if isinstance(test, Value) else (test,)

    def _both_sides(self, condition: Value) -> Iterator[bool]:
        before, sides = self.variables(), []
        for truth in True, False:
            start = new_start()
            self.restore(before)
            with self.block(before) as block:
                yield truth
            sides.append(Side(start, self.outcomes(block)))
        self.resume(merged(condition, *sides))

    def loop(self, items: Iterable[Any] | None, *facts: Any) -> LoopStatement:
        return LoopStatement(self, self.taken(items), *facts)

    def up_to(self, jump: str) -> Iterator[None]:
        """Statements, at whose end the paths that left them by this jump join the others."""
        with self.block() as block:
            yield
        if block.guards:
            self.resume(redirected(self.outcomes(block), Jump[jump], Jump.NEXT))
        elif self.jump is Jump[jump]:
            self.jump = None

    def leave(self, jump: str, result: Any = None) -> None:
        self.jump, self.result = Jump[jump], result

    def target(self, root: Any, name: str | None, route: AccessPath) -> AssignmentTarget:
        """`name` is that of the root, if it is one of the function's own variables."""

        def rebind(value: Any) -> None:
            if name is None:
                raise formula_error("only a function's own variable can be changed. Copy it first")
            self.cells[name].cell_contents = value

        return AssignmentTarget(root, route, rebind, self._check_change)

    def updated(self, old: Any, operator: str, operand: Any) -> Any:
        """For `+=` and the like on a variable."""
        return updated(old, operator, self.taken(operand), self._check_change)

    def assigning(self, name: str) -> None:
        """Comes before an assignment to a global or a nonlocal."""
        check_assignment(name, self.cells.get(name))

    def explain(self, error: Exception) -> None:
        """Says what the tracing has to do with an error that leaves the function."""
        reasons = {name: each.reason for name, each in self.unmerged.items()}
        for name, reason in (dict.fromkeys(self.unset_in_loops, _UNSET) | reasons).items():
            if f"'{name}'" in str(error):
                raise formula_error(f"{name} {reason}", error.__traceback__) from None

    def raised(self, error: Any) -> Any:
        if regions.open and isinstance(error, BaseException):
            error.add_note("Both sides of a symbolic condition are traced, whatever its value.")
        return error

    def trying(self) -> tuple[int, int]:
        """Comes before a `try`, whose other clauses check that they run on all paths."""
        return regions.cut_short, len(regions.open)

    def handling(self, before: tuple[int, int]) -> None:
        if self.trying() != before:
            raise formula_error(
                "an exception from under a symbolic condition cannot be handled, as it was raised "
                "whatever the condition"
            )

    def finishing(self, before: tuple[int, int]) -> tuple[Jump | None, Any]:
        """For a `finally`. It gives the jump that is under way, which has to wait."""
        if len(regions.open) > before[1] and not sys.exception():
            raise formula_error("a jump under a symbolic condition cannot pass through `finally`")
        held, self.jump = (self.jump, self.result), None
        return held

    def _check_change(self, thing: object) -> None:
        check_change(thing, [self.globals, self._arguments if self._has_returned() else None])

    def _has_returned(self) -> bool:
        return any(block.guards for block in self.blocks)

    # Expressions.

    def taken(self, thing: Any) -> Any:
        """For what is iterated over, unpacked or passed on. Taking an item changes an iterator."""
        if regions.open and isinstance(thing, Iterator):
            for each in iterators_behind(thing):
                self._check_change(each)
        return thing

    def callee(self, function: Any) -> Any:
        if id(function) in _REPLACEMENTS:
            return _REPLACEMENTS[id(function)]
        if function is min or function is max:
            return lambda *args, key=None, **rest: extremum(
                function, *args, key=key and self.callee(key), **rest
            )
        if isinstance(getattr(function, "__self__", None), dict) and function.__name__ == "get":
            return partial(_looked_up, function)
        if function is map or function is reduce:
            return lambda first, *rest, **keywords: function(self.callee(first), *rest, **keywords)
        if regions.open:
            self.taken(getattr(function, "__self__", None))
            if (changed := changed_by(function)) is not None:
                self._check_change(changed)
        return self._convert(function, self.globals.get("__name__", ""))

    def choose(self, test: Any, *rest: Thunk) -> Any:
        """`a if test else b if other else c`, whose `rest` is a, other, b and c."""
        while not isinstance(test, Value):
            if test or len(rest) == 2:
                return rest[0 if test else 1]()
            test, rest = rest[1](), rest[2:]
        self.cells[key := f"the choice {len(self.blocks)}"] = chosen = CellType()
        try:
            for _ in self.up_to("END_IF"):
                self._set_by_arms(chosen, test, rest)
            return _checked(self.variables()[key], "this expression")
        finally:
            del self.cells[key]
            self.unmerged.pop(key, None)

    def _set_by_arms(self, chosen: CellType, test: Any, rest: tuple[Thunk, ...]) -> None:
        while not self.jump:
            for truth in self.sides(test):
                if truth or len(rest) == 2:
                    chosen.cell_contents = rest[0 if truth else 1]()
                    self.leave("END_IF")
            if not self.jump:
                test, rest = rest[1](), rest[2:]

    def both(self, left: Any, *others: Thunk) -> Any:
        return self._short_circuit(False, left, others)

    def either(self, left: Any, *others: Thunk) -> Any:
        return self._short_circuit(True, left, others)

    def _short_circuit(self, decisive: bool, left: Any, others: Iterable[Thunk]) -> Any:
        """`or` if True is decisive, and else `and`."""
        for right in others:
            if isinstance(left, Value):
                goes_on = self.negation(left) if decisive else left
                kept = decisive if left.type.kind == "bool" else left
                left = self.choose(goes_on, right, partial(lambda kept: kept, kept))
            elif bool(left) is decisive:
                break
            else:
                left = right()
        return left

    def truth(self, test: Any) -> Any:
        """For an operand of `and` and `or` in a condition, where only its truth matters."""
        return as_condition(test) if isinstance(test, Value) else bool(test)

    def negation(self, test: Any) -> Any:
        return negated(as_condition(test)) if isinstance(test, Value) else not test

    def chain(self, left: Any, *links: tuple[Callable[[Any, Any], Any], Thunk]) -> Any:
        """`a < b < c`, in which b is computed once."""
        (compare, operand), *rest = links
        test = compare(left, right := operand())
        return self.both(test, lambda: self.chain(right, *rest)) if rest else test

    def identical(self, a: Any, b: Any) -> Any:
        """Python has one True and one False, so equal bools are the same object."""
        are_bools = all(
            isinstance(x, bool) or (isinstance(x, Value) and x.type == BOOL) for x in (a, b)
        )
        return a == b if are_bools else a is b

    def contains(self, item: Any, items: Any) -> Any:
        is_listed = isinstance(items, tuple | list | set | frozenset | range | dict)
        if not (is_listed and (isinstance(item, Value) or is_symbolic(items))):
            return item in self.taken(items)
        tests = (self.truth(item == each) for each in items)
        return reduce(lambda found, test: self.either(found, lambda: test), tests, False)


def _check_depth() -> None:
    if sum(1 for _ in walk_stack(sys._getframe())) > sys.getrecursionlimit() - _SPARE_FRAMES:
        raise formula_error(
            "a symbolic condition cannot end a recursion, as both of its sides are traced. "
            "Write a `while`, or count the depth in a plain integer"
        )


def _checked(value: Any, name: str) -> Any:
    if isinstance(value, Unmerged):
        raise formula_error(f"{name} {value.reason}")
    return value
