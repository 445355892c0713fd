"""Pictures, against geometry that can be worked out by hand."""

import math

import numpy as np
import pytest
from helpers import assert_close

import sdfkit as sk
from sdfkit.rendering import scene_files

SIZE = (120, 80)


def pixels(scene, size=SIZE, **options):
    return np.asarray(sk.render(scene, size=size, **options)) / 255


@pytest.mark.parametrize("size", [(30, 20), (20, 30), (1, 1), (601, 515)])
def test_pixel_coordinates(render_backend, size):
    image = pixels(lambda p: sk.vec3(p / 4 + 0.5, 0.25), size, backend=render_backend, samples=1)
    x, y = np.meshgrid(*((2 * np.arange(n) + 1 - n) / min(size) for n in size))
    assert_close(image, np.stack([x / 4 + 0.5, -y / 4 + 0.5, x * 0 + 0.25], axis=-1), 0.6 / 255)


def test_pixel_formulas_may_give_grey_a_tuple_or_alpha(render_backend):
    tint = sk.Param("tint", "red")
    assert sk.render(lambda p: 0.2, size=(1, 1), backend=render_backend).getpixel((0, 0)) == (
        51,
        51,
        51,
    )
    assert sk.render(
        lambda p: (sk.time, 0, 1), size=(1, 1), time=1, backend=render_backend
    ).getpixel((0, 0)) == (255, 0, 255)
    image = sk.render(
        lambda p: sk.vec4(tint, 0.2),
        size=(1, 1),
        transparent=True,
        params={"tint": "#102030"},
        backend=render_backend,
    )
    assert image.getpixel((0, 0)) == (16, 32, 48, 51)


def test_a_disc_covers_its_area(render_backend):
    camera = sk.Camera(target=(0, 0), height=4)
    alpha = pixels(
        sk.circle(1).scale((1.5, 1)), camera=camera, transparent=True, backend=render_backend
    )[..., 3]
    assert alpha.sum() == pytest.approx(1.5 * math.pi * 20**2, rel=2e-3)
    assert 100 < ((alpha > 0) & (alpha < 1)).sum() < 200  # one pixel of smooth edge


def test_a_sphere_has_the_size_that_perspective_gives_it(render_backend):
    camera = sk.Camera((0, 0, 4), (0, 0, 0), fov=0.8)
    alpha = pixels(
        sk.sphere(1), (300, 200), camera=camera, transparent=True, backend=render_backend
    )[..., 3]
    radius = 100 * math.tan(math.asin(1 / 4)) / math.tan(0.4)
    assert math.sqrt(alpha.sum() / math.pi) == pytest.approx(radius, abs=0.25)


def test_up_is_up_and_right_is_right(render_backend):
    shape = sk.sphere(0.3).color("red").translate((1, 0.5, 0))
    image = pixels(
        shape,
        camera=sk.Camera((0, 0, 5), (0, 0, 0), fov=0.6),
        transparent=True,
        backend=render_backend,
    )
    rows, columns = np.nonzero(image[..., 3])
    assert rows.max() < 40 < 60 < columns.min()
    assert image[rows, columns, 0].mean() > 2 * image[rows, columns, 1].mean()


@pytest.mark.parametrize("size", [(120, 80), (60, 120)])
@pytest.mark.parametrize(
    "shape",
    [
        sk.box((3, 1, 0.5)).translate((50, 9, 0)),
        sk.torus(1e-3, 2e-4),
        sk.sphere(1000) - sk.plane(),
        sk.rectangle((5, 1), angle=1),
    ],
)
def test_the_camera_frames_the_scene(shape, size):
    rows, columns = np.nonzero(pixels(shape, size, transparent=True, backend="native")[..., 3])
    assert 0 < columns.min() < columns.max() < size[0] - 1
    assert 0 < rows.min() < rows.max() < size[1] - 1
    assert max(np.ptp(columns) / size[0], np.ptp(rows) / size[1]) > 0.65


@pytest.mark.parametrize(
    "shape", [sk.plane(), sk.sphere(1) & sk.sphere(1).translate((9, 0, 0)), sk.sphere(0)]
)
def test_infinite_and_empty_shapes_draw(render_backend, shape):
    assert pixels(shape, backend=render_backend).min() > 0.1


def test_normals_view(render_backend):
    image = pixels(
        sk.box(1), camera=sk.Camera((5, 0, 0), (0, 0, 0)), view="normals", backend=render_backend
    )
    assert_close(image[40, 60], (1, 0.5, 0.5), 1 / 255)


@pytest.mark.parametrize("name", scene_files.pieces())
def test_gl_and_native_draw_the_same_gallery(gl, name):
    scene = scene_files.load(scene_files.pieces()[name])
    on_gl, native = (pixels(scene, (160, 90), time=0.5, backend=each) for each in ("gl", "native"))
    assert native.std() > 0.05
    assert abs(on_gl - native).mean() < 1 / 255


def test_a_picture_too_long_for_the_driver_is_still_right():
    def slow(p):
        return sk.loop(sk.to_int(70_000 + p.x), lambda i, total: total + 2.0**-17, 0)

    assert_close(pixels(slow, (4, 4), samples=1), 70_000 / 2**17, 1 / 255)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": (0, 5)}, "size must be from 1"),
        ({"size": (10**6, 10**6)}, "size must be from 1"),
        ({"size": 5}, "two integers"),
        ({"samples": 0}, "samples must be"),
        ({"view": "wire"}, "view must be one of"),
        ({"backend": "numpy"}, "backend must be"),
        ({"params": {"r": 1}}, "no Param named 'r'"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        sk.render(sk.sphere(1), **options)


def test_bad_cameras_and_scenes():
    with pytest.raises(ValueError, match="in radians"):
        sk.Camera((0, 0, 1), (0, 0, 0), fov=45)
    with pytest.raises(ValueError, match="eye and target must differ"):
        sk.Camera((1, 1, 1), (1, 1, 1))
    with pytest.raises(TypeError, match="a scene is a shape"):
        sk.render("sphere")


@pytest.mark.parametrize(
    "name", "render animate Scene Layer Light Camera Window show to_shadertoy".split()
)
def test_a_misspelt_keyword_is_blamed_on_what_was_called(name):
    with pytest.raises(TypeError, match=rf"^{name}\b.* keyword argument 'colour'"):
        getattr(sk, name)(sk.circle(1), colour="red")


@pytest.mark.parametrize("name", ["opacity", "radiance", "clearance", "t"])
def test_an_exported_param_keeps_a_name_that_the_shading_uses_too(validate_glsl, name):
    source = sk.to_fragment_shader(sk.sphere(sk.Param(name, 1.0)), version="300 es")
    assert f"uniform float {name};" in source
    validate_glsl(source.partition("\n")[2].replace("main()", "unused()"), "300 es")
