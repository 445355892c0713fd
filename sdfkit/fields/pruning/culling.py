"""Bounding spheres for a tape's operands, by which one that is far from a point is passed over.

Take every join as a min, by negating a max. An operand's sphere, with centre c and radius r,
promises that

    operand(p) - k >= |p - c| - r

everywhere. Where the right side is above the running value, the join changes nothing. An exact
leaf keeps that promise with any sphere around it. Where none is known, the radius is infinite.
"""

import numpy as np

from ...lang.aliases import FloatArray
from .rows import Column, TapeRows

ROUNDING = 1e-5  # of the numbers that a test compares, since it may run in float32
_SIMILARITY_TOLERANCE = 1e-9


def bounding_spheres(rows: TapeRows, affine: FloatArray) -> FloatArray:
    """Each operand's sphere, from `rows.spheres`, which hold the leaves' in their own spaces."""
    scale, offset, polarity, k = rows.geometry[:, Column.SCALE : Column.STYLE].T
    sign, size = np.sign(scale), abs(scale)
    rotation = affine[:, :, :-1] * size[:, None, None]
    # A scale that is not uniform shrinks distances by its smallest factor, and so the map too.
    is_similar = (rotation * rotation).sum(axis=(1, 2)) > affine.shape[1] - _SIMILARITY_TOLERANCE
    spheres = np.empty_like(rows.spheres)
    centers, radii = spheres[:, :-1], spheres[:, -1]
    moved = (rows.spheres[:, :-1] - affine[:, :, -1]) * size[:, None]
    centers[:] = (moved[:, None] @ rotation)[:, 0]
    with np.errstate(invalid="ignore"):
        radii[:] = np.where(is_similar, rows.spheres[:, -1] * size + sign * offset, np.inf)
    for end in rows.group_sizes.nonzero()[0].tolist():  # inner groups come first
        start, sign[end] = end - rows.group_sizes[end], polarity[end]
        members = start + (rows.levels[start:end] == rows.levels[start]).nonzero()[0]
        # A join of the other polarity only raises the group's value.
        members = members[(polarity[members] == sign[end]) | (members == start)]
        centers[end] = centers[members].mean(axis=0)
        reach = np.linalg.norm(centers[members] - centers[end], axis=1) + radii[members]
        blend = k[members[1:]].max(initial=0)  # blends lower a min by no more than the widest
        radii[end] = reach.max() + blend if (sign[members] == sign[end]).all() else np.inf
    radii[:] = np.where(sign == polarity, radii + k, np.inf)
    radii += ROUNDING * abs(spheres).sum(axis=1)
    return spheres
