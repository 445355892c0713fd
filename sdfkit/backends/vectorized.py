"""The NumPy back end: it interprets the flat graph, with one ufunc call for each operation.

It starts at once, with no compile, and is the reference for the other back ends.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..lang.errors import raise_endless_loop
from ..lang.graph import ExprNode, Graph, Loop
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
            return (_Branch if node.loop.is_branch else _ArrayLoop)(node.loop, precision)
    raise ValueError(f"the NumPy back end cannot run {node.op}")


def _taken(value: Any, indices: Array) -> Any:
    """Some elements of a column. A scalar or a table is the same for all."""
    return value.take(indices) if value.ndim == 1 else value


class _Branch:
    """Runs a branch on those elements of a batch that take it."""

    def __init__(self, loop: Loop, precision: np.dtype[Any]) -> None:
        self._count = len(loop.state)
        _, _, captures = loop.split_args(loop.graph.arguments)
        self._body = _RegisterTape(Graph(captures, loop.next_state), precision)

    def __call__(self, trip_count: Any, *operands: Any) -> list[Any]:
        otherwise, captures = operands[: self._count], operands[self._count :]
        taken = np.flatnonzero(trip_count > 0)
        if not len(taken):
            return list(otherwise)
        if len(taken) == trip_count.size:
            return self._body.run(list(captures))
        results = self._body.run([_taken(each, taken) for each in captures])
        final = [np.full(len(trip_count), first) for first in otherwise]
        for column, result in zip(final, results, strict=True):
            column[taken] = result
        return final


class _ArrayLoop:
    """Runs a loop on a batch. Elements that have stopped leave the arrays, and cost no more."""

    def __init__(self, loop: Loop, precision: np.dtype[Any]) -> None:
        self._loop, arguments = loop, loop.graph.arguments
        test, update = loop.test_and_update()
        read = {*loop.next_state, *(arg for node in update for arg in node.args)}
        shared = [node for node in test if node in read and node.op not in (CONSTANT, Op.LOOP)]
        shared += [node for node in update if node.op is Op.ITEM and node.args[0] in test]
        # A `while` tests whether to go on, which spares a negation, unless that is a capture.
        self._tests_going = loop.stop.op is Op.NOT and loop.stop not in arguments
        decider = loop.stop.args[0] if self._tests_going else loop.stop
        self._test = _RegisterTape(Graph(arguments, [decider, *shared]), precision)
        self._body = _RegisterTape(Graph([*arguments, *shared], loop.next_state), precision)

    def __call__(self, trip_count: Any, *operands: Any) -> list[Any]:
        lanes = max((len(each) for each in (trip_count, *operands) if each.ndim == 1), default=0)
        count, loop = len(self._body.results), self._loop
        final = [np.full(max(lanes, 1), first) for first in operands[:count]]
        alive = np.arange(max(lanes, 1))
        live, counter = list(operands), np.int32(0)
        while True:
            test, *shared = self._test.run([counter, *live])
            is_due = trip_count.ndim or counter >= trip_count
            if is_due and loop.is_while:
                raise_endless_loop(loop.source)
            if is_due:
                test = (
                    (test & (counter < trip_count))
                    if self._tests_going
                    else test | (counter >= trip_count)
                )
            if np.count_nonzero(test) != test.size * self._tests_going:
                test = np.broadcast_to(test, alive.shape)
                done, going = map(
                    np.flatnonzero, (~test, test) if self._tests_going else (test, ~test)
                )
                places = alive.take(done)
                for column, value in zip(final, live, strict=False):
                    column[places] = _taken(value, done)
                if not len(going):
                    return final if lanes else [column[0] for column in final]
                alive, trip_count, *live = (_taken(x, going) for x in (alive, trip_count, *live))
                shared = [_taken(each, going) for each in shared]
            live[:count] = self._body.run([counter, *live, *shared])
            counter += 1
