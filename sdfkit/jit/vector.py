"""Vectors and matrices that live in registers, so that kernels read like shaders.

A `Vec` is four doubles, of which the last is 0, and in 2D the last two. A `Mat` is three columns.
`m @ v` and `v @ m` mean what they do in NumPy, but `m[k]` is a column.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from .products import VectorLayout
from .registers import (
    FUSED,
    Real,
    RegisterType,
    call_intrinsic,
    choose_of_three,
    define,
    new_function,
    shuffle,
)

_DOUBLE, _INT = ir.DoubleType(), ir.IntType(32)
_VECTOR = ir.VectorType(_DOUBLE, 4)

Vec, Mat = RegisterType.of("Vec", _VECTOR), RegisterType.of("Mat", ir.ArrayType(_VECTOR, 3))

_columns = cgutils.unpack_tuple


def _swizzle(builder: Any, v: Any, *order: int) -> Any:
    return shuffle(builder, v, v, order)


def _components(builder: Any, v: Any) -> list[Any]:
    return [builder.extract_element(v, _INT(k)) for k in range(3)]


def _vector(builder: Any, *numbers: Any) -> Any:
    v = ir.Constant(_VECTOR, None)
    for lane, number in enumerate(numbers):
        v = builder.insert_element(v, number, _INT(lane))
    return v


def _matrix(builder: Any, *columns: Any) -> Any:
    return cgutils.pack_array(builder, columns, _VECTOR)


def _scaled(builder: Any, v: Any, factor: Any) -> Any:
    return builder.fmul(v, _swizzle(builder, _vector(builder, factor), 0, 0, 0, 0), flags=FUSED)


# The products are not fused, so that the cross product of a vector with itself is exactly zero.
_LAYOUT = VectorLayout(
    Vec,
    Real,
    _components,
    rolled=lambda builder, v: _swizzle(builder, v, 1, 2, 0, 3),
    componentwise=lambda builder, instruction, a, b: getattr(builder, instruction)(a, b),
    flags=(),
)
_LAYOUT.define_products()

for _operators, _instruction in (
    ((operator.add, operator.iadd), "fadd"),
    ((operator.sub, operator.isub), "fsub"),
    ((operator.mul, operator.imul), "fmul"),
):
    for _operator in _operators:
        define(_operator, Vec, Vec, Vec)(
            lambda builder, a, b, name=_instruction: getattr(builder, name)(a, b, flags=FUSED)
        )
define(operator.mul, Vec, Vec, Real)(_scaled)
define(operator.imul, Vec, Vec, Real)(_scaled)
define(operator.mul, Vec, Real, Vec)(lambda builder, factor, v: _scaled(builder, v, factor))
for _operator in (operator.truediv, operator.itruediv):
    define(_operator, Vec, Vec, Real)(lambda b, v, x: _scaled(b, v, b.fdiv(_DOUBLE(1), x)))
define(operator.neg, Vec, Vec)(lambda builder, v: builder.fneg(v))
define(abs, Vec, Vec)(lambda builder, v: call_intrinsic(builder, "fabs", v))
define(operator.getitem, Real, Vec, Real)(lambda b, v, k: b.extract_element(v, b.fptosi(k, _INT)))
define(operator.getitem, Vec, Mat, Real)(lambda b, m, k: choose_of_three(b, _columns(b, m), k))


@new_function(Vec, Real, Real, Real)
def vec(builder: Any, x: Any, y: Any, z: Any) -> Any:
    return _vector(builder, x, y, z)


@new_function(Mat, Vec, Vec, Vec)
def mat(builder: Any, *columns: Any) -> Any:
    return _matrix(builder, *columns)


@define(operator.matmul, Vec, Mat, Vec)
def _matrix_times_vector(builder: Any, m: Any, v: Any) -> Any:
    x, y, z = (
        builder.fmul(column, _swizzle(builder, v, k, k, k, k), flags=FUSED)
        for k, column in enumerate(_columns(builder, m))
    )
    return builder.fadd(builder.fadd(x, y, flags=FUSED), z, flags=FUSED)


@define(operator.matmul, Vec, Vec, Mat)
def _vector_times_matrix(builder: Any, v: Any, m: Any) -> Any:
    return _vector(builder, *(_LAYOUT.dot(builder, v, column) for column in _columns(builder, m)))


@define(operator.matmul, Mat, Mat, Mat)
def _matrix_times_matrix(builder: Any, a: Any, b: Any) -> Any:
    columns = (_matrix_times_vector(builder, a, column) for column in _columns(builder, b))
    return _matrix(builder, *columns)


@new_function(Mat, Mat)
def transpose(builder: Any, m: Any) -> Any:
    rows = zip(*(_components(builder, column) for column in _columns(builder, m)), strict=True)
    return _matrix(builder, *(_vector(builder, *row) for row in rows))


@new_function(Vec, Vec, Vec)
def minimum(builder: Any, a: Any, b: Any) -> Any:
    """Per component. Where either is NaN it gives b's."""
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


@new_function(Vec, Vec, Vec)
def maximum(builder: Any, a: Any, b: Any) -> Any:
    """Per component. Where either is NaN it gives b's."""
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


@new_function(Real, types.boolean, Real, Real)
def select(builder: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    """Chooses with a mask. Unless told not to, LLVM would branch around a costly operand."""
    chosen = builder.select(condition, if_true, if_false)
    chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
    return chosen


define(select, Vec, types.boolean, Vec, Vec)(ir.IRBuilder.select)


@new_function(Vec, Vec)
def floor(builder: Any, v: Any) -> Any:
    return call_intrinsic(builder, "floor", v)


@new_function(types.boolean, Vec, Vec)
def all_less_equal(builder: Any, a: Any, b: Any) -> Any:
    """Whether a <= b on the three axes. The fourth lane is ignored."""
    bits = builder.bitcast(builder.fcmp_ordered("<=", a, b), ir.IntType(4))
    return builder.icmp_unsigned("==", builder.or_(bits, bits.type(0b1000)), bits.type(0b1111))


@new_function(Vec, Real)
def splat(builder: Any, x: Any) -> Any:
    """The vector (x, x, x)."""
    return _vector(builder, x, x, x)


@new_function(Vec, Real)
def axis(builder: Any, k: Any) -> Any:
    """The unit vector along axis k."""
    return builder.insert_element(ir.Constant(_VECTOR, None), _DOUBLE(1), builder.fptosi(k, _INT))
