"""Motion, curves, projection, colour, noise and curved space, against independent answers."""

import colorsys
import math

import numpy as np
import pytest
from helpers import assert_close, differences, run, uniform
from numpy.linalg import norm
from scipy.integrate import solve_ivp
from scipy.interpolate import BPoly, CubicHermiteSpline
from scipy.spatial.transform import Rotation

import sdfkit as sk

QUARTER = math.pi / 2
A, B, C, D = uniform(-1, 1, 4, 40, 3)
T = uniform(0, 1, 40, seed=1)
Q = uniform(-1, 1, 40, 4, seed=2)
X, Y, Z = np.eye(3)


@pytest.mark.parametrize(
    ("name", "arguments", "answer"),
    [
        ("exp_lerp", (2, 32, [0, 0.25, 1]), [2, 4, 32]),
        ("exp_lerp", (-1, -9, 0.5), -3),
        ("exp_lerp", (0, 8, 0.5), 4),
        ("inverse_exp_lerp", (2, 32, 8), 0.5),
        ("smootherstep", (0, 4, [-1, 1, 9]), [0, 0.103515625, 1]),
        ("wrap", (2, 5, [1, 6]), [4, 3]),
        ("ping_pong", ([0.5, 2.5, 4.5, -1], 2), [0.5, 1.5, 0.5, 1]),
        ("ping_pong", (3, 0), 0),
        ("delta_angle", (3, -3), math.tau - 6),
        ("damp", (8, 0, 0.5, 1), 2),
        ("damp", (8, 1, 0, 0), 1),
        ("damp_angle", (3, -3, 1, 1), math.pi),
        ("move_towards", (1, [5, 1.5, -5], 1), [2, 1.5, 0]),
        ("move_point_towards", ((0, 0), (3, 4), [1, 9]), [(0.6, 0.8), (3, 4)]),
        ("euler_step", (1, 2, 4, 0.5), (2, 4)),
        ("semi_implicit_euler_step", (1, 2, 4, 0.5), (3, 4)),
        ("verlet_step", (2, 1, 4, 0.5), 4),
        ("clamp_length", ((3, 4), [1, 9]), [(0.6, 0.8), (3, 4)]),
        ("reflect", ((1, -1), (0, 5)), (1, 1)),
        ("refract", ((1, -1), (0, 1), 2), (0, 0)),
        ("refract", ((3, -4), (0, 2), 4 / 3), (0.8, -0.6)),
        ("refract", ((3, 4), (0, 1), 4 / 3), (0.8, 0.6)),
        ("signed_angle", ((0, 2), (3, 0)), -QUARTER),
        ("signed_angle_about", ((1, 7, 0), Z, Y), -QUARTER),
        ("project_on_plane", ((1, 2, 3), Y, 5 * Y), (1, 1, 3)),
        ("project_on_line", ((5, 5), (0, 1), (1, 1)), (5, 1)),
        ("project_on_segment", ((5, 5), (0, 1), (1, 1)), (1, 1)),
        ("to_polar", ((0, -2),), (2, -QUARTER)),
        ("to_spherical", (2 * X,), (2, QUARTER, QUARTER)),
        ("inverse", ([[1, 2], [2, 4]],), np.zeros((2, 2))),
        ("coordinates_in_basis", ((3, 1), [[1, 1], [0, 1]]), (2, 1)),
        ("orthonormal_basis", (0 * X,), np.eye(3)),
        ("look_axes", (-Y,), np.c_[X, -Z, Y]),
        ("quat_between", (X, 0 * X), (0, 0, 0, 1)),
        ("chamfer_min", (0.1, 0.2, 0.5), -0.1),
        ("luminance", ((1, 1, 1),), 1),
        ("alpha_blend", ((1, 0, 0, 0.5), (0, 0, 1, 0.5)), (2 / 3, 0, 1 / 3, 0.75)),
        ("cosine_palette", (1 / 3,), (0.25, 1, 0.25)),
        ("spherical_triangle_area", (X, Y, Z), QUARTER),
        ("spherical_distance", (X, -3 * X), math.pi),
        ("spherical_geodesic", (X, 2 * Y, 1 / 3), (0.75**0.5, 0.5, 0)),
        ("hyperbolic_distance", ((0, 0), (0.5, 0)), math.log(3)),
        ("poincare_to_half_plane", ((0, 0),), (0, 1)),
    ],
)
def test_known_answers(backend, name, arguments, answer):
    assert_close(getattr(sk, name)(*arguments, backend=backend), answer, backend or "scalar")


@pytest.mark.parametrize(
    ("curve", "at_a_quarter", "in_out_at_a_quarter"),
    [
        ("quad", 1 / 16, 1 / 8),
        ("cubic", 1 / 64, 1 / 16),
        ("quart", 1 / 256, 1 / 32),
        ("quint", 1 / 1024, 1 / 64),
        ("sine", 1 - math.cos(math.pi / 8), (1 - 0.5**0.5) / 2),
        ("expo", 2**-7.5, 2**-6),
        ("circ", 1 - 15**0.5 / 4, (1 - 0.75**0.5) / 2),
        ("back", -0.0641365625, -0.09968184375),
        ("elastic", -(2**-7.5), 2**-6 * math.cos(math.tau / 0.9)),
        ("bounce", 0.02734375, 0.1171875),
    ],
)
def test_easings(route, curve, at_a_quarter, in_out_at_a_quarter):
    t = [-1.0, 0, 0.25, 0.75, 1, 2]
    start, end, both = (
        run(route, getattr(sk, f"ease_{mode}_{curve}"), t) for mode in ("in", "out", "in_out")
    )
    assert_close([start[2], end[3]], [at_a_quarter, 1 - at_a_quarter], route)
    assert_close(both[2:4], [in_out_at_a_quarter, 1 - in_out_at_a_quarter], route)
    assert all(each[[0, 1, 4, 5]].tolist() == [0, 0, 1, 1] for each in (start, end, both))


def test_damping_does_not_depend_on_the_frame_rate():
    value, motion = 1.0, (1.0, 3.0)
    for _ in range(100):
        value, motion = sk.damp(value, 5, 0.3, 0.01), sk.smooth_damp(*motion, 5, 0.5, 0.01)
    spring = solve_ivp(
        lambda t, y: (y[1], -16 * (y[0] - 5) - 8 * y[1]), (0, 1), (1, 3), rtol=1e-11, atol=1e-11
    )
    assert_close(value, sk.damp(1, 5, 0.3, 1))
    assert_close(motion, spring.y[:, -1], 1e-8)


def test_splines_match_scipy():
    a, b, c, d = A[:4]
    for name, curve, points in (
        ("bezier_quadratic", BPoly(A[:3, None], [0, 1]), (a, b, c)),
        ("bezier_cubic", BPoly(A[:4, None], [0, 1]), (a, b, c, d)),
        (
            "catmull_rom",
            CubicHermiteSpline([0, 1], [b, c], [(c - a) / 2, (d - b) / 2]),
            (a, b, c, d),
        ),
    ):
        assert_close(getattr(sk, name)(*points, T), curve(T))
        assert_close(getattr(sk, f"{name}_tangent")(*points, T), curve(T, 1))


@pytest.mark.parametrize("size", [2, 3, 4])
def test_matrices_match_numpy(size):
    m, v = uniform(-1, 1, 40, size, size) + 2 * np.eye(size), Q[:, :size]
    assert_close(sk.determinant(m), np.linalg.det(m))
    assert_close(sk.inverse(m), np.linalg.inv(m))
    assert_close(sk.coordinates_in_basis(v, m), np.linalg.solve(m, v[..., None])[..., 0])


def test_bases_and_coordinates():
    directions = np.r_[A, np.eye(3), -np.eye(3)]
    unit = directions / norm(directions, axis=1, keepdims=True)
    for basis in (sk.orthonormal_basis(directions), sk.look_axes(-directions)):
        assert_close(basis.swapaxes(1, 2) @ basis, np.broadcast_to(np.eye(3), basis.shape))
        assert_close(np.linalg.det(basis), 1)
        assert_close(basis[..., 2], unit)
    assert_close(sk.from_spherical(sk.to_spherical(directions)), directions)
    assert_close(sk.from_polar(sk.to_polar(A[:, :2])), A[:, :2])


def same_rotations(quaternions, rotation, tolerance=1e-12):
    assert_close(Rotation.from_quat(quaternions).as_matrix(), rotation.as_matrix(), tolerance)


def test_rotation_conversions_match_scipy(route):
    turns = Rotation.from_quat(Q)
    assert_close(run(route, sk.quat_to_euler, Q), turns.as_euler("xyz"), route)
    assert_close(run(route, sk.quat_to_yaw_pitch_roll, Q), turns.as_euler("YXZ"), route)
    same_rotations(run(route, sk.quat_from_euler, A * 3), Rotation.from_euler("xyz", A * 3), route)
    same_rotations(
        run(route, sk.quat_from_yaw_pitch_roll, A * 3), Rotation.from_euler("YXZ", A * 3), route
    )
    half_turns = Rotation.concatenate([turns, Rotation.from_rotvec(np.eye(3) * math.pi)])
    same_rotations(run(route, sk.quat_from_matrix, half_turns.as_matrix()), half_turns, route)
    axis, angle = run(route, sk.quat_to_axis_angle, Q)
    assert_close(axis * angle[:, None], turns.as_rotvec(), route)
    assert_close(
        run(route, sk.quat_angle, Q, Q[::-1]), (turns[::-1] * turns.inv()).magnitude(), route
    )


@pytest.mark.parametrize("pitch", [QUARTER, -QUARTER])
def test_gimbal_lock(pitch):
    locked = Rotation.from_euler("xyz", (0.3, pitch, 0.9))
    angles = sk.quat_to_euler(locked.as_quat())
    assert angles[2] == 0
    same_rotations(sk.quat_from_euler(angles), locked, 1e-7)


def test_quat_between_holds_for_opposite_vectors():
    for target in (B, -A, -2 * A + 1e-9 * B, A):
        assert_close(
            sk.quat_rotate(sk.quat_between(A, target), sk.normalize(A)), sk.normalize(target), 1e-7
        )


def test_normals_stay_at_right_angles_and_outside():
    m = sk.affine_matrix(np.diag([-2, 1, 0.5]) @ Rotation.from_quat(Q[0]).as_matrix(), A[0])
    normal = sk.matrix_transform_normal(m, np.cross(A, B))
    assert_close(sk.dot(normal, sk.matrix_transform_direction(m, A)), 0)
    assert (sk.dot(normal, sk.matrix_transform_direction(m, np.cross(A, B))) > 0).all()
    frame = sk.Frame(position=A[0], rotation=Q[0], scale=-2)
    assert_close(frame.transform_normal(B), sk.matrix_transform_normal(frame.matrix, B))
    assert_close(frame.inverse_transform_normal(frame.transform_normal(B)), sk.normalize(B))


def test_look_at():
    frame = sk.Frame.look_at(A, B)
    assert_close(frame.inverse().matrix, sk.look_at(A, B))
    assert_close(frame.transform_direction(-Z), sk.normalize(B - A))
    assert_close(frame.transform_direction(X)[:, 1], 0)


def test_known_projections(backend):
    lens = sk.perspective(QUARTER, 2, 1, 9)
    seen = sk.world_to_screen(
        [(2, 1, -1), (0, -9, -9), (0, 0, 1)], lens, (200, 100), backend=backend
    )
    assert_close(seen.pixel[:2], [(200, 0), (100, 100)], 1e-5)
    assert_close(seen.depth[:2], [0, 1], 1e-5)
    assert seen.in_front.tolist() == [True, True, False]
    box = sk.orthographic(0, 4, 0, 2, 1, 3, backend=backend)
    assert_close(sk.matrix_transform_point(box, [(0, 0, -1), (4, 2, -3)]), [[-1] * 3, [1] * 3])


@pytest.mark.parametrize(
    "lens", [sk.perspective(1, 1.5, 0.1, 1e6), sk.orthographic(-3, 3, -2, 2, 0.1, 50)]
)
def test_screen_and_back(lens):
    matrix, size = lens @ sk.look_at((3, 4, 5), (0, 0, 0)), (600, 400)
    pixels = sk.world_to_screen(A, matrix, size).pixel
    origin, direction = sk.screen_to_ray(pixels, matrix, size)
    assert_close(direction, sk.normalize(A - origin), 1e-9)
    hit, point = sk.screen_to_plane(pixels, matrix, size, A, Y)
    assert hit.all()
    assert_close(point, A, 1e-9)
    assert not sk.screen_to_plane(pixels, matrix, size, (0, 99, 0), Y).hit.any()


def test_colour_spaces(route):
    colors = np.r_[abs(A), np.eye(3), [(0, 0, 0), (0.5, 0.5, 0.5), (1, 1, 0)]]
    hsv = np.array([colorsys.rgb_to_hsv(*each) for each in colors])
    assert_close(run(route, sk.rgb_to_hsv, colors), hsv, route)
    assert_close(run(route, sk.hsv_to_rgb, hsv), colors, route)
    assert_close(sk.oklab_to_rgb(sk.rgb_to_oklab(colors)), colors)
    red_and_white = run(route, sk.rgb_to_oklab, [(1.0, 0, 0), (1, 1, 1)])
    assert_close(red_and_white, [(0.62796, 0.22486, 0.12585), (1, 0, 0)], 1e-5)


def test_gradients(backend):
    ramp = sk.color_gradient("red", "lime", "white", "blue", positions=(0, 1, 1, 3))
    expected = [(1, 0, 0), (0.5, 0.5, 0), (1, 1, 1), (0.5, 0.5, 1), (0, 0, 1)]
    assert_close(ramp([-1, 0.5, 1, 2, 9], backend=backend), expected, 1e-6)


def test_hashes_match_plain_integers_to_the_bit(route):
    def scramble(x):
        x = (x + 0x9E3779B9) % 2**32
        for shift, factor in ((16, 0x7FEB352D), (15, 0x846CA68B), (16, 1)):
            x = (x ^ x >> shift) * factor % 2**32
        return x

    cells = np.array([(0, 0), (-1, 5), (2**31 - 1, -(2**31))])
    expected = [scramble(scramble(x % 2**32) ^ y % 2**32) for x, y in cells.tolist()]
    assert run(route, sk.hash_2d, cells).tolist() == expected
    assert run(route, sk.hash_to_float, np.uint32([0, 2**32 - 1])).tolist() == [0, 1 - 2**-24]


@pytest.mark.parametrize("dim", [2, 3, 4])
@pytest.mark.parametrize("noise", [sk.value_noise, sk.gradient_noise, sk.fbm])
def test_noise_is_bounded_centred_and_smooth(noise, dim):
    points = uniform(-200, 200, 20_000, dim)
    values = noise(points)
    assert abs(values).max() <= 1
    assert abs(values.mean()) < 0.01 < 0.05 < values.std()
    on_borders = np.round(points[:200] * 2) / 2
    assert_close(sk.gradient(noise)(on_borders), differences(noise, on_borders), 1e-4)


@pytest.mark.parametrize("radius", [1e-6, 0.7, 3])
def test_circles_in_curved_space(radius):
    lengths = sk.circle_circumference(radius, curvature=[-1, 0, 1]) / math.tau
    areas = sk.circle_area(radius, curvature=[-1, 0, 1]) / math.tau
    assert_close(lengths / [math.sinh(radius), radius, math.sin(radius)], 1)
    assert_close(areas, [math.cosh(radius) - 1, radius**2 / 2, 1 - math.cos(radius)])
    assert areas[0] > radius**2 / 2 > areas[2]


def test_triangle_areas_are_their_angles_excess():
    def angles(sides, sign, sine, cosine):
        turns = (np.roll(sides, shift, axis=0) for shift in range(3))
        return sum(
            np.arccos(sign * (cosine(a) - cosine(b) * cosine(c)) / (sine(b) * sine(c)))
            for a, b, c in turns
        )

    sides = np.array([sk.spherical_distance(*pair) for pair in ((A, B), (B, C), (C, A))])
    assert_close(
        sk.spherical_triangle_area(A, B, C), angles(sides, 1, np.sin, np.cos) - math.pi, 1e-9
    )
    a, b, c = (each[:, :2] * 0.7 for each in (A, B, C))
    sides = np.array([sk.hyperbolic_distance(*pair) for pair in ((a, b), (b, c), (c, a))])
    assert_close(
        sk.hyperbolic_triangle_area(a, b, c), math.pi - angles(sides, -1, np.sinh, np.cosh), 1e-9
    )


def test_hyperbolic_models_agree():
    a, b, c = (each[:, :2] * 0.7 for each in (A, B, C))
    length = sk.hyperbolic_distance(a, b)
    u, v = sk.poincare_to_hyperboloid(a), sk.poincare_to_hyperboloid(b)
    assert_close(np.cosh(length), (u * v) @ (-1, -1, 1))
    assert_close(
        sk.hyperbolic_distance(sk.poincare_translate(a, c), sk.poincare_translate(b, c)), length
    )
    between = sk.hyperbolic_geodesic(a, b, T)
    assert_close(sk.hyperbolic_distance(a, between), T * length, 1e-10)
    assert_close(sk.hyperbolic_distance(between, b), (1 - T) * length, 1e-10)
    start, middle, end = map(sk.poincare_to_klein, (a, between, b))
    assert_close(sk.cross_2d(middle - start, end - start), 0)
    assert_close([sk.klein_to_poincare(start), sk.hyperboloid_to_poincare(u)], [a, a])
    assert_close(sk.half_plane_to_poincare(sk.poincare_to_half_plane(a)), a)


@pytest.mark.parametrize(("p", "q"), [(7, 3), (4, 5), (5, 4)])
def test_hyperbolic_tiling(p, q):
    inradius = math.acosh(math.cos(math.pi / q) / math.sin(math.pi / p))
    centres = [(math.tanh(n * inradius), 0) for n in (0, 1)]
    tiles = sk.hyperbolic_tiling(centres, p, q)
    assert tiles.crossings.tolist() == [0, 1]
    assert_close(tiles.point, 0)
    assert_close(tiles.edge_distance, inradius)
    reach = math.acosh(1 / (math.tan(math.pi / p) * math.tan(math.pi / q)))
    corner = sk.from_polar((math.tanh(reach / 2), math.pi / p))
    around = sk.hyperbolic_tiling(
        corner + sk.from_polar(sk.vec2(1e-3, np.linspace(0, math.tau, 999))), p, q
    )
    assert (np.diff(around.crossings) != 0).sum() == q - q % 2  # one wall of q parts equal counts
