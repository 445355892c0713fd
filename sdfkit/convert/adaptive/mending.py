"""Solids that lie within the tolerance of one whose boundary is no manifold, and have one."""

import numpy as np

from ...fields.box import Box
from ...fields.field import Field
from ...fields.node import Node, Sample
from ...fields.nodes.booleans import Union
from ...fields.nodes.copies import Copies
from ...fields.nodes.offsets import offset
from ...fields.nodes.redistanced import search_depth
from ...kernels import Array
from ...lang.hints import Float, Vec3
from ...math.vectors import length

# In tolerances: what fuses two parts, what ends their gap, and what covers a cell of the budget.
GROWTH, _FILLET, _PLUG_RADIUS = 1 / 8, 1 / 4, 0.9
_MAX_SEARCH_DEPTH = 3  # each further one takes some ten times as long


def fusing_stages(field: Field) -> int:
    """How many stages of `fused` the field has room for, as each may add a search."""
    return min(max(_MAX_SEARCH_DEPTH - search_depth(field.root), 0), 2)


def fused(field: Field, tolerance: float, stage: int) -> Field:
    """Stage 1 grows the solid a little. Stage 2 also closes it, which ends each gap in a fillet."""
    growth, fillet = GROWTH * tolerance, _FILLET * tolerance
    if stage == 1:
        return Field(offset(field.root, np.array(growth), True))
    wide = offset(field.root, np.array(growth + fillet), True)
    return Field(offset(wide, np.array(-fillet), True))


def plugged(field: Field, spots: Array, tolerance: float) -> Field:
    """The solid with a small ball over each spot."""
    ball, hard = _Ball((), np.array(_PLUG_RADIUS * tolerance)), np.array(0.0)
    turns, scales = np.tile(np.eye(3), (len(spots), 1, 1)), np.ones(len(spots))
    return Field(Union([field.root, Copies(ball, spots, turns, scales, None, hard)], hard))


class _Ball(Node):
    """The catalogue's `sphere` lies in a higher layer."""

    quality, dim, is_convex = "exact", 3, True

    def sample(self, p: Vec3, radius: Float) -> Sample:
        return Sample(length(p) - radius)

    def bounds(self, level: float, radius: float) -> Box:
        return Box.ball(radius + level, 3)
