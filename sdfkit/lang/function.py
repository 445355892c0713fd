"""Traces a Python function into graphs, one for each set of argument types."""

import inspect
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, get_args, get_origin

import numpy as np

from ..support.pyglm import as_array
from . import build
from .dead_state import without_dead_state
from .errors import formula_error
from .graph import ExprNode, Graph, NodeRef, Routine, next_serial, reachable, variable
from .hints import FACTOR, FIXED, FLOATS, MATRIX, ROWS, UNANNOTATED, VECTOR, Family, Hint, as_hint
from .inputs import Table
from .opcodes import CALL, ITEM
from .scope import run_body
from .types import FLOAT, Type, vector
from .value import Value, is_symbolic

REQUIRED = inspect.Parameter.empty


class Parameter(NamedTuple):
    """One parameter of a formula."""

    name: str
    hint: Hint
    default: Any  # REQUIRED if there is none
    is_keyword: bool  # keyword-only


class FormulaTracer:
    """A formula's Python body, and its traces. The body runs once for each set of types.

    `dim` fixes the size of its `Vec` parameters. `builtin` says that GLSL has a function of the
    same name and meaning. With `inline` a call makes no CALL node: the body runs in the caller's
    trace, on the arguments as they were given.
    """

    def __init__(
        self,
        body: Callable[..., Any],
        *,
        name: str = "",
        dim: int = 0,
        builtin: bool = False,
        inline: bool = False,
    ) -> None:
        self.body, self.dim, self.builtin, self.inline = body, dim, builtin, inline
        self.name = name or getattr(body, "__name__", "<lambda>").replace("<lambda>", "formula")
        self.advice = ""  # for a call whose arguments do not fit the parameters
        self.is_strict = False  # this and the next are fields of `Routine`
        self.derivable: Callable[[int], Routine] | None = None
        self._routines: dict[tuple[Type, ...], Routine] = {}

    def __getstate__(self) -> dict[str, Any]:
        from ..support.source_text import MainSources, functions_behind

        return {**vars(self), "_sources": MainSources(functions_behind(self.body))}

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.body, eval_str=True)

    @cached_property
    def parameters(self) -> list[Parameter]:
        found = self.signature.parameters.values()
        if any(each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD) for each in found):
            raise formula_error(f"{self.name} takes * or ** arguments; a formula names each one")
        return [
            Parameter(
                each.name, self._hint(each.annotation), each.default, each.kind is each.KEYWORD_ONLY
            )
            for each in found
        ]

    def _hint(self, annotation: object) -> Hint:
        hint = as_hint(annotation)
        return (
            Hint(f"Vec{self.dim}", vector(self.dim)) if self.dim and hint.family is VECTOR else hint
        )

    def bind(self, args: Sequence[Any], keywords: dict[str, Any]) -> Sequence[Any]:
        """One argument for each parameter, in order, with the defaults filled in."""
        parameters = self.parameters
        if (
            not keywords
            and len(args) == len(parameters)
            and not (args and parameters[-1].is_keyword)
        ):
            return args
        try:
            given = self.signature.bind(*args, **keywords).arguments
        except TypeError as error:
            raise TypeError(f"{self.name}(): {error}{self.advice and '. '}{self.advice}") from None
        return [given.get(each.name, each.default) for each in parameters]

    def resolve(self, given: Sequence[Type]) -> tuple[Type, ...]:
        """The types to trace with, for arguments of the `given` types."""
        pairs = list(zip(self.parameters, given, strict=True))

        def widest(*families: Family) -> Type:
            types = [type for each, type in pairs if each.hint.family in families]
            return Type("float", max(type.shape for type in types))

        def resolved(parameter: Parameter, type: Type) -> Type:
            family = parameter.hint.family
            if family is FIXED:
                return parameter.hint.type
            if family is FLOATS:
                return widest(FLOATS, FACTOR)
            if family is FACTOR:
                return widest(FACTOR)
            if family is ROWS:
                return parameter.hint.type._replace(rows=type.rows, is_computed=type.is_computed)
            chosen = widest(VECTOR) if family is VECTOR else type
            if (family is VECTOR and not chosen.is_vector) or (
                family is MATRIX and not chosen.is_matrix
            ):
                raise formula_error(
                    f"{self.name}: {parameter.name} must be a {family}, not a {type}"
                )
            return chosen

        return tuple(resolved(*pair) for pair in pairs)

    def trace(self, types: tuple[Type, ...]) -> Routine:
        """The routine for `types`, which must be a result of `resolve`."""
        if types not in self._routines:
            self._routines[types] = self._trace(types)
        return self._routines[types]

    def trace_exactly(self, types: tuple[Type, ...]) -> Routine:
        """A routine whose arguments have exactly these types.

        Where `resolve` would widen one, as from a float to a vector, a wrapper converts it.
        """
        if self.resolve(types) == types:
            return self.trace(types)
        variables = [variable(t, p.name) for p, t in zip(self.parameters, types, strict=True)]
        record, results = self._results(self.call([Value(node) for node in variables]))
        return Routine(self.name, "", Graph(variables, results), (), record, False)

    def _trace(self, types: tuple[Type, ...]) -> Routine:
        start = next_serial()
        variables = [variable(t, p.name) for p, t in zip(self.parameters, types, strict=True)]
        returned = run_body(self.body, *self.as_python_call([Value(node) for node in variables]))
        record, results = self._results(returned)

        # A formula that is defined inside another may use the outer one's symbolic values. Such
        # free variables become extra arguments, which is closure conversion.
        def captured(node: ExprNode) -> bool:
            return node.serial < start and node.varies

        captures = tuple(filter(captured, reachable(results, captured)))
        graph = without_dead_state(Graph([*variables, *captures], results))
        doc = inspect.cleandoc(self.body.__doc__ or "")
        given = {each.hint.family: t for each, t in zip(self.parameters, types, strict=True)}
        families = (FLOATS, VECTOR if VECTOR in given else MATRIX, FACTOR, ROWS)
        generic = [given[each] for each in families if given.get(each, FLOAT) != FLOAT]
        return Routine(
            self.name,
            doc,
            graph,
            captures,
            record,
            self.builtin,
            tuple(generic),
            self.is_strict,
            self.derivable,
        )

    def as_python_call(self, arguments: Sequence[Any]) -> tuple[list[Any], dict[str, Any]]:
        """One value for each parameter, split into positional and keyword arguments."""
        pairs = list(zip(self.parameters, arguments, strict=True))
        keywords = {each.name: value for each, value in pairs if each.is_keyword}
        return [value for each, value in pairs if not each.is_keyword], keywords

    def _results(self, returned: Any) -> tuple[type | None, list[ExprNode]]:
        """The tuple class that the body returned, if any, and each result as a node."""
        annotation = self.signature.return_annotation
        record: Any = None
        parts, annotations = [returned], [annotation]
        if returned is None:
            raise formula_error(f"{self.name} returns nothing")
        if hasattr(type(returned), "_fields"):
            record, parts = type(returned), returned
            declared = inspect.get_annotations(record, eval_str=True)
            annotations = [declared.get(field) for field in record._fields]
        elif isinstance(returned, tuple) and as_hint(annotation) is UNANNOTATED:
            record, parts = tuple, list(returned)
            declares = get_origin(annotation) is tuple and len(get_args(annotation)) == len(parts)
            annotations = list(get_args(annotation)) if declares else [None] * len(parts)
        return record, [
            build.coerce(part, hint.type, f"the result of {self.name}")
            if hint.family is FIXED
            else build.as_node(part)
            for part, hint in zip(parts, map(as_hint, annotations), strict=True)
        ]

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        """Calls the formula on symbolic values, inside another trace."""
        return self.call(self.bind(args, keywords))

    def call(self, arguments: Sequence[Any]) -> Any:
        """Like `__call__`, for arguments that are already bound: one for each parameter."""
        if self.inline:
            positional, named = self.as_python_call(arguments)
            return self.body(*positional, **named)
        pairs = list(zip(self.parameters, arguments, strict=True))
        operands = [_operand(parameter.hint, argument) for parameter, argument in pairs]
        types = self.resolve(
            [Type("float", (), len(o), True) if isinstance(o, list) else o.type for o in operands]
        )
        nodes = [
            build.coerce(operand, type, f"{self.name}: {parameter.name}")
            for parameter, operand, type in zip(self.parameters, operands, types, strict=True)
        ]
        return call(self.trace(types), nodes)


def _operand(hint: Hint, argument: Any) -> ExprNode | list[Any]:
    """The node for an argument, or the rows of a table that holds symbolic values."""
    if hint.family is not ROWS or isinstance(argument, NodeRef):
        return build.as_node(argument, hint.type.kind)
    if not isinstance(argument, np.ndarray) and any(map(is_symbolic, argument)):
        return list(argument)
    return Table(as_array(argument).astype(float)).node


def call(routine: Routine, nodes: Sequence[ExprNode]) -> Any:
    """Adds a CALL node for `routine`, and returns its results as symbolic values."""
    results = routine.graph.results
    node = ExprNode(CALL, results[0].type, (*nodes, *routine.captures), routine)
    if routine.record is None:
        return Value(node)
    return routine.pack([Value(ExprNode(ITEM, r.type, (node,), i)) for i, r in enumerate(results)])
