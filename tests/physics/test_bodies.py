"""Rigid bodies, against closed forms. Settings are the defaults unless stated."""

import math

import numpy as np
import pytest
from helpers import assert_close, uniform

import sdfkit as sk

G = 9.81
DIMS = pytest.mark.parametrize("dim", [2, 3])


def box(dim, half=0.5, *, general=False):
    """With `general`, the same shape in a form that has no quick way to collide."""
    make, half = sk.rectangle if dim == 2 else sk.box, np.broadcast_to(half, 3)[:dim]
    return make(half).scale(1) if general else make(half)


def ball(dim, radius):
    return sk.circle(radius) if dim == 2 else sk.sphere(radius)


def on_ground(dim, *, normal=(0, 1, 0), friction=0.5, **options):
    world = sk.World(dim=dim, **options)
    plane = sk.half_plane if dim == 2 else sk.plane
    world.add_collider(plane(normal=normal[:dim]), friction=friction)
    return world


def turned(dim, angle):
    return angle if dim == 2 else sk.quat_from_axis_angle((0, 0, 1), angle)


@pytest.mark.parametrize(
    ("shape", "volume", "center", "moments"),
    [
        (sk.box((1, 2, 3)).translate((1, 0, 0)), 48, (1, 0, 0), np.array([13, 10, 5]) / 3),
        (sk.sphere(2), 32 / 3 * math.pi, 0, [1.6] * 3),
        (sk.torus(1, 0.25), math.pi**2 / 8, 0, [0.5390625, 1.046875, 0.5390625]),
        (
            sk.cylinder(0.01, 2).rotate(math.pi / 2, (0, 0, 1)),
            4e-4 * math.pi,
            0,
            [5e-5, 4 / 3, 4 / 3],
        ),
        (sk.sphere(1).scale((1, 2, 0.1)), 0.8 / 3 * math.pi, 0, np.array([4.01, 1.01, 5]) / 5),
        (sk.box(0.5) | sk.box(0.5).translate((1, 0, 0)), 2, (0.5, 0, 0), np.array([2, 5, 5]) / 12),
        (sk.circle(1) - sk.circle(0.5), 0.75 * math.pi, 0, 0.625),
        (sk.rectangle((2, 1), center=(3, 4), angle=1), 8, (3, 4), 5 / 3),
    ],
)
def test_mass_comes_from_the_shape(shape, volume, center, moments):
    body = sk.World(dim=shape.dim).add_body(shape, density=3)
    assert abs(body.mass / (3 * volume) - 1) < 0.005
    assert_close(body.center_of_mass, center, 1e-3)
    own = np.diag(body.inertia) if shape.dim == 3 else body.inertia
    np.testing.assert_allclose(own / body.mass, moments, rtol=0.01)
    assert_close(body.position, 0)


def test_mass_can_be_overridden():
    shape, turn = sk.box(1).rotate(1, (1, 1, 0)), sk.quat_from_axis_angle((0, 1, 0), math.pi / 2)
    body = sk.World().add_body(
        shape,
        position=(0, 5, 0),
        rotation=turn,
        mass=2,
        center_of_mass=(1, 0, 0),
        inertia=(1, 2, 3),
    )
    assert_close([body.mass, *body.center_of_mass], [2, 0, 5, -1])
    assert_close(body.inertia, np.diag([1, 2, 3]))
    assert_close(body.rotation, turn)


def test_a_tumbling_body_keeps_angular_momentum_and_energy():
    world = sk.World(gravity=0)
    body = world.add_body(sk.box((0.1, 0.4, 1)), angular_velocity=(0.1, 8, 0.1))

    def state():
        axes = sk.quat_to_matrix(body.rotation)
        momentum = axes @ body.inertia @ axes.T @ body.angular_velocity
        return momentum, momentum @ body.angular_velocity, axes[1, 1]

    momentum, energy, _ = state()
    ups = []
    for _ in range(300):
        world.step()
        ups.append(state()[2])
    assert_close(state()[0], momentum, 1e-10)
    assert abs(state()[1] / energy - 1) < 1e-3
    assert min(ups) < -0.95  # about its middle axis, it flips


def test_forces_and_impulses():
    world = sk.World(dim=2, gravity=0)
    body = world.add_body(sk.circle(1), mass=2)
    body.apply_impulse((0, 4), (1, 0))
    assert_close([*body.velocity, body.angular_velocity], [0, 2, 4])
    body.apply_force((120, 0))
    body.apply_torque(-240)
    world.step(2)
    assert_close([*body.velocity, body.angular_velocity], [1, 2, 0])


@pytest.mark.parametrize(
    ("shape", "share"),
    [
        (sk.circle(0.5), 2 / 3),
        (sk.sphere(0.5), 5 / 7),
        (sk.circle(1).scale(0.5), 2 / 3),
        (sk.sphere(1).scale(0.5), 5 / 7),
        (sk.cylinder(0.5, 0.4).rotate(math.pi / 2, (1, 0, 0)), 2 / 3),
    ],
)
def test_rolling_down_a_slope(shape, share):
    angle = math.radians(20)
    normal = np.array([math.sin(angle), math.cos(angle), 0])
    world = on_ground(shape.dim, normal=normal)
    body = world.add_body(shape, position=0.5 * normal[: shape.dim])
    world.step(120)
    assert abs(np.linalg.norm(body.velocity) / (2 * share * G * math.sin(angle)) - 1) < 0.02


@DIMS
def test_rolling_resistance_stops_a_ball(dim):
    world = on_ground(dim)
    spin = -4 if dim == 2 else (0, 0, -4)
    body = world.add_body(
        ball(dim, 0.5),
        position=(0, 0.5, 0)[:dim],
        velocity=(2, 0, 0)[:dim],
        angular_velocity=spin,
        rolling_resistance=0.1,
    )
    world.step(300)
    assert abs(body.position[0] / (2 / (0.1 * G * (2 / 3 if dim == 2 else 5 / 7))) - 1) < 0.02


@DIMS
@pytest.mark.parametrize("density", [1e-3, 1e3])
def test_friction_does_not_depend_on_mass(dim, density):
    world = on_ground(dim)
    body = world.add_body(
        box(dim), position=(0, 0.5, 0)[:dim], velocity=(5, 0, 0)[:dim], density=density
    )
    world.step(90)
    assert abs(body.position[0] / 2.548 - 1) < 0.01


@DIMS
@pytest.mark.parametrize(("degrees", "seconds"), [(16.2, 10), (17.2, 1), (30, 1)])
def test_a_box_on_a_slope(dim, degrees, seconds):
    angle = math.radians(degrees)
    normal = np.array([math.sin(angle), math.cos(angle), 0])
    world = on_ground(dim, normal=normal, friction=0.3, sleep=False)
    body = world.add_body(
        box(dim), position=0.5 * normal[:dim], rotation=turned(dim, -angle), friction=0.3
    )
    world.step(60 * seconds)
    if degrees < 16.7:
        assert np.linalg.norm(sk.reject(body.position, normal[:dim])) < 1e-4
    else:
        assert (
            abs(np.linalg.norm(body.velocity) / G / (math.sin(angle) - 0.3 * math.cos(angle)) - 1)
            < 0.01
        )


@DIMS
@pytest.mark.parametrize("e", [0.5, 0.9])
@pytest.mark.parametrize("make", [ball, box])
def test_bounce(dim, e, make):
    world = on_ground(dim)
    body = world.add_body(make(dim, 0.5), position=(0, 2.5, 0)[:dim], restitution=e)
    while body.velocity[1] <= 0:
        world.step()
    assert abs((body.position[1] - 0.5 + body.velocity[1] ** 2 / (2 * G)) / (2 * e * e) - 1) < 0.02


@DIMS
def test_equal_masses_swap_velocities(dim):
    world, x = sk.World(dim=dim, gravity=0), np.eye(dim)[0]
    a, b = (
        world.add_body(ball(dim, 0.5), position=-x * s, velocity=x * s, restitution=1)
        for s in (3, -1)
    )
    world.step(90)
    assert_close([a.velocity, b.velocity], [-x, 3 * x], 1e-6)


@DIMS
def test_conveyor(dim):
    world = sk.World(dim=dim)
    world.add_collider(box(dim, (9, 0.5, 2)), surface_velocity=(2, 0, 0)[:dim], friction=0.4)
    body = world.add_body(box(dim), position=(0, 1, 0)[:dim], friction=0.4)
    world.step(24)
    assert abs(body.velocity[0] / (0.4 * G * 0.4) - 1) < 0.02
    world.step(8)
    assert abs(body.velocity[0] - 2) < 0.01


@DIMS
@pytest.mark.parametrize("floor", ["one shape", "many colliders"])
@pytest.mark.parametrize("kind", ["box", "general", "ball"])
@pytest.mark.parametrize("speed", [0.05, 0.6, 3.7, 4.1, 5.3, 20])
def test_no_bump_at_seams(dim, floor, kind, speed):
    world = sk.World(dim=dim)
    tiles = [box(dim, (0.5, 0.5, 2)).translate((x, -0.5, 0)[:dim]) for x in range(42)]
    for shape in [sk.union(*tiles)] if floor == "one shape" else tiles:
        world.add_collider(shape, friction=0)
    shape = ball(dim, 0.25) if kind == "ball" else box(dim, 0.25, general=kind == "general")
    body = world.add_body(shape, position=(0, 0.25, 0)[:dim], velocity=(speed, 0, 0)[:dim])
    for step in range(120):
        world.step()
        assert step < 5 or abs(body.velocity[1]) < 0.01
    assert abs(body.velocity[0] / speed - 1) < 1e-3


@DIMS
@pytest.mark.parametrize("general", [False, True])
def test_fifteen_boxes_stand(dim, general):
    world = on_ground(dim, friction=0.3, sleep=False)
    starts = uniform(-0.01, 0.01, 15, dim)
    starts[:, 1] = np.arange(15) + 0.5
    bodies = [world.add_body(box(dim, general=general), position=p, friction=0.3) for p in starts]
    world.step(3600)
    assert np.linalg.norm([each.position for each in bodies] - starts, axis=1).max() < 0.01


@DIMS
@pytest.mark.parametrize("sleep", [True, False])
def test_two_unit_boxes_hold_400_times_their_weight(dim, sleep):
    world = on_ground(dim, sleep=sleep)
    for x in (-9, 9):
        world.add_body(box(dim), position=(x, 0.5, 0)[:dim])
    load = world.add_body(box(dim, (10, 10, 0.5)), position=(0, 11, 0)[:dim])
    for _ in range(300):
        world.step()
        assert abs(load.position[1] - 11) < 0.05
    if not sleep:  # it falls asleep while it still rings
        assert_close(world.contacts.force[world.contacts.a == 1, 1].sum(), 402 * G, 1e-3)


def test_contacts_can_be_read():
    world = on_ground(2, sleep=False)
    body = world.add_body(box(2), position=(0, 0.5), mass=3)
    world.add_particles((5, 0.1), radius=0.1)
    world.step(30)
    a, b, particle, point, normal, depth, force = world.contacts
    assert [a.tolist(), b.tolist(), particle.tolist()] == [
        [1] * 3,
        [body.id] * 2 + [-1],
        [-1, -1, 0],
    ]
    assert_close(abs(point), [(0.5, 0), (0.5, 0), (5, 0)], 0.01)
    assert_close(normal, [(0, 1)] * 3)
    assert_close(force[:, 1], [1.5 * G, 1.5 * G, G], 1e-4)
    assert (depth < 1e-3).all()


def test_discs_do_not_hop_when_a_load_is_removed():
    world = on_ground(2)
    low, middle, top = (
        world.add_body(sk.circle(0.5), position=(0, 0.5 + k), density=d)
        for k, d in enumerate((1, 1, 100))
    )
    world.step(20)
    top.remove()
    for _ in range(60):
        world.step()
        assert max(low.position[1] - 0.5, middle.position[1] - 1.5) < 0.01


@DIMS
@pytest.mark.parametrize("kind", ["box", "general", "ball"])
@pytest.mark.parametrize("other", ["body", "collider"])
def test_overlaps_part_gently(dim, kind, other):
    world = sk.World(dim=dim, gravity=0)
    shape = ball(dim, 0.5) if kind == "ball" else box(dim, general=kind == "general")
    first = (world.add_body if other == "body" else world.add_collider)(shape)
    second = world.add_body(shape, position=(0.5, 0.1, 0.05)[:dim])
    world.step(180)
    assert np.linalg.norm(second.position - first.position) > 0.99
    assert max(np.linalg.norm(each.velocity) for each in (first, second)) < 0.01


@DIMS
@pytest.mark.parametrize("kind", ["box", "general", "ball"])
def test_fast_bodies_stay_in_a_thin_box(dim, kind):
    world = sk.World(dim=dim)
    world.add_collider(box(dim, 2).shell(0.01))
    shape = ball(dim, 0.1) if kind == "ball" else box(dim, 0.1, general=kind == "general")
    velocities = sk.normalize(uniform(-1, 1, 12, dim)) * np.geomspace(10, 1000, 12)[:, None]
    bodies = [world.add_body(shape, velocity=v, restitution=0.5, group=1) for v in velocities]
    for _ in range(40):
        world.step()
        assert abs(np.array([each.position for each in bodies])).max() < 2


@DIMS
def test_a_bullet_hits_a_thin_body(dim):
    world = sk.World(dim=dim, gravity=0)
    plate = world.add_body(box(dim, (0.005, 1, 1)), mass=1)
    bullet = world.add_body(
        box(dim, 0.02), position=(-3, 0, 0)[:dim], velocity=(500, 0, 0)[:dim], mass=1
    )
    world.step(3)
    assert bullet.position[0] < plate.position[0]
    assert_close(plate.velocity[0] + bullet.velocity[0], 500, 1e-10)


def test_linked_rings_hang_from_each_other():
    world, ring = sk.World(), sk.torus(0.5, 0.1).rotate(math.pi / 2, (1, 0, 0))
    world.add_collider(ring)
    rings = [
        world.add_body(
            ring,
            position=(0.05, -0.7 * k, 0),
            rotation=sk.quat_from_axis_angle((0, 1, 0), k * math.pi / 2),
            drag=2,
            angular_drag=2,
        )
        for k in (1, 2, 3)
    ]
    world.step(400)
    assert_close([each.position[1] for each in rings], [-0.8, -1.6, -2.4], 0.005)


def test_crossed_bars_rest_edge_on_edge():
    for general in (False, True):
        world = sk.World(gravity=(0, -1, 0))
        world.add_collider(box(3, (2, 0.1, 0.1), general=general).rotate(math.pi / 4, (1, 0, 0)))
        bar = world.add_body(
            box(3, (0.1, 0.1, 2), general=general).rotate(math.pi / 4, (0, 0, 1)),
            position=(0.3, 0.3, 0),
            inertia=1e6,
        )
        world.step(60)
        assert abs(bar.position[1] - 0.2 * 2**0.5) < 0.003


def test_a_thin_rod_comes_to_rest():
    world = on_ground(3)
    rod = world.add_body(
        sk.capsule((-1, 0, 0), (1, 0, 0), 0.01), position=(0, 0.7, 0), rotation=turned(3, 0.5)
    )
    world.step(180)
    assert rod.is_asleep
    assert abs(rod.position[1] - 0.01) < 5e-4


def test_islands_sleep_and_wake():
    world = on_ground(2)
    low, high, apart = (world.add_body(box(2), position=p) for p in [(0, 0.5), (0, 1.5), (5, 0.5)])
    world.step(60)
    assert all(each.is_asleep for each in (low, high, apart))
    high.apply_impulse((0.5, 0))
    world.step()
    assert [each.is_asleep for each in (low, high, apart)] == [False, False, True]
    world.step(90)
    low.remove()
    world.step(60)
    assert abs(high.position[1] - 0.5) < 0.001


def test_a_kinematic_body_pushes_a_sleeping_one():
    world = on_ground(2)
    crate = world.add_body(box(2), position=(0, 0.5))
    ram = world.add_body(box(2), position=(-3, 0.6), velocity=(1, 0), kinematic=True)
    world.step(240)
    assert_close([ram.position[0], crate.position[0]], [1, 2], 0.002)


@DIMS
def test_bodies_and_particles_push_each_other(dim):
    world = sk.World(dim=dim, gravity=0)
    body = world.add_body(box(dim), mass=3)
    world.add_particles((-2, 0.3, 0)[:dim], velocities=(40, 0, 0)[:dim], radius=0.05)
    world.step(30)
    assert_close(3 * body.velocity + world.velocities[0], (40, 0, 0)[:dim], 1e-10)
    assert body.velocity[0] > 5
    assert np.ravel(body.angular_velocity)[-1] < -1


def test_cloth_carries_a_body():
    world = sk.World()
    grid = world.add_cloth((-1, 0, -1), (2, 0, 0), (0, 0, 2), 15, mass=0.02)
    world.pin(grid[[0, 0, -1, -1], [0, -1, 0, -1]])
    body = world.add_body(sk.box(0.2), position=(0, 0.5, 0), mass=1)
    world.step(120)
    assert 0 < body.position[1] < 0.25


@DIMS
def test_a_frame_between_two_steps(dim):
    world = sk.World(dim=dim, gravity=0)
    body = world.add_body(box(dim), velocity=(6, 0, 0)[:dim])
    body.angular_velocity = 6 if dim == 2 else (0, 0, 6)
    world.advance(2.5 / 60)
    expected = (0.15 + math.cos(0.15), math.sin(0.15), 0)[:dim]
    assert_close(body.interpolated_frame.transform_point((1, 0, 0)[:dim]), expected)
