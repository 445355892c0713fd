"""What kernels take and keep: records, enums, named tuples, stack arrays and compiled formulas."""

import threading
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pytest
from helpers import assert_close, python, uniform

import sdfkit as sk
from sdfkit import kernels as k
from sdfkit.kernels import Float32, Int32, Record, Rows, UInt8, UInt32, Vec, helper, kernel
from sdfkit.lang.types import FLOAT


class Motion(IntEnum):
    STATIC = 0
    KINEMATIC = 1
    DYNAMIC = 2


class Sample(Record):
    flag: UInt8
    position: Vec
    motion: Int32
    weight: Float32
    index: UInt32
    is_awake: bool
    total: float


class Step(NamedTuple):
    seconds: float
    motion: int
    samples: Rows[Sample]


class Span(NamedTuple):
    first: int
    end: int


@kernel
def _sum_fields(samples: Rows[Sample]) -> None:
    for sample in samples:
        sample.total = (
            sample.flag + sample.position[2] + sample.motion + sample.weight + sample.index
        )
        sample.is_awake, sample.position = not sample.is_awake, -sample.position


@pytest.mark.parametrize("offset", [0, 8])
def test_numpy_and_kernels_agree_on_a_records_layout(offset):
    dtype = k.dtype_of(Sample)
    samples = np.ndarray(3, dtype, np.zeros(4 * dtype.itemsize, np.uint8), offset)
    samples["flag"], samples["position"], samples["motion"] = 200, (1, 2, 3, 0), (-1, -2, -3)
    samples["weight"], samples["index"] = 0.5, 2**31
    _sum_fields(samples)
    assert samples["total"].tolist() == [2**31 + 203.5 - n for n in (1, 2, 3)]
    assert samples["is_awake"].all()
    assert (samples["position"] == (-1, -2, -3, 0)).all()


@helper
def _is_moving(motion: int) -> bool:
    return motion != Motion.STATIC


@kernel
def _promote(step: Step, span: Span, wanted: int, counts: Rows[int]) -> float:
    for index in range(span.first, span.end):
        sample = step.samples[index]
        counts[Motion.KINEMATIC.value] += sample.motion >= Motion.KINEMATIC
        if sample.motion == wanted and _is_moving(sample.motion) and _is_moving(Motion.DYNAMIC):
            sample.motion = Motion.DYNAMIC
        elif sample.motion == Motion.DYNAMIC:
            sample.motion = step.motion if index else Motion.KINEMATIC
    return step.seconds * 2


def test_enums_and_named_tuples():
    samples, counts = k.allocate(Sample, 5), np.zeros(3, int)
    samples["motion"] = [2, 0, 1, 2, 1]
    assert _promote(Step(0.25, Motion.STATIC, samples), Span(0, 4), Motion.KINEMATIC, counts) == 0.5
    assert samples["motion"].tolist() == [1, 0, 2, 0, 1]
    assert counts.tolist() == [0, 3, 0]


@pytest.mark.parametrize(
    "change",
    [
        lambda step, span, counts: (step, span, 1),
        lambda step, span, counts: (step, (0, 0, 0), 1, counts),
        lambda step, span, counts: (step, [0, 0], 1, counts),
        lambda step, span, counts: (step, span, None, counts),
        lambda step, span, counts: (step, span, 1, [0, 0, 0]),
        lambda step, span, counts: (step, span, 1, counts.astype(np.int32)),
        lambda step, span, counts: (step, span, 1, np.array(0)),
        lambda step, span, counts: (step._replace(samples=counts), span, 1, counts),
    ],
)
def test_arguments_of_another_form_are_refused(change):
    with pytest.raises(TypeError, match="do not fit the kernel _promote"):
        _promote(*change(Step(0.25, 0, k.allocate(Sample, 1)), Span(0, 0), np.zeros(3, int)))


@k.subroutine
def _steps(count: int, stride: int) -> int:
    return len(range(0, count, stride))


@helper
def _even_steps(count: int) -> int:
    return _steps(count, 2)


@kernel
def _count_steps(count: int, stride: int) -> tuple[int, int]:
    return _even_steps(count), _steps(count, stride)


def test_a_subroutine_gives_its_result_or_its_failure():
    assert _count_steps(10, 3) == (5, 4)
    with pytest.raises(RuntimeError, match="_count_steps has failed"):
        _count_steps(10, 0)


@kernel
def _through_the_stack(numbers: Rows[float]) -> float:
    vectors, floats, order = k.stack_vecs(5), k.stack_floats(5), k.stack_ints(5)
    for index in range(len(order)):
        vectors[index], floats[index], order[index] = k.splat(numbers[index]), index, 4 - index
    for index in range(len(order)):
        numbers[index] = vectors[order[index]][1] + floats[index]
    return 1 / floats[0]


def test_stack_arrays_and_division_by_zero():
    numbers = uniform(0, 1, 5)
    expected = numbers[::-1] + np.arange(5)
    assert _through_the_stack(numbers) == np.inf
    assert_close(numbers, expected)


@kernel
def _call_twice(handle: int, count: int, x: Rows[float], y: Rows[float], again: Rows[int]) -> None:
    k.call_formula(handle, count, (x, y))
    k.call_formula(handle, count, again)


@pytest.mark.parametrize("count", [0, 1, 37])
def test_a_kernel_calls_a_formula(count):
    gain = sk.Param("gain", 1.0)
    routine = sk.function(lambda x: sk.sin(x) * gain).evaluator.function.trace((FLOAT,))
    handle = k.FormulaHandle(k.CompiledFormula(routine), {"gain": np.array(3.0)})
    x, y, z = uniform(-1, 1, 40), np.zeros(40), np.zeros(40)
    _call_twice(handle.address, count, x, y, np.array([y.ctypes.data, z.ctypes.data]))
    assert_close(z[:count], 3 * np.sin(3 * np.sin(x[:count])))
    assert not z[count:].any()


@kernel
def _count_up(counter: Rows[int], ones: Rows[int], turns: int) -> None:
    for _ in range(turns):
        counter[0] += ones[counter[0] & 1]


def test_python_runs_beside_a_kernel():
    counter, ones, turns, seen = np.zeros(1, int), np.ones(2, int), 10**8, set()
    _count_up(counter, ones, 0)
    (thread := threading.Thread(target=_count_up, args=(counter, ones, turns))).start()
    while thread.is_alive():
        seen.add(0 < counter[0] < turns)
    assert True in seen


def test_compiling_a_formula_does_not_load_numba():
    code = "import sys, sdfkit; sdfkit.sin(1, backend='native'); print(*sys.modules)"
    assert {"llvmlite", "numba"} & set(python("-c", code).stdout.split()) == {"llvmlite"}
