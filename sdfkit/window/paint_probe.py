"""`PaintProbe`: the variables of the formula that paints a point of a shape."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..debugging import pixel_debugger
from ..fields.field import Field
from ..fields.node import bottom_up
from ..fields.nodes.booleans import blend_material
from ..fields.nodes.surface import Pattern
from ..formula import as_formula, define
from ..lang import build
from ..lang.function import call
from ..lang.graph import ExprNode
from ..lang.hints import Vec
from ..lang.inputs import Input, Settings
from ..lang.opcodes import CALL, Op
from ..lang.pixels import at_pixel, screen_derivative
from ..lang.rewriting import GraphRewriter
from ..lang.types import vector
from ..lang.value import Value
from ..math.construct import vec3

_MARK = -(2.0**30)  # as the green of a colour, it says that the red is the index of a pattern


class PaintProbe:
    """Only a shape's formula knows which part a point is on, and where in that part's own space.

    So it runs with each pattern giving its index, or its point, in place of its colour.
    """

    def __init__(self, field: Field, accepted: Sequence[Input]) -> None:
        self._field = field
        self._patterns = [node for node in bottom_up(field.root) if isinstance(node, Pattern)]
        self._debugger = cache(partial(pixel_debugger, accepted=accepted))

        def locate(p: Vec, dx: Vec, dy: Vec) -> Any:
            return at_pixel(self._locate, p, dx, dy)

        self._located = define(locate, dim=field.dim, also_accepts=lambda: accepted)

    def read(
        self, footprint: NDArray[np.float32], params: Settings
    ) -> list[tuple[str, dict[str, Any]]]:
        """The name and values of the formula, if any, that paints a point with these two steps."""
        label, color, *local = self._located(*footprint, params=params, backend="native")
        if label[1] != _MARK:
            return []
        pattern = self._patterns[int(label[0])]
        own = [each[: pattern.dim] for each in local]
        if pattern.formula:
            values = self._debugger(pattern.formula)(*own, params=params, backend="native")
            # A variable that it closes over may have changed since it painted the shape.
            if np.allclose(values["return"], color, atol=1e-4, equal_nan=True):
                return [(as_formula(pattern.formula).evaluator.function.name, values)]
        return [("paint", {"p": own[0], "return": color})]

    def _locate(self, p: Value) -> tuple[Value, ...]:
        """The pattern's label, its colour, and its point with that one's screen derivatives."""
        label = self._color(p, lambda index, _: vec3(index, _MARK, 0))
        color = self._color(p, lambda index, q: vec3(call(self._patterns[index].routine, [q.node])))
        local = self._color(p, lambda _, q: q if q.type.size == 3 else vec3(q, 0))
        return label, color, local, *(screen_derivative(op, local) for op in (Op.DFDX, Op.DFDY))

    def _color(self, p: Value, paint: Callable[[int, Value], Value]) -> Value:
        """The colour of the part that leads at p, if `paint` stands in for each pattern."""
        indices = {each.routine.graph: index for index, each in enumerate(self._patterns)}
        blend = blend_material.evaluator.function.trace((*[vector(3)] * 2, *[vector(1)] * 2)).graph

        def rule(node: ExprNode, args: list[ExprNode]) -> list[ExprNode] | None:
            made = node
            if node.op is Op.CONSTRUCT and len(args) == 1 and args[0].op is CALL:  # of a grey level
                made, args = node.args[0], list(args[0].args)
            if made.op is not CALL or node.type != vector(3):
                return None
            if made.routine.graph is blend:
                ours, theirs, lead, _ = args
                return [build.select(Value(lead) > 0, theirs, ours)]
            index = indices.get(made.routine.graph)
            return None if index is None else [paint(index, Value(args[0])).node]

        routine = self._field.color.evaluator.function.trace((p.type,))
        rewriter = GraphRewriter(lambda graph: graph not in indices, rule)
        return call(rewriter.routine(routine), [p.node])
