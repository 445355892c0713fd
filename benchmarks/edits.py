"""What follows an edit, and queries on one value, against the release that SDFKIT_BASELINE names.

Each side runs this file's workloads in a process of its own, through the public calls alone.
"""

import gc
import json
import os
import subprocess
import sys
import tracemalloc
from collections import defaultdict
from statistics import fmean, median
from time import perf_counter

import numpy as np

import sdfkit as sk

from .timing import compare, duration, row, seconds, side_by_side

CALLS = ("raycast", "collide", "sweep", "step")


def crater(random, dim):
    ball = (sk.sphere if dim == 3 else sk.circle)(random.uniform(0.05, 0.15))
    x, z = random.uniform(-3.8, 3.8, 2)
    return ball.translate((x, random.uniform(0.3, 0.5), z)[:dim])


def slab(dim):
    return sk.box((4, 0.5, 4)) if dim == 3 else sk.rectangle((4, 0.5))


def balls_on(shape, random):
    world = sk.World(dim=shape.dim)
    ball = (sk.sphere if shape.dim == 3 else sk.circle)(0.2)
    for x, z in random.uniform(-3, 3, (10, 2)):
        world.add_body(ball, position=(x, 0.8, z)[: shape.dim])
    return world, world.add_collider(shape)


def craters(first, last, seed):
    """The seconds of each call after each edit, from `first` craters to `last`."""
    random, shape, times = np.random.default_rng(seed), slab(3), defaultdict(list)
    for _ in range(first):
        shape -= crater(random, 3)
    world, collider = balls_on(shape, random)

    def step():
        nonlocal collider
        collider.remove()
        collider = world.add_collider(shape)
        world.step()

    for _ in range(first, last):
        shape -= crater(random, 3)
        above = (random.uniform(-3, 3), 2, random.uniform(-3, 3))
        touching = (above[0], 0.55, above[2])
        times["raycast"].append(seconds(lambda: sk.raycast(shape, above, (0.3, -1, 0.2))))  # noqa: B023
        times["collide"].append(seconds(lambda: sk.collide(shape, touching, 0.1)))  # noqa: B023
        times["sweep"].append(seconds(lambda: sk.sweep(shape, above, (0, 0, 0), 0.1)))  # noqa: B023
        times["step"].append(seconds(step))
    return times


def crater_memory(count, seed):
    """The bytes that are still held after so many edits and their calls."""
    tracemalloc.start()
    random, shape = np.random.default_rng(seed), slab(3)
    for _ in range(count):
        shape -= crater(random, 3)
        sk.sweep(shape, (0, 2, 0), (1, 0, 0), 0.1)
    gc.collect()
    return tracemalloc.get_traced_memory()[0]


def window_frames(dim, seed):
    """The seconds of plain frames, and of those after an edit, of a world in the window."""
    random, shape, times = np.random.default_rng(seed), slab(dim), defaultdict(list)
    for _ in range(8):
        shape -= crater(random, dim)
    world, collider = balls_on(shape, random)
    with sk.Window(world, panel=False) as window:
        for frame in range(400):
            start = perf_counter()
            if is_edit := frame >= 80 and frame % 10 == 0:
                collider.remove()
                collider = world.add_collider(shape := shape - crater(random, dim))
            window.frame()
            if frame >= 80:
                times["edit" if is_edit else "plain"].append(perf_counter() - start)
    return times


def single_queries(seed):
    random = np.random.default_rng(seed)
    shape = slab(3)
    for _ in range(10):
        shape -= crater(random, 3).scale(3).translate((0, -0.8, 0))
    spots = [(x, z) for x, z in random.uniform(-3, 3, (20, 2)).tolist()]
    works = {
        "normal": lambda: [shape.normal((x, 0.5, z)) for x, z in spots],
        "raycast": lambda: [sk.raycast(shape, (x, 2.0, z), (0.3, -1.0, 0.2)) for x, z in spots],
        "collide": lambda: [sk.collide(shape, (x, 0.55, z), 0.1) for x, z in spots],
        "sweep": lambda: [sk.sweep(shape, (x, 2.0, z), (z, 0.0, x), 0.1) for x, z in spots],
    }
    return {
        name: time / len(spots)
        for name, time in zip(works, side_by_side(*works.values()), strict=True)
    }


def measure(workload, *arguments, baseline=False):
    """A workload's result, from a new process that imports this checkout or the baseline."""
    root = os.environ["SDFKIT_BASELINE"] if baseline else "."
    code = f"import json, {__name__} as m; print(json.dumps(m.{workload.__name__}(*{arguments})))"
    script = f"import sys; sys.path[0] = {root!r}; import sdfkit; sys.path[0] = '.'; {code}"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    return json.loads(done.stdout)


def run():
    seed = int(np.random.default_rng().integers(1000))
    measure(craters, 0, 100, seed)  # fills the disk cache
    ours, theirs = measure(craters, 0, 1010, seed), measure(craters, 33, 45, seed, baseline=True)
    for call in CALLS:
        few, many = fmean(ours[call][30:50]), fmean(ours[call][-100:])
        compare(f"craters: first {call} at 40", few, "baseline", fmean(theirs[call][2:]), 30)
        row(
            f"craters: first {call} at 1,000",
            duration(many),
            "at 40",
            f"{many / few:.2f} times",
            "3",
        )
    small, large = (measure(crater_memory, count, seed) for count in (1000, 2000))
    row("craters: memory for each", f"{(large - small) / 1000:.0f} B")
    for dim in (2, 3):
        times = measure(window_frames, dim, seed)
        plain, edit = median(times["plain"]), median(times["edit"])
        worst = (
            f"plain {duration(plain)}; the slowest frame {duration(max(map(max, times.values())))}"
        )
        row(
            f"craters in a {dim}D window: after an edit",
            duration(edit),
            worst,
            f"{edit / plain:.2f} times",
            "2",
        )
    ours, theirs = measure(single_queries, seed), measure(single_queries, seed, baseline=True)
    for call, time in ours.items():
        compare(f"one {call} on 11 parts", time, "baseline", theirs[call], 10)
