"""Makes `Contours` of paths that may cross and overlap, each with its own fill rule."""

from collections.abc import Sequence
from typing import Any, NamedTuple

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
_HAIR = 1e-9  # of the size: nearer than this, things touch
_CELLS_FOR_AN_EDGE = 4
_REACH = 16  # times its size, up to which distances are exact


class Path(NamedTuple):
    loops: list[Array]
    is_even_odd: bool = False


def filled(owner: str, paths: Sequence[Path]) -> Contours:
    """The union of the paths. Edges that do not part inside from outside are left out."""
    paths = [path for path in paths if path.loops]
    if not paths:
        raise EmptyShapeError(owner)
    parts = [edges_of(path.loops) for path in paths]
    edges = _counted(owner, np.concatenate(parts))
    owners = np.repeat(np.arange(len(parts)), list(map(len, parts)))
    points = edges.reshape(-1, 2)
    hair, ends = _HAIR * float(np.ptp(points, axis=0).max()), as_vecs(edges)
    tree, pieces = _tree(edges), allocate(Vec, 0)
    while (count := _cut(ends, tree, hair, pieces)) > len(pieces):
        pieces = allocate(Vec, len(_counted(owner, range(count // 2))) * 2)
    sides, rules = np.zeros(count // 2, np.int32), np.array([path.is_even_odd for path in paths])
    ray = np.argmin(np.ptp(points, axis=0))  # across a line of text, and not along it
    _find_sides(
        pieces, ends, tree, owners, rules, int(ray), hair, np.zeros(len(paths), np.int64), sides
    )
    edges = as_floats(pieces)[:, :2].reshape(-1, 2, 2)
    edges = np.where((sides < 0)[:, None, None], edges[:, ::-1], edges)[sides != 0]
    if not len(edges):
        raise EmptyShapeError(owner)
    vertices = np.unique(
        np.rint(edges.reshape(-1, 2) / (16 * hair)) @ (1, 1j), return_inverse=True
    )[1].reshape(-1, 2)
    edges, vertices = (
        each[np.unique(vertices @ (2**32, 1), return_index=True)[1]] for each in (edges, vertices)
    )
    ways = (edges[:, 1] - edges[:, 0]) @ (1, 1j)
    outward = np.zeros(vertices.max() + 1, complex)
    np.add.at(outward, vertices, (ways / abs(ways) * -1j)[:, None])
    return _with_lists(owner, edges, outward[vertices].view(float))


def stroked(owner: str, lines: Sequence[Array]) -> Contours:
    """The distance to open lines."""
    edges = np.concatenate([np.stack([line[:-1], line[1:]], axis=1) for line in lines])
    return _with_lists(owner, _counted(owner, edges), None)


def _counted(owner: str, edges: Any) -> Any:
    if len(edges) > MAX_EDGES:
        raise ValueError(f"{owner}: the outline has more than {MAX_EDGES:,} edges")
    return edges


def _tree(edges: Array) -> Array:
    return build_bvh(as_vecs(edges.min(axis=1)), as_vecs(edges.max(axis=1)))


def _with_lists(owner: str, edges: Array, corners: Array | None) -> Contours:
    points = edges.reshape(-1, 2)
    lo, hi = points.min(axis=0), points.max(axis=0)
    size = (hi - lo).max() or 1.0
    cell = (
        np.maximum(hi - lo, size / 256).prod()
        / np.clip(_CELLS_FOR_AN_EDGE * len(edges), 2**12, 2**19)
    ) ** 0.5
    nested = NestedGrids(lo, hi, cell, int(np.log2(_REACH * size / (GRID_BORDER * cell))) + 2)
    cells = []
    grids = zip(nested.origins, nested.cell_sizes, nested.counts, strict=True)
    for level, (origin, side, counts) in enumerate(grids):
        centers = (np.indices(list(map(int, counts))).reshape(2, -1).T + 0.5) * side + origin
        is_used = np.maximum(lo - centers, centers - hi).max(axis=1) > (GRID_BORDER / 2 - 2) * side
        cells.append(np.column_stack([centers, np.where(is_used | (level == 0), side / 2, 0)]))
    ends, tree = as_vecs(edges), _tree(edges)

    def listed(some: Array) -> tuple[Array, Array]:
        lengths, lists = np.empty(len(some), np.int32), np.empty(16 * len(some), np.int32)
        while (count := _list_edges(ends, tree, some, lengths, lists)) > len(lists):
            lists = np.empty(count, np.int32)
        return lengths, lists[:count].copy()

    every = as_vecs(np.concatenate(cells))
    parts = on_all_cores(listed, [every[k : k + 2048] for k in range(0, len(every), 2048)])
    lengths, lists = map(np.concatenate, zip(*parts, strict=True))
    if len(lengths) + len(lists) >= MAX_TABLE_ROWS:
        raise ValueError(f"{owner}: the outline is too intricate. Simplify it")
    starts = np.cumsum(np.concatenate([[len(lengths) + 1], lengths]))
    return Contours(
        edges.reshape(-1, 4), corners, nested, np.concatenate([starts, lists], dtype=np.int32)
    )


@kernel
def _cut(ends: Rows[Vec], tree: Rows[BVHNode], hair: float, pieces: Rows[Vec]) -> int:
    """Cuts each edge wherever another meets it. Gives how many ends that makes."""
    count = 0
    for index in range(0, len(ends), 2):
        a, b = ends[index], ends[index + 1]
        start, size = a, length(b - a)
        while length(b - start) > hair and count <= 2 * MAX_EDGES:
            stop, lo, hi = b, minimum(start, b) - splat(hair), maximum(start, b) + splat(hair)
            node = next_leaf(tree, 0, lo, hi)
            while node < len(tree):
                c, d = ends[2 * tree[node].item], ends[2 * tree[node].item + 1]
                off_c, off_d = cross(b - a, c - a)[2] / size, cross(b - a, d - a)[2] / size
                between = c + (d - c) * (off_c / (off_c - off_d)) if off_c * off_d < 0 else a
                for point in (
                    c if abs(off_c) <= hair else between,
                    d if abs(off_d) <= hair else between,
                ):
                    if (
                        hair * size
                        < dot(point - start, b - a)
                        < dot(stop - start, b - a) - hair * size
                    ):
                        stop = point
                        lo = minimum(start, point) - splat(hair)
                        hi = maximum(start, point) + splat(hair)
                node = next_leaf(tree, node + 1, lo, hi)
            if count < len(pieces):
                pieces[count], pieces[count + 1] = start, stop
            start, count = stop, count + 2
    return count


@kernel
def _find_sides(
    pieces: Rows[Vec],
    ends: Rows[Vec],
    tree: Rows[BVHNode],
    owners: Rows[int],
    rules: Rows[bool],
    ray: int,
    hair: float,
    windings: Rows[int],
    sides: Rows[Int32],
) -> None:
    """1 for a piece that has the inside only on its left, and -1 only on its right."""
    for index in range(len(sides)):
        a, b = pieces[2 * index], pieces[2 * index + 1]
        left = cross(vec(0, 0, 1), b - a) * (4 * hair / length(b - a))
        for side in (1, -1):
            p = a + (b - a) * 0.4817 + left * side
            far, is_inside = p + vec(1 - ray, ray, 0) * 1e300, False
            for clears in range(2):
                node = next_leaf(tree, 0, p, far)
                while node < len(tree):
                    path = owners[tree[node].item]
                    c = ends[2 * tree[node].item]
                    d = ends[2 * tree[node].item + 1]
                    if clears:
                        is_inside |= windings[path] & 1 != 0 if rules[path] else windings[path] != 0
                        windings[path] = 0
                    elif (c[1 - ray] > p[1 - ray]) != (d[1 - ray] > p[1 - ray]):
                        rises = d[1 - ray] > c[1 - ray]
                        if (cross(d - c, p - c)[2] > 0) == (rises != ray):
                            windings[path] += 1 if rises else -1
                    node = next_leaf(tree, node + 1, p, far)
            sides[index] += side * is_inside


@helper
def _foot(node: BVHNode, ends: Rows[Vec], p: Vec) -> Vec:
    """On a leaf's edge, or else on the node's box."""
    if node.item >= 0:
        return closest_on_segment(p, ends[2 * node.item], ends[2 * node.item + 1])
    return minimum(maximum(p, node.lo), node.hi)


@kernel
def _list_edges(
    ends: Rows[Vec], tree: Rows[BVHNode], cells: Rows[Vec], lengths: Rows[Int32], lists: Rows[Int32]
) -> int:
    """A cell is its centre and half its side. Gives the lists' length, which may not fit.

    An edge is left out if the one nearest to the centre beats it all over the cell. Either of two
    convex tests at the corners proves that: against its tangent plane, or against one point.
    """
    corners, to_edge, to_point, best, count = stack_vecs(4), stack_floats(4), stack_floats(4), 0, 0
    for place, cell in enumerate(cells):
        center, half, lengths[place] = vec(cell[0], cell[1], 0), cell[2], 0
        nearest, index = closest_on_segment(center, ends[2 * best], ends[2 * best + 1]), 0
        while half and index < len(tree):
            node, foot = tree[index], _foot(tree[index], ends, center)
            is_nearer = dot(center - foot, center - foot) < dot(center - nearest, center - nearest)
            index = index + 1 if is_nearer else node.after
            if is_nearer and node.item >= 0:
                best, nearest = node.item, foot
        for k in range(4):
            corners[k] = center + vec(k // 2 * 2 - 1, k % 2 * 2 - 1, 0) * (1.001 * half)
            to_edge[k] = length(
                corners[k] - closest_on_segment(corners[k], ends[2 * best], ends[2 * best + 1])
            )
            to_point[k] = dot(corners[k] - nearest, corners[k] - nearest)
        index = 0
        while half and index < len(tree):
            node, away = tree[index], center - _foot(tree[index], ends, center)
            by_edge, by_point, gap = True, True, length(away)
            for k in range(4):
                by_edge &= gap * gap + dot(away, corners[k] - center) > to_edge[k] * gap * (
                    1 + 1e-12
                )
            for k in range(0 if by_edge else 4):
                offset = corners[k] - _foot(node, ends, corners[k])
                by_point &= dot(offset, offset) > to_point[k] * (1 + 1e-12)
            index = node.after if by_point else index + 1
            if node.item >= 0 and not by_point:
                lists[min(count, len(lists) - 1)], count = node.item, count + 1
                lengths[place] += 1
    return count
