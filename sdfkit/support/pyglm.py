"""Reads PyGLM's quaternions, which show NumPy their w first, where sdfkit has it last.

Its matrices need no such care: their buffers have the strides of column-major storage.
"""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .masks import refuse_masked


def as_array(argument: object, what: str = "an array") -> NDArray[Any]:
    """Like `np.asarray`, but each quaternion of PyGLM's becomes (x, y, z, w).

    Masked values are refused, with `what` as the argument's name.
    """
    array = np.asarray(argument)
    if array is argument:
        return array
    refuse_masked(argument, array.ndim, what)
    if array.shape[-1:] != (4,) or not (glm := loaded_pyglm()):
        return array
    quaternions = glm.quat, glm.dquat

    def reordered(thing: Any, axes: int) -> Any:
        if isinstance(thing, quaternions):
            return thing.x, thing.y, thing.z, thing.w
        holds_quaternions = isinstance(thing, glm.array) and thing.element_type in quaternions
        if axes > 1 and (holds_quaternions or isinstance(thing, tuple | list)):
            return [reordered(each, axes - 1) for each in thing]
        return thing

    result = reordered(argument, array.ndim)
    return array if result is argument else np.asarray(result, array.dtype)


def loaded_pyglm() -> Any:
    """PyGLM's module if the program has imported it, under either of its names, or None."""
    module = sys.modules.get("pyglm.glm") or sys.modules.get("glm")
    return module if hasattr(module, "dquat") else None
