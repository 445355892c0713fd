"""`Compilation`: the machine code for a key, whether it is in memory, on disk or yet to be made."""

from collections.abc import Callable
from functools import lru_cache

from .llvm import Library, host


class Compilation:
    """Its IR must be the same for equal keys. Each method is safe to call from any thread."""

    def __init__(self, key: bytes) -> None:
        self._library: Library | None = None

    @property
    def library(self) -> Library | None:
        """The code if it can be had without waiting for the compiler, and otherwise None."""
        return self._library

    def start(self, write_ir: Callable[[], str]) -> None:
        """Has the code compiled, unless that has begun already."""
        self.wait(write_ir)

    def wait(self, write_ir: Callable[[], str]) -> Library:
        """The code, which is compiled now if need be."""
        self._library = self._library or Library(write_ir(), host())
        return self._library


@lru_cache(maxsize=64)
def compilation(key: bytes) -> Compilation:
    """The one `Compilation` for a key, which stands for the IR on this processor."""
    return Compilation(key)
