"""Setting a body's properties, and adding and reading many bodies at once."""

import numpy as np
import pytest

import sdfkit as sk

G = 9.81


@pytest.fixture
def crate():
    """Asleep on a floor."""
    world = sk.World(2)
    world.add_collider(sk.half_plane())
    body = world.add_body(sk.rectangle(0.5), position=(0, 0.5))
    world.step(90)
    assert body.is_asleep
    return body


def test_an_augmented_assignment_takes_effect(crate):
    crate.position += (1, 2)
    crate.velocity += (3, 0)
    crate.world.step(6)
    assert crate.position[0] == pytest.approx(1.3, abs=1e-4) and crate.position[1] > 2.4


@pytest.mark.parametrize(("friction", "speed"), [(0, 4), (0.125, 4 - 0.25 * G)])
def test_friction(crate, friction, speed):
    crate.friction, crate.velocity = friction, (4, 0)
    crate.world.step(60)
    assert crate.velocity[0] == pytest.approx(speed, abs=0.02)
    assert crate.static_friction == friction


def test_less_friction_on_a_slope_wakes_what_lies_on_it():
    world = sk.World(2, gravity=(2, -G))
    slope = world.add_collider(sk.half_plane())
    box = world.add_body(sk.rectangle(0.5), position=(0, 0.5))
    world.step(120)
    assert box.is_asleep
    slope.friction = 0
    world.step(60)
    assert box.velocity[0] == pytest.approx(2, rel=0.01)


def test_restitution(crate):
    crate.restitution, crate.position = 0.5, (0, 2.5)
    crate.world.step(42)
    peak = max(crate.world.step() or crate.position[1] for _ in range(40))
    assert peak == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize(("name", "value"), [("mask", 0), ("layer", 0)])
def test_a_filter_lets_it_fall_through(crate, name, value):
    setattr(crate, name, value)
    crate.world.step(60)
    assert crate.position[1] == pytest.approx(0.5 - G / 2, abs=0.03)


def test_kinematic_and_back(crate):
    crate.kinematic, crate.position = True, (0, 10)
    crate.world.step(30)
    assert crate.position[1] == 10 and crate.mass == np.inf
    crate.kinematic = False
    crate.world.step(60)
    assert crate.position[1] == pytest.approx(10 - G / 2, abs=0.03)
    assert crate.mass == pytest.approx(1)


def test_a_new_shape_keeps_the_density_and_the_joints():
    world = sk.World(2)
    bob = world.add_body(sk.circle(0.1), position=(0, -2), density=3)
    hinge = world.add_hinge(bob, None, (0, 0))
    bob.shape = sk.rectangle(0.5).translate((1, 0))
    assert bob.mass == pytest.approx(3) and np.allclose(bob.center_of_mass, (1, -2))
    world.step(60)
    assert hinge.error < 1e-4 and np.linalg.norm(bob.center_of_mass) == pytest.approx(5**0.5, 1e-3)


def test_a_collider_with_a_new_shape_drops_what_slept_on_it(crate):
    crate.world.bodies[0].shape = sk.half_plane() - sk.rectangle((2, 1))
    crate.world.step(120)
    assert crate.position[1] == pytest.approx(-0.5, abs=2e-3)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("friction", -1, "0 or more"),
        ("restitution", 2, "1 or less"),
        ("mask", 0.5, "integer"),
        ("mass", 0, "above 0"),
        ("shape", sk.half_plane(), "unbounded"),
        ("shape", sk.sphere(1), "2D"),
    ],
)
def test_a_bad_value_changes_nothing(crate, name, value, message):
    before = getattr(crate, name)
    with pytest.raises(ValueError, match=message):
        setattr(crate, name, value)
    assert getattr(crate, name) == before and crate.is_asleep


@pytest.mark.parametrize("dim", [2, 3])
def test_adding_many_is_the_same_as_adding_each(dim):
    random, count = np.random.default_rng(dim), 12
    shape = (sk.rectangle((0.3, 0.1)) if dim == 2 else sk.cylinder(0.2, 0.3)).translate([0.1] * dim)
    given = {
        "position": random.uniform(1, 4, (count, dim)),
        "rotation": random.normal(size=count if dim == 2 else (count, 4)),
        "velocity": random.normal(size=(count, dim)),
        "density": random.uniform(1, 5, count),
        "friction": random.random(count),
    }
    each, many = sk.World(dim), sk.World(dim)
    for world in each, many:
        world.add_collider(sk.half_plane() if dim == 2 else sk.plane())
    for k in range(count):
        each.add_body(shape, **{name: values[k] for name, values in given.items()})
    places, rotations, velocities = (given.pop(n) for n in ("position", "rotation", "velocity"))
    added = many.add_bodies(shape, places, rotations=rotations, velocities=velocities, **given)
    assert added == many.bodies[1:]
    for world in each, many:
        world.step(40)
    assert np.allclose(many.body_positions, [body.position for body in each.bodies], atol=1e-6)
    assert np.allclose(many.body_rotations, [body.rotation for body in each.bodies], atol=1e-6)


def test_one_bad_row_adds_no_body():
    world = sk.World()
    with pytest.raises(ValueError, match="density must be above 0"):
        world.add_bodies(sk.box(1), np.eye(3), density=[1, 0, 1])
    assert world.body_count == 0 and world.body_positions.shape == (0, 3)


def test_dynamic_bodies_follow_their_params():
    world, shape = sk.World(2), sk.rectangle(sk.Param("half", 0.5))
    world.add_collider(sk.half_plane())
    boxes = world.add_bodies(shape, [(0, 0.5), (9, 0.5)], density=2)
    for half in (0.5, 1.2, 0.3):
        world.params["half"] = half
        world.step(120)
        assert np.allclose([box.mass for box in boxes], 8 * half**2, rtol=0.01)
        assert np.allclose(world.body_positions[1:, 1], half, atol=0.005)


def test_a_collider_that_is_put_into_a_sleeping_body_pushes_it_out(crate):
    crate.world.add_collider(sk.rectangle(0.5), position=(0.8, 0.5))
    crate.world.step(90)
    assert crate.position[0] == pytest.approx(-0.2, abs=0.005)


def test_a_motor_refuses_a_spring_with_no_target(crate):
    with pytest.raises(ValueError, match="needs a target"):
        crate.world.add_hinge(crate, None, (0, 0)).drive(speed=1, damping=5)
