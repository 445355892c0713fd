"""Writes a program in LLVM IR for one element, with the very results of the scalar back end.

Vectors have one lane, and transcendental functions are those of the libm behind Python's `math`.
The entry point is a kernel's, and its closure's data is the runtime's symbol table. It runs with
the GIL, so its loops pause now and then for other threads and for Ctrl-C.
"""

import math
from collections.abc import Iterable
from typing import Any

from ...jit.llvm import host
from ...lang.graph import ExprNode, Loop
from ...lang.opcodes import Op
from ...lang.types import DOUBLE, ScalarKind
from ..native import memory
from ..native.closure import DATA_WORD
from ..native.ir import IRVector
from ..native.kernel import load_inputs
from ..native.lowering import Lowering
from ..program import Program
from ..scalar import LARGEST_EXP, LARGEST_POWER
from .runtime import SYMBOLS
from .words import Word, WordStruct, WordWriter

_OPERATIONS_BETWEEN_PAUSES = 2**21  # a few milliseconds, like CPython's own switch interval


def write_one_lane(program: Program) -> str:
    out = _PausingWriter(max(_OPERATIONS_BETWEEN_PAUSES // program.size, 1))
    lowering, streams = _OneLaneLowering(out), out.widen("ptrtoint ptr", "%streams")
    count, results = len(program.routine.graph.arguments), iter(program.flat.results)
    for index, (type, nodes) in enumerate(program.operands[:count]):
        lowering.load_uniform(type, nodes, streams[index].pointer())
    load_inputs(lowering, program)
    lowering.write(program.flat.nodes, out.constant("i1", 1))
    for index, type in enumerate(program.result_types, count):
        element, stream = lowering.stored_element(type), streams[index]
        for component in range(type.size):
            value = lowering.values[next(results)].cast("zext", element)
            (stream + component * type.dtype(DOUBLE).itemsize).store(element, value.lane(0))
    out.lines.append("ret void")
    signature = "@entry(ptr %closure, ptr %streams, i64 %first, i64 %end)"
    return out.function(signature, host().vector_bits)


class _PausingWriter(WordWriter):
    """After each `interval` iterations of any loop, the code lets CPython catch up."""

    def __init__(self, interval: int) -> None:
        super().__init__()
        self.api = WordStruct(self.widen("ptrtoint ptr", "%closure")[DATA_WORD], SYMBOLS)
        self._interval, self._iterations_left = interval, self.variable(interval)

    def close_loop(
        self,
        head: str,
        position: int,
        before: str,
        carried: Iterable[tuple[IRVector, IRVector, IRVector]],
    ) -> None:
        left, api = self._iterations_left, self.api
        left[0] = left[0] - 1
        with self.when(left[0] == 0):
            left[0] = self._interval
            self.call(api.PyEval_RestoreThread, self.call(api.PyEval_SaveThread))
            with self.when(self.call_for_int(api.PyErr_CheckSignals)):
                self.lines.append("ret void")
                self.start(self.fresh())
        super().close_loop(head, position, before, carried)


class _OneLaneLowering(Lowering):
    """Wherever the scalar back end's Python has a special case, this has the same one."""

    def __init__(self, out: _PausingWriter) -> None:
        super().__init__(host(), DOUBLE)
        self.out, self._words, self._api = out, out, out.api

    def watch(self, loops: list[Loop], alarm: str) -> None:
        """In place of an alarm, this code has for each loop a Python function that raises."""
        self._watched, self._raisers = loops, self._words.widen("ptrtoint ptr", alarm)

    def _enter(self, active: IRVector) -> IRVector:
        return active

    def _poll(self, loop: Loop, leave: str) -> None:
        """All loops pause here."""

    def _report(self, loop: Loop, at_limit: IRVector) -> None:
        out = self._words
        with out.when(out.widen("zext i1", at_limit.any())):
            raiser = self._raisers[self._watched.index(loop)]
            out.call(self._api.PyObject_Vectorcall, raiser, 0, 0, 0)
            out.lines.append("ret void")
            out.start(out.fresh())

    def _libm(self, name: str, *args: IRVector) -> IRVector:
        function: Word = getattr(self._api, name)
        operands = ", ".join(f"double {each.lane(0)}" for each in args)
        call = f"call double {function.pointer()}({operands})"
        return self.out.splat("double", self.out.emit(call))

    def _value(self, node: ExprNode, args: list[Any]) -> Any:
        match node.op:
            case Op.SIN | Op.COS | Op.ATAN2:
                return self._libm(node.op.value, *args)
            case Op.EXP:
                return (args[0] > LARGEST_EXP).select(
                    args[0].like(math.inf), self._libm("exp", *args)
                )
            case Op.EXP2:
                return self._libm("pow", args[0].like(2), *args)
            case Op.LOG | Op.LOG2:
                return (args[0] > 0).select(self._libm(node.op.value, *args), -math.inf)
            case Op.POW:
                x, y = args
                is_finite = (x > 0) & (y * self._libm("log2", x) < LARGEST_POWER)
                return is_finite.select(self._libm("pow", x, y), math.inf)
        return super()._value(node, args)

    def _convert(self, value: IRVector, source: ScalarKind, target: ScalarKind) -> IRVector:
        if source != "float" or target not in ("int", "uint"):
            return super()._convert(value, source, target)
        whole = value.intrinsic("trunc")
        wrapped = whole - (whole / 2**32).intrinsic("floor") * 2**32
        return (abs(value) < math.inf).select(wrapped, 0).cast("fptoui", "i32")

    def _read(self, node: ExprNode, table: str, index: IRVector) -> IRVector:
        offset = index * node.args[0].type.size + node.column
        return memory.load_uniform(self.elements[node.type.kind], table, offset)
