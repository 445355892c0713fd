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
    """The derivative of a formula that gives a float, by its first argument.

    It takes the same arguments. It is exact, and at a kink it is that of one side.
    """
    original = as_formula(formula).evaluator.function

    def body(first: Any, *args: Any, **keywords: Any) -> Any:
        return value_and_gradient(lambda at: original(at, *args, **keywords), first)[1]

    signature = original.signature
    vars(body)["__signature__"] = signature.replace(return_annotation=signature.empty)
    body.__name__ = f"{original.name}_gradient"
    body.__doc__ = f"The derivative of {original.name} by its first argument."
    return define(body)


def interval(formula: Callable[..., Any]) -> Formula[..., Any]:
    """A formula from the corners (lo, hi) of a box to the least and the most that this one gives.

    It takes a formula from one float or vector to a float. The range can be wider than the truth.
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
