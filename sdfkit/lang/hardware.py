"""Leaves screen derivatives to the GPU where it gets them right, and to the chain rule elsewhere.

A GPU subtracts the values of neighbouring pixels. That is undefined if they took different paths,
and is a seam if the value jumps between them. So it is asked about the last continuous values
before a jump, a branch or a loop, and the chain rule carries its answers on.
"""

from collections.abc import Mapping, Sequence
from functools import partial

from .continuity import CONTINUOUS, JUMPING, UNIFORM, ContinuityAnalysis, Variation, Variations
from .derivative import Dual
from .differentials import PixelDifferentiator, TangentDemand, constant, named_dual
from .graph import ExprNode, Graph, Routine
from .opcodes import CALL, CONSTANT, LOOP, Op
from .pixels import screen_derivative
from .rewriting import copied, copied_loop, interpret, named_like


def for_hardware(routine: Routine) -> Routine:
    """The routine for a fragment shader. Its float arguments are taken to be continuous."""
    kinds = (each.type.kind for each in routine.graph.arguments)
    arguments = tuple(CONTINUOUS if kind == "float" else JUMPING for kind in kinds)
    return _HardwareDifferentiator().routine(routine, arguments)


class _HardwareDifferentiator(PixelDifferentiator):
    def __init__(self) -> None:
        super().__init__()
        self._continuity = ContinuityAnalysis()
        self._graphs: dict[tuple[Graph, Variations], Graph] = {}

    def routine(self, routine: Routine, variations: Variations) -> Routine:
        graph = routine.graph
        if routine.builtin or not graph.reads_pixel:
            return routine
        if (graph, variations) not in self._graphs:
            results = self._rewritten(graph, graph.arguments, variations)
            self._graphs[graph, variations] = Graph(graph.arguments, results)
        return routine._replace(graph=self._graphs[graph, variations])

    def _rewritten(
        self, graph: Graph, arguments: Sequence[ExprNode], variations: Variations
    ) -> list[ExprNode]:
        """The results of a graph that all pixels run together."""
        varies, passed = self._continuity.of(graph, variations)
        demand, exact = TangentDemand(), set()
        for node in reversed(graph.nodes):
            is_carried = varies[node] is JUMPING and (node in demand.nodes or demand.results[node])
            if is_carried or self._misleads_hardware(node, varies, passed.get(node, ())):
                exact.add(node)
                self._spread(node, demand)

        def seeded(node: ExprNode, value: ExprNode) -> Dual:
            is_in_memory = node.type.rows and not node.type.is_computed
            if node not in demand.nodes or varies[node] is UNIFORM or is_in_memory:
                return constant(value)
            tangents = (screen_derivative(op, value).node for op in (Op.DFDX, Op.DFDY))
            return named_dual(node, Dual(value, tuple(tangents)))

        def step(node: ExprNode, args: list[Dual]) -> Dual | list[Dual]:
            if node in exact:
                return self._advance(demand, node, args)
            values = [each.value for each in args]
            if node.op is LOOP:  # all pixels run it alike, or it does not read the pixel
                run = partial(self._rewritten, variations=passed[node])
                return [*map(constant, copied_loop(node.loop, values, run))]
            callee = self.routine(node.routine, passed[node]) if node.op is CALL else None
            return constant(copied(node, values, callee))

        def finish(node: ExprNode, dual: Dual) -> Dual:
            if node in exact:
                return named_dual(node, dual)
            return seeded(node, named_like(node, dual.value))

        given = list(map(seeded, graph.arguments, arguments))
        return [each.value for each in interpret(graph, given, step, finish)]

    def _misleads_hardware(
        self, node: ExprNode, varies: Mapping[ExprNode, Variation], passed: Variations
    ) -> bool:
        """Whether it reads the pixel in divergent flow, or by a value that has jumped before it."""
        if node.op is not CALL and node.op is not LOOP:
            return node.reads_pixel and varies[node.args[0]] is JUMPING
        graph = node.routine.graph if node.op is CALL else node.loop.graph
        if not graph.reads_pixel:
            return False
        if node.op is LOOP and (node.args[0].varies or node.loop.stop.op is not CONSTANT):
            return True
        needed = self._demand(graph, ()).nodes
        pairs = zip(graph.arguments, passed, strict=True)
        return any(own in needed and variation is JUMPING for own, variation in pairs)
