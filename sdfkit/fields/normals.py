"""Gradients, normals and nearest points of a field, as formulas."""

from typing import Any, NamedTuple

from ..formula import Formula
from ..lang.control import loop
from ..lang.derivative import value_and_gradient
from ..lang.hints import Float, Vec
from ..lang.value import as_value
from ..math.elementary import maximum, safe_divide, to_float, where
from ..math.vectors import length, max_component, normalize_or
from .field import Field

_NUDGE = 2.0**-18  # of the point's own size: a few dozen roundings in float32
_FLATTEST_SLOPE = 0.25  # Newton steps are at most the inverse of this times the distance
_PROJECTION_STEPS = 64


class Slope(NamedTuple):
    distance: Float
    normal: Vec
    steepness: Float


def slope(field: Field) -> Formula[..., Slope]:
    up, right = (0, 1, 0)[: field.dim], (1, 0, 0)[: field.dim]
    # On an axis or at a centre, terms of the gradient vanish. An exact field's must have length 1.
    least = 0.999 if field.root.quality == "exact" else 1e-6

    def scene_slope(p: Vec) -> Slope:
        """The distance, the unit normal and the gradient's length. At a centre the normal is +y."""

        def look(attempt: Any, distance: Float, gradient: Vec) -> tuple[Float, Vec]:
            size = maximum(maximum(max_component(abs(p)), abs(distance)), 1e-9)
            nudge = where(attempt == 1, up, right) * (size * _NUDGE * to_float(attempt > 0))
            value, found = value_and_gradient(field.distance, p + nudge)
            return where(attempt == 0, value, distance), found

        zero = as_value((0,) * field.dim)
        distance, gradient = loop(3, look, 0, zero, until=lambda _, found: length(found) > least)
        return Slope(distance, normalize_or(gradient, up), length(gradient))

    return field.formula(scene_slope)


def onto_surface(field: Field, p: Vec, within: Float) -> tuple[Float, Vec, Vec]:
    """The signed distance to the surface, the point reached there, and its normal.

    Where the field is not exact and is below `within`, Newton steps follow it to its zero.
    """
    if field.root.quality == "exact":
        distance, normal, _ = field.derived(slope)(p)
        return distance, p - normal * distance, normal

    def descend(count: Any, point: Vec, normal: Vec, first: Float, error: Float) -> tuple[Any, ...]:
        here = field.derived(slope)(point)
        start = where(count == 0, here.distance, first)
        is_near = start < within
        step = here.distance / where(is_near, maximum(here.steepness, _FLATTEST_SLOPE), 1)
        size = max_component(abs(point)) + abs(start)
        return (
            point - here.normal * step,
            here.normal,
            start,
            where(is_near, safe_divide(abs(step), size), 0),
        )

    point, normal, first, _ = loop(
        _PROJECTION_STEPS,
        descend,
        p,
        p,
        0,
        1,
        until=lambda point, normal, first, error: error < 1e-6,
    )
    return where(first < 0, -1, 1) * maximum(length(point - p), abs(first)), point, normal


def on_points(field: Field, quantity: str) -> Formula[..., Any]:
    """The formula behind one of a shape's methods."""

    def compute(points: Vec) -> Any:
        match quantity:
            case "distance":
                return field.distance(points)
            case "gradient":
                return value_and_gradient(field.distance, points)[1]
            case "normal":
                return field.derived(slope)(points).normal
        return onto_surface(field, points, float("inf"))[1]

    return field.formula(compute, f"{quantity} of a {field.dim}D shape")
