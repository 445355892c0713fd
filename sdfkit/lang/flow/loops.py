"""Traces `for` and `while`. A loop is unrolled until a symbolic value decides when it ends."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sized
from functools import reduce
from itertools import repeat
from operator import or_
from typing import Any, NoReturn

from .. import build
from ..errors import MAX_WHILE_ITERATIONS, formula_error, users_line
from ..graph import ExprNode, make_loop, next_serial, reachable, variable
from ..inputs import Param
from ..opcodes import CALL, CONSTANT, LOOP, VARIABLE
from ..types import FLOAT, INT
from ..value import Value, as_value
from .blocks import Activation, OpenBlock
from .choice import (
    ANY,
    Unmerged,
    leaf_node,
    leaves_of,
    map_leaves,
    negated,
    new_start,
    pair_leaves,
    zero,
)
from .outcomes import (
    FLAG_NAMES,
    MISSING,
    RESULT,
    Exit,
    Jump,
    Outcomes,
    Side,
    Variables,
    followed,
    redirected,
    settled,
)

MAX_UNROLLED_ITERATIONS = 100_000  # of a `while` with a plain test, which add to the graph
_MAX_ITERATOR_ITEMS = 10_000  # that are unrolled after a symbolic `break` or `return`
_LEAVING = tuple(FLAG_NAMES)
_DEAD = Unmerged("is not kept after its loop, as no later line names it")

Tracing = Generator[Any, None, Outcomes]  # it yields the loop's item for each run of the body


class SymbolicRange:
    """`range`, with bounds that may be symbolic."""

    def __init__(self, *bounds: Any) -> None:
        if not 1 <= len(bounds) <= 3:
            raise formula_error(f"range takes 1 to 3 arguments, not {len(bounds)}")
        start, stop, step = (0, *bounds, 1) if len(bounds) == 1 else (*bounds, 1)[:3]
        self.start, self.stop, self.step = map(_bound, (start, stop, step))
        if _is(self.step, 0):
            raise formula_error("the step of a range must not be 0")

    def count(self) -> ExprNode:
        span = self.stop if _is(self.start, 0) else self.stop - self.start
        return build.as_node(span if _is(self.step, 1) else -(-span // self.step), "int")

    def item(self, counter: Value) -> Value:
        offset = counter if _is(self.step, 1) else counter * self.step
        return offset if _is(self.start, 0) else self.start + offset

    def __reversed__(self) -> "SymbolicRange":
        return SymbolicRange(self.item(Value(self.count()) - 1), self.start - self.step, -self.step)

    def __iter__(self) -> NoReturn:
        raise formula_error("a symbolic range works only in a statement `for i in range(...)`")


def _bound(bound: Any) -> Any:
    if not isinstance(bound, Value):
        return range(bound).stop
    if bound.type == FLOAT:
        why = (
            ", and a Param is a float even if its default is whole"
            if isinstance(bound, Param)
            else ""
        )
        raise formula_error(f"a bound of a range must be of type int{why}. Write range(int(...))")
    return Value(build.as_index(bound, "a bound of a range"))


def _is(bound: Any, number: int) -> bool:
    return isinstance(bound, int) and bound == number


class LoopStatement:
    """One run of a loop. Iterating over it gives the item for each time that the body is traced.

    `items` is None for a `while`. The loop sets the variables in `assigned`. Those in `read_later`
    may be read after it, and those in `read_again` by its own next run, in an outer loop.
    """

    def __init__(
        self,
        activation: Activation,
        items: Iterable[Any] | None,
        assigned: tuple[str, ...],
        read_later: tuple[str, ...],
        read_again: tuple[str, ...],
        has_else: bool,
    ) -> None:
        self._activation, self._items = activation, items
        self._assigned, self._has_else = assigned, has_else
        self._read_later = {*read_later, *activation.lasting}
        self._read_again = read_again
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
        unrolled = 0
        for index, item in rest:
            before, serial = activation.variables() if can_roll else {}, next_serial()
            with activation.block() as block:
                yield item
            unrolled += items is None and next_serial() > serial + 1
            if unrolled > MAX_UNROLLED_ITERATIONS:
                raise formula_error(
                    f"this `while` has not ended after {MAX_UNROLLED_ITERATIONS:,} iterations, "
                    "which is the limit for one whose test is not symbolic"
                )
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
        for index, item in enumerate(items if Jump.NEXT in outcomes else ()):
            if index == _MAX_ITERATOR_ITEMS and not isinstance(self._items, Sized):
                raise formula_error(
                    f"this iterator has not ended after {_MAX_ITERATOR_ITEMS:,} items, and a "
                    "symbolic condition cannot end it. Write a `while`, or `for` over a range"
                )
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
        self._read_later |= {
            name for name in self._read_again if not isinstance(before.get(name, MISSING), Unmerged)
        }
        activation.unset_in_loops |= {*self._assigned} - before.keys()
        while True:
            # The test runs once more than the body does, and may read a table at the counter.
            counter = ExprNode(VARIABLE, INT, (), None if known_count is None else known_count + 1)
            state: Variables = {key: _variables_like(value, key) for key, value in initial.items()}
            activation.restore(start := before | state)
            with activation.block(start) as block:
                yield bounds.item(Value(counter)) if bounds else None
            if self._has_failed:
                activation.jump = None
                return {}
            stops, outcomes = self._split(block, start, counter)
            after = self._after_iteration(outcomes, start)
            widened = _widened(initial, start, after)
            if _layout(widened) == _layout(initial):
                break
            initial = widened
        # No iteration reads what is first set inside the loop, so its initial value is of no use.
        for key in [key for key in after if key not in start]:
            initial[key] = _zeros_like(after[key])
            state[key] = _variables_like(initial[key], key)
        ends = [outcomes[jump].variables for jump in outcomes if self._goes_on_after(jump, bounds)]
        if stops or (bounds and (known_count or 0) < 1):
            ends.append(start)
        stops += [state[jump] for jump in _LEAVING if jump in state]
        final = _loop_node(count, counter, stops, initial, state, after, is_while=not bounds)
        final |= dict.fromkeys((final.keys() & activation.own) - self._read_later, _DEAD)
        return self._after_loop(before | final, ends, outcomes)

    def _split(
        self, block: OpenBlock, start: Variables, counter: ExprNode
    ) -> tuple[list[Value], Outcomes]:
        """The tests of the exits that come before any change, and the outcomes of the rest.

        Such exits need no state. All their tests run, also once the loop is done, so a test that
        may not end qualifies only as the one exit of a `while`.
        """
        stops: list[Value] = []
        is_done = self._activation.jump in _LEAVING
        while block.guards and block.guards[0].jump is Jump.NEXT:
            outcomes = block.guards[0].outcomes
            jump, *more = outcomes.keys() - {Jump.NEXT}
            is_plain = jump is Jump.END or (jump is Jump.BREAK and not self._has_else)
            is_sole = self._items is None and len(block.guards) == 1 and not (stops or is_done)
            test, left = outcomes[jump]
            if (
                more
                or not is_plain
                or any(left.get(key) is not start.get(key) for key in self._read_later)
                or (not is_sole and _has_while(_computed_after(counter, test.node)))
            ):
                break
            stops.append(test)
            del block.guards[0]
        return stops, redirected(self._activation.outcomes(block), Jump.CONTINUE, Jump.NEXT)

    def _after_iteration(self, outcomes: Outcomes, start: Variables) -> Variables:
        """The variables after an iteration, with a flag for each way of leaving the loop."""
        needed: dict[Jump, Variables] = {}
        for jump, (_, variables) in outcomes.items():
            later = [*self._activation.lasting, RESULT] if jump is Jump.RETURN else self._read_later
            needed[jump] = {
                **{key: MISSING for key in start if key in later or jump is Jump.NEXT},
                **{key: key is jump for key in outcomes if key in _LEAVING},
            }
            for key, value in variables.items():
                is_set = key is RESULT or not isinstance(value, Unmerged)
                if key in needed[jump] or (key in later and is_set):
                    needed[jump][key] = value
        unread = {key: ANY for each in needed.values() for key in each}
        flagged = {jump: Exit(outcomes[jump].is_taken, unread | needed[jump]) for jump in needed}
        for jump in filter(outcomes.__contains__, _LEAVING):
            flagged = redirected(flagged, jump, Jump.NEXT)
        return flagged[Jump.NEXT].variables

    def _goes_on_after(self, jump: Jump, bounds: SymbolicRange | None) -> bool:
        """Whether the loop's `else`, or the next statement, can follow an iteration's jump."""
        is_break = jump is Jump.BREAK and not self._has_else
        return is_break or jump is Jump.END or (jump is Jump.NEXT and bool(bounds))

    def _after_loop(self, final: Variables, ends: list[Variables], last: Outcomes) -> Outcomes:
        """`ends` has the variables at each plain exit, and `last` an iteration's outcomes."""

        def set_in(*exits: Variables) -> Variables:
            variables = {}
            for name in filter(final.__contains__, self._activation.cells):
                reasons = (each.get(name, MISSING) for each in exits)
                unset = (each for each in reasons if isinstance(each, Unmerged))
                variables[name] = next(unset, final[name])
            return variables

        outcomes = {}
        if Jump.RETURN in last:
            lasting = {key: final[key] for key in last[Jump.RETURN].variables}
            outcomes[Jump.RETURN] = Exit(final[Jump.RETURN], lasting)
        if Jump.BREAK in last and self._has_else:
            outcomes[Jump.BREAK] = Exit(final[Jump.BREAK], set_in(last[Jump.BREAK].variables))
        if ends or not outcomes:
            others = [each.is_taken for each in outcomes.values()]
            is_taken = negated(reduce(or_, others)) if others else True
            outcomes[Jump.NEXT] = Exit(is_taken, set_in(*ends))
        return settled(outcomes)


def _widened(initial: Variables, start: Variables, after: Variables) -> Variables:
    """The initial state, with all that an iteration changes, in types that can hold that."""

    def lone(side: int, tree: Any) -> Any:
        return _zeros_like(tree) if side else tree

    widened = dict(initial)
    for key in filter(after.__contains__, start):
        if key in initial or after[key] is not start[key]:
            first = initial[key] if key in initial else _symbolic(start[key])
            widened[key] = pair_leaves(lambda node, _: Value(node), lone, first, after[key])
    return widened


def _computed_after(first: ExprNode, result: ExprNode) -> list[ExprNode]:
    nodes = reachable([result], lambda node: node.serial < first.serial)
    return [node for node in nodes if node.serial > first.serial]


def _has_while(nodes: Iterable[ExprNode]) -> bool:
    return any(
        (node.op is LOOP and (node.loop.is_while or _has_while(node.loop.graph.nodes)))
        or (node.op is CALL and _has_while(node.routine.graph.nodes))
        for node in nodes
    )


def _loop_node(
    count: ExprNode,
    counter: ExprNode,
    stops: list[Value],
    initial: Variables,
    state: Variables,
    after: Variables,
    *,
    is_while: bool,
) -> Variables:
    """The final state. `state` has the variables from which an iteration computed `after`."""
    firsts = dict(zip(_nodes(state), _nodes(initial), strict=True))
    updates: dict[ExprNode, ExprNode] = {}

    def update(old: ExprNode, new: ExprNode) -> Value:
        updates[old] = new
        return Value(new)

    for key, value in state.items():
        pair_leaves(update, lambda _, tree: tree, value, after.get(key, value))
    stop = reduce(or_, stops).node if stops else build.as_node(False)
    finals = make_loop(
        count,
        list(firsts.values()),
        [counter, *firsts],
        [stop, *(updates.get(old, old) for old in firsts)],
        is_while=is_while,
        source=users_line(),
    )
    final_of = dict(zip(firsts, finals, strict=True))
    return _map_values(lambda value: Value(final_of[value.node]), state)


def _map_values(change: Callable[[Value], Any], tree: Any) -> Any:
    return map_leaves(lambda leaf: change(leaf) if isinstance(leaf, Value) else leaf, tree)


def _nodes(tree: Any) -> list[ExprNode]:
    return [leaf.node for leaf in leaves_of(tree) if isinstance(leaf, Value)]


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
    name = FLAG_NAMES[key] if isinstance(key, Jump) else key.removeprefix("the ")
    return _map_values(lambda value: Value(variable(value.type, name)), tree)
