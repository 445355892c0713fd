"""Arrays on the stack, as work space for kernels, which cannot allocate.

The length must be a constant. The array is not cleared, and it lives only until the kernel or
helper that made it returns.
"""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from .lanes import Wide
from .vector import Vec


def _stack_allocator(element: Any) -> Any:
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


stack_vecs, stack_floats, stack_ints = map(_stack_allocator, (Vec, types.float64, types.int64))
stack_wides = _stack_allocator(Wide)
