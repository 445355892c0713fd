"""`Pruned`: a large boolean's machine, and the tables that feed it for given Params."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np

from ...backends.program import Program
from ...backends.runner import Runner
from ...lang.hints import Int, Vec, Vec2
from ...lang.inputs import Derived, Settings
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
from .interpreter import Entry, Machine
from .octree import Array, Cells, find_list, runs
from .simplify import shortener
from .tape import GEOMETRY, UNUSED, Tape

MANY_PARTS = 64  # at scattered points, fewer run faster as straight code

_ROOM = {2: 8, 3: 2}  # the cube over the shape's longest side; outside it every entry is run
_ROOM_FOR_A_FLOOR = 1024  # rays follow an infinite part to the horizon
_ELEMENTS_FOR_A_CELL = 4  # a cell costs about as much to make as it saves this many elements
_MOST_CELLS = (2**21, 2**22)  # for few parts, and for many
_CELLS_FOR_A_PART, _ENTRIES_FOR_A_CELL = 200, 8
_PAIRS_AT_ONCE = 2**19
_ROUNDING = 1e-5  # cells are judged in float32, so they count as this much larger


class _Tables:
    """For one set of Params."""

    def __init__(self, pruned: "Pruned", settings: Settings) -> None:
        self.pruned, self.settings = pruned, settings
        extent, machine = pruned.extent, pruned.machine
        tape = Tape(extent.root, extent.numbers(settings)) if extent.root.is_live else pruned.tape
        self.geometry = machine.geometry.pack(tape.geometry)
        self.material = machine.material.pack(tape.material)
        self._cells = Cells.whole(np.arange(len(tape.is_first)) * 2 + tape.is_first, extent.dim)
        widths = tape.geometry[:, GEOMETRY.index("k")]
        self._widest_k = np.array(widths[widths != UNUSED].max(initial=0))
        self._demand = self._served = 0

    @cached_property
    def _room(self) -> float:
        box = self.pruned.extent.bounds(self.settings)
        return _ROOM[len(box.lo)] if box.is_finite or box.is_empty else _ROOM_FOR_A_FLOOR

    @cached_property
    def cube(self) -> Array:
        """Its centre, and the inverse of half its side."""
        box = self.pruned.extent.bounds(self.settings, finite_parts=True)
        center, side = (box.center, (box.hi - box.lo).max()) if box.is_finite else (0, 0)
        return np.append(
            center * np.ones(self.pruned.extent.dim),
            2 / (self._room * (side or 4)),
        )

    def cells(self, elements: int) -> Array:
        """Refined in step with all the work so far, so that a few points never wait for a tree."""
        self._demand += elements
        limit = int(np.clip(_CELLS_FOR_A_PART * len(self.geometry), *_MOST_CELLS))
        wanted = min(self._demand // _ELEMENTS_FOR_A_CELL, limit)
        if wanted >= 64 and (wanted >= 2 * self._served or wanted == limit > self._served):
            self._served = wanted
            self._cells = self._cells.refined(self._shorten, wanted, _ENTRIES_FOR_A_CELL * limit)
        return self._cells.table

    def _shorten(self, center: Array, half: Array, start: Array, count: Array, lists: Array) -> Any:
        middle, radius = self.cube[:-1], 1 / self.cube[-1]
        slack = _ROUNDING * (abs(center).max(axis=1) * radius + abs(middle).max() + radius * 0.05)
        cells = (
            (center * radius + middle).astype(SINGLE),
            (half * radius + slack).astype(SINGLE),
            start,
            count,
        )
        rows, ends = self.geometry.astype(SINGLE), np.cumsum(count)
        size = min(ends[-1], _PAIRS_AT_ONCE + count.max())
        notes, scratch = np.empty((size, 4), SINGLE), np.empty(size, np.int32)
        cuts = np.unique(
            [
                0,
                *np.searchsorted(ends, range(_PAIRS_AT_ONCE, ends[-1], _PAIRS_AT_ONCE), "right"),
                len(count),
            ]
        )
        results = []
        for part in map(slice, cuts, cuts[1:]):
            after = np.cumsum(count[part], dtype=np.int32)
            operands = [
                *(each[part] for each in cells),
                after - count[part],
                self._widest_k,
                lists,
                rows,
                notes,
                scratch,
            ]
            kept, spans = self.pruned.shortener.run(operands, SINGLE, "native", self.settings)
            results.append((kept, scratch[runs(after - kept, kept)], spans * (self._room / radius)))
        return tuple(map(np.concatenate, zip(*results, strict=True)))


class _Supplied(Derived):
    """One of the tables. They are made together, by another input that no formula reads."""

    is_heavy = True

    def __init__(
        self, name: str, type: Type, tables: Derived, take: Callable[[_Tables, int], Array]
    ) -> None:
        super().__init__(name, type, tables.computed, tables.params)
        self._take = take

    def value(self, settings: Settings, elements: int = 0) -> Array:
        with untraced():
            return self._take(self._compute(settings), elements)  # which has the one cache


class Pruned:
    def __init__(self, root: Node) -> None:
        self.extent = TreeBounds(root)
        with untraced():
            self.tape = Tape(root, _unknown)
        self.machine = machine = Machine(self.tape)
        self.tables = Derived("tables", FLOAT, partial(_Tables, self), self.extent.params.values())

        def supplied(name: str, type: Type, take: Callable[[_Tables, int], Array]) -> Value:
            return _Supplied(name, type, self.tables, take).read()

        self._geometry = supplied(
            "parts", table_type(machine.geometry.width), lambda t, _: t.geometry
        )
        self._material = supplied(
            "materials", table_type(machine.material.width), lambda t, _: t.material
        )
        self._cells = supplied("cells", table_type(1, "int"), _Tables.cells)
        self._unrefined = supplied("entries", table_type(1, "int"), lambda t, _: t.cells(0))
        self._cube = supplied("cube", vector(root.dim + 1), lambda t, _: t.cube)

    @classmethod
    def of(cls, node: Node) -> "Pruned":
        return node.derived(cls)

    @cached_property
    def shortener(self) -> Runner:
        return Runner(
            Program(shortener(self.machine, Sampler(prune=partial(sample_pruned, MANY_PARTS))))
        )

    def sample(self, sampler: Sampler, p: Vec, *, everywhere: bool = False) -> Sample:
        """With `everywhere` it runs every entry, which needs no cells and no bounds."""
        local = (p - self._cube[:-1]) * self._cube[-1]
        entry_at, count = (
            self._whole() if everywhere else self._list(self._cells, *find_list(self._cells, local))
        )
        return self.machine.sample(sampler, self.extent.root, p, entry_at, count, self._material)

    def span(self, sampler: Sampler, center: Vec, half: Vec) -> Vec2:
        return self.machine.span(sampler, center, half, *self._whole())

    def _list(self, words: Value, start: Int, count: Int) -> tuple[Callable[[Int], Entry], Int]:
        return partial(self.machine.entry, words, self._geometry, start, count), count

    def _whole(self) -> tuple[Callable[[Int], Entry], Int]:
        """It asks for no refining, which would need the bounds that it may be helping to find."""
        start = column(self._unrefined, 1, 0) + 1
        return self._list(self._unrefined, start, len(self.tape.is_first))


def _unknown(argument: Any) -> Any:
    if is_fixed(argument):
        return argument
    type = type_of(argument)
    return np.full((type.rows, *type.shape) if type.rows else type.shape, np.nan)


def sample_pruned(many_parts: int, sampler: Sampler, node: Node, p: Vec) -> Sample | None:
    is_large = node.parts >= many_parts and isinstance(node, Boolean | Copies)
    return Pruned.of(node).sample(sampler, p) if is_large else None
