"""Mends the few faces of a dual mesh that cross or fold.

A vertex on a sharp edge may leave its cell and pass its neighbour. Mostly that turns one sliver
over, and flipping the sliver's longest edge mends it with no change of shape. For the rest: with
every vertex at its anchor, inside its cell, the mesh is sound. So each culprit goes toward its
anchor, by ever longer steps. Faces that lie in the surface cannot cross, so only those that stand
askew are looked at.
"""

from math import floor

import numpy as np

from ...kernels import Array, Int32, Rows, as_vecs, helper, kernel
from ..crossing_faces import FOLDED_COSINE, crossing_faces
from ..slivers import area_vectors, flipped, twins_among

ANCHOR_STEPS = 48  # to a cell, in the bytes that give the way from a vertex to its anchor

_SHARES = np.array([0, 1 / 32, 1 / 8, 1 / 4, 1 / 2, 3 / 4, 1])  # of that way, after each step
_REACH = 2  # in cells: a face can meet those with a vertex this near to one of its own
_MARGIN = 1e-9  # in cells
_X_STRIDE, _Y_STRIDE = 2_654_435_761, 40_503  # odd, and far from any simple ratio to a power of 2


def untangle(vertices: Array, faces: Array, to_anchors: Array, askew: Array, cell: float) -> None:
    """Edits `vertices` and `faces`. `askew` holds the vertices of the faces that stand askew."""
    if len(askew):
        is_askew = np.zeros(len(vertices), bool)
        is_askew[askew] = True
        around = _faces_at(faces, is_askew)
        faces[around] = _unfolded(vertices, faces[around], is_askew)
    steps = np.zeros(len(vertices), np.uint8)
    while len(askew):
        # The work stays in a part of the mesh, until it reaches that part's rim.
        is_covered = _near(vertices, askew, cell)
        part = faces[_faces_at(faces, _near(vertices, askew, 2 * cell))]
        used, corners = np.unique(part, return_inverse=True)
        corners, points = corners.reshape(-1, 3).astype(np.int32), vertices[used]
        changed, beyond = np.searchsorted(used, askew), [askew[:0]]
        while len(changed):
            is_changed = np.zeros(len(used), bool)
            is_changed[changed] = True
            nearby = corners[_faces_at(corners, _near(points, changed, cell))]
            is_wrong = crossing_faces(
                as_vecs(points),
                nearby,
                np.asarray(is_changed[nearby].any(axis=1)),
                _MARGIN * cell,
                FOLDED_COSINE,
            )
            changed = np.unique(nearby[is_wrong])
            changed = changed[steps[used[changed]] < len(_SHARES) - 1]
            moved = used[changed]
            shares = np.diff(_SHARES)[steps[moved], None]
            points[changed] += to_anchors[moved] * shares * (cell / ANCHOR_STEPS)
            steps[moved] += 1
            beyond.append(moved[~is_covered[moved]])
            changed = changed[is_covered[moved]]
        vertices[used], askew = points, np.unique(np.concatenate(beyond))


def _unfolded(vertices: Array, faces: Array, is_askew: Array) -> Array:
    """`faces` are all those at the vertices that are askew."""
    own = np.flatnonzero(is_askew[faces].all(axis=1))
    beside = twins_among(faces, faces[own], np.roll(faces[own], -1, axis=1)) // 3
    normals = area_vectors(vertices[faces])
    areas = np.linalg.norm(normals, axis=1)
    products = np.vecdot(normals[own, None], normals[beside])
    folds = (products < FOLDED_COSINE * areas[own, None] * areas[beside]).sum(axis=1)
    return flipped(vertices, faces, own[folds > 1])


def _near(vertices: Array, chosen: Array, cell: float) -> Array:
    """Flags the vertices within `_REACH` cells of those chosen, and some others."""
    bits = min(1024 * len(chosen), 8 * len(vertices)).bit_length()  # so that few flags are false
    table = np.zeros(1 << bits, bool)
    flags = np.empty(len(vertices), bool)
    _flag_near(vertices.ravel(), chosen.astype(np.int64), 1 / (_REACH * cell), table, flags)
    return flags


def _faces_at(faces: Array, is_chosen: Array) -> Array:
    """The indices of the faces that have a chosen vertex."""
    found = np.empty(len(faces), np.int32)
    return found[: _list_faces(faces.ravel(), is_chosen, found)]


@helper
def _slot(coordinates: Rows[float], vertex: int, scale: float) -> int:
    """The hash of the cube that holds a vertex. It is linear, so adding gives a neighbour's."""
    x, y, z = coordinates[3 * vertex], coordinates[3 * vertex + 1], coordinates[3 * vertex + 2]
    return floor(x * scale) * _X_STRIDE + floor(y * scale) * _Y_STRIDE + floor(z * scale)


@kernel
def _flag_near(
    coordinates: Rows[float], chosen: Rows[int], scale: float, table: Rows[bool], flags: Rows[bool]
) -> None:
    mask = len(table) - 1
    for vertex in chosen:
        slot = _slot(coordinates, vertex, scale)
        for k in range(27):
            shift = (k // 9 - 1) * _X_STRIDE + (k // 3 % 3 - 1) * _Y_STRIDE + k % 3 - 1
            table[slot + shift & mask] = True
    for vertex in range(len(flags)):
        flags[vertex] = table[_slot(coordinates, vertex, scale) & mask]


@kernel
def _list_faces(corners: Rows[Int32], is_chosen: Rows[bool], found: Rows[Int32]) -> int:
    filled = 0
    for face in range(len(found)):
        a, b, c = corners[3 * face], corners[3 * face + 1], corners[3 * face + 2]
        if is_chosen[a] | is_chosen[b] | is_chosen[c]:
            found[filled], filled = face, filled + 1
    return filled
