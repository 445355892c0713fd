"""`Memoizing`: lets higher layers cache what they compute from an object, for its lifetime."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, Generic, TypeVar

T = TypeVar("T")

_MISSING = object()


class Memoizing:
    """An immutable object that owns the results derived from it. They are not pickled."""

    @cached_property
    def _derived(self) -> dict[Hashable, Any]:
        return {}

    def derived(self, make: Callable[..., T], *options: Hashable) -> T:
        """`make(self, *options)`, computed once. `make` is the key, so it must not be a closure."""
        key = (make, *options)
        result: T = self._derived.get(key, _MISSING)
        if result is _MISSING:
            result = self._derived[key] = make(self, *options)
        return result

    def already_derived(self, make: Callable[..., T], *options: Hashable) -> T | None:
        """The result of `derived`, if it is at hand."""
        result: T | None = self._derived.get((make, *options))
        return result

    def forget_derived(self) -> None:
        """Frees the results, which are computed again if they are needed."""
        self._derived.clear()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_derived"}


class Latest(Generic[T]):
    """A cache of one result, for values that depend on Params, which may change every frame."""

    def __init__(self) -> None:
        self._entry: tuple[object, T] | None = None

    def get(self, key: object, compute: Callable[[], T]) -> T:
        """The last result if `key` equals the last key, and otherwise `compute()`."""
        entry = self._entry
        if entry is None or entry[0] != key:
            entry = self._entry = key, compute()
        return entry[1]
