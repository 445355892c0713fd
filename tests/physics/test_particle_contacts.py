"""Particles against colliders and each other. Settings are the defaults unless stated."""

import math

import numpy as np
import pytest
from helpers import assert_close, uniform
from scipy.spatial.distance import pdist
from solids import CASES

import sdfkit as sk

G = 9.81


def slope(degrees, **surface):
    angle, world = math.radians(degrees), sk.World()
    normal = np.array([math.sin(angle), math.cos(angle), 0])
    world.add_collider(sk.plane(normal=normal), **surface)
    world.add_particles(normal * 0.05, radius=0.05, **surface)
    return world


def test_friction_holds_below_its_angle():
    world = slope(16.2, friction=0.3)
    start = world.positions
    world.step(600)
    assert np.linalg.norm(world.positions - start) < 1e-4


@pytest.mark.parametrize("degrees", [17.2, 30])
def test_sliding_down_a_slope(degrees):
    world, angle = slope(degrees, friction=0.3), math.radians(degrees)
    world.step(60)
    expected = G * (math.sin(angle) - 0.3 * math.cos(angle))
    assert abs(np.linalg.norm(world.velocities) / expected - 1) < 0.01


def test_static_friction_holds_until_a_push():
    world = slope(25, friction=0.3, static_friction=0.6)
    world.step(60)
    assert np.linalg.norm(world.velocities) < 1e-6
    world.set_velocities(0, (0.1, -0.04, 0))
    world.step(60)
    assert np.linalg.norm(world.velocities) > 1


@pytest.mark.parametrize(
    ("mass", "heading", "substeps", "radius"),
    [(1, 0, None, 0.1), (1e-3, 0.7, 4, 0.01), (500, 2, 50, 0)],
)
def test_sliding_distance(mass, heading, substeps, radius):
    world, way = sk.World(substeps=substeps), np.array([math.cos(heading), 0, math.sin(heading)])
    world.add_collider(sk.plane(), friction=0.5)
    world.add_particles((0, radius, 0), velocities=5 * way, mass=mass, radius=radius, friction=0.5)
    world.step(90)
    assert np.linalg.norm(world.positions[0] - way * 2.548 - (0, radius, 0)) < 0.025


@pytest.mark.parametrize("e", [0.3, 0.8, 1])
@pytest.mark.parametrize(("height", "radius"), [(1, 0.05), (3.3, 0)])
def test_bounce(e, height, radius):
    world = sk.World(dim=2)
    world.add_collider(sk.half_plane(offset=-radius))
    world.add_particles((0, height), radius=radius, restitution=e)
    while world.velocities[0, 1] <= 0:
        world.step()
    top = world.positions[0, 1] + world.velocities[0, 1] ** 2 / (2 * G)
    assert abs(top / (e * e * height) - 1) < 0.02


@pytest.mark.parametrize("speed", [0.3, 5, 700])
def test_equal_masses_swap_velocities(speed):
    world = sk.World(gravity=0)
    velocities = np.array([(speed, 0, 0), (-speed / 2, 0, 0)])
    world.add_particles(
        [(0, 0, 0), (speed / 2 + 0.2, 0, 0)], velocities=velocities, radius=0.1, restitution=1
    )
    world.step(40)
    assert_close(world.velocities, velocities[::-1], 1e-6)


@pytest.mark.parametrize("radius", [0.01, 0])
@pytest.mark.parametrize("restitution", [0, 1])
def test_no_particle_leaves_a_thin_box(radius, restitution):
    world = sk.World()
    world.add_collider(sk.box(1).shell(0.01))
    velocities = sk.normalize(uniform(-1, 1, 300, 3, seed=1)) * np.geomspace(1, 1000, 300)[:, None]
    world.add_particles(
        uniform(-0.9, 0.9, 300, 3),
        velocities=velocities,
        radius=radius,
        restitution=restitution,
        friction=0,
    )
    for _ in range(30):
        world.step()
        assert abs(world.positions).max() < 1


def test_a_fast_collider_hits_all_in_its_path():
    world = sk.World(gravity=0)
    ball = world.add_collider(sk.sphere(0.5))
    points = uniform(-0.35, 0.35, 200, 3) * (1, 1, 1) + np.linspace((1, 0, 0), (9, 0, 0), 200)
    world.add_particles([*points, (5, 0.52, 0)], radius=0.01, group=1)
    ball.move_to((10, 0, 0))
    world.step()
    assert (np.linalg.norm(world.velocities[:-1], axis=1) > 1).all()
    assert not world.velocities[-1].any()
    assert_close(ball.position, (10, 0, 0))


def test_a_turning_collider_carries_what_lies_on_it():
    world = sk.World()
    table = world.add_collider(sk.cylinder(2, 0.1), friction=1)
    world.add_particles((1, 0.15, 0), radius=0.05, friction=1)
    for step in range(1, 121):
        table.move_to(0, sk.quat_from_axis_angle((0, 1, 0), (step / 120) ** 2 * math.pi / 2))
        world.step()
    assert_close(world.positions[0], (0, 0.15, -1), 0.01)


def test_a_collider_that_follows_the_time_carries_too():
    world = sk.World(dim=2)
    world.add_collider(sk.rectangle((2, 0.1)).translate((sk.time**2, 0)), friction=1)
    world.add_particles((0, 0.2), radius=0.1, friction=1)
    world.step(60)
    assert_close(world.positions[0], (1, 0.2), 0.01)


def test_a_collider_that_grows_lifts_a_particle():
    world = sk.World(dim=2)
    world.add_collider(sk.rectangle((2, 0.1 + sk.time / 2)))
    world.add_particles((0, 0.2), radius=0.1)
    world.step(60)
    assert_close(world.positions[0], (0, 0.7), 0.01)


@pytest.mark.parametrize("case", ["pair", "collider", "heap", "crate", "coincident"])
def test_overlaps_part_gently(case):
    world = sk.World(gravity=0)
    if case in ("collider", "crate"):
        world.add_collider(sk.plane())
    points = {
        "pair": [(0, 0, 0), (0.1, 0, 0)],
        "collider": [(0, 0, 0)],
        "heap": uniform(-0.3, 0.3, 40, 3),
        "crate": (np.indices((2, 2, 2)).reshape(3, -1).T - 0.5) * 0.5,
        "coincident": np.zeros((5, 3)),
    }[case]
    (world.add_cluster if case == "crate" else world.add_particles)(points, radius=0.1)
    for _ in range(120):
        before = world.positions
        world.step()
        assert abs(world.positions - before).max() < 0.1
    assert pdist(world.positions).min(initial=1) > 0.199
    assert not world.bodies or world.positions[:, 1].min() > 0.099
    assert np.linalg.norm(world.velocities, axis=1).max() < 0.01


@pytest.mark.parametrize("x", [0, 0.3])
def test_resting_on_a_field_that_is_only_a_bound(x):
    world = sk.World()
    world.add_collider(sk.sphere(1).scale((0.8, 2, 0.2)) | sk.plane(offset=-5), friction=3)
    top = sk.ellipsoid((0.8, 2, 0.2)).closest_point((x, 3, 0))
    world.add_particles(top + np.array((0, 0.15, 0)), radius=0.1, friction=3)
    world.step(60)
    assert abs(sk.ellipsoid((0.8, 2, 0.2))(world.positions[0]) - 0.1) < 0.002


def test_a_particle_rests_in_a_corner():
    world = sk.World(gravity=(-3, -9, -2))
    world.add_collider(sk.box(2) - sk.box(1), friction=0)
    world.add_particles((0, 0, 0), radius=0.05)
    world.step(150)
    assert_close([world.positions[0], world.velocities[0]], [(-0.95,) * 3, (0,) * 3], 1e-4)


@pytest.mark.parametrize("is_one_shape", [True, False])
def test_no_bump_at_seams(is_one_shape):
    world = sk.World(dim=2)
    tiles = [sk.rectangle(0.25).translate((x / 2, -0.25)) for x in range(12)]
    for shape in [sk.union(*tiles)] if is_one_shape else tiles:
        world.add_collider(shape, friction=0)
    world.add_particles(
        [(0, 0.02)] * 3, velocities=[(0.7, 0), (2, 0), (2.9, 0)], radius=0.02, group=1
    )
    for _ in range(110):
        world.step()
        assert abs(world.velocities[:, 1]).max() < 2e-3
    assert_close(world.velocities[:, 0], [0.7, 2, 2.9], 1e-3)


@pytest.mark.parametrize("kind", ["stick", "face"])
def test_a_spike_does_not_pierce(kind):
    world, spike = sk.World(), sk.round_cone((0, -1, 0), (0, 0, 0), 0.1, 0)
    world.add_collider(spike)
    if kind == "stick":
        ids = world.add_particles([(-0.5, 0.1, 0), (0.5, 0.1, 0)], radius=0.02)
        world.add_sticks([ids])
    else:
        ids = world.add_particles(
            [(math.cos(a), 0.1, math.sin(a)) for a in np.arange(3) * math.tau / 3], radius=0.02
        )
        world.add_sticks([(0, 1), (1, 2), (2, 0)], collide=False)
        world.add_faces([ids])
    world.step(20)
    assert abs(sk.deepest_point(spike, *world.positions).distance - 0.02) < 0.002


def test_cloth_on_a_spike_stays_its_thickness_away():
    world, spike = sk.World(), sk.round_cone((0.03, -1, 0.01), (0.03, 0, 0.01), 0.1, 0)
    world.add_collider(spike)
    grid = world.add_cloth((-0.5, 0.1, -0.5), (1, 0, 0), (0, 0, 1), 11, thickness=0.02, drag=2)
    world.step(90)
    places = world.positions[grid]
    ends = (places[:-1], places[1:]), (places[:, :-1], places[:, 1:])
    assert min(sk.deepest_point(spike, *pair).distance.min() for pair in ends) > 0.018
    assert places[..., 1].max() > 0


@pytest.mark.parametrize("dim", [2, 3])
def test_a_pile_of_mixed_sizes_settles_without_overlap(dim):
    world = sk.World(dim=dim)
    box = sk.rectangle if dim == 2 else sk.box
    world.add_collider(box(3) - box((0.4, 2, 0.4)[:dim]))
    world.fill(box((0.35, 0.5, 0.35)[:dim]).translate((0, -1, 0)[:dim]), 0.04)
    world.add_particles(np.zeros(dim), radius=0.2, mass=50)
    world.step(150)
    i, j = np.triu_indices(len(world.positions), 1)
    assert (pdist(world.positions) - world.radii[i] - world.radii[j]).min() > -0.002
    assert np.median(np.linalg.norm(world.velocities, axis=1)) < 0.005


@pytest.mark.parametrize(
    ("options", "passes"),
    [({}, False), ({"radius": 0}, True), ({"group": 3}, True), ({"layer": 2, "mask": 1}, True)],
)
def test_filters(options, passes):
    world = sk.World(dim=2, gravity=0)
    world.add_particles(
        [(-1, 0), (1, 0)], velocities=[(2, 0), (-2, 0)], **{"radius": 0.1, **options}
    )
    world.step(60)
    assert (world.positions[0, 0] > 0) == passes


@pytest.mark.parametrize("angle", [0, 0.5, 1.2])
def test_a_crate_of_sticks_loses_energy_when_it_lands(angle):
    world = sk.World()
    world.add_collider(sk.plane())
    crate = sk.Frame(position=(0, 2, 0), rotation=sk.quat_from_axis_angle((1, 0, 2), angle))
    world.add_cluster(crate.transform_point((np.indices((2, 2, 2)).reshape(3, -1).T - 0.5) / 2))
    world.step(45)
    assert world.positions[:, 1].mean() + (world.velocities**2).sum(axis=1).mean() / (2 * G) < 1.3


def test_a_param_places_a_new_collider_and_then_sweeps_it():
    world = sk.World(dim=2, gravity=0)
    world.add_collider(sk.circle(0.5).translate((sk.Param("x", 0), 0)))
    world.add_particles((2, 0), radius=0.1)
    world.params["x"] = 4
    world.step()
    assert not world.velocities.any()
    world.params["x"] = 0
    world.step()
    assert world.positions[0, 0] < -0.59


@pytest.mark.parametrize("radius", [0, 0.02, 0.3])
@pytest.mark.parametrize("speed", [0.2, 1])
def test_a_bead_swings_on_in_a_slippery_bowl(radius, speed):
    world = sk.World()
    world.add_collider(sk.box(9) - sk.sphere(1 + radius), friction=0)
    world.add_particles((0, -1, 0), velocities=(speed, 0, 0), radius=radius)
    world.step(600)
    energy = np.square(world.velocities).sum() / 2 + 9.81 * (world.positions[0, 1] + 1)
    left = np.exp(-9.81 * world.time * world.dt / world.substeps)  # as by any pendulum of length 1
    assert abs(energy / (speed**2 / 2) - left) < 0.005


@pytest.mark.parametrize("name", ["bend_2d", "bend_3d", "taper_2d", "taper_3d", "join_chamfer"])
def test_fast_particles_stay_out_of_a_deformed_collider(name):
    random = np.random.default_rng([2, *name.encode()])
    shape, _ = CASES[name](random)
    points = random.uniform(-2, 2, (600, shape.dim))
    points = points[shape(points) > 0.06]
    world = sk.World(dim=shape.dim)
    world.add_collider(shape, friction=0.3)
    radius, speed = (
        random.choice([0, 0.005, 0.05], len(points)),
        random.choice([1, 5, 40], len(points)),
    )
    world.add_particles(points, velocities=-points * speed[:, None], radius=radius, group=1)
    for _ in range(60):
        world.step()
        assert shape(world.positions).min() > -0.003
