"""Unchecked access to tables, for the library's own formulas, which keep their indices in range."""

from typing import Any

from . import build
from .graph import ExprNode
from .opcodes import READ, WRITE, Op
from .types import BOOL, INT, Kind, Type
from .value import Value


def table_type(width: int, kind: Kind = "float") -> Type:
    """For a table whose length is only known when it runs. Over 4, the width is a multiple of 4."""
    return Type(kind, (width,) if width > 1 else (), rows=2**31 - 1)


def column(table: Value, index: Any, place: int) -> Value:
    """One number of a row."""
    return Value(
        ExprNode(READ, table.type.scalar, (table.node, build.coerce(index, INT, "index")), place)
    )


def store(table: Value, index: Any, place: int, value: Any, *, when: Any = True) -> Value:
    """Sets one number of a row, on the native back end only. See `after`."""
    number = build.coerce(value, table.type.scalar, "value")
    args = (table.node, build.coerce(index, INT, "index"), build.coerce(when, BOOL, "when"), number)
    return Value(ExprNode(WRITE, number.type, args, place))


def after(value: Any, *earlier: Value) -> Value:
    """A scalar, which is made to depend on stores so that they happen first."""
    node = build.as_node(value)
    return Value(ExprNode(Op.AFTER, node.type, (node, *(each.node for each in earlier))))
