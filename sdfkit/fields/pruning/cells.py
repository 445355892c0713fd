"""`TapeTables`: the tables that a pruned tree's interpreter reads, and the growth of its octree.

When a Param changes few rows, the new tables keep or repair the octree of the last ones.
That changes the work and never a result, since each simplified tape gives the full tape's bits.
"""

from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...lang.inputs import Settings, fingerprint
from ...lang.types import SINGLE
from ...support.pacing import is_in_frame
from ..bounds import TreeBounds
from ..node import Node
from .envelopes import Envelopes
from .octree import Array, Octree
from .refinement import OctreeBuilder, concatenated_ranges, unrefined
from .rows import Column
from .simplify import RECORD_WIDTH

if TYPE_CHECKING:
    from .pruned import PrunedTree

_ROOT_SCALE = 2  # the first root's side over the shape's longest side
_POINTS_PER_CELL = 8  # building a cell costs about as much as it saves this many points
_MIN_CELLS = 64  # fewer do not repay a call of the simplifier
# The limit on cells, for so many instructions. Beyond it, tapes hardly get shorter.
_CELL_LIMITS = {16: 2**16, 256: 2**20, 5000: 2**20, 20_000: 2**22}
# What one frame may add, and the size from which merely copying the octree would show.
_CELLS_PER_FRAME, _MAX_CELLS_IN_FRAMES = 2**13, 2**18
_MIN_CODE_LIMIT, _CODES_PER_CELL = 2**24, 8  # set the limit on the total length of all tapes
_CODES_PER_BATCH = 2**18  # bounds the simplifier's scratch memory
_MIN_CELLS_PER_BATCH = 16  # fills a SIMD vector, however long the tapes are
_ROUNDING = 5e-6  # cells are judged in float32, so places and distances count as this uncertain
_MAX_SURPLUS = 8  # an octree this many times as large as its points repay is not worth copying

# How fast the worth of a cell falls with its distance from the shape. Rays follow an infinite part
# to the horizon. Far cells hold many parts, so any move makes them stale, at a high cost.
_UNBOUNDED_FALLOFF, _STILL_FALLOFF, _MOVING_FALLOFF = 0.5, 0.75, 2.5


class BuiltOctree(NamedTuple):
    """An octree, and what it was built for."""

    octree: Octree
    cube: Array
    envelopes: Envelopes
    params: dict[str, Any]
    repaid_cells: int  # by the points that were evaluated with these numbers


class TapeTables:
    """The packed tape and its octree, for one set of values of the Params."""

    def __init__(self, pruned: "PrunedTree", settings: Settings) -> None:
        self.pruned, self.settings = pruned, settings
        tree, interpreter = pruned.tree_bounds, pruned.interpreter
        rows = pruned.tape.rows_for(tree.numbers(settings))
        self._rows = rows.geometry
        self.geometry = interpreter.pack_geometry(rows.geometry)
        self.material = interpreter.material.pack(rows.material)
        values = fingerprint(tree.params.values(), settings)
        self._params = dict(zip(tree.params, values, strict=True))
        self._limit = int(np.interp(len(self.geometry), [*_CELL_LIMITS], [*_CELL_LIMITS.values()]))
        self._points_evaluated = self._cells_built = 0
        self._falloff = _MOVING_FALLOFF if pruned.snapshot else _STILL_FALLOFF
        self.snapshot: BuiltOctree | None = None  # until enough points have been evaluated

    @cached_property
    def cube(self) -> Array:
        """The octree's first root: its centre, and then the inverse of half its side.

        It follows from the settings alone, since a call may read it and the octree from two
        `TapeTables`. If Params reach only a few rows, it is that of their defaults, and stays put.
        """
        pruned = self.pruned
        if pruned.is_mostly_still:
            return pruned.default_cube
        return cube_around(pruned.tree_bounds, self.settings)

    def octree(self, elements: int) -> Array:
        """The octree's table, for a call that is about to evaluate this many points.

        It is refined in proportion to all the points so far, so a few points never wait for it.
        """
        self._points_evaluated += elements
        repaid = min(self._points_evaluated // _POINTS_PER_CELL, self._limit)
        if repaid < _MIN_CELLS:
            return self._unrefined.table
        own = self.snapshot
        octree, envelopes = (own.octree, own.envelopes) if own else self._first_octree(repaid)
        wanted = min(max(2 * self._cells_built, repaid), self._limit)
        if is_in_frame():
            wanted = min(wanted, self._cells_built + _CELLS_PER_FRAME, _MAX_CELLS_IN_FRAMES)
        if repaid >= wanted > self._cells_built:
            self._cells_built = wanted
            octree = self._builder(octree, envelopes, wanted - len(octree.cells.word)).refined()
        self.snapshot = self.pruned.snapshot = BuiltOctree(
            octree, self.cube, envelopes, self._params, repaid
        )
        return octree.table

    def _first_octree(self, repaid: int) -> tuple[Octree, Envelopes]:
        """The last tables' octree, as it is or repaired, or else the bare roots."""
        last, envelopes = self.pruned.snapshot, None
        if last and np.array_equal(last.cube, self.cube):
            side = 2 / (_ROOT_SCALE * self.cube[-1])
            reshaped = self._reshaped_since(last.params)
            envelopes = last.envelopes.around(self._rows, reshaped, self.pruned.tape.dim, side)
        if last is None or envelopes is None:
            return self._unrefined, Envelopes.tight(self._rows)
        octree = last.octree
        if envelopes is not last.envelopes:
            if len(octree.cells.word) > _MAX_SURPLUS * last.repaid_cells:
                return self._unrefined, envelopes
            # A frame's first call may be a small one, so the budget expects a frame like the last.
            octree = self._builder(octree, envelopes, max(repaid, last.repaid_cells)).repaired()
        self._cells_built = len(octree.cells.word)
        return octree, envelopes

    def _reshaped_since(self, params: dict[str, Any]) -> Array:
        """Marks the rows of each template that has a changed Param in its code."""
        changed = {name for name, value in self._params.items() if value != params[name]}
        opcodes = [
            opcode
            for opcode, template in enumerate(self.pruned.tape.templates)
            if not template.is_shared and changed & template.node.derived(_param_names)
        ]
        return np.isin(self._rows[:, Column.OPCODE], opcodes)

    @cached_property
    def _unrefined(self) -> Octree:
        tape = self.pruned.tape
        return unrefined(np.arange(len(tape.is_first)) * 2 + tape.is_first, tape.dim)

    def _builder(self, octree: Octree, envelopes: Envelopes, budget: int) -> OctreeBuilder:
        rows = self.pruned.interpreter.pack_geometry(envelopes.reference)
        return OctreeBuilder(
            octree,
            partial(self._simplify, rows.astype(SINGLE), envelopes.margins.astype(SINGLE)),
            envelopes,
            budget=max(budget, 0),
            max_codes=max(_CODES_PER_CELL * self._limit, _MIN_CODE_LIMIT),
            falloff=self._falloff if self.pruned.is_bounded else _UNBOUNDED_FALLOFF,
        )

    def _simplify(
        self,
        rows: Array,
        margins: Array,
        center: Array,
        half: Array,
        start: Array,
        count: Array,
        tapes: Array,
    ) -> Any:
        """Runs the simplifier on cells, in batches. See `refinement.Simplify`."""
        middle, radius = self.cube[:-1], 1 / self.cube[-1]
        slack = _ROUNDING * ((abs(center).max(axis=1) + half + 0.1) * radius + abs(middle).max())
        cells = (
            (center * radius + middle).astype(SINGLE),
            (half * radius + slack).astype(SINGLE),
            slack.astype(SINGLE),
            start,
            count,
        )
        ends = np.cumsum(count)
        batch = max(_CODES_PER_BATCH, _MIN_CELLS_PER_BATCH * int(count.max()))
        size = min(ends[-1], batch + count.max())
        records, scratch = np.empty((size, RECORD_WIDTH), SINGLE), np.empty(size, np.int32)
        batch_ends = range(batch, ends[-1], batch)
        cuts = np.unique([0, *np.searchsorted(ends, batch_ends, "right"), len(count)])
        results = []
        for part in map(slice, cuts, cuts[1:]):
            part_ends = np.cumsum(count[part], dtype=np.int32)
            per_cell = *(each[part] for each in cells), part_ends - count[part]
            kept, ranges = self.pruned.simplifier.run(
                [*per_cell, tapes, rows, margins, records, scratch], SINGLE, "native", self.settings
            )
            codes = scratch[concatenated_ranges(part_ends - kept, kept)]
            results.append((kept, codes, ranges * np.float32(1 / radius)))
        return tuple(map(np.concatenate, zip(*results, strict=True)))


def cube_around(tree: TreeBounds, settings: Settings) -> Array:
    """A first root for the finite parts of a tree. See `TapeTables.cube`."""
    box = tree.bounds(settings, finite_parts=True)
    center, side = (box.center, (box.hi - box.lo).max()) if box.is_finite else (0, 0)
    return np.append(center * np.ones(tree.dim), 2 / (_ROOT_SCALE * (side or 4)))


def _param_names(node: Node) -> set[str]:
    return set(TreeBounds(node).params)
