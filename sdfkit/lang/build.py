"""Builds nodes from what users write, and checks their types."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .errors import formula_error
from .graph import ExprNode, Symbol
from .opcodes import CONSTANT, READ, VARIABLE, Op
from .operations import OPERATIONS
from .types import INT, SCALARS, Kind, Type, vector, wrap

_KINDS_BY_RANK: tuple[Kind, ...] = ("bool", "int", "uint", "float")

# The elementwise operations that matrices allow. Scaling takes a matrix and a scalar.
_ADDITIVE = frozenset({Op.ADD, Op.SUBTRACT, Op.NEGATE})
_SCALING = frozenset({Op.MULTIPLY, Op.DIVIDE})


def constant(type: Type, components: Sequence[Any]) -> ExprNode:
    return ExprNode(CONSTANT, type, payload=tuple(wrap(each, type.kind) for each in components))


def as_node(thing: Any, whole_kind: Kind = "float") -> ExprNode:
    """The node for a value, a number or a sequence. Python integers take `whole_kind`."""
    if isinstance(thing, Symbol):
        return thing.node
    if isinstance(thing, ExprNode):
        return thing
    if isinstance(thing, np.ndarray | np.generic):
        thing = thing.tolist()
    if isinstance(thing, int | float):
        is_whole = isinstance(thing, int) and whole_kind != "bool"
        kind: Kind = "bool" if isinstance(thing, bool) else whole_kind if is_whole else "float"
        return constant(SCALARS[kind], [thing])
    if not isinstance(thing, tuple | list):
        hint = ". For a colour write sk.rgb(...)" if isinstance(thing, str) else ""
        raise formula_error(f"expected a number or a vector, got {thing!r}{hint}")
    if not 2 <= len(thing) <= 4:
        raise formula_error(
            f"a vector in a formula has 2 to 4 components, not {len(thing)}. "
            "Pass an array as an argument, or index it as an sk.Table"
        )
    parts = [as_node(part, whole_kind) for part in thing]
    if all(part.type.shape == (len(parts),) for part in parts):
        return transpose(from_columns(parts))
    if any(part.type.shape for part in parts):
        raise formula_error(
            "a tuple in a formula holds scalars. To join vectors write sk.vec4(...)"
        )
    return construct(vector(len(parts), _common_kind(parts)), parts)


def convert(node: ExprNode, kind: Kind) -> ExprNode:
    if node.type.kind == kind:
        return node
    type = node.type._replace(kind=kind)
    return (
        constant(type, node.numbers) if node.op is CONSTANT else ExprNode(Op.CONVERT, type, (node,))
    )


def coerce(thing: Any, type: Type, what: str) -> ExprNode:
    """`thing` as a node of `type`. Kinds widen toward float, and a scalar fills a vector."""
    if type.rows and isinstance(thing, tuple | list):
        return ExprNode(Op.CONSTRUCT, type, tuple(coerce(row, type.row, what) for row in thing))
    node = as_node(thing, type.kind)
    if node.type == type:
        return node
    narrows = _KINDS_BY_RANK.index(node.type.kind) > _KINDS_BY_RANK.index(type.kind)
    fits = node.type.shape == type.shape or (type.is_vector and not node.type.shape)
    if narrows or not fits or node.type.rows or type.rows:
        advice = f". Convert it with sk.to_{type.kind}(...)" if fits and type.kind != "bool" else ""
        raise formula_error(f"{what} must be of type {type}, not {node.type}{advice}")
    return convert(node, type.kind) if node.type.shape == type.shape else construct(type, [node])


def construct(type: Type, parts: Sequence[Any]) -> ExprNode:
    """A vector from scalars and shorter vectors, or from one scalar for all components."""
    nodes = [convert(as_node(part, type.kind), type.kind) for part in parts]
    given = sum(node.type.size for node in nodes)
    if given not in (1, type.size) or any(node.type.is_matrix or node.type.rows for node in nodes):
        raise formula_error(f"a {type} takes 1 or {type.size} components, not {given}")
    if all(node.op is CONSTANT for node in nodes):
        components = [each for node in nodes for each in node.numbers]
        return constant(type, components * (type.size // given))
    return nodes[0] if nodes[0].type == type else ExprNode(Op.CONSTRUCT, type, tuple(nodes))


def from_columns(columns: Sequence[Any]) -> ExprNode:
    size = len(columns)
    nodes = tuple(coerce(column, vector(size), f"a column of a mat{size}") for column in columns)
    type = Type("float", (size, size))
    if all(node.op is CONSTANT for node in nodes):
        return constant(type, [node.numbers[row] for row in range(size) for node in nodes])
    return ExprNode(Op.CONSTRUCT, type, nodes)


def pick(node: ExprNode, indices: Sequence[int], shape: tuple[int, ...] | None = None) -> ExprNode:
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


def matmul(left: Any, right: Any) -> ExprNode:
    a, b = (convert(as_node(side), "float") for side in (left, right))
    shapes = a.type.shape + b.type.shape
    if len(shapes) < 3 or len(set(shapes)) > 1 or a.type.rows or b.type.rows:
        raise formula_error(f"cannot multiply a {a.type} by a {b.type} with @. For vectors, sk.dot")
    return ExprNode(Op.MATMUL, Type("float", shapes[2:]), (a, b))


def read(table: ExprNode, index: Any) -> ExprNode:
    """A row of a table. An index past either end gives the nearest row."""
    node = as_node(index, "int")
    node = coerce(convert(node, "int") if node.type.kind == "uint" else node, INT, "a table index")
    counts_rows = (
        node.op is VARIABLE and node.trip_count is not None and node.trip_count <= table.type.rows
    )
    if not counts_rows:
        node = apply(Op.MIN, apply(Op.MAX, node, 0), table.type.rows - 1)
    return ExprNode(READ, table.type.row, (table, node))


def _common_kind(nodes: Sequence[ExprNode]) -> Kind:
    return max((node.type.kind for node in nodes), key=_KINDS_BY_RANK.index)


def _common_shape(op: Op, nodes: Sequence[ExprNode]) -> tuple[int, ...]:
    shapes = {node.type.shape for node in nodes} - {()}
    matrices = sum(node.type.is_matrix for node in nodes)
    linear = op in _ADDITIVE or (op in _SCALING and matrices == 1)
    if len(shapes) > 1 or (matrices and not linear) or any(node.type.rows for node in nodes):
        types = " and ".join(f"a {node.type}" for node in nodes)
        advice = ". For a matrix product write a @ b" if matrices and op is Op.MULTIPLY else ""
        name = "where" if op is Op.SELECT else op
        raise formula_error(f"cannot apply {name} to {types}{advice}")
    return shapes.pop() if shapes else ()


def unify(operands: Sequence[Any]) -> list[ExprNode]:
    """The operands in one kind. Python integers follow the symbolic values among them."""
    known = [as_node(each) for each in operands if isinstance(each, Symbol | ExprNode)]
    nodes = [as_node(each, _common_kind(known) if known else "float") for each in operands]
    kind = _common_kind(nodes)
    return [convert(node, kind) for node in nodes]


def apply(op: Op, *operands: Any) -> ExprNode:
    """An elementwise operation. A scalar operand stands for every component."""
    operation = OPERATIONS[op]
    nodes = unify(operands)
    if nodes[0].type.kind not in operation.kinds:
        if "float" not in operation.kinds:
            raise formula_error(
                f"the operator '{op}' takes {' or '.join(operation.kinds)}, not {nodes[0].type}. "
                "Comparisons need parentheses: (a < b) & (c < d)"
            )
        nodes = [convert(node, "float") for node in nodes]
    kind: Kind = "bool" if operation.compares else nodes[0].type.kind
    return ExprNode(op, Type(kind, _common_shape(op, nodes)), tuple(nodes))


def select(condition: Any, if_true: Any, if_false: Any) -> ExprNode:
    test = as_node(condition)
    if test.type.kind != "bool":
        raise formula_error(f"a condition must be a bool such as x > 0, not a {test.type}")
    choices = unify([if_true, if_false])
    type = Type(choices[0].type.kind, _common_shape(Op.SELECT, [test, *choices]))
    return ExprNode(Op.SELECT, type, (test, *(coerce(each, type, "a choice") for each in choices)))
