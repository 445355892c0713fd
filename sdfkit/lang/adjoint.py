"""Reverse-mode automatic differentiation, from one graph of scalars to another.

One backward sweep gives a result's derivative by every input, at a few times the cost of the result
itself. Each node gets an *adjoint*, the derivative of the result by that node, and passes it on to
its arguments by the chain rule.

A loop keeps no record of its iterations, so it cannot be swept backward. Instead each iteration
sweeps its own body, and the loop carries the derivatives of its state forward. To the sweep around
it, the loop is then one operation whose partial derivatives are known.

The side of a choice that is not taken may hold NaN, which an adjoint of 0 would not cancel. So an
adjoint comes with a *gate*, the condition under which its node counts.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial, reduce
from itertools import chain, islice
from typing import NamedTuple

from .derivative import ZERO_DERIVATIVE, chain_rule
from .errors import formula_error
from .graph import ExprNode, Graph, Loop
from .opcodes import ITEM, LOOP, READ, SELECT, Op
from .scalars import ScalarBuilder
from .types import FLOAT

# What a derivative is taken by: a node of the original graph, or a column that tables depend on.
Source = ExprNode | int
Partials = dict[Source, ExprNode]

_FIRST_WINS = {Op.MIN: Op.LESS_EQUAL, Op.MAX: Op.GREATER_EQUAL}  # as in `chain_rule`
_CONSTANT_OPS = ZERO_DERIVATIVE - {Op.DFDX, Op.DFDY}


class Adjoint(NamedTuple):
    value: ExprNode
    gate: ExprNode


class Dependence:
    """Finds along which edges derivatives flow."""

    def __init__(self) -> None:
        self._patterns: dict[Graph, list[int]] = {}

    def sources(self, node: ExprNode) -> Sequence[ExprNode]:
        """The nodes whose derivatives that of `node` is made of. A table counts as one."""
        if node.type != FLOAT or node.op in _CONSTANT_OPS:
            return ()
        if node.op is ITEM:
            loop = node.args[0]
            return [loop.args[index] for index in _bits(self.pattern(loop.loop)[node.index])]
        return node.args[:1] if node.op is READ else node.args

    def masks(self, graph: Graph, of_arguments: Sequence[int]) -> dict[ExprNode, int]:
        """For each node, the union of the masks of the arguments that it depends on."""
        masks = dict(zip(graph.arguments, of_arguments, strict=True))
        for node in graph.nodes:
            mask = 0
            for source in self.sources(node):
                mask |= masks[source]
            masks[node] = mask
        return masks

    def needed(self, graph: Graph, results: Collection[ExprNode]) -> set[ExprNode]:
        """The nodes that the derivatives of these results depend on."""
        needed = set(results)
        for node in reversed(graph.nodes):
            if node in needed:
                needed.update(self.sources(node))
        return needed

    def pattern(self, loop: Loop) -> list[int]:
        """For each final state, a bit for each argument of the LOOP node that it depends on."""
        if loop.graph not in self._patterns:
            own = [(n.type.kind == "float") << k for k, n in enumerate(loop.graph.arguments)]
            masks, count = self.masks(loop.graph, own), len(loop.state)
            found = [own[k] | masks[each] for k, each in enumerate(loop.next_state, 1)]
            for via in range(count):  # Warshall's transitive closure
                found = [each | found[via] if each >> via + 1 & 1 else each for each in found]
            self._patterns[loop.graph] = found
        return self._patterns[loop.graph]


def _bits(mask: int) -> Iterator[int]:
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


class ReverseMode:
    """`tangents` holds, for a table of the new graph, its derivative by each column."""

    def __init__(
        self, dependence: Dependence, tangents: Mapping[ExprNode, Mapping[int, ExprNode]]
    ) -> None:
        self.emit, self._dependence, self._tangents = ScalarBuilder(), dependence, tangents
        self._zero, self._one = self.emit.constant(0.0), self.emit.constant(1.0)
        self._open = self.emit.constant(True, "bool")

    def run(
        self,
        graph: Graph,
        arguments: Sequence[ExprNode],
        varying: Sequence[bool],
        wanted: Sequence[ExprNode],
    ) -> tuple[list[ExprNode], list[Partials]]:
        """The results on these arguments, and the `wanted` ones' derivatives by the `varying`."""
        masks = self._dependence.masks(graph, varying)
        active = {each for each in self._dependence.needed(graph, wanted) if masks[each]}
        values = dict(zip(graph.arguments, arguments, strict=True))
        finals: dict[ExprNode, tuple[list[ExprNode], dict[int, Partials]]] = {}
        items = defaultdict(list)
        for node in graph.nodes:
            if node.op is ITEM and node in active:
                items[node.args[0]].append(node.index)
        for node in graph.nodes:
            if node.op is ITEM:
                values[node] = finals[node.args[0]][0][node.index]
                continue
            args = tuple([values[arg] for arg in node.args])
            if node.op is LOOP:
                finals[node] = self._loop(
                    node, args, [masks[a] > 0 for a in node.args], items[node]
                )
            else:
                values[node] = self.emit.rebuild(node, args)
        steps = [node for node in reversed(graph.nodes) if node in active]
        loops = {node: partials for node, (_, partials) in finals.items()}
        derivatives = [self._sweep(each, steps, active, values, loops) for each in wanted]
        return [values[each] for each in graph.results], derivatives

    def _sweep(
        self,
        result: ExprNode,
        steps: Sequence[ExprNode],
        active: Collection[ExprNode],
        values: Mapping[ExprNode, ExprNode],
        loops: Mapping[ExprNode, Mapping[int, Partials]],
    ) -> Partials:
        pending: dict[Source, list[Adjoint]] = defaultdict(list)
        if result in active:
            pending[result].append(Adjoint(self._one, self._open))
        for node in steps:
            if node not in pending:
                continue
            adjoint = self._merged(pending.pop(node))
            if node.op is ITEM:
                shares = self._through(adjoint, loops[node.args[0]][node.index])
            elif node.op is READ:
                table, row = (values[arg] for arg in node.args)
                tangents = self._tangents[table].items()
                read: Partials = {k: self.emit.rebuild(node, (each, row)) for k, each in tangents}
                shares = self._through(adjoint, read)
            else:
                shares = self._to_arguments(node, adjoint, active, values)
            for source, share in shares:
                pending[source].append(share)
        return {source: self._gated(self._merged(each)) for source, each in pending.items()}

    def _to_arguments(
        self,
        node: ExprNode,
        adjoint: Adjoint,
        active: Collection[ExprNode],
        values: Mapping[ExprNode, ExprNode],
    ) -> Iterator[tuple[Source, Adjoint]]:
        emit, args = self.emit, [values[arg] for arg in node.args]
        if node.op in (Op.DFDX, Op.DFDY):
            raise formula_error("fwidth, dfdx and dfdy have no derivative by a Param")
        for index, arg in enumerate(node.args):
            if arg not in active:
                continue
            value, gate = adjoint
            if node.op is SELECT or node.op in _FIRST_WINS:
                test = args[0] if node.op is SELECT else emit(_FIRST_WINS[node.op], *args)
                gate = emit(Op.AND, gate, emit(Op.NOT, test) if index == len(args) - 1 else test)
            elif node.op is Op.MULTIPLY:
                value = emit(Op.MULTIPLY, value, args[1 - index])
            else:  # on scalars, the rule for a tangent is its own transpose
                seeds = [value if k == index else self._zero for k in range(len(args))]
                value = chain_rule(emit, node.op, values[node], args, seeds)
            yield arg, Adjoint(value, gate)

    def _through(self, adjoint: Adjoint, partials: Partials) -> Iterator[tuple[Source, Adjoint]]:
        """Passes an adjoint through known partial derivatives. One that is 0 closes the gate."""
        emit = self.emit
        for source, slope in partials.items():
            gate = adjoint.gate
            if isinstance(source, ExprNode):
                gate = emit(Op.AND, gate, emit(Op.NOT_EQUAL, slope, 0))
            yield source, Adjoint(emit(Op.MULTIPLY, adjoint.value, slope), gate)

    def _merged(self, shares: Sequence[Adjoint]) -> Adjoint:
        if len(shares) == 1:
            return shares[0]
        by_gate = defaultdict(list)
        for value, gate in shares:
            by_gate[gate].append(value)
        sums = [Adjoint(self.sum(values), gate) for gate, values in by_gate.items()]
        if len(sums) == 1:
            return sums[0]
        gate = reduce(partial(self.emit, Op.OR), by_gate)
        return Adjoint(self.sum([*map(self._gated, sums)]), gate)

    def _gated(self, adjoint: Adjoint) -> ExprNode:
        return self.emit(SELECT, adjoint.gate, adjoint.value, 0)

    def sum(self, terms: Sequence[ExprNode]) -> ExprNode:
        return reduce(partial(self.emit, Op.ADD), terms, self._zero)

    def _loop(
        self,
        node: ExprNode,
        args: Sequence[ExprNode],
        varying: Sequence[bool],
        wanted: Sequence[int],
    ) -> tuple[list[ExprNode], dict[int, Partials]]:
        """A loop's final state, and the derivatives of the `wanted` parts by its arguments."""
        emit, loop, count = self.emit, node.loop, len(node.loop.state)
        trip_count, initial, captures = loop.split_args(args)
        pattern = self._dependence.pattern(loop)

        def sources(state: int) -> list[Source]:
            indices = [index for index in _bits(pattern[state]) if varying[index]]
            each: Iterator[Collection[Source]] = (
                self._tangents[args[k]] if args[k].type.rows else [node.args[k]] for k in indices
            )
            return list(dict.fromkeys(chain(*each)))

        reached = sorted({k - 1 for state in wanted for k in _bits(pattern[state]) if k <= count})
        carried = {state: found for state in reached if (found := sources(state))}
        outer = dict(zip(loop.graph.arguments, node.args, strict=True))
        is_varying = [False, *(state in carried for state in range(count)), *varying[count + 1 :]]

        def unpacked(flat: Sequence[ExprNode]) -> dict[int, Partials]:
            rest = iter(flat[count:])
            return {
                state: dict(zip(own, islice(rest, len(own)), strict=True))
                for state, own in carried.items()
            }

        def iteration(counter: ExprNode, state: list[ExprNode]) -> list[ExprNode]:
            before = {loop.state[index]: each for index, each in unpacked(state).items()}
            results, steps = self.run(
                loop.graph,
                [counter, *state[:count], *captures],
                is_varying,
                [loop.next_state[index] for index in carried],
            )
            for own, step in zip(carried.values(), steps, strict=True):
                terms = defaultdict(list)
                for by, slope in step.items():
                    if by not in before:
                        terms[outer[by] if isinstance(by, ExprNode) else by].append(slope)
                        continue
                    for source, earlier in before[by].items():
                        product = emit(Op.MULTIPLY, slope, earlier)
                        terms[source].append(emit(SELECT, emit(Op.EQUAL, slope, 0), 0, product))
                results += [self.sum(terms[source]) for source in own]
            return results

        first = [
            self._one if source is node.args[state + 1] else self._zero
            for state, own in carried.items()
            for source in own
        ]
        final = emit.loop(trip_count, [*initial, *first], iteration, *loop.kind)
        return final[:count], unpacked(final)
