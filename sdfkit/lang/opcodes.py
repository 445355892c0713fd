"""The opcodes of the expression graph."""

from enum import StrEnum, auto


class Op(StrEnum):
    """What an `ExprNode` computes. A comment in brackets names the node's payload."""

    # Leaves.
    CONSTANT = auto()  # [numbers]
    VARIABLE = auto()  # an argument, a loop's state, or a loop's counter [trip_count]
    INPUT = auto()  # a Param or a table, whose value is supplied at run time [input]

    # Vectors and matrices. Flattening removes these.
    CONSTRUCT = auto()  # a vector from parts, a matrix from columns, or a table from rows
    PICK = auto()  # a swizzle, or any other selection of components [indices]
    MATMUL = auto()

    # Tables.
    READ = auto()  # args are (table, row); gives the whole row, or one number of it [column]
    WRITE = auto()  # args are (table, row, condition, value); sets one number [column]
    AFTER = auto()  # gives args[0], ordered after the writes that the other args stand for

    # Control flow. Flattening inlines calls.
    CALL = auto()  # args are the arguments, then the values that the callee captures [routine]
    LOOP = auto()  # args are the trip count, the initial state, then the captured values [loop]
    ITEM = auto()  # one result of the loop, call or invocation args[0] [index]

    # Only the native back end has these. `procedures.py` and `subgroup.py` define them.
    INVOKE = auto()  # args are (table, row, *floats) [result_count]
    LANE = auto()
    FIRST_LANE = auto()
    LEAST_LANE = auto()

    # These read the pixel. `pixels.py` resolves them, unless a shader leaves them to the hardware.
    DFDX = auto()  # the change of each component from one pixel to the next on the right
    DFDY = auto()  # and to the next above
    SAMPLE = auto()  # a vec4; args are (uv), (uv, mip level) or (uv, dfdx(uv), dfdy(uv)) [texture]

    CONVERT = auto()  # to the scalar kind of the node's type; floats round toward zero

    # Elementwise operations, which `operations.py` defines.
    ADD = auto()
    SUBTRACT = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    QUOTIENT = auto()  # unsigned integer division
    NEGATE = auto()
    DETACH = auto()  # the identity, with a derivative of zero (JAX's stop_gradient)
    STATIONARY = auto()  # the same, but only to first order, as `derivative.stationary` explains
    MIDPOINT = auto()  # the same, but of an interval it gives the middle alone
    ABS = auto()
    MIN = auto()
    MAX = auto()
    FLOOR = auto()
    ROUND = auto()  # halves go to the even neighbour
    SQRT = auto()
    SIN = auto()
    COS = auto()
    EXP = auto()
    EXP2 = auto()
    LOG = auto()
    LOG2 = auto()
    POW = auto()
    ATAN2 = auto()
    LESS = auto()
    LESS_EQUAL = auto()
    GREATER = auto()
    GREATER_EQUAL = auto()
    EQUAL = auto()
    NOT_EQUAL = auto()
    AND = auto()
    OR = auto()
    XOR = auto()
    NOT = auto()
    SHIFT_LEFT = auto()
    SHIFT_RIGHT = auto()
    SELECT = auto()  # args are (condition, if true, if false)


# On Python 3.11, `Op.NAME` takes several times as long to look up as a global does. These are the
# opcodes that every walk over a graph compares each node with.
CONSTANT, VARIABLE, INPUT = Op.CONSTANT, Op.VARIABLE, Op.INPUT
CALL, LOOP, INVOKE, ITEM = Op.CALL, Op.LOOP, Op.INVOKE, Op.ITEM
READ, WRITE, PICK = Op.READ, Op.WRITE, Op.PICK
CONVERT, SELECT, SAMPLE = Op.CONVERT, Op.SELECT, Op.SAMPLE
