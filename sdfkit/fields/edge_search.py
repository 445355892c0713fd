"""Finds the nearest edge of an outline, as a formula.

Grids answer soonest, but cost several microseconds an edge to build. A tree costs next to nothing
to build, and lets the copies of a letter share its edges. So large outlines have a tree. So does
exported source, since a grid's table is many times as long as the outline.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..lang.aliases import FloatArray
from ..lang.control import loop
from ..lang.hints import Float, Int, Vec, Vec2
from ..lang.inputs import Table
from ..lang.value import Value
from ..math.elementary import ceil, clamp, floor, log2, maximum, saturate, to_int, where
from ..math.interpolation import lerp
from ..math.vectors import dot, max_component, projection_factor
from ..support.memo import Memoizing

GRID_BORDER = 8  # cells by which each of the `NestedGrids` reaches past the box
_UNTIL_DONE = 2**30
# A leaf costs about as much as this many steps, and lanes that reach one early wait for it.
_STEPS_PER_LEAF = 6


def project_on_edge(p: Vec2, edge: Vec) -> tuple[Float, Vec2]:
    """How far along an edge (x, y, x, y) its nearest point lies, and the way from there to p."""
    t = saturate(projection_factor(p - edge.xy, edge.zw - edge.xy))
    return t, p - lerp(edge.xy, edge.zw, t)


def try_edge(p: Vec2, edges: Value, index: Int, least: Float, nearest: Int) -> tuple[Float, Int]:
    """The least squared distance and the nearest edge, once one more edge has been tried."""
    _, offset = project_on_edge(p, edges[index])
    square = dot(offset, offset)
    is_nearer = square < least
    return where(is_nearer, square, least), where(is_nearer, index, nearest)


class NestedGrids(NamedTuple):
    """Grids around a box, each with cells twice as large as the last, and reaching twice as far."""

    lo: FloatArray
    hi: FloatArray
    cell: float  # the size of a cell in the finest grid
    levels: int

    @property
    def cell_sizes(self) -> FloatArray:
        return self.cell * 2.0 ** np.arange(self.levels)

    @property
    def origins(self) -> FloatArray:
        return self.lo - GRID_BORDER * self.cell_sizes[:, None]

    @property
    def counts(self) -> FloatArray:
        """Each grid's number of cells along x and y."""
        return np.ceil((self.hi - self.lo) / self.cell_sizes[:, None]) + 2 * GRID_BORDER + 1

    def cell_of(self, p: Vec2) -> Int:
        """The index of p's cell, counted through all grids from the finest.

        A point beyond the coarsest grid is first moved toward the middle, until it lies within.
        """
        middle = (self.lo + self.hi) / 2
        firsts = np.cumsum([0, *self.counts[:-1].prod(axis=1)])
        beyond = max_component(maximum(self.lo - p, p - self.hi)) / (GRID_BORDER * self.cell)
        level = to_int(clamp(ceil(log2(maximum(beyond, 1))), 0, self.levels - 1))
        clamped = middle + (p - middle) / maximum(beyond / 2.0 ** (self.levels - 1), 1)
        grid = Table(np.column_stack([self.origins, self.cell_sizes]))[level]
        sizes = Table(np.column_stack([self.counts, firsts]))[level]
        x, y = clamp(floor((clamped - grid.xy) / grid.z), 0, sizes.xy - 1)
        return to_int(sizes.z + x * sizes.y + y)


class EdgeGrids(Memoizing):
    """`candidates` starts with an offset into itself for each cell of `grids`.

    From there it lists the edges that can be nearest in that cell.
    """

    def __init__(self, grids: NestedGrids, candidates: NDArray[np.int32]) -> None:
        self.grids, self.candidates = grids, candidates

    def _table(self) -> Value:
        return Table(self.candidates)

    def nearest(self, p: Vec2, edges: Value) -> tuple[Int, Vec2]:
        """The index of the nearest edge, and p in its frame."""
        candidates, cell = self.derived(EdgeGrids._table), self.grids.cell_of(p)
        first, count = candidates[cell], candidates[cell + 1] - candidates[cell]
        return _nearest_of(p, edges, count, lambda i: candidates[first + i]), p


class EveryEdge:
    """It needs no table, and is as quick as any search if the edges are few."""

    def nearest(self, p: Vec2, edges: Value) -> tuple[Int, Vec2]:
        return _nearest_of(p, edges, to_int(edges.node.type.rows), lambda i: i), p


def _nearest_of(p: Vec2, edges: Value, count: Int, index: Callable[[Int], Int]) -> Int:
    def try_candidate(i: Int, least: Float, nearest: Int) -> tuple[Float, Int]:
        return try_edge(p, edges, index(i), least, nearest)

    return loop(count, try_candidate, float("inf"), to_int(0))[1]


class EdgeTree(Memoizing):
    """A BVH whose leaves are runs of consecutive edges, each moved by an offset.

    The nodes lie in depth-first order. `boxes` holds their two corners. `links` holds the first
    node past each one's subtree, and then a leaf's first edge, its number of edges and its row of
    `offsets`. An inner node has no edges.
    """

    def __init__(self, boxes: FloatArray, links: NDArray[np.int32], offsets: FloatArray) -> None:
        self.boxes, self.links, self.offsets = boxes, links, offsets

    def _tables(self) -> list[Value]:
        tables: list[Value] = [Table(self.boxes), Table(self.links), Table(self.offsets)]
        tables[0].node.input.is_heavy = True  # it takes native code to search in good time
        return tables

    def nearest(self, p: Vec2, edges: Value) -> tuple[Int, Vec2]:
        """The index of the nearest edge, and p in its frame."""
        boxes, links, offsets = self.derived(EdgeTree._tables)
        end = len(self.links)

        def square_to(node: Int) -> Float:
            gap = maximum(maximum(boxes[node].xy - p, p - boxes[node].zw), 0)
            return dot(gap, gap)

        def descend(i: Int, node: Int) -> Int:
            first, second = node + 1, links[node + 1].x
            return where(square_to(second) < square_to(first), second, first)

        def try_run(link: Vec, count: Int, least: Float, nearest: Int, copy: Int) -> list[Any]:
            local = p - offsets[link.w]
            square, nearest = loop(
                count, lambda i, *best: try_edge(local, edges, link.y + i, *best), least, nearest
            )
            return [square, nearest, where(square < least, link.w, copy)]

        def advance(i: Int, node: Int, least: Float, *best: Int) -> list[Any]:
            for _ in range(_STEPS_PER_LEAF):  # unrolled, since llvmpipe rations a loop's passes
                link, is_near = links[node], (node < end) & (square_to(node) < least)
                is_due = is_near & (link.z > 0)
                node = where(is_near, node + to_int(~is_due), link.x)
            count = where(is_due, link.z, 0)
            return [node + to_int(is_due), *try_run(link, count, least, *best)]

        # The first way down finds an edge that is nearly right, which rules out most of the tree.
        leaf = links[loop(_UNTIL_DONE, descend, to_int(0), until=lambda node: links[node].z > 0)]
        guess = try_run(leaf, leaf.z, float("inf"), leaf.y, leaf.w)
        *_, nearest, copy = loop(
            _UNTIL_DONE, advance, to_int(0), *guess, until=lambda node, *_: node == end
        )
        return nearest, p - offsets[copy]
