"""Moves rows between arrays and SIMD lanes: `array[lanes]` gathers, and assigning to it scatters.

Floats gather into a `Wide`, `Vec`s into a `WideVec`, `Mat`s into a `WideMat`, and integers into
`Lanes`. Records gather into a bundle of their addresses, whose fields gather and scatter in turn.
Only doubles and `Vec`s can be scattered. Where two lanes hold one index, the later lane wins.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import pack_array, unpack_tuple
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
)

from .lanes import WIDE_REGISTER, Lanes, Wide, WideMat, WideVec
from .registers import Real, shuffle
from .vector import Mat, Vec
from .vocabulary import WIDTH

_INT, _WORD = ir.IntType(32), ir.IntType(64)
_VEC_BYTES = 32

# The two rounds of shuffles that transpose 4 x 4 blocks: single lanes first, and then pairs.
_EVEN, _ODD = (0, 8, 2, 10, 4, 12, 6, 14), (1, 9, 3, 11, 5, 13, 7, 15)
_LOW, _HIGH = (0, 1, 8, 9, 4, 5, 12, 13), (2, 3, 10, 11, 6, 7, 14, 15)


class _Bundle(types.Type):  # type: ignore[misc]
    """The addresses of eight records."""

    def __init__(self, record: Any) -> None:
        self.record = record
        super().__init__(f"Bundle({record})")


register_model(_Bundle)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, ir.ArrayType(_WORD, WIDTH))
)


def _transposed(builder: Any, rows: list[Any]) -> list[Any]:
    """Four wide registers are two 4 x 4 blocks side by side. This transposes each block."""
    a, b, c, d = (
        shuffle(builder, rows[k], rows[k + 1], order) for k in (0, 2) for order in (_EVEN, _ODD)
    )
    return [shuffle(builder, u, v, order) for order in (_LOW, _HIGH) for u, v in ((a, c), (b, d))]


def _pointers(builder: Any, addresses: Any, offset: int, element: Any) -> list[Any]:
    return [
        builder.inttoptr(builder.add(a, _WORD(offset)), element.as_pointer()) for a in addresses
    ]


def _wide_type(kind: Any) -> Any:
    if isinstance(kind, types.Record):
        return _Bundle(kind)
    if isinstance(kind, types.Integer):
        return Lanes
    return {Vec: WideVec, Mat: WideMat}.get(kind, Wide)


def _gather(context: Any, builder: Any, kind: Any, addresses: Any, offset: int = 0) -> Any:
    if isinstance(kind, types.Record):
        return pack_array(builder, addresses)
    if kind == Mat:
        starts = (offset + _VEC_BYTES * k for k in range(3))
        return pack_array(builder, [_gather(context, builder, Vec, addresses, k) for k in starts])
    pointers = _pointers(builder, addresses, offset, context.get_data_type(kind))
    values = [builder.load(pointer, align=1) for pointer in pointers]
    if kind == Vec:
        rows = [shuffle(builder, values[k], values[k + 4], range(WIDTH)) for k in range(4)]
        return pack_array(builder, _transposed(builder, rows)[:3])
    if isinstance(kind, types.Integer):
        return pack_array(builder, [context.cast(builder, v, kind, types.uint32) for v in values])
    wide = ir.Constant(ir.VectorType(values[0].type, WIDTH), None)
    for lane, value in enumerate(values):
        wide = builder.insert_element(wide, value, _INT(lane))
    return wide if kind == Real else builder.fpext(wide, WIDE_REGISTER)


def _scatter(builder: Any, kind: Any, addresses: Any, offset: int, wide: Any) -> None:
    if kind == Vec:
        zeros = ir.Constant(WIDE_REGISTER, None)
        rows = _transposed(builder, [*unpack_tuple(builder, wide), zeros])
        values = [shuffle(builder, row, row, range(k, k + 4)) for k in (0, 4) for row in rows]
    elif kind == Real:
        values = [builder.extract_element(wide, _INT(lane)) for lane in range(WIDTH)]
    else:
        raise TypeError(f"only floats and Vecs can be scattered, not {kind}")
    pointers = _pointers(builder, addresses, offset, values[0].type)
    for value, pointer in zip(values, pointers, strict=True):
        builder.store(value, pointer, align=1)


def _addresses(context: Any, builder: Any, kind: Any, array: Any, lanes: Any) -> list[Any]:
    start = builder.ptrtoint(context.make_array(kind)(context, builder, array).data, _WORD)
    size = _WORD(context.get_abi_sizeof(context.get_data_type(kind.dtype)))
    return [
        builder.add(start, builder.mul(builder.zext(index, _WORD), size))
        for index in unpack_tuple(builder, lanes)
    ]


@infer_global(operator.getitem)
class _GatherTemplate(AbstractTemplate):  # type: ignore[misc]
    def generic(self, args: Any, _: Any) -> Any:
        array, index = args
        return _wide_type(array.dtype)(array, index) if index == Lanes else None


@infer_global(operator.setitem)
class _ScatterTemplate(AbstractTemplate):  # type: ignore[misc]
    def generic(self, args: Any, _: Any) -> Any:
        array, index, _ = args
        return types.none(array, index, _wide_type(array.dtype)) if index == Lanes else None


@lower_builtin(operator.getitem, types.Array, Lanes)  # type: ignore[untyped-decorator]
def _get_rows(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = signature.args[0]
    return _gather(context, builder, array.dtype, _addresses(context, builder, array, *values))


@lower_builtin(operator.setitem, types.Array, Lanes, types.Any)  # type: ignore[untyped-decorator]
def _set_rows(context: Any, builder: Any, signature: Any, values: Any) -> None:
    array = signature.args[0]
    _scatter(builder, array.dtype, _addresses(context, builder, array, *values[:2]), 0, values[2])


@infer_getattr
class _BundleAttributes(AttributeTemplate):  # type: ignore[misc]
    key = _Bundle

    def generic_resolve(self, bundle: _Bundle, name: str) -> Any:
        return _wide_type(bundle.record.typeof(name))


@lower_getattr_generic(_Bundle)  # type: ignore[untyped-decorator]
def _get_field(context: Any, builder: Any, bundle: _Bundle, value: Any, name: str) -> Any:
    record, addresses = bundle.record, unpack_tuple(builder, value)
    return _gather(context, builder, record.typeof(name), addresses, record.offset(name))


@lower_setattr_generic(_Bundle)  # type: ignore[untyped-decorator]
def _set_field(_: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    record, addresses = signature.args[0].record, unpack_tuple(builder, values[0])
    _scatter(builder, record.typeof(name), addresses, record.offset(name), values[1])


@intrinsic  # type: ignore[untyped-decorator]
def lanes_at(_: Any, indices: Any, start: Any) -> Any:
    """The eight indices that lie from `start` on in an array of 32-bit integers."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        data = context.make_array(indices)(context, builder, values[0]).data
        first = builder.bitcast(
            builder.gep(data, [values[1]]), ir.ArrayType(_INT, WIDTH).as_pointer()
        )
        return builder.load(first, align=1)

    return Lanes(indices, types.int64), emit
