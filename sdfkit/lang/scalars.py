"""Builds and transforms graphs of scalars.

`ScalarBuilder` optimizes as it builds: it folds constants, applies identities such as x * 1 = x,
and eliminates common subexpressions by hash consing.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from typing import Any, Generic, TypeVar

import numpy as np

from .graph import ExprNode, Graph, Payload, make_loop, reachable, variable
from .opcodes import CONSTANT, INVOKE, ITEM, LOOP, READ, SELECT, Op
from .operations import OPERATIONS
from .types import BOOL, DOUBLE, FLOAT, INT, SCALARS, ScalarKind, Type

# Each operation's right identity, and whether that is a left identity too.
IDENTITY_ELEMENTS = {
    Op.ADD: (0, True),
    Op.SUBTRACT: (0, False),
    Op.MULTIPLY: (1, True),
    Op.DIVIDE: (1, False),
    Op.OR: (0, True),
    Op.XOR: (0, True),
}
_ABSORBS_ZERO = frozenset({Op.MULTIPLY, Op.AND})

T = TypeVar("T")
Iteration = Callable[[ExprNode, list[ExprNode]], Sequence[ExprNode]]


def is_number(node: ExprNode, number: float) -> bool:
    """Whether a scalar node is the constant `number`."""
    return node.op is CONSTANT and node.numbers[0] == number


class ScalarBuilder:
    """Makes scalar nodes, and returns a simpler or an existing node where it can."""

    def __init__(self) -> None:
        self._interned: dict[Hashable, ExprNode] = {}

    def node(
        self, op: Op, type: Type, args: tuple[ExprNode, ...] = (), payload: Payload = None
    ) -> ExprNode:
        """The one node with these fields, made on first use. Nothing is simplified."""
        key = (op, type.kind, args, payload)
        found = self._interned.get(key)
        if found is None:
            found = self._interned[key] = ExprNode(op, type, args, payload)
        return found

    def constant(self, number: float, kind: ScalarKind = "float") -> ExprNode:
        return self.node(CONSTANT, SCALARS[kind], (), (number,))

    def __call__(self, op: Op, *operands: ExprNode | float) -> ExprNode:
        """An elementwise operation. Plain numbers stand for float constants."""
        args = tuple([a if isinstance(a, ExprNode) else self.constant(float(a)) for a in operands])
        return self.apply(op, BOOL if OPERATIONS[op].is_comparison else args[-1].type, args)

    def apply(self, op: Op, type: Type, args: tuple[ExprNode, ...]) -> ExprNode:
        """An elementwise operation or a conversion with the result `type`, simplified."""
        constants = 0
        for arg in args:  # a plain loop is the fastest way, and this runs for every node
            if arg.op is CONSTANT:
                constants += 1
        if constants == len(args):
            return self.constant(fold(op, type, args, DOUBLE), type.kind)
        if op is SELECT and (args[0].op is CONSTANT or args[1] is args[2]):
            return args[2] if is_number(args[0], False) else args[1]
        if constants and (simpler := self._simplify(op, type, args)):
            return simpler
        return self.node(op, type, args)

    def _simplify(self, op: Op, type: Type, args: tuple[ExprNode, ...]) -> ExprNode | None:
        """Applies the identities for an operation with one constant operand, if any fits."""
        a, b = args[0], args[-1]
        literal, other = (a, b) if a.op is CONSTANT else (b, a)
        if op is SELECT or literal.numbers[0] not in (0, 1):
            return None
        if op in IDENTITY_ELEMENTS:
            identity, commutes = IDENTITY_ELEMENTS[op]
            if is_number(b, identity):
                return a
            if commutes and is_number(a, identity):
                return b
        if op in _ABSORBS_ZERO and is_number(literal, 0):
            return literal
        if type == BOOL and op in (Op.AND, Op.OR):
            return other if op is Op.AND else literal
        return None

    def rebuild(self, like: ExprNode, args: Sequence[ExprNode]) -> ExprNode:
        """A node with the operation and type of the given one, on other arguments."""
        if like.op in (CONSTANT, READ):
            return self.node(like.op, like.type, tuple(args), like.payload)
        return self.apply(like.op, like.type, tuple(args))

    def invoke(self, like: ExprNode, args: Sequence[ExprNode]) -> list[ExprNode]:
        """The results of an INVOKE node like the given one, on other arguments."""
        node = self.node(INVOKE, BOOL, tuple(args), like.result_count)
        return [self.node(ITEM, FLOAT, (node,), index) for index in range(like.result_count)]

    def loop(
        self,
        trip_count: ExprNode,
        initial: Sequence[ExprNode],
        iteration: Iteration,
        *kind: Any,
        hoists: bool = False,
    ) -> list[ExprNode]:
        """Builds a loop, and returns its final state.

        `iteration(counter, state)` builds the body, and returns (stop, *next state). `kind` is as
        `Loop.kind` gives it. With `hoists`, what all iterations compute alike goes before it.
        """
        outer = len(self._interned)
        variables = [variable(INT), *(variable(node.type) for node in initial)]
        results = iteration(variables[0], variables[1:])
        while len(self._interned) > outer:  # the body's nodes are out of scope after the loop
            self._interned.popitem()
        hoisted = _invariants(variables[0], results) if hoists else ()
        return make_loop(trip_count, initial, variables, results, *kind, hoisted=hoisted)


def _invariants(counter: ExprNode, results: Sequence[ExprNode]) -> set[ExprNode]:
    """The nodes that an iteration computes from nothing but constants and older nodes."""
    found: set[ExprNode] = set()
    for node in reachable(results, lambda node: node.serial < counter.serial):
        is_arithmetic = node.op in OPERATIONS or node.op in (CONSTANT, Op.CONVERT)
        if node.serial < counter.serial or (is_arithmetic and found.issuperset(node.args)):
            found.add(node)
    return found


def fold(op: Op, type: Type, args: tuple[ExprNode, ...], precision: np.dtype[Any]) -> float:
    """The result of an operation on constants."""
    if op is Op.DFDX or op is Op.DFDY:
        return 0.0
    with np.errstate(all="ignore"):
        operands = [arg.type.dtype(precision).type(arg.numbers[0]) for arg in args]
        if op is Op.CONVERT:
            return operands[0].astype(type.dtype(precision)).item()
        return OPERATIONS[op].numpy(*operands).item()


class GraphTransform(ABC, Generic[T]):
    """An abstract interpreter that turns one graph of scalars into another.

    It maps each value to a T, such as a dual number or an interval, whose parts are nodes of the
    new graph.
    """

    def __init__(self) -> None:
        self.emit = ScalarBuilder()

    def run(self, graph: Graph, arguments: Sequence[T]) -> list[T]:
        """The abstract values of the graph's results, from those of its arguments."""
        made = dict(zip(graph.arguments, arguments, strict=True))
        finals: dict[ExprNode, list[T]] = {}
        for node in graph.nodes:
            if node.op is ITEM:
                made[node] = finals[node.args[0]][node.index]
            elif node.op is LOOP:
                finals[node] = self.loop(node, [made[arg] for arg in node.args])
            elif node.op is INVOKE:
                finals[node] = self.invoke(node, [made[arg] for arg in node.args])
            else:
                made[node] = self.step(node, [made[arg] for arg in node.args])
        return [made[result] for result in graph.results]

    def rebuild(self, node: ExprNode, args: Sequence[ExprNode]) -> ExprNode:
        """A node with the operation and type of `node`, on other arguments."""
        return self.emit.rebuild(node, args)

    def invoke(self, node: ExprNode, args: list[T]) -> list[T]:
        """The abstract values of a procedure's results."""
        raise NotImplementedError(f"{type(self).__name__} cannot look into a procedure")

    @abstractmethod
    def step(self, node: ExprNode, args: list[T]) -> T:
        """The abstract value of any node but a loop, from those of its arguments."""

    @abstractmethod
    def loop(self, node: ExprNode, args: list[T]) -> list[T]:
        """The abstract values of a loop's final state."""
