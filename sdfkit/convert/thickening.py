"""Gives a thickness to the sheets and wires that have none, since a mesh is closed."""

from functools import partial

import numpy as np

from ..fields.analysis.solid import thin_field
from ..fields.analysis.subdivide import subdivide
from ..fields.analysis.tight_bounds import hull_points
from ..fields.field import Field
from ..fields.nodes.booleans import Union
from ..fields.nodes.level_sets import Offset
from ..lang.inputs import Settings
from .surface_search import finite_box, lipschitz_bound

_LEVELS, _MAX_CELLS = 12, 2**14  # of the search for thin parts


def thin_shape_size(owner: str, field: Field, settings: Settings) -> float:
    """The shape's longest side if it has thin parts under these settings, and else 0."""
    if not field.root.has_thin_parts:
        return 0.0
    box, slope = finite_box(owner, field, settings), lipschitz_bound(field)
    *_, finest = subdivide(
        partial(field.derived(thin_field).distances, params=settings),
        box.center,
        np.full(field.dim, box.radius),
        levels=_LEVELS,
        lipschitz=slope,
        max_cells=_MAX_CELLS,
    )
    if not len(finest.surface):
        return 0.0
    return float(np.ptp(hull_points(field, settings, slope), axis=0).max())


def thickened(field: Field, growth: float) -> Field:
    """The field with its thin parts grown by this much on each side, and the rest as it was."""
    grown = Offset(field.derived(thin_field).root, np.array(growth))
    return Field(Union([field.root, grown], np.array(0.0)))
