"""Each operation on `Vec`, `Mat` and their wide forms, against NumPy."""

import numpy as np
import pytest
from helpers import assert_close, uniform

from sdfkit import kernels as k
from sdfkit.kernels import WIDTH, Float32, Int32, Mat, Record, Rows, UInt32, Vec, WideVec, kernel

A, B = uniform(-2, 2, 2, 3)
M, N = uniform(-2, 2, 2, 3, 3, seed=1)


class Particle(Record):
    position: Vec
    axes: Mat
    mass: float
    radius: Float32
    partner: Int32


class Pack(Record):
    vectors: WideVec
    numbers: k.Wide
    indices: k.Lanes


@kernel
def _vector_operations(given: Rows[Vec], vectors: Rows[Vec], numbers: Rows[float]) -> None:
    a, b = given[0], given[1]
    m, n = k.mat(given[2], given[3], given[4]), k.mat(given[5], given[6], given[7])
    changed = a
    changed += b
    changed *= b
    changed -= a
    changed *= 3
    changed /= 4
    results = (
        *(a + b, a - b, a * b, a * 3, a / 4, -a, abs(a), changed, k.cross(a, b), k.floor(a)),
        *(k.minimum(a, b), k.maximum(a, b), k.splat(2), k.axis(1), k.vec(1, 2.5, 3)),
        *(m @ a, a @ m, (m @ n)[0], (m @ n)[1], k.transpose(m)[2], k.cross(a / 3, a / 3)),
    )
    for index, result in enumerate(results):
        vectors[index] = result
    numbers[0], numbers[1], numbers[2] = k.dot(a, b), k.length(a), a[len(numbers) - 4]
    numbers[3], numbers[4] = k.all_less_equal(a, a), k.all_less_equal(a, a - k.axis(2))


def test_vectors_and_matrices():
    expected = [
        *(A + B, A - B, A * B, A * 3, A / 4, -A, abs(A), ((A + B) * B - A) * 0.75, np.cross(A, B)),
        *(np.floor(A), np.minimum(A, B), np.maximum(A, B), (2, 2, 2), (0, 1, 0), (1, 2.5, 3)),
        *(M @ A, A @ M, (M @ N)[:, 0], (M @ N)[:, 1], M[2], (0, 0, 0)),
    ]
    vectors, numbers = k.allocate(Vec, len(expected)), np.zeros(5)
    _vector_operations(k.as_vecs([A, B, *M.T, *N.T]), vectors, numbers)
    assert_close(k.as_floats(vectors), k.padded(expected))
    assert not k.as_floats(vectors)[-1].any()
    assert_close(numbers, [A @ B, np.linalg.norm(A), A[1], True, False])


@kernel
def _wide_operations(rows: Rows[Particle], indices: Rows[UInt32], packs: Rows[Pack]) -> None:
    lanes = k.lanes_at(indices, 1)
    bundle = rows[lanes]
    v, x, y = bundle.position, bundle.mass, bundle.radius
    w = k.broadcast(rows[0].position)
    for index, vector in enumerate(
        (v + w, v - w, v * x, v * 2, -v, k.cross(v, w), bundle.axes @ v)
    ):
        packs[index].vectors = vector
    numbers = (
        *(x + y, x - 1, 2 * x, x / y, -x, min(x, y), max(x, 1.5), k.sqrt(x), k.dot(v, w)),
        *(k.length(v), v[1], k.where(x < y, x, y), k.where((x > 1.2) & (y > 1.2), 1, x)),
        k.where((x < 1.2) | (y < 1.2), 1, 0),
    )
    for index, number in enumerate(numbers):
        packs[index].numbers = number
    packs[0].indices, packs[1].indices = bundle.partner, k.lane_range(3, 8)
    indices[0], indices[1] = k.bitmask(x < y), k.differing_lanes(lanes, k.lane_range(0, 8))
    indices[2], indices[3], indices[4] = k.lowest_bit(40), lanes[5], x[2] * 1000


def particles(count):
    rows = k.allocate(Particle, count)
    rows["position"] = k.padded(uniform(-2, 2, count, 3))
    rows["axes"] = k.padded(uniform(-2, 2, count, 3, 3, seed=1))
    rows["mass"], rows["radius"] = uniform(1, 2, 2, count, seed=2)
    rows["partner"] = np.arange(count)[::-1]
    return rows


def test_wide_arithmetic():
    rows, chosen = particles(20), np.array([7, 1, 19, 3, 3, 12, 0, 5])
    indices, packs = np.array([0, *chosen], np.uint32), k.allocate(Pack, 14)
    _wide_operations(rows, indices, packs)
    v, x, y = rows["position"][chosen, :3], rows["mass"][chosen], rows["radius"][chosen]
    w, turned = rows["position"][0, :3], np.einsum("nji,nj->ni", rows["axes"][chosen, :, :3], v)
    vectors = [v + w, v - w, v * x[:, None], v * 2, -v, np.cross(v, w), turned]
    assert_close(packs["vectors"][:7].transpose(0, 2, 1), vectors)
    numbers = [
        *(x + y, x - 1, 2 * x, x / y, -x, np.minimum(x, y), np.maximum(x, 1.5), np.sqrt(x), v @ w),
        *(np.linalg.norm(v, axis=1), v[:, 1], np.minimum(x, y)),
        *(np.where((x > 1.2) & (y > 1.2), 1, x), (x < 1.2) | (y < 1.2)),
    ]
    assert_close(packs["numbers"], numbers)
    assert packs["indices"][:2].tolist() == [list(19 - chosen), [3, 4, 5, 6, 7, 7, 7, 7]]
    bits = 1 << np.arange(WIDTH)
    masks = [bits @ (x < y), bits @ (chosen != np.arange(WIDTH))]
    assert indices[:5].tolist() == [*masks, 3, chosen[5], int(x[2] * 1000)]


@kernel
def _exchange(
    rows: Rows[Particle], indices: Rows[UInt32], vectors: Rows[Vec], numbers: Rows[float]
) -> None:
    lanes = k.lanes_at(indices, 0)
    bundle = rows[lanes]
    bundle.position, vectors[lanes] = vectors[lanes], bundle.position
    bundle.mass, numbers[lanes] = numbers[lanes], bundle.mass


def test_scattering_writes_only_the_chosen_rows():
    rows, chosen = particles(20), np.array([7, 1, 19, 3, 4, 12, 0, 5], np.uint32)
    vectors, numbers = k.as_vecs(uniform(5, 6, 20, 3)), uniform(7, 8, 20)
    expected, plain_vectors, plain_numbers = (
        rows.copy(),
        k.as_floats(vectors).copy(),
        numbers.copy(),
    )
    for field, plain in (("position", plain_vectors), ("mass", plain_numbers)):
        expected[field][chosen], plain[chosen] = plain[chosen], expected[field][chosen]
    _exchange(rows, chosen, vectors, numbers)
    assert (rows == expected).all()
    assert (k.as_floats(vectors) == plain_vectors).all()
    assert (numbers == plain_numbers).all()


def test_scattering_to_a_narrow_field_is_refused():
    @kernel
    def grow(rows: Rows[Particle]) -> None:
        bundle = rows[k.lane_range(0, 8)]
        bundle.radius = bundle.radius * 2

    with pytest.raises(TypeError, match="only floats and Vecs"):
        grow(particles(8))


def test_python_cannot_call_an_instruction():
    with pytest.raises(TypeError, match="dot exists only in kernels"):
        k.dot(A, B)
