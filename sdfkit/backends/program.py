"""A traced formula in the form that the back ends take."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from numpy.typing import NDArray

from ..lang.errors import formula_error
from ..lang.flatten import flatten
from ..lang.graph import Graph, Routine
from ..lang.opcodes import CONSTANT, LOOP, Op

Array = NDArray[Any]

# Fills the outputs for a number of elements. All arrays are contiguous and of the right dtype.
Kernel = Callable[[Sequence[Array], Sequence[Array], int], None]

_TYPICAL_PASSES = 32
_COSTLY = dict.fromkeys((Op.SIN, Op.COS, Op.EXP, Op.EXP2, Op.LOG, Op.LOG2, Op.ATAN2, Op.POW), 8)


class Program:
    """Its operands are the formula's arguments, then the Params and tables that it reads."""

    def __init__(self, routine: Routine) -> None:
        if routine.captures:
            raise formula_error(
                f"{routine.name} uses a symbolic value of another formula, so it can only be "
                "called inside that formula"
            )
        self.routine = routine
        self.inputs = routine.graph.inputs
        self.operand_types = [node.type for node in routine.graph.arguments]
        self.operand_types += [each.type for each in self.inputs]
        self.is_heavy = any(each.is_heavy for each in self.inputs)
        self.result_types = [node.type for node in routine.graph.results]

    @cached_property
    def flat(self) -> Graph:
        return flatten(self.routine.graph)

    @cached_property
    def size(self) -> int:
        """The number of operations in its code."""
        return _count(self.flat, 1)

    @cached_property
    def cost(self) -> int:
        """A guess at the number of operations that one element takes."""
        return _count(self.flat, _TYPICAL_PASSES)

    @cached_property
    def cost_with_traffic(self) -> int:
        """The same, counting the way to and from memory."""
        arguments = [node.type for node in self.routine.graph.arguments]
        return self.cost + 12 * sum(t.size for t in (*arguments, *self.result_types))

    @cached_property
    def repetition(self) -> int:
        """A cautious guess at how often one element runs its innermost loops, as a ray does."""
        return min(self.cost // (self.size * _TYPICAL_PASSES) + 1, 8)

    @cached_property
    def is_arithmetic(self) -> bool:
        """Without sin, exp and the like, the CPU back ends agree to the last bit."""
        return not any(node.op in _COSTLY for node in self.flat.all_nodes())


def _count(graph: Graph, passes: int) -> int:
    total = 1
    for node in graph.nodes:
        if node.op is LOOP:
            count = int(node.args[0].numbers[0]) if node.args[0].op is CONSTANT else passes
            total += _count(node.loop.graph, passes) * (
                1 if node.loop.is_branch else min(max(count, 1), passes)
            )
        elif node.op is not CONSTANT:
            total += _COSTLY.get(node.op, 1)
    return total
