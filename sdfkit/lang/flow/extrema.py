"""Python's `min` and `max`, on symbolic values."""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np

from ..errors import formula_error
from ..opcodes import Op
from ..value import Value, raw
from .choice import Choice, Unmerged, as_condition, leaves_of


def extremum(
    function: Any, *args: Any, key: Callable[[Any], Any] | None = None, **rest: Any
) -> Any:
    """`function` is `min` or `max`. Vectors are compared by component, and tuples as in Python."""
    items = list(args[0] if len(args) == 1 else args)
    keys = list(map(key, items)) if key else items
    if not any(map(_has_symbols, keys)):
        if not items:
            return function(items, **rest)
        return items[function(range(len(items)), key=keys.__getitem__)]
    if not key and not all(isinstance(each, tuple | list) for each in items):
        return reduce(partial(raw, Op.MIN if function is min else Op.MAX), items)
    best_key, best = keys[0], items[0]
    for new_key, new in zip(keys[1:], items[1:], strict=True):
        wins = _is_less(new_key, best_key) if function is min else _is_less(best_key, new_key)
        if not isinstance(wins, Value):
            best_key, best = (new_key, new) if wins else (best_key, best)
            continue
        choice = Choice(wins, None, None)
        best = choice.either(new, best)
        best_key = choice.either(new_key, best_key) if key else best
        choice.finish()
        for each in best, best_key:
            if isinstance(each, Unmerged):
                raise formula_error(f"the result of {function.__name__} {each.reason}")
    return best


def _has_symbols(tree: Any) -> bool:
    return any(isinstance(each, Value) for each in leaves_of(tree))


def _is_less(a: Any, b: Any) -> Any:
    """Tuples are ordered by their first parts that differ. A vector breaks no tie."""
    if not isinstance(a, tuple | list):
        less = a < b
        return as_condition(less) if isinstance(less, Value) else bool(less)
    if not (a and b):
        return len(a) < len(b)
    less = _is_less(a[0], b[0])
    if any(map(_has_no_order, (*a[1:2], *b[1:2]))):
        return less
    later, greater = _is_less(a[1:], b[1:]), _is_less(b[0], a[0])
    if later is False:
        return less
    return less | (later & (~greater if isinstance(greater, Value) else not greater))


def _has_no_order(part: Any) -> bool:
    if isinstance(part, Value):
        return bool(part.type.shape)
    return not isinstance(part, int | float | np.number | tuple | list)
