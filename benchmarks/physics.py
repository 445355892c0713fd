"""Cloth, a pile and a heap of tori, each timed over the same stretch as its peer."""

import subprocess
import sys
import tracemalloc
from functools import partial
from importlib.util import find_spec
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

import sdfkit as sk

from . import engines, workloads
from .timing import compare, duration, row, seconds, side_by_side


class Run(NamedTuple):
    time: float  # of one step, in the quickest round
    result: object  # what the last round ended with


def in_turns(*makes, steps, rounds=3):
    """A `Run` for each. Each round builds and runs every simulation once, over all the steps."""
    runs = [Run(np.inf, None)] * len(makes)
    for _ in range(rounds):
        for index, make in enumerate(makes):
            step, read = make()
            step()  # it may compile
            time = seconds(lambda step=step: [step() for _ in range(steps)]) / steps
            runs[index] = Run(min(runs[index].time, time), read())
    return runs


def peak_bytes(make, steps):
    tracemalloc.start()
    in_turns(make, steps=steps, rounds=1)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def cloth():
    ids = np.arange(100 * 100).reshape(100, 100)
    points = np.stack([ids // 100, ids * 0, ids % 100], axis=-1).reshape(-1, 3) / 99
    sides = [(ids[:-1], ids[1:]), (ids[:, :-1], ids[:, 1:]), (ids[:-1, :-1], ids[1:, 1:])]
    pairs = np.vstack([np.column_stack([a.ravel(), b.ravel()]) for a, b in sides])

    def ours(tethers):
        world = sk.World(substeps=10, tethers=tethers)
        world.add_particles(points)
        world.add_sticks(pairs)
        world.pin([0, 99])
        return world.step, lambda: world.positions

    def stretch(places):
        now, rest = (
            np.linalg.norm(p[pairs[:, 0]] - p[pairs[:, 1]], axis=1) for p in (places, points)
        )
        return f"mean stretch {abs(now / rest - 1).mean():.2%}"

    # pyPBD has no tethers, so the comparison is without ours.
    kinds = ("XPBD", "PBD")
    peers = (partial(engines.pypbd_cloth, points, pairs, [0, 99], kind) for kind in kinds)
    plain, tethered, *others = in_turns(
        partial(ours, False), partial(ours, True), *peers, steps=120
    )
    for kind, theirs in zip(kinds, others, strict=True):
        peer = f"pyPBD's {kind}, {stretch(theirs.result)}"
        compare(f"cloth, {stretch(plain.result)}", plain.time, peer, theirs.time, 5)
    row(f"cloth with tethers, {stretch(tethered.result)}", duration(tethered.time))


def pile_points(side, seed=0):
    grid = np.indices((side, 26, side)).reshape(3, -1).T - (side / 2, 0, side / 2)
    return grid * 0.044 + (0, 1.1, 0) + np.random.default_rng(seed).uniform(-1e-3, 1e-3, grid.shape)


def our_pile(points):
    world = sk.World(substeps=10)
    world.add_collider(sk.plane())
    for x in np.unique(np.round(points[:, 0] / 12)) * 12:
        world.add_collider(sk.sphere(0.5).translate((x, 0.5, 0)))
    world.add_particles(points, radius=0.02)
    return world.step, lambda: world.positions


def overlap(places):
    depths = np.maximum(0.04 - KDTree(places).query(places, 2)[0][:, 1], 0) / 0.02
    return f"overlap {depths.mean():.2%} of r, at most {depths.max():.1%}"


def pile():
    points = pile_points(28)
    ours, theirs = in_turns(
        partial(our_pile, points), partial(engines.newton_pile, points), steps=120
    )
    peer = f"Newton on the CPU, {overlap(theirs.result)}"
    compare(f"pile, {overlap(ours.result)}", ours.time, peer, theirs.time, 5)


def many_particles():
    """Ten piles side by side, so that each particle has the same work."""
    figures = []
    for count in (1, 10):
        points = np.vstack([pile_points(28, k) + np.array((12 * k, 0, 0)) for k in range(count)])
        [run] = in_turns(partial(our_pile, points), steps=120, rounds=1)
        figures.append(
            np.divide((run.time, peak_bytes(partial(our_pile, points), 120)), len(points))
        )
    (small, few), (large, many) = figures
    row(
        "a particle of 20,384, then of 203,840",
        f"{duration(small)}, {duration(large)}",
        "",
        f"{large / small:.2f} times",
        "1.5",
    )
    row(
        "and its memory at the peak",
        f"{few:.0f} B, {many:.0f} B",
        "",
        f"{many / few:.2f} times",
        "1.5, under 1 KB",
    )


def our_tori(count=200, seed=0):
    world, random = sk.World(), np.random.default_rng(seed)
    world.add_collider(sk.plane())
    world.add_collider(sk.box((3, 2, 3)) - sk.box((2, 3, 2)))
    for k in range(count):
        place = np.array([k % 4 - 1.5, 1 + k // 16, k // 4 % 4 - 1.5]) * 0.9
        world.add_body(sk.torus(0.3, 0.1), position=place, rotation=random.normal(size=4))
    return world.step, lambda: world


def tori():
    [(time, world)] = in_turns(our_tori, steps=600, rounds=1)
    compare(
        f"200 tori, deepest overlap {world.contacts.depth.max() * 1000:.1f} mm",
        time,
        "real time",
        1 / 60,
        1,
    )


def heavy_load():
    """Where VBD wins: a stiff rope with a load 10,000 times as heavy as its other particles."""
    for solver, iterations in (("vbd", 4), ("xpbd", 4), ("xpbd", 100)):
        world, masses = sk.World(solver=solver, substeps=10, iterations=iterations), np.ones(21)
        masses[10] = 1e4
        ids = world.add_rope(
            (-1, 0, 0), (1, 0, 0), 20, length=2.5, compliance=1e-8, drag=2, mass=masses
        )
        world.pin(ids[[0, -1]])
        [(time, places)] = in_turns(
            lambda w=world: (w.step, lambda: w.positions), steps=180, rounds=1
        )
        stretch = np.linalg.norm(np.diff(places, axis=0), axis=1).sum() / 2.5 - 1
        row(
            f"loaded rope, {solver}, {iterations} iterations",
            duration(time),
            f"stretch {stretch:.1%}",
        )


def queries():
    shape, points = workloads.shape("blend30"), workloads.points(10**6)
    ours, plain = side_by_side(
        lambda: sk.collide(shape, points, 0.02), lambda: shape(points), rounds=3
    )
    compare("collide, blend30", ours, "plain distances", plain, 1 / 6)


def first_step():
    program = (
        "import sdfkit as sk; w = sk.World(); w.add_collider(sk.plane());"
        "w.fill(sk.sphere(1), 0.1);"
        "w.add_rope((0, 2, 0), (1, 2, 0), 9);"
        "w.add_body(sk.box(0.1), position=(3, 0.1, 0)); w.step()"
    )
    time = min(
        seconds(lambda: subprocess.run([sys.executable, "-c", program], check=True))
        for _ in range(3)
    )
    row("from starting Python to the first step", duration(time), "", "", "1.5 s")


def run():
    for work, peer in ((cloth, "pypbd"), (pile, "newton")):
        work() if find_spec(peer) else row(work.__name__, f"needs {peer}")
    for work in (many_particles, tori, heavy_load, queries, first_step):
        work()
