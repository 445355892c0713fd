"""`BackgroundQueue`: has a worker process run jobs, the most recently wanted first.

Compiling on a thread would hold llvmlite's one lock and the GIL against frames, and would delay
every fork and the exit. So the queue's thread only waits for the process. Both start on first need,
and end when they have been idle for a while.
"""

import atexit
import os
import signal
import threading
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from ..support.interrupts import interrupts_deferred
from .lock import cancellation_point, hold_across_forks
from .worker_process import WorkerLost, WorkerProcess

_MOST_WAITING = 64  # beyond this, the job that was wanted longest ago is dropped
_IDLE_SECONDS = 30.0  # long enough to span a pause between edits
_POLL_SECONDS = 0.002
_MOST_LOSSES = 2  # of workers in a row, after which no more are started


class BackgroundJob:
    """A call that can be pickled, and in time its result or its error."""

    def __init__(self, call: Callable[[], Any]) -> None:
        self.call = call
        self.result: Any = None
        self.error: Exception | None = None
        self.is_done = False


class BackgroundQueue:
    """If no worker can be had, an essential job runs on the queue's thread, and others are skipped.

    Other threads wait by polling, since Ctrl-C can leave a `Condition` locked.
    """

    def __init__(self, is_essential: bool) -> None:
        self._is_essential, self._losses, self._is_closed = is_essential, 0, False
        self._lock = threading.RLock()
        self._reset()
        _queues.append(self)
        atexit.register(self.close)
        hold_across_forks(self._lock)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._leave_to_parent)

    def _reset(self) -> None:
        self._waiting: dict[BackgroundJob, None] = {}  # an ordered set; the last runs next
        self._running: BackgroundJob | None = None
        self._thread: threading.Thread | None = None
        self._worker: WorkerProcess | None = None
        self._wakeups: SimpleQueue[None] = SimpleQueue()

    def _leave_to_parent(self) -> None:
        if self._worker:
            self._worker.disown()
        self._reset()

    def submit(self, *jobs: BackgroundJob) -> None:
        """Makes those of the jobs that have not begun the next to run, in their order."""
        with self._lock:
            wanted = [job for job in jobs if not (job.is_done or job is self._running)]
            if self._is_closed or not wanted:
                return
            for job in reversed(wanted):
                self._waiting.pop(job, None)
                self._waiting[job] = None
            while len(self._waiting) > _MOST_WAITING:
                del self._waiting[next(iter(self._waiting))]
            if self._thread is None:
                with interrupts_deferred(), suppress(RuntimeError):  # Python may be shutting down
                    thread = threading.Thread(target=self._serve, name="sdfkit", daemon=True)
                    thread.start()
                    self._thread = thread
            elif self._wakeups.empty():
                self._wakeups.put(None)

    def withdraw(self, job: BackgroundJob) -> None:
        """Takes the job out of the queue, or if it has begun, waits for its end."""
        with self._lock:
            self._waiting.pop(job, None)
        while self.is_running(job):
            _pause()

    def is_running(self, job: BackgroundJob | None) -> bool:
        return job is not None and job is self._running

    def wait_for(self, jobs: Collection[BackgroundJob], deadline: float) -> None:
        """Returns when none of the jobs is left to run, or `time.monotonic` passes the deadline."""
        while any(job in jobs for job in self.unfinished()) and time.monotonic() < deadline:
            _pause()

    def unfinished(self) -> list[BackgroundJob]:
        with self._lock:
            return [*self._waiting, *filter(None, [self._running])]

    def close(self) -> None:
        """Drops all jobs, ends the worker, and accepts no more."""
        with self._lock:
            self._is_closed, thread = True, self._thread
            self._waiting.clear()
            self._wakeups.put(None)
            if self._worker:
                self._worker.kill()
        if thread:
            with interrupts_deferred():  # Python must not shut down around a thread that is in LLVM
                thread.join()

    def _serve(self) -> None:
        if hasattr(signal, "pthread_sigmask"):  # a program may have made a broken pipe fatal
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGPIPE])
        while job := self._next_job():
            try:
                job.result = self._run(job.call)
            except Exception as error:
                job.error = error
            job.is_done, self._running = True, None

    def _next_job(self) -> BackgroundJob | None:
        """Waits for one. None says that the thread's work is over."""
        is_idle = False
        while True:
            with self._lock:
                if self._waiting:
                    self._running, _ = self._waiting.popitem()
                    return self._running
                if is_idle or self._is_closed:
                    self._end_worker()
                    self._thread = None
                    return None
            try:
                self._wakeups.get(timeout=_IDLE_SECONDS)
            except Empty:
                is_idle = True

    def _run(self, call: Callable[[], Any]) -> Any:
        while self._losses < _MOST_LOSSES:
            try:
                with self._lock:  # so that a fork or the exit knows of every worker
                    if self._is_closed:
                        return None
                    worker = self._worker = self._worker or WorkerProcess()
                result, self._losses = worker.run(call), 0
                return result
            except WorkerLost:
                self._losses += 1
                self._end_worker()
        return call() if self._is_essential and not self._is_closed else None

    def _end_worker(self) -> None:
        with self._lock:
            if self._worker:
                self._worker.close()
                self._worker = None


_queues: list[BackgroundQueue] = []


def wait_until_idle() -> None:
    """Returns once nothing is being compiled in the background."""
    while any(queue.unfinished() for queue in _queues):
        _pause()


def _pause() -> None:
    cancellation_point()
    time.sleep(_POLL_SECONDS)
