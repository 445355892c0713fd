"""The statements of one function.

A value gets a variable where the Python had one, where it is used twice, or where its line would
grow too long. Everything else is written in place.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...gl.program import TABLE_WIDTH
from ...lang.graph import ExprNode, Graph, Routine
from ...lang.inputs import Input
from ...lang.opcodes import CALL, CONSTANT, INPUT, ITEM, LOOP, READ, SAMPLE, Op
from ...lang.scalars import is_number
from ...lang.types import Type
from .expressions import ShaderExpr, infix, swizzle
from .lowering import DialectLowering

if TYPE_CHECKING:
    from .module import ShaderModule

_LONGEST_EXPRESSION = 80  # characters
_SIMPLE = re.compile(r"-?[\w.]+(\[\d\])*")  # a name, a part of one, or a literal
# The built-in functions that operations become, and so that no local variable may hide.
_BUILTINS_IN_USE = frozenset(
    """abs asfloat atan atan2 cos equal exp exp2 floor frac greaterThan greaterThanEqual lessThan
    lessThanEqual log log2 max min mix mul not notEqual pow round roundEven select sin sqrt
    dFdx dFdy ddx ddy dpdx dpdy texelFetch texture textureGrad textureLoad textureLod textureSample
    textureSampleGrad textureSampleLevel transpose uintBitsToFloat""".split()
)


class FunctionBody:
    """Writes a routine's statements into `lines`, and its typed parameters into `parameters`."""

    def __init__(self, module: "ShaderModule", routine: Routine) -> None:
        self.module, self.dialect = module, module.dialect
        self.lines: list[str] = []
        self.code: dict[ExprNode, ShaderExpr] = {}
        self.finals: dict[ExprNode, list[ShaderExpr]] = {}
        self.numbers: Counter[str] = Counter()
        graph = DialectLowering(self.dialect).simplified(routine.graph)
        passed = module.passed_inputs(routine)
        self.taken = self._globals_in_use(routine, graph)
        names = [self.declare(node.name) for node in graph.arguments]
        self.code.update(zip(graph.arguments, map(ShaderExpr, names), strict=True))
        self.passed = {each: self.declare(each.name) for each in passed}
        parameters = [
            (module.parameter_type(node.type), self.code[node].text) for node in graph.arguments
        ]
        parameters += [each for pair in self.passed.items() for each in module.parameters(*pair)]
        self.types = tuple(type for type, _ in parameters)
        self.parameters = [self.dialect.typed(*each) for each in parameters]
        self.write(graph.nodes, _count_uses(graph), "    ")
        results = [self.code[node] for node in graph.results]
        if routine.record:
            name = module.result_name(routine)
            last = self.dialect.return_struct(name, results, lambda: self.declare("result"))
        else:
            last = [f"return {results[0].text};"]
        self.lines += [f"    {line}" for line in last]

    def _globals_in_use(self, routine: Routine, graph: Graph) -> set[str]:
        """The names that a variable of this function must not hide."""
        module = self.module
        used = (_BUILTINS_IN_USE & self.dialect.builtins) | {module.result_name(routine)}
        names = set(used)
        for node in graph.all_nodes():
            if node.op is CALL:
                names |= {module.function(node.routine), module.result_name(node.routine)}
            elif isinstance(node.payload, Input) and not module.is_passed(node.payload):
                names.update(re.findall(r"(?<![.\w])\w+", module.input(node.payload).text))
        return names if self.dialect.allows_shadowing else names | module.global_variables

    def declare(self, name: str) -> str:
        """Reserves an unused variable name that resembles `name`, or t1, t2... if that is empty."""
        self.numbers[name] += 1
        number = self.numbers[name]
        wanted = self.dialect.local_name(name or f"t{number}")
        unique = self.dialect.unused(wanted, self.taken, max(number, 2))
        self.taken.add(unique)
        self.module.local_names.add(unique)
        return unique

    def assign(
        self, type: str | Type, name: str, value: ShaderExpr, indent: str, is_mutable: bool = False
    ) -> ShaderExpr:
        """Writes the declaration of a new variable with `value`, and returns the variable."""
        variable = self.declare(name)
        self.lines.append(indent + self.dialect.variable(type, variable, value.text, is_mutable))
        return ShaderExpr(variable)

    def write(self, nodes: Sequence[ExprNode], uses: Counter[ExprNode], indent: str) -> None:
        """Gives each node an expression in `code`, and writes the statements that those need."""
        for node in nodes:
            if node in self.code:  # a constant from outside the loop
                continue
            if node.op is LOOP:
                self.finals[node] = self.loop(node, indent)
            elif node.op is ITEM:
                self.code[node] = self.finals[node.args[0]][node.index]
            elif node.op is CALL and node.routine.record:
                type_name = self.module.result_name(node.routine)
                record = self.assign(type_name, f"{node.routine.name}_of", self.value(node), indent)
                fields = self.module.record_fields(node.routine)
                self.finals[node] = [record.part(f".{field}") for field in fields]
            else:
                code = self.value(node)
                is_shared = (
                    uses[node] > 1 and node.op is not CONSTANT and not _SIMPLE.fullmatch(code.text)
                )
                is_long = len(code.text) > _LONGEST_EXPRESSION and uses[node] > 0
                if node.op is not INPUT and (node.name or is_shared or is_long or node.type.rows):
                    code = self.assign(node.type, node.name, code, indent)
                self.code[node] = code

    def input(self, spec: Input) -> ShaderExpr:
        if self.module.is_passed(spec):
            return ShaderExpr(self.passed[self.module.canonical(spec)])
        return self.module.input(spec)

    def value(self, node: ExprNode) -> ShaderExpr:
        """The expression for one node, whose arguments already have theirs."""
        args = [self.code[arg] for arg in node.args]
        if node.op is INPUT:
            return self.input(node.input)
        if node.op is SAMPLE:
            return self.dialect.sample(self.input(node.texture), args)
        if node.op is CALL and node.routine.builtin:
            return self.dialect.builtin(node, args)
        if node.op is CALL:
            for spec in self.module.passed_inputs(node.routine):
                passed = self.module.parameters(spec, self.passed[spec])
                args += [ShaderExpr(name) for _, name in passed]
            return self.dialect.call(self.module.function(node.routine), args)
        return self.read(node, *args) if node.op is READ else self.dialect.expression(node, args)

    def read(self, node: ExprNode, source: ShaderExpr, index: ShaderExpr) -> ShaderExpr:
        table = node.args[0].type
        columns = range(table.size) if node.payload is None else [node.column % 4]
        width, parts = min(table.size, 4), -(-table.size // 4)
        if parts > 1:  # a wide row is stored as several vectors
            index = infix(index, "*", ShaderExpr(str(parts)))
            if node.column >= 4:
                index = infix(index, "+", ShaderExpr(str(node.column // 4)))
        if not self.module.is_texture(table):
            row = source.part(f"[{index.text}]")
        elif table.rows * parts <= TABLE_WIDTH:
            row, width = self.dialect.texel(source, index, ShaderExpr("0")), 4
        else:
            x = infix(index, "&", ShaderExpr(str(TABLE_WIDTH - 1)))
            y = infix(index, ">>", ShaderExpr(str(TABLE_WIDTH.bit_length() - 1)))
            row, width = self.dialect.texel(source, x, y), 4
        return row if len(columns) == width else row.part(swizzle(columns))

    def loop(self, node: ExprNode, indent: str) -> list[ShaderExpr]:
        """Writes a `for`, or an `if` for a branch, and returns the variables of its state."""
        loop, inner = node.loop, indent + "    "
        trip_count, initial, _ = loop.split_args(node.args)
        variables = [
            self.assign(each.type, each.name, self.code[first], indent, is_mutable=True)
            for each, first in zip(loop.state, initial, strict=True)
        ]
        self.code.update(zip(loop.state, variables, strict=True))
        outer_names, outer_nodes, count = set(self.taken), len(self.code), self.code[trip_count]
        uses, (test, update) = _count_uses(loop.graph), loop.test_and_update()
        if loop.is_branch:
            is_condition = trip_count.op is Op.CONVERT and trip_count.args[0].type.kind == "bool"
            zero = ShaderExpr("0")
            condition = self.code[trip_count.args[0]] if is_condition else infix(count, ">", zero)
            head = self.dialect.if_head(condition)
        else:
            self.code[loop.counter] = ShaderExpr(self.declare(loop.counter.name or "i"))
            head = self.dialect.for_head(self.code[loop.counter].text, count)
        self.lines.append(f"{indent}{head} {{")
        # The test stays at the top. After one at the bottom, llvmpipe goes on changing the results
        # of a lane that has left, for as long as its neighbours run.
        self.write(test, uses, inner)
        if not is_number(loop.stop, False):
            self.lines.append(inner + self.dialect.guard(self.code[loop.stop], "break;"))
        self.write(update, uses, inner)
        self.update(loop.state, [self.code[result] for result in loop.next_state], inner)
        self.lines.append(f"{indent}}}")
        self.taken = outer_names
        while len(self.code) > outer_nodes:
            self.code.popitem()
        return variables

    def update(self, state: Sequence[ExprNode], updates: list[ShaderExpr], indent: str) -> None:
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
        elif node.op is READ:
            uses.update(node.args)
    for node, count in Counter(graph.results).items():
        uses[node] += count if uses[node] or count > 1 else 0
    return uses
