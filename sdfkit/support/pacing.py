"""Tells lower layers that a frame is waiting, so that they put off work that pays only later."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_is_in_frame = ContextVar("is_in_frame", default=False)

is_in_frame = _is_in_frame.get


@contextmanager
def frame_in_progress() -> Iterator[None]:
    token = _is_in_frame.set(True)
    try:
        yield
    finally:
        _is_in_frame.reset(token)
