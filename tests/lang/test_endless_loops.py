"""A loop that never ends meets its limit, and Ctrl-C stops one that only takes long."""

import math
import signal
import threading
import time

import numpy as np
import pytest

import sdfkit as sk
from sdfkit.lang.flow import loops


def halvings(x: sk.Float) -> sk.Int:
    count = 0
    while x > 1:
        x, count = x / 2, count + 1
    return count


AT_THE_LIMIT = rf"test_endless_loops.py, line {halvings.__code__.co_firstlineno + 2}: .*1,000,000"


def bulge(p):
    return (
        sk.length(p)
        - 1
        + 1e-9 * halvings(sk.where(sk.distance(p, (0, 1.7, 0)) < 1e-6, math.inf, 1))
    )


def test_a_million_points_meet_the_limit_at_once(tier):
    formula, start = sk.function(halvings), time.process_time()
    with pytest.raises(sk.FormulaError, match=AT_THE_LIMIT):
        formula(np.full(10**6, math.inf))
    assert time.process_time() - start < 20
    assert formula([8, 3], backend="native").tolist() == [3, 2]


def test_one_value():
    formula = sk.function(halvings)
    for _ in "in Python", "compiled":
        with pytest.raises(sk.FormulaError, match=AT_THE_LIMIT):
            formula(math.inf)
        assert formula(8.0) == 3
        formula.router.compile_now()


def test_all_cpu_back_ends_stop_at_the_same_iteration(monkeypatch, tier):
    monkeypatch.setattr(loops, "MAX_WHILE_ITERATIONS", 10)
    formula = sk.function(halvings)
    for backend in "numpy", "native", None:
        assert formula(2**9, backend=backend) == formula([1, 2**9], backend=backend)[1] == 9
        for x in 2**10, [1, 2**10]:
            with pytest.raises(sk.FormulaError, match="has not ended"):
                formula(x, backend=backend)


def test_gl(gl):
    with pytest.raises(sk.GLError, match="loop"):
        sk.function(halvings)([2, math.inf], backend="gl")


def test_a_picture(render_backend):
    def pixel(p):
        return halvings(sk.where(p.x > sk.time, math.inf, 2))

    scene = sk.Scene(pixel)
    with pytest.raises(sk.FormulaError, match=AT_THE_LIMIT):
        sk.render(scene, size=(8, 4), backend=render_backend)
    assert np.asarray(sk.render(scene, size=(8, 4), time=9, backend=render_backend)).min() == 255


@pytest.mark.parametrize("others", [0, 20])
def test_a_shape_answers_again_afterwards(others):
    far = [sk.sphere(1).translate((9 + k, 0, 0)) for k in range(others)]
    shape = sk.union(sk.field(bulge, dim=3, lipschitz=1, bounds=((-2,) * 3, (2,) * 3)), *far)
    for _ in range(2):
        with pytest.raises(sk.FormulaError, match=AT_THE_LIMIT):
            sk.raycast(shape, [(0, 1.7, 0)] * 2, (0, -1, 0), backend="native")
        hit = sk.raycast(shape, [(0, 4, 0)] * 2, (0, -1, 0), backend="native")
        assert hit.distance == pytest.approx([3, 3], abs=1e-3)


def test_a_plain_test_that_stays_true(monkeypatch):
    def forgetful(x):
        i = 0
        while i < 10:
            x += 1
        return x

    monkeypatch.setattr(loops, "MAX_UNROLLED_ITERATIONS", 500)
    with pytest.raises(sk.FormulaError, match=r"after 500 iterations.*\n *while i < 10"):
        sk.function(forgetful)(1.0)


def takes_years(x: sk.Float, count: sk.Int) -> sk.Float:
    for _ in range(count):
        for _ in range(count):
            x = x * 0.5 + 1
    return x


@pytest.mark.parametrize(
    ("backend", "points"), [("native", 2), ("native", 10**6), ("numpy", 10**6)]
)
def test_ctrl_c(tier, backend, points):
    formula, x = sk.function(takes_years), np.ones(points)
    assert formula(x, 1, backend=backend)[-1] == 1.5
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt):
            formula(x, 10**9, backend=backend)
    finally:
        signal.signal(signal.SIGINT, before)
    assert formula(x, 1, backend=backend)[-1] == 1.5
    time.sleep(0.2)
    start = time.process_time()
    time.sleep(0.2)
    assert time.process_time() - start < 0.05  # no other thread is still in the loop
