"""Removes specks, the islands and handles far below the tolerance that a knife edge leaves.

An edge collapse keeps the topology, so simplification cannot remove them. Their faces are so small
that they may cross once a file has rounded them to float32.
"""

from typing import NamedTuple

import numpy as np

from ...kernels import Array, as_vecs
from ...kernels.union_find import connected_components
from ..crossing_faces import FLAT_COSINE, crossing_faces
from ..half_edges import compacted, ends_of, is_collapsed
from ..slivers import area_vectors, flipped, twins_among
from .probes import FILM_DEPTH
from .survey import Precision

# In tolerances: the longest edge of a cluster, in each round. Each also tries other vertices to
# contract to, and other nudges.
_REACHES = np.geomspace(1 / 64, 1 / 4, 12)
_WIDEST = 1 / 2  # in tolerances: how far a cluster may move a vertex
_NUDGES = np.geomspace(2.0**-11, 1 / 64, len(_REACHES))  # from about a rounding of float32


class Cleaned(NamedTuple):
    points: Array
    faces: Array
    tiny_faces: int  # which have an edge as short as a film is thin
    broken_faces: int  # which cross or touch another, or have no area


def without_specks(points: Array, faces: Array, precision: Precision) -> Cleaned:
    """Contracts each cluster of tiny edges at a flaw, and nudges the faces that stay broken."""
    random = np.random.default_rng(0)
    for reach, nudge in [*zip(_REACHES, _NUDGES, strict=True), (0, 0)]:
        rounded = _rounded(points, precision)
        faces = flipped(rounded, faces, np.flatnonzero(_is_flat(rounded, faces)))
        lengths, is_broken = _edge_lengths(points, faces), _is_broken(points, faces, precision)
        is_tiny = lengths.min(axis=1) < FILM_DEPTH * precision.least
        if not reach or not (is_tiny | is_broken).any():
            break
        short_edges = ends_of(faces, np.flatnonzero(lengths < reach * precision.tolerance))
        names = random.permutation(len(points)).astype(faces.dtype)
        clusters = np.argsort(names)[connected_components(len(points), names[short_edges])[names]]
        is_chosen = np.zeros(len(points), bool)
        is_chosen[clusters[faces[is_tiny | is_broken]]] = True
        moves = np.linalg.norm(points[clusters] - points, axis=1)
        is_chosen[clusters[moves > _WIDEST * precision.tolerance]] = False
        is_chosen &= np.bincount(clusters, minlength=len(points)) > 1
        faces = _contracted(points, faces, clusters, is_chosen, precision)
        if is_broken.any():
            steps = random.uniform(-1, 1, points.shape) * (nudge * precision.tolerance)
            points = _nudged(points, faces, steps, precision)
    return Cleaned(*compacted(points, faces), int(is_tiny.sum()), int(is_broken.sum()))


def _contracted(
    points: Array, faces: Array, clusters: Array, is_chosen: Array, precision: Precision
) -> Array:
    """It leaves out the clusters that would pinch the mesh, or make faces cross."""
    while is_chosen.any():
        merged = np.where(is_chosen[clusters], clusters, np.arange(len(points)))[faces]
        merged = _without_fins(merged[~is_collapsed(merged)].astype(faces.dtype), is_chosen)
        is_wrong = _is_pinched(merged, len(points))
        if not is_wrong.any():
            is_changed = np.asarray(is_chosen[merged].any(axis=1))
            is_wrong[merged[_is_broken(points, merged, precision, is_changed)]] = True
            if not (is_wrong & is_chosen).any():
                return merged
        elif not (is_wrong & is_chosen).any():  # a fin has gone from beside a cluster
            is_wrong[clusters[faces[is_wrong[faces].any(axis=1)]]] = True
        is_chosen = is_chosen & ~is_wrong & (is_wrong & is_chosen).any()
    return faces


def _without_fins(faces: Array, is_changed: Array) -> Array:
    """Drops the pairs of faces that have come to lie back to back."""
    changed = np.flatnonzero(is_changed[faces].any(axis=1))
    _, kinds, counts = np.unique(
        np.sort(faces[changed]), axis=0, return_inverse=True, return_counts=True
    )
    return np.delete(faces, changed[counts[kinds.ravel()] == 2], axis=0)


def _nudged(points: Array, faces: Array, steps: Array, precision: Precision) -> Array:
    """Moves each vertex of a broken face by its step, if that leaves all of its faces sound."""
    is_moved = np.zeros(len(points), bool)
    is_moved[faces[_is_broken(points, faces, precision)]] = True
    while is_moved.any():
        moved = points + steps * is_moved[:, None]
        is_changed = np.asarray(is_moved[faces].any(axis=1))
        culprits = faces[_is_broken(moved, faces, precision, is_changed)]
        if not is_moved[culprits].any():
            return moved
        is_moved[culprits] = False
    return points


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
    rounded = _rounded(points, precision)
    points, margin = rounded, precision.margin if rounded is points else 0
    suspects = np.ones(len(faces), bool) if suspects is None else suspects
    used = np.flatnonzero(np.bincount(faces.ravel()))
    order = used[np.lexsort(points[used].T)]
    is_same = ~np.diff(points[order], axis=0).any(axis=1)
    has_double = np.isin(faces, np.append(order[1:][is_same], order[:-1][is_same])).any(axis=1)
    crosses = crossing_faces(as_vecs(points), faces, suspects, margin, FLAT_COSINE)
    return crosses | has_double | _is_flat(points, faces)


def _is_flat(points: Array, faces: Array) -> Array:
    return np.count_nonzero(area_vectors(points[faces]), axis=1) == 0


def _rounded(points: Array, precision: Precision) -> Array:
    """The points as a file holds them, unless float32 is too coarse where the shape lies."""
    is_near = np.spacing(np.float32(abs(points).max())) < FILM_DEPTH * precision.least
    return points.astype(np.float32).astype(float) if is_near else points
