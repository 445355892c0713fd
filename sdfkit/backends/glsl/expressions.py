"""GLSL expressions for single nodes, with no more parentheses than they need."""

import math
from collections.abc import Sequence
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from ...lang.graph import ExprNode, Routine
from ...lang.opcodes import CONSTANT, PICK, SELECT, Op
from ...lang.types import ScalarKind, Type
from .names import local_name


class Precedence(IntEnum):
    """GLSL's operator precedence, from the loosest binding to the tightest."""

    CONDITIONAL = auto()
    LOGICAL_OR = auto()
    LOGICAL_XOR = auto()
    LOGICAL_AND = auto()
    BIT_OR = auto()
    BIT_XOR = auto()
    BIT_AND = auto()
    EQUALITY = auto()
    RELATIONAL = auto()
    SHIFT = auto()
    ADDITIVE = auto()
    MULTIPLICATIVE = auto()
    UNARY = auto()
    ATOM = auto()


ATOM, UNARY = Precedence.ATOM, Precedence.UNARY

_INFIX = {
    Op.MULTIPLY: ("*", Precedence.MULTIPLICATIVE),
    Op.DIVIDE: ("/", Precedence.MULTIPLICATIVE),
    Op.QUOTIENT: ("/", Precedence.MULTIPLICATIVE),
    Op.MATMUL: ("*", Precedence.MULTIPLICATIVE),
    Op.ADD: ("+", Precedence.ADDITIVE),
    Op.SUBTRACT: ("-", Precedence.ADDITIVE),
    Op.SHIFT_LEFT: ("<<", Precedence.SHIFT),
    Op.SHIFT_RIGHT: (">>", Precedence.SHIFT),
    Op.LESS: ("<", Precedence.RELATIONAL),
    Op.LESS_EQUAL: ("<=", Precedence.RELATIONAL),
    Op.GREATER: (">", Precedence.RELATIONAL),
    Op.GREATER_EQUAL: (">=", Precedence.RELATIONAL),
    Op.EQUAL: ("==", Precedence.EQUALITY),
    Op.NOT_EQUAL: ("!=", Precedence.EQUALITY),
    Op.AND: ("&", Precedence.BIT_AND),
    Op.XOR: ("^", Precedence.BIT_XOR),
    Op.OR: ("|", Precedence.BIT_OR),
}
_LOGICAL = {
    Op.AND: ("&&", Precedence.LOGICAL_AND),
    Op.XOR: ("^^", Precedence.LOGICAL_XOR),
    Op.OR: ("||", Precedence.LOGICAL_OR),
}
_BIT_OPERATORS = frozenset(
    {Precedence.BIT_OR, Precedence.BIT_XOR, Precedence.BIT_AND, Precedence.SHIFT}
)
_VECTOR_COMPARISONS = {
    Op.LESS: "lessThan", Op.LESS_EQUAL: "lessThanEqual", Op.GREATER: "greaterThan",
    Op.GREATER_EQUAL: "greaterThanEqual", Op.EQUAL: "equal", Op.NOT_EQUAL: "notEqual",
}  # fmt: skip
_RENAMED = {Op.ROUND: "roundEven", Op.ATAN2: "atan"}

# GLSL's operators broadcast a scalar operand, but these do so only on the right, or not at all.
_SCALAR_ON_RIGHT_ONLY = frozenset({Op.SHIFT_LEFT, Op.SHIFT_RIGHT, Op.MIN, Op.MAX})
_NO_SCALAR_OPERAND = frozenset({Op.POW, Op.ATAN2})
_CONSTRUCTORS = frozenset({Op.CONSTRUCT, Op.CONVERT})
_PREFIX = {Op.NEGATE: "-", Op.NOT: "~"}


class GLSLExpr(NamedTuple):
    """The source of an expression, and the precedence of its outermost operator."""

    text: str
    precedence: int = ATOM

    def as_operand(self, precedence: int) -> str:
        """The source, in parentheses if it binds more loosely than `precedence`."""
        return self.text if self.precedence >= precedence else f"({self.text})"


def call(name: str | Type, args: Sequence[GLSLExpr]) -> GLSLExpr:
    return GLSLExpr(f"{name}({', '.join(arg.text for arg in args)})")


def record_fields(routine: Routine) -> list[str]:
    """The fields of the struct that a routine with several results returns."""
    if routine.record is tuple:
        return [f"item{index}" for index in range(len(routine.graph.results))]
    return [local_name(field) for field in getattr(routine.record, "_fields", ())]


def literal(type: Type, components: Sequence[float]) -> GLSLExpr:
    """A constant, from its components row by row. GLSL lists a matrix by columns."""
    numbers = [_number(type.kind, each) for each in components]
    if type.is_matrix:
        size = type.shape[0]
        return call(type, [number for column in range(size) for number in numbers[column::size]])
    return (
        call(type, numbers[:1] if len(set(numbers)) == 1 else numbers) if type.shape else numbers[0]
    )


def _number(kind: ScalarKind, number: float) -> GLSLExpr:
    if kind == "float":
        with np.errstate(over="ignore"):
            single = np.float32(number)
        text = (
            str(single)
            if math.isfinite(single)
            else f"uintBitsToFloat({single.view(np.uint32):#X}u)".replace("0X", "0x")
        )
    elif kind == "int" and number == -(2**31):
        text = "int(0x80000000u)"  # the literal without its sign would overflow
    else:
        text = str(number).lower() + ("u" if kind == "uint" else "")
    return GLSLExpr(text, UNARY if text.startswith("-") else ATOM)


def repeats_operands(node: ExprNode) -> bool:
    """Whether the node's expression contains an operand more than once."""
    if node.op is PICK:
        return node.args[0].type.is_matrix and node.type.is_vector
    return _by_component(node)


def _by_component(node: ExprNode) -> bool:
    """Whether a vector operation must be written once for each component.

    GLSL 330 has no logic on vectors of bool, and can only `mix` floats.
    """
    if node.op is SELECT:
        return node.args[0].type.is_vector and node.type.kind != "float"
    return node.op in _LOGICAL and node.type.is_vector and node.type.kind == "bool"


def expression(node: ExprNode, args: Sequence[GLSLExpr]) -> GLSLExpr:
    """The expression for any node but an input, a table read, a call, a loop or an item."""
    op, type = node.op, node.type
    if op is CONSTANT:
        return literal(type, node.numbers)
    if op in _CONSTRUCTORS:
        return call(type, args)
    if op in (Op.DETACH, Op.MIDPOINT):
        return args[0]
    if op is PICK:
        return _pick(node, args[0])
    if _by_component(node):
        return call(type, [_component(node, args, letter) for letter in "xyzw"[: type.size]])
    if op is SELECT and node.args[0].type.shape:
        return call("mix", args[::-1])
    if op in _VECTOR_COMPARISONS and type.shape:
        return call(_VECTOR_COMPARISONS[op], _broadcast(node, args))
    if type.kind == "bool" and type.shape and op is Op.NOT:
        return call("not", args)
    if op in _SCALAR_ON_RIGHT_ONLY:
        args = [_broadcast(node, args)[0], args[1]]
    elif op in _NO_SCALAR_OPERAND:
        args = _broadcast(node, args)
    return _operator(op, type.kind, args)


def _operator(op: Op, kind: ScalarKind, args: Sequence[GLSLExpr]) -> GLSLExpr:
    if op is SELECT:
        test, if_true, if_false = (arg.as_operand(Precedence.LOGICAL_OR) for arg in args)
        return GLSLExpr(f"{test} ? {if_true} : {if_false}", Precedence.CONDITIONAL)
    if op in _PREFIX:
        sign = "!" if kind == "bool" else _PREFIX[op]
        return GLSLExpr(sign + args[0].as_operand(ATOM), UNARY)
    if op not in _INFIX:
        return call(_RENAMED.get(op, op), args)
    symbol, precedence = _LOGICAL[op] if kind == "bool" and op in _LOGICAL else _INFIX[op]
    # Few readers know how bit operators rank, so their operands always get parentheses.
    least = UNARY if precedence in _BIT_OPERATORS else precedence
    return GLSLExpr(
        f"{args[0].as_operand(least)} {symbol} {args[1].as_operand(max(least, precedence + 1))}",
        precedence,
    )


def _component(node: ExprNode, args: Sequence[GLSLExpr], letter: str) -> GLSLExpr:
    scalars = [
        GLSLExpr(f"{code.as_operand(ATOM)}.{letter}") if arg.type.shape else code
        for arg, code in zip(node.args, args, strict=True)
    ]
    return _operator(node.op, node.type.kind, scalars)


def _broadcast(node: ExprNode, args: Sequence[GLSLExpr]) -> list[GLSLExpr]:
    """The operands, with each scalar made into a vector of the node's size."""
    return [
        code
        if arg.type.shape == node.type.shape
        else call(Type(arg.type.kind, node.type.shape), [code])
        for arg, code in zip(node.args, args, strict=True)
    ]


def _pick(node: ExprNode, source: GLSLExpr) -> GLSLExpr:
    text, type = source.as_operand(ATOM), node.args[0].type
    if type.is_vector:
        return GLSLExpr(f"{text}.{''.join('xyzw'[index] for index in node.indices)}")
    if node.type.is_matrix:
        return call("transpose", [source])
    cells = [
        GLSLExpr("{0}[{2}][{1}]".format(text, *divmod(index, type.shape[0])))
        for index in node.indices
    ]
    return call(node.type, cells) if node.type.shape else cells[0]
