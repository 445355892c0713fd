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

LEVELS = 20  # so that a point's place among the finest cells is a whole number in float32
_SHORT_ENOUGH, _LONG = 2, 24
_NEAR = 0.1  # of half the shape's longest side, which is the unit of intervals here
_GRID_BITS = 21


class _Leaves(NamedTuple):
    node: Array
    center: Array  # within the unit cube about the origin
    half: Array
    gain: Array

    def take(self, chosen: Array) -> "_Leaves":
        return _Leaves(*(each[chosen] for each in self))


def _gain(half: Array, length: Array, ends: Array) -> Array:
    """What a split is worth for its cost. Rays, contacts and meshes all crowd near the surface.

    Far from it, many parts are about equally far, so long lists stay long and only take up room.
    """
    clearance = np.maximum(np.maximum(ends[:, 0], -ends[:, 1]), 0)
    remoteness = clearance / _NEAR * np.maximum(length / _LONG, 1) ** 0.3
    return half**1.5 * np.sqrt(np.minimum(length - _SHORT_ENOUGH, 16)) / (1 + remoteness)


def runs(starts: Array, lengths: Array) -> Array:
    """The indices of all these ranges, one after the other."""
    ends = np.cumsum(lengths, dtype=np.int32)
    return np.arange(ends[-1], dtype=np.int32) + np.repeat(starts + lengths - ends, lengths)


def _compacted(words: Array, lists: Array) -> tuple[Array, Array]:
    """Without the lists of cells that have been split. The whole list stays first."""
    is_leaf = words >= 0
    is_used = np.zeros(len(lists), bool)
    is_used[0] = is_used[words[is_leaf]] = True
    places = np.flatnonzero(is_used).astype(np.int32)
    sizes = lists[places] + 1
    moved = words.copy()
    moved[is_leaf] = (np.cumsum(sizes) - sizes)[np.searchsorted(places, words[is_leaf])]
    return moved, lists[runs(places, sizes)]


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
        root, one = np.zeros(1, np.int32), np.ones(1, np.float32)
        return cls._assembled(root, lists, _Leaves(root, np.zeros((1, dim), np.float32), one, one))

    def refined(self, shorten: Shorten, most_cells: int, most_entries: int) -> "Cells":
        """Splits the cells that gain most first, until a limit is reached."""
        words, lists, leaves, _ = self
        corners = np.array(list(product((-0.5, 0.5), repeat=leaves.center.shape[1])), np.float32)
        while len(leaves.node) and len(words) < most_cells:
            if len(lists) > 1.25 * most_entries:
                words, lists = _compacted(words, lists)
                if len(lists) > most_entries:
                    break
            best = np.flatnonzero(leaves.gain >= leaves.gain.max() / 2)
            lengths = lists[words[leaves.node[best]]]
            # So that the lanes of a vector end together.
            order = np.argsort(-lengths, kind="stable")
            fitting = np.searchsorted(np.cumsum(lengths[order]), most_entries // 2 // len(corners))
            best = best[order[: max(min(fitting, (most_cells - len(words)) // len(corners)), 1)]]
            parents = leaves.take(np.repeat(best, len(corners)))
            places, half = words[parents.node], parents.half / 2
            center = parents.center + np.tile(corners, (len(best), 1)) * parents.half[:, None]
            count, entries, ends = shorten(center, half, places + 1, lists[places], lists)

            is_new = (count < _LONG) | (count < 0.8 * lists[places])  # else the parent's will do
            entries, sizes = entries[np.repeat(is_new, count)], count[is_new]
            offsets = np.cumsum(sizes, dtype=np.int32) - sizes
            places[is_new] = len(lists) + offsets + np.arange(len(sizes), dtype=np.int32)
            node = len(words) + np.arange(len(count), dtype=np.int32)
            words = np.concatenate([words, places])
            lists = np.concatenate([lists, np.insert(entries, offsets, sizes)])
            words[leaves.node[best]] = -node[:: len(corners)]

            is_open = (count > _SHORT_ENOUGH) & (half > 2.0**-LEVELS)
            gain = _gain(half[is_open], count[is_open], ends[is_open])
            added = node[is_open], center[is_open], half[is_open], gain
            leaves = _Leaves(
                *(
                    np.concatenate([np.delete(old, best, 0), new])
                    for old, new in zip(leaves, added, strict=True)
                )
            )
        return self if leaves is self.leaves else self._assembled(*_compacted(words, lists), leaves)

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
        return cls(words, table[first_list:], leaves, table)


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
