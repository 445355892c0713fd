"""The formula that runs a list of a tape's entries."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from ...lang import build
from ...lang.control import branch, loop
from ...lang.hints import Bool, Float, Int, Vec
from ...lang.tables import column
from ...lang.types import Type
from ...lang.value import Value, as_value
from ...math.construct import vec2, vec3
from ...math.elementary import maximum, minimum, to_int, where
from ...math.vectors import dot, length
from ..box import Vector
from ..node import Node, Sample
from ..nodes.booleans import JOINS, blend_material, lower
from .tape import CLOSE, GEOMETRY, UNUSED, Tape

State = Sequence[Any]  # a value on the stack, in one or more parts

_CHEAP_TEMPLATES = 4  # so few primitives cost less to compute than to branch around


class Step(NamedTuple):
    top: State
    pushes: Bool
    pushed: State
    pops: Bool


class Layout:
    """How a tape's columns are stored. It is made from rows in which what follows a Param is NaN.

    Row 0 of the table holds the numbers that all entries share, so an edit to one of them leaves
    the code as it is. A shared 0, 1 or -1 is written into the code, where it folds away.
    """

    def __init__(self, rows: Vector) -> None:
        self.choices = [np.unique(each[each != UNUSED])[:8] for each in rows.T]
        self.varying = [
            i for i, seen in enumerate(self.choices) if len(seen) > 1 or np.isnan(seen).any()
        ]
        self.shared = [
            i
            for i, seen in enumerate(self.choices)
            if i not in self.varying and set(seen) - {0, 1, -1}
        ]
        self.width = -(-max(len(self.varying), len(self.shared), 1) // 4) * 4

    def pack(self, rows: Vector) -> Vector:
        table = np.zeros((len(rows) + 1, self.width))
        table[0, : len(self.shared)] = [self.choices[i][0] for i in self.shared]
        table[1:, : len(self.varying)] = np.nan_to_num(rows[:, self.varying], posinf=0)
        return table

    def read(self, table: Value, index: Int) -> list[Float]:
        def number(i: int) -> Float:
            if i in self.varying:
                return column(table, index + 1, self.varying.index(i))
            return (
                column(table, 0, self.shared.index(i))
                if i in self.shared
                else as_value(self.choices[i].sum())
            )

        return list(map(number, range(len(self.choices))))


class Entry:
    """One entry, in symbolic values. A list holds twice its row's number, plus 1 for a first."""

    def __init__(self, machine: "Machine", word: Int, table: Value) -> None:
        self.machine, self.index, self.is_first = machine, word >> 1, (word & 1) == 1
        row = machine.geometry.read(table, self.index)
        self.kind, self.scale, self.offset, self.polarity, self.k, self.style, self.steps, *rest = (
            row
        )
        self.keeps = [rest.pop(0) > 0, rest.pop(0) > 0]
        self.is_close = self.kind == CLOSE
        width = machine.dim + 1
        self._affine = [rest[i * width : (i + 1) * width] for i in range(machine.dim)]
        self._numbers = rest[machine.dim * width :]

    def local(self, p: Vec) -> Vec:
        return as_value([dot(row[:-1], p) + row[-1] for row in self._affine])

    def leaf(self, compute: Callable[[Node], State], *otherwise: Any) -> State:
        """What `compute` gives for this entry's own template."""
        templates = self.machine.templates
        found = otherwise
        for kind, template in enumerate(templates):
            work = partial(compute, template.filled(partial(_take, iter(self._numbers))))
            if (
                len(templates) <= _CHEAP_TEMPLATES
                and template.is_shared
                and not template.node.children
            ):
                found = tuple(
                    where(self.kind == kind, new, old) if kind else new
                    for new, old in zip(work(), found, strict=True)
                )
            else:  # the spare 0 keeps the result a tuple
                found = branch(self.kind == kind, partial(_with_spare, work), *found, 0)[:-1]
        return found

    def join(self, a: Any, b: Any) -> Any:
        """It rises with both, so it serves the two ends of intervals too."""
        joined = None
        for style in self.machine.styles:
            value = lower(
                JOINS[style], self.polarity * a, self.polarity * b, self.k, to_int(self.steps)
            )
            joined = value if joined is None else where(self.style == style, value, joined)
        return self.polarity * joined


def _with_spare(work: Callable[[], State]) -> list[Any]:
    return [*work(), 0]


def _take(numbers: Iterator[Float], type: Type) -> Value:
    """An argument, from the next columns."""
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


class Machine:
    """Made from a tape in which whatever depends on a Param is NaN."""

    def __init__(self, tape: Tape) -> None:
        self.dim, self.templates, self.depth = tape.dim, tape.templates, tape.depth
        self.geometry, self.material = Layout(tape.geometry), Layout(tape.material)
        self.styles = self.geometry.choices[GEOMETRY.index("style")].astype(int).tolist() or [0]
        self.is_all_smooth = self.styles == [JOINS.index("smooth")]

    def entry(self, words: Value, table: Value, start: Int, count: Int, i: Int) -> Entry:
        # A lane still reads once its list has ended, and so does a spare lane, whose list is empty.
        return Entry(self, column(words, start + maximum(minimum(i, count - 1), 0), 0), table)

    def run(self, count: Int, first: State, step: Callable[[Int, State, State], Step]) -> State:
        """A loop with a stack. `step` gets the counter, the top value and the one under it."""
        size = len(first)

        def one_pass(i: Int, *parts: Any) -> Any:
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

        final = loop(count, one_pass, *(list(first) * (self.depth + 1)))
        return final[:size] if isinstance(final, tuple) else [final]

    def evaluate(
        self,
        entry_at: Callable[[Int], Entry],
        count: Int,
        first: State,
        leaf: Callable[[Entry], State],
        join: Callable[[Int, Entry, State, State], State],
    ) -> State:
        """A list's value. `join` gets the counter, the entry, the running value and its own."""

        def step(i: Int, top: State, under: State) -> Step:
            entry = entry_at(i)
            value = leaf(entry)
            closes = entry.is_close if self.depth else False
            running, operand = _choose(closes, under, top), _choose(closes, top, value)
            joined = join(i, entry, running, operand)
            return Step(_choose(entry.is_first, value, joined), entry.is_first, top, closes)

        return self.run(count, first, step)

    def sample(
        self,
        sampler: Any,
        root: Node,
        p: Vec,
        entry_at: Callable[[Int], Entry],
        count: Int,
        materials: Value,
    ) -> Sample:
        """What the list gives at a point."""
        painted = [sampler.painted and root.has_color, sampler.painted and root.has_finish]
        blank = [vec3(0)] * sum(painted)

        def leaf(entry: Entry) -> State:
            def compute(node: Node) -> State:
                distance, *paints = sampler(node, entry.local(p))
                return [
                    distance,
                    *(vec3(0) if each is None else each for each in compress(paints, painted)),
                ]

            distance, *own = entry.leaf(compute, 0, *blank)
            row = self.material.read(materials, entry.index)
            given = compress((row[:4], row[4:]), painted)
            paints = (
                where(uses_own > 0, inner, outer)
                for inner, (*outer, uses_own) in zip(own, given, strict=True)
            )
            return [distance * entry.scale - entry.offset, *paints]

        def join(i: Int, entry: Entry, a: State, b: State) -> State:
            lead = entry.polarity * (a[0] - b[0])
            paints = (
                where(keeps, ours, blend_material(ours, theirs, lead, entry.k))
                for keeps, ours, theirs in zip(
                    compress(entry.keeps, painted), a[1:], b[1:], strict=True
                )
            )
            return [entry.join(a[0], b[0]), *paints]

        distance, *rest = self.evaluate(entry_at, count, [0, *blank], leaf, join)
        return Sample(distance, *(rest.pop(0) if is_wanted else None for is_wanted in painted))

    def span(
        self,
        sampler: Any,
        center: Vec,
        half: Any,
        entry_at: Callable[[Int], Entry],
        count: Int,
        note: Callable[..., Any] | None = None,
    ) -> Any:
        """The least and the most that the list gives in a box. `note` sees each join's operands."""

        def leaf(entry: Entry) -> State:
            def compute(node: Node) -> State:
                ends = node.span(sampler, entry.local(center), half) * entry.scale - entry.offset
                widening = length(half) if node.is_lipschitz else 0  # in the root's space
                return [where(entry.scale < 0, ends.yx, ends) + vec2(-widening, widening)]

            return entry.leaf(compute, vec2(0))

        def join(i: Int, entry: Entry, a: State, b: State) -> State:
            running = note(i, a[0], b[0]) if note else a[0]
            return [entry.join(running, b[0])]

        return self.evaluate(entry_at, count, [vec2(0)], leaf, join)[0]


def _choose(condition: Bool, a: State, b: State) -> State:
    return [where(condition, x, y) for x, y in zip(a, b, strict=True)]
