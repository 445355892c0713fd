"""Arrays as kernels see them. A record is declared once, for NumPy and for Numba."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar, get_args, get_origin, overload

import numba
import numpy as np
from numba import types
from numba.extending import models, register_model
from numpy.typing import NDArray

from .lanes import WIDTH, Lanes, Wide, WideVec
from .vector import Mat, Vec

T = TypeVar("T")
Array = NDArray[Any]
_DTYPES = {
    Vec: (float, 4),
    Mat: (float, (3, 4)),
    Wide: (float, WIDTH),
    WideVec: (float, (3, WIDTH)),
    Lanes: (np.uint32, WIDTH),
}

if TYPE_CHECKING:
    UInt32: TypeAlias = int
    Int32: TypeAlias = int
    UInt8: TypeAlias = int
    Float32: TypeAlias = float
else:
    UInt8 = np.uint8
    UInt32, Int32, Float32 = np.uint32, np.int32, np.float32  # an unsigned index needs no wrapping


class Record:
    """Its annotations are its fields, in order."""


class Rows(Generic[T]):
    """Annotates a contiguous array of numbers, `Vec`s or records."""

    if TYPE_CHECKING:

        @overload
        def __getitem__(self, index: int) -> T: ...
        @overload
        def __getitem__(self, index: slice) -> "Rows[T]": ...
        def __getitem__(self, index: Any) -> Any: ...
        def __setitem__(self, index: Any, value: T) -> None: ...
        def __len__(self) -> int: ...
        def __iter__(self) -> Iterator[T]: ...


class _Fields(types.Record):  # type: ignore[misc]
    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(f"V{self.size}")  # Numba has no dtype for a Vec


register_model(_Fields)(models.RecordModel)


@cache
def dtype_of(kind: Any) -> np.dtype[Any]:
    if kind in _DTYPES:
        return np.dtype(_DTYPES[kind])
    if not issubclass(kind, Record):
        return np.dtype(kind)
    fields = kind.__annotations__
    plain: Any = np.dtype([(name, dtype_of(each)) for name, each in fields.items()], align=True)
    formats, offsets = zip(*plain.fields.values(), strict=True)
    # Padded, so that no Vec straddles two cache lines.
    size = plain.itemsize + (-plain.itemsize % 32 if Vec in fields.values() else 0)
    return np.dtype(
        {"names": plain.names, "formats": formats, "offsets": offsets, "itemsize": size}
    )


@cache
def numba_type(kind: Any) -> Any:
    """For an annotation. Nothing counts as aligned, because NumPy promises only 16 bytes."""
    if isinstance(kind, types.Type):
        return kind
    if get_origin(kind) is Rows:
        return types.Array(numba_type(get_args(kind)[0]), 1, "C", aligned=False)
    if issubclass(kind, tuple):
        return types.NamedTuple([numba_type(each) for each in kind.__annotations__.values()], kind)
    if not issubclass(kind, Record):
        return numba.from_dtype(np.dtype(kind))
    layout: Any = dtype_of(kind)
    fields = [
        (name, {"type": numba_type(each), "offset": layout.fields[name][1]})
        for name, each in kind.__annotations__.items()
    ]
    return _Fields(fields, layout.itemsize, aligned=False)


_PACKED = np.dtype("V32")


def allocate(kind: Any, count: int) -> Array:
    """Zeros. Look at `Vec`s through `numbers`."""
    dtype = _PACKED if kind is Vec else dtype_of(kind)
    if dtype.itemsize < 32:
        return np.zeros(count, dtype)
    memory = np.zeros(count * dtype.itemsize + 64, np.uint8)  # so that no Vec straddles a line
    return np.ndarray(count, dtype, memory, -memory.ctypes.data % 64)


def as_floats(vectors: Array) -> Array:
    """A view of `Vec`s, of shape (n, 4)."""
    return vectors.view(float).reshape(-1, 4)


def padded(points: Any) -> Array:
    """With zeros on the last axis, up to the 4 of a `Vec`."""
    points = np.asarray(points)
    wide = np.zeros((*points.shape[:-1], 4))
    wide[..., : points.shape[-1]] = points
    return wide


def as_vecs(points: Any) -> Array:
    return padded(points).reshape(-1).view(_PACKED)


def resized(array: Array, count: int) -> Array:
    """A copy that is cut short, or continued with zeros."""
    memory = np.zeros(count * array.itemsize + 64, np.uint8)
    start, kept = -memory.ctypes.data % 64, min(count, len(array)) * array.itemsize
    memory[start : start + kept] = array.view(np.uint8)[:kept]
    return np.ndarray(count, array.dtype, memory, start)


def taken(array: Array, chosen: Any) -> Array:
    """`array[chosen]`, which NumPy would copy field by field."""
    return array.view(f"V{array.itemsize}")[chosen].view(array.dtype)


def extended(array: Array, count: int) -> Array:
    """With `count` more rows of zeros. Room is kept beyond, so that many small calls stay cheap."""
    size, memory = (len(array) + count) * array.itemsize, array.base
    if isinstance(memory, np.ndarray) and memory.dtype == np.uint8:
        start = -memory.ctypes.data % 64
        if array.ctypes.data == memory.ctypes.data + start and start + size <= memory.size:
            memory[start + array.nbytes : start + size] = 0
            return np.ndarray(len(array) + count, array.dtype, memory, start)
    return resized(array, len(array) + max(count, len(array) // 2))[: len(array) + count]
