"""`TapeTables`: the tables that a pruned tree's interpreter reads, and the growth of its octree."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ...lang.inputs import Settings
from ...lang.types import SINGLE
from .octree import Array, Octree, concatenated_ranges
from .rows import UNUSED, Column

if TYPE_CHECKING:
    from .pruned import PrunedTree

# The root cell's side over the shape's longest side, by dimension. Outside it the full tape runs.
_ROOT_SCALE = {2: 8, 3: 2}
_UNBOUNDED_ROOT_SCALE = 1024  # rays follow an infinite part to the horizon
_POINTS_PER_CELL = 4  # building a cell costs about as much as it saves this many points
_CELL_LIMIT_RANGE = (2**21, 2**22)  # the limit on cells, for few leaves and for many
_CELLS_PER_LEAF = 200  # sets the limit within that range
_CODES_PER_CELL = 8  # sets the limit on the total length of all tapes
_CODES_PER_BATCH = 2**19  # bounds the simplifier's scratch memory
_ROUNDING = 1e-5  # cells are judged in float32, so they count as this much larger


class TapeTables:
    """The packed tape and its octree, for one set of values of the Params."""

    def __init__(self, pruned: "PrunedTree", settings: Settings) -> None:
        self.pruned, self.settings = pruned, settings
        tree, interpreter = pruned.tree_bounds, pruned.interpreter
        tape = pruned.tape.rows_for(tree.numbers(settings))
        self.geometry = interpreter.geometry.pack(tape.geometry)
        self.material = interpreter.material.pack(tape.material)
        self._octree = Octree.unrefined(np.arange(len(tape.is_first)) * 2 + tape.is_first, tree.dim)
        widths = tape.geometry[:, Column.K]
        self._max_k = np.array(widths[widths != UNUSED].max(initial=0))
        self._points_evaluated = self._cells_built = 0

    @cached_property
    def _root_scale(self) -> float:
        box = self.pruned.tree_bounds.bounds(self.settings)
        return _ROOT_SCALE[len(box.lo)] if box.is_finite or box.is_empty else _UNBOUNDED_ROOT_SCALE

    @cached_property
    def cube(self) -> Array:
        """The octree's root cell: its centre, and then the inverse of half its side."""
        box = self.pruned.tree_bounds.bounds(self.settings, finite_parts=True)
        center, side = (box.center, (box.hi - box.lo).max()) if box.is_finite else (0, 0)
        return np.append(
            center * np.ones(self.pruned.tree_bounds.dim),
            2 / (self._root_scale * (side or 4)),
        )

    def octree(self, elements: int) -> Array:
        """The octree's table, for a call that is about to evaluate this many points.

        It is refined in proportion to all the points so far, so a few points never wait for it.
        """
        self._points_evaluated += elements
        limit = int(np.clip(_CELLS_PER_LEAF * len(self.geometry), *_CELL_LIMIT_RANGE))
        wanted = min(self._points_evaluated // _POINTS_PER_CELL, limit)
        if wanted >= 64 and (
            wanted >= 2 * self._cells_built or wanted == limit > self._cells_built
        ):
            self._cells_built = wanted
            self._octree = self._octree.refined(self._simplify, wanted, _CODES_PER_CELL * limit)
        return self._octree.table

    def _simplify(
        self, center: Array, half: Array, start: Array, count: Array, tapes: Array
    ) -> Any:
        """Runs the simplifier on cells, in batches. See `octree.Simplify`."""
        middle, radius = self.cube[:-1], 1 / self.cube[-1]
        slack = _ROUNDING * (abs(center).max(axis=1) * radius + abs(middle).max() + radius * 0.05)
        cells = (
            (center * radius + middle).astype(SINGLE),
            (half * radius + slack).astype(SINGLE),
            start,
            count,
        )
        rows, ends = self.geometry.astype(SINGLE), np.cumsum(count)
        size = min(ends[-1], _CODES_PER_BATCH + count.max())
        intervals, scratch = np.empty((size, 4), SINGLE), np.empty(size, np.int32)
        batch_ends = range(_CODES_PER_BATCH, ends[-1], _CODES_PER_BATCH)
        cuts = np.unique([0, *np.searchsorted(ends, batch_ends, "right"), len(count)])
        results = []
        for part in map(slice, cuts, cuts[1:]):
            part_ends = np.cumsum(count[part], dtype=np.int32)
            operands = [
                *(each[part] for each in cells),
                part_ends - count[part],
                self._max_k,
                tapes,
                rows,
                intervals,
                scratch,
            ]
            kept, ranges = self.pruned.simplifier.run(operands, SINGLE, "native", self.settings)
            codes = scratch[concatenated_ranges(part_ends - kept, kept)]
            results.append((kept, codes, ranges * (self._root_scale / radius)))
        return tuple(map(np.concatenate, zip(*results, strict=True)))
