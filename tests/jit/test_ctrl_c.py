"""Ctrl-C at chosen moments of a compile: it arrives, and the same call then works."""

import ctypes
import gc
import itertools
import signal
import sys
import threading
from contextlib import contextmanager

import pytest
from helpers import python
from llvmlite.binding import ffi
from numba.core import event
from numba.extending import register_jitable

from sdfkit.jit import llvm
from sdfkit.jit.llvm import Library, compile_ir, host
from sdfkit.jit.lock import compiler_lock
from sdfkit.kernels import helper, kernel, length, vec

ANSWER = "define i64 @answer() { ret i64 42 }"


@pytest.fixture(autouse=True)
def _ctrl_c_raises():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@contextmanager
def ctrl_c_at(moment, is_counted):
    """Sends SIGINT as the n-th counted Python function starts. The list notes that it did."""
    calls, sent = itertools.count(), []

    def watch(frame, kind, _):
        if kind == "call" and is_counted(frame.f_code) and next(calls) == moment:
            sent.append(True)
            signal.raise_signal(signal.SIGINT)

    sys.setprofile(watch)
    try:
        yield sent
    finally:
        sys.setprofile(None)


def is_interrupted(call, moment, is_counted):
    """False if the call ended before that moment. It fails if the signal is lost."""
    try:
        with ctrl_c_at(moment, is_counted) as sent:
            call()
    except KeyboardInterrupt as error:
        error.cycle = error  # which leaves the compile's frames to the garbage collector
        return True
    assert not sent
    return False


def answer():
    library = Library(compile_ir(ANSWER, host()))
    return ctypes.CFUNCTYPE(ctypes.c_int64)(library.address("answer"))()


def on_another_thread(call):
    """It would hang if the interrupted thread still held a lock."""
    results = []
    thread = threading.Thread(target=lambda: results.append(call()), daemon=True)
    thread.start()
    thread.join(60)
    return results


def new_kernel():
    # Numba compiles these in its own way, as it does its `min` and `max`.
    four, twelve = register_jitable(lambda: 4), register_jitable(lambda: 12)

    @helper
    def diagonal(x):
        return length(vec(x, four(), twelve()))

    @kernel
    def measure(x: float) -> float:
        return diagonal(x)

    return measure


def test_at_every_call_in_llvmlite_while_it_compiles_and_frees():
    answer()
    for moment in itertools.count():
        if not is_interrupted(answer, moment, lambda code: "llvmlite" in code.co_filename):
            break
        gc.collect(1)
        assert on_another_thread(answer) == [42]
    assert moment > 50


@pytest.mark.parametrize(
    ("function", "moment"),
    [
        ("__del__", 0),
        ("__del__", 40),
        ("_raw_object_cache_notify", 0),
        ("_raw_object_cache_getbuffer", 1),
        ("_runPass", 0),
        ("_runPass", 25),
    ],
)
def test_in_a_kernels_compile(function, moment):
    measure = new_kernel()
    assert is_interrupted(lambda: measure(3), moment, lambda code: code.co_name == function)
    gc.collect()
    assert on_another_thread(lambda: measure(3)) == [13]


def test_a_kernels_compile_stops_at_the_next_pass():
    with event.install_recorder("numba:run_pass") as passes:
        assert is_interrupted(lambda: new_kernel()(3), 2, lambda code: code.co_name == "_runPass")
    assert sum(each.is_start for _, each in passes.buffer) <= 4


def test_while_another_thread_compiles():
    holding, done = threading.Event(), threading.Event()

    def long_compile():
        with compiler_lock():
            holding.set()
            done.wait(60)

    (thread := threading.Thread(target=long_compile)).start()
    holding.wait()
    assert is_interrupted(answer, 0, lambda code: code.co_name == "cancellation_point")
    assert thread.is_alive()
    done.set()
    assert answer() == 42


def test_while_numba_is_imported():
    code = """
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(
    lambda name, args: name == "import" and args[0] == "numba.core.cpu"
    and signal.raise_signal(signal.SIGINT)
)
from sdfkit.kernels import kernel
@kernel
def seven() -> int:
    return 7
try:
    seven()
except KeyboardInterrupt:
    print("interrupted")
print(seven())
"""
    result = python("-c", code)
    assert result.stdout == "interrupted\n7\n", result.stderr


def test_dropped_code_is_freed_by_the_next_load_and_not_by_a_finalizer():
    library = Library(compile_ir(ANSWER, host()))
    [objects] = (owned for owner, owned in llvm._llvm_objects.items() if owner() is library)
    assert all(isinstance(each, ffi.ObjectRef) for each in objects)
    with pytest.raises(RuntimeError, match="parsing"):
        compile_ir("no IR", host())
    del library
    assert not any(each.closed for each in objects)
    assert answer() == 42
    assert all(each.closed for each in objects)
