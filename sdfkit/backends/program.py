"""A traced formula in the form that the back ends take."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from math import inf
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ..lang.errors import formula_error
from ..lang.flatten import flatten
from ..lang.graph import ExprNode, Graph, Loop, Routine, variable
from ..lang.inputs import Input
from ..lang.nan import void_if_nan
from ..lang.opcodes import CONSTANT, INVOKE, LOOP
from ..lang.operations import TRANSCENDENTAL
from ..lang.scalars import ScalarBuilder
from ..lang.specialize import KnownProcedure, specialized
from ..lang.types import Type

Array = NDArray[Any]

# `kernel(operands, outputs, count)` fills the outputs for `count` elements. Every array is
# contiguous and already has the dtype that the kernel expects.
Kernel = Callable[[Sequence[Array], Sequence[Array], int], None]

_TYPICAL_TRIP_COUNT = 32  # the iterations assumed for a loop whose count is unknown or larger
_MAX_REPETITION = 8
_MOST_UNWATCHED_TRIPS = 1024  # over all nested loops; a chunk of those is soon done
_MEMORY_COST = 12  # loading or storing one number, in arithmetic operations
_COSTS = {**dict.fromkeys(TRANSCENDENTAL, 8), INVOKE: 100}  # in arithmetic operations

_casts: WeakKeyDictionary[Input, tuple[Array, Array]] = WeakKeyDictionary()


class Program:
    """A routine that is ready to run, with its flat graph and estimates of its cost.

    Its operands are the formula's arguments, then the Params and tables that the formula reads.
    One that `keeps_nan` honours strict routines, as any that users call must. The library's own
    loops run on points that have been tested already.
    """

    def __init__(self, routine: Routine, *, keeps_nan: bool = False) -> None:
        if routine.captures:
            raise formula_error(
                f"{routine.name} uses a symbolic value of another formula, so it can only be "
                "called inside that formula. A loft, a displacement, a warp or a field is measured "
                "outside it: give such a shape Params, and take derivatives with wrt="
            )
        if routine.graph.pixel_nodes:
            from ..lang.pixels import without_pixel, without_samplers  # few formulas need it

            routine = without_samplers(without_pixel(routine))
        self.routine = routine
        self.keeps_nan = keeps_nan
        self.inputs = routine.graph.inputs
        self.operand_types = [node.type for node in routine.graph.arguments]
        self.argument_size = sum(type.size for type in self.operand_types)  # in scalars
        self.operand_types += [each.type for each in self.inputs]
        self.is_heavy = any(each.is_heavy for each in self.inputs)
        self.result_types = [node.type for node in routine.graph.results]

    @cached_property
    def flat(self) -> Graph:
        routine = self.routine
        if not (self.keeps_nan and routine.is_strict):
            return flatten(routine.graph, keeps_nan=self.keeps_nan)
        flat = flatten(routine.graph)
        sizes = [1 if node.type.rows else node.type.size for node in routine.graph.arguments]
        results = void_if_nan(ScalarBuilder(), flat.arguments[: sum(sizes)], flat.results, sizes[0])
        return flat if tuple(results) == flat.results else Graph(flat.arguments, results)

    def specialized(
        self, known: Mapping[Input, "Array | Program"], precision: np.dtype[Any]
    ) -> "Program":
        """The same program, for inputs that hold known numbers or a known procedure.

        It gives the same bits. A procedure's inputs take the place of the one that held it.
        """
        count, program = len(self.routine.graph.arguments), Program(self.routine)
        inputs: list[tuple[Input, list[ExprNode]]] = []
        tables: dict[ExprNode, Array | KnownProcedure] = {}
        for input, nodes in self._input_nodes():
            content = known.get(input)
            if isinstance(content, Program):
                own = [
                    (each, [variable(n.type) for n in old]) for each, old in content._input_nodes()
                ]
                inputs += own
                tables[nodes[0]] = KnownProcedure(content.flat, [n for _, new in own for n in new])
                continue
            inputs.append((input, nodes))
            if content is not None:
                tables[nodes[0]] = content
        arguments = [node for _, nodes in (*self.operands[:count], *inputs) for node in nodes]
        program.inputs = tuple(input for input, _ in inputs)
        program.operand_types[count:] = [each.type for each in program.inputs]
        program.flat = specialized(self.flat, arguments, precision, tables)
        return program

    def _input_nodes(self) -> list[tuple[Input, list[ExprNode]]]:
        operands = self.operands[len(self.routine.graph.arguments) :]
        return [(input, nodes) for input, (_, nodes) in zip(self.inputs, operands, strict=True)]

    @cached_property
    def operands(self) -> list[tuple[Type, list[ExprNode]]]:
        """Each operand's type, with the arguments of the flat graph that stand for it."""
        rest = iter(self.flat.arguments)
        return [
            (t, [next(rest) for _ in range(1 if t.rows else t.size)]) for t in self.operand_types
        ]

    @cached_property
    def watched_loops(self) -> list[Loop]:
        """The loops from a user's own `for` and `while` that may run long, and so are watched."""
        nodes = (node for node in self.flat.all_nodes() if node.op is LOOP and node.loop.source)
        return [node.loop for node in nodes if not node.loop.is_branch and _may_run_long(node)]

    @cached_property
    def size(self) -> int:
        """The number of operations in the code, counting each loop's body once."""
        return _count_operations(self.flat, 1)

    @cached_property
    def cost(self) -> int:
        """An estimate of the number of operations that run for one element."""
        return _count_operations(self.flat, _TYPICAL_TRIP_COUNT)

    @cached_property
    def cost_with_traffic(self) -> int:
        """`cost`, plus that of loading one element's arguments and storing its results."""
        arguments = [node.type for node in self.routine.graph.arguments]
        return self.cost + _MEMORY_COST * sum(t.size for t in (*arguments, *self.result_types))

    @cached_property
    def repetition(self) -> int:
        """A low estimate of how many times one element runs an inner loop or a procedure.

        A ray, for example, runs a shape's loops once for each step of its march.
        """
        in_loops = min(self.cost // (self.size * _TYPICAL_TRIP_COUNT) + 1, _MAX_REPETITION)
        return max(in_loops, _count_invocations(self.flat))

    @cached_property
    def is_elementwise(self) -> bool:
        """Whether its arguments and results are all scalars, so that it maps vectors to vectors."""
        graph = self.routine.graph
        return not any(n.type.shape or n.type.rows for n in (*graph.arguments, *graph.results))

    @cached_property
    def is_arithmetic(self) -> bool:
        """Whether it has no transcendental function, so that CPU back ends agree to the bit."""
        return not any(node.op in TRANSCENDENTAL for node in self.flat.all_nodes())


def cast_input(input: Input, value: Array, precision: np.dtype[Any]) -> Array:
    """An input's value as a contiguous array in the working precision.

    Values never change in place, so the last cast is reused for the same array.
    """
    dtype = input.type.dtype(precision)
    if value.dtype == dtype and value.flags.c_contiguous:
        return value
    source, cast = _casts.get(input, (None, value))
    if source is not value or cast.dtype != dtype:
        cast = np.asarray(value, dtype, order="C")
        _casts[input] = value, cast
    return cast


def _may_run_long(loop: ExprNode, repeats: float = 1) -> bool:
    count = loop.args[0]
    if not loop.loop.is_branch:
        repeats *= count.numbers[0] if count.op is CONSTANT and not loop.loop.is_while else inf
    inner = (node for node in loop.loop.graph.nodes if node.op is LOOP)
    return repeats > _MOST_UNWATCHED_TRIPS or any(_may_run_long(node, repeats) for node in inner)


def _count_operations(graph: Graph, max_trips: int) -> int:
    """The operations in a flat graph, assuming that no loop runs over `max_trips` times."""
    total = 1
    for node in graph.nodes:
        if node.op is LOOP:
            trip_count = node.args[0]
            known = int(trip_count.numbers[0]) if trip_count.op is CONSTANT else max_trips
            trips = 1 if node.loop.is_branch else min(max(known, 1), max_trips)
            total += trips * _count_operations(node.loop.graph, max_trips)
        elif node.op is not CONSTANT:
            total += _COSTS.get(node.op, 1)
    return total


def _count_invocations(graph: Graph) -> int:
    """How often the most frequent invocation runs. Loops that may end early count only once."""
    most = int(any(node.op is INVOKE for node in graph.nodes))
    for node in graph.nodes:
        if node.op is LOOP and (inner := _count_invocations(node.loop.graph)):
            trip_count, is_whole = node.args[0], node.loop.stop.op is CONSTANT
            if trip_count.op is CONSTANT and is_whole:
                inner *= int(trip_count.numbers[0])
            elif not node.loop.is_branch:
                inner = max(inner, _MAX_REPETITION)
            most = max(most, inner)
    return most
