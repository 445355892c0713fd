"""Makes `Contours` from paths that may cross and overlap, each with its own fill rule.

Edges are split wherever they meet. The winding numbers just left and right of each piece tell
whether it separates inside from outside, and only such pieces are kept. Then each cell of some
nested grids gets a list of the edges that can be nearest in it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..fields.nodes.sampled import GRID_BORDER, Contours, NestedGrids
from ..kernels import (
    Array,
    Int32,
    Rows,
    Vec,
    allocate,
    as_floats,
    as_vecs,
    closest_on_segment,
    cross,
    dot,
    helper,
    kernel,
    length,
    maximum,
    minimum,
    splat,
    stack_floats,
    stack_vecs,
    vec,
)
from ..kernels.bvh import BVHNode, build_bvh, next_leaf
from ..lang.inputs import MAX_TABLE_ROWS
from ..support.jobs import on_all_cores
from .baking import edges_of
from .surface_search import EmptyShapeError

MAX_EDGES = 2**20
_RELATIVE_TOLERANCE = 1e-9  # of the outline's size; points that are nearer than this touch
_CELLS_PER_EDGE = 4
_EXACT_REACH = 16  # times the outline's size; distances are exact up to there


class FillPath(NamedTuple):
    """Closed loops that are filled together."""

    loops: list[Array]
    is_even_odd: bool = False  # the fill rule; otherwise it is nonzero


def filled(owner: str, paths: Sequence[FillPath]) -> Contours:
    """The signed distance to the union of the paths."""
    paths = [path for path in paths if path.loops]
    if not paths:
        raise EmptyShapeError(owner)
    parts = [edges_of(path.loops) for path in paths]
    edges = np.concatenate(parts)
    _check_count(owner, len(edges))
    edge_paths = np.repeat(np.arange(len(parts)), list(map(len, parts)))
    points = edges.reshape(-1, 2)
    tolerance, endpoints = _RELATIVE_TOLERANCE * float(np.ptp(points, axis=0).max()), as_vecs(edges)
    tree, pieces = _edge_bvh(edges), allocate(Vec, 0)
    while (count := _split_edges(endpoints, tree, tolerance, pieces)) > len(pieces):
        _check_count(owner, count // 2)
        pieces = allocate(Vec, count)
    sides, even_odd = np.zeros(count // 2, np.int32), np.array([path.is_even_odd for path in paths])
    ray_axis = np.argmin(np.ptp(points, axis=0))  # across a line of text, and not along it
    _find_sides(
        pieces,
        endpoints,
        tree,
        edge_paths,
        even_odd,
        int(ray_axis),
        tolerance,
        np.zeros(len(paths), np.int64),
        sides,
    )
    edges = as_floats(pieces)[:, :2].reshape(-1, 2, 2)
    edges = np.where((sides < 0)[:, None, None], edges[:, ::-1], edges)[sides != 0]
    if not len(edges):
        raise EmptyShapeError(owner)
    vertices = np.unique(
        np.rint(edges.reshape(-1, 2) / (16 * tolerance)) @ (1, 1j), return_inverse=True
    )[1].reshape(-1, 2)
    edges, vertices = (
        each[np.unique(vertices @ (2**32, 1), return_index=True)[1]] for each in (edges, vertices)
    )
    directions = (edges[:, 1] - edges[:, 0]) @ (1, 1j)
    outward = np.zeros(vertices.max() + 1, complex)
    np.add.at(outward, vertices, (directions / abs(directions) * -1j)[:, None])
    return _contours(owner, edges, outward[vertices].view(float))


def stroked(owner: str, lines: Sequence[Array]) -> Contours:
    """The unsigned distance to open polylines."""
    edges = np.concatenate([np.stack([line[:-1], line[1:]], axis=1) for line in lines])
    _check_count(owner, len(edges))
    return _contours(owner, edges, None)


def _check_count(owner: str, count: int) -> None:
    if count > MAX_EDGES:
        raise ValueError(f"{owner}: the outline has more than {MAX_EDGES:,} edges")


def _edge_bvh(edges: Array) -> Array:
    return build_bvh(as_vecs(edges.min(axis=1)), as_vecs(edges.max(axis=1)))


def _contours(owner: str, edges: Array, pseudonormals: Array | None) -> Contours:
    """Builds the nested grids for these edges, and each cell's list of candidates."""
    points = edges.reshape(-1, 2)
    lo, hi = points.min(axis=0), points.max(axis=0)
    size = (hi - lo).max() or 1.0
    cell = (
        np.maximum(hi - lo, size / 256).prod() / np.clip(_CELLS_PER_EDGE * len(edges), 2**12, 2**19)
    ) ** 0.5
    nested = NestedGrids(lo, hi, cell, int(np.log2(_EXACT_REACH * size / (GRID_BORDER * cell))) + 2)
    cells = []
    grids = zip(nested.origins, nested.cell_sizes, nested.counts, strict=True)
    for level, (origin, side, counts) in enumerate(grids):
        centers = (np.indices(list(map(int, counts))).reshape(2, -1).T + 0.5) * side + origin
        is_used = np.maximum(lo - centers, centers - hi).max(axis=1) > (GRID_BORDER / 2 - 2) * side
        cells.append(np.column_stack([centers, np.where(is_used | (level == 0), side / 2, 0)]))
    endpoints, tree = as_vecs(edges), _edge_bvh(edges)

    def candidates_in(batch: Array) -> tuple[Array, Array]:
        lengths, candidates = np.empty(len(batch), np.int32), np.empty(16 * len(batch), np.int32)
        while (count := _list_candidates(endpoints, tree, batch, lengths, candidates)) > len(
            candidates
        ):
            candidates = np.empty(count, np.int32)
        return lengths, candidates[:count].copy()

    every = as_vecs(np.concatenate(cells))
    parts = on_all_cores(candidates_in, [every[k : k + 2048] for k in range(0, len(every), 2048)])
    lengths, candidates = map(np.concatenate, zip(*parts, strict=True))
    if len(lengths) + len(candidates) >= MAX_TABLE_ROWS:
        raise ValueError(f"{owner}: the outline is too intricate. Simplify it")
    starts = np.cumsum(np.concatenate([[len(lengths) + 1], lengths]))
    return Contours(
        edges.reshape(-1, 4),
        pseudonormals,
        nested,
        np.concatenate([starts, candidates], dtype=np.int32),
    )


@kernel
def _split_edges(
    endpoints: Rows[Vec], tree: Rows[BVHNode], tolerance: float, pieces: Rows[Vec]
) -> int:
    """Splits each edge wherever another meets it.

    It gives the number of endpoints, which may be more than fit in `pieces`.
    """
    count = 0
    for index in range(0, len(endpoints), 2):
        a, b = endpoints[index], endpoints[index + 1]
        start, size = a, length(b - a)
        while length(b - start) > tolerance and count <= 2 * MAX_EDGES:
            stop, lo, hi = (
                b,
                minimum(start, b) - splat(tolerance),
                maximum(start, b) + splat(tolerance),
            )
            node = next_leaf(tree, 0, lo, hi)
            while node < len(tree):
                c, d = endpoints[2 * tree[node].item], endpoints[2 * tree[node].item + 1]
                off_c, off_d = cross(b - a, c - a)[2] / size, cross(b - a, d - a)[2] / size
                between = c + (d - c) * (off_c / (off_c - off_d)) if off_c * off_d < 0 else a
                for point in (
                    c if abs(off_c) <= tolerance else between,
                    d if abs(off_d) <= tolerance else between,
                ):
                    if (
                        tolerance * size
                        < dot(point - start, b - a)
                        < dot(stop - start, b - a) - tolerance * size
                    ):
                        stop = point
                        lo = minimum(start, point) - splat(tolerance)
                        hi = maximum(start, point) + splat(tolerance)
                node = next_leaf(tree, node + 1, lo, hi)
            if count < len(pieces):
                pieces[count], pieces[count + 1] = start, stop
            start, count = stop, count + 2
    return count


@kernel
def _find_sides(
    pieces: Rows[Vec],
    endpoints: Rows[Vec],
    tree: Rows[BVHNode],
    edge_paths: Rows[int],
    even_odd: Rows[bool],
    ray_axis: int,
    tolerance: float,
    windings: Rows[int],
    sides: Rows[Int32],
) -> None:
    """Sets 1 for a piece that has the inside only on its left, and -1 for only on its right."""
    for index in range(len(sides)):
        a, b = pieces[2 * index], pieces[2 * index + 1]
        left = cross(vec(0, 0, 1), b - a) * (4 * tolerance / length(b - a))
        for side in (1, -1):
            p = a + (b - a) * 0.4817 + left * side
            far, is_inside = p + vec(1 - ray_axis, ray_axis, 0) * 1e300, False
            # The first pass adds up each path's winding number. The second reads and clears them.
            for is_reading in range(2):
                node = next_leaf(tree, 0, p, far)
                while node < len(tree):
                    path = edge_paths[tree[node].item]
                    c = endpoints[2 * tree[node].item]
                    d = endpoints[2 * tree[node].item + 1]
                    if is_reading:
                        is_inside |= (
                            windings[path] & 1 != 0 if even_odd[path] else windings[path] != 0
                        )
                        windings[path] = 0
                    elif (c[1 - ray_axis] > p[1 - ray_axis]) != (d[1 - ray_axis] > p[1 - ray_axis]):
                        rises = d[1 - ray_axis] > c[1 - ray_axis]
                        if (cross(d - c, p - c)[2] > 0) == (rises != ray_axis):
                            windings[path] += 1 if rises else -1
                    node = next_leaf(tree, node + 1, p, far)
            sides[index] += side * is_inside


@helper
def _closest_point(node: BVHNode, endpoints: Rows[Vec], p: Vec) -> Vec:
    """The closest point of a leaf's edge, or of an inner node's box."""
    if node.item >= 0:
        return closest_on_segment(p, endpoints[2 * node.item], endpoints[2 * node.item + 1])
    return minimum(maximum(p, node.lo), node.hi)


@kernel
def _list_candidates(
    endpoints: Rows[Vec],
    tree: Rows[BVHNode],
    cells: Rows[Vec],
    lengths: Rows[Int32],
    candidates: Rows[Int32],
) -> int:
    """Lists the edges that can be nearest in each cell, given as (x, y, half its side).

    It gives the total length, which may be more than fits in `candidates`. An edge is left out if
    the edge nearest to the centre is nearer all over the cell. By convexity it is enough to compare
    at the corners: the other edge's tangent plane with the nearest edge, or the other edge with the
    nearest point.
    """
    corners, to_edge, to_point, best, count = stack_vecs(4), stack_floats(4), stack_floats(4), 0, 0
    for cell_index, cell in enumerate(cells):
        center, half, lengths[cell_index] = vec(cell[0], cell[1], 0), cell[2], 0
        nearest, index = closest_on_segment(center, endpoints[2 * best], endpoints[2 * best + 1]), 0
        while half and index < len(tree):
            node, closest = tree[index], _closest_point(tree[index], endpoints, center)
            is_nearer = dot(center - closest, center - closest) < dot(
                center - nearest, center - nearest
            )
            index = index + 1 if is_nearer else node.after
            if is_nearer and node.item >= 0:
                best, nearest = node.item, closest
        for k in range(4):
            corners[k] = center + vec(k // 2 * 2 - 1, k % 2 * 2 - 1, 0) * (1.001 * half)
            to_edge[k] = length(
                corners[k]
                - closest_on_segment(corners[k], endpoints[2 * best], endpoints[2 * best + 1])
            )
            to_point[k] = dot(corners[k] - nearest, corners[k] - nearest)
        index = 0
        while half and index < len(tree):
            node, away = tree[index], center - _closest_point(tree[index], endpoints, center)
            by_edge, by_point, gap = True, True, length(away)
            for k in range(4):
                by_edge &= gap * gap + dot(away, corners[k] - center) > to_edge[k] * gap * (
                    1 + 1e-12
                )
            for k in range(0 if by_edge else 4):
                offset = corners[k] - _closest_point(node, endpoints, corners[k])
                by_point &= dot(offset, offset) > to_point[k] * (1 + 1e-12)
            index = node.after if by_point else index + 1
            if node.item >= 0 and not by_point:
                candidates[min(count, len(candidates) - 1)], count = node.item, count + 1
                lengths[cell_index] += 1
    return count
