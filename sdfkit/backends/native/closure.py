"""`Closure`: native code together with the data that it reads, in the form that it is called."""

import ctypes
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from ...lang.inputs import Input, Settings
from ...lang.tables import table_type
from ..program import Array

if TYPE_CHECKING:
    from .code import NativeCode

# A closure's words are the address of its entry point, that of the code's own data, and then that
# of each input. Code with watched loops has its alarm after those.
DATA_WORD, FIRST_INPUT_WORD = 1, 2

_NO_BYTES = ctypes.c_char * 0


class Provisional(Protocol):
    """Something that runs on a slow tier, until the work has come to repay a faster one.

    An `Alarm` is one too, for good, since callers have to look at it just as often.
    """

    def charge(self, spent: float, forecast: float) -> bool:
        """Reports the seconds spent in it, and those that the present call still needs.

        It says whether a faster tier is ready, which a caller gets by binding anew.
        """


class Closure:
    """An array of addresses. It keeps alive what they point to, for as long as it lives itself.

    While anything in it is `provisional`, callers `charge` it with their time.
    """

    __slots__ = ("_owners", "address", "code", "provisional", "words")

    def __init__(
        self, words: Sequence[int], owners: object, provisional: Sequence[Provisional] = ()
    ) -> None:
        self.code: NativeCode | None = None  # set if that code's `bind` gave this very closure
        self.words = np.array(words, np.int64)
        self.address, self._owners, self.provisional = address_of(self.words), owners, provisional

    @classmethod
    def of(cls, parts: Sequence["Array | Closure"], *, entry: int | None = None) -> "Closure":
        """The addresses of `parts`, after any `entry`. Without one, it is a table for `invoke`."""
        words = [] if entry is None else [entry]
        provisional: list[Provisional] = []
        for part in parts:
            if isinstance(part, Closure):
                words.append(part.address)
                provisional += part.provisional
            else:
                words.append(address_of(part))
        return cls(words, parts, provisional)

    def holding(self, owner: object, provisional: Iterable[Provisional] = ()) -> "Closure":
        """The same closure, which now keeps `owner` alive and is charged for `provisional` too."""
        self._owners, self.provisional = (self._owners, owner), [*self.provisional, *provisional]
        return self

    def charge(self, spent: float, forecast: float = 0) -> bool:
        """`Provisional.charge`. The time is divided evenly, since nothing tells who took it."""
        parts = dict.fromkeys(self.provisional)
        are_ready = [each.charge(spent / len(parts), forecast / len(parts)) for each in parts]
        return any(are_ready)

    def renew_if_stale(self, spent: float, renew: Callable[[], None]) -> None:
        """Charges a closure that is kept. An alarm stays set, so an error makes it stale too."""
        is_stale = True
        try:
            is_stale = self.charge(spent)
        finally:
            if is_stale:
                renew()


def address_of(array: Array) -> int:
    try:  # a quarter of the time of `ctypes.data`, but only for an array that can be written
        return ctypes.addressof(_NO_BYTES.from_buffer(array))  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return array.ctypes.data


class ProcedureTable(Input, ABC):
    """An input that holds the procedures for `invoke`."""

    is_heavy = True

    def __init__(self, name: str) -> None:
        self.name, self.type = name, table_type(1, "uint")

    @abstractmethod
    def closures(
        self, settings: Settings, precision: np.dtype[Any], elements: int
    ) -> Sequence[Closure]:
        """One for each row. `elements` estimates how many points they are about to be given."""
