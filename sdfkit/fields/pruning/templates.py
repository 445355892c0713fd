"""`Template`: the code of a tape's leaves, which those that differ only in numbers share."""

from collections.abc import Callable, Hashable, Iterator
from copy import copy
from functools import lru_cache
from typing import Any

from ...lang import build
from ...lang.hints import Float
from ...lang.types import Type
from ...lang.value import Value
from ...support.memo import Memoizing
from ..node import Node

# A leaf with more nodes or numbers than these shares no template: its numbers stay in its code.
_MAX_NODES = 12
_MAX_NUMBERS = 32


class Template(Memoizing):
    """The tree of a leaf. If it `is_shared`, its arguments are read from each instruction's row."""

    def __init__(self, node: Node, *, is_shared: bool = False) -> None:
        self.node, self.is_shared = node, is_shared
        self.number_count = _number_count(node) if is_shared else 0

    @staticmethod
    def of(leaf: Node) -> "Template":
        """The template of a leaf. It serves all tapes, so an edit finds its code ready."""
        if leaf.size > _MAX_NODES or _number_count(leaf) > _MAX_NUMBERS:
            return leaf.derived(Template)
        nodes = _preorder(leaf)
        if any(each.parts > each.size or each.is_large for each in nodes):
            return leaf.derived(Template)
        # A node that is its own key holds data, such as a font's outlines, and must stay mortal.
        owner = next((each for each in nodes if each.structure_key is each), None)
        signature = _signature(leaf)
        found = owner.derived(_slot_in, signature) if owner else _slot(signature)
        if not found:
            found.append(Template(leaf, is_shared=True))
        return found[0]

    @property
    def is_primitive(self) -> bool:
        """Whether it is one closed form, and so about as cheap to compute as to call."""
        node = self.node
        return self.is_shared and not node.children and node.structure_key is not node

    def arguments_of(self, leaf: Node) -> list[Any]:
        """The arguments that a leaf with this template stores in its row."""
        if not self.is_shared:
            return []
        return [argument for each in _preorder(leaf) for argument in each.arguments]

    def instantiate(self, numbers: Iterator[Float]) -> Node:
        """The tree with these symbolic numbers as its arguments, in the order of `arguments_of`."""
        if not self.is_shared:
            return self.node
        return _with_arguments(self.node, lambda type: _next_argument(numbers, type))


@lru_cache(maxsize=1024)
def _slot(signature: Hashable) -> list[Template]:
    return []


def _slot_in(owner: Node, signature: Hashable) -> list[Template]:
    return []


def _preorder(node: Node) -> list[Node]:
    return [node, *(each for child in node.children for each in _preorder(child))]


def _signature(node: Node) -> tuple[object, ...]:
    return node.structure_key, node.quality, *node.types, *map(_signature, node.children)


def _number_count(leaf: Node) -> int:
    return sum(type.size * max(type.rows, 1) for each in _preorder(leaf) for type in each.types)


def _with_arguments(node: Node, argument_for: Callable[[Type], Value]) -> Node:
    twin = copy(node)
    twin.arguments = tuple(map(argument_for, twin.types))
    twin.children = tuple(_with_arguments(child, argument_for) for child in twin.children)
    return twin


def _next_argument(numbers: Iterator[Float], type: Type) -> Value:
    """Assembles an argument of this type from the next numbers of a row."""
    rows = []
    for _ in range(max(type.rows, 1)):
        parts = [next(numbers) for _ in range(type.size)]
        side = type.shape[0] if type.is_matrix else 0
        rows.append(
            build.from_columns([parts[i::side] for i in range(side)])
            if side
            else build.construct(type.row, parts)
        )
    return Value(
        build.coerce(rows, type._replace(is_computed=True), "a table") if type.rows else rows[0]
    )
