"""The virtual machine, against compiled code and NumPy."""

import operator
import random
import threading

import numpy as np
import pytest
from helpers import uniform

import sdfkit as sk
from sdfkit.backends.native import NativeCode
from sdfkit.backends.native.closure import ProcedureTable
from sdfkit.backends.native.vm.assembler import Assembly
from sdfkit.backends.native.vm.instructions import OUT
from sdfkit.backends.native.vm.machine import VirtualMachine
from sdfkit.backends.program import Program
from sdfkit.lang.function import FormulaTracer
from sdfkit.lang.inputs import Input
from sdfkit.lang.procedures import invoke
from sdfkit.lang.tables import after, column, store, table_type
from sdfkit.lang.types import DOUBLE, FLOAT

GAIN, FLAG = sk.Param("gain", (0.5, -2)), sk.Param("flag", True)
ROWS, WHOLE = sk.Table(uniform(-3, 3, 7, 3)), sk.Table(np.arange(5, dtype=np.int32) * 3 - 4)
EXACT = [operator.add, operator.sub, operator.mul, sk.min, sk.max]
BITS = [operator.and_, operator.or_, operator.xor]
ORDERS = [operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne]
INTEGER = [*EXACT, *BITS, operator.floordiv, operator.lshift, operator.rshift]
ROUNDED = [sk.sin, sk.cos, sk.exp, sk.exp2, sk.log, sk.log2, sk.atan, lambda x: abs(x) ** 1.3]


class RandomGraph:
    """Draws operations on the values so far, which are kept by kind."""

    def __init__(self, seed, unary):
        self.random, self.unary = random.Random(seed), unary

    def grow(self, values, steps, depth=0):
        values = {kind: list(each) for kind, each in values.items()}
        for _ in range(steps):
            for made in self.step(values, depth):
                is_float = made.type.kind == "float"
                values[made.type.kind].append(sk.clamp(made, -99, 99) if is_float else made)
        return values

    def step(self, values, depth):
        choose = self.random.choice

        def pick(kind):
            return choose(values[kind][-6:] if self.random.random() < 0.7 else values[kind])

        kind, number = choose(list(values)), choose(["float", "int", "uint"])
        whole, literal = choose(["int", "uint"]), choose([-1.5, 0.3, 7])
        kinds = [choose(list(values)) for _ in range(self.random.randint(2, 4))]

        def body(*state):
            inner = {k: [*values[k], *(s for s in state if s.type.kind == k)] for k in values}
            inner = self.grow(inner, 5, depth + 1)
            return [choose(inner[k][-5:]) for k in kinds]

        def loop():
            count = choose([3, pick("int") & 3, sk.to_int(GAIN.x * 6)])
            stops = choose([None, lambda first, *_: sk.to_float(first) > pick("float")])
            return sk.loop(count, body, *map(pick, kinds), until=stops)

        simple = [
            lambda: choose(EXACT)(pick("float"), choose([pick("float"), literal])),
            lambda: choose([literal, pick("float")]) / (abs(pick("float")) + 0.5),
            lambda: choose([*self.unary, sk.floor, sk.round, sk.sqrt, operator.neg])(pick("float")),
            lambda: choose(INTEGER)(pick(whole), choose([pick(whole), 5])),
            lambda: choose([operator.neg, operator.invert, abs])(pick(whole)),
            lambda: choose(ORDERS)(pick(number), pick(number)),
            lambda: choose([*BITS, operator.eq, operator.ne])(pick("bool"), ~pick("bool")),
            lambda: sk.where(pick("bool"), pick(kind), pick(kind)),
            lambda: sk.where(pick("bool"), literal, 2.5),
            lambda: choose([sk.to_float, sk.to_int])(pick(kind)),
            lambda: sk.to_uint(choose([abs(pick("float")), pick("int"), pick("bool")])),
            lambda: choose([ROWS[pick("int")].y, WHOLE[pick("int")], ROWS[sk.to_int(GAIN.x)].z]),
        ]
        if depth < 2 and self.random.random() < 0.12:
            return choose([loop, lambda: sk.branch(pick("bool"), body, *map(pick, kinds))])()
        return [choose(simple)()]


def random_formula(seed, unary):
    def body(p: sk.Vec3, i: sk.Int, is_on: sk.Bool, shared: sk.Vec2):
        first = {
            "float": [*p, *shared, *GAIN],
            "int": [i],
            "uint": [sk.to_uint(i * 7919)],
            "bool": [FLAG, is_on],
        }
        values = RandomGraph(seed, unary).grow(first, 60)
        others = (each for kind in values for each in values[kind][-4:])
        return sk.vec3(*values["float"][-7:-4]), *others

    return sk.function(body)


@pytest.mark.parametrize("seed", range(24))
def test_the_tiers_and_numpy_agree_on_random_graphs(seed, use_tier):
    is_exact, dtype, count = seed % 3, (np.float32, np.float64)[seed % 2], 1 + seed * 5
    formula = random_formula(seed, [] if is_exact else ROUNDED)
    arguments = (
        uniform(-4, 4, count, 3, seed=seed).astype(dtype),
        np.arange(count) * 37 % 23 - 9,
        np.arange(count) % 3 == 0,
        np.array([0.25, -3], dtype),
    )
    results = {}
    for tier in ("interpreted", "compiled"):
        use_tier(tier)
        results[tier] = formula(*arguments, backend="native")
    for ours, theirs in zip(results["interpreted"], results["compiled"], strict=True):
        assert ours.tobytes() == theirs.tobytes()
    if is_exact:
        np.testing.assert_equal(results["interpreted"], formula(*arguments, backend="numpy"))


def test_a_users_loop_within_a_plain_one_keeps_its_alarm(tier):
    def add_up(total, count):
        for _ in range(count):
            total += 1
        return total

    @sk.function
    def nested(count: sk.Int):
        def step(i, total):
            total = add_up(total, count)
            return sum([total * k for k in range(1, 9)][::-1]) / 36  # it takes every free register

        return sk.loop(3, step, 0.0)

    assert nested(np.arange(40), backend="native").tolist() == [*range(0, 120, 3)]


def test_the_state_of_a_loop_changes_all_at_once(tier):
    @sk.function
    def rotate(count: sk.Int):
        return sk.loop(count, lambda i, a, b, c: (b, c, a), 0, 1, 2)

    counts = np.arange(40)
    expected = (counts + np.arange(3)[:, None]) % 3
    np.testing.assert_array_equal(rotate(counts, backend="native"), expected)


def test_only_active_lanes_write_to_a_table(tier):
    rows = np.zeros((50, 2))
    table = Input("rows", table_type(2), rows.view()).read()

    @sk.function
    def fill(i: sk.Int):
        def add(k, total):
            return after(total, store(table, i, 1, column(table, i, 1) + k + 1, when=k != 1))

        return sk.branch(i != 4, lambda: sk.loop(i, add, 0), 0)

    fill(np.arange(1, 38), backend="native")
    expected = [sum(k + 1 for k in range(i) if k != 1) * (i != 4 and i < 38) for i in range(50)]
    np.testing.assert_array_equal(rows, np.transpose([[0] * 50, expected]))


class Callee(ProcedureTable):
    params = ()

    def __init__(self, body):
        super().__init__("callee")
        self.program = Program(FormulaTracer(body).trace((FLOAT,)))

    def closures(self, settings, precision, elements):
        return [NativeCode(self.program, precision, None).bind(settings)]


def wide(x, width, inner=lambda x: x):
    """Keeps `width` values alive across `inner`."""
    terms = [x + k for k in range(width)]
    return sum(terms, inner(x + 1))


@pytest.mark.parametrize(("depth", "width"), [(25, 250), (2, 6000)])
def test_deep_and_wide_programs_fit_a_small_stack(use_tier, depth, width):
    use_tier("interpreted")

    def nest(inner):
        table = Callee(lambda x: wide(x, width, inner)).read()
        return lambda x: invoke(table, 0, [x], 1)[0]

    body, x, results = operator.pos, np.arange(20.0), []
    for _ in range(depth):
        body = nest(body)
    before = threading.stack_size(2**19)
    thread = threading.Thread(target=lambda: results.append(sk.function(body)(x)))
    thread.start()
    threading.stack_size(before)
    thread.join()
    expected = sum(wide(x + level, width, np.zeros_like) for level in range(depth)) + x + depth
    np.testing.assert_array_equal(results, [expected])


def test_registers_are_reused():
    def chain(x):
        for k in range(500):
            x = sk.min(x * x, k + 0.5) - x
        return x

    program = Program(FormulaTracer(chain).trace((FLOAT,)))
    assert Assembly(program, None).bytecode(DOUBLE)[0, OUT] <= 3


@pytest.mark.parametrize("is_ready", [False, True])
def test_a_small_program_waits_for_its_own_code_only_if_there_is_no_machine(monkeypatch, is_ready):
    started = []
    monkeypatch.setattr(VirtualMachine, "is_ready", is_ready)
    monkeypatch.setattr(VirtualMachine, "start_compiling", lambda machine: started.append(machine))
    number = random.SystemRandom().random()  # so that no cache holds the code
    code = NativeCode(Program(FormulaTracer(lambda x: x + number).trace((FLOAT,))), DOUBLE, [True])
    assert bool(code.bind({}).provisional) == is_ready
    assert code.is_compiled == bool(started) == (not is_ready)
