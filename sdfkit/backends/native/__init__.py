"""The native back end: explicit vector code, compiled by LLVM for the host."""

import ctypes
import time
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from ...jit.llvm import Library, host
from ...support.threads import ask_for_help, stop_if_abandoned
from ..batch import elements_to_cache_line
from ..program import Array, Kernel, Program
from .kernel import write_kernel

_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_int64, ctypes.c_int64)
_CHUNK_OPERATIONS = 2**21  # the work in one chunk, which is what a thread takes at a time
# The calling thread returns to Python to look for Ctrl-C after a number of chunks, called turns.
# That number grows for as long as it returns more often than this.
_RETURN_SECONDS = 0.002
_MOST_TURNS = 64
_SPINS = 2**18  # how long the caller busy-waits for other threads' last chunks before it sleeps
_SLEEP_SECONDS = 1e-5

# The words at the start of a job, which `write_kernel` describes. The arrays' addresses follow.
_TAKEN, _FINISHED, _COUNT, _CHUNK, _HEADER_WORDS = range(5)

# Scenes that differ only in their tables have the same code, as after an edit to one number.
_compiled = lru_cache(maxsize=16)(Library)


def compiled(program: Program, precision: np.dtype[Any], varying: Sequence[bool]) -> Library:
    """The program's machine code. `varying` says which operands have a value for each element."""
    return _compiled(write_kernel(program, precision, varying, host()), host())


def make_kernel(program: Program, precision: np.dtype[Any], varying: Sequence[bool]) -> Kernel:
    """Compiles the program into a function that shares a large batch between all cores."""
    library = compiled(program, precision, varying)
    entry = _SIGNATURE(library.address("kernel"))
    job_type = ctypes.c_int64 * (
        _HEADER_WORDS + len(program.operand_types) + len(program.result_types)
    )
    chunk = max(_CHUNK_OPERATIONS // program.cost_with_traffic // 64, 1) * 64
    first_turns = 1 if program.cost > program.size else _MOST_TURNS  # a loop may take any time

    def kernel(operands: Sequence[Array], outputs: Sequence[Array], count: int) -> None:
        arrays = (*operands, *outputs)
        job = job_type(0, 0, count, chunk, *[array.ctypes.data for array in arrays])
        if count > 2 * chunk:
            # A shorter first chunk lets all the others start on a cache line.
            lead = elements_to_cache_line(operands[varying.index(True)], count)
            job[_TAKEN] = (lead or chunk) - chunk
            # The task holds on to the code and the arrays, whatever happens to this call.
            ask_for_help(lambda: (entry(job, 0, 0), library, arrays), count // chunk)
        try:
            turns, start = first_turns, time.perf_counter()
            while (finished := entry(job, turns, _SPINS)) < count:
                stop_if_abandoned()
                before, start = start, time.perf_counter()
                if finished >= 0:
                    time.sleep(_SLEEP_SECONDS)
                elif start - before < _RETURN_SECONDS:
                    turns = min(4 * turns, _MOST_TURNS)
        finally:
            job[_COUNT] = 0  # after Ctrl-C, this stops the other threads

    return kernel
