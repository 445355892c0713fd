"""Simplifies a mesh of a field, within a tolerance of the true surface and with no faces crossing.

The libraries for this measure their error against the mesh that they are given, by estimates that
it can exceed, and none keeps faces from crossing.
"""

from functools import partial

import numpy as np

from ...kernels import Array, as_vecs
from ...kernels.union_find import connected_components
from ...support.threads import share
from ..crossing_faces import FLAT_COSINE, crossing_faces
from ..half_edges import compacted, is_collapsed
from ..slivers import area_vectors
from . import collapses
from .collapses import Simplification
from .editable_mesh import HalfEdges
from .field_calls import FieldCalls
from .probes import FILM_DEPTH
from .survey import Precision

# A wall is at least this many allowances thick. So it keeps its thickness, and a wire its girth.
_ALLOWANCES_PER_WALL = 8
# Of the tolerance. Errors are measured at a few points of each face, which may miss the worst.
_COLLAPSE_SHARE = 0.8
_STRAY_SHARE = 0.92  # the same for the last check, which measures true distances
_CHECKED_POINTS = np.array([(1, 1, 0), (0, 1, 1), (1, 0, 1), (2 / 3, 2 / 3, 2 / 3)]) / 2
_UNDO_GROWTH = 1.6  # of the number of collapses that each round takes back at a wrong face
_FIRST_RANGE = 2**13  # vertices, which fit a core's cache
_RANGE_GROWTH = 8
_LOG_ENTRIES = 12  # for each vertex; a collapse takes 9 on average


def simplified(mesh: HalfEdges, calls: FieldCalls, precision: Precision) -> tuple[Array, Array]:
    """The vertices and faces that stay. Vertices with near indices should lie close together."""
    tolerance = _COLLAPSE_SHARE * precision.tolerance
    vertices, corners = np.asarray(mesh.vertices), np.asarray(mesh.corners)
    vertices["outgoing"][corners] = np.arange(len(corners), dtype=np.int32)
    with calls.timed() as addresses:
        prepare = partial(collapses.prepare, mesh, addresses, tolerance, _ALLOWANCES_PER_WALL)
        share(lambda ends: prepare(*ends), _ranges(len(vertices), _FIRST_RANGE))
    first_witnesses, logs = np.full(len(corners) // 3, -1, np.int32), []
    size = _FIRST_RANGE
    while True:
        with calls.timed() as addresses:
            job = Simplification(mesh, first_witnesses, addresses, tolerance)
            logs += _sweep_ranges(job, _ranges(len(vertices), size))
        if size >= len(vertices):
            break
        size *= _RANGE_GROWTH
    faces = _faces_left(vertices["point"], corners, np.concatenate(logs), calls, precision)
    normals, _ = compacted(vertices["normal"][:, :3], faces)
    points, faces = compacted(vertices["point"][:, :3], faces)
    return points, faces[~_is_debris(points, normals, faces, FILM_DEPTH * precision.least)]


def _is_debris(points: Array, normals: Array, faces: Array, depth: float) -> Array:
    """Flags the faces of flakes and bubbles: the ragged end of a film, or a lens under a chord.

    `normals` are the field's. Around a true part they point every way, and on such a lens one way.
    """
    pairs = np.vstack([faces[:, :2], faces[:, 1:]])
    of_points = connected_components(len(points), pairs)
    parts, areas = of_points[faces[:, 0]], area_vectors(points[faces])
    volumes = np.bincount(parts, np.vecdot(points[faces[:, 0]] - points[parts], areas)) / 3
    is_film = abs(volumes) < depth / 2 * np.bincount(parts, np.linalg.norm(areas, axis=1))
    turns_back = np.bincount(of_points, np.vecdot(normals, normals[of_points]) <= 0) > 0
    return is_film[parts] | ~turns_back[parts]


def _ranges(count: int, size: int) -> list[tuple[int, int]]:
    return [(start, min(start + size, count)) for start in range(0, count, size)]


def _sweep_ranges(job: Simplification, ranges: list[tuple[int, int]]) -> list[Array]:
    logs = {}

    def sweep(ends: tuple[int, int]) -> None:
        log = np.empty(_LOG_ENTRIES * (ends[1] - ends[0]), np.int32)
        logs[ends] = log[: collapses.sweep(job, *ends, log)]

    share(sweep, ranges)
    return [logs[ends] for ends in ranges]


def _faces_left(
    points: Array, corners: Array, log: Array, calls: FieldCalls, precision: Precision
) -> Array:
    """The faces that stay, once the collapses that made any cross or stray have been taken back.

    That ends at the latest with the first faces, of which none cross.
    """
    faces, vectors = corners.reshape(-1, 3), as_vecs(points)
    is_changed, depth = np.ones(len(faces), bool), 1.0
    while True:
        left = np.flatnonzero(~is_collapsed(faces))
        is_wrong = crossing_faces(
            vectors, faces[left], is_changed[left], precision.margin, FLAT_COSINE
        )
        is_wrong[is_changed[left]] |= calls.stray(
            _CHECKED_POINTS @ points[faces[left[is_changed[left]]], :3],
            _STRAY_SHARE * precision.tolerance,
        ).any(axis=1)
        blame, is_changed = np.zeros(len(faces), np.int32), np.zeros(len(faces), bool)
        blame[left[is_wrong]], depth = int(depth), min(depth * _UNDO_GROWTH, len(log))
        if not is_wrong.any() or not collapses.undo(log, blame, is_changed, corners):
            return faces[left]
