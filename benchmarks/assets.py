"""Meshes out of a field, and a field out of a mesh."""

import json
import os
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import sdfkit as sk

from . import workloads
from .basics import peak_megabytes
from .timing import compare, duration, in_new_process, row, seconds, side_by_side

SDFCAD_MESH = """
import sys, time, numpy as np
from sdf import *
bore = cylinder(0.5)
csg = (sphere(1) & box(1.5)) - (bore.orient(X) | bore.orient(Y) | bore.orient(Z))
times = []
for _ in range(4):
    start = time.perf_counter()
    points = csg.generate(step=1.5 / 256, bounds=((-0.76,) * 3, (0.76,) * 3), verbose=False)
    times.append(time.perf_counter() - start)
np.save(sys.argv[1], np.array(points))
print(min(times[1:]))
"""


def error_of(shape, triangles):
    errors = abs(shape(triangles.mean(axis=1))) * 256 / 1.5
    return f"error {errors.mean():.4f} cells, at most {errors.max():.3f}"


def meshing():
    shape = workloads.shape("csg")
    mesh = shape.mesh(resolution=256)  # each side has one call to warm up, and three that count
    ours = min(seconds(lambda: shape.mesh(resolution=256)) for _ in range(3))
    work = f"csg meshed at 256, {error_of(shape, mesh.vertices[mesh.faces])}"
    if not (python := os.environ.get("SDFCAD_PYTHON")):
        return row(work, duration(ours), "set SDFCAD_PYTHON")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "points.npy")
        theirs = json.loads(subprocess.check_output([python, "-c", SDFCAD_MESH, path]).split()[-1])
        return compare(
            work, ours, f"sdfCAD, {error_of(shape, np.load(path).reshape(-1, 3, 3))}", theirs, 10
        )


def huge_mesh():
    shape = workloads.shape("csg")
    shape.mesh(resolution=16)
    small = seconds(lambda: shape.mesh(resolution=256))
    meshes = []
    large = seconds(lambda: meshes.append(shape.mesh(resolution=1024)))
    with tempfile.TemporaryDirectory() as folder:
        saving = seconds(lambda: meshes[0].save(Path(folder, "a.stl")))
    return small, large, saving, peak_megabytes()


def from_triangles():
    import igl

    mesh = workloads.shape("blend30").mesh(resolution=128)
    vertices, faces = mesh.vertices, mesh.faces.astype(np.int64)
    lo, hi = vertices.min(axis=0), vertices.max(axis=0)
    points = np.stack(np.meshgrid(*np.linspace(lo, hi, 128).T, indexing="ij"), axis=-1).reshape(
        -1, 3
    )
    kinds = igl.SIGNED_DISTANCE_TYPE_PSEUDONORMAL, igl.SIGNED_DISTANCE_TYPE_FAST_WINDING_NUMBER
    peers = [partial(igl.signed_distance, points, vertices, faces, kind) for kind in kinds]
    sample = partial(sk.from_mesh, vertices, faces, resolution=128)
    ours, *others = side_by_side(sample, *peers, rounds=2, span=0)
    theirs, (exact, *_) = min(others), peers[0]()
    errors = abs(sample()(points) - exact) * 128 / (hi - lo).max()
    compare(
        f"{len(faces):,} triangles to 128^3, off by {errors.mean():.3f} cells",
        ours,
        "libigl",
        theirs,
        2,
    )


def run():
    meshing()
    small, large, saving, peak = in_new_process(huge_mesh)
    row(
        "csg meshed at 1,024",
        f"{duration(large)}, STL {duration(saving)}, {peak:.0f} MB",
        "",
        f"{large / small:.1f} times 256's time",
        "16, 2 GB",
    )
    from_triangles()
