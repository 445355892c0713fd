"""An octree (in 2D, a quadtree) whose leaves hold simplified tapes.

Formulas read it from one table of integers, which holds in this order:

    the number of top levels that are flattened into a dense grid
    the address of the full tape
    a word for each cell of the dense grid
    a word for each node of the tree, with the children of a node side by side
    the tapes, each as its length and then its codes

A word is the address of a tape, or minus the address of a node's children.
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

# Simplifies tapes for a batch of cells. It takes the cells' centres and half sizes, the starts and
# lengths of their parents' tapes, and `tapes`. It gives the new lengths, codes and intervals.
Simplify = Callable[[Array, Array, Array, Array, Array], tuple[Array, Array, Array]]

LEVELS = 20  # few enough that float32 holds the coordinates of the finest cells exactly
_SHORT_TAPE = 2  # instructions; a cell with no more is never split
_LONG_TAPE = 24  # instructions; a longer tape is stored only if it is well below its parent's
_NEAR = 0.1  # of half the shape's longest side, which is the unit of intervals here
_MAX_GRID_BITS = 21  # the dense grid has at most 2**21 cells


class _Splittable(NamedTuple):
    """The leaves that may still be split, as parallel arrays."""

    node: Array
    center: Array  # in the root cell, which runs from -1 to 1
    half: Array
    gain: Array

    def take(self, chosen: Array) -> "_Splittable":
        return _Splittable(*(each[chosen] for each in self))


def _gain(half: Array, length: Array, intervals: Array) -> Array:
    """The priority of splitting a cell. Rays, contacts and meshes all crowd near the surface.

    Far from it, many leaves are about equally far, so long tapes stay long and only take up room.
    """
    clearance = np.maximum(np.maximum(intervals[:, 0], -intervals[:, 1]), 0)
    remoteness = clearance / _NEAR * np.maximum(length / _LONG_TAPE, 1) ** 0.3
    return half**1.5 * np.sqrt(np.minimum(length - _SHORT_TAPE, 16)) / (1 + remoteness)


def concatenated_ranges(starts: Array, lengths: Array) -> Array:
    """The indices from each start for its length, one range after the other."""
    ends = np.cumsum(lengths, dtype=np.int32)
    return np.arange(ends[-1], dtype=np.int32) + np.repeat(starts + lengths - ends, lengths)


def _compacted(words: Array, tapes: Array) -> tuple[Array, Array]:
    """Drops the tapes that no leaf points to. The full tape stays first."""
    is_leaf = words >= 0
    is_used = np.zeros(len(tapes), bool)
    is_used[0] = is_used[words[is_leaf]] = True
    addresses = np.flatnonzero(is_used).astype(np.int32)
    sizes = tapes[addresses] + 1
    moved = words.copy()
    moved[is_leaf] = (np.cumsum(sizes) - sizes)[np.searchsorted(addresses, words[is_leaf])]
    return moved, tapes[concatenated_ranges(addresses, sizes)]


class Octree(NamedTuple):
    """An immutable octree, so that threads can share one while a finer one is being built."""

    words: Array  # one for each node; these addresses count from the starts of `tapes` and `words`
    tapes: Array
    splittable: _Splittable
    table: Array  # all of it, in the layout that `find_tape` reads

    @classmethod
    def unrefined(cls, codes: Array, dim: int) -> "Octree":
        """One cell with the full tape, which also serves all points outside the root cell."""
        tapes = np.concatenate([[len(codes)], codes]).astype(np.int32)
        root, one = np.zeros(1, np.int32), np.ones(1, np.float32)
        return cls._assembled(
            root, tapes, _Splittable(root, np.zeros((1, dim), np.float32), one, one)
        )

    def refined(self, simplify: Simplify, max_cells: int, max_codes: int) -> "Octree":
        """A finer octree. Cells are split in order of gain, until a limit is reached."""
        words, tapes, splittable, _ = self
        corners = np.array(
            list(product((-0.5, 0.5), repeat=splittable.center.shape[1])), np.float32
        )
        while len(splittable.node) and len(words) < max_cells:
            if len(tapes) > 1.25 * max_codes:
                words, tapes = _compacted(words, tapes)
                if len(tapes) > max_codes:
                    break
            best = np.flatnonzero(splittable.gain >= splittable.gain.max() / 2)
            lengths = tapes[words[splittable.node[best]]]
            # Sorted by length, so that the lanes of a SIMD vector finish together.
            order = np.argsort(-lengths, kind="stable")
            fitting = np.searchsorted(np.cumsum(lengths[order]), max_codes // 2 // len(corners))
            best = best[order[: max(min(fitting, (max_cells - len(words)) // len(corners)), 1)]]
            parents = splittable.take(np.repeat(best, len(corners)))
            addresses, half = words[parents.node], parents.half / 2
            center = parents.center + np.tile(corners, (len(best), 1)) * parents.half[:, None]
            count, codes, intervals = simplify(center, half, addresses + 1, tapes[addresses], tapes)

            # A cell whose long tape has hardly shrunk shares its parent's.
            is_new = (count < _LONG_TAPE) | (count < 0.8 * tapes[addresses])
            codes, sizes = codes[np.repeat(is_new, count)], count[is_new]
            offsets = np.cumsum(sizes, dtype=np.int32) - sizes
            addresses[is_new] = len(tapes) + offsets + np.arange(len(sizes), dtype=np.int32)
            node = len(words) + np.arange(len(count), dtype=np.int32)
            words = np.concatenate([words, addresses])
            tapes = np.concatenate([tapes, np.insert(codes, offsets, sizes)])
            words[splittable.node[best]] = -node[:: len(corners)]

            can_split = (count > _SHORT_TAPE) & (half > 2.0**-LEVELS)
            gain = _gain(half[can_split], count[can_split], intervals[can_split])
            added = node[can_split], center[can_split], half[can_split], gain
            splittable = _Splittable(
                *(
                    np.concatenate([np.delete(old, best, 0), new])
                    for old, new in zip(splittable, added, strict=True)
                )
            )
        return (
            self
            if splittable is self.splittable
            else self._assembled(*_compacted(words, tapes), splittable)
        )

    @classmethod
    def _assembled(cls, words: Array, tapes: Array, splittable: _Splittable) -> "Octree":
        dim = splittable.center.shape[1]
        levels = min((2 * len(words)).bit_length() - 1, _MAX_GRID_BITS) // dim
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
        first_word, first_tape = 2 + grid.size, 2 + len(every)
        placed = np.where(every < 0, every - first_word, every + first_tape)
        table = np.concatenate([[levels, first_tape], placed, tapes], dtype=np.int32)
        return cls(words, table[first_tape:], splittable, table)


def find_tape(table: Value, p: Vec) -> tuple[Int, Int]:
    """The start and length of the tape for a point, where the root cell runs from -1 to 1."""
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
    address = where((max_component(abs(p)) < 1) & (word >= 0), word, column(table, 1, 0))
    return address + 1, column(table, address, 0)
