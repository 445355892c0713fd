"""The scalar back end: generates Python source that computes one element on plain numbers.

For a small formula on a single vector, that is faster than the overhead of any call on arrays.
"""

import ctypes
import math
import sys
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

from ..lang.errors import raise_endless_loop
from ..lang.graph import ExprNode
from ..lang.opcodes import CONSTANT, CONVERT, ITEM, LOOP, READ, Op
from ..lang.types import Type
from .program import Program

# Just short of where a double overflows: the argument of `exp`, and the log2 of a power.
LARGEST_EXP, LARGEST_POWER = 709.78, 1023.99

# The Python expression for each operation. Python raises an exception where IEEE arithmetic gives
# an infinity or NaN, and both sides of a `where` are computed, so such cases are tested for first.
_TEMPLATES = {
    Op.ADD: "{0} + {1}",
    Op.SUBTRACT: "{0} - {1}",
    Op.MULTIPLY: "{0} * {1}",
    Op.DIVIDE: "{0} / {1} if {1} else {0} * _math.copysign(_inf, {1})",
    Op.QUOTIENT: "{0} // {1}",
    Op.NEGATE: "-{0}",
    Op.DETACH: "{0}",
    Op.STATIONARY: "{0}",
    Op.MIDPOINT: "{0}",
    Op.ABS: "{0} if {0} > 0 else 0 - {0}",
    Op.MIN: "{0} if {0} < {1} else {1}",
    Op.MAX: "{0} if {0} > {1} else {1}",
    Op.FLOOR: "{0} // 1.0 if -_inf < {0} < _inf else {0}",
    Op.ROUND: "_round({0}, 0)",
    Op.SQRT: "_math.sqrt({0})",
    Op.SIN: "_math.sin({0}) if -_inf < {0} < _inf else _nan",
    Op.COS: "_math.cos({0}) if -_inf < {0} < _inf else _nan",
    Op.EXP: f"_inf if {{0}} > {LARGEST_EXP} else _math.exp({{0}})",
    Op.EXP2: "_inf if {0} >= 1024.0 else 2.0 ** {0}",
    Op.LOG: "_math.log({0}) if {0} > 0.0 else -_inf",
    Op.LOG2: "_log2({0}) if {0} > 0.0 else -_inf",
    Op.POW: (f"{{0}} ** {{1}} if {{0}} > 0.0 and {{1}} * _log2({{0}}) < {LARGEST_POWER} else _inf"),
    Op.ATAN2: "_math.atan2({0}, {1})",
    Op.LESS: "{0} < {1}",
    Op.LESS_EQUAL: "{0} <= {1}",
    Op.GREATER: "{0} > {1}",
    Op.GREATER_EQUAL: "{0} >= {1}",
    Op.EQUAL: "{0} == {1}",
    Op.NOT_EQUAL: "{0} != {1}",
    Op.AND: "{0} & {1}",
    Op.OR: "{0} | {1}",
    Op.XOR: "{0} ^ {1}",
    Op.NOT: "~{0}",
    Op.SHIFT_LEFT: "{0} << {1}",
    Op.SHIFT_RIGHT: "{0} >> {1}",
    Op.SELECT: "{1} if {0} else {2}",
}
# Python's integers are unbounded, so a result that can overflow is wrapped to 32 bits.
_WRAPS = {"uint": "({}) & 0xFFFFFFFF", "int": "((({}) + 0x80000000) & 0xFFFFFFFF) - 0x80000000"}
_CAN_OVERFLOW = {
    Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.NEGATE, Op.ABS, Op.NOT, Op.SHIFT_LEFT, CONVERT,
}  # fmt: skip

log2: Callable[[float], float] = math.log2
if sys.platform == "win32" and sys.version_info < (3, 12):
    # That Python has a log2 of its own, which rounds unlike the C library's in native code.
    log2 = ctypes.PYFUNCTYPE(ctypes.c_double, ctypes.c_double)(("log2", ctypes.CDLL("ucrtbase")))

GLOBALS = {
    "_math": math, "_inf": math.inf, "_nan": math.nan, "_round": round, "_range": range,
    "_float": float, "_int": int, "_bool": bool, "_log2": log2, "_endless": raise_endless_loop,
}  # fmt: skip


def compile_operands(program: Program) -> Callable[..., Any]:
    """A function from the operands to the results. Both are numbers and nested sequences."""
    source = PythonWriter(program)
    names = [f"_operand{index}" for index in range(len(program.operand_types))]
    for name, type in zip(names, program.operand_types, strict=True):
        source.lines.append(f" {source.unpacking(type)} = {name}")
    return source.define(", ".join(names))


class PythonWriter:
    """Accumulates the source of one Python function."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.lines: list[str] = []
        self.fresh = (f"_{number}" for number in count())
        self.arguments: list[str] = []
        self.finals: dict[ExprNode, list[str]] = {}  # the variables of each loop's final state

    def new_argument(self) -> str:
        """A variable name for the next argument of the flat graph."""
        self.arguments.append(next(self.fresh))
        return self.arguments[-1]

    def unpacking(self, type: Type) -> str:
        """An assignment target, such as `(_0, _1)`, that unpacks one operand of `type`."""
        return self.new_argument() if type.rows else _nested(type.shape, self.new_argument)

    def define(self, signature: str) -> Callable[..., Any]:
        """Writes the body after the lines so far, and compiles it."""
        graph = self.program.flat
        names = dict(zip(graph.arguments, self.arguments, strict=True))
        self.write(graph.nodes, names, " ")
        scalars = iter([names[node] for node in graph.results])
        results = [_nested(t.shape, scalars.__next__) for t in self.program.result_types]
        text = "\n".join([f"def run({signature}):", *self.lines, f" return {', '.join(results)},"])
        namespace = dict[str, Any](GLOBALS)
        exec(compile(text, "<sdfkit scalar>", "exec"), namespace)
        function: Callable[..., Any] = namespace.pop("run")
        return function

    def write(self, nodes: Sequence[ExprNode], names: dict[ExprNode, str], indent: str) -> None:
        for node in nodes:
            args = [names.get(arg, "") for arg in node.args]
            if node.op is CONSTANT:
                names[node] = f"({node.numbers[0]!r})".replace("inf", "_inf").replace("nan", "_nan")
            elif node.op is ITEM:
                names[node] = self.finals[node.args[0]][node.index]
            elif node.op is LOOP:
                self.finals[node] = self.loop(node, args, indent)
            else:
                names[node] = next(self.fresh)
                self.lines.append(f"{indent}{names[node]} = {_expression(node, args)}")

    def loop(self, node: ExprNode, args: list[str], indent: str) -> list[str]:
        """Writes a `for` loop, and returns the variables that hold its final state."""
        loop = node.loop
        counter, *state = (next(self.fresh) for _ in (loop.counter, *loop.state))
        trip_count, initial, captures = loop.split_args(args)
        names = dict(zip(loop.graph.arguments, [counter, *state, *captures], strict=True))
        test, body = loop.test_and_update()
        self.lines.append(f"{indent}{', '.join(state)} = {', '.join(initial)}")
        # Python allows only 20 loops within each other, but 100 levels of `if`.
        head = (
            f"if {trip_count} > 0" if loop.is_branch else f"for {counter} in _range({trip_count})"
        )
        self.lines.append(f"{indent}{head}:")
        self.write(test, names, indent + " ")
        if not loop.is_branch:
            self.lines.append(f"{indent} if {names[loop.stop]}: break")
        self.write(body, names, indent + " ")
        following = ", ".join(names[result] for result in loop.next_state)
        self.lines.append(f"{indent} {', '.join(state)} = {following}")
        if loop.is_while:
            self.lines.append(f"{indent}else: _endless({loop.source!r})")
        return state


def _nested(shape: tuple[int, ...], scalar: Callable[[], str]) -> str:
    """The source of nested tuples of this shape, whose items come from calls of `scalar`."""
    return (
        f"({', '.join(_nested(shape[1:], scalar) for _ in range(shape[0]))})" if shape else scalar()
    )


def _expression(node: ExprNode, args: list[str]) -> str:
    kind, source = node.type.kind, node.args[0].type
    if node.op is READ:
        return f"{args[0]}[{args[1]}]" + (f"[{node.column}]" if source.shape else "")
    if node.op is CONVERT:
        truncates = kind in _WRAPS and source.kind == "float"
        template = (
            "_int({0}) if -_inf < {0} < _inf else 0" if truncates else f"_{kind.lstrip('u')}({{0}})"
        )
    else:
        template = "not {0}" if kind == "bool" and node.op is Op.NOT else _TEMPLATES[node.op]
    text = template.format(*args)
    return _WRAPS[kind].format(text) if kind in _WRAPS and node.op in _CAN_OVERFLOW else text
