"""The text of expressions, with no more parentheses than they need."""

from collections.abc import Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from ...lang.opcodes import Op


class Precedence(IntEnum):
    """C's operator precedence, from the loosest binding to the tightest."""

    CONDITIONAL = auto()
    LOGICAL = auto()
    BITWISE = auto()
    COMPARISON = auto()
    SHIFT = auto()
    ADDITIVE = auto()
    MULTIPLICATIVE = auto()
    UNARY = auto()
    ATOM = auto()


ATOM, UNARY = Precedence.ATOM, Precedence.UNARY

SYMBOLS = {
    Op.MULTIPLY: "*", Op.DIVIDE: "/", Op.QUOTIENT: "/", Op.MATMUL: "*", Op.ADD: "+",
    Op.SUBTRACT: "-", Op.SHIFT_LEFT: "<<", Op.SHIFT_RIGHT: ">>", Op.LESS: "<", Op.LESS_EQUAL: "<=",
    Op.GREATER: ">", Op.GREATER_EQUAL: ">=", Op.EQUAL: "==", Op.NOT_EQUAL: "!=", Op.AND: "&",
    Op.XOR: "^", Op.OR: "|",
}  # fmt: skip
_PRECEDENCES = {
    symbol: precedence
    for precedence, symbols in {
        Precedence.LOGICAL: "&& ||",
        Precedence.BITWISE: "& ^ |",
        Precedence.COMPARISON: "< <= > >= == !=",
        Precedence.SHIFT: "<< >>",
        Precedence.ADDITIVE: "+ -",
        Precedence.MULTIPLICATIVE: "* /",
    }.items()
    for symbol in symbols.split()
}


class ShaderExpr(NamedTuple):
    """The source of an expression, and its outermost operator."""

    text: str
    precedence: int = ATOM
    symbol: str = ""  # an operator; "?" for a choice; or ".y" for a vector with a new y
    operands: tuple["ShaderExpr", ...] = ()

    def as_operand(self, precedence: int) -> str:
        """The source, in parentheses if it binds more loosely than `precedence`."""
        return self.text if self.precedence >= precedence else f"({self.text})"

    def part(self, suffix: str) -> "ShaderExpr":
        """A swizzle, a field or an element, for a suffix such as `.xy` or `[1]`."""
        return ShaderExpr(self.as_operand(ATOM) + suffix)


def call(name: str, args: Sequence[ShaderExpr]) -> ShaderExpr:
    return ShaderExpr(f"{name}({', '.join(arg.text for arg in args)})")


def prefix(symbol: str, operand: ShaderExpr) -> ShaderExpr:
    return ShaderExpr(symbol + operand.as_operand(ATOM), UNARY, symbol, (operand,))


def negation(condition: ShaderExpr) -> ShaderExpr:
    if condition.symbol == "!":
        return condition.operands[0]
    if condition.symbol in ("==", "!="):
        left, right = condition.operands
        return infix(left, "!=" if condition.symbol == "==" else "==", right)
    return prefix("!", condition)


def infix(left: ShaderExpr, symbol: str, right: ShaderExpr) -> ShaderExpr:
    """Few readers know how bit operators rank, or `&&` against `||`, and WGSL forbids relying on
    it. So those get parentheses, except in a chain of one operator."""
    precedence = _PRECEDENCES[symbol]
    if precedence in (Precedence.BITWISE, Precedence.SHIFT):
        least: int = UNARY
    else:
        least = Precedence.COMPARISON if precedence is Precedence.LOGICAL else precedence + 1
    if precedence in (Precedence.ADDITIVE, Precedence.MULTIPLICATIVE):
        first = left.as_operand(precedence)
    else:
        is_chain = left.symbol == symbol and precedence <= Precedence.BITWISE
        first = left.text if is_chain else left.as_operand(least)
    is_chain = right.symbol == symbol and precedence is Precedence.LOGICAL
    second = right.text if is_chain else right.as_operand(least)
    return ShaderExpr(f"{first} {symbol} {second}", precedence, symbol, (left, right))


def swizzle(indices: Sequence[int]) -> str:
    return "." + "".join("xyzw"[index] for index in indices)
