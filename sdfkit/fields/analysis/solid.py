"""The solid of a field: the closure of where it is negative, and parts that are thin on purpose.

A field is also 0 on a *skin*, which has no inside and is not meant, such as the lid that
`box(1) - cylinder(0.5, 1)` seems to have. Only a tree that `has_cuts` can have one. A point where
the field is 0 is on the solid if the field is negative just behind it, or `thin_distance` is 0.
"""

from collections.abc import Generator, Sequence
from copy import copy
from typing import Any

import numpy as np

from ...lang.hints import Float, Vec
from ...lang.value import as_value
from ...math.elementary import where
from ...math.vectors import min_component
from ..arguments import is_fixed
from ..box import FAR
from ..field import Field
from ..node import Bounding, Node, Sampling, is_zero, walk
from ..nodes.booleans import Difference, Intersection, Union
from ..nodes.stand_in import StandIn
from ..nodes.surface import Paint

_HARD = np.array(0.0)  # the width of a join without a blend


def thin_distance(field: Field, p: Vec) -> Float:
    """A bound on the distance to the parts that are thin on purpose, or about FAR without any."""
    if not field.root.has_thin_parts:
        return as_value(FAR)
    if isinstance(field.root, StandIn):
        return field.root.call(_thin_distance_by_floats, [*p], 1)[0]
    return field.derived(thin_field).distance(p)


def _thin_distance_by_floats(field: Field, *p: Float) -> list[Float]:
    return [thin_distance(field, p)]


def thin_field(field: Field) -> Field:
    root = field.root.derived(thin_tree)
    return Field(root, many_parts=field.many_parts, is_native=field.is_native)


class _WhileThin(Node):
    """Its child while one of its arguments is 0 or less. Otherwise nothing."""

    name = "while_thin"
    best_quality = "bound"
    keeps_slope = True

    def sample(self, p: Vec, *widths: Any) -> Sampling:
        inner = yield self.child, p
        distance = FAR
        for width in widths:
            narrowest = min_component(width) if width.type.shape else width
            distance = where(narrowest <= 0, inner.distance, distance)
        return inner.with_distance(distance)

    def bounds(self, level: float, *widths: Any) -> Bounding:
        return (yield self.child, level)


def thin_tree(root: Node) -> Node:
    """The tree without its solid operands, but with whatever cuts the thin ones."""
    done: dict[Node, Node] = {}

    def visit(node: Node, _: None) -> Generator[tuple[Node, None], Node, Node]:
        if node not in done:
            done[node] = yield from _thin_parts(node)
        return done[node]

    thin: Node = walk(visit, root, None)
    return thin


def _thin_parts(node: Node) -> Generator[tuple[Node, None], Node, Node]:
    if isinstance(node, Difference):
        first, *cutters = node.operands
        return Difference([(yield first, None), *cutters], _HARD)
    if isinstance(node, Union | Intersection):
        operands, parts = node.operands, []
        for operand in operands:
            if operand.has_thin_parts:
                parts.append((yield operand, None))
        if isinstance(node, Union):
            return _union(parts)
        # Each thin part is cut by all other operands, and lies within its own.
        cutters = [each for each in operands if len(parts) > 1 or not each.has_thin_parts]
        return Intersection([_union(parts), *cutters], _HARD)
    if any(is_fixed(width) and is_zero(width) for width in node.widths):
        return node
    varying = [width for width in node.widths if not is_fixed(width)]
    parts = [_WhileThin([node], *varying)] if varying else []
    if any(child.has_thin_parts for child in node.children):
        children = []
        for child in node.children:
            children.append((yield child, None) if child.has_thin_parts else child)
        part = children[0] if isinstance(node, Paint) else _with_children(node, children)
        if node.thickening_argument is not None:
            part = _WhileThin([part], node.arguments[node.thickening_argument])
        parts.append(part)
    return _union(parts) if parts else node.thin_parts()


def _union(parts: Sequence[Node]) -> Node:
    return Union(parts, _HARD) if len(parts) > 1 else parts[0]


def _with_children(node: Node, children: Sequence[Node]) -> Node:
    """The same operation on other children, which lie within its own."""
    other = copy(node)
    other.children, other.last_bounds, other.last_finite_bounds = tuple(children), None, None
    other.is_convex = False
    if node.quality == "exact":
        other.quality = "bound"
    if node.is_flattenable:
        other.parts = sum(child.parts for child in children)
    return other
