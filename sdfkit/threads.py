"""The one thread pool that all native work shares."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

T = TypeVar("T")


@cache
def thread_count() -> int:
    """The cores that this process may use, or the environment's SDFKIT_THREADS."""
    setting = os.environ.get("SDFKIT_THREADS", "").strip()
    if not setting:
        return (
            len(os.sched_getaffinity(0))
            if hasattr(os, "sched_getaffinity")
            else os.cpu_count() or 1
        )
    if not setting.isdecimal() or int(setting) < 1:
        raise ValueError(f"SDFKIT_THREADS must be a whole number from 1 up, got {setting!r}")
    return int(setting)


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(thread_count() - 1, "sdfkit")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)  # threads do not survive a fork


def share(work: Callable[[T], None], items: Sequence[T]) -> None:
    """Do `work` on each item, on all cores.

    The caller works too, so Ctrl-C is seen after one item, and nested use cannot deadlock.
    """
    pending = list(reversed(items))

    def drain() -> None:
        while True:
            try:
                item = pending.pop()
            except IndexError:
                return
            work(item)

    helpers = [_pool().submit(drain) for _ in range(min(thread_count(), len(items)) - 1)]
    try:
        drain()
    finally:
        pending.clear()
        for helper in helpers:
            if not helper.cancel():
                helper.result()
