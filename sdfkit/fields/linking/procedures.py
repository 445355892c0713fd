"""`TracedProcedure`: a formula as a procedure, and the inputs through which others invoke one."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol

import numpy as np

from ...backends.native import NativeCode
from ...backends.native.closure import Closure, ProcedureTable
from ...backends.program import Program
from ...lang import build
from ...lang.graph import Graph, Routine, variable
from ...lang.hints import Float
from ...lang.inputs import Input, Settings
from ...lang.opcodes import VARIABLE
from ...lang.pixels import at_pixel, split_footprint
from ...lang.scope import run_body
from ...lang.types import FLOAT
from ...lang.value import Value, as_value


class Procedure(Protocol):
    def closure(self, settings: Settings, precision: np.dtype[Any], elements: int) -> Closure:
        """Its fastest tier that is ready. `elements` estimates the points that it will be given."""


class TracedProcedure:
    """`body` takes so many symbolic floats, and gives a sequence of them."""

    def __init__(self, body: Callable[..., Iterable[Float]], argument_count: int) -> None:
        variables = [variable(FLOAT) for _ in range(argument_count)]
        results = run_body(lambda *floats: [*body(*floats)], [*map(Value, variables)], {})
        graph = Graph(variables, [build.coerce(each, FLOAT, "a result") for each in results])
        free = tuple(node for node in graph.nodes if node.op is VARIABLE)
        self._program = Program(Routine("this shape", "", graph, free, tuple, False))
        self._codes: dict[np.dtype[Any], NativeCode] = {}

    def program_for(self, precision: np.dtype[Any]) -> Program:
        return self._program

    def code(self, precision: np.dtype[Any]) -> NativeCode:
        if precision not in self._codes:
            self._codes[precision] = NativeCode(self.program_for(precision), precision, None)
        return self._codes[precision]

    def closure(self, settings: Settings, precision: np.dtype[Any], elements: int) -> Closure:
        return self.code(precision).bind(settings, elements)


class PointProcedure(TracedProcedure):
    """`body` takes a point, and then so many floats. `with_pixel` passes it by `with_footprint`."""

    def __init__(
        self, body: Callable[..., Iterable[Float]], dim: int, with_pixel: bool, extra: int = 0
    ) -> None:
        count = 3 * dim if with_pixel else dim

        def unpacking(*floats: Float) -> Iterable[Float]:
            point, rest = floats[:count], floats[count:]
            if not with_pixel:
                return body(as_value(point), *rest)
            return at_pixel(lambda p: tuple(body(p, *rest)), *split_footprint(point))

        super().__init__(unpacking, count + extra)


class ProcedureLookup(ProcedureTable):
    """An input that holds the procedures which `find` gives for the settings."""

    def __init__(self, find: Callable[[Any], Sequence[Procedure]]) -> None:
        super().__init__("procedures")
        self._find = find

    @property
    def params(self) -> Iterable[Input]:
        return ()

    def closures(
        self, settings: Settings, precision: np.dtype[Any], elements: int
    ) -> Sequence[Closure]:
        return [each.closure(settings, precision, elements) for each in self._find(settings)]
