"""Writes a short tape out as straight code, with no dispatch between its instructions."""

from functools import partial
from typing import Any

import numpy as np

from ...backends.program import Program
from ...lang.hints import Float, Vec
from ...lang.tables import column
from ..nodes.booleans import JoinStyle
from ..pruning.operands import OperandRow, State
from ..pruning.rows import Column, TapeOp
from ..pruning.tape import Tape
from ..quantity import Quantity
from ..sampler import Sampler
from .machine import GEOMETRY, as_floats, channels_of, invoke_operand, read_material
from .procedures import PointProcedure


class UnrolledTape(PointProcedure):
    """It reads the same inputs as the machine, but only for numbers that depend on a Param."""

    def __init__(self, tape: Tape, quantity: Quantity, sampler: Sampler) -> None:
        self._tape = tape
        super().__init__(partial(_run, tape, quantity, sampler), tape.dim, quantity.with_pixel)

    def program_for(self, precision: np.dtype[Any]) -> Program:
        known = {GEOMETRY.node.input: self._tape.geometry}
        return super().program_for(precision).specialized(known, precision)


def _run(tape: Tape, quantity: Quantity, sampler: Sampler, p: Vec) -> list[Float]:
    channels, stack = channels_of(quantity), list[State]()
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


def _read_operand(tape: Tape, row: int) -> OperandRow:
    numbers, width = tape.geometry[row], tape.geometry.shape[1]
    is_hard = tape.is_first[row] or numbers[Column.K] == 0
    styles = [] if is_hard else [JoinStyle(int(numbers[Column.STYLE]))]
    return OperandRow(
        [column(GEOMETRY, row * width + k, 0) for k in range(width)], tape.dim, styles
    )
