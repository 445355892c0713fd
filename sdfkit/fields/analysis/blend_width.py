"""The narrowest blend of a tree, which bounds how small a feature its joins can make."""

import math
from collections.abc import Generator
from typing import Any

from ..arguments import is_fixed
from ..node import Node, walk
from ..nodes.booleans import Boolean, JoinStyle
from ..nodes.placement import Scale


def narrowest_blend(root: Node) -> float:
    """It is 0 if more than smooth joins make the field inexact, and infinite if it is exact."""

    def visit(node: Node, _: None) -> Any:
        if node.quality == "exact":
            return math.inf
        known = node.already_derived(narrowest_blend)
        return _from_children(node) if known is None else known

    width: float = walk(visit, root, None)
    return width


def _from_children(node: Node) -> Generator[tuple[Node, None], float, float]:
    if isinstance(node, Boolean):
        [k] = node.arguments
        width = float(k) if is_fixed(k) and node.style is JoinStyle.SMOOTH else 0
        for child in node.children:
            width = width and min(width, (yield child, None))
        return width
    if node.best_quality != "exact" or len(node.children) != 1:
        return 0
    width = yield node.child, None
    if isinstance(node, Scale):
        return width * float(abs(node.arguments[0]).min()) if is_fixed(node.arguments[0]) else 0
    return width
