"""Keeps a NaN that enters a distance or a query from turning into a number.

A processor's `min` and `max` drop a NaN, and every comparison with one fails, so a box would say
that such a point lies inside it. Making each operation keep NaN would slow down every shape.
Instead, a routine that `is_strict` is tested once, on its arguments.
"""

import math
from collections.abc import Sequence
from functools import partial, reduce

from .graph import ExprNode, reachable
from .opcodes import Op
from .scalars import ScalarBuilder
from .types import FLOAT

# These give no finite result for an operand that is not finite.
_ARITHMETIC = frozenset({Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.NEGATE, Op.ABS, Op.SQRT})


def void_if_nan(
    emit: ScalarBuilder,
    arguments: Sequence[ExprNode],
    results: Sequence[ExprNode],
    point_size: int = 0,
) -> list[ExprNode]:
    """The scalar `results`, or where any float argument is NaN: NaN, 0 and false.

    The first `point_size` arguments may not be infinite either, since a rotation makes that NaN.
    A distance to them that comes out infinite stays.
    """
    own, is_distance = set(arguments), len(results) == 1 and results[0].type == FLOAT
    needs_no_test = set(
        reachable(results[:is_distance], lambda node: node in own or node.op not in _ARITHMETIC)
    )
    point = [each for each in arguments[:point_size] if each not in needs_no_test]
    tests = [
        emit(Op.EQUAL, each, each)
        for each in arguments[point_size:]
        if each.type == FLOAT and each not in needs_no_test
    ]
    if point:
        is_finite = emit(Op.LESS, emit(Op.ABS, reduce(partial(emit, Op.ADD), point)), math.inf)
        is_far = emit(Op.EQUAL, results[0], math.inf) if is_distance else None
        tests.append(emit(Op.OR, is_finite, is_far) if is_far else is_finite)
    is_valid = reduce(partial(emit, Op.AND), tests, emit.constant(True, "bool"))
    voids = [math.nan if each.type == FLOAT else 0 for each in results]
    return [
        emit(Op.SELECT, is_valid, each, emit.constant(void, each.type.kind))
        for each, void in zip(results, voids, strict=True)
    ]
