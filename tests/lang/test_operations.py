"""Every operation on every back end, against NumPy's and Python's own answers."""

import math
import operator
from itertools import product

import numpy as np
import pytest
from helpers import assert_close, run, uniform

import sdfkit as sk
from sdfkit.lang.operations import OPERATIONS

X, Y = uniform(-4, 4, 101), uniform(-4, 4, 101, seed=1)
EDGES = [0.0, -0.0, 1.0, -1.0, 0.5, -2.5, 3.0, 1e-9, -1e-9, 1e9, -1e9]

UNARY = {
    "sin": (np.sin, X),
    "cos": (np.cos, X),
    "tan": (np.tan, X / 3),
    "asin": (np.arcsin, X / 4),
    "acos": (np.arccos, X / 4),
    "atan": (np.arctan, X),
    "exp": (np.exp, X),
    "exp2": (np.exp2, X),
    "log": (np.log, abs(X)),
    "log2": (np.log2, abs(X)),
    "sqrt": (np.sqrt, abs(X)),
    "abs": (np.abs, X),
    "sinh": (np.sinh, X),
    "cosh": (np.cosh, X),
    "tanh": (np.tanh, X),
    "asinh": (np.arcsinh, X),
    "acosh": (np.arccosh, np.round(abs(X) * 64) / 64 + 1),
    "atanh": (np.arctanh, X / 8),
    "sign": (np.sign, [*X, 0]),
    "floor": (np.floor, X),
    "ceil": (np.ceil, X),
    "trunc": (np.trunc, X),
    "round": (np.rint, [*X, 0.5, 1.5, 2.5, -0.5]),
    "fract": (lambda x: x % 1, X),
    "radians": (np.radians, X),
    "degrees": (np.degrees, X),
    "saturate": (lambda x: x.clip(0, 1), X),
}
BINARY = {
    "atan2": np.arctan2, "min": np.minimum, "max": np.maximum, "mod": np.mod,
    "safe_divide": np.divide, "step": lambda edge, x: x >= edge,
}  # fmt: skip
ARITHMETIC = [operator.add, operator.sub, operator.mul, operator.floordiv, operator.mod]
COMPARISONS = [operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne]
BITWISE = [operator.and_, operator.or_, operator.xor]


@pytest.mark.parametrize("name", UNARY)
def test_unary(route, name):
    truth, x = UNARY[name]
    assert_close(run(route, getattr(sk, name), x), truth(np.array(x)), route)


@pytest.mark.parametrize("name", BINARY)
def test_binary(route, name):
    assert_close(run(route, getattr(sk, name), X, Y), BINARY[name](X, Y), route)


@pytest.mark.parametrize("name", [*UNARY, *BINARY, "pow"])
def test_no_nan_at_the_edges(route, name):
    columns = np.array(list(product(EDGES, repeat=1 if name in UNARY else 2))).T
    assert not np.isnan(run(route, getattr(sk, name), *columns)).any()


@pytest.mark.parametrize(
    ("name", "arguments", "answer"),
    [
        ("sqrt", [-1], 0), ("log", [0], -750), ("log", [-3], -750), ("log2", [0], -1500),
        ("acos", [1.5], 0), ("acos", [-2], math.pi), ("asin", [7], math.pi / 2), ("acosh", [-5], 0),
        ("pow", [0, 0], 1), ("pow", [0, 2.5], 0), ("pow", [-2, 3], -8), ("pow", [-2, 2], 4),
        ("pow", [-2, 0.5], 0), ("pow", [0, -1], math.inf), ("pow", [2.5, 1.5], 2.5**1.5),
        ("atan2", [0, 0], 0), ("atan2", [-0.0, -1], math.pi), ("atan2", [1, 0], math.pi / 2),
        ("mod", [-2, 3], 1), ("mod", [2, -3], -1), ("mod", [5, 0], 5), ("safe_divide", [1, 0], 0),
        ("tanh", [1e9], 1), ("exp", [-1e9], 0), ("exp", [1e9], math.inf), ("clamp", [0, 2, 1], 1),
    ],
)  # fmt: skip
def test_defined_outside_the_domain(route, name, arguments, answer):
    assert_close(
        run(route, getattr(sk, name), *([float(a)] * 2 for a in arguments)), [answer] * 2, route
    )


def _operators(hint, operators):
    @sk.function
    def formula(a: hint, b: hint):
        return tuple(each(a, b) for each in operators)

    return formula


def test_whole_floats_divide_exactly(route):
    a, b = (x.ravel() for x in np.meshgrid(np.arange(-130.0, 131), np.arange(-64.0, 65)))
    a, b = a[b != 0], b[b != 0]
    results = run(route, _operators(sk.Float, [operator.floordiv, operator.mod]), a, b)
    np.testing.assert_array_equal(results, np.divmod(a, b))


def test_float_operators(route):
    operators = [
        *ARITHMETIC,
        operator.truediv,
        *COMPARISONS,
        lambda a, b: -a + +b,
        lambda a, b: a**3 * b**-2,
    ]
    a, b = np.append(X, 2), np.append(Y, 2)
    for result, each in zip(
        run(route, _operators(sk.Float, operators), a, b), operators, strict=True
    ):
        assert_close(result, each(a, b), route)


@pytest.mark.parametrize(("hint", "dtype"), [(sk.Int, np.int32), (sk.UInt, np.uint32)])
@pytest.mark.parametrize("size", [1, 3])
def test_integer_operators_are_exact(route, hint, dtype, size):
    values = np.array([0, 1, -1, 2, -7, 31, 32, 33, 123456789, 2**31 - 1, -(2**31)]).astype(dtype)
    a, b = (np.stack([x.ravel()] * size, axis=-1).squeeze() for x in np.meshgrid(values, values))
    hint = hint if size == 1 else sk.IVec3 if hint is sk.Int else sk.UVec3
    ours = [*ARITHMETIC, *COMPARISONS, *BITWISE, operator.lshift, operator.rshift, sk.min, sk.max]
    ours += [lambda a, b: ~a - abs(-b), lambda a, b: sk.where(a < b, a, 7)]
    truths = [*ours[:4], lambda a, b: np.where(b == 0, a, a % b), *COMPARISONS, *BITWISE]
    truths += [lambda a, b: a << (b & 31), lambda a, b: a >> (b & 31), np.minimum, np.maximum]
    truths += [ours[-2], lambda a, b: np.where(a < b, a, 7)]
    for start in range(0, len(ours), 7):  # a shader has few outputs
        results = run(route, _operators(hint, ours[start : start + 7]), a, b)
        for result, truth in zip(results, truths[start:], strict=False):
            with np.errstate(all="ignore"):
                np.testing.assert_array_equal(result, truth(a, b))


def test_logic(route):
    a, b = np.array(list(product([False, True], repeat=2))).T
    operators = [*BITWISE, operator.eq, operator.ne, lambda a, b: ~a]
    for result, each in zip(
        run(route, _operators(sk.Bool, operators), a, b), operators, strict=True
    ):
        assert result.dtype == bool
        np.testing.assert_array_equal(result, each(a, b))


def test_conversions(route):
    @sk.function
    def convert(x: sk.Float, u: sk.UInt):
        return sk.to_int(x), sk.to_uint(x), sk.to_float(u), sk.to_int(u), (x > 0) * 2.5

    results = run(route, convert, [2.75, -2.75], np.uint32([3, 2**31]))
    assert [r.tolist() for r in results] == [
        [2, -2],
        [2, 2**32 - 2],
        [3, 2**31],
        [3, -(2**31)],
        [2.5, 0],
    ]


def test_the_unchosen_side_does_no_harm(route):
    formula = sk.function(lambda x: sk.where(x == 0, 7, sk.sin(1 / x) * (x / x)))
    assert_close(run(route, formula, [0.0, 1.0]), [7, math.sin(1)], route)


def test_vectors_and_matrices(route):
    @sk.function
    def algebra(m: sk.Mat3, v: sk.Vec3):
        built = sk.mat3(v, v.zxy, (1, 2, 3))
        return (
            m @ v,
            v @ m,
            m.T @ built * 2,
            sk.vec4(v.bg, m[0, 2], v[-1]),
            m[1] - m[:, 1],
            sk.where(v > 0, v, 9),
        )

    m, v = uniform(-1, 1, 20, 3, 3), uniform(-1, 1, 20, 3, seed=1)
    built = np.stack([v, v[:, [2, 0, 1]], np.broadcast_to([1, 2, 3], v.shape)], axis=-1)
    truths = [
        np.einsum("nij,nj->ni", m, v),
        np.einsum("ni,nij->nj", v, m),
        m.swapaxes(1, 2) @ built * 2,
    ]
    truths += [
        np.c_[v[:, 2], v[:, 1], m[:, 0, 2], v[:, 2]],
        m[:, 1] - m[:, :, 1],
        np.where(v > 0, v, 9),
    ]
    for result, truth in zip(run(route, algebra, m, v), truths, strict=True):
        assert_close(result, truth, route)


def test_every_operation_has_every_back_end():
    from sdfkit.backends.scalar import _TEMPLATES

    assert set(_TEMPLATES) == set(OPERATIONS)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    ("name", "truth", "x"),
    [
        ("exp", np.exp, np.linspace(-87, 88, 9999)),
        ("exp2", np.exp2, np.linspace(-126, 127, 9999)),
        ("log", np.log, np.append(np.geomspace(1e-44, 1e38, 9999), np.linspace(0.5, 2, 999))),
        ("log2", np.log2, np.geomspace(1e-44, 1e38, 9999)),
        ("atan", np.arctan, np.geomspace(1e-20, 1e20, 9999)),
        ("sin", np.sin, np.geomspace(1e-20, 1e9, 9999)),
        ("cos", np.cos, np.geomspace(1e-20, 1e9, 9999)),
        ("sinh", np.sinh, np.geomspace(1e-20, 80, 9999)),
        ("asinh", np.arcsinh, np.geomspace(1e-6, 1e9, 9999)),
    ],
)
def test_native_functions_are_within_a_few_roundings(dtype, name, truth, x):
    x = x.astype(dtype)
    expected = truth(x.astype(np.longdouble))
    size = np.maximum(abs(expected), (x > 1e4) * (name in ("sin", "cos")))  # near their far zeros
    error = abs(getattr(sk, name)(x, backend="native") - expected)
    assert (error <= 6 * np.finfo(dtype).eps * size).all()
