"""Splits work into draws of a measured length. Windows resets a GPU that spends 2 s on one."""

from collections.abc import Iterator
from time import perf_counter
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import moderngl

DRAW_SECONDS = 0.2  # leaves room for a batch that is ten times as slow as the last
_MAX_GROWTH = 8  # from one batch to the next, since a small one says little about the rest


class TimedBatch(NamedTuple):
    start: int
    stop: int
    affordable: float  # how many items fit into one draw, judging by the batches before


def timed_batches(context: "moderngl.Context", count: int, first: int) -> Iterator[TimedBatch]:
    """Batches that cover `count` items, starting with `first` of them. The caller draws each."""
    batch, began = TimedBatch(0, min(first, count), 0), perf_counter()
    while batch.stop < count:
        batch_began = perf_counter()
        yield batch
        context.finish()
        size, now = batch.stop - batch.start, perf_counter()
        # A quick batch may have missed what is slow, and a slow one may be where that begins.
        seconds_each = max((now - batch_began) / size, (now - began) / batch.stop, 1e-12)
        affordable = DRAW_SECONDS / seconds_each
        size = max(int(min(affordable, size * _MAX_GROWTH)), 1)
        batch = TimedBatch(batch.stop, min(batch.stop + size, count), affordable)
    yield batch
