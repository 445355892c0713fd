"""Game math, against closed forms and SciPy."""

import math

import numpy as np
import pytest
from helpers import assert_close, run, uniform
from scipy.spatial.transform import Rotation, Slerp

import sdfkit as sk

RED, GREEN = (1, 0, 0), (0, 1, 0)
QUARTER = math.pi / 2
A, B = uniform(-2, 2, 40, 3), uniform(-2, 2, 40, 3, seed=1)
Q, R = uniform(-1, 1, 40, 4, seed=2), uniform(-1, 1, 40, 4, seed=3)
T = uniform(0, 1, 40, seed=4)


@pytest.mark.parametrize(
    ("name", "arguments", "answer"),
    [
        ("lerp", (2, 4, 1.5), 5),
        ("lerp_clamped", (2, 4, 1.5), 4),
        ("lerp", (RED, GREEN, [[0], [0.5], [1]]), [RED, (0.5, 0.5, 0), GREEN]),
        ("inverse_lerp", (2, 2, 7), 0),
        ("inverse_lerp_clamped", (0.3, 0.6, [0.2, 0.45, 0.9]), [0, 0.5, 1]),
        ("remap_clamped", (20, 50, RED, GREEN, 35), (0.5, 0.5, 0)),
        ("remap", (3, 3, 10, 20, 3), 10),
        ("remap", (0, 1, 10, 20, 2), 30),
        ("remap_clamped", (50, 20, 0, 1, 10), 1),
        ("smoothstep", (2, 2, [1.9, 2, 2.1]), [0, 1, 1]),
        ("smoothstep", (1, 0, [-1, 0.25, 2]), [1, 0.84375, 0]),
        ("lerp_angle", (0.1, math.tau - 0.3, 0.5), -0.1),
        ("wrap_angle", (7,), 7 - math.tau),
        ("smooth_min", (1, 1.5, 1), 0.9375),
        ("smooth_min", (1, 1, 0), 1),
        ("smooth_max", (1, 1.5, 1), 1.5625),
        ("project", ((3, 4), (2, 0)), (3, 0)),
        ("project", ((3, 4), (0, 0)), (0, 0)),
        ("reject", ((3, 4), (2, 0)), (0, 4)),
        ("reject", ((3, 4), (0, 0)), (3, 4)),
        ("scalar_projection", ((3, 4), (-2, 0)), -3),
        ("scalar_projection", ((3, 4), (0, 0)), 0),
        ("normalize", ((0, 0),), (0, 0)),
        ("normalize", ((3e9, 4e9),), (0.6, 0.8)),
        ("angle_between", ((1, 0), (0, 0)), 0),
        ("angle_between", ((1, 2, 3), (-2, -4, -6)), math.pi),
        ("rotate_2d", ((1, 0), QUARTER), (0, 1)),
        ("quat_from_axis_angle", ((0, 0, 0), 1), (0, 0, 0, 1)),
        ("slerp", ((0, 0, 0, 1), (0, 0, 0, -1), 0.5), (0, 0, 0, 1)),
        ("slerp", ((0, 0, 0, 0), (0, 0, 0, 0), 0.5), (0, 0, 0, 1)),
        ("srgb_to_linear", ([0, 0.5, 1],), [0, 0.21404114048223255, 1]),
        ("linear_to_srgb", ([0, 0.21404114048223255, 1],), [0, 0.5, 1]),
    ],
)
def test_known_answers(backend, name, arguments, answer):
    result = getattr(sk, name)(*arguments, backend=backend)
    assert np.shape(result) == np.shape(answer)
    assert_close(result, answer, backend or "scalar")


def test_lerp_is_exact_at_both_ends(route):
    result = run(route, sk.lerp, [1e8, 1e8], [0.1, 0.1], [0.0, 1.0])
    precision = np.float32 if route in ("numpy32", "native32", "gl") else np.float64
    assert result.tolist() == [1e8, float(precision(0.1))]


def test_small_angles_keep_their_digits():
    assert sk.angle_between((1, 0), (1, 1e-9)) == pytest.approx(1e-9, rel=1e-12)


def test_vector_products(route):
    assert_close(run(route, sk.dot, A, B), (A * B).sum(axis=1), route)
    assert_close(run(route, sk.cross, A, B), np.cross(A, B), route)
    assert_close(run(route, sk.distance, A, B), np.linalg.norm(A - B, axis=1), route)
    sines = np.linalg.norm(np.cross(A, B), axis=1)
    assert_close(run(route, sk.angle_between, A, B), np.arctan2(sines, (A * B).sum(axis=1)), route)


def matrices(quaternions):
    return Rotation.from_quat(quaternions).as_matrix()


def test_quaternions_match_scipy(route):
    q, r = Rotation.from_quat(Q), Rotation.from_quat(R)
    turn = Rotation.from_rotvec(A / np.linalg.norm(A, axis=1, keepdims=True) * T[:, None] * 4)
    between = [
        Slerp([0, 1], Rotation.from_quat([a, b]))(t).as_matrix()
        for a, b, t in zip(Q, R, T, strict=True)
    ]
    assert_close(run(route, sk.quat_rotate, Q, A), q.apply(A), route)
    assert_close(run(route, sk.quat_to_matrix, Q), q.as_matrix(), route)
    assert_close(matrices(run(route, sk.quat_multiply, Q, R)), (q * r).as_matrix(), route)
    assert_close(matrices(run(route, sk.quat_inverse, Q)), q.inv().as_matrix(), route)
    assert_close(run(route, sk.quat_from_axis_angle, A, T * 4), turn.as_quat(), route)
    assert_close(matrices(run(route, sk.slerp, Q, R, T)), between, route)


def test_frame_known_answers(backend):
    turned = sk.Frame(rotation=sk.quat_from_axis_angle((0, 1, 0), QUARTER))
    assert_close(turned.inverse_transform_direction((1, 2, 3), backend=backend), (-3, 2, 1), 1e-6)
    flat = sk.Frame(position=(1, 1), rotation=QUARTER, scale=2)
    assert_close(flat.transform_point((1, 0), backend=backend), (1, 3), 1e-6)
    assert_close(flat.transform_direction((1, 0), backend=backend), (0, 1), 1e-6)
    assert (turned.dim, flat.dim, sk.Frame(dim=2).dim, sk.Frame(rotation=1).dim) == (3, 2, 2, 2)


@pytest.mark.parametrize("dim", [2, 3])
def test_batches_of_frames_match_their_matrices(dim):
    parent = sk.Frame(position=A[:, :dim], rotation=Q if dim == 3 else Q[:, 0], scale=T + 0.5)
    child = sk.Frame(position=B[0, :dim], rotation=R[0] if dim == 3 else 2, scale=-3)
    points = B[:, :dim]
    moved = parent.transform_point(points)
    assert_close(moved, np.einsum("nij,nj->ni", parent.matrix, np.c_[points, T * 0 + 1])[:, :dim])
    assert_close(parent.inverse_transform_point(moved), points)
    assert_close(parent.inverse().matrix, np.linalg.inv(parent.matrix))
    assert_close((parent @ child).matrix, parent.matrix @ child.matrix)
    assert child.transform_point(points.astype(np.float32)).dtype == np.float32


def test_a_frame_works_inside_a_formula(backend):
    @sk.function
    def orbit(p: sk.Vec2, angle: sk.Float) -> sk.Vec2:
        return (
            (sk.Frame(position=(1, 0), rotation=angle) @ sk.Frame(position=p))
            .inverse()
            .transform_point((1, 0))
        )

    assert_close(orbit((2, 3), 1, backend=backend), (-2, -3), 1e-6)


def test_frame_errors():
    with pytest.raises(ValueError, match=r"rotation \(a quaternion\) must have 4"):
        sk.Frame(position=(1, 2, 3), rotation=0.5)
    with pytest.raises(ValueError, match="position must have 2 components"):
        sk.Frame(position=(1, 2, 3), dim=2)
    with pytest.raises(ValueError, match="p has 2"):
        sk.Frame().transform_point((1, 2))
    with pytest.raises(ValueError, match="needs a 3D child"):
        sk.Frame() @ sk.Frame(dim=2)


@pytest.mark.parametrize("inverse", ["", "inverse_"])
@pytest.mark.parametrize("what", ["point", "direction", "normal"])
def test_a_frame_is_blamed_for_a_misspelt_keyword(inverse, what):
    name = f"{inverse}transform_{what}"
    transform = getattr(sk.Frame(position=(1, 2, 3)), name)
    with pytest.raises(TypeError, match=rf"Frame\.{name}\(\).*'bakend'"):
        transform((1, 0, 0), bakend="numpy")
    with pytest.raises(ValueError, match="backend must be"):
        transform((1, 0, 0), backend="nmupy")
    with pytest.raises(ValueError, match="no Param named 'size'"):
        transform((1, 0, 0), params={"size": 1})
