"""Lays a tree of booleans out as a list of entries for a stack machine.

An entry is a leaf, or it closes a group. It joins its value to the running one, unless it is the
first of its group. Placements, offsets, paint and negations are pushed down to the leaves, and
leaves that differ only in numbers share a template.
"""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from typing import Any, NamedTuple

import numpy as np

from ...lang.types import Type
from ..box import Vector
from ..node import Node
from ..nodes.booleans import DEFAULT_COLOR, DEFAULT_FINISH, JOINS, Boolean, Difference, Intersection
from ..nodes.copies import Copies
from ..nodes.surface import Color, Finish, Offset

CLOSE = -1  # the kind of an entry that is no leaf
UNUSED = np.inf  # marks a number that is never read, so that it does not count as varying

_LARGEST_TEMPLATE = 12  # nodes; a larger leaf keeps its numbers in its code
_MOST_NUMBERS = 32
_DEEPEST = 24

# A leaf's value is template(affine @ p) * scale - offset. Polarity is 1 for min and -1 for max.
GEOMETRY = (
    "kind",
    "scale",
    "offset",
    "polarity",
    "k",
    "style",
    "steps",
    "keeps_color",
    "keeps_finish",
)
# The affine map and the template's numbers follow. A row of materials is the colour and the
# finish, each followed by whether the template's own is used instead.


class _Place(NamedTuple):
    """All that the nodes above do to a node."""

    affine: Vector
    scale: float = 1.0  # negative under a negation
    offset: float = 0.0
    color: Any = None
    finish: Any = None


class _Join(NamedTuple):
    polarity: float
    k: float
    style: int
    steps: int
    keeps_color: bool = False  # a cutter with no material of its own
    keeps_finish: bool = False


class _Block(NamedTuple):
    """One entry; or one for each of many copies, which are spread out when the tables are made."""

    is_first: bool
    head: tuple[float, ...]
    affine: Vector
    numbers: Sequence[float]
    material: tuple[float, ...]
    copies: Copies | None = None
    colors: Vector | None = None


_NO_JOIN = _Join(0, 0, 0, 0)
_Work = tuple[Any, _Place, _Join | None]  # a node, a list of more work for a group, or CLOSE


class Template:
    """Leaves that share code. `numbers` lists the arguments that vary among them."""

    def __init__(self, node: Node, is_shared: bool) -> None:
        self.node, self.is_shared = node, is_shared

    def numbers(self, node: Node) -> list[Any]:
        if not self.is_shared:
            return []
        return [argument for each in _preorder(node) for argument in each.arguments]

    def filled(self, argument_for: Callable[[Type], Any], node: Node | None = None) -> Node:
        """Its tree, with the arguments replaced in the order of `numbers`."""
        if not self.is_shared:
            return self.node
        twin = copy(node or self.node)
        twin.arguments = tuple(map(argument_for, twin.types))
        twin.children = tuple(self.filled(argument_for, child) for child in twin.children)
        return twin


def _preorder(node: Node) -> list[Node]:
    return [node, *(each for child in node.children for each in _preorder(child))]


def _signature(node: Node) -> tuple[Any, ...]:
    return node.recipe, *node.types, *map(_signature, node.children)


class Tape:
    """`number` gives the value of an argument. The layout never depends on those values."""

    def __init__(self, root: Node, number: Callable[[Any], Any]) -> None:
        self.dim, self.number = root.dim, number
        self.templates: list[Template] = []
        self.depth = 0  # of the stack
        self._kinds: dict[Any, int] = {}
        self.is_first, self.geometry, self.material = self._tables(list(self._lay_out(root)))

    def _lay_out(self, root: Node) -> Iterator[_Block]:
        start = _Place(np.eye(self.dim + 1))
        pending: list[_Work] = [(root, start, None)]
        depth = 0
        while pending:
            item, place, join = pending.pop()
            if item is CLOSE:
                yield _Block(False, (CLOSE, 0, 0, *(join or _NO_JOIN)), start.affine, [], (0,) * 8)
                depth -= 1
                continue
            if isinstance(item, Node):
                item, place = self._peel(item, place)
                if isinstance(item, Boolean) and item.passes_parts:
                    item = self._operands(item, place)
            if join and isinstance(item, list | Copies):
                pending.append((CLOSE, place, join))
                depth += 1
                self.depth = max(self.depth, depth)
                if depth > _DEEPEST:
                    raise ValueError(
                        f"plain cutters of painted shapes nest more than {_DEEPEST} deep"
                    )
            if isinstance(item, list):
                pending += reversed(item)
            elif isinstance(item, Copies):
                yield self._copies(item, place)
            else:
                yield self._leaf(item, place, join)

    def _peel(self, node: Node, place: _Place) -> tuple[Node, _Place]:
        affine, scale, offset, color, finish = place
        while node.passes_parts and not isinstance(node, Boolean):
            value = self.number(node.arguments[0])
            if isinstance(node, Offset):
                offset += scale * value
            elif isinstance(node, Color):
                color = value if color is None else color
            elif isinstance(node, Finish):
                finish = value if finish is None else finish
            else:
                to_child, factor = node.affine(value)
                affine, scale = to_child @ affine, scale * factor
            node = node.child
        return node, _Place(affine, scale, offset, color, finish)

    def _operands(self, node: Boolean, place: _Place) -> list[_Work]:
        """The work for a group. A large operand goes first, so the stack stays within log n."""
        k = 0.0 if node.is_hard else self.number(node.arguments[0]) * abs(place.scale)
        polarity = np.sign(place.scale) * (-1 if isinstance(node, Intersection) else 1)
        join = _Join(polarity, k, JOINS.index(node.style), node.steps)
        is_cut = isinstance(node, Difference)
        later = place._replace(scale=-place.scale) if is_cut else place
        first, *rest = node.operands
        work: list[_Work] = [(first, place, None)]
        before = first.parts
        for operand in rest:
            own = join._replace(
                keeps_color=is_cut
                and node.has_color
                and place.color is None
                and not operand.has_color,
                keeps_finish=is_cut
                and node.has_finish
                and place.finish is None
                and not operand.has_finish,
            )
            if operand.parts > before and not (own.keeps_color or own.keeps_finish):
                earlier = (work, place, own) if len(work) > 1 else (*work[0][:2], own)
                work = [(operand, later, None), earlier]
            else:
                work.append((operand, later, own))
            before += operand.parts
        return work

    def _kind(self, node: Node) -> int:
        """The number of its template."""
        is_small = node.size <= _LARGEST_TEMPLATE and all(
            each.parts <= each.size for each in _preorder(node)
        )
        key = _signature(node) if is_small else node
        if key not in self._kinds:
            types = [type for each in _preorder(node) for type in each.types] if is_small else []
            is_shared = is_small and sum(t.size * max(t.rows, 1) for t in types) <= _MOST_NUMBERS
            key = key if is_shared else node
            if key not in self._kinds:
                self._kinds[key] = len(self.templates)
                self.templates.append(Template(node, is_shared))
        return self._kinds[key]

    def _leaf(self, node: Node, place: _Place, join: _Join | None) -> _Block:
        kind = self._kind(node)
        arguments = map(self.number, self.templates[kind].numbers(node))
        numbers = [number for each in arguments for number in np.ravel(each).tolist()]
        color = (*DEFAULT_COLOR, node.has_color) if place.color is None else (*place.color, False)
        finish = (
            (*DEFAULT_FINISH, node.has_finish) if place.finish is None else (*place.finish, False)
        )
        head = (kind, place.scale, place.offset, *(join or _NO_JOIN))
        return _Block(join is None, head, place.affine, numbers, (*color, *finish))

    def _copies(self, node: Copies, place: _Place) -> _Block:
        k = self.number(node.arguments[0]) * abs(place.scale)
        block = self._leaf(node.child, place, _Join(np.sign(place.scale), k, 0, 0))
        return block._replace(copies=node, colors=node.colors if place.color is None else None)

    def _tables(self, blocks: Sequence[_Block]) -> tuple[Any, Vector, Vector]:
        """Whether each entry is a first, and its rows. What an entry does not use is `UNUSED`."""
        firsts, heads, affines, numbers, materials, *_ = zip(*blocks, strict=True)
        counts = [block.copies.parts if block.copies else 1 for block in blocks]
        width = max(map(len, numbers))
        padded = [[*each, *[UNUSED] * (width - len(each))] for each in numbers]
        is_first, head, affine, arguments, material = (
            np.repeat(np.array(each), counts, axis=0)
            for each in (firsts, heads, affines, padded, materials)
        )
        affine = affine[:, :-1]
        for end, block in zip(np.cumsum(counts), blocks, strict=True):
            if block.copies:
                rows = slice(end - block.copies.parts, end)
                is_first[rows.start], affine[rows] = True, block.copies.to_local() @ block.affine
                head[rows, GEOMETRY.index("scale")] *= abs(block.copies.scales)
                if block.colors is not None:
                    material[rows, :3], material[rows, 3] = block.colors, False
        # In a fixed order, so that the code does not depend on which part happens to come first.
        order = sorted(range(len(self.templates)), key=lambda kind: self.templates[kind].node.name)
        self.templates = [self.templates[kind] for kind in order]
        head[:, 0] = np.append(np.argsort(order), CLOSE)[head[:, 0].astype(int)]
        geometry = np.hstack([head, affine.reshape(len(head), -1), arguments])
        geometry[is_first, GEOMETRY.index("polarity") : len(GEOMETRY)] = UNUSED
        closes = head[:, 0] == CLOSE
        geometry[closes, 1:3] = geometry[closes, len(GEOMETRY) :] = material[closes] = UNUSED
        return is_first, geometry, material
