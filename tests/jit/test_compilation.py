"""Code that is compiled in the background and kept on disk, whatever happens meanwhile."""

import ctypes
import gc
import os
import sys
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil
import pytest
from helpers import python

from sdfkit.jit import background, compilation as compilations, llvm
from sdfkit.jit.background import BackgroundJob, BackgroundQueue, wait_until_idle
from sdfkit.jit.compilation import Compilation, compilation
from sdfkit.jit.llvm import Target, host
from sdfkit.jit.lock import compiler_lock

posix = pytest.mark.skipif(os.name != "posix", reason="needs fork and signals")

PRELUDE = """
import ctypes, functools, os, signal, sys, time
from sdfkit.jit import compilation as module
from sdfkit.jit.background import BackgroundJob, wait_until_idle
code, ir = module.compilation(b"key"), lambda: "define i64 @entry() { ret i64 42 }"
def finish():
    code.start(ir)
    wait_until_idle()
    print(ctypes.CFUNCTYPE(ctypes.c_int64)(code.library.address("entry"))(), flush=True)
def keep_worker_busy():
    module._queue.submit(job := BackgroundJob(os.getpid))
    wait_until_idle()
    module._queue.submit(BackgroundJob(functools.partial(time.sleep, 600)))
    while module._queue._waiting:
        time.sleep(0.001)
    return job.result
"""


@pytest.fixture(autouse=True)
def _empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("SDFKIT_CACHE_DIR", str(tmp_path))


def returning(number):
    return lambda: f"define i64 @entry() {{ ret i64 {number} }}"


def result_of(library):
    return ctypes.CFUNCTYPE(ctypes.c_int64)(library.address("entry"))()


def run(code):
    result = python("-X", "dev", "-W", "ignore:This process", "-c", PRELUDE + code)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.split()


def has_ended(pid):
    for _ in range(3000):
        try:  # a container may have nothing that reaps orphans
            if psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.01)
    return False


def test_another_process_compiles_and_the_disk_keeps_the_code(monkeypatch):
    monkeypatch.setattr(compilations, "compile_ir", None)
    code = Compilation(b"key")
    assert code.library is None
    code.start(returning(7))
    code.start(pytest.fail)
    wait_until_idle()
    assert result_of(code.library) == result_of(Compilation(b"key").library) == 7


def test_threads_that_start_and_wait_get_one_library():
    def work(number):
        code = codes[number // 4]
        if number % 2:
            code.start(returning(number // 4))
        return code.wait(returning(number // 4))

    codes = [Compilation(b"%d" % k) for k in range(20)]
    with ThreadPoolExecutor(4) as pool:
        libraries = list(pool.map(work, range(80)))
    assert [result_of(each) for each in libraries] == [k // 4 for k in range(80)]
    assert len(set(libraries)) == 20


def test_polling_does_not_wait_for_another_threads_compile():
    loaded, on_disk = Compilation(b"key").wait(returning(1)), Compilation(b"key")
    with ThreadPoolExecutor(1) as pool, compiler_lock():
        assert pool.submit(lambda: (on_disk.library, result_of(loaded))).result(60) == (None, 1)
    assert result_of(on_disk.library) == 1


def test_damaged_code_and_code_for_another_toolchain_are_ignored(monkeypatch, tmp_path):
    Compilation(b"key").wait(returning(1))
    other = Target(host().triple, "generic", "")
    for name, value in (("host", lambda: other), ("COMPILER_VERSION", "0")):
        with monkeypatch.context() as patch:
            patch.setattr(compilations, name, value)
            assert Compilation(b"key").library is None
    [file] = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[:-9])
    assert Compilation(b"key").library is None
    assert result_of(Compilation(b"key").wait(returning(1))) == 1
    assert Compilation(b"key").library


def test_memory_is_bounded_and_code_in_use_stays():
    key = uuid.uuid4().bytes
    held = compilation(key)
    library, counts = compilation(key + b"!").wait(returning(-1)), []
    for batch in range(2):
        for number in range(80):
            compilation(key + bytes([batch, number])).wait(returning(number))
        gc.collect()
        Compilation(key).wait(returning(0))
        counts.append(len(llvm._llvm_objects))
    assert counts[1] <= counts[0]
    assert compilation(key) is held
    assert result_of(library) == -1


def test_the_newest_jobs_run_first_and_the_oldest_are_dropped(monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)  # so jobs need not be pickled
    monkeypatch.setattr(background, "_MOST_WAITING", 3)
    queue, order, gate = BackgroundQueue(is_essential=True), [], threading.Barrier(2)
    queue.submit(BackgroundJob(lambda: (gate.wait(60), gate.wait(60))))
    gate.wait(60)
    jobs = [BackgroundJob(partial(order.append, k)) for k in range(5)]
    for k in (0, 1, 2, 0, 3, 4):
        queue.submit(jobs[k])
    gate.wait(60)
    wait_until_idle()
    queue.close()
    assert order == [4, 3, 0]


def test_an_idle_worker_ends_and_the_next_job_starts_another(monkeypatch):
    monkeypatch.setattr(background, "_IDLE_SECONDS", 0)
    queue, jobs = BackgroundQueue(is_essential=False), [BackgroundJob(os.getpid) for _ in "ab"]
    for job in jobs:
        queue.submit(job)
        while queue._thread:
            time.sleep(0.01)
    assert len({os.getpid(), None, *(job.result for job in jobs)}) == 4


def test_an_error_in_the_ir_is_raised():
    code = """
code.start(lambda: "no IR")
wait_until_idle()
for method in (code.start, code.wait):
    try: method(ir)
    except RuntimeError as error: print("parsing" in str(error), code.library)
"""
    assert run(code) == ["True", "None"] * 2


@pytest.mark.parametrize(
    "trouble",
    [
        "sys.executable = None",
        "sys.executable = os.path.join(os.environ['SDFKIT_CACHE_DIR'], 'python')",
        "os.environ['PYTHONHOME'] = os.environ['SDFKIT_CACHE_DIR']",  # the worker dies at once
        "os.environ['SDFKIT_CACHE_DIR'] = os.path.join(sys.executable, 'unwritable')",
    ],
)
def test_code_arrives_in_spite_of(trouble):
    assert run(f"{trouble}\nfinish()") == ["42"]


def test_code_arrives_after_the_worker_is_killed():
    code = """
if hasattr(signal, "SIGPIPE"):
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
module._queue.submit(job := BackgroundJob(os.getpid))
wait_until_idle()
module._queue._worker.kill()
finish()
"""
    assert run(code) == ["42"]


@pytest.mark.parametrize("ending", ["pass", "os._exit(0)"])
def test_a_busy_worker_ends_with_the_program(ending):
    [pid] = run(f"print(keep_worker_busy(), flush=True); {ending}")
    assert has_ended(pid)


@posix
def test_a_forked_child_compiles_what_its_parent_had_queued():
    code = """
worker = keep_worker_busy()
code.start(ir)
if os.fork():
    print(os.wait()[1], module._queue._worker._process.pid == worker)
else:
    finish()
"""
    assert run(code) == ["42", "0", "True"]


@posix
def test_ctrl_c_ends_a_wait_and_spares_the_worker():
    code = """
os.setpgid(0, 0)
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGALRM, lambda *_: os.killpg(0, signal.SIGINT))
worker = keep_worker_busy()
try:
    signal.setitimer(signal.ITIMER_REAL, 0.05)
    wait_until_idle()
except KeyboardInterrupt:
    print(bool(code.wait(ir)), module._queue._worker._process.pid == worker)
"""
    assert run(code) == ["True", "True"]


def test_a_short_script_has_its_code_on_disk_after_two_runs():
    code = "module._EXIT_SECONDS = 60; print(bool(code.library)); code.start(ir)"
    run(code)
    run(code)
    assert run(code) == ["True"]
