"""`Texture`, against SciPy, the GL driver's own sampler, and areas of texels."""

import pickle

import numpy as np
import pytest
from helpers import assert_close, differences, run, uniform
from PIL import Image
from scipy.ndimage import map_coordinates

import sdfkit as sk
from sdfkit.gl.context import with_context
from sdfkit.rendering.targets import FULLSCREEN_TRIANGLE

SCIPY_MODES = {"repeat": "grid-wrap", "clamp": "nearest", "mirror": "reflect"}


def noise(*shape, dtype=np.uint8):
    """It has no 0, so that no texel is transparent."""
    random = np.random.default_rng(sum(shape))
    if np.dtype(dtype).kind == "f":
        return random.uniform(-3, 3, shape).astype(dtype)
    return random.integers(1, np.iinfo(dtype).max, shape, dtype, endpoint=True)


def by_scipy(array, uv, wrap="repeat", order=1):
    planes = np.atleast_3d(array).astype(float).transpose(2, 0, 1)
    planes /= np.iinfo(array.dtype).max if array.dtype.kind == "u" else 1
    at = (1 - uv[:, 1]) * array.shape[0] - 0.5, uv[:, 0] * array.shape[1] - 0.5
    found = [map_coordinates(each, at, order=order, mode=SCIPY_MODES[wrap]) for each in planes]
    color = found[:3] if len(found) > 2 else found[:1] * 3
    return np.stack([*color, found[-1] if len(found) % 2 == 0 else np.ones(len(uv))], axis=-1)


def checkerboard(side):
    return (np.indices((side, side)).sum(axis=0) % 2 * 255).astype(np.uint8)


@pytest.mark.parametrize("wrap", SCIPY_MODES)
@pytest.mark.parametrize("filter", ["nearest", "linear"])
def test_lookups_equal_scipys(wrap, filter, route):
    array, uv = noise(5, 7, 4), uniform(-2.5, 2.5, 60, 2)
    found = run(route, sk.Texture(array, wrap, filter), uv)
    assert_close(
        found, by_scipy(array, uv, wrap, int(filter == "linear")), 1e-5 if "32" in route else route
    )


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float16, np.float32, np.float64])
@pytest.mark.parametrize("shape", [(1, 1), (1, 6), (9, 1, 1), (4, 3, 2), (8, 40, 3), (6, 5, 4)])
def test_any_size_and_type(shape, dtype):
    array, uv = noise(*shape, dtype=dtype), uniform(-1, 2, 50, 2)
    assert_close(sk.Texture(array)(uv), by_scipy(array, uv), 1e-6)
    assert_close(sk.Texture(array)(uv, 1e-9), by_scipy(array, uv), 1e-6)
    assert sk.Texture(array).size == shape[1::-1]


@pytest.mark.parametrize("mode", ["1", "L", "P", "LA", "RGB", "RGBA", "CMYK", "I;16", "F"])
def test_a_file_reads_as_it_looks(mode, tmp_path):
    deep = {"I;16": noise(3, 5, dtype=np.uint16), "F": noise(3, 5, dtype=np.float32)}
    image = Image.fromarray(deep[mode]) if mode in deep else Image.fromarray(noise(3, 5, 4))
    image = image if mode in deep else image.convert("RGB").convert(mode)
    image.save(path := tmp_path / ("a b.tif" if mode in ("CMYK", "F") else "a b.png"))
    uv = uniform(0, 1, 30, 2)
    expected = by_scipy(deep.get(mode, np.asarray(image.convert("RGBA"))), uv)
    for source in (path, str(path), image):
        assert_close(sk.Texture(source)(uv), expected, 1e-6)


def test_a_picture_of_a_texture_is_the_image(gl):
    array = noise(16, 16, 3)
    image = sk.Texture(array)
    for backend in ("native", "gl"):
        drawn = sk.render(lambda p: image(p / 2 + 0.5), size=(16, 16), samples=1, backend=backend)
        np.testing.assert_array_equal(drawn, array)


def test_a_texture_is_a_formula():
    image = sk.Texture(noise(4, 4, 4))
    for scene_for in (lambda paint: paint, lambda paint: sk.Layer(sk.circle(1), fill=paint)):
        pictures = (sk.render(scene_for(each), size=(9, 9)) for each in (image, lambda p: image(p)))
        np.testing.assert_array_equal(*pictures)


def by_the_driver(array, size, uv):
    """Mipmapped lookups at `uv`, which is GLSL in terms of a pixel formula's p."""
    source = f"""#version 330 core
        uniform sampler2D image; out vec4 color;
        void main() {{
            vec2 p = gl_FragCoord.xy / {size / 2} - 1.0;
            color = texture(image, {uv});
        }}"""

    def draw(context):
        texture = context.texture(array.shape[1::-1], 3, array[::-1].copy(), alignment=1)
        texture.build_mipmaps()
        texture.use(0)
        target = context.simple_framebuffer((size, size))
        target.use()
        program = context.program(vertex_shader=FULLSCREEN_TRIANGLE, fragment_shader=source)
        context.vertex_array(program, []).render(vertices=3)
        return target.read(alignment=1)

    return np.frombuffer(with_context(draw), np.uint8).reshape(size, size, 3)[::-1]


@pytest.mark.parametrize("scale", [0.1, 0.5, 1, 2, 4, 40])
def test_mipmaps_are_the_drivers(scale, gl):
    """Whole levels only, since drivers approximate the blend between two."""
    array = noise(32, 32, 3)
    image = sk.Texture(array, color=False)
    expected = by_the_driver(array, 32, f"vec2(p.y, -p.x) * {scale:f} + 0.3")
    for backend in ("native", "gl"):
        drawn = sk.render(
            lambda p: image(sk.vec2(p.y, -p.x) * scale + 0.3),
            size=(32, 32),
            samples=1,
            backend=backend,
        )
        assert abs(np.asarray(drawn, int) - expected).max() <= 3


def test_a_level_between_two_is_their_blend(route):
    image, uv = sk.Texture(noise(12, 20, 3)), uniform(0, 1, 20, 2)
    found = run(route, image, uv, np.full(20, 1.25))
    assert_close(found, 0.75 * image(uv, 1) + 0.25 * image(uv, 2), 1e-5)
    assert_close(image(uv, -3), image(uv))
    assert_close(image(uv, 99), image(uv, 4))


@pytest.mark.parametrize("shape", [(7, 5), (1, 9), (6, 11), (3, 3)])
def test_each_level_is_the_mean_over_its_area(shape):
    array = noise(*shape, dtype=float)
    height, width = (max(side // 2, 1) for side in shape)
    fine = array.repeat(height, 0).repeat(width, 1)
    expected = fine.reshape(height, shape[0], width, shape[1]).mean(axis=(1, 3))
    rows, columns = np.indices((height, width)) + 0.5
    centers = np.stack([columns / width, 1 - rows / height], axis=-1)
    assert_close(sk.Texture(array)(centers, 1)[..., 0], expected)
    assert_close(sk.Texture(array)(centers, 9)[..., 0], array.mean())


def test_a_far_pattern_keeps_its_brightness():
    def far_grey(texture):
        return np.asarray(sk.render(lambda p: texture(p * 37.3), size=(16, 16)), int)

    light = sk.linear_to_srgb(0.5) * 255
    assert abs(far_grey(sk.Texture(checkerboard(64))) - light).max() < 1
    assert abs(far_grey(sk.Texture(checkerboard(64) / 255, color=True)) - light).max() < 1
    assert abs(far_grey(sk.Texture(checkerboard(64), color=False)) - 127.5).max() < 1


def test_nearest_never_blends():
    image = sk.Texture(checkerboard(64), filter="nearest")
    drawn = sk.render(lambda p: image(p * 37.3), size=(16, 16), samples=1)
    assert set(np.unique(drawn)) == {0, 255}


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
@pytest.mark.parametrize("wrap", SCIPY_MODES)
def test_a_sprite_has_no_dark_fringe(dtype, wrap):
    sprite = np.zeros((21, 30, 4))
    sprite[:9, 4:17] = sprite[15, 29] = (1, 0.6, 0.2, 1)
    image = sk.Texture((sprite * 255).astype(dtype) if dtype is np.uint8 else sprite, wrap)
    for level in (0, 0.5, 1, 2.7, 9):
        found = image(uniform(-1, 2, 2000, 2), level)
        assert ((found[:, 3] > 0.01) & (found[:, 3] < 0.9)).any()
        assert abs(found[found[:, 3] > 0, :3] - (1, 0.6, 0.2)).max() < 1e-5


def test_each_side_of_a_sprite_keeps_its_own_colour():
    sprite = np.zeros((4, 8, 4), np.uint8)
    sprite[:, 1], sprite[:, 4] = (255, 0, 0, 255), (0, 0, 255, 255)
    assert_close(sk.Texture(sprite)([(2 / 8, 0.5), (4 / 8, 0.5)]), [(1, 0, 0, 0.5), (0, 0, 1, 0.5)])


def test_data_stays_under_an_alpha_of_zero():
    assert_close(sk.Texture([[(0.2, 0.4, 0.6, 0), (1, 1, 1, 1)]], color=False)((0.25, 0.5))[1], 0.4)


@pytest.mark.parametrize("wrap", SCIPY_MODES)
@pytest.mark.parametrize("dtype", [np.uint8, float])
def test_derivatives_and_intervals(wrap, dtype):
    image = sk.Texture(noise(6, 9, 3, dtype=dtype), wrap)

    @sk.function
    def green(uv: sk.Vec2):
        return image(uv).g

    centers = uniform(-1.5, 2.5, 300, 2)
    assert_close(sk.gradient(green)(centers), differences(green, centers, 1e-7), 1e-6)
    centers[:100] = np.round(centers[:100] * (18, 12)) / (18, 12)  # on the borders of cells
    for half in (1e-4, 0.03, 0.3, 5):
        low, high = sk.interval(green)(centers - half, centers + half)
        inside = green(centers + half * uniform(-1, 1, 40, 1, 2))
        assert ((low - 1e-12 <= inside) & (inside <= high + 1e-12)).all()
        assert (high - low).max() <= min(600 * half, 6)


def test_a_heightmap_is_a_solid():
    heights = np.zeros((33, 33), np.uint8)
    heights[8, 20] = 255  # one spike, which a ray must not step through
    image = sk.Texture(heights, wrap="clamp")
    land = sk.box((1, 0.1, 1)).displace(lambda p: -0.5 * image(p.xz / 2 + 0.5).r)
    x, z = 20.5 / 33 * 2 - 1, 1 - 8.5 / 33 * 2
    assert land.bounds[1][1] >= 0.6
    hit = sk.raycast(land, (-3, 0.35, z), (1, 0, 0))
    assert hit.position[0] == pytest.approx(x - 1 / 33, abs=2e-3)


def test_textured_shapes_pickle_and_colour_their_meshes():
    image = sk.Texture(noise(8, 8, 3))
    ball = pickle.loads(pickle.dumps(sk.sphere(1).color(lambda p: image(p.xy).rgb)))
    mesh = ball.mesh(resolution=8)
    expected = pickle.loads(pickle.dumps(image))(mesh.vertices[:, :2])[:, :3]
    assert_close(mesh.colors, expected, 1e-5)


def test_a_later_change_to_the_array_has_no_effect():
    for array in (np.full((2, 2), 255, np.uint8), np.ones((2, 2))):
        image = sk.Texture(array)
        array[:] = 0
        assert_close(image((0.3, 0.3)), 1)


def test_wild_coordinates_read_within_the_texture(backend):
    uv = np.array([(np.nan, 0), (np.inf, -np.inf), (1e30, -1e30), (3e9, 0.5)])
    for wrap in SCIPY_MODES:
        image = sk.Texture(np.full((100, 3), 51, np.uint8), wrap)
        for found in (image(uv, backend=backend), image(uv, uv[:, 0], backend=backend)):
            assert (np.isnan(found[:, 0]) | np.isclose(found[:, 0], 0.2)).all()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: sk.Texture([1.0, 2.0]), r"shape \(height, width\)"),
        (lambda: sk.Texture(np.ones((2, 2, 5))), r"shape \(height, width\)"),
        (lambda: sk.Texture(np.ones((0, 2))), "1 to 33,554,432 texels"),
        (lambda: sk.Texture(np.broadcast_to(0.0, (9000, 9000))), "got 9,000 x 9,000"),
        (lambda: sk.Texture([[0, 255]]), "no known range"),
        (lambda: sk.Texture([[np.nan]]), "finite"),
        (lambda: sk.Texture([[2.0]], color=True), "from 0 to 1"),
        (lambda: sk.Texture([[0]], wrap="border"), "'repeat', 'clamp', 'mirror'"),
        (lambda: sk.Texture([[0]], filter="cubic"), "'linear', 'nearest'"),
        (lambda: sk.Texture(None), "a path, an image or an array"),
        (lambda: sk.Texture(__file__), "as an image"),
        (lambda: sk.sphere(1).color(lambda p: sk.Texture([[0]])(p).r), "uv must be of type vec2"),
    ],
)
def test_bad_input(make, message):
    with pytest.raises((ValueError, TypeError, sk.AssetError), match=message):
        make()
