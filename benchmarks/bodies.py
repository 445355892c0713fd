"""Rigid bodies against Rapier, Box2D v3 and pymunk. Each is at its defaults, but does not sleep."""

from functools import partial
from importlib.util import find_spec

import numpy as np
from scipy.spatial import KDTree

import sdfkit as sk

from .physics import in_turns, peak_bytes
from .testbed.contacts import add_pit
from .testbed.engines import Box2D, Pymunk, Rapier, Sdfkit
from .testbed.stage import DT, Stage, Variant, ball, box, capsule, cylinder
from .timing import compare, row, side_by_side

SOLIDS = {"cubes": [box(0.5)], "balls": [ball(0.5)]}
SOLIDS["mixed"] = [box(0.5), ball(0.5), capsule(0.3, 0.3), cylinder(0.5, 0.5)]


def pyramids(dim, rows, count=1):
    stage = Stage(dim)
    stage.wall(box(1000, 2, 100), (0, -2))
    for shift in (np.arange(count) - (count - 1) / 2) * (rows + 10):
        for level in range(rows):
            places = np.arange(rows - level) - (rows - level - 1) / 2
            for x in places:
                for z in places if dim == 3 else [0]:
                    stage.add(box(0.5), (shift + x, level + 0.5, z))
    return stage


def dropped(solids, side=10):
    """Ten layers fall into a pit, each body a little out of line."""
    stage, random = Stage(3), np.random.default_rng(0)
    add_pit(stage, 0.6 * side + 1)
    places = np.indices((side, 10, side)).reshape(3, -1).T - ((side - 1) / 2, -1, (side - 1) / 2)
    for place in places * 1.25:
        jitter, tilt = random.uniform(-0.05, 0.05, (2, 3))
        stage.add(solids[random.integers(len(solids))], place + jitter, tilt)
    return stage


def resting(count):
    stage = Stage(2)
    stage.wall(box(1000, 2), (0, -2))
    for k in range(count):
        stage.add(box(0.5), (1.5 * k, 0.5))
    return stage


def started(engine, stage):
    """Its step is called as users call it, once for each frame."""
    world = engine(stage.varied(Variant()), sleep=False)
    own = {Sdfkit: lambda: world.world.step, Rapier: lambda: world.world.step}
    own[Box2D] = lambda: partial(world.world.step, DT, 4)
    own[Pymunk] = lambda: partial(world.space.step, DT)
    return own[engine](), lambda: world.poses()[0]


def sinks(stage, ends):
    starts = [part.position for part in stage.parts]
    return f"moves {np.linalg.norm(ends - starts, axis=1).max() * 100:.2g} cm"


def overlaps(stage, ends):
    """Between the largest balls that fit into the bodies."""
    is_dynamic = np.array([part.kind == "dynamic" for part in stage.parts])
    radii = np.array([np.min(part.solids[0].sizes[0]) for part in stage.parts])[is_dynamic]
    distances, others = KDTree(ends[is_dynamic]).query(ends[is_dynamic], 8)
    depths = (radii[:, None] + radii[others] - distances)[:, 1:]
    return f"overlaps {max(depths.max(), (radii - ends[is_dynamic, 1]).max()) * 100:.2g} cm"


def race(name, stage, error, peer, goal, steps=300):
    ours, theirs = in_turns(
        *(partial(started, each, stage) for each in (Sdfkit, peer)), steps=steps
    )
    work, other = (
        f"{name}, {error(stage, ours.result)}",
        f"{peer.__name__}, {error(stage, theirs.result)}",
    )
    compare(work, ours.time, other, theirs.time, goal)


def in_3d():
    race("pyramid of 650 cubes", pyramids(3, 12), sinks, Rapier, 1.5)
    for name, solids in SOLIDS.items():
        race(f"1,000 {name}", dropped(solids), overlaps, Rapier, 1.2 if name == "mixed" else 1.5)


def in_2d():
    race("pyramid of 820 squares", pyramids(2, 40), sinks, Box2D, 1.25)


def small_worlds():
    for count, goal in ((1, None), (20, 0.7), (200, 2)):
        race(f"{count} resting", resting(count), sinks, Pymunk, goal, steps=2000)


def adding_and_reading():
    import rapier3d as rp

    points = np.indices((10, 10, 10)).reshape(3, -1).T * 1.5
    places, cube = [tuple(each) for each in points.tolist()], sk.box(0.5)

    def one_by_one():
        world = sk.World()
        return [world.add_body(cube, position=place) for place in places]

    def in_rapier():
        world, colliders = rp.PhysicsWorld(), [rp.Collider.cuboid(0.5, 0.5, 0.5)]
        return world, [
            world.add_body(rp.RigidBody.dynamic(translation=place), colliders) for place in places
        ]

    single, bulk, theirs = side_by_side(
        one_by_one, lambda: sk.World().add_bodies(cube, points), in_rapier
    )
    compare("adding 1,000 bodies, one by one", single, "Rapier", theirs, 1)
    compare("with add_bodies", bulk, "Rapier", theirs, 10)
    bodies, (other, handles) = one_by_one(), in_rapier()
    single, bulk, theirs = side_by_side(
        lambda: [body.position for body in bodies],
        lambda: bodies[0].world.body_positions,
        lambda: [other.rigid_bodies[handle].translation for handle in handles],
    )
    compare("reading their positions, one by one", single, "Rapier", theirs, 1)
    compare("with body_positions", bulk, "Rapier", theirs, 10)


def tenfold():
    for name, one, ten in (
        ("2D pyramids", pyramids(2, 40), pyramids(2, 40, 10)),
        ("cubes in one pit", dropped(SOLIDS["cubes"]), dropped(SOLIDS["cubes"], 32)),
    ):
        makes, more = (
            [partial(started, Sdfkit, each) for each in (one, ten)],
            len(ten.parts) / len(one.parts),
        )
        few, many = in_turns(*makes, steps=300, rounds=2)
        small, large = (peak_bytes(each, 100) for each in makes)
        growth = f"{many.time / few.time:.1f} times the time, {large / small:.1f} times the memory"
        row(f"{more:.1f} times the {name}", growth, "", "", "12")


def run():
    works = (
        (in_3d, "rapier3d"),
        (in_2d, "pyb2d3"),
        (small_worlds, "pymunk"),
        (adding_and_reading, "rapier3d"),
    )
    for work, peer in works:
        work() if find_spec(peer) else row(work.__name__, f"needs {peer}")
    tenfold()
