"""Writes a short tape out as straight code, with no dispatch between its instructions."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ...lang.hints import Float
from ...lang.tables import column
from ...lang.value import as_value
from ..nodes.booleans import JoinStyle
from ..pruning.operands import OperandRow, State
from ..pruning.rows import Column, TapeOp
from ..pruning.tape import Tape
from ..quantity import Quantity
from ..sampler import Sampler
from .machine import GEOMETRY, as_floats, channels_of, invoke_operand, read_material
from .procedures import TracedProcedure


def unrolled(tape: Tape, quantity: Quantity, sampler: Sampler) -> TracedProcedure:
    """It reads the same inputs as the machine, and so serves tapes that differ only in numbers."""
    channels = channels_of(quantity)

    def run(*coordinates: Float) -> list[Float]:
        p, stack = as_value(coordinates), list[State]()
        for row, is_first in enumerate(tape.is_first.tolist()):
            operand, opcode = _read_operand(tape, row), int(tape.geometry[row, Column.OPCODE])
            if opcode == TapeOp.END_GROUP:
                state = stack.pop()
            elif (template := tape.templates[opcode]).is_primitive:
                leaf = template.instantiate(iter(operand.numbers))
                own = operand.sample_leaf(sampler, channels, p, leaf)
                state = operand.placed(own, channels, partial(read_material, row))
            else:
                state = invoke_operand(quantity, opcode, p, row, row)
            stack.append(state if is_first else operand.merged(stack.pop(), state, channels))
        return as_floats(stack.pop())

    return TracedProcedure(run, tape.dim)


def _read_operand(tape: Tape, row: int) -> OperandRow:
    """A 0, 1 or -1 that places or joins a leaf is written into the code, where it folds away.

    Other numbers are read. The compiler would fold them in double precision, which the machine
    does not work in.
    """
    numbers, width = tape.geometry[row].tolist(), tape.geometry.shape[1]
    placement_end = len(Column) + tape.dim * (tape.dim + 1)

    def number(k: int) -> Float:
        if k < placement_end and numbers[k] in ((0,) if k == Column.K else (0, 1, -1)):
            return as_value(numbers[k])
        # Equal widths of blends are read from one place, so that what follows from them is shared.
        equal = np.flatnonzero(tape.geometry[:, k] == numbers[k]) if k == Column.K else ()
        return column(GEOMETRY, int(next(iter(equal), row)) * width + k, 0)

    is_hard = tape.is_first[row] or numbers[Column.K] == 0
    styles: Sequence[JoinStyle] = [] if is_hard else [JoinStyle(int(numbers[Column.STYLE]))]
    return OperandRow([*map(number, range(width))], tape.dim, styles)
