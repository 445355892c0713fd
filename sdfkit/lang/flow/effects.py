"""Refuses to change a Python object under a symbolic condition.

Both sides of such a condition are traced, and a symbolic loop's body is traced once. So the change
would happen whatever the condition, and once for all iterations. What was made there may change.
"""

import gc
import threading
from collections.abc import Iterable
from types import FunctionType, ModuleType

from ..errors import formula_error
from ..graph import NodeRef

_CHANGING_METHODS = frozenset(
    """add append appendleft clear discard extend extendleft fill insert pop popitem popleft remove
    reverse rotate setdefault sort update""".split()
)
_CONTAINERS = ("list", "dict", "set", "deque", "ndarray", "defaultdict", "OrderedDict")
_RANDOM_MODULES = ("random", "numpy.random")


class _OpenRegions(threading.local):
    def __init__(self) -> None:
        self.roots: list[object] = []  # for each, what its code could reach when it began


regions = _OpenRegions()


def changed_by(function: object) -> object | None:
    """The object that a call is known to change: a container or a random generator."""
    owner = getattr(function, "__self__", None)
    if type(owner).__name__ in _CONTAINERS:
        return owner if getattr(function, "__name__", "") in _CHANGING_METHODS else None
    return owner if type(owner).__module__.startswith(_RANDOM_MODULES) else None


def check_change(thing: object, also_older: object) -> None:
    if not regions.roots:
        return
    is_random = type(thing).__module__.startswith(_RANDOM_MODULES)
    if is_random or _reaches([regions.roots, also_older], thing):
        advice = (
            "Write sk.hash_uint, or draw the numbers first" if is_random else "Assign a new value"
        )
        raise formula_error(
            f"a {type(thing).__name__} cannot change under a symbolic condition or in a symbolic "
            f"loop, whose Python runs only once. {advice}"
        )


def _reaches(roots: Iterable[object], thing: object) -> bool:
    pending, seen = list(roots), set[int]()
    while pending:
        each = pending.pop()
        if each is thing:
            return True
        if id(each) not in seen and not isinstance(
            each, NodeRef | ModuleType | FunctionType | type
        ):
            seen.add(id(each))
            pending += gc.get_referents(each)
    return False
