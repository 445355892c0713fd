"""Lets a kernel run a formula on a batch, so that a new shape never recompiles a solver."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ..backends.native import compiled
from ..backends.program import Program
from ..lang.graph import Routine
from ..lang.inputs import Settings
from ..lang.types import DOUBLE
from .records import Array


class CompiledFormula:
    """A formula whose arguments all vary. Its results are floats."""

    def __init__(self, routine: Routine) -> None:
        self.program = Program(routine)

    @cached_property
    def _library(self) -> Any:
        count = len(self.program.routine.graph.arguments)
        return compiled(self.program, DOUBLE, [True] * count + [False] * len(self.program.inputs))

    def handle(self, settings: Settings, elements: int = 0) -> tuple[Array, Sequence[Any]]:
        """What `run` needs to call it with these Params, and what must be kept alive for that."""
        inputs = [
            np.asarray(each.value(settings, elements), each.type.dtype(DOUBLE), order="C")
            for each in self.program.inputs
        ]
        addresses = [self._library.address("batch"), *(each.ctypes.data for each in inputs)]
        return np.array(addresses), [self._library, inputs]


@intrinsic  # type: ignore[untyped-decorator]
def call_formula(_: Any, ticket: Any, count: Any, arrays: Any) -> Any:
    """Given a ticket's address, and the arguments' and the results' arrays or their addresses."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        word = ir.IntType(64)
        places = word.as_pointer()
        if isinstance(arrays, types.Array):
            streams = context.make_array(arrays)(context, builder, values[2]).data
        else:
            streams = cgutils.alloca_once(builder, word, len(arrays))
            for k, kind in enumerate(arrays):
                array = context.make_array(kind)(
                    context, builder, builder.extract_value(values[2], k)
                )
                builder.store(builder.ptrtoint(array.data, word), builder.gep(streams, [word(k)]))
        words = builder.inttoptr(values[0], places)
        entry = ir.FunctionType(ir.VoidType(), [places, places, word]).as_pointer()
        with builder.if_then(builder.icmp_signed(">", values[1], word(0))):
            target = builder.inttoptr(builder.load(words), entry)
            builder.call(target, [streams, builder.gep(words, [word(1)]), values[1]])

    return types.none(types.int64, types.int64, arrays), emit
