"""Worlds in pictures, films and the window."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest
from desktop import eventually, viewing
from PIL import Image

import sdfkit as sk
from sdfkit.jit.compilation import compilation

FRONT = sk.Camera(target=(0, 0, 0), direction=(0, 0, 1), height=4, orthographic=True)


def pixels(scene, **options):
    return np.asarray(sk.render(scene, **{"size": (80, 80), "camera": FRONT, **options})).astype(
        int
    )


def hue_at(image, x, y):
    """The strongest channel."""
    return "rgb"[image[round(40 - 20 * y), round(40 + 20 * x), :3].argmax()]


def test_things_hide_each_other(render_backend):
    world = sk.World()
    world.add_collider(sk.box((1, 1, 0.1)).color("lime"))
    world.add_particles([(-0.5, 0.5, 1), (0.5, 0.5, -1), (1.5, 0.5, -1)], radius=0.2, color="red")
    world.add_cloth((-1.5, -0.8, 2), (2, 0, -4), (0, 0.5, 0), 5, color="blue")
    world.add_rope((-2, 0, 1), (2, 0, 1), 1, radius=0.15, color="red")
    image = pixels(world, backend=render_backend)
    places = [(-0.5, 0.5), (0.5, 0.5), (1.5, 0.5), (-0.8, -0.5), (0.2, -0.5), (0, 0)]
    assert "".join(hue_at(image, *place) for place in places) == "rgrbgr"


@pytest.mark.parametrize("dim", [2, 3])
def test_a_body_looks_like_its_shape(render_backend, dim):
    shape = sk.star(1, 0.4, 5).translate((0.3, 0)).rotate(0.4)
    shape, turn = (
        (shape, 1) if dim == 2 else (shape.extrude(0.3), sk.quat_from_axis_angle((1, 1, 0), 1))
    )
    world = sk.World(dim=dim)
    world.add_body(shape, position=(0.2, 0.5, 0)[:dim], rotation=turn)
    placed = shape.rotate(1, None if dim == 2 else (1, 1, 0)).translate((0.2, 0.5, 0)[:dim])
    ours, theirs = (
        pixels(each, transparent=True, backend=render_backend)[..., 3] for each in (world, placed)
    )
    assert abs(ours - theirs).mean() < 1


def test_drawing_ahead_leaves_the_world_alone_and_compiles_once():
    world = sk.World(dim=2)
    body = world.add_body(sk.circle(0.3).color("red"), position=(0, 1))
    world.on_step(lambda _: body.apply_force((body.mass * 4, 0)))
    assert hue_at(pixels(world, time=0.1, backend="native"), 0, 1) == "r"
    compiled = compilation.cache_info().misses
    assert hue_at(pixels(world, time=0.5, backend="native"), 0.5, 1 - 9.81 / 8) == "r"
    assert compilation.cache_info().misses == compiled
    assert (world.time, *body.position) == (0, 0, 1)


def test_the_debug_view_marks_contacts():
    world = sk.World(dim=2)
    world.add_collider(sk.half_plane())
    world.add_body(sk.circle(1).color("lime"), position=(0, 1))
    assert hue_at(pixels(world, time=0.1, view="debug"), 0, 0) == "r"


@pytest.mark.parametrize("dim", [2, 3])
def test_an_empty_world_is_a_backdrop(dim):
    assert pixels(sk.World(dim=dim), camera=None).min() > 150


def test_a_film_on_an_executor_equals_a_local_one(tmp_path):
    world = sk.World()
    world.add_collider(sk.plane() | sk.sphere(0.3))
    world.fill(sk.sphere(0.4).translate((0, 1, 0)), 0.1)
    options = {"seconds": 0.5, "fps": 7, "size": (64, 48)}
    sk.animate(world, tmp_path / "a.apng", **options)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        sk.animate(world, tmp_path / "b.apng", executor=pool, **options)
    assert (tmp_path / "a.apng").read_bytes() == (tmp_path / "b.apng").read_bytes()
    assert Image.open(tmp_path / "a.apng").n_frames == 4


@pytest.mark.parametrize("dim", [2, 3])
@pytest.mark.parametrize("kind", ["particle", "body"])
def test_the_mouse_drags(display, tmp_path, dim, kind):
    ball = f"sk.{'circle' if dim == 2 else 'sphere'}(0.3).color('red')"
    add = {
        "particle": f"add_particles([0] * {dim}, radius=0.3, color='red'",
        "body": f"add_body({ball}, inertia=1e6",
    }
    (tmp_path / "toy.py").write_text(
        f"import sdfkit as sk\nworld = sk.World(dim={dim}, gravity=0)\n"
        f"world.{add[kind]}, drag=30)\n"
        "scene = sk.Scene(world, camera=sk.Camera(target=(0, 0, 0), height=4))\n"
    )

    def is_red(x, y):
        red, green, _ = desktop.screen()[y, x]
        return red > green + 60

    with viewing(display, tmp_path, "toy.py", "--size", "200x200", "--no-panel") as desktop:
        eventually(lambda: is_red(100, 100))
        desktop.move(100, 100)
        desktop.do("sleep", 0.1, "mousedown", 1, "sleep", 0.1)
        desktop.move(150, 60)
        eventually(lambda: is_red(150, 60))
        desktop.do("mouseup", 1, "key", "BackSpace")
        eventually(lambda: is_red(100, 100) and not is_red(150, 60))
