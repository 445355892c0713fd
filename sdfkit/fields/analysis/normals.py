"""Gradients and normals of a field, as formulas."""

from typing import Any, NoReturn, TypeVar

from ...formula import Formula
from ...lang.control import loop
from ...lang.errors import formula_error
from ...lang.hints import Float, Int, Vec
from ...lang.value import as_value
from ...math.elementary import maximum, to_float, where
from ...math.vectors import length, normalize_or
from ..field import Field, method_formula
from ..search.surface import Linearization, rounding

F = TypeVar("F", bound=Formula[..., Any])


def underivable_if(is_searched: bool, formula: F) -> F:
    """Refuses derivatives by Params of a point or a direction that a search finds."""
    if is_searched:
        formula.evaluator.function.derivable = _refuse_derivative
    return formula


def _refuse_derivative(column_count: int) -> NoReturn:
    raise formula_error(
        "there is no derivative by Params of a normal or a closest point that is searched for, as "
        "on a mesh or on a field that is only a bound. The shape's distance has one"
    )


def linearization(field: Field) -> Formula[..., Linearization]:
    """Where the gradient vanishes, the formula tries again at a point just above, then beside."""
    up, right = (0, 1, 0)[: field.dim], (1, 0, 0)[: field.dim]
    # On an axis or at a centre, terms of the gradient vanish. An exact field's must have length 1.
    min_slope = 0.999 if field.root.quality == "exact" else 1e-6

    def scene_linearization(p: Vec) -> Linearization:
        """The distance, the unit normal and the gradient's length. At a centre the normal is +y."""

        def try_gradient(attempt: Int, distance: Float, gradient: Vec) -> tuple[Float, Vec]:
            step = rounding(p, maximum(10 * abs(distance), 1e-8))
            nudge = where(attempt == 1, up, right) * (step * to_float(attempt > 0))
            value, result = field.value_and_gradient(p + nudge)
            return where(attempt == 0, value, distance), result

        zero = as_value((0,) * field.dim)
        distance, gradient = loop(
            3, try_gradient, 0, zero, until=lambda _, result: length(result) > min_slope
        )
        return Linearization(distance, normalize_or(gradient, up), length(gradient))

    return underivable_if(field.root.is_searched, field.formula(scene_linearization))


def gradient_at(field: Field) -> Formula[..., Any]:
    formula = method_formula(field, "gradient", lambda p: field.value_and_gradient(p)[1])
    return underivable_if(field.root.is_searched, formula)


def normal_at(field: Field) -> Formula[..., Any]:
    return method_formula(field, "normal", lambda p: field.derived(linearization)(p).normal)
