"""`numba_type`: what the annotation of a kernel's parameter, or of a field, means to Numba."""

from functools import cache
from typing import Any, get_args, get_origin

import numba
import numpy as np
from numba import types
from numba.extending import models, register_model

from .records import Record, Rows, dtype_of
from .vocabulary import NumbaProxy


class _RecordType(types.Record):  # type: ignore[misc]
    """Numba's record type, for fields such as `Vec`, for which Numba knows no dtype."""

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(f"V{self.size}")


register_model(_RecordType)(models.RecordModel)


@cache
def numba_type(kind: Any) -> Any:
    """Nothing counts as aligned, because NumPy promises only 16 bytes and a `Vec` needs 32."""
    if isinstance(kind, NumbaProxy):
        return kind.original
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
    return _RecordType(fields, layout.itemsize, aligned=False)
