"""The formulas that run a tape: at a point, or over a cube in affine arithmetic.

A simplified tape is a list of codes. A code is twice the index of a row of the full tape, plus 1 if
the instruction is now the first of its group. The stack is a fixed number of loop variables, so the
interpreter runs on every back end.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...lang.aliases import FloatArray
from ...lang.control import branch, loop
from ...lang.hints import Bool, Float, Int, Vec
from ...lang.opcodes import Op
from ...lang.tables import column
from ...lang.value import Value, as_value, raw
from ...math.elementary import maximum, minimum, where
from ..node import Node
from ..nodes.booleans import JoinStyle
from ..sampler import Sampler
from .operands import Channels, OperandRow, State
from .rows import UNUSED, Column, TapeOp
from .tape import Tape

_MAX_BRANCHLESS_TEMPLATES = 4  # so few primitives cost less to compute than to branch around


class StackStep(NamedTuple):
    """What one instruction does to the stack."""

    top: State  # the new top
    pushes: Bool
    pushed: State  # the value that goes under the new top, if it pushes
    pops: Bool


class TableLayout:
    """Packs a tape's rows, storing for each only the columns that vary between rows.

    Row 0 of the table holds the numbers that all instructions share, so an edit to one of them
    leaves the code as it is. A shared 0, 1 or -1 in the first `foldable` columns is written into
    the code, where it folds away with no rounding. In the rows that the layout is made from, a
    number that depends on a Param is NaN.
    """

    def __init__(self, rows: FloatArray, foldable: int) -> None:
        self.distinct = [np.unique(each[each != UNUSED])[:8] for each in rows.T]
        self.varying = [
            i for i, values in enumerate(self.distinct) if len(values) > 1 or np.isnan(values).any()
        ]
        self.shared = [
            i
            for i, values in enumerate(self.distinct)
            if i not in self.varying and set(values) - ({0, 1, -1} if i < foldable else set())
        ]
        self.width = -(-max(len(self.varying), len(self.shared), 1) // 4) * 4

    def pack(self, rows: FloatArray) -> FloatArray:
        table = np.zeros((len(rows) + 1, self.width))
        table[0, : len(self.shared)] = [self.distinct[i][0] for i in self.shared]
        table[1:, : len(self.varying)] = np.nan_to_num(rows[:, self.varying], posinf=0)
        return table

    def read(self, table: Value, index: Int) -> list[Float]:
        """All columns of one row, as symbolic values."""

        def number(i: int) -> Float:
            if i in self.varying:
                return column(table, index + 1, self.varying.index(i))
            return (
                column(table, 0, self.shared.index(i))
                if i in self.shared
                else as_value(self.distinct[i].sum())
            )

        return list(map(number, range(len(self.distinct))))


class Instruction(OperandRow):
    """One decoded instruction of a simplified tape. If it `is_uniform`, all lanes have the same."""

    def __init__(
        self, interpreter: "Interpreter", code: Int, table: Value, *, is_uniform: bool
    ) -> None:
        self._is_uniform = is_uniform
        self.interpreter, self.index, self.is_first = interpreter, code >> 1, (code & 1) == 1
        row = interpreter.geometry.read(table, self.index)
        super().__init__(row, interpreter.dim, interpreter.styles)

    def leaf(self, compute: Callable[[Node], State], *otherwise: Any) -> State:
        """Dispatches on the opcode: `compute(template)` for a leaf, and `otherwise` if not."""
        templates = self.interpreter.templates
        found = otherwise
        is_branchless = len(templates) <= (1 if self._is_uniform else _MAX_BRANCHLESS_TEMPLATES)
        for opcode, template in enumerate(templates, TapeOp.LEAF.value):
            work = partial(compute, template.instantiate(iter(self.numbers)))
            if is_branchless and template.is_primitive:
                found = tuple(
                    where(self.opcode == opcode, new, old) if opcode else new
                    for new, old in zip(work(), found, strict=True)
                )
            else:  # the dummy 0 makes `branch` return a tuple, even for one value
                found = branch(self.opcode == opcode, partial(_with_dummy, work), *found, 0)[:-1]
        return found


def _with_dummy(work: Callable[[], State]) -> list[Any]:
    return [*work(), 0]


class Interpreter:
    """Runs tapes that have the structure of `tape`, in which what depends on a Param is NaN."""

    def __init__(self, tape: Tape) -> None:
        self.dim, self.depth = tape.dim, tape.depth
        # Templates are sorted, so that the code does not depend on which leaf happens to be first.
        order = np.argsort([each.node.name for each in tape.templates], kind="stable")
        self.templates = [tape.templates[index] for index in order]
        self._opcodes = np.append(np.argsort(order), TapeOp.END_GROUP)
        self.geometry = TableLayout(
            self._renumbered(tape.geometry), len(Column) + tape.dim * (tape.dim + 1)
        )
        self.material = TableLayout(tape.material, tape.material.shape[1])
        styles = self.geometry.distinct[Column.STYLE]
        self.styles = [JoinStyle(int(each)) for each in styles] or [JoinStyle.SMOOTH]

    def pack_geometry(self, rows: FloatArray) -> FloatArray:
        return self.geometry.pack(self._renumbered(rows))

    def _renumbered(self, geometry: FloatArray) -> FloatArray:
        rows = geometry.copy()
        rows[:, Column.OPCODE] = self._opcodes[geometry[:, Column.OPCODE].astype(int)]
        return rows

    def fetch(
        self,
        codes: Value,
        table: Value,
        start: Int,
        count: Int,
        i: Int,
        *,
        is_uniform: bool = False,
    ) -> Instruction:
        """Instruction i of the simplified tape at `codes[start : start + count]`."""
        # The index is clamped, since a SIMD lane goes on reading after its own tape has ended.
        index = i if is_uniform else maximum(minimum(i, count - 1), 0)
        return Instruction(self, column(codes, start + index, 0), table, is_uniform=is_uniform)

    def run(
        self, count: Int, first: State, step: Callable[[Int, State, State], StackStep]
    ) -> State:
        """A loop with a stack, which gives the final top. It calls `step(i, top, under_top)`."""
        size = len(first)

        def iteration(i: Int, *parts: Any) -> Any:
            stack: list[State] = [parts[at : at + size] for at in range(0, len(parts), size)]
            top, pushes, stack[0], pops = step(i, stack[0], stack[min(1, self.depth)])
            below = [
                where(pushes, up, where(pops, down, same))
                for level in range(1, len(stack))
                for up, same, down in zip(
                    stack[level - 1], stack[level], stack[min(level + 1, self.depth)], strict=True
                )
            ]
            return [*top, *below] if len(parts) > 1 else top[0]

        final = loop(count, iteration, *(list(first) * (self.depth + 1)))
        return final[:size] if isinstance(final, tuple) else [final]

    def evaluate(
        self,
        fetch: Callable[[Int], Instruction],
        count: Int,
        first: State,
        leaf: Callable[[Instruction], State],
        join: Callable[[Int, Instruction, State, State], State],
    ) -> State:
        """Runs a tape with `leaf(instruction)` and `join(i, instruction, running, operand)`."""

        def step(i: Int, top: State, below: State) -> StackStep:
            instruction = fetch(i)
            value = leaf(instruction)
            pops = instruction.ends_group if self.depth else False
            running, operand = _choose(pops, below, top), _choose(pops, top, value)
            joined = join(i, instruction, running, operand)
            return StackStep(
                _choose(instruction.is_first, value, joined), instruction.is_first, top, pops
            )

        return self.run(count, first, step)

    def sample(
        self,
        sampler: Sampler,
        channels: Channels,
        p: Vec,
        fetch: Callable[[Int], Instruction],
        count: Int,
        materials: Value,
    ) -> State:
        """A tape's distance and channels at a point."""
        point, blank = raw(Op.DETACH, p) if channels.gradient else p, channels.blank(self.dim)

        def leaf(instruction: Instruction) -> State:
            own = instruction.leaf(
                partial(instruction.sample_leaf, sampler, channels, point), *blank
            )
            material = partial(self.material.read, materials, instruction.index)
            return instruction.placed(own, channels, material)

        def join(i: Int, instruction: Instruction, a: State, b: State) -> State:
            return instruction.merged(a, b, channels)

        return self.evaluate(fetch, count, blank, leaf, join)


def _choose(condition: Bool, a: State, b: State) -> State:
    return [where(condition, x, y) for x, y in zip(a, b, strict=True)]
