"""`Alarm`: stops a user's loops in native code, for Ctrl-C or for a `while` that met its limit.

Native code cannot raise. It writes the cause into a word that the whole closure shares, and from
then on skips those loops. The caller raises the error when it next charges the closure.
"""

import ctypes
from collections.abc import Sequence
from functools import cache

import numpy as np

from ...lang.errors import raise_endless_loop
from ...lang.graph import Loop
from .ir import IRVector, IRWriter

_FUNCTIONS = "PyGILState_Ensure", "PyErr_CheckSignals", "PyErr_Fetch", "PyGILState_Release"
# The cause is 0, _INTERRUPTED, or 1 more than a loop's index. An exception takes three words.
_CAUSE, _EXCEPTION, _FIRST_FUNCTION = 0, 1, 4
_INTERRUPTED = -1
_OPERATIONS_BETWEEN_POLLS = 2**24  # tens of milliseconds, as a poll may have to wait for the GIL
_RARELY = '!prof !{!"branch_weights", i32 1, i32 9999}'


@cache
def _addresses() -> list[int]:
    return [ctypes.cast(ctypes.pythonapi[name], ctypes.c_void_p).value or 0 for name in _FUNCTIONS]


class Alarm:
    """It is never reset, since another thread may have yet to see it. Its closure is bound anew."""

    def __init__(self, loops: Sequence[Loop]) -> None:
        self._loops = loops
        self.words = np.array([0] * _FIRST_FUNCTION + _addresses(), np.int64)

    @property
    def is_set(self) -> bool:
        return bool(self.words[_CAUSE])

    def charge(self, spent: float, forecast: float) -> bool:
        """`Provisional.charge`, which raises the error if there is one."""
        if not self.is_set:
            return False
        cause, *exception = self.words[:_FIRST_FUNCTION].tolist()
        if exception[0]:
            self.words[_EXCEPTION] = 0
            restore = ctypes.PYFUNCTYPE(None, *[ctypes.c_void_p] * len(exception))
            restore(("PyErr_Restore", ctypes.pythonapi))(*exception)  # ctypes then raises it
        if cause == _INTERRUPTED:
            raise KeyboardInterrupt
        return raise_endless_loop(self._loops[cause - 1].source)

    def interrupt(self) -> None:
        self.words[_CAUSE] = _INTERRUPTED


class AlarmWriter:
    """The native side, in one function. `alarm` is always the name of the words' address."""

    def __init__(self, out: IRWriter) -> None:
        self._out, self._fuel = out, out.allocate("i32")
        out.allocations.append(f"store i32 {_OPERATIONS_BETWEEN_POLLS}, ptr {self._fuel}")

    def unless_set(self, alarm: str, lanes: IRVector) -> IRVector:
        """The lanes, or none if the alarm is set."""
        return lanes & self._out.splat("i1", self._is_quiet(alarm))

    def poll(self, alarm: str, operations: int | str, leave: str) -> None:
        """Counts work. Now and then it runs signal handlers, and goes to `leave` on an alarm."""
        out = self._out
        polling, interrupted, polled, after = (out.fresh() for _ in range(4))
        fuel = out.emit(f"sub i32 {out.emit(f'load i32, ptr {self._fuel}')}, {operations}")
        out.lines.append(f"store i32 {fuel}, ptr {self._fuel}")
        is_due = out.emit(f"icmp slt i32 {fuel}, 0")
        out.lines.append(f"br i1 {is_due}, label %{polling}, label %{after}, {_RARELY}")
        out.start(polling)
        out.lines.append(f"store i32 {_OPERATIONS_BETWEEN_POLLS}, ptr {self._fuel}")
        words = [
            out.emit(f"getelementptr i64, ptr {alarm}, i32 {index}")
            for index in range(_FIRST_FUNCTION + len(_FUNCTIONS))
        ]
        lock, check, fetch, unlock = (
            out.emit(f"load ptr, ptr {word}") for word in words[_FIRST_FUNCTION:]
        )
        state = out.emit(f"call i32 {lock}()")
        has_raised = out.emit(f"icmp ne i32 {out.emit(f'call i32 {check}()')}, 0")
        out.lines.append(f"br i1 {has_raised}, label %{interrupted}, label %{polled}")
        out.start(interrupted)
        places = ", ".join(f"ptr {word}" for word in words[_EXCEPTION:_FIRST_FUNCTION])
        out.lines.append(f"call void {fetch}({places})")
        self._set(alarm, _INTERRUPTED, polled)
        out.lines.append(f"call void {unlock}(i32 {state})")
        out.lines.append(f"br i1 {self._is_quiet(alarm)}, label %{after}, label %{leave}")
        out.start(after)

    def report(self, alarm: str, index: int | str, lanes: IRVector) -> None:
        """Sets the alarm if any lane has met the limit of the loop with this index."""
        out = self._out
        setting, after = out.fresh(), out.fresh()
        out.lines.append(f"br i1 {lanes.any()}, label %{setting}, label %{after}, {_RARELY}")
        out.start(setting)
        self._set(alarm, out.emit(f"zext i32 {out.emit(f'add i32 {index}, 1')} to i64"), after)

    def _set(self, alarm: str, cause: int | str, following: str) -> None:
        self._out.lines.append(f"store atomic i64 {cause}, ptr {alarm} monotonic, align 8")
        self._out.lines.append(f"br label %{following}")
        self._out.start(following)

    def _is_quiet(self, alarm: str) -> str:
        cause = self._out.emit(f"load atomic i64, ptr {alarm} monotonic, align 8")
        return self._out.emit(f"icmp eq i64 {cause}, 0")
