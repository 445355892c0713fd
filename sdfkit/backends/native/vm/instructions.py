"""The virtual machine's instruction set.

Bytecode is an array of int32 with a row for each instruction. Its first row is a header, whose OUT
is the number of registers. A register holds one vector. Its bools are the integers 0 and 1, and an
address fills its first eight bytes.

Before each instruction, its immediate is copied to all lanes of register 0. So any operand can be a
constant, and no opcode needs a second form for that. Operands that are not used name register 0.
"""

from enum import StrEnum, auto
from itertools import permutations
from typing import NamedTuple

from ....lang.opcodes import Op
from ....lang.operations import OPERATIONS
from ....lang.types import SCALARS, ScalarKind

# The columns of a row. OUT, A, B and C are registers. The immediate takes two columns, and a
# number of 32 bits stands in both.
OPCODE, OUT, A, B, C, LITERAL, IMMEDIATE = range(7)
ROW_WORDS = 8
ROW_BYTES = 4 * ROW_WORDS
IMMEDIATE_REGISTER = 0


class Action(StrEnum):
    """What an instruction does, if that is not an elementwise operation of the graph."""

    RETURN = auto()
    COPY = auto()  # out = a
    SQUARE = auto()  # out = a * a, whose interval is tighter than that of a product
    JUMP = auto()  # goes `literal` rows on
    JUMP_IF_NONE = auto()  # does so if no lane of a is set

    # For a user's loops. b is the address of the `Alarm`.
    POLL = auto()  # counts `literal` operations; out = the mask a, or no lane if the alarm is set
    REPORT = auto()  # sets it if the mask a has a lane, for the loop with the index `literal`

    ARGUMENT = auto()  # out = a procedure's argument number `literal`
    RESULT = auto()  # its result number `literal` = a
    INPUT_ADDRESS = auto()  # out = word `literal` of the closure
    STREAM_ADDRESS = auto()  # out = word `literal` of a kernel's streams
    FILLED_LANES = auto()  # out = the lanes for which a kernel has an element

    LOAD = auto()  # out = a[literal]
    LOAD_ELEMENTS = auto()  # out = a[element * b + literal], for each lane's element of the batch
    STORE_ELEMENTS = auto()  # a[element * b + literal] = c
    GATHER = auto()  # out = a[b * c + literal]
    LOAD_ROW = auto()  # the same, where all lanes have the same b
    SCATTER = auto()  # a[b + literal] = c, in the lanes of the mask `out`

    SAME_ROW = auto()  # out = the lanes of the mask c in which b is as in the first of them
    # Calls the procedure a[b] for the mask c. Its arguments are the registers from `literal` on,
    # and its results those from `out` on.
    CALL = auto()


class OpcodeSpec(NamedTuple):
    """What an opcode stands for. `kind` is that of the last operand, or of the data in memory."""

    action: Op | Action
    kind: ScalarKind = "float"
    result_kind: ScalarKind = "float"


def _instruction_set() -> list[OpcodeSpec]:
    tables: tuple[ScalarKind, ...] = ("float", "int")  # memory makes no difference for uint
    kinds: dict[Op | Action, tuple[ScalarKind, ...]] = {
        **dict.fromkeys(Action, ("float",)),
        **dict.fromkeys((Action.GATHER, Action.LOAD_ROW, Action.SCATTER), tables),
        **dict.fromkeys(
            (Action.LOAD, Action.LOAD_ELEMENTS, Action.STORE_ELEMENTS), (*tables, "bool")
        ),
        **{op: spec.kinds for op, spec in OPERATIONS.items()},
        Op.LANE: ("int",),
        Op.FIRST_LANE: tuple(SCALARS),
        Op.LEAST_LANE: OPERATIONS[Op.MIN].kinds,
    }
    comparisons = {op for op, spec in OPERATIONS.items() if spec.is_comparison}
    return [
        *(
            OpcodeSpec(action, kind, "bool" if action in comparisons else kind)
            for action in kinds
            for kind in kinds[action]
        ),
        *(OpcodeSpec(Op.CONVERT, *pair) for pair in permutations(SCALARS, 2)),
    ]


INSTRUCTIONS = _instruction_set()
OPCODES: dict[tuple[Op | Action, ScalarKind, ScalarKind], int] = {
    each: opcode for opcode, each in enumerate(INSTRUCTIONS)
}


def opcode_of(action: Op | Action, kind: ScalarKind = "float") -> int:
    """The opcode of an instruction whose result is of the same kind as its operands."""
    if kind == "uint" and isinstance(action, Action):
        kind = "int"
    return OPCODES[action, kind, kind]
