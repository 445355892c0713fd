"""Writes the virtual machine in LLVM IR: a loop around a switch, with a case for each opcode.

The case for an operation is what `Lowering` makes of a graph of that one operation, so the machine
agrees with compiled code to the bit. Its entry points `kernel` and `procedure` are called as
compiled code is, and find the bytecode at the closure's DATA_WORD.

Each call has registers of its own, so the machine is re-entrant. They are on the stack, unless they
need more than `_STACK_BYTES`. Then they are on the heap, and no graph is too large.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ....jit.compilation import compilation
from ....jit.llvm import Target
from ....lang.graph import ExprNode, Graph, variable
from ....lang.opcodes import SELECT, Op
from ....lang.operations import OPERATIONS
from ....lang.types import BOOL, SCALARS, ScalarKind
from .. import memory
from ..alarm import AlarmWriter
from ..closure import DATA_WORD
from ..invocation import call_procedure, slot
from ..ir import IRVector
from ..keys import code_key
from ..lowering import Lowering
from .instructions import (
    IMMEDIATE,
    INSTRUCTIONS,
    LITERAL,
    OPCODE,
    OUT,
    ROW_BYTES,
    A,
    Action,
    B,
    C,
    OpcodeSpec,
)

# Procedures invoke each other about 25 deep at most, which then fits a stack of 512 KiB.
_STACK_BYTES = 2**14
_ALIGNMENT = 64

# Roughly how often these run on floats, where any other opcode runs once.
_FREQUENCIES: dict[Op | Action, int] = {
    **dict.fromkeys((Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.MIN, Op.MAX), 200),
    **dict.fromkeys((Op.ABS, Op.NEGATE, Op.SQRT, Action.SQUARE), 80),
    **dict.fromkeys((SELECT, Action.COPY, Action.ARGUMENT, Action.RESULT, Action.RETURN), 40),
}

_ENTRY_POINTS = """
declare ptr @malloc(i64)
declare void @free(ptr)
declare i64 @llvm.umin.i64(i64, i64)
define void @procedure(ptr %closure, ptr %arguments, ptr %results, i64 %active) nounwind {{
  tail call void @run(ptr %closure, ptr %arguments, ptr %results, i64 %active, i64 0, i64 0)
  ret void
}}
define void @kernel(ptr %closure, ptr %streams, i64 %first, i64 %end) nounwind {{
entry:
  br label %next
next:
  %done = phi i64 [%first, %entry], [%advanced, %next]
  %left = sub i64 %end, %done
  %filled = call i64 @llvm.umin.i64(i64 %left, i64 {width})
  call void @run(ptr %closure, ptr %streams, ptr null, i64 0, i64 %done, i64 %filled)
  %advanced = add i64 %done, {width}
  %more = icmp ult i64 %advanced, %end
  br i1 %more, label %next, label %exit
exit:
  ret void
}}"""
_RUN = "@run(ptr %closure, ptr %arguments, ptr %results, i64 %active, i64 %first, i64 %filled)"

# The blocks around the cases. `%row` is the address of the instruction that is running.
_FRAME = """
  %code.at = getelementptr ptr, ptr %closure, i32 {data_word}
  %code = load ptr, ptr %code.at
  %count.at = getelementptr i32, ptr %code, i32 {count_column}
  %count = load i32, ptr %count.at
  %count.wide = zext i32 %count to i64
  %bytes = mul i64 %count.wide, {register_bytes}
  %fits = icmp ule i64 %bytes, {stack_bytes}
  br i1 %fits, label %on.stack, label %on.heap
on.stack:
  %stack = alloca i8, i64 %bytes, align {alignment}
  br label %ready
on.heap:
  %padded = add i64 %bytes, {alignment}
  %heap = call ptr @malloc(i64 %padded)
  %heap.bits = ptrtoint ptr %heap to i64
  %heap.negated = sub i64 0, %heap.bits
  %heap.gap = urem i64 %heap.negated, {alignment}
  %heap.aligned = getelementptr i8, ptr %heap, i64 %heap.gap
  br label %ready
release:
  call void @free(ptr %allocated)
  ret void
finish:
  br i1 %fits, label %return, label %release
return:
  ret void
invalid:
  unreachable
ready:
  %registers = phi ptr [%stack, %on.stack], [%heap.aligned, %on.heap]
  %allocated = phi ptr [null, %on.stack], [%heap, %on.heap]"""


class VirtualMachine:
    """A machine's code, which is compiled once and then stays in memory."""

    def __init__(
        self, writer: type["MachineWriter"], precision: np.dtype[Any], target: Target
    ) -> None:
        key = code_key(writer.__name__, precision.char, target, writer=writer.__module__)
        self._compilation = compilation(key)
        self._write = lambda: writer(precision, target).write()

    @classmethod
    def of(
        cls, writer: type["MachineWriter"], precision: np.dtype[Any], target: Target
    ) -> "VirtualMachine":
        key = writer, precision, target
        return _machines.get(key) or _machines.setdefault(key, cls(*key))

    @property
    def is_ready(self) -> bool:
        return self._compilation.library is not None

    def start_compiling(self) -> None:
        self._compilation.start(self._write)

    def address(self, entry: str) -> int:
        """The address of an entry point. It waits for the compiler if need be."""
        return self._compilation.wait(self._write).address(entry)


_machines: dict[tuple[type["MachineWriter"], np.dtype[Any], Target], VirtualMachine] = {}


class MachineWriter:
    """The plain machine. A subclass can give each register several `parts`, a vector each."""

    parts = 1

    def __init__(self, precision: np.dtype[Any], target: Target) -> None:
        self.precision, self.target = precision, target
        self.lowering = Lowering(target, precision)
        self.out = self.lowering.out
        self._alarms = AlarmWriter(self.out)
        self.vector_bytes = self.out.width * precision.itemsize
        self.vector_type = f"<{self.out.width} x {self.lowering.elements['float']}>"
        self._jumps: list[str] = []  # the phi node's entries for the rows that jumps go on from

    def write(self) -> str:
        out = self.out
        out.lines.append(
            _FRAME.format(
                data_word=DATA_WORD,
                count_column=OUT,
                register_bytes=self.parts * self.vector_bytes,
                stack_bytes=_STACK_BYTES,
                alignment=_ALIGNMENT,
            )
        )
        self.prepare()
        out.lines += ["br label %dispatch", "next:", "br label %dispatch"]
        out.start("dispatch")
        phi = len(out.lines)
        out.lines.append(f"%row = getelementptr i8, ptr %previous, i32 {ROW_BYTES}")
        self._load_immediate()
        cases = {k: each for k, each in enumerate(INSTRUCTIONS) if self.supports(each)}
        self._switch(cases)
        for opcode, spec in cases.items():
            out.start(f"case{opcode}")
            out.lines.append(f"br label %{self._write_case(spec) or 'next'}")
        sources = ", ".join(["[%code, %ready]", "[%row, %next]", *self._jumps])
        out.lines.insert(phi, f"%previous = phi ptr {sources}")
        run = out.function(f'{_RUN} "no-jump-tables"="true"', self.target.vector_bits)
        return run + _ENTRY_POINTS.format(width=out.width)

    def _switch(self, cases: dict[int, OpcodeSpec]) -> None:
        """Dispatches by a tree of comparisons, in which the common opcodes are near the root.

        A processor learns long patterns of conditional branches far better than those of one
        indirect jump, so this takes less than half as long as a jump table.
        """
        labels = " ".join(f"i32 {opcode}, label %case{opcode}" for opcode in cases)
        weights = ", ".join(
            f"i32 {_FREQUENCIES.get(spec.action, 1) if spec.kind == 'float' else 1}"
            for spec in cases.values()
        )
        profile = f'!prof !{{!"branch_weights", i32 0, {weights}}}'
        switch = f"switch i32 {self.column(OPCODE)}, label %invalid [{labels}], {profile}"
        self.out.lines.append(switch)

    def supports(self, spec: OpcodeSpec) -> bool:
        return True

    def prepare(self) -> None:
        """Writes what runs once, such as the parts of register 0 that no immediate changes."""
        for index, part in enumerate(self.exact_parts(self.out.constant("i32", 0))):
            self.store_at("%registers", index, part)

    def exact_parts(self, value: IRVector) -> Sequence[IRVector]:
        """The parts of a register whose value depends on no argument."""
        return [value]

    def operate(self, node: ExprNode) -> None:
        """Writes the case for an operation on variables, which stand for the operands."""
        self.store(self.evaluate(Graph(list(dict.fromkeys(node.args)), [node])))

    def evaluate(self, rule: Graph) -> list[IRVector]:
        """Lowers a graph whose arguments are the parts of the operands, one after another."""
        for index, node in enumerate(rule.arguments):
            operand, part = divmod(index, self.parts)
            self.lowering.values[node] = self.load(A + operand, node.type.kind, part)
        self.lowering.write(rule.nodes, self.out.constant("i1", 1))
        return [self.lowering.values[node] for node in rule.results]

    def column(self, column: int) -> str:
        """The name of an i32 of the running instruction."""
        address = self.out.emit(f"getelementptr i32, ptr %row, i32 {column}")
        return self.out.emit(f"load i32, ptr {address}")

    def _register(self, column: int, part: int = 0) -> str:
        """The address of the register that a column names."""
        index = self.out.emit(f"zext i32 {self.column(column)} to i64")
        type = f"[{self.parts} x {self.vector_type}]"
        return self.out.emit(f"getelementptr {type}, ptr %registers, i64 {index}, i32 {part}")

    def _element(self, kind: ScalarKind) -> str:
        return self.lowering.elements["float"] if kind == "float" else "i32"

    def load(self, column: int, kind: ScalarKind, part: int = 0) -> IRVector:
        element, address = self._element(kind), self._register(column, part)
        value = self.out.lanes(element, f"load <{self.out.width} x {element}>, ptr {address}")
        return value.compare("ne", 0) if kind == "bool" else value

    def store(self, parts: Sequence[IRVector]) -> None:
        first = self._register(OUT)
        for index, part in enumerate(parts):
            self.store_at(first, index, part)

    def store_at(self, vectors: str, index: int, value: IRVector) -> None:
        if value.element == "i1":
            value = value.cast("zext", "i32")
        self.out.lines.append(
            f"store {value}, ptr {slot(self.out, self.vector_type, vectors, index)}"
        )

    def _scalar(self, column: int, type: str) -> str:
        """The first lane of an operand, or the address that it holds."""
        return self.out.emit(f"load {type}, ptr {self._register(column)}")

    def literals(self) -> IRVector:
        return self.out.splat("i32", self.column(LITERAL))

    def _load_immediate(self) -> None:
        out, count = self.out, self.vector_bytes // 8
        address = out.emit(f"getelementptr i32, ptr %row, i32 {IMMEDIATE}")
        bits = out.emit(f"load <1 x i64>, ptr {address}, align 4")
        repeated = out.shuffle("i64", 1, bits, "poison", [0] * count)
        value = out.lanes(
            self.lowering.elements["float"],
            f"bitcast <{count} x i64> {repeated} to {self.vector_type}",
        )
        for index, part in enumerate(self.exact_parts(value)):
            if part is value:
                self.store_at("%registers", index, part)

    def argument(self, index: str) -> IRVector:
        """A procedure's argument. Its idle lanes repeat an active one, as in compiled code."""
        out, element = self.out, self.lowering.elements["float"]
        active = out.mask(out.emit(f"trunc i64 %active to i{out.width}"))
        address = out.emit(f"getelementptr {self.vector_type}, ptr %arguments, i32 {index}")
        first = out.emit(f"getelementptr {element}, ptr {address}, i64 {active.first_set()}")
        return active.select(
            out.lanes(element, f"load {self.vector_type}, ptr {address}"),
            out.splat(element, out.emit(f"load {element}, ptr {first}")),
        )

    def take_argument(self) -> None:
        self.store([self.argument(self.column(LITERAL))])

    def give_result(self) -> None:
        index = self.column(LITERAL)
        address = self.out.emit(f"getelementptr {self.vector_type}, ptr %results, i32 {index}")
        self.store_at(address, 0, self.load(A, "float"))

    def _write_case(self, spec: OpcodeSpec) -> str | None:
        """Returns the block to go on with, unless that is the next instruction's."""
        out, (action, kind, _) = self.out, spec
        match action:
            case Action.RETURN:
                return "finish"
            case Action.JUMP | Action.JUMP_IF_NONE:
                return self._jump(is_conditional=action is Action.JUMP_IF_NONE)
            case Action.POLL:
                alarm, polled = self._scalar(B, "ptr"), out.fresh()
                self._alarms.poll(alarm, self.column(LITERAL), polled)
                out.lines.append(f"br label %{polled}")
                out.start(polled)
                self.store([self._alarms.unless_set(alarm, self.load(A, "bool"))])
            case Action.REPORT:
                alarm = self._scalar(B, "ptr")
                self._alarms.report(alarm, self.column(LITERAL), self.load(A, "bool"))
            case Action.COPY:
                self.store([self.load(A, "float", part) for part in range(self.parts)])
            case Action.ARGUMENT:
                self.take_argument()
            case Action.RESULT:
                self.give_result()
            case Action.INPUT_ADDRESS | Action.STREAM_ADDRESS:
                words = "%closure" if action is Action.INPUT_ADDRESS else "%arguments"
                word = out.emit(f"getelementptr ptr, ptr {words}, i32 {self.column(LITERAL)}")
                address = out.emit(f"load ptr, ptr {word}")
                out.lines.append(f"store ptr {address}, ptr {self._register(OUT)}")
            case Action.FILLED_LANES:
                filled = out.splat("i32", out.emit("trunc i64 %filled to i32"))
                self.store([out.lane_indices() < filled])
            case Action.LOAD_ELEMENTS | Action.STORE_ELEMENTS:
                self._move_elements(kind, is_load=action is Action.LOAD_ELEMENTS)
            case Action.LOAD | Action.LOAD_ROW | Action.GATHER:
                self.read_table(action, kind)
            case Action.SCATTER:
                table, offset = self._scalar(A, "ptr"), self.load(B, "int") + self.literals()
                memory.scatter(table, offset, self.load(C, kind), self.load(OUT, "bool"))
            case Action.SAME_ROW | Action.CALL:
                self._invoke(action)
            case _:
                self.operate(_operation(spec))
        return None

    def _jump(self, *, is_conditional: bool) -> str:
        out = self.out
        if is_conditional:
            taken = out.fresh()
            out.lines.append(f"br i1 {self.load(A, 'bool').any()}, label %next, label %{taken}")
            out.start(taken)
        rows = out.emit(f"sub i32 {self.column(LITERAL)}, 1")
        previous = out.emit(f"getelementptr [{ROW_BYTES} x i8], ptr %row, i32 {rows}")
        self._jumps.append(f"[{previous}, %{out.block}]")
        return "dispatch"

    def read_table(self, action: Op | Action, kind: ScalarKind) -> None:
        offset = self.literals()
        if action is not Action.LOAD:
            offset += self.load(B, "int") * self.load(C, "int")
        load = memory.gather if action is Action.GATHER else memory.load_uniform
        self.store(self.exact_parts(self.read(load, kind, offset)))

    def read(self, load: Callable[..., IRVector], kind: ScalarKind, offset: IRVector) -> IRVector:
        """Loads from the table whose address is in operand A."""
        value = load(self.lowering.stored_element(SCALARS[kind]), self._scalar(A, "ptr"), offset)
        return value.compare("ne", 0) if kind == "bool" else value

    def _move_elements(self, kind: ScalarKind, *, is_load: bool) -> None:
        """Copies a component between a stream and a register, lane by lane. Idle lanes get 0."""
        out, held = self.out, self._element(kind)
        stored = self.lowering.stored_element(SCALARS[kind])
        stream, register = self._scalar(A, "ptr"), self._register(OUT if is_load else C)
        size = out.emit(f"zext i32 {self._scalar(B, 'i32')} to i64")
        component = out.emit(f"getelementptr {stored}, ptr {stream}, i32 {self.column(LITERAL)}")
        if is_load:
            self.store([out.constant(held, 0)])
        before, body, after, following = out.block, out.fresh(), out.fresh(), "%" + out.fresh()
        out.lines.append(f"br label %{body}")
        out.start(body)
        lane = out.emit(f"phi i64 [0, %{before}], [{following}, %{body}]")
        offset = out.emit(f"mul i64 {out.emit(f'add i64 %first, {lane}')}, {size}")
        ends = [
            (stored, out.emit(f"getelementptr {stored}, ptr {component}, i64 {offset}")),
            (held, out.emit(f"getelementptr {held}, ptr {register}, i64 {lane}")),
        ]
        (source_type, source), (target_type, target) = ends if is_load else ends[::-1]
        value = out.emit(f"load {source_type}, ptr {source}, align 1")
        if kind == "bool":
            is_set = out.emit(f"icmp ne {source_type} {value}, 0")
            value = out.emit(f"zext i1 {is_set} to {target_type}")
        out.lines.append(f"store {target_type} {value}, ptr {target}, align 1")
        out.lines.append(f"{following} = add i64 {lane}, 1")
        more = out.emit(f"icmp ult i64 {following}, %filled")
        out.lines.append(f"br i1 {more}, label %{body}, label %{after}")
        out.start(after)

    def _invoke(self, action: Op | Action) -> None:
        rows, mask = self.load(B, "int"), self.load(C, "bool")
        row = rows.lane(mask.first_set())
        if action is Action.SAME_ROW:
            self.store([mask & rows.compare("eq", self.out.splat("i32", row))])
        else:
            table = self._scalar(A, "ptr")
            call_procedure(table, row, self._register(LITERAL), self._register(OUT), mask)


def _operation(spec: OpcodeSpec) -> ExprNode:
    """A node that does what an instruction does, on variables."""
    action, kind, result_kind = spec
    type, result_type = SCALARS[kind], SCALARS[result_kind]
    if isinstance(action, Action):
        return ExprNode(Op.MULTIPLY, type, (variable(type),) * 2)
    if action is SELECT:
        types = [BOOL, type, type]
    elif action in OPERATIONS:
        function = OPERATIONS[action].numpy
        assert isinstance(function, np.ufunc)
        types = [type] * function.nin
    else:
        types = [] if action is Op.LANE else [type]
    return ExprNode(action, result_type, tuple(map(variable, types)))
