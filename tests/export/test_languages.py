"""`to_shader` in each language: what it writes is run, and held to NumPy's answers."""

import pickle
import re
from itertools import product
from typing import NamedTuple

import numpy as np
import pytest
import trimesh
from helpers import assert_close, uniform
from PIL import Image
from shader_runners import LANGUAGES, draw, evaluate, require, spirv

import sdfkit as sk
from sdfkit.backends.shader.dialects import DIALECTS
from sdfkit.backends.shader.source import ShaderSource
from sdfkit.lang.types import BOOL, FLOAT, INT, Type, vector
from sdfkit.support.files import shipped

X = uniform(-2, 2, 40)
POINTS = uniform(-2, 2, 40, 3)
VEC2, VEC3, MAT3 = vector(2), vector(3), Type("float", (3, 3))


@pytest.fixture(params=LANGUAGES)
def language(request):
    require(request.param)
    return request.param


def result_of(language, source, name, *arguments, result=FLOAT, **options):
    [found] = evaluate(language, source, name, arguments, result, **options)
    return found


def every_kind_of_param(size=2):
    gain, shift = sk.Param("gain", 1.5, min=0, max=2), sk.Param("shift", (1, 2, 3))
    turn, flip = sk.Param("turn", np.tri(size) + 1), sk.Param("flip", True)
    frame, pair = sk.Param("frame", np.arange(9).reshape(3, 3)), sk.Param("pair", (5, 6))

    @sk.function
    def inner(p: sk.Vec3):
        return frame @ (p + shift) * gain

    @sk.function
    def moved(p: sk.Vec3) -> sk.Vec3:
        return sk.where(flip, -1, 1) * inner(p) + sk.vec3(
            (turn @ getattr(p, "xyzx"[:size])).xy + pair, sk.time
        )

    return moved


def test_params_are_uniforms_with_their_defaults(language):
    size = 4 if language == "hlsl" else 2  # wgpu takes no float2x2 in a buffer of HLSL's layout
    moved = every_kind_of_param(size)
    source = sk.to_shader(moved, language=language)
    assert source.params["shift"] == [1, 2, 3]
    others = {"gain": -2.0, "flip": False, "turn": uniform(-1, 1, size, size), "time": 4.0}
    for params in ({}, others):
        found = result_of(language, source, "moved", (VEC3, POINTS), result=VEC3, params=params)
        assert_close(found, moved(POINTS, params=params), "gl")


def test_params_as_arguments_follow_in_the_order_of_their_names(language):
    moved = every_kind_of_param()
    source = sk.to_shader(moved, language=language, params_as="arguments")
    assert "uniform" not in source
    params = {
        "flip": False, "frame": uniform(-1, 1, 3, 3), "gain": 0.5, "pair": (7, 8),
        "shift": (0, 1, 0), "time": 2.0, "turn": uniform(-1, 1, 2, 2),
    }  # fmt: skip
    assert sorted(source.params) == list(params)
    arguments = [
        (BOOL if name == "flip" else Type("float", np.shape(value)), [value] * len(POINTS))
        for name, value in params.items()
    ]
    bare = ShaderSource(source, {}, {}, {})
    found = result_of(language, bare, "moved", (VEC3, POINTS), *arguments, result=VEC3)
    assert_close(found, moved(POINTS, params=params), "gl")


def test_matrix_arithmetic_that_some_languages_lack(language):
    @sk.function
    def mixed(m: sk.Mat3, v: sk.Vec3):
        constant = np.arange(9.0).reshape(3, 3)
        built = sk.mat3(v, m[0], m[:, 2])
        return (-m / 4 + v.x) @ constant - (1 - built.T) + 2 / (m + 3) + m[1, 2] * m

    m = uniform(-1, 1, 40, 3, 3)
    source = sk.to_shader(mixed, language=language)
    found = result_of(language, source, "mixed", (MAT3, m), (VEC3, POINTS), result=MAT3)
    assert_close(found, mixed(m, POINTS), "gl")


def test_comparisons_side_by_side_and_logic_on_vectors(language):
    @sk.function
    def tested(p: sk.Vec3) -> sk.Vec3:
        flags = sk.where(sk.vec3(p.x < p.y, p.z > 0, p.y < 1) > 0, p, -p)
        both = ((p < 1) & (p.zxy > 0)) ^ ~(p == p.yyy) | (p.x > 1)
        return flags + sk.where(both, sk.to_int(p), 2) + sk.where(p.x < 0, p.y > 0, p.z < 0)

    source = sk.to_shader(tested, language=language)
    assert_close(
        result_of(language, source, "tested", (VEC3, POINTS), result=VEC3), tested(POINTS), 1e-6
    )


@pytest.mark.parametrize(
    "constant",
    [
        lambda one: one * 1e30 * 1e30,
        lambda one: -one / (one - 1),
        lambda one: sk.exp(one * 1000),
        lambda one: sk.cosh(one * 200),
        lambda one: one * float(np.finfo(np.float32).max),
        lambda one: one * 1.2345678e-20,
        lambda one: sk.to_float(sk.to_int(one) << 31),
        lambda one: sk.to_float(sk.to_uint(one) - 2),
        lambda one: sk.to_float(sk.to_int(one) * 2**30 * 6),
    ],
)
def test_constants_that_overflow(language, constant):
    @sk.function
    def edge(x: sk.Float):
        return sk.where(x > 0, constant(sk.vec2(1, 2).x), x)

    with np.errstate(over="ignore"):
        truth = edge(X).astype(np.float32)
    found = result_of(language, sk.to_shader(edge, language=language), "edge", (FLOAT, X))
    np.testing.assert_array_equal(found, truth)


def give_name(value, name):
    """As if a variable of that name held it. In a formula, `=` would mean a new value."""
    setattr(value.node, "name", name)  # noqa: B010


def test_every_reserved_word_can_name_a_variable_a_param_and_a_function(language):
    words = {word for each in DIALECTS.values() for word in each.keywords | each.builtins}
    words |= {"float3", "vec3f", "f32", "half2x2", "UV", "PI", "params", "sampler_x", "größe", "大"}
    params = [sk.Param(word, 1) for word in sorted(words)[::7]]

    def named(word):
        def body(x: sk.Float):
            local = sk.sin(x) * 0.5
            give_name(local, word)
            return sk.max(local, 0) + local * local

        body.__name__ = word
        return sk.function(body)

    calls = list(map(named, sorted(words)))

    @sk.function
    def summed(x: sk.Float):
        return sum(each(x) for each in calls) + sum(params)

    source = sk.to_shader(summed, language=language)
    assert_close(result_of(language, source, "summed", (FLOAT, X)), summed(X), 1e-3)


def test_numbered_variables_never_become_type_names(language):
    @sk.function
    def numbered(x: sk.Float):
        values = [sk.sin(x + k) for k in range(40) for _ in "uv"]
        for value, name in zip(values, ["f", "vec"] * 40, strict=True):
            give_name(value, name)
        return sum(values) * sum(values[::-1])

    source = sk.to_shader(numbered, language=language)
    assert_close(result_of(language, source, "numbered", (FLOAT, X)), numbered(X), 1e-3)


class Hit(NamedTuple):
    point: sk.Vec3
    target: sk.Int
    filter: sk.Bool


def test_several_results_are_a_struct(language):
    @sk.function
    def hit(p: sk.Vec3) -> Hit:
        return Hit(p * 2, sk.to_int(p.x), p.y > 0)

    dialect = DIALECTS[language](None)
    fields = dict(zip(map(dialect.local_name, Hit._fields), (VEC3, INT, BOOL), strict=True))
    source = sk.to_shader(hit, language=language)
    found = evaluate(language, source, "hit", [(VEC3, POINTS)], ("Hit", fields))
    for ours, truth in zip(found, hit(POINTS), strict=True):
        np.testing.assert_array_equal(ours, truth)


@pytest.mark.parametrize("name", ["wgsl", "godot"])
def test_without_overloads_a_name_ends_in_its_types(name):
    source = sk.to_shader(sk.lerp, sk.sd_polygon, sk.fbm, language=name)
    defined = re.findall(r"^\w+ (\w+)\(", source, re.MULTILINE)
    assert len(defined) == len(set(defined))
    assert {"lerp", "lerp_vec3", "lerp_vec3_vec3", "sd_polygon_5", "fbm_vec2"} <= set(defined)
    assert "// Defaults: octaves = " in source


def test_what_is_asked_for_keeps_its_name():
    ball = sk.sphere(1)

    @sk.function
    def scene(p: sk.Vec3):
        return 2 * ball(p)

    assert re.search(r"float scene\(vec3 p\) \{\n    return 2.0 \*", sk.to_shader(scene))


@pytest.mark.parametrize("params_as", ["uniforms", "arguments"])
def test_two_exports_share_a_shader(language, params_as):
    shape = sk.polygon(uniform(-1, 1, 20, 2)).offset(
        sk.Param("r", 0.1) if params_as[0] == "a" else 0
    )
    a, b = (sk.to_shader(shape, language=language, prefix=p, params_as=params_as) for p in "ab")
    arguments = [(VEC2, POINTS[:, :2]), *["0.1"] * len(b.params)]
    found = result_of(language, ShaderSource(a + b, {}, {}, {}), "bscene", *arguments)
    assert_close(found, shape(POINTS[:, :2]), "gl")


def test_a_label_is_a_short_source_and_its_tables(language):
    label, points = sk.text("Score 100"), uniform(-1, 4, 200, 2)
    source = sk.to_shader(label, language=language)
    assert len(source) < 3000
    assert_close(result_of(language, source, "scene", (VEC2, points)), label(points), "gl")


@pytest.mark.parametrize(("rows", "dtype"), list(product([5, 300, 5000], ["f8", "i4", "u4"])))
def test_tables_of_each_length_and_kind(language, rows, dtype):
    numbers = np.random.default_rng(0).integers(0, 2**20 if dtype == "f8" else 2**32, (rows, 3))
    wide, narrow = sk.Table(numbers.astype(dtype)), sk.Table(numbers[:, 0].astype(dtype))

    @sk.function
    def looked_up(i: sk.Int):
        return wide[i] + narrow[i + 1]

    source = sk.to_shader(looked_up, language=language)
    assert bool(source.tables) == (rows > 256 and (dtype == "f8" or language != "godot"))
    if source.tables or rows <= 300:  # drivers take seconds over a long constant array
        index = np.arange(-3, rows + 3, dtype=np.int32)
        found = result_of(language, source, "looked_up", (INT, index), result=wide.type.row)
        np.testing.assert_array_equal(found, looked_up(index))


def test_saving_writes_the_data_beside_the_source(tmp_path):
    pixels = np.random.default_rng(0).integers(1, 256, (4, 8, 4), np.uint8)
    sprite, rows = sk.Texture(pixels, name="sprite"), uniform(0, 1, 300, 2)
    table = sk.Table(rows)
    source = sk.to_shader(lambda p: sprite(table[sk.to_int(p.x)]), language="wgsl")
    text, numbers, image = source.save(tmp_path / "hud.wgsl")
    assert text.read_text() == source == pickle.loads(pickle.dumps(source))
    assert (numbers.name, image.name) == ("hud.table.bin", "hud.sprite.png")
    assert "300 x 1 texels of RG32F" in source
    np.testing.assert_array_equal(np.fromfile(numbers, "<f4").reshape(-1, 2), rows)
    np.testing.assert_array_equal(Image.open(image), pixels)


def pixel_centres(width, height):
    return np.stack(np.meshgrid(np.arange(width), np.arange(height)), axis=-1) + 0.5


def test_screen_derivatives_point_right_and_up_in_divergent_code(language):
    @sk.function
    def slopes(p: sk.Vec2) -> sk.Vec4:
        ramp = 3 * p.x - 5 * p.y
        chosen = sk.where(p.x < 3, sk.dfdy(2 * ramp), sk.dfdx(ramp))
        inner = sk.branch(p.y > 3, lambda: sk.fwidth(4 * ramp), 1.0)
        return sk.vec4(sk.dfdy(ramp), chosen, inner, (p.x > 1) & (sk.dfdx(7 * ramp) > 20))

    x, y = np.moveaxis(pixel_centres(6, 6), -1, 0)
    truth = [np.full_like(x, -5), np.where(x < 3, -10, 3), np.where(y > 3, 32, 1), x > 1]
    found = draw(
        language, sk.to_shader(slopes, language=language), "color = slopes(pixel);", (6, 6)
    )
    assert_close(found, np.stack(truth, axis=-1), "gl")


@pytest.mark.parametrize("filter", ["linear", "nearest"])
@pytest.mark.parametrize("wrap", ["repeat", "clamp", "mirror"])
def test_a_texture_is_a_sampler(language, wrap, filter):
    if wrap == "mirror" and language.startswith("glsl"):
        wrap = "repeat"  # moderngl cannot set that mode, and the source is the same
    pixels = uniform(0, 1, 4, 8, 4)
    image = sk.Texture(pixels, wrap=wrap, filter=filter, color=False)

    @sk.function
    def near(p: sk.Vec2) -> sk.Vec4:
        return image(p / 16 - 0.77, level=0)

    @sk.function
    def shaded(p: sk.Vec2) -> sk.Vec4:
        return near(p) + image(p / 32 + 0.01) + image(p / 23.3, level=1)

    centres = pixel_centres(30, 30)
    truth = near(centres) + image(centres / 32 + 0.01, level=0) + image(centres / 23.3, level=1)
    source = sk.to_shader(shaded, language=language)
    assert len(source) < 1000
    assert_close(draw(language, source, "color = shaded(pixel);", (30, 30)), truth, 0.02)


def test_a_texture_can_be_an_argument():
    image = sk.Texture(np.ones((2, 2, 4)), name="decal")
    inner = sk.function(lambda p: image(p.xy))
    source = sk.to_shader(lambda p: 2 * inner(p), language="hlsl", params_as="arguments")
    assert "(float2 p, Texture2D decal, SamplerState samplerdecal)" in source
    assert "(p, decal, samplerdecal)" in source


@pytest.mark.parametrize("option", ["language", "params_as", "tables_as"])
def test_an_unknown_choice_lists_the_others(option):
    with pytest.raises(ValueError, match=f"{option} must be one of '.*, got 'metal'"):
        sk.to_shader(sk.lerp, **{option: "metal"})


def library(name):
    text = (shipped("shaders") / name).read_text()
    return re.sub(r'#include "(.*)"', lambda match: library(match[1]), text)


@pytest.mark.parametrize("name", sorted(path.name for path in shipped("shaders").glob("*.hlsl")))
def test_each_hlsl_file_is_valid_alone_and_included_twice(name):
    require("hlsl")
    assert spirv(library(name) * 2 + "float4 main() : SV_Target { return 0; }")


@pytest.mark.parametrize("name", ["hlsl", "wgsl"])
def test_the_library_runs(name):
    require(name)
    source = ShaderSource(library(f"sdfkit.{name}"), {}, {}, {})
    function = "gradient_noise" + "_vec3" * (name == "wgsl")
    assert_close(result_of(name, source, function, (VEC3, POINTS)), sk.gradient_noise(POINTS), "gl")


@pytest.mark.parametrize("kind", ["voxels", "mesh"])
def test_what_is_too_large_for_source_goes_in_textures(language, kind):
    if kind == "voxels":
        shape = sk.torus(0.8, 0.3).bake(resolution=32)
    else:
        ball = trimesh.creation.icosphere(3)
        shape = sk.from_mesh(ball.vertices, ball.faces)
    source = sk.to_shader(shape, language=language)
    assert source.tables and "const " not in source
    assert_close(result_of(language, source, "scene", (VEC3, POINTS)), shape(POINTS), "gl")
    with pytest.raises(ValueError, match="too many for a shader's source"):
        sk.to_shader(shape, language=language, tables_as="arrays")
