"""What native code knows of this process: functions of CPython, NumPy and libm, and some objects.

It finds them in a table of addresses, so the code itself holds none and can be kept on disk. The
few struct layouts that it relies on are checked against live objects first.
"""

import ctypes
import math
import sys
from functools import cache, partial
from typing import Any

import numpy as np

from ...lang.scope import scopes
from ..program import Array
from ..scalar import log2
from .dispatcher import Dispatcher
from .readers import find_reader, readers
from .vector import Matrix, Vector

# Offsets in bytes, as in the headers of CPython and of NumPy 2.
OBJECT_TYPE, FLOAT_VALUE, TUPLE_SIZE, TUPLE_ITEMS = 8, 16, 16, tuple.__basicsize__
ARRAY_DATA, ARRAY_NDIM, ARRAY_SHAPE, ARRAY_STRIDES, ARRAY_DTYPE = 16, 24, 32, 40, 56
DTYPE_BYTEORDER, DTYPE_NUM, DTYPE_ITEMSIZE = 26, 28, 40
# `Py_buffer` is part of the stable ABI.
BUFFER_DATA, BUFFER_ITEMSIZE, BUFFER_NDIM, BUFFER_SHAPE, BUFFER_STRIDES = 0, 24, 36, 48, 56
BUFFER_WORDS = 10
_TYPE_FLAGS, _HAS_VECTORCALL = 168, 1 << 11

_PYTHON_FUNCTIONS = """
    Py_IncRef Py_DecRef PyBool_FromLong PyFloat_FromDouble PyLong_FromLongLong
    PyLong_AsLongLongAndOverflow PyTuple_New PyTuple_SetItem PyDict_GetItem PyDict_Size
    PySequence_Size PySequence_GetItem PyObject_Call PyObject_CallOneArg PyObject_Vectorcall
    PyObject_GetBuffer PyBuffer_Release PyErr_Occurred PyErr_CheckSignals PyEval_SaveThread
    PyEval_RestoreThread
""".split()
_NUMPY_FUNCTIONS = {"PyArray_Scalar": 60, "PyArray_NewFromDescr": 94}  # places in its C API
_NUMPY_ABI = 0x02000000
_LIBM_FUNCTIONS = {"sin": 1, "cos": 1, "exp": 1, "log": 1, "log2": 1, "pow": 2, "atan2": 2}
_LIBM_PROBES = 64  # two libraries differ in a last bit much more often than once in this many
_OBJECTS = {
    "none": None, "type": type, "float": float, "int": int, "bool": bool, "tuple": tuple,
    "list": list, "ndarray": np.ndarray, "vector": Vector, "matrix": Matrix,
    "readers": readers, "find_reader": find_reader, "scopes": scopes,
}  # fmt: skip

SYMBOLS = (*_PYTHON_FUNCTIONS, *_NUMPY_FUNCTIONS, *_LIBM_FUNCTIONS, *_OBJECTS)


@cache
def symbol_table() -> Array | None:
    """The address of each of `SYMBOLS`, or None if this process is not what the code expects."""
    if sys.implementation.name != "cpython" or sys.byteorder != "little":
        return None
    # This rules out 32-bit, free-threaded and reference-tracing builds.
    if object.__basicsize__ != 16 or ctypes.sizeof(ctypes.c_void_p) != 8:
        return None
    try:
        python = [_address(ctypes.pythonapi[name]) for name in _PYTHON_FUNCTIONS]
        numpy, libm = _numpy_functions(), _libm_functions()
    except (AttributeError, OSError):
        return None
    if not (numpy and libm and _has_expected_layouts()):
        return None
    return np.array([*python, *numpy, *libm, *map(id, _OBJECTS.values())], np.int64)


def inherit_vectorcall() -> None:
    """Lets a `Dispatcher` be called without a tuple of its arguments, as a `partial` is.

    From Python 3.12 on, a subclass inherits that by itself. In 3.11 it gets all but the flag.
    """
    if sys.version_info < (3, 12) and partial.__flags__ & _HAS_VECTORCALL:
        flags = ctypes.c_ulong.from_address(id(Dispatcher) + _TYPE_FLAGS)
        if flags.value == Dispatcher.__flags__:
            flags.value |= _HAS_VECTORCALL


def _address(function: Any) -> int:
    return ctypes.cast(function, ctypes.c_void_p).value or 0


def _numpy_functions() -> list[int] | None:
    """Does what `import_array` does in an extension module."""
    prototype = ctypes.PYFUNCTYPE(ctypes.POINTER(ctypes.c_int64), ctypes.py_object, ctypes.c_char_p)
    capsule = sys.modules["numpy._core._multiarray_umath"]._ARRAY_API
    api = prototype(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, None)
    is_known = ctypes.PYFUNCTYPE(ctypes.c_uint)(api[0])() == _NUMPY_ABI
    return [api[index] for index in _NUMPY_FUNCTIONS.values()] if is_known else None


def _libm_functions() -> list[int] | None:
    """The functions behind Python's `math`, so that native code rounds as plain Python does."""
    library = ctypes.CDLL(
        "ucrtbase" if sys.platform == "win32" else getattr(math, "__file__", None)
    )
    addresses = []
    for name, arity in _LIBM_FUNCTIONS.items():
        function = ctypes.CFUNCTYPE(*[ctypes.c_double] * (1 + arity))((name, library))
        probes = [(k * k / 97, 7 / k)[:arity] for k in range(1, _LIBM_PROBES + 1)]
        in_python: Any = log2 if name == "log2" else getattr(math, name)
        if any(function(*probe) != in_python(*probe) for probe in probes):
            return None
        addresses.append(_address(function))
    return addresses


def _has_expected_layouts() -> bool:
    def field(owner: object, offset: int, type: Any = ctypes.c_int64) -> Any:
        return type.from_address(id(owner) + offset).value

    def words(address: int) -> tuple[int, ...]:
        return tuple((ctypes.c_int64 * 2).from_address(address))

    number, array = 1.5, np.zeros((3, 10), ">f4")[:, ::2]
    pair = number, array
    return bool(
        field(number, OBJECT_TYPE) == id(float)
        and field(number, FLOAT_VALUE, ctypes.c_double) == number
        and field(pair, TUPLE_SIZE) == len(pair)
        and words(id(pair) + TUPLE_ITEMS) == tuple(map(id, pair))
        and field(array, ARRAY_DATA) == array.ctypes.data
        and field(array, ARRAY_NDIM, ctypes.c_int32) == array.ndim
        and field(array, ARRAY_DTYPE) == id(array.dtype)
        and words(field(array, ARRAY_SHAPE)) == array.shape
        and words(field(array, ARRAY_STRIDES)) == array.strides
        and field(array.dtype, DTYPE_BYTEORDER, ctypes.c_char) == b">"
        and field(array.dtype, DTYPE_NUM, ctypes.c_int32) == array.dtype.num
        and field(array.dtype, DTYPE_ITEMSIZE) == array.itemsize
    )
