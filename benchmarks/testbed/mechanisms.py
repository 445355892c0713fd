"""Scenes with joints. Errors are lengths in the scene's units, or shares of the right value."""

import math

import numpy as np
from scipy.integrate import solve_ivp

from .stage import G, Run, ball, box, capsule, cylinder, scene, turn

_LYING = math.pi / 2


def _pivot(stage):
    return "hinge" if stage.dim == 2 else "ball"


@scene(10, 0.05)
def pendulum(stage):
    rod = stage.add(box(1, 0.1), (1, 0))
    stage.join("hinge", rod, None, (0, 0))

    def error(run):
        rate = G / (1 + (1 + 0.1**2) / 3)
        motion = solve_ivp(
            lambda _, y: (y[1], -rate * math.cos(y[0])),
            (0, run.times[-1]),
            (0, 0),
            t_eval=run.times,
            rtol=1e-9,
        )
        return abs(run.angles(rod) - motion.y[0]).max()

    return error


def _chain(stage, count, **options):
    links = [stage.add(capsule(0.125, 0.5), (k + 0.5, 0), _LYING, **options) for k in range(count)]
    for k, link in enumerate(links):
        stage.join(_pivot(stage), link, links[k - 1] if k else None, (k, 0))
    return links


@scene(10, 0.01)
def double_pendulum(stage):
    _chain(stage, 2)
    return Run.gap


@scene(6, 0.01)
def chain(stage):
    _chain(stage, 20)
    return Run.gap


@scene(6, 0.02)
def ball_and_chain(stage):
    last = _chain(stage, 20)[-1]
    stage.join(_pivot(stage), stage.add(ball(3), (23, 0), density=3), last, (20, 0))
    return Run.gap


@scene(5, 0.01)
def bridge(stage):
    planks = [stage.add(box(0.5, 0.125, 1), (k + 0.5, 0)) for k in range(40)]
    for k, (a, b) in enumerate(zip([*planks, planks[-1]], [None, *planks[:-1], None], strict=True)):
        stage.join("hinge", a, b, (k, 0))
    crates = [stage.add(box(0.6), (x, 2), density=5) for x in (10, 20, 21.5, 30)]
    return lambda run: run.gap() + (run.positions[-1, crates, 1].min() < -3)


@scene(4, 0.01)
def net(stage):
    """A grid has loops, and more joints than it needs."""
    knots = {(i, j): stage.add(ball(0.3), (i, -j)) for i in range(8) for j in range(8)}
    for (i, j), knot in knots.items():
        for other in {(i - 1, j), (i, j - 1)} & knots.keys():
            stage.join(_pivot(stage), knot, knots[other], ((i + other[0]) / 2, -(j + other[1]) / 2))
    stage.join(_pivot(stage), knots[0, 0], None, (0, 0))
    return Run.gap


@scene(4, 0.03, lasts=True)
def cantilever(stage):
    blocks = [stage.add(box(0.5, 0.125), (k + 0.5, 0)) for k in range(10)]
    for k, block in enumerate(blocks):
        stage.join("weld", block, blocks[k - 1] if k else None, (k, 0))
    return Run.moved


@scene(3, 0.05)
def seesaw(stage):
    """Three times the weight at a third of the arm. Its pivot is above it, so it is stable."""
    plank = stage.add(box(4, 0.1, 1), (0, 0))
    stage.join("hinge", plank, None, (0, 2))
    stage.add(box(0.4), (-3, 0.5), density=5)
    stage.add(box(0.4), (1, 0.5), density=15)
    return Run.moved


@scene(4, 0.02)
def newtons_cradle(stage):
    balls = []
    for k in range(5):
        top, angle = np.array([k, 0, 0]), -0.5 * (k == 0)
        place = top + turn(angle).apply((0, -6, 0))
        balls.append(stage.add(ball(0.5), place, friction=0, restitution=1))
        stage.join("hinge", balls[-1], None, top)

    def error(run):
        swings = np.arcsin((run.positions[:, balls, 0].max(axis=0) - range(5)) / 6) / 0.5
        return abs(swings - (0, 0, 0, 0, 1)).max()

    return error


@scene(5, 0.02)
def ragdoll(stage):
    stage.floor()
    trunk = stage.add(capsule(0.25, 0.35), (0, 4), spin=1)
    stage.join("hinge", stage.add(ball(0.2), (0, 4.85)), trunk, (0, 4.6), limits=(-0.5, 0.5))
    for side in (-1, 1):
        for start, angle in (
            ((0.3 * side, 4.4, 0), _LYING * side),
            ((0.2 * side, 3.5, 0), 0.2 * side),
        ):
            parent, along = trunk, turn(angle).apply((0, -0.7, 0))
            for k in range(2):
                limb = stage.add(capsule(0.1, 0.25), start + along * (k + 0.5), angle)
                stage.join("hinge", limb, parent, start + along * k, limits=(-1, 1))
                parent = limb
    return lambda run: run.gap() + max(0.1 - run.positions[-1, 1:, 1].min(), 0)


@scene(5, 0.02)
def slider_crank(stage):
    crank, rod = stage.add(box(0.5, 0.1), (0.5, 0)), stage.add(box(1.5, 0.1), (2.5, 0))
    piston = stage.add(box(0.5), (4, 0), density=20)
    stage.join("hinge", crank, None, (0, 0), speed=3, torque=1e4)
    stage.join("hinge", rod, crank, (1, 0))
    stage.join("hinge", piston, rod, (4, 0))
    stage.join("slider", piston, None, (4, 0), (1, 0, 0))

    def error(run):
        angles = 3 * run.times
        right = np.cos(angles) + np.sqrt(9 - np.sin(angles) ** 2)
        return abs(run.positions[:, piston, 0] - right).max()

    return error


@scene(4, 0.02)
def winch(stage):
    """A motor turns a light shaft, to which an arm of 10,000 times its mass is welded."""
    shaft, arm = stage.add(box(0.1), (0, 0)), stage.add(box(2, 0.2), (2, 0), density=200)
    stage.join("hinge", shaft, None, (0, 0), speed=1, torque=3e4)
    stage.join("weld", arm, shaft, (0, 0))
    return lambda run: abs(run.rate(run.angles(arm)) - 1)


@scene(6, 0.02)
def car(stage):
    stage.floor(friction=1)
    body = stage.add(box(1.5, 0.2, 0.7), (-40, 0.7), density=8)
    for x in (-41, -39):
        for z in (0,) if stage.dim == 2 else (-1, 1):
            wheel = ball(0.4) if stage.dim == 2 else cylinder(0.4, 0.15, angle=(_LYING, 0, 0))
            part = stage.add(wheel, (x, 0.4, z), friction=1)
            stage.join("hinge", part, body, (x, 0.4, z), speed=-20, torque=7)
    return lambda run: abs(run.rate(run.positions[:, body, 0]) / 8 - 1)


@scene(8, 0.03)
def gears(stage):
    """Pegs of a wheel of 8 turn a wheel of 16, against a brake."""

    def gear(teeth, x, phase):
        radius, angles = teeth / 8, np.arange(teeth) * math.tau / teeth
        pegs = [capsule(0.12, 0.2, at=turn(a).apply((0, radius - 0.1, 0)), angle=a) for a in angles]
        hub = (
            ball(radius - 0.3)
            if stage.dim == 2
            else cylinder(radius - 0.3, 0.15, angle=(_LYING, 0, 0))
        )
        return stage.add([hub, *pegs], (x, 0), phase, friction=0.1)

    small, large = gear(8, 0, 0), gear(16, 3.05, math.tau / 32)
    stage.join("hinge", small, None, (0, 0), speed=1.5, torque=500)
    stage.join("hinge", large, None, (3.05, 0), speed=0, torque=5)
    return lambda run: abs((run.angles(large)[-1] - math.tau / 32) / (-0.75 * run.times[-1]) - 1)
