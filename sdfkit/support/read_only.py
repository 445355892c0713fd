"""Refuses writes that would change nothing: into copies of an object's state, or to stray names."""

from collections.abc import Callable
from typing import Any, ClassVar, NoReturn, TypeVar

import numpy as np
from numpy.typing import NDArray

K = TypeVar("K")
V = TypeVar("V")


def _refuse(self: object, *_: object, **__: object) -> NoReturn:
    raise TypeError("this is a read-only copy, so changing it would do nothing")


class ReadOnlyList(list[V]):
    append = extend = insert = remove = pop = clear = __setitem__ = __delitem__ = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


class ReadOnlyDict(dict[K, V]):
    update = setdefault = pop = popitem = clear = __setitem__ = __delitem__ = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


class GuardedAttributes:
    """Does the job of `__slots__` for a class that needs a `__dict__`, which `__init__` fills.

    A public name can be set if it has a setter, or is one of `_WRITABLE`. As with slots, a user's
    subclass may add names.
    """

    _WRITABLE: ClassVar[tuple[str, ...]] = ()

    def __setattr__(self, name: str, value: object) -> None:
        kind = type(self)
        is_free = name.startswith("_") or name in self._WRITABLE
        is_free |= isinstance(getattr(kind, name, None), property)
        if not is_free and kind.__module__.startswith("sdfkit."):
            raise AttributeError(f"a {kind.__name__} has no attribute {name!r} that can be set")
        object.__setattr__(self, name, value)


def _unless_writable(name: str) -> Callable[[Any, Any], Any]:
    in_place, anew = getattr(np.ndarray, f"__i{name}__"), getattr(np.ndarray, f"__{name}__")
    return lambda self, other: (in_place if self.flags.writeable else anew)(self, other)


class ReadOnlyArray(np.ndarray[Any, Any]):
    """As with a tuple, `a[0] = 1` raises, and `a += b` makes a new one, which a setter can take."""

    def __setitem__(self, key: Any, value: Any) -> None:
        if not self.flags.writeable:
            raise ValueError(
                "this array is a read-only copy, so changing it would do nothing. "
                "Change its .copy(), and assign that"
            )
        super().__setitem__(key, value)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else array.view(np.ndarray)

    def __repr__(self) -> str:
        return repr(self.view(np.ndarray))

    __iadd__, __isub__, __imul__ = map(_unless_writable, ("add", "sub", "mul"))
    __itruediv__, __ifloordiv__, __imod__ = map(_unless_writable, ("truediv", "floordiv", "mod"))
    __ipow__, __imatmul__ = map(_unless_writable, ("pow", "matmul"))


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    view = array.view(ReadOnlyArray)
    view.setflags(write=False)
    return view
