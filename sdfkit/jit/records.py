"""The annotations of kernels and records, and the NumPy types that they stand for."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, TypeVar, overload

import numpy as np

from .vocabulary import WIDTH, Lanes, Mat, Vec, Wide, WideMat, WideVec

T = TypeVar("T")
_DTYPES = {
    Vec: (float, 4),
    Mat: (float, (3, 4)),
    Wide: (float, WIDTH),
    WideVec: (float, (3, WIDTH)),
    WideMat: (float, (3, 3, WIDTH)),
    Lanes: (np.uint32, WIDTH),
}

if TYPE_CHECKING:
    UInt32: TypeAlias = int
    Int32: TypeAlias = int
    Int64: TypeAlias = int
    UInt8: TypeAlias = int
    Float32: TypeAlias = float
else:
    # Numba checks a signed index for being negative at each use, so UInt32 indexes faster.
    UInt8, UInt32, Int32, Int64, Float32 = np.uint8, np.uint32, np.int32, np.int64, np.float32


class Record:
    """Declares a row of a structured array. A subclass's annotations are the fields, in order."""


class Rows(Protocol[T]):
    """Annotates a contiguous array of numbers, `Vec`s or records. A NumPy array is one."""

    @overload
    def __getitem__(self, index: int, /) -> T: ...
    @overload
    def __getitem__(self, index: slice, /) -> "Rows[T]": ...
    def __setitem__(self, index: Any, value: T, /) -> None: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[T]: ...


@cache
def dtype_of(kind: Any) -> np.dtype[Any]:
    """The NumPy type for the annotation of a field, or for a whole record."""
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
