"""Turns a min or max of many like terms, in a user's formula, into a boolean with a tape.

Like terms differ only in their numbers, so the lanes of a vector can each run their own. That makes
rays several times as fast as they are through `large_formulas/`, which serves all other formulas.
Terms need not be distances, so their bounds come from interval arithmetic.
"""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

import numpy as np

from ...lang import build
from ...lang.function import call
from ...lang.graph import ExprNode, Graph, Routine, reachable, variable
from ...lang.hints import Float, Vec, Vec2
from ...lang.interval import value_range
from ...lang.opcodes import Op
from ...lang.types import FLOAT
from ...lang.value import Value
from ...math.construct import vec2
from ..box import Box
from ..node import Node, Sample, walk
from ..nodes.booleans import Intersection, Union
from ..sampler import Sampler
from .pruned import MANY_PARTS

_MAX_TEMPLATES = 4  # each lane pays for all kinds of term
_MAX_TERM_NODES = 200
_LINEAR_OPS = (Op.ADD, Op.SUBTRACT, Op.MULTIPLY)


class _UnsuitableError(Exception):
    """The formula cannot be pruned, and is evaluated as it was written."""


def _routine(name: str, arguments: Sequence[ExprNode], result: ExprNode) -> Routine:
    return Routine(name, "", Graph(arguments, [result]), (), None, False)


class Term(Node):
    """A `MinMaxTree`'s leaf. Its arguments are a scale, an offset, and its routine's numbers."""

    name, quality = "term", "estimate"
    is_convex = is_lipschitz = False
    has_interval = True

    def __init__(self, tree: "MinMaxTree", routine: Routine, *arguments: Any) -> None:
        super().__init__((), *arguments)
        self.tree, self.routine, self.dim = tree, routine, tree.dim

    @property
    def structure_key(self) -> object:
        return self.routine.graph

    def sample(self, p: Vec, scale: Float, offset: Float, *numbers: Float) -> Sample:
        return Sample(call(self.routine, [each.node for each in (*p, *numbers)]) * scale + offset)

    def interval(self, sampler: Sampler, center: Vec, half: Float) -> Vec2:
        return vec2(*value_range(lambda p: sampler(self, p).distance, center - half, center + half))

    def bounds(self, *_: Any) -> Box:
        return self.tree.region()


def _linear_step(node: ExprNode) -> tuple[ExprNode, float, float] | None:
    """(x, a, b), if the node is a * x + b for constants a and b."""
    if node.op is Op.NEGATE:
        return node.args[0], -1, 0
    if node.op not in _LINEAR_OPS:
        return None
    left, right = node.args
    for constant, x, sign in ((right, left, 1), (left, right, -1)):
        if constant.op is Op.CONSTANT:
            number = constant.numbers[0]
            if node.op is Op.MULTIPLY:
                return x, number, 0
            return (x, 1, number) if node.op is Op.ADD else (x, sign, -sign * number)
    return None


class MinMaxTree:
    """A formula, split into its largest tree of min and max and the expression around that.

    `region` gives the box in which the formula will mostly be evaluated.
    """

    def __init__(
        self,
        routine: Routine,
        flat: Graph,
        root: ExprNode,
        term_counts: dict[ExprNode, int],
        region: Callable[[], Box],
    ) -> None:
        self.dim, self.region, self._term_counts = (
            routine.graph.arguments[0].type.size,
            region,
            term_counts,
        )
        self._point, fixed = flat.arguments[: self.dim], flat.arguments[self.dim :]
        inputs = (each.read().node for each in routine.graph.inputs)
        self._inputs = dict(zip(fixed, chain(*map(build.components, inputs)), strict=True))
        self._outer = _routine(routine.name, [*self._point, root, *fixed], flat.results[0])
        self._templates: dict[Any, Routine] = {}
        self._root: Node = walk(self._visit, root, (1.0, 0.0))  # type: ignore[arg-type]

    @classmethod
    def find(cls, routine: Routine, flat: Graph, region: Callable[[], Box]) -> "MinMaxTree | None":
        """The formula's tree, or None if it has none that is large enough and can be pruned."""
        term_counts: dict[ExprNode, int] = {}
        for node in flat.nodes:
            if node.type == FLOAT and node.op in (Op.MIN, Op.MAX):
                term_counts[node] = sum(term_counts.get(arg, 1) for arg in node.args)
            elif node.type == FLOAT and (step := _linear_step(node)) and step[0] in term_counts:
                term_counts[node] = term_counts[step[0]]
        root = max(term_counts, key=term_counts.__getitem__, default=None)
        # A graph that reuses its subexpressions many times would be larger as a tree than as code.
        if root is None or not MANY_PARTS <= term_counts[root] <= len(flat.nodes):
            return None
        try:
            return cls(routine, flat, root, term_counts, region)
        except _UnsuitableError:
            return None

    def _visit(self, node: Any, linear: tuple[float, float]) -> Any:
        """The CSG node for scale * node + offset. A negative scale swaps min and max."""
        scale, offset = linear
        while step := _linear_step(node):
            node, scale, offset = step[0], scale * step[1], offset + scale * step[2]
        return (self._join if node in self._term_counts else self._term)(node, scale, offset)

    def _join(self, node: ExprNode, scale: float, offset: float) -> Any:
        sides = (yield node.args[0], (scale, offset)), (yield node.args[1], (scale, offset))
        return (Union if (node.op is Op.MIN) == (scale > 0) else Intersection)(sides, np.array(0.0))

    def _term(self, result: ExprNode, scale: float, offset: float) -> Term:
        """Each use of a constant or Param becomes an argument, so like terms share code."""
        numbers: list[Any] = []
        slots: dict[ExprNode, Any] = {node: f"axis {i}" for i, node in enumerate(self._point)}

        def slot(node: ExprNode) -> Any:
            if node.type == FLOAT and (node.op is Op.CONSTANT or node in self._inputs):
                numbers.append(
                    Value(self._inputs[node]) if node in self._inputs else np.array(node.numbers[0])
                )
                return f"number {len(numbers) - 1}"
            if (
                node in self._inputs
                or node.op in (Op.LOOP, Op.READ)
                or len(slots) > _MAX_TERM_NODES
            ):
                raise _UnsuitableError
            return slots[node]

        steps: list[Any] = []
        for node in reachable([result], lambda _: False):
            if node.op is not Op.VARIABLE and (node.op, node.type) != (Op.CONSTANT, FLOAT):
                slots[node] = len(steps)
                steps.append((node.op, node.type, tuple(map(slot, node.args)), node.payload))
        structure = tuple(steps), slot(result)
        if structure not in self._templates:
            self._templates[structure] = self._build(*structure, len(numbers))
        return Term(self, self._templates[structure], np.array(scale), np.array(offset), *numbers)

    def _build(self, steps: Sequence[Any], result: Any, count: int) -> Routine:
        if len(self._templates) == _MAX_TEMPLATES:
            raise _UnsuitableError
        names = [*(f"axis {i}" for i in range(self.dim)), *(f"number {i}" for i in range(count))]
        arguments = {name: variable(FLOAT, name) for name in names}
        nodes: dict[Any, ExprNode] = dict(arguments)
        for index, (op, type, args, payload) in enumerate(steps):
            nodes[index] = ExprNode(op, type, tuple(nodes[each] for each in args), payload)
        return _routine("term", list(arguments.values()), nodes[result])

    def value(self, sampler: Sampler, p: Vec) -> Float:
        """The whole formula, with the tree's value from the sampler."""
        tree = sampler(self._root, p).distance
        return call(self._outer, [*(each.node for each in (*p, tree)), *self._inputs.values()])
