"""On every public object, a write takes effect or raises."""

import copy
import operator
import pickle

import pytest
from helpers import python

import sdfkit as sk


def objects():
    world = sk.World()
    body, ids = world.add_body(sk.box(1)), world.add_particles([(5, 0, 0), (6, 0, 0)])
    return {
        "world": world,
        "body": body,
        "joint": world.add_hinge(body, None, (0, 0, 0), axis=(0, 0, 1)),
        "grab": world.grab(body, (0, 0, 0)),
        "constraint": world.add_sticks([ids]),
        "snapshot": world.snapshot(),
        "state": world.save_state(),
        "shape": sk.sphere(1),
        "mesh": sk.box(1).mesh(resolution=8),
        "frame": sk.Frame(),
        "param": sk.Param("size", 1.0),
        "camera": sk.Camera((0, 0, 5)),
        "light": sk.Light((0, 1, 0)),
        "layer": sk.Layer(sk.circle(1)),
        "scene": sk.Scene(sk.box(1), lights=[sk.Light((0, 1, 0))], background="red"),
    }


def test_a_name_with_no_meaning_cannot_be_set():
    for each in objects().values():
        for name in ("colour", "radius", "dim"):
            with pytest.raises(AttributeError):
                setattr(each, name, 1)


@pytest.mark.parametrize(
    "path",
    "body.position body.velocity body.angular_velocity body.rotation body.center_of_mass "
    "world.gravity world.positions world.body_positions world.bodies world.known_params "
    "world.joints "
    "joint.anchor grab.target mesh.colors mesh.normals frame.position camera.eye light.direction "
    "scene.background scene.lights".split(),
)
def test_a_copy_cannot_be_written_into(path):
    owner, name = path.split(".")
    with pytest.raises((ValueError, TypeError), match=r"read-only|does not support"):
        operator.setitem(getattr(objects()[owner], name), 0, 1)


def test_copies_of_those_can():
    world = objects()["world"]
    place, bodies = world.bodies[0].position.copy(), copy.copy(world.bodies)
    place[0], bodies[0] = 3, None
    assert place[0] == 3 and pickle.loads(pickle.dumps(world.known_params)) == {}


def test_a_window_takes_another_scene_and_refuses_the_rest(display):
    program = """
import pytest, sdfkit as sk
class Game(sk.Window): pass
disc = sk.circle(sk.Param("radius", 1.0))
with sk.Window(disc.color("red"), size=(160, 160), panel=False) as window:
    window.frame()
    window.scene = disc.color("blue")
    with pytest.raises(AttributeError): window.camera = None
    with pytest.raises(AttributeError): window.state.pause = True
    with pytest.raises(TypeError): window.params["radius"] = 2
    with pytest.raises(TypeError): window.scene = 5
    window.frame()
    print(window.screenshot().getpixel((80, 80)))
with Game(disc, size=(64, 64)) as game:
    game.score = 1
"""
    result = python("-c", program, env=display)
    assert (result.stdout.strip(), result.returncode) == ("(0, 0, 255)", 0), result.stderr
