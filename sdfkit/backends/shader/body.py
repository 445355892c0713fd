"""Turns one routine's graph into statements.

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
from ...lang.opcodes import CALL, CONSTANT, INPUT, ITEM, LOOP, PICK, READ, SAMPLE, SELECT, Op
from ...lang.scalars import is_number
from ...lang.types import BOOL, INT, Type
from .expressions import SYMBOLS, ShaderExpr, infix, negation, swizzle
from .facts import opposite
from .idioms import rename_variables, tidied
from .listing import FunctionListing
from .lowering import DialectLowering, OrientedLowering
from .statements import (
    TOKEN,
    Assignment,
    Coalescer,
    CountedLoop,
    Departure,
    IfBlock,
    LocalVariable,
    Statement,
)
from .structure import JumpStatement, branch_test, jump_of

if TYPE_CHECKING:
    from .module import ShaderModule

_LONGEST_EXPRESSION = 82  # characters
_SHORTEST_HOISTED = 16  # characters; a shorter operand is clearer than a temporary's name
_SIMPLE = re.compile(r"-?[$\w.]+(\[\d\])*")  # a name, a part of one, or a literal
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
        self.variables: dict[str, LocalVariable] = {}  # by token
        self.code: dict[ExprNode, ShaderExpr] = {}
        self.finals: dict[ExprNode, list[ShaderExpr]] = {}
        self.block: list[Statement] = []  # the innermost that is being written
        graph = OrientedLowering(self.dialect).simplified(routine.graph)
        if module.is_for_people and any(map(_is_python_loop, graph.all_nodes())):
            from .jumps import with_jumps

            graph = with_jumps(graph, lambda: DialectLowering(self.dialect))
        taken = self._globals_in_use(routine, graph)
        is_fixed = not self.dialect.has_mutable_parameters
        for node in graph.arguments:
            self.code[node] = self.declare(node.name, module.parameter_type(node.type), is_fixed)
        passed = module.passed_inputs(routine)
        self.passed = {each: self.declare(each.name, each.type, is_fixed=True) for each in passed}
        tokens = [each.text for each in (*self.code.values(), *self.passed.values())]
        record = module.result_name(routine) if routine.record else None
        if (whole := _only_call(graph)) and module.result_name(whole.routine) == record:
            self.write([node for node in graph.nodes if node.serial < whole.serial], graph)
            self.block.append(Departure([self.short_value(whole)]))
            record = None  # it is returned as it comes
        else:
            self.write_to_the_end(graph, graph.results)
        if module.is_for_people:
            rename_variables(self.block, Coalescer(self.variables, tokens, self.block).find)
            self.block = tidied(self.block, self.variables)

        listing = FunctionListing(self.dialect, self.variables, taken, record)
        names = list(map(listing.declare, tokens))
        own = len(graph.arguments)
        parameters = [(self.variables[each].type, listing.names[each]) for each in tokens[:own]]
        for spec, name in zip(passed, names[own:], strict=True):
            parameters += module.parameters(spec, name)
        self.types = tuple(type for type, _ in parameters)
        self.parameters = [self.dialect.typed(*each) for each in parameters]
        self.lines = listing.lines(self.block)
        module.local_names.update(listing.names.values())

    def _globals_in_use(self, routine: Routine, graph: Graph) -> set[str]:
        """The names that a variable of this function must not hide."""
        module = self.module
        names = {*(_BUILTINS_IN_USE & self.dialect.builtins), module.result_name(routine)}
        for node in graph.all_nodes():
            if node.op is CALL:
                names |= {module.function(node.routine), module.result_name(node.routine)}
            elif isinstance(node.payload, Input) and not module.is_passed(node.payload):
                names.update(re.findall(r"(?<![.\w])\w+", module.input(node.payload).text))
        return names if self.dialect.allows_shadowing else names | module.global_variables

    def declare(self, name: str, type: Type | str, is_fixed: bool = False) -> ShaderExpr:
        token = f"${len(self.variables)}"
        self.variables[token] = LocalVariable(name, type, is_fixed)
        return ShaderExpr(token)

    def assign(self, type: Type | str, name: str, value: ShaderExpr) -> ShaderExpr:
        """Declares a new variable with `value`, and returns the variable."""
        variable = self.declare(name, type, is_fixed=isinstance(type, Type) and type.rows > 0)
        self.block.append(Assignment(variable.text, value))
        return variable

    def write_to_the_end(self, graph: Graph, results: Sequence[ExprNode]) -> None:
        """Writes a graph, and returns its results. A final branch becomes an early `return`."""
        block = self.block
        while last := _final_branch(graph, results):
            self.write([node for node in graph.nodes if node.serial < last.serial], graph)
            _, initial, _ = last.loop.split_args(last.args)
            skipped = Departure([self.code[initial[0]]])
            self.code[last.loop.state[0]] = self.code[initial[0]]
            if failure := self.plain_negation(last):
                self.block.append(IfBlock(failure, [skipped]))
            else:
                self.block += [conditional := IfBlock(self.condition(last), []), skipped]
                self.block = conditional.body
            graph, results = last.loop.graph, last.loop.next_state
        self.write(graph.nodes, graph)
        self.block.append(Departure([self.code[node] for node in results]))
        self.block = block

    def write(self, nodes: Sequence[ExprNode], graph: Graph) -> None:
        """Gives some of a graph's nodes their expressions, and writes the statements for those."""
        needs_variable = _needs_variable(graph)
        for node in nodes:
            if node in self.code:  # a constant from outside the loop
                continue
            if node.op is LOOP:
                self.finals[node] = self.loop(node)
            elif node.op is ITEM:
                self.code[node] = final = self.finals[node.args[0]][node.index]
                if (variable := self.variables.get(final.text)) and not variable.name:
                    self.variables[final.text] = variable._replace(name=node.name)
                elif node.name and node.args[0].op is CALL:  # it was unpacked
                    self.code[node] = self.assign(node.type, node.name, final)
            elif node.op is CALL and node.routine.record:
                type_name, name = self.module.result_name(node.routine), f"{node.routine.name}_of"
                record = self.assign(type_name, name, self.short_value(node))
                fields = self.module.record_fields(node.routine)
                self.finals[node] = [record.part(f".{field}") for field in fields]
            else:
                code = self.short_value(node)
                is_worth_it = node.name or not _SIMPLE.fullmatch(code.text)
                if node in needs_variable and is_worth_it:
                    code = self.assign(node.type, node.name, code)
                self.code[node] = code

    def short_value(self, node: ExprNode) -> ShaderExpr:
        """A node's expression, after its longest operands have gone into variables if need be."""
        code = self.value(node)
        while node.args and self.length(code) > _LONGEST_EXPRESSION:
            longest = max(node.args, key=lambda arg: self.length(self.code[arg]))
            part = self.code[longest]
            if self.length(part) < _SHORTEST_HOISTED or _SIMPLE.fullmatch(part.text):
                break
            self.code[longest] = self.assign(longest.type, longest.name, part)
            code = self.value(node)
            if not longest.args:  # a leaf may be used again where this variable is out of scope
                self.code[longest] = part
                break
        return code

    def length(self, code: ShaderExpr) -> int:
        """About as many characters as the expression will have, once its variables have names."""
        tokens = TOKEN.findall(code.text)
        return len(code.text) + sum((len(self.variables[t].name) or 3) - len(t) for t in tokens)

    def input(self, spec: Input) -> ShaderExpr:
        if self.module.is_passed(spec):
            return self.passed[self.module.canonical(spec)]
        return self.module.input(spec)

    def value(self, node: ExprNode) -> ShaderExpr:
        """The expression for one node, whose arguments already have theirs."""
        args = [self.code[arg] for arg in node.args]
        if node.op is INPUT:
            return self.input(node.input)
        if node.op is SAMPLE:
            return self.dialect.sample(self.input(node.texture), args)
        if node.op is READ:
            return self.read(node, *args)
        if node.op is CALL and node.routine.builtin:
            return self.dialect.builtin(node, args)
        if node.op is CALL:
            for spec in self.module.passed_inputs(node.routine):
                passed = self.module.parameters(spec, self.passed[spec].text)
                args += [ShaderExpr(name) for _, name in passed]
            return self.dialect.call(self.module.function(node.routine), args)
        code = self.dialect.expression(node, args)
        if node.op is SELECT and node.args[0].type == BOOL:
            return code._replace(symbol="?", operands=tuple(args))
        if changed := _changed_component(node):
            source, part, index = changed
            operands = self.code[source], self.code[part]
            return code._replace(symbol=swizzle([index]), operands=operands)
        return code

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

    def condition(self, branch: ExprNode) -> ShaderExpr:
        if test := branch_test(branch):
            return self.code[test]
        return infix(self.code[branch.args[0]], ">", ShaderExpr("0"))

    def plain_negation(self, branch: ExprNode) -> ShaderExpr | None:
        """The condition on which a branch is skipped, if that needs no `!`."""
        code, test = self.condition(branch), branch_test(branch)
        if test and code.operands and (other := opposite(test)):
            return infix(code.operands[0], SYMBOLS[other], code.operands[1])
        return negation(code) if code.symbol == "!" else None

    def loop(self, node: ExprNode) -> list[ShaderExpr]:
        """Writes a `for`, or an `if` for a branch, and returns the variables of its state."""
        loop = node.loop
        trip_count, initial, _ = loop.split_args(node.args)
        variables = [
            self.assign(each.type, each.name, self.code[first])
            for each, first in zip(loop.state, initial, strict=True)
        ]
        outer_block, outer_nodes, count = self.block, len(self.code), self.code[trip_count]
        self.code.update(zip(loop.state, variables, strict=True))
        self.block = []
        if loop.is_branch:
            outer_block.append(IfBlock(self.condition(node), self.block))
        else:
            name = loop.counter.name.strip("_") or "i"
            counter = self.code[loop.counter] = self.declare(name, INT, is_fixed=True)
            outer_block.append(CountedLoop(counter.text, count, self.block))
        # The test stays at the top. After one at the bottom, llvmpipe goes on changing the results
        # of a lane that has left, for as long as its neighbours run.
        test, update = loop.test_and_update()
        self.write(test, loop.graph)
        if not is_number(loop.stop, False):
            self.block.append(IfBlock(self.code[loop.stop], [Departure(keyword="break")]))
        self.write(update, loop.graph)
        if jump := jump_of(loop.graph):
            self.jump(jump)
        else:
            self.update(loop.state, [self.code[result] for result in loop.next_state])
        if loop.is_while and self.module.overrun_flag:
            is_last = infix(infix(counter, "+", ShaderExpr("1")), "==", count)
            raised = Assignment(self.module.overrun_flag, ShaderExpr("true"))
            self.block.append(IfBlock(is_last, [raised]))
        self.block = outer_block
        while len(self.code) > outer_nodes:
            self.code.popitem()
        return variables

    def jump(self, jump: JumpStatement) -> None:
        values = [self.code[each] for each in jump.values]
        if jump.keyword == "return":
            self.block.append(Departure(values))
        else:
            self.update(jump.targets, values)
            self.block.append(Departure(keyword=jump.keyword))

    def update(self, state: Sequence[ExprNode], updates: list[ShaderExpr]) -> None:
        """Assigns a loop's next state, as if all at once.

        A variable is assigned after the updates that read it. A cycle needs a temporary.
        """
        pending = {self.code[each].text: new for each, new in zip(state, updates, strict=True)}
        reads = {token: set(TOKEN.findall(new.text)) - {token} for token, new in pending.items()}
        readers = Counter(token for each in reads.values() for token in each)
        while pending:
            token = next((each for each in pending if not readers[each]), "")
            if token:
                self.block.append(Assignment(token, pending.pop(token)))
            else:
                token = next(each for each in reversed(pending) if each in reads)
                name, type, _ = self.variables[token]
                pending[token] = self.assign(type, name and f"next_{name}", pending[token])
            readers.subtract(reads.pop(token, ()))


def _is_python_loop(node: ExprNode) -> bool:
    return node.op is LOOP and bool(node.loop.source) and not node.loop.is_branch


def _is_last(node: ExprNode, graph: Graph) -> bool:
    """Whether no loop comes after it. One with a `return` is needed although no result reads it."""
    return not any(each.op is LOOP and each.serial > node.serial for each in graph.nodes)


def _only_call(graph: Graph) -> ExprNode | None:
    """The call whose results are the graph's, in their order, if there is one."""
    if not all(node.op is ITEM and node.index == at for at, node in enumerate(graph.results)):
        return None
    first, *others = {node.args[0] for node in graph.results}
    return first if first.op is CALL and not others and _is_last(first, graph) else None


def _final_branch(graph: Graph, results: Sequence[ExprNode]) -> ExprNode | None:
    """The branch that gives the only result, if one does."""
    if len(results) != 1 or results[0].op is not ITEM or results[0] in graph.arguments:
        return None
    [source] = results[0].args
    is_branch = source.op is LOOP and source.loop.is_branch
    return source if is_branch and len(source.loop.state) == 1 and _is_last(source, graph) else None


def _changed_component(node: ExprNode) -> tuple[ExprNode, ExprNode, int] | None:
    """For a copy of a vector with one new component: the vector, that component, and its index."""
    if node.op is not Op.CONSTRUCT or not node.type.is_vector:
        return None
    kept: list[ExprNode] = []
    changed, start = [], 0
    for part in node.args:
        span = tuple(range(start, start := start + part.type.size))
        if part.op is PICK and part.args[0].type == node.type and part.indices == span:
            kept.append(part.args[0])
        else:
            changed += [(part, index) for index in span]
    return (kept[0], *changed[0]) if len(changed) == len(set(kept)) == 1 else None


def _needs_variable(graph: Graph) -> set[ExprNode]:
    """The nodes that are not to be written in place, unless they are as short as a name."""
    uses = Counter([*graph.results, *(jump.values if (jump := jump_of(graph)) else ())])
    sides: set[ExprNode] = set()  # of a choice that has no other name
    skippable: set[ExprNode] = set()  # what `?:`, `&&` or an `if` might not evaluate
    for node in reversed(graph.nodes):
        if node.op is LOOP:
            count, initial, captures = node.loop.split_args(node.args)
            test = branch_test(node)
            uses.update([*initial, *captures, *captures, *([test] if test else [count, count])])
            skippable.update(initial)
        elif uses[node]:
            uses.update(node.args * (2 if node.op is READ else 1))
        if node.op is SELECT:
            sides.update(arg for arg in node.args[1:] if node.name in ("", arg.name))
        if node in skippable or node.op is SELECT or node.type == BOOL:
            skippable.update(node.args)
    return {
        node
        for node in graph.nodes
        if node.op is not INPUT
        and (
            (node.name and node not in sides)
            or (uses[node] > 1 and node.op is not CONSTANT)
            or node.type.rows
            or (node in skippable and _reads_pixel(node))  # it needs its neighbours to run it too
        )
    }


def _reads_pixel(node: ExprNode) -> bool:
    return node.reads_pixel or (node.op is CALL and node.routine.graph.reads_pixel)
