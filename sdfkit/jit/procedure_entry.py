"""Writes the function through which native formulas invoke a kernel, as they would a procedure.

`backends/native/procedure.py` has the convention. The kernel runs once for each active lane. Its
last two parameters are that lane's arguments and results, as doubles, and all others are arrays
that the closure holds.
"""

from collections.abc import Iterator
from itertools import count
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

_WORD, _DOUBLE = ir.IntType(64), ir.DoubleType()
_MAX_FLOATS = 16  # arguments, or results


def write_procedure_entry(context: Any, descriptor: Any) -> Any:
    """A module whose function `entry` calls the kernel. `KernelProcedure` lays out its closure."""
    module = context.create_module("entry")
    kinds, pointer = descriptor.argtypes, _WORD.as_pointer()
    kernel_type = context.call_conv.get_function_type(descriptor.restype, kinds)
    kernel = ir.Function(module, kernel_type, descriptor.llvm_func_name)
    entry = ir.Function(module, ir.FunctionType(ir.VoidType(), [*[pointer] * 3, _WORD]), "entry")
    builder = ir.IRBuilder(entry.append_basic_block())
    closure, given, returned, active = entry.args
    words: Iterator[Any] = (builder.load(builder.gep(closure, [_WORD(k)])) for k in count(1))
    lanes, float_bytes, argument_count, result_count = (next(words) for _ in range(4))

    def array(kind: Any, address: Any, rows: Any) -> Any:
        made = context.make_array(kind)(context, builder)
        size = _WORD(context.get_abi_sizeof(context.get_data_type(kind.dtype)))
        data = builder.inttoptr(address, made.data.type)
        context.populate_array(
            made, data=data, shape=[rows], strides=[size], itemsize=size, meminfo=None
        )
        return made._getvalue()

    def table(kind: Any) -> Any:
        if isinstance(kind, types.BaseTuple):
            return context.make_tuple(builder, kind, [table(each) for each in kind])
        return array(kind, next(words), next(words))

    def copy(vectors: Any, lane: Any, own: Any, floats: Any, is_inward: bool) -> None:
        """Between one lane of the vectors and the kernel's doubles."""
        is_single = builder.icmp_signed("==", float_bytes, _WORD(4))
        with builder.if_else(is_single) as branches:
            for branch, element in zip(branches, (ir.FloatType(), _DOUBLE), strict=True):
                with branch, cgutils.for_range(builder, floats) as loop:
                    offset = builder.add(builder.mul(loop.index, lanes), lane)
                    theirs = builder.gep(builder.bitcast(vectors, element.as_pointer()), [offset])
                    ours = builder.gep(own, [loop.index])
                    if is_inward:
                        builder.store(builder.fpext(builder.load(theirs), _DOUBLE), ours)
                    else:
                        builder.store(builder.fptrunc(builder.load(ours), element), theirs)

    arguments, results = (cgutils.alloca_once(builder, _DOUBLE, _MAX_FLOATS) for _ in range(2))
    cgutils.memset(builder, results, _WORD(8 * _MAX_FLOATS), 0)
    values = [
        *map(table, kinds[:-2]),
        array(kinds[-2], builder.ptrtoint(arguments, _WORD), argument_count),
        array(kinds[-1], builder.ptrtoint(results, _WORD), result_count),
    ]
    with cgutils.for_range(builder, lanes) as each:
        with builder.if_then(builder.trunc(builder.lshr(active, each.index), ir.IntType(1))):
            copy(given, each.index, arguments, argument_count, True)
            context.call_conv.call_function(builder, kernel, descriptor.restype, kinds, values)
        # An idle lane repeats an earlier one's results, since garbage may be slow to compute with.
        copy(returned, each.index, results, result_count, False)
    builder.ret_void()
    return module
