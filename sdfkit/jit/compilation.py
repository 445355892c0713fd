"""`Compilation`: the machine code for a key, whether it is in memory, on disk or yet to be made."""

import atexit
import time
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from weakref import WeakValueDictionary

from ..support import IMPORT_TIME
from ..support.disk_cache import DiskCache, user_cache
from .background import BackgroundJob, BackgroundQueue
from .llvm import COMPILER_VERSION, Library, Target, compile_ir, host
from .lock import compiler_lock, compiler_lock_if_free

_KEPT_UNUSED = 64  # the most recent compilations stay in memory even if nothing refers to them
_EXIT_SECONDS = 1.0  # the longest that the exit waits for compiles
_UNNOTICED_SHARE = 0.05  # of a program's running time
_MOST_EXIT_WAITS = 3  # for one piece of code, which may be too large ever to be done in time

_queue = BackgroundQueue(is_essential=True)


class Compilation:
    """Its IR must be the same for equal keys. Each method is safe to call from any thread."""

    def __init__(self, key: bytes) -> None:
        self._target = host()
        self._key = repr(("object code", COMPILER_VERSION, self._target)).encode() + key
        self._library: Library | None = None
        self._object_code = user_cache().get(self._key)  # until it is loaded
        self._job: _CompileJob | None = None

    @property
    def library(self) -> Library | None:
        """The code if it can be had without waiting for the compiler, and otherwise None."""
        if self._library is None and self._finished_code():
            with compiler_lock_if_free() as is_held:
                if is_held:
                    self._load()
        return self._library

    def start(self, write_ir: Callable[[], str]) -> None:
        """Has the code compiled in the background, ahead of all that was asked for earlier.

        Only the first call writes the IR, which it does on the calling thread. If an earlier call's
        compile has failed, this raises its error.
        """
        if self._finished_code() or self._library:
            return
        job = self._job = self._job or _CompileJob(self._key, write_ir(), self._target)
        if job.error:
            raise job.error.with_traceback(None)
        _queue.submit(job)

    def wait(self, write_ir: Callable[[], str]) -> Library:
        """The code, which is compiled now if need be."""
        if self._library:
            return self._library
        if job := self._job:
            _queue.withdraw(job)
        if not (self._finished_code() or self._library):
            job = job or _CompileJob(self._key, write_ir(), self._target)
        with compiler_lock():
            if job and not (self._finished_code() or self._library):
                self._object_code = job.call()
            return self._load()

    def _finished_code(self) -> bytes | None:
        job = self._job
        return self._object_code or (job.result if job else None)

    def _load(self) -> Library:
        if self._library is None:  # unless another thread was first
            object_code = self._finished_code()
            assert object_code
            self._library, self._object_code, self._job = Library(object_code), None, None
        return self._library


class _CompileJob(BackgroundJob):
    def __init__(self, key: bytes, ir: str, target: Target) -> None:
        self.key, self.cache = key, user_cache()
        super().__init__(partial(_compile_and_save, key, ir, target, self.cache))


def _compile_and_save(key: bytes, ir: str, target: Target, cache: DiskCache) -> bytes:
    object_code = cache.get(key)  # another process may have been first
    if object_code is None:
        cache.put(key, object_code := compile_ir(ir, target))
    return object_code


_in_use: WeakValueDictionary[bytes, Compilation] = WeakValueDictionary()


@lru_cache(maxsize=_KEPT_UNUSED)
def compilation(key: bytes) -> Compilation:
    """The one `Compilation` for a key, which stands for the IR on this processor."""
    return _in_use.get(key) or _in_use.setdefault(key, Compilation(key))


@atexit.register  # after the queue's own handler, so it runs before that
def _finish_recurring_jobs() -> None:
    """A short script ends before its compiles do, and so would never find its code on disk.

    So each exit notes the code that it leaves unfinished, and waits a moment for any that an
    earlier run has left too. For code that is new, it waits no longer than would go unnoticed.
    """
    start, jobs = time.monotonic(), _queue.unfinished()
    recurring = [job for job in jobs if isinstance(job, _CompileJob) and _note_unfinished(job)]
    _queue.submit(*recurring)
    unnoticed = min(_UNNOTICED_SHARE * (time.time() - IMPORT_TIME), _EXIT_SECONDS)
    with suppress(KeyboardInterrupt):
        _queue.wait_for(recurring, start + _EXIT_SECONDS)
        _queue.wait_for(jobs, start + unnoticed)


def _note_unfinished(job: _CompileJob) -> bool:
    """Adds a stroke to the code's tally on disk, and says whether it is worth waiting for."""
    key = b"unfinished " + job.key
    tally = job.cache.get(key) or b""
    if len(tally) > _MOST_EXIT_WAITS:
        return False
    return job.cache.put(key, tally + b"|") and bool(tally)
