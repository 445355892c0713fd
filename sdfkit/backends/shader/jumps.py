"""Brings back the `break`, `continue` and `return` of Python's loops.

Tracing has made each into a flag, which ends the loop before its next iteration, and into choices
between what the paths leave. This is jump threading by partial evaluation. What remains of a block
is simplified on the assumption that a condition holds. If that leaves a jump, it goes into an `if`,
and the block goes on with the opposite assumption.
"""

from bisect import bisect, bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence

from ...lang import build
from ...lang.flow.outcomes import FLAG_NAMES, Jump
from ...lang.graph import ExprNode, Graph, Loop, next_serial, reachable, variable
from ...lang.opcodes import CONSTANT, CONVERT, ITEM, LOOP, PICK, SELECT, Op
from ...lang.rewriting import fresh_variables
from ...lang.types import BOOL, INT
from .facts import facts_of, known_truth, with_opposites
from .simplify import GraphSimplifier, Nodes, is_all
from .structure import JumpingGraph, JumpStatement, branch_test, jump_of

# Each loop and each `if` costs a pass over the rest of its block. Past these counts, flags stay,
# and the remaining jumps share an `if`.
_MOST_LOOPS = 64
_MOST_GUARDS = 16
_FREE = (CONSTANT, CONVERT, PICK, Op.CONSTRUCT)  # a jump may repeat these from further on

Case = tuple[ExprNode, bool]  # a condition, and whether it holds
Results = Callable[[], Nodes]  # made on demand
Simplifiers = Callable[[], GraphSimplifier]


def with_jumps(graph: Graph, simplifiers: Simplifiers) -> Graph:
    """A function's graph, with `JumpingGraph`s. `simplifiers` makes a new one for each copy."""
    if sum(map(_may_jump, graph.all_nodes())) > _MOST_LOOPS:
        return graph
    # A screen derivative needs the neighbouring pixels, so none of those may have returned.
    ending = _BlockEnding() if graph.reads_pixel else _CertainJump(JumpStatement("return"))
    block = _ThreadedBlock(simplifiers, graph.results, ending, start=-1)
    return JumpingGraph(graph.arguments, block.results, block.effects)


class _BlockEnding:
    """What follows a block, as far as its results decide that."""

    def jump(self, results: Nodes) -> JumpStatement | None:
        """The one statement that does all that follows these results, if there is one."""
        return None

    def needed(self, results: Nodes) -> set[int]:
        """The indices of the results that may be read."""
        return set(range(len(results)))

    def cases(self, results: Nodes) -> Iterator[Case]:
        """Those in which the block may jump. Each is a result, so that its guard settles it."""
        return iter(())

    def skips(self, results: Nodes) -> Iterator[Case]:
        """Further cases, which may be a `continue`. The block is right without their guards."""
        return iter(())

    def guarded(self, taken: Nodes, others: Results, start: int) -> JumpStatement | None:
        """The jump for a case, from the results in it and outside it, made since `start`."""
        return self.jump(taken)


class _CertainJump(_BlockEnding):
    def __init__(self, jump: JumpStatement) -> None:
        self._jump = jump

    def jump(self, results: Nodes) -> JumpStatement:
        return self._jump._replace(values=results)


class _ThreadedBlock:
    """Finds the jumps among the nodes after `start` that lead to `results`.

    `effects` become the loops and branches that have jumps, and `results` those of the other paths.
    """

    def __init__(
        self, simplifiers: Simplifiers, results: Nodes, ending: _BlockEnding, start: int
    ) -> None:
        self.simplifiers, self.results, self.ending = simplifiers, results, ending
        self.effects: list[ExprNode] = []
        self._done = start  # the serial up to which nodes have their final form
        while True:
            nodes = _made_after(self._done, self.results)
            loops = list(filter(_may_jump, nodes))
            if any(self._add_guard(case, loops) for case in self._cases(nodes)):
                continue
            if not loops:
                break
            self._add_loop(loops[0])

    def _cases(self, nodes: Nodes) -> list[Case]:
        cases = list(self.ending.cases(self.results))
        if len(self.effects) < _MOST_GUARDS:
            earlier = [part for case in cases for part in _earlier_cases(case, nodes)]
            cases = [*earlier, *cases, *self.ending.skips(self.results)]
        unknown = (case for case in dict.fromkeys(cases) if case[0].op is not CONSTANT)
        return sorted(unknown, key=lambda case: _position(case[0]))

    def _add_guard(self, case: Case, loops: Nodes) -> bool:
        """Adds an `if` that ends with a jump, if the case has one and comes before `loops`."""
        condition, truth = case
        last, test = max(self._done, _position(condition)), set(_made_after(self._done, case[:1]))
        if any(each.serial <= last or each in test for each in loops):
            return False

        def assuming(truth: bool) -> list[ExprNode]:
            return self.copy(lambda node: node.serial <= last or node in test, (condition, truth))

        counter = variable(INT)
        jump = self.ending.guarded(assuming(truth), lambda: assuming(not truth), counter.serial)
        if not jump:
            return False
        inner = _ThreadedBlock(self.simplifiers, jump.values, _CertainJump(jump), counter.serial)
        holds = condition if truth else self.simplifiers().negated(condition)
        graph = _body([counter], [], inner.effects, jump._replace(values=inner.results))
        self._add(_loop_node(ExprNode(CONVERT, INT, (holds,)), [], Loop(graph, is_branch=True)))
        self.results = assuming(not truth)
        return True

    def _add_loop(self, node: ExprNode) -> None:
        loop, rest = node.loop, _Remainder(self, node)
        count, initial, captures = loop.split_args(node.args)
        counter, *state = fresh_variables(loop)
        ending = _BranchEnding(rest) if loop.is_branch else _LoopEnding(rest, state)
        start = next_serial()
        results = self.simplifiers().run(loop.graph, [counter, *ending.before, *captures])
        inner = _ThreadedBlock(self.simplifiers, results, ending, start)
        jump = ending.last_jump(inner.results)
        stores = {} if jump else _stores(ending.before, inner.results, ending.needed(inner.results))
        whole = _body([counter], [*stores.values()], inner.effects, jump)
        jumps = list(filter(None, map(jump_of, _graphs_in(whole))))
        used = {*whole.nodes, *(target for each in jumps for target in each.targets)}
        kept = [index for index, each in enumerate(state) if index in stores or each in used]
        variables = [counter, *(state[index] for index in kept)]
        graph = _body(variables, [stores.get(at, state[at]) for at in kept], inner.effects, jump)
        made = _loop_node(count, [initial[index] for index in kept], loop._replace(graph=graph))
        finals = list(initial)
        for place, index in enumerate(kept):
            name = rest.items[index].name if index in rest.items else ""
            finals[index] = ExprNode(ITEM, initial[index].type, (made,), place, name)
        self._add(made, has_jumps=bool(jumps))
        self.results = rest.results(finals)

    def _add(self, node: ExprNode, has_jumps: bool = True) -> None:
        self.effects += [node] * has_jumps
        self._done = next_serial()

    def copy(
        self,
        stays: Callable[[ExprNode], bool],
        case: Case | None,
        replaced: Mapping[ExprNode, ExprNode] = {},
    ) -> list[ExprNode]:
        """The results in a case, from simplified copies of all nodes but those that stay."""
        facts, given = with_opposites(facts_of(*case)) if case else {}, {}

        def is_given(node: ExprNode) -> bool:
            if node in replaced:
                given[node] = replaced[node]
            elif (known := known_truth(node, facts)) is not None:
                given[node] = build.as_node(known)
            elif stays(node.args[0] if node.op is ITEM else node):
                given[node] = node
            return node in given

        reachable(self.results, is_given)
        return self.simplifiers().run(Graph([*given], self.results), [*given.values()])


class _Remainder:
    """The rest of a block, after one of its loops or branches."""

    def __init__(self, block: _ThreadedBlock, node: ExprNode) -> None:
        self._block, self.node = block, node
        self.initial = node.loop.split_args(node.args)[1]
        later = _made_after(node.serial, block.results)
        self.items = {each.index: each for each in later if each.op is ITEM and node in each.args}

    def results(self, finals: Nodes, is_entered: bool | None = None) -> list[ExprNode]:
        """The block's results, from this final state. `is_entered` is for a branch."""
        test = branch_test(self.node)
        case = (test, is_entered) if test and is_entered is not None else None
        replaced = {item: finals[index] for index, item in self.items.items()}
        return self._block.copy(lambda node: node.serial < self.node.serial, case, replaced)

    def jump(self, finals: Nodes, is_entered: bool = True) -> JumpStatement | None:
        """The jump that follows this final state, if there is nothing to compute before it."""
        start = next_serial()
        jump = self._block.ending.jump(self.results(finals, is_entered))
        is_free = jump and all(node.op in _FREE for node in _made_after(start, jump.values))
        return jump if is_free else None

    def needed(self, finals: Nodes) -> set[int]:
        """The indices of the final state that may be read, given the constant flags in it."""
        probes = [each if _is_known(each) else variable(each.type) for each in finals]
        results = self.results(probes, is_entered=True)
        roots = [results[index] for index in self._block.ending.needed(results)]
        read = set(_made_after(self.node.serial, roots))
        return {index for index in self.items if _is_known(probes[index]) or probes[index] in read}


class _BranchEnding(_BlockEnding):
    """Its results, as a loop's, are `stop` and then the state."""

    def __init__(self, rest: _Remainder) -> None:
        self._rest, self.before = rest, rest.initial

    def jump(self, results: Nodes) -> JumpStatement | None:
        return self._rest.jump(results[1:])

    def needed(self, results: Nodes) -> set[int]:
        return {index + 1 for index in self._rest.needed(results[1:])}

    def cases(self, results: Nodes) -> Iterator[Case]:
        for first, result in zip(self.before, results[1:], strict=True):
            if _is_known(first):
                yield result, is_all(first, False)

    def guarded(self, taken: Nodes, others: Results, start: int) -> JumpStatement | None:
        jump = self.jump(taken)
        return jump and _unless_alike(jump, self.jump(others()))

    def last_jump(self, results: Nodes) -> JumpStatement | None:
        return _unless_alike(self.jump(results), self._rest.jump(self.before, is_entered=False))


class _LoopEnding(_BlockEnding):
    """No iteration begins with a flag set, so `before` has false for those."""

    def __init__(self, rest: _Remainder, state: Nodes) -> None:
        self._rest, self._state, loop = rest, state, rest.node.loop
        self._flags = [at for at, each in enumerate(state) if each.name in FLAG_NAMES.values()]
        self.before = self._with_flag(state, None)
        read = {*loop.graph.results, *(arg for node in loop.graph.nodes for arg in node.args)}
        self._carried = {index for index, each in enumerate(loop.state) if each in read}
        if not loop.is_while or any(term not in loop.state for term in _terms(loop.stop)):
            self._carried |= rest.needed(self.before)  # it can end without a jump

    def _with_flag(self, state: Nodes, flag: int | None) -> list[ExprNode]:
        """An iteration has only one jump, so the other flags are false."""
        return [
            build.as_node(index == flag) if index in self._flags else each
            for index, each in enumerate(state)
        ]

    def jump(self, results: Nodes) -> JumpStatement | None:
        stop, *state = results
        if not is_all(stop, False):
            return JumpStatement("break") if is_all(stop, True) else None
        flag = next((index for index in self._flags if is_all(state[index], True)), None)
        if flag is None:
            return None
        state = self._with_flag(state, flag)
        if flag in self._rest.items or self._state[flag].name == FLAG_NAMES[Jump.RETURN]:
            further = self._rest.jump(state)
            if further and further.keyword == "return":
                return further
        return self._storing("break", state, self._rest.needed(state))

    last_jump = jump

    def _storing(self, keyword: str, state: Nodes, needed: set[int]) -> JumpStatement:
        stores = _stores(self.before, state, needed, offset=0)
        return JumpStatement(keyword, [*stores.values()], [self._state[index] for index in stores])

    def needed(self, results: Nodes) -> set[int]:
        needed = {*self._flags, *self._carried}
        if not all(is_all(results[index + 1], False) for index in self._flags):
            needed |= self._rest.needed(results[1:])
        return {0, *(index + 1 for index in needed)}

    def cases(self, results: Nodes) -> Iterator[Case]:
        stop, *state = results
        yield from ((each, True) for each in (stop, *(state[index] for index in self._flags)))

    def skips(self, results: Nodes) -> Iterator[Case]:
        """`if test: continue` makes a choice on the test, or a branch on its negation."""
        for each in (results[index + 1] for index in sorted(self._carried)):
            test = _choice_test(each)
            if test and (each.op is SELECT or test.op is Op.NOT):
                yield test, each.op is SELECT

    def guarded(self, taken: Nodes, others: Results, start: int) -> JumpStatement | None:
        """A case is a `continue` if it does no more than the statements before it have done."""
        stop, *state = taken
        if not all(is_all(each, False) for each in (stop, *(state[at] for at in self._flags))):
            return self.jump(taken)
        jump = self._storing("continue", state, self._carried)
        pairs = zip(jump.targets, jump.values, strict=True)
        is_done = all(new.name == old.name and new.serial < start for old, new in pairs)
        if not is_done:
            return None
        # It must skip a statement, and not only the rest of a test such as `a and b`.
        _, *rest = others()
        updates = [rest[index] for index in self._carried.difference(self._flags)]
        tests = _made_after(start, [rest[index] for index in self._flags])
        statements = [*_made_after(start, updates), *filter(_is_statement, tests)]
        return jump if any(each.args for each in statements) else None


def _stores(before: Nodes, after: Nodes, needed: set[int], offset: int = 1) -> dict[int, ExprNode]:
    """By index, the new values of the state that changes and is needed."""
    return {
        index: new
        for index, (old, new) in enumerate(zip(before, after[offset:], strict=True))
        if index + offset in needed
        and old is not new
        and not (old.op is new.op is CONSTANT and old.numbers == new.numbers)
    }


def _unless_alike(jump: JumpStatement | None, other: JumpStatement | None) -> JumpStatement | None:
    """Two paths that make the same jump had better join first."""
    return None if jump and other and jump.keyword == other.keyword else jump


def _body(
    variables: Nodes, next_state: Nodes, effects: Nodes, jump: JumpStatement | None
) -> JumpingGraph:
    """The graph of a loop or a branch. As in `make_loop`, it captures what is older."""

    def is_captured(node: ExprNode) -> bool:
        return node.serial < variables[0].serial and node.op is not CONSTANT

    roots = [*next_state, *effects, *(jump.values if jump else ())]
    captures = filter(is_captured, reachable(roots, is_captured))
    return JumpingGraph([*variables, *captures], [build.as_node(False), *next_state], effects, jump)


def _loop_node(count: ExprNode, initial: Nodes, loop: Loop) -> ExprNode:
    captures = loop.split_args(loop.graph.arguments)[2]
    return ExprNode(LOOP, BOOL, (count, *initial, *captures), loop)


def _graphs_in(graph: Graph) -> list[Graph]:
    return [graph, *(node.loop.graph for node in graph.all_nodes() if node.op is LOOP)]


def _made_after(serial: int, roots: Sequence[ExprNode]) -> list[ExprNode]:
    nodes = reachable(roots, lambda node: node.serial <= serial)
    return [node for node in nodes if node.serial > serial]


def _may_jump(node: ExprNode) -> bool:
    if node.op is not LOOP:
        return False
    loop = node.loop
    is_candidate = not loop.is_branch or any(each.type == BOOL for each in loop.state)
    return bool(loop.source and is_candidate) or any(map(_may_jump, loop.graph.nodes))


def _is_statement(node: ExprNode) -> bool:
    return bool(node.name) or node.op is LOOP


def _is_known(node: ExprNode) -> bool:
    return node.op is CONSTANT and node.type == BOOL


def _terms(condition: ExprNode) -> list[ExprNode]:
    nodes = reachable([condition], lambda node: node.op is not Op.OR)
    return [node for node in nodes if node.op is not Op.OR]


def _choice_test(node: ExprNode) -> ExprNode | None:
    """The bool that decides a choice, or the result of a branch."""
    if node.op is ITEM and node.args[0].op is LOOP:
        return branch_test(node.args[0])
    return node.args[0] if node.op is SELECT and node.args[0].type == BOOL else None


def _position(condition: ExprNode) -> int:
    """The serial of its last test. The logic that joins tests is made only after their paths."""
    while condition.op in (Op.NOT, Op.AND, Op.OR) and not condition.name:
        condition = condition.args[-1]
    return condition.serial


def _without_not(condition: ExprNode, truth: bool) -> Case:
    return (condition.args[0], not truth) if condition.op is Op.NOT else (condition, truth)


def _earlier_cases(case: Case, nodes: Nodes) -> Iterator[Case]:
    """The tests that were made on the way to a case, and may each have had a jump of its own."""
    tests = {_without_not(test, True)[0] for test in map(_choice_test, nodes) if test}
    statements = [node.serial for node in filter(_is_statement, nodes)]
    while True:
        condition, truth = _without_not(*case)
        if test := _choice_test(condition):
            yield from [(test, True), (test, False)]
            return
        if condition.op not in (Op.AND, Op.OR) or condition.name:
            return
        first, second = condition.args
        case = first, condition.op is Op.OR  # in which the first decides alone
        # `a or b` stays whole, unless `a` decides more than this, or a statement is between them.
        if (
            case[1] != truth
            or _without_not(*case)[0] in tests
            or bisect(statements, _position(first)) < bisect_left(statements, _position(second))
        ):
            yield case
