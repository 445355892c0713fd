"""Finds out whether a small tree of cuts has any skin, so that its shader can leave out the checks.

A skin lies on the surface of a leaf, and so does the rim of the valley above a cutter that barely
overshoots. So each leaf's surface is sampled, at the leaf's own scale, and the check that shading
would make is made beside every sample. If it corrects no value, the cuts are clean.
"""

from collections.abc import Iterator

import numpy as np

from ...formula import Formula
from ...lang.aliases import FloatArray
from ...lang.hints import Bool, Float, Vec
from ..field import Field
from ..formula_bounds import random_points
from ..node import LARGE_PARTS, Node
from ..nodes.booleans import Boolean
from ..nodes.placement import AffineNode
from ..nodes.primitive import Primitive
from ..nodes.surface import Paint
from .normals import gradient_at
from .solid_search import Solid, resolution_at
from .true_gap import true_gap

_MAX_LEAVES = 4 * LARGE_PARTS
_SAMPLES = 2**13  # on each leaf, so that a skin of a thousandth of its area is all but sure of one
_NUDGE = 1e-3  # of a leaf's radius: how far beside its surface the samples lie
_REACH = 0.5  # of the tree's radius: the highest probe of ambient occlusion
_CORRECTED = 1.05  # a value that the check raises by less darkens nothing


def without_needless_checks(node: Node) -> Node:
    """The tree, with `has_cuts` off if they are clean. Params may place and paint it as a whole."""
    if not node.has_cuts or node.is_shallow:
        return node
    if node.depends_on_params:
        is_wrapper = isinstance(node, AffineNode | Paint)
        if not is_wrapper or (child := without_needless_checks(node.child)).has_cuts:
            return node
        clean = node.with_children([child])
    elif node.derived(_has_clean_cuts):
        clean = node.with_children(node.children)
    else:
        return node
    clean.has_cuts = False
    return clean


def _has_clean_cuts(root: Node) -> bool:
    field = Field(root, many_parts=None)
    kinds = Primitive, Boolean, AffineNode, Paint
    is_plain = all(isinstance(each, kinds) for each in field.nodes)
    if not is_plain or root.has_thin_parts or root.size > 4 * _MAX_LEAVES:
        return False
    leaves = [Field(each) for each in _placed_leaves(root)]
    if len(leaves) > _MAX_LEAVES or not all(each.bounds({}).is_finite for each in leaves):
        return False
    points = np.vstack([*map(_beside_surface, leaves)])
    gaps, reach = field.distances(points), _REACH * field.size({})
    return not field.query(_is_corrected)(points[(gaps > 0) & (gaps < reach)], reach).any()


def _placed_leaves(node: Node) -> Iterator[Node]:
    """Each leaf, below its own transforms."""
    if not node.children:
        yield node
    for leaf in (each for child in node.children for each in _placed_leaves(child)):
        yield node.with_children([leaf]) if isinstance(node, AffineNode) else leaf


def _beside_surface(leaf: Field) -> FloatArray:
    """Points just outside and just inside a leaf's surface, in turn."""
    box = leaf.bounds({})
    points = random_points(box.padded(0.1 * box.radius))[:_SAMPLES]
    sides = np.resize([1, -1], _SAMPLES) * _NUDGE * box.radius
    return points - (leaf.distances(points) - sides)[:, None] * leaf.query(gradient_at)(points)


def _is_corrected(field: Field) -> Formula[..., Bool]:
    def is_corrected(p: Vec, reach: Float) -> Bool:
        gap, resolution = field.distance(p), resolution_at(p, 8 * reach)
        return true_gap(Solid.of(field), p, gap, reach, resolution) > _CORRECTED * gap

    return field.formula(is_corrected)
