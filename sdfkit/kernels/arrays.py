"""Makes and resizes the NumPy arrays that kernels work on.

Arrays of `Vec`s and records start on a cache line, since a `Vec` that straddles two lines takes
longer to load.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..jit.records import dtype_of
from ..jit.vocabulary import Vec

Array = NDArray[Any]

_CACHE_LINE = 64  # bytes
_OPAQUE_VEC = np.dtype("V32")  # one element for each Vec, so that the array has one axis


def _aligned_start(memory: Array) -> int:
    return int(-memory.ctypes.data % _CACHE_LINE)


def _aligned_zeros(dtype: np.dtype[Any], count: int) -> Array:
    memory = np.zeros(count * dtype.itemsize + _CACHE_LINE, np.uint8)
    return np.ndarray(count, dtype, memory, _aligned_start(memory))


def allocate(kind: Any, count: int) -> Array:
    """Zeros for a parameter of type `Rows[kind]`. Python sees `Vec`s through `as_floats`."""
    dtype = _OPAQUE_VEC if kind is Vec else dtype_of(kind)
    if dtype.itemsize < _OPAQUE_VEC.itemsize:
        return np.zeros(count, dtype)
    return _aligned_zeros(dtype, count)


def as_floats(vectors: Array) -> Array:
    """A view of an array of `Vec`s, of shape (n, 4)."""
    return vectors.view(float).reshape(-1, 4)


def padded(points: ArrayLike) -> Array:
    """A copy whose last axis is filled up with zeros to the four numbers of a `Vec`."""
    points = np.asarray(points)
    wide = np.zeros((*points.shape[:-1], 4))
    wide[..., : points.shape[-1]] = points
    return wide


def as_vecs(points: ArrayLike) -> Array:
    """A copy of 2D or 3D points as a flat array of `Vec`s."""
    return padded(points).reshape(-1).view(_OPAQUE_VEC)


def resized(array: Array, count: int) -> Array:
    """A copy with `count` rows: cut short, or continued with zeros."""
    copy, kept = _aligned_zeros(array.dtype, count), min(count, len(array)) * array.itemsize
    copy.view(np.uint8)[:kept] = array.view(np.uint8)[:kept]
    return copy


def taken(array: Array, chosen: Any) -> Array:
    """`array[chosen]` for records, copied as whole rows. NumPy would copy field by field."""
    return array.view(f"V{array.itemsize}")[chosen].view(array.dtype)


def extended(array: Array, count: int) -> Array:
    """The array with `count` more rows of zeros, in the same memory if that has room.

    The memory grows by half at a time, so that adding rows one by one takes linear time.
    """
    size, memory = (len(array) + count) * array.itemsize, array.base
    if isinstance(memory, np.ndarray) and memory.dtype == np.uint8:
        start = _aligned_start(memory)
        if array.ctypes.data == memory.ctypes.data + start and start + size <= memory.size:
            memory[start + array.nbytes : start + size] = 0
            return np.ndarray(len(array) + count, array.dtype, memory, start)
    return resized(array, len(array) + max(count, len(array) // 2))[: len(array) + count]
