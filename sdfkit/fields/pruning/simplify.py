"""Tape simplification: finds the instructions that can affect the result within one cell.

Take every join as a min, by negating a max. A forward pass records the affine forms of each join's
two inputs: the running value and the operand. A backward pass carries a window, the range within
which the running value can still affect the result. An operand that is k or more above the running
value, or above the window, changes nothing and is dropped. Where the running value lies k above the
operand, or above the window, all earlier instructions of the group are dropped. The window is
measured from the result's own linear function. The order is kept, since blends are not associative.

Operands that come ever nearer, as beads along a string do, would widen the window without end. But
a smooth min forgets. Where it gives its operand the weight u, the running value falls by k u^2, and
an error in that value or in its gradient shrinks by the factor 1 - u. So while the value falls by
k, the error shrinks at least elevenfold, and one in a material does so faster. The window is
limited to 20 k above any operand. Less than k * 1e-21 gets through from there, which is far below
the rounding of float64, so the simplified tape gives the same bits.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ...lang.function import FormulaTracer
from ...lang.graph import Routine
from ...lang.hints import Float, Int, Vec, Vec2
from ...lang.tables import after, column, store, table_type
from ...lang.types import FLOAT, INT, vector
from ...lang.value import Value, as_value
from ...math.construct import vec2
from ...math.elementary import clamp, maximum, minimum, sqrt, to_int, where
from ...math.vectors import length
from ..nodes.booleans import JoinStyle
from ..sampler import NOWHERE, Sampler
from .affine import AffineForm, Cube, joined_form, leaf_form
from .interpreter import Instruction, Interpreter, StackStep
from .operands import State

RECORD_WIDTH = 12  # holds two affine forms, and is a multiple of 4 as a table's width must be
_BLEND_MEMORY = 20  # in units of k: see above
_EVERYTHING, _EMPTY = (-NOWHERE, NOWHERE), (1, -1)  # intervals


class _GroupState(NamedTuple):
    """One level of the backward pass's stack."""

    window: Vec2
    total: Int  # the number of codes that have been kept
    reached: Vec2  # later joins take the value up to the first of these, and down to the second
    widest: Float  # the largest k of those joins


def _as_min(instruction: Instruction, ends: Vec2) -> Vec2:
    """Negates an interval if the join is a max, so that the rules for a min apply."""
    return where(instruction.polarity < 0, -ends.yx, ends)


def _ceiling(instruction: Instruction, window: Vec2, operand: Vec2) -> Float:
    """The running value above which this join's result no longer changes within the window."""
    k = instruction.k
    gap = clamp(operand.x - window.y, 0, k)
    # Solve join(running, operand.x) = window.y. The chamfer is a lower bound for stairs.
    lift = where(instruction.style == JoinStyle.SMOOTH.value, gap + k - 2 * sqrt(k * gap), k - gap)
    return minimum(operand.y + k, window.y + lift)


def _step_back(
    instruction: Instruction, forms: Sequence[AffineForm], slope: Vec, state: _GroupState
) -> tuple[Any, Any, _GroupState, Vec2]:
    """Judges one join, from the forms of its running value and its operand.

    It gives whether the operand matters, whether all before it can go, the state before the join,
    and the window of the operand if that is a group.
    """
    k, (window, total, reached, widest) = instruction.k, state
    running, operand = (_as_min(instruction, each.minus(slope)) for each in forms)
    min_window = _as_min(instruction, window)
    # Compared directly, the two sides cancel more of each other than they do through `slope`.
    lead = _as_min(instruction, forms[0].minus(forms[1].slope) - forms[1].remainder.yx)
    reach = minimum(running.y, min_window.y) + k
    matters = (window.x <= window.y) & (
        instruction.is_first | ((operand.x < reach) & (lead.y > -k))
    )
    # A cutter without a material shows that of what it cuts, which must therefore stay.
    shows_through = instruction.keeps_color | instruction.keeps_finish

    forgets = ~shows_through & ((instruction.style == JoinStyle.SMOOTH.value) | (k == 0))
    highest, lowest = _as_min(instruction, reached)
    lowest, widest = minimum(lowest, operand.y), where(matters, maximum(widest, k), widest)
    memory = where(forgets, lowest + (_BLEND_MEMORY + 1) * widest, NOWHERE)
    ceiling = minimum(_ceiling(instruction, min_window, operand), memory)
    reached = where(
        matters, where(forgets, _as_min(instruction, vec2(highest, lowest)), _EVERYTHING), reached
    )

    def up_to(top: Float) -> Vec2:
        return _as_min(instruction, vec2(minimum(min_window.x, top), top))

    drops_earlier = matters & ~shows_through & ((running.x >= ceiling) | (lead.x >= k))
    narrowed = where(shows_through, _EVERYTHING, up_to(ceiling))
    window = where(drops_earlier, _EMPTY, where(matters, narrowed, window))
    earlier = _GroupState(window, total, reached, widest)
    return matters, drops_earlier, earlier, where(matters, up_to(reach), _EMPTY)


def simplifier(interpreter: Interpreter, sampler: Sampler, *, can_move: bool) -> Routine:
    """A routine that simplifies the tape `codes[start : start + count]` for a cube.

    It returns the new length, and the tape's interval in the cube. The new codes end at
    `kept[offset + count]`. The same rows of `records` are scratch space. With `can_move`, the new
    tape holds for all poses within the `margins` of `envelopes.py`.
    """
    dim = interpreter.dim

    def simplify(
        center: Vec,
        half: Float,
        slack: Float,
        start: Int,
        count: Int,
        offset: Int,
        codes: Value,
        rows: Value,
        margins: Value,
        records: Value,
        kept: Value,
    ) -> Any:
        def fetch(i: Int) -> Instruction:
            return interpreter.fetch(codes, rows, start, count, i)

        def leaf(instruction: Instruction) -> State:
            room = slack
            if can_move:
                shift, turn = (column(margins, instruction.index, at) for at in range(2))
                lever = length(instruction.local(center)) * abs(instruction.scale)
                room += shift + turn * (lever + half * dim**0.5)
            return leaf_form(instruction, sampler, Cube(center, half, room))

        def join(i: Int, instruction: Instruction, a: State, b: State) -> State:
            numbers = [number for part in (*a, *b) for number in part]
            stored = [store(records, offset + i, *each) for each in enumerate(numbers)]
            slope, (low, high) = joined_form(instruction, AffineForm(*a), AffineForm(*b))
            return slope, vec2(after(low, *stored), high)

        def recorded(i: Int, first: int) -> AffineForm:
            *slope, low, high = (column(records, offset + i, first + at) for at in range(dim + 2))
            return AffineForm(as_value(slope), vec2(low, high))

        blank = AffineForm(as_value([0.0] * dim), vec2(0))
        result = AffineForm(*interpreter.evaluate(fetch, count, blank, leaf, join))

        def step(from_end: Int, top: State, under: State) -> StackStep:
            i = maximum(count - 1 - from_end, 0)
            instruction, forms = fetch(i), (recorded(i, 0), recorded(i, dim + 2))
            matters, drops_earlier, earlier, group_window = _step_back(
                instruction, forms, result.slope, _GroupState(*top)
            )
            stays = matters & ~(instruction.ends_group & drops_earlier)
            code = instruction.index * 2 + to_int(instruction.is_first | drops_earlier)
            stored = store(kept, offset + count - 1 - earlier.total, 0, code, when=stays)
            inner = _GroupState(group_window, earlier.total, _EVERYTHING, 0)
            following = _GroupState._make(
                where(instruction.is_first, outer, where(instruction.ends_group, new, same))
                for outer, new, same in zip(under, inner, earlier, strict=True)
            )._replace(total=after(earlier.total, stored) + to_int(stays))
            return StackStep(following, instruction.ends_group, earlier, instruction.is_first)

        last = _GroupState(_EVERYTHING, to_int(0), _EVERYTHING, 0.0)
        _, total, *_ = interpreter.run(after(count, *result.remainder), last, step)
        return total, result.minus(blank.slope)

    floats, ints = table_type(interpreter.geometry.width), table_type(1, "int")
    per_cell = vector(dim), FLOAT, FLOAT, INT, INT, INT
    return FormulaTracer(simplify).trace(
        (*per_cell, ints, floats, table_type(2), table_type(RECORD_WIDTH), ints)
    )
