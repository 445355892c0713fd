"""`collide`."""

from typing import Any, NamedTuple

from ..backends.runner import Backend
from ..fields.field import Field
from ..fields.normals import onto_surface
from ..formula import Formula
from ..lang.hints import Bool, Float, Size, Vec
from ..lang.inputs import Params
from ..math.elementary import maximum
from ..shape import Shape, field_of


class Contact(NamedTuple):
    """Moving a ball by `normal * depth` frees it. `point` lies on the shape."""

    hit: Bool
    depth: Float
    point: Vec
    normal: Vec


def collide(
    shape: Shape,
    centers: Any,
    radius: Any,
    *,
    backend: Backend | None = None,
    params: Params | None = None,
    time: float | None = None,
) -> Contact:
    """How each ball, or disc in 2D, overlaps the shape.

    Without an overlap, `depth` is 0, and `point` and `normal` are those of the field's slope.
    """
    formula = field_of("collide", shape).derived(_formula)
    return formula(centers, radius, backend=backend, params=params, time=time)


def _formula(field: Field) -> Formula[..., Contact]:
    def collide(centers: Vec, radius: Size) -> Contact:
        distance, point, normal = onto_surface(field, centers, radius)
        return Contact(distance < radius, maximum(radius - distance, 0), point, normal)

    return field.formula(collide)
