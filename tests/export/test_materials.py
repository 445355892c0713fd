"""Whole shaders for engines draw what `render` draws."""

import itertools
import json
import pickle

import numpy as np
import pytest
from engine_runners import SUFFIXES, draw, unity_properties
from helpers import sdfkit

import sdfkit as sk
from sdfkit.fields.analysis.flush_cuts import without_needless_checks
from sdfkit.rendering import scene_files
from sdfkit.rendering.materials.convex_hulls import lowest_on_hulls

SIZE = (96, 54)
TINT, RADIUS = sk.Param("tint", "orange"), sk.Param("radius", 0.5, min=0.1, max=2)
CAMERA = sk.Camera((3, 2.5, 6))


def rendered(scene, size=SIZE, **options):
    return np.asarray(sk.render(scene, size=size, **{"samples": 1, **options})) / 255


def assert_alike(found, expected, share=0.002):
    """All but a few pixels, where a ray may pass an edge on its other side."""
    errors = abs(found[..., : expected.shape[-1]] - expected).max(axis=-1)
    assert (~(errors < 2 / 255)).mean() <= share


def drawn(language, scene, folder, size=SIZE, *, export=(), **options):
    """The picture in sRGB, whichever colour space the shader writes."""
    source = sk.to_material(scene, language=language, **{"size": size, **dict(export)})
    picture = draw(language, source, folder, size, **options).astype(float)
    if language == "bevy" or options.get("is_linear"):
        picture[..., :3] = sk.linear_to_srgb(picture[..., :3])
    return picture


@pytest.mark.parametrize("language", SUFFIXES)
def test_the_hud_with_its_sprite_and_its_label(tmp_path, language):
    scene, size, params = scene_files.load(scene_files.locate("hud")), (320, 180), {"health": 0.3}
    found = drawn(language, scene, tmp_path, size, time=1.5, params=params)
    errors = abs(found[..., :3] - rendered(scene, size, time=1.5, params=params))
    assert errors.mean() < 0.002  # a GPU's fwidth is a difference, which errs at corners
    assert (errors.max(axis=-1) > 0.1).mean() < 0.01


@pytest.mark.parametrize(
    ("piece", "language"),
    [
        ("health-bar", "hlsl"),
        ("blend-cut-mask", "godot"),
        ("bricks", "wgsl"),
        ("rectangle-field", "glsl-es"),
        ("rainbow-pulse", "bevy"),
        ("vector-projection", "glsl"),
    ],
)
def test_gallery_pieces(tmp_path, piece, language):
    scene = scene_files.load(scene_files.locate(piece))
    found = drawn(language, scene, tmp_path, export={"transparent": False})
    assert_alike(found, rendered(scene), 0.01)


def every_input():
    shift, turn = (
        sk.Param("shift", (0.1, 0.2)),
        sk.Param("turn", [[1, 0.3, 0], [0, 1, 0], [0, 0, 1]]),
    )
    is_on = sk.Param("is on", True)

    def scene(p):
        q = (turn @ sk.vec3(p - shift, 1)).xy
        ring = sk.saturate(1.5 - abs(sk.length(q) - RADIUS) * sk.resolution.y / 16)
        slope = 0.5 + 10 * sk.dfdy(p.y + sk.sin(sk.time) * p.x)
        return sk.vec4(sk.where(is_on, TINT, TINT.zyx) * slope, sk.max(ring, 0.25))

    return scene


@pytest.mark.parametrize(
    ("language", "is_linear"),
    [(each, False) for each in SUFFIXES] + [("hlsl", True), ("godot-3d", True)],
)
def test_properties_keep_their_defaults_and_take_other_values(tmp_path, language, is_linear):
    scene, size = every_input(), (40, 64)
    changed = {"tint": (0.2, 0.5, 0.9), "radius": 0.8, "shift": (-0.2, 0.4), "is on": False}
    for params in ({}, changed):
        uniforms = {name.replace(" ", "_"): value for name, value in params.items()}
        found = drawn(
            language,
            scene,
            tmp_path,
            size,
            params=uniforms,
            is_linear=is_linear,
            export={"size": SIZE},
        )
        assert_alike(found, rendered(scene, size, params=params, transparent=True), 0)


@pytest.mark.parametrize("language", ["glsl", "wgsl"])
def test_the_mouse_is_given_in_the_engines_uvs(tmp_path, language):
    def scene(p):
        return sk.distance(p, sk.mouse)

    v = 0.75 if language == "glsl" else 0.25
    found = drawn(language, scene, tmp_path, (64, 32), params={"view_mouse": (0.25, v)})
    assert_alike(found, rendered(scene, (64, 32), params={"mouse": (-1, 0.5)}), 0)


@pytest.mark.parametrize("language", ["glsl-es", "wgsl", "hlsl", "godot"])
def test_bounds_shadows_and_ground_follow_the_params_far_from_their_defaults(tmp_path, language):
    post = sk.box((0.3, RADIUS, 0.2)).translate((sk.Param("x", 0.5), 0, 0)).repeat_polar(3)
    scene = sk.Scene(post.color(TINT), camera=CAMERA)
    params = {"radius": 1.4, "x": 1.5, "tint": (0.1, 0.6, 0.5)}
    found, expected = (
        drawn(language, scene, tmp_path, params=params),
        rendered(scene, params=params),
    )
    assert abs(found[..., :3] - expected).mean() < 0.004
    assert (
        abs(found[..., :3] - expected).max(axis=-1).mean()
        < abs(rendered(scene) - expected).mean() / 4
    )


@pytest.mark.parametrize("params", [{"twist": 2.0}, {"blend": 0.35}, {"blend": 0.01}])
def test_the_ground_stays_under_a_solid_whose_blend_widens_its_box(tmp_path, params):
    """These blends do not reach the foot of the post, so its lowest point stays."""
    post = sk.box((0.3, 0.8, 0.3)).twist(sk.Param("twist", 1.0))
    solid = sk.union(post, sk.sphere(0.5).translate((0.7, 0, 0)), k=sk.Param("blend", 0.2))
    scene = sk.Scene(solid, camera=sk.Camera((2, 1.5, 3)))
    found = drawn("glsl", scene, tmp_path, params=params)[..., :3]
    assert (abs(found - rendered(scene, params=params)).max(axis=-1) > 0.02).mean() < 0.002


AMOUNT = sk.Param("amount", 0.5, min=0, max=1.5)
PAIR = [sk.sphere(0.5).translate((x, 0, 0)) for x in (-0.4, 0.4)]


@pytest.mark.parametrize(
    ("solid", "size", "language"),
    [
        (sk.union(*PAIR, k=AMOUNT), 1, "glsl"),
        (sk.torus(0.8, 0.2).rotate(AMOUNT + sk.time, (1, 0, 0.3)), 1e-2, "wgsl"),
        (sk.octahedron(1).scale((1, 0.5, 0.7)).rotate(AMOUNT, (1, 0, 0.3)), 1, "hlsl"),
        (
            sk.octahedron(1).scale((1, 0.5, 0.7)).twist(AMOUNT / 9).rotate(1.2, (1, 0, 0.3)),
            1,
            "glsl",
        ),
        (sk.box((1, 0.1, 0.2)).bend(-AMOUNT), 1e3, "godot"),
        (sk.field(lambda p: sk.length(p - (0, AMOUNT / 3, 0)) - AMOUNT), 1, "glsl-es"),
    ],
    ids=["bulge", "turn", "turned bound", "twisted bound", "bend", "field"],
)
def test_the_ground_follows_a_solid_within_its_box(tmp_path, solid, size, language):
    scene = sk.Scene(solid.scale(size), camera=sk.Camera(np.array([2.4, 1.2, 3.6]) * size))
    params = {"amount": 1.2}
    found = drawn(language, scene, tmp_path, params=params)
    assert_alike(found, rendered(scene, params=params))


def test_the_ground_follows_a_turned_intersection(tmp_path):
    """The export leaves out the checks for skins, which also move the normals on creases."""
    die = (sk.sphere(1) & sk.box(0.75)).rotate(AMOUNT, (1, 0, 0.3))
    camera, params = sk.Camera((2.4, 1.2, 3.6)), {"amount": 1.2}
    unchecked = sk.Scene(sk.Shape(without_needless_checks(die.node)), camera=camera)
    found = drawn("glsl", sk.Scene(die, camera=camera), tmp_path, params=params)
    assert_alike(found, rendered(unchecked, params=params))


@pytest.mark.parametrize("size", [1e-3, 1, 1e3])
def test_hulls_give_the_lowest_corner_at_every_turn(size):
    half, shift, stretch, axis = np.array([[1, 0.6, 0.7], [2, 1, 0], [1, -2, 0.5], [1, 0.2, 0.3]])
    legs = sk.box(half) - sk.box((0.9, 2, 2)) - sk.box((2, 2, 0.6))
    turned = legs.color(TINT).rotate(AMOUNT, axis).translate(shift)
    solid = (turned | turned.flip((0, 1, 0))).scale(stretch * size)
    lowest = sk.function(lambda unused: lowest_on_hulls(solid.node))
    corners = half * list(itertools.product([-1, 1], repeat=3))
    for angle in np.linspace(-7, 7, 50):
        heights = (corners @ np.transpose(sk.rotation_3d(axis, angle)) + shift)[:, 1]
        found = lowest(0, params={"amount": angle})
        assert found / size == pytest.approx(-2 * abs(heights).max(), abs=4e-3)


def test_fixed_parts_share_one_hull():
    solid = sk.box(0.5).rotate(AMOUNT, (0, 0, 1))
    for x in range(40):
        solid |= sk.box(0.3).translate((x / 4, -0.3 * (x == 17), 0))
    lowest = sk.function(lambda unused: lowest_on_hulls(solid.node))
    found = [lowest(0, params={"amount": angle}) for angle in (0, np.pi / 4)]
    assert found == pytest.approx([-0.6, -(0.5**0.5)], abs=0.01)


def test_only_a_solid_that_changes_its_form_searches_for_its_ground():
    ring, die = sk.torus(1, 0.2), sk.sphere(1) & sk.box(0.75)
    worn = sk.sphere(1 + AMOUNT / 9) & sk.box(0.75)

    def loops(solid):
        return sk.to_material(solid, language="glsl").count("for (")

    assert loops(ring.rotate(AMOUNT, (1, 0, 0.3))) == loops(sk.torus(1, AMOUNT))
    assert loops(die.rotate(AMOUNT, (1, 0, 0.3))) == loops(die.scale(AMOUNT + 1))
    assert loops(worn.rotate(AMOUNT, (1, 0, 0.3))) == loops(worn) + 2


@pytest.mark.parametrize(("language", "wrap"), [("glsl", "repeat"), ("wgsl", "clamp")])
def test_a_height_map_is_shaded_without_speckles(tmp_path, language, wrap):
    heights = sk.Texture(np.random.default_rng(0).integers(100, 140, (8, 6), "u1"), wrap=wrap)
    land = sk.box((1, 0.2, 1)).displace(lambda p: -0.5 * heights(p.xz * 0.6 + 0.5).r)
    scene = sk.Scene(land, camera=sk.Camera((2, 2, 4)))
    assert_alike(drawn(language, scene, tmp_path), rendered(scene))


def test_long_outlines_stay_within_the_loops_that_mesa_allows(tmp_path):
    scene = sk.Scene(sk.text("Sphinx of quartz").extrude(0.1), camera=sk.Camera((0.5, 1, 3)))
    assert_alike(
        drawn("glsl", scene, tmp_path, (48, 27), export={"samples": 4}),
        rendered(scene, (48, 27), samples=4),
        0.005,
    )


@pytest.mark.parametrize(("side", "stride"), [(2, 8), (3, 16), (4, 16)])
def test_the_manifest_says_how_a_matrix_lies_in_the_buffer(tmp_path, side, stride):
    matrix = sk.Param("matrix", np.arange(side**2).reshape(side, side) / 16)

    def last_column(p):
        return sk.vec3(matrix[0, side - 1], matrix[1, side - 1], matrix[1, 0])

    manifest = sk.to_material(last_column, language="wgsl").manifest
    assert manifest["params"]["matrix"]["column_stride"] == stride
    assert_alike(drawn("wgsl", last_column, tmp_path), rendered(last_column))


def test_time_takes_a_shape_far_from_where_it_started(tmp_path):
    ball = sk.sphere(0.4).translate((sk.time - 2, 0, 0))
    scene = sk.Scene(ball, camera=CAMERA, ground=False)
    assert_alike(drawn("glsl", scene, tmp_path, time=4), rendered(scene, time=4))
    (tmp_path / "toy.glsl").write_text(sk.to_shadertoy(scene))
    toy = sk.Shader.load(tmp_path / "toy.glsl")
    assert_alike(rendered(toy, time=4), rendered(scene, time=4, samples=4))


def test_a_constant_on_shadertoy_can_be_edited(gl, tmp_path):
    scene = sk.Scene(sk.rectangle((RADIUS, 0.1)).bend(1), camera=sk.Camera(height=4, target=(0, 0)))
    source = sk.to_shadertoy(scene)
    assert "const float radius = 0.5;" in source
    (tmp_path / "toy.glsl").write_text(source.replace("radius = 0.5;", "radius = 1.5;"))
    found = rendered(sk.Shader.load(tmp_path / "toy.glsl"))
    assert_alike(found, rendered(scene, params={"radius": 1.5}))


def test_shadertoy_reads_a_texture_from_a_channel(gl, tmp_path):
    image = sk.Texture(np.random.default_rng(0).integers(0, 256, (4, 4, 3), np.uint8))

    def scene(p):
        return image(p / 2 + 0.5 + sk.mouse).rgb

    _, png = sk.to_shadertoy(scene).save(tmp_path / "toy.glsl")
    toy = sk.Shader.load(tmp_path / "toy.glsl", textures={"iChannel0": png})
    assert_alike(rendered(toy), rendered(scene, samples=4))


@pytest.mark.parametrize("size", [(30, 90), (120, 20)])
def test_a_framed_drawing_fits_any_aspect(tmp_path, size):
    scene = [sk.Layer(sk.rectangle((2, 1), center=(5, 3)), stroke="red", stroke_width=0.1)]
    found = drawn("glsl", scene, tmp_path, size, export={"size": SIZE})
    assert_alike(found, rendered(scene, size))


def test_a_fixed_aspect_stretches_with_the_mesh(tmp_path):
    found = drawn("glsl", lambda p: p.x / 2 + 0.5, tmp_path, (64, 16), params={"view_aspect": 1})
    np.testing.assert_allclose(found[0, :, 0], (np.arange(64) + 0.5) / 64, atol=1e-5)


def test_options_are_those_of_render(tmp_path):
    scene, options = (
        sk.torus(RADIUS, 0.2),
        {"samples": 4, "transparent": True, "params": {"radius": 1}},
    )
    found, expected = drawn("glsl", scene, tmp_path, export=options), rendered(scene, **options)
    assert_alike(found * found[..., 3:], expected * expected[..., 3:])
    found = drawn("glsl", scene, tmp_path, export={"view": "normals", "color_space": "linear"})
    assert_alike(sk.linear_to_srgb(found[..., :3]), rendered(scene, view="normals"))


def test_a_param_that_cannot_be_followed_can_be_made_a_constant():
    loft = sk.circle(RADIUS).loft(sk.rectangle(1), sk.Param("height", 1))
    with pytest.raises(ValueError, match=r"cannot follow the Param 'radius'.*--constant"):
        sk.to_material(loft)
    assert sk.to_material(loft, constants=["radius"]).params.keys() == {"height", "view_aspect"}
    with pytest.raises(ValueError, match="no Param named 'radios'"):
        sk.to_material(loft, constants=["radios"])


NAMES = [
    "vUv",
    "UV",
    "TIME",
    "Time",
    "MainTex",
    "fragment",
    "vertex",
    "params",
    "view_size",
    'a "b"\n}',
]


@pytest.mark.parametrize("language", ["glsl-es", "wgsl", "hlsl", "godot"])
def test_params_may_have_the_names_of_the_engine(tmp_path, language):
    total = sum(sk.Param(name, (k + 1) / 100) for k, name in enumerate(NAMES))
    found = drawn(language, lambda p: total + sk.time / 10 + p.x / 1e6, tmp_path, (4, 4), time=1)
    np.testing.assert_allclose(found[..., :3], 0.65, atol=1e-5)


def test_unity_and_godot_get_ranges_and_colours():
    unity, godot = (sk.to_material(every_input(), language=each) for each in ("hlsl", "godot"))
    assert '_Radius ("radius", Range(0.1, 2)) = 0.5' in unity
    assert unity_properties(unity)["_Tint"][0] == "Color"
    assert "Blend SrcAlpha" in unity
    assert "Blend SrcAlpha" not in sk.to_material(sk.circle(1), language="hlsl")
    assert "uniform float radius : hint_range(0.1, 2.0) = 0.5;" in godot
    assert "uniform vec3 tint : source_color" in godot


def test_a_source_can_be_pickled():
    source = sk.to_material(every_input(), language="wgsl")
    assert pickle.loads(pickle.dumps(source)).manifest == source.manifest


SCENE = """import sdfkit as sk
wave = sk.Table([k / 999 for k in range(1000)])
gain = sk.Param("gain", 1, min=0, max=2)
scene = lambda p: wave[sk.to_int(p.x * 500)] * gain
"""


def test_the_command_writes_the_source_and_what_it_reads(tmp_path):
    (tmp_path / "ramp.py").write_text(SCENE, encoding="utf-8-sig", newline="\r\n")
    result = sdfkit("export", "ramp.py", "-o", "a.WGSL", "--set", "gain=0.5", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    manifest = json.loads((tmp_path / "a.WGSL.json").read_text())
    assert manifest["params"]["gain"].items() >= {"default": 0.5, "min": 0, "max": 2}.items()
    table = np.fromfile(tmp_path / manifest["textures"]["table"]["file"], "<f4")
    np.testing.assert_allclose(table[:1000], np.arange(1000) / 999, atol=1e-7)
    printed = sdfkit("export", "ramp.py", "--to", "Unity", cwd=tmp_path).stdout
    assert printed.startswith('Shader "sdfkit/ramp"')
    assert "Texture2D" not in printed


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "old.txt"], "give --to with one of hlsl, godot"),
        (["-o", "old.txt", "--to", "metal"], "--to must be one of"),
        (["-o", "old.txt", "--to", "hlsl", "--set", "gian=1"], "no Param named 'gian'"),
        (["-o", "none/a.wgsl"], "there is no folder"),
    ],
)
def test_a_failed_export_says_why_and_keeps_the_old_file(tmp_path, options, message):
    (tmp_path / "ramp.py").write_text(SCENE)
    (tmp_path / "old.txt").write_text("old")
    result = sdfkit("export", "ramp.py", *options, cwd=tmp_path)
    assert result.returncode == 1
    assert message in result.stderr
    assert (tmp_path / "old.txt").read_text() == "old"
    assert len([*tmp_path.glob("*.*")]) == 2


PLATE, DRILL = sk.box((1, 0.1, 1)), sk.cylinder(0.5, 2)


@pytest.mark.parametrize(
    ("shape", "is_clean"),
    [
        ((sk.sphere(1) & sk.box(0.75)) - sk.cylinder(0.5, 2), True),
        (sk.box(0.75) - sk.union(*(DRILL.rotate(np.pi / 2, axis) for axis in np.eye(3))), True),
        ((PLATE - sk.cylinder(0.3, 2)).rotate(sk.time, (0, 1, 0)).color(TINT), True),
        (PLATE - sk.cylinder(0.3, 0.1), False),
        (PLATE - sk.cylinder(0.3, 0.11), False),
        (PLATE - sk.cylinder(0.005, 0.1).translate((0.7, 0, 0.2)), False),
        ((PLATE - sk.box((1, 0.1, 1)).translate((1.8, 0, 1.8))).scale(1e3), False),
        (PLATE - sk.box((1, 0.1, 1)).translate((1.99, 0, 1.99)), False),
        (PLATE - sk.box((1, 0.1, 2)).translate((1.995, 0, 0)), False),
        (PLATE - sk.cylinder(0.3, RADIUS), False),
    ],
)
def test_only_a_shape_that_can_have_a_skin_is_checked_for_one(shape, is_clean):
    assert without_needless_checks(shape.node).has_cuts != is_clean


def test_clean_cuts_look_the_same_without_the_checks(tmp_path):
    scene = (sk.sphere(1) & sk.box(0.75)) - sk.cylinder(0.5, 2)
    assert_alike(drawn("glsl", scene, tmp_path), rendered(scene), 0.01)
