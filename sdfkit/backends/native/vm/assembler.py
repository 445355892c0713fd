"""Turns a flat graph into bytecode, in one pass from its last node to its first.

Going backward, a value takes a register at its last use and frees it at its definition, so the same
pass allocates the registers. Loops, branches and invocations become jumps and masks that do what
`lowering.py` does, in the idle lanes too.
"""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ....lang.graph import ExprNode, variable
from ....lang.opcodes import CONSTANT, INVOKE, ITEM, LOOP, READ, SELECT, WRITE, Op
from ....lang.scalars import is_number
from ....lang.types import BOOL, FLOAT, INT, Type
from ...program import Array, Program
from ..closure import FIRST_INPUT_WORD, address_of
from .instructions import (
    IMMEDIATE,
    IMMEDIATE_REGISTER,
    LITERAL,
    OPCODE,
    OPCODES,
    ROW_WORDS,
    Action,
    opcode_of,
)

_COPY, _SQUARE = opcode_of(Action.COPY), opcode_of(Action.SQUARE)
_MULTIPLY = opcode_of(Op.MULTIPLY)
_IN_BOTH_HALVES = 2**32 + 1


class Assembly:
    """A program's bytecode, for a kernel if `varying` is given and otherwise for a procedure."""

    def __init__(self, program: Program, varying: Sequence[bool] | None) -> None:
        assembler = _Assembler(program, varying)
        assembler.assemble()
        self._rows = np.array(assembler.words, np.int32).reshape(-1, IMMEDIATE)[::-1]
        self._constants = list(assembler.immediates.values())
        self._constant_rows = len(self._rows) - 1 - np.array([*assembler.immediates], np.intp)

    def bytecode(self, precision: np.dtype[Any]) -> Array:
        code = np.zeros((len(self._rows), ROW_WORDS), np.int32)
        code[:, :IMMEDIATE] = self._rows
        numbers = np.array([node.numbers[0] for node in self._constants], float)
        is_float = np.array([node.type.kind == "float" for node in self._constants], bool)
        with np.errstate(over="ignore"):
            floats = numbers.astype(precision).repeat(8 // precision.itemsize).view(np.uint64)
        integers = np.where(is_float, 0, numbers).astype(np.int64).astype(np.uint32)
        bits = np.where(is_float, floats, integers * np.uint64(_IN_BOTH_HALVES))
        code.view(np.uint64)[self._constant_rows, -1] = bits
        return code

    def structure(self, lifted: Mapping[ExprNode, int]) -> bytes:
        """A digest of what the program computes, in which a `lifted` constant is its index."""
        constants = [lifted.get(node, node.numbers) for node in self._constants]
        return hashlib.sha256(self._rows.tobytes() + repr(constants).encode()).digest()


def with_inputs(code: Array, inputs: Sequence[Array]) -> Array:
    """Bytecode that has its inputs' addresses as immediates, and so needs none in its closure."""
    code, addresses = code.copy(), np.array([*map(address_of, inputs)], np.uint64)
    [rows] = np.nonzero(code[:, OPCODE] == opcode_of(Action.INPUT_ADDRESS))
    code.view(np.uint64)[rows, -1] = addresses[code[rows, LITERAL] - FIRST_INPUT_WORD]
    code[rows, OPCODE] = _COPY
    return code


def _constant(number: float, type: Type = INT) -> ExprNode:
    return ExprNode(CONSTANT, type, (), (number,))


def _both(a: ExprNode, b: ExprNode) -> ExprNode:
    return ExprNode(Op.AND, BOOL, (a, b))


class _Assembler:
    """Every method writes its instructions in reverse: the one that runs last comes first."""

    def __init__(self, program: Program, varying: Sequence[bool] | None) -> None:
        self.program, self.varying = program, varying
        self.words: list[int] = []  # the rows, without their immediates
        self.immediates: dict[int, ExprNode] = {}  # by row
        self._registers: dict[ExprNode, int] = {}  # of the values that later instructions read
        self._free: list[int] = []
        self._count = IMMEDIATE_REGISTER + 1
        self._items: dict[tuple[ExprNode, int], ExprNode] = {}
        self._call_blocks: dict[int, int] = {}
        self._alarm = variable(INT)  # its address

    def assemble(self) -> None:
        program, graph = self.program, self.program.flat
        given = len(program.routine.graph.arguments)
        self._emit(opcode_of(Action.RETURN), 0)
        if self.varying is None:
            for index, node in enumerate(graph.results):
                self._emit(opcode_of(Action.RESULT), 0, (node,), index)
            self._walk(graph.nodes, _constant(True, BOOL))
            for index, node in enumerate(graph.arguments[: program.argument_size]):
                if node in self._registers:
                    self._emit(opcode_of(Action.ARGUMENT), self._define(node), (), index)
        else:
            self._kernel(self.varying)
        for word, (type, nodes) in enumerate(program.operands[given:], FIRST_INPUT_WORD):
            self._load(type, nodes, Action.INPUT_ADDRESS, word, varies=False)
        if self._alarm in self._registers:
            word = FIRST_INPUT_WORD + len(program.inputs)
            self._emit(opcode_of(Action.INPUT_ADDRESS), self._define(self._alarm), (), word)
        self._emit(0, self._count)

    def _kernel(self, varying: Sequence[bool]) -> None:
        program, results = self.program, iter(self.program.flat.results)
        for word, type in enumerate(program.result_types, len(varying)):
            stream, store = variable(type), opcode_of(Action.STORE_ELEMENTS, type.kind)
            for component in range(type.size):
                self._emit(store, 0, (stream, _constant(type.size), next(results)), component)
            self._emit(opcode_of(Action.STREAM_ADDRESS), self._define(stream), (), word)
        self._walk(program.flat.nodes, filled := variable(BOOL))
        if filled in self._registers:
            self._emit(opcode_of(Action.FILLED_LANES), self._define(filled))
        for word, varies in enumerate(varying):
            self._load(*program.operands[word], Action.STREAM_ADDRESS, word, varies=varies)

    def _load(
        self, type: Type, nodes: Sequence[ExprNode], source: Action, word: int, *, varies: bool
    ) -> None:
        """Defines an operand's components, or a table's address."""
        address = nodes[0] if type.rows else variable(type)
        load = opcode_of(Action.LOAD_ELEMENTS if varies else Action.LOAD, type.kind)
        operands = (address, _constant(type.size)) if varies else (address,)
        for component, node in enumerate(() if type.rows else nodes):
            if node in self._registers:
                self._emit(load, self._define(node), operands, component)
        if address in self._registers:
            self._emit(opcode_of(source), self._define(address), (), word)

    def _use(self, node: ExprNode) -> int:
        """The value's register, which it keeps from here back to its definition."""
        register = self._registers.get(node)
        if register is None:
            if self._free:
                register = self._free.pop()
            else:
                register, self._count = self._count, self._count + 1
            self._registers[node] = register
        return register

    def _define(self, node: ExprNode) -> int:
        """The value's register, which is free for other values before this point."""
        register = self._registers.pop(node, None)
        if register is None:  # the node is there only to be ordered before another
            self._use(node)
            return self._define(node)
        self._free.append(register)
        return register

    @property
    def _last_row(self) -> int:
        return len(self.words) // IMMEDIATE - 1

    def _emit(
        self, opcode: int, out: int, operands: Sequence[ExprNode] = (), literal: int = 0
    ) -> None:
        row, index = [opcode, out, 0, 0, 0, literal], 2
        immediate, more_constants = None, []
        for node in operands:
            if node.op is not CONSTANT:
                row[index] = self._registers.get(node) or self._use(node)
            elif immediate is None or immediate is node:
                immediate = self.immediates[len(self.words) // IMMEDIATE] = node
            else:
                more_constants.append((holder := variable(node.type), node))
                row[index] = self._use(holder)
            index += 1
        self.words += row
        for holder, node in more_constants:
            self._assign(holder, node)

    def _assign(self, target: ExprNode, source: ExprNode) -> None:
        self._emit(_COPY, self._define(target), (source,))

    def _overwrite(self, target: ExprNode, node: ExprNode) -> None:
        """Computes an operation into the register of a variable, which stays taken."""
        opcode = OPCODES[node.op, node.args[-1].type.kind, node.type.kind]
        self._emit(opcode, self._use(target), node.args)

    def _merge(self, target: ExprNode, source: ExprNode, mask: ExprNode) -> None:
        self._overwrite(target, ExprNode(SELECT, target.type, (mask, source, target)))

    def _walk(self, nodes: Sequence[ExprNode], mask: ExprNode) -> None:
        for node in reversed(nodes):
            op, args = node.op, node.args
            if op is CONSTANT:
                continue
            if op in _SPECIAL_FORMS:
                _SPECIAL_FORMS[op](self, node, mask)
                continue
            opcode = OPCODES[op, args[-1].type.kind, node.type.kind]
            if opcode == _MULTIPLY and args[0] is args[1]:
                opcode, args = _SQUARE, args[:1]
            self._emit(opcode, self._define(node), args)

    @cached_property
    def _uniform(self) -> set[ExprNode]:
        """The values that are the same in all lanes, by the rule of `Lowering`."""
        program = self.program
        varying = self.varying or [True] * len(program.routine.graph.arguments)
        uniform = set(program.flat.arguments)
        for (_, nodes), varies in zip(program.operands, varying, strict=False):
            uniform.difference_update(nodes if varies else ())
        for node in program.flat.all_nodes():
            if node.op is LOOP:
                uniform.add(node.loop.counter)
            elif node.op not in _NEVER_UNIFORM and (
                node.op in _ALWAYS_UNIFORM or uniform.issuperset(node.args)
            ):
                uniform.add(node)
        return uniform

    def _item(self, node: ExprNode, _: ExprNode) -> None:
        self._items[node.args[0], node.index] = node

    def _results(self, node: ExprNode, types: Iterable[Type]) -> list[ExprNode]:
        return [self._items.get((node, k)) or variable(type) for k, type in enumerate(types)]

    def _after(self, node: ExprNode, _: ExprNode) -> None:
        self._assign(node, node.args[0])

    def _lane(self, node: ExprNode, _: ExprNode) -> None:
        self._emit(opcode_of(Op.LANE, "int"), self._define(node))

    def _read(self, node: ExprNode, _: ExprNode) -> None:
        table, index = node.args
        action = Action.LOAD_ROW if index in self._uniform else Action.GATHER
        operands = (table, index, _constant(table.type.size))
        self._emit(opcode_of(action, node.type.kind), self._define(node), operands, node.column)

    def _write(self, node: ExprNode, mask: ExprNode) -> None:
        table, index, condition, value = node.args
        if node in self._registers:
            self._assign(node, value)
        lanes = _both(mask, condition)
        offset = ExprNode(Op.MULTIPLY, INT, (index, _constant(table.type.size)))
        scatter = opcode_of(Action.SCATTER, node.type.kind)
        self._emit(scatter, self._use(lanes), (table, offset, value), node.column)
        self._walk([lanes, offset], mask)

    def _keep(self, nodes: Iterable[ExprNode]) -> None:
        """Takes registers for values that must survive a loop, which is about to be written."""
        for node in nodes:
            if node.op is not CONSTANT:
                self._use(node)

    def _jump_back(self) -> Callable[[], None]:
        """Writes the end of a loop. Call the result once the loop's head is written."""
        self._emit(opcode_of(Action.JUMP), 0)
        row = self._last_row

        def link() -> None:
            self.words[row * IMMEDIATE + LITERAL] = row - self._last_row

        return link

    def _skip_unless(self, mask: ExprNode, target_row: int) -> None:
        self._emit(opcode_of(Action.JUMP_IF_NONE), 0, (mask,), self._last_row + 1 - target_row)

    def _branch(self, node: ExprNode, mask: ExprNode) -> None:
        trip_count, otherwise, _ = node.loop.split_args(node.args)
        results, end = self._results(node, (each.type for each in otherwise)), self._last_row
        wanted = ExprNode(Op.GREATER, BOOL, (trip_count, _constant(0)))
        taken = _both(mask, wanted)
        self._keep(results)
        for result, value in zip(results, node.loop.next_state, strict=True):
            self._merge(result, value, taken)
        self._walk(node.loop.graph.nodes, taken)
        self._skip_unless(taken, end)
        for result, value in zip(results, otherwise, strict=True):
            self._assign(result, value)
        self._walk([wanted, taken], mask)

    def _loop(self, node: ExprNode, mask: ExprNode) -> None:
        loop = node.loop
        if loop.is_branch:
            return self._branch(node, mask)
        trip_count, initial, captures = loop.split_args(node.args)
        state, running, end = loop.state, variable(BOOL), self._last_row
        for each, result in zip(state, self._results(node, (s.type for s in state)), strict=True):
            self._use(result)
            self._registers[each] = self._registers.pop(result)
        self._keep([trip_count, *captures, loop.counter, running])
        is_watched = loop in self.program.watched_loops
        self._keep([self._alarm] if self.program.watched_loops else [])  # an inner loop may read it

        link = self._jump_back()
        self._overwrite(loop.counter, ExprNode(Op.ADD, INT, (loop.counter, _constant(1))))
        has_exit = not is_number(loop.stop, False)
        # The state changes all at once, so a part that moves to another is saved first.
        saved = {each: variable(each.type) for each in loop.next_state if each in state}
        for each, following in zip(state, loop.next_state, strict=True):
            if has_exit or trip_count not in self._uniform:
                self._merge(each, saved.get(following, following), running)
            else:
                self._emit(_COPY, self._use(each), (saved.get(following, following),))
        for each, copy in saved.items():
            self._assign(copy, each)
        test, update = loop.test_and_update()
        self._walk(update, running)
        self._skip_unless(running, end)
        checks = [ExprNode(Op.LESS, BOOL, (loop.counter, trip_count))]
        if has_exit:
            checks.append(ExprNode(Op.NOT, BOOL, (loop.stop,)))
            checks.append(_both(*checks))
        self._overwrite(running, _both(running, checks[-1]))
        self._walk([*test, *checks], running)
        if loop.is_while:
            is_last = ExprNode(Op.EQUAL, BOOL, (loop.counter, trip_count))
            at_limit, index = _both(running, is_last), self.program.watched_loops.index(loop)
            self._emit(opcode_of(Action.REPORT), 0, (at_limit, self._alarm), index)
            self._walk([is_last, at_limit], running)
        if is_watched:
            operands = running, self._alarm
            self._emit(opcode_of(Action.POLL), self._use(running), operands, len(loop.graph.nodes))
        link()

        for each, first in zip(
            (loop.counter, running, *state), (_constant(0), mask, *initial), strict=True
        ):
            self._assign(each, first)
        return None

    def _invoke(self, node: ExprNode, mask: ExprNode) -> None:
        table, row, *floats = node.args
        size = len(floats) + node.result_count
        if size not in self._call_blocks:  # registers side by side, which no value ever takes
            self._call_blocks[size], self._count = self._count, self._count + size
        given = self._call_blocks[size]
        returned, call = given + len(floats), opcode_of(Action.CALL)
        results = self._results(node, [FLOAT] * node.result_count)
        slots = [variable(FLOAT) for _ in results]
        self._registers.update(zip(slots, range(returned, given + size), strict=True))
        if row in self._uniform:
            for result, slot in zip(results, slots, strict=True):
                self._assign(result, slot)
            self._emit(call, returned, (table, row, mask), given)
        else:
            waiting, served, end = variable(BOOL), variable(BOOL), self._last_row
            self._keep([table, row, waiting, *results])
            link = self._jump_back()
            self._overwrite(waiting, ExprNode(Op.XOR, BOOL, (waiting, served)))
            for result, slot in zip(results, slots, strict=True):
                self._merge(result, slot, served)
            self._emit(call, returned, (table, row, served), given)
            self._emit(opcode_of(Action.SAME_ROW), self._define(served), (table, row, waiting))
            self._skip_unless(waiting, end)
            link()
            self._assign(waiting, mask)
            for result in results:
                self._assign(result, _constant(0.0, FLOAT))
        for register, value in enumerate(floats, given):
            self._emit(_COPY, register, (value,))


_NEVER_UNIFORM = frozenset({INVOKE, WRITE, Op.LANE})
_ALWAYS_UNIFORM = frozenset({Op.FIRST_LANE, Op.LEAST_LANE})
_SPECIAL_FORMS: dict[Op, Callable[[_Assembler, ExprNode, ExprNode], None]] = {
    ITEM: _Assembler._item,
    LOOP: _Assembler._loop,
    INVOKE: _Assembler._invoke,
    READ: _Assembler._read,
    WRITE: _Assembler._write,
    Op.AFTER: _Assembler._after,
    Op.LANE: _Assembler._lane,
}
