"""`invoke`: an indirect call, to code that is chosen when the formula runs.

A call of a formula is inlined, so the caller must be compiled anew for each callee. A caller that
invokes a procedure is compiled once for all of them, like a ray generation shader that reaches its
hit shaders through a binding table. Only the native back end can.
"""

from collections.abc import Sequence

from . import build
from .build import Operand
from .graph import ExprNode
from .opcodes import INVOKE, ITEM
from .types import BOOL, FLOAT, INT
from .value import Value


def invoke(
    procedures: Value, row: Operand, arguments: Sequence[Operand], result_count: int
) -> list[Value]:
    """Runs the procedure in one row of a table, from floats to floats.

    Nothing checks the row, or that the procedure takes and gives so many numbers. The results have
    a derivative of 0.
    """
    floats = (build.coerce(each, FLOAT, "an argument") for each in arguments)
    args = (procedures.node, build.coerce(row, INT, "row"), *floats)
    node = ExprNode(INVOKE, BOOL, args, result_count)
    return [Value(ExprNode(ITEM, FLOAT, (node,), index)) for index in range(result_count)]
