"""Simplifies a mesh of a field, within a tolerance of the true surface and with no faces crossing.

The libraries for this measure their error against the mesh that they are given, by estimates that
it can exceed, and none keeps faces from crossing.
"""

from functools import partial

import numpy as np

from ..kernels import Array, as_vecs
from ..support.threads import share
from . import collapses
from .collapses import Simplification
from .crossing_faces import crossing_faces
from .field_calls import FieldCalls
from .half_edges import HalfEdges
from .survey import Precision

# A wall is at least this many allowances thick. So it keeps its thickness, and a wire its girth.
_ALLOWANCES_PER_WALL = 8
_FIRST_RANGE = 2**13  # vertices, which fit a core's cache
_RANGE_GROWTH = 8
_LOG_ENTRIES = 12  # for each vertex; a collapse takes 9 on average


def simplified(mesh: HalfEdges, calls: FieldCalls, precision: Precision) -> tuple[Array, Array]:
    """The vertices and faces that stay. Vertices with near indices should lie close together."""
    vertices, corners = np.asarray(mesh.vertices), np.asarray(mesh.corners)
    vertices["outgoing"][corners] = np.arange(len(corners), dtype=np.int32)
    with calls.timed() as addresses:
        prepare = partial(
            collapses.prepare, mesh, addresses, precision.tolerance, _ALLOWANCES_PER_WALL
        )
        share(lambda ends: prepare(*ends), _ranges(len(vertices), _FIRST_RANGE))
    first_witnesses, logs = np.full(len(corners) // 3, -1, np.int32), []
    size = _FIRST_RANGE
    while True:
        with calls.timed() as addresses:
            job = Simplification(mesh, first_witnesses, addresses, precision.tolerance)
            logs += _sweep_ranges(job, _ranges(len(vertices), size))
        if size >= len(vertices):
            break
        size *= _RANGE_GROWTH
    faces = _without_crossings(as_vecs(vertices["point"]), corners, np.concatenate(logs), precision)
    used, faces = np.unique(faces, return_inverse=True)
    return vertices["point"][used, :3], faces.reshape(-1, 3).astype(np.int32)


def _ranges(count: int, size: int) -> list[tuple[int, int]]:
    return [(start, min(start + size, count)) for start in range(0, count, size)]


def _sweep_ranges(job: Simplification, ranges: list[tuple[int, int]]) -> list[Array]:
    logs = {}

    def sweep(ends: tuple[int, int]) -> None:
        log = np.empty(_LOG_ENTRIES * (ends[1] - ends[0]), np.int32)
        logs[ends] = log[: collapses.sweep(job, *ends, log)]

    share(sweep, ranges)
    return [logs[ends] for ends in ranges]


def _without_crossings(points: Array, corners: Array, log: Array, precision: Precision) -> Array:
    """The faces that are left, once the collapses that made any cross have been taken back.

    That ends at the latest with the first faces, of which none cross.
    """
    faces = corners.reshape(-1, 3)
    is_changed, depth = np.ones(len(faces), bool), 1.0
    while True:
        left = np.flatnonzero((faces[:, 0] != faces[:, 1]) & (faces[:, 2] != faces[:, 0]) & (faces[:, 1] != faces[:, 2]))
        crosses = crossing_faces(
            points, faces[left], is_changed[left], precision.least / 64, with_folds=False
        )
        if not crosses.any():
            return faces[left]
        blame, is_changed = np.zeros(len(faces), np.int32), np.zeros(len(faces), bool)
        blame[left[crosses]], depth = int(depth), depth * 1.3
        if not collapses.undo(log, blame, is_changed, corners):
            return faces[left]
