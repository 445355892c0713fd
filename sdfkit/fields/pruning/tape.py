"""Compiles a CSG tree to a tape: a list of instructions for a stack machine.

An instruction evaluates a leaf, or ends a group. The first one of a group pushes its value. Each
later one joins its value to the top of the stack, by a blended min or max. The end of a group pops
the group's value, and joins that.

Transforms, offsets, materials and negations are pushed down to the leaves, so a leaf's value is

    template(affine @ p) * scale - offset

Leaves that differ only in numbers share one template, and so one piece of code.

A tape costs what is new in it. That of `scene | part` starts as a copy of the rows of `scene`, and
new values of the Params recompute only the rows that depend on them.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from ...lang.aliases import FloatArray
from ...lang.scope import untraced
from ..arguments import is_fixed, type_of
from ..bounds import bounds_of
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
from ..nodes.level_sets import Offset
from ..nodes.placement import AffineNode
from ..nodes.surface import Color, Finish
from .culling import bounding_spheres
from .rows import COLOR_COLUMNS, FINISH_COLUMNS, UNUSED, Column, TapeOp, TapeRows
from .templates import Template

_MAX_STACK_DEPTH = 24

ValueOf = Callable[[Any], Any]  # gives the number or array of a node's argument


class _Inherited(NamedTuple):
    """The combined effect of a node's ancestors on it."""

    affine: FloatArray | None = None  # from the root's space to the node's; None is the identity
    scale: float = 1.0  # negative under a negation
    offset: float = 0.0
    color: FloatArray | None = None
    finish: FloatArray | None = None

    def then(self, inner: "_Inherited") -> "_Inherited":
        """The effect of these ancestors, and of those below them."""
        if self is _NOTHING:
            return inner
        affine = self.affine if inner.affine is None else inner.affine
        if self.affine is not None and inner.affine is not None:
            affine = inner.affine @ self.affine
        return _Inherited(
            affine,
            self.scale * inner.scale,
            self.offset + self.scale * inner.offset,
            inner.color if self.color is None else self.color,
            inner.finish if self.finish is None else self.finish,
        )


_NOTHING = _Inherited()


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


class _Leaf(NamedTuple):
    template: Template
    numbers: tuple[float, ...]
    sphere: tuple[float, ...]  # a centre and a radius, which is infinite unless the leaf is exact
    has_color: bool
    has_finish: bool


class _Unwrapped(NamedTuple):
    """What lies below a chain of transforms, offsets and materials, with their combined effect."""

    content: Node | _Leaf
    effect: _Inherited
    moves: bool  # whether the chain, or a leaf, depends on a Param


class _Emitted(NamedTuple):
    """One instruction. With `copies`, it is repeated for each of them when the tables are made."""

    is_first: bool
    level: int
    group_size: int
    head: tuple[float, ...]  # a number for each Column
    affine: FloatArray
    numbers: Sequence[float]
    sphere: Sequence[float]
    material: tuple[float, ...]
    copies: Copies | None = None
    colors: FloatArray | None = None


class _MovingPart(NamedTuple):
    """An operand in which a Param first has an effect, and where its rows lie."""

    operand: _Operand
    row: int
    level: int


class Tape:
    """The instructions of a boolean, or of `Copies`. What depends on a Param is NaN in `rows`."""

    def __init__(self, root: Node) -> None:
        self.dim = root.dim
        with untraced():
            compiler = _TapeCompiler(root.dim, _nan_unless_fixed, {}, finds_prefix=True)
            new = compiler.rows(_Operand(root, _NOTHING, None), 0)
        self._opcodes, self._moving, self._base = compiler.opcodes, compiler.moving, compiler.base
        self.templates = list(self._opcodes)  # in the order of their opcodes
        self.rows = new
        if prefix := compiler.prefix:
            self.rows = TapeRows.joined([prefix.rows, new])
            if prefix._base:  # a tree holds all of its earlier versions, but needs none's tables
                prefix._base.forget_derived()
        self.is_first, self.geometry, self.material, levels, *_ = self.rows
        self.depth = int(levels.max())  # of the stack

    @classmethod
    def of(cls, root: Node) -> "Tape":
        return root.derived(cls)

    @untraced()
    def rows_for(self, value_of: ValueOf) -> TapeRows:
        """The rows for some values of the Params. Those decide the numbers, but not the order."""
        if not self._moving:
            return self.rows
        rows = TapeRows.joined([self.rows])
        compiler = _TapeCompiler(self.dim, value_of, self._opcodes, finds_prefix=False)
        moved = compiler.rows_of_parts(self._moving)
        rows.overwrite(moved.indices, moved.rows)
        return rows


class _Scattered(NamedTuple):
    rows: TapeRows
    indices: list[int]  # of those rows in the tape


def _nan_unless_fixed(argument: Any) -> Any:
    """An argument's value, or NaNs in its shape if it depends on a Param."""
    if is_fixed(argument):
        return argument
    type = type_of(argument)
    return np.full((type.rows, *type.shape) if type.rows else type.shape, np.nan)


def _has_tape(node: Node) -> bool:
    return node.already_derived(Tape) is not None


def _is_group(node: Node) -> bool:
    return isinstance(node, Boolean) and node.is_flattenable


def _unwrap(node: Node, value_of: ValueOf) -> _Unwrapped:
    total, moves = _NOTHING, False
    while node.is_flattenable and not isinstance(node, Boolean):
        value = value_of(node.arguments[0])
        moves |= not is_fixed(node.arguments[0])
        if isinstance(node, AffineNode):
            effect = _Inherited(*node.affine(value))
        elif isinstance(node, Offset):
            effect = _Inherited(offset=float(value))
        else:
            assert isinstance(node, Color | Finish)
            effect = (
                _Inherited(color=value) if isinstance(node, Color) else _Inherited(finish=value)
            )
        total, node = total.then(effect), node.child
    if _is_group(node) or isinstance(node, Copies):
        return _Unwrapped(node, total, moves)
    return _Unwrapped(_describe_leaf(node, value_of), total, moves or node.depends_on_params)


def _describe_leaf(node: Node, value_of: ValueOf) -> _Leaf:
    template = Template.of(node)
    arguments = map(value_of, template.arguments_of(node))
    numbers = tuple(number for each in arguments for number in np.ravel(each).tolist())
    sphere = (*[0.0] * node.dim, np.inf)
    has_values = not node.depends_on_params or value_of is not _nan_unless_fixed
    if node.quality == "exact" and has_values and (box := bounds_of(node, value_of)).is_finite:
        sphere = (*box.center.tolist(), box.radius)
    return _Leaf(template, numbers, sphere, node.has_color, node.has_finish)


class _TapeCompiler:
    """Emits rows. With `finds_prefix`, it leaves out those that an earlier tape starts with."""

    def __init__(
        self, dim: int, value_of: ValueOf, opcodes: dict[Template, int], *, finds_prefix: bool
    ) -> None:
        self._value_of, self.opcodes, self._finds_prefix = value_of, opcodes, finds_prefix
        self._identity = np.eye(dim + 1)
        self.moving: list[_MovingPart] = []
        self.prefix: Tape | None = None
        self.base: Node | None = None  # the node whose tape is the prefix
        self._row = 0

    def rows(self, operand: _Operand, level: int) -> TapeRows:
        return self._tables(list(self._compile(operand, level)))

    def rows_of_parts(self, parts: Sequence[_MovingPart]) -> _Scattered:
        emitted: list[_Emitted] = []
        indices: list[int] = []
        for operand, self._row, level in parts:
            first = self._row
            emitted += self._compile(operand, level)
            indices += range(first, self._row)
        return _Scattered(self._tables(emitted), indices)

    def _unwrapped(self, node: Node) -> _Unwrapped:
        """A fixed operand keeps this, so that a boolean without one of its parts is quick to do."""
        if node.depends_on_params or node.is_large:
            return _unwrap(node, self._value_of)
        return node.derived(_unwrap, _nan_unless_fixed)

    def _compile(self, root: _Operand, level: int) -> Iterator[_Emitted]:
        pending, starts = [root], list[int]()
        moves_above = -1  # the operands beyond this many pending ones belong to a moving part
        while pending:
            content, inherited, join = operand = pending.pop()
            if len(pending) < moves_above:
                moves_above = -1
            if isinstance(content, TapeOp):
                level -= 1
                yield self._end(level, self._row - starts.pop(), join or _NO_JOIN)
                continue
            if isinstance(content, Node):
                if self._finds_prefix and self._adopts(content, inherited, moves_above >= 0):
                    continue
                content, inherited, moves = self._descend(content, inherited)
                if moves and moves_above < 0:
                    self.moving.append(_MovingPart(operand, self._row, level))
                    moves_above = len(pending)
            if join and isinstance(content, list | Copies):
                pending.append(_Operand(TapeOp.END_GROUP, inherited, join))
                starts.append(self._row)
                level += 1
                if level > _MAX_STACK_DEPTH:
                    raise ValueError(
                        f"plain cutters of painted shapes nest more than {_MAX_STACK_DEPTH} deep"
                    )
            if isinstance(content, list):
                pending += reversed(content)
            elif isinstance(content, Copies):
                yield self._copies(content, inherited, level)
            else:
                assert isinstance(content, _Leaf)
                yield self._leaf(content, inherited, join, level)

    def _adopts(self, node: Node, inherited: _Inherited, moves: bool) -> bool:
        """Starts from the node's own tape, if it has one that fits. Any other is freed."""
        tape = node.already_derived(Tape) if node.is_large else None
        if tape is None:
            return False
        if self._row or moves or inherited is not _NOTHING:
            node.forget_derived()
            return False
        self.prefix, self.base, self._row = tape, node, len(tape.is_first)
        self.opcodes, self.moving = dict(tape._opcodes), list(tape._moving)
        return True

    def _descend(self, node: Node, inherited: _Inherited) -> tuple[Any, _Inherited, bool]:
        """The leaf or operands below a node, what they inherit, and whether they move."""
        below: Node | _Leaf = node
        moves = False
        if not _is_group(node):
            below, effect, moves = self._unwrapped(node)
            if below is not node and isinstance(below, Node) and _has_tape(below):
                for earlier in (node, below):  # they may be earlier versions of this tree
                    earlier.forget_derived()
            inherited = inherited.then(effect)
        if isinstance(below, Boolean):
            moves |= not is_fixed(below.arguments[0])
            return self._operands(below, inherited), inherited, moves
        return below, inherited, moves or (isinstance(below, Copies) and below.depends_on_params)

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
        first, *pending = node.children
        group, parts_so_far = [_Operand(first, inherited, None)], first.parts
        pending.reverse()
        while pending:
            operand = pending.pop()
            keeps = cuts_color and not operand.has_color, cuts_finish and not operand.has_finish
            join = _Join(polarity, k, node.style, node.steps, *keeps)
            if node.is_associative and node.is_same_operation(operand):
                if operand.parts <= parts_so_far:
                    pending += reversed(operand.children)
                else:
                    group[:1] = _Operand(operand, inherited, None), group[0]._replace(join=join)
                    parts_so_far += operand.parts
                continue
            if operand.parts > parts_so_far and not any(keeps):  # then the join is symmetric
                earlier = _Operand(group, inherited, None) if len(group) > 1 else group[0]
                group = [_Operand(operand, for_rest, None), earlier._replace(join=join)]
            else:
                group.append(_Operand(operand, for_rest, join))
            parts_so_far += operand.parts
        return group

    def _end(self, level: int, group_size: int, join: _Join) -> _Emitted:
        self._row += 1
        head, sphere = (TapeOp.END_GROUP, 0, 0, *join), [0] * len(self._identity)
        material = (UNUSED,) * FINISH_COLUMNS.stop
        return _Emitted(False, level, group_size, head, self._identity, [], sphere, material)

    def _leaf(self, leaf: _Leaf, inherited: _Inherited, join: _Join | None, level: int) -> _Emitted:
        self._row += 1
        template, numbers, sphere, has_color, has_finish = leaf
        opcode = self.opcodes.setdefault(template, TapeOp.LEAF + len(self.opcodes))
        affine, scale, offset, color, finish = inherited
        material = (
            *((*DEFAULT_COLOR, has_color) if color is None else (*color, False)),
            *((*DEFAULT_FINISH, has_finish) if finish is None else (*finish, False)),
        )
        head = (opcode, scale, offset, *(join or _NO_JOIN))
        affine = self._identity if affine is None else affine
        return _Emitted(join is None, level, 0, head, affine, numbers, sphere, material)

    def _copies(self, node: Copies, inherited: _Inherited, level: int) -> _Emitted:
        k = self._value_of(node.arguments[0]) * abs(inherited.scale)
        child = _describe_leaf(node.child, self._value_of)
        leaf = self._leaf(child, inherited, _Join(np.sign(inherited.scale), k), level)
        self._row += node.parts - 1
        return leaf._replace(copies=node, colors=node.colors if inherited.color is None else None)

    def _tables(self, emitted: Sequence[_Emitted]) -> TapeRows:
        """What an instruction never reads is `UNUSED`."""
        firsts, levels, sizes, heads, affines, numbers, spheres, materials, *_ = zip(
            *emitted, strict=True
        )
        width = max(map(len, numbers))
        padded = [[*each, *[UNUSED] * (width - len(each))] for each in numbers]
        tables = [
            np.array(firsts),
            *np.array([levels, sizes], np.int32),
            *(np.array(each, float) for each in (heads, affines, padded, spheres, materials)),
        ]
        counts = [each.copies.parts if each.copies else 1 for each in emitted]
        has_copies = any(each.copies for each in emitted)
        if has_copies:
            tables = [np.repeat(each, counts, axis=0) for each in tables]
        is_first, level, group_size, head, affine, arguments, sphere, material = tables
        affine, color = affine[:, :-1], material[:, COLOR_COLUMNS]
        for end, each in zip(accumulate(counts), emitted if has_copies else (), strict=False):
            if each.copies:
                span = slice(end - each.copies.parts, end)
                is_first[span.start], affine[span] = True, each.copies.to_local() @ each.affine
                head[span, Column.SCALE] *= abs(each.copies.scales)
                if each.colors is not None:
                    color[span, :-1], color[span, -1] = each.colors, False
        geometry = np.concatenate([head, affine.reshape(len(head), -1), arguments], axis=1)
        rows = TapeRows(is_first, geometry, material, level, group_size, sphere)
        rows = rows._replace(spheres=bounding_spheres(rows, affine))
        is_end = group_size > 0
        geometry[is_first, Column.POLARITY : len(Column)] = UNUSED
        geometry[is_end, Column.SCALE : Column.POLARITY] = geometry[is_end, len(Column) :] = UNUSED
        return rows
