"""Makes vectors, matrices and colours: symbolic ones inside a formula, and arrays outside."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..lang import build
from ..lang.aliases import ColorLike, VectorLike
from ..lang.hints import Vec3
from ..lang.scope import is_tracing
from ..lang.types import DOUBLE, SINGLE, ScalarKind, vector
from ..lang.value import Value, as_value, is_symbolic
from ..support.colors import parse_color


def _in_formula(parts: tuple[VectorLike, ...]) -> bool:
    """Whether a constructor should give a symbolic value and not an array."""
    return is_tracing() or any(map(is_symbolic, parts))


def _precision(parts: tuple[VectorLike, ...]) -> np.dtype[Any]:
    arrays = [part for part in parts if isinstance(part, np.ndarray)]
    return SINGLE if arrays and np.result_type(*arrays) == SINGLE else DOUBLE


def _stacked(parts: tuple[Any, ...]) -> NDArray[Any]:
    return np.stack(np.broadcast_arrays(*parts), axis=-1)


def _joined(parts: tuple[Any, ...]) -> NDArray[Any]:
    return np.hstack(parts or [()])


# The constructors' annotations are strings so that the generated stub can name the alias.
def _vector_maker(size: int, kind: ScalarKind) -> Callable[..., Any]:
    type = vector(size, kind)

    def make(*parts: "VectorLike") -> Any:
        if _in_formula(parts):
            return Value(build.construct(type, parts))
        array = _stacked(parts) if len(parts) == size else _joined(parts)
        if array.shape[-1] not in (1, size):
            raise ValueError(f"a {type} takes 1 or {size} components, not {array.shape[-1]}")
        return np.broadcast_to(array, (*array.shape[:-1], size)).astype(
            type.dtype(_precision(parts))
        )

    make.__name__ = make.__qualname__ = str(type)
    make.__doc__ = f"The {type} made of these scalars and shorter vectors. One scalar fills it."
    return make


def _matrix_maker(size: int) -> Callable[..., Any]:
    def make(*columns: "VectorLike") -> Any:
        if len(columns) != size:
            raise ValueError(f"a mat{size} takes {size} columns, not {len(columns)}")
        if _in_formula(columns):
            return Value(build.from_columns(columns))
        return _stacked(columns).astype(_precision(columns))

    make.__name__ = make.__qualname__ = f"mat{size}"
    make.__doc__ = f"A matrix from its {size} columns."
    return make


vec2, vec3, vec4 = (_vector_maker(size, "float") for size in (2, 3, 4))
ivec2, ivec3, ivec4 = (_vector_maker(size, "int") for size in (2, 3, 4))
uvec2, uvec3, uvec4 = (_vector_maker(size, "uint") for size in (2, 3, 4))
mat2, mat3, mat4 = (_matrix_maker(size) for size in (2, 3, 4))


def rgb(color: ColorLike) -> Vec3:
    """The sRGB vector of a CSS name, a hex string, a grey level or three floats."""
    if is_symbolic(color):
        return vec3(color)
    return as_value(parse_color(color)) if is_tracing() else parse_color(color)
