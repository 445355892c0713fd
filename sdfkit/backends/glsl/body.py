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
from .expressions import ATOM, Code, call, expression, record_fields, repeats_operands
from .names import local_name, unused

if TYPE_CHECKING:
    from .module import Module

_LONGEST_EXPRESSION = 80
_SIMPLE = re.compile(r"-?[\w.]+")
_BUILTINS_IN_USE = frozenset(
    """abs atan cos equal exp exp2 floor greaterThan greaterThanEqual lessThan lessThanEqual log
    log2 max min mix not notEqual pow roundEven sin sqrt texelFetch transpose
    uintBitsToFloat""".split()
)


class Body:
    def __init__(self, module: "Module", routine: Routine) -> None:
        self.module = module
        self.lines: list[str] = []
        self.code: dict[ExprNode, Code] = {}
        self.finals: dict[ExprNode, list[Code]] = {}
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
        self.code.update(zip(graph.arguments, map(Code, self.parameters), strict=True))
        self.write(graph.nodes, _count_uses(graph), "    ")
        results = [self.code[node] for node in graph.results]
        result = call(module.result_name(routine), results) if routine.record else results[0]
        self.lines.append(f"    return {result.text};")

    def declare(self, name: str) -> str:
        self.numbers[name] += 1
        number = self.numbers[name]
        unique = unused(local_name(name or f"t{number}"), self.taken, max(number, 2))
        self.taken.add(unique)
        return unique

    def assign(self, type_name: object, name: str, value: Code, indent: str) -> Code:
        variable = self.declare(name)
        self.lines.append(f"{indent}{type_name} {variable} = {value.text};")
        return Code(variable)

    def write(self, nodes: Sequence[ExprNode], uses: Counter[ExprNode], indent: str) -> None:
        for node in nodes:
            if node.op is LOOP:
                self.finals[node] = self.loop(node, indent)
            elif node.op is ITEM:
                self.code[node] = self.finals[node.args[0]][node.index]
            elif node.op is CALL and node.routine.record:
                type_name = self.module.result_name(node.routine)
                record = self.assign(type_name, f"{node.routine.name}_of", self.value(node), indent)
                self.finals[node] = [
                    Code(f"{record.text}.{f}") for f in record_fields(node.routine)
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

    def value(self, node: ExprNode) -> Code:
        args = [self.code[arg] for arg in node.args]
        if node.op is INPUT:
            return Code(self.module.input(node.input))
        if node.op is CALL:
            return call(self.module.function(node.routine), args)
        if node.op is not READ:
            return expression(node, args)
        table, index = node.args[0].type, args[1]
        letters = "xyzw"[: table.size] if node.payload is None else "xyzw"[node.column % 4]
        if table.size > 4:  # a wide row is several of vec4
            index = Code(f"{index.at_least(12)} * {table.size // 4} + {node.column // 4}", 11)
        if self.module.is_texture(table):
            place, shift = index.at_least(ATOM), TABLE_WIDTH.bit_length() - 1
            texel = f"ivec2({place} & {TABLE_WIDTH - 1}, {place} >> {shift})"
            return Code(f"texelFetch({args[0].text}, {texel}, 0).{letters}")
        is_whole_row = len(letters) == table.size
        return Code(f"{args[0].text}[{index.text}]" + ("" if is_whole_row else f".{letters}"))

    def loop(self, node: ExprNode, indent: str) -> list[Code]:
        graph, state, inner = node.loop.graph, node.loop.state, indent + "    "
        variables = [
            self.assign(each.type, each.name, self.code[first], indent)
            for each, first in zip(state, node.args[1:], strict=False)
        ]
        self.code.update(zip(state, variables, strict=True))
        outer_names, passes = set(self.taken), self.code[node.args[0]]
        uses, (test, rest) = _count_uses(graph), node.loop.halves()
        i = self.declare(graph.arguments[0].name or "i")
        self.code[graph.arguments[0]] = Code(i)

        def stop(indent: str) -> Code:
            self.write(test, uses, indent)
            return self.code[graph.results[0]]

        # A software driver runs a whole pass after a break at its top, so it gets one at the
        # bottom.
        tests_last = self.module.textures and not node.loop.is_branch
        if node.loop.is_branch:
            is_condition = node.args[0].op is Op.CONVERT and passes.text.startswith("int(")
            head = f"if ({passes.text[4:-1] if is_condition else passes.text + ' > 0'})"
        elif tests_last:
            head = f"if ({passes.at_least(11)} > 0 && !({stop(indent).text})) for (int {i} = 0; ; )"
        else:
            head = f"for (int {i} = 0; {i} < {passes.at_least(11)}; {i}++)"
        self.lines.append(f"{indent}{head} {{")
        first = stop(inner)
        if not (tests_last or is_number(graph.results[0], False)):
            self.lines.append(f"{inner}if ({first.text}) break;")
        self.write(rest, uses, inner)
        self.update(state, [self.code[result] for result in graph.results[1:]], inner)
        if tests_last:
            self.lines.append(
                f"{inner}if (++{i} >= {passes.at_least(11)} || ({stop(inner).text})) break;"
            )
        self.lines.append(f"{indent}}}")
        self.taken = outer_names
        return variables

    def update(self, state: Sequence[ExprNode], updates: list[Code], indent: str) -> None:
        """Assigns a loop's state. An update that reads state assigned before it goes first."""
        variables = [self.code[each] for each in state]
        for index, update in enumerate(updates):
            words = set(re.findall(r"\w+", update.text))
            if any(earlier.text in words for earlier in variables[:index]):
                name = f"next_{variables[index].text}"
                updates[index] = self.assign(state[index].type, name, update, indent)
        pairs = zip(variables, updates, strict=True)
        self.lines += [f"{indent}{old.text} = {new.text};" for old, new in pairs if old != new]


def _count_uses(graph: Graph) -> Counter[ExprNode]:
    """How often each node is written out. A result that nothing else uses counts as 0."""
    uses: Counter[ExprNode] = Counter()
    for node in graph.nodes:
        uses.update(node.args)
        if node.op is LOOP:
            uses.update(node.args[len(node.loop.graph.results) :])
        elif node.op is READ or repeats_operands(node):
            uses.update(node.args)
    for node, count in Counter(graph.results).items():
        uses[node] += count if uses[node] or count > 1 else 0
    return uses
