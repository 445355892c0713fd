"""The distance to the edge of a 2D shape, which passes over skins and over seams inside it."""

from ...fields.analysis.solid import thin_distance
from ...fields.analysis.solid_search import Solid, resolution_at
from ...fields.analysis.true_gap import true_gap
from ...fields.box import FAR
from ...fields.field import Field
from ...lang.control import branch
from ...lang.hints import Float, Vec2
from ...math.elementary import maximum, minimum, where
from ...math.vectors import length, normalize

_MIN_SLOPE = 1e-3  # keeps an edge from vanishing where the gradient does
_MAX_EXTENT = 2**12  # pixels: a larger scene is seen close up, and its size says little


def edge_distance(
    field: Field, p: Vec2, reach: Float, pixel: Float, size: Float
) -> tuple[Float, Float]:
    """The field's value and its slope. Within `reach` of a false edge, the value is corrected.

    `size` is that of the scene.
    """
    root = field.root
    if root.quality == "exact":
        return field.distance(p), 1.0
    value, gradient = field.value_and_gradient(p)
    slope = maximum(length(gradient), _MIN_SLOPE)
    resolution = resolution_at(p, 4 * minimum(size, _MAX_EXTENT * pixel))
    height = abs(value) / slope

    def around() -> Float:
        """Negative on a seam and positive on a skin, where the value itself is only rounding."""
        step = normalize(gradient) * (4 * resolution)
        return field.distance(p + step) + field.distance(p - step)

    side = where(branch(height <= resolution, around, value) < 0, -1.0, 1.0)

    def to_thin_parts(q: Vec2) -> Float:
        return where(side > 0, thin_distance(field, q), FAR)

    # From inside, the search is for the outside.
    beyond = Solid(
        lambda q: side * field.distance(q),
        to_thin_parts if root.has_thin_parts else None,
        is_shallow=root.is_shallow,
    )
    is_near = height < reach
    if not (root.has_cuts or root.is_shallow):
        is_near &= side < 0

    def corrected() -> Float:
        return side * true_gap(beyond, p, abs(value), reach, resolution)

    return branch(is_near, corrected, value), slope
