"""Particles and their constraints, against closed forms.

Settings are the defaults unless stated.
"""

import math

import numpy as np
import pytest
from helpers import assert_close, uniform
from scipy.optimize import brentq

import sdfkit as sk

G = 9.81
SOLVERS = ["xpbd", "jacobi", "vbd"]


def chain(ids):
    return np.column_stack([ids[:-1], ids[1:]])


def lengths(world, ids):
    return np.linalg.norm(np.diff(world.positions[ids], axis=0), axis=1)


@pytest.mark.parametrize("dim", [2, 3])
def test_free_fall(dim):
    world = sk.World(dim=dim)
    world.add_particles([0] * dim)
    world.step(60)
    n, h = 60 * world.substeps, world.dt / world.substeps
    assert_close(-world.positions[0, 1], G * h * h * n * (n + 1) / 2, 1e-9)


@pytest.mark.parametrize("dt", [1 / 240, 1 / 60, 0.5])
def test_drag(dt):
    world = sk.World(gravity=0, dt=dt)
    world.add_particles((0, 0, 0), velocities=(3, 0, 0), drag=1.5)
    world.step(round(1 / dt))
    assert_close(world.velocities[0, 0], 3 * math.exp(-1.5), 1e-6)


def test_an_outside_force_lasts_one_step():
    world = sk.World(gravity=0)
    ids = world.add_particles((0, 0, 0), mass=2)
    world.apply_forces(ids, (120, 0, 0))
    world.step(2)
    assert_close(world.velocities, [(1, 0, 0)])


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(("substeps", "iterations"), [(None, None), (1, 1), (3, 10)])
def test_a_spring_stretches_by_its_compliance(solver, substeps, iterations):
    world = sk.World(substeps=substeps, iterations=iterations, solver=solver)
    ids = world.add_particles([(0, 0, 0), (0, -1, 0)])
    world.pin(ids[0])
    world.add_sticks([ids], compliance=0.01, damping=10)
    world.step(240)
    assert abs(-world.positions[1, 1] - 1.0981) < 1e-4


def test_pendulum():
    world, start = sk.World(dim=2), math.radians(10)
    ids = world.add_particles([(0, 0), (math.sin(start), -math.cos(start))])
    world.pin(ids[0])
    world.add_sticks([ids])
    xs, energies = [], []
    for _ in range(600):
        world.step()
        xs.append(world.positions[1, 0])
        energies.append(G * (1 + world.positions[1, 1]) + (world.velocities[1] ** 2).sum() / 2)
    xs, first = np.array(xs), G * (1 - math.cos(start))
    at = np.flatnonzero((xs[:-1] > 0) & (xs[1:] <= 0))
    crossings = (at + xs[at] / (xs[at] - xs[at + 1])) / 60
    assert abs(np.diff(crossings).mean() / 2.00989 - 1) < 1e-3
    assert max(energies) <= first
    assert energies[-1] > 0.9 * first


@pytest.mark.parametrize("solver", ["xpbd", "vbd"])
def test_a_rope_hangs_as_a_catenary(solver):
    world = sk.World(solver=solver)
    ids = world.add_rope((-1, 0, 0), (1, 0, 0), 50, length=3, drag=3)
    world.pin(ids[[0, -1]])
    world.step(400)
    a = brentq(lambda a: 2 * a * math.sinh(1 / a) - 3, 0.1, 10)
    assert abs(-world.positions[:, 1].min() / (a * (math.cosh(1 / a) - 1)) - 1) < 0.005


def test_a_chain_with_a_heavy_tip_keeps_its_length():
    world = sk.World()
    ids = world.add_particles(np.linspace((0, 0, 0), (1, 0, 0), 21), mass=[1] * 20 + [1000])
    world.pin(ids[0])
    world.add_sticks(chain(ids))
    for _ in range(180):
        world.step()
        assert abs(lengths(world, ids).sum() - 1) < 0.01


def test_vbd_holds_a_heavy_load_that_xpbd_cannot():
    stretch = {}
    for solver in ("xpbd", "vbd"):
        world = sk.World(solver=solver, substeps=10, iterations=4)
        ids = world.add_rope(
            (-1, 0, 0),
            (1, 0, 0),
            20,
            length=2.5,
            compliance=1e-8,
            drag=2,
            mass=[1] * 10 + [1e4] + [1] * 10,
        )
        world.pin(ids[[0, -1]])
        world.step(180)
        stretch[solver] = lengths(world, ids).sum() / 2.5 - 1
    assert stretch["vbd"] < 0.01 < 0.2 < stretch["xpbd"]


def test_momentum_is_kept():
    world, masses = sk.World(gravity=0), uniform(0.5, 3, 12)
    ids = world.add_particles(
        uniform(-1, 1, 12, 3), velocities=uniform(-0.3, 0.3, 12, 3, seed=1), mass=masses
    )
    world.add_sticks(chain(ids))
    world.add_angles([ids[:3]], compliance=0.1)
    world.add_volumes([ids[4:8]], compliance=0.1)

    def momenta():
        p = world.velocities * masses[:, None]
        return p.sum(axis=0), np.cross(world.positions, p).sum(axis=0)

    linear, angular = momenta()
    world.step(300)
    assert_close(momenta()[0], linear, 1e-10)
    assert np.linalg.norm(momenta()[1] - angular) < 1e-3 * np.linalg.norm(angular)


@pytest.mark.parametrize("solver", SOLVERS)
def test_degenerate_constraints_stay_finite(solver):
    world = sk.World(solver=solver)
    ids = world.add_particles(np.zeros((8, 3)), radius=0.1)
    world.pin(ids[:2])
    world.add_sticks([(0, 1), (2, 3)])
    world.add_sticks([(0, 1), (4, 5)], rest_length=1)
    world.add_angles([(5, 6, 7)], angle=1)
    world.add_bending([ids[4:]], angle=1)
    world.add_volumes([ids[4:]], volume=1)
    world.add_equations(lambda p: sk.exp(1e9 * p.y) / p.x, [6])
    world.step(60)
    assert np.isfinite([world.positions, world.velocities]).all()


def test_cloth_hangs_without_leaning():
    world = sk.World()
    grid = world.add_cloth((-0.5, 0, 0), (1, 0, 0), (0, 0, 1), 21, drag=3)
    world.pin(grid[[0, -1], 0])
    world.step(180)
    places = world.positions[grid]
    assert abs(places[..., 0].mean()) < 0.002
    assert abs(places[0, :, 1] - places[-1, :, 1]).max() < 0.005
    assert world.residual < 0.002


@pytest.mark.parametrize("solver", ["xpbd", "jacobi"])
def test_a_tolerance_is_reached(solver):
    world = sk.World(substeps=2, tolerance=1e-7, iterations=20_000, solver=solver, tethers=False)
    ids = world.add_rope((0, 0, 0), (1, 0, 0), 10)
    world.pin(ids[0])
    world.step(20)
    assert abs(lengths(world, ids) - 0.1).max() < 3e-7
    assert 0 < world.residual < 3e-7


def test_a_range_is_slack_between_its_ends():
    world = sk.World()
    ids = world.add_particles([(0, 0, 0), (0, -0.5, 0), (0, 0.5, 0)])
    world.pin(0)
    world.add_ranges([(0, 1), (0, 2)], min_length=0.3, max_length=1)
    world.step(6)
    assert_close(world.velocities[ids[1:], 1], -G / 10)
    world.step(60)
    assert_close(world.positions[ids[1:], 1], [-1, 0.3], 1e-9)


@pytest.mark.parametrize("solver", SOLVERS)
def test_built_in_equations_reach_their_values(solver):
    world = sk.World(gravity=0, solver=solver)
    corners = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0.2, -1, 0.4)])
    ids = world.add_particles(np.tile(corners, (4, 1)), drag=20).reshape(4, 4)
    world.add_angles([ids[0, :3]], angle=1)
    world.add_areas([ids[1, :3]], area=0.7)
    world.add_volumes([ids[2]], volume=0.1)
    world.add_bending([ids[3]], angle=0)
    world.step(30)
    a, b, c, d = np.moveaxis(world.positions[ids], 1, 0)
    assert_close(sk.angle_between(b[0] - a[0], c[0] - b[0]), 1, 1e-6)
    normals = np.cross(b - a, c - a)
    assert_close(np.linalg.norm(normals[1]) / 2, 0.7, 1e-6)
    assert_close((normals * (d - a)).sum(axis=1)[2:] / 6, [0.1, 0], 1e-6)


@pytest.mark.parametrize("solver", SOLVERS)
def test_any_equation_with_arguments_and_params(solver):
    @sk.function
    def above_parabola(p: sk.Vec2, height: sk.Float) -> sk.Float:
        return p.y - p.x**2 - height - sk.Param("lift", 0)

    world = sk.World(dim=2, solver=solver)
    ids = world.add_particles([(1, 1), (0.5, 5)], drag=4)
    world.add_equations(above_parabola, ids, [0, 2], at_least=0)
    world.params["lift"] = -1
    world.step(400)
    assert_close(world.positions, [(0, -1), (0, 1)], 1e-3)


def test_particles_stay_on_a_surface():
    world, shape = sk.World(), sk.torus(1, 0.4).scale((1, 2, 1))
    ids = world.add_particles(shape.closest_point(uniform(-1, 1, 50, 3)))
    world.keep_on_surface(ids, shape)
    world.step(60)
    assert abs(shape(world.positions)).max() < 1e-5
    assert abs(world.velocities).max() > 1


def test_move_teleports_or_tosses():
    world = sk.World(gravity=0)
    world.add_particles(np.zeros((2, 3)))
    world.move(0, (1, 0, 0))
    world.move([1], [(0.1, 0, 0)], toss=True)
    world.step()
    assert_close(world.positions[:, 0], [1, 0.2])


def test_a_moved_pin_pulls_evenly():
    world = sk.World(gravity=0)
    ids = world.add_rope((0, 0, 0), (1, 0, 0), 1)
    world.pin(ids[0])
    world.move(ids[0], (-0.1, 0, 0))
    world.step()
    assert_close([world.positions[:, 0], world.velocities[:, 0]], [(-0.1, 0.9), (0, -6)], 1e-9)


@pytest.mark.parametrize("dim", [2, 3])
def test_a_soft_body_lands_and_keeps_its_shape(dim):
    world = sk.World(dim=dim)
    ball, floor = (
        (sk.circle(0.5), sk.half_plane(offset=-1))
        if dim == 2
        else (sk.sphere(0.5), sk.plane(offset=-1))
    )
    world.add_collider(floor)
    world.add_soft_body(ball, 0.2, drag=1)
    assert abs(np.ptp(world.positions, axis=0) - 1).max() < 0.05
    world.step(180)
    assert abs(np.ptp(world.positions, axis=0) - 1).max() < 0.15
    assert abs(world.positions[:, 1].min() + 0.975) < 0.002


@pytest.mark.parametrize("count", [6, 60])
def test_a_cluster_is_rigid(count):
    world, points = sk.World(), uniform(-0.5, 0.5, count, 3)
    world.add_collider(sk.plane(offset=-1))
    world.add_cluster(points, radius=0.02)
    world.step(90)
    distances = [np.linalg.norm(p - p[:, None], axis=-1) for p in (points, world.positions)]
    assert abs(distances[0] - distances[1]).max() < 0.005


def test_fill():
    world, shape = sk.World(), sk.sphere(1).scale((1, 0.5, 1))
    ids = world.fill(shape, 0.05)
    assert sk.ellipsoid((1, 0.5, 1))(world.positions).max() < -0.047
    assert len(ids) * 0.105**3 > 0.75 * 2 / 3 * math.pi


def test_advance_keeps_a_fixed_step():
    world = sk.World(gravity=0)
    world.add_particles((0, 0, 0), velocities=(60, 0, 0))
    assert [world.advance(each / 60) for each in (0.5, 0.5, 2.25)] == [0, 1, 2]
    assert_close([world.positions[0, 0], world.interpolated_positions[0, 0]], [3, 2.25])
    assert world.advance(100) == 15


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("kind", ["rod", "sheet", "jelly"])
def test_what_is_torn_about_calms_down(solver, kind):
    world = sk.World(solver=solver, substeps=12)
    ids = {
        "rod": lambda: world.add_rope((0, 0, 0), (1, 0, 0), 20, bending=0),
        "sheet": lambda: world.add_cloth((0, 0, 0), (1, 0, 0), (0, 0, 1), 8, bending=0),
        "jelly": lambda: world.add_soft_body(sk.box(0.3), 0.2, compliance=0.01, damping=2),
    }[kind]().ravel()
    world.pin(ids[[0, -1]])
    for place in uniform(-3, 3, 20, 3):
        world.move(ids[0], place)
        world.step(2)
    world.unpin(ids[0])
    world.step(300)
    assert abs(world.velocities).max() < 30  # the pin moved at up to 300
