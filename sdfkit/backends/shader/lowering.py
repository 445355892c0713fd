"""Rewrites the operations that a shading language lacks in terms of those that it has."""

from functools import cache
from typing import cast

from ...lang import build
from ...lang.graph import ExprNode, Graph, Payload, Routine, variable
from ...lang.inputs import TextureInput
from ...lang.opcodes import CALL, PICK, SELECT, Op
from ...lang.types import FLOAT, Type, vector
from ...lang.value import Value, raw
from .dialects.dialect import Dialect
from .simplify import GraphSimplifier, Nodes
from .unguarded import without_guards

_JUST_BELOW_ONE = 1 - 2.0**-23


class DialectLowering(GraphSimplifier):
    """Simplifies a graph, and leaves only nodes that `dialect` writes as one expression."""

    def __init__(self, dialect: Dialect) -> None:
        super().__init__()
        self._dialect = dialect

    def node(self, op: Op, type: Type, args: Nodes, payload: Payload = None) -> ExprNode:
        dialect = self._dialect
        if isinstance(payload, Routine) and (short := without_guards(self, payload, type, args)):
            return short
        if op is SELECT and args[0].type.shape and type.kind not in dialect.selectable_kinds:
            return self.node(CALL, type, args, _select_components(type))
        if op is Op.XOR and type.kind == "bool":
            return self.make(Op.NOT_EQUAL, type, args)
        if op in (Op.AND, Op.OR) and type.kind == "bool" and type.shape:
            if not dialect.has_vector_logic:
                return self._by_parts(op, type, args, [[index] for index in range(type.size)])
        elif type.is_matrix and not dialect.has_matrix_arithmetic and _needs_columns(op, args):
            size = type.shape[0]
            columns = [list(range(column, type.size, size)) for column in range(size)]
            return self._by_parts(op, type, args, columns)
        elif op is PICK and args[0].type.is_matrix and type.is_vector:
            indices = cast("tuple[int, ...]", payload)
            if len({dialect.cell(args[0].type, index)[0] for index in indices}) > 1:
                cells = [self.pick(args[0], [index]) for index in indices]
                return self.node(Op.CONSTRUCT, type, cells)
        return super().node(op, type, args, payload)

    def _by_parts(self, op: Op, type: Type, args: Nodes, parts: list[list[int]]) -> ExprNode:
        """The operation on each part of its operands, with the results put together again."""
        results = [
            self.make(
                op,
                vector(len(indices), type.kind),
                [self.pick(arg, indices) if arg.type.shape else arg for arg in args],
            )
            for indices in parts
        ]
        return self.make(Op.CONSTRUCT, type, results)


class OrientedLowering(DialectLowering):
    """It also turns the screen and textures the dialect's way, so a graph takes it only once."""

    def node(self, op: Op, type: Type, args: Nodes, payload: Payload = None) -> ExprNode:
        if op is Op.DFDY and not self._dialect.y_is_up:
            return self.make(Op.NEGATE, type, [super().node(op, type, args)])
        if isinstance(payload, TextureInput):
            args = [self._texture_point(payload, args[0]), *args[1:]]
        return super().node(op, type, args, payload)

    def _texture_point(self, texture: TextureInput, uv: ExprNode) -> ExprNode:
        """The coordinates at which the language's sampler finds what ours does at `uv`."""
        if texture.wrap == "mirror" and not self._dialect.has_mirrored_wrap:
            uv = self.node(CALL, uv.type, [uv], _mirrored())
        if self._dialect.v_is_up:
            return uv
        # Between two texels "nearest" takes the later one, which the flip would make the lower one.
        top = self.constant(FLOAT, [_JUST_BELOW_ONE if texture.filter == "nearest" else 1.0])
        v = self.make(Op.SUBTRACT, FLOAT, [top, self.pick(uv, [1])])
        return self.make(Op.CONSTRUCT, uv.type, [self.pick(uv, [0]), v])


def _needs_columns(op: Op, args: Nodes) -> bool:
    if op in (Op.ADD, Op.SUBTRACT):
        return args[0].type != args[1].type
    return op in (Op.NEGATE, Op.DIVIDE, SELECT)


@cache
def _mirrored() -> Routine:
    uv = Value(variable(vector(2), "uv"))
    graph = Graph([uv.node], [abs(uv - 2 * raw(Op.ROUND, uv / 2)).node])
    return Routine("mirrored", "Folds coordinates into 0 to 1.", graph, (), None, False)


@cache
def _select_components(type: Type) -> Routine:
    test = variable(type._replace(kind="bool"), "condition")
    arguments = [test, variable(type, "if_true"), variable(type, "if_false")]
    parts = [build.select(*each) for each in zip(*map(build.components, arguments), strict=True)]
    doc = "if_true where condition holds, else if_false, for each component."
    graph = Graph(arguments, [build.construct(type, parts)])
    return Routine("choose", doc, graph, (), None, False, (type,))
