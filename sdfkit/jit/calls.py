"""`call_formula`: a kernel's call, through an address, to a formula that LLVM has compiled."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


@intrinsic  # type: ignore[untyped-decorator]
def call_formula(_: Any, handle: Any, count: Any, arrays: Any) -> Any:
    """Runs a formula on `count` elements.

    `handle` is the address of a `FormulaHandle`. `arrays` is a tuple of the formula's arguments and
    then its results, or else one array of their addresses.
    """

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        handle_value, count_value, arrays_value = values
        word = ir.IntType(64)
        words = word.as_pointer()
        if isinstance(arrays, types.Array):
            streams = context.make_array(arrays)(context, builder, arrays_value).data
        else:
            streams = cgutils.alloca_once(builder, word, len(arrays))
            for k, kind in enumerate(arrays):
                value = builder.extract_value(arrays_value, k)
                data = context.make_array(kind)(context, builder, value).data
                builder.store(builder.ptrtoint(data, word), builder.gep(streams, [word(k)]))
        handle_words = builder.inttoptr(handle_value, words)
        entry = ir.FunctionType(ir.VoidType(), [words, words, word, word]).as_pointer()
        with builder.if_then(builder.icmp_signed(">", count_value, word(0))):
            closure = builder.inttoptr(builder.load(handle_words), words)
            function = builder.inttoptr(builder.load(closure), entry)
            builder.call(function, [closure, streams, word(0), count_value])
            builder.atomic_rmw(
                "add", builder.gep(handle_words, [word(1)]), count_value, "monotonic"
            )

    return types.none(types.int64, types.int64, arrays), emit
