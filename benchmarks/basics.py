"""Elementwise math, calls on plain numbers, the import, and memory."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np

import sdfkit as sk

from . import workloads
from .timing import compare, in_new_process, row, side_by_side

# sdfCAD needs NumPy 1, so it runs under the Python that SDFCAD_PYTHON names.
SDFCAD = """
import timeit, numpy as np
from sdf import *
bore = cylinder(0.5)
csg = (sphere(1) & box(1.5)) - bore.orient(X) - bore.orient(Y) - bore.orient(Z)
point = np.array([[0.3, 0.4, 0.5]])
print(min(timeit.repeat(lambda: csg(point), number=500, repeat=7)) / 500)
"""


def plain_lerp(a, b, t):
    return (1 - t) * a + t * b


def hundred(function, *args):
    def work():
        a, b, t = args
        for _ in range(100):
            function(a, b, t)

    return work


def peak_megabytes():
    """Not ru_maxrss, which a new process inherits from the one that started it."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024e-6


def work_space(count):
    """Megabytes that loading LLVM takes, once, and those beyond that, the input and the output."""
    shape, points = workloads.shape("blend30"), np.full((count, 3), 0.5, np.float32)
    start = peak_megabytes()
    sk.sin(points[:9], backend="native")
    loaded = peak_megabytes()
    size = shape(points).nbytes / 1e6
    return loaded - start, peak_megabytes() - loaded - size


def run():
    values = np.random.default_rng(0).random(10**7, np.float32) * 100

    def by_hand():
        t = np.clip((values - 20) / 30, 0, 1)
        return (1 - t) * 2 + t * 5

    np.testing.assert_allclose(sk.remap_clamped(20, 50, 2, 5, values), by_hand(), atol=1e-6)
    ours, theirs = side_by_side(lambda: sk.remap_clamped(20, 50, 2, 5, values), by_hand)
    compare("remap_clamped, 10^7 float32", ours, "numpy", theirs, 4)

    ours, theirs = side_by_side(*(hundred(each, 1.0, 2.0, 0.3) for each in (sk.lerp, plain_lerp)))
    compare("lerp on three floats", ours / 100, "plain Python", theirs / 100, 1 / 5)

    csg = workloads.shape("csg")
    if python := os.environ.get("SDFCAD_PYTHON"):
        [ours] = side_by_side(lambda: csg((0.3, 0.4, 0.5)))
        compare(
            "csg, one point",
            ours,
            "sdfCAD",
            float(subprocess.check_output([python, "-c", SDFCAD])),
            10,
        )

    def start(code):
        return lambda: subprocess.run([sys.executable, "-c", code], check=True)

    codes = ("import numpy", "import sdfkit", "import sdfkit; sdfkit.sphere(1)((1, 2, 3))")
    theirs, ours, used = side_by_side(*map(start, codes))
    compare("start and import", ours, "numpy", theirs, 1 / 1.5)
    compare("start, import and one distance", used, "numpy", theirs)
    llvm, work = in_new_process(work_space, 10**8)
    row(
        "blend30, 10^8 points: work space",
        f"{work:.0f} MB, after {llvm:.0f} MB for LLVM",
        "",
        "",
        "64 MB",
    )
