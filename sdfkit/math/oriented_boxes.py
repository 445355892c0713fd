"""The tests of a search through oriented boxes. Kernels use these formulas too.

A box is two of its axes, then its centre and its half size along all three.
"""

from ..formula import function
from ..lang.hints import Bool, Float, Vec3
from .construct import vec3
from .elementary import maximum, minimum
from .vectors import cross, dot, max_component


@function
def along_axes(v: Vec3, first: Vec3, second: Vec3) -> tuple[Float, Float, Float]:
    """A vector's components in a box's frame."""
    return dot(v, first), dot(v, second), dot(v, cross(first, second))


@function
def squared_distance_to_box(p: Vec3, first: Vec3, second: Vec3, center: Vec3, half: Vec3) -> Float:
    """Inside it is negative, so that the box which holds p more deeply is tried first."""
    gaps = abs(vec3(*along_axes(p, first, second)) - center) - half
    beyond = maximum(gaps, 0)
    return dot(beyond, beyond) + minimum(max_component(gaps), 0)


@function
def line_meets_box(
    p: Vec3, direction: Vec3, slack: Float, first: Vec3, second: Vec3, center: Vec3, half: Vec3
) -> Bool:
    """By the separating axis theorem. `slack` must cover the rounding of a coordinate."""
    offset, along = (vec3(*along_axes(v, first, second)) for v in (p, direction))
    reach = half.yzx * abs(along.zxy) + half.zxy * abs(along.yzx) + slack
    x, y, z = abs(cross(offset - center, along))
    return (x < reach.x) & (y < reach.y) & (z < reach.z)
