"""`NativeCode`: a program's code for the host, which moves up a tier once the work repays that.

It starts on the virtual machine, and is compiled in the background. Both tiers do the same
arithmetic in the same order, so the moment of the change shows in no result.
"""

import hashlib
import secrets
import sys
from collections.abc import Collection, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np

from ...jit.compilation import compilation
from ...jit.llvm import host
from ...lang.graph import ExprNode, Graph
from ...lang.inputs import Settings
from ...lang.opcodes import LOOP
from ...support.sources import source_digest
from ..program import Array, Program, cast_input
from .closure import Closure, ProcedureTable
from .kernel import write_kernel
from .procedure import lifted_constants, write_procedure

# What it costs the calling thread to start a compile, and to write the IR of each operation.
_START_SECONDS, _OPERATION_SECONDS = 2e-3, 1e-5


class NativeCode:
    """A kernel if `varying` says which arguments vary, and a procedure if that is None."""

    def __init__(
        self, program: Program, precision: np.dtype[Any], varying: Sequence[bool] | None
    ) -> None:
        self.program, self.precision, self.varying = program, precision, varying
        lifted = lifted_constants(program) if varying is None else []
        with np.errstate(over="ignore"):
            self._constants = np.array([node.numbers[0] for node in lifted], precision)
        form = (precision.char, varying and tuple(varying), host())
        types = [
            (t.kind, t.size, t.rows > 0) for t in (*program.operand_types, *program.result_types)
        ]
        structure = _structure(program.flat, set(lifted))
        self._compilation = compilation(code_key(form, types, program.argument_size, structure))
        self._spent = 0.0

    def bind(self, settings: Settings, elements: int = 0) -> Closure:
        """The fastest code that is ready, with the values that its inputs have under `settings`.

        `elements` is the amount of work to come, which inputs such as an octree grow with.
        """
        precision, elements = self.precision, elements * self.program.repetition
        inputs = [
            Closure.of(each.closures(settings, precision, elements))
            if isinstance(each, ProcedureTable)
            else cast_input(each, each.value(settings, elements), precision)
            for each in self.program.inputs
        ]
        compiled = self._compilation.library
        library, data = (compiled, self._constants) if compiled else self._interpreted
        closure = Closure.of([data, *inputs], entry=library.address("entry"))
        return closure.holding(library, () if compiled else [self])

    @property
    def is_compiled(self) -> bool:
        return self._compilation.library is not None

    def charge(self, spent: float, forecast: float) -> bool:
        """Starts the compile once more time is at stake than starting it takes."""
        self._spent += spent
        if self._spent + forecast > _START_SECONDS + _OPERATION_SECONDS * self.program.size:
            self.start_compiling()
        return self.is_compiled

    def start_compiling(self) -> None:
        self._compilation.start(self._write)

    @cached_property
    def _interpreted(self) -> tuple[Any, Array]:
        """The library whose entry point interprets the program, and the data that it reads."""
        return self._compilation.wait(self._write), self._constants

    def _write(self) -> str:
        if self.varying is None:
            return write_procedure(self.program, self.precision, host())
        return write_kernel(self.program, self.precision, self.varying, host())


def code_key(*parts: object) -> bytes:
    """A key for IR that this package writes from `parts`, which hold only plain values."""
    return hashlib.sha256(_writer_digest() + repr(parts).encode()).digest()


@cache
def _writer_digest() -> bytes:
    """Stands for the source that writes IR. If that is in doubt, no other process can match it."""
    return source_digest(sys.modules[__package__]) or secrets.token_bytes(32)


def _structure(graph: Graph, lifted: Collection[ExprNode]) -> list[Any]:
    """All that a flat graph's code depends on, as plain values."""
    numbers: dict[ExprNode, int] = {}

    def steps(graph: Graph) -> list[Any]:
        for node in graph.arguments:
            numbers.setdefault(node, len(numbers))
        found: list[Any] = [[numbers[node] for node in graph.arguments]]
        for node in graph.nodes:
            payload: Any = "lifted" if node in lifted else node.payload
            if node.op is LOOP:
                payload = node.loop.is_branch, steps(node.loop.graph)
            number = numbers.setdefault(node, len(numbers))
            args = [numbers[arg] for arg in node.args]
            found.append((number, node.op.value, node.type.kind, args, payload))
        return [*found, [numbers[node] for node in graph.results]]

    return steps(graph)
