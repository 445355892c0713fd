"""Picks a back end for each call of a program, and caches the kernels.

Without a `backend=`, execution is tiered as in a JIT compiler. A program starts in plain Python or
NumPy, which need no compile, and moves to native code once the estimated time that it has spent
there would repay one.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Literal, get_args

import numpy as np

from ..lang.inputs import Settings
from ..lang.types import DOUBLE
from . import scalar, vectorized
from .batch import OperandBatch
from .program import Array, Kernel, Program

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


def _kernel_maker(backend: Backend) -> Callable[[Program, np.dtype[Any], Sequence[bool]], Kernel]:
    """A back end's `make_kernel`. LLVM and OpenGL are slow to load, so both are imported late."""
    if backend == "native":
        from . import native

        return native.make_kernel
    if backend == "gl":
        from . import feedback

        return feedback.make_kernel
    return vectorized.make_kernel


class Runner:
    """Runs one program on any back end."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._kernels: dict[tuple[Backend, np.dtype[Any], tuple[bool, ...]], Kernel] = {}
        self._casts: dict[tuple[int, np.dtype[Any]], tuple[Array, Array]] = {}
        self._interpreted_seconds = 0.0

    def run(
        self,
        arguments: Sequence[Array],
        precision: np.dtype[Any],
        backend: Backend | None,
        settings: Settings,
    ) -> Any:
        """The formula's result. One element in double precision comes back as Python numbers."""
        if backend is not None and backend not in _BACKENDS:
            raise ValueError(f"backend must be 'numpy', 'native', 'gl' or None, got {backend!r}")
        batch = OperandBatch(self.program, arguments, precision)
        inputs = [
            each.value(settings, batch.count * self.program.repetition)
            for each in self.program.inputs
        ]
        for index, value in enumerate(inputs):
            batch.add_uniform(self._cast(index, value, precision))
        if backend is None and self.program.is_heavy:
            backend = "native"
        is_single = not batch.shape and precision == DOUBLE
        if backend is None and is_single and self._stays_scalar():
            pairs = zip((*arguments, *inputs), self.program.operand_types, strict=True)
            return self._scalar(*[a.astype(t.dtype(DOUBLE), copy=False).tolist() for a, t in pairs])
        backend = backend or ("native" if is_single else self._choose(batch))
        key = (backend, precision, batch.varying)
        if key not in self._kernels:
            self._kernels[key] = _kernel_maker(backend)(self.program, precision, batch.varying)
        # A native kernel spreads its own work over threads. If operands must be copied first,
        # Python does that block by block, so the blocks go to the threads instead.
        threaded = backend == "native" and batch.copied_bytes > 0
        outputs = batch.run(self._kernels[key], self._block_size(batch, backend), threaded=threaded)
        if not batch.shape:
            outputs = [each.item() if is_single and not each.ndim else each[()] for each in outputs]
        return self.program.routine.pack(outputs)

    def _cast(self, index: int, value: Array, precision: np.dtype[Any]) -> Array:
        """An input's value in the working precision.

        Inputs never change in place, so the last cast is reused for the same array.
        """
        source, cast = self._casts.get((index, precision), (None, value))
        if source is not value:
            cast = np.asarray(value, self.program.inputs[index].type.dtype(precision), order="C")
            self._casts[index, precision] = value, cast
        return cast

    @property
    def suits_scalars(self) -> bool:
        """Whether plain Python does one element in about the time that a native call takes."""
        return self.program.cost < _MAX_SCALAR_COST

    @cached_property
    def _scalar(self) -> Callable[..., Any]:
        return scalar.compile_operands(self.program)

    def _choose(self, batch: OperandBatch) -> Backend:
        if ("native", batch.precision, batch.varying) in self._kernels:
            return "native"
        seconds = self.program.cost * (_NUMPY_CALL + batch.count * _NUMPY_ELEMENT)
        return "native" if self._compiling_pays(seconds) else "numpy"

    def _stays_scalar(self) -> bool:
        return self.suits_scalars or not self._compiling_pays(self.program.cost * _SCALAR_OPERATION)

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

    def _block_size(self, batch: OperandBatch, backend: Backend) -> int:
        """The most elements to give a kernel in one call."""
        if backend != "native":
            return vectorized.BLOCK if backend == "numpy" else _GL_BLOCK
        if not batch.copied_bytes:
            return batch.count
        return max(
            min(_WORK_SPACE // batch.copied_bytes, _LONGEST_TASK // self.program.cost),
            _SMALLEST_BLOCK,
        )
