"""Evaluates the integer expression of an `#if`."""

import operator
import re
from collections.abc import Callable

_TOKEN = re.compile(r"[\w.]+|&&|\|\||<<|>>|[<>=!]=|\S")
_INTEGER = re.compile(r"(0x[\da-f]+|0[0-7]*|[1-9]\d*)u?", re.IGNORECASE)

_UNARY: dict[str, Callable[[int], int]] = {
    "+": operator.pos, "-": operator.neg, "~": operator.invert, "!": operator.not_,
}  # fmt: skip
# From the loosest binding to the tightest. Division rounds toward zero, as in C.
_LEVELS: list[dict[str, Callable[[int, int], int]]] = [
    {"||": lambda a, b: bool(a or b)},
    {"&&": lambda a, b: bool(a and b)},
    {"|": operator.or_},
    {"^": operator.xor},
    {"&": operator.and_},
    {"==": operator.eq, "!=": operator.ne},
    {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge},
    {"<<": lambda a, b: a << (b & 31), ">>": lambda a, b: a >> (b & 31)},
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": lambda a, b: int(a / b), "%": lambda a, b: a - b * int(a / b)},
]
_LEVEL_OF = {symbol: index for index, level in enumerate(_LEVELS) for symbol in level}


def evaluate(expression: str) -> int:
    """Its value, with a name counting as 0. It raises ValueError if there is none."""
    pending = ["", *reversed(_TOKEN.findall(expression))]

    def operand(matters: bool) -> int:
        token = pending.pop()
        if token in _UNARY:
            return _UNARY[token](operand(matters))
        if token == "(":
            return closed_by(")", matters)
        if match := _INTEGER.fullmatch(token):
            return int(match[1], 8 if match[1].isdigit() and match[1][0] == "0" else 0)
        if token.isidentifier():
            return 0
        raise ValueError(f"expected an integer, got {token or 'nothing'}")

    def binary(loosest: int, matters: bool) -> int:
        value = operand(matters)
        while (level := _LEVEL_OF.get(pending[-1], -1)) >= loosest:
            symbol = pending.pop()
            is_decided = symbol == ("||" if value else "&&")
            other = binary(level + 1, matters and not is_decided)
            result = _LEVELS[level][symbol](value, other) if matters else 0
            value = (result + 2**31) % 2**32 - 2**31
        return value

    def closed_by(end: str, matters: bool) -> int:
        value = binary(0, matters)
        if (token := pending.pop()) != end:
            raise ValueError(f"expected {end or 'an operator'}, got {token or 'nothing'}")
        return value

    try:
        return closed_by("", True)
    except (ArithmeticError, RecursionError) as error:
        raise ValueError(str(error)) from None
