"""Lets a kernel run a formula on a batch, so that a new shape never recompiles a solver."""

from collections.abc import Iterable

import numpy as np

from ..backends.native import NativeCode
from ..backends.program import Program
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

    def _charge(self, seconds: float) -> None:
        if self._closure.charge(seconds):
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
            handle._charge(seconds * count / total)
