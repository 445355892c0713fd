"""The one thread pool that all native work shares.

The caller always works too. So it sees Ctrl-C after one item, nested use cannot deadlock, and a
pool thread that wakes late costs nothing.
"""

import os
import threading
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from functools import cache
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

from .interrupts import interrupts_deferred

T = TypeVar("T")


@cache
def thread_count() -> int:
    """The number of cores that this process may use, or the environment's SDFKIT_THREADS."""
    setting = os.environ.get("SDFKIT_THREADS", "").strip()
    if not setting:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return cores or 1
    if not setting.isdecimal() or int(setting) < 1:
        raise ValueError(f"SDFKIT_THREADS must be a whole number from 1 up, got {setting!r}")
    return int(setting)


@cache
def _requests() -> SimpleQueue[Callable[[], Any]]:
    """The pool's queue of tasks. An executor's futures would cost more than a quick kernel does."""
    requests: SimpleQueue[Callable[[], Any]] = SimpleQueue()

    def serve() -> None:
        while True:
            requests.get()()

    with interrupts_deferred():  # starting a thread takes locks in Python code
        for _ in range(thread_count() - 1):
            threading.Thread(target=serve, name="sdfkit", daemon=True).start()
    return requests


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_requests.cache_clear)  # threads do not survive a fork


def ask_for_help(task: Callable[[], Any], pieces: int) -> None:
    """Has pool threads run `task` when they can: one for each piece of work beyond the first."""
    for _ in range(min(thread_count(), pieces) - 1):
        _requests().put(task)


class _Abandoned(BaseException):
    """Unwinds a pool thread whose result is no longer wanted."""


class _SharedWork(Generic[T]):
    """The items of one call to `share`, and the pool threads that work on them."""

    def __init__(self, work: Callable[[T], None], items: Sequence[T]) -> None:
        self._work, self._pending = work, list(reversed(items))
        self._busy: list[threading.Lock] = []  # each is held by a pool thread while it works
        self.errors: list[BaseException] = []
        self.is_abandoned = False

    def drain(self) -> None:
        while True:
            stop_if_abandoned()
            try:
                item = self._pending.pop()
            except IndexError:
                return
            self._work(item)

    def assist(self) -> None:
        """`drain`, for a pool thread."""
        if not self._pending:
            return
        busy, token = threading.Lock(), _assisting.set(self)
        with busy:
            self._busy.append(busy)
            try:
                self.drain()
            except BaseException as error:
                self._pending.clear()
                self.errors.append(error)
            finally:
                _assisting.reset(token)

    def abandon(self) -> None:
        self._pending.clear()
        self.is_abandoned = True

    def wait(self) -> None:
        """Returns once the pool threads have finished the items that they took."""
        for busy in self._busy:
            with busy:
                pass


_assisting: ContextVar[_SharedWork[Any] | None] = ContextVar("assisting", default=None)


def stop_if_abandoned() -> None:
    """Ends a pool thread's item early if `share` has been interrupted. Long items call this."""
    shared = _assisting.get()
    if shared is not None and shared.is_abandoned:
        raise _Abandoned


def share(work: Callable[[T], None], items: Sequence[T]) -> None:
    """Does `work` on each item, on all cores.

    After an error or Ctrl-C no further item starts, and the exception is raised once the running
    ones have stopped. So no thread still writes to the caller's arrays when it tries again.
    """
    shared = _SharedWork(work, items)
    try:
        ask_for_help(shared.assist, len(items))
        shared.drain()
        shared.wait()
        if shared.errors:
            raise shared.errors[0]
    except BaseException:
        shared.abandon()
        shared.wait()
        shared.errors.clear()  # their tracebacks lead back to `shared`, which would be a cycle
        raise
