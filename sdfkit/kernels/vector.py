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


_layouts: dict[str, Any] = {}


class Registers(types.Type):  # type: ignore[misc]
    """Holds only its name, since the cache pickles it."""

    @staticmethod
    def of(name: str, layout: Any) -> "Registers":
        _layouts[name] = layout
        return Registers(name)


register_model(Registers)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, _layouts[kind.name])
)

if TYPE_CHECKING:
    Vec: TypeAlias = Any
    Mat: TypeAlias = Any
else:
    Vec, Mat = Registers.of("Vec", _LANES), Registers.of("Mat", _COLUMNS)

Real = types.float64
_Emit = Callable[..., Any]
_overloads: dict[Any, dict[tuple[Any, ...], Any]] = {}


def _family(kind: Any) -> Any:
    return types.Number if isinstance(kind, types.Number) else kind


def define(function: Any, result: Any, *arguments: Any) -> Callable[[_Emit], _Emit]:
    """Gives `function` a meaning for these types, as code that `emit(builder, *values)` writes."""
    if function not in _overloads:
        known = _overloads[function] = {}

        @type_callable(function)  # type: ignore[untyped-decorator]
        def _(context: Any) -> Any:
            def typer(a: Any, b: Any = None, c: Any = None) -> Any:
                given = [each for each in (a, b, c) if each is not None]
                return known.get(tuple(map(_family, given)))

            return typer

    _overloads[function][tuple(map(_family, arguments))] = result

    def register(emit: _Emit) -> _Emit:
        @lower_builtin(function, *map(_family, arguments))  # type: ignore[untyped-decorator]
        def _(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            # Without this, some x86 cores are given their vectors in halves.
            set.add(builder.function.attributes, '"min-legal-vector-width"="512"')
            parts = zip(values, signature.args, arguments, strict=True)
            return emit(builder, *(context.cast(builder, *part) for part in parts))

        return emit

    return register


def new_function(result: Any, *arguments: Any) -> Callable[[_Emit], Callable[..., Any]]:
    def decorate(emit: _Emit) -> Callable[..., Any]:
        def name(*_: Any) -> Any:
            raise TypeError(f"{emit.__name__} exists only in kernels")

        define(name, result, *arguments)(emit)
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
    return builder.fmul(v, _shuffle(builder, _gather(builder, factor), 0, 0, 0, 0), flags=FUSED)


def _dot(builder: Any, a: Any, b: Any) -> Any:
    x, y, z = (builder.extract_element(builder.fmul(a, b), _INT(k)) for k in range(3))
    return builder.fadd(builder.fadd(x, y), z)


def unary(builder: Any, name: str, value: Any) -> Any:
    signature = ir.FunctionType(value.type, [value.type])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), [value])


def _columns(builder: Any, m: Any) -> list[Any]:
    return [builder.extract_value(m, k) for k in range(3)]


def _matrix(builder: Any, *columns: Any) -> Any:
    return cgutils.pack_array(builder, columns, _LANES)


FUSED = ("contract",)
for _operators, _name in (
    ((operator.add, operator.iadd), "fadd"),
    ((operator.sub, operator.isub), "fsub"),
    ((operator.mul, operator.imul), "fmul"),
):
    for _operator in _operators:
        define(_operator, Vec, Vec, Vec)(
            lambda builder, a, b, name=_name: getattr(builder, name)(a, b, flags=FUSED)
        )
define(operator.mul, Vec, Vec, Real)(_scaled)
define(operator.imul, Vec, Vec, Real)(_scaled)
for _operator in (operator.truediv, operator.itruediv):
    define(_operator, Vec, Vec, Real)(lambda b, v, x: _scaled(b, v, b.fdiv(_DOUBLE(1), x)))
define(operator.neg, Vec, Vec)(lambda builder, v: builder.fneg(v))
define(abs, Vec, Vec)(lambda builder, v: unary(builder, "llvm.fabs.v4f64", v))
define(operator.getitem, Real, Vec, Real)(lambda b, v, k: b.extract_element(v, b.fptosi(k, _INT)))

vec = new_function(Vec, Real, Real, Real)(_gather)
mat = new_function(Mat, Vec, Vec, Vec)(_matrix)
dot = new_function(Real, Vec, Vec)(_dot)


@define(operator.getitem, Vec, Mat, Real)
def _column(builder: Any, m: Any, k: Any) -> Any:
    x, y, z = _columns(builder, m)
    is_first, is_second = (builder.fcmp_ordered("==", k, _DOUBLE(n)) for n in (0, 1))
    return builder.select(is_first, x, builder.select(is_second, y, z))


@define(operator.matmul, Vec, Mat, Vec)
def _times_vector(builder: Any, m: Any, v: Any) -> Any:
    x, y, z = (
        builder.fmul(column, _shuffle(builder, v, k, k, k, k), flags=FUSED)
        for k, column in enumerate(_columns(builder, m))
    )
    return builder.fadd(builder.fadd(x, y, flags=FUSED), z, flags=FUSED)


@define(operator.matmul, Vec, Vec, Mat)
def _times_matrix(builder: Any, v: Any, m: Any) -> Any:
    return _gather(builder, *(_dot(builder, v, column) for column in _columns(builder, m)))


@define(operator.matmul, Mat, Mat, Mat)
def _product(builder: Any, a: Any, b: Any) -> Any:
    return _matrix(builder, *(_times_vector(builder, a, each) for each in _columns(builder, b)))


@new_function(Mat, Mat)
def transpose(builder: Any, m: Any) -> Any:
    cells = [[builder.extract_element(c, _INT(k)) for c in _columns(builder, m)] for k in range(3)]
    return _matrix(builder, *(_gather(builder, *row) for row in cells))


@new_function(Vec, Vec, Vec)
def cross(builder: Any, a: Any, b: Any) -> Any:
    """Not fused, so that the product of parallel vectors is exactly zero."""
    ahead, behind = (builder.fmul(u, _shuffle(builder, v, 1, 2, 0, 3)) for u, v in ((a, b), (b, a)))
    return _shuffle(builder, builder.fsub(ahead, behind), 1, 2, 0, 3)


@new_function(Real, Vec)
def length(builder: Any, v: Any) -> Any:
    return unary(builder, "llvm.sqrt.f64", _dot(builder, v, v))


@new_function(Vec, Vec, Vec)
def minimum(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


@new_function(Vec, Vec, Vec)
def maximum(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


@new_function(Vec, Vec)
def floor(builder: Any, v: Any) -> Any:
    return unary(builder, "llvm.floor.v4f64", v)


@new_function(types.boolean, Vec, Vec)
def all_less_equal(builder: Any, a: Any, b: Any) -> Any:
    """Whether a <= b on every axis."""
    lanes = builder.bitcast(builder.fcmp_ordered("<=", a, b), ir.IntType(4))
    return builder.icmp_unsigned("==", builder.or_(lanes, lanes.type(8)), lanes.type(15))


@new_function(Vec, Real)
def splat(builder: Any, x: Any) -> Any:
    return _gather(builder, x, x, x)


@new_function(Vec, Real)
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
            stored = context.get_data_type(element)
            array = context.make_array(kind)(context, builder)
            size, rows = (
                context.get_constant(types.intp, n)
                for n in (context.get_abi_sizeof(stored), count.literal_value)
            )
            data = cgutils.alloca_once(builder, stored, count.literal_value)
            context.populate_array(
                array, data=data, shape=[rows], strides=[size], itemsize=size, meminfo=None
            )
            return array._getvalue()

        return kind(count), emit

    return allocate


# Work space on the stack, of a size that is known when compiling. It is not cleared, and it
# ends with the helper that asked for it.
stack_vecs, stack_floats, stack_ints = map(_on_stack, (Vec, Real, types.int64))
