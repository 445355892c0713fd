"""One suite for every public function: the back ends agree, and nothing gives NaN."""

import pickle

import numpy as np
import pytest
from helpers import assert_close

import sdfkit as sk
from sdfkit.lang.hints import Family
from sdfkit.lang.value import as_value

FORMULAS = {
    name: formula
    for name in sk.__all__
    if hasattr(formula := getattr(sk, name), "evaluator")
    and not isinstance(formula, type)
    and not name.startswith(("sd_", "to_int", "to_uint"))
    and name not in ("dfdx", "dfdy", "fwidth")  # they need a pixel: see test_screen_derivatives.py
}
EDGES = [0, 0, 0, 1, 1, -1, 0.5, 2, 1e-9, -1e-9, 1e9, -1e9, np.pi]


def arguments(formula, draw, count, dim=3):
    found = {}
    for name, hint, *_ in formula.evaluator.function.parameters:
        shape = {"vector": (dim,), "matrix": (dim, dim)}.get(hint.family, hint.type.shape)
        values = draw((4 if hint.family == Family.ROWS else count, *shape))
        if hint.type.kind != "float":
            values = (abs(values) * 5 % 9 + (hint.minimum or 0)).astype(hint.type.dtype(None))
        found[name] = abs(values) if hint.minimum == 0 else values
    return found


def parts(result):
    return list(result) if isinstance(result, tuple) else [result]


@pytest.mark.parametrize("name", FORMULAS)
def test_back_ends_agree(name, backend):
    random, formula = np.random.default_rng(1), FORMULAS[name]
    given = arguments(formula, lambda shape: random.integers(-45, 46, shape) / 64 + 1 / 256, 24)
    reference = parts(formula(**given, backend="numpy"))
    if backend is None:
        rows = {
            p.name for p in formula.evaluator.function.parameters if p.hint.family == Family.ROWS
        }
        one = {key: (value if key in rows else value[5]).tolist() for key, value in given.items()}
        results, reference = parts(formula(**one)), [each[5] for each in reference]
    else:
        results = parts(formula(**given, backend=backend))
    for result, expected in zip(results, reference, strict=True):
        if np.asarray(expected).dtype.kind == "f":
            assert_close(result, expected, 3e-4 if backend == "gl" else 1e-10)
        else:
            np.testing.assert_array_equal(result, expected)


@pytest.mark.parametrize("name", sorted(set(FORMULAS) - {"color_gradient", "sample_gradient"}))
def test_one_value_has_a_short_route_with_the_same_bits(name):
    random, formula = np.random.default_rng(3), FORMULAS[name]
    given = arguments(
        formula, lambda shape: random.choice([*EDGES, *random.normal(size=30)], shape), 20
    )
    calls = [{key: value[index].tolist() for key, value in given.items()} for index in range(20)]
    expected = [formula.general(**call) for call in calls]
    formula.router.compile_now()
    short_route = formula.router.builtin(lambda **call: pytest.fail(f"it refused {call}"))
    for call, result in zip(calls, expected, strict=True):
        assert pickle.dumps(short_route(**call)) == pickle.dumps(result)


def total_slope(formula, name):
    """The gradient, by one argument, of the sum of all that the formula gives."""
    signature = formula.evaluator.function.signature

    def total(value, given):
        results = map(as_value, parts(formula(**{**given, name: value})))
        floats = [r for r in results if r.type.kind == "float"]
        return sum(
            sum(map(sum, r)) if r.type.is_matrix else sum(r) if r.type.shape else r for r in floats
        )

    def body(*args, **keywords):
        given = signature.bind(*args, **keywords).arguments
        return sk.gradient(lambda value: total(value, given))(given[name])

    body.__signature__ = signature.replace(return_annotation=signature.empty)
    return sk.function(body)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("name", FORMULAS)
def test_no_nan_in_value_or_gradient(name, dtype):
    random, formula = np.random.default_rng(2), FORMULAS[name]
    given = arguments(formula, lambda shape: random.choice(EDGES, shape).astype(dtype), 3000)
    assert not any(np.isnan(each).any() for each in parts(formula(**given, backend="numpy")))
    for key, hint, *_ in formula.evaluator.function.parameters:
        is_real = (
            hint.type.kind == "float"
            and not hint.type.is_matrix
            and hint.family not in ("matrix", "rows")
        )
        if is_real:
            slopes = total_slope(formula, key)(**given, backend="numpy")
            bad = np.isnan(slopes).reshape(3000, -1).any(axis=1)
            assert not bad.any(), (key, {k: v[bad][0].tolist() for k, v in given.items()})


@pytest.mark.parametrize("name", FORMULAS)
def test_it_has_a_docstring_and_pickles(name):
    assert FORMULAS[name].__doc__
    assert pickle.loads(pickle.dumps(FORMULAS[name])) is FORMULAS[name]
