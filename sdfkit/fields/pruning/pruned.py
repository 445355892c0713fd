"""`PrunedTree`: a large boolean's interpreter, and the tables that feed it for given Params."""

from collections.abc import Callable
from functools import cached_property, partial, reduce
from typing import Any

import numpy as np

from ...backends.program import Program
from ...backends.runner import Runner
from ...lang.control import branch, loop
from ...lang.hints import Int, Vec
from ...lang.inputs import DerivedInput, Settings
from ...lang.scope import untraced
from ...lang.subgroup import first_lane, subgroup_max, subgroup_min
from ...lang.tables import column, table_type
from ...lang.types import FLOAT, Type, vector
from ...lang.value import Value
from ...math.elementary import to_int, where
from ..bounds import TreeBounds
from ..node import Node, Sample
from ..nodes.booleans import Boolean
from ..nodes.copies import Copies
from ..sampler import Sampler
from .cells import BuiltOctree, TapeTables, cube_around
from .envelopes import MAX_MOVED_SHARE
from .interpreter import Interpreter
from .octree import Array, find_tape
from .operands import Channels, State
from .simplify import simplifier
from .tape import Tape

MANY_PARTS = 64  # at scattered points, a tree with fewer leaves runs faster as plain code
_MAX_TURNS = 3  # an instruction for all lanes costs about a third of one that differs among them


class _TableInput(DerivedInput):
    """A formula's input that takes one table from the `TapeTables` that `tables` computes."""

    is_heavy = True

    def __init__(
        self, name: str, type: Type, tables: DerivedInput, take: Callable[[TapeTables, int], Array]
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
        self.tape = Tape.of(root)
        self.interpreter = interpreter = Interpreter(self.tape)
        self.snapshot: BuiltOctree | None = None  # the newest, for the next tables to start from
        self.tables = DerivedInput(
            "tables", FLOAT, partial(TapeTables, self), self.tree_bounds.params.values()
        )

        def table_input(name: str, type: Type, take: Callable[[TapeTables, int], Array]) -> Value:
            return _TableInput(name, type, self.tables, take).read()

        self._geometry = table_input(
            "parts", table_type(interpreter.geometry.width), lambda t, _: t.geometry
        )
        self._material = table_input(
            "materials", table_type(interpreter.material.width), lambda t, _: t.material
        )
        self._octree = table_input("cells", table_type(1, "int"), TapeTables.octree)
        self._cube = table_input("cube", vector(root.dim + 1), lambda t, _: t.cube)

    @classmethod
    def of(cls, node: Node) -> "PrunedTree":
        return node.derived(cls)

    @cached_property
    def is_mostly_still(self) -> bool:
        """Whether Params reach few enough rows that an octree can be repaired, and not rebuilt."""
        return bool(np.isnan(self.tape.geometry).any(axis=1).mean() <= MAX_MOVED_SHARE)

    @cached_property
    def is_bounded(self) -> bool:
        box = self.tree_bounds.bounds({})
        return box.is_finite or box.is_empty

    @cached_property
    def default_cube(self) -> Array:
        return cube_around(self.tree_bounds, {})

    @cached_property
    def simplifier(self) -> Runner:
        sampler = Sampler(prune=partial(sample_pruned, MANY_PARTS))
        can_move = self.tree_bounds.root.depends_on_params
        return Runner(Program(simplifier(self.interpreter, sampler, can_move=can_move)))

    def sample(self, sampler: Sampler, p: Vec) -> Sample:
        start, count = find_tape(self._octree, (p - self._cube[:-1]) * self._cube[-1])
        channels = Channels.of(sampler, self.tree_bounds.root)

        def run(start: Int, count: Int, *, is_uniform: bool = False) -> State:
            tape = self._octree, self._geometry, start, count
            fetch = partial(self.interpreter.fetch, *tape, is_uniform=is_uniform)
            return self.interpreter.sample(sampler, channels, p, fetch, count, self._material)

        if not sampler.is_native:
            return channels.as_sample(run(start, count), p)
        state = _in_turns_if_few(
            start,
            lambda shared: run(shared, column(self._octree, shared - 1, 0), is_uniform=True),
            partial(run, start, count),
            channels.blank(len(p)),
        )
        return channels.as_sample(state, p)


def _in_turns_if_few(
    start: Int, run_one: Callable[[Int], State], run_all: Callable[[], State], blank: State
) -> State:
    """Runs the lanes' tapes one after another if few of them differ, and else side by side.

    An instruction that all lanes share needs no transposition of their rows, and only one template.
    """

    def following(previous: Int) -> Int:
        return subgroup_min(where(start > previous, start, last))

    first, last = subgroup_min(start), subgroup_max(start)
    are_few = reduce(lambda at, _: following(at), range(_MAX_TURNS - 1), first) == last

    def turn(i: Int, done: Int, shared: Int, *state: Any) -> list[Any]:
        own = run_one(first_lane(shared))
        return [shared, following(shared), *map(partial(where, start == shared), own, state)]

    _, _, *state = loop(
        to_int(are_few) * _MAX_TURNS,
        turn,
        to_int(-1),
        first,
        *blank,
        until=lambda done, *_: done == last,
    )
    return branch(~are_few, lambda: [*run_all(), 0], *state, 0)[:-1]


def sample_pruned(many_parts: int, sampler: Sampler, node: Node, p: Vec) -> Sample | None:
    """A Sampler's `prune`: it takes over at a boolean of at least `many_parts` leaves."""
    is_large = node.parts >= many_parts and isinstance(node, Boolean | Copies)
    return PrunedTree.of(node).sample(sampler, p) if is_large else None
