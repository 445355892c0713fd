"""Gives each cell of some nested grids a list of the edges that can be nearest in it."""

from collections.abc import Iterator

import numpy as np

from ..fields.edge_search import GRID_BORDER, EdgeGrids, NestedGrids
from ..kernels import (
    Array,
    Int32,
    Rows,
    Vec,
    as_vecs,
    closest_on_segment,
    dot,
    helper,
    kernel,
    length,
    maximum,
    minimum,
    stack_floats,
    stack_vecs,
    vec,
)
from ..kernels.bvh import BVHNode, build_bvh
from ..lang.inputs import MAX_TABLE_ROWS
from ..support.jobs import on_all_cores

_CELLS_PER_EDGE = 4
_FEWEST_CELLS = 2**12
_EXACT_REACH = 16  # times the outline's size; distances are exact up to there


def edge_grids(edges: Array) -> EdgeGrids | None:
    """The nested grids for these edges, or None if their lists would not fit a table."""
    a, b = edges.swapaxes(0, 1)
    lo, hi = (np.array([f(edges[..., 0]), f(edges[..., 1])]) for f in (np.min, np.max))
    size = (hi - lo).max() or 1.0
    cell = (
        np.maximum(hi - lo, size / 256).prod() / max(_CELLS_PER_EDGE * len(edges), _FEWEST_CELLS)
    ) ** 0.5
    nested = NestedGrids(lo, hi, cell, int(np.log2(_EXACT_REACH * size / (GRID_BORDER * cell))) + 2)
    endpoints = as_vecs(edges)
    tree = build_bvh(as_vecs(np.minimum(a, b)), as_vecs(np.maximum(a, b)))

    def candidates_in(batch: Array) -> tuple[Array, Array]:
        lengths, candidates = np.empty(len(batch), np.int32), np.empty(16 * len(batch), np.int32)
        while (count := _list_candidates(endpoints, tree, batch, lengths, candidates)) > len(
            candidates
        ):
            candidates = np.empty(count, np.int32)
        return lengths, candidates[:count].copy()

    every = as_vecs(np.concatenate(list(_cells(nested))))
    parts = on_all_cores(candidates_in, [every[k : k + 2048] for k in range(0, len(every), 2048)])
    lengths, candidates = map(np.concatenate, zip(*parts, strict=True))
    if len(lengths) + len(candidates) >= MAX_TABLE_ROWS:
        return None
    starts = np.cumsum(np.concatenate([[len(lengths) + 1], lengths]))
    return EdgeGrids(nested, np.concatenate([starts, candidates], dtype=np.int32))


def _cells(nested: NestedGrids) -> Iterator[Array]:
    """Each grid's cells as (x, y, half the side). The side is 0 where a finer grid answers."""
    grids = zip(nested.origins, nested.cell_sizes, nested.counts, strict=True)
    for level, (origin, side, counts) in enumerate(grids):
        x, y = (origin[k] + (np.arange(counts[k]) + 0.5) * side for k in (0, 1))
        beyond = (np.maximum(nested.lo[k] - v, v - nested.hi[k]) for k, v in enumerate((x, y)))
        is_used = (np.maximum.outer(*beyond) > (GRID_BORDER / 2 - 2) * side) | (level == 0)
        cells = np.empty((len(x), len(y), 3))
        cells[..., 0], cells[..., 1], cells[..., 2] = x[:, None], y, is_used * (side / 2)
        yield cells.reshape(-1, 3)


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
        if not half:
            continue
        nearest, index = closest_on_segment(center, endpoints[2 * best], endpoints[2 * best + 1]), 0
        while index < len(tree):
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
        while index < len(tree):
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
