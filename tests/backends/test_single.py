"""The short route for single values: its two tiers, and the marshaller on any argument."""

import copy
import gc
import math
import pickle
import pydoc
import random
import signal
import sys
import threading
import weakref
from collections import namedtuple
from typing import NamedTuple

import cloudpickle
import numpy as np
import pygame
import pytest
from helpers import python
from pyglm import glm

import sdfkit as sk
from sdfkit.backends.native import NativeCode
from sdfkit.backends.native.closure import Closure
from sdfkit.backends.single import builtin
from sdfkit.backends.single.vector import Vector
from sdfkit.lang.types import DOUBLE

Point = namedtuple("Point", "x y z")


class Mixed(NamedTuple):
    flag: sk.Bool
    count: sk.Int
    bits: sk.UInt
    size: sk.Float
    point: sk.Vec
    cell: sk.IVec2
    turn: sk.Mat2


def mixed(p: sk.Vec, n: sk.Count = 2, *, radius: sk.Size = 1, flag: sk.Bool = True) -> Mixed:
    cell = sk.to_int(p.xy)
    return Mixed(~flag, -n, sk.to_uint(-n), radius * 2, p * radius, cell, sk.mat2(p.xy, p.yx * 2))


def natively(function, *args, **keywords):
    """What the compiled routes give: None if they refuse."""
    return function.router.builtin(lambda *args, **keywords: None)(*args, **keywords)


def in_python(function, *args, **keywords):
    return function.general(*args, **keywords)


def compiled(function, *calls):
    for args in calls:
        function(*args)
    function.router.compile_now()
    return function


def fingerprint(result):
    """Equal only for the same classes, dtypes and bits. All NaNs count as one."""
    if isinstance(result, tuple):
        return type(result), list(map(fingerprint, result))
    array = np.asarray(result)
    return type(result), array.dtype, repr(array.tolist())


def assert_tiers_agree(function, *args, **keywords):
    result = natively(function, *args, **keywords)
    assert fingerprint(result) == fingerprint(in_python(function, *args, **keywords))
    return result


@pytest.fixture(scope="module")
def formula():
    calls = [((1, 2),), ((1, 2, 3),), ((1, 2, 3, 4),)]
    return compiled(sk.function(mixed), *calls)


def read_only(array):
    array.flags.writeable = False
    return array


ONE_TWO_THREE = [
    (1, 2, 3),
    [1.0, 2, np.float32(3)],
    (True, np.int8(2), np.float64(3)),
    Point(1, 2, 3),
    *(np.array([1, 2, 3], order + code) for order in "<>" for code in "bBhHiIlLqQfd"),
    np.arange(6.0)[3:0:-1][::-1],
    np.array([[1.0, 9], [2, 9], [3, 9]])[:, 0],
    np.array([3, 2, 1], np.float32)[::-1],
    np.array([(0, 1), (0, 2), (0, 3)], "u1, f8")["f1"],  # not aligned
    read_only(np.array([1.0, 2, 3])),
    np.array([1.0, 2, 3]).view(np.recarray),
    sk.vec3(1, 2, 3),
    *(cls(1, 2, 3) for cls in (glm.vec3, glm.dvec3, glm.ivec3, glm.u8vec3, pygame.Vector3)),
]


@pytest.mark.parametrize("p", ONE_TWO_THREE, ids=lambda p: str(getattr(p, "dtype", type(p))))
def test_every_kind_of_vector_takes_the_short_route(formula, p):
    result = assert_tiers_agree(formula, p, radius=0.5)
    assert result[:4] == (False, -2, 2**32 - 2, 1)
    assert [each.tolist() for each in result[4:]] == [[0.5, 1, 1.5], [1, 2], [[1, 4], [2, 2]]]
    is_float32 = isinstance(p, np.ndarray) and p.dtype.char == "f"
    assert result.point.dtype == (np.float32 if is_float32 else np.float64)


def test_defaults_keywords_and_options(formula):
    assert assert_tiers_agree(formula, n=5, p=(1, 2), flag=0, time=None)[:2] == (True, -5)
    refused = [
        ((), {}),
        (((1, 2), 1, 1), {}),
        (((1, 2),), {"p": (1, 2)}),
        (((1, 2),), {"colour": 1}),
        (((1, 2), 1.0), {}),
        (((1, 2), 0), {}),
        (((1, 2),), {"radius": -1e-300}),
        (((1, 2),), {"backend": "cuda"}),
        (((1, 2),), {"params": {"unknown": 1}}),
    ]
    for args, keywords in refused:
        with pytest.raises((TypeError, ValueError)):
            formula(*args, **keywords)
    positional = compiled(sk.function(lambda x, /: x), (1,))
    with pytest.raises(TypeError, match="positional"):
        positional(x=1)


def test_matrices_in_any_layout():
    rows, columns = np.arange(9.0).reshape(3, 3), glm.mat3(0, 3, 6, 1, 4, 7, 2, 5, 8)
    apply = compiled(sk.function(_apply), (rows, (1, 2, 3)))
    expected = list(columns * glm.vec3(1, 2, 3))
    for m in (
        rows,
        np.asfortranarray(rows),
        rows.tolist(),
        list(rows),
        columns,
        glm.dmat3(columns),
    ):
        assert assert_tiers_agree(apply, m, (1, 2, 3)).tolist() == expected


def _apply(m: sk.Mat, v: sk.Vec) -> sk.Vec:
    return m @ v


@pytest.mark.parametrize("cls", [glm.quat, glm.dquat])
def test_pyglm_quaternions_keep_their_meaning(cls):
    turn = glm.angleAxis(0.7, glm.normalize(glm.vec3(1, 2, 3)))
    q, v, expected = cls(turn), (3, -1, 2), turn * glm.vec3(3, -1, 2)
    compiled(sk.quat_rotate, (q, v))
    results = [
        assert_tiers_agree(sk.quat_rotate, q, v),
        sk.quat_rotate(q, v, backend="numpy"),
        sk.quat_rotate(sk.vec4(q), v),
        *sk.quat_rotate([(q.x, q.y, q.z, q.w), q], v),
        *sk.quat_rotate(glm.array([q, q]), v),
        sk.Frame(rotation=q).transform_point(v),
    ]
    np.testing.assert_allclose(results, [expected] * len(results), atol=1e-5)


def random_argument(rng, depth=0):
    numbers = [0, 1, -3, 7, True, 0.5, -0.0, 2**31, 2**53 + 1, 2**70, math.inf, math.nan, 1e300]
    numbers += [np.float32(2.5), np.float16(2), np.uint64(2**63), np.int16(-4), np.True_]
    oddities = [None, "12", b"abc", 1j, {1: 2}, {1, 2}, range(3), object(), bytearray(3), int]
    oddities += [np.datetime64(3, "s"), np.timedelta64(3), np.str_("a"), np.longdouble(2)]
    oddities += [glm.vec1(1), glm.vec2(1), glm.bvec3(1), glm.mat2x3(), glm.mat4(), glm.quat()]
    oddities += [glm.mat3()[0] * 1, pygame.Vector2(1, 2), pygame.Color(1, 2, 3), np.void(3)]
    choice, lengths = rng.random(), [0, 1, 2, 2, 2, 2, 3, 3, 3, 4, 5]
    if choice < 0.3 + 0.25 * depth:
        return rng.choice(numbers[: rng.choice([6, 99] if depth else [4, 6, 99])])
    if choice < 0.4 + 0.25 * depth:
        return rng.choice(oddities)
    if choice < 0.7:
        items = [random_argument(rng, depth + 1) for _ in range(rng.choice(lengths))]
        return rng.choice([tuple, list])(items)
    shape = [rng.choice(lengths) for _ in range(rng.choice([0, 1, 1, 1, 2, 3]))]
    shape = rng.choice([shape, shape, shape[:1] * 2])
    dtype = rng.choice("f8 f8 f4 f4 >f8 >f4 f2 g i1 >i2 u4 i8 >u8 ? c8 O U2 m8[s]".split())
    array = (np.arange(2 * math.prod(shape)) - 2).astype(dtype)
    return array[:: rng.choice([2, -2])].reshape(shape)


def test_fuzzed_arguments_are_refused_or_agree_with_the_general_path(formula):
    v2, v3 = (1, 2), (1, 2, 3)
    subjects = {
        formula: [(v2,), (v3, 1)],
        sk.lerp: [v3, (v2, v2, 1), (v3, 1, v3), (v3, v3, 1)],
        sk.sd_box: [(v3, 1), (v3, v3)],
        sk.transpose: [(np.eye(2),), (np.eye(3),), (np.eye(4),)],
        sk.vec3: [(1,), v3, (v2, 1), (v3,)],
        sk.ivec2: [(1,), v2, (v2,)],
        sk.mat2: [(v2, v2), (np.float32(v2), v2)],
    }
    rng = random.Random(0)
    for function, calls in subjects.items():
        compiled(function, *calls)
        taken = 0
        for _ in range(3000):
            args = list(rng.choice(calls))
            for _ in range(rng.randint(1, 2)):  # each round replaces or inserts an argument
                start = rng.randrange(len(args))
                args[start : start + (rng.random() < 0.9)] = [random_argument(rng)]
            if natively(function, *args) is not None:
                assert_tiers_agree(function, *args)
                taken += 1
        assert taken > 30


def test_a_list_that_shrinks_or_holds_itself_is_safe(formula):
    class Meddling:
        def __get__(self, instance, owner):
            victim.clear()

    victim = [type("Pair", (tuple,), {"_fields": Meddling()})((1, 2)), [3.0, 4.0]]
    with pytest.raises(IndexError):
        natively(formula, victim)
    victim += [victim, victim]
    assert natively(formula, victim) is None


def test_a_class_cannot_pose_as_an_array(formula):
    class Posing(type):
        __hash__, __eq__ = lambda cls: hash(np.recarray), lambda cls, other: True

    assert natively(formula, np.array([1, 2]).view(np.recarray))
    assert natively(formula, Posing("Poser", (), {})()) is None


def test_no_reference_is_leaked_or_lost(formula):
    item, quaternion = float("2.5"), glm.quat()
    good = [[item, 1], (item, 1), np.ones(3), np.ones(2, np.float32), quaternion, Point(1, 2, item)]
    good += [pygame.Vector2(1, 2), (np.float32(1), np.int8(1))]
    bad = [[item, "1"], [[item, 1], [item]], np.ones(5), glm.mat2x3(), object(), (item, 2**80)]
    dtypes = [np.dtype(each) for each in "dfiI?"]
    watched = [item, *good, *bad, *dtypes, Mixed, Vector, None, True, False]

    def counts_after(rounds):
        for _ in range(rounds):
            assert all(natively(formula, p, radius=item) for p in good)
            assert not any(natively(formula, p, radius=item) for p in bad)
        gc.collect()
        return np.array([sys.getallocatedblocks(), *map(sys.getrefcount, watched)])

    counts_after(10)
    assert abs(counts_after(10) - counts_after(1000)).max() < 100


def everything(x: sk.Float, y: sk.Float, i: sk.Int):
    u, table = sk.to_uint(i), sk.Table([(1, 2), (3, 4), (5, 6)])
    total = sk.loop(i % 9, lambda k, s: s * y + k, x, until=lambda s: s > 50)
    return (
        sk.vec4(sk.sin(x), sk.cos(x), sk.exp(x), sk.exp2(x)),
        sk.vec4(sk.log(x), sk.log2(x), sk.pow(x, y), sk.atan2(x, y)),
        sk.vec4(x / y, abs(x), sk.min(x, y), sk.max(x, y)),
        sk.vec4(sk.floor(x), sk.round(x), sk.sqrt(x), x % y),
        sk.ivec4(sk.to_int(x), i * i, i // 3, abs(i) >> 2),
        sk.uvec4(sk.to_uint(x), u << 7, u // 5, ~u),
        sk.vec2(x, y) < 1,
        table[i] * sk.Param("gain", 3),
        sk.branch(x > y, lambda: total, sk.to_float(u)),
    )


def test_the_tiers_agree_to_the_bit_on_every_operation():
    function, rng = compiled(sk.function(everything), (1, 1, 1)), random.Random(1)
    edges = [0.0, -0.0, 0.5, -2.5, 1, 709.781, 1023.995, 1024, -1074, 3e9, -1e19, 5e-324, 1e308]
    edges += [math.inf, -math.inf, math.nan]
    pairs = [(x, y) for x in edges for y in edges]
    pairs += [(rng.gauss(0, 10 ** rng.randint(-3, 6)), rng.gauss(0, 3)) for _ in range(1000)]
    for x, y in pairs:
        assert_tiers_agree(function, x, y, rng.choice([0, 1, 8, -7, -(2**31), 2**31 - 1]))


def test_vectors_of_components_match_a_batch():
    a, b = np.float32([1, 2, 3]), (4, 0, -1)
    compiled(sk.lerp, (a, b, 0.25))
    assert assert_tiers_agree(sk.lerp, a, b, 0.25).tolist() == [1.75, 1.5, 2]
    assert sk.lerp(a[:, None], b, 0.25).shape == (3, 3)
    assert sk.lerp(a, b, [0.25]).xz.tolist() == [1.75, 2]


def test_a_hot_formula_is_compiled_and_a_cold_one_loads_no_compiler():
    code = """if True:
        import sys, time, sdfkit as sk
        for _ in range(5):
            first = sk.lerp(sk.vec3(1, 2, 3), (3, 2, 1), 0.5)
        print("llvmlite" in sys.modules)
        deadline = time.monotonic() + 100
        while sk.lerp.func is sk.lerp.general:
            assert sk.lerp((1, 2, 3), (3, 2, 1), 0.5).tolist() == first.tolist()
            assert time.monotonic() < deadline
        print("numba" in sys.modules)"""
    assert python("-c", code).stdout.split() == ["False", "False"]


def test_a_process_with_another_layout_stays_in_python():
    code = """if True:
        import sdfkit as sk
        from sdfkit.backends.single import runtime
        runtime.DTYPE_NUM += 4
        sk.length((3, 4)), sk.length.router.compile_now()
        print(sk.length.func is sk.length.general, sk.length((3, 4)))"""
    assert python("-c", code).stdout.split() == ["True", "5.0"]


def test_a_long_loop_lets_threads_run_and_can_be_interrupted():
    def endless(n: sk.Int) -> sk.Float:
        return sk.loop(n, lambda i, x: sk.loop(n, lambda j, y: sk.sin(y) + 1, x), 0.0)

    function = compiled(sk.function(endless), (1,))
    threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        function(2**31 - 1)
    assert natively(function, 1) == 1


def test_a_compiled_formula_is_pickled_and_documented_as_a_function_is(formula):
    for function in (compiled(sk.vec2, (1, 2)), compiled(sk.length, [(3, 4)]), sk.ease_in_quad):
        assert pickle.loads(pickle.dumps(function)) is copy.deepcopy(function) is function
        assert pickle.loads(pickle.dumps(function, protocol=2)) is function
        text = pydoc.render_doc(function, renderer=pydoc.plaintext)
        assert f"{function.__name__}(" in text and function.__doc__ in text
    clone = cloudpickle.loads(cloudpickle.dumps(compiled(sk.function(lambda x: x * 2), (1,))))
    assert clone(2) == compiled(clone, (1,))(2) == natively(clone, 2) == 4


def test_a_compiled_formula_is_still_symbolic_in_a_trace(formula):
    compiled(sk.vec2, (1, 2))
    with pytest.raises(sk.FormulaError, match="not a Python number"):
        sk.function(lambda x: x * math.sin(sk.vec2(1, 2).y))(1)
    assert sk.function(lambda x: sk.vec2(1, 2).y * formula((1, 2)).point.x * x)(3) == 6


def test_bind_single_runs_a_kernel_and_keeps_it_alive(formula, tier):
    arguments, evaluator = ((1.5, 2, 3), 4, 2, False), formula.evaluator
    program = evaluator.prepare(arguments).specialization.runner.program
    kernel, owner = NativeCode(program, DOUBLE, [False] * 4).bind({}), set()
    closure = Closure(kernel.words, (kernel, owner))  # a copy, since compiled code keeps its own
    call = builtin.bind_single(program, evaluator.function.parameters, closure)
    is_alive = weakref.ref(owner)
    del kernel, closure, owner
    gc.collect()
    assert fingerprint(call(*arguments)) == fingerprint(formula((1.5, 2, 3), 4, radius=2, flag=0))
    assert call((1, 2), 4, 2, False) is call(*arguments[:3]) is call(*arguments, 1) is None
    assert call((1, 2, 3), 4, -2, False) is None
    assert is_alive() is not None
    del call
    assert is_alive() is None


def test_single_vectors_have_swizzles_on_every_route(backend):
    frame = sk.Frame(position=(1, 2, 3))
    vectors = [
        sk.abs((1, -2, 3), backend=backend),
        sk.project((1, 2, 3), np.float32([2, 4, 6]), backend=backend),
        frame.transform_point((0, 0, 0), backend=backend),
        frame.position,
        sk.ivec3(1, 2, 3),
        sk.rgb("white") * (1, 2, 3),
        np.array([1, 0, 1]) + sk.vec3(0, 1, 1) * 2,
        np.eye(3) @ sk.vec3(1, 2, 3),
    ]
    for v in vectors:
        assert (v.x, v.g, v.zx.tolist(), v.bgr.rrrb.tolist()) == (1, 2, [3, 1], [3, 3, 3, 1])
        assert not hasattr(v, "w") and not hasattr(v, "xg")


def test_swizzles_can_be_assigned_to():
    v = sk.vec3(1, 2, 3)
    v.x += 4
    v.zyx = v
    assert v.tolist() == [3, 2, 5]
    with pytest.raises(AttributeError, match="repeats"):
        v.xx = 1, 2


def test_a_vector_still_behaves_as_an_array():
    v, plain = sk.vec3(1, 2, 3), np.array([1.0, 2, 3])
    uses = [
        repr,
        str,
        np.sum,
        np.mean,
        np.std,
        np.median,
        np.linalg.norm,
        np.argmax,
        np.ptp,
        np.all,
    ]
    uses += [lambda a: a @ a, lambda a: a[0], lambda a: a.dot(a), lambda a: np.outer(a, a)]
    uses += [lambda a: a + np.ones((5, 3)), lambda a: np.stack([a, a]), lambda a: a[:, None] * a]
    for use in uses:
        assert fingerprint(use(v)) == fingerprint(use(plain))
    for clone in (pickle.loads(pickle.dumps(v)), copy.deepcopy(v)):
        assert clone.zy.tolist() == [3, 2]
    same = v
    v += 1
    assert v is same and v.tolist() == [2, 3, 4]
    assert type(sk.length(np.eye(3))) is type(sk.rotation_2d([1, 2])) is np.ndarray
