"""`PrunedTree`: a large boolean's interpreter, and the tables that feed it for given Params."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np

from ...backends.program import Program
from ...backends.runner import Runner
from ...lang.hints import Int, Vec, Vec2
from ...lang.inputs import DerivedInput, Settings
from ...lang.scope import untraced
from ...lang.tables import column, table_type
from ...lang.types import FLOAT, SINGLE, Type, vector
from ...lang.value import Value
from ..arguments import is_fixed, type_of
from ..bounds import TreeBounds
from ..node import Node, Sample
from ..nodes.booleans import Boolean
from ..nodes.copies import Copies
from ..sampler import Sampler
from .interpreter import Instruction, Interpreter
from .octree import Array, Octree, concatenated_ranges, find_tape
from .simplify import simplifier
from .tape import UNUSED, Column, Tape

MANY_PARTS = 64  # at scattered points, a tree with fewer leaves runs faster as plain code

# The root cell's side over the shape's longest side, by dimension. Outside it the full tape runs.
_ROOT_SCALE = {2: 8, 3: 2}
_UNBOUNDED_ROOT_SCALE = 1024  # rays follow an infinite part to the horizon
_POINTS_PER_CELL = 4  # building a cell costs about as much as it saves this many points
_CELL_LIMIT_RANGE = (2**21, 2**22)  # the limit on cells, for few leaves and for many
_CELLS_PER_LEAF = 200  # sets the limit within that range
_CODES_PER_CELL = 8  # sets the limit on the total length of all tapes
_CODES_PER_BATCH = 2**19  # bounds the simplifier's scratch memory
_ROUNDING = 1e-5  # cells are judged in float32, so they count as this much larger


class _TapeTables:
    """The packed tape and its octree, for one set of values of the Params."""

    def __init__(self, pruned: "PrunedTree", settings: Settings) -> None:
        self.pruned, self.settings = pruned, settings
        tree, interpreter = pruned.tree_bounds, pruned.interpreter
        tape = (
            Tape(tree.root, tree.numbers(settings)) if tree.root.depends_on_params else pruned.tape
        )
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


class _TableInput(DerivedInput):
    """A formula's input that takes one table from the `_TapeTables` that `tables` computes."""

    is_heavy = True

    def __init__(
        self, name: str, type: Type, tables: DerivedInput, take: Callable[[_TapeTables, int], Array]
    ) -> None:
        super().__init__(name, type, tables.computed, tables.params)
        self._take = take

    def value(self, settings: Settings, elements: int = 0) -> Array:
        with untraced():
            return self._take(self._compute(settings), elements)  # `tables` holds the cache


class PrunedTree:
    """Samples a tree through its tape, at the cost of the leaves that are near the point."""

    def __init__(self, root: Node) -> None:
        self.tree_bounds = TreeBounds(root)
        with untraced():
            self.tape = Tape(root, _nan_unless_fixed)
        self.interpreter = interpreter = Interpreter(self.tape)
        self.tables = DerivedInput(
            "tables", FLOAT, partial(_TapeTables, self), self.tree_bounds.params.values()
        )

        def table_input(name: str, type: Type, take: Callable[[_TapeTables, int], Array]) -> Value:
            return _TableInput(name, type, self.tables, take).read()

        self._geometry = table_input(
            "parts", table_type(interpreter.geometry.width), lambda t, _: t.geometry
        )
        self._material = table_input(
            "materials", table_type(interpreter.material.width), lambda t, _: t.material
        )
        self._octree = table_input("cells", table_type(1, "int"), _TapeTables.octree)
        self._unrefined = table_input("full_tape", table_type(1, "int"), lambda t, _: t.octree(0))
        self._cube = table_input("cube", vector(root.dim + 1), lambda t, _: t.cube)

    @classmethod
    def of(cls, node: Node) -> "PrunedTree":
        return node.derived(cls)

    @cached_property
    def simplifier(self) -> Runner:
        return Runner(
            Program(simplifier(self.interpreter, Sampler(prune=partial(sample_pruned, MANY_PARTS))))
        )

    def sample(self, sampler: Sampler, p: Vec, *, everywhere: bool = False) -> Sample:
        """With `everywhere` it runs the full tape, which needs no octree and no bounds."""
        local = (p - self._cube[:-1]) * self._cube[-1]
        fetch, count = (
            self._full_tape()
            if everywhere
            else self._tape_at(self._octree, *find_tape(self._octree, local))
        )
        return self.interpreter.sample(
            sampler, self.tree_bounds.root, p, fetch, count, self._material
        )

    def interval(self, sampler: Sampler, center: Vec, half: Vec) -> Vec2:
        return self.interpreter.interval(sampler, center, half, *self._full_tape())

    def _tape_at(
        self, codes: Value, start: Int, count: Int
    ) -> tuple[Callable[[Int], Instruction], Int]:
        return partial(self.interpreter.fetch, codes, self._geometry, start, count), count

    def _full_tape(self) -> tuple[Callable[[Int], Instruction], Int]:
        """The unpruned tape. It uses no octree, which needs bounds that may not be known yet."""
        start = column(self._unrefined, 1, 0) + 1
        return self._tape_at(self._unrefined, start, len(self.tape.is_first))


def _nan_unless_fixed(argument: Any) -> Any:
    """An argument's value, or NaNs in its shape if it depends on a Param."""
    if is_fixed(argument):
        return argument
    type = type_of(argument)
    return np.full((type.rows, *type.shape) if type.rows else type.shape, np.nan)


def sample_pruned(many_parts: int, sampler: Sampler, node: Node, p: Vec) -> Sample | None:
    """A Sampler's `prune`: it takes over at a boolean of at least `many_parts` leaves."""
    is_large = node.parts >= many_parts and isinstance(node, Boolean | Copies)
    return PrunedTree.of(node).sample(sampler, p) if is_large else None
