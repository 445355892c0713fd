"""Makes `Contours` from paths that may cross and overlap, each with its own fill rule.

Paths whose boxes touch form a *cluster*, such as a letter with its accent or a joined word. No
cluster affects another. So the boundary of each is found only once, however often it is repeated.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..fields.box import Box
from ..fields.edge_search import EdgeTree
from ..fields.nodes.sampled import Contours
from ..kernels import Array, Rows, all_less_equal, as_vecs, kernel
from ..kernels.bvh import BVHNode, build_bvh
from ..kernels.union_find import find_root, unite
from ..lang.inputs import MAX_TABLE_ROWS
from ..support.jobs import on_all_cores
from .boundaries import (
    MERGING_DISTANCE,
    OutlineEdges,
    boundary_of,
    has_junction,
    ranges,
    runs_within,
)
from .edge_grids import edge_grids
from .surface_search import EmptyShapeError

MAX_EDGES = 2**22  # counting a repeated cluster once
_MAX_PLACED_EDGES = MAX_TABLE_ROWS  # counting each copy; the nodes of the tree then fit a table
_MAX_GRID_EDGES = 2**17  # grids for more would take over a second to build
_EDGES_AT_ONCE = 2**16  # bounds the memory that a thread takes
_RELATIVE_TOLERANCE = 1e-9  # of the outline's size; points that are nearer than this touch
_SAME_OFFSET = 1e-3  # in tolerances; far above the rounding of an offset


class FillPath(NamedTuple):
    """Closed loops that are filled together."""

    loops: list[Array]
    is_even_odd: bool = False  # the fill rule; otherwise it is nonzero


def filled(owner: str, paths: Sequence[FillPath]) -> Contours:
    """The signed distance to the union of the paths."""
    return filled_copies(owner, paths, np.arange(len(paths)), np.zeros((len(paths), 2)))


def filled_copies(owner: str, paths: Sequence[FillPath], copies: Array, offsets: Array) -> Contours:
    """The signed distance to the union of each `paths[copies[k]]`, moved by `offsets[k]`."""
    loops = [[loop for loop in path.loops if len(loop)] for path in paths]
    loop_counts = np.array(list(map(len, loops)), int)
    is_drawn = loop_counts[copies] > 0
    copies, offsets = copies[is_drawn], offsets[is_drawn]
    if not len(copies):
        raise EmptyShapeError(owner)
    loop_sizes = np.array([len(loop) for each in loops for loop in each])
    first_loops, first_points = np.cumsum(loop_counts) - loop_counts, np.cumsum([0, *loop_sizes])
    path_sizes = first_points[first_loops + loop_counts] - first_points[first_loops]
    _check_count(owner, path_sizes.sum(), MAX_EDGES)
    _check_count(owner, path_sizes[copies].sum(), _MAX_PLACED_EDGES)
    points = np.concatenate([loop for each in loops for loop in each], dtype=float)
    starts, rows = first_points[first_loops[loop_counts > 0]], np.cumsum(loop_counts > 0) - 1
    lo, hi = (f.reduceat(points, starts)[rows[copies]] + offsets for f in (np.minimum, np.maximum))
    tolerance = _RELATIVE_TOLERANCE * float((hi.max(axis=0) - lo.min(axis=0)).max())
    if not tolerance > 0:
        raise EmptyShapeError(owner)
    clusters = _clusters(copies, offsets, lo, hi, tolerance)
    sizes = path_sizes[copies[clusters.members]]
    _check_count(owner, sizes.sum(), MAX_EDGES)
    is_even_odd = np.array([path.is_even_odd for path in paths])

    def boundary_in(batch: Array) -> OutlineEdges:
        """That of some whole clusters, each at the origin. In place of loops it has their kinds."""
        members, kinds = clusters.members[batch], clusters.member_kinds[batch]
        own = copies[members]
        own_loops = ranges(first_loops[own], loop_counts[own])
        loop_paths = np.repeat(np.arange(len(own)), loop_counts[own])
        moved = points.take(ranges(first_points[first_loops[own]], sizes[batch]), axis=0)
        moved += np.repeat(offsets[members], sizes[batch], axis=0)
        rules = is_even_odd[own][loop_paths]
        found = boundary_of(owner, moved, loop_sizes[own_loops], loop_paths, rules, tolerance)
        edge_kinds = kinds[loop_paths].astype(np.int32)[found.loops]
        found.edges[:] -= clusters.first_offsets.take(edge_kinds, axis=0)[:, None]
        return found._replace(loops=edge_kinds)

    first_members = np.searchsorted(clusters.member_kinds, clusters.member_kinds)
    batches = (np.cumsum(sizes) - sizes)[first_members] // _EDGES_AT_ONCE
    pieces = np.split(np.arange(len(sizes)), np.flatnonzero(np.diff(batches)) + 1)
    edges, normals, kinds = map(
        np.concatenate, zip(*on_all_cores(boundary_in, pieces), strict=True)
    )
    if not len(edges):
        raise EmptyShapeError(owner)
    starts = np.searchsorted(kinds, np.arange(len(clusters.first_offsets) + 1))
    return _contours(edges, normals, starts, clusters.kinds, clusters.offsets)


def is_near_a_pinch(loops: Sequence[Array], reach: float) -> Array:
    """For each loop, whether the outline of its cluster comes within `reach` of itself.

    The loops must not cross.
    """
    points, sizes = np.concatenate(loops), np.array(list(map(len, loops)))
    lo, hi = (f.reduceat(points, np.cumsum(sizes) - sizes) for f in (np.minimum, np.maximum))
    roots = _cluster_roots(lo, hi, reach)
    return np.bincount(roots, has_junction(points, sizes, reach))[roots] > 0


def _check_count(owner: str, count: int, most: int) -> None:
    if count > most:
        raise ValueError(f"{owner}: the outline has more than {most:,} edges")


class _Clusters(NamedTuple):
    """Clusters are of one kind if they differ only by where they are."""

    kinds: Array
    offsets: Array
    members: Array  # the copies that make up the first cluster of each kind, by kind
    member_kinds: Array
    first_offsets: Array  # that of the first cluster of each kind


def _clusters(copies: Array, offsets: Array, lo: Array, hi: Array, tolerance: float) -> _Clusters:
    roots = _cluster_roots(lo, hi, MERGING_DISTANCE * tolerance)
    steps = np.rint((offsets - offsets[roots]) / (_SAME_OFFSET * tolerance))
    contents: dict[int, dict[tuple[float, ...], int]] = defaultdict(dict)
    keys = zip(copies.tolist(), *steps.T.tolist(), strict=True)
    for index, (root, key) in enumerate(zip(roots.tolist(), keys, strict=True)):
        contents[root].setdefault(key, index)  # a copy right on top of another adds nothing
    known: dict[object, int] = {}
    kinds = [known.setdefault(tuple(content), len(known)) for content in contents.values()]
    roots = np.array(list(contents))
    firsts = roots[np.unique(kinds, return_index=True)[1]]
    members = np.array([index for root in firsts.tolist() for index in contents[root].values()])
    member_kinds = np.repeat(np.arange(len(firsts)), [len(contents[root]) for root in firsts])
    return _Clusters(np.array(kinds), offsets[roots], members, member_kinds, offsets[firsts])


def _cluster_roots(lo: Array, hi: Array, reach: float) -> Array:
    """For each box, the first box of its cluster."""
    roots, tree = np.arange(len(lo)), build_bvh(as_vecs(lo - reach), as_vecs(hi + reach))
    _unite_touching(tree, np.zeros(len(tree), bool), roots)
    return roots


@kernel
def _unite_touching(tree: Rows[BVHNode], is_united: Rows[bool], roots: Rows[int]) -> None:
    """Gives each box the lowest of the boxes that it touches, directly or through others.

    A subtree that is known to be all of one set counts as its last leaf. Otherwise a pile of boxes
    would take quadratic time.
    """
    for index in range(len(tree) - 1, -1, -1):
        own = tree[index]
        if own.item < 0:
            second = tree[index + 1].after
            is_united[index] = (
                is_united[index + 1]
                and is_united[second]
                and find_root(roots, tree[second - 1].item)
                == find_root(roots, tree[own.after - 1].item)
            )
            continue
        is_united[index], other = True, index + 1
        while other < len(tree):
            node = tree[other]
            last = tree[node.after - 1].item
            is_new = not is_united[other] or find_root(roots, last) != find_root(roots, own.item)
            touches = all_less_equal(own.lo, node.hi) & all_less_equal(node.lo, own.hi)
            if touches and node.item >= 0:
                unite(roots, own.item, node.item)
            other = other + 1 if touches and is_new else node.after
    for item in range(len(roots)):
        roots[item] = find_root(roots, item)


def _contours(
    edges: Array, pseudonormals: Array, starts: Array, kinds: Array, offsets: Array
) -> Contours:
    """Places a cluster at each offset. Those of kind k have the edges from `starts[k]` on."""
    counts = np.diff(starts)[kinds]
    if counts.sum() <= _MAX_GRID_EDGES:
        rows = ranges(starts[kinds], counts)
        placed = edges[rows] + np.repeat(offsets, counts, axis=0)[:, None]
        if grids := edge_grids(placed):
            box = Box(placed.min(axis=(0, 1)), placed.max(axis=(0, 1)))
            return Contours(placed.reshape(-1, 4), pseudonormals[rows], grids, box, _plain_tree)
    tree = _edge_tree(edges, starts, kinds, offsets)
    return Contours(edges.reshape(-1, 4), pseudonormals, tree, Box(*tree.boxes[0].reshape(2, 2)))


def _plain_tree(edges: Array) -> EdgeTree:
    """A tree over edges (x, y, x, y) that are all in their places."""
    starts, kinds = np.array([0, len(edges)]), np.zeros(1, int)
    return _edge_tree(edges.reshape(-1, 2, 2), starts, kinds, np.zeros((1, 2)))


def _edge_tree(edges: Array, starts: Array, kinds: Array, offsets: Array) -> EdgeTree:
    # A run that leapt from one loop to another would have a large box.
    ends = edges.reshape(-1, 4).view(complex)
    leaps = np.flatnonzero((ends[1:, 0] != ends[:-1, 1]) & (ends[1:, 1] != ends[:-1, 0])) + 1
    runs = runs_within(edges, np.union1d(leaps, starts[:-1]))
    first_runs = np.searchsorted(runs.starts, starts)
    counts = np.diff(first_runs)[kinds]
    leaf_runs = ranges(first_runs[kinds], counts)
    leaf_copies = np.repeat(np.arange(len(kinds)), counts)
    lo, hi = (as_vecs(corner[leaf_runs] + offsets[leaf_copies]) for corner in runs[1:])
    nodes = build_bvh(lo, hi)
    items, links = nodes["item"], np.empty((len(nodes), 4), np.int32)
    links[:, 0], links[:, 1] = nodes["after"], runs.starts[leaf_runs][items]
    links[:, 2] = np.where(items < 0, 0, np.diff(runs.starts)[leaf_runs][items])
    links[:, 3] = leaf_copies[items]
    return EdgeTree(np.hstack([nodes["lo"][:, :2], nodes["hi"][:, :2]]), links, offsets)
