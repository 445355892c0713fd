"""Finds the boundary of the union of paths that may cross and overlap, each with its fill rule.

Edges are split wherever they meet. The winding numbers just left and right of a piece tell whether
it separates inside from outside, and only such pieces are kept. That can change only at a
*junction*, a vertex where more than two pieces meet. So one piece is tested for each chain of
pieces between junctions.
"""

from typing import NamedTuple

import numpy as np

from ..kernels import (
    Array,
    Int32,
    Rows,
    Vec,
    all_less_equal,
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
    vec,
)
from ..kernels.bvh import BVHNode, build_bvh, next_leaf

MAX_CROSSINGS = 2**19
MERGING_DISTANCE = 16  # in tolerances; vertices that are nearer than this may count as one
_PROBE_DISTANCE = 4  # in tolerances; how far to either side of a piece it is tested
_RUN_LENGTH = 8  # edges in a leaf of a BVH


class Runs(NamedTuple):
    """Short runs of consecutive edges. Run k is the edges from `starts[k]` to `starts[k + 1]`."""

    starts: Array
    lo: Array
    hi: Array


def runs_within(edges: Array, breaks: Array) -> Runs:
    """Runs of which none spans a break. `breaks` are sorted indices of edges, from 0 on."""
    counts = -(np.diff(breaks, append=len(edges)) // -_RUN_LENGTH)
    starts = ranges(breaks, counts, _RUN_LENGTH)
    points = edges.reshape(-1, 2)
    corners = (extreme.reduceat(points, 2 * starts) for extreme in (np.minimum, np.maximum))
    return Runs(np.append(starts, len(edges)), *corners)


def ranges(starts: Array, counts: Array, step: int = 1) -> Array:
    """`counts[k]` numbers from each `starts[k]` on, one range after another."""
    return np.repeat(starts - step * (np.cumsum(counts) - counts), counts) + step * np.arange(
        counts.sum()
    )


class OutlineEdges(NamedTuple):
    """Edges with the inside on their left, in the order of the loops that they are parts of."""

    edges: Array  # of shape (n, 2, 2)
    pseudonormals: Array  # the outward direction at both ends of each
    loops: Array  # the loop of each


def boundary_of(
    owner: str, points: Array, sizes: Array, paths: Array, is_even_odd: Array, tolerance: float
) -> OutlineEdges:
    """Loop k has the next `sizes[k]` points, and belongs to the path `paths[k]`, which ascend.

    `is_even_odd` is each loop's fill rule. Points that are nearer than `tolerance` touch.
    """
    firsts, following, edges, runs, tree = _indexed(points, sizes)
    is_junction = np.zeros(len(edges), bool)  # at the start of each edge
    cuts = np.empty((min(len(edges), MAX_CROSSINGS), 4))
    arguments = edges.reshape(-1), following, runs.starts, tree, tolerance, is_junction
    while (count := _find_cuts(*arguments, cuts.reshape(-1))) > len(cuts):
        if count > 2 * MAX_CROSSINGS:
            raise ValueError(f"{owner}: the outline crosses itself over {MAX_CROSSINGS:,} times")
        cuts = np.empty((count, 4))
    cuts = cuts[np.lexsort(cuts[:count].T[2:])]
    after = cuts[:, 3].astype(int) + 1
    pieces = np.stack(
        [
            np.insert(_complex(edges)[:, 0], after, _complex(cuts)[:, 0]),
            np.insert(_complex(edges)[:, 1], after - 1, _complex(cuts)[:, 0]),
        ],
        axis=1,
    )
    loops = np.repeat(np.arange(len(sizes)), sizes)
    is_junction[firsts] = True
    starts_chain = np.insert(is_junction, after, True)
    piece_loops = np.insert(loops, after, loops[after - 1])
    # Both ends of a piece that is too short to keep are junctions, so no chain loses its start.
    is_long = abs(pieces[:, 1] - pieces[:, 0]) > tolerance
    pieces, starts_chain = pieces.compress(is_long, axis=0), starts_chain[is_long]
    chains = np.append(np.flatnonzero(starts_chain), len(pieces))
    sides, first_runs = np.zeros(len(chains) - 1, np.int32), np.searchsorted(runs.starts, firsts)
    loop_tree = build_bvh(
        as_vecs(np.minimum.reduceat(runs.lo, first_runs)),
        as_vecs(np.maximum.reduceat(runs.hi, first_runs)),
    )
    _find_sides(
        pieces.view(float).reshape(-1),
        chains,
        edges.reshape(-1),
        runs.starts,
        tree,
        loops,
        loop_tree,
        paths - paths[0],
        is_even_odd,
        tolerance,
        np.zeros(len(sizes), np.int64),
        np.zeros(paths[-1] - paths[0] + 1, np.int64),
        sides,
    )
    return _joined(pieces, piece_loops[is_long], chains, sides, tolerance)


def has_junction(points: Array, sizes: Array, reach: float) -> Array:
    """For each loop, whether a vertex is within `reach` of an edge other than its own two."""
    firsts, following, edges, runs, tree = _indexed(points, sizes)
    is_junction, tolerance = np.zeros(len(edges), bool), reach / MERGING_DISTANCE
    count = _find_cuts(
        edges.reshape(-1), following, runs.starts, tree, tolerance, is_junction, np.empty(0)
    )
    is_unfinished = count > 2 * MAX_CROSSINGS
    return np.logical_or.reduceat(is_junction, firsts) | is_unfinished


def _indexed(points: Array, sizes: Array) -> tuple[Array, Array, Array, Runs, Array]:
    """Each loop's first edge, each edge's successor, the edges, their runs, and a BVH of those."""
    firsts = np.cumsum(sizes) - sizes
    following = np.arange(1, len(points) + 1)
    following[firsts + sizes - 1] = firsts
    edges = np.stack([points, points.take(following, axis=0)], axis=1)
    runs = runs_within(edges, firsts)
    return firsts, following, edges, runs, build_bvh(as_vecs(runs.lo), as_vecs(runs.hi))


def _complex(points: Array) -> Array:
    """A view of rows of 2D points as rows of complex numbers, which NumPy handles far faster."""
    return points.reshape(-1, 4).view(complex)


def _joined(
    pieces: Array, loops: Array, chains: Array, sides: Array, tolerance: float
) -> OutlineEdges:
    """Keeps one of each piece that has a side, turns it that way, and sums normals at vertices."""
    vertices = np.arange(len(pieces))[:, None] + (0, 1)
    at_junctions = np.append(2 * chains[:-1], 2 * chains[1:] - 1)
    places = np.rint(pieces.ravel()[at_junctions] / (MERGING_DISTANCE * tolerance))
    vertices.ravel()[at_junctions] = len(pieces) + np.unique(places, return_inverse=True)[1]
    sizes = np.diff(chains)
    sides = np.repeat(sides, sizes)
    is_turned = (sides < 0)[:, None]
    pieces, vertices = (np.where(is_turned, each[:, ::-1], each) for each in (pieces, vertices))
    is_kept = sides != 0
    lone = chains[:-1][(sizes == 1) & is_kept[chains[:-1]]]  # only these can coincide
    is_kept[lone] = False
    is_kept[lone[np.unique(vertices[lone] @ (2**32, 1), return_index=True)[1]]] = True
    pieces, vertices = pieces.compress(is_kept, axis=0), vertices.compress(is_kept, axis=0)
    directions = pieces[:, 1] - pieces[:, 0]
    outward = np.zeros(len(sides) + len(places), complex)
    np.add.at(outward, vertices.ravel(), np.repeat(directions / abs(directions) * -1j, 2))
    normals = outward.astype(np.complex64)[vertices].view(np.float32)  # they only give a sign
    return OutlineEdges(pieces.view(float).reshape(-1, 2, 2), normals, loops[is_kept])


@helper
def _ends(edges: Rows[float], index: int) -> tuple[Vec, Vec]:
    k = 4 * index
    return vec(edges[k], edges[k + 1], 0), vec(edges[k + 2], edges[k + 3], 0)


@kernel
def _find_cuts(
    edges: Rows[float],
    following: Rows[int],
    runs: Rows[int],
    tree: Rows[BVHNode],
    tolerance: float,
    is_junction: Rows[bool],
    cuts: Rows[float],
) -> int:
    """Marks the junctions, and lists where edges are met, as (x, y, distance along it, edge).

    It gives the number of cuts, which may be more than fit in `cuts`.
    """
    count, reach = 0, MERGING_DISTANCE * tolerance
    for index in range(len(following)):
        a, b = _ends(edges, index)
        size, lo, hi = length(b - a), minimum(a, b) - splat(reach), maximum(a, b) + splat(reach)
        if size <= reach:
            is_junction[index], is_junction[following[index]] = True, True
        node, last_cut = next_leaf(tree, 0, lo, hi), 0.0
        while node < len(tree) and size > tolerance and count <= 2 * MAX_CROSSINGS:
            for other in range(runs[tree[node].item], runs[tree[node].item + 1]):
                c, d = _ends(edges, other)
                if not (all_less_equal(lo, maximum(c, d)) & all_less_equal(minimum(c, d), hi)):
                    continue
                if other == index:
                    continue
                if following[other] != index and length(a - closest_on_segment(a, c, d)) <= reach:
                    is_junction[index] = True
                off_c, off_d = cross(b - a, c - a)[2] / size, cross(b - a, d - a)[2] / size
                if abs(off_c) <= tolerance:
                    point = c
                elif off_c * off_d < 0 and abs(off_d) > tolerance:
                    point = c + (d - c) * (off_c / (off_c - off_d))
                else:  # if d is on the edge, it is found as the start of the next
                    continue
                along = dot(point - a, b - a) / size
                # Many edges may meet at one point, which needs only one cut.
                if tolerance < along < size - tolerance and abs(along - last_cut) > tolerance:
                    if 4 * count < len(cuts):
                        cuts[4 * count], cuts[4 * count + 1] = point[0], point[1]
                        cuts[4 * count + 2], cuts[4 * count + 3] = along, index
                    count, last_cut = count + 1, along
            node = next_leaf(tree, node + 1, lo, hi)
    return count


@kernel
def _find_sides(
    pieces: Rows[float],
    chains: Rows[int],
    edges: Rows[float],
    runs: Rows[int],
    tree: Rows[BVHNode],
    edge_loops: Rows[int],
    loop_tree: Rows[BVHNode],
    paths: Rows[int],
    is_even_odd: Rows[bool],
    tolerance: float,
    last_probes: Rows[int],
    windings: Rows[int],
    sides: Rows[Int32],
) -> None:
    """Sets 1 for a chain that has the inside only on its left, and -1 for only on its right."""
    probe = 0
    for chain in range(len(sides)):
        a, b = _ends(pieces, chains[chain])
        for index in range(chains[chain] + 1, chains[chain + 1]):  # the longest is the surest
            c, d = _ends(pieces, index)
            if dot(d - c, d - c) > dot(b - a, b - a):
                a, b = c, d
        left = cross(vec(0, 0, 1), b - a) * (_PROBE_DISTANCE * tolerance / length(b - a))
        for side in (1, -1):
            p, probe = a + (b - a) * 0.4817 + left * side, probe + 1
            # Only a loop whose box holds p can wind around it, so the ray ends past those boxes.
            far, node = p, next_leaf(loop_tree, 0, p, p)
            while node < len(loop_tree):
                far, last_probes[loop_tree[node].item] = maximum(far, loop_tree[node].hi), probe
                node = next_leaf(loop_tree, node + 1, p, p)
            is_upward = far[1] - p[1] < far[0] - p[0]
            far, across = (vec(p[0], far[1], 0), 0) if is_upward else (vec(far[0], p[1], 0), 1)
            node = next_leaf(tree, 0, p, far)
            while node < len(tree):
                run = tree[node].item
                loop = edge_loops[runs[run]]
                for index in range(runs[run], runs[run + 1] if last_probes[loop] == probe else 0):
                    c, d = _ends(edges, index)
                    if (c[across] > p[across]) != (d[across] > p[across]):
                        rises = d[across] > c[across]
                        if (cross(d - c, p - c)[2] > 0) == (rises != is_upward):
                            windings[paths[loop]] += 1 if rises else -1
                node = next_leaf(tree, node + 1, p, far)
            is_inside, node = False, next_leaf(loop_tree, 0, p, p)
            while node < len(loop_tree):
                loop = loop_tree[node].item
                winding, windings[paths[loop]] = windings[paths[loop]], 0
                is_inside |= winding & 1 != 0 if is_even_odd[loop] else winding != 0
                node = next_leaf(loop_tree, node + 1, p, p)
            sides[chain] += side * is_inside
