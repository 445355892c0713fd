"""How the faces of a mesh are connected.

Half-edge 3 f + k runs from corner k of face f to the next corner. Faces are int32, and vertices are
`Vec`s.
"""

from typing import NamedTuple

import numpy as np

from ..kernels import Array, Int32, Rows, UInt32, Vec, allocate, as_floats, helper, kernel, vec

FREE, BRANCHING = -1, -2  # in place of a twin: the edge has one face, or more than two

_MULTIPLIER = 0x2545F4914F6CDD1D  # that of xorshift64*


class Patches(NamedTuple):
    """The sets of faces that twins connect."""

    of_faces: Array
    is_flipped: Array  # whether a face is wound against the first of its patch
    total: int
    is_orientable: bool  # whether flipping those faces makes all twins run opposite ways


def welded(points: Array, faces: Array) -> tuple[Array, Array]:
    """The distinct points that the faces use, as `Vec`s, and the faces in terms of those."""
    numbers = np.ascontiguousarray(points, float).ravel() + 0.0  # the sum turns -0 into 0
    slots = np.full(2 << len(points).bit_length(), -1, np.int32)
    names, vertices = np.full(len(points), -1, np.int32), allocate(Vec, len(points))
    faces = np.array(faces, np.int32, order="C")
    count = _weld(numbers, numbers.view(np.int64), slots, names, vertices, faces.ravel())
    return (vertices[:count].copy() if 2 * count < len(points) else vertices[:count]), faces


def compacted(points: Array, faces: Array) -> tuple[Array, Array]:
    """The points that the faces use, and the faces in terms of those."""
    is_used = np.zeros(len(points), bool)
    is_used[faces] = True
    return points[is_used], (np.cumsum(is_used, dtype=np.int32) - 1)[faces]


def points_of(vertices: Array) -> Array:
    """A view of `Vec`s, of shape (n, 3)."""
    return as_floats(vertices)[:, :3]


def ends_of(faces: Array, half_edges: Array) -> Array:
    """The start and the end of each half-edge, as a row."""
    return np.column_stack([faces[half_edges // 3, (half_edges + k) % 3] for k in (0, 1)])


def is_collapsed(faces: Array) -> Array:
    a, b, c = faces.T
    return (a == b) | (b == c) | (c == a)


def twins_of(faces: Array, vertex_count: int) -> Array:
    """For each half-edge the other one of its edge, or else FREE or BRANCHING."""
    twins, (heads, latest) = (
        np.empty(faces.size, np.int32),
        np.full((2, vertex_count), -1, np.int32),
    )
    _find_twins(faces.ravel(), heads, latest, np.empty_like(twins), twins)
    return twins


def patches_of(faces: Array, twins: Array) -> Patches:
    """A face leads on only to those that its own half-edges name."""
    index, is_flipped = np.full(len(faces), -1, np.int32), np.zeros(len(faces), bool)
    count = _flood(faces.ravel(), twins, np.empty_like(index), index, is_flipped)
    return Patches(index, is_flipped, abs(count), count >= 0)


@kernel
def _weld(
    numbers: Rows[float],
    bits: Rows[int],
    slots: Rows[Int32],
    names: Rows[Int32],
    vertices: Rows[Vec],
    corners: Rows[Int32],
) -> int:
    count = 0
    for k in range(len(corners)):
        point = corners[k]
        if names[point] < 0:
            slot = _find_slot(bits, slots, point)
            if slots[slot] < 0:
                at = 3 * point
                vertices[count] = vec(numbers[at], numbers[at + 1], numbers[at + 2])
                slots[slot], names[point], count = point, count, count + 1
            names[point] = names[slots[slot]]
        corners[k] = names[point]
    return count


@helper
def _find_slot(bits: Rows[int], slots: Rows[Int32], point: int) -> int:
    """Where a point with these bits is, or belongs, in a hash table with linear probing."""
    x, y, z = bits[3 * point], bits[3 * point + 1], bits[3 * point + 2]
    slot = _mixed(_mixed(_mixed(x) + y) + z)
    while True:
        slot = slot + 1 & len(slots) - 1
        other = 3 * slots[slot]
        if other < 0 or (bits[other] == x and bits[other + 1] == y and bits[other + 2] == z):
            return slot


@helper
def _mixed(bits: int) -> int:
    product = (bits ^ bits >> 32) * _MULTIPLIER
    return product ^ product >> 32


@helper
def _end(corners: Rows[Int32], half_edge: int) -> int:
    return corners[half_edge + 1 - 3 * (UInt32(half_edge) % UInt32(3) == 2)]


@kernel
def _find_twins(
    corners: Rows[Int32],
    heads: Rows[Int32],
    latest: Rows[Int32],
    following: Rows[Int32],
    twins: Rows[Int32],
) -> None:
    """Lists the half-edges by their lower vertex, and matches those of a list by their higher."""
    for edge in range(len(corners)):
        low = min(corners[edge], _end(corners, edge))
        following[edge], heads[low] = heads[low], edge
    for low in range(len(heads)):
        edge = heads[low]
        while edge >= 0:
            high = corners[edge] + _end(corners, edge) - low
            other, latest[high], twins[edge] = latest[high], edge, FREE
            if other >= 0 and corners[other] + _end(corners, other) == low + high:
                if twins[other] == FREE:
                    twins[other], twins[edge] = edge, other
                else:
                    twins[other if twins[other] == BRANCHING else twins[other]] = BRANCHING
                    twins[other] = twins[edge] = BRANCHING
            edge = following[edge]


@kernel
def _flood(
    corners: Rows[Int32],
    twins: Rows[Int32],
    stack: Rows[Int32],
    patches: Rows[Int32],
    is_flipped: Rows[bool],
) -> int:
    """The number of patches, negated if one of them cannot be oriented."""
    count, is_orientable = 0, True
    for first in range(len(patches)):
        if patches[first] >= 0:
            continue
        stack[0], patches[first], top = first, count, 0
        while top >= 0:
            face, top = stack[top], top - 1
            for edge in range(3 * face, 3 * face + 3):
                twin = twins[edge]
                if twin >= 0:
                    other = UInt32(twin) // UInt32(3)
                    flips = is_flipped[face] != (corners[edge] == corners[twin])
                    if patches[other] < 0:
                        top += 1
                        stack[top], patches[other], is_flipped[other] = other, count, flips
                    is_orientable &= is_flipped[other] == flips
        count += 1
    return count if is_orientable else -count
