"""Eight rows at a time, for kernels whose long chains of arithmetic would leave a core waiting.

`array[lanes]` gathers, and assigning to it scatters. For records it gives a bundle, whose fields do
the same. The values work as numbers, `Vec`s and `Mat`s do, with `where` in the place of `if`.
"""

import operator
from functools import partial, reduce
from typing import TYPE_CHECKING, Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    overload,
    register_model,
)

from .vector import (
    FUSED,
    Mat,
    Real,
    Registers,
    Vec,
    cross,
    define,
    dot,
    length,
    new_function,
    unary,
)

WIDTH = 8

_INT, _WORD = ir.IntType(32), ir.IntType(64)
_WIDE = ir.VectorType(ir.DoubleType(), WIDTH)

if TYPE_CHECKING:
    Wide: TypeAlias = Any
    WideVec: TypeAlias = Any
    WideMat: TypeAlias = Any
    Mask: TypeAlias = Any
    Lanes: TypeAlias = Any
else:
    Wide, WideVec = Registers.of("Wide", _WIDE), Registers.of("WideVec", ir.ArrayType(_WIDE, 3))
    WideMat = Registers.of("WideMat", ir.ArrayType(ir.ArrayType(_WIDE, 3), 3))
    Mask = Registers.of("Mask", ir.VectorType(ir.IntType(1), WIDTH))
    Lanes = Registers.of("Lanes", ir.ArrayType(_INT, WIDTH))  # indices


class _Bundle(types.Type):  # type: ignore[misc]
    """The addresses of eight records."""

    def __init__(self, record: Any) -> None:
        self.record = record
        super().__init__(f"Bundle({record})")


register_model(_Bundle)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, ir.ArrayType(_WORD, WIDTH))
)


def _mix(builder: Any, a: Any, b: Any, order: Any) -> Any:
    order = list(order)
    return builder.shuffle_vector(a, b, ir.Constant(ir.VectorType(_INT, len(order)), order))


def _spread(builder: Any, x: Any) -> Any:
    if x.type == _WIDE:
        return x
    first = builder.insert_element(ir.Constant(_WIDE, None), x, _INT(0))
    return _mix(builder, first, first, [0] * WIDTH)


_parts, _packed = cgutils.unpack_tuple, cgutils.pack_array
_EVEN, _ODD = (0, 8, 2, 10, 4, 12, 6, 14), (1, 9, 3, 11, 5, 13, 7, 15)
_LOW, _HIGH = (0, 1, 8, 9, 4, 5, 12, 13), (2, 3, 10, 11, 6, 7, 14, 15)


def _transposed(builder: Any, rows: list[Any]) -> list[Any]:
    """Of each half of four wide values. It is its own inverse."""
    a, b, c, d = (
        _mix(builder, rows[k], rows[k + 1], order) for k in (0, 2) for order in (_EVEN, _ODD)
    )
    return [_mix(builder, u, v, order) for order in (_LOW, _HIGH) for u, v in ((a, c), (b, d))]


def _pointers(builder: Any, addresses: Any, offset: int, element: Any) -> list[Any]:
    return [
        builder.inttoptr(builder.add(a, _WORD(offset)), element.as_pointer()) for a in addresses
    ]


def _wide_type(kind: Any) -> Any:
    if isinstance(kind, types.Record):
        return _Bundle(kind)
    return {Vec: WideVec, Mat: WideMat}.get(
        kind, Lanes if isinstance(kind, types.Integer) else Wide
    )


def _gather(context: Any, builder: Any, kind: Any, addresses: Any, offset: int = 0) -> Any:
    if isinstance(kind, types.Record):
        return _packed(builder, addresses)
    if kind == Mat:
        return _packed(
            builder, [_gather(context, builder, Vec, addresses, offset + 32 * k) for k in range(3)]
        )
    values = [
        builder.load(p, align=1)
        for p in _pointers(builder, addresses, offset, context.get_data_type(kind))
    ]
    if kind == Vec:
        rows = [_mix(builder, values[k], values[k + 4], range(WIDTH)) for k in range(4)]
        return _packed(builder, _transposed(builder, rows)[:3])
    if isinstance(kind, types.Integer):
        return _packed(
            builder, [context.cast(builder, each, kind, types.uint32) for each in values]
        )
    wide = ir.Constant(ir.VectorType(values[0].type, WIDTH), None)
    for lane, value in enumerate(values):
        wide = builder.insert_element(wide, value, _INT(lane))
    return wide if kind == Real else builder.fpext(wide, _WIDE)


def _scatter(builder: Any, kind: Any, addresses: Any, offset: int, wide: Any) -> None:
    if kind == Vec:
        rows = _transposed(builder, [*_parts(builder, wide), ir.Constant(_WIDE, None)])
        values = [_mix(builder, row, row, range(half, half + 4)) for half in (0, 4) for row in rows]
    else:
        values = [builder.extract_element(wide, _INT(lane)) for lane in range(WIDTH)]
    for value, pointer in zip(
        values, _pointers(builder, addresses, offset, values[0].type), strict=True
    ):
        builder.store(value, pointer, align=1)


def _addresses(context: Any, builder: Any, kind: Any, array: Any, lanes: Any) -> list[Any]:
    start = builder.ptrtoint(context.make_array(kind)(context, builder, array).data, _WORD)
    size = _WORD(context.get_abi_sizeof(context.get_data_type(kind.dtype)))
    return [
        builder.add(start, builder.mul(builder.zext(index, _WORD), size))
        for index in _parts(builder, lanes)
    ]


@intrinsic  # type: ignore[untyped-decorator]
def _take(_: Any, array: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return _gather(context, builder, array.dtype, _addresses(context, builder, array, *values))

    return _wide_type(array.dtype)(array, lanes), emit


@intrinsic  # type: ignore[untyped-decorator]
def _put(_: Any, array: Any, lanes: Any, wide: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        _scatter(
            builder, array.dtype, _addresses(context, builder, array, *values[:2]), 0, values[2]
        )

    return types.none(array, lanes, _wide_type(array.dtype)), emit


@overload(operator.getitem, jit_options={"forceinline": True, "_nrt": False})
def _get_item(array, lanes):  # type: ignore[no-untyped-def]
    return (lambda array, lanes: _take(array, lanes)) if lanes == Lanes else None


@overload(operator.setitem, jit_options={"forceinline": True, "_nrt": False})
def _set_item(array, lanes, wide):  # type: ignore[no-untyped-def]
    return (lambda array, lanes, wide: _put(array, lanes, wide)) if lanes == Lanes else None


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = _Bundle

    def generic_resolve(self, bundle: _Bundle, name: str) -> Any:
        return _wide_type(bundle.record.typeof(name))


@lower_getattr_generic(_Bundle)  # type: ignore[untyped-decorator]
def _get_field(context: Any, builder: Any, bundle: _Bundle, value: Any, name: str) -> Any:
    return _gather(
        context,
        builder,
        bundle.record.typeof(name),
        _parts(builder, value),
        bundle.record.offset(name),
    )


@lower_setattr_generic(_Bundle)  # type: ignore[untyped-decorator]
def _set_field(_: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    record = signature.args[0].record
    _scatter(
        builder, record.typeof(name), _parts(builder, values[0]), record.offset(name), values[1]
    )


@intrinsic  # type: ignore[untyped-decorator]
def lanes_at(_: Any, indices: Any, start: Any) -> Any:
    """The 32-bit indices that lie in an array from `start` on."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        data = context.make_array(indices)(context, builder, values[0]).data
        first = builder.bitcast(
            builder.gep(data, [values[1]]), ir.ArrayType(_INT, WIDTH).as_pointer()
        )
        return builder.load(first, align=1)

    return Lanes(indices, types.int64), emit


@new_function(Lanes, types.int32, types.int32)
def lane_range(builder: Any, first: Any, end: Any) -> Any:
    """The indices from `first` on. Past the last one before `end`, they repeat that."""
    last, indices = builder.sub(end, _INT(1)), [builder.add(first, _INT(k)) for k in range(WIDTH)]
    return _packed(
        builder, [builder.select(builder.icmp_signed("<", k, end), k, last) for k in indices]
    )


def _lanewise(name: str, builder: Any, a: Any, b: Any) -> Any:
    a, b = _spread(builder, a), _spread(builder, b)
    if name in ("<", ">"):
        return builder.fcmp_ordered(name, a, b)
    if name in ("min", "max"):
        return builder.select(builder.fcmp_ordered("<" if name == "min" else ">", a, b), a, b)
    return getattr(builder, name)(a, b, flags=FUSED)


def _axiswise(name: str, builder: Any, a: Any, b: Any) -> Any:
    others = _parts(builder, b) if b.type == a.type else [b] * 3
    return _packed(
        builder, list(map(partial(_lanewise, name, builder), _parts(builder, a), others))
    )


for _function, _name, _result in (
    *((each, "fadd", Wide) for each in (operator.add, operator.iadd)),
    *((each, "fsub", Wide) for each in (operator.sub, operator.isub)),
    *((each, "fmul", Wide) for each in (operator.mul, operator.imul)),
    (operator.truediv, "fdiv", Wide),
    (min, "min", Wide),
    (max, "max", Wide),
    (operator.lt, "<", Mask),
    (operator.gt, ">", Mask),
):
    for _pair in ((Wide, Wide), (Wide, Real), (Real, Wide)):
        define(_function, _result, *_pair)(partial(_lanewise, _name))
    for _other in {"fadd": [WideVec], "fsub": [WideVec], "fmul": [Wide, Real]}.get(_name, []):
        define(_function, WideVec, WideVec, _other)(partial(_axiswise, _name))

define(operator.neg, Wide, Wide)(lambda builder, x: builder.fneg(x))
define(operator.neg, WideVec, WideVec)(lambda b, v: _packed(b, list(map(b.fneg, _parts(b, v)))))
define(operator.and_, Mask, Mask, Mask)(lambda builder, a, b: builder.and_(a, b))
define(operator.or_, Mask, Mask, Mask)(lambda builder, a, b: builder.or_(a, b))
sqrt = new_function(Wide, Wide)(lambda builder, x: unary(builder, f"llvm.sqrt.v{WIDTH}f64", x))
define(length, Wide, WideVec)(lambda b, v: unary(b, f"llvm.sqrt.v{WIDTH}f64", _dot(b, v, v)))


@define(dot, Wide, WideVec, WideVec)
def _dot(builder: Any, a: Any, b: Any) -> Any:
    return reduce(
        partial(_lanewise, "fadd", builder), _parts(builder, _axiswise("fmul", builder, a, b))
    )


@define(cross, WideVec, WideVec, WideVec)
def _cross(builder: Any, a: Any, b: Any) -> Any:
    def rolled(v: Any, by: int) -> Any:
        return _packed(builder, [builder.extract_value(v, (k + by) % 3) for k in range(3)])

    products = (_axiswise("fmul", builder, rolled(a, k), rolled(b, 3 - k)) for k in (1, 2))
    return _axiswise("fsub", builder, *products)


@define(operator.matmul, WideVec, WideMat, WideVec)
def _times(builder: Any, m: Any, v: Any) -> Any:
    terms = map(partial(_axiswise, "fmul", builder), _parts(builder, m), _parts(builder, v))
    return reduce(partial(_axiswise, "fadd", builder), terms)


@define(operator.getitem, Wide, WideVec, Real)
def _component(builder: Any, v: Any, k: Any) -> Any:
    x, y, z = _parts(builder, v)
    is_first, is_second = (builder.fcmp_ordered("==", k, k.type(n)) for n in (0, 1))
    return builder.select(is_first, x, builder.select(is_second, y, z))


define(operator.getitem, Real, Wide, types.int64)(
    lambda builder, x, k: builder.extract_element(x, k)
)


@define(operator.getitem, types.uint32, Lanes, types.int64)
def _index(builder: Any, lanes: Any, k: Any) -> Any:
    slot = cgutils.alloca_once_value(builder, lanes)
    return builder.load(builder.gep(slot, [_INT(0), k]))


def _select(builder: Any, mask: Any, a: Any, b: Any) -> Any:
    return builder.select(mask, _spread(builder, a), _spread(builder, b))


where = new_function(Wide, Mask, Wide, Wide)(_select)
for _pair in ((Wide, Real), (Real, Wide), (Real, Real)):
    define(where, Wide, Mask, *_pair)(_select)


@new_function(WideVec, Vec)
def broadcast(builder: Any, v: Any) -> Any:
    return _packed(builder, [_mix(builder, v, v, [k] * WIDTH) for k in range(3)])


@new_function(types.int64, Mask)
def bitmask(builder: Any, mask: Any) -> Any:
    """Bit k is lane k."""
    return builder.zext(builder.bitcast(mask, ir.IntType(WIDTH)), _WORD)


@new_function(types.int64, Lanes, Lanes)
def differing_lanes(builder: Any, a: Any, b: Any) -> Any:
    """Bit k says whether the two differ in lane k."""
    flags = map(partial(builder.icmp_signed, "!="), _parts(builder, a), _parts(builder, b))
    return reduce(
        builder.or_, (builder.shl(builder.zext(f, _WORD), _WORD(k)) for k, f in enumerate(flags))
    )


@new_function(types.int64, types.int64)
def lowest_bit(builder: Any, word: Any) -> Any:
    return builder.cttz(word, ir.IntType(1)(0))
