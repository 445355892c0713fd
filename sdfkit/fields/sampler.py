"""Traces a tree at a symbolic point."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..lang.control import loop
from ..lang.hints import Int, Vec
from ..lang.scope import untraced
from ..lang.value import Value
from .arguments import is_fixed, symbolic
from .box import Vector
from .node import Node, Sample, Sampling, walk
from .nodes.surface import Paint

_LONGEST_CHAIN = 8  # of placements that are written out one by one
NOWHERE = 1e18  # the distance to nothing: finite, so that it can be blended and squared


class Sampler:
    """With `painted` it gives materials too. With `guarded`, users' formulas give safe steps.

    `prune` may take over at any node. Without it, every part is written out.
    """

    def __init__(
        self,
        *,
        painted: bool = False,
        guarded: bool = False,
        prune: Callable[["Sampler", Node, Vec], Sample | None] | None = None,
    ) -> None:
        self.painted, self.guarded, self.prune = painted, guarded, prune

    def __call__(self, root: Node, p: Vec) -> Sample:
        return walk(self._visit, root, p)

    def _visit(self, node: Node, p: Vec) -> Any:
        while isinstance(node, Paint) and not self.painted:
            node = node.child
        if fused := _fused_placements(node):
            return self._place(p, *fused)
        if self.prune and (sample := self.prune(self, node, p)):
            return sample
        return node.sample_with(self, p, *self.arguments(node))

    def _place(self, p: Vec, below: Node, matrix: Vector, scale: float) -> Sampling:
        inner = yield below, matrix[:-1, :-1] @ p + matrix[:-1, -1]
        return inner.at(inner.distance * scale)

    def arguments(self, node: Node) -> list[Value]:
        return [symbolic(each, is_table=i in node.tables) for i, each in enumerate(node.arguments)]

    def fold(
        self, node: Node, count: Int, step: Callable[..., tuple[Any, ...]], *extra: Any
    ) -> Sample:
        """A loop of `total, *extra = step(i, total, *extra)` over the copies or parts of a node."""
        present = (True, self.painted and node.has_color, self.painted and node.has_finish)

        def packed(sample: Sample) -> list[Any]:
            return [part for part, is_there in zip(sample, present, strict=True) if is_there]

        def unpacked(state: tuple[Any, ...]) -> list[Any]:
            rest = iter(state)
            return [Sample(*(next(rest) if is_there else None for is_there in present)), *rest]

        def one_pass(i: Int, *state: Any) -> Any:
            total, *following = step(i, *unpacked(state))
            parts = [*packed(total), *following]
            return parts if len(parts) > 1 else parts[0]

        first = packed(Sample(NOWHERE, (0, 0, 0), (0, 0, 0)))
        final = loop(count, one_pass, *first, *extra)
        return unpacked(final if isinstance(final, tuple) else (final,))[0]


def _fused_placements(node: Node) -> tuple[Node, Vector, float] | None:
    """What lies below a long chain of fixed placements, and the one affine map that they make."""
    chain = []
    while hasattr(node, "affine") and is_fixed(node.arguments[0]):
        chain.append(node)
        node = node.child
    if len(chain) <= _LONGEST_CHAIN:
        return None
    matrix, scale = np.eye(node.dim + 1), 1.0
    with untraced():
        for each in chain:
            step, factor = each.affine(each.arguments[0])
            matrix, scale = step @ matrix, scale * factor
    return node, matrix, scale
