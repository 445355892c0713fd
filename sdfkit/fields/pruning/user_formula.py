"""Turns a large nest of min and max in a user's formula into a tree that can be pruned.

Its terms need not be distances, so their intervals come from interval arithmetic.
"""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

import numpy as np

from ...lang import build
from ...lang.flatten import flatten
from ...lang.function import call
from ...lang.graph import ExprNode as Operation, Graph, Routine, reachable, variable
from ...lang.hints import Float, Vec, Vec2
from ...lang.interval import value_range
from ...lang.types import FLOAT
from ...lang.value import Value, as_value
from ...math.construct import vec2
from ..box import Box
from ..node import Node, Sample, walk
from ..nodes.booleans import Intersection, Union
from ..sampler import Sampler
from .pruned import MANY_PARTS, Pruned

_MOST_FORMS = 64  # different terms; with more, little code would be shared
_LARGEST_TERM = 200


class _UnsuitableError(Exception):
    pass


def _routine(name: str, arguments: Sequence[Operation], result: Operation) -> Routine:
    return Routine(name, "", Graph(arguments, [result]), (), None, False)


class Term(Node):
    """Its arguments are a scale, an offset, and the numbers of its routine."""

    name, quality = "term", "estimate"
    is_convex = is_lipschitz = False

    def __init__(self, nest: "Nest", routine: Routine, *arguments: Any) -> None:
        super().__init__((), *arguments)
        self.nest, self.routine, self.dim = nest, routine, nest.dim

    @property
    def recipe(self) -> Any:
        return self.routine.graph

    def sample(self, p: Vec, scale: Float, offset: Float, *numbers: Float) -> Sample:
        return Sample(call(self.routine, [each.node for each in (*p, *numbers)]) * scale + offset)

    def span(self, sampler: Sampler, center: Vec, half: Vec) -> Vec2:
        return vec2(*value_range(lambda p: sampler(self, p).distance, center - half, center + half))

    def bounds(self, *_: Any) -> Box:
        return self.nest.region()


def _linear_step(node: Operation) -> tuple[Operation, float, float] | None:
    """(x, a, b), if the node is a * x + b for constants a and b."""
    if node.op == "negate":
        return node.args[0], -1, 0
    if node.op not in ("add", "subtract", "multiply"):
        return None
    for index, (fixed, other) in enumerate((node.args[::-1], node.args)):
        if fixed.op == "constant":
            number, sign = fixed.attr[0], 1 if index else -1
            steps = {
                "add": (1, number),
                "subtract": (-sign, sign * number),
                "multiply": (number, 0),
            }
            return other, *steps[node.op]
    return None


class Nest:
    """`region` gives the box in which the formula will mostly be asked about."""

    def __init__(
        self,
        routine: Routine,
        flat: Graph,
        root: Operation,
        terms: dict[Operation, int],
        region: Callable[[], Box],
    ) -> None:
        self.dim, self.region, self._terms = routine.graph.arguments[0].type.size, region, terms
        self._point, fixed = flat.arguments[: self.dim], flat.arguments[self.dim :]
        inputs = (each.read().node for each in routine.graph.inputs)
        self._inputs = dict(zip(fixed, chain(*map(build.components, inputs)), strict=True))
        self._outer = _routine(routine.name, [*self._point, root, *fixed], flat.results[0])
        self._forms: dict[Any, Routine] = {}
        self.pruned = Pruned(walk(self._visit, root, (1.0, 0.0)))  # type: ignore[arg-type]

    @classmethod
    def find(cls, routine: Routine, region: Callable[[], Box]) -> "Nest | None":
        flat = flatten(routine.graph)
        terms: dict[Operation, int] = {}
        for node in flat.nodes:
            if node.type == FLOAT and node.op in ("min", "max"):
                terms[node] = sum(terms.get(arg, 1) for arg in node.args)
            elif node.type == FLOAT and (step := _linear_step(node)) and step[0] in terms:
                terms[node] = terms[step[0]]
        root = max(terms, key=terms.__getitem__, default=None)
        # A nest that uses its own parts many times over would be larger as a tree than as code.
        if root is None or routine.captures or not MANY_PARTS <= terms[root] <= len(flat.nodes):
            return None
        try:
            return cls(routine, flat, root, terms, region)
        except _UnsuitableError:
            return None

    def _visit(self, node: Any, linear: tuple[float, float]) -> Any:
        scale, offset = linear
        while step := _linear_step(node):
            node, scale, offset = step[0], scale * step[1], offset + scale * step[2]
        return (self._join if node in self._terms else self._term)(node, scale, offset)

    def _join(self, node: Operation, scale: float, offset: float) -> Any:
        sides = (yield node.args[0], (scale, offset)), (yield node.args[1], (scale, offset))
        return (Union if (node.op == "min") == (scale > 0) else Intersection)(sides, np.array(0.0))

    def _term(self, result: Operation, scale: float, offset: float) -> Term:
        """Each use of a constant or a Param is an argument, so that like terms share a form."""
        numbers: list[Any] = []
        places: dict[Operation, Any] = {node: f"axis {i}" for i, node in enumerate(self._point)}

        def place(node: Operation) -> Any:
            if node.type == FLOAT and (node.op == "constant" or node in self._inputs):
                numbers.append(
                    Value(self._inputs[node]) if node in self._inputs else np.array(node.attr[0])
                )
                return f"number {len(numbers) - 1}"
            if node in self._inputs or node.op in ("loop", "read") or len(places) > _LARGEST_TERM:
                raise _UnsuitableError
            return places[node]

        steps: list[Any] = []
        for node in reachable([result], lambda _: False):
            if node.op != "variable" and (node.op, node.type) != ("constant", FLOAT):
                places[node] = len(steps)
                steps.append((node.op, node.type, tuple(map(place, node.args)), node.attr))
        form = tuple(steps), place(result)
        if form not in self._forms:
            self._forms[form] = self._build(*form, len(numbers))
        return Term(self, self._forms[form], np.array(scale), np.array(offset), *numbers)

    def _build(self, steps: Sequence[Any], result: Any, count: int) -> Routine:
        if len(self._forms) == _MOST_FORMS:
            raise _UnsuitableError
        names = [*(f"axis {i}" for i in range(self.dim)), *(f"number {i}" for i in range(count))]
        arguments = {name: variable(FLOAT, name) for name in names}
        nodes: dict[Any, Operation] = dict(arguments)
        for index, (op, type, args, attr) in enumerate(steps):
            nodes[index] = Operation(op, type, tuple(nodes[each] for each in args), attr)
        return _routine("term", list(arguments.values()), nodes[result])

    def _around(self, p_and_nest: Sequence[Any]) -> Float:
        """The rest of the formula, from the point's coordinates and the nest's value."""
        return call(self._outer, [*(each.node for each in p_and_nest), *self._inputs.values()])

    def value(self, p: Vec, *, everywhere: bool) -> Float:
        return self._around([*p, self.pruned.sample(Sampler(), p, everywhere=everywhere).distance])

    def range(self, lo: Vec, hi: Vec) -> tuple[Float, Float]:
        least, most = self.pruned.span(Sampler(), lo / 2 + hi / 2, hi / 2 - lo / 2)
        return value_range(self._around, as_value([*lo, least]), as_value([*hi, most]))
