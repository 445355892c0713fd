"""An octree (in 2D, a quadtree) whose leaves hold simplified tapes.

It has several roots, all centred on the origin. The first runs from -1 to 1. Each further one is
four times as wide as the one before, and serves the shell of space around that.

Formulas read it from one table of integers, which holds in this order:

    the number of the first root's top levels that are flattened into a dense grid
    the address of the full tape
    a word for each root
    a word for each cell of the dense grid
    a word for each node of the tree, with the children of a node side by side
    the tapes, each as its length and then its codes

A word is the address of a tape, or minus the address of a node's children.
"""

from functools import cached_property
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

LEVELS = 20  # few enough that float32 holds the coordinates of the finest cells exactly
ROOTS = 8  # from farther than the last one reaches, float32 can hardly tell parts apart
ROOT_RATIO = 4
_FIRST_GRID_WORD = 2 + ROOTS
_MAX_GRID_BITS = 21  # the dense grid has at most 2**21 cells


class Cells(NamedTuple):
    """An octree's nodes, as parallel arrays. The roots come first."""

    word: Array  # here, addresses count from the starts of the tapes and of these arrays
    center: Array
    half: Array
    level: Array
    digest: Array  # a hash of the instructions that the cell had as a leaf, with their envelopes
    is_loose: Array  # whether one of those may move while the digest stays
    gain: Array  # the priority of splitting it, which is 0 unless it is a leaf

    def take(self, chosen: Any) -> "Cells":
        return Cells(*(each[chosen] for each in self))

    def children(self, parents: Array) -> Array:
        """The indices of these nodes' children, with those of each parent side by side."""
        return (np.arange(2 ** self.center.shape[1]) - self.word[parents, None]).ravel()


class Octree:
    """An immutable octree, so that threads can share one while a finer one is being built.

    The full tape is the first of `tapes`. Cells have been split down to a gain of `min_gain`.
    """

    def __init__(self, cells: Cells, tapes: Array, min_gain: float) -> None:
        self.cells, self.tapes, self.min_gain = cells, tapes, min_gain

    @cached_property
    def table(self) -> Array:
        """All of it, in the layout that `find_tape` reads."""
        words, dim = self.cells.word, self.cells.center.shape[1]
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
        every = np.concatenate([words[:ROOTS], grid.ravel(), words])
        first_word, first_tape = _FIRST_GRID_WORD + grid.size, 2 + len(every)
        placed = np.where(every < 0, every - first_word, every + first_tape)
        return np.concatenate([[levels, first_tape], placed, self.tapes], dtype=np.int32)

    def differences(self, other: "Octree", min_half: float) -> tuple[Array, Array]:
        """The centres and half sizes of the cells in the first root where two octrees may differ.

        Elsewhere in that root they give the same values. It descends no further than `min_half`.
        """
        a, b, found = self.cells, other.cells, []
        ours = theirs = np.zeros(1, int)
        while len(ours):
            differs = (a.digest[ours] != b.digest[theirs]) | a.is_loose[ours]
            descends = (a.word[ours] < 0) & (b.word[theirs] < 0) & (a.half[ours] > min_half)
            found.append(ours[differs & ~descends])
            ours, theirs = (
                a.children(ours[differs & descends]),
                b.children(theirs[differs & descends]),
            )
        chosen = np.concatenate(found)
        return a.center[chosen], a.half[chosen]


def find_tape(table: Value, p: Vec) -> tuple[Int, Int]:
    """The start and length of the tape for a point, where the first root runs from -1 to 1."""
    reach, root, shrink = max_component(abs(p)), to_int(0), 1.0
    for index in range(1, ROOTS):
        is_beyond = reach >= float(ROOT_RATIO ** (index - 1))
        root, shrink = where(is_beyond, index, root), where(is_beyond, ROOT_RATIO**-index, shrink)
    scaled = clamp(p * shrink + 1, 0, 2) * 2 ** (LEVELS - 1)
    cell = clamp(to_int(floor(scaled)), 0, 2**LEVELS - 1)
    levels = where(root == 0, column(table, 0, 0), 0)

    def packed(bits: Int, parts: Any) -> Int:
        index, *rest = parts
        for part in rest:
            index = index << bits | part
        return index

    def descend(i: Int, word: Int) -> Int:
        corner = packed(1, cell >> maximum(LEVELS - 1 - levels - i, 0) & 1)
        return column(table, corner - minimum(word, 0), 0)

    start = where(root == 0, _FIRST_GRID_WORD + packed(levels, cell >> LEVELS - levels), 2 + root)
    word = loop(LEVELS, descend, column(table, start, 0), until=lambda word: word >= 0)
    address = where((reach * shrink < 1) & (word >= 0), word, column(table, 1, 0))
    return address + 1, column(table, address, 0)
