"""`NativeCall`: shares the elements of a batch between all cores."""

import ctypes
import time
from collections.abc import Callable, Sequence
from functools import cache

from ...jit.compilation import compilation
from ...jit.llvm import Library
from ...lang.inputs import Settings
from ...support.pacing import is_in_frame
from ...support.threads import ask_for_help, stop_if_abandoned
from ..batch import elements_to_cache_line
from ..program import Array
from .alarm import Alarm
from .closure import address_of
from .code import NativeCode

_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_int64, ctypes.c_int64)
_CHUNK_OPERATIONS = 2**21  # the work in one chunk, which is what a thread takes at a time
_SMALLEST_CHUNK = 64  # elements: whole vectors, and whole cache lines
# The calling thread returns to Python to look for Ctrl-C after a number of chunks, called turns.
# That number grows for as long as it returns more often than this.
_RETURN_SECONDS = 0.002
_MOST_TURNS = 64
_SPINS = 2**18  # how long the caller busy-waits for other threads' last chunks before it sleeps
_SLEEP_SECONDS = 1e-5

# The words at the start of a job. The first four count elements, and the streams' addresses follow.
# If `taken` starts below 0, the first chunk is that much shorter.
_TAKEN, _FINISHED, _COUNT, _CHUNK, _CLOSURE, _HEADER_WORDS = range(6)

# The entry point that each thread runs. It claims chunks with an atomic counter until none is left,
# spins up to `spins` times for the other threads, and returns how many elements are finished. After
# `turns` chunks it returns -1 instead, so that the calling thread can notice Ctrl-C.
_SCHEDULER = """
declare i64 @llvm.smax.i64(i64, i64)
declare i64 @llvm.smin.i64(i64, i64)
define i64 @entry(ptr %job, i64 %turns, i64 %spins) nounwind {
entry:
  %finished.at = getelementptr i64, ptr %job, i32 1
  %count.at = getelementptr i64, ptr %job, i32 2
  %chunk.at = getelementptr i64, ptr %job, i32 3
  %closure.at = getelementptr i64, ptr %job, i32 4
  %streams = getelementptr i64, ptr %job, i32 5
  br label %take
take:
  %turn = phi i64 [1, %entry], [%turn.next, %work]
  %count = load atomic i64, ptr %count.at monotonic, align 8
  %chunk = load atomic i64, ptr %chunk.at monotonic, align 8
  %taken = atomicrmw add ptr %job, i64 %chunk monotonic
  %some = icmp slt i64 %taken, %count
  br i1 %some, label %work, label %wait
work:
  %beyond = add i64 %taken, %chunk
  %first = call i64 @llvm.smax.i64(i64 %taken, i64 0)
  %end = call i64 @llvm.smin.i64(i64 %beyond, i64 %count)
  %size = sub i64 %end, %first
  %closure = load atomic ptr, ptr %closure.at acquire, align 8
  %code = load ptr, ptr %closure
  call void %code(ptr %closure, ptr %streams, i64 %first, i64 %end)
  atomicrmw add ptr %finished.at, i64 %size release
  %turn.next = add i64 %turn, 1
  %tired = icmp eq i64 %turn, %turns
  br i1 %tired, label %pause, label %take
pause:
  ret i64 -1
wait:
  %spun = phi i64 [0, %take], [%spun.more, %wait]
  %spun.more = add i64 %spun, 1
  %finished = load atomic i64, ptr %finished.at acquire, align 8
  %busy = icmp slt i64 %finished, %count
  %patient = icmp slt i64 %spun, %spins
  %again = and i1 %busy, %patient
  br i1 %again, label %wait, label %exit
exit:
  ret i64 %finished
}"""


@cache
def _scheduler() -> tuple[Callable[..., int], Library]:
    library = compilation(_SCHEDULER.encode()).wait(lambda: _SCHEDULER)
    return _SIGNATURE(library.address("entry")), library


class NativeCall:
    """The `Kernel` for one call of `total` elements. It changes tier between chunks."""

    def __init__(self, code: NativeCode, settings: Settings, total: int) -> None:
        self._code, self._settings, self._left = code, settings, total
        self._closures = [code.bind(settings, total)]  # a thread may still run an earlier one

    def __call__(self, operands: Sequence[Array], outputs: Sequence[Array], count: int) -> None:
        entry, _ = _scheduler()
        program, closure, arrays = self._code.program, self._closures[-1], (*operands, *outputs)
        chunk = (
            max(_CHUNK_OPERATIONS // program.cost_with_traffic // _SMALLEST_CHUNK, 1)
            * _SMALLEST_CHUNK
        )
        job_type = ctypes.c_int64 * (_HEADER_WORDS + len(arrays))
        # Nothing is known of a slow tier's speed, so there the chunks start small.
        has_tier = len(closure.provisional) > bool(program.watched_loops)  # besides its own alarm
        first_chunk = _SMALLEST_CHUNK if has_tier else chunk
        job = job_type(0, 0, count, first_chunk, closure.address, *map(address_of, arrays))
        if count > 2 * first_chunk:
            # A shorter first chunk lets all the others start on a cache line.
            assert self._code.varying
            lead = elements_to_cache_line(operands[self._code.varying.index(True)], count)
            job[_TAKEN] = (lead or first_chunk) - first_chunk
            # The task holds on to the code and the arrays, whatever happens to this call.
            ask_for_help(lambda: (entry(job, 0, 0), self, arrays), count // first_chunk)
        may_be_slow = program.cost > program.size or program.is_heavy or closure.provisional
        turns, start, charged = 1 if may_be_slow else _MOST_TURNS, time.perf_counter(), 0
        try:
            while (finished := entry(job, turns, _SPINS)) < count:
                stop_if_abandoned()
                seconds = time.perf_counter() - start
                if finished >= 0:
                    time.sleep(_SLEEP_SECONDS)
                elif seconds < _RETURN_SECONDS and job[_CHUNK] < chunk:
                    job[_CHUNK] = min(4 * job[_CHUNK], chunk)
                elif seconds < _RETURN_SECONDS:
                    turns = min(4 * turns, _MOST_TURNS)
                if (done := job[_FINISHED]) > charged:
                    self._charge(seconds, done - charged)
                    charged, job[_CLOSURE] = done, self._closures[-1].address
                start = time.perf_counter()
        except BaseException:
            job[_COUNT] = 0  # after Ctrl-C, this stops the other threads
            for each in self._closures:
                for part in each.provisional:
                    if isinstance(part, Alarm):
                        part.interrupt()
            raise
        if closure.provisional:
            self._charge(time.perf_counter() - start, count - charged)
        for earlier in self._closures[:-1]:  # a thread may have run one until just now
            earlier.charge(0)

    def _charge(self, seconds: float, elements: int) -> None:
        self._left -= elements
        # A shorter time is mostly overhead. And a frame must not stop for what a forecast promises.
        is_telling = seconds > _RETURN_SECONDS / 4 and not is_in_frame()
        forecast = seconds * self._left / max(elements, 1) if is_telling else 0
        if self._closures[-1].charge(seconds, forecast) and self._left:
            self._closures.append(self._code.bind(self._settings))
