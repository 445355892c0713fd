"""Traces `for` and `while`. A loop is unrolled until a symbolic value decides when it ends."""

from collections.abc import Callable, Generator, Iterable, Iterator
from functools import reduce
from itertools import repeat
from math import nan
from operator import or_
from typing import Any, NoReturn

from .. import build
from ..errors import formula_error
from ..graph import ExprNode, make_loop, variable
from ..opcodes import CONSTANT, VARIABLE, Op
from ..types import INT
from ..value import Value, as_value, raw
from .blocks import Activation, Block
from .choice import Unmerged, leaf_node, map_leaves, negated, new_start, pair_leaves, zero
from .outcomes import RESULT, Exit, Jump, Outcomes, Side, Variables, followed, redirected

MAX_WHILE_ITERATIONS = 1_000_000
_LEAVING = (Jump.BREAK, Jump.END, Jump.RETURN)
_LIMIT = "the iterations"  # no variable can have this name

Tracing = Generator[Any, None, Outcomes]  # it yields the loop's item for each run of the body


class SymbolicRange:
    """`range`, with bounds that may be symbolic."""

    def __init__(self, *bounds: Any) -> None:
        if not 1 <= len(bounds) <= 3:
            raise formula_error(f"range takes 1 to 3 arguments, not {len(bounds)}")
        start, stop, step = (0, *bounds, 1) if len(bounds) == 1 else (*bounds, 1)[:3]
        self.start, self.stop, self.step = map(_bound, (start, stop, step))

    def count(self) -> ExprNode:
        span = self.stop if _is(self.start, 0) else self.stop - self.start
        return build.as_node(span if _is(self.step, 1) else -(-span // self.step), "int")

    def item(self, counter: Value) -> Value:
        offset = counter if _is(self.step, 1) else counter * self.step
        return offset if _is(self.start, 0) else self.start + offset

    def __iter__(self) -> NoReturn:
        raise formula_error("a symbolic range works only in a statement `for i in range(...)`")


def _bound(bound: Any) -> Any:
    if not isinstance(bound, Value):
        return range(bound).stop
    node = build.convert(bound.node, "int") if bound.type.kind == "uint" else bound.node
    return Value(build.coerce(node, INT, "a bound of a range"))


def _is(bound: Any, number: int) -> bool:
    return isinstance(bound, int) and bound == number


class LoopStatement:
    """One run of a loop. Iterating over it gives the item for each time that the body is traced.

    `items` is None for a `while`. The loop sets the variables in `assigned`, of which those in
    `read_later` may be read after it.
    """

    def __init__(
        self,
        activation: Activation,
        items: Iterable[Any] | None,
        assigned: tuple[str, ...],
        read_later: tuple[str, ...],
        has_else: bool,
    ) -> None:
        self._activation, self._items = activation, items
        self._assigned, self._read_later, self._has_else = assigned, read_later, has_else
        self._can_unroll = self._has_failed = False

    def __iter__(self) -> Iterator[Any]:
        if isinstance(self._items, SymbolicRange):
            outcomes = yield from self._rolled(self._items, self._activation.variables())
        else:
            outcomes = yield from self._unrolled()
        outcomes = redirected(outcomes, Jump.END, Jump.NEXT)
        after_break = Jump.SKIP_ELSE if self._has_else else Jump.NEXT
        if outcomes := redirected(outcomes, Jump.BREAK, after_break):
            self._activation.resume(outcomes)

    def recover(self) -> bool:
        """Whether an error in the body may only show that it needs a plain counter."""
        self._has_failed = self._can_unroll
        return self._has_failed

    def _unrolled(self) -> Tracing:
        """Gives no outcomes if the loop was plain Python, and has left everything in place."""
        activation, items = self._activation, self._items
        can_roll = items is None or isinstance(items, range)
        rest = enumerate(repeat(None) if items is None else items)
        for index, item in rest:
            before = activation.variables() if can_roll else {}
            with activation.block() as block:
                yield item
            if block.guards:
                outcomes = redirected(activation.outcomes(block), Jump.CONTINUE, Jump.NEXT)
                if len(outcomes) > 1 and items is None:
                    return (yield from self._rolled(None, before))
                if len(outcomes) > 1:
                    if isinstance(items, range):
                        self._can_unroll, left = True, items[index:]
                        bounds = SymbolicRange(left.start, left.stop, left.step)
                        if rolled := (yield from self._rolled(bounds, before)):
                            return rolled
                        self._can_unroll = False
                    return (yield from self._unrolled_after(outcomes, (each for _, each in rest)))
                activation.resume(outcomes)
            jump, activation.jump = activation.jump, None
            if jump in _LEAVING:
                is_skipping = jump is Jump.BREAK and self._has_else
                activation.jump = (
                    Jump.SKIP_ELSE if is_skipping else jump if jump is Jump.RETURN else None
                )
                break
        return {}

    def _unrolled_after(self, outcomes: Outcomes, items: Iterable[Any]) -> Tracing:
        """Each further iteration is for the paths that are still in the loop."""
        activation = self._activation
        for item in items if Jump.NEXT in outcomes else ():
            start = new_start()
            activation.restore(outcomes[Jump.NEXT].variables)
            with activation.block(outcomes) as block:
                yield item
            own = redirected(activation.outcomes(block), Jump.CONTINUE, Jump.NEXT)
            outcomes = followed(outcomes, Jump.NEXT, Side(start, own))
            if Jump.NEXT not in outcomes:
                break
        return outcomes

    def _rolled(self, bounds: SymbolicRange | None, before: Variables) -> Tracing:
        """Makes a loop node. The body is traced again until the types of its state are stable."""
        activation = self._activation
        count = bounds.count() if bounds else build.constant(INT, [MAX_WHILE_ITERATIONS])
        known_count = int(count.numbers[0]) if count.op is CONSTANT else None
        initial: Variables = {
            name: _symbolic(before[name]) for name in self._assigned if name in before
        }
        while True:
            counter = ExprNode(VARIABLE, INT, (), known_count)
            state: Variables = {key: _variables_like(value, key) for key, value in initial.items()}
            activation.restore(start := before | state)
            with activation.block(start) as block:
                yield bounds.item(Value(counter)) if bounds else None
            if self._has_failed:
                activation.jump = None
                return {}
            stops = self._leading_exits(block, start)
            after = self._after_iteration(activation.outcomes(block), start)
            widened = self._widened(initial, start, after)
            if _layout(widened) == _layout(initial):
                break
            initial = widened
        stops += [state[jump] for jump in _LEAVING if jump in state]
        if bounds:
            final = _loop_node(count, counter, stops, initial, state, after)
        else:
            final = _limited_loop_node(count, counter, stops, initial, state, after)
        can_end = bool(bounds) or len(stops) > (Jump.RETURN in state)
        return self._after_loop(before | final, can_end)

    def _leading_exits(self, block: Block, start: Variables) -> list[Value]:
        """Takes out the exits that come before any change. They need no state, only a test."""
        stops = []
        while block.guards and block.guards[0].jump is Jump.NEXT:
            outcomes = block.guards[0].outcomes
            jump, *more = outcomes.keys() - {Jump.NEXT}
            is_plain = jump is Jump.END or (jump is Jump.BREAK and not self._has_else)
            left = outcomes[jump].variables
            if (
                more
                or not is_plain
                or any(left.get(k) is not start.get(k) for k in self._read_later)
            ):
                break
            stops.append(outcomes[jump].is_taken)
            del block.guards[0]
        return stops

    def _after_iteration(self, outcomes: Outcomes, start: Variables) -> Variables:
        """The variables after an iteration, with a flag for each way of leaving the loop."""
        unset: Variables = {jump: False for jump in _LEAVING if jump in outcomes}
        for each in outcomes.values():
            for name in each.variables.keys() & {*self._read_later, RESULT} - start.keys():
                unset[name] = _zeros_like(each.variables[name])
        kept = {name: value for name, value in start.items() if name in self._read_later}
        flagged = {}
        for jump, (is_taken, variables) in outcomes.items():
            if jump in _LEAVING:  # what is dead after the loop need not be kept up
                variables = {
                    key: variables[key] for key in variables if key in {*kept, *unset, RESULT}
                }
                variables[jump] = True
            flagged[jump] = Exit(is_taken, start | unset | variables)
        for jump in outcomes.keys() - {Jump.NEXT}:
            flagged = redirected(flagged, jump, Jump.NEXT)
        return flagged[Jump.NEXT].variables

    def _widened(self, initial: Variables, start: Variables, after: Variables) -> Variables:
        """The initial state, with all that an iteration changes, in types that can hold that."""
        widened = dict(initial)
        for key, value in after.items():
            if key in initial or (key in start and value is not start[key]):
                first = initial[key] if key in initial else _symbolic(start[key])
                widened[key] = pair_leaves(lambda node, _: Value(node), first, value)
            elif key not in start and key in (*self._read_later, RESULT, *_LEAVING):
                widened[key] = _zeros_like(value)
        return widened

    def _after_loop(self, final: Variables, can_end: bool) -> Outcomes:
        outcomes = {}
        if Jump.RETURN in final:
            outcomes[Jump.RETURN] = Exit(final[Jump.RETURN], {RESULT: final[RESULT]})
        if not can_end and outcomes:
            return {Jump.RETURN: outcomes[Jump.RETURN]._replace(is_taken=True)}
        variables = {name: final[name] for name in final if name in self._activation.cells}
        if Jump.BREAK in final and self._has_else:
            outcomes[Jump.BREAK] = Exit(final[Jump.BREAK], variables)
        others = [each.is_taken for each in outcomes.values()]
        return outcomes | {
            Jump.NEXT: Exit(negated(reduce(or_, others)) if others else True, variables)
        }


def _loop_node(
    count: ExprNode,
    counter: ExprNode,
    stops: list[Value],
    initial: Variables,
    state: Variables,
    after: Variables,
) -> Variables:
    """The final state. `state` has the variables from which an iteration computed `after`."""
    firsts = dict(zip(_nodes(state), _nodes(initial), strict=True))
    updates: dict[ExprNode, ExprNode] = {}

    def update(old: ExprNode, new: ExprNode) -> Value:
        updates[old] = new
        return Value(new)

    for key, value in state.items():
        pair_leaves(update, value, after.get(key, value))
    stop = reduce(or_, stops).node if stops else build.as_node(False)
    finals = make_loop(
        count,
        list(firsts.values()),
        [counter, *firsts],
        [stop, *(updates.get(old, old) for old in firsts)],
    )
    final_of = dict(zip(firsts, finals, strict=True))
    return _map_values(lambda value: Value(final_of[value.node]), state)


def _limited_loop_node(
    limit: ExprNode,
    counter: ExprNode,
    stops: list[Value],
    initial: Variables,
    state: Variables,
    after: Variables,
) -> Variables:
    """Like `_loop_node`, but its floats are NaN if it has met its limit."""
    final = _loop_node(
        limit,
        counter,
        stops,
        initial | {_LIMIT: Value(zero(INT))},
        state | {_LIMIT: Value(variable(INT, "iterations"))},
        after | {_LIMIT: Value(counter) + 1},
    )
    poison = Value(build.select(raw(Op.LESS, final.pop(_LIMIT), limit), 1.0, nan))
    return _map_values(lambda each: each * poison if each.type.kind == "float" else each, final)


def _map_values(change: Callable[[Value], Any], tree: Any) -> Any:
    return map_leaves(lambda leaf: change(leaf) if isinstance(leaf, Value) else leaf, tree)


def _nodes(tree: Any) -> list[ExprNode]:
    found: list[ExprNode] = []
    _map_values(lambda value: found.append(value.node), tree)
    return found


def _layout(state: Variables) -> list[object]:
    return [(key, type(each), [node.type for node in _nodes(each)]) for key, each in state.items()]


def _symbolic(tree: Any) -> Any:
    """The same, with symbolic values for numbers. It is unmerged if a loop cannot carry it."""
    try:
        tree = map_leaves(lambda leaf: as_value(leaf_node(leaf)), tree)
    except TypeError:
        return Unmerged("changes in a symbolic loop, but is an array")
    if any(node.type.rows for node in _nodes(tree)):
        return Unmerged("changes in a symbolic loop, but is a table")
    return tree


def _zeros_like(tree: Any) -> Any:
    return _map_values(lambda value: Value(zero(value.type)), _symbolic(tree))


def _variables_like(tree: Any, key: str | Jump) -> Any:
    name = f"has_{key.name.lower()}" if isinstance(key, Jump) else key.removeprefix("the ")
    return _map_values(lambda value: Value(variable(value.type, name)), tree)
