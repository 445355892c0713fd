"""Tells the marshaller how to read the instances of a class that it does not know by itself."""

import sys
from enum import IntEnum, auto
from typing import Any

import numpy as np

from ...support.masks import is_masked_array
from ...support.pyglm import loaded_pyglm

READER_BITS = 8  # above them, a reader of buffers has NumPy's number for the dtype
_MOST_CLASSES = 256  # bounds the memory of a program that keeps making classes


class Reader(IntEnum):
    NONE = 0  # the general path takes it
    FLOAT = auto()
    SEQUENCE = auto()
    ARRAY = auto()
    BUFFER = auto()
    FLOAT32_SCALAR = auto()  # a buffer, which also asks for float32 results
    QUATERNION = auto()  # a buffer whose first number belongs last


readers: dict[type, int] = {}


def find_reader(argument: object) -> int:
    """The reader for the argument's class, which is also noted in `readers`."""
    if len(readers) >= _MOST_CLASSES:
        readers.clear()
    reader = readers[type(argument)] = int(_choose(argument))
    return reader


def _choose(argument: Any) -> int:
    cls, glm, pygame = type(argument), loaded_pyglm(), sys.modules.get("pygame.math")
    if issubclass(cls, np.ndarray):
        return Reader.NONE if is_masked_array(argument) else Reader.ARRAY
    if cls is np.float64:
        return Reader.FLOAT
    is_named_tuple = cls.__bases__ == (tuple,) and hasattr(cls, "_fields")
    if is_named_tuple and not {"__array__", "__getitem__", "__iter__", "__len__"} & set(vars(cls)):
        return Reader.SEQUENCE
    if pygame and cls in (pygame.Vector2, pygame.Vector3):
        return Reader.SEQUENCE
    if glm and cls in (glm.quat, glm.dquat):
        probe = np.asarray(cls(4, 1, 2, 3))
        return _buffer(Reader.QUATERNION, probe) if probe.tolist() == [4, 1, 2, 3] else Reader.NONE
    is_pyglm = glm and cls.__module__ == glm.vec3.__module__
    is_scalar = issubclass(cls, np.generic) and cls.__module__ == "numpy"
    if is_scalar or (is_pyglm and ("vec" in cls.__name__ or "mat" in cls.__name__)):
        return _buffer(Reader.FLOAT32_SCALAR if cls is np.float32 else Reader.BUFFER, argument)
    return Reader.NONE


def _buffer(reader: Reader, sample: object) -> int:
    dtype = np.asarray(sample).dtype
    return reader | dtype.num << READER_BITS if dtype.kind in "biuf" else Reader.NONE
