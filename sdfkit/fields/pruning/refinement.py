"""Builds octrees: splits cells in order of gain, and repairs them when parts have moved.

Each code has a random key, which changes when its envelope does. The sum of a tape's
keys is its digest, as in Zobrist hashing. Cells with one digest share a tape. A repair simplifies
again from the roots down, and stops at each cell that has kept its digest. All below such a cell
came from the same instructions with the same envelopes, and so still holds.
"""

from collections.abc import Callable
from itertools import product

import numpy as np

from .envelopes import Envelopes
from .octree import LEVELS, ROOT_RATIO, ROOTS, Array, Cells, Octree

# Simplifies tapes for a batch of cells. It takes the cells' centres and half sizes, the starts and
# lengths of their parents' tapes, and `tapes`. It gives the new lengths, codes and intervals.
Simplify = Callable[[Array, Array, Array, Array, Array], tuple[Array, Array, Array]]

_SHORT_TAPE = 2  # instructions; a cell with no more is never split
_LONG_TAPE = 24  # instructions; a longer tape is stored only if it is well below its parent's
_MAX_ANGLE = 1 / 8  # wider outer cells hardly prune, and so are split only on the way to this size
_NEAR = 0.05  # of the first root's half side, which is the unit of intervals here


def _gain(center: Array, half: Array, length: Array, clearance: Array, falloff: float) -> Array:
    """The priority of splitting a cell. Rays, contacts and meshes all crowd near the surface.

    Far from it, many leaves are about equally far, so long tapes stay long and take up room.
    Outside the first root, a cell counts by the angle that it covers, and by its distance to the
    power of `-falloff`.
    """
    distance = np.maximum(abs(center).max(axis=1) + half, 1)
    remoteness = clearance / (_NEAR * distance) * np.maximum(length / _LONG_TAPE, 1) ** 0.3
    saving = np.sqrt(np.clip(length - _SHORT_TAPE, 0, 16))
    outer = (
        np.minimum(half / distance, _MAX_ANGLE) ** 1.5 / np.maximum(length / _LONG_TAPE, 1) ** 0.3
    )
    return (
        np.where(distance > 1, outer, half**1.5) * saving / ((1 + remoteness) * distance**falloff)
    )


def _is_covered(center: Array, half: Array, level: Array) -> Array:
    """Whether a cell of an outer root is a corner of the root before, which serves it instead."""
    at_origin = (abs(center) == half[:, None]).all(axis=1)
    return at_origin & (2.0**level == 2 * ROOT_RATIO) & (half * 2 * ROOT_RATIO > 1)


def concatenated_ranges(starts: Array, lengths: Array) -> Array:
    """The indices from each start for its length, one range after the other."""
    ends = np.cumsum(lengths, dtype=np.int32)
    return np.arange(lengths.sum(), dtype=np.int32) + np.repeat(starts + lengths - ends, lengths)


def unrefined(codes: Array, dim: int) -> Octree:
    """The roots alone, with the full tape. A builder gives them digests and gains."""
    zeros, center = np.zeros(ROOTS, np.int32), np.zeros((ROOTS, dim), np.float32)
    half = np.float32(ROOT_RATIO) ** np.arange(ROOTS, dtype=np.float32)
    level, digest = zeros.astype(np.int8), zeros.astype(np.uint64)
    cells = Cells(zeros, center, half, level, digest, zeros > 0, half * 0)
    return Octree(cells, np.concatenate([[len(codes)], codes], dtype=np.int32), np.inf)


class OctreeBuilder:
    """A working copy of an octree. It simplifies about `budget` cells at most.

    The larger `falloff` is, the fewer of them lie outside the first root.
    """

    def __init__(
        self,
        octree: Octree,
        simplify: Simplify,
        envelopes: Envelopes,
        *,
        budget: int,
        max_codes: int,
        falloff: float,
    ) -> None:
        self._simplify, self._budget = simplify, budget
        self._keys, self._is_loose = envelopes.keys.ravel(), envelopes.is_loose.repeat(2)
        self._max_codes, self._falloff, self._min_gain = max_codes, falloff, octree.min_gain
        dim = octree.cells.center.shape[1]
        self._corners = np.array(list(product((-0.5, 0.5), repeat=dim)), np.float32)
        self._tapes, self._length = octree.tapes, len(octree.tapes)  # copied when it first grows
        self._count = len(octree.cells.word)
        room = self._count + budget + len(self._corners)
        self._cells = Cells(*(_with_room(each, room) for each in octree.cells))
        full_tape = octree.tapes[1 : 1 + octree.tapes[0]]
        self._roots = roots = unrefined(full_tape, dim).cells
        roots.digest[:], roots.is_loose[:] = self._keys[full_tape].sum(), self._is_loose.any()
        roots.gain[:] = _gain(roots.center, roots.half, octree.tapes[:1], np.zeros(ROOTS), falloff)
        unsplit = np.flatnonzero(octree.cells.word[:ROOTS] == 0)
        self._put(unsplit, roots.take(unsplit))

    def repaired(self) -> Octree:
        """The octree, brought up to date with the keys, and split as finely as before."""
        cells, dropped = self._cells, [np.zeros(0, int)]
        stale = np.flatnonzero(cells.digest[:ROOTS] != self._roots.digest)
        fresh = self._roots.take(stale)
        while len(stale):
            is_split = cells.word[stale] < 0
            # The margin keeps a cell whose gain wavers from being merged and split by turns.
            stays_split = is_split & (fresh.gain >= self._min_gain / 2)
            stays_split &= np.cumsum(stays_split) * len(self._corners) <= self._budget
            dropped.append(cells.children(stale[is_split & ~stays_split]))
            parents = fresh.take(stays_split)
            fresh.word[stays_split], fresh.gain[stays_split] = cells.word[stale[stays_split]], 0
            self._put(stale, fresh)
            if not stays_split.any():
                break
            stale, fresh = cells.children(stale[stays_split]), self._children_of(parents)
            changed = fresh.digest != cells.digest[stale]
            stale, fresh = stale[changed], fresh.take(changed)
        self._remove(np.concatenate(dropped))
        return self.refined(self._min_gain)

    def refined(self, min_gain: float = 0) -> Octree:
        """The octree, with cells split in order of gain down to `min_gain`, or up to a limit."""
        fan = len(self._corners)
        while self._budget > 0:
            if self._length > 1.25 * self._max_codes:
                self._drop_unused_tapes()
                if self._length > self._max_codes:
                    break
            cells = self._cells.take(slice(self._count))
            top = cells.gain.max()
            if top == 0 or top < min_gain:
                break
            best = np.flatnonzero(cells.gain >= max(top / 2, min_gain))
            lengths = self._tapes[cells.word[best]]
            # Sorted by length, so that the lanes of a SIMD vector finish together. Long tapes
            # save the most, unless room is running out. A child keeps about half of its parent's.
            lacks_room = self._length + lengths.sum() * fan // 2 > self._max_codes
            order = np.argsort(lengths if lacks_room else -lengths, kind="stable")
            fitting = np.searchsorted(np.cumsum(lengths[order]), self._max_codes // 2 // fan)
            best = best[order[: max(min(fitting, self._budget // fan), 1)]]
            added = slice(self._count, self._count + len(best) * fan)
            self._put(added, self._children_of(cells.take(best)))
            cells.word[best], cells.gain[best] = -self._count - fan * np.arange(len(best)), 0
            self._count, self._min_gain = added.stop, min(self._min_gain, float(top))
        self._drop_unused_tapes()
        return Octree(self._cells.take(slice(self._count)), self._tapes, self._min_gain)

    def _put(self, at: Array | slice, new: Cells) -> None:
        for ours, theirs in zip(self._cells, new, strict=True):
            ours[at] = theirs

    def _children_of(self, leaves: Cells) -> Cells:
        """The children of these leaves, whose tapes it simplifies and stores."""
        word, center, half, level, digest, is_loose, _ = (
            np.repeat(each, len(self._corners), axis=0) for each in leaves
        )
        center += np.tile(self._corners, (len(leaves.word), 1)) * half[:, None]
        half, level, before = half / 2, level + 1, self._tapes[word]
        count, codes, intervals = self._simplify(center, half, word + 1, before, self._tapes)
        self._budget -= len(word)

        # A cell whose long tape has hardly shrunk shares its parent's.
        is_new = count < np.where(count < _LONG_TAPE, before, 0.8 * before)
        starts = np.cumsum(count, dtype=np.int32) - count
        digest[is_new] = np.add.reduceat(self._keys[codes], starts)[is_new]
        if is_loose.any():
            is_loose[is_new] = np.logical_or.reduceat(self._is_loose[codes], starts)[is_new]
        _, distinct, which = np.unique(digest[is_new], return_index=True, return_inverse=True)
        starts, sizes = starts[is_new][distinct], count[is_new][distinct]
        word[is_new] = self._store(codes[concatenated_ranges(starts, sizes)], sizes)[which]

        clearance = np.maximum(np.maximum(intervals[:, 0], -intervals[:, 1]), 0)
        gain = _gain(center, half, count, clearance, self._falloff)
        can_split = (level < LEVELS) & ~_is_covered(center, half, level) & (gain > 0)
        return Cells(word, center, half, level, digest, is_loose, np.where(can_split, gain, 0))

    def _store(self, codes: Array, sizes: Array) -> Array:
        """Appends tapes of these sizes, and gives their addresses."""
        offsets = np.cumsum(sizes, dtype=np.int32) - sizes
        start, self._length = self._length, self._length + len(codes) + len(sizes)
        if self._length > len(self._tapes):
            self._tapes = _with_room(self._tapes[:start], self._length * 3 // 2)
        if len(sizes):
            self._tapes[start : self._length] = np.insert(codes, offsets, sizes)
        return start + offsets + np.arange(len(sizes), dtype=np.int32)

    def _remove(self, nodes: Array) -> None:
        """Removes these nodes, which have lost their parents, and all below them."""
        if not len(nodes):
            return
        cells, stays = self._cells, np.ones(self._count, bool)
        while len(nodes):
            stays[nodes] = False
            nodes = cells.children(nodes[cells.word[nodes] < 0])
        kept = np.flatnonzero(stays)
        for each in cells:
            each[: len(kept)] = each.take(kept, axis=0)
        self._count, words = len(kept), cells.word[: len(kept)]
        words[words < 0] = 1 - np.cumsum(stays, dtype=np.int32)[-words[words < 0]]

    def _drop_unused_tapes(self) -> None:
        """Drops the tapes that no leaf points to. The full tape stays first."""
        words = self._cells.word[: self._count]
        moved = np.zeros(self._length, np.int32)
        moved[0] = moved[np.maximum(words, 0)] = 1
        addresses = np.flatnonzero(moved).astype(np.int32)
        sizes = self._tapes[addresses] + 1
        moved[addresses] = np.cumsum(sizes) - sizes
        words[:] = np.where(words < 0, words, moved.take(words, mode="clip"))
        self._tapes = self._tapes[concatenated_ranges(addresses, sizes)]
        self._length = len(self._tapes)


def _with_room(array: Array, length: int) -> Array:
    """A copy of an array, with unset rows after it."""
    roomy = np.empty((length, *array.shape[1:]), array.dtype)
    roomy[: len(array)] = array
    return roomy
