"""Tracks which Python bodies are being traced, and reads the names of their local variables.

The names carry over into GLSL, so that exported source reads like the Python that it came from.
"""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from threading import get_ident
from types import FrameType, FunctionType
from typing import Any

from .errors import SYMBOLIC_KEY, formula_error, is_library, users_frame
from .graph import NodeRef, next_serial
from .purity import is_pure

MAX_NESTING = 64  # reports runaway recursion before Python's own limit is reached


class _TraceScope:
    """One running body: its code object, and its frame once `capture_frame` has found it."""

    def __init__(self, body: Callable[..., Any]) -> None:
        self.body, self.code = body, getattr(body, "__code__", None)
        self.frame: FrameType | None = None
        self.needs_rewriting = False
        self.outer: dict[int, object] | None = None  # see `flow/outer.py`


# The stack of bodies that each thread is tracing, by thread id. The dictionary is empty when no
# thread traces, so the fast path for calls on numbers only has to test its truth value.
scopes: dict[int, list[_TraceScope]] = {}


def is_tracing() -> bool:
    """Whether this thread is inside the body of a formula that is being traced."""
    return get_ident() in scopes


def running_scope() -> _TraceScope | None:
    """That of the innermost body that this thread is tracing."""
    return scopes.get(get_ident(), [None])[-1]


@contextmanager
def untraced() -> Iterator[None]:
    """Suspends tracing on this thread, so that formulas called on numbers give numbers."""
    paused = scopes.pop(get_ident(), None)
    try:
        yield
    finally:
        if paused:
            scopes[get_ident()] = paused


def ask_for_rewriting() -> None:
    """Notes that the running body has met something that only its rewritten form can do."""
    if scope := running_scope():
        scope.needs_rewriting = True


def why_not_rewritten() -> str:
    """Why the user's running line is plain Python. It ends the sentence of an error."""
    if not is_tracing():
        return "outside a formula"
    from .flow.conversion import has_source

    ask_for_rewriting()
    if has_source(users_frame()):
        return (
            "here: in a filter, a generator, `__post_init__`, a property, `match`, `assert`, "
            "`sorted`, a test before `:=`, another library, or a function whose blocks nest "
            "too deeply"
        )
    return "where Python keeps no source, as at its prompt, in exec or in a file edited since"


def capture_frame() -> None:
    """Keeps the running body's frame, so that its locals can be read after it returns."""
    stack = scopes.get(get_ident())
    if stack and stack[-1].frame is None:
        frame: FrameType | None = sys._getframe(1)
        while frame and frame.f_code is not stack[-1].code:
            frame = frame.f_back
        stack[-1].frame = frame


def run_body(body: Callable[..., Any], args: Sequence[Any], keywords: dict[str, Any]) -> Any:
    """Calls `body` on symbolic values, and names each new node after the local that holds it."""
    return run_for_locals(body, args, keywords)[0]


def run_for_locals(
    body: Callable[..., Any], args: Sequence[Any], keywords: dict[str, Any]
) -> tuple[Any, Mapping[str, Any]]:
    """Like `run_body`. It also gives the body's variables, if that made any symbolic value."""
    function = body.func if type(body) is partial else body
    if is_library(getattr(function, "__globals__", {})):  # a method gives those of its function
        return _run(_TraceScope(body), args, keywords)
    if isinstance(body, FunctionType) and is_pure(body):
        scope = _TraceScope(body)
        try:
            outcome = _run(scope, args, keywords)
        except Exception:
            if not scope.needs_rewriting:
                raise
        if not scope.needs_rewriting:
            return outcome
    from .flow.conversion import converted  # it builds on the values that need this module
    from .flow.outer import keeping_vectors

    rewritten = converted(body)
    is_rewritten = getattr(rewritten, "__code__", None) is not getattr(body, "__code__", body)
    with nullcontext() if is_rewritten else keeping_vectors(body):
        return _run(_TraceScope(rewritten), args, keywords)


def _run(
    scope: _TraceScope, args: Sequence[Any], keywords: dict[str, Any]
) -> tuple[Any, Mapping[str, Any]]:
    stack = scopes.setdefault(get_ident(), [])
    if len(stack) >= MAX_NESTING:
        raise formula_error(
            f"calls and loops nest more than {MAX_NESTING} deep. "
            "A formula cannot call itself: write a loop, such as sk.loop(...)"
        )
    start = next_serial()
    stack.append(scope)
    try:
        result = scope.body(*args, **keywords)
    except KeyError as error:
        if error.args and isinstance(error.args[0], NodeRef):
            raise formula_error(SYMBOLIC_KEY, error.__traceback__) from None
        raise
    finally:
        stack.pop()
        if not stack:
            del scopes[get_ident()]
    variables = scope.frame.f_locals if scope.frame else {}
    for name, value in variables.items():
        if isinstance(value, NodeRef) and value.node.serial > start and not value.node.name:
            value.node.name = name
    return result, variables
