"""The formulas that run a tape: at a point, or over a box in interval arithmetic.

A simplified tape is a list of codes. A code is twice the index of a row of the full tape, plus 1 if
the instruction is now the first of its group. The stack is a fixed number of loop variables, so the
interpreter runs on every back end.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from ...lang import build
from ...lang.aliases import FloatArray
from ...lang.control import branch, loop
from ...lang.hints import Bool, Float, Int, Vec
from ...lang.tables import column
from ...lang.types import Type
from ...lang.value import Value, as_value
from ...math.construct import vec3
from ...math.elementary import maximum, minimum, to_int, where
from ...math.vectors import dot
from ..node import Node, Sample
from ..nodes.booleans import JoinStyle, blend_material, blended_min
from ..sampler import Sampler
from .tape import COLOR_COLUMNS, FINISH_COLUMNS, UNUSED, Column, Tape, TapeOp

State = Sequence[Any]  # one value on the stack, such as a distance and its colour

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
    leaves the code as it is. A shared 0, 1 or -1 is written into the code, where it folds away. In
    the rows that the layout is made from, a number that depends on a Param is NaN.
    """

    def __init__(self, rows: FloatArray) -> None:
        self.distinct = [np.unique(each[each != UNUSED])[:8] for each in rows.T]
        self.varying = [
            i for i, values in enumerate(self.distinct) if len(values) > 1 or np.isnan(values).any()
        ]
        self.shared = [
            i
            for i, values in enumerate(self.distinct)
            if i not in self.varying and set(values) - {0, 1, -1}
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


class Instruction:
    """One decoded instruction, in symbolic values. See `Column` for its fields."""

    def __init__(self, interpreter: "Interpreter", code: Int, table: Value) -> None:
        self.interpreter, self.index, self.is_first = interpreter, code >> 1, (code & 1) == 1
        row = interpreter.geometry.read(table, self.index)
        self.opcode, self.scale, self.offset = row[: Column.POLARITY]
        self.polarity, self.k, self.style, self.steps = row[Column.POLARITY : Column.KEEPS_COLOR]
        self.keeps_color = row[Column.KEEPS_COLOR] > 0
        self.keeps_finish = row[Column.KEEPS_FINISH] > 0
        self.ends_group = self.opcode == TapeOp.END_GROUP.value
        dim, rest = interpreter.dim, row[len(Column) :]
        self._affine = [rest[i * (dim + 1) : (i + 1) * (dim + 1)] for i in range(dim)]
        self._numbers = rest[dim * (dim + 1) :]

    def local(self, p: Vec) -> Vec:
        """The point in the leaf's own space."""
        return as_value([dot(row[:-1], p) + row[-1] for row in self._affine])

    def leaf(self, compute: Callable[[Node], State], *otherwise: Any) -> State:
        """Dispatches on the opcode: `compute(template)` for a leaf, and `otherwise` if not."""
        templates = self.interpreter.templates
        found = otherwise
        for opcode, template in enumerate(templates, TapeOp.LEAF.value):
            work = partial(
                compute, template.instantiate(partial(_next_argument, iter(self._numbers)))
            )
            if (
                len(templates) <= _MAX_BRANCHLESS_TEMPLATES
                and template.is_shared
                and not template.node.children
            ):
                found = tuple(
                    where(self.opcode == opcode, new, old) if opcode else new
                    for new, old in zip(work(), found, strict=True)
                )
            else:  # the dummy 0 makes `branch` return a tuple, even for one value
                found = branch(self.opcode == opcode, partial(_with_dummy, work), *found, 0)[:-1]
        return found

    def join(self, a: Any, b: Any) -> Any:
        """The blended min or max. It is monotonic, so it also joins intervals end by end."""
        joined = None
        for style in self.interpreter.styles:
            value = blended_min(
                style, self.polarity * a, self.polarity * b, self.k, to_int(self.steps)
            )
            joined = value if joined is None else where(self.style == style.value, value, joined)
        return self.polarity * joined


def _with_dummy(work: Callable[[], State]) -> list[Any]:
    return [*work(), 0]


def _next_argument(numbers: Iterator[Float], type: Type) -> Value:
    """Assembles an argument of this type from the next numbers of a row."""
    rows = []
    for _ in range(max(type.rows, 1)):
        parts = [next(numbers) for _ in range(type.size)]
        side = type.shape[0] if type.is_matrix else 0
        rows.append(
            build.from_columns([parts[i::side] for i in range(side)])
            if side
            else build.construct(type.row, parts)
        )
    return Value(
        build.coerce(rows, type._replace(is_computed=True), "a table") if type.rows else rows[0]
    )


class Interpreter:
    """Runs tapes that have the structure of `tape`, in which what depends on a Param is NaN."""

    def __init__(self, tape: Tape) -> None:
        self.dim, self.templates, self.depth = tape.dim, tape.templates, tape.depth
        self.geometry, self.material = TableLayout(tape.geometry), TableLayout(tape.material)
        styles = self.geometry.distinct[Column.STYLE]
        self.styles = [JoinStyle(int(each)) for each in styles] or [JoinStyle.SMOOTH]
        self.is_all_smooth = self.styles == [JoinStyle.SMOOTH]

    def fetch(self, codes: Value, table: Value, start: Int, count: Int, i: Int) -> Instruction:
        """Instruction i of the simplified tape at `codes[start : start + count]`."""
        # The index is clamped, since a SIMD lane goes on reading after its own tape has ended.
        return Instruction(self, column(codes, start + maximum(minimum(i, count - 1), 0), 0), table)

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
        root: Node,
        p: Vec,
        fetch: Callable[[Int], Instruction],
        count: Int,
        materials: Value,
    ) -> Sample:
        """A tape's distance and material at a point."""
        painted = [
            sampler.with_materials and root.has_color,
            sampler.with_materials and root.has_finish,
        ]
        blank = [vec3(0)] * sum(painted)

        def leaf(instruction: Instruction) -> State:
            def compute(node: Node) -> State:
                distance, *channels = sampler(node, instruction.local(p))
                return [
                    distance,
                    *(vec3(0) if each is None else each for each in compress(channels, painted)),
                ]

            distance, *own = instruction.leaf(compute, 0, *blank)
            row = self.material.read(materials, instruction.index)
            given = compress((row[COLOR_COLUMNS], row[FINISH_COLUMNS]), painted)
            channels = (
                where(uses_own > 0, inner, outer)
                for inner, (*outer, uses_own) in zip(own, given, strict=True)
            )
            return [distance * instruction.scale - instruction.offset, *channels]

        def join(i: Int, instruction: Instruction, a: State, b: State) -> State:
            lead = instruction.polarity * (a[0] - b[0])
            channels = (
                where(keeps, ours, blend_material(ours, theirs, lead, instruction.k))
                for keeps, ours, theirs in zip(
                    compress((instruction.keeps_color, instruction.keeps_finish), painted),
                    a[1:],
                    b[1:],
                    strict=True,
                )
            )
            return [instruction.join(a[0], b[0]), *channels]

        distance, *rest = self.evaluate(fetch, count, [0, *blank], leaf, join)
        return Sample(distance, *(rest.pop(0) if is_wanted else None for is_wanted in painted))


def _choose(condition: Bool, a: State, b: State) -> State:
    return [where(condition, x, y) for x, y in zip(a, b, strict=True)]
