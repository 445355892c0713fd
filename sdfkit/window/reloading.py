"""Watches the files that a scene was made from."""

from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import Any

from ..support.files import files_used

_SETTLE_SECONDS = 0.02  # editors may empty or rename a file before they write it


def _stamp(path: Path) -> Any:
    """Looked up by name every time, so that a file that was replaced is still followed."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


class Watched:
    def __init__(self, make: Callable[[], Any]) -> None:
        self._make = make
        self._stamps: dict[Path, Any] = {}
        self._changing: tuple[dict[Path, Any], float] | None = None

    def load(self) -> Any:
        """After a failure too, the files that were reached are watched, and those of before."""
        before = self._now()  # so that a save during the load is not missed
        with files_used() as used:
            try:
                return self._make()
            finally:
                self._stamps = {path: _stamp(path) for path in used} | before
                self._changing = None

    @property
    def is_settling(self) -> bool:
        return self._changing is not None

    def has_changed(self) -> bool:
        """Whether a file has changed, and has then stayed as it is for a moment."""
        now = self._now()
        if now == self._stamps:
            self._changing = None
        elif self._changing is None or self._changing[0] != now:
            self._changing = now, perf_counter()
        return self._changing is not None and perf_counter() - self._changing[1] > _SETTLE_SECONDS

    def _now(self) -> dict[Path, Any]:
        return {path: _stamp(path) for path in self._stamps}
