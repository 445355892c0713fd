"""Removes slivers from a closed mesh by flipping their longest edges, which moves no vertex."""

import numpy as np

from ..kernels import Array

_LEAST_SINE = 1e-4  # of a new face's smallest angle, about, so that float32 leaves it an area


def twins_among(faces: Array, starts: Array, ends: Array) -> Array:
    """The half-edge of `faces` that runs from each end to its start, or -1."""
    keys = faces.ravel().astype(np.int64) << 32 | np.roll(faces, -1, axis=1).ravel()
    order, wanted = np.argsort(keys), ends.astype(np.int64) << 32 | starts
    found = order[np.searchsorted(keys, wanted, sorter=order) % len(keys)]
    return np.where(keys[found] == wanted, found, -1)


def area_vectors(corners: Array) -> Array:
    """The normals of triangles, each twice as long as its triangle is large."""
    a, b, c = np.moveaxis(corners, -2, 0)
    return np.cross(b - a, c - a)


def flipped(vertices: Array, faces: Array, slivers: Array) -> Array:
    """`faces` must hold all those at the vertices of the `slivers`, which are indices into it."""
    if not len(slivers):
        return faces
    corners = vertices[faces[slivers]]
    lengths = np.linalg.norm(np.roll(corners, -1, axis=1) - corners, axis=-1)
    a, b, c = (faces[slivers, (lengths.argmax(axis=1) + k) % 3] for k in range(3))
    twins = twins_among(faces, a, b)
    d = faces[twins // 3, twins % 3 - 1]
    new = np.array([(c, a, d), (d, b, c)]).swapaxes(1, 2)
    areas = np.linalg.norm(area_vectors(vertices[new]), axis=-1).min(axis=0)
    nearest = np.linalg.norm(vertices[np.array([a, b, d])] - vertices[c], axis=-1).min(axis=0)
    is_sound = areas > _LEAST_SINE * nearest * lengths.max(axis=1)
    is_free = is_sound & (c != d) & (twins_among(faces, c, d) < 0)
    # Flips that share a vertex could clash, so each vertex goes to one of them.
    owners, quads = np.full(len(vertices), -1), np.array([a, b, c, d])
    np.maximum.at(owners, quads[:, is_free], np.flatnonzero(is_free))
    is_free &= (owners[quads] == np.arange(len(slivers))).all(axis=0)
    faces = faces.copy()
    faces[slivers[is_free]], faces[twins[is_free] // 3] = new[:, is_free]
    return faces
