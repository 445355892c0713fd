"""Refuses to change a Python object under a symbolic condition.

Both sides of such a condition are traced, and a symbolic loop's body is traced once. So the change
would happen whatever the condition, and once for all iterations. What was made there may change.
"""

import gc
import threading
from collections.abc import Callable, Iterable, Iterator
from types import CellType, FunctionType, GeneratorType, ModuleType
from typing import TYPE_CHECKING

from ..errors import formula_error
from ..graph import NodeRef

if TYPE_CHECKING:
    from .blocks import Activation

_CHANGING_METHODS = frozenset(
    """add append appendleft clear discard extend extendleft fill insert pop popitem popleft remove
    reverse rotate setdefault sort update""".split()
)
_CONTAINERS = ("list", "dict", "set", "deque", "ndarray", "defaultdict", "OrderedDict")
_RANDOM_MODULES = ("random", "numpy.random")


class _OpenRegions(threading.local):
    def __init__(self) -> None:
        # For each, the call that opened it, and what its code could reach when it began.
        self.open: list[tuple[Activation, object]] = []
        self.calls: list[Activation] = []
        self.cut_short = 0  # how many an exception has ended


regions = _OpenRegions()


def changed_by(function: object) -> object | None:
    """The object that a call is known to change: a container or a random generator."""
    owner = getattr(function, "__self__", None)
    if type(owner).__name__ in _CONTAINERS:
        return owner if getattr(function, "__name__", "") in _CHANGING_METHODS else None
    return owner if type(owner).__module__.startswith(_RANDOM_MODULES) else None


def check_change(thing: object, also_older: object) -> None:
    if not regions.open:
        return
    is_random = type(thing).__module__.startswith(_RANDOM_MODULES)
    older = _reachable([*(older for _, older in regions.open), also_older], _is_data)
    if is_random or any(each is thing for each in older):
        if isinstance(thing, Iterator):
            raise _refusal("an iterator", "Index a sk.Table of its items by a counter")
        advice = (
            "Write sk.hash_uint, or draw the numbers first" if is_random else "Assign a new value"
        )
        raise _refusal(f"a {type(thing).__name__}", advice)


def check_assignment(name: str, cell: CellType | None) -> None:
    """For a global, which has no cell, or a nonlocal. Each open region has to merge it."""
    for opener, _ in regions.open:
        later = regions.calls[regions.calls.index(opener) :]
        known = [*opener.cells.values(), *(call.cells[key] for call in later for key in call.own)]
        if not any(each is cell for each in known):
            raise _refusal(f"the outer variable {name}", "Return its new value")


def _refusal(what: str, advice: str) -> Exception:
    return formula_error(
        f"{what} cannot change under a symbolic condition or in a symbolic loop, whose Python runs "
        f"only once. {advice}"
    )


def iterators_behind(iterator: object) -> list[object]:
    """An iterator, and those that it may take its own items from."""
    found = _reachable(
        [iterator], lambda each: isinstance(each, Iterator | tuple | list | CellType)
    )
    return [each for each in found if isinstance(each, Iterator)]


def _is_data(thing: object) -> bool:
    return not isinstance(thing, NodeRef | ModuleType | FunctionType | type)


def _reachable(roots: Iterable[object], is_followed: Callable[[object], bool]) -> Iterator[object]:
    pending, seen = list(roots), set[int]()
    while pending:
        each = pending.pop()
        if id(each) not in seen and is_followed(each):
            seen.add(id(each))
            yield each
            pending += gc.get_referents(each)
            if isinstance(each, GeneratorType) and each.gi_frame:
                pending += map(each.gi_frame.f_globals.get, each.gi_code.co_names)
