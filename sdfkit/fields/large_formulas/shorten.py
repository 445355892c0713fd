"""Shortens bytecode for each child of a cell, given the choices that intervals have made there.

A decided min, max or select becomes a copy. One pass from the last instruction to the first then
drops what nothing reads, and allocates registers anew, as the assembler does. A copy mostly gets
the same register on both sides, and is dropped too. Each lane does one child.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from ...backends.native import NativeCall, NativeCode
from ...backends.native.closure import address_of
from ...backends.native.vm.instructions import (
    LITERAL,
    OPCODE,
    OUT,
    ROW_BYTES,
    ROW_WORDS,
    A,
    Action,
    B,
    C,
    opcode_of,
)
from ...backends.native.vm.modes import IntervalWriter
from ...backends.program import Array
from ...lang.control import branch, loop
from ...lang.hints import Int
from ...lang.inputs import SuppliedInput
from ...lang.tables import after, column, store, table_type
from ...lang.types import INT, SINGLE
from ...lang.value import Value
from ...math.elementary import maximum, to_int, where
from .bytecode import ClosureTable, interval_arguments, traced

_PARENTS, _CHILDREN = (SuppliedInput(name, table_type(ROW_WORDS, "int")) for name in ("old", "new"))
_CHOICES, _SCRATCH = (SuppliedInput(name, table_type(1, "int")) for name in ("choices", "scratch"))
_COPY = opcode_of(Action.COPY)


def shortened(
    parents: Sequence[Array], lo: Array, hi: Array, precision: np.dtype[Any]
) -> list[Array]:
    """The bytecode for each box. `lo` and `hi` have the shape (parents, children, dim)."""
    count, width, dim = lo.shape
    code, lengths = np.concatenate(parents), np.array([len(each) for each in parents])
    starts = np.cumsum(lengths) - lengths
    parent, child = np.divmod(np.arange(count * width), width)

    choices = np.zeros((len(code), width), np.int32)
    addresses = address_of(code) + starts * ROW_BYTES
    notes = address_of(choices) + starts * choices.strides[0]
    boxes = interval_arguments(child, width, lo.reshape(-1, dim), hi.reshape(-1, dim))
    ClosureTable(IntervalWriter, precision, addresses, notes).run(parent, boxes, 2)

    start, length, registers = starts[parent], lengths[parent], code[starts, OUT][parent]
    scratch_ends, ends = np.cumsum(2 * registers), np.cumsum(length)
    children = np.empty((ends[-1], ROW_WORDS), np.int32)
    settings = {
        _PARENTS.name: code,
        _CHILDREN.name: children,
        _CHOICES.name: choices,
        _SCRATCH.name: np.zeros(scratch_ends[-1], np.int32),
    }
    names, stacks = scratch_ends - 2 * registers, scratch_ends - registers
    operands = np.array([start, length, child, np.full_like(child, width), names, stacks, ends])
    first, used = results = np.empty((2, len(child)), np.int32)
    call = NativeCall(_kernel(), settings, len(child))
    call([*operands.astype(np.int32)], [*results], len(child))
    children[first] = 0
    children[first, OUT] = used
    return [children[a:b] for a, b in zip(first.tolist(), ends.tolist(), strict=True)]


@cache
def _kernel() -> NativeCode:
    types = [INT] * 7
    return NativeCode(traced(_shorten, types), SINGLE, [True] * len(types))


def _shorten(
    start: Int, length: Int, child: Int, width: Int, names: Int, stack: Int, end: Int
) -> tuple[Value, Value]:
    """Writes a child's rows up to `end`. It gives its header's row, and its number of registers.

    The scratch table has the new name of each old register from `names` on, with 0 for one that
    nothing reads. The free registers follow `stack`.
    """
    parents, children, scratch = _PARENTS.read(), _CHILDREN.read(), _SCRATCH.read()

    def step(i: Int, position: Int, free: Int, count: Int) -> Any:
        row = start + maximum(length - 1 - i, 0)
        old_out = where(row > start, column(parents, row, OUT), 0)
        out = column(scratch, names + old_out, 0)

        def keep() -> tuple[Value, ...]:
            words = [column(parents, row, k) for k in range(ROW_WORDS)]
            choice = column(_CHOICES.read(), row * width + child, 0)
            is_decided = choice != 0
            opcode = where(is_decided, _COPY, words[OPCODE])
            operands = [
                where(choice == 3, words[C], where(choice == 2, words[B], words[A])),
                *(where(is_decided, 0, words[k]) for k in (B, C)),
            ]
            top, total = free + to_int(out != 0), count
            stores = [store(scratch, names + old_out, 0, 0)]
            stores.append(store(scratch, stack + top, 0, out, when=out != 0))
            renamed = []
            for old in operands:
                known = column(scratch, after(names + old, *stores), 0)
                spare = column(scratch, after(stack + top, *stores), 0)
                is_new, has_spare = (old != 0) & (known == 0), top > 0
                renamed.append(where(is_new, where(has_spare, spare, total), known))
                top, total = top - to_int(is_new & has_spare), total + to_int(is_new & ~has_spare)
                stores.append(store(scratch, names + old, 0, renamed[-1]))
            # A row that is not needed is written too, and the next one takes its place.
            for k, word in enumerate([opcode, out, *renamed, *words[LITERAL:]]):
                stores.append(store(children, position, k, word))
            is_needed = (opcode != _COPY) | (renamed[0] != out)
            return after(position - to_int(is_needed), *stores), top, total

        return branch((old_out == 0) | (out != 0), keep, position, free, count)

    header, _, count = loop(length - 1, step, end - 1, to_int(0), to_int(1))
    return header, count
