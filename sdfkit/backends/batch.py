"""Broadcasts a call's operands, and feeds them to a kernel in blocks to keep copies small."""

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np

from ..lang.types import Type
from ..support.threads import share
from .program import Array, Kernel, Program

Index = tuple[int | slice, ...]

CACHE_LINE = 64  # bytes
_MIN_ALIGNED_COUNT = 2**16  # elements; smaller outputs are allocated without regard to cache lines


class OperandBatch:
    """The operands of one call, broadcast against each other.

    As in a shader, an operand is varying if each element of the batch has its own value, and
    uniform if they all share one.
    """

    def __init__(
        self, program: Program, operands: Sequence[Array], precision: np.dtype[Any]
    ) -> None:
        self.program, self.precision = program, precision
        types = program.operand_types[: len(operands)]
        leading = list(map(leading_shape, operands, types))
        distinct = set(leading) - {()}
        try:
            self.shape = (
                np.broadcast_shapes(*distinct) if len(distinct) > 1 else max((*distinct, ()))
            )
        except ValueError:
            names = [node.name for node in program.routine.graph.arguments]
            shapes = ", ".join(f"{n} {a.shape}" for n, a in zip(names, operands, strict=False))
            raise ValueError(
                f"{program.routine.name}: the shapes do not broadcast: {shapes}"
            ) from None
        self.count = prod(self.shape)
        self._stacked: list[Array] = []
        self.varying = tuple([prod(shape) > 1 for shape in leading])
        self.copied_bytes = 0  # per element, for operands that need a cast or a contiguous copy
        # (array, the dtype that the kernel expects, whether it varies). Plain tuples are used
        # because named ones would add measurably to a small call.
        self._operands: list[tuple[Array, np.dtype[Any], bool]] = []
        for operand, type, shape, varies in zip(
            operands, types, leading, self.varying, strict=True
        ):
            dtype = type.dtype(precision)
            if not varies:
                operand = _contiguous(operand, dtype)
            elif shape != self.shape or operand.dtype != dtype or not operand.flags.c_contiguous:
                operand = np.broadcast_to(operand, self.shape + type.shape)
                self.copied_bytes += type.size * dtype.itemsize
            self._operands.append((operand, dtype, varies))

    def add_uniform(self, operand: Array) -> None:
        """Appends a uniform operand, which must already be contiguous and of the right dtype."""
        self.varying += (False,)
        self._operands.append((operand, operand.dtype, False))

    def stack_outputs(self, shape: tuple[int, ...]) -> Array:
        """The one array that `run` is to fill, whose last axes have this shape.

        Each result is contiguous in it, so a Jacobian is stored by columns, as LAPACK takes it.
        """
        block = np.empty((*shape, *self.shape), self.precision)
        self._stacked = [block[(*index, ...)] for index in np.ndindex(shape)]
        return np.moveaxis(block, range(len(shape)), range(-len(shape), 0))

    def run(self, kernel: Kernel, block: int, *, threaded: bool = False) -> list[Array]:
        """Runs `kernel` on at most `block` elements at a time, and returns the outputs."""
        outputs = self._stacked or self._outputs()

        def work(piece: tuple[Index, int]) -> None:
            index, count = piece
            blocks = [
                _contiguous(a[index], dtype) if varies else a for a, dtype, varies in self._operands
            ]
            kernel(blocks, [output[index] for output in outputs] if index else outputs, count)

        pieces = _split(self.shape, block) if self.count else []
        if threaded and len(pieces) > 1:
            share(work, pieces)
        else:
            for piece in pieces:
                work(piece)
        return outputs

    def _outputs(self) -> list[Array]:
        """Allocates the outputs. Large ones get the alignment of the first varying operand.

        That is, they start a cache line at the same element as it does. A SIMD load or store that
        straddles two lines takes up to twice as long.
        """
        forms = [(self.shape + t.shape, t.dtype(self.precision)) for t in self.program.result_types]
        if self.count < _MIN_ALIGNED_COUNT or self.copied_bytes:
            return [np.empty(*form) for form in forms]
        first_varying, _, _ = self._operands[self.varying.index(True)]
        unaligned = elements_to_cache_line(first_varying, self.count)
        outputs: list[Array] = []
        for shape, dtype in forms:
            stride = prod(shape) // self.count * dtype.itemsize
            memory = np.empty(self.count * stride + CACHE_LINE, np.uint8)
            offset = -(memory.ctypes.data + unaligned * stride) % CACHE_LINE
            outputs.append(np.ndarray(shape, dtype, memory, offset))
        return outputs


def elements_to_cache_line(array: Array, count: int) -> int:
    """The index of the first of the array's `count` elements that starts a cache line, or 0."""
    address, stride = array.ctypes.data, array.nbytes // count
    return next((k for k in range(16) if (address + k * stride) % CACHE_LINE == 0), 0)


def leading_shape(operand: Array, type: Type) -> tuple[int, ...]:
    """An operand's batch shape: its axes before those of one vector or matrix."""
    return () if type.rows else operand.shape[: operand.ndim - len(type.shape)]


def _contiguous(array: Array, dtype: np.dtype[Any]) -> Array:
    return np.asarray(array, dtype, order="C")


def _split(shape: tuple[int, ...], block: int) -> list[tuple[Index, int]]:
    """Indices that cut `shape` into contiguous pieces of at most `block`, each with its size."""
    if prod(shape) <= block:
        return [((), prod(shape))]
    axis = next(axis for axis in range(len(shape)) if prod(shape[axis + 1 :]) <= block)
    inner = prod(shape[axis + 1 :])
    step = block // inner
    return [
        ((*outer, slice(start, start + step)), min(step, shape[axis] - start) * inner)
        for outer in np.ndindex(shape[:axis])
        for start in range(0, shape[axis], step)
    ]
