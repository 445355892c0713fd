"""Assignment to a part of a variable, as in `p.xz = q` or `points[0].y -= 1`.

A vector or a matrix never changes, whether it is symbolic or an array. The variable gets a new one,
so its copies keep the old, as in GLSL.
"""

import operator
from collections.abc import Callable, Sequence
from operator import getitem, setitem
from typing import Any, NamedTuple

import numpy as np

from .. import build
from ..errors import formula_error
from ..opcodes import CONSTANT
from ..types import vector
from ..value import Value, as_value, is_symbolic
from .outer import copied, is_outer, is_vector_or_matrix

_NUMBERS = (int, float, np.number)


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


def is_value(thing: object) -> bool:
    """Whether a change to it makes a new one. That also spares any outer array of numbers."""
    if isinstance(thing, Value) or is_vector_or_matrix(thing):
        return True
    if isinstance(thing, list) and 2 <= len(thing) <= 4:
        return all(isinstance(each, _NUMBERS) for each in thing) and is_outer(thing)
    return isinstance(thing, np.ndarray) and is_outer(thing)


def updated(old: Any, name: str, operand: Any, check_change: Callable[[object], None]) -> Any:
    """The result of `old += operand`, or of the like with the operator of this name."""
    if is_value(old):
        is_mixed = is_symbolic(operand) and _can_be_symbolic(old)
        return getattr(operator, f"__{name}__")(as_value(old) if is_mixed else old, operand)
    if hasattr(old, f"__i{name}__"):
        check_change(old)
    return getattr(operator, f"__i{name}__")(old, operand)


class AssignmentTarget:
    """The place at the end of a route. `rebind` gives the root's variable a new value."""

    def __init__(
        self,
        root: Any,
        route: AccessPath,
        rebind: Callable[[Any], None],
        check_change: Callable[[object], None],
    ) -> None:
        self._root, self._steps = root, _steps(route)
        self._rebind, self._check_change = rebind, check_change

    def updater(self, name: str) -> Callable[[Any], None]:
        """For `+=` and the like, which read the place before they compute their operand."""
        old = _parts(self._root, self._steps)[-1]
        return lambda operand: self._assign(updated(old, name, operand, self._check_change))

    def _assign(self, new: Any) -> None:
        owner, steps = self._root, self._steps
        if is_value(owner):
            self._rebind(_with_part(owner, steps, new))
            return
        for depth, step in enumerate(steps[:-1], 1):
            if is_value(part := step.get(owner, step.key)):
                self._store(owner, step, _with_part(part, steps[depth:], new))
                return
            owner = part
        self._store(owner, steps[-1], new)

    value = property(fset=_assign)

    def _store(self, owner: Any, step: _Step, new: Any) -> None:
        self._check_change(owner)
        if _is_lasting_change(owner, step, new) and is_outer(owner):
            place = f".{step.key}" if step.get is getattr else f"[{step.key!r}]"
            raise formula_error(
                f"only a function's own variable can be changed, and {place} belongs to a "
                f"{type(owner).__name__} outside the formula. Copy it to a variable first"
            )
        step.set(owner, step.key, new)


def _is_lasting_change(owner: Any, step: _Step, new: Any) -> bool:
    """Whether the next trace would compute with it. A cache, a flag or a tally does no harm."""
    if step.get is getattr:
        old = getattr(owner, step.key, None)
        if isinstance(new, Value) and new.node.varies:
            return True
    else:
        has_item = isinstance(owner, list) or (isinstance(owner, dict) and step.key in owner)
        old = owner[step.key] if has_item else None
        if type(old) is type(new) is int:
            return False
    is_number = isinstance(old, _NUMBERS) and not isinstance(old, bool)
    return is_number or isinstance(old, Value | np.ndarray) or is_vector_or_matrix(old)


def _parts(root: Any, steps: Sequence[_Step]) -> list[Any]:
    """The root, and what each step leads to. A symbolic index makes an array symbolic."""
    parts = [root]
    for step in steps:
        if is_symbolic(step.key) and _can_be_symbolic(parts[-1]):
            parts[-1] = as_value(parts[-1])
        parts.append(step.get(parts[-1], step.key))
    return parts


def _can_be_symbolic(thing: Any) -> bool:
    """PyGLM's matrices and quaternions cannot, as their indices would change their meaning."""
    if isinstance(thing, np.ndarray):
        return is_vector_or_matrix(thing)
    return is_vector_or_matrix(thing) and "vec" in type(thing).__name__.lower()


def _with_part(whole: Any, steps: Sequence[_Step], new: Any) -> Any:
    """A new value like `whole`, with `new` at the end of these steps."""
    if _can_be_symbolic(whole) and any(map(is_symbolic, [new, *(each.key for each in steps)])):
        whole = as_value(whole)
    elif isinstance(whole, np.ndarray) and is_vector_or_matrix(whole):
        whole = whole.astype(np.result_type(whole, np.asarray(new)))  # integers may get a float
    elif not isinstance(whole, Value):
        whole = copied(whole)
    parts = _parts(whole, steps[:-1])
    for owner, step in zip(reversed(parts), reversed(steps), strict=True):
        if isinstance(owner, Value):
            new = _replaced(owner, step.get(owner, step.key), new, step)
            continue
        if not (step.get is getattr and step.key == "T" and owner is not parts[-1]):
            step.set(owner, step.key, new)  # a transpose is a view, and needs no writing back
        new = owner
    return new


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
