"""What formulas take and give: shapes, precisions and layouts, memory, threads and processes."""

import gc
import multiprocessing
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import WITHOUT_GL, assert_close, python, uniform

import sdfkit as sk

POINTS = uniform(-2, 2, 6, 35, 3)
READ_ONLY = POINTS.copy()
READ_ONLY.flags.writeable = False


@pytest.mark.parametrize(
    "points",
    [
        POINTS,
        POINTS[0, 0],
        POINTS[:1, :1],
        POINTS.tolist(),
        POINTS[::2, ::-3],
        np.asfortranarray(POINTS),
        READ_ONLY,
        (POINTS * 3).astype(int),
        POINTS.astype(">f8"),
        np.empty((0, 3)),
        np.empty((4, 0, 3)),
        np.broadcast_to(POINTS[0, 0], (40, 3)),
    ],
)
def test_any_layout_of_points(backend, points):
    before = np.array(points)
    result = sk.sphere(1)(points, backend=backend)
    assert np.shape(result) == before.shape[:-1]
    assert_close(result, np.linalg.norm(before, axis=-1) - 1, 1e-6 if backend == "gl" else 1e-14)
    np.testing.assert_array_equal(points, before)


def test_an_empty_list_is_no_points():
    assert sk.sphere(1)([]).shape == (0,)


def test_numbers_give_a_float(backend):
    for _ in range(3):  # later calls take a shortcut
        assert type(sk.lerp(0, 2, 1, backend=backend)) is float
        assert type(sk.sphere(1)([1, 2, 2], backend=backend)) is float
        assert type(sk.length(np.array([3.0, 4.0]), backend=backend)) is float


def test_the_shortcut_refuses_what_the_long_way_does():
    for _ in range(3):
        assert sk.sd_circle((3, 4), 1) == 4
    with pytest.raises(ValueError, match="radius must be 0 or more"):
        sk.sd_circle((3, 4), -1)
    with pytest.raises(ValueError, match="p must have 2 components"):
        sk.sd_circle((3, 4, 5), 1)
    with pytest.raises(TypeError, match="missing a required argument: 'radius'"):
        sk.sd_circle((3, 4))
    with pytest.raises(TypeError, match="radius must hold real numbers, got '1'"):
        sk.sd_circle((3, 4), "1")
    assert sk.sd_circle([(3, 4), (0, 1)], 1).tolist() == [4, 0]


@pytest.mark.parametrize(
    ("a", "b", "dtype"),
    [
        (np.float32([[1, 2]] * 2), (1, 2), np.float32),
        (np.float32([[1, 2]] * 2), np.array([1.0, 2]), np.float32),
        (np.float32([[1, 2]] * 2), np.ones((2, 2)), np.float64),
        (np.int32([[1, 2]] * 2), (1, 2), np.float64),
        ([[1, 2]] * 2, (1, 2), np.float64),
    ],
)
def test_precision(backend, a, b, dtype):
    assert sk.dot(a, b, backend=backend).dtype == dtype


@pytest.mark.parametrize(
    "shapes",
    [
        [(3,), (3,), (3,)],
        [(3,), (3,), (5, 1)],
        [(5, 3), (), (5, 1)],
        [(4, 1, 7), (5, 1), (7,)],
        [(1,), (2,), (1, 1)],
        [(70_000, 1), (1, 5), ()],
        [(2, 1, 40_000), (3, 1), ()],
        [(0, 3), (3,), ()],
    ],
)
def test_elementwise_functions_broadcast_as_numpy_does(backend, shapes):
    a, b, t = (uniform(-1, 1, *shape, seed=seed) for seed, shape in enumerate(shapes))
    result = sk.lerp(a, b, t, backend=backend)
    assert result.shape == np.broadcast_shapes(*shapes)
    assert_close(result, a + (b - a) * t, 1e-6)


def test_errors_name_the_argument():
    with pytest.raises(ValueError, match=r"do not broadcast: a \(5,\), b \(6,\)"):
        sk.lerp(np.ones(5), np.ones(6), 0)
    with pytest.raises(ValueError, match="a has 2, b has 3"):
        sk.dot((1, 2), (1, 2, 3))
    with pytest.raises(TypeError, match="v must hold real numbers"):
        sk.length(np.ones(3, complex))
    with pytest.raises(ValueError, match="backend must be"):
        sk.length((1, 2), backend="cuda")


def test_numpy_and_native_arithmetic_agree_to_the_bit():
    shape = sk.union(sk.box(0.5).rotate(1, (1, 2, 3)), sk.torus(1, 0.2), k=0.3)
    for points in (POINTS, POINTS.astype(np.float32)):
        np.testing.assert_array_equal(
            shape(points, backend="numpy"), shape(points, backend="native")
        )


@pytest.mark.parametrize("backend", ["numpy", "native"])
def test_work_space_does_not_grow_with_the_input(backend):
    points = np.broadcast_to(np.int16([1, 2, 2]), (10**7, 3))  # each block must be converted
    tracemalloc.start()
    result = sk.sphere(1)(points, backend=backend)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (result == 2).all()
    assert peak - result.nbytes < 64e6


def test_threads_share_a_formula(backend):
    shape, points = sk.sphere(sk.Param("r", 1)), uniform(-1, 1, 200_000, 3)
    with ThreadPoolExecutor(4) as pool:
        results = list(
            pool.map(lambda r: shape(points, params={"r": r}, backend=backend), range(8))
        )
    for radius, result in enumerate(results):
        assert_close(result, np.linalg.norm(points, axis=1) - radius, 1e-6)


def _work(shape):
    return float(shape(np.zeros((10**6, 3)), backend="native").max()), sk.render(
        shape, size=(8, 8)
    ).size


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_worker_processes(method):
    assert _work(sk.sphere(1)) == (-1, (8, 8))  # the threads and the GL context now exist
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply_async(_work, [sk.sphere(2)]).get(60) == (-2, (8, 8))


def test_compiled_code_does_not_pile_up(use_tier):
    from sdfkit.jit.llvm import Library

    use_tier("compiled")

    def libraries_after(radii):
        for radius in radii:
            sk.sphere(radius)(POINTS, backend="native")
        gc.collect()
        return sum(type(each) is Library for each in gc.get_objects())

    assert libraries_after(range(70)) == libraries_after(range(70, 100))


def test_small_work_loads_numpy_only():
    code = "import sys, sdfkit; sdfkit.sphere(1)((1, 2, 3)); print(*sys.modules)"
    loaded = set(python("-c", code).stdout.split())
    assert loaded & {"numpy", "llvmlite", "numba", "moderngl", "glfw", "PIL", "rich"} == {"numpy"}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack GL and a display")
def test_missing_gl_is_one_line_of_advice():
    code = "import sdfkit as sk\ntry: sk.sin(1, backend='gl')\nexcept sk.GLError as e: print(e)"
    [line] = python("-c", code, env=WITHOUT_GL).stdout.splitlines()
    assert "apt install libegl1" in line
