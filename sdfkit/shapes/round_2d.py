"""2D shapes made of circles and arcs."""

from ..fields.box import Box
from ..formula import function
from ..lang.hints import Float, Size, Vec2
from ..math.vectors import length
from .entry import exact


@function
def sd_circle(p: Vec2, radius: Size) -> Float:
    """A disc about the origin. With radius 0 it is a point."""
    return length(p) - radius


circle = exact(sd_circle, lambda radius: Box.ball(radius, 2), convex=True)
