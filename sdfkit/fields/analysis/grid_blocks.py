"""Samples a large field on a grid, with the lanes of each SIMD vector in one small block.

Points that lie close together mostly share one pruned tape, which is cheaper to run than several. A
row of the grid would cross many cells. So each element of the batch is one place in a block, and
visits that place in a run of blocks along the last axis, writing the values straight to the grid.
"""

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...backends.program import Program
from ...backends.runner import Runner
from ...lang.control import branch, loop
from ...lang.function import FormulaTracer
from ...lang.hints import Bool, Float, Int, Vec
from ...lang.inputs import Settings
from ...lang.tables import column, store, table_type
from ...lang.types import INT, vector
from ...lang.value import Value
from ...math.elementary import floor, minimum, to_float, to_int
from ..field import Field

_BLOCK_BITS = {2: (2, 2), 3: (1, 1, 2)}  # a block's sides, as powers of two
_BLOCK_POINTS, _BLOCKS_PER_RUN = 16, 16
_MAX_RUNS = 2**18  # in one call, so that float32 divides their numbers exactly


def suits_blocks(counts: Sequence[int]) -> bool:
    """Whether the grid fills its blocks, and one layer of its runs fits in a call."""
    return min(counts) >= 4 and prod(_run_counts(counts)[1:]) <= _MAX_RUNS


def sample_by_blocks(field: Field, axes: Sequence[NDArray[Any]], settings: Settings) -> Any:
    values, runner = np.empty([*map(len, axes)], axes[0].dtype), field.stand_in.derived(_runner)
    layers = _MAX_RUNS // prod(_run_counts(values.shape)[1:]) << _BLOCK_BITS[field.dim][0]
    for start in range(0, len(values), layers):
        slab, own = values[start : start + layers], axes[0][start : start + layers]
        runs = _run_counts(slab.shape)
        places = np.arange(prod(runs) * _BLOCK_POINTS, dtype=np.int32)
        tables = np.concatenate([own, *axes[1:]]), slab.reshape(-1)
        operands = [places, np.array(slab.shape), np.array(runs), *tables]
        runner.run(operands, values.dtype, "native", field.linked(settings))
    return values


def _run_sides(dim: int) -> list[int]:
    *leading, last = (1 << bits for bits in _BLOCK_BITS[dim])
    return [*leading, last * _BLOCKS_PER_RUN]


def _run_counts(counts: Sequence[int]) -> list[int]:
    return [-(-count // side) for count, side in zip(counts, _run_sides(len(counts)), strict=True)]


def _runner(field: Field) -> Runner:
    dim, last_bits = field.dim, _BLOCK_BITS[field.dim][-1]

    def visit(place: Int, counts: Vec, runs: Vec, coordinates: Value, values: Value) -> Bool:
        run, first = floor(to_float(place) / _BLOCK_POINTS), list[Int]()
        for axis in reversed(range(dim)):
            bits, outer = _BLOCK_BITS[dim][axis], floor((run + 0.5) / runs[axis])
            within = place & (1 << bits) - 1
            first.insert(0, to_int(run - outer * runs[axis]) * _run_sides(dim)[axis] + within)
            run, place = outer, place >> bits
        # A block that sticks out of the grid repeats its last points.
        leading, row, table_start = [], to_int(0), to_int(0)
        for axis in range(dim - 1):
            index = minimum(first[axis], counts[axis] - 1)
            leading.append(column(coordinates, table_start + index, 0))
            row, table_start = (row + index) * counts[axis + 1], table_start + counts[axis]

        def next_block(i: Int, value: Float) -> Float:
            index = first[-1] + (i << last_bits)
            last = column(coordinates, table_start + minimum(index, counts[-1] - 1), 0)
            return branch(
                index < counts[-1],
                lambda: store(values, row + index, 0, field.distance((*leading, last))),
                value,
            )

        return loop(_BLOCKS_PER_RUN, next_block, 0) > 0  # a result that depends on the writes

    types = INT, vector(dim, "int"), vector(dim, "int"), table_type(1), table_type(1)
    return Runner(Program(FormulaTracer(visit).trace(types)))
