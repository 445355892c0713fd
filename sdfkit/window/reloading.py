"""Watches the files that a scene was made from."""

from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from ..support.files import files_used

T = TypeVar("T")
Stamps: TypeAlias = dict[Path, tuple[int, ...] | None]

_SETTLE_SECONDS = 0.02  # editors may empty or rename a file before they write it


def _file_stamp(path: Path) -> tuple[int, ...] | None:
    """Changes when the file is written, or is replaced by another. None if it is missing."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


class _PendingChange(NamedTuple):
    stamps: Stamps
    first_seen: float


class WatchedSource(Generic[T]):
    """Loads something, and tells when a file that the load has read is saved."""

    def __init__(self, load: Callable[[], T]) -> None:
        self._load = load
        self._stamps: Stamps = {}
        self._pending: _PendingChange | None = None

    def load(self) -> T:
        """Even if this fails, the files that it reached are added to those that are watched."""
        before = self._current_stamps()  # so that a save during the load is not missed
        with files_used() as used:
            try:
                return self._load()
            finally:
                self._stamps = {path: _file_stamp(path) for path in used} | before
                self._pending = None

    @property
    def is_settling(self) -> bool:
        """Whether a file has changed, and may still be being written."""
        return self._pending is not None

    def has_changed(self) -> bool:
        """Whether a file has changed, and has then stayed as it is for a moment."""
        now = self._current_stamps()
        if now == self._stamps:
            self._pending = None
        elif self._pending is None or self._pending.stamps != now:
            self._pending = _PendingChange(now, perf_counter())
        return (
            self._pending is not None
            and perf_counter() - self._pending.first_seen > _SETTLE_SECONDS
        )

    def _current_stamps(self) -> Stamps:
        return {path: _file_stamp(path) for path in self._stamps}
