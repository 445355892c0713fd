"""Exact signed distances to triangles, with the time to build each library's tree."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import sdfkit as sk

from . import workloads
from .basics import peak_megabytes
from .timing import compare, duration, in_new_process, row, seconds, side_by_side

POINTS = 200_000
NEAR = 0.003  # the spread of the points near the surface, as a share of the longest side


def scan(level=7):
    """A lumpy ball with rough skin."""
    import trimesh

    ball = trimesh.creation.icosphere(level)
    grain = np.random.default_rng(0).normal(0, 0.1 / 2**level, len(ball.vertices))
    radii = 1 + 0.15 * np.sin(7 * ball.vertices).prod(axis=1) + grain
    return ball.vertices * radii[:, None], ball.faces


def machined():
    """Tubes of long slivers, with sharp rims, at any angle."""
    import trimesh

    random, tubes = np.random.default_rng(0), []
    for place in np.ndindex(4, 4, 4):
        pose = trimesh.transformations.random_rotation_matrix(random.random(3))
        pose[:3, 3] = place
        tubes.append(trimesh.creation.annulus(0.2, 0.3, 0.7, sections=256, transform=pose))
    mesh = trimesh.util.concatenate(tubes)
    return mesh.vertices, mesh.faces


def contoured():
    mesh = workloads.shape("blend30").mesh(resolution=210)
    return mesh.vertices, mesh.faces


def with_meshlib(vertices, faces, points):
    from meshlib import mrmeshnumpy, mrmeshpy

    mesh = mrmeshnumpy.meshFromFacesVerts(faces, vertices)
    return mrmeshpy.findSignedDistances(mesh, mrmeshnumpy.fromNumpyArray(points))


def with_point_cloud_utils(vertices, faces, points):
    import point_cloud_utils

    return point_cloud_utils.signed_distance_to_mesh(points, vertices, faces)


def warp_peer():
    import warp as wp

    wp.config.quiet = True

    @wp.kernel
    def measure(mesh: wp.uint64, points: wp.array(dtype=wp.vec3), out: wp.array(dtype=float)):
        k = wp.tid()
        found = wp.mesh_query_point_sign_normal(mesh, points[k], 1e9)
        nearest = wp.mesh_eval_position(mesh, found.face, found.u, found.v)
        out[k] = found.sign * wp.length(points[k] - nearest)

    def with_warp(vertices, faces, points):
        with wp.ScopedDevice("cpu"):
            mesh = wp.Mesh(wp.array(vertices, dtype=wp.vec3), wp.array(faces.ravel(), dtype=int))
            out = wp.zeros(len(points))
            wp.launch(measure, len(points), [mesh.id, wp.array(points, dtype=wp.vec3), out])
            return out.numpy()

    return with_warp


def with_sdfkit(vertices, faces, points):
    return sk.from_mesh(vertices, faces)(points)


def against_peers(name, vertices, faces, peers):
    vertices, faces = np.array(vertices, float), np.array(faces, np.int32)
    random, lo, hi = np.random.default_rng(0), vertices.min(axis=0), vertices.max(axis=0)
    corners = vertices[faces[random.integers(len(faces), size=POINTS)]]
    on_surface = np.einsum("nk,nkj->nj", random.dirichlet((1, 1, 1), POINTS), corners)
    places = {
        "in its box": random.uniform(lo, hi, (POINTS, 3)),
        "near it": on_surface + random.normal(0, NEAR * (hi - lo).max(), (POINTS, 3)),
    }
    for place, points in places.items():
        [ours] = side_by_side(partial(with_sdfkit, vertices, faces, points), rounds=3, span=0)
        times = {}
        for peer, work in peers.items():
            work(vertices, faces, points[:100])
            times[peer] = min(seconds(partial(work, vertices, faces, points)) for _ in range(2))
        fastest = min(times, key=times.get)
        work = f"{POINTS:,} distances to {name} of {len(faces):,} triangles, {place}"
        compare(work, ours, fastest, times[fastest], 3)


def save_large(path):
    import trimesh

    trimesh.Trimesh(*scan(8), process=False).export(path)


def load_large(path):
    sk.from_mesh(np.eye(4, 3), [(0, 1, 2), (0, 3, 1), (1, 3, 2), (2, 3, 0)])  # loads the kernels
    return seconds(lambda: sk.load_mesh(path)((0, 0, 0))), peak_megabytes()


def run():
    peers = {
        "meshlib": with_meshlib,
        "Warp": warp_peer(),
        "point-cloud-utils": with_point_cloud_utils,
    }
    for name, make in (("blend30", contoured), ("a scan", scan), ("tubes", machined)):
        against_peers(name, *make(), peers)
    with tempfile.TemporaryDirectory() as folder:
        for format in ("stl", "obj"):
            in_new_process(save_large, path := Path(folder, f"scan.{format}"))
            time, peak = in_new_process(load_large, path)
            work = f"1,310,720 triangles loaded from {format.upper()}"
            row(work, f"{duration(time)}, {peak:.0f} MB", "", "", "1 GB")
