"""Keeps a solid the same in Python and in a shader, where it depends on the values of a field.

Python measures slopes and searches for boxes whenever a Param changes, and a shader cannot. Those
measures only scale a field, which leaves its solid alone. But a smooth join or a morph makes its
solid from the values of its operands. So such an operator takes their *portable* trees, in which
Python computes what a shader does. Should a law then give less than the slope that Python measures,
a `Flattened` above the operator keeps the field a bound, without moving its surface.
"""

from collections.abc import Callable, Generator, Sequence
from functools import reduce
from typing import Any, NamedTuple

from ..lang.hints import Float, Vec
from ..lang.scope import untraced
from ..lang.substitution import Substitution, in_params
from ..math.elementary import maximum
from .arguments import is_fixed, substituted
from .box import surely
from .node import Bounding, Node, Sampling, walk


class Portable(NamedTuple):
    node: Node
    excess: Any = None  # the most by which its field may be too steep, or None if it cannot be


class Flattened(Node):
    """Its child's field, divided by a number that is mostly 1."""

    best_quality = "bound"
    keeps_slope = is_measured = True
    user_argument_count = 0

    def sample(self, p: Vec, excess: Float) -> Sampling:
        inner = yield self.child, p
        return inner.with_distance(inner.distance / excess)

    def bounds(self, level: float, excess: float) -> Bounding:
        return (yield self.child, level if surely(level == 0) else level * excess)

    def for_export(self) -> Node:
        return self.child

    def portable(self) -> tuple[Node, Any]:
        return self.child, self.arguments[0]

    def describe(self, children: Sequence[str], arguments: Sequence[str]) -> str:
        return children[0]


def from_values(make: Callable[..., Node], *children: Node) -> Node:
    """`make(*children)`, for a node whose solid depends on the values of their fields."""
    if not any(child.is_measured for child in children):
        return make(*children)
    parts = [child.derived(portable) for child in children]
    node, excess = make(*(each.node for each in parts)), _greatest(parts)
    return node if excess is None else Flattened([node], excess)


@untraced()
def portable(root: Node) -> Portable:
    """The same solid, with a field that an exported shader has too."""
    known: dict[Node, Portable] = {}

    def converted(node: Node) -> Generator[tuple[Node, None], Portable, Portable]:
        parts = []
        for child in node.children:
            parts.append((yield child, None))
        other = node.with_children([each.node for each in parts])
        other.is_measured = False
        if other.reads_box:
            other.arguments = tuple(map(_written, other.arguments))
        other, own = other.portable()
        below = _greatest(parts)
        excess = below if own is None else own if below is None else own * below
        known[node] = Portable(other, excess)
        return known[node]

    def visit(node: Node, _: None) -> Any:
        return (known.get(node) or converted(node)) if node.is_measured else Portable(node)

    result: Portable = walk(visit, root, None)
    return result


def _greatest(parts: Sequence[Portable]) -> Any:
    excesses = [each.excess for each in parts if each.excess is not None]
    return reduce(maximum, excesses) if excesses else None


def _written(argument: Any) -> Any:
    """What a shader has for an argument. If it has nothing, the export is refused anyway."""
    if is_fixed(argument):
        return argument
    try:
        return substituted(Substitution(in_params), argument)
    except ValueError:
        return argument
