"""How the true distance to a surface changes with the Params.

Where the nearest point c lies on a smooth face f = 0, that face recedes by df / |grad f|. On an
edge or a corner, the distance changes by a blend of its faces' motions. Both follow from the
envelope theorem: the distance is that to the tangent planes around c, and only their offsets count.
So the search itself is never differentiated. A projection from just above c finds those planes.
"""

from collections.abc import Callable

from ...lang.hints import Float, Vec
from ...lang.opcodes import Op
from ...lang.value import raw
from ...math.elementary import maximum, where
from ...math.vectors import dot, length, normalize
from .nearest import PRECISION, Nearest
from .planes import Plane
from .projection import project
from .surface import Neighborhood, Surface, rounding

# How far above c that projection starts, as a share of the distance. The faces must be about flat
# at that scale, and c must be more accurate than it.
_HEIGHT = 0.005
_CLEAR_OF_NOISE = 50  # roundings: the least height at which faces can be told apart
_REACH = 4  # heights: a projection that ends farther off has lost its way


def with_motion(surface: Surface, moving: Callable[[Vec], Float], p: Vec, found: Nearest) -> Float:
    """The distance that a search has found, with its derivatives by the Params.

    `moving` is the surface's field, in the form that has those. The point p must be detached.
    """
    distance, point = raw(Op.DETACH, found.distance), raw(Op.DETACH, found.point)

    def held_plane(q: Vec) -> tuple[Float, Vec]:
        at = raw(Op.DETACH, q)
        gradient = raw(Op.DETACH, surface.value_and_gradient(at)[1])
        return moving(at) + dot(gradient, q - at), gradient

    side = where(distance < 0, -1, 1)
    noise = rounding(point, surface.size)
    height = maximum(_HEIGHT * abs(distance), _CLEAR_OF_NOISE * noise)
    # Beside an edge, the search's normal may be a face's, and not quite point at p.
    is_apart = abs(distance) > height
    start = where(is_apart, normalize(point - p), raw(Op.DETACH, found.normal) * -side) * height
    held = surface._replace(value_and_gradient=held_plane)
    near = Neighborhood(held, point - start, side, noise + PRECISION * height)
    foot = project(near, start * 0, start, Plane(start * 0, 0), _REACH * height)
    value, gradient = held_plane(point)
    by_one_face = value / maximum(length(gradient), 1e-9)
    motion = where(foot.distance < _REACH * height, side * foot.distance, by_one_face)
    return distance + (motion - raw(Op.DETACH, motion))
