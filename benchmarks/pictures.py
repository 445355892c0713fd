"""Shaded pictures on both back ends, and the window, which needs a display."""

import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

import numpy as np

import sdfkit as sk

from . import workloads
from .timing import compare, duration, row, seconds, side_by_side

SCENE = """
import sdfkit as sk
from benchmarks import workloads
scene = sk.union(*workloads.placed("blend30", {seed}), k={k})
"""


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096e-6


def save_and_wait(window, path, text):
    """Seconds from a save to the end of the first frame that shows it."""
    before, start = window.scene, perf_counter()
    path.write_text(text)
    while window.scene is before:
        window.frame(idle=True)
    return perf_counter() - start


def live(path):
    path.write_text(SCENE.format(seed=0, k=0.1))
    with sk.Window(path) as window:
        window.frame()
        for edit, versions in (
            ("a number", [SCENE.format(seed=0, k=0.1 + step / 100) for step in range(1, 10)]),
            ("every part", [SCENE.format(seed=seed, k=0.1) for seed in range(1, 10)]),
        ):
            waits = [save_and_wait(window, path, text) for text in versions]
            measured = f"{duration(median(waits))}; {duration(max(waits))}"
            row(
                f"window: a saved edit to {edit} of blend30, median; worst",
                measured,
                "",
                "",
                "0.3 s",
            )

    small = "import sdfkit as sk\nscene = sk.circle({}) | sk.rectangle((1, 0.2))"
    path.write_text(small.format(1))
    with sk.Window(path, size=(320, 200)) as window:
        memory = []
        for count in range(1100):
            save_and_wait(window, path, small.format(1 + count / 2000))
            memory.append(resident_megabytes())
    row("window: growth over 1,000 reloads", f"{memory[-1] - memory[99]:.0f} MB", "", "", "flat")


def run():
    for name in ("csg", "blend30"):
        shape = workloads.shape(name)
        works = [
            lambda backend=backend, shape=shape: sk.render(shape, backend=backend)
            for backend in ("native", "gl")
        ]
        first = seconds(works[0])
        ours, theirs = side_by_side(*works, rounds=2)
        difference = abs(np.asarray(works[0](), int) - works[1]()).mean()
        compare(
            f"{name}, shaded, native (first {duration(first)}; {difference:.2g}/255 from GL)",
            ours,
            "GL",
            theirs,
            1,
        )
    with tempfile.TemporaryDirectory() as folder:
        live(Path(folder, "scene.py"))
