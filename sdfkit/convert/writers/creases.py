"""Splits a mesh's vertices at its creases, so that each side is shaded with a normal of its own."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...formula import function
from ...lang.aliases import FloatArray
from ...lang.hints import Vec3
from ...math.vectors import cross, dot, normalize, normalize_or

FACES_AT_ONCE = 2**16

_INSET = 0.05  # of the way from a corner to its face's centre, where only that face's side is near
_SMOOTH = math.cos(math.radians(5))  # on a smooth surface, the inset turns normals by less
_OWN_SIDE = math.cos(math.radians(30))  # a normal farther from its face's belongs to another side


class SplitVertices(NamedTuple):
    """One for each side of a crease that meets at a vertex, in the order of the vertices."""

    sources: NDArray[np.intp]  # the vertex that each was split from
    normals: FloatArray
    points: FloatArray  # where to sample its paint: on its own side, if there are several
    faces: NDArray[np.int32]  # the mesh's faces, as indices of these


@function
def face_normal(a: Vec3, b: Vec3, c: Vec3) -> Vec3:
    return normalize(cross(b - a, c - a))


def split_at_creases(
    vertices: FloatArray, faces: NDArray[np.int32], normal_at: Callable[[FloatArray], FloatArray]
) -> SplitVertices:
    normals, insets = np.empty((2, *faces.shape, 3), np.float32)
    for start in range(0, len(faces), FACES_AT_ONCE):
        chunk = slice(start, start + FACES_AT_ONCE)
        corners = vertices[faces[chunk]]
        insets[chunk] = _INSET * (corners.mean(axis=1, keepdims=True) - corners)
        smooth = normal_at(corners + insets[chunk])
        flat = face_normal(*corners.swapaxes(0, 1))[:, None]
        is_own = (dot(smooth, flat) > _OWN_SIDE) | ~flat.any(axis=-1)
        normals[chunk] = np.where(is_own[..., None], smooth, flat)
    owners = faces.ravel()
    leaders = _leaders(owners, normals.reshape(-1, 3))
    keys, sides = np.unique(owners * np.int64(len(owners)) + leaders, return_inverse=True)
    sources, counts = keys // len(owners), np.bincount(sides)

    def mean(values: FloatArray) -> FloatArray:
        sums = [np.bincount(sides, each) for each in values.reshape(-1, 3).T]
        return np.stack(sums, axis=-1) / counts[:, None]

    is_split = np.bincount(sources)[sources, None] > 1
    return SplitVertices(
        sources,
        normalize_or(mean(normals), (0, 1, 0)),
        vertices[sources] + is_split * mean(insets),
        sides.reshape(faces.shape).astype(np.int32),
    )


def _leaders(owners: NDArray[np.int32], normals: FloatArray) -> NDArray[np.intp]:
    """For each corner, a corner at the same vertex that stands for all with about its normal."""
    leaders, pending = np.empty(len(owners), np.intp), np.argsort(owners, kind="stable")
    while len(pending):
        is_first = np.diff(owners[pending], prepend=-1) != 0
        firsts = pending[is_first][np.cumsum(is_first) - 1]
        leaders[pending] = firsts
        pending = pending[~is_first & (dot(normals[pending], normals[firsts]) < _SMOOTH)]
    return leaders
