"""`Fusion`: the last tier, a kernel with the small procedures that it invokes inlined.

An indirect call passes its vectors through memory, which adds about a tenth to the step of a ray
through a simple shape. That repays code for one kernel and one shape only after long use.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from ...lang.inputs import Input, Settings
from ...lang.opcodes import INVOKE, Op
from ...support.pacing import is_in_frame
from ..program import Program
from .closure import Closure

if TYPE_CHECKING:
    from .code import NativeCode

_MAX_SIZE = 400  # operations; beside more, the call costs next to nothing
_SECONDS_PER_OPERATION = 2e-4  # of use: ten times what it takes to inline and write one
_NEEDS_ALL_LANES = frozenset({INVOKE, Op.LANE, Op.FIRST_LANE, Op.LEAST_LANE})


def is_inlinable(procedure: Program) -> bool:
    operations = {node.op for node in procedure.flat.all_nodes()}
    return procedure.size <= _MAX_SIZE and not (procedure.is_heavy or operations & _NEEDS_ALL_LANES)


class Fusion:
    """`callees` gives the one procedure in each of some of the kernel's inputs."""

    def __init__(self, kernel: "NativeCode", callees: Mapping[Input, "NativeCode"]) -> None:
        self._kernel, self._spent = kernel, 0.0
        self._programs = {input: code.program for input, code in callees.items()}
        self._fused: NativeCode | None = None

    @staticmethod
    def of(kernel: "NativeCode", callees: Mapping[Input, "NativeCode"]) -> "Fusion":
        """The first callee keeps it, since a kernel outlives the shapes that it has served."""
        first = next(iter(callees.values()))
        if (known := first.fusions.get(kernel)) and known._has(callees):
            return known
        fusion = first.fusions[kernel] = Fusion(kernel, callees)
        return fusion

    def _has(self, callees: Mapping[Input, "NativeCode"]) -> bool:
        return self._programs == {input: code.program for input, code in callees.items()}

    def closure(self, settings: Settings) -> Closure | None:
        """The fused code, if it is ready."""
        return self._fused.bind(settings) if self._fused and self._fused.is_compiled else None

    def charge(self, spent: float, forecast: float) -> bool:
        kernel = self._kernel
        self._spent += spent
        if not self._fused:
            if is_in_frame() or self._spent < _SECONDS_PER_OPERATION * kernel.program.size:
                return False
            program = kernel.program.specialized(self._programs, kernel.precision)
            self._fused = type(kernel)(program, kernel.precision, kernel.varying)
        self._fused.start_compiling()
        return self._fused.is_compiled
