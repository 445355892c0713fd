"""Derivatives of formulas."""

from collections.abc import Callable
from typing import Any

from ..formula import Formula, as_formula, define
from ..lang.derivative import value_and_gradient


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
