"""Checks a formula's arguments and turns them into arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..lang.function import Parameter
from ..lang.hints import FACTOR, FLOATS, MATRIX, ROWS, VECTOR, Hint
from ..lang.inputs import MAX_TABLE_ROWS
from ..lang.types import DOUBLE, FLOAT, INTEGER_RANGES, SINGLE, ScalarKind, Type, integer_range
from ..support.masks import MaskedError
from ..support.pyglm import as_array

# Types by array shape. Every call needs one, and a look-up is faster than making it.
_VECTORS: dict[tuple[int, ...], Type] = {(n,): Type("float", (n,)) for n in (2, 3, 4)}
_MATRICES: dict[tuple[int, ...], Type] = {(n, n): Type("float", (n, n)) for n in (2, 3, 4)}


def read_argument(owner: str, name: str, hint: Hint, argument: object) -> tuple[NDArray[Any], Type]:
    """Validates one argument of the function `owner` against its hint.

    It returns the argument as an array, in its own dtype, and the type of one element of the batch.
    """
    try:
        array = as_array(argument, f"{owner}: {name}")
    except MaskedError:
        raise
    except ValueError:
        raise ValueError(
            f"{owner}: {name} must be an array, but its rows differ in length"
        ) from None
    type = hint.type
    if type.kind in INTEGER_RANGES and array.dtype.kind not in "iub" and _holds_integers(argument):
        array = np.array(argument, object)  # NumPy has no integer dtype for all of them
        check_range(f"{owner}: {name}", array, type.kind)
        array = array.astype(np.int64)
    if array.dtype.kind not in ("biuf" if type.kind == "float" else "biu"):
        wanted = {"float": "real numbers", "bool": "booleans"}.get(type.kind, "integers")
        got = f"an array of {array.dtype}" if array.ndim else repr(argument)
        raise TypeError(f"{owner}: {name} must hold {wanted}, got {got}")
    if type.kind in INTEGER_RANGES:
        check_range(f"{owner}: {name}", array, type.kind)
    if hint.family is VECTOR:
        if array.shape[-1:] not in _VECTORS:
            raise _wrong_shape(owner, name, "2, 3 or 4 components on its last axis", array)
        type = _VECTORS[array.shape[-1:]]
    elif hint.family is MATRIX:
        if array.shape[-2:] not in _MATRICES:
            raise _wrong_shape(owner, name, "shape (..., n, n), n from 2 to 4", array)
        type = _MATRICES[array.shape[-2:]]
    elif hint.family is ROWS:
        if array.shape[1:] != type.shape or not (hint.minimum or 1) <= len(array) <= MAX_TABLE_ROWS:
            needs = f"shape (n, {type.size}), n from {hint.minimum} to {MAX_TABLE_ROWS:,}"
            raise _wrong_shape(owner, name, needs, array)
        return array, type._replace(rows=len(array))
    elif type.shape and array.shape[-len(type.shape) :] != type.shape:
        if array.shape == (0,):
            array = array.reshape(0, *type.shape)
        elif hint.minimum == 0 and not array.ndim:  # one size for all axes
            array = np.full(type.shape, array)
        else:
            vector = f"{type.size} components on its last axis"
            raise _wrong_shape(
                owner,
                name,
                vector if type.is_vector else f"shape (..., {type.shape[0]}, {type.shape[0]})",
                array,
            )
    if hint.minimum is not None and array.size and (smallest := array.min()) < hint.minimum:
        raise ValueError(f"{owner}: {name} must be {hint.minimum} or more, got {smallest}")
    return array, type


def _holds_integers(argument: object) -> bool:
    is_plain = isinstance(argument, int | tuple | list)
    return is_plain and {*map(type, np.array(argument, object).flat)} == {int}


def check_range(what: str, array: NDArray[Any], kind: ScalarKind) -> None:
    """Raises if a number's whole part does not fit in an integer of this kind."""
    if not array.size or np.can_cast(array.dtype, Type(kind).dtype(DOUBLE)):
        return
    low, high = INTEGER_RANGES[kind]
    for extreme in np.array([array.min(), array.max()], array.dtype).tolist():
        if not low - 1 < extreme < high + 1:
            raise ValueError(f"{what} holds {extreme!r}, but {integer_range(kind)}")


def _wrong_shape(owner: str, name: str, needs: str, array: NDArray[Any]) -> ValueError:
    return ValueError(f"{owner}: {name} must have {needs}, got shape {array.shape}")


def working_precision(
    parameters: Sequence[Parameter],
    arguments: Sequence[Any],
    arrays: Sequence[NDArray[Any]],
    types: Sequence[Type],
) -> np.dtype[Any]:
    """The dtype in which a call computes: float32 if all its NumPy batches are, else float64.

    Python lists and numbers follow the arrays. Single NumPy values decide only if no array is a
    batch.
    """
    in_batches: list[bool] = []
    in_uniforms: list[bool] = []
    for parameter, argument, array, type in zip(parameters, arguments, arrays, types, strict=False):
        is_numpy = isinstance(argument, np.ndarray | np.float32)
        if is_numpy and parameter.hint.type.kind == "float" and array.dtype.kind != "b":
            is_batch = array.ndim > len(type.shape) and not type.rows
            (in_batches if is_batch else in_uniforms).append(array.dtype.char in "ef")
    are_float32 = in_batches or in_uniforms
    return SINGLE if are_float32 and all(are_float32) else DOUBLE


def group_channels(
    parameters: Sequence[Parameter], arrays: list[NDArray[Any]], types: list[Type]
) -> None:
    """Reinterprets an elementwise call on shapes like (n, 3) and (n, 1) as one on vec3 and float.

    The result is the same, but nothing has to be copied to broadcast along a short last axis.
    `arrays` and `types` are changed in place.
    """
    if len({array.shape for array in arrays} - {()}) < 2:
        return
    width = max(array.shape[-1] for array in arrays if array.ndim)
    if 2 <= width <= 4 and all(
        parameter.hint.family in (FLOATS, FACTOR) and array.shape[-1:] in ((), (1,), (width,))
        for parameter, array in zip(parameters, arrays, strict=True)
    ):
        for index, array in enumerate(arrays):
            types[index] = Type("float", (width,)) if array.shape[-1:] == (width,) else FLOAT
            arrays[index] = array[..., 0] if array.shape[-1:] == (1,) else array
