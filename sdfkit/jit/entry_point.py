"""Writes the function through which Python calls a kernel. It needs only CPython's own API.

Numba's wrapper calls into Numba's runtime, so code that has it cannot be loaded without Numba.
This one is a METH_FASTCALL function whose `self` is the class `numpy.ndarray`.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

_WORD, _INT = ir.IntType(64), ir.IntType(32)

# Offsets in bytes that NumPy 2's ABI fixes: in an array, and in a dtype.
_HEADER = object.__basicsize__
_TYPE, _DATA, _SHAPE, _DTYPE = _HEADER - 8, _HEADER, _HEADER + 16, _HEADER + 40
_ITEM_SIZE = _HEADER + 24


def write_entry_point(context: Any, descriptor: Any) -> Any:
    """A module whose function `entry` calls the kernel that Numba has described so."""
    module = context.create_module("entry")
    kernel_type = context.call_conv.get_function_type(descriptor.restype, descriptor.argtypes)
    kernel = ir.Function(module, kernel_type, descriptor.llvm_func_name)
    pointer = context.get_value_type(types.pyobject)
    entry = ir.Function(
        module, ir.FunctionType(pointer, [pointer, pointer.as_pointer(), _WORD]), "entry"
    )
    builder = ir.IRBuilder(entry.append_basic_block())
    array_class, objects, count = entry.args
    reader = _ArgumentReader(context, builder, array_class, descriptor.qualname)
    api, kinds = reader.api, descriptor.argtypes
    reader.require(builder.icmp_signed("==", count, _WORD(len(kinds))))
    arguments = [
        reader.read(kind, builder.load(builder.gep(objects, [_WORD(k)])))
        for k, kind in enumerate(kinds)
    ]
    thread_state = api.save_thread()
    status, result = context.call_conv.call_function(
        builder, kernel, descriptor.restype, kinds, arguments, attrs=("noinline",)
    )
    api.restore_thread(thread_state)
    with builder.if_then(status.is_error, likely=False):
        api.err_set_string("PyExc_RuntimeError", f"the kernel {descriptor.qualname} has failed")
        builder.ret(api.get_null_object())
    builder.ret(api.from_native_value(descriptor.restype, result))
    return module


class _ArgumentReader:
    """Emits code that turns Python objects into a kernel's arguments, or else raises."""

    def __init__(self, context: Any, builder: Any, array_class: Any, name: str) -> None:
        self._context, self._builder, self._array_class = context, builder, array_class
        self.api = context.get_python_api(builder)
        self._refusal = builder.append_basic_block()
        with builder.goto_block(self._refusal):
            self.api.err_set_string(
                "PyExc_TypeError", f"the arguments do not fit the kernel {name}"
            )
            builder.ret(self.api.get_null_object())

    def require(self, condition: Any) -> None:
        met = self._builder.append_basic_block()
        self._builder.cbranch(condition, met, self._refusal)
        self._builder.position_at_end(met)

    def read(self, kind: Any, value: Any) -> Any:
        if isinstance(kind, types.Array):
            return self._array(kind, value)
        if isinstance(kind, types.BaseTuple):
            size = self.api.tuple_size(value)  # -1 if it is no tuple
            self.require(self._builder.icmp_signed("==", size, _WORD(len(kind))))
            items = [
                self.read(each, self.api.tuple_getitem(value, k)) for k, each in enumerate(kind)
            ]
            return self._context.make_tuple(self._builder, kind, items)
        number = self.api.to_native_value(kind, value)
        self.require(self._builder.not_(number.is_error))
        return number.value

    def _array(self, kind: Any, value: Any) -> Any:
        context, builder, pointer = self._context, self._builder, self._array_class.type
        is_subtype = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(_INT, [pointer, pointer]), "PyType_IsSubtype"
        )
        is_array = builder.call(is_subtype, [self._field(value, _TYPE, pointer), self._array_class])
        self.require(cgutils.is_not_null(builder, is_array))
        size = _WORD(context.get_abi_sizeof(context.get_data_type(kind.dtype)))
        given_size = self._field(self._field(value, _DTYPE, pointer), _ITEM_SIZE, _WORD)
        shape = self._field(value, _SHAPE, _WORD.as_pointer())  # null if it has no axes
        fits = builder.icmp_signed("==", given_size, size)
        self.require(builder.and_(fits, cgutils.is_not_null(builder, shape)))
        array = context.make_array(kind)(context, builder)
        data, rows = self._field(value, _DATA, array.data.type), builder.load(shape)
        context.populate_array(
            array, data=data, shape=[rows], strides=[size], itemsize=size, meminfo=None
        )
        return array._getvalue()

    def _field(self, value: Any, offset: int, kind: Any) -> Any:
        address = self._builder.gep(value, [_WORD(offset)])
        return self._builder.load(self._builder.bitcast(address, kind.as_pointer()))
