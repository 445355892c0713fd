"""Finds where the faces of a mesh cross or touch, and cuts them there.

The pieces are only measured against, so they need not share their vertices. That spares the exact
arithmetic which a boolean of meshes takes.
"""

from typing import NamedTuple

import numpy as np

from ...kernels import (
    WIDTH,
    Array,
    Int32,
    Mask,
    Record,
    Rows,
    Vec,
    Wide,
    WideVec,
    allocate,
    bitmask,
    broadcast,
    cross,
    dot,
    helper,
    kernel,
    length,
    lowest_bit,
    maximum,
    minimum,
    splat,
    stack_ints,
    stack_vecs,
    subroutine,
    taken,
    vec,
)
from ...kernels.arrays import as_floats, as_vecs
from ...kernels.triangle_tree import (
    STACK_SIZE,
    TASK_FACES,
    TreeNode,
    TriangleTree,
    along_axes,
    corners_at,
    leaf_corners,
    unit_normal,
    unit_normals,
)
from ...support.threads import share
from ..crossing_faces import span_over
from ..slivers import area_vectors
from .parts import SHEET

MAX_CROSSINGS = 2**22

# A surface that crosses itself does so steeply somewhere. So a first search passes over patches of
# one part whose unit normals differ by less than this, about 50 degrees, which is most neighbours.
_ALIKE = 0.9
_PARALLEL = 2.0**-30
_FOLLOWING_ROUNDS = 4  # a crossing that goes on for longer is quicker to find by a full search
_LEAST_OVERLAP = 2.0**-10  # faces with a common vertex touch if they do along this share of an edge


class FaceCrossing(Record):
    """Another face meets `face` along a segment, of which a part may lie outside it."""

    start: Vec
    end: Vec
    tolerance: float
    face: Int32
    other: Int32


class _NormalBoxes(Record):
    """Boxes around the unit normals of a node's children. Each part has a place of its own."""

    lo: WideVec
    hi: WideVec


class Faces(NamedTuple):
    """What is known of the faces of a tree."""

    parts: Rows[Int32]
    is_cap: Rows[bool]
    # By part, and last for sheets: how near faces must come to touch.
    gaps_between: Rows[float]  # faces of two parts, for which the smaller counts
    gaps_within: Rows[float]
    rounding: float


def find_crossings(tree: TriangleTree, corners: Array, faces: Faces) -> Array:
    """`corners` are the tree's faces. Sheets are cut by others, but cut nothing."""
    boxes, all_leaves = _normal_boxes(tree, faces), np.arange(len(tree.leaves))

    def search(leaves: Array, alike: float) -> Array:
        found: dict[int, Array] = {}
        step, is_all = TASK_FACES // WIDTH, leaves is all_leaves

        def work(at: int) -> None:
            out, query = allocate(FaceCrossing, step), (leaves[at : at + step], is_all, alike)
            while (count := _search(tree, boxes, faces, *query, out)) > len(out):
                _check_count(count + sum(map(len, list(found.values()))))
                out = allocate(FaceCrossing, count)
            found[at] = out[:count].view(f"V{out.itemsize}").copy()

        share(work, range(0, len(leaves), step))
        return np.concatenate([found[at] for at in sorted(found)])

    dtype, is_searched = allocate(FaceCrossing, 0).dtype, np.zeros(len(all_leaves), bool)
    found = [search(all_leaves, _ALIKE)]
    for _ in range(_FOLLOWING_ROUNDS):  # follows each crossing to where it is shallow
        latest, parts = found[-1].view(dtype), np.asarray(faces.parts)
        own = latest["face"][parts[latest["face"]] == parts[latest["other"]]]
        if len(own):
            is_near = np.zeros(len(tree.vertices), bool)
            is_near[corners[own]] = True
            own = np.unique(np.flatnonzero(is_near[corners.ravel()]) // (3 * WIDTH))
        if not len(leaves := own[~is_searched[own]]):
            return np.concatenate(found).view(dtype)
        is_searched[leaves] = True
        found.append(search(leaves, _PARALLEL))
    return search(all_leaves, _PARALLEL).view(dtype)


def _check_count(count: int) -> None:
    if count > MAX_CROSSINGS:
        raise ValueError(f"its faces cross each other in more than {MAX_CROSSINGS:,} places")


def _normal_boxes(tree: TriangleTree, faces: Faces) -> Array:
    boxes = allocate(_NormalBoxes, len(tree.nodes))
    lo, hi = allocate(Vec, len(tree.leaves)), allocate(Vec, len(tree.leaves))
    _bound_normals(tree, faces.parts, lo, hi)
    for name, ends, extreme in (("lo", lo, np.minimum), ("hi", hi, np.maximum)):
        level = as_floats(ends)[:, :3]
        for start in np.asarray(tree.starts)[::-1]:
            level = np.pad(level, [(0, -len(level) % WIDTH), (0, 0)], "edge").reshape(-1, WIDTH, 3)
            boxes[name][start : start + len(level)] = level.swapaxes(1, 2)
            level = extreme.reduce(list(level.swapaxes(0, 1)))
    return boxes


@kernel
def _bound_normals(tree: TriangleTree, parts: Rows[Int32], lo: Rows[Vec], hi: Rows[Vec]) -> None:
    for leaf in range(len(lo)):
        low, high = splat(np.inf), splat(-np.inf)
        for face in range(leaf * WIDTH, min((leaf + 1) * WIDTH, len(parts))):
            a, b, c = corners_at(tree, face)
            normal = splat(0) if parts[face] == SHEET else unit_normal(a, b, c)
            normal += vec(4.0 * parts[face], 0, 0)
            low, high = minimum(low, normal), maximum(high, normal)
        lo[leaf], hi[leaf] = low, high


@helper
def _lane(v: WideVec, k: int) -> Vec:
    return vec(v[0][k], v[1][k], v[2][k])


@kernel
def _search(
    tree: TriangleTree,
    normals: Rows[_NormalBoxes],
    faces: Faces,
    leaves: Rows[int],
    is_all: bool,
    alike: float,
    out: Rows[FaceCrossing],
) -> int:
    """The number of crossings of these leaves' faces. As many as fit are put in `out`."""
    stack, count, levels = stack_ints(STACK_SIZE), 0, len(tree.starts)
    for leaf in leaves:
        parent, lane = tree.starts[levels - 1] + leaf // WIDTH, leaf % WIDTH
        node, gap = tree.nodes[parent], faces.rounding
        for face in range(leaf * WIDTH, min((leaf + 1) * WIDTH, len(faces.parts))):
            gap = max(gap, faces.gaps_between[faces.parts[face]])
        x, y = _lane(node.first_axis, lane), _lane(node.second_axis, lane)
        z, center = cross(x, y), _lane(node.center, lane)
        center = x * center[0] + y * center[1] + z * center[2]
        half = _lane(node.half_size, lane) + splat(gap)
        lo, hi = _lane(normals[parent].lo, lane), _lane(normals[parent].hi, lane)
        stack[0], top = 0, 0
        while top >= 0:
            index, level, top = stack[top] >> 4, stack[top] & 15, top - 1
            if level == levels:
                count = _cross_leaves(tree, faces, leaf, index, gap, out, count)
                continue
            at = tree.starts[level] + index
            hits = bitmask(_spread(normals[at], lo, hi) > alike * alike)
            if is_all:  # earlier leaves have found this one already
                hits &= -1 << max((leaf >> 3 * (levels - level - 1)) - index * WIDTH, 0)
            if hits:
                hits &= bitmask(_overlap(tree.nodes[at], x, y, z, center, half))
            while hits:
                top += 1
                stack[top] = (index * WIDTH + lowest_bit(hits)) << 4 | level + 1
                hits &= hits - 1
    return count


@helper
def _spread(boxes: _NormalBoxes, lo: Vec, hi: Vec) -> Wide:
    """The squared diagonal of each box, once it holds that one too."""
    x = max(boxes.hi[0], hi[0]) - min(boxes.lo[0], lo[0])
    y = max(boxes.hi[1], hi[1]) - min(boxes.lo[1], lo[1])
    z = max(boxes.hi[2], hi[2]) - min(boxes.lo[2], lo[2])
    return x * x + y * y + z * z


@helper
def _overlap(node: TreeNode, x: Vec, y: Vec, z: Vec, center: Vec, half: Vec) -> Mask:
    """Whether no axis of a child's box or of the given one separates the two."""
    (xu, xv, xw), (yu, yv, yw) = along_axes(node, x), along_axes(node, y)
    (zu, zv, zw), (u, v, w) = along_axes(node, z), along_axes(node, center)
    u, v, w, own = u - node.center[0], v - node.center[1], w - node.center[2], node.half_size
    return (
        (abs(u) - own[0] < _reach(xu, yu, zu, broadcast(half)))
        & (abs(v) - own[1] < _reach(xv, yv, zv, broadcast(half)))
        & (abs(w) - own[2] < _reach(xw, yw, zw, broadcast(half)))
        & (abs(u * xu + v * xv + w * xw) - half[0] < _reach(xu, xv, xw, own))
        & (abs(u * yu + v * yv + w * yw) - half[1] < _reach(yu, yv, yw, own))
        & (abs(u * zu + v * zv + w * zw) - half[2] < _reach(zu, zv, zw, own))
    )


@helper
def _reach(x: Wide, y: Wide, z: Wide, half: WideVec) -> Wide:
    return abs(x) * half[0] + abs(y) * half[1] + abs(z) * half[2]


@helper
def _spans_plane(a: Wide, b: Wide, c: Wide, gap: float, rounding: float) -> Mask:
    """Whether corners at these heights lie on both sides of a plane, or two of them in it."""
    lowest, highest = min(min(a, b), c), max(max(a, b), c)
    middle = a + b + c - lowest - highest
    return (max(lowest, -highest) < -rounding) | (abs(middle) < gap)


@subroutine
def _cross_leaves(
    tree: TriangleTree,
    faces: Faces,
    leaf: int,
    other: int,
    gap: float,
    out: Rows[FaceCrossing],
    count: int,
) -> int:
    a, b, c = leaf_corners(tree, leaf)
    normals, own = unit_normals(a, b, c), tree.leaves[leaf]
    for second in range(other * WIDTH, min((other + 1) * WIDTH, len(faces.parts))):
        p, q, r = corners_at(tree, second)
        n, p, q, r = broadcast(unit_normal(p, q, r)), broadcast(p), broadcast(q), broadcast(r)
        hits = bitmask(
            _spans_plane(
                dot(p - a, normals), dot(q - a, normals), dot(r - a, normals), gap, faces.rounding
            )
            & _spans_plane(dot(a - p, n), dot(b - p, n), dot(c - p, n), gap, faces.rounding)
        )
        theirs, lane = tree.leaves[other], second % WIDTH
        i, j, k = theirs.a[lane], theirs.b[lane], theirs.c[lane]
        while hits:
            lane, hits = lowest_bit(hits), hits & hits - 1
            first, shared = leaf * WIDTH + lane, 0
            for corner in (own.a[lane], own.b[lane], own.c[lane]):
                shared += (corner == i) | (corner == j) | (corner == k)
            if first >= len(faces.parts) or (leaf == other and first >= second):
                continue
            if shared < 2 or faces.is_cap[first] or faces.is_cap[second]:
                count = _cut(tree, faces, first, second, shared, out, count)
                count = _cut(tree, faces, second, first, shared, out, count)
    return count


@subroutine
def _cut(
    tree: TriangleTree,
    faces: Faces,
    face: int,
    other: int,
    shared: int,
    out: Rows[FaceCrossing],
    count: int,
) -> int:
    """Adds the segment in which `other` meets the face, which has `shared` corners with it.

    A face in the same plane adds none, since its part leaves the plane at its rim. But a cap may
    fold back within the plane, so its edges count.
    """
    part, other_part = faces.parts[face], faces.parts[other]
    tolerance = min(faces.gaps_between[part], faces.gaps_between[other_part])
    tolerance = faces.gaps_within[part] if part == other_part else tolerance
    (a, b, c), (p, q, r) = corners_at(tree, face), corners_at(tree, other)
    normal, points, found = unit_normal(a, b, c), stack_vecs(4), 0
    if other_part == SHEET or dot(normal, normal) == 0:
        return count
    shortest = _LEAST_OVERLAP * min(length(b - a), length(q - p)) if shared else 0.0
    for _ in range(3):
        here, there = dot(p - a, normal), dot(q - a, normal)
        if abs(here) <= tolerance:
            points[found], found = p, found + 1
        elif here * there < 0 and abs(there) > tolerance:
            points[found], found = p + (q - p) * (here / (here - there)), found + 1
        p, q, r = q, r, p
    points[3], is_flat = points[0], found == 3
    has_cap = faces.is_cap[face] or faces.is_cap[other]
    margin = -tolerance if is_flat or shared > 1 else tolerance
    for k in range(3 * has_cap if is_flat else found // 2):
        if _length_within(points[k], points[k + 1], a, b, c, margin) > shortest:
            if count < len(out):
                crossing = out[count]
                crossing.start, crossing.end, crossing.tolerance = (
                    points[k],
                    points[k + 1],
                    tolerance,
                )
                crossing.face, crossing.other = face, other
            count += 1
    return count


@subroutine
def _length_within(start: Vec, end: Vec, a: Vec, b: Vec, c: Vec, margin: float) -> float:
    """How much of a segment lies in a triangle that has grown by `margin`, or else 0 or less."""
    first, last = span_over(start, end, a, b, c, -margin)
    return (last - first) * length(end - start)


def pieces_of(
    triangles: Array, crossings: Array, owners: Array, rounding: float
) -> tuple[Array, Array]:
    """Cuts triangles, of shape (n, 3, 3), until no segment runs through one.

    `owners` gives each crossing's triangle. This gives the pieces, and the triangle of each. Each
    round cuts a piece along one of its segments, which is taken at random. The others are then
    shared out about evenly, so the rounds are few.
    """
    order = np.random.default_rng(0).permutation(len(owners))
    crossings, owners, sources = taken(crossings, order), owners[order], np.arange(len(triangles))
    done = [(triangles[:0], sources[:0])]
    while len(triangles):
        runs_through = np.empty(len(owners), bool)
        _find_cuts(as_vecs(triangles), crossings, owners, rounding, runs_through)
        crossings, owners = taken(crossings, runs_through), owners[runs_through]
        cut, first, owners = np.unique(owners, return_index=True, return_inverse=True)
        done.append((np.delete(triangles, cut, axis=0), np.delete(sources, cut)))
        chosen = taken(crossings, first)
        triangles = _split(triangles[cut], chosen["start"][:, :3], chosen["end"][:, :3])
        sources, rest = sources[cut].repeat(3), np.delete(np.arange(len(owners)), first)
        crossings = taken(crossings, rest.repeat(3))
        owners = (3 * owners[rest, None] + np.arange(3)).ravel()
    return np.concatenate([each for each, _ in done]), np.concatenate([each for _, each in done])


@kernel
def _find_cuts(
    corners: Rows[Vec],
    crossings: Rows[FaceCrossing],
    owners: Rows[int],
    rounding: float,
    runs_through: Rows[bool],
) -> None:
    for k in range(len(owners)):
        each, at = crossings[k], 3 * owners[k]
        a, b, c = corners[at], corners[at + 1], corners[at + 2]
        # Made longer, it meets the next one across any gap that counts as closed.
        extra = (each.end - each.start) * (2 * each.tolerance / length(each.end - each.start))
        runs_through[k] = (
            _length_within(each.start - extra, each.end + extra, a, b, c, -rounding) > 0
        )


def _split(triangles: Array, start: Array, end: Array) -> Array:
    """Three triangles for each, which lie on either side of the line through a segment."""
    normals = area_vectors(triangles)
    heights = np.vecdot(triangles - start[:, None], np.cross(normals, end - start)[:, None])
    is_above = heights > 0
    alone = (is_above == (is_above.sum(axis=1) == 1)[:, None]).argmax(axis=1)
    rows, turned = np.arange(len(alone)), (alone + np.arange(3)[:, None]) % 3
    (a, b, c), (at_a, at_b, at_c) = triangles[rows, turned], heights[rows, turned, None]
    on_ab, on_ac = (
        a + (corner - a) * np.clip(at_a / np.where(at_a == at, np.inf, at_a - at), 0, 1)
        for corner, at in ((b, at_b), (c, at_c))
    )
    return np.stack([a, on_ab, on_ac, on_ab, b, c, on_ab, c, on_ac], axis=1).reshape(-1, 3, 3)
