"""Sleep, motors, energy, overlaps and reported contacts, each against a closed form."""

import math
import os
from pathlib import Path

import numpy as np
import pytest
from helpers import python
from scipy.spatial.distance import pdist

import sdfkit as sk

G = 9.81


def with_floor(dim=3, **options):
    world = sk.World(dim, **options)
    return world, world.add_collider(sk.plane() if dim == 3 else sk.half_plane())


@pytest.mark.parametrize("size", [0.01, 1, 300])
def test_nothing_sleeps_in_free_fall(size):
    world = sk.World(2)
    body = world.add_body(sk.rectangle(size))
    world.step(240)
    assert body.position[1] == pytest.approx(-G * 8, rel=1e-9)


@pytest.mark.parametrize(("radius", "degrees"), [(0.05, 0.2), (0.5, 0.2), (8, 1)])
def test_a_disc_rolls_down_the_gentlest_slope(radius, degrees):
    world, slope = sk.World(2), math.radians(degrees)
    up = np.array([math.sin(slope), math.cos(slope)])
    world.add_collider(sk.half_plane(normal=up))
    disc = world.add_body(sk.circle(radius), position=radius * up)
    world.step(480)
    assert math.dist(disc.position, radius * up) == pytest.approx(G * up[0] / 1.5 * 32, rel=0.02)


def test_a_leaning_tower_falls_and_then_sleeps():
    (world, _), lean = with_floor(2), math.radians(7)
    height = 30 * math.cos(lean) + 3 * math.sin(lean)
    tower = world.add_body(sk.rectangle((3, 30)), position=(0, height), rotation=lean)
    world.step(3000)
    assert tower.is_asleep and tower.position[1] == pytest.approx(3, abs=0.01)


def test_a_slow_turntable_keeps_turning():
    world = sk.World(2)
    table = world.add_body(sk.circle(1), angular_velocity=0.005)
    world.add_hinge(table, None, (0, 0))
    world.step(600)
    assert table.rotation == pytest.approx(0.05)


@pytest.mark.parametrize("strength", [{}, {"max_force": 30}, {"max_force": 1e8}])
@pytest.mark.parametrize("kind", ["hinge", "slider"])
def test_a_servo_stops_at_its_target(kind, strength):
    world = sk.World(2)
    arm = world.add_body(sk.rectangle((1, 0.1)))
    joint = getattr(world, f"add_{kind}")(arm, None, (0, 0))
    joint.drive(target=-0.7, **strength)
    world.step(90)
    assert (joint.angle if kind == "hinge" else joint.offset) == pytest.approx(-0.7, abs=1e-3)
    assert abs(arm.angular_velocity) + np.linalg.norm(arm.velocity) < 1e-3


@pytest.mark.parametrize("ratio", [3, 100, 2000])
def test_a_heavy_box_does_not_rebound_from_a_light_one(ratio):
    world, _ = with_floor(2)
    world.add_body(sk.rectangle(0.5), position=(0, 0.5))
    box = world.add_body(sk.rectangle(0.5), position=(0, 3.5), density=ratio)
    world.step(40)
    heights = [world.step() or box.position[1] for _ in range(120)]
    assert np.allclose(heights, 1.5, atol=0.05)


@pytest.mark.parametrize("tilt", [0.03, 0.5])
@pytest.mark.parametrize("shape", [sk.circle(0.5), sk.ellipse((0.6, 0.5))])
def test_a_rocker_swings_no_wider(shape, tilt):
    world, _ = with_floor(2, sleep=False)
    toy = world.add_body(shape, position=(0, 0.5), center_of_mass=(0, -0.2), friction=2)
    toy.angular_velocity = 5 * tilt
    angles = abs(np.array([world.step() or toy.rotation for _ in range(1200)]))
    assert 0.7 < angles[-200:].max() / angles[:200].max() < 1.01


def test_a_frictionless_nut_winds_down_on_the_energy_released():
    pitch = 0.1

    def thread(radius):
        def distance(p):
            wave = sk.abs(sk.fract(p.y / pitch - sk.atan2(p.x, p.z) / math.tau) - 0.5)
            return (sk.length(p.xz) - radius + pitch * wave) * 0.7

        return sk.field(distance, dim=3, lipschitz=1.05, bounds=((-0.4, -1, -0.4), (0.4, 1, 0.4)))

    world = sk.World()
    world.add_collider(thread(0.25), friction=0)
    nut = world.add_body(sk.cylinder(0.45, 0.15) - thread(0.258), position=(0, 0.5, 0), friction=0)
    world.step(150)
    spin = sk.quat_rotate(sk.quat_inverse(nut.rotation), nut.angular_velocity)
    released = G * nut.mass * (0.5 - nut.position[1])
    assert 0.8 < spin @ nut.inertia @ spin / 2 / released <= 1


def test_recovery_from_overlap_ends_in_a_crowd_and_goes_on_once_there_is_room():
    world, corners = sk.World(2, gravity=0), [(-4, -4), (4, -4), (4, 4), (-4, 4)]
    for k in range(4):
        world.add_collider(sk.segment(corners[k - 1], corners[k], thickness=1))
    world.add_bodies(sk.circle(0.5), (np.indices((9, 9)).reshape(2, -1).T - 4) * 0.7)
    world.step(600)
    before = world.body_positions
    world.step(60)
    assert abs(before).max() < 3.5 and abs(world.body_positions - before).max() < 1e-4
    for wall in world.bodies[:4]:
        wall.remove()
    world.step(400)
    assert pdist(world.body_positions).min() > 0.99


@pytest.mark.parametrize("speed", [0.01, 0.2, 5])
def test_a_sideways_bounce_has_no_least_speed(speed):
    world, _ = with_floor(2)
    world.add_collider(sk.rectangle(1), position=(1.5 + speed / 4, 1), friction=0)
    ball = world.add_body(
        sk.circle(0.5), position=(0, 0.5), velocity=(speed, 0), friction=0, restitution=0.5
    )
    world.step(30)
    assert ball.velocity[0] == pytest.approx(-speed / 2, rel=0.01)


@pytest.mark.parametrize("restitution", [0, 0.8])
@pytest.mark.parametrize("speed", [3, 17, 46, 90])
@pytest.mark.parametrize("is_particle", [False, True])
def test_contacts_report_the_whole_impulse_of_an_impact(is_particle, speed, restitution):
    world, impulse = sk.World(2, gravity=0), 0
    wall = world.add_collider(sk.rectangle(0.5), position=(1.5, 0), restitution=restitution)
    if is_particle:
        world.add_particles((0, 0), radius=0.05, velocities=(speed, 0), mass=2)
    else:
        world.add_body(sk.circle(0.05), velocity=(speed, 0), mass=2)
    for _ in range(30):
        world.step()
        contacts = world.contacts
        impulse += contacts.force[:, 0] @ np.where(contacts.a == wall.id, -1, 1) * world.dt
    assert impulse == pytest.approx(2 * speed * (1 + restitution), rel=0.01)


@pytest.mark.parametrize("ratio", [1, 400])
def test_sleeping_bodies_report_their_weight(ratio):
    world, floor = with_floor()
    world.add_body(sk.box(0.5), position=(0, 0.5, 0), mass=1)
    top = world.add_body(sk.box(0.5), position=(0, 1.5, 0), mass=ratio)
    world.step(400)
    weight = world.contacts.force[world.contacts.a == floor.id, 1].sum()
    assert top.is_asleep and weight == pytest.approx(G * (1 + ratio), rel=2e-3)


@pytest.mark.parametrize("x", [3e6, -1e9])
def test_a_plane_has_no_end(x):
    world, _ = with_floor()
    ball = world.add_body(sk.sphere(0.5), position=(x, 1, 0))
    world.add_particles((x, 1, 3), radius=0.1)
    world.step(120)
    assert np.allclose((ball.position[1], world.positions[0, 1]), (0.5, 0.1), atol=1e-3)


def test_each_island_takes_its_own_effort():
    def run(has_dice):
        world, _ = with_floor(sleep=False)
        crates = world.add_bodies(sk.box(0.5), [(0.1 * k, 0.6 + 1.1 * k, 0) for k in range(3)])
        if has_dice:
            world.add_bodies(sk.box(0.005), [(50, 0.005 + 0.01 * k, 0) for k in range(8)])
        world.step(120)
        return world.substeps, crates[-1].position

    (few, alone), (many, beside) = run(False), run(True)
    assert few <= 6 and many >= 24 and np.array_equal(alone, beside)


def test_given_substeps_hold():
    world, _ = with_floor(substeps=3)
    world.add_bodies(sk.box(0.005), [(0, 0.005 + 0.01 * k, 0) for k in range(8)])
    world.step(5)
    assert world.substeps == 3


def many_heaps():
    """Enough for both the narrow phase and the solver to use threads."""
    (world, _), random = with_floor(), np.random.default_rng(0)
    for k, shape in enumerate([sk.box(0.4), sk.cylinder(0.4, 0.4), sk.sphere(0.4)]):
        places = np.indices((20, 1, 20)).reshape(3, -1).T * 2.5 + (0, 0.8 + 1.2 * k, 0)
        world.add_bodies(shape, places, rotations=random.normal(size=(400, 4)))
    world.step(50)
    return hash(tuple(world.body_positions.flat))


def test_many_islands_run_the_same_on_any_number_of_threads():
    program = "from physics.test_body_laws import *; print(many_heaps())"
    environments = ({**os.environ, "SDFKIT_THREADS": count} for count in "13")
    one, three = (python("-c", program, cwd=Path(__file__).parents[1], env=e) for e in environments)
    assert one.stdout == three.stdout != ""


@pytest.mark.parametrize("size", [0.1, 1])
@pytest.mark.parametrize("dim", [2, 3])
def test_a_wall_with_open_joints_comes_to_rest(dim, size):
    world, _ = with_floor(dim)
    places = [
        (2.5 * (k + row % 2 / 2), 0.6 * row + 0.3, 0)
        for row in range(14)
        for k in range(8 - row % 2)
    ]
    places, half = np.multiply(places, size)[:, :dim], np.multiply((1, 0.3, 0.5), size)[:dim]
    bricks = world.add_bodies(sk.box(half) if dim == 3 else sk.rectangle(half), places)
    world.step(480)
    assert bricks[-1].is_asleep and abs(world.body_positions[1:] - places).max() < 0.06 * size


@pytest.mark.parametrize("speed", [10, 35, 80])
def test_a_flipper_hits_a_ball_within_the_step_in_which_it_starts(speed):
    world = sk.World(2, gravity=0)
    flipper = world.add_body(sk.rectangle((0.04, 0.006), center=(0.04, 0)), mass=0.05)
    ball = world.add_body(sk.circle(0.013), position=(0.06, 0.025), mass=0.08, friction=0)
    hinge = world.add_hinge(flipper, None, (0, 0), limits=(0, 0.4))
    world.step(2)
    hinge.drive(speed=speed)
    world.step(5)
    # It has the speed of the point that hit it, and gains more as it slides outward.
    assert 0.06 * speed < ball.velocity[1] < 0.075 * speed


@pytest.mark.parametrize("force", [10, 40, 90, 400])
@pytest.mark.parametrize("is_grab", [False, True])
def test_a_sudden_pull_takes_nothing_through_a_wall(is_grab, force):
    world = sk.World(gravity=0)
    world.add_collider(sk.box((0.005, 1, 1)), position=(0.05, 0, 0))
    ball = world.add_body(sk.sphere(0.015), mass=0.08)
    if is_grab:
        hand = world.grab(ball, max_force=force)
        world.step(2)
        hand.move_to((1, 0, 0))
    else:
        world.add_spring(ball, (1, 0, 0), stiffness=force, rest_length=0)
    world.step(10)
    assert ball.position[0] == pytest.approx(0.03, abs=0.003)


@pytest.mark.parametrize(
    ("radius", "size", "speed"), [(0.1, 0.01, 2.5), (0.3, 0.01, 3), (10, 1, 25)]
)
def test_a_ball_keeps_its_speed_around_a_track(radius, size, speed):
    world = sk.World(2, gravity=0)
    world.add_collider(sk.circle(2 * radius) - sk.circle(radius + size), friction=0)
    ball = world.add_body(sk.circle(size), position=(0, -radius), velocity=(speed, 0), friction=0)
    world.step(round(math.tau * radius / speed * 60))
    assert 0.98 < np.linalg.norm(ball.velocity) / speed < 1.002


@pytest.mark.parametrize("seed", range(4))
def test_a_stack_of_carved_plates_settles_and_sleeps(seed):
    (world, _), random = with_floor(), np.random.default_rng(seed)
    plate = sk.cylinder(0.12, 0.01) - sk.cylinder(0.09, 0.01).translate((0, 0.012, 0))
    places = random.normal(size=(12, 3)) * (0.003, 0, 0.003)
    plates = world.add_bodies(plate, places + np.outer(0.011 + 0.022 * np.arange(12), (0, 1, 0)))
    deepest = max(world.step() or world.contacts.depth.max(initial=0) for _ in range(200))
    assert deepest < 0.003 and plates[-1].is_asleep
    assert plates[-1].position[1] == pytest.approx(0.23, abs=0.003)


@pytest.mark.parametrize("spacing", [0.5, 0.8])
def test_a_crowd_drifts_all_the_way_apart_and_gains_next_to_no_speed(spacing):
    world = sk.World(2, gravity=0)
    discs = world.add_bodies(sk.circle(0.5), np.indices((12, 12)).reshape(2, -1).T * spacing)
    world.step(600)
    assert pdist(world.body_positions).min() > 0.99
    assert max(np.linalg.norm(disc.velocity) for disc in discs) < 0.02
