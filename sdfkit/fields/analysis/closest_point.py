"""The closest point of a field's surface, as formulas. `fields/search/` has the method."""

from functools import partial
from typing import Any

from ...formula import Formula, strict
from ...lang.hints import Float, Vec
from ...math.elementary import minimum
from ..box import FAR
from ..field import Field, default_size
from ..search.nearest import Nearest, search
from ..search.surface import Effort, Surface, trust_in
from .blend_width import narrowest_blend
from .normals import linearization, underivable_if
from .solid import thin_distance

# Both are shares of the shape's radius.
_ACCURACY = 1e-3
_PROBE_SPACING = 0.035


def nearest(field: Field, is_quick: bool = False) -> Formula[..., Nearest]:
    """With `is_quick` it probes coarsely, as suits a solver, which asks again in every step."""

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
        effort = _effort(field, is_quick)
        return search(surface, p, minimum(outside, FAR), inside, effort)

    return underivable_if(field.root.quality != "exact", field.formula(scene_nearest))


def _effort(field: Field, is_quick: bool) -> Effort:
    size = field.symbolic_size()
    if is_quick:
        return Effort(_ACCURACY * size, spacing=size, finest=size, growth=2.5)
    return Effort(
        _ACCURACY * size,
        spacing=_PROBE_SPACING * size,
        finest=field.number(_finest_spacing),
        growth=1.25,
        ring=1,
        cuts=2,
        trust=trust_in(field.root),
    )


def _finest_spacing(field: Field) -> float:
    """A hard join can leave a needle. What a blend leaves is about as wide as the blend."""
    size = field.derived(default_size)
    blend = field.root.derived(narrowest_blend)
    return min(max(2 * _ACCURACY * size, blend / 2), _PROBE_SPACING * size)


def closest_point(field: Field) -> Formula[..., Any]:
    def closest_point(points: Vec) -> Vec:
        """The nearest point of the surface."""
        return field.derived(nearest)(points, FAR).point

    return strict(field.formula(closest_point))
