"""Routes: a formula's programs for single values, one for each combination of argument shapes.

A route starts as plain Python. Once it has taken more time than starting a compile does, it is
compiled in the background, and then joins the built-in function behind its formula. Both tiers
compute in double precision with the same libm, so the moment of the change shows in no result.
"""

from collections.abc import Callable, Mapping, Sequence
from time import perf_counter
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...lang import build
from ...lang.function import call
from ...lang.graph import ExprNode, Graph, Routine, variable
from ...lang.types import Type
from ..program import Array, Program
from ..runner import Runner
from .dispatcher import Dispatcher
from .vector import VECTOR_SHAPES

if TYPE_CHECKING:
    from ..native.closure import Closure
    from .builtin import OneLaneCode
    from .descriptors import Descriptor

Shapes = tuple[tuple[int, ...], ...]

MOST_VALUES = 16  # arguments, and also results; the marshaller keeps them on the stack
MOST_NUMBERS = 16  # in one single value, which is a 4 by 4 matrix at most
_SINGLE_SHAPES = frozenset({(), *VECTOR_SHAPES, (2, 2), (3, 3), (4, 4)})

_READING_SECONDS = 1e-5  # what a call spends in Python before it reaches its route
# What it costs the calling thread to start a compile, and to write the IR of each operation.
_START_SECONDS, _OPERATION_SECONDS = 2e-3, 1e-5


class CallingForm(NamedTuple):
    """How a call's arguments reach the parameters. Without names, their number may vary."""

    most_positional: int
    names: Sequence[str] = ()  # interned; empty for a parameter that is only positional
    defaults: Mapping[int, Any] = MappingProxyType({})  # by the parameter's index
    options: Sequence[str] = ()  # further keywords, which mean nothing when they are None


class ArgumentRule(NamedTuple):
    minimum: int | None = None
    maximum: int | None = None
    promotes: bool = False  # the results' dtype follows NumPy's promotion, as in `vec3`


class Route:
    """A program whose arguments have exactly the shapes that the caller gives."""

    def __init__(self, runner: Runner, rules: Sequence[ArgumentRule]) -> None:
        self.runner, self.program, self.rules = runner, runner.program, rules
        self.seconds_to_go = _START_SECONDS + _OPERATION_SECONDS * self.program.size
        self.code: OneLaneCode | None = None


class Router:
    """The routes of one formula or constructor. Its dispatcher runs the compiled ones."""

    def __init__(self, form: Callable[[], CallingForm]) -> None:
        self.dispatcher: Dispatcher | None = None
        self._form = form
        self._routes: dict[Shapes, Route | None] = {}
        self._compiled: dict[Route, tuple[Descriptor, Closure]] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(Router(self._form))  # addresses mean nothing in another process

    def route(self, shapes: Shapes, make: Callable[[], Route | None]) -> Route | None:
        """The route for arguments of these shapes, if they are single values and `make` has one."""
        if shapes not in self._routes and _SINGLE_SHAPES.issuperset(shapes):
            self._routes[shapes] = make()
        return self._routes.get(shapes)

    def run(self, route: Route, arguments: Sequence[Array], precision: np.dtype[Any]) -> Any:
        """Computes the result in plain Python, and sees to it that a hot route gets compiled."""
        if route.seconds_to_go < 0:
            self._promote(route)
        compute = route.runner.scalar_call({})
        start = perf_counter()
        result = compute(arguments, precision)
        route.seconds_to_go -= perf_counter() - start + _READING_SECONDS
        return result

    def compile_now(self) -> None:
        """Compiles every route that has been taken, and waits for that."""
        for route in filter(None, list(self._routes.values())):
            self._promote(route, wait=True)

    def _promote(self, route: Route, *, wait: bool = False) -> None:
        if route in self._compiled or not self.dispatcher or not fits_marshaller(route.program):
            return
        from .builtin import OneLaneCode  # LLVM is slow to load

        code = route.code = route.code or OneLaneCode(route)
        if bound := code.bind(wait=wait):
            self._compiled[route] = bound
            included = 0
            while included < len(self._compiled):  # another thread may add a route meanwhile
                included = len(self._compiled)
                self.dispatcher.switch_to(self.builtin(self.dispatcher.general))

    def builtin(self, fallback: Callable[..., Any]) -> Callable[..., Any]:
        """A function that runs the compiled routes, and hands any other call to `fallback`."""
        from .builtin import bind_routes

        return bind_routes(self._form(), tuple(self._compiled.values()), fallback)


def fits_marshaller(program: Program) -> bool:
    arguments = program.routine.graph.arguments
    is_small = max(len(arguments), len(program.result_types)) <= MOST_VALUES
    return is_small and not any(node.type.rows for node in arguments)


def for_shapes(runner: Runner, shapes: Shapes) -> Runner | None:
    """A runner that gives the same results, and whose arguments have exactly these shapes.

    A number may stand for a whole vector, and a formula on scalars may be given vectors, which it
    works through by component. Anything else is a batch, for which the answer is None.
    """
    program = runner.program
    routine, arguments = program.routine, program.routine.graph.arguments
    types = [node.type for node in arguments]
    if program.is_heavy or any(type.rows for type in types):
        return None
    if all(type.shape == shape for type, shape in zip(types, shapes, strict=True)):
        return runner
    given = [variable(Type(n.type.kind, s), n.name) for n, s in zip(arguments, shapes, strict=True)]
    widths = set(shapes) - {()}
    if all(shape in ((), type.shape) for type, shape in zip(types, shapes, strict=True)):
        filled = [build.coerce(n, type, n.name) for n, type in zip(given, types, strict=True)]
        results = _results(routine, filled)
    elif program.is_elementwise and len(widths) == 1 and widths <= VECTOR_SHAPES:
        [(width,)] = widths
        by_component = [
            _results(routine, [build.pick(n, [k]) if n.type.shape else n for n in given])
            for k in range(width)
        ]
        results = [
            build.construct(Type(parts[0].type.kind, (width,)), parts)
            for parts in zip(*by_component, strict=True)
        ]
    else:
        return None
    wrapper = routine._replace(graph=Graph(given, results), builtin=False, is_strict=False)
    return Runner(Program(wrapper, keeps_nan=program.keeps_nan))


def _results(routine: Routine, arguments: Sequence[ExprNode]) -> list[ExprNode]:
    returned = call(routine, arguments)
    return [each.node for each in (returned if routine.record else [returned])]
