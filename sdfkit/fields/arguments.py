"""The arguments of a tree's nodes, which are numbers or expressions in Params."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np

from ..backends.arguments import read_argument
from ..backends.program import Program
from ..backends.runner import Runner
from ..lang import build
from ..lang.function import FormulaTracer
from ..lang.graph import Graph, NodeRef, Routine
from ..lang.hints import Family, Hint, Vec
from ..lang.inputs import DerivedInput, Input, Param, Settings, Table, params_by_name
from ..lang.opcodes import Op
from ..lang.pixels import without_pixel
from ..lang.scope import run_body, untraced
from ..lang.substitution import Substitution, as_routine
from ..lang.types import DOUBLE, Type, vector
from ..lang.value import Value, as_value, is_symbolic

PointFormula: TypeAlias = Callable[[Vec], Any]  # a user's function of one symbolic point


def checked(owner: str, name: str, hint: Any, given: Any) -> Any:
    """Checks the argument `name` of the function `owner` against a type hint.

    It returns a symbolic value if the argument depends on a Param, and otherwise a finite array
    that shares no memory with the caller's.
    """
    assert isinstance(hint, Hint)
    type = hint.type
    if hint.family is Family.ROWS and isinstance(given, list | tuple | Value):
        type = type._replace(rows=len(given), is_computed=not isinstance(given, Table))
    if is_symbolic(given) or (type.rows and any(map(is_symbolic, given))):
        node = build.coerce(given, type, f"{owner}: {name}")
        if node.op is not Op.CONSTANT:
            return given if isinstance(given, Param) and given.node is node else Value(node)
        given = np.reshape(node.numbers, type.shape)
    array, type = read_argument(owner, name, hint, given)
    if array.shape != type.shape and not type.rows:
        wanted = f"one vector of {type.size}" if type.shape else "one number"
        raise ValueError(f"{owner}: {name} must be {wanted}, got shape {array.shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"{owner}: {name} must be finite, got {array.tolist()}")
    return np.array(array, type.dtype(DOUBLE))


def precomputed(
    name: str,
    compute: Callable[[Settings], Any],
    params: Collection[Input],
    written: Callable[[], Any] | str,
) -> Any:
    """An argument that Python computes: once, and again whenever one of these Params changes.

    `DerivedInput` explains `written`.
    """
    with untraced():
        first = compute({})
    if not params:
        return first
    return DerivedInput(name, Type("float", first.shape), compute, params, written).read()


def default_of(argument: Any) -> Any:
    """An argument's number or array, with every Param at its default.

    One that depends on a formula's own arguments has no such value, and is NaN.
    """
    if is_fixed(argument):
        return argument
    if argument.node.varies:
        return np.full(argument.type.shape, np.nan)
    return Expressions([argument]).compute({})[argument.node]


def values_of(expressions: Iterable[Any], settings: Settings) -> list[Any]:
    """The number or array for each of these expressions in Params."""
    values = [*map(as_value, expressions)]
    numbers = Expressions(values).compute(settings)
    return [numbers[each.node] for each in values]


def substituted(substitute: Substitution, expression: Value) -> Value:
    """An expression in Params, with some of its inputs replaced."""
    return Value(substitute(as_routine(expression)).graph.results[0])


def trace_point_formula(
    owner: str, formula: PointFormula, dim: int, *, is_paint: bool = False
) -> tuple[Routine, list[Value]]:
    """Traces a user's function of a point. It gives a picklable graph, and the Params in it.

    Only paint may read the pixel: a solid is the same from wherever it is seen.
    """
    if not callable(formula):
        raise TypeError(f"{owner} takes a function of a point, got {formula!r}")
    function = FormulaTracer(
        lambda p: as_value(run_body(formula, [p], {})), name=f"{owner}_formula"
    )
    routine = function.trace((vector(dim),))
    if not is_paint:
        routine = without_pixel(routine, f"the formula of a shape's {owner}")
    params = params_by_name(routine.graph.inputs).values()
    return routine, [each.read() for each in params]


def is_fixed(argument: object) -> bool:
    """Whether an argument is a plain array, and so depends on no Param."""
    return not isinstance(argument, NodeRef)


def type_of(argument: Any, is_table: bool = False) -> Type:
    if not is_fixed(argument):
        return argument.type
    shape = argument.shape[is_table:]
    return Type(
        "int" if argument.dtype.kind == "i" else "float", shape, len(argument) if is_table else 0
    )


def symbolic(argument: Any, *, is_table: bool = False) -> Value:
    """An argument as a value of the formula language."""
    if not is_fixed(argument):
        return Value(argument.node)
    if is_table:
        return Table(argument)
    return Value(build.constant(type_of(argument), argument.ravel().tolist()))


def describe(argument: object) -> str:
    """An argument as it appears in a shape's repr."""
    if not isinstance(argument, np.ndarray | float):
        return "..." if argument is ... else repr(argument)
    argument = np.asarray(argument)
    if argument.size > 16:
        return f"<{len(argument)} rows>"
    return f"({', '.join(map(describe, argument))})" if argument.ndim else f"{argument:.6g}"


class Expressions:
    """The symbolic arguments of a tree, computed together."""

    def __init__(self, arguments: Iterable[Any]) -> None:
        self._nodes = list(dict.fromkeys(each.node for each in arguments if not is_fixed(each)))
        results = [row for node in self._nodes for row in (node.args if node.type.rows else [node])]
        self._graph = Graph([], results)
        free = tuple(node for node in self._graph.nodes if node.op is Op.VARIABLE)
        self._routine = Routine("this shape", "", self._graph, free, tuple, False)
        self._runner: Runner | None = None

    @property
    def inputs(self) -> Sequence[Input]:
        return self._graph.inputs

    def compute(self, settings: Settings) -> dict[Any, Any]:
        """The number or array for each symbolic argument, keyed by its expression node."""
        if not self._nodes:
            return {}
        self._runner = self._runner or Runner(Program(self._routine))
        values = iter(self._runner.run([], DOUBLE, None, settings))
        return {
            node: np.array([next(values) for _ in node.args] if node.type.rows else next(values))
            for node in self._nodes
        }
