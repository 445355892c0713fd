"""`fwidth`, `dfdx`, `dfdy`, `resolution` and `mouse`, against differences between pixels."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest
from helpers import assert_close, differences, python, run, uniform
from PIL import Image

import sdfkit as sk
from sdfkit.fields.linking.tapes import _Tiers
from sdfkit.lang.function import call
from sdfkit.lang.hardware import for_hardware
from sdfkit.lang.opcodes import CALL, LOOP
from sdfkit.lang.types import vector

PIXEL = 2 / 540
PALETTE = sk.Table([0.3, 1.7, 0.9])


@pytest.fixture(params=["native", "gl"])
def draw(request):
    """Draws with one sample, and gives floats from 0 to 1."""
    if request.param == "gl":
        request.getfixturevalue("gl")

    def draw(scene, size=(48, 32), **options):
        return np.asarray(sk.render(scene, size=size, samples=1, backend=request.param, **options))

    return lambda *args, **options: draw(*args, **options) / 255


# Each of these passes a value to `probe` in another kind of place, and returns what that gives.


def arithmetic(p, probe):
    a, b = sk.sin(p.x * 3) / (2 + p.y), sk.exp(p.y) ** p.x
    return probe(sk.atan2(a, b) + sk.log(b) - abs(sk.min(a, p.y)) + sk.sqrt(2 - a))


def vectors_and_matrices(p, probe):
    turn = sk.rotation_3d(sk.normalize(sk.vec3(p, 1)), p.x) * p.y + p.x
    return probe(sk.inverse(turn + sk.scale_matrix((4, 5, 6))).T @ turn @ p.yxy).z


def tables(p, probe):
    corners = [p * 0.2, (2, p.x), (1, 2), p.yx - (2, -2)]
    return probe(sk.sd_polygon((0.3, -2), corners) * PALETTE[sk.to_int(p.x > 0)])


def in_branches(p, probe):
    q = p * p.yx
    if p.x > 0.3:
        return probe(q.x * p.x)
    if p.y > 0:
        q = sk.sin(q) * 3
        if p.x > -0.5:
            return probe(q.y)
    return probe(sk.length(q + 1))


def in_a_loop(p, probe):
    a, b, c, total = 1.0, 0.5, p.x, 0.0
    for _ in range(sk.to_int(p.y * 3 + 5)):
        total += probe(a)
        a, b, c = b, c, sk.sin(a + c * p.y)  # a tangent takes two iterations to reach `a`
    return total


def after_a_loop(p, probe):
    z = p
    while sk.length(z) < 2:
        z = z * 1.3 + sk.sin(z.yx) * 0.1 + sk.normalize(z) * 0.3
    return probe(z).x


def in_called_formulas(p, probe):
    def inner(x: sk.Float, scale: sk.Float) -> tuple[sk.Float, sk.Float]:
        return probe(x * scale * p.y), x * x

    change, square = sk.function(inner)(p.x, 2)
    return change + sk.function(inner)(3, square)[0]


def of_a_shape(p, probe):
    row = sk.union(*[sk.circle(0.1).translate((i / 20 - 2, i % 3)) for i in range(70)], k=0.05)
    return probe(row(p) + sk.gradient(lambda x: x**3)(p.x))


@pytest.mark.parametrize(
    "place",
    [
        arithmetic,
        vectors_and_matrices,
        tables,
        in_branches,
        in_a_loop,
        after_a_loop,
        in_called_formulas,
        of_a_shape,
    ],
)
@pytest.mark.parametrize("route", ["numpy", "native32", "gl"], indirect=True)
def test_they_equal_differences(place, route):
    @sk.function
    def plain(p: sk.Vec2):
        return place(p, lambda x: x)

    @sk.function
    def changes(p: sk.Vec2):
        return sk.vec2(place(p, sk.dfdx), place(p, sk.dfdy)) / PIXEL

    points = uniform(-1, 1, 60, 2)
    tolerance = 1e-6 if route == "numpy" else 1e-3
    assert_close(run(route, changes, points), differences(plain, points), tolerance)


def test_fwidth_and_the_pixel_of_a_direct_call():
    @sk.function
    def widths(p: sk.Vec2, other: sk.Float = 1):
        return sk.fwidth(sk.vec4(3 * p.x - 4 * p.y, other + sk.time, sk.floor(p.x), sk.dfdx(p.x)))

    assert_close(widths((0.2, 0.1)), (7 * PIXEL, 0, 0, 0))
    assert_close(widths((0.2, 0.1), params={"resolution": (100, 200)})[0], 0.14)


def test_an_edge_is_one_pixel_wide_at_any_size(draw):
    def disc(p):
        d = sk.exp(sk.length(p) * 3) - sk.exp(1.5)  # far from a distance
        return sk.saturate(0.5 - d / sk.fwidth(d))

    for side in (30, 150):
        grey = draw(disc, (side, side))[..., 0]
        assert grey.sum() == pytest.approx(np.pi * (side / 4) ** 2, rel=0.02)
        assert ((grey > 0) & (grey < 1))[side // 2].sum() <= 2


def steps(p):
    """How far p moves from pixel to pixel, as a colour."""
    return sk.vec3(sk.dfdx(p.x), sk.dfdy(p.y), sk.dfdx(p.y)) * 10 + 0.1


SQUARE = sk.rectangle((9, 9))
VIEW = sk.Camera(target=(0, 0), height=1)


@pytest.mark.parametrize(
    ("scene", "expected"),
    [
        (sk.Scene(steps), (0.725, 0.725, 0.1)),
        (sk.Scene(steps, camera=VIEW), (0.4125, 0.4125, 0.1)),
        (sk.Scene([], background=steps), (0.725, 0.725, 0.1)),
        (sk.Scene(sk.sphere(1), overlays=steps), (0.725, 0.725, 0.1)),
        (sk.Scene(sk.Layer(SQUARE, fill=steps), camera=VIEW), (0.4125, 0.4125, 0.1)),
        (sk.Scene(SQUARE.color(steps).scale(0.5), camera=VIEW), (0.725, 0.725, 0.1)),
        (sk.Scene(SQUARE.color(steps).rotate(-np.pi / 2), camera=VIEW), (0.1, 0.1, 0.4125)),
    ],
)
def test_each_place_in_2d_has_its_own_units(scene, expected, draw):
    assert abs(draw(scene) - expected).max() < 0.003


WEIGHTS = (10, 20, 30)


def glowing(shape, paint):
    return shape.material(paint, roughness=1, metal=1, emission=1)


def footprint(p):
    return sk.saturate(sk.dot(sk.fwidth(p), WEIGHTS))


def decoded(draw, scene_for, size):
    """A scene's picture, with the paint that each pixel shows, by a ramp that is lit alike."""
    levels = np.linspace(0, 0.6, 13)
    grey = sk.Param("grey", 0.0)
    plain = scene_for(lambda p: grey)
    ramp = [draw(plain, params={"grey": each})[16, 24, 0] for each in levels]
    return np.interp(draw(scene_for(footprint), size)[..., 0], ramp, levels)


@pytest.mark.parametrize("parts", [1, 9])
def test_a_surface_has_the_footprint_of_its_pixel(parts, draw):
    """The truth is where the neighbouring pixels' rays hit. Large trees run on tapes."""
    camera = sk.Camera((0.5, 1, 3), (0, 0, 0))

    def shape_for(paint):
        ball = glowing(sk.sphere(0.5), paint).scale(2).translate((0.1, 0, 0))
        return sk.union(ball, *(sk.sphere(0.1).translate((i, 0, 9)) for i in range(parts - 1)))

    def scene_for(paint):
        return sk.Scene(shape_for(paint), camera=camera, lights=[], sky="black", ground=False)

    def hits(dx, dy):
        rows, columns = np.indices((320, 480)) + 0.5
        screen = np.stack([columns + dx - 240, 160 - rows + dy], axis=-1) / 160
        rays = sk.normalize(screen @ camera.axes[:2] * camera.half_height - camera.eye)
        offset = camera.eye - (0.1, 0, 0)
        b = rays @ offset
        with np.errstate(invalid="ignore"):
            return (offset + rays * (-b - np.sqrt(b * b - offset @ offset + 1))[..., None]) / 2

    expected = sum(abs(hits(*h) - hits(*-h)) for h in np.eye(2) * 1e-3) @ WEIGHTS / 2e-3
    is_clear = expected < 0.3  # nearer the rim, a ray that stops a pixel short is far off
    assert is_clear.sum() > 70_000
    assert abs(decoded(draw, scene_for, (480, 320)) - expected)[is_clear].max() < 0.01


def lines(p):
    return sk.saturate(sk.min_component(abs(sk.fract(p * 3) - 0.5) / sk.fwidth(p * 3)))


def test_all_tiers_of_a_tape_draw_alike(monkeypatch, gl):
    for count in (9, 70):
        ball = sk.sphere(0.6).color(lines)
        balls = [ball.translate((i % 9, i // 9, 0)) for i in range(count)]
        pictures = []
        for is_on_top in (False, True):
            monkeypatch.setattr(_Tiers, "_is_on_top", is_on_top)
            pictures.append(sk.render(sk.union(*balls), size=(60, 40), samples=1))
        np.testing.assert_array_equal(*pictures)
        on_gl = sk.render(sk.union(*balls), size=(60, 40), samples=1, backend="gl")
        assert abs(np.asarray(on_gl, int) - pictures[0]).mean() < 0.1


@pytest.mark.parametrize("dim", [2, 3])
def test_a_body_is_painted_as_its_shape_is(dim, draw):
    shape = (sk.box(1) if dim == 3 else sk.rectangle((1, 1))).color(lines)
    world = sk.World(dim=dim)
    world.add_body(shape)
    camera = sk.Camera((0.3, 0.2, 3), (0, 0, 0)) if dim == 3 else VIEW
    as_body, alone = (draw(sk.Scene(each, ground=False), camera=camera) for each in (world, shape))
    assert np.ptp(alone) > 0.5
    assert abs(as_body - alone).mean() < 0.01


def test_a_textured_floor_does_not_alias_even_in_a_mirror(draw):
    squares = sk.Texture((np.indices((8, 8)).sum(axis=0) % 2 * 255).astype(np.uint8))
    mirror = sk.box((9, 9, 0.1)).material("white", roughness=0, metal=1).translate((0, 8, -1))
    options = {"camera": sk.Camera((0, 1, 4), (0, -0.5, 0)), "sky": "white"}
    far = draw(sk.Scene(mirror, ground=lambda p: squares(p.xz * 31).rgb, **options))
    plain = draw(sk.Scene(mirror, ground=(sk.linear_to_srgb(0.5),) * 3, **options))
    assert abs(far - plain).max() < 0.02


def test_fwidth_of_a_texture(draw):
    ramp = sk.Texture(np.linspace(0, 1, 64)[None], wrap="clamp")
    found = draw(lambda p: sk.fwidth(ramp(p / 4 + 0.5).r) * 32)
    assert abs(found - 32 * (2 / 32) / 4 * 64 / 63).max() < 0.005


@pytest.mark.parametrize(
    "use",
    [
        lambda: sk.fwidth(1.0),
        lambda: sk.dfdx(np.ones((3, 2))),
        lambda: sk.function(lambda x: sk.fwidth(x))(0.5),
        lambda: sk.field(lambda p: sk.length(p) - sk.fwidth(p.x), dim=2),
        lambda: sk.sphere(1).displace(lambda p: sk.dfdy(p.x)),
        lambda: sk.sphere(1).warp(lambda p: p + sk.fwidth(p)),
    ],
)
def test_where_there_is_no_pixel_the_error_says_so(use):
    with pytest.raises(sk.FormulaError, match="need a pixel") as error:
        use()
    assert __file__ in str(error.value)


@pytest.mark.parametrize("place", [in_branches, in_a_loop, in_called_formulas])
def test_the_hardware_is_asked_only_outside_divergent_flow(place):
    def is_uniform(graph):
        loops = [node.loop.graph for node in graph.nodes if node.op is LOOP]
        callees = [node.routine.graph for node in graph.nodes if node.op is CALL]
        return not any(each.reads_pixel for each in loops) and all(map(is_uniform, callees))

    original = sk.function(lambda p: place(p, sk.fwidth))
    routine = for_hardware(original.evaluator.function.trace((vector(2),)))
    assert routine.graph.reads_pixel
    assert is_uniform(routine.graph)

    @sk.function
    def both(p: sk.Vec2):
        return call(routine, [p.node]), original(p)

    assert_close(*both(uniform(-1, 1, 50, 2)))


@pytest.mark.parametrize("options", [{"resolution": 8}, {"tolerance": 0.05}])
def test_a_mesh_has_sharp_edges_in_its_paint(options, tmp_path):
    shape = sk.box(1).material(lambda p: sk.saturate(0.5 + p.x / sk.fwidth(p.x)), metal=1)
    mesh = shape.mesh(**options)
    assert_close(mesh.colors[:, 0], np.sign(mesh.vertices[:, 0]) / 2 + 0.5, 1e-3)
    mesh.save(tmp_path / "a.glb")


def viewer(p):
    return sk.vec3(sk.resolution / 255, sk.mouse.x)


def test_resolution_and_mouse(draw, tmp_path):
    assert_close(draw(viewer, (40, 7)), np.broadcast_to((40 / 255, 7 / 255, 0), (7, 40, 3)))
    assert draw(viewer, params={"mouse": (0.2, 0)})[0, 0, 2] == 0.2
    sk.animate(viewer, tmp_path / "a_%d.png", size=(9, 5), seconds=1, fps=1)
    assert Image.open(next(tmp_path.iterdir())).getpixel((0, 0)) == (9, 5, 0)


def test_a_body_knows_the_resolution(draw):
    world = sk.World(dim=2)
    world.add_body(sk.circle(1).color(viewer))
    assert draw(world, (40, 30))[15, 20].tolist() == [40 / 255, 30 / 255, 0]


def test_a_sky_with_lines_lights_a_level_floor(draw):
    def sky(direction):
        return sk.saturate(abs(direction.x) / sk.fwidth(direction.x) + 0.5)

    assert draw(sk.Scene(sk.sphere(1), sky=sky, ground="white", lights=[]))[-1, 0].min() > 0.3


def test_a_param_may_have_their_names(draw):
    own = sk.Param("resolution", 0.2)
    assert draw(lambda p: own)[0, 0, 0] == 0.2


def test_a_textured_shape_is_drawn_by_other_processes():
    image = sk.Texture(uniform(0, 1, 9, 9, 3))
    shape = sk.circle(1).color(lambda p: image(p * sk.resolution.x / 9).rgb)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        there = sk.render(shape, size=(30, 20), executor=pool)
    np.testing.assert_array_equal(there, sk.render(shape, size=(30, 20)))


def test_the_window_sets_them(display):
    code = """
import sdfkit as sk
from sdfkit.window.events import EventKind, InputEvent, Modifiers
picture = lambda p: sk.vec3(sk.resolution.x / 255, (sk.mouse + 2) / 5)
for scene in (picture, sk.Scene(sk.sphere(1), overlays=picture)):
    with sk.Window(scene, size=(200, 100), panel=False) as window:
        window._display.events = lambda wait: []
        print(window.screenshot().getpixel((0, 0)), window.params)
        window._handle_events([InputEvent(EventKind.MOUSE_MOVE, (150, 100), Modifiers.NONE)])
        print(window.screenshot().getpixel((0, 0)))
"""
    result = python("-c", code, env=display)
    assert result.stdout.splitlines() == ["(200, 102, 102) {}", "(200, 153, 51)"] * 2, result.stderr
