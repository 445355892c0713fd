"""The NumPy back end: it interprets the flat graph, with one ufunc call for each operation.

It starts at once, with no compile, and is the reference for the other back ends.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from ..lang.graph import ExprNode, Graph
from ..lang.opcodes import CONSTANT, Op
from ..lang.operations import OPERATIONS
from .program import Array, Kernel, Program

BLOCK = 8192  # elements; temporaries this small stay in cache, and the allocator reuses them


def make_kernel(program: Program, precision: np.dtype[Any], varying: Sequence[bool]) -> Kernel:
    tape = _RegisterTape(program.flat, precision)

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


class _RegisterTape:
    """A graph as a list of NumPy calls on numbered registers.

    A register is reused after the last use of its value, which frees that array.
    """

    def __init__(self, graph: Graph, precision: np.dtype[Any]) -> None:
        constants = [node for node in graph.nodes if node.op is CONSTANT]
        steps = [node for node in graph.nodes if node.op is not CONSTANT]
        register = {node: index for index, node in enumerate((*graph.arguments, *constants))}
        with np.errstate(over="ignore"):
            self.initial: list[Any] = [
                n.type.dtype(precision).type(n.numbers[0]) for n in constants
            ]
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
                free.append(len(graph.arguments) + len(self.initial))
                self.initial.append(None)
            register[node] = free.pop()
            self.steps.append((_numpy_function(node, precision), sources, register[node]))
        self.results = [register[node] for node in graph.results]

    def run(self, arguments: list[Any]) -> list[Any]:
        registers = arguments + self.initial
        load = registers.__getitem__
        for function, sources, target in self.steps:
            registers[target] = function(*map(load, sources))
        return [registers[index] for index in self.results]


def _numpy_function(node: ExprNode, precision: np.dtype[Any]) -> Callable[..., Any]:
    if node.op in OPERATIONS:
        return OPERATIONS[node.op].numpy
    match node.op:
        case Op.CONVERT:
            return lambda value: value.astype(node.type.dtype(precision))
        case Op.READ:
            return lambda table, index: table[:, node.column][index]
        case Op.ITEM:
            return lambda final: final[node.index]
        case Op.LOOP:
            loop = node.loop
            test = _RegisterTape(Graph(loop.graph.arguments, [loop.stop]), precision)
            body = _RegisterTape(Graph(loop.graph.arguments, loop.next_state), precision)
            return partial(_loop, test, body)
    raise ValueError(f"the NumPy back end cannot run {node.op}")


def _loop(test: _RegisterTape, body: _RegisterTape, trip_count: Any, *operands: Any) -> list[Any]:
    """Runs a loop on a batch.

    Elements that have stopped are removed from the arrays, so they cost nothing more.
    """
    lanes = max((len(each) for each in (trip_count, *operands) if each.ndim == 1), default=0)
    count = len(body.results)
    final = [np.full(max(lanes, 1), first) for first in operands[:count]]
    alive = np.arange(max(lanes, 1))
    live, counter = list(operands), np.int32(0)
    while True:
        continues = np.broadcast_to(
            (counter < trip_count) & ~test.run([counter, *live])[0], alive.shape
        )
        if not continues.all():
            for column, value in zip(final, live, strict=False):
                column[alive] = value
            alive = alive[continues]
            if not len(alive):
                return final if lanes else [column[0] for column in final]
            trip_count, *live = (
                each[continues] if each.ndim == 1 else each for each in (trip_count, *live)
            )
        live[:count] = body.run([counter, *live])
        counter += 1
