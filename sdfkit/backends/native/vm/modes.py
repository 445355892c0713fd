"""Machines that run a procedure's bytecode on dual numbers or on intervals.

Each case is what `lang/derivative.py` or `lang/interval.py` makes of one operation, so a large
formula needs no transform in Python. They run straight-line code that only reads.
"""

import math
from collections.abc import Sequence
from functools import partial, reduce
from itertools import chain

import numpy as np

from ....lang.derivative import Differentiator, Dual
from ....lang.graph import ExprNode, Graph, variable
from ....lang.interval import FULL_RANGES, Interval, IntervalTransform
from ....lang.opcodes import CONSTANT, CONVERT, READ, SELECT, Op
from ....lang.operations import OPERATIONS
from ....lang.types import BOOL, FLOAT, ScalarKind
from .. import memory
from ..closure import FIRST_INPUT_WORD
from ..ir import IRVector
from ..transcendental import FUNCTIONS
from .instructions import LITERAL, ROW_BYTES, A, Action, B, C, OpcodeSpec
from .machine import MachineWriter

STRAIGHT_LINE_OPS = frozenset({*OPERATIONS, CONSTANT, CONVERT, READ})

_ACTIONS = STRAIGHT_LINE_OPS | {
    *(Action.RETURN, Action.COPY, Action.SQUARE, Action.ARGUMENT, Action.RESULT),
    *(Action.LOAD, Action.LOAD_ROW, Action.GATHER),
}
# The widening of bounds that rounding could cross, in units of the machine epsilon. It is several
# times the error of any function in `transcendental.py`.
_SLACK = 32


class _ModeWriter(MachineWriter):
    def supports(self, spec: OpcodeSpec) -> bool:
        return spec.action in _ACTIONS


class GradientWriter(_ModeWriter):
    """The procedure's one result is followed by its derivative by each argument."""

    @property
    def directions(self) -> int:
        return self.parts - 1

    def exact_parts(self, value: IRVector) -> Sequence[IRVector]:
        return [value, *[self.out.constant(self.lowering.elements["float"], 0)] * self.directions]

    def take_argument(self) -> None:
        value, indices = self.argument(self.column(LITERAL)), self.literals()
        seeds = (
            indices.compare("eq", k).cast("uitofp", value.element) for k in range(self.directions)
        )
        self.store([value, *seeds])

    def give_result(self) -> None:
        value, *tangents = (self.load(A, "float", part) for part in range(self.parts))
        tangents = [each.compare("oeq", each).select(each, 0) for each in tangents]  # 0 for NaN
        for index, part in enumerate([value, *tangents]):
            self.store_at("%results", index, part)

    def operate(self, node: ExprNode) -> None:
        duals = {
            arg: Dual(arg, tuple(variable(FLOAT) for _ in range(self.directions)))
            for arg in node.args
        }
        value, tangents = Differentiator(self.directions).step(
            node, [duals[arg] for arg in node.args]
        )
        arguments = [part for arg, dual in duals.items() for part in (arg, *dual.tangents)]
        self.store(self.evaluate(Graph(arguments, [value, *tangents])))


class _PlanarGradientWriter(GradientWriter):
    parts = 3


class _SpatialGradientWriter(GradientWriter):
    parts = 4


GRADIENT_WRITERS = {2: _PlanarGradientWriter, 3: _SpatialGradientWriter}  # by the argument count


class IntervalWriter(_ModeWriter):
    """The procedure takes a low and a high end for each argument, and gives them for its result.

    Two more arguments come first: a `column` and a `width`. If the closure's first input is not
    null, it is a table of int32 of that width, with a row for each instruction. In the lane's
    column, a min, max or select notes the operand that it takes everywhere in the box: 1 for A, 2
    for B, 3 for C, or else 0.

    These choices hold for the plain machine's rounded values. Rounding keeps order, so arithmetic
    needs no care, and the bounds of other functions are widened. NaN lies in no interval, so a
    register's third part flags a value that may have met an infinity, and that decides no choice.
    """

    parts = 3

    def prepare(self) -> None:
        super().prepare()
        out = self.out
        word = out.emit(f"getelementptr ptr, ptr %closure, i32 {FIRST_INPUT_WORD}")
        self._choices = out.emit(f"load ptr, ptr {word}")
        self._column, self._width = (self.argument(k).cast("fptosi", "i32") for k in "01")

    def exact_parts(self, value: IRVector) -> Sequence[IRVector]:
        return [value, value, self.out.constant("i1", 0)]

    def take_argument(self) -> None:
        indices = self.literals() * 2 + 2
        self._store_bounds(*(self.argument((indices + end).lane(0)) for end in (0, 1)))

    def give_result(self) -> None:
        for end in (0, 1):
            self.store_at("%results", end, self.load(A, "float", end))

    def read_table(self, action: Op | Action, kind: ScalarKind) -> None:
        """A row is known only where its index is."""
        if action is Action.LOAD:
            value = self.read(memory.load_uniform, kind, self.literals())
            self._store_bounds(value, value)
            return
        low, high = self.load(B, "int", 0), self.load(B, "int", 1)
        is_known = low.compare("eq", high) & ~self.load(B, "bool", 2)
        offset = is_known.select(low, 0) * self.load(C, "int") + self.literals()
        value = self.read(memory.gather, kind, offset)
        # Integers may be signed or not, so their unknown bounds are flagged like infinite ones.
        least, most = (is_known.select(value, end) for end in FULL_RANGES[kind])
        self._store_bounds(least, most, ~is_known)

    def _store_bounds(self, low: IRVector, high: IRVector, doubt: IRVector | None = None) -> None:
        doubt = doubt or self.out.constant("i1", 0)
        if low.is_float:
            doubt = doubt.binary("or", ~(high - low < math.inf))
        self.store([low, high, doubt])

    def operate(self, node: ExprNode) -> None:
        rule = _IntervalRule(node, self.precision)
        low, high, doubt, *choice = self.evaluate(rule.graph())
        self._store_bounds(low, high, doubt)
        if choice:
            self._note(*choice)

    def _note(self, choice: IRVector) -> None:
        out, label = self.out, self.out.fresh()
        is_wanted = out.emit(f"icmp ne ptr {self._choices}, null")
        out.lines.append(f"br i1 {is_wanted}, label %{label}, label %next")
        out.start(label)
        here, start = (out.emit(f"ptrtoint ptr {each} to i64") for each in ("%row", "%code"))
        row = out.emit(f"udiv i64 {out.emit(f'sub i64 {here}, {start}')}, {ROW_BYTES}")
        rows = out.splat("i32", out.emit(f"trunc i64 {row} to i32"))
        # Idle lanes repeat an active one, so they need no mask.
        offset = rows * self._width + self._column
        memory.scatter(self._choices, offset, choice, out.constant("i1", 1))


class _IntervalRule:
    """The graph from the parts of an operation's operands to its bounds, doubt and any choice."""

    def __init__(self, node: ExprNode, precision: np.dtype[np.floating]) -> None:
        self.node, self.limits = node, np.finfo(precision)
        self.transform = IntervalTransform()
        self.emit = self.transform.emit
        self.bounds = {arg: Interval(arg, variable(arg.type)) for arg in node.args}
        self.doubts = {arg: variable(BOOL) for arg in node.args}

    def graph(self) -> Graph:
        node, op = self.node, self.node.op
        operands = [self.bounds[arg] for arg in node.args]
        if op in FUNCTIONS:
            operands = [self._widened(each) for each in operands]
        result = self.transform.step(node, operands)
        if op in FUNCTIONS or op is Op.DIVIDE:  # the rule for a quotient uses a rounded inverse
            result = self._widened(result, float(self.limits.tiny))
        if op is Op.DIVIDE:  # a known quotient stays exact, as the index of a cell of noise must
            is_known = self.emit(Op.AND, *(self.emit(Op.EQUAL, *each) for each in operands))
            result = self.transform.select(is_known, Interval(node, node), result)
        if op is SELECT:
            rest = self._select()
        else:
            # These can give finite bounds from a constant that is not finite.
            hides = op in FUNCTIONS or op in (Op.MULTIPLY, Op.DIVIDE)
            doubts = [self._strict_doubt(arg) if hides else self.doubts[arg] for arg in self.doubts]
            rest = [reduce(partial(self.emit, Op.OR), doubts)]
            if op in (Op.MIN, Op.MAX) and node.type == FLOAT:
                rest.append(self._extreme(operands[0], operands[1], rest[0]))
        arguments = chain(*((*self.bounds[arg], self.doubts[arg]) for arg in self.bounds))
        return Graph([*arguments], [*result, *rest])

    def _widened(self, bounds: Interval, margin: float = 0) -> Interval:
        emit, slack = self.emit, _SLACK * float(self.limits.eps)
        low, high = (
            emit(outer, emit(Op.MULTIPLY, end, 1 - slack), emit(Op.MULTIPLY, end, 1 + slack))
            for outer, end in zip((Op.MIN, Op.MAX), bounds, strict=True)
        )
        return Interval(emit(Op.SUBTRACT, low, margin), emit(Op.ADD, high, margin))

    def _strict_doubt(self, arg: ExprNode) -> ExprNode:
        """An operand's flag, which is also set for a constant that is not finite."""
        emit = self.emit
        if arg.type != FLOAT:
            return self.doubts[arg]
        is_finite = emit(Op.LESS, emit(Op.ABS, arg), math.inf)
        return emit(Op.OR, self.doubts[arg], emit(Op.NOT, is_finite))

    def _choice(self, doubt: ExprNode, *options: tuple[ExprNode, int]) -> ExprNode:
        """The operand that goes with a condition which holds, unless there is doubt."""
        emit = self.emit
        choice = neither = emit.constant(0, "int")
        for holds, column in options:
            choice = emit(SELECT, holds, emit.constant(column - A + 1, "int"), choice)
        return emit(SELECT, doubt, neither, choice)

    def _extreme(self, a: Interval, b: Interval, doubt: ExprNode) -> ExprNode:
        """Only a strict order decides, since a tie could change a gradient or the sign of 0."""
        if_less, if_greater = (A, B) if self.node.op is Op.MIN else (B, A)
        is_less, is_greater = self.emit(Op.LESS, a.hi, b.lo), self.emit(Op.LESS, b.hi, a.lo)
        return self._choice(doubt, (is_less, if_less), (is_greater, if_greater))

    def _select(self) -> list[ExprNode]:
        emit, (condition, if_true, if_false) = self.emit, self.node.args
        must, may = self.bounds[condition]
        doubts = [
            self.doubts[condition],
            emit(Op.AND, may, self._strict_doubt(if_true)),
            emit(Op.AND, emit(Op.NOT, must), self._strict_doubt(if_false)),
        ]
        choice = self._choice(doubts[0], (must, B), (emit(Op.NOT, may), C))
        return [reduce(partial(emit, Op.OR), doubts), choice]
