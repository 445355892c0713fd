"""The elementwise operations that every back end implements. All else is built from them.

They are raw: `sqrt`, `log`, `pow`, `atan2`, shifts and unsigned division are specified only on
their usual domains. The public functions guard them once, for every back end.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .opcodes import Op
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
    Op.ADD: Operation(np.add, _NUMBERS),
    Op.SUBTRACT: Operation(np.subtract, _NUMBERS),
    Op.MULTIPLY: Operation(np.multiply, _NUMBERS),
    Op.DIVIDE: Operation(np.divide, _REAL),
    Op.QUOTIENT: Operation(np.floor_divide, ("uint",)),
    Op.NEGATE: Operation(np.negative, _NUMBERS),
    Op.DETACH: Operation(np.positive, _REAL),
    Op.ABS: Operation(np.abs, ("float", "int")),
    Op.MIN: Operation(np.minimum, _NUMBERS),
    Op.MAX: Operation(np.maximum, _NUMBERS),
    Op.FLOOR: Operation(np.floor, _REAL),
    Op.ROUND: Operation(np.rint, _REAL),
    Op.SQRT: Operation(np.sqrt, _REAL),
    Op.SIN: Operation(np.sin, _REAL),
    Op.COS: Operation(np.cos, _REAL),
    Op.EXP: Operation(np.exp, _REAL),
    Op.EXP2: Operation(np.exp2, _REAL),
    Op.LOG: Operation(np.log, _REAL),
    Op.LOG2: Operation(np.log2, _REAL),
    Op.POW: Operation(np.power, _REAL),
    Op.ATAN2: Operation(np.arctan2, _REAL),
    Op.LESS: Operation(np.less, _NUMBERS, compares=True),
    Op.LESS_EQUAL: Operation(np.less_equal, _NUMBERS, compares=True),
    Op.GREATER: Operation(np.greater, _NUMBERS, compares=True),
    Op.GREATER_EQUAL: Operation(np.greater_equal, _NUMBERS, compares=True),
    Op.EQUAL: Operation(np.equal, _REAL + _BITS, compares=True),
    Op.NOT_EQUAL: Operation(np.not_equal, _REAL + _BITS, compares=True),
    Op.AND: Operation(np.bitwise_and, _BITS),
    Op.OR: Operation(np.bitwise_or, _BITS),
    Op.XOR: Operation(np.bitwise_xor, _BITS),
    Op.NOT: Operation(np.invert, _BITS),
    Op.SHIFT_LEFT: Operation(np.left_shift, _WHOLE),
    Op.SHIFT_RIGHT: Operation(np.right_shift, _WHOLE),
    Op.SELECT: Operation(np.where, _REAL + _BITS),
}
