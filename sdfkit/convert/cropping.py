"""Crops a field to the `bounds=` that a user gives to a conversion."""

import numpy as np

from ..fields.analysis.grid import BoundsLike, finite_corners
from ..fields.box import Box
from ..fields.field import Field
from ..fields.nodes.booleans import Intersection
from ..fields.nodes.placement import Translate
from ..fields.nodes.primitive import Primitive, PrimitiveKind
from ..formula import as_formula, function
from ..lang.aliases import FloatArray
from ..lang.hints import Float, Vec2, Vec3
from ..math.vectors import corner_distance


@function
def sd_crop_2d(p: Vec2, half_size: Vec2) -> Float:
    return corner_distance(abs(p) - half_size)


@function
def sd_crop_3d(p: Vec3, half_size: Vec3) -> Float:
    return corner_distance(abs(p) - half_size)


def _crop_bounds(level: float, half_size: FloatArray) -> Box:
    return Box.centered(half_size).padded(level)


# `sk.rectangle` and `sk.box` lie in a higher import layer, so cropping has boxes of its own.
_CROP_BOXES = {
    dim: PrimitiveKind(as_formula(formula), _crop_bounds, "exact", True, None)
    for dim, formula in ((2, sd_crop_2d), (3, sd_crop_3d))
}


def cropped(owner: str, field: Field, bounds: BoundsLike | None) -> Field:
    """The field's intersection with the box (lo, hi), or the field itself without one."""
    if bounds is None:
        return field
    lo, hi = finite_corners(owner, field.dim, bounds)
    box = Translate([Primitive(_CROP_BOXES[field.dim], (hi - lo) / 2)], (lo + hi) / 2)
    return Field(Intersection([field.root, box], np.array(0.0)))
