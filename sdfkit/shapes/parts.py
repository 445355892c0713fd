"""Pieces of distance that several shapes share."""

from ..formula import function
from ..lang.hints import Float, Vec
from ..math.elementary import maximum, minimum, saturate
from ..math.vectors import length, max_component, projection_factor


@function
def corner_distance(q: Vec) -> Float:
    """The signed distance to the region where every component of q is negative."""
    return length(maximum(q, 0)) + minimum(max_component(q), 0)


@function
def segment_distance(p: Vec, a: Vec, b: Vec) -> Float:
    """The distance to the segment from a to b, which may be one point."""
    along = saturate(projection_factor(p - a, b - a))
    return length(p - a - (b - a) * along)
