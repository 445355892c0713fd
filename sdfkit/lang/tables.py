"""Unchecked reads and writes of tables, for library formulas that keep their indices in range."""

from . import build
from .build import Operand
from .graph import ExprNode
from .opcodes import READ, WRITE, Op
from .types import BOOL, INT, ScalarKind, Type
from .value import Value


def table_type(width: int, kind: ScalarKind = "float") -> Type:
    """The type of a table whose length is known only at run time.

    A `width` above 4 must be a multiple of 4, since GLSL stores such a row as several vec4.
    """
    return Type(kind, (width,) if width > 1 else (), rows=2**31 - 1)


def column(table: Value, index: Operand, component: int) -> Value:
    """Reads one component of row `index`."""
    return Value(
        ExprNode(
            READ, table.type.scalar, (table.node, build.coerce(index, INT, "index")), component
        )
    )


def store(
    table: Value, index: Operand, component: int, value: Operand, *, when: Operand = True
) -> Value:
    """Writes one component of row `index`, where `when` holds. Only the native back end can.

    The write happens only if the formula's result depends on it, which `after` arranges.
    """
    stored = build.coerce(value, table.type.scalar, "value")
    args = (table.node, build.coerce(index, INT, "index"), build.coerce(when, BOOL, "when"), stored)
    return Value(ExprNode(WRITE, stored.type, args, component))


def after(value: Operand, *earlier: Value) -> Value:
    """The scalar `value`, made to depend on the `earlier` stores so that they happen first."""
    node = build.as_node(value)
    return Value(ExprNode(Op.AFTER, node.type, (node, *(each.node for each in earlier))))
