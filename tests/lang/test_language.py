"""Calls, loops, tables, Params, derivatives, and the errors for what a formula cannot do."""

import math
import pickle
from typing import NamedTuple

import numpy as np
import pytest
from helpers import assert_close, differences, python, run, uniform

import sdfkit as sk


@sk.function
def ripple(p: sk.Vec3, height: sk.Float, *, rate: sk.Float = 4) -> sk.Float:
    return p.y - height * sk.sin(rate * sk.length(p.xz))


def test_calls_nest_and_take_keywords(route):
    @sk.function
    def twice(p: sk.Vec3) -> sk.Float:
        return ripple(p, 0.1) + ripple(p * 2, height=0.2, rate=1)

    p = uniform(-1, 1, 50, 3)
    radius = np.hypot(p[:, 0], p[:, 2])
    assert_close(
        run(route, twice, p),
        3 * p[:, 1] - 0.1 * np.sin(4 * radius) - 0.2 * np.sin(2 * radius),
        route,
    )


def test_records_come_back_as_they_were_returned(backend):
    class Split(NamedTuple):
        whole: sk.Int
        half: sk.Vec2  # a reserved word in GLSL

    split = sk.function(lambda x: Split(sk.to_int(x), (x / 2, 0)))
    result = sk.function(lambda x: split(x + 1))(2.5, backend=backend)
    assert (result.whole, result.half.tolist()) == (3, [1.75, 0])


def test_loop_exits_early_for_each_element(route):
    @sk.function
    def collatz(start: sk.Int):
        def step(i, n, count):
            return sk.where(n % 2 == 0, n // 2, 3 * n + 1), count + 1

        return sk.loop(100, step, start, 0, until=lambda n, count: n == 1)[1]

    assert run(route, collatz, [1, 2, 3, 6, 7, 27]).tolist() == [0, 1, 7, 8, 16, 100]


def test_a_loop_that_has_ended_is_not_changed_by_its_neighbours(backend):
    @sk.function
    def last_before_the_end(x):
        def step(i, x, is_done, last):
            return 2 * x + 1, x > 100, x

        return sk.loop(40, step, x, False, 0, until=lambda x, is_done, last: is_done)[2]

    found = last_before_the_end([0, 50, 101, 7, 30, 99, 2, 200], backend=backend)
    assert found.tolist() == [127, 101, 101, 127, 123, 199, 191, 200]


def test_nested_loops_with_counts_that_vary_and_state_that_swaps(route):
    @sk.function
    def fibonacci_sum(n: sk.Int, seed: sk.Float):
        def add(i, total):
            return total + sk.loop(i, lambda j, a, b: (b, a + b), 0, seed)[0]

        return sk.loop(n, add, 0)

    assert run(route, fibonacci_sum, [-1, 0, 1, 5, 10], [1.0, 1, 1, 2, 1]).tolist() == [
        0,
        0,
        0,
        14,
        88,
    ]


def test_branch(route):
    formula = sk.function(lambda x: sk.branch(x > 0, lambda: (sk.sqrt(x), x), -1, x * 2))
    assert [r.tolist() for r in run(route, formula, [4.0, -3.0])] == [[2, -1], [4, -6]]


def test_table_reads_stop_at_the_ends(route):
    rows, keys = uniform(-1, 1, 5000, 3), np.uint32([7, 2**32 - 1])
    table, key_table = sk.Table(rows), sk.Table(keys)

    @sk.function
    def look_up(i: sk.Int):
        return table[i], key_table[i], sk.loop(3, lambda j, total: total + table[j].y, table[-1].x)

    index = np.array([-5, 0, 1, 4096, 4999, 5000, 2**31 - 1])
    found, key, total = run(route, look_up, index)
    assert_close(found, rows[index.clip(0, 4999)], route)
    assert key.tolist() == keys[index.clip(0, 1)].tolist()
    assert_close(total, rows[:3, 1].sum() + rows[-1, 0], route)


def test_params_change_without_a_new_trace(backend):
    traces = []
    gain = sk.Param("gain", 2, min=0, max=1)
    shift = sk.Param("shift", (1, 2))
    on = sk.Param("on", True)

    @sk.function
    def formula(x):
        traces.append(x)
        return sk.where(on, x * gain + shift.y + sk.time, -1)

    assert formula(1, backend=backend) == 4
    assert formula(1, backend=backend, params={"gain": 5, "shift": (0, 1)}, time=10) == 16
    assert formula(1, backend=backend, params={"on": False}) == -1
    assert formula(1) == formula(1) == 4
    assert len(traces) == 1


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"gian": 1}, "no Param named 'gian'.*'gain'"),
        ({"gain": (1, 2)}, "'gain' takes a finite float"),
        ({"gain": math.nan}, "finite"),
    ],
)
def test_bad_params(params, message):
    with pytest.raises(ValueError, match=message):
        sk.function(lambda x: x * sk.Param("gain", 2))(1, params=params)


def test_params_of_one_name_must_agree(backend):
    assert (
        sk.function(lambda x: sk.Param("a", 1) + sk.Param("a", 1))(
            0, params={"a": 2}, backend=backend
        )
        == 4
    )
    with pytest.raises(ValueError, match="two Params are named 'a'"):
        sk.function(lambda x: sk.Param("a", 1) + sk.Param("a", 2))(0, backend=backend)


def test_own_parameters_keep_their_names():
    assert sk.function(lambda time, params: time - params)(time=3, params=1) == 2


def test_a_shape_inside_a_formula_may_use_its_arguments(route):
    @sk.function
    def ball(p: sk.Vec3, radius: sk.Float):
        return sk.sphere(radius).translate((radius, 0, 0))(p)

    assert_close(run(route, ball, [[5.0, 0, 0], [0, 0, 0]], [1.0, 2]), [3, 0], route)


def _wobble(p: sk.Vec3) -> sk.Float:
    a = (
        sk.sin(p.x * p.y) / (2 + sk.cos(p.z))
        + sk.exp(p.x) * sk.log(3 + p.y)
        + sk.exp2(p.z) * sk.log2(2 + p.x)
    )
    b = sk.atan2(p.x, p.z) + sk.pow(2 + p.x, p.y) + sk.acos(p.z / 2) + abs(p.y) * sk.fract(p.x)
    c = sk.loop(9, lambda i, x: x * 0.5 + sk.sin(x + p.y), p.x, until=lambda x: x > 1)
    return sk.where(a > b, sk.max(a, c), sk.min(-b, c) + sk.length(p))


def test_gradient_matches_differences(route):
    p = uniform(-1, 1, 60, 3)
    truth = differences(sk.function(_wobble), p)
    assert_close(
        run(route, sk.gradient(_wobble), p),
        truth,
        1e-7 if route in ("scalar", "numpy", "native") else 1e-4,
    )


def test_gradient_passes_other_arguments_and_params_on(backend):
    gain = sk.Param("gain", (1, 2))
    slope = sk.gradient(lambda x, a, *, b=1: a * b * x**3 * gain.y)
    assert slope(2, 3, b=2, params={"gain": (0, 5)}, backend=backend) == 360
    assert sk.gradient(sk.gradient(sk.sin))(1, backend=backend) == pytest.approx(-math.sin(1), 1e-6)


@pytest.mark.parametrize(
    ("formula", "x", "slope"),
    [
        (sk.sqrt, 0, 0),
        (sk.sqrt, -1, 0),
        (sk.log, 0, 0),
        (sk.acos, 1, 0),
        (sk.asin, -1, 0),
        (sk.abs, 0, 1),
        (lambda x: sk.atan2(x, x), 0, 0),
        (lambda x: sk.atan2(x, 2), 0, 0.5),
        (lambda x: x**0.5, 0, 0),
    ],
)
def test_slopes_at_the_edges(route, formula, x, slope):
    assert run(route, sk.gradient(formula), [float(x)] * 2).tolist() == [slope] * 2


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        (lambda p: sum(k for k in (1, 2) if p.x > k), "sk.where"),
        (lambda p: sorted([p.x, p.y]), "cannot branch"),
        (lambda p: math.sin(p.x), "sk.sin"),
        (lambda p: np.arccos(p.x), "sk.acos for np.arccos"),
        (lambda p: np.array([p.x, p.y]), "sk.vec3"),
        (lambda p: sum(range(sk.to_int(p.x))), "only in a statement"),
        (lambda p: p.w, "vec3 has no .w"),
        (lambda p: p + p.xy, "vec3 and a vec2"),
        (lambda p: p.x < 1 & p.y, "parentheses"),
        (lambda p: sk.where(p.x, 1, 2), "must be a bool"),
        (lambda p: sk.sd_circle(p, 1), "p must be of type vec2, not vec3"),
        (lambda p: sk.Vec3(p), "sk.vec3"),
        (lambda p: sk.sphere(sk.time)(p, time=3), "outermost call"),
        (lambda p: sk.loop(3, lambda i, x: p, 0), "must be of type float"),
    ],
)
def test_errors_point_at_the_line_and_say_what_to_write(body, advice):
    @sk.function
    def formula(p: sk.Vec3):
        return body(p)

    with pytest.raises(sk.FormulaError, match=advice) as caught:
        formula((1, 2, 3))
    assert f"test_language.py, line {body.__code__.co_firstlineno}:" in str(caught.value)
    assert sk.lerp(0, 2, 0.5) == 1  # the failed trace has left nothing behind


def test_recursion_is_refused():
    endless = sk.function(lambda x: endless(x + 1))
    with pytest.raises(sk.FormulaError, match="cannot call itself"):
        endless(1)


def test_numpy_values_mix_with_symbolic_ones():
    @sk.function
    def formula(p: sk.Vec2):
        return np.array([[0, 1], [2, 0]]) @ p + np.float32(2) * p - np.array([1, 1])

    assert formula((1, 3)).tolist() == [4, 7]


def test_it_needs_no_source_file():
    code = "import sdfkit as sk\n@sk.function\ndef f(x):\n  half_x = x / 2\n  return half_x * x\n\n"
    result = python("-i", input=code + "print(f(3), sk.to_glsl(f))\n")
    assert "4.5 float f(float x)" in result.stdout
    assert "float half_x = x / 2.0;" in result.stdout


def test_formulas_pickle_by_name():
    assert pickle.loads(pickle.dumps(ripple)) is ripple
