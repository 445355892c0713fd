"""Merges the values that the two sides of a symbolic condition leave: SSA's phi function."""

from collections.abc import Callable, Iterable
from dataclasses import is_dataclass
from typing import Any, NamedTuple

import numpy as np

from .. import build
from ..errors import FormulaError, formula_error, users_line
from ..graph import ExprNode, make_loop, reachable, variable
from ..opcodes import CALL, CONSTANT, LOOP, Op
from ..operations import TRANSCENDENTAL
from ..types import BOOL, INT, Type
from ..value import Value

# Less work than this, in arithmetic operations, is done sooner than it is skipped.
_WORTH_SKIPPING = 48
_TRANSCENDENTAL_COST = 8
_NUMERIC = (Value, int, float, np.ndarray, np.number, np.bool_)


class Unmerged(NamedTuple):
    """Stands for a variable that has no one value. It is an error only if it is read."""

    reason: str


# Stands for a value that is never read on some path, so that any will do there.
ANY: Any = object()


def new_start() -> ExprNode:
    """Marks the start of a side: all later nodes belong to it. It serves as a branch's counter."""
    return variable(INT)


def as_condition(test: Value) -> Value:
    """A symbolic value's truth, which for a number is that it is not 0."""
    if test.type.shape or test.type.rows:
        raise formula_error(
            f"a condition is one bool, not a {test.type}. Join its parts with `all` or `any`"
        )
    return test if test.type == BOOL else test != 0


def negated(condition: Value) -> Value:
    return Value(condition.node.args[0]) if condition.node.op is Op.NOT else ~condition


def map_leaves(change: Callable[[Any], Any], tree: Any) -> Any:
    """Changes each number and symbolic value, in tuples, lists and dicts too."""
    if isinstance(tree, _NUMERIC):
        return change(tree)
    if not isinstance(tree, tuple | list | dict) or isinstance(tree, Unmerged):
        return tree
    parts = _parts(tree)
    changed = [map_leaves(change, part) for part in parts]
    return (
        tree if all(a is b for a, b in zip(parts, changed, strict=True)) else _like(tree, changed)
    )


def leaves_of(tree: Any) -> list[Any]:
    """What `map_leaves` would change, in its order."""
    if isinstance(tree, tuple | list | dict):
        return [leaf for part in _parts(tree) for leaf in leaves_of(part)]
    return [tree] if isinstance(tree, _NUMERIC) else []


def pair_leaves(
    join: Callable[[ExprNode, ExprNode], Value], lone: Callable[[int, Any], Any], a: Any, b: Any
) -> Any:
    """Joins the leaves in which two values differ, after converting both to one type.

    Where one has `ANY`, `lone` is given the index of the other, and what that has.
    """
    if a is b or isinstance(a, Unmerged):
        return a
    if a is ANY or b is ANY:
        return lone(0, a) if b is ANY else lone(1, b)
    if isinstance(b, Unmerged):
        return b
    if type(a) is type(b) and isinstance(a, int | float | str | range) and a == b:
        return a
    if _are_alike(a, b):
        others = [b[key] for key in a] if isinstance(a, dict) else b
        parts = [pair_leaves(join, lone, *pair) for pair in zip(_parts(a), others, strict=True)]
        return next((each for each in parts if isinstance(each, Unmerged)), None) or _like(
            b if hasattr(b, "_fields") else a, parts
        )
    try:
        return join(*_unified(a, b))
    except FormulaError:
        return Unmerged(_difference(a, b))


def leaf_node(leaf: Any) -> ExprNode:
    """A value's node. A Python integer stays an integer, as it may count or index."""
    return build.as_node(leaf, "float" if isinstance(leaf, int) and abs(leaf) >= 2**31 else "int")


def zero(type: Type) -> ExprNode:
    return build.constant(type, [0] * type.size)


class Choice:
    """The values that depend on one condition. They have no nodes until `finish`.

    `starts` are the starts of the two sides, or None for a side that computes nothing.
    """

    def __init__(self, condition: Value, *starts: ExprNode | None) -> None:
        self._conditions, self._starts = (condition, negated(condition)), starts
        self._merged: list[Value] = []
        self._sides: tuple[list[ExprNode | None], ...] = [], []

    def either(self, if_true: Any, if_false: Any) -> Any:
        return pair_leaves(self._add, self.only, if_true, if_false)

    def only(self, side: int, tree: Any) -> Any:
        """For what one side leaves, and is never read where the other was taken."""
        start = self._starts[side]

        def leave(leaf: Any) -> Any:
            if not (start and isinstance(leaf, Value) and _is_computed_after(start, leaf.node)):
                return leaf
            return self._add(None, leaf.node) if side else self._add(leaf.node, None)

        return map_leaves(leave, tree)

    def finish(self) -> None:
        """Skips each costly side with a branch. Cheap ones are both computed, then selected."""
        costly = [side for side in (0, 1) if self._is_costly(side)]
        if not costly:
            nodes = [
                _select(self._conditions[0].node, *pair) for pair in zip(*self._sides, strict=True)
            ]
        elif len(costly) == 1:
            nodes = self._branch(costly[0], self._sides[1 - costly[0]])
        else:
            nodes = self._branch(1, self._branch(0, [None] * len(self._merged)))
        for value, node in zip(self._merged, nodes, strict=True):
            value.node = node

    def _add(self, if_true: ExprNode | None, if_false: ExprNode | None) -> Value:
        self._sides[0].append(if_true)
        self._sides[1].append(if_false)
        self._merged.append(Value(if_true or if_false))  # type: ignore[arg-type]
        return self._merged[-1]

    def _is_costly(self, side: int) -> bool:
        if not (start := self._starts[side]):
            return False
        nodes = reachable(filter(None, self._sides[side]), lambda node: node.serial < start.serial)
        return _work(node for node in nodes if node.serial > start.serial) >= _WORTH_SKIPPING

    def _branch(self, side: int, otherwise: Iterable[ExprNode | None]) -> list[ExprNode]:
        """The side's nodes where it is taken, and else the given ones."""
        nodes = [
            node or zero(value.type) for node, value in zip(otherwise, self._merged, strict=True)
        ]
        own = {index: node for index, node in enumerate(self._sides[side]) if node}
        start = self._starts[side]
        assert start is not None
        finals = make_loop(
            build.convert(self._conditions[side].node, "int"),
            [nodes[index] for index in own],
            [start, *(variable(node.type, node.name) for node in own.values())],
            [build.as_node(False), *own.values()],
            is_branch=True,
            source=users_line(),
        )
        for index, final in zip(own, finals, strict=True):
            nodes[index] = final
        return nodes


def _is_computed_after(start: ExprNode, node: ExprNode) -> bool:
    return node.serial > start.serial and node.op is not CONSTANT and not node.type.rows


def _work(nodes: Iterable[ExprNode]) -> int:
    """Counts only as far as it matters. A loop is always skipped, as it may not end otherwise."""
    total = 0
    for node in nodes:
        if node.op is LOOP:
            return _WORTH_SKIPPING
        if node.op is CALL:
            total += _work(node.routine.graph.nodes)
        elif node.args and node.op not in (Op.PICK, Op.CONSTRUCT, Op.ITEM):
            total += node.type.size * (_TRANSCENDENTAL_COST if node.op in TRANSCENDENTAL else 1)
        if total >= _WORTH_SKIPPING:
            break
    return total


def _select(condition: ExprNode, if_true: ExprNode | None, if_false: ExprNode | None) -> ExprNode:
    if not if_true or not if_false:
        return if_true or if_false  # type: ignore[return-value]
    if if_true.type == BOOL:
        a, b = (each.numbers[0] if each.op is CONSTANT else None for each in (if_true, if_false))
        if a is not None and b is not None:
            return if_true if a == b else condition if a else negated(Value(condition)).node
        if a is True:
            return build.apply(Op.OR, condition, if_false)
        if b is False:
            return build.apply(Op.AND, condition, if_true)
    if condition.op is Op.NOT:
        return _select(condition.args[0], if_false, if_true)
    if if_true.type.is_matrix:
        pairs = zip(Value(if_true).T, Value(if_false).T, strict=True)
        return build.from_columns([build.select(condition, *pair) for pair in pairs])
    return build.select(condition, if_true, if_false)


def _unified(a: Any, b: Any) -> list[ExprNode]:
    nodes = build.unify(
        [a, b] if isinstance(a, Value) != isinstance(b, Value) else [*map(leaf_node, (a, b))]
    )
    widest = max((node.type for node in nodes), key=lambda type: type.size)
    if widest.rows:
        raise FormulaError
    return [build.coerce(node, widest, "") for node in nodes]


def _are_alike(a: Any, b: Any) -> bool:
    if hasattr(a, "_fields") and hasattr(b, "_fields"):
        return type(a) is type(b)
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys()
    return isinstance(a, tuple | list) and isinstance(b, tuple | list) and len(a) == len(b)


def _parts(tree: tuple[Any, ...] | list[Any] | dict[Any, Any]) -> list[Any]:
    return list(tree.values() if isinstance(tree, dict) else tree)


def _like(tree: Any, parts: list[Any]) -> Any:
    if isinstance(tree, dict):
        return dict(zip(tree, parts, strict=True))
    return type(tree)(*parts) if hasattr(tree, "_fields") else type(tree)(parts)


def _difference(a: Any, b: Any) -> str:
    """Why two values cannot be merged."""
    name = type(a).__name__
    if isinstance(a, str) and isinstance(b, str):
        advice = "A formula has no strings: choose a number, or a colour as sk.rgb(...)"
        return f"is {a!r} on one path and {b!r} on another. {advice}"
    if isinstance(a, tuple | list) and isinstance(b, tuple | list) and len(a) != len(b):
        return f"has {len(a)} items on one path and {len(b)} on another"
    if isinstance(a, dict) and isinstance(b, dict):
        return f"has the keys {list(a)} on one path and {list(b)} on another"
    if _described(a) != _described(b):
        return f"is {_described(a)} on one path and {_described(b)} on another"
    advice = f"Make {name} a NamedTuple" if is_dataclass(a) else "Use each one on its own path"
    return (
        f"is a different {name} on each path, but a symbolic condition can choose only numbers, "
        f"vectors, and tuples, NamedTuples, lists or dicts of them. {advice}"
    )


def _described(thing: Any) -> str:
    if thing is None:
        return "None"
    return f"of type {thing.type if isinstance(thing, Value) else type(thing).__name__}"
