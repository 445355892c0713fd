"""`NativeCode`: a program's code for the host, which moves up a tier once the work repays that.

It starts on the virtual machine, and is compiled in the background. Both tiers do the same
arithmetic in the same order, so the moment of the change shows in no result.
"""

from collections.abc import Sequence
from functools import cached_property
from threading import get_ident
from typing import Any

import numpy as np

from ...jit.compilation import compilation
from ...jit.llvm import Library, host
from ...lang.inputs import Input, Settings
from ..program import Array, Program, cast_input
from .alarm import Alarm
from .closure import Closure, ProcedureTable
from .fusion import Fusion, is_inlinable
from .kernel import write_kernel
from .keys import code_key
from .procedure import lifted_constants, write_procedure
from .vm.assembler import Assembly
from .vm.machine import MachineWriter, VirtualMachine

# What it costs the calling thread to start a compile, and to write the IR of each operation.
_START_SECONDS, _OPERATION_SECONDS = 2e-3, 1e-5
_COMPILE_SECONDS, _COMPILE_OPERATION_SECONDS = 0.03, 1e-4  # and to do the compile itself
_MACHINE_SIZE = 1000  # a program of so many operations takes as long to compile as the machine


class NativeCode:
    """A kernel if `varying` says which arguments vary, and a procedure if that is None."""

    def __init__(
        self, program: Program, precision: np.dtype[Any], varying: Sequence[bool] | None
    ) -> None:
        self.program, self.precision, self.varying = program, precision, varying
        lifted = lifted_constants(program) if varying is None else []
        with np.errstate(over="ignore"):
            self._constants = np.array([node.numbers[0] for node in lifted], precision)
        self._assembly = Assembly(program, varying)
        form = (precision.char, varying and tuple(varying), host())
        types = [
            (t.kind, t.size, t.rows > 0) for t in (*program.operand_types, *program.result_types)
        ]
        structure = self._assembly.structure({node: k for k, node in enumerate(lifted)})
        self._compilation = compilation(code_key(form, types, program.argument_size, structure))
        self._spent = 0.0
        self._final: Closure | None = None  # of a compiled kernel that has no inputs
        self._watched: dict[int, tuple[Alarm, Closure]] = {}  # the same with an alarm, by thread
        self.fusions: dict[NativeCode, Fusion] = {}  # of this procedure into its callers

    def bind(self, settings: Settings, elements: int = 0) -> Closure:
        """The fastest code that is ready, with the values that its inputs have under `settings`.

        `elements` is the amount of work to come, which inputs such as an octree grow with.
        """
        if self._final:
            return self._final
        if (known := self._watched.get(get_ident())) and not known[0].is_set:
            return known[1]
        # A procedure's elements have been counted with the loops of the kernel that invokes it.
        precision = self.precision
        elements *= 1 if self.varying is None else self.program.repetition
        inputs: list[Array | Closure] = []
        callees: dict[Input, NativeCode] = {}
        for each in self.program.inputs:
            if not isinstance(each, ProcedureTable):
                inputs.append(cast_input(each, each.value(settings, elements), precision))
                continue
            closures = each.closures(settings, precision, elements)
            inputs.append(Closure.of(closures))
            if len(closures) == 1 and (code := closures[0].code) and code._is_inlinable:
                callees[each] = code
        alarms = [Alarm(loops)] if (loops := self.program.watched_loops) else []
        closure = self._closure([*inputs, *(each.words for each in alarms)]).holding(None, alarms)
        closure.code = self
        if not (inputs or closure.provisional or self.varying is None):
            self._final = closure
        elif alarms and not (inputs or self.varying is None) and closure.provisional == alarms:
            self._watched[get_ident()] = alarms[0], closure
        if not callees or self.varying is None or not self.is_compiled:
            return closure
        fusion = Fusion.of(self, callees)
        return fusion.closure(settings) or closure.holding(None, [fusion])

    def _closure(self, inputs: Sequence[Array | Closure]) -> Closure:
        if compiled := self._compiled_library():
            closure = Closure.of([self._constants, *inputs], entry=compiled.address("entry"))
            return closure.holding(compiled)
        entry = self._machine.address("procedure" if self.varying is None else "kernel")
        return Closure.of([self._bytecode, *inputs], entry=entry).holding(self._machine, [self])

    @cached_property
    def _is_inlinable(self) -> bool:
        return is_inlinable(self.program)

    @property
    def is_compiled(self) -> bool:
        return self._compilation.library is not None

    def charge(self, spent: float, forecast: float) -> bool:
        """Starts the compile once more time is at stake than starting it takes."""
        self._spent += spent
        if self.repays_waiting(forecast):
            self.compile()
        elif self._spent + forecast > _START_SECONDS + _OPERATION_SECONDS * self.program.size:
            self.start_compiling()
        return self.is_compiled

    def repays_waiting(self, forecast: float) -> bool:
        """Whether a call that has so many seconds to go would end sooner if it compiled first."""
        return forecast > _COMPILE_SECONDS + _COMPILE_OPERATION_SECONDS * self.program.size

    def start_compiling(self) -> None:
        self._compilation.start(self._write)

    def compile(self) -> Library:
        """Waits for the compiled code."""
        return self._compilation.wait(self._write)

    def _compiled_library(self) -> Library | None:
        """None if the machine is to run the program.

        If the machine has yet to be compiled itself, this waits for the smaller of the two.
        """
        library = self._compilation.library
        if library or self._machine.is_ready or self.program.size > _MACHINE_SIZE:
            return library
        library = self.compile()
        self._machine.start_compiling()
        return library

    @cached_property
    def _machine(self) -> VirtualMachine:
        return VirtualMachine.of(MachineWriter, self.precision, host())

    @cached_property
    def _bytecode(self) -> Array:
        return self._assembly.bytecode(self.precision)

    def _write(self) -> str:
        if self.varying is None:
            return write_procedure(self.program, self.precision, host())
        return write_kernel(self.program, self.precision, self.varying, host())
