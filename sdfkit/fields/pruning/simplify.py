"""Tape simplification: finds the instructions that can affect the result within one cell.

Take every join as a min, by negating a max. A forward pass records the intervals of each join's two
inputs: the running value and the operand. A backward pass carries a window, the range within which
the running value can still affect the result. An operand that is k or more above the running value,
or above the window, changes nothing and is dropped. Where the running value itself lies above the
window, all earlier instructions of the group are dropped. The order is kept, since blends are not
associative.

Operands that come ever nearer, as beads along a string do, would widen the window without end. But
a smooth min forgets: while the running value falls by k, an error in it shrinks at least
elevenfold. So the window is limited to 10 k above any operand, beyond which less than k * 1e-10
would get through.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ...lang.function import FormulaTracer
from ...lang.graph import Routine
from ...lang.hints import Float, Int, Vec, Vec2
from ...lang.tables import after, column, store, table_type
from ...lang.types import FLOAT, INT, vector
from ...lang.value import Value, as_value
from ...math.construct import vec2
from ...math.elementary import maximum, minimum, sqrt, to_int, where
from ...math.vectors import length
from ..node import Node
from ..nodes.booleans import JoinStyle
from ..sampler import NOWHERE, Sampler
from .interpreter import Instruction, Interpreter, StackStep
from .operands import State

_BLEND_MEMORY = 10  # in units of k: see above
_EVERYTHING, _EMPTY = (-NOWHERE, NOWHERE), (1, -1)  # intervals


class _GroupState(NamedTuple):
    """One level of the backward pass's stack."""

    window: Vec2
    total: Int  # the number of codes that have been kept
    limits: Vec2  # on the window, from the memory of smooth blends


def _as_min(instruction: Instruction, ends: Vec2) -> Vec2:
    """Negates an interval if the join is a max, so that the rules for a min apply."""
    return where(instruction.polarity < 0, -ends.yx, ends)


def _ceiling(instruction: Instruction, window: Vec2, operand: Vec2) -> Float:
    """The running value above which this join's result no longer changes within the window."""
    gap = operand.x - window.y
    is_smooth = instruction.style == JoinStyle.SMOOTH.value
    # Solve join(running, operand.x) = window.y. The chamfer is a lower bound for stairs.
    lift = where(
        is_smooth, gap + instruction.k - 2 * sqrt(instruction.k * gap), instruction.k - gap
    )
    return minimum(operand.y + instruction.k, where(gap > 0, window.y + lift, NOWHERE))


def tape_interval(
    interpreter: Interpreter,
    sampler: Sampler,
    center: Vec,
    half: Vec,
    fetch: Callable[[Int], Instruction],
    count: Int,
    record: Callable[..., Any] | None = None,
) -> Any:
    """Bounds on a tape's value in a box. `record` sees the two intervals of each join."""

    def leaf(instruction: Instruction) -> State:
        def compute(node: Node) -> State:
            ends = (
                node.interval(sampler, instruction.local(center), half) * instruction.scale
                - instruction.offset
            )
            widening = length(half) if node.is_lipschitz else 0  # in the root's space
            return [where(instruction.scale < 0, ends.yx, ends) + vec2(-widening, widening)]

        return instruction.leaf(compute, vec2(0))

    def join(i: Int, instruction: Instruction, a: State, b: State) -> State:
        running = record(i, a[0], b[0]) if record else a[0]
        return [instruction.join(running, b[0])]

    return interpreter.evaluate(fetch, count, [vec2(0)], leaf, join)[0]


def simplifier(interpreter: Interpreter, sampler: Sampler) -> Routine:
    """A routine that simplifies the tape `codes[start : start + count]` for a cube.

    It returns the new length, and the tape's interval in the cube. The new codes end at
    `kept[offset + count]`. The same rows of `intervals` are scratch space.
    """

    def simplify(
        center: Vec,
        half: Float,
        start: Int,
        count: Int,
        offset: Int,
        max_k: Float,
        codes: Value,
        rows: Value,
        intervals: Value,
        kept: Value,
    ) -> Any:
        def fetch(i: Int) -> Instruction:
            return interpreter.fetch(codes, rows, start, count, i)

        def record(i: Int, running: Vec2, operand: Vec2) -> Vec2:
            stored = [
                store(intervals, offset + i, slot, end)
                for slot, end in enumerate((*running, *operand))
            ]
            return vec2(after(stored[0], *stored[2:]), stored[1])

        ends = tape_interval(
            interpreter, sampler, center, as_value([half] * interpreter.dim), fetch, count, record
        )

        def step(from_end: Int, top: Sequence[Any], under: Sequence[Any]) -> StackStep:
            i = maximum(count - 1 - from_end, 0)
            instruction, (window, total, limits), outer = fetch(i), top, _GroupState(*under)
            recorded = [column(intervals, offset + i, slot) for slot in range(4)]
            running, operand, min_window = (
                _as_min(instruction, vec2(each)) for each in (recorded[:2], recorded[2:], window)
            )
            is_needed = window.x <= window.y
            reach = minimum(running.y, min_window.y) + instruction.k
            matters = is_needed & (instruction.is_first | (operand.x < reach))
            # A cutter without a material shows that of what it cuts, which must therefore stay.
            shows_through = instruction.keeps_color | instruction.keeps_finish
            ceiling = _ceiling(instruction, min_window, operand)
            floor, limit = _as_min(instruction, limits)
            if interpreter.is_all_smooth:
                ceiling = minimum(ceiling, limit)
                limit = minimum(limit, operand.y + (_BLEND_MEMORY + 1) * max_k)
            limits = where(shows_through, _EVERYTHING, _as_min(instruction, vec2(floor, limit)))
            drops_earlier = matters & ~shows_through & (running.x >= ceiling)
            narrowed = where(
                shows_through,
                _EVERYTHING,
                _as_min(instruction, vec2(minimum(min_window.x, ceiling), ceiling)),
            )
            earlier_window = where(drops_earlier, _EMPTY, where(matters, narrowed, window))
            group_window = where(
                matters, _as_min(instruction, vec2(minimum(min_window.x, reach), reach)), _EMPTY
            )
            stays = matters & ~(instruction.ends_group & drops_earlier)
            code = instruction.index * 2 + to_int(instruction.is_first | drops_earlier)
            new_total = after(
                total, store(kept, offset + count - 1 - total, 0, code, when=stays)
            ) + to_int(stays)
            window = where(
                instruction.is_first,
                outer.window,
                where(instruction.ends_group, group_window, earlier_window),
            )
            kept_limits = where(
                instruction.is_first,
                outer.limits,
                where(instruction.ends_group, _EVERYTHING, limits),
            )
            return StackStep(
                _GroupState(window, new_total, kept_limits),
                instruction.ends_group,
                _GroupState(earlier_window, total, limits),
                instruction.is_first,
            )

        _, total, _ = interpreter.run(
            after(count, ends.x, ends.y), _GroupState(_EVERYTHING, to_int(0), _EVERYTHING), step
        )
        return total, ends

    floats, ints = table_type(interpreter.geometry.width), table_type(1, "int")
    per_cell = vector(interpreter.dim), FLOAT, INT, INT, INT
    return FormulaTracer(simplify).trace((*per_cell, FLOAT, ints, floats, table_type(4), ints))
