"""The statements of one GLSL function.

A value gets a variable where the Python had one, where it is used twice, or where its line would
grow too long. Everything else is written in place.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...gl.program import TABLE_WIDTH
from ...lang.graph import ExprNode, Graph, Routine
from ...lang.opcodes import CALL, CONSTANT, INPUT, ITEM, LOOP, READ, Op
from ...lang.scalars import is_number
from ...lang.types import Type
from .expressions import (
    ATOM,
    GLSLExpr,
    Precedence,
    call,
    expression,
    record_fields,
    repeats_operands,
)
from .names import local_name, unused

if TYPE_CHECKING:
    from .module import GLSLModule

_LONGEST_EXPRESSION = 80  # characters
_SIMPLE = re.compile(r"-?[\w.]+")  # a name, a swizzle or a literal, which is short enough to repeat
# The built-in functions that generated code calls, and so that no local variable may hide.
_BUILTINS_IN_USE = frozenset(
    """abs atan cos equal exp exp2 floor greaterThan greaterThanEqual lessThan lessThanEqual log
    log2 max min mix not notEqual pow roundEven sin sqrt texelFetch transpose
    uintBitsToFloat""".split()
)


class FunctionBody:
    """Writes a routine's statements into `lines`, and its parameters' names into `parameters`."""

    def __init__(self, module: "GLSLModule", routine: Routine) -> None:
        self.module = module
        self.lines: list[str] = []
        self.code: dict[ExprNode, GLSLExpr] = {}
        self.finals: dict[ExprNode, list[GLSLExpr]] = {}
        self.numbers: Counter[str] = Counter()
        graph = routine.graph
        # A variable must not hide anything global that this function uses.
        self.taken = set(_BUILTINS_IN_USE) | {module.result_name(routine)}
        for node in graph.all_nodes():
            if node.op is CALL:
                self.taken |= {module.function(node.routine), module.result_name(node.routine)}
            elif node.op is INPUT:
                self.taken.add(module.input(node.input))
        self.parameters = [self.declare(node.name) for node in graph.arguments]
        self.code.update(zip(graph.arguments, map(GLSLExpr, self.parameters), strict=True))
        self.write(graph.nodes, _count_uses(graph), "    ")
        results = [self.code[node] for node in graph.results]
        result = call(module.result_name(routine), results) if routine.record else results[0]
        self.lines.append(f"    return {result.text};")

    def declare(self, name: str) -> str:
        """Reserves an unused variable name that resembles `name`, or t1, t2... if that is empty."""
        self.numbers[name] += 1
        number = self.numbers[name]
        unique = unused(local_name(name or f"t{number}"), self.taken, max(number, 2))
        self.taken.add(unique)
        return unique

    def assign(self, type_name: str | Type, name: str, value: GLSLExpr, indent: str) -> GLSLExpr:
        """Writes the declaration of a new variable with `value`, and returns the variable."""
        variable = self.declare(name)
        self.lines.append(f"{indent}{type_name} {variable} = {value.text};")
        return GLSLExpr(variable)

    def write(self, nodes: Sequence[ExprNode], uses: Counter[ExprNode], indent: str) -> None:
        """Gives each node an expression in `code`, and writes the statements that those need."""
        for node in nodes:
            if node.op is LOOP:
                self.finals[node] = self.loop(node, indent)
            elif node.op is ITEM:
                self.code[node] = self.finals[node.args[0]][node.index]
            elif node.op is CALL and node.routine.record:
                type_name = self.module.result_name(node.routine)
                record = self.assign(type_name, f"{node.routine.name}_of", self.value(node), indent)
                self.finals[node] = [
                    GLSLExpr(f"{record.text}.{f}") for f in record_fields(node.routine)
                ]
            else:
                code = self.value(node)
                is_shared = (
                    uses[node] > 1 and node.op is not CONSTANT and not _SIMPLE.fullmatch(code.text)
                )
                is_long = len(code.text) > _LONGEST_EXPRESSION and uses[node] > 0
                if node.op is not INPUT and (node.name or is_shared or is_long):
                    code = self.assign(node.type, node.name, code, indent)
                self.code[node] = code

    def value(self, node: ExprNode) -> GLSLExpr:
        """The expression for one node, whose arguments already have theirs."""
        args = [self.code[arg] for arg in node.args]
        if node.op is INPUT:
            return GLSLExpr(self.module.input(node.input))
        if node.op is CALL:
            return call(self.module.function(node.routine), args)
        if node.op is not READ:
            return expression(node, args)
        table, index = node.args[0].type, args[1]
        letters = "xyzw"[: table.size] if node.payload is None else "xyzw"[node.column % 4]
        if table.size > 4:  # a wide row is stored as several vec4
            first = f"{index.as_operand(Precedence.MULTIPLICATIVE)} * {table.size // 4}"
            index = GLSLExpr(f"{first} + {node.column // 4}", Precedence.ADDITIVE)
        if self.module.is_texture(table):
            place, shift = index.as_operand(ATOM), TABLE_WIDTH.bit_length() - 1
            texel = f"ivec2({place} & {TABLE_WIDTH - 1}, {place} >> {shift})"
            return GLSLExpr(f"texelFetch({args[0].text}, {texel}, 0).{letters}")
        is_whole_row = len(letters) == table.size
        return GLSLExpr(f"{args[0].text}[{index.text}]" + ("" if is_whole_row else f".{letters}"))

    def loop(self, node: ExprNode, indent: str) -> list[GLSLExpr]:
        """Writes a `for`, or an `if` for a branch, and returns the variables of its state."""
        loop, inner = node.loop, indent + "    "
        trip_count, initial, _ = loop.split_args(node.args)
        variables = [
            self.assign(each.type, each.name, self.code[first], indent)
            for each, first in zip(loop.state, initial, strict=True)
        ]
        self.code.update(zip(loop.state, variables, strict=True))
        outer_names, count = set(self.taken), self.code[trip_count]
        limit = count.as_operand(Precedence.ADDITIVE)
        uses, (test, update) = _count_uses(loop.graph), loop.test_and_update()
        i = self.declare(loop.counter.name or "i")
        self.code[loop.counter] = GLSLExpr(i)
        if loop.is_branch:
            is_condition = trip_count.op is Op.CONVERT and count.text.startswith("int(")
            head = f"if ({count.text[4:-1] if is_condition else count.text + ' > 0'})"
        else:
            head = f"for (int {i} = 0; {i} < {limit}; {i}++)"
        self.lines.append(f"{indent}{head} {{")
        # The test stays at the top. After one at the bottom, llvmpipe goes on changing the results
        # of a lane that has left, for as long as its neighbours run.
        self.write(test, uses, inner)
        if not is_number(loop.stop, False):
            self.lines.append(f"{inner}if ({self.code[loop.stop].text}) break;")
        self.write(update, uses, inner)
        self.update(loop.state, [self.code[result] for result in loop.next_state], inner)
        self.lines.append(f"{indent}}}")
        self.taken = outer_names
        return variables

    def update(self, state: Sequence[ExprNode], updates: list[GLSLExpr], indent: str) -> None:
        """Assigns a loop's next state, as if all at once.

        An update that reads a variable which is assigned before it goes through a temporary.
        """
        variables = [self.code[each] for each in state]
        for index, update in enumerate(updates):
            words = set(re.findall(r"\w+", update.text))
            if any(earlier.text in words for earlier in variables[:index]):
                name = f"next_{variables[index].text}"
                updates[index] = self.assign(state[index].type, name, update, indent)
        pairs = zip(variables, updates, strict=True)
        self.lines += [f"{indent}{old.text} = {new.text};" for old, new in pairs if old != new]


def _count_uses(graph: Graph) -> Counter[ExprNode]:
    """How many times each node's expression would appear in the source.

    A result that nothing else uses counts as 0, since it can stay in the `return` at any length.
    """
    uses: Counter[ExprNode] = Counter()
    for node in graph.nodes:
        uses.update(node.args)
        if node.op is LOOP:
            _, _, captures = node.loop.split_args(node.args)
            uses.update(captures)
        elif node.op is READ or repeats_operands(node):
            uses.update(node.args)
    for node, count in Counter(graph.results).items():
        uses[node] += count if uses[node] or count > 1 else 0
    return uses
