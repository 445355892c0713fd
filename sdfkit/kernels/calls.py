"""Lets a kernel run a formula on a batch, so that a new shape never recompiles a solver."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ..backends.native import compiled
from ..backends.program import Program
from ..jit.llvm import Library
from ..lang.graph import Routine
from ..lang.inputs import Settings
from ..lang.types import DOUBLE
from .arrays import Array


class CompiledFormula:
    """A formula for `call_formula`, compiled on first use. Each argument and result is an array."""

    def __init__(self, routine: Routine) -> None:
        self.program = Program(routine)

    @cached_property
    def _library(self) -> Library:
        count = len(self.program.routine.graph.arguments)
        return compiled(self.program, DOUBLE, [True] * count + [False] * len(self.program.inputs))

    def handle(self, settings: Settings, elements: int = 0) -> tuple[Array, Sequence[Any]]:
        """The addresses of the code and of these Params' values, and the objects that own them.

        The caller keeps both alive for as long as a kernel may call the formula. `elements` is the
        amount of work to come, which inputs such as a pruning octree refine themselves for.
        """
        inputs = [
            np.asarray(each.value(settings, elements), each.type.dtype(DOUBLE), order="C")
            for each in self.program.inputs
        ]
        addresses = [self._library.address("batch"), *(each.ctypes.data for each in inputs)]
        return np.array(addresses), [self._library, inputs]
