"""`ConstraintFunction`: a formula C(points, numbers), compiled together with its gradients."""

from functools import cached_property, lru_cache
from typing import Any

from ...kernels import CompiledFormula
from ...lang.derivative import value_and_gradient
from ...lang.function import call
from ...lang.graph import Graph, Routine, variable
from ...lang.types import FLOAT, vector
from ...lang.value import Value
from ..geometry.sdf_queries import as_vec4


class ConstraintFunction:
    """A traced function C, whose first `arity` arguments are points, and the rest numbers."""

    def __init__(self, routine: Routine, arity: int) -> None:
        self.routine, self.arity = routine, arity

    @staticmethod
    @lru_cache(maxsize=64)
    def of(routine: Routine, arity: int) -> "ConstraintFunction":
        return ConstraintFunction(routine, arity)

    def __reduce__(self) -> tuple[Any, ...]:
        return ConstraintFunction, (self.routine, self.arity)

    def __deepcopy__(self, _: object) -> "ConstraintFunction":
        return self

    @cached_property
    def compiled(self) -> CompiledFormula:
        """Native code that gives C, and then its gradient with respect to each point."""
        types = [node.type for node in self.routine.graph.arguments]
        given = [variable(vector(4) if type.shape else FLOAT) for type in types]
        operands = [
            Value(n)[: t.size] if t.shape else Value(n) for n, t in zip(given, types, strict=True)
        ]
        gradients = []
        for k in range(self.arity):

            def of_one_point(point: Value, k: int = k) -> Any:
                arguments = (*operands[:k], point, *operands[k + 1 :])
                return call(self.routine, [each.node for each in arguments])

            value, gradient = value_and_gradient(of_one_point, operands[k])
            gradients.append(as_vec4(gradient).node)
        graph = Graph(given, [value.node, *gradients])
        return CompiledFormula(Routine(self.routine.name, "", graph, (), tuple, False))
