"""Lowers a graph of scalars to vector instructions: one element of the batch in each lane."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from ...lang.graph import ExprNode
from ...lang.opcodes import CONSTANT, LOOP, WRITE, Op
from ...lang.scalars import is_number
from ...lang.types import Kind
from . import memory
from .ir import Lanes, Writer
from .transcendental import FUNCTIONS

# No multiply is fused with an add, so arithmetic agrees with NumPy's to the last bit.
_INSTRUCTIONS: dict[Op, Callable[..., Lanes]] = {
    Op.ADD: operator.add,
    Op.SUBTRACT: operator.sub,
    Op.MULTIPLY: operator.mul,
    Op.DIVIDE: operator.truediv,
    Op.QUOTIENT: lambda a, b: a.binary("udiv", b),
    Op.NEGATE: operator.neg,
    Op.DETACH: lambda a: a,
    Op.ABS: operator.abs,
    Op.FLOOR: lambda a: a.intrinsic("floor"),
    Op.ROUND: lambda a: a.intrinsic("rint"),
    Op.SQRT: lambda a: a.intrinsic("sqrt"),
    Op.AND: operator.and_,
    Op.OR: lambda a, b: a.binary("or", b),
    Op.XOR: lambda a, b: a.binary("xor", b),
    Op.NOT: operator.invert,
    Op.SHIFT_LEFT: lambda a, b: a.binary("shl", b),
    Op.SELECT: Lanes.select,
    **FUNCTIONS,
}
_LONGEST_RUN = 16
_ORDERS = {Op.LESS: "lt", Op.LESS_EQUAL: "le", Op.GREATER: "gt", Op.GREATER_EQUAL: "ge"}
_ORDER_PREFIXES = {"float": "o", "int": "s", "uint": "u"}


class Lowering:
    """`values` holds the register of each node so far; a table's is its address."""

    def __init__(self, out: Writer, real: str) -> None:
        self.out = out
        self.elements: dict[Kind, str] = {"float": real, "int": "i32", "uint": "i32", "bool": "i1"}
        self.values: dict[ExprNode, Any] = {}
        self.uniform: set[ExprNode] = set()  # the nodes whose lanes are all alike
        self._runs: dict[tuple[Any, ...], list[Lanes]] = {}

    def write(self, nodes: Sequence[ExprNode], active: Lanes) -> None:
        """Emit the nodes.

        Lanes that are not `active` may compute anything, but keep no loop going.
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
            self.values[node] = self._value(node, args)
            if self.uniform.issuperset(node.args):
                self.uniform.add(node)

    def _value(self, node: ExprNode, args: list[Any]) -> Any:
        if node.op in _INSTRUCTIONS:
            return _INSTRUCTIONS[node.op](*args)
        if node.op is CONSTANT:
            return self.out.constant(self.elements[node.type.kind], node.numbers[0])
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

    def _convert(self, value: Lanes, source: Kind, target: Kind) -> Lanes:
        element = self.elements[target]
        if target == "bool":
            return value.compare("une" if source == "float" else "ne", 0)
        if target == "float":
            return value.cast("sitofp" if source == "int" else "uitofp", element)
        if source != "float":
            return value.cast("zext", element)
        # Out of range it is poison, which would defeat the clamp on a table's index.
        whole = value.cast("fptosi" if target == "int" else "fptoui", element)
        return self.out.lanes(element, f"freeze {whole}")

    def _read(self, node: ExprNode, table: str, index: Lanes) -> Lanes:
        element, size = self.elements[node.type.kind], node.args[0].type.size
        if node.args[1] in self.uniform:
            return memory.load_uniform(element, table, index * size + node.column)
        first, count = _run_of(node.column, size, min(self.out.width, _LONGEST_RUN))
        if count == 1:
            return memory.gather(element, table, index * size + node.column)
        key = (table, index.name, first, self.out.block)
        if key not in self._runs:
            self._runs[key] = memory.load_columns(element, table, index * size + first, count)
        return self._runs[key][node.column - first]

    def _branch(self, node: ExprNode, args: list[Any], active: Lanes) -> list[Lanes]:
        """It is skipped unless some lane takes it."""
        out, graph, state = self.out, node.loop.graph, node.loop.state
        before, body, after = out.block, out.fresh(), out.fresh()
        otherwise, taken = args[1 : 1 + len(state)], active & (args[0] > 0)
        out.lines.append(f"br i1 {taken.any()}, label %{body}, label %{after}")
        out.start(body)
        self.write(graph.nodes, taken)
        results = [self.values[result] for result in graph.results[1:]]
        chosen = [taken.select(*pair) for pair in zip(results, otherwise, strict=True)]
        last = out.block
        out.lines.append(f"br label %{after}")
        out.start(after)
        return [
            out.lanes(new.element, f"phi {new.type} [{old.name}, %{before}], [{new.name}, %{last}]")
            for old, new in zip(otherwise, chosen, strict=True)
        ]

    def _loop(self, node: ExprNode, args: list[Any], active: Lanes) -> list[Lanes]:
        """It runs while any lane goes on. Lanes that have stopped keep their state."""
        out, graph = self.out, node.loop.graph
        counter, state = graph.arguments[0], node.loop.state
        before, head, body, after = out.block, out.fresh(), out.fresh(), out.fresh()
        first = [out.constant("i32", 0), active, *args[1 : 1 + len(state)]]
        carried = [Lanes(out, each.element, "%" + out.fresh()) for each in first]
        out.lines.append(f"br label %{head}")
        out.start(head)
        phis = len(out.lines)
        self.values.update(zip((counter, *state), (carried[0], *carried[2:]), strict=True))
        self.uniform.add(counter)
        test, rest = node.loop.halves()
        self.write(test, carried[1])
        going = carried[1] & (carried[0] < args[0]) & ~self.values[graph.results[0]]
        out.lines.append(f"br i1 {going.any()}, label %{body}, label %{after}")
        out.start(body)
        self.write(rest, going)
        following = [self.values[result] for result in graph.results[1:]]
        in_step = node.args[0] in self.uniform and is_number(graph.results[0], False)
        if not in_step:
            following = [going.select(*pair) for pair in zip(following, carried[2:], strict=True)]
        following = [carried[0] + 1, going, *following]
        out.lines.append(f"br label %{head}")
        out.lines[phis:phis] = [
            f"{now.name} = phi {now.type} [{start.name}, %{before}], [{next.name}, %{out.block}]"
            for now, start, next in zip(carried, first, following, strict=True)
        ]
        out.start(after)
        return carried[2:]


def _run_of(place: int, size: int, longest: int) -> tuple[int, int]:
    """A row is read in runs whose lengths are powers of two: the start and length of this one."""
    first = 0
    while True:
        count = min(1 << (size - first).bit_length() - 1, longest)
        if place < first + count:
            return first, count
        first += count
