"""`compiler_lock`: the block in which every call to LLVM and to Numba's compiler is made.

Neither survives an exception at an arbitrary point. llvmlite takes its lock and hands over
ownership in several Python steps, frees in `__del__`, and is called back from C++. So Ctrl-C waits
inside the block, until a `cancellation_point` or the end.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from ..support.interrupts import deliver_interrupts, interrupts_deferred
from ..support.threads import stop_if_abandoned

_POLL_SECONDS = 0.02  # how often a thread that waits for another's compile looks for Ctrl-C

_lock = threading.RLock()


def hold_across_forks(lock: "threading.RLock") -> None:
    """Has a fork wait for a lock, but first for the compiler, whose thread may want it too."""
    for each in (lock, _lock) if hasattr(os, "register_at_fork") else ():  # taken in reverse
        os.register_at_fork(
            before=each.acquire, after_in_parent=each.release, after_in_child=each.release
        )


hold_across_forks(_lock)  # a child must not inherit LLVM in the middle of a compile


def cancellation_point() -> None:
    """Raises if Ctrl-C is waiting, or if it has ended the call that this pool thread works for."""
    deliver_interrupts()
    stop_if_abandoned()


@contextmanager
def compiler_lock() -> Iterator[None]:
    with interrupts_deferred():
        while not _lock.acquire(timeout=_POLL_SECONDS):
            cancellation_point()
        try:
            yield
        finally:
            _lock.release()


@contextmanager
def compiler_lock_if_free() -> Iterator[bool]:
    """`compiler_lock` without the wait. It says whether it got the lock."""
    with interrupts_deferred():
        is_held = _lock.acquire(blocking=False)
        try:
            yield is_held
        finally:
            if is_held:
                _lock.release()
