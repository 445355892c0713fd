"""The procedure that finds the cell of each point, and runs that cell's bytecode.

The lanes of a vector run once for each bytecode among them. So the finest cell is not always the
best: nearby points do better with the one longer bytecode of a cell that holds them all. Each lane
takes the cell on its path for which length times expected runs is least. Scattered points may do
best with the whole formula, once that has been compiled.

It also counts the runs in each leaf that a split would make cheaper, to guide the refinement.
Points outside the root run the whole bytecode, and are counted at the root.
"""

from functools import cache, partial, reduce
from math import prod
from operator import and_, or_
from typing import Any

import numpy as np

from ...backends.native import NativeCode
from ...backends.native.closure import Closure
from ...backends.native.lowering import lane_count
from ...backends.program import Array
from ...jit.llvm import host
from ...lang.control import branch, loop
from ...lang.hints import Bool, Float, Int
from ...lang.inputs import SuppliedInput
from ...lang.procedures import invoke
from ...lang.subgroup import first_lane, lane_index, subgroup_max, subgroup_min
from ...lang.tables import after, column, store, table_type
from ...lang.types import FLOAT
from ...lang.value import Value
from ...math.elementary import minimum, to_float, to_int, where
from .bytecode import COMPILED_SPEEDUP, PROCEDURES, ClosureTable, traced
from .cells import (
    AXIS_BITS,
    CODE,
    FINEST_CELLS,
    FIRST_CHILD,
    LENGTH,
    MAX_DEPTH,
    NODE_WORDS,
    CodeTree,
)

SHORT_LENGTH = 48  # splitting a cell with no more instructions gains nothing
RUNS_PER_CHILD = 4  # making a child takes about as long as so many runs of its parent's bytecode
OUTSIDE_RUNS = 2**12  # building a tree anew takes about as long as so many runs of the whole code
COSTLY_RUNS = 2**13  # and writing the whole formula's IR takes as long as so many costly runs

_CALL_LENGTH = 12  # a call costs as much as so many instructions
_AXIS_CELLS = 1 << AXIS_BITS  # a child's bytecode is at best about this many times shorter

_FRAME = SuppliedInput("frame", table_type(1))
_NODES = SuppliedInput("nodes", table_type(NODE_WORDS, "int"))
_RUNS, _COSTLY = (SuppliedInput(name, table_type(1, "int")) for name in ("runs", "costly"))


def lookup_closure(
    tree: CodeTree, table: ClosureTable, runs: Array, costly: Array, *, is_compiled: bool
) -> Closure:
    """The procedure for a tree, whose bytecode `table` runs. `is_compiled` is about its row 0.

    `runs` has a counter for each node, and `costly` has one, for vectors that compiled code of the
    whole formula would have done sooner.
    """
    compiled_cost = tree.nodes[0, LENGTH] / COMPILED_SPEEDUP
    frame = np.array([*tree.origin, tree.scale, compiled_cost, is_compiled], tree.scale.dtype)
    tables = {_FRAME: frame, _NODES: tree.nodes, _RUNS: runs, _COSTLY: costly}
    settings = table.settings | {input.name: array for input, array in tables.items()}
    code = _code(len(tree.origin), table.mode.parts, frame.dtype)
    return code.bind(settings).holding((tree, table))


@cache
def _code(dim: int, result_count: int, precision: np.dtype[Any]) -> NativeCode:
    body = partial(_look_up, result_count, lane_count(host(), precision))
    return NativeCode(traced(body, [FLOAT] * dim), precision, None)


def _look_up(result_count: int, lanes: int, *point: Float) -> list[Value]:
    frame = [column(_FRAME.read(), k, 0) for k in range(len(point) + 3)]
    *origin, scale, compiled_cost, is_compiled = frame
    places = [(x - start) * scale for x, start in zip(point, origin, strict=True)]
    is_inside = reduce(and_, [(x >= 0) & (x < FINEST_CELLS) for x in places])
    indices, nodes = [to_int(where(is_inside, x, 0)) for x in places], _NODES.read()
    ranges = [(subgroup_min(index), subgroup_max(index)) for index in indices]
    differing_bits = reduce(or_, [low ^ high for low, high in ranges])

    def expected_runs(bits: Int) -> Float:
        """The cells of side 2**bits that the lanes' box touches, or the lanes if they are fewer."""
        spans = [to_float((high >> bits) - (low >> bits) + 1) for low, high in ranges]
        return minimum(prod(spans), lanes)

    def child_of(first: Int, bits: Int) -> Int:
        digits = [(index >> bits) & (_AXIS_CELLS - 1) for index in indices]
        return first + reduce(lambda child, digit: (child << AXIS_BITS) + digit, digits)

    def descend_together(_: Int, node: Int, bits: Int) -> tuple[Int, Int]:
        first = column(nodes, first_lane(node), FIRST_CHILD)
        return child_of(first, bits - AXIS_BITS), bits - AXIS_BITS

    def must_part(node: Int, bits: Int) -> Bool:
        is_leaf = column(nodes, first_lane(node), FIRST_CHILD) == 0
        return is_leaf | (differing_bits >> (bits - AXIS_BITS) != 0)

    def descend(_: Int, first: Int, node: Int, bits: Int, code: Int, cost: Float) -> Any:
        bits = bits - AXIS_BITS
        node = where(first == 0, 0, child_of(first, bits))
        own_cost = expected_runs(bits) * to_float(column(nodes, node, LENGTH) + _CALL_LENGTH)
        code = where(own_cost < cost, column(nodes, node, CODE), code)
        return column(nodes, node, FIRST_CHILD), node, bits, code, minimum(own_cost, cost)

    # While the lanes share a cell, one scalar load serves them all.
    root = to_int(0), to_int(AXIS_BITS * MAX_DEPTH)
    common, bits = loop(MAX_DEPTH, descend_together, *root, until=must_part)
    first, code, length = (
        column(nodes, first_lane(common), k) for k in (FIRST_CHILD, CODE, LENGTH)
    )
    start = first, common, bits, code, to_float(length + _CALL_LENGTH)
    _, leaf, bits, code, cost = loop(MAX_DEPTH, descend, *start, until=lambda first, *_: first == 0)

    # The first lane stands for all in what follows.
    cost = where(is_inside, cost, compiled_cost * COMPILED_SPEEDUP)
    is_costly = first_lane(cost) > compiled_cost
    takes_whole = is_costly & (is_compiled > 0)
    leaf = first_lane(where(is_inside, leaf, 0))
    length = column(nodes, leaf, LENGTH)
    hope = minimum(
        expected_runs(bits - AXIS_BITS) * (to_float(length) / _AXIS_CELLS + _CALL_LENGTH),
        lanes * (SHORT_LENGTH / 2 + _CALL_LENGTH),  # after as many splits as it takes
    )
    may_gain = (length > SHORT_LENGTH) & (hope < where(takes_whole, compiled_cost, cost))
    full = where(is_inside, to_int(RUNS_PER_CHILD << AXIS_BITS * len(point)), OUTSIDE_RUNS)
    runs = where(is_inside, to_int(expected_runs(bits)), 1)
    code = after(
        where(is_inside & ~takes_whole, code, 0),
        _count(_RUNS.read(), leaf, runs, full, when=may_gain | ~is_inside),
        _count(_COSTLY.read(), 0, 1, COSTLY_RUNS, when=is_costly),
    )
    return invoke(PROCEDURES.read(), code, point, result_count)


def _count(counters: Value, index: Int, amount: Int, full: Int, *, when: Bool) -> Value:
    """Adds the first lane's amount to a counter.

    A full counter stays as it is, so threads seldom write to a shared cache line. They may lose a
    count, which only delays a split.
    """
    count = column(counters, index, 0)
    is_counted = (lane_index() == 0) & when & (count < full)
    return branch(is_counted, lambda: store(counters, index, 0, count + amount), to_int(0))
