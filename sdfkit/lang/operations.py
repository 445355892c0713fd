"""The elementwise operations that every back end implements. All else is built from them.

They are raw: `sqrt`, `log`, `pow`, `atan2`, shifts and unsigned division are specified only on
their usual domains. The public functions guard them once, for every back end.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .types import Kind


class Operation(NamedTuple):
    meaning: Callable[..., Any]  # on NumPy values; the reference for the other back ends
    kinds: tuple[Kind, ...]  # what it takes; anything else converts to float, if that is listed
    compares: bool = False


_REAL: tuple[Kind, ...] = ("float",)
_WHOLE: tuple[Kind, ...] = ("int", "uint")
_NUMBERS = _REAL + _WHOLE
_BITS: tuple[Kind, ...] = (*_WHOLE, "bool")

OPERATIONS = {
    "add": Operation(np.add, _NUMBERS),
    "subtract": Operation(np.subtract, _NUMBERS),
    "multiply": Operation(np.multiply, _NUMBERS),
    "divide": Operation(np.divide, _REAL),
    "quotient": Operation(np.floor_divide, ("uint",)),
    "negate": Operation(np.negative, _NUMBERS),
    "detach": Operation(np.positive, _REAL),  # the same value, with no derivative
    "abs": Operation(np.abs, ("float", "int")),
    "min": Operation(np.minimum, _NUMBERS),
    "max": Operation(np.maximum, _NUMBERS),
    "floor": Operation(np.floor, _REAL),
    "round": Operation(np.rint, _REAL),
    "sqrt": Operation(np.sqrt, _REAL),
    "sin": Operation(np.sin, _REAL),
    "cos": Operation(np.cos, _REAL),
    "exp": Operation(np.exp, _REAL),
    "exp2": Operation(np.exp2, _REAL),
    "log": Operation(np.log, _REAL),
    "log2": Operation(np.log2, _REAL),
    "pow": Operation(np.power, _REAL),
    "atan2": Operation(np.arctan2, _REAL),
    "less": Operation(np.less, _NUMBERS, compares=True),
    "less_equal": Operation(np.less_equal, _NUMBERS, compares=True),
    "greater": Operation(np.greater, _NUMBERS, compares=True),
    "greater_equal": Operation(np.greater_equal, _NUMBERS, compares=True),
    "equal": Operation(np.equal, _REAL + _BITS, compares=True),
    "not_equal": Operation(np.not_equal, _REAL + _BITS, compares=True),
    "and": Operation(np.bitwise_and, _BITS),
    "or": Operation(np.bitwise_or, _BITS),
    "xor": Operation(np.bitwise_xor, _BITS),
    "not": Operation(np.invert, _BITS),
    "shift_left": Operation(np.left_shift, _WHOLE),
    "shift_right": Operation(np.right_shift, _WHOLE),
    "select": Operation(np.where, _REAL + _BITS),
}
# One more, "convert", changes the kind to that of its node. Floats round toward zero.
