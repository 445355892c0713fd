"""The elementwise operations that every back end implements. All other math is built from them.

They are unguarded: `sqrt`, `log`, `pow`, `atan2`, shifts and unsigned division are specified only
on their usual domains. `guarded.py` and `math/elementary.py` define the edge cases once, for every
back end.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .opcodes import Op
from .types import ScalarKind


class OperationSpec(NamedTuple):
    numpy: Callable[..., Any]  # the NumPy function that every back end must agree with
    kinds: tuple[ScalarKind, ...]  # accepted operands; others become float if float is listed
    is_comparison: bool = False  # the result is bool, whatever the operands are


_FLOAT: tuple[ScalarKind, ...] = ("float",)
_INTEGERS: tuple[ScalarKind, ...] = ("int", "uint")
_NUMBERS = _FLOAT + _INTEGERS
_BITS: tuple[ScalarKind, ...] = (*_INTEGERS, "bool")

OPERATIONS = {
    Op.ADD: OperationSpec(np.add, _NUMBERS),
    Op.SUBTRACT: OperationSpec(np.subtract, _NUMBERS),
    Op.MULTIPLY: OperationSpec(np.multiply, _NUMBERS),
    Op.DIVIDE: OperationSpec(np.divide, _FLOAT),
    Op.QUOTIENT: OperationSpec(np.floor_divide, ("uint",)),
    Op.NEGATE: OperationSpec(np.negative, _NUMBERS),
    Op.DETACH: OperationSpec(np.positive, _FLOAT),
    Op.STATIONARY: OperationSpec(np.positive, _FLOAT),
    Op.MIDPOINT: OperationSpec(np.positive, _FLOAT),
    Op.ABS: OperationSpec(np.abs, ("float", "int")),
    Op.MIN: OperationSpec(np.minimum, _NUMBERS),
    Op.MAX: OperationSpec(np.maximum, _NUMBERS),
    Op.FLOOR: OperationSpec(np.floor, _FLOAT),
    Op.ROUND: OperationSpec(np.rint, _FLOAT),
    Op.SQRT: OperationSpec(np.sqrt, _FLOAT),
    Op.SIN: OperationSpec(np.sin, _FLOAT),
    Op.COS: OperationSpec(np.cos, _FLOAT),
    Op.EXP: OperationSpec(np.exp, _FLOAT),
    Op.EXP2: OperationSpec(np.exp2, _FLOAT),
    Op.LOG: OperationSpec(np.log, _FLOAT),
    Op.LOG2: OperationSpec(np.log2, _FLOAT),
    Op.POW: OperationSpec(np.power, _FLOAT),
    Op.ATAN2: OperationSpec(np.arctan2, _FLOAT),
    Op.LESS: OperationSpec(np.less, _NUMBERS, is_comparison=True),
    Op.LESS_EQUAL: OperationSpec(np.less_equal, _NUMBERS, is_comparison=True),
    Op.GREATER: OperationSpec(np.greater, _NUMBERS, is_comparison=True),
    Op.GREATER_EQUAL: OperationSpec(np.greater_equal, _NUMBERS, is_comparison=True),
    Op.EQUAL: OperationSpec(np.equal, _FLOAT + _BITS, is_comparison=True),
    Op.NOT_EQUAL: OperationSpec(np.not_equal, _FLOAT + _BITS, is_comparison=True),
    Op.AND: OperationSpec(np.bitwise_and, _BITS),
    Op.OR: OperationSpec(np.bitwise_or, _BITS),
    Op.XOR: OperationSpec(np.bitwise_xor, _BITS),
    Op.NOT: OperationSpec(np.invert, _BITS),
    Op.SHIFT_LEFT: OperationSpec(np.left_shift, _INTEGERS),
    Op.SHIFT_RIGHT: OperationSpec(np.right_shift, _INTEGERS),
    Op.SELECT: OperationSpec(np.where, _FLOAT + _BITS),
}

# Back ends agree on these only to a few roundings, and on all others to the bit.
TRANSCENDENTAL = frozenset({Op.SIN, Op.COS, Op.EXP, Op.EXP2, Op.LOG, Op.LOG2, Op.ATAN2, Op.POW})
