"""Makes the formula for a derivative by Params."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from inspect import Signature
from itertools import chain
from typing import Any

from ..formula import Formula, define
from ..lang import build
from ..lang.function import FormulaTracer
from ..lang.inputs import Input
from ..lang.sensitivity import sensitivity
from ..lang.types import Type
from ..lang.value import Value

_VALUE_SHAPES = ((), (2,), (3,), (4,))


def jacobian(
    original: FormulaTracer,
    wrt: Input | Sequence[Input],
    name: str,
    also_accepts: Callable[[], Iterable[Input]] = tuple,
) -> Formula[..., Any]:
    """A formula with the arguments of `original`, that gives its derivatives by `wrt`."""
    params = [wrt] if isinstance(wrt, Input) else wrt
    for each, count in Counter(each.name for each in params).items():
        if count > 1:
            raise ValueError(f"{name}: wrt names the Param {each!r} twice")
    if flags := [each.name for each in params if each.type.kind != "float"]:
        raise ValueError(f"{name}: there is no derivative by the flag {flags[0]!r}")
    shape = wrt.type.shape if isinstance(wrt, Input) else (sum(each.type.size for each in wrt),)
    inputs: set[Input] = set()

    def body(*args: Any, **keywords: Any) -> Any:
        found = sensitivity(name, lambda: original(*args, **keywords), params)
        inputs.update(found.inputs)
        parts, whole = [*chain(*found.rows)], found.type.shape + shape
        if whole in _VALUE_SHAPES:
            return Value(build.construct(Type("float", whole), parts))
        return tuple(map(Value, parts))

    body.__signature__ = original.signature.replace(return_annotation=Signature.empty)  # type: ignore[attr-defined]
    body.__name__ = name
    body.__doc__ = f"The derivative of {original.name} by {', '.join(p.name for p in params)}."
    formula = define(body, dim=original.dim, also_accepts=lambda: [*inputs, *also_accepts()])
    formula.evaluator.stacked_shape = shape
    return formula
