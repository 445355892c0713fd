"""`TapeProcedure`: one quantity of a large boolean, on the fastest tier that is ready.

It starts on the tape machine, at the cost of filling some tables. Once the time spent there would
have paid for it, code for this very tape is written and compiled: unrolled, or an interpreter with
an octree. All tiers give the same bits.
"""

import threading
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from ...backends.native.closure import Closure
from ...lang.inputs import Settings, fingerprint
from ...lang.scope import untraced
from ...support.memo import Latest
from ..bounds import TreeBounds
from ..node import Node
from ..pruning.pruned import PrunedTree
from ..pruning.tape import Tape
from ..quantity import Quantity, floats_of
from . import machine
from .procedures import PointProcedure, TracedProcedure
from .unrolled import UnrolledTape

# What the top tier costs the calling thread: to trace an interpreter, to trace one instruction of
# an unrolled tape, and to give each instruction enough cells that the octree beats the machine.
_INTERPRETER_SECONDS, _UNROLLING_SECONDS, _CELLS_SECONDS = 0.05, 1e-3, 2e-4
# Where calls are few or small, an octree grows with their time instead, up to a number of points.
_SECONDS_PER_POINT, _MAX_POINTS_FOR_TIME = 2e-6, 2**21


class TapeProcedure:
    """With `is_pruned` its top tier has an octree. `sampler_for` samples the leaves."""

    def __init__(
        self, root: Node, quantity: Quantity, sampler_for: machine.SamplerFor, is_pruned: bool
    ) -> None:
        self.tree, self.tape = TreeBounds(root), Tape.of(root)
        self.quantity, self.sampler_for, self.is_pruned = quantity, sampler_for, is_pruned
        self._tiers: dict[np.dtype[Any], _Tiers] = {}

    def closure(self, settings: Settings, precision: np.dtype[Any], elements: int) -> Closure:
        if precision not in self._tiers:
            self._tiers[precision] = _Tiers(self, precision)
        return self._tiers[precision].closure(settings, elements)

    @property
    def top_tier_seconds(self) -> float:
        rows = len(self.tape.is_first)
        if self.is_pruned:
            return _INTERPRETER_SECONDS + rows * _CELLS_SECONDS
        return rows * _UNROLLING_SECONDS

    @cached_property
    def top_tier(self) -> TracedProcedure:
        sampler, root = self.sampler_for(self.quantity), self.tree.root
        if not self.is_pruned:
            return UnrolledTape(self.tape, self.quantity, sampler)
        pruned = PrunedTree.of(root)
        return PointProcedure(
            partial(floats_of, self.quantity, partial(pruned.sample, sampler)),
            root.dim,
            self.quantity.with_pixel,
        )


class _Tiers:
    """The state of a `TapeProcedure` in one precision."""

    _has_climbed = False  # the top tier has been traced, and its compile started
    _is_on_top = False

    def __init__(self, procedure: TapeProcedure, precision: np.dtype[Any]) -> None:
        self._procedure, self._precision = procedure, precision
        self._latest = Latest[Closure]()
        self._spent, self._climbing = 0.0, threading.Lock()
        self._points_owed = self._points_given = 0  # to the octree, which grows with them

    def closure(self, settings: Settings, elements: int) -> Closure:
        procedure = self._procedure
        self._points_owed += elements
        if self._is_on_top and procedure.is_pruned:
            points, self._points_owed = self._points_owed, 0
            self._points_given += points
            closure = procedure.top_tier.closure(settings, self._precision, points)
            is_grown = self._points_given >= _MAX_POINTS_FOR_TIME and not closure.provisional
            return closure if is_grown else self._charging(closure, is_on_top=True)
        key = fingerprint(procedure.tree.params.values(), settings)
        return self._latest.get(key, lambda: self._bind(settings))

    def _charging(self, inner: Closure, *, is_on_top: bool) -> Closure:
        return Closure(inner.words.tolist(), inner, [_Bound(self, inner, is_on_top)])

    def charge(self, bound: "_Bound", spent: float, forecast: float) -> bool:
        """`Provisional.charge`, for a closure that may be older than the present tier."""
        self._spent += spent
        unrefined = _MAX_POINTS_FOR_TIME - self._points_given - self._points_owed
        self._points_owed += max(min(int(spent / _SECONDS_PER_POINT), unrefined), 0)
        try:
            is_stale = bound.inner.charge(spent, forecast)
        except BaseException:  # an alarm stays set
            self._latest = Latest()
            raise
        if not bound.is_on_top and (self._is_on_top or self._climb(forecast)):
            self._is_on_top = is_stale = True
        elif bound.is_on_top and self._procedure.is_pruned:
            is_stale |= self._points_owed > self._points_given or unrefined <= 0
        if is_stale:
            self._latest = Latest()
        return is_stale

    def _climb(self, forecast: float) -> bool:
        """Starts on the top tier once that pays, and says whether its code is ready."""
        procedure = self._procedure
        if self._spent + forecast < procedure.top_tier_seconds and not self._has_climbed:
            return False
        if not self._climbing.acquire(blocking=False):
            return False
        try:
            code, self._has_climbed = procedure.top_tier.code(self._precision), True
            (code.compile if code.repays_waiting(forecast) else code.start_compiling)()
            return code.is_compiled
        finally:
            self._climbing.release()

    @untraced()
    def _bind(self, settings: Settings) -> Closure:
        """The machine or the unrolled code, with the tape's rows for these settings."""
        procedure, precision, is_on_top = self._procedure, self._precision, self._is_on_top
        tree, tape, quantity = procedure.tree, procedure.tape, procedure.quantity
        settings = tree.own(settings)
        rows = tape.rows_for(tree.numbers(settings)) if tree.root.depends_on_params else tape.rows
        inputs = {**settings, **machine.tape_inputs(rows, precision)}
        # The table of procedures holds the machine, which holds the table. So it gets a copy.
        machine_copy = Closure([0] * machine.MAX_WORDS, None)
        table = inputs[machine.PROCEDURES.node.input.name] = [machine_copy]
        for template in tape.templates:
            if is_on_top and template.is_primitive:
                table.append(machine_copy)  # the row is never invoked
            else:
                leaf = template.derived(machine.leaf_procedure, quantity, procedure.sampler_for)
                table.append(leaf.closure(inputs, precision, 0))
        if is_on_top:
            inner = procedure.top_tier.closure(inputs, precision, 0)
        else:
            group = machine.group(tape.dim, quantity).closure(inputs, precision, 0)
            machine_copy.words[: len(group.words)] = group.words
            whole = machine.whole_tape(tape.dim, quantity).closure(inputs, precision, 0)
            inner = whole.holding(group, group.provisional)
        if is_on_top and not inner.provisional:
            return Closure(inner.words.tolist(), inner)
        return self._charging(inner, is_on_top=is_on_top)


@dataclass(eq=False)
class _Bound:
    """What is provisional in one closure of a tape."""

    tiers: _Tiers
    inner: Closure
    is_on_top: bool

    def charge(self, spent: float, forecast: float) -> bool:
        return self.tiers.charge(self, spent, forecast)
