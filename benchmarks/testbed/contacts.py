"""Scenes without joints. Errors are lengths in the scene's units, or shares of the right value."""

import math

import numpy as np

from .stage import G, Run, ball, box, capsule, cylinder, prism, scene, turn

# What must stand.


@scene(5, 0.05, lasts=True)
def stack(stage):
    stage.floor()
    for k in range(10):
        stage.add(box(0.5), (0.02 * (-1) ** k, k + 0.5))
    return Run.moved


@scene(5, 0.1, lasts=True)
def tall_stack(stage):
    stage.floor()
    for k in range(25):
        stage.add(box(0.5), (0.005 * (-1) ** k, k + 0.5))
    return Run.moved


@scene(4, 0.08, lasts=True)
def pyramid(stage):
    stage.floor()
    rows = 14 if stage.dim == 2 else 6
    for level in range(rows):
        places = np.arange(rows - level) - (rows - level - 1) / 2
        for x in places:
            for z in places if stage.dim == 3 else [0]:
                stage.add(box(0.5), (1.05 * x, level + 0.5, 1.05 * z))
    return Run.moved


@scene(6, 0.15, lasts=True)
def open_pyramid(stage):
    """Each block bridges a gap. The top may sink by 1% for each row below it."""
    stage.floor()
    for level in range(20):
        for x in np.arange(20 - level) - (19 - level) / 2:
            stage.add(box(0.5), (1.25 * x, level + 0.5))
    return Run.moved


@scene(4, 0.05, lasts=True)
def brick_wall(stage):
    stage.floor()
    for level in range(10):
        for k in range(6 - level % 2):
            stage.add(box(1, 0.3, 0.5), (2.02 * (k + level % 2 / 2), 0.3 + 0.6 * level))
    return Run.moved


@scene(4, 0.05, dims=(3,), lasts=True)
def jenga(stage):
    stage.floor()
    for level in range(14):
        yaw = (0, math.pi / 2 * (level % 2), 0)
        for z in (-1.02, 0, 1.02)[:: 1 + (level % 3 == 1)]:
            stage.add(box(1.5, 0.3, 0.5), turn(yaw).apply((0, 0.3 + 0.6 * level, z)), yaw)
    return Run.moved


def _overhang(stage, share, count=6):
    """Plank k from the top can stand out by 1 / k of its half length."""
    stage.wall(box(5, 1, 2), (-5, -1))
    ends = np.cumsum(share / np.arange(count, 0, -1))
    return [stage.add(box(1, 0.1, 0.5), (x - 1, 0.1 + 0.2 * k)) for k, x in enumerate(ends)]


@scene(5, 0.05, lasts=True)
def overhang(stage):
    _overhang(stage, 0.93)
    return Run.moved


@scene(3, 0.5)
def overhang_too_far(stage):
    planks = _overhang(stage, 1.07)
    return lambda run: float(run.moved(planks[-1]) < 1)


@scene(5, 0.08, lasts=True)
def arch(stage):
    """Half a ring stands if its thickness is above 0.11 of its radius (Heyman, 1969)."""
    stage.floor(friction=0.8)
    count = 11
    ends = [(r * math.cos(a), r * math.sin(a)) for r, a in ((4, -1), (5, -1), (5, 1), (4, 1))
            for a in [a * math.pi / count / 2]]  # fmt: skip
    stone = prism(np.subtract(ends, (4.5, 0)), 1)
    for angle in (np.arange(count) + 0.5) * math.pi / count:
        stage.add(stone, turn(angle).apply((4.5, 0, 0)), angle, friction=0.8)
    return Run.moved


@scene(4, 0.1, lasts=True)
def card_house(stage):
    stage.floor(friction=0.7)
    lean, thick, storeys = math.radians(20), 0.01, 4
    height = 2 * (math.cos(lean) + thick * math.sin(lean))
    out, card = math.sin(lean) + thick * math.cos(lean), box(thick, 1, 0.6)
    for storey in range(storeys):
        base, count = storey * (height + 2 * thick), storeys - storey
        for x in (np.arange(count) - (count - 1) / 2) * 1.5:
            for side in (-1, 1):
                stage.add(card, (x + side * out, base + height / 2), side * lean, friction=0.7)
        if count > 1:
            deck = box(0.75 * (count - 1) + 0.75, thick, 0.6)
            stage.add(deck, (0, base + height + thick), friction=0.7)
    return Run.moved


@scene(4, 0.05, lasts=True)
def heavy_on_light(stage):
    stage.floor()
    stage.add(box(0.5), (0, 0.5))
    stage.add(box(0.5), (0.1, 1.5), density=100)
    return Run.moved


@scene(6, 0.05, lasts=True)
def anvil_on_a_box(stage):
    stage.floor()
    stage.add(box(0.5), (0, 0.5))
    stage.add(box(0.5), (0, 1.5), density=3000)
    return Run.moved


@scene(4, 0.05, lasts=True)
def slab_on_posts(stage):
    """400 to 1."""
    stage.floor()
    for x in (-9, 9):
        stage.add(box(0.5), (x, 0.5))
    stage.add(box(10, 1, 0.5), (0, 2), density=10)
    return Run.moved


@scene(4, 0.08, lasts=True)
def ever_heavier(stage):
    stage.floor()
    for k in range(8):
        stage.add(box(0.5), (0.01 * (-1) ** k, k + 0.5), density=2**k)
    return Run.moved


@scene(4, 0.03, lasts=True)
def three_logs(stage):
    """Friction above 2 - sqrt(3) = 0.27 keeps the lower two from rolling apart."""
    stage.floor()
    log, lying = (ball(0.5), 0) if stage.dim == 2 else (cylinder(0.5, 1), (math.pi / 2, 0, 0))
    for place in ((-0.505, 0.5), (0.505, 0.5), (0, 0.5 + math.sqrt(1 - 0.505**2))):
        stage.add(log, place, lying)
    return Run.moved


@scene(4, 0.02, lasts=True)
def ladder(stage):
    """At 30 degrees it needs a friction of 0.27."""
    stage.floor(friction=0.4)
    stage.wall(box(1, 5, 2), (-1, 5), friction=0.4)
    lean = math.radians(30)
    center = 2 * math.sin(lean) + 0.1 * math.cos(lean), 2 * math.cos(lean) + 0.1 * math.sin(lean)
    stage.add(box(0.1, 2, 0.5), center, lean, friction=0.4)
    return Run.moved


@scene(5, 0.01, lasts=True)
def box_holds_on_slope(stage):
    slope = math.atan(0.57)
    stage.floor(slope)
    stage.add(box(0.5), turn(slope).apply((0, 0.5, 0)), slope)
    return Run.moved


# What must move as the textbook says.


def _downhill(stage, solid, slope, acceleration, tilt=(0, 0, 0), **material):
    stage.floor(slope, **material)
    pose = (turn(slope) * turn(tilt)).as_rotvec()
    part = stage.add(solid, turn(slope).apply((0, 0.5, 0)), pose, **material)
    return lambda run: abs(run.moved(part) / (acceleration * run.times[-1] ** 2 / 2) - 1)


@scene(3, 0.02)
def box_slides(stage):
    return _downhill(stage, box(0.5), 0.5, G * (math.sin(0.5) - 0.3 * math.cos(0.5)), friction=0.3)


@scene(3, 0.02)
def ball_rolls(stage):
    return _downhill(stage, ball(0.5), 0.3, G * math.sin(0.3) / (1.5 if stage.dim == 2 else 1.4))


@scene(3, 0.02, dims=(3,))
def cylinder_rolls(stage):
    return _downhill(stage, cylinder(0.5, 0.8), 0.3, G * math.sin(0.3) / 1.5, (math.pi / 2, 0, 0))


@scene(4, 0.02)
def bowling_ball(stage):
    """It slides until it rolls, whatever the friction."""
    stage.floor()
    part, share = stage.add(ball(0.5), (0, 0.5), velocity=(6, 0)), 1.5 if stage.dim == 2 else 1.4
    return lambda run: abs(run.rate(run.positions[:, part, 0]) * share / 6 - 1)


@scene(6, 0.5)
def dominoes(stage):
    stage.floor()
    stage.add(box(0.15, 1, 0.5), (0, 1), spin=-1.5, velocity=(1.5, 0.2))
    row = [stage.add(box(0.15, 1, 0.5), (1.2 * k, 1)) for k in range(1, 12)]
    return lambda run: (run.positions[-1, row, 1] > 0.7).sum()


@scene(3, 0.01)
def slide_over_tiles(stage):
    for x in range(16):
        stage.wall(box(0.5, 0.5, 2), (x, -0.5), friction=0)
    part = stage.add(box(0.3), (0, 0.3), velocity=(4, 0), friction=0)
    return lambda run: abs(
        run.positions[:, part] - np.outer(run.times, (4, 0, 0)) - (0, 0.3, 0)
    ).max()


@scene(1.5, 0.01)
def wheel_over_tiles(stage):
    """It has an axle, so that it is no plain primitive."""
    for x in range(16):
        stage.wall(box(0.5, 0.5, 2), (x, -0.5))
    wheel = [ball(0.3), capsule(0.1, 0.3, angle=(math.pi / 2, 0, 0))]
    wheel = wheel if stage.dim == 3 else [ball(0.3), ball(0.1, at=(0.01, 0))]
    part = stage.add(wheel, (0, 0.3), velocity=(9, 0), spin=-30)
    return lambda run: abs(run.positions[:, part, 1] - 0.3).max()


@scene(6, 0.02, dims=(3,))
def tumbling_brick(stage):
    """About its middle axis it flips, and its angular momentum stays where it was."""
    stage.gravity *= 0
    part = stage.add(box(1, 0.5, 0.2), (0, 0), spin=(0.05, 4, 0.05))
    return lambda run: 1 + run.rotations[:, part, 1, 1].min()


# Impacts.


@scene(3, 0.05)
def dead_drop(stage):
    """Without restitution, a heavy box stays on the light one that it falls on."""
    stage.floor()
    stage.add(box(0.5), (0, 0.5))
    top = stage.add(box(0.5), (0, 3.5), density=30)
    return lambda run: abs(run.positions[run.times > 1, top] - (0, 1.5, 0)).max()


@scene(12, 0.03)
def elastic_ball(stage):
    stage.floor(restitution=1)
    part = stage.add(ball(0.3), (0, 4.3), restitution=1)

    def error(run):
        period = 2 * math.sqrt(8 / G)
        since_top = (run.times + period / 2) % period - period / 2
        return abs(run.positions[:, part, 1] - (4.3 - G * since_top**2 / 2)).max() / 4

    return error


@scene(2, 0.02)
def bounce_on_a_seam(stage):
    stage.gravity *= 0
    for x in (-1, 1):
        stage.wall(box(1), (x, -1), friction=0, restitution=1)
    part = stage.add(ball(0.3), (-3.02, 2.3), velocity=(6, -4), friction=0, restitution=1)
    return lambda run: np.linalg.norm(run.rate(run.positions[:, part]) - (6, 4, 0)) / 6


@scene(3, 0.02)
def row_of_balls(stage):
    stage.floor(friction=0)
    row = [
        stage.add(ball(0.5), (x, 0.5), velocity=(3 * (x < 0), 0), friction=0, restitution=1)
        for x in (-2, 0, 1, 2, 3)
    ]
    return lambda run: abs(run.rate(run.positions[:, row, 0]) / 3 - (0, 0, 0, 0, 1)).max()


@scene(4, 0.5)
def glancing_bounces(stage):
    """What counts here is that they gain no energy."""
    stage.floor(friction=1, restitution=0.95)
    parts = [
        stage.add(
            solid, (-20 * k, 3), 0.7 * k, velocity=(2, -1), spin=3, friction=1, restitution=0.95
        )
        for k, solid in enumerate([box(0.8, 0.2), capsule(0.15, 0.7), box(0.5), ball(0.5)])
    ]
    return lambda run: float(run.positions[:, parts, 1].max() > 3.5)


@scene(1, 0.5)
def bullets(stage):
    stage.wall(box(0.02, 30, 30), (5, 0))
    solids = [ball(0.1), box(0.1), capsule(0.05, 0.2)]
    parts = [stage.add(solids[k % 3], (0, k - 3), k, velocity=(100 + 40 * k, 0)) for k in range(6)]
    return lambda run: (run.positions[:, parts, 0].max(axis=0) > 5).sum()


@scene(1, 0.5)
def crusher(stage):
    """A piston that cannot be stopped must not press the box through the wall."""
    stage.floor()
    stage.wall(box(0.1, 5, 5), (3.1, 5))
    part = stage.add(box(0.5), (2, 0.5))
    stage.add(box(1, 2, 2), (-28.05, 2.1), kind="kinematic", velocity=(30, 0))
    return lambda run: float(run.positions[:, part, 0].max() > 3.1)


def add_pit(stage, half):
    stage.floor()
    for side in (-1, 1):
        stage.wall(box(0.5, 20, half + 1), (side * (half + 0.5), 20))
        if stage.dim == 3:
            stage.wall(box(half + 1, 20, 0.5), (0, 20, side * (half + 0.5)))


@scene(8, 0.1)
def pile(stage):
    """Nothing gets out, or comes to lie inside another."""
    add_pit(stage, 3)
    random, solids = np.random.default_rng(0), [box(0.4), ball(0.4), capsule(0.4, 0.2)]
    solids += [cylinder(0.4, 0.4)] * (stage.dim == 3)
    places = np.indices((4, 15, 1) if stage.dim == 2 else (4, 4, 4)).reshape(3, -1).T * 1.45
    places += (-2.2, 1, -2.2 * (stage.dim == 3))
    parts = [
        stage.add(solids[k % len(solids)], at, random.normal(size=3 if stage.dim == 3 else None))
        for k, at in enumerate(places)
    ]

    def error(run):
        ends = run.positions[-1, parts]
        apart = np.linalg.norm(ends - ends[:, None], axis=-1) + np.eye(len(ends))
        return max(0.8 - apart.min(), 0.4 - ends[:, 1].min(), abs(ends[:, ::2]).max() - 2.6)

    return error


@scene(4, 0.2, dims=(3,))
def interlocked_links(stage):
    """Eight links hang from a fixed one, which are held together by their contacts alone."""
    sides = [capsule(0.1, 0.5, at=(x, 0)) for x in (-0.3, 0.3)]
    link = sides + [capsule(0.1, 0.3, at=(0, y), angle=math.pi / 2) for y in (-0.5, 0.5)]
    links = [stage.wall(link, (0, 0))]
    for k in range(1, 9):
        links.append(
            stage.add(link, (0, -0.79 * k), (0, math.pi / 2 * k, 0), velocity=(0.4 * k, 0))
        )
    return lambda run: np.linalg.norm(np.diff(run.positions[:, links], axis=1), axis=-1).max() - 0.8
