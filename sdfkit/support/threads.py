"""The one thread pool that all native work shares.

The caller always works too. So Ctrl-C is seen after one piece, nested use cannot deadlock, and a
helper that wakes late costs nothing.
"""

import os
import threading
from collections.abc import Callable, Sequence
from functools import cache
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")


@cache
def thread_count() -> int:
    """The cores that this process may use, or the environment's SDFKIT_THREADS."""
    setting = os.environ.get("SDFKIT_THREADS", "").strip()
    if not setting:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return cores or 1
    if not setting.isdecimal() or int(setting) < 1:
        raise ValueError(f"SDFKIT_THREADS must be a whole number from 1 up, got {setting!r}")
    return int(setting)


@cache
def _requests() -> SimpleQueue[Callable[[], Any]]:
    """A bare queue: a future costs more than the whole of a quick kernel's share."""
    requests: SimpleQueue[Callable[[], Any]] = SimpleQueue()

    def serve() -> None:
        while True:
            requests.get()()

    for _ in range(thread_count() - 1):
        threading.Thread(target=serve, name="sdfkit", daemon=True).start()
    return requests


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_requests.cache_clear)  # threads do not survive a fork


def ask_for_help(task: Callable[[], Any], pieces: int) -> None:
    """Have the other threads run `task` when they can, if there are enough pieces to go round."""
    for _ in range(min(thread_count(), pieces) - 1):
        _requests().put(task)


def share(work: Callable[[T], None], items: Sequence[T]) -> None:
    """Do `work` on each item, on all cores."""
    pending = list(reversed(items))
    outcomes: SimpleQueue[BaseException | None] = SimpleQueue()

    def drain() -> None:
        while True:
            try:
                item = pending.pop()
            except IndexError:
                return
            try:
                work(item)
            except BaseException as error:
                pending.clear()
                outcomes.put(error)
            else:
                outcomes.put(None)

    ask_for_help(drain, len(items))
    try:
        drain()
        for _ in items:
            if error := outcomes.get():
                raise error
    finally:
        pending.clear()
