"""`Sampler`: traces a tree at a symbolic point, which turns the tree into a formula."""

from collections.abc import Callable
from copy import copy
from typing import Any

import numpy as np

from ..lang.aliases import FloatArray
from ..lang.control import loop
from ..lang.hints import Float, Int, Vec
from ..lang.scope import untraced
from ..lang.value import Value
from .arguments import is_fixed, symbolic
from .node import Node, Sample, Sampling, walk
from .nodes.placement import AffineNode
from .nodes.surface import Paint

_MAX_UNFUSED_TRANSFORMS = 8  # a longer chain of fixed transforms becomes one matrix
NOWHERE = 1e18  # the distance to nothing: finite, so that it can be blended and squared


class Sampler:
    """With `with_materials` it gives materials too. With `safe_steps` it gives a ray's step length.

    `prune` is offered each node, and may return its sample. Without it, every node is written out.
    `is_native` lets nodes invoke procedures, which only native code can. Those have no derivative,
    unless `with_gradient` asks for it, and their paint has no pixel unless `with_pixel` does.
    With `by_params`, the sample suits a derivative by Params. `dim` is that of the whole tree.
    """

    def __init__(
        self,
        *,
        dim: int = 2,
        with_materials: bool = False,
        safe_steps: bool = False,
        is_native: bool = False,
        with_gradient: bool = False,
        with_pixel: bool = False,
        by_params: bool = False,
        prune: Callable[["Sampler", Node, Vec], Sample | None] | None = None,
    ) -> None:
        self.with_materials, self.safe_steps, self.prune = with_materials, safe_steps, prune
        self.is_native, self.with_gradient, self.with_pixel = is_native, with_gradient, with_pixel
        self.by_params, self.dim = by_params, dim

    def __call__(self, root: Node, p: Vec) -> Sample:
        return walk(self._visit, root, p)

    def distance(self, node: Node, p: Vec, *, has_gradient: bool = False) -> Float:
        """A node's plain distance, whatever else this sampler gives."""
        plain = copy(self)
        plain.with_materials = plain.safe_steps = False
        plain.with_gradient = has_gradient and self.is_native
        return plain(node, p).distance

    def _visit(self, node: Node, p: Vec) -> Any:
        while isinstance(node, Paint) and not self.with_materials:
            node = node.child
        if fused := _fused_transforms(node):
            return self._sample_transformed(p, *fused)
        if self.prune and (sample := self.prune(self, node, p)):
            return sample
        return node.sample_with(self, p, *self.arguments(node))

    def _sample_transformed(
        self, p: Vec, below: Node, matrix: FloatArray, scale: float
    ) -> Sampling:
        inner = yield below, matrix[:-1, :-1] @ p + matrix[:-1, -1]
        return inner.with_distance(inner.distance * scale)

    def arguments(self, node: Node) -> list[Value]:
        return [
            symbolic(each, is_table=i in node.table_arguments)
            for i, each in enumerate(node.arguments)
        ]

    def fold(
        self, node: Node, count: Int, step: Callable[..., tuple[Any, ...]], *extra: Any
    ) -> Sample:
        """Joins `count` copies of a node's child in a loop of the formula language.

        Each iteration is `total, *extra = step(i, total, *extra)`, where `total` is a Sample.
        """
        present = (
            True,
            self.with_materials and node.has_color,
            self.with_materials and node.has_finish,
        )

        def packed(sample: Sample) -> list[Any]:
            return [part for part, is_present in zip(sample, present, strict=True) if is_present]

        def unpacked(state: tuple[Any, ...]) -> list[Any]:
            rest = iter(state)
            return [Sample(*(next(rest) if is_present else None for is_present in present)), *rest]

        def iteration(i: Int, *state: Any) -> Any:
            total, *following = step(i, *unpacked(state))
            parts = [*packed(total), *following]
            return parts if len(parts) > 1 else parts[0]

        first = packed(Sample(NOWHERE, (0, 0, 0), (0, 0, 0)))
        final = loop(count, iteration, *first, *extra)
        return unpacked(final if isinstance(final, tuple) else (final,))[0]


def _fused_transforms(node: Node) -> tuple[Node, FloatArray, float] | None:
    """The node below a long chain of fixed transforms, with the chain's matrix and scale."""
    chain = []
    while isinstance(node, AffineNode) and is_fixed(node.arguments[0]):
        chain.append(node)
        node = node.child
    if len(chain) <= _MAX_UNFUSED_TRANSFORMS:
        return None
    matrix, scale = np.eye(node.dim + 1), 1.0
    with untraced():
        for each in chain:
            step, factor = each.affine(each.arguments[0])
            matrix, scale = step @ matrix, scale * factor
    return node, matrix, scale
