"""`FormulaBytecode`: a formula of a point, to run on intervals and on dual numbers."""

import math
from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from ...backends.native import NativeCall, NativeCode
from ...backends.native.closure import address_of
from ...backends.native.vm.assembler import Assembly, with_inputs
from ...backends.native.vm.machine import MachineWriter, VirtualMachine
from ...backends.native.vm.modes import (
    GRADIENT_WRITERS,
    STRAIGHT_LINE_OPS,
    IntervalWriter,
)
from ...backends.program import Array, Program, cast_input
from ...jit.llvm import host
from ...lang.graph import ExprNode, Graph, Routine, variable
from ...lang.inputs import Settings, SuppliedInput
from ...lang.opcodes import CONSTANT, SELECT, Op
from ...lang.procedures import invoke
from ...lang.scope import run_body
from ...lang.tables import table_type
from ...lang.types import DOUBLE, FLOAT, INT, SINGLE, Type
from ...lang.value import Value
from ...support.threads import share

_BLOCK = 256  # the points or boxes that a thread takes at a time
COMPILED_SPEEDUP = 8  # compiled code does so many operations while the machine does one

PROCEDURES = SuppliedInput("procedures", table_type(1, "uint"))


class LinkedCode(NamedTuple):
    """Bytecode for one precision and one set of Params, with the arrays that it points to."""

    code: Array
    inputs: Sequence[Array]


class FormulaBytecode:
    def __init__(self, program: Program) -> None:
        self.program, self.dim = program, program.argument_size
        self._assembly = Assembly(program, None)
        self._bytecode = cache(self._assembly.bytecode)
        self.native_code = cache(partial(NativeCode, program, varying=None))
        self.costly_runs = {precision: np.zeros(1, np.int32) for precision in (SINGLE, DOUBLE)}

    @classmethod
    def of(cls, program: Program) -> "FormulaBytecode | None":
        """None for a formula with loops or branches."""
        is_straight = STRAIGHT_LINE_OPS.issuperset([node.op for node in program.flat.nodes])
        return cls(program) if is_straight else None

    @cached_property
    def is_prunable(self) -> bool:
        graph = self.program.flat
        return COMPILED_SPEEDUP * _size_when_decided(graph) <= self.program.size

    def linked(self, settings: Settings, precision: np.dtype[Any]) -> LinkedCode:
        inputs = [cast_input(i, i.value(settings), precision) for i in self.program.inputs]
        return LinkedCode(with_inputs(self._bytecode(precision), inputs), inputs)

    def lower_bounds(self, lo: Array, hi: Array, params: Settings) -> Array:
        """A bound from below in each box. The last axis holds a corner's coordinates."""
        arguments = interval_arguments(0, 0, lo.reshape(-1, self.dim), hi.reshape(-1, self.dim))
        return self._run(IntervalWriter, arguments, 2, params)[0].reshape(lo.shape[:-1])

    def values_and_slopes(self, points: Array, params: Settings) -> tuple[Array, Array]:
        results = self._run(GRADIENT_WRITERS[self.dim], points.T, 1 + self.dim, params)
        with np.errstate(over="ignore"):
            return results[0], np.linalg.norm(results[1:], axis=0)

    def _run(
        self, mode: type[MachineWriter], arguments: Array, result_count: int, settings: Settings
    ) -> Array:
        linked, count = self.linked(settings, DOUBLE), arguments.shape[1]
        table = ClosureTable(mode, DOUBLE, [address_of(linked.code)])
        results = np.empty((result_count, count))

        def work(start: int) -> None:
            block = arguments[:, start : start + _BLOCK]
            results[:, start : start + _BLOCK] = table.run(0, block, result_count)

        share(work, range(0, count, _BLOCK))
        return results


def interval_arguments(column: Array | int, width: int, lo: Array, hi: Array) -> Array:
    """The arguments that `IntervalWriter` describes, as rows, for boxes of shape (n, dim)."""
    arguments = np.empty((2 + 2 * lo.shape[1], len(lo)))
    arguments[0], arguments[1], arguments[2::2], arguments[3::2] = column, width, lo.T, hi.T
    return arguments


class ClosureTable:
    """A table for `invoke`, whose procedures are the bytecode at each of these addresses.

    `choices` are the addresses of the tables in which an interval machine notes its choices.
    """

    def __init__(
        self,
        mode: type[MachineWriter],
        precision: np.dtype[Any],
        addresses: Array | Sequence[int],
        choices: Array | int = 0,
    ) -> None:
        self.mode, self._precision = mode, precision
        entry = VirtualMachine.of(mode, precision, host()).address("procedure")
        self._closures = np.stack(np.broadcast_arrays(entry, addresses, choices), 1, dtype=np.int64)
        stride = self._closures.strides[0]
        self.rows = address_of(self._closures) + stride * np.arange(len(addresses), dtype=np.int64)
        self.settings = {PROCEDURES.name: self.rows.view(np.uint32)}

    def run(self, rows: Array | int, arguments: Array, result_count: int) -> Array:
        """Invokes the procedure in `rows` for each column of `arguments`."""
        count, precision = arguments.shape[1], self._precision
        with np.errstate(over="ignore"):
            operands = [np.full(count, rows, np.int32), *arguments.astype(precision, order="C")]
        results = np.empty((result_count, count), precision)
        code = _invoking_kernel(len(arguments), result_count, precision)
        NativeCall(code, self.settings, count)(operands, [*results], count)
        return results


def traced(body: Callable[..., Sequence[Value]], types: Sequence[Type]) -> Program:
    """The program for a function of symbolic scalars."""
    variables = [variable(type) for type in types]
    results = [each.node for each in run_body(body, [*map(Value, variables)], {})]
    return Program(Routine("pruning", "", Graph(variables, results), (), tuple, False))


@cache
def _invoking_kernel(
    argument_count: int, result_count: int, precision: np.dtype[Any]
) -> NativeCode:
    types = [INT, *[FLOAT] * argument_count]
    program = traced(lambda row, *x: invoke(PROCEDURES.read(), row, x, result_count), types)
    return NativeCode(program, precision, [True] * len(types))


def _size_when_decided(graph: Graph) -> int:
    """The operations that are left if each min, max and select takes its shallower operand.

    A constant is never taken, since it mostly guards an edge case, as in sqrt(max(x, 0)).
    """
    depths: dict[ExprNode, int] = dict.fromkeys(graph.arguments, 1)
    for node in graph.nodes:
        depths[node] = 1 + max(map(depths.__getitem__, node.args)) if node.args else 0

    def kept(node: ExprNode) -> Sequence[ExprNode]:
        if node.op not in (Op.MIN, Op.MAX, SELECT):
            return node.args
        return [min(node.args[-2:], key=lambda arg: depths[arg] or math.inf)]

    needed = set(graph.results)
    for node in reversed(graph.nodes):
        if node in needed:
            needed.update(kept(node))
    return sum(node.op is not CONSTANT for node in needed)
