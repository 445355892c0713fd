"""The matrix of a rotation vector, which is the axis times the angle.

By Rodrigues' formula, the vector w of length t turns v into

    v + (sin t / t) w x v + ((1 - cos t) / t^2) w x (w x v).

This needs no unit axis, so it stays accurate for the tiny turns of one time step.
"""

from ..formula import function
from ..lang.control import branch
from ..lang.hints import Float, Mat3, Vec3
from .construct import mat3, vec3
from .elementary import cos, sin
from .vectors import cross, dot, length

# Below this squared angle, three terms of each factor's Taylor series are exact to rounding.
_SERIES_LIMIT = 1e-4


@function
def rotation_from_vector(turn: Vec3) -> Mat3:
    """The matrix that turns about this vector, by its length. Zero gives the identity."""
    square = dot(turn, turn)

    def closed_form() -> tuple[Float, Float]:
        angle = length(turn)
        return sin(angle) / angle, (1 - cos(angle)) / square

    sine, versine = branch(
        square >= _SERIES_LIMIT,
        closed_form,
        1 - square * (1 / 6 - square * (1 / 120)),
        0.5 - square * (1 / 24 - square * (1 / 720)),
    )

    def turned(v: Vec3) -> Vec3:
        sideways = cross(turn, v)
        return v + sideways * sine + cross(turn, sideways) * versine

    return mat3(turned(vec3(1, 0, 0)), turned(vec3(0, 1, 0)), turned(vec3(0, 0, 1)))
