"""Arithmetic on eight rows at once, one in each SIMD lane, as a structure of arrays.

It serves kernels whose long chains of dependent operations would leave a core waiting. `Wide`,
`WideVec` and `WideMat` work as numbers, `Vec`s and `Mat`s do. Comparing gives a `Mask`, and `where`
takes the place of `if`. `Lanes` is eight indices, with which `gather` reads and writes arrays.
"""

import operator
from functools import partial, reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.cgutils import pack_array, unpack_tuple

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
from .vector import Vec
from .vocabulary import WIDTH

_INT, _WORD = ir.IntType(32), ir.IntType(64)
WIDE_REGISTER = ir.VectorType(ir.DoubleType(), WIDTH)

Wide = RegisterType.of("Wide", WIDE_REGISTER)
WideVec = RegisterType.of("WideVec", ir.ArrayType(WIDE_REGISTER, 3))
WideMat = RegisterType.of("WideMat", ir.ArrayType(ir.ArrayType(WIDE_REGISTER, 3), 3))
Mask = RegisterType.of("Mask", ir.VectorType(ir.IntType(1), WIDTH))
Lanes = RegisterType.of("Lanes", ir.ArrayType(_INT, WIDTH))


def _widened(builder: Any, x: Any) -> Any:
    """A number in every lane. A `Wide` stays as it is."""
    if x.type == WIDE_REGISTER:
        return x
    first = builder.insert_element(ir.Constant(WIDE_REGISTER, None), x, _INT(0))
    return shuffle(builder, first, first, [0] * WIDTH)


def _arithmetic(instruction: str, builder: Any, a: Any, b: Any) -> Any:
    return getattr(builder, instruction)(_widened(builder, a), _widened(builder, b), flags=FUSED)


def _comparison(order: str, builder: Any, a: Any, b: Any) -> Any:
    return builder.fcmp_ordered(order, _widened(builder, a), _widened(builder, b))


def _select(builder: Any, mask: Any, a: Any, b: Any) -> Any:
    return builder.select(mask, _widened(builder, a), _widened(builder, b))


def _extreme(order: str, builder: Any, a: Any, b: Any) -> Any:
    return _select(builder, _comparison(order, builder, a, b), a, b)


def _componentwise(instruction: str, builder: Any, v: Any, other: Any) -> Any:
    """Arithmetic between a `WideVec` and another one, a `Wide` or a number."""
    others = unpack_tuple(builder, other) if other.type == v.type else [other] * 3
    results = map(partial(_arithmetic, instruction, builder), unpack_tuple(builder, v), others)
    return pack_array(builder, list(results))


def _define_for_wide(function: Any, result: Any, emit: Any) -> None:
    """Either operand may be a plain number."""
    for operands in ((Wide, Wide), (Wide, Real), (Real, Wide)):
        define(function, result, *operands)(emit)


for _operators, _instruction, _vector_partners in (
    ((operator.add, operator.iadd), "fadd", [WideVec]),
    ((operator.sub, operator.isub), "fsub", [WideVec]),
    ((operator.mul, operator.imul), "fmul", [Wide, Real]),
    ((operator.truediv,), "fdiv", []),
):
    for _operator in _operators:
        _define_for_wide(_operator, Wide, partial(_arithmetic, _instruction))
        for _partner in _vector_partners:
            define(_operator, WideVec, WideVec, _partner)(partial(_componentwise, _instruction))
_define_for_wide(min, Wide, partial(_extreme, "<"))
_define_for_wide(max, Wide, partial(_extreme, ">"))
for _name, _order in {"lt": "<", "le": "<=", "eq": "==", "ge": ">=", "gt": ">"}.items():
    _define_for_wide(getattr(operator, _name), Mask, partial(_comparison, _order))
define(operator.neg, Wide, Wide)(lambda builder, x: builder.fneg(x))
define(operator.neg, WideVec, WideVec)(
    lambda builder, v: pack_array(builder, list(map(builder.fneg, unpack_tuple(builder, v))))
)
define(operator.and_, Mask, Mask, Mask)(lambda builder, a, b: builder.and_(a, b))
define(operator.or_, Mask, Mask, Mask)(lambda builder, a, b: builder.or_(a, b))
define(operator.getitem, Real, Wide, types.int64)(lambda b, x, k: b.extract_element(x, k))
define(operator.getitem, Wide, WideVec, Real)(
    lambda builder, v, k: choose_of_three(builder, unpack_tuple(builder, v), k)
)

VectorLayout(
    WideVec,
    Wide,
    unpack_tuple,
    rolled=lambda builder, v: pack_array(builder, [builder.extract_value(v, k) for k in (1, 2, 0)]),
    componentwise=lambda builder, instruction, a, b: _componentwise(instruction, builder, a, b),
    flags=FUSED,
).define_products()


@define(operator.matmul, WideVec, WideMat, WideVec)
def _matrix_times_vector(builder: Any, m: Any, v: Any) -> Any:
    columns, factors = unpack_tuple(builder, m), unpack_tuple(builder, v)
    terms = map(partial(_componentwise, "fmul", builder), columns, factors)
    return reduce(partial(_componentwise, "fadd", builder), terms)


@new_function(Wide, Wide)
def sqrt(builder: Any, x: Any) -> Any:
    return call_intrinsic(builder, "sqrt", x)


@new_function(Wide, Mask, Wide, Wide)
def where(builder: Any, mask: Any, if_true: Any, if_false: Any) -> Any:
    return _select(builder, mask, if_true, if_false)


for _operands in ((Wide, Real), (Real, Wide), (Real, Real)):
    define(where, Wide, Mask, *_operands)(_select)


define(abs, Wide, Wide)(lambda builder, x: call_intrinsic(builder, "fabs", x))


@new_function(Real, Wide)
def least_lane(builder: Any, x: Any) -> Any:
    """The lowest of the lanes. A NaN may or may not be passed over."""
    count = WIDTH
    while count := count // 2:
        low, high = (shuffle(builder, x, x, range(k, k + count)) for k in (0, count))
        x = builder.select(builder.fcmp_ordered("<", low, high), low, high)
    return builder.extract_element(x, _INT(0))


@new_function(Mask, types.int64)
def only_lane(builder: Any, k: Any) -> Any:
    """The mask that holds in lane k alone."""
    lanes = ir.Constant(WIDE_REGISTER, [float(each) for each in range(WIDTH)])
    return _comparison("==", builder, lanes, builder.sitofp(k, ir.DoubleType()))


@new_function(WideVec, Vec)
def broadcast(builder: Any, v: Any) -> Any:
    """The same vector in every lane."""
    return pack_array(builder, [shuffle(builder, v, v, [k] * WIDTH) for k in range(3)])


@new_function(types.int64, Mask)
def bitmask(builder: Any, mask: Any) -> Any:
    """An integer whose bit k is lane k of the mask."""
    return builder.zext(builder.bitcast(mask, ir.IntType(WIDTH)), _WORD)


@new_function(types.int64, types.int64)
def lowest_bit(builder: Any, word: Any) -> Any:
    """The position of the lowest bit that is set, or 64 if none is."""
    return builder.cttz(word, ir.IntType(1)(0))


@new_function(Lanes, types.int32, types.int32)
def lane_range(builder: Any, first: Any, end: Any) -> Any:
    """The indices from `first` on. Lanes that would reach `end` repeat `end - 1`."""
    last, indices = builder.sub(end, _INT(1)), [builder.add(first, _INT(k)) for k in range(WIDTH)]
    return pack_array(
        builder, [builder.select(builder.icmp_signed("<", k, end), k, last) for k in indices]
    )


@define(operator.getitem, types.uint32, Lanes, types.int64)
def _index_in_lane(builder: Any, lanes: Any, k: Any) -> Any:
    slot = cgutils.alloca_once_value(builder, lanes)
    return builder.load(builder.gep(slot, [_INT(0), k]))


@new_function(types.int64, Lanes, Lanes)
def differing_lanes(builder: Any, a: Any, b: Any) -> Any:
    """An integer whose bit k says whether the indices in lane k differ."""
    differ = partial(builder.icmp_signed, "!=")
    flags = map(differ, unpack_tuple(builder, a), unpack_tuple(builder, b))
    return reduce(
        builder.or_, (builder.shl(builder.zext(f, _WORD), _WORD(k)) for k, f in enumerate(flags))
    )
