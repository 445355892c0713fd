"""Makes offsets and shells at true distances. Only a field that is not exact pays for a search."""

from collections.abc import Generator
from typing import Any, NamedTuple

import numpy as np

from ...math.elementary import maximum
from ..arguments import is_fixed
from ..node import Node, walk
from ..portable import from_values
from .booleans import Boolean, Difference, Intersection, Union
from .copies import Copies
from .level_sets import OUTER_SHARES, Offset, Shell, Side
from .redistanced import Redistanced
from .repetition import Repeat, RepeatPolar


class _Exactness(NamedTuple):
    """The sides of the surface on which a field is the true distance."""

    outside: bool
    inside: bool


def offset(child: Node, amount: Any, is_exact: bool) -> Node:
    if not _is_flag("offset", is_exact):
        return from_values(lambda node: Offset(node, amount, ["exact=False"]), child)
    if is_fixed(amount) and isinstance(child, Offset) and isinstance(child.child, Redistanced):
        earlier = child.arguments[0]
        if not child.options and is_fixed(earlier) and earlier * amount >= 0:  # one search will do
            child, amount = child.child.child, np.array(earlier + amount)
    return Offset(_redistanced("offset", child, maximum(amount, 0), maximum(-amount, 0)), amount)


def shell(child: Node, thickness: Any, side: Side, is_exact: bool) -> Node:
    if not isinstance(side, str) or side not in OUTER_SHARES:
        raise ValueError(f"shell: side must be 'center', 'inside' or 'outside', got {side!r}")
    options = [] if side == "center" else [f"side={side!r}"]
    if not _is_flag("shell", is_exact):
        options.append("exact=False")
        return from_values(lambda node: Shell(node, thickness, side, options), child)
    share = OUTER_SHARES[side]
    reaches = (thickness * each if each else 0 for each in (share, 1 - share))
    return Shell(_redistanced("shell", child, *reaches), thickness, side, options)


def _is_flag(owner: str, given: object) -> bool:
    if not isinstance(given, bool | np.bool_):
        raise TypeError(f"{owner}: exact must be True or False, got {given!r}")
    return bool(given)


def _redistanced(owner: str, child: Node, outside: Any, inside: Any) -> Node:
    """The child with a field that is the true distance this far out, and this far in."""
    reaches = [
        np.array(0.0) if is_exact else np.array(reach, float) if is_fixed(reach) else reach
        for reach, is_exact in zip((outside, inside), child.derived(_exactness), strict=True)
    ]
    if all(is_fixed(reach) and reach == 0 for reach in reaches):
        return child
    return Redistanced(owner, child, *reaches)


def _exactness(root: Node) -> _Exactness:
    def visit(node: Node, _: None) -> Any:
        if node.quality == "exact":
            return _Exactness(True, True)
        return node.already_derived(_exactness) or _exactness_from_children(node)

    result: _Exactness = walk(visit, root, None)
    return result


def _exactness_from_children(node: Node) -> Generator[tuple[Node, None], _Exactness, _Exactness]:
    """A minimum of distances is exact where it is positive, and a maximum where it is negative."""
    if node.quality == "estimate" or not node.children:
        return _Exactness(False, False)
    joined = node.union if isinstance(node, Copies | Repeat | RepeatPolar) else node
    if isinstance(joined, Boolean) and joined.is_hard:
        is_union = type(joined) is Union
        is_exact = is_union or isinstance(joined, Intersection)
        for index, child in enumerate(node.children):
            outside, inside = yield child, None
            is_cutter = index > 0 and isinstance(node, Difference)
            is_exact &= outside if is_union or is_cutter else inside
        return _Exactness(is_exact and is_union, is_exact and not is_union)
    if isinstance(node, Offset):
        (outside, inside), amount = (yield node.child, None), node.arguments[0]
        is_known = is_fixed(amount)
        return _Exactness(is_known and outside and amount >= 0, is_known and inside and amount <= 0)
    if isinstance(node, Shell):
        return _Exactness(all((yield node.child, None)), False)
    if node.best_quality == "exact" and len(node.children) == 1:
        return (yield node.child, None)
    return _Exactness(False, False)
