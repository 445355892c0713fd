"""`Flow`: what a rewritten function calls in place of Python's own control flow."""

import builtins
from collections.abc import Callable, Iterable, Iterator
from functools import partial, reduce
from typing import Any

from .. import build
from ..errors import formula_error
from ..opcodes import Op
from ..value import Value, is_symbolic, raw
from .blocks import Activation
from .choice import Choice, Unmerged, as_condition, negated, new_start
from .effects import changed_by, check_change, regions
from .loops import LoopStatement, SymbolicRange
from .outcomes import RESULT, Exit, Jump, Side, merged, redirected
from .targets import Route, Target

Thunk = Callable[[], Any]


def _extremum(op: Op, *values: Any) -> Value:
    return reduce(partial(raw, op), values if values[1:] else values[0])


# What a built-in function does when an argument is symbolic.
_SYMBOLIC_BUILTINS: dict[Any, Callable[..., Any]] = {
    builtins.range: SymbolicRange,
    builtins.min: partial(_extremum, Op.MIN),
    builtins.max: partial(_extremum, Op.MAX),
    builtins.float: lambda x: Value(build.convert(x.node, "float")),
    builtins.int: lambda x: Value(build.convert(x.node, "int")),
    builtins.bool: as_condition,
}


def _call_builtin(function: Any, *args: Any, **keywords: Any) -> Any:
    if function in (min, max) and len(args) == 1 and isinstance(args[0], Iterator | list | tuple):
        args = (values := list(args[0]),)
        has_symbols = any(isinstance(each, Value) for each in values)
    else:
        has_symbols = any(isinstance(each, Value) for each in args)
    if has_symbols and not keywords:
        return _SYMBOLIC_BUILTINS[function](*args)
    return function(*args, **keywords)


class Flow(Activation):
    """`convert` gives the rewritten form of a function that this one calls."""

    route = Route()

    def __init__(self, convert: Callable[[Any, str], Any], names: Thunk) -> None:
        super().__init__(names)
        self._convert = convert

    # Statements. Each generator runs the statements of its `for` once for each time that it yields.

    def function(self) -> Iterator[None]:
        self._arguments = self.variables()
        with self.block() as block:
            yield
        if not block.guards:
            return
        outcomes = self.outcomes(block)
        if Jump.NEXT in outcomes:
            outcomes[Jump.NEXT] = Exit(outcomes[Jump.NEXT].is_taken, {RESULT: None})
        result = redirected(outcomes, Jump.NEXT, Jump.RETURN)[Jump.RETURN].variables[RESULT]
        self.result = _checked(result, RESULT)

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
        return LoopStatement(self, items, *facts)

    def loop_with_else(self) -> Iterator[None]:
        with self.block() as block:
            yield
        self.resume(redirected(self.outcomes(block), Jump.SKIP_ELSE, Jump.NEXT))

    def leave(self, jump: str, result: Any = None) -> None:
        self.jump, self.result = Jump[jump], result

    def target(self, root: Any, name: str | None, route: Route) -> Target:
        """`name` is that of the root, if it is one of the function's own variables."""

        def rebind(value: Value) -> None:
            if name is None:
                raise formula_error("only a function's own variable can be changed. Copy it first")
            self.cells[name].cell_contents = value

        return Target(root, route, rebind, self._check_change)

    def augmented(self, value: Any) -> None:
        """Comes before `+=` and the like, which change a list or an array in place."""
        if hasattr(value, "__iadd__") or hasattr(value, "__ior__"):
            self._check_change(value)

    def explain(self, error: Exception) -> None:
        """Says what the tracing has to do with an error that leaves the function."""
        for name, unmerged in self.unmerged.items() if isinstance(error, NameError) else ():
            if f"'{name}'" in str(error):
                raise formula_error(f"{name} {unmerged.reason}", error.__traceback__) from None

    def raised(self, error: Any) -> Any:
        if regions.roots and isinstance(error, BaseException):
            error.add_note("Both sides of a symbolic condition are traced, whatever its value.")
        return error

    def _check_change(self, thing: object) -> None:
        check_change(thing, [self.globals, self._arguments if self._has_returned() else None])

    def _has_returned(self) -> bool:
        return any(block.guards for block in self.blocks)

    # Expressions.

    def callee(self, function: Any) -> Any:
        if any(function is each for each in _SYMBOLIC_BUILTINS):
            return partial(_call_builtin, function)
        if regions.roots and (changed := changed_by(function)) is not None:
            self._check_change(changed)
        return self._convert(function, self.globals.get("__name__", ""))

    def choose(self, test: Any, if_true: Thunk, if_false: Thunk) -> Any:
        if not isinstance(test, Value):
            return if_true() if test else if_false()
        condition, starts, values = as_condition(test), [], []
        for side in if_true, if_false:
            starts.append(new_start())
            with self.block(self.variables()):
                values.append(side())
        choice = Choice(condition, *starts)
        value = choice.either(*values)
        choice.finish()
        return _checked(value, "this expression")

    def both(self, left: Any, right: Thunk) -> Any:
        return self.choose(left, right, lambda: False if _is_bool(left) else left)

    def either(self, left: Any, right: Thunk) -> Any:
        return self.choose(left, lambda: True if _is_bool(left) else left, right)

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

    def contains(self, item: Any, items: Any) -> Any:
        is_listed = isinstance(items, tuple | list | set | frozenset | range | dict)
        if not (is_listed and (isinstance(item, Value) or is_symbolic(items))):
            return item in items
        tests = (self.truth(item == each) for each in items)
        return reduce(lambda found, test: self.either(found, lambda: test), tests, False)


def _is_bool(value: Any) -> bool:
    return isinstance(value, Value) and value.type.kind == "bool"


def _checked(value: Any, name: str) -> Any:
    if isinstance(value, Unmerged):
        raise formula_error(f"{name} {value.reason}")
    return value
