"""Python's control flow on symbolic values gives what Python itself gives on numbers."""

import contextlib
import functools
import itertools
import linecache
import math
import random
import runpy
import time
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import pytest
from helpers import assert_close, uniform
from lang.random_programs import ProgramWriter

import sdfkit as sk
from sdfkit.lang.flatten import flatten
from sdfkit.lang.types import FLOAT
from sdfkit.lang.value import Value

PAIRS = np.array(list(itertools.product(range(9), repeat=2)))


def load(tmp_path, source):
    (path := tmp_path / "program.py").write_text(source)
    linecache.checkcache()
    return runpy.run_path(str(path))


@pytest.mark.parametrize("first_seed", [0, 10, 20])
def test_random_programs(tmp_path, backend, first_seed):
    sources = {
        f"f{k}": ProgramWriter(k).program(f"f{k}") for k in range(first_seed, first_seed + 10)
    }
    functions = load(tmp_path, "\n".join(sources.values()))
    for name, source in sources.items():
        truth = [functions[name](a, b) for a, b in PAIRS.tolist()]
        assert sk.function(functions[name])(*PAIRS.T, backend=backend).tolist() == truth, source


def test_what_no_iteration_changes_is_computed_once():
    @sk.function
    def approach(x: sk.Float, target: sk.Float):
        while x < sk.exp(target):
            x += sk.sqrt(target) * sk.sqrt(x)
        return x

    flat = flatten(approach.evaluator.function.trace((FLOAT, FLOAT)).graph)
    [loop] = [node.loop for node in flat.nodes if node.op == "loop"]
    assert [node.op for node in loop.graph.nodes if node.op in ("exp", "sqrt")] == ["sqrt"]
    assert approach(4.0, 1.5) == pytest.approx(4 + 2 * math.sqrt(1.5))


def test_a_loop_whose_test_never_changes(backend):
    @sk.function
    def doubled(x: sk.Float, limit: sk.Float):
        for _ in range(3):
            if not limit < 2:
                break
            x *= 2
        return x

    assert doubled(np.ones(2), np.array([1.0, 3.0]), backend=backend).tolist() == [8, 1]


def test_a_range_with_a_step_of_0_is_refused():
    @sk.function
    def stuck(n: sk.Int):
        for _ in range(0, n, 0):
            n += 1
        return n

    with pytest.raises(sk.FormulaError, match="step of a range"):
        stuck(3)


def collatz(n: int) -> int:
    steps = 0
    while n != 1:
        n = n // 2 if n % 2 == 0 else 3 * n + 1
        steps += 1
    return steps


def guarded_collatz(n: int) -> int:
    if n < 1:
        return -1
    return collatz(n)


def last_counter(n: int) -> int:
    for i in range(1, 50):
        if (square := i * i) > n:
            break
    return i + square


def first_divisor(n: int) -> int:
    for k in range(2, n):
        if n % k == 0:
            found = k
            break
    else:
        found = 0
    return found


def only_returns(n: int) -> int:
    while True:
        n += 3
        if n % 7 == 0:
            return n


def indexes_a_list(n: int) -> int:
    primes = [2, 3, 5, 7, 11]
    for i in range(5):
        if n % primes[i] == 0:
            return i
    return -1


def halves(n: int) -> float:
    x, count = n, 0
    while (half := x / 2) > 1:
        x, count = half, count + 0.5
    return half + count


def swaps_in_a_tuple(n: int) -> int:
    pair = 0, 1
    for _ in range(min(n, 20)):
        pair = pair[1], sum(pair)
    return pair[0]


def counts_through_a_closure(n: int) -> int:
    total = 0

    def add(k):
        nonlocal total
        if k % 3:
            total += k

    for i in range(n):
        add(i)
    return total


def builds_a_list_inside(n: int) -> int:
    if n < 0:
        return 0
    parts = []
    for k in range(3):
        parts.append(n * k)
    return max(parts) + int(float(n) / 4)


def draws_numbers(n: int) -> int:
    draw = random.Random(1)
    for _ in range(6):
        if draw.randrange(40) < n:
            n -= 9
    return n


class Base:
    def offset(self, n):
        return n if n > 4 else -n


class Derived(Base):
    __private = 3

    def __call__(self, n):
        return super().offset(n) if n % 2 else self.__private


def returns_early_from_a_closure(n: int) -> int:
    total = 0

    def add(k):
        nonlocal total
        if k % 3 == 0:
            return False
        total += k
        return True

    for i in range(n):
        if i > 4 and add(i):
            total += 100
    return total


def skips_an_endless_loop(n: int) -> int:
    """Python never asks for the steps from 0, which have no end."""
    while n > 0:
        if collatz(n) > 100:
            break
        n -= 1
    for i in range(3):
        if collatz(3 - i) < n:
            break
        n += 1
    return n


def searches_a_table(n: int) -> int:
    table = sk.Table([1, 5, 20]) if isinstance(n, Value) else [1, 5, 20]
    count = 0
    for i in range(3):
        if table[i] > n:
            break
        count += 1
    return count


def sets_before_each_exit(n: int) -> int:
    while True:
        last = n
        n += 4
        if n > 20:
            break
    return last


def resumes_an_inner_loop(n: int) -> int:
    k = total = 0
    for _ in range(n & 3):
        for _ in range(n):
            k += 1
            if k % 4 == 0:
                break
            k += 2
            total += k
    return total


def shares_a_loop_with_its_test(n: int) -> int:
    total = 0
    for i in range(n):
        a, b = i, 0
        for k in range(n & 3):
            a, b = a + k, b + a
        if a > 9:
            break
        total += b
    return total


def quantifies(n: int) -> int:
    largest = functools.reduce(lambda a, b: a if a > b else b, [n, 7, 30 - n])
    return largest + any(n % k == 0 for k in (3, 5)) - all([n > 3, True, n < 9])


def calls_methods(n: int) -> int:
    return Derived()(n) + (lambda k: 1 if k > 9 else 2)(n) + (lambda k: 10 if k > 5 else 20)(n)


@pytest.mark.parametrize(
    "body",
    [
        *(guarded_collatz, last_counter, first_divisor, only_returns, indexes_a_list, halves),
        *(swaps_in_a_tuple, counts_through_a_closure, builds_a_list_inside, draws_numbers),
        *(calls_methods, returns_early_from_a_closure, skips_an_endless_loop),
        *(searches_a_table, sets_before_each_exit, resumes_an_inner_loop, quantifies),
        shares_a_loop_with_its_test,
    ],
)
def test_as_python_runs_it(body, backend):
    numbers = list(range(-3, 40))
    formula = sk.function(body)
    assert formula(numbers, backend=backend).tolist() == [body(n) for n in numbers]
    assert formula(27) == body(27)


def test_plain_python_keeps_its_meaning():
    log = []

    @contextlib.contextmanager
    def noted():
        yield
        log.append("left")

    def helper(items):
        for item in items:
            try:
                with noted():
                    if item == 1:
                        continue
                    return {}[item]
            except KeyError:
                log.append(item or "zero")
            finally:
                if item < 2:
                    log.append("finally")
                log.append("after")
        match items:
            case [first, *_] if first == 0:
                return len(log)

    truth, expected = helper([0, 1, 2]), log.copy()
    log.clear()
    assert sk.function(lambda x: x + helper([0, 1, 2]))(0) == truth and log == expected


def test_components_are_assigned_as_in_glsl(backend):
    def lower(p):
        p.y -= 1
        return p

    @sk.function
    def edit(p: sk.Vec3):
        q, both, m = lower(p), [p, p], sk.mat2((1, 2), (3, 4))
        q.zx = p.xy
        both[1].x, q[1] = 7, q.y * 2
        if p.x > 0:
            m[0, 1] = p.z
            p.yz = 0
        return p, q, both[0] + both[1], m @ sk.vec2(0, 1)

    results = edit([(1, 2, 3), (-1, 2, 5)], backend=backend)
    expected = (
        [(1, 0, 0), (-1, 2, 5)],
        [(2, 2, 1), (2, 2, -1)],
        [(8, 4, 6), (6, 4, 10)],
        [(3, 4)] * 2,
    )
    for result, truth in zip(results, expected, strict=True):
        assert_close(result, truth)


class Hit(NamedTuple):
    distance: sk.Float
    color: sk.Vec3


def test_records_and_vectors_are_merged(backend):
    @sk.function
    def march(height: sk.Float) -> Hit:
        t, color = 0, 0
        for _ in range(64):
            if height - t < 1e-3:
                return Hit(t, color)
            t += (height - t) / 2
            color += sk.vec3(1, 2, 0)
        return Hit(-1, (0, 0, 1))

    hit = march([0, 1], backend=backend)
    assert_close(hit.distance, [0, 1 - 2**-10])
    assert_close(hit.color, [(0, 0, 0), (10, 20, 0)])


def piecewise(x):
    if x < 0:
        return x * x
    y = x
    while y < 2:
        y = 2 * y + 0.5
    return sk.sin(y)


def test_derivatives_and_intervals():
    x = uniform(-2, 3, 200)
    f, step = sk.function(piecewise), 1e-7
    assert_close(sk.gradient(piecewise)(x), (f(x + step) - f(x - step)) / (2 * step), 1e-6)
    lo, hi = sk.interval(piecewise)(x, x + 0.1)
    inside = f(x[:, None] + np.linspace(0, 0.1, 30))
    assert (lo - 1e-12 <= inside.T).all() and (hi + 1e-12 >= inside.T).all()
    assert np.median(hi - lo) < 0.5


def test_a_field_and_its_paint_may_branch(render_backend):
    def distance(p):
        if p.x < 0:
            p.x = -p.x
        p.x -= 1
        return sk.length(p) - 0.5

    shape = sk.field(distance, dim=2, lipschitz=1)
    assert_close(shape([(-1, 0), (2, 0)]), [-0.5, 0.5])

    def pixel(p: sk.Vec2):
        if shape(p) < 0:
            return 1, 0, 0
        return 0, 0, 1

    image = np.asarray(sk.render(pixel, size=(64, 32), backend=render_backend))
    assert image[16, 16, 0] == image[16, 48, 0] == image[16, 32, 2] > image[16, 32, 0] == 0


def test_bounds_on_a_loop_that_they_cannot_end_are_still_bounds():
    def count_down(x):
        while x != 0:
            x = sk.floor(x / 2)
        return x + 1

    lo, hi = sk.interval(count_down)(1, math.inf)
    assert lo <= 1 <= hi


def test_bounds_on_a_range_whose_count_they_do_not_know():
    def total(x):
        for i in range(1, int(x) + 1):
            x += i
        return x

    lo, hi = sk.interval(total)(2, 4)
    assert lo <= 5 and hi >= 14


CHAINS = {
    "elif": lambda arms: [
        "if x < -9: y = 0",
        *(f"elif {t}: y = {v}" for t, v in arms),
        "else: y = -1",
    ],
    "return": lambda arms: [*(f"if {t}: return {v}" for t, v in arms), "y = -1"],
    "expression": lambda arms: ["y = " + "".join(f"{v} if {t} else " for t, v in arms) + "-1"],
    "or": lambda arms: ["y = " + " or ".join(f"({t} and {v})" for t, v in arms)],
}


@pytest.mark.parametrize("chain", CHAINS)
def test_200_arms(tmp_path, chain):
    arms = [(f"x < {k}", f"x * {k} + 1" if k % 9 else f"halved(x + {k})") for k in range(200)]
    helper = "def halved(x):\n while x > 1: x /= 2\n return x\n"
    f = load(tmp_path, helper + "\n ".join(["def f(x):", *CHAINS[chain](arms), "return y"]))["f"]
    x, formula = np.arange(-1.5, 202), sk.function(f)
    for backend in "numpy", "native":
        assert formula(x, backend=backend).tolist() == [*map(f, x)]
    assert formula(150.5) == f(150.5) and sk.gradient(f)(150.5) == 151


def test_a_symbolic_index(backend):
    def edit(p: sk.Vec3, i: int):
        q, m = sk.vec3(p), sk.mat2((1, 2), (3, 4))
        q[i] += 10
        m[i & 1, 1] = p[i]
        return q, m[:, 1], m[i & 1], m[1, i & 1]

    indices = range(-3, 3)
    results = sk.function(edit)((5, 6, 7), indices, backend=backend)
    truths = zip(*(edit((5, 6, 7), i) for i in indices), strict=True)
    for result, truth in zip(results, truths, strict=True):
        assert_close(result, truth)


def test_what_nothing_reads_is_not_carried():
    def march(x):
        step = tries = 0
        while x > 0:
            step = sk.sin(x) + 2
            tries += 1
            x -= step
        return x

    assert "tries" not in sk.to_glsl(march)


def test_a_long_fixed_loop_with_a_break_is_not_unrolled():
    @sk.function
    def escape(c: sk.Vec2):
        z = c
        for i in range(1000):
            if sk.length(z) > 2:
                return i
            z = sk.vec2(z.x**2 - z.y**2, 2 * z.x * z.y) + c
        return -1

    assert escape([(0, 0), (1, 1)]).tolist() == [-1, 1]
    assert len(sk.to_glsl(escape)) < 2000


ERRORS = {
    "if x > 0:\n  y = 1\n return y #": "y is set on only some paths",
    "while x > 0:\n  y = x\n  x -= 1\n return y #": "y is set on only some paths",
    "for i in range(int(x)):\n  x += 1\n return i #": "i is set on only some paths",
    "for i in range(9):\n  if x > i:\n   break\n  y = i\n return y #": "y is set on only some",
    "for i in range(9):\n  if x > i:\n   y = i\n   break\n return y #": "y is set on only some",
    "for i in range(int(x)):\n  if i:\n   x += y #\n  y = i\n return x": "y has no value yet",
    "global count\n if x > 0:\n  count = 1 #\n return x": "variable count cannot change",
    "try:\n  if x > 0:\n   raise KeyError\n except KeyError: #\n  x = 0": "cannot be handled",
    "try: #\n  if x > 0:\n   return 1\n finally:\n  x = 0": "through `finally`",
    "return sk.vec2(x)[x] #": "an index must be of type int",
    "y = 1\n if x > 0:\n  y = 'red'\n return y #": "y is of type str on one path and of type int",
    "return 'red' if x > 0 else 'blue' #": "'red' on one path and 'blue' on another.*no strings",
    "import dataclasses\n H = dataclasses.make_dataclass('H', 't')\n h = H(x) if x else H(1) #": (
        "a different H on each path.*Make H a NamedTuple"
    ),
    "y = (x, 1) if x else (x, 1, 2, 3, 4) #": "2 items on one path and 5",
    "return min((x, 'a'), (1, 'b')) #": "the result of min is 'b' on one path",
    "return min(x, 1, key=sk.vec2) #": "not a bvec2",
    "return x ^ 2 #": r"write x \*\* y",
    "def g(y): #\n  return y if y < 1 else g(y / 2)\n return g(x)": "cannot end a recursion",
    "def g(y): #\n  if y < 2:\n   return y\n  return g(y-1) + g(y-2)\n return g(x)": "recursion",
    "return {0: 1, 1: 2}[int(x)] #": "symbolic key.*sk.Table",
    "return {0: 1, 1: 2}.get(sk.to_int(x), 0) #": "symbolic key",
    "return len(f'{x:.2f}') #": "no digits.*sk.debug",
    "for i in range(sk.Param('N', 4)): #\n  x += i": r"Param is a float.*range\(int\(",
    "return sk.Texture([[0.5]])(x, x) #": "uv must be a vec2",
    "if sk.vec2(x) > 0: #\n  return 1\n return 2": "not a bvec2",
    "ys = []\n if x > 0:\n  ys.append(x) #\n return sum(ys)": "a list cannot change",
    "ys = [1]\n while x > 0:\n  ys[0] = x #\n return ys[0]": "a list cannot change",
    "ys = [1]\n if x > 0:\n  ys += [2] #\n return sum(ys)": "a list cannot change",
    "ys = iter([1, 2])\n if x > 0:\n  next(ys) #\n return next(ys)": "an iterator cannot change",
    "ys = iter([1, 2])\n while x > 0:\n  x -= sum(ys) #\n return x": "an iterator cannot change",
    "ys = iter([1])\n if x > 0:\n  for y in ys: x += y #\n return x": "an iterator cannot change",
    **{
        f"ys = iter([1, 2])\n if x > 0:\n  {use} #\n return x": "an iterator cannot change"
        for use in (
            "x += max(ys)",
            "a, b = ys",
            "zs = [*ys]",
            "zs = [y for y in ys]",
            "zs = []; zs += ys",
            "found = 2 in ys",
            "ys.__next__()",
            "zs = dict(enumerate(iterable=ys))",
            "next(y for _ in [0] for y in ys)",
            "zs = list(__import__('itertools').chain.from_iterable([ys]))",
        )
    },
    "for y in iter(int, 1): #\n  if x > y: break\n return x": "iterator has not ended",
    "while x > 0:\n  x -= random.random() #\n return x": "a Random cannot change",
    "for i in range(x): #\n  x += i\n return x": "range must be of type int",
    "return sum(i for i in range(int(x))) #": "only in a statement",
    "p = sk.vec2(x)\n p.xx = 1 #\n return p": "twice",
    "p = sk.vec3(x)\n p.xy = p #\n return p": "must be of type vec2",
    "return sum(k for k in (1, 2) if x > k) #": "cannot branch",
}


@pytest.mark.parametrize("body", ERRORS, ids=range(len(ERRORS)))
def test_errors_point_at_the_users_line(tmp_path, body):
    source = f"import random, sdfkit as sk\ndef f(x):\n {body}\n"
    line = source[: source.index("#")].count("\n") + 1
    with pytest.raises(sk.FormulaError, match=rf"program.py, line {line}: .*{ERRORS[body]}"):
        sk.function(load(tmp_path, source)["f"])(1.0)


def nearest_pair(a: int, b: int):
    return min((a, 1), (b, 0), (4, a - b))


def farthest_pair(a: int, b: int):
    return max([(a // 2, (b % 2, 7)), (b // 2, (a % 2, 8))])[1]


def distance_from_four(pair):
    return pair[0] - 4 if pair[0] > 4 else 4 - pair[0]


def by_key(a: int, b: int):
    pairs = (a, 1), (b, 2), (6, 3)
    return min(pairs, key=distance_from_four)[1], max(a, b, key=lambda x: x % 3)


def quotients(a: int, b: int):
    return *divmod(a - 4, b + 1), *divmod(-7, b + 1), min([], default=a)


@pytest.mark.parametrize("body", [nearest_pair, farthest_pair, by_key, quotients])
def test_builtins_give_what_python_gives(body, backend):
    results = sk.function(body)(*PAIRS.T, backend=backend)
    assert np.array_equal(np.transpose(results), [body(a, b) for a, b in PAIRS.tolist()])


def test_the_nearest_hit_keeps_its_colour():
    @sk.function
    def nearest(x):
        return min(Hit(x, sk.vec3(1, 0, 0)), Hit(1, sk.vec3(0, 0, 1)))

    assert nearest([0, 1, 2]).color.tolist() == [[1, 0, 0], [1, 0, 0], [0, 0, 1]]


@pytest.mark.parametrize("step", [1, 3, -2])
def test_a_symbolic_range_in_reverse(step):
    def digits(a: sk.Int, b: sk.Int):
        total = 0
        for i in reversed(range(a, b, step)):
            total = 3 * total + i
        return total

    assert sk.function(digits)(*PAIRS.T).tolist() == [digits(a, b) for a, b in PAIRS.tolist()]


def test_an_iterator_that_is_made_under_a_condition_may_be_used():
    def total(x):
        if x > 0:
            weights = iter([1, 2, 3])
            x = x * next(weights) + sum(each for each in weights)
        return x

    assert sk.function(total)([-1, 2]).tolist() == [-1, 7]


def test_objects_that_hold_iterators_may_be_looped_over_under_a_condition():
    parts = [SimpleNamespace(weight=k, ids=iter(range(9))) for k in (1, 2)]

    def total(x):
        if x > 0:
            x += sum(i * each.weight for i, each in enumerate(parts))
        return x

    assert sk.function(total)([-1, 2]).tolist() == [-1, 4]


def test_a_fresh_edit_is_noticed_by_a_coarse_clock(tmp_path, monkeypatch):
    edited = load(tmp_path, "f = lambda x: 1 if x > 0 else 2\n")["f"]
    last_tick = time.time() - 1 / 64
    monkeypatch.setattr(time, "time", lambda: last_tick)
    (tmp_path / "program.py").write_text("f = lambda x: 1 if x < 0 else 2\n")
    with pytest.raises(sk.FormulaError, match="source"):
        sk.function(edited)(1.0)


def test_is_compares_bools_as_python_does():
    def code(x):
        hit, same = x > 0, x
        return (
            (1 if hit is True else 0)
            + (2 if False is not hit else 0)
            + (4 if hit is (x > 1) else 0)
            + (8 if x is True or hit is None else 0)
            + (16 if same is x else 0)
        )

    xs = [-1.0, 0.5, 1.0, 2.0]
    assert sk.function(code)(xs).tolist() == [*map(code, xs)]


def test_recursion_to_a_plain_depth():
    def halved(x, depth):
        return x if depth == 0 or x < 1 else halved(x / 2, depth - 1)

    assert sk.function(lambda x: halved(x, 20))([3, 2**21]).tolist() == [0.75, 2]


def test_a_path_without_a_return_is_named():
    def half(x):  # noqa: RET503
        if x > 0:
            return x

    with pytest.raises(sk.FormulaError, match=r"None on one path|None on another"):
        sk.function(half)(1.0)


def test_lost_or_edited_source_is_named(tmp_path):
    source = "f = lambda x: 1 if x > 0 else 2\n"
    exec(source, names := {})
    edited = load(tmp_path, source)["f"]
    (tmp_path / "program.py").write_text(source.replace(">", "<"))
    for function in names["f"], edited:
        with pytest.raises(sk.FormulaError, match="source"):
            sk.function(function)(1.0)
