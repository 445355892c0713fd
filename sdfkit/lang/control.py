"""`loop` and `branch`: control flow that stays in the graph, where Python's would be unrolled."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from . import build
from .aliases import FloatLike, VectorLike
from .errors import formula_error
from .graph import ExprNode, make_loop, variable
from .opcodes import CONSTANT, VARIABLE
from .scope import run_body
from .types import BOOL, INT
from .value import Value


def loop(
    count: FloatLike,
    body: Callable[..., Any],
    *initial: VectorLike,
    until: Callable[..., Any] | None = None,
) -> Any:
    """Runs `state = body(i, *state)` for i from 0 up to `count`, and returns the final state.

    `until(*state)` is tested before each iteration, and ends the loop early. With one initial value
    the state is that value, and with several it is a tuple.
    """
    if not initial:
        raise formula_error("a loop needs an initial state: sk.loop(count, body, 0.0)")
    trip_count = build.coerce(
        build.convert(build.as_node(count, "int"), "int"), INT, "a loop's count"
    )
    first = [build.as_node(each) for each in initial]
    names = [*inspect.signature(body).parameters, *["state"] * (len(first) + 1)]
    # A counter that is known to stay within a table can index it without a clamp.
    known_count = int(trip_count.numbers[0]) if trip_count.op is CONSTANT else None
    counter = ExprNode(VARIABLE, INT, (), known_count, names[0])
    state = [Value(variable(node.type, name)) for node, name in zip(first, names[1:], strict=False)]
    stop = build.coerce(run_body(until, state, {}) if until else False, BOOL, "the result of until")
    next_state = _next_state(run_body(body, [Value(counter), *state], {}), first)
    variables = [counter, *(value.node for value in state)]
    return _unpacked(make_loop(trip_count, first, variables, [stop, *next_state]))


def branch(condition: bool | Value, compute: Callable[[], Any], *otherwise: VectorLike) -> Any:
    """`compute()` where `condition` holds, else `otherwise`.

    Unlike `where`, it skips `compute` where the condition fails. `otherwise` may be a function too,
    which is skipped where the condition holds.
    """
    if len(otherwise) == 1 and callable(otherwise[0]):
        return _either(condition, compute, otherwise[0])
    if not otherwise:
        raise formula_error("a branch needs a value for when the condition fails")
    trip_count = build.convert(build.coerce(condition, BOOL, "a branch's condition"), "int")
    first = [build.as_node(each) for each in otherwise]
    variables = [variable(INT), *(variable(node.type) for node in first)]
    results = [build.as_node(False), *_next_state(run_body(compute, [], {}), first)]
    return _unpacked(make_loop(trip_count, first, variables, results, is_branch=True))


def _either(
    condition: bool | Value, if_true: Callable[[], Any], if_false: Callable[[], Any]
) -> Any:
    """Two branches in a row. The second keeps the results of the first where that was taken."""
    holds = Value(build.coerce(condition, BOOL, "a branch's condition"))
    trip_count, counter = build.convert(holds.node, "int"), variable(INT)
    returned = run_body(if_true, [], {})
    parts = returned if isinstance(returned, tuple | list) else [returned]
    results = list(map(build.as_node, parts))
    zeros = [build.constant(each.type, [0] * each.type.size) for each in results]
    variables = [counter, *(variable(each.type) for each in results)]
    taken = make_loop(
        trip_count, zeros, variables, [build.as_node(False), *results], is_branch=True
    )
    return branch(~holds, if_false, *map(Value, taken))


def _next_state(returned: Any, first: Sequence[ExprNode]) -> list[ExprNode]:
    """What a body returned, as nodes of the same types as the initial state `first`."""
    parts = [returned] if len(first) == 1 else returned
    if not isinstance(parts, tuple | list) or len(parts) != len(first):
        raise formula_error(f"the body must return {len(first)} values, one for each initial value")
    return [
        build.coerce(part, node.type, "the new state, like the initial one,")
        for part, node in zip(parts, first, strict=True)
    ]


def _unpacked(final: Sequence[ExprNode]) -> Any:
    return Value(final[0]) if len(final) == 1 else tuple(map(Value, final))
