"""Operations across the lanes of a SIMD vector, like a GPU's subgroup operations.

Only the native back end has them. They read every lane, so they belong where all lanes are active:
in a procedure, under control flow that is the same for all.
"""

from . import build
from .build import Operand
from .graph import ExprNode
from .opcodes import Op
from .types import INT
from .value import Value

MAX_LANES = 32


def lane_index() -> Value:
    """0 in the first lane, 1 in the next, and so on."""
    return Value(ExprNode(Op.LANE, INT))


def first_lane(value: Operand) -> Value:
    """The first lane's scalar, in all lanes. A table is read faster at such an index."""
    return _across_lanes(Op.FIRST_LANE, value)


def subgroup_min(value: Operand) -> Value:
    """The least of the lanes' scalars, in all lanes. A NaN may or may not be passed over."""
    return _across_lanes(Op.LEAST_LANE, value)


def subgroup_max(value: Value) -> Value:
    return -subgroup_min(-value)


def _across_lanes(op: Op, value: Operand) -> Value:
    node = build.as_node(value)
    return Value(ExprNode(op, node.type, (node,)))
