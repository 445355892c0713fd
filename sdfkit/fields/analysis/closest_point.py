"""The closest point of a field's surface, as formulas. `fields/search/` has the method."""

from functools import partial
from typing import Any

from ...formula import Formula
from ...lang.hints import Float, Vec
from ...math.elementary import minimum
from ..box import FAR
from ..field import Field
from ..search.nearest import Effort, Nearest, search
from ..search.surface import Surface
from .normals import linearization
from .solid import thin_distance

_ACCURACY = 1e-3  # of the shape's radius


def nearest(field: Field, is_quick: bool = False) -> Formula[..., Nearest]:
    """A solver asks in every step, about small distances, and so takes the quick search."""

    def scene_nearest(p: Vec, outside: Float, inside: Float = FAR) -> Nearest:
        """The true signed distance, the closest point of the surface, and the normal there.

        A distance beyond `outside`, or from inside the solid beyond `inside`, is a lower bound.
        """
        if field.root.quality == "exact":
            value, normal, _ = field.derived(linearization)(p)
            return Nearest(value, p - normal * value, normal)
        size = field.symbolic_size()
        thin = partial(thin_distance, field) if field.root.has_thin_parts else None
        surface = Surface(field.distance, field.value_and_gradient, thin, size)
        # A field that gives rays a step of their own may overstate.
        trust = 0.75 if field.root.has_safe_step else 1
        effort = Effort(_ACCURACY * size, *((1, 2.5) if is_quick else (5, 1.25, trust)))
        return search(surface, p, minimum(outside, FAR), inside, effort)

    return field.formula(scene_nearest)


def closest_point(field: Field) -> Formula[..., Any]:
    def closest_point(points: Vec) -> Vec:
        """The nearest point of the surface."""
        return field.derived(nearest)(points, FAR).point

    return field.formula(closest_point)
