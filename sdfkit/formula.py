"""`@function`: one callable that takes numbers, arrays or symbolic values."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial, reduce, update_wrapper
from inspect import Parameter, Signature
from typing import Any, NamedTuple, ParamSpec, Protocol, TypeVar, cast, overload

import numpy as np

from .backends.arguments import group_channels, read_argument, working_precision
from .backends.program import Array, Program
from .backends.runner import Backend, Runner
from .backends.single.dispatcher import dispatcher_of
from .backends.single.route import (
    MOST_NUMBERS,
    ArgumentRule,
    CallingForm,
    Route,
    Router,
    Shapes,
    for_shapes,
)
from .lang.errors import formula_error
from .lang.function import REQUIRED, FormulaTracer
from .lang.graph import Routine
from .lang.hints import FLOATS, MATRIX, VECTOR
from .lang.inputs import Input, Params, check_settings, params_by_name
from .lang.scope import is_tracing
from .lang.types import Type, vector
from .lang.value import is_symbolic
from .support.memo import Memoizing
from .support.pyglm import as_array

P = ParamSpec("P")
R_co = TypeVar("R_co", covariant=True)
R = TypeVar("R")


class Formula(Protocol[P, R_co]):
    """What `@function` returns."""

    __name__: str
    evaluator: "Evaluator"

    @overload
    def __call__(self, *args: P.args, **keywords: P.kwargs) -> R_co: ...

    @overload
    def __call__(
        self,
        *args: Any,
        backend: Backend | None = None,
        params: Params | None = None,
        time: float | None = None,
        **keywords: Any,
    ) -> R_co: ...


def function(body: Callable[P, R]) -> Formula[P, R]:
    """Makes a formula of a Python function that is written in shader style.

    Called on numbers or arrays, the formula computes its result, and also takes `backend=`,
    `params=` and `time=`. Called on symbolic values, it becomes part of the calling formula.
    """
    formula = define(body)
    formula.evaluator.keeps_nan = True
    return formula


def strict(formula: Formula[P, R]) -> Formula[P, R]:
    """Marks a new distance or query, so that a NaN in any argument gives NaN and no hit."""
    formula.evaluator.function.is_strict = formula.evaluator.keeps_nan = True
    return formula


def define(
    body: Callable[P, R],
    *,
    name: str = "",
    dim: int = 0,
    builtin: bool = False,
    inline: bool = False,
    folds: bool = False,
    also_accepts: Callable[[], Iterable[Input]] = tuple,
) -> Formula[P, R]:
    """Like `function`, with the library's own options, which `FormulaTracer` describes.

    `also_accepts` gives further Params that callers may set, although the formula does not read
    them. A formula of two arguments that `folds` takes any more, from left to right.
    """
    evaluator = Evaluator(
        FormulaTracer(body, name=name, dim=dim, builtin=builtin, inline=inline), also_accepts
    )

    def general(*args: Any, **keywords: Any) -> Any:
        if folds and len(args) > 2:
            return reduce(lambda *pair: evaluator.call(pair, dict(keywords)), args)
        return evaluator.call(args, keywords)

    if folds:
        vars(general)["__signature__"] = _with_more(evaluator.function.signature)
    vars(general).update(evaluator=evaluator, router=evaluator.router)
    return cast("Formula[P, R]", update_wrapper(dispatcher_of(general), body, updated=()))


def _with_more(signature: Signature) -> Signature:
    first, second = signature.parameters.values()
    more = Parameter("more", Parameter.VAR_POSITIONAL, annotation=second.annotation)
    return signature.replace(parameters=[first, second, more])


def as_formula(thing: Callable[..., Any]) -> Formula[..., Any]:
    """A formula as it is, or a plain Python function made into one."""
    return cast("Formula[..., Any]", thing) if hasattr(thing, "evaluator") else function(thing)


class Specialization:
    """A formula for one set of argument types."""

    def __init__(self, evaluator: "Evaluator", routine: Routine) -> None:
        self.evaluator = evaluator
        if routine.graph.reads_pixel and evaluator.is_pixel_formula(routine):
            from .lang.pixels import as_pixel_formula, without_mipmaps  # few formulas need it

            routine = as_pixel_formula(without_mipmaps(routine))
        program = Program(routine, keeps_nan=evaluator.keeps_nan)
        self.runner = Runner(program, evaluator.stacked_shape if routine.record else None)

    @cached_property
    def params(self) -> Mapping[str, Input]:
        return params_by_name([*self.runner.program.inputs, *self.evaluator.also_accepts()])

    def route(self, shapes: Shapes) -> Route | None:
        """The route for single values of these shapes, or None if they make a batch."""
        runner = for_shapes(self.runner, shapes) if self.runner.stacked_shape is None else None
        rules = [ArgumentRule(each.hint.minimum) for each in self.evaluator.function.parameters]
        return Route(runner, rules) if runner else None


class PreparedCall(NamedTuple):
    """A call whose arguments have been checked."""

    specialization: Specialization
    arrays: list[Array]
    precision: np.dtype[Any]


def _option_names(function: FormulaTracer) -> list[str]:
    """The keywords that control evaluation, less any that the formula has as parameters."""
    own = function.signature.parameters
    return [name for name in ("backend", "params", "time") if name not in own]


def _calling_form(function: FormulaTracer) -> CallingForm:
    own = function.signature.parameters.values()
    return CallingForm(
        sum(each.kind is not each.KEYWORD_ONLY for each in own),
        ["" if each.kind is each.POSITIONAL_ONLY else sys.intern(each.name) for each in own],
        {index: each.default for index, each in enumerate(own) if each.default is not REQUIRED},
        _option_names(function),
    )


class Evaluator(Memoizing):
    """Dispatches the calls of one formula.

    A symbolic call extends the caller's trace, and any other runs the specialization for its types.
    """

    keeps_nan = False  # see `Program`
    stacked_shape: tuple[int, ...] | None = None  # see `Runner`

    def __init__(
        self, function: FormulaTracer, also_accepts: Callable[[], Iterable[Input]]
    ) -> None:
        self.function, self.also_accepts = function, also_accepts
        self.router = Router(partial(_calling_form, function))
        self._specializations: dict[tuple[Type, ...], Specialization] = {}

    @cached_property
    def _options(self) -> list[str]:
        return _option_names(self.function)

    def is_pixel_formula(self, routine: Routine) -> bool:
        """Whether its first argument is a 2D point, and not that of a shape or a pair of floats."""
        function, arguments = self.function, routine.graph.arguments
        if not arguments or function.dim or function.parameters[0].hint.family is FLOATS:
            return False
        return arguments[0].type == vector(2)

    def call(self, args: Sequence[Any], keywords: dict[str, Any]) -> Any:
        options = {name: keywords.pop(name) for name in self._options if name in keywords}
        if is_tracing() or any(map(is_symbolic, (*args, *keywords.values()))):
            if options.get("params") or options.get("time") is not None:
                raise formula_error(
                    "inside a formula, give params= and time= to the outermost call"
                )
            return self.function(*args, **keywords)
        return self.evaluate(self.function.bind(args, keywords), **options)

    def evaluate(
        self,
        arguments: Sequence[Any],
        backend: Backend | None = None,
        params: Params | None = None,
        time: float | None = None,
    ) -> Any:
        """Computes the formula on numbers or arrays, given one argument for each parameter."""
        specialization, arrays, precision = self.prepare(arguments)
        has_settings = specialization.runner.program.inputs or params
        settings = check_settings(specialization.params, params, time) if has_settings else {}
        if backend is None and not settings and all(a.size <= MOST_NUMBERS for a in arrays):
            # A route is for the shapes that the caller gave, which `prepare` may have changed.
            given = list(map(as_array, arguments))
            shapes = tuple([array.shape for array in given])
            if route := self.router.route(shapes, partial(specialization.route, shapes)):
                return self.router.run(route, given, precision)
        return specialization.runner.run(arrays, precision, backend, settings)

    def prepare(self, arguments: Sequence[Any]) -> PreparedCall:
        """Checks one argument for each parameter, and finds the specialization for their types."""
        parameters, owner = self.function.parameters, self.function.name
        arrays, types = [], []
        for parameter, argument in zip(parameters, arguments, strict=True):
            array, type = read_argument(owner, parameter.name, parameter.hint, argument)
            arrays.append(array)
            types.append(type)
        group_channels(parameters, arrays, types)
        precision = working_precision(parameters, arguments, arrays, types)
        return PreparedCall(self._specialize(tuple(types)), arrays, precision)

    def _specialize(self, types: tuple[Type, ...]) -> Specialization:
        if types not in self._specializations:
            function = self.function
            vectors = {
                parameter.name: type.shape[0]
                for parameter, type in zip(function.parameters, types, strict=True)
                if parameter.hint.family in (VECTOR, MATRIX)
            }
            if len(set(vectors.values())) > 1:
                sizes = ", ".join(f"{name} has {size}" for name, size in vectors.items())
                raise ValueError(
                    f"{function.name}: its arguments need the same dimension, but {sizes}"
                )
            self._specializations[types] = Specialization(self, function.trace_exactly(types))
        return self._specializations[types]
