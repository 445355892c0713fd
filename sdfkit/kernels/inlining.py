"""`inlined`: makes a formula callable in kernels, so that its math is not written a second time.

The scalar back end writes the formula's graph as Python source, which Numba then compiles as a
helper. Here vectors stay whole, as `Vec`s: split into scalars, they would take more instructions.
`in_lanes` does split them, since a `WideVec` is three registers anyway.
"""

from collections.abc import Callable, Sequence
from typing import Any

from ..backends.program import Program
from ..backends.scalar import GLOBALS, PythonWriter
from ..formula import Formula
from ..jit.vocabulary import cross, generated_helper, mat, select, sqrt, vec, where
from ..lang.graph import ExprNode, Graph
from ..lang.opcodes import Op
from ..lang.operations import OPERATIONS
from ..lang.types import FLOAT, Type, vector
from ..math import vectors

VEC3 = vector(3)
_MAT3 = Type("float", (3, 3))

# For these, the scalar back end writes branches: to choose, or to keep Python from raising.
_BRANCH_FREE = {
    Op.DIVIDE: "({0} / {1})",
    Op.SIN: "_math.sin({0})",
    Op.COS: "_math.cos({0})",
    Op.SELECT: "_select({0}, {1}, {2})",
    Op.MIN: "_select({0} < {1}, {0}, {1})",
    Op.MAX: "_select({0} > {1}, {0}, {1})",
}

_IN_LANES = {
    Op.DIVIDE: "{0} / {1}",
    Op.SQRT: "_sqrt({0})",
    Op.ABS: "abs({0})",
    Op.MIN: "min({0}, {1})",
    Op.MAX: "max({0}, {1})",
    Op.SELECT: "_where({0}, {1}, {2})",
}

_Names = dict[ExprNode, str]


def inlined(formula: Formula[..., Any], *types: Type) -> Callable[..., Any]:
    """A helper that computes the formula for arguments of these types, each FLOAT or VEC3.

    The formula may use scalars and 3D vectors, and has one result, which may also be a 3 x 3
    matrix. It is traced only when a kernel that calls it is compiled, and not when one is loaded.
    """

    def generate() -> Callable[..., Any]:
        return _KernelSourceWriter(Program(formula.evaluator.function.trace(types))).function()

    return generated_helper(formula.__name__, generate)


def in_lanes(formula: Formula[..., Any], *types: Type) -> Callable[..., Any]:
    """Like `inlined`, for `Wide`s and `WideVec`s, and for plain values that all lanes share.

    The formula has no loops or branches, and its results are scalars.
    """

    def generate() -> Callable[..., Any]:
        return _LaneSourceWriter(Program(formula.evaluator.function.trace(types))).function()

    return generated_helper(formula.__name__, generate)


def _defined(writer: PythonWriter, arguments: list[str], results: list[str]) -> Callable[..., Any]:
    name = writer.program.routine.name
    lines = f"def inlined({', '.join(arguments)}):", *writer.lines, f" return {', '.join(results)}"
    namespace: dict[str, Any] = {**GLOBALS, "__name__": __name__, "_vec": vec, "_mat": mat}
    namespace |= {"_cross": cross, "_select": select, "_sqrt": sqrt, "_where": where}
    exec(compile("\n".join(lines), f"<formula {name}>", "exec"), namespace)
    function: Callable[..., Any] = namespace["inlined"]
    function.__qualname__ = name  # which keeps the symbols of two formulas apart
    return function


class _LaneSourceWriter(PythonWriter):
    def function(self) -> Callable[..., Any]:
        graph, types = self.program.flat, self.program.operand_types
        arguments = [self.new_argument() for _ in types]
        scalars = [
            f"{name}[{k}]" if type.shape else name
            for name, type in zip(arguments, types, strict=True)
            for k in range(type.size)
        ]
        names = dict(zip(graph.arguments, scalars, strict=True))
        for node in graph.nodes:
            if node.op in _IN_LANES:
                names[node] = next(self.fresh)
                operands = (names[arg] for arg in node.args)
                self.lines.append(f" {names[node]} = {_IN_LANES[node.op].format(*operands)}")
            else:
                self.write([node], names, " ")
        return _defined(self, arguments, [names[result] for result in graph.results])


class _KernelSourceWriter(PythonWriter):
    """Adds what flattening would otherwise have removed: calls, vectors and matrices."""

    def function(self) -> Callable[..., Any]:
        routine = self.program.routine
        arguments = [self.new_argument() for _ in routine.graph.arguments]
        return _defined(self, arguments, self._inline(routine.graph, arguments, " "))

    def _inline(self, graph: Graph, arguments: Sequence[str], indent: str) -> list[str]:
        names = dict(zip(graph.arguments, arguments, strict=True))
        self.write(graph.nodes, names, indent)
        return [names[result] for result in graph.results]

    def write(self, nodes: Sequence[ExprNode], names: _Names, indent: str) -> None:
        results_of: dict[ExprNode, list[str]] = {}
        for node in nodes:
            args = [names.get(arg, "") for arg in node.args]
            if node.op is Op.ITEM:
                names[node] = results_of[node.args[0]][node.index]
            elif node.op is Op.LOOP:
                results_of[node] = self.loop(node, args, indent)
            elif node.op is Op.CALL and not _is_cross(node):
                results_of[node] = self._inline(node.routine.graph, args, indent)
                names[node] = results_of[node][0]
            else:
                expression, names[node] = self._value(node, args, indent), next(self.fresh)
                self.lines.append(f"{indent}{names[node]} = {expression}")

    def _value(self, node: ExprNode, args: list[str], indent: str) -> str:
        if node.op is Op.CONSTRUCT and node.type == _MAT3:
            return f"_mat({', '.join(args)})"
        if any(each.type.shape and each.type != VEC3 for each in (node, *node.args)):
            raise self._refusal("vectors other than a vec3, or operations on matrices")
        parts = [
            [f"{name}[{k}]" for k in range(3)] if arg.type.shape else [name] * 3
            for arg, name in zip(node.args, args, strict=True)
        ]
        match node.op:
            case Op.CALL:
                return f"_cross({', '.join(args)})"
            case Op.CONSTANT:
                constants = (ExprNode(node.op, node.type.scalar, (), (n,)) for n in node.numbers)
                components = [self._as_scalar(each, [], indent) for each in constants]
            case Op.PICK:
                components = [parts[0][index] for index in node.indices]
            case Op.CONSTRUCT:
                components = parts[0] if len(args) == 1 else args
            case op if op not in OPERATIONS and op is not Op.CONVERT:
                raise self._refusal(f"the operation {op}")
            case _ if not node.type.shape or _vec_has_operator(node):
                return self._as_scalar(node, args, indent)
            case _:
                components = [
                    self._as_scalar(node, each, indent) for each in zip(*parts, strict=True)
                ]
        return f"_vec({', '.join(components)})" if node.type.shape else components[0]

    def _as_scalar(self, node: ExprNode, args: Sequence[str], indent: str) -> str:
        """Writes the node as the scalar back end would, and gives the source of its value."""
        if node.op in _BRANCH_FREE and node.type.kind == "float":
            return _BRANCH_FREE[node.op].format(*args)
        names = dict(zip(node.args, args, strict=True))
        super().write([node], names, indent)
        return names[node]

    def _refusal(self, what: str) -> TypeError:
        return TypeError(
            f"{self.program.routine.name} cannot be inlined in a kernel: it uses {what}"
        )


def _is_cross(call: ExprNode) -> bool:
    """`Vec` has an instruction for it. The formula works component by component, and is slower."""
    return call.routine is vectors.cross.evaluator.function.trace((VEC3, VEC3))


def _vec_has_operator(node: ExprNode) -> bool:
    """Whether the Python that the scalar back end writes for this node also works on `Vec`s."""
    types = tuple(arg.type for arg in node.args)
    match node.op:
        case Op.MULTIPLY | Op.NEGATE:
            return True
        case Op.ADD | Op.SUBTRACT | Op.SELECT:
            return types[-2:] == (VEC3, VEC3)
    return node.op is Op.DIVIDE and types == (VEC3, FLOAT)
