"""Indirect calls, and operations across lanes."""

import numpy as np
import pytest
from helpers import assert_close, uniform

import sdfkit as sk
from sdfkit.backends.native import NativeCode
from sdfkit.backends.native.closure import ProcedureTable
from sdfkit.backends.program import Program
from sdfkit.lang.function import FormulaTracer
from sdfkit.lang.procedures import invoke
from sdfkit.lang.subgroup import first_lane, lane_index, subgroup_max, subgroup_min
from sdfkit.lang.tables import column
from sdfkit.lang.types import FLOAT


class Procedures(ProcedureTable):
    params = ()

    def __init__(self, *bodies):
        super().__init__("procedures")
        self.programs = [Program(FormulaTracer(body).trace((FLOAT, FLOAT))) for body in bodies]

    def closures(self, settings, precision, elements):
        return [NativeCode(each, precision, None).bind(settings) for each in self.programs]


def halvings(x, y):
    return sk.loop(99, lambda i, x, n: (x / 2, n + 1), x, 0, until=lambda x, n: x < y)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("count", [1, 5, 1000])
def test_each_lane_runs_the_procedure_of_its_own_row(dtype, count, tier):
    bodies = (
        lambda x, y: (x * 1.7 + y, y),
        halvings,
        lambda x, y: (sk.Table([3, 7])[sk.to_int(x > y)], x),
    )
    table = Procedures(*bodies).read()

    @sk.function
    def dispatch(row: sk.Int, x: sk.Float, y: sk.Float):
        return sk.branch(x < 8, lambda: invoke(table, row, (x, y), 2), -1, -1)

    rows, (x, y) = np.arange(count) * 7 % 3, uniform(0.1, 9, 2, count).astype(dtype)
    expected = np.array([sk.function(body)(x, y, backend="numpy") for body in bodies])
    for row in (rows, 1):
        chosen = expected[row, :, np.arange(count)].T
        np.testing.assert_array_equal(dispatch(row, x, y), np.where(x < 8, chosen, -1))


def test_procedures_that_differ_in_their_numbers_share_their_code(tier):
    table = Procedures(lambda x, y: x * 1.7 + y, lambda x, y: x * 3.1 + y)
    codes = [NativeCode(each, np.dtype(float), None) for each in table.programs]
    assert codes[0]._compilation is codes[1]._compilation
    caller = sk.function(lambda x: tuple(invoke(table.read(), k, (x, 1), 1)[0] for k in (0, 1)))
    x = uniform(0, 1, 9)
    assert_close(caller(x), [x * 1.7 + 1, x * 3.1 + 1])


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_subgroup_operations_see_the_lanes_of_one_vector(dtype, tier):
    table = sk.Table(np.arange(200.0) ** 2)

    @sk.function
    def across(x: sk.Float):
        beside = column(table, first_lane(sk.to_int(x)) + lane_index(), 0)
        return lane_index(), first_lane(x), subgroup_min(x), subgroup_max(x), beside

    x = uniform(0, 99, 128).astype(dtype)
    lanes, first, least, most, beside = across(x, backend="native")
    groups = x.reshape(-1, lanes.max() + 1)
    expected = groups[:, 0], groups.min(axis=1), groups.max(axis=1)
    np.testing.assert_array_equal(
        [first, least, most], np.repeat(expected, groups.shape[1], axis=1)
    )
    np.testing.assert_array_equal(beside, (first.astype(int) + lanes) ** 2)


def test_a_constant_serves_inside_a_branch_and_after_it(tier):
    table = Procedures(lambda x, y: (sk.branch(x * 1.7 > 1, lambda: y * 1.7, x) + 1.7,))
    x = uniform(0, 1, 99)
    result = sk.function(lambda x: invoke(table.read(), 0, (x, 2), 1)[0])(x)
    assert_close(result, np.where(x * 1.7 > 1, 3.4, x) + 1.7)
