"""Joints, motors and inverse kinematics, against closed forms."""

import math

import numpy as np
import pytest
from helpers import assert_close, uniform
from scipy.optimize import brentq

import sdfkit as sk

G = 9.81
DIMS = pytest.mark.parametrize("dim", [2, 3])


def bar(world, a, b, radius=0.01, **options):
    a, b = (np.array([*p, 0][: world.dim], float) for p in (a, b))
    size, angle = np.linalg.norm(b - a) / 2, math.atan2(*(b - a)[1::-1])
    if world.dim == 2:
        return world.add_body(
            sk.rectangle((size, radius)), position=(a + b) / 2, rotation=angle, **options
        )
    turn = sk.quat_from_axis_angle((0, 0, 1), angle)
    return world.add_body(
        sk.box((size, radius, radius)), position=(a + b) / 2, rotation=turn, **options
    )


def at(world, x, y):
    return (x, y, 0)[: world.dim]


def hinged_chain(world, count, length, add=None):
    bodies, joints = [None], []
    for k in range(count):
        bodies.append(bar(world, (k * length, 0), (k * length + length, 0), group=1))
        joints.append((add or world.add_hinge)(bodies[-1], bodies[-2], at(world, k * length, 0)))
    return bodies[1:], joints


@DIMS
def test_a_hinged_rod_swings_with_its_period(dim):
    world = sk.World(dim=dim)
    hinge = world.add_hinge(
        bar(world, (0, 0), (math.sin(0.05), -math.cos(0.05))), None, at(world, 0, 0)
    )
    angles = np.array([world.step() or hinge.angle + 0.05 for _ in range(400)])
    before = np.flatnonzero((angles[:-1] > 0) & (angles[1:] <= 0))
    crossings = (before + angles[before] / (angles[before] - angles[before + 1])) / 60
    assert abs(np.diff(crossings).mean() / (2 * math.pi * (2 / 3 / G) ** 0.5) - 1) < 1e-3


@DIMS
def test_four_bar_linkage_obeys_freudenstein(dim):
    crank, coupler, rocker, ground = 0.2, 0.5, 0.4, 0.5

    def output(theta):
        def freudenstein(phi):
            third = (crank**2 - coupler**2 + rocker**2 + ground**2) / (2 * crank * rocker)
            return (
                ground / crank * math.cos(phi)
                - ground / rocker * math.cos(theta)
                + third
                - math.cos(theta - phi)
            )

        return brentq(freudenstein, 0.3, 3.1)

    world, start = sk.World(dim=dim), output(0)
    points = [
        (0, 0),
        (crank, 0),
        (ground + rocker * math.cos(start), rocker * math.sin(start)),
        (ground, 0),
    ]
    links = [None, *(bar(world, *points[k : k + 2], group=1) for k in range(3)), None]
    motor, *_ = (world.add_hinge(links[k + 1], links[k], at(world, *points[k])) for k in range(3))
    follower = world.add_hinge(links[3], None, at(world, *points[3]))
    motor.drive(speed=3)
    for _ in range(300):
        world.step()
        assert abs(math.degrees(start + follower.angle - output(motor.angle))) < 0.1
    assert_close(motor.angle, 15, 1e-3)


@DIMS
def test_limits(dim):
    world = sk.World(dim=dim)
    hinge = world.add_hinge(bar(world, (0, 0), (1, 0)), None, at(world, 0, 0), limits=(-0.5, 1))
    slider = world.add_slider(
        bar(world, (3, 0), (4, 0)), None, at(world, 3, 0), axis=at(world, 1, 1), limits=(-0.7, 0)
    )
    world.step(90)
    assert_close([hinge.angle, slider.offset, slider.angle], [-0.5, -0.7, 0], 1e-5)
    assert_close(slider.anchor, at(world, 3 - 0.7 / 2**0.5, -0.7 / 2**0.5), 1e-5)
    hinge.drive(speed=5)
    world.step(60)
    assert_close(hinge.angle, 1, 1e-5)


def test_a_ball_joint_keeps_its_cone():
    world = sk.World()
    rod = bar(world, (0, 0), (1, 0), drag=3, angular_velocity=(20, 0, 0))
    world.add_ball_joint(rod, None, (0, 0, 0), axis=(1, 0, 0), swing=0.6, limits=(-0.3, 0.3))
    world.step(240)
    assert_close(sk.angle_between(rod.position, (1, 0, 0)), 0.6, 1e-4)
    assert abs(world.joints[0].angle) < 0.301


@DIMS
def test_welds_hold_a_beam(dim):
    world = sk.World(dim=dim)
    bodies, _ = hinged_chain(world, 3, 0.3, world.add_weld)
    world.step(120)
    assert abs(bodies[-1].position[1]) < 0.002


@DIMS
@pytest.mark.parametrize("kind", ["hinge", "slider"])
def test_a_motor_has_only_its_strength(dim, kind):
    world = sk.World(dim=dim, gravity=0)
    body = bar(world, (0, 0), (1, 0), mass=3)
    joint = getattr(world, f"add_{kind}")(body, None, at(world, 0, 0))
    joint.drive(speed=2, max_force=1)
    world.step(60)
    assert_close(
        body.velocity[0] if kind == "slider" else np.ravel(body.angular_velocity)[-1],
        1 / 3 if kind == "slider" else 1,
        1e-3,
    )
    joint.drive(target=-1, max_force=20)
    world.step(180)
    assert_close(joint.offset if kind == "slider" else joint.angle, -1, 1e-4)


def test_a_hinge_spring_bends_by_its_compliance():
    world = sk.World(dim=2)
    hinge = world.add_hinge(bar(world, (0, 0), (1, 0), mass=1), None, (0, 0))
    hinge.drive(target=0, compliance=0.01, damping=5)
    world.step(180)
    assert_close(hinge.angle, -0.01 * G / 2 * math.cos(hinge.angle), 1e-4)


@DIMS
def test_springs_and_sticks_hold_bodies(dim):
    world = sk.World(dim=dim)
    body = bar(world, (-0.5, -1), (0.5, -1), mass=2, drag=10)
    world.add_spring(body, at(world, 0, 0), stiffness=100)
    weight = world.add_particles(at(world, 0, -2), mass=1)
    world.add_sticks([(weight[0], body.point(at(world, 0, -1)))])
    world.step(240)
    assert_close([body.position[1], world.positions[0, 1]], np.array([-1, -2]) - 0.03 * G, 1e-4)


def test_any_equation_on_bodies():
    world = sk.World(dim=2)
    heavy, light = (
        world.add_body(sk.circle(0.1), position=(x, 0), mass=m) for x, m in ((0, 3), (1, 1))
    )
    world.add_equations(lambda a, b: a.y + b.y, [(heavy, light)])
    world.step(60)
    assert_close([heavy.velocity[1], light.velocity[1]], [-G / 2, G / 2], 1e-9)


@DIMS
@pytest.mark.parametrize("target", [(0.9, 0.8), (1, 0), (-0.3, 0.5), (1.79, 0.1), (2, 3), (-40, 1)])
def test_a_two_link_arm_reaches_or_points(dim, target):
    world = sk.World(dim=dim)
    upper, fore = bar(world, (0, 0), (1, 0)), bar(world, (1, 0), (1.8, 0))
    world.add_hinge(upper, None, at(world, 0, 0))
    elbow, hand = world.add_hinge(fore, upper, at(world, 1, 0)), fore.point(at(world, 1.8, 0))
    world.grab(hand).move_to(at(world, *target))
    assert world.solve() < 1e-8
    reach = min(math.hypot(*target), 1.8)
    assert_close(hand.position[:2], sk.normalize(target) * reach, 1e-4)
    assert_close(
        abs(math.remainder(elbow.angle, math.tau)), math.acos(min((reach**2 - 1.64) / 1.6, 1)), 1e-4
    )
    assert world.time == 0
    assert not fore.velocity.any()


@pytest.mark.parametrize("target", [(0.9, 0.8), (1, 0), (2, 3)])
@pytest.mark.parametrize("pins", [False, True])
def test_an_arm_of_particles(target, pins):
    world = sk.World(dim=2)
    world.add_particles([(0, 0), (1, 0), (1.8, 0)])
    world.add_sticks([(0, 1), (1, 2)])
    world.pin([0, 2] if pins else 0)
    world.move(2, target) if pins else world.grab(2).move_to(target)
    world.solve()
    _, elbow, hand = world.positions
    reach = min(math.hypot(*target), 1.8)
    assert_close(
        sk.angle_between(elbow, hand - elbow), math.acos(min((reach**2 - 1.64) / 1.6, 1)), 1e-4
    )
    assert_close(sk.normalize(hand), sk.normalize(target), 1e-4)


@DIMS
@pytest.mark.parametrize("abuse", ["drag", "strong drag", "teleport", "torn"])
def test_an_abused_chain_comes_back_together(dim, abuse):
    world = sk.World(dim=dim)
    bodies, joints = hinged_chain(world, 10, 0.3, world.add_ball_joint)
    tip = at(world, 3, 0)
    if abuse == "torn":
        hook = world.add_collider(
            sk.circle(0.01) if dim == 2 else sk.sphere(0.01), position=tip, mask=0
        )
        hold = world.add_ball_joint(bodies[-1], hook, tip)
    elif abuse != "teleport":
        hook = world.grab(bodies[-1], tip, max_force=1e9 if abuse == "strong drag" else None)
    for place in uniform(-30, 30, 40, dim):
        if abuse == "teleport":
            bodies[-1].position = place
        else:
            hook.move_to(place)
        world.step(3)
        # The hook moves at up to 3 km/s.
        assert max(np.linalg.norm(each.position) for each in bodies) < 1000
    if abuse != "teleport":
        hold.remove() if abuse == "torn" else hook.release()
    world.step(300)
    assert max(each.error for each in joints) < 1e-3


def test_a_grab_lifts_a_body_and_a_cloth():
    world = sk.World()
    body = world.add_body(sk.box(0.5), density=1000)
    grid = world.add_cloth((5, 0, 0), (1, 0, 0), (0, 0, 1), 8)
    corner = body.point((0.5, 0.5, 0.5))
    world.grab(corner).move_to((0, 2, 0))
    world.grab(grid[0, 0]).move_to((5, 2, 0))
    world.step(120)
    assert_close([corner.position, world.positions[0]], [(0, 2, 0), (5, 2, 0)], 0.01)


def test_a_slow_motor_does_not_fall_asleep():
    world = sk.World(dim=2)
    axle = world.add_hinge(world.add_body(sk.circle(1)), None, (0, 0))
    axle.drive(speed=0.001)
    world.step(120)
    assert_close(axle.angle, 0.002, 1e-9)


def test_gears_drive_each_other_by_their_teeth():
    world, axles = sk.World(dim=2), []
    for teeth, x, turn in ((12, 0, 0), (20, 0.832, math.pi / 20)):
        gear = world.add_body(
            sk.gear(teeth * 0.026 + 0.035, 0.09, teeth),
            position=(x, 0),
            rotation=math.pi / 2 + turn,
            angular_drag=1,
        )
        axles.append(world.add_hinge(gear, None, (x, 0)))
    axles[0].drive(speed=3)
    world.step(300)
    assert abs(axles[1].angle + 15 * 12 / 20) < 0.1
