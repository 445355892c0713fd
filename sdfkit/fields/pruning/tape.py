"""Compiles a CSG tree to a tape: a list of instructions for a stack machine.

An instruction evaluates a leaf, or ends a group. The first one of a group pushes its value. Each
later one joins its value to the top of the stack, by a blended min or max. The end of a group pops
the group's value, and joins that.

Transforms, offsets, materials and negations are pushed down to the leaves, so a leaf's value is

    template(affine @ p) * scale - offset

Leaves that differ only in numbers share one template, and so one piece of code.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from copy import copy
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...lang.aliases import FloatArray
from ...lang.types import Type
from ..node import Node
from ..nodes.booleans import (
    DEFAULT_COLOR,
    DEFAULT_FINISH,
    Boolean,
    Difference,
    Intersection,
    JoinStyle,
)
from ..nodes.copies import Copies
from ..nodes.placement import AffineNode
from ..nodes.surface import Color, Finish, Offset

UNUSED = np.inf  # marks a number that is never read, so that it does not count as varying

# A leaf with more nodes or numbers than these shares no template: its numbers stay in its code.
_MAX_TEMPLATE_NODES = 12
_MAX_TEMPLATE_NUMBERS = 32
_MAX_STACK_DEPTH = 24


class TapeOp(IntEnum):
    """An instruction's opcode. Each template has its own: LEAF plus the template's index."""

    END_GROUP = -1
    LEAF = 0


class Column(IntEnum):
    """The first columns of an instruction's geometry. The affine map and the numbers follow."""

    OPCODE = 0
    SCALE = 1
    OFFSET = 2
    POLARITY = 3  # 1 for a min and -1 for a max, since max(a, b) = -min(-a, -b)
    K = 4
    STYLE = 5  # a JoinStyle
    STEPS = 6
    KEEPS_COLOR = 7  # 1 for a cutter without a colour, which shows that of what it cuts
    KEEPS_FINISH = 8


# An instruction's row of materials has these two parts. Each is three numbers, and then a flag
# that says to use the template's own instead.
COLOR_COLUMNS, FINISH_COLUMNS = slice(0, 4), slice(4, 8)


class _Inherited(NamedTuple):
    """The combined effect of a node's ancestors on it."""

    affine: FloatArray  # from the root's space to the node's
    scale: float = 1.0  # negative under a negation
    offset: float = 0.0
    color: FloatArray | None = None
    finish: FloatArray | None = None


class _Join(NamedTuple):
    """The columns from POLARITY on, which say how a value joins the running one."""

    polarity: float
    k: float
    style: JoinStyle = JoinStyle.SMOOTH
    steps: int = 0
    keeps_color: bool = False
    keeps_finish: bool = False


_NO_JOIN = _Join(0, 0)


class _Operand(NamedTuple):
    """Something that is yet to be compiled: a node, a group of operands, or a group's end."""

    content: "Node | list[_Operand] | TapeOp"
    inherited: _Inherited
    join: _Join | None  # None for the first of its group


class _Emitted(NamedTuple):
    """One instruction. With `copies`, it is repeated for each of them when the tables are made."""

    is_first: bool
    head: tuple[float, ...]  # a number for each Column
    affine: FloatArray
    numbers: Sequence[float]
    material: tuple[float, ...]
    copies: Copies | None = None
    colors: FloatArray | None = None


class Template:
    """The code of a leaf. If it `is_shared`, its arguments are read from each instruction's row."""

    def __init__(self, node: Node, is_shared: bool) -> None:
        self.node, self.is_shared = node, is_shared

    def arguments_of(self, leaf: Node) -> list[Any]:
        """The arguments that a leaf with this template stores in its row."""
        if not self.is_shared:
            return []
        return [argument for each in _preorder(leaf) for argument in each.arguments]

    def instantiate(self, argument_for: Callable[[Type], Any], node: Node | None = None) -> Node:
        """A copy of the template's tree with new arguments, in the order of `arguments_of`."""
        if not self.is_shared:
            return self.node
        twin = copy(node or self.node)
        twin.arguments = tuple(map(argument_for, twin.types))
        twin.children = tuple(self.instantiate(argument_for, child) for child in twin.children)
        return twin


def _preorder(node: Node) -> list[Node]:
    return [node, *(each for child in node.children for each in _preorder(child))]


def _signature(node: Node) -> tuple[object, ...]:
    return node.structure_key, *node.types, *map(_signature, node.children)


class Tape:
    """A tree's instructions, as the rows of `is_first`, `geometry` and `material`.

    `value_of` gives the number or array of a node's argument. Those values decide what the rows
    hold, but never their order, so one interpreter serves all values of the Params.
    """

    def __init__(self, root: Node, value_of: Callable[[Any], Any]) -> None:
        self.dim, self._value_of = root.dim, value_of
        self.templates: list[Template] = []
        self.depth = 0  # of the stack
        self._template_indices: dict[Hashable, int] = {}
        self.is_first, self.geometry, self.material = self._tables(list(self._compile(root)))

    def _compile(self, root: Node) -> Iterator[_Emitted]:
        identity = np.eye(self.dim + 1)
        pending = [_Operand(root, _Inherited(identity), None)]
        depth = 0
        while pending:
            content, inherited, join = pending.pop()
            if isinstance(content, TapeOp):
                head = (content, 0, 0, *(join or _NO_JOIN))
                yield _Emitted(False, head, identity, [], (0,) * FINISH_COLUMNS.stop)
                depth -= 1
                continue
            if isinstance(content, Node):
                content, inherited = self._absorb_unary(content, inherited)
                if isinstance(content, Boolean) and content.is_flattenable:
                    content = self._operands(content, inherited)
            if join and isinstance(content, list | Copies):
                pending.append(_Operand(TapeOp.END_GROUP, inherited, join))
                depth += 1
                self.depth = max(self.depth, depth)
                if depth > _MAX_STACK_DEPTH:
                    raise ValueError(
                        f"plain cutters of painted shapes nest more than {_MAX_STACK_DEPTH} deep"
                    )
            if isinstance(content, list):
                pending += reversed(content)
            elif isinstance(content, Copies):
                yield self._copies(content, inherited)
            else:
                yield self._leaf(content, inherited, join)

    def _absorb_unary(self, node: Node, inherited: _Inherited) -> tuple[Node, _Inherited]:
        """Descends through transforms, offsets and materials, and adds up their effect."""
        affine, scale, offset, color, finish = inherited
        while node.is_flattenable and not isinstance(node, Boolean):
            value = self._value_of(node.arguments[0])
            if isinstance(node, AffineNode):
                to_child, factor = node.affine(value)
                affine, scale = to_child @ affine, scale * factor
            elif isinstance(node, Offset):
                offset += scale * value
            elif isinstance(node, Color):
                color = value if color is None else color
            else:
                assert isinstance(node, Finish)
                finish = value if finish is None else finish
            node = node.child
        return node, _Inherited(affine, scale, offset, color, finish)

    def _operands(self, node: Boolean, inherited: _Inherited) -> list[_Operand]:
        """A boolean's group, in the order of evaluation.

        An operand that is larger than all before it goes first, as in Sethi-Ullman numbering, so
        that the stack's depth stays within log n.
        """
        k = 0.0 if node.is_hard else self._value_of(node.arguments[0]) * abs(inherited.scale)
        polarity = np.sign(inherited.scale) * (-1 if isinstance(node, Intersection) else 1)
        is_cut = isinstance(node, Difference)
        cuts_color = is_cut and node.has_color and inherited.color is None
        cuts_finish = is_cut and node.has_finish and inherited.finish is None
        for_rest = inherited._replace(scale=-inherited.scale) if is_cut else inherited
        first, *rest = node.operands
        group, parts_so_far = [_Operand(first, inherited, None)], first.parts
        for operand in rest:
            keeps = cuts_color and not operand.has_color, cuts_finish and not operand.has_finish
            join = _Join(polarity, k, node.style, node.steps, *keeps)
            if operand.parts > parts_so_far and not any(keeps):  # then the join is symmetric
                earlier = _Operand(group, inherited, None) if len(group) > 1 else group[0]
                group = [_Operand(operand, for_rest, None), earlier._replace(join=join)]
            else:
                group.append(_Operand(operand, for_rest, join))
            parts_so_far += operand.parts
        return group

    def _template_index(self, node: Node) -> int:
        """Finds or adds the template of a leaf."""
        is_small = node.size <= _MAX_TEMPLATE_NODES and all(
            each.parts <= each.size for each in _preorder(node)
        )
        key = _signature(node) if is_small else node
        if key not in self._template_indices:
            types = [type for each in _preorder(node) for type in each.types] if is_small else []
            numbers = sum(type.size * max(type.rows, 1) for type in types)
            is_shared = is_small and numbers <= _MAX_TEMPLATE_NUMBERS
            key = key if is_shared else node
            if key not in self._template_indices:
                self._template_indices[key] = len(self.templates)
                self.templates.append(Template(node, is_shared))
        return self._template_indices[key]

    def _leaf(self, node: Node, inherited: _Inherited, join: _Join | None) -> _Emitted:
        index = self._template_index(node)
        arguments = map(self._value_of, self.templates[index].arguments_of(node))
        numbers = [number for each in arguments for number in np.ravel(each).tolist()]
        affine, scale, offset, color, finish = inherited
        material = (
            *((*DEFAULT_COLOR, node.has_color) if color is None else (*color, False)),
            *((*DEFAULT_FINISH, node.has_finish) if finish is None else (*finish, False)),
        )
        head = (TapeOp.LEAF + index, scale, offset, *(join or _NO_JOIN))
        return _Emitted(join is None, head, affine, numbers, material)

    def _copies(self, node: Copies, inherited: _Inherited) -> _Emitted:
        k = self._value_of(node.arguments[0]) * abs(inherited.scale)
        leaf = self._leaf(node.child, inherited, _Join(np.sign(inherited.scale), k))
        return leaf._replace(copies=node, colors=node.colors if inherited.color is None else None)

    def _tables(
        self, emitted: Sequence[_Emitted]
    ) -> tuple[NDArray[np.bool_], FloatArray, FloatArray]:
        """`is_first`, `geometry` and `material`. What an instruction never reads is `UNUSED`."""
        firsts, heads, affines, numbers, materials, *_ = zip(*emitted, strict=True)
        counts = [each.copies.parts if each.copies else 1 for each in emitted]
        width = max(map(len, numbers))
        padded = [[*each, *[UNUSED] * (width - len(each))] for each in numbers]
        is_first, head, affine, arguments, material = (
            np.repeat(np.array(each, dtype), counts, axis=0)
            for each, dtype in zip(
                (firsts, heads, affines, padded, materials), (bool, *[float] * 4), strict=True
            )
        )
        affine, color = affine[:, :-1], material[:, COLOR_COLUMNS]
        for end, each in zip(np.cumsum(counts), emitted, strict=True):
            if each.copies:
                rows = slice(end - each.copies.parts, end)
                is_first[rows.start], affine[rows] = True, each.copies.to_local() @ each.affine
                head[rows, Column.SCALE] *= abs(each.copies.scales)
                if each.colors is not None:
                    color[rows, :-1], color[rows, -1] = each.colors, False
        # Templates are sorted, so that the code does not depend on which leaf happens to be first.
        order = sorted(range(len(self.templates)), key=lambda i: self.templates[i].node.name)
        self.templates = [self.templates[i] for i in order]
        is_end = head[:, Column.OPCODE] == TapeOp.END_GROUP
        head[~is_end, Column.OPCODE] = np.argsort(order)[head[~is_end, Column.OPCODE].astype(int)]
        geometry = np.hstack([head, affine.reshape(len(head), -1), arguments])
        geometry[is_first, Column.POLARITY : len(Column)] = UNUSED
        geometry[is_end, Column.SCALE : Column.POLARITY] = geometry[is_end, len(Column) :] = UNUSED
        material[is_end] = UNUSED
        return is_first, geometry, material
