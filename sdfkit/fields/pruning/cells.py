"""An octree of cells, each with the list of entries that matter in it.

All of it lies in one table of integers:

    the number of levels that are laid out as a full grid, and the place of the whole list
    a word for each cell of that grid
    a word for each node of the tree, with the children of a node side by side
    the lists, each after its length

A word is the place of a list's length, or minus the place of a node's children.
"""

from collections.abc import Callable
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...lang.control import loop
from ...lang.hints import Int, Vec
from ...lang.tables import column
from ...lang.value import Value
from ...math.elementary import clamp, floor, maximum, minimum, to_int, where
from ...math.vectors import max_component

Array = NDArray[Any]

# From (centres, half sizes, starts, counts, lists) to the kept counts, their entries, and
# intervals.
Shorten = Callable[[Array, Array, Array, Array, Array], tuple[Array, Array, Array]]

LEVELS = 16  # so that a point's place among the finest cells is a whole number in float32
_SHORT_ENOUGH = 2
_GRID_BITS = 21


class _Leaves(NamedTuple):
    node: Array
    center: Array  # within the unit cube about the origin
    half: Array
    start: Array
    length: Array
    clearance: Array  # how far the field stays from 0, in the cube's units

    def take(self, chosen: Array) -> "_Leaves":
        return _Leaves(*(each[chosen] for each in self))


class Cells(NamedTuple):
    """Immutable, so that threads can share one while another is being refined."""

    words: Array  # places here count from the start of `lists` and of `words`
    lists: Array
    leaves: _Leaves  # those that could still gain by a split
    table: Array

    @classmethod
    def whole(cls, entries: Array, dim: int) -> "Cells":
        """One cell with every entry. Its list also serves all points outside the cube."""
        lists = np.concatenate([[len(entries)], entries]).astype(np.int32)
        one = np.ones(1, np.int32)
        leaves = _Leaves(
            one - 1,
            np.zeros((1, dim), np.float32),
            one * np.float32(1),
            one,
            one * len(entries),
            one * 0.0,
        )
        return cls._assembled(one - 1, lists, leaves)

    def refined(self, shorten: Shorten, most_cells: int, most_entries: int) -> "Cells":
        """Splits the cells that gain most first: large ones near the surface, with long lists."""
        words, lists, leaves, _ = self
        corners = np.array(list(product((-0.5, 0.5), repeat=leaves.center.shape[1])), np.float32)
        while len(leaves.node):
            gain = (leaves.length - _SHORT_ENOUGH) ** 0.5 * leaves.half * _weight(leaves)
            best = np.flatnonzero(gain >= gain.max() / 2)
            best = best[
                np.argsort(-leaves.length[best], kind="stable")
            ]  # so that lanes end together
            room = (most_entries - len(lists)) // len(corners) * 3  # about a third of a list stays
            best = best[
                : min(
                    (most_cells - len(words)) // len(corners),
                    np.searchsorted(np.cumsum(leaves.length[best]), room),
                )
            ]
            if most_cells <= len(words) or not len(best):
                break
            parents = leaves.take(np.repeat(best, len(corners)))
            half = parents.half / 2
            center = parents.center + np.tile(corners, (len(best), 1)) * parents.half[:, None]
            count, entries, ends = shorten(center, half, parents.start, parents.length, lists)
            offsets = np.cumsum(count) - count
            start = (len(lists) + offsets + np.arange(len(count)) + 1).astype(np.int32)
            node = len(words) + np.arange(len(count), dtype=np.int32)
            words = np.concatenate([words, start - 1])
            words[leaves.node[best]] = -node[:: len(corners)]
            lists = np.concatenate([lists, np.insert(entries, offsets, count)])
            children = _Leaves(
                node, center, half, start, count, np.maximum(ends[:, 0], -ends[:, 1])
            )
            rest = np.ones(len(leaves.node), bool)
            rest[best] = False
            open = children.take((count > _SHORT_ENOUGH) & (half > 2.0**-LEVELS))
            leaves = _Leaves(*map(np.concatenate, zip(leaves.take(rest), open, strict=True)))
        return self if words is self.words else self._assembled(words, lists, leaves)

    @classmethod
    def _assembled(cls, words: Array, lists: Array, leaves: _Leaves) -> "Cells":
        dim = leaves.center.shape[1]
        levels = min((2 * len(words)).bit_length() - 1, _GRID_BITS) // dim
        grid = words[:1].reshape((1,) * dim)
        for _ in range(levels):
            finer = np.empty(np.multiply(grid.shape, 2), np.int32)
            for index, corner in enumerate(product((0, 1), repeat=dim)):
                children = words.take(index - grid, mode="clip")
                finer[tuple(slice(side, None, 2) for side in corner)] = np.where(
                    grid < 0, children, grid
                )
            grid = finer
        every = np.concatenate([grid.ravel(), words])
        first_word, first_list = 2 + grid.size, 2 + len(every)
        placed = np.where(every < 0, every - first_word, every + first_list)
        table = np.concatenate([[levels, first_list], placed, lists], dtype=np.int32)
        return cls(words, lists, leaves, table)


def _weight(leaves: _Leaves) -> Array:
    """Rays, contacts and meshes all crowd near the surface."""
    return np.where(leaves.clearance > 0, 0.5, 1) / (1 + (4 * np.maximum(leaves.clearance, 0)) ** 2)


def find_list(table: Value, p: Vec) -> tuple[Int, Int]:
    """The start and the length of the list for a point, given in the cube's units."""
    levels = column(table, 0, 0)
    cell = clamp(to_int(floor(clamp(p + 1, 0, 2) * 2 ** (LEVELS - 1))), 0, 2**LEVELS - 1)

    def packed(bits: Int, parts: Any) -> Int:
        index, *rest = parts
        for part in rest:
            index = index << bits | part
        return index

    def descend(i: Int, word: Int) -> Int:
        corner = packed(1, cell >> maximum(LEVELS - 1 - levels - i, 0) & 1)
        return column(table, corner - minimum(word, 0), 0)

    coarse = column(table, 2 + packed(levels, cell >> LEVELS - levels), 0)
    word = loop(LEVELS, descend, coarse, until=lambda word: word >= 0)
    place = where((max_component(abs(p)) < 1) & (word >= 0), word, column(table, 1, 0))
    return place + 1, column(table, place, 0)
