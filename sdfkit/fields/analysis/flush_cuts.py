"""Finds out whether a small tree of cuts has any skin, so that its shader can leave out the checks.

A skin lies where the surfaces of two leaves meet, and the valley above a cutter that barely
overshoots lies where they nearly do. Subdivision cannot pass over such a place. So each leaf's box
is subdivided toward them, and the check that shading would make is made in the cells of every
level. If it corrects no value, the cuts are clean.
"""

from collections.abc import Iterator

import numpy as np

from ...formula import Formula
from ...lang.aliases import FloatArray
from ...lang.hints import Bool, Float, Vec
from ..field import Field
from ..node import LARGE_PARTS, Node
from ..nodes.booleans import Boolean
from ..nodes.placement import AffineNode
from ..nodes.primitive import Primitive
from ..nodes.surface import Paint
from .solid_search import Solid, resolution_at
from .subdivide import OctreeLevel, subdivide
from .true_gap import true_gap

_MAX_LEAVES = 4 * LARGE_PARTS
_LEVELS = 11  # so that the last cells are under a pixel, even if one leaf fills the picture
_MAX_CELLS = 2**21  # Surfaces that cross need far fewer. Those that coincide keep the checks.
_OFF_CENTER = np.sqrt([2, 3, 5]) / 16  # keeps cells off planes of symmetry, where normals tie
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
    reach = _REACH * field.size({})
    for leaf in leaves:
        for depth, level in enumerate(_meeting_cells(field, leaf, leaves)):
            points = level.surface[field.distances(level.surface) > 0]
            if field.query(_is_corrected)(points, reach).any():
                return False
            if depth == _LEVELS or not len(level.surface):
                break
        else:
            return False
    return True


def _placed_leaves(node: Node) -> Iterator[Node]:
    """Each leaf, below its own transforms."""
    if not node.children:
        yield node
    for leaf in (each for child in node.children for each in _placed_leaves(child)):
        yield node.with_children([leaf]) if isinstance(node, AffineNode) else leaf


def _meeting_cells(field: Field, leaf: Field, leaves: list[Field]) -> Iterator[OctreeLevel]:
    """The cells in which the surfaces of the whole, of this leaf and of another leaf may meet."""
    box = leaf.bounds({})
    others = [each for each in leaves if each is not leaf]

    def gap_to_meeting(points: FloatArray) -> FloatArray:
        to_other = np.min([abs(each.distances(points)) for each in others], axis=0)
        return np.max([abs(field.distances(points)), abs(leaf.distances(points)), to_other], axis=0)

    shift = _OFF_CENTER * box.radius
    half_size = box.radius + shift
    return subdivide(
        gap_to_meeting, box.center + shift, half_size, levels=_LEVELS, max_cells=_MAX_CELLS
    )


def _is_corrected(field: Field) -> Formula[..., Bool]:
    def is_corrected(p: Vec, reach: Float) -> Bool:
        gap, resolution = field.distance(p), resolution_at(p, 8 * reach)
        return true_gap(Solid.of(field), p, gap, reach, resolution) > _CORRECTED * gap

    return field.formula(is_corrected)
