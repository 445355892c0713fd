"""`@function`: one callable that takes numbers, arrays or symbolic values."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, update_wrapper
from typing import Any, ParamSpec, Protocol, TypeVar, cast, overload

from .backends import scalar
from .backends.arguments import group_channels, read_argument, working_precision
from .backends.program import Program
from .backends.runner import Backend, Runner
from .lang.errors import formula_error
from .lang.function import FormulaTracer
from .lang.graph import Routine
from .lang.hints import MATRIX, VECTOR
from .lang.inputs import Input, Params, Settings, check_settings, params_by_name
from .lang.scope import is_tracing, scopes
from .lang.types import Type
from .lang.value import is_symbolic
from .support.memo import Memoizing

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
    return define(body)


def define(
    body: Callable[P, R],
    *,
    name: str = "",
    dim: int = 0,
    builtin: bool = False,
    inline: bool = False,
    also_accepts: Callable[[], Iterable[Input]] = tuple,
) -> Formula[P, R]:
    """Like `function`, with the library's own options, which `FormulaTracer` describes.

    `also_accepts` gives further Params that callers may set, although the formula does not read
    them.
    """
    evaluator = Evaluator(
        FormulaTracer(body, name=name, dim=dim, builtin=builtin, inline=inline), also_accepts
    )

    # This is a closure because an object's `__call__` would cost more than a small formula does.
    def formula(*args: Any, **keywords: Any) -> Any:
        fast_path = evaluator.fast_path
        if fast_path and not scopes:
            result = fast_path(*args, **keywords) if keywords else fast_path(*args)
            if result is not None:
                return result
        return evaluator.call(args, keywords)

    update_wrapper(formula, body, updated=())
    made = cast("Formula[P, R]", formula)
    made.evaluator = evaluator
    return made


def as_formula(thing: Callable[..., Any]) -> Formula[..., Any]:
    """A formula as it is, or a plain Python function made into one."""
    return cast("Formula[..., Any]", thing) if hasattr(thing, "evaluator") else function(thing)


class _Specialization:
    """A formula for one set of argument types."""

    def __init__(self, evaluator: "Evaluator", routine: Routine) -> None:
        self.evaluator = evaluator
        self.runner = Runner(Program(routine))

    @cached_property
    def params(self) -> Mapping[str, Input]:
        return params_by_name([*self.runner.program.inputs, *self.evaluator.also_accepts()])

    @cached_property
    def fast_path(self) -> Callable[..., Any] | None:
        if not self.runner.suits_scalars:
            return None
        return scalar.compile_call(self.runner.program, self.evaluator.function.parameters)


class Evaluator(Memoizing):
    """Dispatches the calls of one formula.

    A symbolic call extends the caller's trace, and any other runs the specialization for its types.
    """

    def __init__(
        self, function: FormulaTracer, also_accepts: Callable[[], Iterable[Input]]
    ) -> None:
        self.function, self.also_accepts = function, also_accepts
        # The fast path for the types of the last call on plain numbers.
        self.fast_path: Callable[..., Any] | None = None
        self._specializations: dict[tuple[Type, ...], _Specialization] = {}

    @cached_property
    def _options(self) -> list[str]:
        """The keywords that control evaluation, less any that the formula has as parameters."""
        own = self.function.signature.parameters
        return [name for name in ("backend", "params", "time") if name not in own]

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
        *,
        settings: Settings | None = None,
    ) -> Any:
        """Computes the formula on numbers or arrays, given one argument for each parameter.

        `settings` that the caller has checked take the place of `params` and `time`.
        """
        parameters, owner = self.function.parameters, self.function.name
        arrays, types = [], []
        for parameter, argument in zip(parameters, arguments, strict=True):
            array, type = read_argument(owner, parameter.name, parameter.hint, argument)
            arrays.append(array)
            types.append(type)
        group_channels(parameters, arrays, types)
        is_repeat = tuple(types) in self._specializations
        specialization = self._specialize(tuple(types))
        if settings is None:
            has_settings = specialization.runner.program.inputs or params
            settings = check_settings(specialization.params, params, time) if has_settings else {}
        precision = working_precision(parameters, arguments, arrays, types)
        is_single = all(a.ndim == len(t.shape) for a, t in zip(arrays, types, strict=False))
        if is_single and is_repeat:
            self.fast_path = specialization.fast_path
        return specialization.runner.run(arrays, precision, backend, settings)

    def _specialize(self, types: tuple[Type, ...]) -> _Specialization:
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
            self._specializations[types] = _Specialization(self, function.trace_exactly(types))
        return self._specializations[types]
