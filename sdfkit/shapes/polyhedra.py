"""3D shapes with flat sides."""

from typing import Any

import numpy as np

from ..fields.box import Box
from ..formula import function
from ..lang.hints import Float, Size, Size3, Vec3
from ..math.elementary import minimum
from ..math.vectors import dot, min_component, normalize_or
from .entry import exact
from .parts import corner_distance


@function
def sd_box(p: Vec3, half_size: Size3, *, corner_radius: Size = 0) -> Float:
    """A box about the origin. The corner radius stops at the smallest half size."""
    radius = minimum(corner_radius, min_component(half_size))
    return corner_distance(abs(p) - (half_size - radius)) - radius


box = exact(sd_box, lambda half_size, _: Box.centered(half_size), convex=True)


@function
def sd_plane(p: Vec3, *, normal: Vec3 = (0, 1, 0), offset: Float = 0) -> Float:
    """All that lies behind a plane, offset from the origin along normal. A zero normal is +y."""
    return dot(p, normalize_or(normal, (0, 1, 0))) - offset


def half_space_box(normal: Any, offset: float) -> Box:
    """Infinite, except on the side that the normal points straight at."""
    unit = normalize_or(normal, (0, 1, 0)[: len(normal)])
    is_square = np.count_nonzero(unit) == 1
    return Box(
        np.where(is_square & (unit < 0), -offset, -np.inf),
        np.where(is_square & (unit > 0), offset, np.inf),
    )


plane = exact(sd_plane, half_space_box, convex=True)
