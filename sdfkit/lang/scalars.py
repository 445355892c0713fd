"""Builds graphs of scalars, folding constants and sharing equal nodes as it goes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

import numpy as np

from .graph import ExprNode, Graph, Payload, close_loop, variable
from .opcodes import CONSTANT, ITEM, LOOP, READ, SELECT, Op
from .operations import OPERATIONS
from .types import BOOL, DOUBLE, INT, SCALARS, Kind, Type

# op: (the operand that changes nothing, whether it may stand on the left too)
_NEUTRAL = {
    Op.ADD: (0, True),
    Op.SUBTRACT: (0, False),
    Op.MULTIPLY: (1, True),
    Op.DIVIDE: (1, False),
    Op.OR: (0, True),
    Op.XOR: (0, True),
}
_ABSORBS_ZERO = frozenset({Op.MULTIPLY, Op.AND})

T = TypeVar("T")
Pass = Callable[[ExprNode, list[ExprNode]], Sequence[ExprNode]]


def is_number(node: ExprNode, number: Any) -> bool:
    return node.op is CONSTANT and node.numbers[0] == number


class ScalarBuilder:
    """The transforms make all their nodes through this."""

    def __init__(self) -> None:
        self._known: dict[Any, ExprNode] = {}

    def node(
        self, op: Op, type: Type, args: tuple[ExprNode, ...] = (), payload: Payload = None
    ) -> ExprNode:
        key = (op, type.kind, args, payload)
        found = self._known.get(key)
        if found is None:
            found = self._known[key] = ExprNode(op, type, args, payload)
        return found

    def constant(self, number: Any, kind: Kind = "float") -> ExprNode:
        return self.node(CONSTANT, SCALARS[kind], (), (number,))

    def __call__(self, op: Op, *operands: ExprNode | float) -> ExprNode:
        """An elementwise operation. Plain numbers stand for float constants."""
        args = tuple([a if isinstance(a, ExprNode) else self.constant(float(a)) for a in operands])
        return self.apply(op, BOOL if OPERATIONS[op].compares else args[-1].type, args)

    def apply(self, op: Op, type: Type, args: tuple[ExprNode, ...]) -> ExprNode:
        constants = [arg.op for arg in args].count(CONSTANT)
        if constants == len(args):
            return self.constant(_fold(op, type, args), type.kind)
        if op is SELECT and (args[0].op is CONSTANT or args[1] is args[2]):
            return args[2] if is_number(args[0], False) else args[1]
        if constants and (simpler := self._simplify(op, type, args)):
            return simpler
        return self.node(op, type, args)

    def _simplify(self, op: Op, type: Type, args: tuple[ExprNode, ...]) -> ExprNode | None:
        a, b = args[0], args[-1]
        if op in _NEUTRAL:
            neutral, commutes = _NEUTRAL[op]
            if is_number(b, neutral):
                return a
            if commutes and is_number(a, neutral):
                return b
        fixed, other = (a, b) if a.op is CONSTANT else (b, a)
        if op in _ABSORBS_ZERO and is_number(fixed, 0):
            return fixed
        if type == BOOL and op in (Op.AND, Op.OR):
            return other if op is Op.AND else fixed
        return None

    def loop(
        self,
        passes: ExprNode,
        initial: Sequence[ExprNode],
        one_pass: Pass,
        *,
        is_branch: bool = False,
    ) -> list[ExprNode]:
        """The final state. `one_pass(counter, state)` gives (stop, *next state)."""
        outer = len(self._known)
        variables = [variable(INT), *(variable(node.type) for node in initial)]
        results = one_pass(variables[0], variables[1:])
        while len(self._known) > outer:  # what a pass computes does not exist after the loop
            self._known.popitem()
        return close_loop(passes, initial, variables, results, is_branch=is_branch)


def _fold(op: Op, type: Type, args: tuple[ExprNode, ...]) -> Any:
    operands = [arg.type.dtype(DOUBLE).type(arg.numbers[0]) for arg in args]
    with np.errstate(all="ignore"):
        if op is Op.CONVERT:
            return operands[0].astype(type.dtype(DOUBLE)).item()
        return OPERATIONS[op].meaning(*operands).item()


class Transform(ABC, Generic[T]):
    """Goes through a graph of scalars, and makes a T, out of new nodes, for each of its values."""

    def __init__(self) -> None:
        self.emit = ScalarBuilder()

    def run(self, graph: Graph, arguments: Sequence[T]) -> list[T]:
        made = dict(zip(graph.arguments, arguments, strict=True))
        finals: dict[ExprNode, list[T]] = {}
        for node in graph.nodes:
            if node.op is ITEM:
                made[node] = finals[node.args[0]][node.index]
            elif node.op is LOOP:
                finals[node] = self.loop(node, [made[arg] for arg in node.args])
            else:
                made[node] = self.step(node, [made[arg] for arg in node.args])
        return [made[result] for result in graph.results]

    def repeated(self, node: ExprNode, args: Sequence[ExprNode]) -> ExprNode:
        """The same operation, on other arguments."""
        if node.op in (CONSTANT, READ):
            return self.emit.node(node.op, node.type, tuple(args), node.payload)
        return self.emit.apply(node.op, node.type, tuple(args))

    @abstractmethod
    def step(self, node: ExprNode, args: list[T]) -> T: ...

    @abstractmethod
    def loop(self, node: ExprNode, args: list[T]) -> list[T]: ...
