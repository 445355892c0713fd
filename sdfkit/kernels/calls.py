"""Calls between kernels and formulas.

A kernel runs a formula on a batch, so that a new shape never recompiles a solver. A formula invokes
a kernel for a search whose lanes would each go their own way.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..backends.native import NativeCode
from ..backends.native.closure import Closure, address_of
from ..backends.native.lowering import lane_count
from ..backends.program import Array, Program
from ..jit.llvm import host
from ..jit.loading import procedure_kernel
from ..lang.graph import Routine
from ..lang.inputs import Settings
from ..lang.types import DOUBLE


class CompiledFormula:
    """A formula for `call_formula`. Each argument and result is an array."""

    def __init__(self, routine: Routine) -> None:
        self.program = Program(routine)
        self.code = NativeCode(self.program, DOUBLE, (True,) * len(routine.graph.arguments))


class FormulaHandle:
    """A formula with values for its inputs. `address` is valid for as long as this object lives.

    It points to two words: the address of the closure, and a count of the elements computed.
    `elements` is the work to come, which an octree that is written into the formula grows with.
    """

    def __init__(self, formula: CompiledFormula, settings: Settings, elements: int = 0) -> None:
        self._code, self._settings = formula.code, settings
        self._closure = self._code.bind(settings, elements)
        self._words = np.array([self._closure.address, 0], np.int64)
        self.address = self._words.ctypes.data

    def _renew(self) -> None:
        self._closure = self._code.bind(self._settings)
        self._words[0] = self._closure.address


def charge_handles(handles: Iterable[FormulaHandle], seconds: float) -> None:
    """Divides a time among formulas by their elements, and moves each on to any faster tier.

    No kernel may be running them meanwhile.
    """
    counts = {each: int(each._words[1]) for each in handles if each._closure.provisional}
    total = sum(counts.values())
    for handle, count in counts.items():
        if count:
            handle._words[1] = 0
            handle._closure.renew_if_stale(seconds * count / total, handle._renew)


class KernelProcedure:
    """A `procedure_kernel` with its arrays, in the order of its parameters and their fields."""

    def __init__(
        self,
        code: procedure_kernel,
        arrays: Sequence[Array],
        argument_count: int,
        result_count: int,
    ) -> None:
        self._code, self._arrays, self._counts = code, arrays, (argument_count, result_count)

    def closure(self, settings: Settings, precision: np.dtype[Any], elements: int) -> Closure:
        head = self._code.address, lane_count(host(), precision), precision.itemsize, *self._counts
        spans = (word for array in self._arrays for word in (address_of(array), len(array)))
        return Closure([*head, *spans], self)
