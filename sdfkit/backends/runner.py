"""Picks a back end for each call of a program, and keeps what the back ends have built."""

from collections.abc import Callable, Sequence
from functools import cached_property
from importlib import import_module
from typing import Any, Literal

import numpy as np

from ..lang.inputs import Settings
from ..lang.types import DOUBLE
from . import scalar, vectorized
from .batch import Batch
from .program import Array, Kernel, Program

Backend = Literal["numpy", "native", "gl"]

_MODULES = {"numpy": ".vectorized", "native": ".native", "gl": ".feedback"}

# Rough costs in seconds. They decide when compiling pays, in the same way on every run.
_SCALAR_OPERATION, _NUMPY_CALL, _NUMPY_ELEMENT = 3e-8, 7e-7, 6e-10
_COMPILE_START, _COMPILE_OPERATION = 8e-3, 5e-5
_EXPECTED_REUSE = 8  # work that has been done is likely to come this many times again
_PATIENCE = 10  # compiles' worth of waiting, before a switch that would change the last bits

_SMALLEST_BLOCK, _GL_BLOCK = 2**10, 2**17
_WORK_SPACE = 2**19  # bytes, for one thread's copies of operands that are not contiguous
_LONGEST_TASK = 2**29  # operations, so that the last thread does not finish long after the rest


class Runner:
    def __init__(self, program: Program) -> None:
        self.program = program
        self._kernels: dict[tuple[Any, ...], Kernel] = {}
        self._casts: dict[tuple[Any, ...], tuple[Any, Array]] = {}
        self._interpreted_seconds = 0.0

    def run(
        self,
        arguments: Sequence[Array],
        precision: np.dtype[Any],
        backend: Backend | None,
        settings: Settings,
    ) -> Any:
        """The formula's result. One element in double precision comes back as Python numbers."""
        if backend is not None and backend not in _MODULES:
            raise ValueError(f"backend must be 'numpy', 'native', 'gl' or None, got {backend!r}")
        batch = Batch(self.program, arguments, precision)
        inputs = [
            each.value(settings, batch.count * self.program.repetition)
            for each in self.program.inputs
        ]
        for index, value in enumerate(inputs):
            batch.add_uniform(self._cast(index, value, precision))
        if backend is None and self.program.is_heavy:
            backend = "native"
        is_plain = not batch.shape and precision == DOUBLE
        if backend is None and is_plain and self._stays_scalar():
            pairs = zip((*arguments, *inputs), self.program.operand_types, strict=True)
            return self._scalar(*[a.astype(t.dtype(DOUBLE), copy=False).tolist() for a, t in pairs])
        backend = backend or ("native" if is_plain else self._choose(batch))
        key = (backend, precision, batch.varying)
        if key not in self._kernels:
            module = import_module(_MODULES[backend], __package__)
            self._kernels[key] = module.make_kernel(self.program, precision, batch.varying)
        # A native kernel shares out its own work, but copying for it is done in Python.
        shares_copying = backend == "native" and batch.copied_bytes > 0
        outputs = batch.run(
            self._kernels[key], self._block(batch, backend), threaded=shares_copying
        )
        if not batch.shape:
            outputs = [each.item() if is_plain and not each.ndim else each[()] for each in outputs]
        return self.program.routine.pack(outputs)

    def _cast(self, index: int, value: Array, precision: np.dtype[Any]) -> Array:
        """Inputs never change in place, so a long table is converted only once."""
        source, cast = self._casts.get((index, precision), (None, value))
        if source is not value:
            cast = np.asarray(value, self.program.inputs[index].type.dtype(precision), order="C")
            self._casts[index, precision] = value, cast
        return cast

    @property
    def suits_scalars(self) -> bool:
        """Whether plain Python does one element in about the time that a native call takes."""
        return self.program.cost < 1000

    @cached_property
    def _scalar(self) -> Callable[..., Any]:
        return scalar.compile_operands(self.program)

    def _choose(self, batch: Batch) -> Backend:
        if ("native", batch.precision, batch.varying) in self._kernels:
            return "native"
        seconds = self.program.cost * (_NUMPY_CALL + batch.count * _NUMPY_ELEMENT)
        return "native" if self._compiling_pays(seconds) else "numpy"

    def _stays_scalar(self) -> bool:
        return self.suits_scalars or not self._compiling_pays(self.program.cost * _SCALAR_OPERATION)

    def _compiling_pays(self, seconds: float) -> bool:
        """For a call that would take this long without. The time counts toward later calls."""
        wait = _COMPILE_START + self.program.size * _COMPILE_OPERATION
        spent = self._interpreted_seconds
        self._interpreted_seconds += seconds
        if self.program.is_arithmetic:
            return seconds + spent * _EXPECTED_REUSE > wait
        return seconds * _EXPECTED_REUSE > wait or spent > wait * _PATIENCE

    def _block(self, batch: Batch, backend: Backend) -> int:
        if backend != "native":
            return vectorized.BLOCK if backend == "numpy" else _GL_BLOCK
        if not batch.copied_bytes:
            return batch.count
        return max(
            min(_WORK_SPACE // batch.copied_bytes, _LONGEST_TASK // self.program.cost),
            _SMALLEST_BLOCK,
        )
