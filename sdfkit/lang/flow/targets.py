"""Assignment to a part of a variable, as in `p.xz = q` or `points[0].y -= 1`.

A symbolic value never changes. The variable gets a new one, so its copies keep the old, as in GLSL.
"""

from collections.abc import Callable
from functools import reduce
from operator import getitem, setitem
from typing import Any, NamedTuple

from .. import build
from ..errors import formula_error
from ..opcodes import CONSTANT
from ..types import vector
from ..value import Value


class _Step(NamedTuple):
    get: Callable[[Any, Any], Any]
    set: Callable[[Any, Any, Any], None]
    key: Any


class AccessPath:
    """Records the attributes and items that are taken from it."""

    def __init__(self, *steps: _Step) -> None:
        object.__setattr__(self, "steps", steps)

    def __getattribute__(self, name: str) -> "AccessPath":
        return AccessPath(*_steps(self), _Step(getattr, setattr, name))

    def __getitem__(self, key: Any) -> "AccessPath":
        return AccessPath(*_steps(self), _Step(getitem, setitem, key))


def _steps(route: AccessPath) -> tuple[_Step, ...]:
    return object.__getattribute__(route, "steps")


class AssignmentTarget:
    """The place at the end of a route. `rebind` gives the root's variable a new value."""

    def __init__(
        self,
        root: Any,
        route: AccessPath,
        rebind: Callable[[Value], None],
        check_change: Callable[[object], None],
    ) -> None:
        self._root, self._steps = root, _steps(route)
        self._rebind, self._check_change = rebind, check_change

    @property
    def value(self) -> Any:
        return self._part(len(self._steps))

    @value.setter
    def value(self, new: Any) -> None:
        for depth, step in reversed(list(enumerate(self._steps))):
            owner = self._part(depth)
            if not isinstance(owner, Value):
                self._check_change(owner)
                step.set(owner, step.key, new)
                return
            new = _replaced(owner, step.get(owner, step.key), new, step)
        self._rebind(new)

    def _part(self, depth: int) -> Any:
        return reduce(
            lambda owner, step: step.get(owner, step.key), self._steps[:depth], self._root
        )


def _replaced(whole: Value, part: Value, new: Any, step: _Step) -> Value:
    """`whole`, with `new` in place of the components that `part` took from it."""
    type = whole.type
    if type.rows:
        raise formula_error("a table cannot be changed")
    numbered = Value(build.constant(type._replace(kind="int"), range(type.size)))
    places = step.get(numbered, step.key).node
    scalars = build.components(whole.node)
    news = build.components(build.coerce(new, part.type, f"a part of a {type}"))
    if places.op is CONSTANT and len(set(places.numbers)) < len(news):
        raise formula_error(f"cannot assign to .{step.key}, which names a component twice")
    for place, node in zip(build.components(places), news, strict=True):
        if place.op is CONSTANT:
            scalars[int(place.numbers[0])] = node
        else:
            here = (Value(place) == k for k in range(type.size))
            scalars = [
                build.select(is_here, node, old) for is_here, old in zip(here, scalars, strict=True)
            ]
    if type.is_matrix:
        size = type.shape[0]
        columns = [build.construct(vector(size), scalars[k::size]) for k in range(size)]
        return Value(build.from_columns(columns))
    return Value(build.construct(type, scalars))
