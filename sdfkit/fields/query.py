"""`Query`: calls one of a field's formulas on numbers, by the route that suits the call."""

from collections.abc import Callable, Hashable
from time import perf_counter
from typing import TYPE_CHECKING, Any, TypeVar

from ..backends.batch import leading_shape
from ..backends.runner import Backend
from ..formula import Evaluator, Formula, Specialization
from ..lang.inputs import Params
from ..lang.scope import is_tracing, scopes
from ..lang.types import DOUBLE
from ..lang.value import is_symbolic

if TYPE_CHECKING:
    from .field import Field

Make = Callable[..., Formula[..., Any]]
M = TypeVar("M", bound=Make)

_CALLS_TO_REPAY_BINDING = 3  # on one value, through the general route
_CHARGE_SECONDS = 1e-3  # the time of short calls is reported in sums of this much

_short: set[Make] = set()


def short(make: M) -> M:
    """Marks a formula that samples its field once, and computes no gradient.

    It is about as quick to trace as a small tree's procedure, so it is traced around such a tree.
    """
    _short.add(make)
    return make


class Query:
    """Native calls run the formula of the field's stand-in, and all others the field's own."""

    def __init__(self, field: "Field", make: Make, options: tuple[Hashable, ...]) -> None:
        self._field, self._make, self._options = field, make, options
        self._is_linked = field.root.is_large or make not in _short
        self._single_calls = 0
        # Takes plain single values, and gives None for anything else.
        self._short_call: Callable[..., Any] | None = None if self._is_linked else self._own

    @property
    def _own(self) -> Formula[..., Any]:
        return self._field.derived(self._make, *self._options)

    def __call__(
        self,
        *arguments: Any,
        backend: Backend | None = None,
        params: Params | None = None,
        time: float | None = None,
    ) -> Any:
        is_plain = backend is None and params is None and time is None
        if is_plain and self._short_call and not scopes:
            result = self._short_call(*arguments)
            if result is not None:
                return result
        field, is_native = self._field, self._is_linked and backend in (None, "native")
        if not is_native or is_tracing() or any(map(is_symbolic, arguments)):
            return self._own(*arguments, backend=backend, params=params, time=time)
        evaluator = field.stand_in.derived(self._make, *self._options).evaluator
        specialization, arrays, precision = evaluator.prepare(
            evaluator.function.bind(arguments, {})
        )
        settings = field.linked(field.settings(params, time))
        result = specialization.runner.run(arrays, precision, backend, settings)
        types = specialization.runner.program.operand_types
        if is_plain and not any(map(leading_shape, arrays, types)):
            self._single_calls += 1
            if self._single_calls == _CALLS_TO_REPAY_BINDING:
                self._bind(evaluator, specialization)
        return result

    def _bind(self, evaluator: Evaluator, specialization: Specialization) -> None:
        """Makes the short call. While its code is provisional, it reports its time."""
        from ..backends.single.builtin import bind_single  # only now, since it loads LLVM

        runner, parameters = specialization.runner, evaluator.function.parameters
        code = runner.native_code(DOUBLE, (False,) * len(parameters))
        closure = code.bind(self._field.linked({}))
        call, seconds = bind_single(runner.program, parameters, closure), 0.0

        def timed(*arguments: Any) -> Any:
            nonlocal seconds
            start = perf_counter()
            result = call(*arguments)
            seconds += perf_counter() - start
            if seconds > _CHARGE_SECONDS:
                spent, seconds = seconds, 0.0
                closure.renew_if_stale(spent, lambda: self._bind(evaluator, specialization))
            return result

        self._short_call = timed if closure.provisional else call
