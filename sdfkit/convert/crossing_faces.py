"""Finds the faces of a mesh that cross or touch one another, or are folded onto one another."""

import numpy as np

from ..kernels import (
    Array,
    Int32,
    Rows,
    Vec,
    allocate,
    cross,
    dot,
    helper,
    kernel,
    length,
    maximum,
    minimum,
)
from ..kernels.bvh import BVHNode, build_bvh, next_leaf
from ..support.threads import share

FOLDED_COSINE = -0.995  # of the normals of two faces that close to less than 6 degrees
FLAT_COSINE = -0.999999  # the same for a tenth of a degree, so that rounding may make them cross

_FACES_PER_TASK = 2**12


def crossing_faces(
    points: Array, faces: Array, suspects: Array, margin: float, fold_cosine: float
) -> Array:
    """Flags each face that crosses one of the `suspects`, and that suspect.

    `points` are `Vec`s. `margin` is as for `meets`: with 0, the slightest touch counts. Two faces
    that share an edge count if the cosine of their normals is below `fold_cosine`.
    """
    corners, flags = np.ascontiguousarray(faces, np.int32).ravel(), np.zeros(len(faces), bool)
    lo, hi = allocate(Vec, len(faces)), allocate(Vec, len(faces))
    _fit_boxes(points, corners, lo, hi)
    tree, suspects = build_bvh(lo, hi), np.ascontiguousarray(suspects, bool)
    share(
        lambda start: _flag_crossings(
            points, corners, tree, suspects, start, margin, fold_cosine, flags
        ),
        range(0, len(tree), 2 * _FACES_PER_TASK),
    )
    return flags


@kernel
def _fit_boxes(points: Rows[Vec], corners: Rows[Int32], lo: Rows[Vec], hi: Rows[Vec]) -> None:
    for face in range(len(lo)):
        a, b, c = _triangle(points, corners, face)
        lo[face], hi[face] = minimum(a, minimum(b, c)), maximum(a, maximum(b, c))


@helper
def _triangle(points: Rows[Vec], corners: Rows[Int32], face: int) -> tuple[Vec, Vec, Vec]:
    return points[corners[3 * face]], points[corners[3 * face + 1]], points[corners[3 * face + 2]]


@helper
def span_over(p: Vec, q: Vec, a: Vec, b: Vec, c: Vec, margin: float) -> tuple[float, float]:
    """The shares of the segment pq between which it lies over a triangle, `margin` from its edges.

    The first is the larger if it nowhere does.
    """
    normal, first, last = cross(b - a, c - a), 0.0, 1.0
    for _ in range(3):
        inward = cross(normal, b - a)
        inset = margin * length(inward)
        before, after = dot(p - a, inward) - inset, dot(q - a, inward) - inset
        if max(before, after) < 0 or not dot(inward, inward):
            return 1.0, 0.0
        if before < 0:
            first = max(first, before / (before - after))
        elif after < 0:
            last = min(last, before / (before - after))
        a, b, c = b, c, a
    return first, last


@helper
def meets(p: Vec, q: Vec, a: Vec, b: Vec, c: Vec, margin: float) -> bool:
    """Whether the segment pq comes within `margin` of a triangle, that far from its edges."""
    normal = cross(b - a, c - a)
    start, end, slab = dot(p - a, normal), dot(q - a, normal), margin * length(normal)
    if min(start, end) > slab or max(start, end) < -slab:
        return False
    first, last = span_over(p, q, a, b, c, margin)
    heights = start * (1 - first) + end * first, start * (1 - last) + end * last
    return bool(first <= last and min(heights) <= slab and max(heights) >= -slab)


@helper
def is_folded(normal: Vec, other: Vec) -> bool:
    """For the normals, of any length, of two faces that share an edge."""
    return _is_below(FOLDED_COSINE, normal, other)


@helper
def _is_below(cosine: float, normal: Vec, other: Vec) -> bool:
    product = dot(normal, other)
    return bool(product < 0 and product**2 > cosine**2 * dot(normal, normal) * dot(other, other))


@kernel
def _flag_crossings(
    points: Rows[Vec],
    corners: Rows[Int32],
    tree: Rows[BVHNode],
    suspects: Rows[bool],
    start: int,
    margin: float,
    fold_cosine: float,
    flags: Rows[bool],
) -> None:
    """Tests the leaves from `start` on against those after them, so each pair is tested once."""
    for index in range(start, min(start + 2 * _FACES_PER_TASK, len(tree))):
        node = tree[index]
        if node.item < 0 or not suspects[node.item]:
            continue
        other = next_leaf(tree, 0, node.lo, node.hi)
        while other < len(tree):
            face = tree[other].item
            if (other > index or not suspects[face]) and _collide(
                points, corners, node.item, face, margin, fold_cosine
            ):
                flags[node.item] = flags[face] = True
            other = next_leaf(tree, other + 1, node.lo, node.hi)


@helper
def _collide(
    points: Rows[Vec], corners: Rows[Int32], first: int, second: int, margin: float, cosine: float
) -> bool:
    for face, other in ((first, second), (second, first)):
        shared = 0
        for k in range(3):
            for m in range(3):
                shared |= (corners[3 * face + k] == corners[3 * other + m]) << k
        a, b, c = _triangle(points, corners, other)
        if shared & shared - 1:
            p, q, r = _triangle(points, corners, face)
            return _is_below(cosine, cross(b - a, c - a), cross(q - p, r - p))
        for k in range(3):
            m = (k + 1) % 3
            p, q = points[corners[3 * face + k]], points[corners[3 * face + m]]
            # If faces with one common vertex meet elsewhere, an edge opposite that vertex does.
            if not shared & (1 << k | 1 << m) and meets(p, q, a, b, c, margin):
                return True
    return False
