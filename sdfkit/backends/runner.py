"""Picks a back end for each call of a program, and caches the kernels.

Without a `backend=`, execution is tiered as in a JIT compiler. A program starts in plain Python or
NumPy, which need no compile, and moves to native code once the estimated time that it has spent
there would repay one.
"""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from math import prod
from types import ModuleType
from typing import TYPE_CHECKING, Any, Literal, get_args

import numpy as np

from ..lang.inputs import Settings
from ..lang.types import DOUBLE
from . import scalar, vectorized
from .batch import OperandBatch
from .program import Array, Kernel, Program, cast_input
from .single.vector import as_single, with_swizzles

if TYPE_CHECKING:
    from .native import NativeCode

Backend = Literal["numpy", "native", "gl"]

_BACKENDS = get_args(Backend)

# Rough costs in seconds. They are fixed, not measured, so every run makes the same choices.
_SCALAR_OPERATION = 3e-8  # one operation in plain Python
_NUMPY_CALL, _NUMPY_ELEMENT = 7e-7, 6e-10  # one ufunc call, and each element in it
_COMPILE_START, _COMPILE_OPERATION = 8e-3, 5e-5  # one LLVM compile, and each operation in it

_EXPECTED_REUSE = 8  # work that has been done is assumed to recur this many times
_PATIENCE = 10  # compile times spent interpreting, after which transcendental code compiles too
_MAX_SCALAR_COST = 1000  # operations that plain Python does in the overhead of one array call

_SMALLEST_BLOCK = 2**10  # elements in one native call, at least, when operands must be copied
_GL_BLOCK = 2**17  # elements in one draw call
_WORK_SPACE = 2**19  # bytes, for one thread's copies of operands that are not contiguous
_LONGEST_TASK = 2**29  # operations, so that the last thread does not finish long after the rest


@cache
def _native() -> ModuleType:
    """The native back end, imported late because LLVM is slow to load."""
    from . import native

    return native


class Runner:
    """Runs one program on any back end.

    With a `stacked_shape` its results, which are all floats, come back as one array. Its last axes
    have that shape, after one more axis if there are several times as many results.
    """

    def __init__(self, program: Program, stacked_shape: tuple[int, ...] | None = None) -> None:
        self.program, self.stacked_shape = program, stacked_shape
        if stacked_shape and (rows := len(program.result_types) // prod(stacked_shape)) > 1:
            self.stacked_shape = rows, *stacked_shape
        self._kernels: dict[tuple[Backend, np.dtype[Any], tuple[bool, ...]], Kernel] = {}
        self._native: dict[tuple[np.dtype[Any], tuple[bool, ...]], NativeCode] = {}
        self._interpreted_seconds = 0.0

    def run(
        self,
        arguments: Sequence[Array],
        precision: np.dtype[Any],
        backend: Backend | None,
        settings: Settings,
    ) -> Any:
        """The formula's result. One element in double precision comes back as Python numbers.

        Without a `backend`, one element is computed in double precision, and then rounded.
        """
        if backend is not None and backend not in _BACKENDS:
            raise ValueError(f"backend must be 'numpy', 'native', 'gl' or None, got {backend!r}")
        program = self.program
        batch = OperandBatch(program, arguments, precision)
        if backend is None and not batch.shape:
            if not program.is_heavy and self._stays_scalar():
                return self.scalar_call(settings)(arguments, precision)
            backend = "native"
            batch = batch if precision == DOUBLE else OperandBatch(program, arguments, DOUBLE)
        backend = backend or ("native" if program.is_heavy else self._choose(batch))
        run = self._run_natively if backend == "native" else partial(self._run_on, backend)
        stacked = batch.stack_outputs(self.stacked_shape) if self.stacked_shape else None
        outputs = run(batch, settings)
        if backend == "gl" and program.keeps_nan:
            self._redo_nan(arguments, batch, settings, outputs)
        if stacked is not None:
            return stacked.astype(precision, copy=False)
        if not batch.shape:
            return self._pack_single([each.tolist() for each in outputs], precision)
        if program.is_elementwise:
            outputs = list(map(with_swizzles, outputs))
        return program.routine.pack(outputs)

    def scalar_call(self, settings: Settings) -> Callable[[Sequence[Array], np.dtype[Any]], Any]:
        """A function that computes one element in plain Python, given it and the precision."""
        function, inputs = self._scalar, self._inputs(settings, 1)

        def compute(arguments: Sequence[Array], precision: np.dtype[Any]) -> Any:
            pairs = zip((*arguments, *inputs), self.program.operand_types, strict=True)
            operands = [a.astype(t.dtype(DOUBLE), copy=False).tolist() for a, t in pairs]
            return self._pack_single(function(*operands), precision)

        return compute

    def _pack_single(self, results: Sequence[Any], precision: np.dtype[Any]) -> Any:
        """One element's results as the caller gets them, from numbers and nested sequences."""
        if self.stacked_shape:
            return np.array(results, precision).reshape(self.stacked_shape)
        pairs = zip(results, self.program.result_types, strict=True)
        if precision == DOUBLE:
            values = [as_single(np.array(r, t.dtype(DOUBLE))) if t.shape else r for r, t in pairs]
        else:
            with np.errstate(over="ignore"):
                values = [as_single(np.array(r, t.dtype(precision)))[()] for r, t in pairs]
        return self.program.routine.pack(values)

    def _inputs(self, settings: Settings, count: int) -> list[Array]:
        elements = count * self.program.repetition
        return [each.value(settings, elements) for each in self.program.inputs]

    def native_code(self, precision: np.dtype[Any], varying: tuple[bool, ...]) -> "NativeCode":
        if (precision, varying) not in self._native:
            self._native[precision, varying] = _native().NativeCode(
                self.program, precision, varying
            )
        return self._native[precision, varying]

    def _run_natively(self, batch: OperandBatch, settings: Settings) -> list[Array]:
        code = self.native_code(batch.precision, batch.varying)
        call = _native().NativeCall(code, settings, batch.count)
        if not batch.copied_bytes:
            return batch.run(call, batch.count)  # it spreads its own work over threads
        # Python copies the operands block by block, so the blocks go to the threads instead.
        block = min(_WORK_SPACE // batch.copied_bytes, _LONGEST_TASK // self.program.cost)
        return batch.run(call, max(block, _SMALLEST_BLOCK), threaded=True)

    def _run_on(self, backend: Backend, batch: OperandBatch, settings: Settings) -> list[Array]:
        values = self._inputs(settings, batch.count)
        for input, value in zip(self.program.inputs, values, strict=True):
            batch.add_uniform(cast_input(input, value, batch.precision))
        key = (backend, batch.precision, batch.varying)
        if key not in self._kernels:
            make_kernel = vectorized.make_kernel
            if backend == "gl":
                from .feedback import make_kernel  # OpenGL is slow to load

            self._kernels[key] = make_kernel(self.program, batch.precision, batch.varying)
        return batch.run(self._kernels[key], _GL_BLOCK if backend == "gl" else vectorized.BLOCK)

    def _redo_nan(
        self,
        arguments: Sequence[Array],
        batch: OperandBatch,
        settings: Settings,
        outputs: list[Array],
    ) -> None:
        """Computes the elements that hold a NaN again, natively. GLSL may do anything with one.

        An infinite first argument counts too, as in `void_if_nan`.
        """
        has_nan = np.zeros(batch.shape, bool)
        pairs = list(zip(arguments, self.program.operand_types, strict=False))
        for array, type in pairs:
            if not type.rows:
                is_odd = ~np.isfinite(array) if array is arguments[0] else np.isnan(array)
                has_nan |= is_odd.any(axis=tuple(range(-len(type.shape), 0)))
        if has_nan.any():
            chosen = [
                a if t.rows else np.broadcast_to(a, batch.shape + t.shape)[has_nan]
                for a, t in pairs
            ]
            redone = self._run_natively(
                OperandBatch(self.program, chosen, batch.precision), settings
            )
            for output, part in zip(outputs, redone, strict=True):
                output[has_nan] = part

    @cached_property
    def _scalar(self) -> Callable[..., Any]:
        return scalar.compile_operands(self.program)

    def _choose(self, batch: OperandBatch) -> Backend:
        if (batch.precision, batch.varying) in self._native:
            return "native"
        seconds = self.program.cost * (_NUMPY_CALL + batch.count * _NUMPY_ELEMENT)
        return "native" if self._compiling_pays(seconds) else "numpy"

    def _stays_scalar(self) -> bool:
        cost = self.program.cost
        return cost < _MAX_SCALAR_COST or not self._compiling_pays(cost * _SCALAR_OPERATION)

    def _compiling_pays(self, seconds: float) -> bool:
        """Whether to compile, for a call that would take `seconds` to interpret.

        The time is also added to the total that later calls consider. Native transcendental
        functions round differently from NumPy's, so a program that has any is slower to switch.
        """
        compile_seconds = _COMPILE_START + self.program.size * _COMPILE_OPERATION
        spent = self._interpreted_seconds
        self._interpreted_seconds += seconds
        if self.program.is_arithmetic:
            return seconds + spent * _EXPECTED_REUSE > compile_seconds
        return seconds * _EXPECTED_REUSE > compile_seconds or spent > compile_seconds * _PATIENCE
