"""Broadcasts operands and feeds them to a kernel in blocks, so that work space stays small."""

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np

from ..lang.types import Type
from ..threads import share
from .program import Array, Kernel, Program

Index = tuple[int | slice, ...]


class Batch:
    """One call's operands. Those with more than one element vary; the others are uniform."""

    def __init__(
        self, program: Program, operands: Sequence[Array], precision: np.dtype[Any]
    ) -> None:
        self.program, self.operands, self.precision = program, operands, precision
        types = program.operand_types
        leading = [leading_shape(*pair) for pair in zip(operands, types, strict=True)]
        distinct = set(leading) - {()}
        try:
            self.shape = (
                np.broadcast_shapes(*distinct) if len(distinct) > 1 else max(leading, default=())
            )
        except ValueError:
            names = [node.name for node in program.routine.graph.arguments]
            shapes = ", ".join(f"{n} {a.shape}" for n, a in zip(names, operands, strict=False))
            raise ValueError(
                f"{program.routine.name}: the shapes do not broadcast: {shapes}"
            ) from None
        self.count = prod(self.shape)
        self.varying = tuple([prod(shape) > 1 for shape in leading])

    def run(self, kernel: Kernel, block: int, *, threaded: bool = False) -> list[Array]:
        """The results, computed at most `block` elements at a time."""
        outputs = [
            np.empty(self.shape + type.shape, type.dtype(self.precision))
            for type in self.program.result_types
        ]
        sources = []
        for operand, type, varies in zip(
            self.operands, self.program.operand_types, self.varying, strict=True
        ):
            dtype = type.dtype(self.precision)
            if not varies:
                operand = _packed(operand, dtype)
            elif operand.shape != self.shape + type.shape:
                operand = np.broadcast_to(operand, self.shape + type.shape)
            sources.append((operand, dtype, varies))

        def work(piece: tuple[Index, int]) -> None:
            index, count = piece
            blocks = [_packed(a[index], dtype) if varies else a for a, dtype, varies in sources]
            kernel(blocks, [output[index] for output in outputs] if index else outputs, count)

        pieces = _split(self.shape, block) if self.count else []
        if threaded and len(pieces) > 1:
            share(work, pieces)
        else:
            for piece in pieces:
                work(piece)
        return outputs


def leading_shape(operand: Array, type: Type) -> tuple[int, ...]:
    """The axes along which an operand is a batch."""
    return () if type.rows else operand.shape[: operand.ndim - len(type.shape)]


def _packed(array: Array, dtype: np.dtype[Any]) -> Array:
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
