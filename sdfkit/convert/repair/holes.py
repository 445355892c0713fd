"""Closes the cracks and the holes of a mesh.

A crack is where free edges nearly meet: as in a soup of rounded triangles, or between the patches
of a CAD model. It is closed as Borodin, Novotni and Klein (2002) do it, by joining vertices to
vertices and then to edges.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from ...kernels import Array, Rows, Vec, as_vecs, kernel
from ...kernels.bvh import BVHNode, build_bvh, next_leaf
from ...kernels.union_find import connected_components
from ..half_edges import FREE, ends_of, is_collapsed, points_of, twins_of

# A crack is narrow beside the edges along it, and beside the whole mesh.
_CRACK_PER_EDGE, _CRACK_PER_SIZE = 1 / 8, 1 / 128
_ROUNDED_PER_EDGE = 2.0**-18  # vertices this near differ by the rounding of a file's numbers


def with_cracks_closed(vertices: Array, faces: Array, twins: Array) -> Array:
    """The faces, of which some may have collapsed, and then slivers that fill T-junctions."""
    points = points_of(vertices)
    widest = _CRACK_PER_SIZE * np.ptp(points, axis=0).max()
    ends = ends_of(faces, np.flatnonzero(twins == FREE))
    faces = _joined_vertices(points, ends, widest).astype(np.int32)[faces]
    whole = faces[~is_collapsed(faces)]
    free = np.flatnonzero(twins_of(whole, len(points)) == FREE)
    if not len(free):
        return faces
    opposite = whole[free // 3, (free + 2) % 3]
    return np.concatenate([faces, _slivers(points, ends_of(whole, free), opposite, widest)])


def _joined_vertices(points: Array, ends: Array, widest: float) -> Array:
    """The vertex that stands for each, once those of free edges have joined their near ones."""
    lengths = np.linalg.norm(points[ends[:, 0]] - points[ends[:, 1]], axis=1).repeat(2)
    shortest, longest = np.full(len(points), np.inf), np.zeros(len(points))
    np.minimum.at(shortest, ends.ravel(), lengths)
    np.maximum.at(longest, ends.ravel(), lengths)
    rim = np.flatnonzero(longest)
    reach = np.minimum(np.maximum(_CRACK_PER_EDGE * shortest, _ROUNDED_PER_EDGE * longest), widest)
    pairs = rim[_points_in_boxes(points[rim], points[rim], points[rim], reach[rim])]
    gaps = np.linalg.norm(points[pairs[:, 0]] - points[pairs[:, 1]], axis=1)
    return connected_components(len(points), pairs[gaps <= reach[pairs].min(axis=1)])


def _slivers(points: Array, ends: Array, opposite: Array, widest: float) -> Array:
    """Faces that lead each free edge through the vertices of other free edges that lie on it."""
    start, end, rim = points[ends[:, 0]], points[ends[:, 1]], np.unique(ends)
    lengths = np.linalg.norm(end - start, axis=1)
    shortest = np.full(len(points), np.inf)
    np.minimum.at(shortest, ends.ravel(), lengths.repeat(2))
    reach = np.minimum(_CRACK_PER_EDGE * lengths, widest)
    edge, vertex = _points_in_boxes(points[rim], start, end, reach).T
    vertex, along = rim[vertex], (end - start)[edge]
    share = np.vecdot(points[vertex] - start[edge], along) / lengths[edge] ** 2
    gaps = np.linalg.norm(points[vertex] - start[edge] - along * share[:, None], axis=1)
    is_on = (share > 0) & (share < 1) & (gaps <= reach[edge])
    is_on &= gaps <= np.maximum(
        _CRACK_PER_EDGE * shortest[vertex], _ROUNDED_PER_EDGE * lengths[edge]
    )
    is_on &= (vertex[:, None] != np.column_stack([ends, opposite])[edge]).all(axis=1)
    order = np.flatnonzero(is_on)[np.lexsort((share[is_on], edge[is_on]))]
    edge, vertex = edge[order], vertex[order]
    following = np.where(np.diff(edge, append=-1) == 0, np.roll(vertex, -1), ends[edge, 1])
    return np.column_stack([ends[edge, 0], vertex, following]).astype(np.int32)


def _points_in_boxes(points: Array, one: Array, other: Array, margins: Array) -> Array:
    """Rows of (box, point), for the boxes that have these corners and this margin around them."""
    wide = as_vecs(points)
    nodes, lo = build_bvh(wide, wide), as_vecs(np.minimum(one, other) - margins[:, None])
    hi, pairs = as_vecs(np.maximum(one, other) + margins[:, None]), np.empty(0, int)
    while (size := _list_touches(nodes, lo, hi, pairs)) > len(pairs):
        pairs = np.empty(size, int)
    return pairs.reshape(-1, 2)


@kernel
def _list_touches(nodes: Rows[BVHNode], lo: Rows[Vec], hi: Rows[Vec], pairs: Rows[int]) -> int:
    size = 0
    for box in range(len(lo)):
        index = next_leaf(nodes, 0, lo[box], hi[box])
        while index < len(nodes):
            if size < len(pairs):
                pairs[size], pairs[size + 1] = box, nodes[index].item
            size, index = size + 2, next_leaf(nodes, index + 1, lo[box], hi[box])
    return size


def caps(points: Array, rim: Array) -> Array:
    """Faces that close the holes whose directed edges are the rows of `rim`."""
    faces = [face for loop in _loops(rim) for face in _ears(loop, points[loop].tolist())]
    return np.array(faces, np.int32).reshape(-1, 3)


def _loops(edges: Array) -> Iterator[list[int]]:
    """Splits edges, as many of which enter each vertex as leave it, into simple loops."""
    exits = defaultdict(list)
    for start, end in edges.tolist():
        exits[start].append(end)
    for first in exits:
        path, places = [first], {first: 0}
        while exits[path[-1]]:
            following = exits[path[-1]].pop()
            if following in places:
                yield path[places[following] :]
                while path[-1] != following:
                    del places[path.pop()]
            else:
                places[following] = len(path)
                path.append(following)


def _ears(loop: list[int], points: list[list[float]]) -> Iterator[tuple[int, int, int]]:
    """Cuts off the corner with the shortest diagonal, again and again, which zips up a slit."""
    count = len(loop)
    before, after = [count - 1, *range(count - 1)], [*range(1, count), 0]

    def ear(k: int) -> tuple[float, int, int, int]:
        return math.dist(points[before[k]], points[after[k]]), before[k], k, after[k]

    waiting = sorted(map(ear, range(count)))
    while count > 2:
        _, a, b, c = heapq.heappop(waiting)
        if (before[b], after[b]) == (a, c):
            yield loop[c], loop[b], loop[a]
            after[a], before[c], after[b], count = c, a, -1, count - 1
            heapq.heappush(waiting, ear(a))
            heapq.heappush(waiting, ear(c))
