"""Every public function at 1, a thousand and a million float32 elements.

Set SWEEP to a list of names for just those, with a line for each.
"""

import os
from statistics import geometric_mean, median

import jax
import numpy as np
from scipy.spatial.transform import Rotation

import sdfkit as sk
from sdfkit.backends.arguments import read_argument
from sdfkit.lang.hints import Family

from . import under_jax
from .timing import compare, duration, row, side_by_side

COUNT = 10**6


def arguments(formula):
    """Arrays by name, and which of them are batches. Of a shape's arguments only the point is."""
    random, given, varying = np.random.default_rng(0), {}, []
    for index, (name, hint, *_) in enumerate(formula.evaluator.function.parameters):
        is_setting = (
            hint.family == Family.ROWS
            or hint.minimum
            or (index and formula.__name__.startswith("sd_"))
        )
        shape = {Family.VECTOR: (3,), Family.MATRIX: (3, 3)}.get(hint.family, hint.type.shape)
        leading = (6,) if hint.family == Family.ROWS else () if is_setting else (COUNT,)
        values = np.asarray(
            random.uniform(0.05 if hint.minimum == 0 else -0.7, 0.7, leading + shape)
        )
        if hint.type.kind in ("int", "uint"):
            values = np.full_like(values, 5) if is_setting else abs(values) * 1e6
        given[name] = values.astype(hint.type.dtype(np.dtype(np.float32)))
        varying.append(not is_setting)
    return given, varying


def measure(formula):
    """Seconds for 1 and for 1,000 elements; and for a million: ours, JAX's and NumPy's."""
    function = formula.evaluator.function
    given, varying = arguments(formula)
    types = tuple(read_argument("", p.name, p.hint, given[p.name])[1] for p in function.parameters)
    peer = under_jax.jit(function.trace_exactly(types), varying)
    on_device = [jax.device_put(each) for each in given.values()]

    def call(part, convert=np.asarray, **options):
        values = [
            convert(a[part] if varies else a)
            for a, varies in zip(given.values(), varying, strict=True)
        ]
        positional = [
            v for v, p in zip(values, function.parameters, strict=True) if not p.is_keyword
        ]
        named = {
            p.name: v for v, p in zip(values, function.parameters, strict=True) if p.is_keyword
        }
        return lambda: formula(*positional, **named, **options)

    whole = slice(None)
    works = (
        call(whole),
        lambda: jax.block_until_ready(peer(*on_device)),
        call(whole, backend="numpy"),
    )
    large = side_by_side(*works, rounds=4, span=0.02, patience=0.02)
    small = side_by_side(
        call(0, lambda a: a.tolist()), call(slice(1000)), rounds=3, span=0.003, patience=0.02
    )
    return *small, *large


def _takes_numbers(thing):
    return hasattr(thing, "evaluator") and thing not in (sk.Texture, sk.dfdx, sk.dfdy, sk.fwidth)


def run():
    chosen = os.environ.get("SWEEP", "").split()
    names = chosen or [name for name in sk.__all__ if _takes_numbers(getattr(sk, name))]
    times = {name: measure(getattr(sk, name)) for name in names}
    by_ratio = sorted(times, key=lambda name: times[name][3] / times[name][2])
    for name in chosen or [
        name for i, name in enumerate(by_ratio) if i < 3 or times[name][3] < 0.9 * times[name][2]
    ]:
        compare(f"{name}, 10^6", times[name][2], "jax", times[name][3], 0.9)
    ours, with_jax, numpy = (geometric_mean(each[i] for each in times.values()) for i in (2, 3, 4))
    compare(f"{len(times)} functions, 10^6, geometric mean", ours, "jax", with_jax)
    compare(f"{len(times)} functions, 10^6, geometric mean", ours, "numpy", numpy, 5)
    for column, size in enumerate(("1 element", "10^3 elements")):
        worst = max(times, key=lambda name: times[name][column])
        usual = duration(median(each[column] for each in times.values()))
        row(f"{size}: median; slowest", f"{usual}; {worst} {duration(times[worst][column])}")

    random = np.random.default_rng(0)
    quaternions, vectors = random.normal(size=(COUNT, 4)), random.normal(size=(COUNT, 3))
    turns = Rotation.from_quat(quaternions)
    np.testing.assert_allclose(
        sk.quat_rotate(quaternions, vectors), turns.apply(vectors), atol=1e-12
    )
    ours, theirs = side_by_side(
        lambda: sk.quat_rotate(quaternions, vectors), lambda: turns.apply(vectors)
    )
    compare("10^6 rotations of 10^6 vectors, float64", ours, "scipy", theirs, 5)
