"""`TriangleTree`: a hierarchy of oriented boxes around triangles, eight to a node and to a leaf.

A box that is turned to lie along its patch of surface is thin, so its distance is nearly that of
the patch. A search from afar then opens a few boxes on each level, where it would open hundreds of
axis-aligned ones. The idea is that of the OBBTree of Gottschalk, Lin and Manocha (1996).

The faces are sorted so that each run whose length is a power of two, and divides its start, is a
compact patch. The boxes of such runs then make a tree of any arity.
"""

from typing import NamedTuple

import numpy as np

from ..jit.loading import kernel
from ..jit.records import Int64, Record, Rows, UInt32, dtype_of
from ..jit.vocabulary import (
    WIDTH,
    Lanes,
    Mat,
    Vec,
    Wide,
    WideVec,
    axis,
    cross,
    dot,
    helper,
    length,
    mat,
    maximum,
    minimum,
    select,
    splat,
    sqrt,
    transpose,
    where,
)
from ..math import oriented_boxes
from ..support.threads import share
from .arrays import Array, allocate, as_floats
from .inlining import VEC3, in_lanes
from .math import unit_or_up

MAX_LEVELS = 10  # of nodes, which is enough for any count of faces that 32 bits hold
STACK_SIZE = MAX_LEVELS * WIDTH
BOX_VECS = 4  # a box is two of its axes, then its centre and its half size along all three
TASK_FACES = 2**13  # a thread takes so many at a time, which fit in its cache

_AXIS_SAMPLES = 8  # the faces from which a box takes its directions
# Edges that are parallel to within this angle span an area, and a normal, of mere rounding.
_LEAST_SINE = 2.0**-46

_along_axes = in_lanes(oriented_boxes.along_axes, VEC3, VEC3, VEC3)


class Face(Record):
    a: UInt32
    b: UInt32
    c: UInt32


class TriangleLeaf(Record):
    """The vertices of eight faces. The last leaf is filled up with faces of no area."""

    a: Lanes
    b: Lanes
    c: Lanes


class TreeNode(Record):
    """The boxes of eight children. A missing child has a half size of -inf."""

    first_axis: WideVec
    second_axis: WideVec
    center: WideVec
    half_size: WideVec


class TriangleTree(NamedTuple):
    """The nodes lie level by level from the root, and the first of level k is `starts[k]`.

    The children of a level's nth node are those from 8 n on in the next level, or in `leaves`.
    """

    vertices: Rows[Vec]
    nodes: Rows[TreeNode]
    starts: Rows[int]
    leaves: Rows[TriangleLeaf]


def as_faces(faces: Array) -> Array:
    """An array of shape (n, 3) as `Rows[Face]`."""
    return np.ascontiguousarray(faces, np.int32).reshape(-1).view(dtype_of(Face))


def build_tree(vertices: Array, faces: Array) -> TriangleTree:
    """The tree of faces that are in the order which `spatial_order` gives."""
    filled = filled_up(faces, WIDTH)
    levels, size = list[Array](), WIDTH
    while not levels or len(levels[0]) > 1:
        boxes = fit_boxes(vertices, filled, size)
        boxes = np.concatenate([boxes, missing_boxes(-len(boxes) % WIDTH)])
        levels.insert(0, boxes.reshape(-1, WIDTH, 3 * BOX_VECS).swapaxes(1, 2))
        size *= WIDTH
    starts = np.cumsum([0, *map(len, levels)])
    nodes, leaves = allocate(TreeNode, starts[-1]), allocate(TriangleLeaf, len(filled) // WIDTH)
    np.concatenate(levels, out=nodes.view(float).reshape(-1, 3 * BOX_VECS, WIDTH))
    leaves.view(np.int32).reshape(-1, 3, WIDTH)[:] = filled.reshape(-1, WIDTH, 3).swapaxes(1, 2)
    return TriangleTree(vertices, nodes, starts[:-1], leaves)


def faces_in(tree: TriangleTree) -> Array:
    """Its faces, with those that fill up the last leaf."""
    return (
        np.asarray(tree.leaves).view(np.int32).reshape(-1, 3, WIDTH).swapaxes(1, 2).reshape(-1, 3)
    )


def corners_in(tree: TriangleTree) -> Array:
    """The three points of each of `faces_in`."""
    return as_floats(np.asarray(tree.vertices))[faces_in(tree), :3]


def filled_up(faces: Array, multiple: int) -> Array:
    """The faces, and as many points of the last as make a multiple, and at least one."""
    count = -len(faces) % multiple if len(faces) else multiple
    return np.concatenate([faces, np.full((count, 3), faces[-1, 0] if len(faces) else 0, np.int32)])


def missing_boxes(count: int) -> Array:
    """Boxes that are farther from any point than all others."""
    return np.tile([1, 0, 0, 0, 1, 0, 0, 0, 0] + [-np.inf] * 3, (count, 1))


def spatial_order(vertices: Array, faces: Array, leaf_size: int = WIDTH) -> Array:
    """Halves the faces along their longest axis, and so on down to runs of `leaf_size`."""
    count, size = len(faces), 1 << (len(faces) - 1).bit_length()
    centers, order = allocate(Vec, count), np.arange(count, dtype=np.int32)
    _find_centers(vertices, as_faces(faces), centers)

    def halve(size: int, last_size: int) -> None:
        share(lambda at: _halve(centers, order, at, size, last_size), range(0, count, size))

    while size > TASK_FACES:
        halve(size, size := size // 2)
    halve(size, leaf_size)
    return order


def fit_boxes(vertices: Array, faces: Array, size: int) -> Array:
    """A row of 12 numbers for each run of `size` faces."""
    rows, step = as_faces(faces), max(size, TASK_FACES)
    boxes = allocate(Vec, BOX_VECS * -(-len(faces) // size))
    share(
        lambda at: _fit(vertices, rows[at : at + step], size, boxes[at // size * BOX_VECS :]),
        range(0, len(faces), step),
    )
    return as_floats(boxes)[:, :3].reshape(-1, 3 * BOX_VECS)


def face_normals(vertices: Array, faces: Array) -> Array:
    """`unit_normal` of each face, as a row."""
    normals = allocate(Vec, len(faces))
    _find_normals(vertices, as_faces(faces), normals)
    return as_floats(normals)[:, :3]


@helper
def corners_of(vertices: Rows[Vec], face: Face) -> tuple[Vec, Vec, Vec]:
    return vertices[face.a], vertices[face.b], vertices[face.c]


@helper
def leaf_corners(tree: TriangleTree, leaf: int) -> tuple[WideVec, WideVec, WideVec]:
    faces = tree.leaves[leaf]
    return tree.vertices[faces.a], tree.vertices[faces.b], tree.vertices[faces.c]


@helper
def corners_at(tree: TriangleTree, index: int) -> tuple[Vec, Vec, Vec]:
    faces, lane = tree.leaves[index // WIDTH], index % WIDTH
    return tree.vertices[faces.a[lane]], tree.vertices[faces.b[lane]], tree.vertices[faces.c[lane]]


@helper
def unit_normal(a: Vec, b: Vec, c: Vec) -> Vec:
    """It is 0 for a triangle of no area."""
    normal = cross(b - a, c - a)
    has_area = dot(normal, normal) > _LEAST_SINE**2 * dot(b - a, b - a) * dot(c - a, c - a)
    return normal * select(has_area, 1 / length(normal), 0.0)


@helper
def unit_normals(a: WideVec, b: WideVec, c: WideVec) -> WideVec:
    """`unit_normal` in each lane."""
    normal = cross(b - a, c - a)
    has_area = dot(normal, normal) > _LEAST_SINE**2 * dot(b - a, b - a) * dot(c - a, c - a)
    return normal * where(has_area, 1 / sqrt(dot(normal, normal)), 0.0)


@helper
def along_axes(node: TreeNode, v: Vec) -> tuple[Wide, Wide, Wide]:
    """A vector's components in each child's box."""
    return _along_axes(v, node.first_axis, node.second_axis)


@kernel
def _find_normals(vertices: Rows[Vec], faces: Rows[Face], normals: Rows[Vec]) -> None:
    for k in range(len(faces)):
        a, b, c = corners_of(vertices, faces[k])
        normals[k] = unit_normal(a, b, c)


@kernel
def _find_centers(vertices: Rows[Vec], faces: Rows[Face], centers: Rows[Vec]) -> None:
    for k in range(len(centers)):
        a, b, c = corners_of(vertices, faces[k])
        centers[k] = minimum(minimum(a, b), c) + maximum(maximum(a, b), c)


@kernel
def _halve(centers: Rows[Vec], order: Rows[UInt32], start: int, size: int, last_size: int) -> None:
    stop = min(start + size, len(order))
    while size > last_size:
        for first in range(start, stop - size // 2, size):
            end = min(first + size, stop)
            _select(centers[first:end], order[first:end], size // 2)
        size //= 2


@helper
def _select(centers: Rows[Vec], order: Rows[UInt32], count: int) -> None:
    """Quickselect: moves the `count` centres that are lowest on their longest axis to the front.

    Each pivot is where the cut would be if the centres were spread evenly.
    """
    lo = hi = centers[0]
    for center in centers:
        lo, hi = minimum(lo, center), maximum(hi, center)
    size = hi - lo
    along = axis(0 if size[0] >= max(size[1], size[2]) else 1 if size[1] >= size[2] else 2)
    first, end, low, high = 0, len(centers), dot(lo, along), dot(hi, along)
    while first < count < end and low < high:
        fraction = min(max((count - first) / (end - first), 0.125), 0.875)
        pivot = low + (high - low) * fraction
        pivot = pivot if pivot > low else high
        cut, below, above = UInt32(first), low, high
        for k in range(UInt32(first), UInt32(end)):
            center, item = centers[k], order[k]
            centers[k], order[k] = centers[cut], order[cut]
            centers[cut], order[cut] = center, item
            key = dot(center, along)
            is_below = key < pivot
            cut = UInt32(cut + is_below)
            below = max(below, select(is_below, key, low))
            above = min(above, select(is_below, high, key))
        if cut <= count:
            first, low = Int64(cut), above
        else:
            end, high = Int64(cut), below


@kernel
def _fit(vertices: Rows[Vec], faces: Rows[Face], size: int, boxes: Rows[Vec]) -> None:
    """Each box lies along its faces, or along the axes if it is then smaller."""
    for first in range(0, len(faces), size):
        run = faces[first : first + size]
        axes = _axes(vertices, run)
        turn = transpose(axes)
        lo = aligned_lo = splat(np.inf)
        hi = aligned_hi = splat(-np.inf)
        for k in range(len(run)):
            a, b, c = corners_of(vertices, run[k])
            aligned_lo = minimum(aligned_lo, minimum(minimum(a, b), c))
            aligned_hi = maximum(aligned_hi, maximum(maximum(a, b), c))
            a, b, c = turn @ a, turn @ b, turn @ c
            lo, hi = minimum(lo, minimum(minimum(a, b), c)), maximum(hi, maximum(maximum(a, b), c))
        if _volume(aligned_hi - aligned_lo) <= _volume(hi - lo):
            axes, lo, hi = mat(axis(0), axis(1), axis(2)), aligned_lo, aligned_hi
        box = boxes[first // size * BOX_VECS :]
        box[0], box[1], box[2], box[3] = axes[0], axes[1], (lo + hi) / 2, (hi - lo) / 2


@helper
def _volume(size: Vec) -> float:
    """That of the box with a thin skin, so that two flat boxes are compared by their areas."""
    size += splat((size[0] + size[1] + size[2]) / 256)
    return size[0] * size[1] * size[2]


@helper
def _longer(u: Vec, v: Vec) -> Vec:
    return select(dot(u, u) >= dot(v, v), u, v)


@helper
def _axes(vertices: Rows[Vec], faces: Rows[Face]) -> Mat:
    """The mean normal, and two directions across it.

    One of those follows an edge that spans the patch, as on the side of a cylinder. Else it
    follows an axis, as the cuts that made the patch did.
    """
    normal = edge = splat(0)
    lo, hi, stride = splat(np.inf), splat(-np.inf), max(len(faces) // _AXIS_SAMPLES, 1)
    for k in range(stride // 2, len(faces), stride):
        a, b, c = corners_of(vertices, faces[k])
        area = cross(b - a, c - a)
        normal += select(dot(area, normal) < 0, -area, area)  # both sides of a wall count alike
        edge, lo, hi = _longer(edge, _longer(b - a, c - a)), minimum(lo, a), maximum(hi, a)
    normal = unit_or_up(normal)
    across = cross(normal, edge)
    if not 4 * dot(across, across) > max(dot(hi - lo, hi - lo), dot(edge, edge)):
        x, y, z = abs(normal[0]), abs(normal[1]), abs(normal[2])
        across = cross(normal, axis(0 if x <= min(y, z) else 1 if y <= z else 2))
    across = unit_or_up(across)
    return mat(normal, across, cross(normal, across))
