"""The native back end: explicit vector code, compiled by LLVM for the host."""

import ctypes
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..program import Array, Kernel, Program
from .jit import Library, host
from .kernel import write_kernel

_SIGNATURE = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_int64)


def make_kernel(program: Program, precision: np.dtype[Any], varying: Sequence[bool]) -> Kernel:
    library = Library(write_kernel(program, precision, varying, host()), host())
    entry = _SIGNATURE(library.address("kernel"))
    pointers = ctypes.c_void_p * (len(program.operand_types) + len(program.result_types))

    def kernel(operands: Sequence[Array], outputs: Sequence[Array], count: int) -> None:
        entry(pointers(*[array.ctypes.data for array in (*operands, *outputs)]), count)

    vars(kernel)["library"] = library  # the code lives as long as the kernel
    return kernel
