"""Keeps track of the Python bodies that are being traced, and learns their variables' names."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from threading import get_ident
from types import FrameType
from typing import Any

from .errors import formula_error
from .graph import Symbol, now

MAX_NESTING = 64


class _Scope:
    def __init__(self, body: Callable[..., Any]) -> None:
        self.code = getattr(body, "__code__", None)
        self.frame: FrameType | None = None


# By thread. It is empty unless some thread traces, which is what the fastest calls test.
scopes: dict[int, list[_Scope]] = {}


def is_tracing() -> bool:
    return get_ident() in scopes


@contextmanager
def untraced() -> Iterator[None]:
    """Lets formulas on numbers give numbers, even while a trace is under way."""
    paused = scopes.pop(get_ident(), None)
    try:
        yield
    finally:
        if paused:
            scopes[get_ident()] = paused


def find_frame() -> None:
    """Hold on to the running body's frame, so that its locals can be read after it returns."""
    stack = scopes.get(get_ident())
    if stack and stack[-1].frame is None:
        frame: FrameType | None = sys._getframe(1)
        while frame and frame.f_code is not stack[-1].code:
            frame = frame.f_back
        stack[-1].frame = frame


def run_body(body: Callable[..., Any], args: Sequence[Any], keywords: dict[str, Any]) -> Any:
    """Trace `body`, and name the nodes that it made after the variables that hold them."""
    stack = scopes.setdefault(get_ident(), [])
    if len(stack) >= MAX_NESTING:
        raise formula_error(
            f"calls and loops nest more than {MAX_NESTING} deep. "
            "A formula cannot call itself: write sk.loop(...)"
        )
    scope, start = _Scope(body), now()
    stack.append(scope)
    try:
        result = body(*args, **keywords)
    finally:
        stack.pop()
        if not stack:
            del scopes[get_ident()]
    for name, value in scope.frame.f_locals.items() if scope.frame else ():
        if isinstance(value, Symbol) and value.node.serial > start and not value.node.name:
            value.node.name = name
    return result
