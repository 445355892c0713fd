"""Writes a procedure in LLVM IR: code that other native code calls for one vector of elements.

Its entry point is

    void entry(ptr closure, ptr arguments, ptr results, int64 active)

The arguments and the results are vectors of floats, side by side. `active` has a bit for each lane
whose results are wanted. The other lanes' arguments may hold anything.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...jit.llvm import Target
from ...lang.graph import ExprNode
from ...lang.opcodes import CONSTANT, INVOKE, LOOP, READ, Op
from ...lang.types import FLOAT
from ..program import Program
from . import memory
from .closure import DATA_WORD
from .invocation import slot
from .ir import IRVector
from .kernel import load_inputs
from .lowering import Lowering

_LITERALS = frozenset({0, 0.25, 0.5, 1, 2, 4})  # the code generator has shorter code for these
# These must not see the garbage in idle lanes, so those lanes repeat an active one.
_SEE_IDLE_LANES = frozenset({LOOP, INVOKE, READ, Op.FIRST_LANE, Op.LEAST_LANE})


def lifted_constants(program: Program) -> list[ExprNode]:
    """The constants that a procedure reads from its data, so that a new number is no new code."""
    constants = (n for n in program.flat.all_nodes() if n.op is CONSTANT and n.type == FLOAT)
    return [node for node in dict.fromkeys(constants) if abs(node.numbers[0]) not in _LITERALS]


def write_procedure(program: Program, precision: np.dtype[Any], target: Target) -> str:
    lowering = _ProcedureLowering(target, precision, lifted_constants(program))
    out, graph, element = lowering.out, program.flat, lowering.elements["float"]
    type = f"<{out.width} x {element}>"
    load_inputs(lowering, program)
    active = out.mask(out.emit(f"trunc i64 %active to i{out.width}"))
    fills_lanes = any(node.op in _SEE_IDLE_LANES for node in graph.nodes)
    for index, node in enumerate(graph.arguments[: program.argument_size]):
        address = slot(out, type, "%arguments", index)
        value = out.lanes(element, f"load {type}, ptr {address}")
        if fills_lanes:
            first = out.emit(f"getelementptr {element}, ptr {address}, i64 {active.first_set()}")
            value = active.select(
                value, out.splat(element, out.emit(f"load {element}, ptr {first}"))
            )
        lowering.values[node] = value
    lowering.write(graph.nodes, out.constant("i1", 1))
    for index, node in enumerate(graph.results):
        out.lines.append(f"store {lowering.values[node]}, ptr {slot(out, type, '%results', index)}")
    out.lines.append("ret void")
    signature = "@entry(ptr %closure, ptr %arguments, ptr %results, i64 %active)"
    return out.function(signature, target.vector_bits)


class _ProcedureLowering(Lowering):
    """It loads a lifted constant anew for each use, since one may serve inside and after a loop."""

    def __init__(self, target: Target, precision: np.dtype[Any], lifted: list[ExprNode]) -> None:
        super().__init__(target, precision)
        self._offsets = {node: offset for offset, node in enumerate(lifted)}
        word = self.out.emit(f"getelementptr ptr, ptr %closure, i32 {DATA_WORD}")
        self._constants = self.out.emit(f"load ptr, ptr {word}")
        self.values = _LoadedOnUse(self._load)
        self.uniform.update(lifted)

    def write(self, nodes: Sequence[ExprNode], active: IRVector) -> None:
        super().write([node for node in nodes if node not in self._offsets], active)

    def _load(self, node: ExprNode) -> IRVector:
        offset = self.out.constant("i32", self._offsets[node])
        return memory.load_uniform(self.elements["float"], self._constants, offset)


class _LoadedOnUse(dict[ExprNode, Any]):
    def __init__(self, load: Callable[[ExprNode], IRVector]) -> None:
        self._load = load

    def __missing__(self, node: ExprNode) -> IRVector:
        return self._load(node)
