"""Derivatives and ranges of formulas."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from ..formula import Evaluator, Formula, as_formula, define
from ..lang.derivative import value_and_gradient
from ..lang.graph import Graph
from ..lang.hints import Floats
from ..lang.inputs import Input, Param
from ..lang.interval import value_range
from ..lang.opcodes import Op
from ..lang.value import Value, raw


def checked_wrt(owner: str, wrt: object) -> Input | tuple[Input, ...]:
    """The Params of a `wrt=`, in a form that can be a key: one alone, or several."""
    is_list = isinstance(wrt, Iterable) and not isinstance(wrt, str | Value)
    given: list[Any] = [*wrt] if is_list else [wrt]  # type: ignore[misc]
    if {*map(type, given)} != {Param}:
        raise TypeError(f"{owner}: wrt must be a Param or a list of Params, got {wrt!r}")
    return tuple([each.node.input for each in given]) if is_list else given[0].node.input


def _evaluator_of(thing: Any) -> Evaluator:
    """That of a formula or a plain function, or of a shape's distance."""
    return as_formula(thing.field.distance if hasattr(thing, "field") else thing).evaluator


def gradient(
    formula: Callable[..., Any], *, wrt: Param | Sequence[Param] | None = None
) -> Formula[..., Any]:
    """The derivative of a formula that gives a float, with respect to its first argument.

    The new formula takes the same arguments. It is exact, by automatic differentiation, and at a
    kink it gives the derivative on one side.

    With a list of Params as `wrt`, it is the derivative by those, with the arguments held still.
    The formula may then give a vector too. The result has one more axis, with a column for each
    Param, or for each component of a vector.
    """
    evaluator = _evaluator_of(formula)
    original, inputs = evaluator.function, set[Input]()
    name = f"{original.name}_gradient"
    if wrt is not None:
        from .jacobian import jacobian  # few programs need it

        return jacobian(original, checked_wrt("gradient", wrt), name, evaluator.also_accepts)

    def body(first: Any, *args: Any, **keywords: Any) -> Any:
        # Callers may also set the Params that drop out of the derivative.
        def value(at: Any) -> Any:
            result = original(at, *args, **keywords)
            inputs.update(Graph([], [result.node]).inputs if isinstance(result, Value) else ())
            return result

        return value_and_gradient(value, first)[1]

    signature = original.signature
    body.__signature__ = signature.replace(return_annotation=signature.empty)  # type: ignore[attr-defined]
    body.__name__ = name
    body.__doc__ = f"The derivative of {original.name} by its first argument."
    return define(body, dim=original.dim, also_accepts=lambda: [*inputs, *evaluator.also_accepts()])


def interval(formula: Callable[..., Any]) -> Formula[..., Any]:
    """Interval arithmetic for a formula from one float or vector to a float.

    The new formula takes the corners (lo, hi) of a box, and gives a lower and an upper bound on the
    original over that box. The range can be wider than the true one.
    """
    original = _evaluator_of(formula).function

    def body(lo: Any, hi: Any) -> Any:
        return value_range(original, lo, hi)

    body.__annotations__ = dict.fromkeys(("lo", "hi"), original.parameters[0].hint)
    body.__doc__ = f"Bounds on {original.name} over the box from lo to hi."
    return define(body, name=f"{original.name}_interval")


@partial(define, inline=True)
def detach(x: Floats) -> Floats:
    """x, which a derivative treats as a constant."""
    return raw(Op.DETACH, x)
