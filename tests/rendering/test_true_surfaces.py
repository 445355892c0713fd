"""Pictures show the solid: no skins, seams or phantom surfaces, and no holes in thin walls."""

import numpy as np
import pytest
from scipy.ndimage import binary_dilation, binary_erosion

import sdfkit as sk

ABOVE = sk.Camera((1.5, 5, 2.5), (0, 0, 0))


def pixels(scene, backend="native", **options):
    return np.asarray(sk.render(scene, size=(81, 81), backend=backend, **options)) / 255


def washer(overshoot):
    return sk.box((1, 0.3, 1)) - sk.cylinder(0.6, 0.3 + overshoot)


def assert_alike(picture, expected):
    difference = abs(picture - expected).max(axis=-1)
    assert difference.mean() < 0.005
    assert np.mean(difference > 0.1) < 0.005


@pytest.mark.parametrize("overshoot", [0, 0.01])
def test_a_flush_cut_leaves_no_lid_and_casts_no_shadow(render_backend, overshoot):
    options = {"camera": ABOVE, "samples": 1}
    assert_alike(pixels(washer(overshoot), render_backend, **options), pixels(washer(9), **options))


def test_an_exported_shader_has_no_lid(validate_glsl, tmp_path):
    source = sk.to_shadertoy(sk.Scene(washer(0), camera=ABOVE))
    validate_glsl("uniform float iTime; uniform vec3 iResolution;\n" + source, "300 es")
    (tmp_path / "a.glsl").write_text(source)
    assert_alike(pixels(sk.Shader.load(tmp_path / "a.glsl"), None), pixels(washer(9), camera=ABOVE))


def test_a_world_has_no_lids(render_backend):
    def world(overshoot, backend):
        world = sk.World()
        world.add_collider(washer(overshoot))
        world.add_collider(sk.box((1, 0.1, 1)).translate((0, -0.6, 0)).color("teal"))
        return pixels(world, backend, camera=ABOVE, samples=1)

    assert_alike(world(0, render_backend), world(9, "native"))


def test_a_wall_far_thinner_than_a_pixel_has_its_own_normals(render_backend):
    cut = sk.sphere(1) - sk.sphere(1 - 1e-4)
    found = pixels(cut, render_backend, view="normals", camera=ABOVE, transparent=True)
    expected = pixels(sk.sphere(1), view="normals", camera=ABOVE, transparent=True)
    assert abs(found - expected)[binary_erosion(expected[..., 3])].max() < 0.03


def heart(p):
    return (p.x**2 + 2.25 * p.z**2 + p.y**2 - 1) ** 3 - (p.x**2 + 0.1125 * p.z**2) * p.y**3


def cayley(p):
    cubic = sk.dot(p, p) + 2 * p.x * p.y * p.z - 1
    return sk.max(50 * cubic**3, sk.length(p) - 1.9)


@pytest.mark.parametrize(
    "shape",
    [
        sk.field(heart),
        sk.field(cayley),
        sk.sphere(1).scale((1.2, 1.2, 0.002)).rotate(0.5, (1, 1, 0)),
    ],
    ids=["heart", "cayley", "stretched"],
)
def test_a_silhouette_is_where_the_field_turns_negative(render_backend, shape):
    camera = sk.Camera((0, 0, 9), (0, 0, 0), orthographic=True, fov=0.45)
    drawn = pixels(shape, render_backend, view="depth", camera=camera, transparent=True)[..., 3] > 0
    across = np.linspace(-1, 1, 81) * camera.half_height * 80 / 81
    x, y, z = np.meshgrid(across, -across, np.linspace(*np.transpose(shape.bounds)[2], 600))
    core = (shape(sk.vec3(x, y, z).astype(np.float32)) < 0).any(axis=-1)
    square = np.ones((3, 3))
    assert drawn[core].all()
    assert not drawn[~binary_dilation(core, square, iterations=2)].any()


def test_a_flat_field_is_shaded_like_the_distance(render_backend):
    flat = sk.field(lambda p: sk.sd_torus(p, 1, 0.4) ** 3)
    options = {"camera": ABOVE, "samples": 1}
    found = pixels(sk.Scene(flat, ground=False), render_backend, **options)
    assert abs(found - pixels(sk.Scene(sk.torus(1, 0.4), ground=False), **options)).mean() < 0.01


NOTCHED = [(-1, -1), (1, -1), (1, 1), (0.4, 1), (0.4, 0), (-0.4, 0), (-0.4, 1), (-1, 1)]
FLAT_SHAPES = {
    "notch": (sk.rectangle(1) - sk.rectangle((0.4, 0.5), center=(0, 0.5)), sk.polygon(NOTCHED)),
    "seam": (sk.rectangle((0.5, 1), center=(0.5, 0)).mirror((1, 0)), sk.rectangle(1)),
}


@pytest.mark.parametrize(("pieced", "whole"), FLAT_SHAPES.values(), ids=FLAT_SHAPES)
@pytest.mark.parametrize("angle", [0, 0.3])
def test_a_2d_picture_has_no_hairlines(render_backend, pieced, whole, angle):
    camera = sk.Camera(target=(0, 0), height=3)
    for style, most in (({}, 2), ({"stroke": "black", "stroke_width": 0.1}, 8)):  # corners differ
        found, expected = (
            pixels(
                sk.Layer(each.rotate(angle), **style),
                render_backend,
                camera=camera,
                transparent=True,
            )
            for each in (pieced, whole)
        )
        difference = abs(found * found[..., 3:] - expected * expected[..., 3:]).max(axis=-1)
        assert np.sum(difference > 0.3) <= most


def test_a_2d_world_has_no_hairlines():
    def picture(shape):
        world = sk.World(dim=2)
        world.add_collider(shape)
        return pixels(world, camera=sk.Camera(target=(0, 0), height=3))

    for pieced, whole in FLAT_SHAPES.values():
        assert np.sum(abs(picture(pieced) - picture(whole)).max(axis=-1) > 0.05) <= 4


def test_a_flush_rim_and_a_seam_leave_no_dark_pixels():
    body = sk.cylinder(30, 25) | sk.cylinder(26, 6).translate((0, 31, 0))
    flush = body - sk.cylinder(23, 30).translate((0, 7, 0))
    plain = (sk.cylinder(30, 25) | sk.cylinder(26, 37)) - sk.cylinder(23, 99)
    options = {"size": (400, 300), "camera": sk.Camera((30, 50, 60), (0, 30, 0))}
    expected, picture = (np.asarray(sk.render(each, **options)) / 255 for each in (plain, flush))
    assert (expected - picture)[50:135, 120:280].max() < 0.1


def test_the_ground_does_not_show_the_bounds_of_a_shallow_field():
    camera = sk.Camera((0, 9, 0.01), (0, 0, 0))
    scene = sk.Scene(sk.sphere(1).scale((1.5, 0.5, 1)), camera=camera, lights=[])
    picture = np.asarray(sk.render(scene, size=(300, 300), backend="native"))[..., :3] / 255
    is_ground = binary_erosion(picture[..., 2] >= picture[..., 0], iterations=3, border_value=1)
    assert abs(np.diff(picture[..., 1], axis=0))[is_ground[1:]].max() < 0.04
