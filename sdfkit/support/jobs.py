"""Long work in pieces: here or on an executor, in order, and with a progress bar."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future
from time import perf_counter
from typing import Any, Generic, TypeVar
from uuid import uuid4

from .threads import share

A = TypeVar("A")
T = TypeVar("T")

_AHEAD = 32
_PARCELS_KEPT = 4
_PATIENCE = 0.5  # seconds before a bar appears


class Parcel(Generic[T]):
    """Something that goes out with every piece.

    A worker keeps its copy, and the code made for it.
    """

    def __init__(self, content: T) -> None:
        self.content, self._label = content, uuid4().int

    @staticmethod
    def of(content: A) -> "Parcel[A]":
        own = vars(content)
        return own.get("parcel") or own.setdefault("parcel", Parcel(content))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unwrap, (self._label, self.content)


_kept: dict[int, Parcel[Any]] = {}


def _unwrap(label: int, content: T) -> Parcel[T]:
    parcel = _kept.setdefault(label, Parcel(content))
    parcel._label = label
    for old in list(_kept)[:-_PARCELS_KEPT]:
        _kept.pop(old, None)
    return parcel


def in_order(executor: Executor | None, work: Callable[[A], T], pieces: Iterable[A]) -> Iterator[T]:
    """`Executor.map` would submit every piece at once, and hold all the results."""
    if executor is None:
        yield from map(work, pieces)
        return
    ahead: deque[Future[T]] = deque()
    try:
        for piece in pieces:
            ahead.append(executor.submit(work, piece))
            if len(ahead) > _AHEAD:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
    finally:
        for future in ahead:
            future.cancel()


def on_all_cores(work: Callable[[A], T], pieces: Sequence[A]) -> list[T]:
    """The first is done alone, since it may have to compile what the others need."""
    results = dict(enumerate(map(work, pieces[:1])))
    share(lambda k: results.update({k: work(pieces[k])}), range(1, len(pieces)))
    return [results[k] for k in range(len(pieces))]


def with_progress(results: Iterable[T], title: str, total: int) -> Iterator[T]:
    """Shows a bar, if the work is long and somebody is watching."""
    rest, start = iter(results), perf_counter()
    for done, result in enumerate(rest, 1):
        yield result
        if perf_counter() - start > _PATIENCE and done < total:
            from rich.console import Console
            from rich.markup import escape
            from rich.progress import track

            console = Console(stderr=True)
            is_watched = console.is_terminal or console.is_jupyter
            options = {"console": console, "transient": True, "disable": not is_watched}
            yield from track(rest, escape(title), total, done, **options)  # type: ignore[arg-type]
