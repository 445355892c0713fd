"""Finds the objects that a body did not make, and that outlive its trace."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from ...support.source_text import nested_code
from ..errors import formula_error, is_library
from ..scope import running_scope

_ATOMS = frozenset({int, float, bool, str, bytes, type(None)})


def is_outer(thing: object) -> bool:
    """Whether the running body can reach it through its globals, closure, defaults or `self`."""
    if not (scope := running_scope()):
        return False
    if scope.outer is None:
        scope.outer = _reachable(scope.body)
    is_view = isinstance(thing, np.ndarray) and id(thing.base) in scope.outer
    return is_view or id(thing) in scope.outer or isinstance(thing, ModuleType)


def is_vector_or_matrix(thing: object) -> bool:
    """Whether it is one that Python can change in place: NumPy's, PyGLM's or pygame's."""
    if isinstance(thing, np.ndarray):
        shapes = (2,), (3,), (4,), (2, 2), (3, 3), (4, 4)
        return thing.shape in shapes and thing.dtype.kind in "biuf"
    is_foreign = type(thing).__module__.partition(".")[0] in ("glm", "pyglm", "pygame")
    return is_foreign and any(map(type(thing).__name__.lower().__contains__, ("vec", "mat", "qua")))


def copied(thing: Any) -> Any:
    """A column of PyGLM's refers to its matrix, even in a copy. A unary plus detaches it."""
    return thing.copy() if isinstance(thing, np.ndarray | list) else +thing


@contextmanager
def keeping_vectors(body: Callable[..., Any]) -> Iterator[None]:
    """For a body that cannot be rewritten. A change to an outer vector is undone and refused."""
    vectors = [each for each in _reachable(body).values() if is_vector_or_matrix(each)]
    originals = list(map(copied, vectors))
    try:
        yield
    finally:
        pairs = zip(vectors, originals, strict=True)
        changed = [pair for pair in pairs if not np.array_equal(*pair, equal_nan=True)]
        for vector, original in changed:
            for index, part in enumerate(original):
                vector[index] = part
    if changed:
        raise formula_error(
            f"{getattr(body, '__name__', body)} changes a vector from outside it in place, and "
            "cannot be rewritten to change a copy, as at Python's prompt or in exec. "
            "Write c = c * 2 for c *= 2, and sk.vec3(0, c.yz) for c.x = 0"
        )


def _reachable(body: Callable[..., Any]) -> dict[int, Any]:
    """By id. Of a module, only what the code names counts, so that the search stays small."""
    found: dict[int, Any] = {}
    pending: list[object] = [body]
    while pending:
        each = pending.pop()
        if type(each) in _ATOMS or id(each) in found:
            continue
        found[id(each)] = each
        if isinstance(each, FunctionType):
            pending += () if is_library(each.__globals__) else _used_by(each)
        elif isinstance(each, np.ndarray):
            pending.append(each.base)
        elif not isinstance(each, ModuleType):
            kind = each if isinstance(each, type) else type(each)
            if not str(kind.__module__).startswith("sdfkit."):
                pending += gc.get_referents(each)
    return found


def _used_by(function: FunctionType) -> list[object]:
    names = {name for code in nested_code(function.__code__) for name in code.co_names}
    used = [*map(function.__globals__.get, names), function.__defaults__, function.__kwdefaults__]
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # it is not bound
            used.append(cell.cell_contents)
    modules = set()
    for each in used:  # it grows, as in `package.module.name`
        if isinstance(each, ModuleType) and each not in modules:
            modules.add(each)
            used += map(vars(each).get, names)
    return used
