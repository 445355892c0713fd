"""Makes vectors, matrices and colours: symbolic ones inside a formula, and arrays outside."""

from collections.abc import Callable, Sequence
from functools import WRAPPER_ASSIGNMENTS, partial
from inspect import signature
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..backends.arguments import check_range
from ..backends.program import Program
from ..backends.runner import Runner
from ..backends.single.dispatcher import dispatcher_of
from ..backends.single.route import ArgumentRule, CallingForm, Route, Router, Shapes
from ..backends.single.vector import as_single, with_swizzles
from ..lang import build
from ..lang.aliases import ColorLike, VectorLike
from ..lang.build import Operand
from ..lang.graph import ExprNode, Graph, Routine, variable
from ..lang.hints import Vec3
from ..lang.scope import is_tracing
from ..lang.types import DOUBLE, INTEGER_RANGES, SINGLE, Type, vector
from ..lang.value import Value, as_value, is_symbolic
from ..support.colors import parse_color
from ..support.pyglm import as_array


def _constructor(type: Type) -> Callable[..., Any]:
    router = Router(partial(CallingForm, type.shape[0]))

    # The annotation is a string so that the generated stub can name the alias.
    def make_vector(*parts: "VectorLike") -> Any:
        return _construct(type, router, parts)

    def make_matrix(*columns: "VectorLike") -> Any:
        return _construct(type, router, columns)

    make: Any = make_matrix if type.is_matrix else make_vector
    make.__name__ = make.__qualname__ = str(type)
    make.__doc__ = (
        f"A matrix from its {type.shape[0]} columns, or its {type.size} numbers column by column."
        if type.is_matrix
        else f"The {type} made of these scalars and shorter vectors. One scalar fills it."
    )
    make.router = router
    dispatcher = dispatcher_of(make)
    dispatcher.__signature__ = signature(make)
    for name in WRAPPER_ASSIGNMENTS:
        setattr(dispatcher, name, getattr(make, name))
    return dispatcher


def _construct(type: Type, router: Router, parts: tuple[Any, ...]) -> Any:
    size = type.shape[0]
    if type.is_matrix and len(parts) == type.size:
        column = (vec2, vec3, vec4)[size - 2]
        parts = tuple(column(*parts[k : k + size]) for k in range(0, type.size, size))
    if type.is_matrix and len(parts) != size:
        raise ValueError(f"a {type} takes {size} columns or {type.size} numbers, not {len(parts)}")
    if is_tracing() or any(map(is_symbolic, parts)):
        return Value(_node(type, parts))
    arrays, precision = list(map(as_array, parts)), _precision(parts)
    for part, array in zip(parts, arrays, strict=True):
        if array.dtype.kind not in "biuf":
            got = f"an array of {array.dtype}" if array.ndim > 1 else repr(part)
            raise TypeError(f"a {type} takes real numbers, got {got}")
        # As in a formula, an ivec and a uvec convert to each other by their bits.
        if type.kind in INTEGER_RANGES and array.dtype not in (np.int32, np.uint32):
            check_range(f"a part of this {type}", array, type.kind)
    if len(parts) <= size:
        shapes = tuple([array.shape for array in arrays])
        if route := router.route(shapes, partial(_route, type, shapes)):
            return router.run(route, arrays, precision)
    if len(parts) == size:
        array = np.stack(np.broadcast_arrays(*arrays), axis=-1)
    else:
        batch = np.broadcast_shapes(*(each.shape[:-1] for each in arrays))
        pieces = [np.broadcast_to(each, (*batch, *(each.shape[-1:] or (1,)))) for each in arrays]
        array = np.concatenate(pieces or [np.empty(0)], axis=-1)
    if array.shape[-1] not in (1, size):
        raise ValueError(f"a {type} takes 1 or {size} components, not {array.shape[-1]}")
    whole = np.broadcast_to(array, (*array.shape[:-1], size))
    result = whole.astype(type.dtype(precision))
    return as_single(result) if result.shape == type.shape else result


def _node(type: Type, parts: Sequence[Operand]) -> ExprNode:
    return build.from_columns(parts) if type.is_matrix else build.construct(type, parts)


def _route(type: Type, shapes: Shapes) -> Route | None:
    """The route for parts of these shapes, if together they make just one value."""
    parts = [variable(Type("float", shape)) for shape in shapes]
    if type.is_matrix:
        is_whole = set(shapes) == {type.shape[:1]}
    else:
        size = sum(part.type.size for part in parts)
        is_whole = size in (1, type.size) and not any(part.type.is_matrix for part in parts)
    if not is_whole:
        return None
    routine = Routine(str(type), "", Graph(parts, [_node(type, parts)]), (), None, False)
    low, high = INTEGER_RANGES.get(type.kind, (None, None))
    rule = ArgumentRule(low, high, promotes=True)
    return Route(Runner(Program(routine)), [rule] * len(parts))


def _precision(parts: tuple[VectorLike, ...]) -> np.dtype[Any]:
    arrays: list[NDArray[Any]] = [part for part in parts if isinstance(part, np.ndarray)]
    return SINGLE if arrays and np.result_type(*arrays) == SINGLE else DOUBLE


vec2, vec3, vec4 = (_constructor(vector(size)) for size in (2, 3, 4))
ivec2, ivec3, ivec4 = (_constructor(vector(size, "int")) for size in (2, 3, 4))
uvec2, uvec3, uvec4 = (_constructor(vector(size, "uint")) for size in (2, 3, 4))
mat2, mat3, mat4 = (_constructor(Type("float", (size, size))) for size in (2, 3, 4))


def rgb(color: ColorLike) -> Vec3:
    """The sRGB vector of a CSS name, a hex string, a grey level or three floats."""
    if is_symbolic(color):
        return vec3(color)
    return as_value(parse_color(color)) if is_tracing() else with_swizzles(parse_color(color))
