"""The tape machine: procedures that run any tape, and so are compiled once for all shapes.

All lanes run the same instruction. A leaf is an invocation of its template's procedure, and a group
is one of the machine itself. Between operands, the lanes look ahead at one row each, and pass over
those whose bounding sphere lies too far from all of their points (see `culling.py`).
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from ...backends.native.closure import FIRST_INPUT_WORD, Closure, ProcedureTable
from ...lang.control import branch, loop
from ...lang.hints import Float, Int, Vec
from ...lang.inputs import Input, SuppliedInput
from ...lang.procedures import invoke
from ...lang.subgroup import MAX_LANES, first_lane, lane_index, subgroup_max, subgroup_min
from ...lang.tables import column, table_type
from ...lang.types import vector
from ...lang.value import as_value
from ...math.elementary import to_float, to_int, where
from ...math.vectors import distance, dot
from ..nodes.booleans import JoinStyle
from ..pruning.culling import ROUNDING
from ..pruning.operands import Channels, OperandRow, State
from ..pruning.rows import FINISH_COLUMNS, Column, TapeRows
from ..pruning.templates import Template
from ..quantity import Quantity
from ..sampler import Sampler
from .procedures import PointProcedure, TracedProcedure

SamplerFor = Callable[[Quantity], Sampler]

_UNLIMITED = 2**30  # iterations, for a loop that only its condition ends


class _SuppliedClosures(ProcedureTable):
    @property
    def params(self) -> Sequence[Input]:
        return ()

    def closures(self, settings: Any, precision: np.dtype[Any], elements: int) -> list[Closure]:
        return settings[self.name]


# The geometry is flat, so that tapes of all widths share their code.
GEOMETRY = SuppliedInput("tape.geometry", table_type(1)).read()
MATERIAL = SuppliedInput("tape.material", table_type(FINISH_COLUMNS.stop)).read()
# The number of rows, the width of the geometry, and the length of each column of the spheres.
_SIZES = SuppliedInput("tape.sizes", vector(3, "int")).read()
_NESTING = SuppliedInput("tape.nesting", table_type(2, "int")).read()  # levels and group sizes
# One column after another: the centres, the radii, and each join's polarity times (level + 1).
_SPHERES = SuppliedInput("tape.spheres", table_type(1)).read()
# The machine's own `group`, and then each template's `leaf`: in the order of the opcodes.
PROCEDURES = _SuppliedClosures("tape.procedures").read()
MAX_WORDS = FIRST_INPUT_WORD + 6  # of a closure that has all of those inputs


def tape_inputs(rows: TapeRows, precision: np.dtype[Any]) -> dict[str, Any]:
    """The settings from which the procedures here read a tape."""
    count, width = rows.geometry.shape
    spheres = np.zeros((rows.spheres.shape[1] + 1, count + MAX_LANES), precision)
    with np.errstate(over="ignore"):
        spheres[:-1, :count] = rows.spheres.T
        spheres[-1, :count] = rows.geometry[:, Column.POLARITY] * (rows.levels + 1)
        geometry = rows.geometry.astype(precision, copy=False)
    nesting = np.empty((count, 2), np.int32)
    nesting[:, 0], nesting[:, 1] = rows.levels, rows.group_sizes
    values = {
        GEOMETRY: geometry,
        MATERIAL: rows.material.astype(precision, copy=False),
        _SIZES: np.array([count, width, spheres.shape[1]], np.int32),
        _NESTING: nesting,
        _SPHERES: spheres,
    }
    return {input.node.input.name: value for input, value in values.items()}


def channels_of(quantity: Quantity) -> Channels:
    paints = quantity.is_material
    return Channels(quantity is Quantity.GRADIENT, paints, paints)


def as_floats(state: State) -> list[Float]:
    distance, *vectors = state
    return [distance, *(part for each in vectors for part in each)]


def invoke_operand(quantity: Quantity, opcode: Float, p: Vec, start: Int, end: Int) -> State:
    """The state of the leaf in row `start`, or of the group from there up to `end`."""
    dim = len(p)
    arguments = [*quantity.arguments(p), start, end]
    floats = invoke(PROCEDURES, to_int(opcode) + 1, arguments, quantity.size(dim))
    width = dim if quantity is Quantity.GRADIENT else 3
    return [floats[0], *(as_value(floats[at : at + width]) for at in range(1, len(floats), width))]


def read_material(row: Int) -> list[Float]:
    return [column(MATERIAL, row, k) for k in range(FINISH_COLUMNS.stop)]


def _read_operand(row: Int, dim: int, number_count: int = 0) -> OperandRow:
    first, width = row * _SIZES.y, len(Column) + dim * (dim + 1) + number_count
    return OperandRow([column(GEOMETRY, first + k, 0) for k in range(width)], dim, [*JoinStyle])


def leaf_procedure(
    template: Template, quantity: Quantity, sampler_for: SamplerFor
) -> TracedProcedure:
    """From a point and a row that has this template, to the leaf's state."""
    dim, channels = template.node.dim, channels_of(quantity)

    def leaf(p: Vec, start: Float) -> list[Float]:
        row = first_lane(to_int(start))
        operand = _read_operand(row, dim, template.number_count)
        node = template.instantiate(iter(operand.numbers))
        own = operand.sample_leaf(sampler_for(quantity), channels, p, node)
        return as_floats(operand.placed(own, channels, lambda: read_material(row)))

    return PointProcedure(leaf, dim, quantity.with_pixel, 1)


@cache
def whole_tape(dim: int, quantity: Quantity) -> TracedProcedure:
    """From a point to the tape's state."""
    return PointProcedure(
        lambda p: as_floats(invoke_operand(quantity, -1, p, 0, _SIZES.x)), dim, quantity.with_pixel
    )


@cache
def group(dim: int, quantity: Quantity) -> TracedProcedure:
    """From a point, a group's first row and the row of its end, to the group's state."""

    def run(p: Vec, *rows: Float) -> list[Float]:
        start, end = (first_lane(to_int(each)) for each in rows)
        lookahead = _Lookahead(p, column(_NESTING, start, 0), end)

        def joined(row: Int, running: State) -> list[Any]:
            operand, size = _read_operand(row, dim), column(_NESTING, row, 1)
            state = invoke_operand(quantity, operand.opcode, p, row - size, row)
            return [row, *operand.merged(running, state, channels_of(quantity))]

        def step(i: Int, last_row: Int, *running: Any) -> Any:
            row = lookahead.next_operand(last_row + 1, running[0])
            return branch(row < end, lambda: joined(row, running), row, *running)

        first = invoke_operand(quantity, _read_operand(start, dim).opcode, p, start, start)
        _, *state = loop(_UNLIMITED, step, start, *first, until=lambda row, *_: row + 1 >= end)
        return as_floats(state)

    return PointProcedure(run, dim, quantity.with_pixel, 2)


class _Lookahead:
    """Finds the operands of one group that can matter at any lane's point."""

    def __init__(self, p: Vec, level: Int, end: Int) -> None:
        self._center = as_value([first_lane(each) for each in p])
        self._spread = distance(p, self._center) * (1 + ROUNDING) + ROUNDING * sum(abs(p))
        self._key, self._end = to_float(level + 1), end
        self._lanes = subgroup_max(lane_index()) + 1

    def next_operand(self, start: Int, running: Float) -> Int:
        """The first such row from `start` on. If there is none, it is the end or beyond."""
        margin = self._spread + ROUNDING * abs(running)
        for_min, for_max = subgroup_max(margin + running), subgroup_max(margin - running)

        def scan(i: Int, first: Int, found: Int) -> tuple[Int, Int]:
            first = first_lane(first)
            *center, radius, key = (
                column(_SPHERES, (first + k * _SIZES.z) + lane_index(), 0)
                for k in range(len(self._center) + 2)
            )
            offset, reach = self._center - center, radius + where(key > 0, for_min, for_max)
            matters = (abs(key) == self._key) & ~(dot(offset, offset) > reach * abs(reach))
            return first + self._lanes, subgroup_min(
                where(matters, first + lane_index(), self._end)
            )

        def is_done(first: Int, found: Int) -> Any:
            return (found < self._end) | (first >= self._end)

        return first_lane(loop(_UNLIMITED, scan, start, self._end, until=is_done)[1])
