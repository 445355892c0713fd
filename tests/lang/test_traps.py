"""Input that would otherwise give a wrong answer in silence, and names from other languages."""

import math
import re

import numpy as np
import pytest
from helpers import run, uniform
from pyglm import glm

import sdfkit as sk
from sdfkit.support.foreign_names import _ADVICE


@sk.function
def signed(i: sk.Int):
    return i * 1.0


@sk.function
def unsigned(i: sk.UInt):
    return i * 1.0


@pytest.fixture(params=["plain", "compiled"])
def warmed(request):
    """Takes a call's short route, so that the next ones start on it."""

    def warm(formula, *arguments):
        formula(*arguments)
        if request.param == "compiled":
            formula.router.compile_now()
        return formula

    return warm


def ways_in(number):
    yield from (number, [number], [0, number], (0, 1, number), [[0, number]] * 5)
    for dtype in (np.int8, np.int32, np.uint32, np.int64, np.uint64):
        if np.iinfo(dtype).min <= number <= np.iinfo(dtype).max:
            yield from (dtype(number), np.full(2, number, dtype), np.full(99, number, dtype))
    if abs(number) < 2**63:
        yield glm.i64vec2(0, number)


@pytest.mark.parametrize(
    ("formula", "low", "high"), [(signed, -(2**31), 2**31 - 1), (unsigned, 0, 2**32 - 1)]
)
def test_an_integer_argument_arrives_whole_or_is_refused(warmed, formula, low, high):
    for sample in (1, (1, 2), (1, 2, 3)):
        warmed(formula, sample)
    for number in (low, high):
        for given in ways_in(number):
            assert np.ravel(formula(given))[-1] == number
    for number in (low - 1, high + 1, 2**32 + 5, 2**63, -(2**70)):
        for given in ways_in(number):
            with pytest.raises(ValueError, match=f"i holds {number}, but .* 32 bits"):
                formula(given)


def test_counts_and_integer_vectors_are_not_wrapped(warmed):
    ivec2, uvec2 = warmed(sk.ivec2, 1, 2), warmed(sk.uvec2, 1, 2)
    for make in (
        lambda: sk.circle(1).repeat_polar(2**32 + 3),
        lambda: sk.regular_polygon(1, 2**32 + 3),
        lambda: warmed(sk.hash_2d, (1, 2))(glm.uvec2(2**31, 0)),
        lambda: ivec2(2**31, 0),
        lambda: ivec2(0, 3e9),
        lambda: ivec2(np.full(9, 2**31), 0),
        lambda: uvec2(2**32, 0),
    ):
        with pytest.raises(ValueError, match="32 bits"):
            make()
    assert ivec2(2**31 - 1, -(2**31)).tolist() == [2**31 - 1, -(2**31)]
    assert uvec2(ivec2(-1, 1)).tolist() == [2**32 - 1, 1]


@pytest.mark.parametrize(
    "body",
    [
        lambda i: i < 3_000_000_000,
        lambda i: i + 2**31,
        lambda i: i * np.int64(2**31),
        lambda i: i % 2**32,
        lambda i: i & 2**32,
        lambda i: sk.to_uint(i) > -1,
        lambda i: sk.max(i, 2**40),
        lambda i: sk.where(i > 0, i, 2**31),
        lambda i: sk.ivec2(i, 2**31),
        lambda i: sk.Table([1, 2])[2**32],
        lambda i: sk.loop(2**32 + 1, lambda k, total: total + i, 0),
        lambda i: signed(2**31),
    ],
)
def test_a_constant_that_does_not_fit_is_refused_at_its_line(body):
    with pytest.raises(sk.FormulaError, match=r"test_traps.py, line \d+: .* does not fit"):
        sk.function(lambda x: body(sk.to_int(x)))(1)


def test_large_constants_work_where_their_meaning_is_plain():
    @sk.function
    def mixed(i: sk.Int, u: sk.UInt):
        masks = i & 0xFFFFFF00, u & ~7, sk.to_int(0xFFFFFFFF)
        return *masks, u + -1, i / 4_000_000_000, sk.clamp(i, 0.5, 2**40)

    assert mixed(1000, 15) == (768, 8, -1, 14, 2.5e-7, 1000)


def test_params_and_tables_keep_large_integers():
    table, large = sk.Table(np.array([1, 3_000_000_001])), sk.Param("large", 2**40)
    assert sk.function(lambda x: table[sk.to_int(x)] + large)(1) == 2**40 + 3_000_000_001


def test_masked_values_are_refused_on_every_way_in(warmed):
    point = np.ma.array([1.0, -999, 0], mask=[0, 1, 0])
    points, ball = np.ma.stack([point] * 20), sk.sphere(1)
    for attempt in (
        lambda: warmed(sk.length, np.ones(3))(point),
        lambda: warmed(sk.vec4, np.ones(3), 1)(point, 1),
        lambda: warmed(sk.transpose, np.eye(3))([point] * 3),
        lambda: sk.sin(np.ma.masked),
        lambda: ball(points),
        lambda: ball([[point] * 5] * 2),
        lambda: ball.translate(point),
        lambda: ball.copies(points),
        lambda: ball.color(abs(point) / 1000),
        lambda: sk.raycast(ball, points, (1, 0, 0)),
        lambda: sk.Param("v", point),
        lambda: ball.translate(sk.Param("v", (0, 0, 0)))((0, 0, 0), params={"v": point}),
        lambda: sk.Table(points),
        lambda: sk.function(lambda x: x * point)(1),
        lambda: sk.polygon(points[:, :2]),
        lambda: sk.voxels(points, (0, 1)),
        lambda: sk.from_mesh(points, [[0, 1, 2]]),
        lambda: sk.Frame(position=point),
        lambda: sk.World().add_particles(points),
    ):
        with pytest.raises(ValueError, match="has masked values"):
            attempt()
    assert sk.length(np.ma.array([3.0, 4.0])) == 5


def test_min_and_max_take_any_number_of_values(warmed, backend):
    assert warmed(sk.max, 1, 2)(1, 2, 3) == 3
    assert sk.min((1, 5), 4, (9, 2), 3).tolist() == [1, 2]
    columns = uniform(-1, 1, 4, 50)
    spread = sk.function(lambda a, b, c, d: sk.max(a, b, c, d) - sk.min(a, b, c, d))
    assert np.allclose(spread(*columns, backend=backend), np.ptp(columns, axis=0))
    assert np.array_equal(sk.maximum(*columns, backend=backend), columns.max(axis=0))


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("mix", "sk.lerp("),
        ("frac", "sk.fract"),
        ("Lerp", "sk.lerp_clamped"),
        ("LerpAngle", "sk.lerp_angle"),
        ("Clamp01", "sk.saturate"),
        ("float3", "sk.vec3"),
        ("Vector2i", "sk.ivec2"),
        ("float4x4", "sk.mat4"),
        ("deg_to_rad", "sk.radians"),
        ("TIME", "sk.time"),
    ],
)
def test_a_foreign_name_points_to_ours(name, advice):
    with pytest.raises(AttributeError, match=re.escape(f"{name!r}. Write {advice}")):
        getattr(sk, name)


@pytest.mark.parametrize("export", [sk.to_fragment_shader, sk.to_shadertoy])
@pytest.mark.parametrize("name", ["iTime", "iResolution", "iMouse", "main", "mainImage"])
def test_a_param_may_have_a_name_that_the_wrapper_declares(export, name):
    source = export(sk.sphere(1 + sk.time + sk.Param(name, 0.375)))
    [declared] = re.findall(r"float (\w+) = 0\.375;", source)
    assert declared != name and len(re.findall(rf"\b{declared}\b", source)) > 1


def test_the_advice_names_only_what_exists():
    advised = {name for text in _ADVICE.values() for name in re.findall(r"sk\.(\w+)", text)}
    assert advised - set(dir(sk)) == set()
    assert set(" ".join(_ADVICE).split()) & set(dir(sk)) == set()


def test_float_division_leaves_a_remainder_with_the_sign_of_the_divisor(route):
    dtype = np.float32 if route in ("numpy32", "native32", "gl") else float
    y = np.repeat(np.array([0.1, -0.1, 0.3, 0.7, -1.1], dtype), 100)
    x = (np.tile(np.arange(-50, 50), 5) * np.round(y.astype(float), 1)).round(1).astype(dtype)
    whole, rest = run(route, sk.function(lambda a, b: (a // b, a % b)), x, y)
    assert (rest / y >= 0).all() and (rest / y < 1.0001).all()
    assert np.allclose(whole * y + rest, x, atol=1e-5)


def test_what_the_manual_says_of_division():
    both = sk.function(lambda a, b: (a // b, a % b))
    for pair in ((7.5, 2), (-7.5, 2), (7.5, -2), (5.5, math.inf), (-5.5, math.inf), (0, math.inf)):
        assert both(*pair) == divmod(*pair)
    assert both(1, 0.1) == (10, 0)
    assert both(3, 0) == (0, 3)


def test_a_branch_takes_a_function_for_each_side(route):
    def sides(x):
        return sk.branch(x > 0, lambda: (sk.sqrt(x), sk.vec2(x)), lambda: (-x, sk.vec2(0, 1)))

    x = np.array([4.0, -3.0])
    first, second = run(route, sk.function(sides), x)
    assert first.tolist() == [2, 3] and second.tolist() == [[4, 4], [0, 1]]


@pytest.mark.parametrize("size", [2, 3, 4])
def test_a_matrix_takes_its_numbers_column_by_column(size):
    make, numbers = getattr(sk, f"mat{size}"), range(size * size)
    truth = np.array(getattr(glm, f"mat{size}")(*numbers))
    assert np.array_equal(make(*numbers), truth)
    assert np.array_equal(sk.function(lambda x: make(x, *numbers[1:]))(0), truth)
    assert np.array_equal(make(np.zeros(5), *numbers[1:]), [truth] * 5)


def test_atan_of_two_points_to_atan2():
    with pytest.raises(TypeError, match=r"sk\.atan2\(y, x\)"):
        sk.atan(1, 2)


def test_a_star_is_no_matrix_product_outside_a_formula(warmed):
    m, v = warmed(sk.rotation_2d, 1.0)(1.0), sk.vec2(1, 0)
    made = warmed(sk.mat2, v, v)(v, v)
    for matrix in m, made, m.T, m @ m, 2 * m, sk.inverse(m), sk.Frame(position=v).matrix[:2, :2]:
        for a, b in (matrix, v), (v, matrix), (matrix, m), (matrix, (1, 0)):
            with pytest.raises(ValueError, match=r"a mat2.*write a @ b"):
                a * b
    plain, points = np.asarray(m), np.array([(1.0, 2), (3, 4)])
    assert (m @ v).y == math.sin(1) and type(m.sum()) is np.float64
    assert np.array_equal(m[1] * v * m[0], plain[1] * v * plain[0])
    for batch in points, sk.normalize(points), sk.vec2(points), points @ m.T, points.tolist() @ m:
        assert np.array_equal(batch * v, np.asarray(batch) * [1, 0])
