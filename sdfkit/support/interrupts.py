"""Defers Ctrl-C in code that cannot survive an exception at just any instruction.

Python runs a signal's handler on the main thread, between any two bytecodes. If that is inside a
`__del__` or a ctypes callback, the handler's exception is printed and dropped. If it is between
taking a lock or a pointer and recording that, the lock stays held or the pointer is freed twice.
"""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType
from typing import Any

# The signals whose handlers commonly raise: for Ctrl-C, for a clean exit, and for a timeout.
_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGALRM") if hasattr(signal, name)
]


class _DeferredHandler:
    """Stands in for a signal's handler, and only notes that the signal came."""

    def __init__(self, number: int, handler: Callable[[int, FrameType | None], Any]) -> None:
        self.number, self.handler = number, handler
        self.is_pending = False

    def __call__(self, number: int, frame: FrameType | None) -> None:
        self.is_pending = True

    def deliver(self) -> None:
        if self.is_pending:
            self.is_pending = False
            self.handler(self.number, None)


def _is_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


@contextmanager
def interrupts_deferred() -> Iterator[None]:
    """Signal handlers wait for `deliver_interrupts`, or for the end of the outermost such block."""
    with ExitStack() as deliveries, ExitStack() as restorations:
        for number in _SIGNALS if _is_main_thread() else ():
            handler = signal.getsignal(number)
            if callable(handler) and not isinstance(handler, _DeferredHandler):
                deferred = _DeferredHandler(number, handler)
                deliveries.callback(deferred.deliver)
                restorations.callback(signal.signal, number, handler)
                signal.signal(number, deferred)
        yield


def deliver_interrupts() -> None:
    """Runs the handlers that are waiting. Call it where an exception would do no harm."""
    for number in _SIGNALS if _is_main_thread() else ():
        handler = signal.getsignal(number)
        if isinstance(handler, _DeferredHandler):
            handler.deliver()
