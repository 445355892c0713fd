"""Runs a long job in pieces, in this process or on an executor, with a progress bar."""

import io
import pickle
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future
from functools import cached_property, partial
from time import perf_counter
from traceback import walk_tb
from types import FunctionType
from typing import Any, Generic, TypeVar
from uuid import UUID, uuid4

from .source_text import MainSources
from .threads import share

A = TypeVar("A")
T = TypeVar("T")

_PIECES_AHEAD = 32  # submitted beyond the one that is awaited; it bounds the results held
_PARCELS_KEPT = 4  # by each worker
_SECONDS_BEFORE_BAR = 0.5


class Parcel(Generic[T]):
    """An object that is sent to workers with every piece of a job, under a label.

    A worker keeps the first copy that arrives with a label, and uses it for later pieces too. So
    the code that it has compiled for that copy is not compiled again.
    """

    def __init__(self, content: T, label: UUID) -> None:
        self.content, self._label = content, label

    @staticmethod
    def of(content: A) -> "Parcel[A]":
        """An object keeps its label for life, so it must not change once it has been sent."""
        key = id(content)
        if key not in _labels:
            _labels[key] = uuid4(), weakref.ref(content, partial(_labels.pop, key))
        return Parcel(content, _labels[key][0])

    def __reduce__(self) -> tuple[Any, ...]:
        return _receive, (self._pickled, self._label)

    @cached_property
    def _pickled(self) -> bytes:
        """A notebook's functions go by value, since a spawned worker cannot import them."""
        import cloudpickle

        file, functions = io.BytesIO(), []

        class NotingPickler(cloudpickle.Pickler):  # type: ignore[misc]
            def reducer_override(self, thing: object) -> Any:
                if isinstance(thing, FunctionType):
                    functions.append(thing)
                return super().reducer_override(thing)

        NotingPickler(file).dump(self.content)
        return pickle.dumps((MainSources(functions), file.getvalue()))


_labels: dict[int, tuple[UUID, object]] = {}  # by id; the weak reference removes its own entry
_received: dict[UUID, Parcel[Any]] = {}


def _receive(pickled: bytes, label: UUID) -> Parcel[Any]:
    parcel = _received.get(label)
    if not parcel:
        _, content = pickle.loads(pickled)
        parcel = _received.setdefault(label, Parcel(pickle.loads(content), label))
    for old in list(_received)[:-_PARCELS_KEPT]:
        _received.pop(old, None)
    return parcel


def in_order(executor: Executor | None, work: Callable[[A], T], pieces: Iterable[A]) -> Iterator[T]:
    """A lazy `map`. `Executor.map` would submit every piece and hold all results."""
    if executor is None:
        yield from map(work, pieces)
        return
    ahead: deque[tuple[A, Future[T]]] = deque()

    def next_result() -> T:
        piece, future = ahead.popleft()
        try:
            return future.result()
        except (TypeError, ValueError, AttributeError) as error:
            if not _is_lost_by_dask(error):
                raise
        return executor.submit(work, piece).result()

    try:
        for piece in pieces:
            ahead.append((piece, executor.submit(work, piece)))
            if len(ahead) > _PIECES_AHEAD:
                yield next_result()
        while ahead:
            yield next_result()
    finally:
        for _, future in ahead:
            future.cancel()


def _is_lost_by_dask(error: Exception) -> bool:
    """If a worker dies as its result arrives, Dask's executor unpacks that result as an error."""
    *_, (innermost, _) = walk_tb(error.__traceback__)
    return innermost.f_globals.get("__name__") == "distributed.cfexecutor"


def on_all_cores(work: Callable[[A], T], pieces: Sequence[A]) -> list[T]:
    """A threaded `map`. The first piece runs alone, since it may compile what the others need."""
    results = dict(enumerate(map(work, pieces[:1])))
    share(lambda k: results.update({k: work(pieces[k])}), range(1, len(pieces)))
    return [results[k] for k in range(len(pieces))]


def with_progress(results: Iterable[T], title: str, total: int) -> Iterator[T]:
    """Yields the results. If they take long, it shows a bar on a terminal or in a notebook."""
    rest, start = iter(results), perf_counter()
    for done, result in enumerate(rest, 1):
        yield result
        if perf_counter() - start > _SECONDS_BEFORE_BAR and done < total:
            from rich.console import Console
            from rich.progress import (
                BarColumn,
                Progress,
                TaskProgressColumn,
                TextColumn,
                TimeRemainingColumn,
            )

            console = Console(stderr=True)
            is_watched = console.is_terminal or console.is_jupyter
            label = TextColumn("{task.description}", markup=False)  # it may be a file's name
            columns = label, BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
            with Progress(*columns, console=console, transient=True, disable=not is_watched) as bar:
                task = bar.add_task(title, total=total, completed=done)
                for later in rest:
                    yield later
                    bar.advance(task)
