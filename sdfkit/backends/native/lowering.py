"""Lowers a graph of scalars to vector instructions, with one element of the batch in each lane.

This is the SPMD model of ISPC and of GPUs. Control flow carries a mask of active lanes: a loop or a
branch runs while any lane needs it, and a select keeps the old state in the other lanes.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...jit.llvm import Target
from ...lang.graph import ExprNode, Loop
from ...lang.opcodes import CONSTANT, INVOKE, LOOP, WRITE, Op
from ...lang.scalars import is_number
from ...lang.types import SINGLE, ScalarKind, Type
from . import memory
from .alarm import AlarmWriter
from .invocation import invoke
from .ir import IRVector, IRWriter
from .transcendental import FUNCTIONS

# No multiply is fused with an add, so arithmetic agrees with NumPy's to the last bit.
_INSTRUCTIONS: dict[Op, Callable[..., IRVector]] = {
    Op.ADD: operator.add,
    Op.SUBTRACT: operator.sub,
    Op.MULTIPLY: operator.mul,
    Op.DIVIDE: operator.truediv,
    Op.QUOTIENT: lambda a, b: a.binary("udiv", b),
    Op.NEGATE: operator.neg,
    Op.DETACH: lambda a: a,
    Op.STATIONARY: lambda a: a,
    Op.MIDPOINT: lambda a: a,
    Op.ABS: operator.abs,
    Op.FLOOR: lambda a: a.intrinsic("floor"),
    Op.ROUND: lambda a: a.intrinsic("rint"),
    Op.SQRT: lambda a: a.intrinsic("sqrt"),
    Op.AND: operator.and_,
    Op.OR: lambda a, b: a.binary("or", b),
    Op.XOR: lambda a, b: a.binary("xor", b),
    Op.NOT: operator.invert,
    Op.SHIFT_LEFT: lambda a, b: a.binary("shl", b),
    Op.SELECT: IRVector.select,
    **FUNCTIONS,
}
_REGISTERS = 2  # per value; two independent dependency chains hide the instructions' latency
_LONGEST_RUN = 16  # the most numbers of a table row that one load fetches
_SUBGROUP_OPS = frozenset({Op.LANE, Op.FIRST_LANE, Op.LEAST_LANE})
_ORDERS = {Op.LESS: "lt", Op.LESS_EQUAL: "le", Op.GREATER: "gt", Op.GREATER_EQUAL: "ge"}
_ORDER_PREFIXES = {"float": "o", "int": "s", "uint": "u"}


def lane_count(target: Target, precision: np.dtype[Any]) -> int:
    return _REGISTERS * target.vector_bits // (8 * precision.itemsize)


class Lowering:
    """Emits instructions for nodes.

    `values` maps each node so far to its vector, a table to its address, and a loop to the vectors
    of its final state.
    """

    def __init__(self, target: Target, precision: np.dtype[Any]) -> None:
        self.out = IRWriter(lane_count(target, precision))
        self.elements: dict[ScalarKind, str] = {
            "float": "float" if precision == SINGLE else "double",
            "int": "i32",
            "uint": "i32",
            "bool": "i1",
        }
        self.values: dict[ExprNode, Any] = {}
        self.uniform: set[ExprNode] = set()  # the nodes that have the same value in every lane
        self._consecutive: set[ExprNode] = set()  # integers that rise by 1 from lane to lane
        self._watched: list[Loop] = []
        self._runs: dict[tuple[str, str, int, str], list[IRVector]] = {}

    def load_uniform(self, type: Type, nodes: Sequence[ExprNode], address: str) -> None:
        """Defines the components of an operand that all lanes share, or a table."""
        self.uniform.update(nodes)
        if type.rows:
            self.values[nodes[0]] = address
            return
        for index, node in enumerate(nodes):
            offset = self.out.constant("i32", index)
            self.define(node, memory.load_uniform(self.stored_element(type), address, offset))

    def watch(self, loops: list[Loop], alarm: str) -> None:
        """Has these loops heed and set the alarm at this address."""
        self._watched, self._alarm, self._alarms = loops, alarm, AlarmWriter(self.out)

    def stored_element(self, type: Type) -> str:
        """The type of one component in memory, where a bool takes a byte."""
        return "i8" if type.kind == "bool" else self.elements[type.kind]

    def define(self, node: ExprNode, stored: IRVector) -> None:
        self.values[node] = stored.compare("ne", 0) if stored.element == "i8" else stored

    def write(self, nodes: Sequence[ExprNode], active: IRVector) -> None:
        """Emits the instructions for `nodes`.

        Lanes that are not `active` may compute anything, but they write to no table and keep no
        loop running.
        """
        for node in nodes:
            args = [self.values[arg] for arg in node.args]
            if node.op is LOOP:
                self.values[node] = (self._branch if node.loop.is_branch else self._loop)(
                    node, args, active
                )
                continue
            if node.op is WRITE:
                table, index, condition, self.values[node] = args
                offset = index * node.args[0].type.size + node.column
                memory.scatter(table, offset, args[3], active & condition)
                continue
            if node.op is INVOKE:
                table, row, *floats = args
                is_uniform = node.args[1] in self.uniform
                self.values[node] = invoke(
                    table, row, floats, node.result_count, active, is_uniform=is_uniform
                )
                continue
            self.values[node] = self._value(node, args)
            self._classify(node)

    def _classify(self, node: ExprNode) -> None:
        """Notes how a value varies across the lanes, which decides how tables are read at it."""
        if node.op in _SUBGROUP_OPS:
            (self._consecutive if node.op is Op.LANE else self.uniform).add(node)
        elif self.uniform.issuperset(node.args):
            self.uniform.add(node)
        elif self._consecutive and node.op is Op.ADD:
            args = set(node.args)
            if args & self._consecutive and args & self.uniform:
                self._consecutive.add(node)

    def _value(self, node: ExprNode, args: list[Any]) -> Any:
        if node.op in _INSTRUCTIONS:
            return _INSTRUCTIONS[node.op](*args)
        if node.op is CONSTANT:
            return self.out.constant(self.elements[node.type.kind], node.numbers[0])
        if not args:
            return self.out.lane_indices()
        a, b, kind = args[0], args[-1], node.args[0].type.kind
        match node.op:
            case Op.ITEM:
                return a[node.index]
            case Op.AFTER:
                return a
            case Op.READ:
                return self._read(node, a, b)
            case Op.CONVERT:
                return self._convert(a, kind, node.type.kind)
            case Op.FIRST_LANE:
                return self.out.splat(a.element, a.lane(0))
            case Op.LEAST_LANE:
                return self._least_lane(a, _ORDER_PREFIXES[kind] + "lt")
            case Op.MIN | Op.MAX:
                order = "lt" if node.op is Op.MIN else "gt"
                return a.compare(_ORDER_PREFIXES[kind] + order, b).select(a, b)
            case Op.SHIFT_RIGHT:
                return a.binary("ashr" if kind == "int" else "lshr", b)
            case Op.EQUAL:
                return a.compare("oeq" if kind == "float" else "eq", b)
            case Op.NOT_EQUAL:
                return a.compare("une" if kind == "float" else "ne", b)
        return a.compare(_ORDER_PREFIXES[kind] + _ORDERS[node.op], b)

    def _least_lane(self, value: IRVector, less: str) -> IRVector:
        """A butterfly: each round compares lanes whose indices differ in one bit."""
        out = self.out
        for bit in reversed(range(out.width.bit_length() - 1)):
            order = [lane ^ 1 << bit for lane in range(out.width)]
            name = out.shuffle(value.element, out.width, value.name, "poison", order)
            other = IRVector(out, value.element, name)
            value = value.compare(less, other).select(value, other)
        return out.splat(value.element, value.lane(0))  # the lanes can differ after a NaN

    def _convert(self, value: IRVector, source: ScalarKind, target: ScalarKind) -> IRVector:
        element = self.elements[target]
        if target == "bool":
            return value.compare("une" if source == "float" else "ne", 0)
        if target == "float":
            return value.cast("sitofp" if source == "int" else "uitofp", element)
        if source != "float":
            return value.cast("zext", element)
        # Converting a float that is out of range gives poison, which would defeat the clamp on a
        # table's index. `freeze` turns poison into some ordinary value.
        whole = value.cast("fptosi" if target == "int" else "fptoui", element)
        return self.out.lanes(element, f"freeze {whole}")

    def _read(self, node: ExprNode, table: str, index: IRVector) -> IRVector:
        """Reads one number of a table's row: by one scalar load if all lanes read the same row.

        Otherwise neighbouring columns are loaded together, and kept for later reads in this basic
        block.
        """
        element, size = self.elements[node.type.kind], node.args[0].type.size
        if node.args[1] in self.uniform:
            return memory.load_uniform(element, table, index * size + node.column)
        if node.args[1] in self._consecutive and size == 1:
            return memory.load_consecutive(element, table, index)
        first, count = _run_of(node.column, size, min(self.out.width, _LONGEST_RUN))
        if count == 1:
            return memory.gather(element, table, index * size + node.column)
        key = (table, index.name, first, self.out.block)
        if key not in self._runs:
            self._runs[key] = memory.load_columns(element, table, index * size + first, count)
        return self._runs[key][node.column - first]

    def _branch(self, node: ExprNode, args: list[Any], active: IRVector) -> list[IRVector]:
        """Emits a branch, whose body is skipped unless some lane takes it."""
        out, loop = self.out, node.loop
        before, body, after = out.block, out.fresh(), out.fresh()
        trip_count, otherwise, _ = loop.split_args(args)
        taken = active & (trip_count > 0)
        out.lines.append(f"br i1 {taken.any()}, label %{body}, label %{after}")
        out.start(body)
        self.write(loop.graph.nodes, taken)
        results = [self.values[result] for result in loop.next_state]
        chosen = [taken.select(*pair) for pair in zip(results, otherwise, strict=True)]
        last = out.block
        out.lines.append(f"br label %{after}")
        out.start(after)
        return [
            out.lanes(new.element, f"phi {new.type} [{old.name}, %{before}], [{new.name}, %{last}]")
            for old, new in zip(otherwise, chosen, strict=True)
        ]

    def _loop(self, node: ExprNode, args: list[Any], active: IRVector) -> list[IRVector]:
        """Emits a loop that runs while any lane continues. Stopped lanes keep their state."""
        out, loop = self.out, node.loop
        trip_count, initial, _ = loop.split_args(args)
        active = self._enter(active) if loop in self._watched else active
        before, head, body, after = out.block, out.fresh(), out.fresh(), out.fresh()
        test, update = loop.test_and_update()
        # An update that waited for a long test would lengthen each iteration by that wait. So there
        # a lane stops one step late, and a copy of the state keeps what it was to end with.
        stops_late = bool(loop.source) and len(test) > 2 * len(update)
        first = [out.constant("i32", 0), active, *initial, *(initial if stops_late else ())]
        carried = [IRVector(out, each.element, "%" + out.fresh()) for each in first]
        counter, running, *state = carried[: 2 + len(initial)]
        out.lines.append(f"br label %{head}")
        out.start(head)
        phis = len(out.lines)  # the phi nodes are inserted here once the next values have names
        self.values.update(zip((loop.counter, *loop.state), (counter, *state), strict=True))
        self.uniform.add(loop.counter)
        kept = [
            running.select(*pair) for pair in zip(state, carried[2 + len(state) :], strict=False)
        ]
        is_counted = bool(loop.source) and node.args[0] in self.uniform
        if is_counted:
            self._count(loop, counter.lane(0), trip_count.lane(0), running, after)
        self.write(test, running)
        within = running if is_counted else running & (counter < trip_count)
        continuing = within & ~self.values[loop.stop]
        out.lines.append(f"br i1 {continuing.any()}, label %{body}, label %{after}")
        out.start(body)
        self.write(update, continuing)
        following = [self.values[result] for result in loop.next_state]
        stop_together = node.args[0] in self.uniform and is_number(loop.stop, False)
        if not stop_together:
            moving = running if stops_late else continuing
            following = [moving.select(*pair) for pair in zip(following, state, strict=True)]
        following = [counter + 1, continuing, *following, *kept]
        if loop in self._watched:
            self._poll(loop, after)
        out.close_loop(head, phis, before, zip(carried, first, following, strict=True))
        out.start(after)
        return kept or state

    def _count(self, loop: Loop, counter: str, count: str, running: IRVector, after: str) -> None:
        """Leaves a loop whose count is the same in all lanes, as that of a `while` is."""
        out = self.out
        more, spent = out.fresh(), out.fresh()
        has_more = out.emit(f"icmp slt i32 {counter}, {count}")
        out.lines.append(f"br i1 {has_more}, label %{more}, label %{spent}")
        out.start(spent)
        if loop.is_while:
            self._report(loop, running)
        out.lines.append(f"br label %{after}")
        out.start(more)

    def _enter(self, active: IRVector) -> IRVector:
        return self._alarms.unless_set(self._alarm, active)

    def _poll(self, loop: Loop, leave: str) -> None:
        self._alarms.poll(self._alarm, len(loop.graph.nodes), leave)

    def _report(self, loop: Loop, at_limit: IRVector) -> None:
        self._alarms.report(self._alarm, self._watched.index(loop), at_limit)


def _run_of(column: int, size: int, longest: int) -> tuple[int, int]:
    """The first column and the length of the run that holds `column`, in a row of `size`.

    A row is cut into runs whose lengths are powers of two, up to `longest`, with the long ones
    first.
    """
    first = 0
    while True:
        count = min(1 << (size - first).bit_length() - 1, longest)
        if column < first + count:
            return first, count
        first += count
