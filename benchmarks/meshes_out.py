"""Meshes to a tolerance and on a grid, against the release that SDFKIT_BASELINE names."""

import json
import os
import subprocess
import sys
from pathlib import Path

import sdfkit as sk

from .basics import peak_megabytes
from .meshes_in import scan
from .timing import compare, duration, in_new_process, row, seconds

ROOT = Path(__file__).parents[1]
PART = "(sk.box(0.75, corner_radius=0.1) - sk.cylinder(0.5, 2))"
GEAR = "sk.gear(1, 0.25, 30).extrude(0.2).twist(1)"
CALLS = {  # and the goal for each
    "a cube": ("sk.box(1).mesh()", None),
    "the README's part": (f"{PART}.mesh()", 0.5),
    "a helical gear": (f"{GEAR}.mesh()", None),
    "the README's part at 64": (f"{PART}.mesh(resolution=64)", 1),
    "the README's part at 256": (f"{PART}.mesh(resolution=256)", 1),
    "a helical gear at 256": (f"{GEAR}.mesh(resolution=256)", 1),
}
PROGRAM = """
import json, sys, time, sdfkit as sk
shape, call = sys.argv[1].rsplit(".mesh", 1)
shape, times = eval(shape), []
while len(times) < 5 or sum(times[1:]) < 3:
    start = time.perf_counter()
    mesh = eval("shape.mesh" + call)
    times.append(time.perf_counter() - start)
print(json.dumps([min(times), len(mesh.faces)]))
"""


def timed(root, call):
    command = [sys.executable, "-c", PROGRAM, call]
    return json.loads(subprocess.check_output(command, cwd=root))


def hollow_scan():
    sk.box(1).mesh()  # loads the kernels
    hollow, meshes = sk.from_mesh(*scan(6)).shell(0.04, side="inside"), []
    return seconds(lambda: meshes.append(hollow.mesh())), len(meshes[0].faces), peak_megabytes()


def run():
    if not (baseline := os.environ.get("SDFKIT_BASELINE")):
        row("meshes", "set SDFKIT_BASELINE to a checkout of 5c47aeb")
        return
    for name, (call, goal) in CALLS.items():
        (ours, faces), (theirs, their_faces) = (timed(root, call) for root in (ROOT, baseline))
        compare(f"{name}: {faces:,} faces", ours, f"5c47aeb, {their_faces:,} faces", theirs, goal)
    time, faces, peak = in_new_process(hollow_scan)
    work = f"a rough scan of 81,920 triangles, hollowed: {faces:,} faces"
    row(work, f"{duration(time)}, {peak:.0f} MB")
