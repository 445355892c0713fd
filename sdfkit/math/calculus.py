"""Derivatives and ranges of formulas."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ..formula import Formula, as_formula, define
from ..lang.derivative import value_and_gradient
from ..lang.hints import Floats
from ..lang.interval import value_range
from ..lang.opcodes import Op
from ..lang.value import raw


def gradient(formula: Callable[..., Any]) -> Formula[..., Any]:
    """The derivative of a formula that gives a float, with respect to its first argument.

    The new formula takes the same arguments. It is exact, by automatic differentiation, and at a
    kink it gives the derivative on one side.
    """
    original = as_formula(formula).evaluator.function

    def body(first: Any, *args: Any, **keywords: Any) -> Any:
        return value_and_gradient(lambda at: original(at, *args, **keywords), first)[1]

    signature = original.signature
    body.__signature__ = signature.replace(return_annotation=signature.empty)  # type: ignore[attr-defined]
    body.__name__ = f"{original.name}_gradient"
    body.__doc__ = f"The derivative of {original.name} by its first argument."
    return define(body)


def interval(formula: Callable[..., Any]) -> Formula[..., Any]:
    """Interval arithmetic for a formula from one float or vector to a float.

    The new formula takes the corners (lo, hi) of a box, and gives a lower and an upper bound on the
    original over that box. The range can be wider than the true one.
    """
    original = as_formula(formula).evaluator.function

    def body(lo: Any, hi: Any) -> Any:
        return value_range(original, lo, hi)

    body.__annotations__ = dict.fromkeys(("lo", "hi"), original.parameters[0].hint)
    body.__doc__ = f"Bounds on {original.name} over the box from lo to hi."
    return define(body, name=f"{original.name}_interval")


@partial(define, inline=True)
def detach(x: Floats) -> Floats:
    """x, which a derivative treats as a constant."""
    return raw(Op.DETACH, x)
