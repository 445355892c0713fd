"""Builds graph nodes from what users write, with type checking and implicit conversions."""

from collections.abc import Iterable, Sequence, Sized
from typing import TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike

from ..support.pyglm import as_array
from .errors import formula_error
from .graph import ExprNode, NodeRef
from .opcodes import CONSTANT, READ, VARIABLE, Op
from .operations import OPERATIONS
from .types import BOOL, FLOAT, INT, SCALARS, ScalarKind, Type, cast_number, integer_range, vector

Operand: TypeAlias = NodeRef | ExprNode | ArrayLike | Iterable["Operand"]

# An operand converts implicitly to a kind further right, and never to one further left.
_KINDS_BY_RANK: tuple[ScalarKind, ...] = ("bool", "int", "uint", "float")

# The elementwise operations that matrices allow. Scaling takes a matrix and a scalar.
_ADDITIVE = frozenset({Op.ADD, Op.SUBTRACT, Op.NEGATE})
_SCALING = frozenset({Op.MULTIPLY, Op.DIVIDE})

_BITWISE = frozenset({Op.AND, Op.OR, Op.XOR})


def constant(type: Type, components: Sequence[float]) -> ExprNode:
    return ExprNode(
        CONSTANT, type, payload=tuple(cast_number(each, type.kind) for each in components)
    )


def as_node(operand: Operand, integer_kind: ScalarKind = "float") -> ExprNode:
    """The node for a symbolic value, a number, a vector, or a matrix given by rows.

    Python integers become constants of `integer_kind`, so that `x + 1` has the type of `x`.
    """
    if isinstance(operand, NodeRef):
        return operand.node
    if isinstance(operand, ExprNode):
        return operand
    if isinstance(operand, np.ndarray | np.generic):
        operand = as_array(operand).tolist()
    if isinstance(operand, int | float):
        is_integer = isinstance(operand, int) and integer_kind != "bool"
        kind: ScalarKind = (
            "bool" if isinstance(operand, bool) else integer_kind if is_integer else "float"
        )
        if kind != "float" and cast_number(operand, kind) != operand:
            raise formula_error(
                f"{operand:,} does not fit: {integer_range(kind)}. Convert the value that it "
                "meets with sk.to_float, sk.to_int or sk.to_uint"
            )
        return constant(SCALARS[kind], [operand])
    if not isinstance(operand, tuple | list):
        if isinstance(operand, Sized) and (array := as_array(operand)).dtype.kind in "biuf":
            return as_node(array, integer_kind)  # a vector of PyGLM's or pygame's
        hint = ". For a colour write sk.rgb(...)" if isinstance(operand, str) else ""
        raise formula_error(f"expected a number or a vector, got {operand!r}{hint}")
    if not 2 <= len(operand) <= 4:
        raise formula_error(
            f"a vector in a formula has 2 to 4 components, not {len(operand)}. "
            "Pass an array as an argument, or index it as an sk.Table"
        )
    parts = [as_node(part, integer_kind) for part in operand]
    if all(part.type.shape == (len(parts),) for part in parts):
        return transpose(from_columns(parts))
    if any(part.type.shape for part in parts):
        raise formula_error(
            "a tuple in a formula holds scalars. To join vectors write sk.vec4(...)"
        )
    return construct(vector(len(parts), _common_kind(parts)), parts)


def as_bits(operand: Operand, kind: ScalarKind) -> Operand:
    """A Python integer that fits in 32 bits, with or without a sign, as the same bits in `kind`."""
    fits = isinstance(operand, int | np.integer) and -(2**31) <= int(operand) < 2**32
    is_changed = fits and kind in ("int", "uint") and not isinstance(operand, bool)
    return cast_number(cast("int", operand), kind) if is_changed else operand


def convert(node: ExprNode, kind: ScalarKind) -> ExprNode:
    """An explicit conversion to another scalar kind, which keeps the shape."""
    if node.type.kind == kind:
        return node
    type = node.type._replace(kind=kind)
    return (
        constant(type, node.numbers) if node.op is CONSTANT else ExprNode(Op.CONVERT, type, (node,))
    )


def coerce(operand: Operand, type: Type, what: str) -> ExprNode:
    """An implicit conversion to `type`: a kind widens toward float, and a scalar fills a vector.

    `what` names the operand in the error for any other mismatch.
    """
    if type.rows and isinstance(operand, tuple | list):
        return ExprNode(Op.CONSTRUCT, type, tuple(coerce(row, type.row, what) for row in operand))
    node = as_node(operand, type.kind)
    if node.type == type:
        return node
    narrows = _KINDS_BY_RANK.index(node.type.kind) > _KINDS_BY_RANK.index(type.kind)
    fits = node.type.shape == type.shape or (type.is_vector and not node.type.shape)
    if narrows or not fits or node.type.rows or type.rows:
        advice = f". Convert it with sk.to_{type.kind}(...)" if fits and type.kind != "bool" else ""
        raise formula_error(f"{what} must be of type {type}, not {node.type}{advice}")
    return convert(node, type.kind) if node.type.shape == type.shape else construct(type, [node])


def construct(type: Type, parts: Sequence[Operand]) -> ExprNode:
    """A vector from scalars and shorter vectors, or from one scalar for all components."""
    nodes = [convert(as_node(part, type.kind), type.kind) for part in parts]
    given = sum(node.type.size for node in nodes)
    if given not in (1, type.size) or any(node.type.is_matrix or node.type.rows for node in nodes):
        raise formula_error(f"a {type} takes 1 or {type.size} components, not {given}")
    if all(node.op is CONSTANT for node in nodes):
        components = [each for node in nodes for each in node.numbers]
        return constant(type, components * (type.size // given))
    return nodes[0] if nodes[0].type == type else ExprNode(Op.CONSTRUCT, type, tuple(nodes))


def from_columns(columns: Sequence[Operand]) -> ExprNode:
    """A square matrix from its columns."""
    size = len(columns)
    nodes = tuple(coerce(column, vector(size), f"a column of a mat{size}") for column in columns)
    type = Type("float", (size, size))
    if all(node.op is CONSTANT for node in nodes):
        return constant(type, [node.numbers[row] for row in range(size) for node in nodes])
    return ExprNode(Op.CONSTRUCT, type, nodes)


def pick(node: ExprNode, indices: Sequence[int], shape: tuple[int, ...] | None = None) -> ExprNode:
    """The components at `indices`, counted row by row, as a vector unless `shape` is given."""
    type = Type(node.type.kind, shape) if shape else vector(len(indices), node.type.kind)
    if node.op is CONSTANT:
        return constant(type, [node.numbers[index] for index in indices])
    return ExprNode(Op.PICK, type, (node,), tuple(indices))


def components(node: ExprNode) -> list[ExprNode]:
    """The scalars of a value, row by row. A table stays whole."""
    if node.type.rows or not node.type.shape:
        return [node]
    return [pick(node, [index]) for index in range(node.type.size)]


def transpose(node: ExprNode) -> ExprNode:
    if not node.type.is_matrix:
        raise formula_error(f"only a matrix has a transpose, not a {node.type}")
    span = range(node.type.shape[0])
    return pick(node, [row * len(span) + col for col in span for row in span], node.type.shape)


def matmul(left: Operand, right: Operand) -> ExprNode:
    a, b = (convert(as_node(side), "float") for side in (left, right))
    shapes = a.type.shape + b.type.shape
    if len(shapes) < 3 or len(set(shapes)) > 1 or a.type.rows or b.type.rows:
        raise formula_error(f"cannot multiply a {a.type} by a {b.type} with @. For vectors, sk.dot")
    return ExprNode(Op.MATMUL, Type("float", shapes[2:]), (a, b))


def as_index(index: Operand, what: str) -> ExprNode:
    """A signed or an unsigned integer, as an `int`."""
    node = as_node(index, "int")
    return coerce(convert(node, "int") if node.type.kind == "uint" else node, INT, what)


def read(table: ExprNode, index: Operand) -> ExprNode:
    """A row of a table. An index past either end gives the nearest row."""
    node = as_index(index, "a table index")
    stays_in_range = (
        node.op is VARIABLE and node.trip_count is not None and node.trip_count <= table.type.rows
    )
    if not stays_in_range:
        node = apply(Op.MIN, apply(Op.MAX, node, 0), table.type.rows - 1)
    return ExprNode(READ, table.type.row, (table, node))


def _common_kind(nodes: Sequence[ExprNode]) -> ScalarKind:
    return max((node.type.kind for node in nodes), key=_KINDS_BY_RANK.index)


def _common_shape(op: Op, nodes: Sequence[ExprNode]) -> tuple[int, ...]:
    """The shape of an elementwise result. Scalars broadcast, and other shapes must agree."""
    shapes = {node.type.shape for node in nodes} - {()}
    matrices = sum(node.type.is_matrix for node in nodes)
    linear = op in _ADDITIVE or (op in _SCALING and matrices == 1)
    if len(shapes) > 1 or (matrices and not linear) or any(node.type.rows for node in nodes):
        types = " and ".join(f"a {node.type}" for node in nodes)
        advice = ". For a matrix product write a @ b" if matrices and op is Op.MULTIPLY else ""
        name = "where" if op is Op.SELECT else op
        raise formula_error(f"cannot apply {name} to {types}{advice}")
    return shapes.pop() if shapes else ()


def _literal_kind(operands: Sequence[Operand]) -> ScalarKind:
    """The kind that Python integers take: that of the other operands, or else float."""
    known = [as_node(each) for each in operands if isinstance(each, NodeRef | ExprNode | float)]
    return _common_kind(known) if known else "float"


def unify(operands: Sequence[Operand], literal_kind: ScalarKind | None = None) -> list[ExprNode]:
    """The operands converted to their widest scalar kind."""
    literal_kind = literal_kind or _literal_kind(operands)
    nodes = [as_node(each, literal_kind) for each in operands]
    kind = _common_kind(nodes)
    return [convert(node, kind) for node in nodes]


def _float_scalars(operands: Sequence[Operand]) -> tuple[ExprNode, ...] | None:
    """The operands' nodes if all are float scalars, which is common and needs no checks."""
    nodes = []
    for each in operands:
        if isinstance(each, NodeRef) and each.node.type == FLOAT:
            nodes.append(each.node)
        elif type(each) is float or type(each) is int:
            nodes.append(ExprNode(CONSTANT, FLOAT, (), (float(each),)))
        else:
            return None
    return tuple(nodes)


def apply(op: Op, *operands: Operand) -> ExprNode:
    """An elementwise operation. A scalar operand broadcasts to every component."""
    operation = OPERATIONS[op]
    if "float" in operation.kinds and (scalars := _float_scalars(operands)):
        return ExprNode(op, BOOL if operation.is_comparison else FLOAT, scalars)
    literals = "float" if operation.kinds == ("float",) else _literal_kind(operands)
    # A mask is a pattern of bits, and adding a negative number to a uint subtracts.
    if op in _BITWISE or (op in _ADDITIVE and literals == "uint"):
        operands = tuple(as_bits(each, literals) for each in operands)
    nodes = unify(operands, literals)
    if nodes[0].type.kind not in operation.kinds:
        if "float" not in operation.kinds:
            power = "For a power write x ** y. " if op is Op.XOR else ""
            raise formula_error(
                f"the operator '{op}' takes {' or '.join(operation.kinds)}, not {nodes[0].type}. "
                f"{power}Comparisons need parentheses: (a < b) & (c < d)"
            )
        nodes = [convert(node, "float") for node in nodes]
    kind: ScalarKind = "bool" if operation.is_comparison else nodes[0].type.kind
    return ExprNode(op, Type(kind, _common_shape(op, nodes)), tuple(nodes))


def select(condition: Operand, if_true: Operand, if_false: Operand) -> ExprNode:
    """`if_true` where `condition` holds, else `if_false`, for each component."""
    test = as_node(condition)
    if test.type.kind != "bool":
        raise formula_error(f"a condition must be a bool such as x > 0, not a {test.type}")
    choices = unify([if_true, if_false])
    type = Type(choices[0].type.kind, _common_shape(Op.SELECT, [test, *choices]))
    return ExprNode(Op.SELECT, type, (test, *(coerce(each, type, "a choice") for each in choices)))
