"""A world as a whole: what it refuses, and that it repeats itself."""

import copy
import os
import pickle
from pathlib import Path

import numpy as np
import pytest
from helpers import python, uniform

import sdfkit as sk

NAN = float("nan")


def busy_world():
    world = sk.World()
    world.add_collider(sk.plane() | sk.sphere(0.3).scale((2, 1, 1)))
    world.fill(sk.box(0.7).translate((0, 1.2, 0)), 0.045, restitution=0.2)
    grid = world.add_cloth((1, 0.5, 0), (1, 0, 0), (0, 0, 1), 6, bending=1)
    world.pin(grid[0, 0])
    rings = [
        world.add_body(sk.torus(0.2, 0.06), position=(-1.5, 0.2 + 0.15 * k, k % 3 / 9))
        for k in range(30)
    ]
    world.add_ball_joint(rings[0], rings[1], (-1.5, 0.3, 0))
    world.add_spring(rings[2], grid[3, 3], stiffness=1)
    return world


def state(world):
    poses = [(*each.position, *each.rotation, *each.velocity) for each in world.bodies]
    return np.concatenate(
        [world.positions.ravel(), world.velocities.ravel(), np.ravel(poses)]
    ).tobytes()


@pytest.mark.parametrize(
    "clone", [sk.World.copy, copy.copy, lambda w: pickle.loads(pickle.dumps(w))]
)
def test_a_copy_goes_on_exactly_alike(clone):
    world = busy_world()
    world.step(25)
    other, before = clone(world), state(world)
    other.step(10)
    assert state(world) == before
    world.step(10)
    assert state(world) == state(other) != before


def test_a_restored_world_runs_again_exactly_and_keeps_its_handles():
    world = busy_world()
    world.step(10)
    saved, ring, [joint] = world.save_state(), world.bodies[2], world.joints
    world.step(10)
    expected, angle = state(world), joint.angle
    for _ in range(2):
        ring.remove()
        world.add_particles((0, 9, 0))
        world.restore_state(saved)
        world.step(10)
        assert (state(world), joint.angle) == (expected, angle)
        assert ring in world.bodies
    with pytest.raises(ValueError, match="save_state of this world"):
        sk.World().restore_state(saved)


@pytest.mark.parametrize(
    ("method", "arguments"),
    [
        ("add_rope", [(0, 0, 0), (1, 0, 0), 3]),
        ("add_cloth", [(0, 0, 0), (1, 0, 0), (0, 0, 1), 3]),
        ("add_soft_body", [sk.sphere(1), 0.5]),
        ("add_cluster", [np.eye(3)]),
        ("fill", [sk.sphere(1), 0.3]),
        ("add_angles", [[(0, 1, 2)]]),
        ("add_volumes", [[(0, 1, 2, 3)]]),
        ("keep_on_surface", [[0], sk.sphere(1)]),
    ],
)
def test_a_misspelt_keyword_is_blamed_on_the_method_that_was_called(method, arguments):
    with pytest.raises(
        TypeError, match=rf"\b{method}\(\) got an unexpected keyword argument 'mas'"
    ):
        getattr(sk.World(), method)(*arguments, mas=1)


def test_colliders_that_share_a_shape_with_a_param_can_be_added_at_any_time():
    world, ball = sk.World(dim=2), sk.circle(sk.Param("radius", 1.0))
    ids = world.add_particles([(0, 1), (5, 1)])
    world.add_collider(ball)
    world.step()
    world.add_collider(ball, position=(5, 0))
    world.step(30)
    assert np.allclose(world.positions[ids], [(0, 1), (5, 1)], atol=0.01)


def test_handles_from_after_a_save_never_reach_what_is_added_after_the_restore():
    world = sk.World()
    params, ids = world.params, world.add_particles([(0, 0, 0), (1, 0, 0)])
    saved = world.save_state()
    old_body, old_sticks = world.add_body(sk.box(1)), world.add_sticks([ids])
    world.restore_state(saved)
    body, grab = world.add_body(sk.box(2)), world.grab(ids[0])
    assert body.id == old_body.id and body != old_body
    old_sticks.remove()
    assert grab.target.tolist() == [0, 0, 0]
    for use in (old_body.remove, lambda: world.add_weld(old_body, None)):
        with pytest.raises(ValueError, match="removed"):
            use()
    assert world.bodies == [body] and world.params is params


def test_a_params_value_may_outlive_what_had_it():
    world, [size, gap] = sk.World(), (sk.Param(name, 1.0) for name in ("size", "gap"))
    ids = world.add_particles((0, 5, 0))
    added = world.add_collider(sk.sphere(size)), world.keep_on_surface(ids, sk.sphere(4 + gap))
    world.params.update(size=2, gap=1)
    for each in added:
        each.remove()
    world.step(60)
    assert np.isclose(world.velocities[0, 1], -9.81)
    world.params["sise"] = 1
    with pytest.raises(ValueError, match="no Param named 'sise'"):
        world.step()


def test_any_number_of_threads_gives_the_same_run():
    program = (
        "from physics.test_world import *; w = busy_world(); w.step(30); print(state(w).hex())"
    )
    runs = [
        python(
            "-c", program, cwd=Path(__file__).parents[1], env={**os.environ, "SDFKIT_THREADS": n}
        )
        for n in "15"
    ]
    assert runs[0].stdout == runs[1].stdout != ""


def test_only_a_cold_compile_says_so(tmp_path):
    program = "import sdfkit as sk; w = sk.World(); w.add_particles((0, 0, 0)); w.step()"
    cold, warm = (
        python("-c", program, env={**os.environ, "SDFKIT_CACHE_DIR": str(tmp_path)}) for _ in "12"
    )
    assert cold.stderr.count("compiling") == 1
    assert (warm.returncode, warm.stderr) == (0, "")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda w, b: w.add_particles([(0, NAN, 0)]), "positions must be finite"),
        (lambda w, b: w.add_particles([(0, 0)]), "3 components"),
        (lambda w, b: w.add_particles((0, 0, 0), mass=-1), "mass must be above 0"),
        (lambda w, b: w.add_particles((0, 0, 0), radius=[1, 2]), "radius must fit"),
        (lambda w, b: w.add_particles((0, 0, 0), velocities=(np.inf, 0, 0)), "velocities"),
        (lambda w, b: w.add_particles((0, 0, 0), color="blurple"), "add_particles: .* 'blurple'"),
        (lambda w, b: w.add_angles([(0, 1, 2)], angle=NAN), "add_angles: angle must be finite"),
        (lambda w, b: w.keep_on_surface([0], sk.circle(1)), "keep_on_surface: shape must be 3D"),
        (lambda w, b: w.on_step(3), "on_step: callback"),
        (lambda w, b: w.add_sticks([(0, 3)]), "index 3, which is out of range"),
        (lambda w, b: w.add_sticks([(0, -1)]), "index -1"),
        (lambda w, b: w.add_sticks([(0, 3), (0, b)]), "index 3"),
        (lambda w, b: w.add_sticks([(1, 1)]), "twice"),
        (lambda w, b: w.add_sticks([(0, 1.5)]), "ids of particles"),
        (lambda w, b: w.add_sticks([(0, 1)], compliance=NAN), "compliance"),
        (lambda w, b: w.add_sticks([(b, b.point((1, 1, 1)))]), "one body"),
        (lambda w, b: w.add_ranges([(0, 1)], min_length=9), "min_length"),
        (lambda w, b: w.add_faces([(0, 1, 2**32)]), "out of range"),
        (lambda w, b: w.add_equations(lambda p: p, [0]), "one number"),
        (lambda w, b: w.add_equations(sk.sd_circle, [0], 1), "points in 3D"),
        (lambda w, b: w.add_rope((0, 0, 0), (1, 0, 0), 5, compliance=-1), "compliance"),
        (lambda w, b: w.add_cloth((0, 0, 0), (1, 0, 0), (0, 1, 0), 5, bending=NAN), "bending"),
        (lambda w, b: w.add_rope((0, 0, 0), (1, 0, 0), 5, mass=0), "add_rope: mass"),
        (lambda w, b: w.add_soft_body(sk.plane(), 1), "bounded"),
        (lambda w, b: w.fill(sk.sphere(1), 1e-5), "more than"),
        (lambda w, b: w.pin([0, 7]), "index 7"),
        (lambda w, b: w.move([0, 1], [(0, 0, 0), (NAN, 0, 0)]), "to must be finite"),
        (lambda w, b: w.set_velocities(0, (1, 2)), "3 components"),
        (lambda w, b: w.add_body(sk.plane()), "unbounded"),
        (lambda w, b: w.add_body(sk.sphere(0)), "empty"),
        (lambda w, b: w.add_body(sk.sphere(1) - sk.sphere(2)), "empty"),
        (lambda w, b: w.add_body(sk.sphere(1) & sk.sphere(1).translate((5, 0, 0))), "empty"),
        (lambda w, b: w.add_body(sk.circle(1)), "must be 3D"),
        (lambda w, b: w.add_body(sk.sphere(1), density=0), "density"),
        (lambda w, b: w.add_body(sk.sphere(1), rotation=1), "quaternion"),
        (lambda w, b: w.add_collider(sk.sphere(1), restitution=2), "restitution"),
        (lambda w, b: w.add_hinge(b, b, (0, 0, 0)), "itself"),
        (lambda w, b: w.add_hinge(b, None, (0, 0, 0), limits=(1, 0)), "limits"),
        (lambda w, b: w.add_weld(b, sk.World().add_body(sk.box(1))), "another world"),
        (lambda w, b: b.move_to((0, 0, 0)), "dynamic"),
        (lambda w, b: b.apply_force((NAN, 0, 0)), "force"),
        (lambda w, b: setattr(b, "position", (NAN, 0, 0)), "position"),
        (lambda w, b: w.advance(-1), "seconds"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(call, message):
    worlds = sk.World(), sk.World()
    for world in worlds:
        world.add_particles(np.eye(3) * 3)
        body = world.add_body(sk.box(1))
    with pytest.raises((ValueError, TypeError), match=message):
        call(world, body)
    for world in worlds:
        world.step()
    assert state(worlds[0]) == state(worlds[1])


def test_what_is_read_cannot_change_the_world():
    world = sk.World()
    world.add_particles((0, 0, 0))
    before = world.positions
    with pytest.raises(ValueError, match="read-only"):
        before[0, 0] = 1
    world.step()
    assert not before.any()


def test_removed_things_are_gone():
    world = sk.World()
    a, b = (world.add_body(sk.sphere(0.1), position=(x, 0, 0)) for x in (0, 1))
    joint = world.add_weld(a, b)
    world.add_weld(b, None)
    ids = world.add_particles([(5, 0, 0), (5, -1, 0)])
    world.pin(ids[0])
    world.add_sticks([ids]).remove()
    b.remove()
    world.step(60)
    assert (world.bodies, world.joints) == ([a], [])
    assert max(a.position[1], world.positions[1, 1]) < -4.9
    for read in (lambda: b.position, lambda: joint.angle):
        with pytest.raises(ValueError, match="removed"):
            read()


@pytest.mark.parametrize("seed", range(6))
def test_wild_use_stays_finite(seed):
    """Extreme sizes and speeds, and changes between any two steps."""
    random, dim = np.random.default_rng(seed), 2 + seed % 2
    world = sk.World(dim=dim, substeps=4, solver=["xpbd", "jacobi", "vbd"][seed % 3])
    box, ball = (sk.rectangle, sk.circle) if dim == 2 else (sk.box, sk.sphere)

    def wild(*shape):
        return random.normal(size=shape) * 10 ** random.uniform(-3, 1 + seed * 2)

    def some(*shape):
        return random.choice(len(world.positions), shape, replace=False)

    world.add_particles(uniform(-1, 1, 9, dim), radius=0.2)
    shapes = [box(0.3), ball(0.3), box(0.3) - ball(0.2)]
    actions = [
        lambda: world.add_particles(wild(5, dim), radius=abs(wild()), mass=abs(wild()) + 1e-9),
        lambda: world.add_sticks(some(2, 2), rest_length=abs(wild())),
        lambda: world.add_angles(some(1, 3)),
        lambda: world.add_faces(some(1, 3)),
        lambda: world.move(some(3), wild(3, dim), toss=True),
        lambda: world.pin(some(1)),
        lambda: world.add_collider(shapes[random.integers(3)]).move_to(wild(dim)),
        lambda: world.add_body(shapes[random.integers(3)], velocity=wild(dim), restitution=1),
        lambda: (
            world.add_hinge(world.add_body(shapes[0]), world.bodies[0], wild(dim))
            if world.bodies
            else 0
        ),
        lambda: world.bodies and world.bodies[0].remove(),
        lambda: world.grab(some(1)[0]).move_to(wild(dim)),
    ]
    for _ in range(80):
        actions[random.integers(len(actions))]()
        world.step()
    assert np.isfinite(world.positions).all()
    assert np.isfinite([each.position for each in world.bodies]).all()
