"""GLSL expressions for single nodes, with no more parentheses than they need."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...lang.graph import ExprNode, Routine
from ...lang.opcodes import CONSTANT, PICK, SELECT, Op
from ...lang.types import Kind, Type
from .names import local_name

ATOM, UNARY, CONDITIONAL = 14, 13, 1

_INFIX = {
    Op.MULTIPLY: ("*", 12), Op.DIVIDE: ("/", 12), Op.QUOTIENT: ("/", 12), Op.MATMUL: ("*", 12),
    Op.ADD: ("+", 11), Op.SUBTRACT: ("-", 11),
    Op.SHIFT_LEFT: ("<<", 10), Op.SHIFT_RIGHT: (">>", 10),
    Op.LESS: ("<", 9), Op.LESS_EQUAL: ("<=", 9), Op.GREATER: (">", 9), Op.GREATER_EQUAL: (">=", 9),
    Op.EQUAL: ("==", 8), Op.NOT_EQUAL: ("!=", 8),
    Op.AND: ("&", 7), Op.XOR: ("^", 6), Op.OR: ("|", 5),
}  # fmt: skip
_LOGICAL = {Op.AND: ("&&", 4), Op.XOR: ("^^", 3), Op.OR: ("||", 2)}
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


class Code(NamedTuple):
    text: str
    precedence: int = ATOM

    def at_least(self, precedence: int) -> str:
        return self.text if self.precedence >= precedence else f"({self.text})"


def call(name: object, args: Sequence[Code]) -> Code:
    return Code(f"{name}({', '.join(arg.text for arg in args)})")


def record_fields(routine: Routine) -> list[str]:
    """The fields of the struct that a routine with several results returns."""
    if routine.record is tuple:
        return [f"item{index}" for index in range(len(routine.graph.results))]
    return [local_name(field) for field in routine.record._fields] if routine.record else []


def literal(type: Type, components: Sequence[Any]) -> Code:
    numbers = [_number(type.kind, each) for each in components]
    if type.is_matrix:
        size = type.shape[0]
        return call(type, [number for column in range(size) for number in numbers[column::size]])
    return (
        call(type, numbers[:1] if len(set(numbers)) == 1 else numbers) if type.shape else numbers[0]
    )


def _number(kind: Kind, number: Any) -> Code:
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
    return Code(text, UNARY if text.startswith("-") else ATOM)


def repeats_operands(node: ExprNode) -> bool:
    """Whether its GLSL names an operand more than once."""
    if node.op is PICK:
        return node.args[0].type.is_matrix and node.type.is_vector
    return _by_component(node)


def _by_component(node: ExprNode) -> bool:
    """GLSL 330 has no logic on vectors of bool, and can only `mix` floats."""
    if node.op is SELECT:
        return node.args[0].type.is_vector and node.type.kind != "float"
    return node.op in _LOGICAL and node.type.is_vector and node.type.kind == "bool"


def expression(node: ExprNode, args: Sequence[Code]) -> Code:
    """Any node but an input, a table read, a call, a loop or an item."""
    op, type = node.op, node.type
    if op is CONSTANT:
        return literal(type, node.numbers)
    if op in _CONSTRUCTORS:
        return call(type, args)
    if op is Op.DETACH:
        return args[0]
    if op is PICK:
        return _pick(node, args[0])
    if _by_component(node):
        return call(type, [_component(node, args, letter) for letter in "xyzw"[: type.size]])
    if op is SELECT and node.args[0].type.shape:
        return call("mix", args[::-1])
    if op in _VECTOR_COMPARISONS and type.shape:
        return call(_VECTOR_COMPARISONS[op], _widened(node, args))
    if type.kind == "bool" and type.shape and op is Op.NOT:
        return call("not", args)
    if op in _SCALAR_ON_RIGHT_ONLY:
        args = [_widened(node, args)[0], args[1]]
    elif op in _NO_SCALAR_OPERAND:
        args = _widened(node, args)
    return _operator(op, type.kind, args)


def _operator(op: Op, kind: Kind, args: Sequence[Code]) -> Code:
    if op is SELECT:
        test, if_true, if_false = (arg.at_least(CONDITIONAL + 1) for arg in args)
        return Code(f"{test} ? {if_true} : {if_false}", CONDITIONAL)
    if op in _PREFIX:
        sign = "!" if kind == "bool" else _PREFIX[op]
        return Code(sign + args[0].at_least(ATOM), UNARY)
    if op not in _INFIX:
        return call(_RENAMED.get(op, op), args)
    symbol, precedence = _LOGICAL[op] if kind == "bool" and op in _LOGICAL else _INFIX[op]
    # Few readers know how bit operators rank, so their operands always get parentheses.
    least = UNARY if precedence in (5, 6, 7, 10) else precedence
    return Code(
        f"{args[0].at_least(least)} {symbol} {args[1].at_least(max(least, precedence + 1))}",
        precedence,
    )


def _component(node: ExprNode, args: Sequence[Code], letter: str) -> Code:
    scalars = [
        Code(f"{code.at_least(ATOM)}.{letter}") if arg.type.shape else code
        for arg, code in zip(node.args, args, strict=True)
    ]
    return _operator(node.op, node.type.kind, scalars)


def _widened(node: ExprNode, args: Sequence[Code]) -> list[Code]:
    return [
        code
        if arg.type.shape == node.type.shape
        else call(Type(arg.type.kind, node.type.shape), [code])
        for arg, code in zip(node.args, args, strict=True)
    ]


def _pick(node: ExprNode, source: Code) -> Code:
    text, type = source.at_least(ATOM), node.args[0].type
    if type.is_vector:
        return Code(f"{text}.{''.join('xyzw'[index] for index in node.indices)}")
    if node.type.is_matrix:
        return call("transpose", [source])
    cells = [
        Code("{0}[{2}][{1}]".format(text, *divmod(index, type.shape[0]))) for index in node.indices
    ]
    return call(node.type, cells) if node.type.shape else cells[0]
