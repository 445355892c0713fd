"""`PrunedFormula`: invokes a formula through a tree of cells, which grows with the work.

A leaf is split once the runs of its bytecode have cost about as much as the split would. Before a
call, its points are taken to fill the shape's region evenly. From then on the runs are counted, so
the tree also follows rays, a zoom, or points far from the shape.
"""

import weakref
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from ...backends.native.closure import Closure, ProcedureTable
from ...backends.native.vm.instructions import ROW_BYTES
from ...backends.native.vm.machine import MachineWriter
from ...backends.native.vm.modes import GRADIENT_WRITERS
from ...backends.program import Array
from ...lang.derivative import with_gradient
from ...lang.hints import Float, Vec
from ...lang.inputs import Input, Settings, fingerprint, params_by_name
from ...lang.opcodes import Op
from ...lang.procedures import invoke
from ...lang.types import DOUBLE, SINGLE
from ...lang.value import raw
from ...support.memo import Latest
from ..box import Box
from .bytecode import ClosureTable, FormulaBytecode
from .cells import FIRST_CHILD, LENGTH, CodeTree
from .lookup import COSTLY_RUNS, OUTSIDE_RUNS, RUNS_PER_CHILD, SHORT_LENGTH, lookup_closure

_POINTS_PER_RUN = 16  # before they are counted: neighbours share a run
# The root's side over the region's, at first and whenever too many points have fallen outside it.
_REACHES = (8, 128, 2048)
_CHECK_SECONDS = 2e-3  # the work between two looks at the counters
# Any split takes a millisecond or so. One that reads fewer rows than this waits for more leaves.
_WORTHWHILE_ROWS, _PATIENCE_SECONDS = 2**16, 0.05
_MAX_BYTES, _MAX_NODES = 2**26, 2**19  # a tree stops growing at either
_IGNORED = np.array([COSTLY_RUNS], np.int32)  # a full counter, since no gradient is ever compiled


class PrunedFormula:
    """`region` gives the box in which the formula will mostly be evaluated."""

    def __init__(self, bytecode: FormulaBytecode, region: Callable[[Settings], Box]) -> None:
        self._bytecode, self._region = bytecode, region
        self.params = tuple(params_by_name(bytecode.program.inputs).values())
        self._latest = {precision: Latest[Refinement]() for precision in (SINGLE, DOUBLE)}
        self._plain = _CellTable(self, MachineWriter)
        self._dual = _CellTable(self, GRADIENT_WRITERS[bytecode.dim])

    def value(self, p: Vec, *, has_gradient: bool) -> Float:
        if not has_gradient:
            return invoke(self._plain.read(), 0, [*p], 1)[0]
        value, *gradient = invoke(self._dual.read(), 0, [*raw(Op.DETACH, p)], 1 + len(p))
        return with_gradient(value, gradient, p)

    def refinement(self, settings: Settings, precision: np.dtype[Any]) -> "Refinement":
        """The cells for these values of the Params."""

        def start() -> Refinement:
            own = {each.name: each.value(settings) for each in self.params}
            whole = _WholeFormula(self._bytecode, own, precision)
            return Refinement(whole, self._region(settings))

        return self._latest[precision].get(fingerprint(self.params, settings), start)


class _CellTable(ProcedureTable):
    def __init__(self, formula: PrunedFormula, mode: type[MachineWriter]) -> None:
        super().__init__("cells")
        self._formula, self._mode = formula, mode

    @property
    def params(self) -> Iterable[Input]:
        return self._formula.params

    def closures(
        self, settings: Settings, precision: np.dtype[Any], elements: int
    ) -> Sequence[Closure]:
        return [self._formula.refinement(settings, precision).closure(self._mode, elements)]


class _WholeFormula:
    """The formula for one precision and one set of Params: as bytecode, and maybe compiled."""

    def __init__(
        self, bytecode: FormulaBytecode, settings: Settings, precision: np.dtype[Any]
    ) -> None:
        self._bytecode, self._settings, self.precision = bytecode, settings, precision
        self.linked = bytecode.linked(settings, precision)
        self.costly = bytecode.costly_runs[precision]

    def compiled(self) -> Closure | None:
        """Starts the compile once enough runs have been costly, and gives its code when ready."""
        if self.costly[0] < COSTLY_RUNS:
            return None
        code = self._bytecode.native_code(self.precision)
        code.start_compiling()
        return code.bind(self._settings) if code.is_compiled else None


class Refinement:
    """The latest tree. Threads that refine it at once only repeat each other's work."""

    def __init__(self, whole: _WholeFormula, region: Box) -> None:
        self._whole, self._region = whole, region
        self._compiled = whole.compiled()
        self._reaches = iter(_REACHES)
        self._expected = 0  # the most points that a call has announced
        self._since_check = self._since_split = 0.0  # in seconds of work
        self._start_over()

    def closure(self, mode: type[MachineWriter], elements: int) -> Closure:
        if elements > 2 * self._expected:
            self._expected = elements
            self._split_in_advance()
        return self.stage.closure(mode)

    def charge(self, spent: float) -> None:
        self._since_check, self._since_split = self._since_check + spent, self._since_split + spent
        if self._since_check < _CHECK_SECONDS:
            return
        self._since_check, stage = 0, self.stage
        if not self._compiled and (compiled := self._whole.compiled()):
            self._compiled = compiled
            stage = self._advance(stage.tree, stage.runs)
        if stage.runs[0] >= OUTSIDE_RUNS and self._start_over():
            return
        leaves = _leaves_to_split(stage.tree, stage.runs)
        rows = stage.tree.nodes[leaves, LENGTH].sum() * stage.tree.child_count
        if rows >= _WORTHWHILE_ROWS or (rows and self._since_split > _PATIENCE_SECONDS):
            self._split(stage, leaves)

    def _start_over(self) -> bool:
        """Takes a wider root, if there is one."""
        if reach := next(self._reaches, 0):
            root = CodeTree.around(self._region, reach, self._whole.linked, self._whole.precision)
            self._advance(root, np.zeros(1, np.int32))
            self._split_in_advance()
        return bool(reach)

    def _split_in_advance(self) -> None:
        region, stage = self._region, self.stage
        while True:
            lo, hi = stage.tree.boxes(stage.tree.corners, stage.tree.sides)
            with np.errstate(all="ignore"):
                overlap = (np.minimum(hi, region.hi) - np.maximum(lo, region.lo)).clip(0)
                shares = np.prod(overlap / (region.hi - region.lo), axis=1)
            leaves = _leaves_to_split(stage.tree, shares * self._expected / _POINTS_PER_RUN)
            if not len(leaves):
                return
            stage = self._split(stage, leaves)

    def _split(self, stage: "_Stage", leaves: Array) -> "_Stage":
        runs = np.pad(stage.runs, (0, len(leaves) * stage.tree.child_count))
        self._since_split = 0
        return self._advance(stage.tree.split(leaves), runs)

    def _advance(self, tree: CodeTree, runs: Array) -> "_Stage":
        self.stage = stage = _Stage(self, tree, runs, self._whole.costly, self._compiled)
        return stage


def _leaves_to_split(tree: CodeTree, runs: Array) -> Array:
    """The leaves that have enough runs, as far as memory lasts, with the longest code first."""
    width = tree.child_count
    [leaves] = np.nonzero(runs >= RUNS_PER_CHILD * width)
    first_child, length = tree.nodes[leaves][:, [FIRST_CHILD, LENGTH]].T
    leaves = leaves[(first_child == 0) & (length > SHORT_LENGTH) & (tree.sides[leaves] > 1)]
    leaves = leaves[np.argsort(-tree.nodes[leaves, LENGTH], kind="stable")]
    most_bytes = tree.nodes[leaves, LENGTH].astype(np.int64) * width * ROW_BYTES
    leaves = leaves[tree.size + np.cumsum(most_bytes) - most_bytes < _MAX_BYTES]
    return leaves[: max(_MAX_NODES - len(tree.nodes), 0) // width]


class _Stage:
    """One tree of a refinement, with its counters. It is the `Provisional` in its closures."""

    def __init__(
        self,
        refinement: Refinement,
        tree: CodeTree,
        runs: Array,
        costly: Array,
        compiled: Closure | None,
    ) -> None:
        self._costly, self._compiled = costly, compiled
        # Weak, so that the cells of Params that have changed are freed at once.
        self._refinement, self.tree, self.runs = weakref.ref(refinement), tree, runs
        self._tables: dict[type[MachineWriter], ClosureTable] = {}

    def closure(self, mode: type[MachineWriter]) -> Closure:
        compiled = self._compiled if mode is MachineWriter else None
        if mode not in self._tables:
            table = ClosureTable(mode, self.tree.scale.dtype, self.tree.addresses)
            if compiled:
                table.rows[0] = compiled.address
            self._tables[mode] = table
        costly = self._costly if mode is MachineWriter else _IGNORED
        closure = lookup_closure(
            self.tree, self._tables[mode], self.runs, costly, is_compiled=bool(compiled)
        )
        return closure.holding(None, [self])

    def charge(self, spent: float, forecast: float) -> bool:
        refinement = self._refinement()
        if refinement:
            refinement.charge(spent)
        return refinement is not None and refinement.stage is not self
