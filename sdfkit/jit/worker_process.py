"""`WorkerProcess`: a second Python, which runs one pickled call at a time and ends with this one.

`multiprocessing` will not do. It runs the user's main module again, or else forks a process that
has threads, and its own daemonic workers may have no children.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any, cast

# Frames come first, but not by much: a long render keeps every core busy, and at the lowest
# priority would starve the compile that it is waiting for.
_NICENESS = 2

_IMPORT_PATH = [os.path.abspath(each) for each in sys.path if isinstance(each, str)]
_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_GREETING = b"sdfkit's worker is ready\n"


class WorkerLost(Exception):
    """The process could not be started, or ended before it answered."""


class WorkerProcess:
    def __init__(self) -> None:
        # In a frozen or an embedding program, `sys.executable` is that program.
        name = os.path.basename(sys.executable or "").lower()
        if getattr(sys, "frozen", False) or not name.startswith("python"):
            raise WorkerLost
        # Each platform's options keep the terminal's Ctrl-C from the worker.
        options: dict[str, Any] = {"process_group": 0}
        if sys.platform == "win32":
            flags = subprocess.CREATE_NO_WINDOW | subprocess.BELOW_NORMAL_PRIORITY_CLASS
            options = {"creationflags": flags}
        switches = ["-O"] * sys.flags.optimize + ["-B"] * sys.dont_write_bytecode
        try:
            self._process = subprocess.Popen(
                [sys.executable, *switches, "-c", _PROGRAM, *_IMPORT_PATH],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                **options,
            )
        except (OSError, RuntimeError) as error:  # the latter while Python shuts down
            raise WorkerLost from error
        self._requests = cast(IO[bytes], self._process.stdin)
        self._answers = cast(IO[bytes], self._process.stdout)
        self._has_greeted = False

    def run(self, call: Callable[[], Any]) -> Any:
        """What the call returns in the worker."""
        try:
            # A `sitecustomize` may print something first.
            if not (self._has_greeted or any(each.endswith(_GREETING) for each in self._answers)):
                raise WorkerLost
            self._has_greeted = True
            _send(pickle.dumps(call), self._requests)
            result, failure = pickle.load(self._answers)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise WorkerLost from error
        if failure:
            raise RuntimeError(f"in the worker process: {failure}")
        return result

    def kill(self) -> None:
        """Ends the process. Unlike `close`, it may be called while another thread is in `run`."""
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        for pipe in (self._requests, self._answers):
            with suppress(OSError):
                pipe.close()

    def disown(self) -> None:
        """For a forked child, whose copies of the pipes would keep the worker alive."""
        self._process.returncode = 0
        for pipe in (self._requests, self._answers):
            cast(Any, pipe).raw.close()  # the buffer's lock may be held by a thread that is gone


def _send(value: Any, pipe: IO[bytes]) -> None:
    pickle.dump(value, pipe)
    pipe.flush()


def serve() -> None:
    """The worker's main program."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that nothing that is printed gets among the answers
    # On Windows a library that looks at standard input as it loads would wait for `listen`'s read.
    pipe = os.fdopen(os.dup(0), "rb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    if hasattr(os, "nice"):
        with suppress(OSError):
            os.nice(_NICENESS)
    requests: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        """The pipe closes however the parent ends, and that stops even a compile in progress."""
        try:
            while True:
                requests.put(pickle.load(pipe))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    try:
        answers.write(_GREETING)
        answers.flush()
        while True:
            call = pickle.loads(requests.get())
            try:
                answer = call(), ""
            except Exception as error:
                answer = None, f"{type(error).__name__}: {error}"
            _send(answer, answers)
    finally:
        os._exit(1)
