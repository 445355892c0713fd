"""A flush cut leaves no lid for particles or bodies, and a seam no wall."""

import numpy as np
import pytest
from helpers import assert_close

import sdfkit as sk


def pipe(scale):
    return (sk.box(1) - sk.cylinder(0.5, 1)).scale(scale)


@pytest.mark.parametrize("speed", [0, 60])
@pytest.mark.parametrize("scale", [1, 0.1])
@pytest.mark.parametrize("kind", ["particle", "ball", "box"])
def test_what_falls_down_a_flush_bore_falls_freely(kind, scale, speed):
    def height(collider):
        world, start = sk.World(), np.array([0.1, 1.5, 0.05]) * scale
        world.add_collider(collider)
        if kind == "particle":
            world.add_particles(start, radius=0.1 * scale, velocities=(0, -speed, 0))
        else:
            shape = (sk.sphere if kind == "ball" else sk.box)(0.2 * scale)
            body = world.add_body(shape, position=start, velocity=(0, -speed, 0))
        world.step(60)
        return world.positions[0, 1] if kind == "particle" else body.position[1]

    assert_close(height(pipe(scale)), height(sk.sphere(1).translate((9, 0, 0))), 1e-3)


def test_the_rim_of_a_flush_bore_holds_a_larger_ball():
    world = sk.World()
    world.add_collider(pipe(1))
    world.add_particles((0, 2, 0), radius=0.6)
    world.step(120)
    assert_close(world.positions[0, 1], 1 + (0.6**2 - 0.5**2) ** 0.5, 5e-3)


def test_a_flush_nut_falls_down_a_post():
    world = sk.World()
    world.add_collider(sk.plane() | sk.cylinder(0.1, 1))
    nut = world.add_body(sk.box((0.4, 0.1, 0.4)) - sk.cylinder(0.2, 0.1), position=(0, 1.3, 0))
    world.step(90)
    assert_close(nut.position[1], 0.1, 0.01)
