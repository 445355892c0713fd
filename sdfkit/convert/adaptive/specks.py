"""Removes the specks that a knife edge leaves: islands and handles far below the tolerance.

An edge collapse keeps the topology, so simplification cannot remove them. Their faces are so small
that they may cross once a file has rounded them to float32.
"""

import numpy as np

from ...kernels import Array, as_vecs
from ...kernels.union_find import connected_components
from ..crossing_faces import FLAT_COSINE, crossing_faces
from ..half_edges import ends_of, is_collapsed
from ..slivers import area_vectors, flipped, twins_among
from .probes import FILM_DEPTH
from .survey import Precision

_REACHES = (1 / 64, 1 / 16, 1 / 4)  # in tolerances: the longest edge of a cluster, in each round
_WIDEST = 1 / 2  # in tolerances: how far a cluster may move a vertex


def flaws(points: Array, faces: Array, precision: Precision) -> tuple[Array, Array]:
    """Flags the faces that have an edge as short as a film is thin, and those that are broken."""
    shortest = _edge_lengths(points, faces).min(axis=1)
    return shortest < FILM_DEPTH * precision.least, _is_broken(points, faces, precision)


def without_specks(points: Array, faces: Array, precision: Precision) -> Array:
    """The faces that stay, once each cluster of tiny edges at a flaw has become one vertex."""
    for reach in _REACHES:
        rounded = _rounded(points, precision)
        faces = flipped(rounded, faces, np.flatnonzero(_is_flat(rounded, faces)))
        if not (is_flawed := np.logical_or(*flaws(points, faces, precision))).any():
            break
        is_tiny = _edge_lengths(points, faces) < reach * precision.tolerance
        clusters = connected_components(len(points), ends_of(faces, np.flatnonzero(is_tiny)))
        is_chosen = np.zeros(len(points), bool)
        is_chosen[clusters[faces[is_flawed]]] = True
        moves = np.linalg.norm(points[clusters] - points, axis=1)
        is_chosen[clusters[moves > _WIDEST * precision.tolerance]] = False
        is_chosen &= np.bincount(clusters, minlength=len(points)) > 1
        faces = _contracted(points, faces, clusters, is_chosen, precision)
    return faces


def _contracted(
    points: Array, faces: Array, clusters: Array, is_chosen: Array, precision: Precision
) -> Array:
    """It leaves out the clusters that would pinch the mesh, or make faces cross."""
    while True:
        merged = np.where(is_chosen[clusters], clusters, np.arange(len(points)))[faces]
        merged = merged[~is_collapsed(merged)].astype(faces.dtype)
        is_wrong = _is_pinched(merged, len(points))
        if not (is_wrong & is_chosen).any():
            is_changed = np.asarray(is_chosen[merged].any(axis=1))
            is_wrong[merged[_is_broken(points, merged, precision, is_changed)]] = True
        if not (is_wrong & is_chosen).any():
            return merged
        is_chosen = is_chosen & ~is_wrong


def _edge_lengths(points: Array, faces: Array) -> Array:
    lengths: Array = np.linalg.norm(points[faces] - points[np.roll(faces, -1, axis=1)], axis=-1)
    return lengths


def _is_pinched(faces: Array, count: int) -> Array:
    """Flags the vertices whose faces do not form one fan, of at least three."""
    corners = np.arange(faces.size)
    starts, ends = ends_of(faces, corners).T
    twins = twins_among(faces, starts, ends)
    following = twins - twins % 3 + (twins + 1) % 3
    fans = connected_components(len(starts), np.column_stack([corners, following]))
    is_pinched = np.bincount(starts[fans == corners], minlength=count) > 1
    is_pinched[starts[twins[twins] != corners]] = True
    is_pinched[faces[(np.bincount(starts)[faces] < 3).any(axis=1)]] = True
    return is_pinched


def _is_broken(
    points: Array, faces: Array, precision: Precision, suspects: Array | None = None
) -> Array:
    """Flags the faces that cross, have no area, or have a vertex that lies on another."""
    points = _rounded(points, precision)
    suspects = np.ones(len(faces), bool) if suspects is None else suspects
    used = np.flatnonzero(np.bincount(faces.ravel()))
    order = used[np.lexsort(points[used].T)]
    is_same = ~np.diff(points[order], axis=0).any(axis=1)
    has_double = np.isin(faces, np.append(order[1:][is_same], order[:-1][is_same])).any(axis=1)
    crosses = crossing_faces(as_vecs(points), faces, suspects, precision.margin, FLAT_COSINE)
    return crosses | has_double | _is_flat(points, faces)


def _is_flat(points: Array, faces: Array) -> Array:
    return np.count_nonzero(area_vectors(points[faces]), axis=1) == 0


def _rounded(points: Array, precision: Precision) -> Array:
    """The points as a file holds them, unless float32 is too coarse where the shape lies."""
    is_near = np.spacing(np.float32(abs(points).max())) < FILM_DEPTH * precision.least
    return points.astype(np.float32).astype(float) if is_near else points
