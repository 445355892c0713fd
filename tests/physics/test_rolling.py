"""Round and narrow contacts between bodies. Motion that is steady in theory must stay so."""

import math

import numpy as np
import pytest

import sdfkit as sk

G = 9.81


def lying(shape):
    """Its axis along z."""
    return shape.rotate(math.pi / 2, (1, 0, 0))


def post(radius, x=0, z=0):
    return sk.cylinder(radius, 1).translate((x, -1, z))


def largest(world, steps, measure):
    """Once the contacts have taken up their load."""
    world.step(10)
    return max(world.step() or np.max(abs(measure())) for _ in range(steps))


WHEELS = {
    "wheel": lying(sk.cylinder(0.25, 0.1)),
    "log": lying(sk.cylinder(0.25, 1)),
    "tyre": lying(sk.torus(0.2, 0.05)),
    "hoop": sk.circle(0.25) - sk.circle(0.2),
}


@pytest.mark.parametrize("name", WHEELS)
@pytest.mark.parametrize("speed", [0.3, 2, 8, 30])
def test_wheels_roll_on_without_hopping(name, speed):
    dim = WHEELS[name].dim
    world, spin = sk.World(dim=dim), -speed / 0.25
    world.add_collider(sk.half_plane() if dim == 2 else sk.plane())
    wheel = world.add_body(WHEELS[name], position=(0, 0.25, 0)[:dim], velocity=(speed, 0, 0)[:dim])
    wheel.angular_velocity = spin if dim == 2 else (0, 0, spin)
    assert largest(world, 180, lambda: wheel.position[1] - 0.25) < 5e-4
    assert abs(wheel.velocity[0] / speed - 1) < 0.01


def test_a_car_goes_as_fast_as_its_wheels_turn():
    world = sk.World()
    world.add_collider(sk.plane(), friction=1)
    car = world.add_body(sk.box((1, 0.1, 0.4)), position=(0, 0.25, 0), mass=100)
    for hub in [(x, 0.25, z) for x in (-0.8, 0.8) for z in (-0.5, 0.5)]:
        wheel = world.add_body(WHEELS["wheel"], position=hub, mass=10, friction=1)
        world.add_hinge(wheel, car, hub, axis=(0, 0, 1)).drive(speed=-40, max_force=60)
    world.step(180)
    assert largest(world, 60, lambda: car.velocity - (10, 0, 0)) < 0.02


@pytest.mark.parametrize(("shape", "inertia"), [(sk.sphere(0.25), 0.4), (WHEELS["wheel"], 0.5)])
def test_rolling_in_a_hollow_gains_no_energy(shape, inertia):
    world = sk.World(sleep=False)
    world.add_collider(sk.box((9, 9, 2)) - lying(sk.cylinder(5.25, 3)), friction=2)
    body = world.add_body(shape, position=(0, -5, 0), velocity=(2, 0, 0), friction=2)
    body.angular_velocity = (0, 0, -8)
    world.step(600)
    energy = (1 + inertia) * body.velocity @ body.velocity / 2 + G * (body.position[1] + 5)
    assert 0.97 < energy / ((1 + inertia) * 2) <= 1


def add_roller(world, x, speed):
    roller = lying(sk.cylinder(0.2, 2))
    spin = (0, 0, -speed / 0.2)
    world.add_body(roller, position=(x, 0, 0), kinematic=True, angular_velocity=spin)


@pytest.mark.parametrize("speed", [0.5, 2, 12])
def test_a_ball_spins_in_place_on_two_rollers(speed):
    world, place = sk.World(sleep=False), (0, math.sqrt(0.4**2 - 0.25**2), 0)
    for x in (-0.25, 0.25):
        add_roller(world, x, speed)
    ball = world.add_body(sk.sphere(0.2), position=place, angular_velocity=(0, 0, speed / 0.2))
    assert largest(world, 120, lambda: ball.position - place) < 5e-4


@pytest.mark.parametrize("speed", [0.5, 2, 12])
def test_rollers_carry_a_plank(speed):
    world = sk.World()
    for x in np.arange(-2, 2 + 2 * speed, 0.5):
        add_roller(world, x, speed)
    plank = world.add_body(sk.box((1.5, 0.1, 0.3)), position=(0, 0.3, 0), velocity=(speed, 0, 0))
    assert largest(world, 110, lambda: plank.position[1] - 0.3) < 1e-3
    assert abs(plank.position[0] / speed - 2) < 0.01


def test_a_box_keeps_its_place_on_a_turntable():
    world, options = sk.World(), {"angular_velocity": (0, 2, 0), "friction": 1}
    world.add_body(sk.cylinder(1, 0.1), kinematic=True, **options)
    box = world.add_body(sk.box(0.1), position=(0.7, 0.2, 0), velocity=(0, 0, -1.4), **options)
    world.step(300)
    assert math.dist(box.position, (0.7 * math.cos(10), 0.2, -0.7 * math.sin(10))) < 0.01


SUPPORTS = {
    "post": post(0.1),
    "legs": sk.union(*(post(0.03, x, z) for x in (-0.35, 0.35) for z in (-0.35, 0.35))),
    "ring": sk.torus(0.3, 0.02).translate((0, -0.02, 0)),
}


@pytest.mark.parametrize("support", SUPPORTS)
@pytest.mark.parametrize(
    ("shape", "height"),
    [(sk.box((2, 0.02, 2)), 0.02), (sk.box(0.5), 0.5), (sk.cylinder(0.7, 0.3), 0.3)],
)
def test_wide_bodies_rest_on_narrow_supports(support, shape, height):
    world = sk.World()
    world.add_collider(SUPPORTS[support])
    body = world.add_body(shape, position=(0.03, height + 0.02, -0.02))
    world.step(300)
    assert math.dist(body.position, (0.03, height, -0.02)) < 2e-3


@pytest.mark.parametrize(("offset", "stays"), [(0.17, True), (0.23, False)])
def test_a_tray_tips_when_its_centre_passes_the_edge(offset, stays):
    world = sk.World()
    world.add_collider(post(0.2))
    tray = world.add_body(sk.cylinder(1, 0.02), position=(0.6 * offset, 0.02, 0.8 * offset))
    world.step(180)
    assert (abs(tray.position[1] - 0.02) < 1e-3) == stays


@pytest.mark.parametrize("name", WHEELS)
@pytest.mark.parametrize("speed", [4, 8, 14, 25])
def test_wheels_roll_over_the_seams_of_tiles(name, speed):
    dim = WHEELS[name].dim
    world, spin = sk.World(dim=dim), -speed / 0.25
    for x in range(2 * speed):
        world.add_collider(
            sk.rectangle(0.5) if dim == 2 else sk.box((0.5, 0.5, 2)), position=(x, -0.5, 0)[:dim]
        )
    wheel = world.add_body(WHEELS[name], position=(0, 0.25, 0)[:dim], velocity=(speed, 0, 0)[:dim])
    wheel.angular_velocity = spin if dim == 2 else (0, 0, spin)
    assert largest(world, 90, lambda: wheel.position[1] - 0.25) < 1e-3


@pytest.mark.parametrize("drop", [0.2, 1])
@pytest.mark.parametrize(
    "support", [post(0.05), post(0.05) | sk.sphere(0.04).translate((0, -1, 0))]
)
@pytest.mark.parametrize("shape", [sk.box(0.5), sk.cylinder(0.5, 0.5)])
def test_a_thick_body_stays_on_the_post_that_it_lands_on(shape, support, drop):
    world = sk.World()
    world.add_collider(support)
    body = world.add_body(shape, position=(0.02, 0.5 + drop, 0.01))
    world.step(400)
    assert abs(body.position[1] - 0.5) < 2e-3


@pytest.mark.parametrize("size", [0.02, 1])
def test_a_parked_car_stays_on_its_springs_and_sleeps(size):
    world = sk.World()
    world.add_collider(sk.plane(), friction=1)
    car = world.add_body(sk.box((2 * size, size / 4, size)), position=(0, size, 0), mass=1000)
    wheel = sk.circle(0.4 * size).extrude(0.12 * size)
    for place in np.multiply([(x, 0.4, z) for x in (-1.4, 1.4) for z in (-1.2, 1.2)], size):
        hub = world.add_body(sk.sphere(size / 10), position=place, mass=5)
        spring = world.add_slider(hub, car, place, axis=(0, 1, 0))
        spring.drive(target=0, compliance=size / 30_000, damping=3000 / math.sqrt(size))
        world.add_hinge(world.add_body(wheel, position=place, mass=20), hub, place)
    world.step(240)
    assert car.is_asleep and math.dist(car.position / size, (0, 1 - 250 * G / 30_000, 0)) < 0.005
