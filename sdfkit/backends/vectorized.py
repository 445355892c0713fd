"""The NumPy back end: no wait for a compiler, and the reference for the others."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from ..lang.graph import ExprNode, Graph
from ..lang.opcodes import CONSTANT, Op
from ..lang.operations import OPERATIONS
from .program import Array, Kernel, Program

BLOCK = 8192  # temporaries stay in cache, and the allocator hands the same memory back


def make_kernel(program: Program, precision: np.dtype[Any], varying: Sequence[bool]) -> Kernel:
    tape = _Tape(program.flat, precision)

    def kernel(operands: Sequence[Array], outputs: Sequence[Array], count: int) -> None:
        columns: list[Any] = []
        for operand, type, varies in zip(operands, program.operand_types, varying, strict=True):
            if type.rows:
                columns.append(operand.reshape(-1, type.size))
            elif varies:
                columns.extend(np.ascontiguousarray(operand.reshape(count, -1).T))
            else:
                columns.extend(operand.flat)
        with np.errstate(all="ignore"):  # the unchosen side of a `where` may divide by zero
            results = iter(tape.run(columns))
        for output in outputs:
            for column in output.reshape(count, -1).T:
                column[:] = next(results)

    return kernel


class _Tape:
    """A graph as a list of calls on numbered registers, which are reused once a value is dead."""

    def __init__(self, graph: Graph, precision: np.dtype[Any]) -> None:
        constants = [node for node in graph.nodes if node.op is CONSTANT]
        steps = [node for node in graph.nodes if node.op is not CONSTANT]
        register = {node: index for index, node in enumerate((*graph.arguments, *constants))}
        with np.errstate(over="ignore"):
            self.preset: list[Any] = [n.type.dtype(precision).type(n.numbers[0]) for n in constants]
        last_use = {arg: node for node in steps for arg in node.args}
        kept = set(graph.results)
        free: list[int] = []
        self.steps = []
        for node in steps:
            sources = [register[arg] for arg in node.args]
            free += {
                register[arg] for arg in node.args if last_use[arg] is node and arg not in kept
            }
            if not free:
                free.append(len(graph.arguments) + len(self.preset))
                self.preset.append(None)
            register[node] = free.pop()
            self.steps.append((_meaning(node, precision), sources, register[node]))
        self.results = [register[node] for node in graph.results]

    def run(self, arguments: list[Any]) -> list[Any]:
        registers = arguments + self.preset
        load = registers.__getitem__
        for meaning, sources, target in self.steps:
            registers[target] = meaning(*map(load, sources))
        return [registers[index] for index in self.results]


def _meaning(node: ExprNode, precision: np.dtype[Any]) -> Callable[..., Any]:
    if node.op in OPERATIONS:
        return OPERATIONS[node.op].meaning
    match node.op:
        case Op.CONVERT:
            return lambda value: value.astype(node.type.dtype(precision))
        case Op.READ:
            return lambda table, index: table[:, node.column][index]
        case Op.ITEM:
            return lambda final: final[node.index]
        case Op.LOOP:
            graph = node.loop.graph
            test = _Tape(Graph(graph.arguments, graph.results[:1]), precision)
            body = _Tape(Graph(graph.arguments, graph.results[1:]), precision)
            return partial(_loop, test, body)
    raise ValueError(f"the NumPy back end cannot run {node.op}")


def _loop(test: _Tape, body: _Tape, passes: Any, *operands: Any) -> list[Any]:
    """Elements that have stopped are dropped from the arrays, so they cost nothing more."""
    lanes = max((len(each) for each in (passes, *operands) if each.ndim == 1), default=0)
    count = len(body.results)
    final = [np.full(max(lanes, 1), first) for first in operands[:count]]
    alive = np.arange(max(lanes, 1))
    live, counter = list(operands), np.int32(0)
    while True:
        goes_on = np.broadcast_to((counter < passes) & ~test.run([counter, *live])[0], alive.shape)
        if not goes_on.all():
            for column, value in zip(final, live, strict=False):
                column[alive] = value
            alive = alive[goes_on]
            if not len(alive):
                return final if lanes else [column[0] for column in final]
            passes, *live = (each[goes_on] if each.ndim == 1 else each for each in (passes, *live))
        live[:count] = body.run([counter, *live])
        counter += 1
