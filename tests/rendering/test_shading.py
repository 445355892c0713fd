"""What materials, lights, layers and the rest do to a picture."""

import io
import sys

import numpy as np
import pytest
from helpers import assert_close, python
from PIL import Image
from scipy.ndimage import binary_fill_holes

import sdfkit as sk
from sdfkit.rendering.framing import extent_of

FRONT = sk.Camera((0, 0, 8), (0, 0, 0))
DARK = {"sky": "black", "ground": False, "camera": FRONT}


def pixels(scene, size=(64, 64), backend="native", **options):
    return np.asarray(sk.render(scene, size=size, backend=backend, **options)) / 255


def test_the_picture_does_not_depend_on_the_scale(render_backend):
    model = sk.box_frame(1, 0.01) | sk.torus(0.7, 0.2).translate((0, -0.8, 0))
    small, usual, large = (
        pixels(model.scale(s), (160, 120), render_backend) for s in (1e-3, 1, 1e3)
    )
    assert abs(small - usual).mean() < 0.5 / 255 > abs(large - usual).mean()


def test_thin_features_and_grazing_rays_leave_no_holes(render_backend):
    wire = pixels(
        sk.capsule((-3, 0.013, 0), (3, 0.5, 0), 1e-3),
        (200, 100),
        render_backend,
        camera=FRONT,
        transparent=True,
    )
    assert wire[:, 35:165, 3].any(axis=0).all()
    low = sk.Camera((0, 0.002, 0), (0, 0, -9))
    floor = (
        pixels(sk.box((50, 0, 50)), (100, 100), render_backend, camera=low, transparent=True)[
            ..., 3
        ]
        == 1
    )
    assert floor[52:].all()
    assert (binary_fill_holes(floor) == floor).all()


@pytest.mark.parametrize(
    "shape", [sk.sphere(1).material("white", emission=1), sk.circle(1).color("white")]
)
def test_transparent_edges_keep_their_colour(render_backend, shape):
    image = pixels(shape, backend=render_backend, transparent=True)
    edge = (image[..., 3] > 0) & (image[..., 3] < 1)
    assert edge.sum() > 50
    assert image[edge, :3].min() > 0.9
    assert image[0, 0, 3] == 0


def test_lambert_inverse_square_and_emission():
    wall = sk.box((9, 9, 0.1)).translate((0, 0, -0.1)).material("white", roughness=1)

    def light_at_centre(shape, *lights):
        return sk.srgb_to_linear(pixels(sk.Scene(shape, lights=lights, **DARK))[32, 32])

    assert_close(light_at_centre(wall, sk.Light((0, 0, 1), intensity=0.5)), 0.5, 0.01)
    assert_close(
        light_at_centre(wall, sk.Light((3**0.5, 0, 1), color="red", intensity=0.5)),
        (0.25, 0, 0),
        0.01,
    )
    assert_close(light_at_centre(wall, sk.Light(position=(0, 0, 2))), 0.25, 0.01)
    assert_close(light_at_centre(wall.material("lime", emission=0.5)), (0, 0.5, 0), 0.01)


def test_a_shadow_falls_where_geometry_puts_it_and_is_soft():
    above = sk.Camera((0, 9, 0), (0, 0, 0), orthographic=True)
    model = sk.sphere(0.5).translate((0, 1.2, 0)) | sk.plane()
    row = pixels(
        sk.Scene(model, lights=[sk.Light((1, 1, 0))], sky="black", camera=above), (129, 129)
    )[64, :, 0]
    x = np.linspace(-1, 1, 129) * above.half_height
    assert row[abs(x + 1.2) < 0.5].max() < 0.02 < 0.6 < row[x > 0.7].min()
    assert ((row > 0.1) & (row < 0.6) & (x < -1.2)).sum() >= 3


def test_a_mirror_shows_what_is_behind_the_camera(render_backend):
    mirror = sk.box((2, 2, 0.1)).material("white", roughness=0, metal=1)
    lamp = sk.sphere(1).material("red", emission=0.6).translate((0, 0, 12))
    assert_close(
        pixels(sk.Scene(mirror | lamp, lights=[], **DARK), backend=render_backend)[32, 32],
        (0.8, 0, 0),
        0.02,
    )


def test_sky_fog_and_ground():
    glowing = sk.box(1).material("white", emission=0.6)
    foggy = pixels(sk.Scene(glowing, lights=[], fog=7, **DARK))
    assert_close(sk.srgb_to_linear(foggy[32, 32]), 0.3, 0.01)
    outdoors = pixels(
        sk.Scene(sk.sphere(1), camera=FRONT, sky=lambda d: sk.vec3(0, 0, d.y > 0), ground="lime")
    )
    assert outdoors[0, 0].tolist() == [0, 0, 1]
    assert outdoors[-1, 0].argmax() == 1


def test_an_orthographic_camera_has_no_perspective():
    camera = sk.Camera(target=(0, 0, 0), direction=(0, 0, 1), height=4, orthographic=True)
    near, far = (
        pixels(sk.sphere(1).translate((0, 0, z)), camera=camera, transparent=True)[..., 3].sum()
        for z in (3, -30)
    )
    assert_close([near / far, far / (np.pi * 16**2)], 1, 0.03)


def test_layers(render_backend):
    disc = sk.Layer(sk.circle(0.5), fill="red", stroke="lime", stroke_width=0.2)
    lit = sk.Layer(sk.circle(0.2).translate((1.5, 0)), glow="blue", glow_width=0.5)
    raised = sk.Layer(
        sk.rectangle(0.2).translate((-1.5, 0.5)), shadow="white", shadow_offset=(0, -0.5)
    )
    camera = sk.Camera(target=(0, 0), height=2)
    image = pixels(
        sk.Scene([disc, lit, raised], camera=camera, background="black"), (200, 100), render_backend
    )
    assert_close(image[50, 100], (1, 0, 0), 0.02)
    assert image[50, 125].argmax() == 1
    assert image[35, 175, 2] > image[20, 175, 2] > image[20, 175, 0] == 0
    assert image[50, 25].min() > 0.5 > image[70, 25].max()


def test_data_views(render_backend):
    options = {"camera": sk.Camera((0, 0, 9), (0, 0, 0)), "backend": render_backend}
    depth, steps, section = (
        pixels(sk.sphere(1), view=view, **options) for view in ("depth", "steps", "distance")
    )
    assert depth[32, 32, 0] > depth[32, 43, 0] > depth[0, 0, 0] == 0
    assert steps[32, 45].sum() > steps[32, 32].sum() > steps[0, 0].sum()
    assert section[32, 32, 0] > section[32, 32, 2]
    assert section[0, 0, 0] < section[0, 0, 2]


def test_notebooks_get_a_picture():
    for thing in (sk.sphere(1), sk.circle(1), sk.Scene(sk.sphere(1))):
        assert Image.open(io.BytesIO(thing._repr_png_())).size == (640, 400)


@pytest.mark.skipif(sys.platform == "darwin", reason="needs a peak that is not inherited")
def test_a_huge_picture_needs_little_beyond_its_own_memory():
    code = """
import psutil, sdfkit as sk
image = sk.render(sk.circle(1), size=(20_000, 2_000), backend="native")
if psutil.WINDOWS:
    peak = [psutil.Process().memory_info().peak_wset // 1024]
else:
    peak = [line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")]
print(*peak, *image.getpixel((10_000, 1_000)))
"""
    peak, red, _, blue = map(int, python("-c", code).stdout.split())
    assert peak * 1024 < 20_000 * 2_000 * 4 + 256e6
    assert red > blue


@pytest.mark.parametrize("size", [1e-3, 1, 1e3])
@pytest.mark.parametrize(
    ("solid", "lowest"),
    [
        (sk.box(1).rotate(np.arccos(3**-0.5), (1, 0, 1)), -(3**0.5)),
        (sk.field(lambda p: p.x**4 + p.y**4 + p.z**4 - 1).rotate(np.pi / 4, (1, 0, 0)), -(2**0.25)),
        (sk.sphere(1) - sk.box(1).translate((0, -0.7, 0)), 0.3),
        (sk.box((1, 0.1, 1)) - sk.sphere(0.3) | sk.capsule((1, 0, 1), (1, -1, 1), 1e-3), -1.001),
    ],
    ids=["corner", "shallow", "skin", "wire"],
)
def test_the_ground_touches_the_lowest_point(solid, lowest, size):
    extent = extent_of(sk.Scene(solid.scale(size)), {})
    assert extent.lo[1] / size == pytest.approx(lowest, abs=2e-3)
