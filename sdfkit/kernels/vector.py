"""Vectors and matrices that live in registers, so that kernels read like shaders.

A `Vec` is four doubles, of which the last is 0, and in 2D the last two. A `Mat` is three columns.
`m @ v` and `v @ m` mean what they do in NumPy, and `m[k]` is a column.
"""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

_DOUBLE, _INT = ir.DoubleType(), ir.IntType(32)
_LANES = ir.VectorType(_DOUBLE, 4)
_COLUMNS = ir.ArrayType(_LANES, 3)


class _Registers(types.Type):  # type: ignore[misc]
    """Holds only its name, since the cache pickles it."""


@register_model(_Registers)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, type: Any) -> None:
        super().__init__(manager, type, _LANES if type.name == "Vec" else _COLUMNS)


if TYPE_CHECKING:
    Vec: TypeAlias = Any
    Mat: TypeAlias = Any
else:
    Vec, Mat = _Registers("Vec"), _Registers("Mat")

Real = types.float64
_Emit = Callable[..., Any]
_overloads: dict[Any, dict[tuple[Any, ...], Any]] = {}


def _define(function: Any, result: Any, *arguments: Any) -> Callable[[_Emit], _Emit]:
    """Gives `function` a meaning for these types, as code that `emit(builder, *values)` writes."""
    if function not in _overloads:
        known = _overloads[function] = {}

        @type_callable(function)  # type: ignore[untyped-decorator]
        def _(context: Any) -> Any:
            def typer(a: Any, b: Any = None, c: Any = None) -> Any:
                given = [each for each in (a, b, c) if each is not None]
                key = tuple(Real if isinstance(t, types.Number) else t for t in given)
                return known.get(key)

            return typer

    _overloads[function][arguments] = result

    def register(emit: _Emit) -> _Emit:
        @lower_builtin(function, *(types.Number if t is Real else t for t in arguments))  # type: ignore[untyped-decorator]
        def _(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            parts = zip(values, signature.args, arguments, strict=True)
            return emit(builder, *(context.cast(builder, *part) for part in parts))

        return emit

    return register


def _function(result: Any, *arguments: Any) -> Callable[[_Emit], Callable[..., Any]]:
    def decorate(emit: _Emit) -> Callable[..., Any]:
        def name(*_: Any) -> Any:
            raise TypeError(f"{emit.__name__} exists only in kernels")

        _define(name, result, *arguments)(emit)
        return name

    return decorate


def _shuffle(builder: Any, v: Any, *order: int) -> Any:
    return builder.shuffle_vector(v, v, ir.Constant(ir.VectorType(_INT, 4), order))


def _gather(builder: Any, *numbers: Any) -> Any:
    v = ir.Constant(_LANES, None)
    for lane, number in enumerate(numbers):
        v = builder.insert_element(v, number, _INT(lane))
    return v


def _scaled(builder: Any, v: Any, factor: Any) -> Any:
    return builder.fmul(v, _shuffle(builder, _gather(builder, factor), 0, 0, 0, 0), flags=_FUSED)


def _dot(builder: Any, a: Any, b: Any) -> Any:
    x, y, z = (builder.extract_element(builder.fmul(a, b), _INT(k)) for k in range(3))
    return builder.fadd(builder.fadd(x, y), z)


def _unary(builder: Any, name: str, value: Any) -> Any:
    signature = ir.FunctionType(value.type, [value.type])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), [value])


def _columns(builder: Any, m: Any) -> list[Any]:
    return [builder.extract_value(m, k) for k in range(3)]


def _matrix(builder: Any, *columns: Any) -> Any:
    return cgutils.pack_array(builder, columns, _LANES)


_FUSED = ("contract",)
for _operators, _name in (
    ((operator.add, operator.iadd), "fadd"),
    ((operator.sub, operator.isub), "fsub"),
    ((operator.mul, operator.imul), "fmul"),
):
    for _operator in _operators:
        _define(_operator, Vec, Vec, Vec)(
            lambda builder, a, b, name=_name: getattr(builder, name)(a, b, flags=_FUSED)
        )
_define(operator.mul, Vec, Vec, Real)(_scaled)
_define(operator.imul, Vec, Vec, Real)(_scaled)
for _operator in (operator.truediv, operator.itruediv):
    _define(_operator, Vec, Vec, Real)(lambda b, v, x: _scaled(b, v, b.fdiv(_DOUBLE(1), x)))
_define(operator.neg, Vec, Vec)(lambda builder, v: builder.fneg(v))
_define(abs, Vec, Vec)(lambda builder, v: _unary(builder, "llvm.fabs.v4f64", v))
_define(operator.getitem, Real, Vec, Real)(lambda b, v, k: b.extract_element(v, b.fptosi(k, _INT)))

vec = _function(Vec, Real, Real, Real)(_gather)
mat = _function(Mat, Vec, Vec, Vec)(_matrix)
dot = _function(Real, Vec, Vec)(_dot)


@_define(operator.getitem, Vec, Mat, Real)
def _column(builder: Any, m: Any, k: Any) -> Any:
    x, y, z = _columns(builder, m)
    is_first, is_second = (builder.fcmp_ordered("==", k, _DOUBLE(n)) for n in (0, 1))
    return builder.select(is_first, x, builder.select(is_second, y, z))


@_define(operator.matmul, Vec, Mat, Vec)
def _times_vector(builder: Any, m: Any, v: Any) -> Any:
    x, y, z = (
        builder.fmul(column, _shuffle(builder, v, k, k, k, k), flags=_FUSED)
        for k, column in enumerate(_columns(builder, m))
    )
    return builder.fadd(builder.fadd(x, y, flags=_FUSED), z, flags=_FUSED)


@_define(operator.matmul, Vec, Vec, Mat)
def _times_matrix(builder: Any, v: Any, m: Any) -> Any:
    return _gather(builder, *(_dot(builder, v, column) for column in _columns(builder, m)))


@_define(operator.matmul, Mat, Mat, Mat)
def _product(builder: Any, a: Any, b: Any) -> Any:
    return _matrix(builder, *(_times_vector(builder, a, each) for each in _columns(builder, b)))


@_function(Mat, Mat)
def transposed(builder: Any, m: Any) -> Any:
    cells = [[builder.extract_element(c, _INT(k)) for c in _columns(builder, m)] for k in range(3)]
    return _matrix(builder, *(_gather(builder, *row) for row in cells))


@_function(Vec, Vec, Vec)
def cross(builder: Any, a: Any, b: Any) -> Any:
    """Not fused, so that the product of parallel vectors is exactly zero."""
    ahead, behind = (builder.fmul(u, _shuffle(builder, v, 1, 2, 0, 3)) for u, v in ((a, b), (b, a)))
    return _shuffle(builder, builder.fsub(ahead, behind), 1, 2, 0, 3)


@_function(Real, Vec)
def length(builder: Any, v: Any) -> Any:
    return _unary(builder, "llvm.sqrt.f64", _dot(builder, v, v))


@_function(Vec, Vec, Vec)
def least(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


@_function(Vec, Vec, Vec)
def most(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


@_function(Vec, Vec)
def floored(builder: Any, v: Any) -> Any:
    return _unary(builder, "llvm.floor.v4f64", v)


@_function(types.boolean, Vec, Vec)
def is_below(builder: Any, a: Any, b: Any) -> Any:
    """Whether a <= b on every axis."""
    lanes = builder.bitcast(builder.fcmp_ordered("<=", a, b), ir.IntType(4))
    return builder.icmp_unsigned("==", builder.or_(lanes, lanes.type(8)), lanes.type(15))


@_function(Vec, Real)
def splat(builder: Any, x: Any) -> Any:
    return _gather(builder, x, x, x)


@_function(Vec, Real)
def axis(builder: Any, k: Any) -> Any:
    """The unit vector along an axis."""
    return builder.insert_element(ir.Constant(_LANES, None), _DOUBLE(1), builder.fptosi(k, _INT))


def _on_stack(element: Any) -> Any:
    @intrinsic(prefer_literal=True)  # type: ignore[untyped-decorator]
    def allocate(_: Any, count: Any) -> Any:
        if not isinstance(count, types.IntegerLiteral):
            return None
        kind = types.Array(element, 1, "C")

        def emit(context: Any, builder: Any, *_: Any) -> Any:
            stored, array = context.get_data_type(element), context.make_array(kind)(context, builder)
            size, rows = (
                context.get_constant(types.intp, n)
                for n in (context.get_abi_sizeof(stored), count.literal_value)
            )
            data = cgutils.alloca_once(builder, stored, count.literal_value)
            context.populate_array(array, data=data, shape=[rows], strides=[size], itemsize=size, meminfo=None)
            return array._getvalue()

        return kind(count), emit

    return allocate


# Work space on the stack, of a size that is known when compiling. It is not cleared.
spare_vecs, spare_floats, spare_ints = map(_on_stack, (Vec, Real, types.int64))
