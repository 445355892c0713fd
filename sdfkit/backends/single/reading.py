"""The half of the marshaller that turns a Python object into doubles.

Each function here writes the native function of its name. A *reading* is what they return: the
code of a shape, with flags for what the object was made of, or `REFUSED`. They read only what
NumPy would read in the same way, and check each size before they touch the data. `axes` is the
most axes that the object may have, so that it writes at most 4**axes numbers.
"""

import numpy as np

from . import runtime as c
from .readers import READER_BITS, Reader
from .words import WORD_BYTES, Word, WordStruct, WordWriter

REFUSED = 0

# The code of a vector's shape is its length, and that of a matrix is `MATRIX` more.
SCALAR, MATRIX, SHAPE_BITS = 1, 3, 3
SHAPE_MASK = (1 << SHAPE_BITS) - 1
FRACTIONAL, FLOAT32_ARRAY, FLOAT32_SCALAR, OTHER_ARRAY, NARROW_INTEGERS = (
    1 << SHAPE_BITS + bit for bit in range(5)
)

# NumPy numbers its dtypes from bool, through signed and unsigned integers in turn, to the floats.
_BOOL, _FLOAT32, _FLOAT64 = (np.dtype(each).num for each in (bool, np.float32, np.float64))
_EXACT_INTEGERS = 2**53  # a double holds every integer up to here
_STRIDED_BUFFER = 0x1C  # PyBUF_RECORDS_RO


def shape_code(shape: tuple[int, ...]) -> int:
    return SCALAR if not shape else shape[0] + MATRIX * (len(shape) - 1)


def read_value(out: WordWriter, symbols: Word, value: Word, numbers: Word, axes: Word) -> None:
    """Reads any object. The commonest classes are tested first, and the others looked up."""
    api, cls = WordStruct(symbols, c.SYMBOLS), (value + c.OBJECT_TYPE)[0]

    def give_float() -> None:
        numbers[0] = (value + c.FLOAT_VALUE)[0]
        out.give(SCALAR | FRACTIONAL)

    with out.when(cls == api.float):
        give_float()
    with out.when((cls == api.vector) | (cls == api.ndarray) | (cls == api.matrix)):
        out.give(out.call(read_array, value, numbers, axes))
    with out.when((cls == api.tuple) | (cls == api.list)):
        out.give(out.call(read_sequence, symbols, value, numbers, axes))
    with out.when((cls == api.int) | (cls == api.bool)):
        overflow = out.variable(0)
        integer = out.call(api.PyLong_AsLongLongAndOverflow, value, overflow)
        out.give_if(overflow[0], REFUSED)
        _give_integer(out, integer, numbers)
    found = out.call(reader_of, symbols, value)
    reader = found & (1 << READER_BITS) - 1
    out.give_if(reader == Reader.NONE, REFUSED)
    with out.when(reader == Reader.FLOAT):
        give_float()
    with out.when(reader == Reader.ARRAY):
        out.give(out.call(read_array, value, numbers, axes))
    with out.when(reader == Reader.SEQUENCE):
        out.give(out.call(read_sequence, symbols, value, numbers, axes))
    reading = out.call(read_buffer, symbols, value, found >> READER_BITS, numbers, axes)
    out.give_if(reading == REFUSED, REFUSED)
    with out.when(reader == Reader.QUATERNION):
        out.give_if(reading & SHAPE_MASK != 4, REFUSED)
        w, *xyz = (numbers[index] for index in range(4))
        for index, number in enumerate([*xyz, w]):
            numbers[index] = number
    out.give(reading | (reader == Reader.FLOAT32_SCALAR) * FLOAT32_SCALAR)


def reader_of(out: WordWriter, symbols: Word, value: Word) -> None:
    """What `readers` has for the object's class. Python is asked about a new one."""
    api, overflow = WordStruct(symbols, c.SYMBOLS), out.local(1)
    cls = (value + c.OBJECT_TYPE)[0]
    # A metaclass could make its classes equal to others, whose layout they do not have.
    out.give_if((cls + c.OBJECT_TYPE)[0] != api.type, Reader.NONE)
    known = out.call(api.PyDict_GetItem, api.readers, cls)
    with out.when(known):
        out.give(out.call(api.PyLong_AsLongLongAndOverflow, known, overflow))
    found = out.call(api.PyObject_CallOneArg, api.find_reader, value)
    out.give_if(found == 0, Reader.NONE)
    reader = out.call(api.PyLong_AsLongLongAndOverflow, found, overflow)
    out.call(api.Py_DecRef, found)
    out.give(reader)


def read_sequence(out: WordWriter, symbols: Word, value: Word, numbers: Word, axes: Word) -> None:
    """Reads 2 to 4 numbers, or as many rows as each row has numbers."""
    api = WordStruct(symbols, c.SYMBOLS)
    is_tuple, length = (value + c.OBJECT_TYPE)[0] == api.tuple, out.local(1)
    with out.when(is_tuple):
        length[0] = (value + c.TUPLE_SIZE)[0]
    with out.when(is_tuple == 0):
        length[0] = out.call(api.PySequence_Size, value)
    count = length[0]
    out.give_if((axes == 0) | (count < 2) | (count > 4), REFUSED)
    reading, width, flags = out.local(1), out.variable(0), out.variable(0)
    with out.each(count) as index:
        target = numbers + index * width[0] * WORD_BYTES
        with out.when(is_tuple):
            item = (value + c.TUPLE_ITEMS)[index]
            reading[0] = out.call(read_value, symbols, item, target, axes - 1)
        with out.when(is_tuple == 0):
            # Reading an item may run Python code that changes a list, so nothing is borrowed.
            item = out.call(api.PySequence_GetItem, value, index)
            out.give_if(item == 0, REFUSED)
            reading[0] = out.call(read_value, symbols, item, target, axes - 1)
            out.call(api.Py_DecRef, item)
        shape = reading[0] & SHAPE_MASK
        out.give_if((shape != SCALAR) & (shape != count), REFUSED)
        out.give_if((index > 0) & (shape != width[0]), REFUSED)
        width[0], flags[0] = shape, flags[0] | reading[0] & FRACTIONAL
    out.give(count + (width[0] != SCALAR) * MATRIX | flags[0])


def read_array(out: WordWriter, array: Word, numbers: Word, axes: Word) -> None:
    dtype, ndim = (array + c.ARRAY_DTYPE)[0], (array + c.ARRAY_NDIM).load_integer("i32")
    # An array without axes has less say in a call's precision than one with them.
    out.give_if((ndim == 0) | (ndim > axes), REFUSED)
    num, size = (dtype + c.DTYPE_NUM).load_integer("i32"), (dtype + c.DTYPE_ITEMSIZE)[0]
    is_swapped = (dtype + c.DTYPE_BYTEORDER).load_integer("i8") == ord(">")
    layout = ((array + offset)[0] for offset in (c.ARRAY_DATA, c.ARRAY_SHAPE, c.ARRAY_STRIDES))
    reading = out.call(read_strided, ndim, *layout, num, size, is_swapped, numbers)
    out.give_if((reading == REFUSED) | (num == _BOOL), reading)
    out.give_if(num == _FLOAT32, reading | FLOAT32_ARRAY)
    out.give(reading | OTHER_ARRAY | (size < 4) * NARROW_INTEGERS)


def read_buffer(
    out: WordWriter, symbols: Word, value: Word, num: Word, numbers: Word, axes: Word
) -> None:
    api, view = WordStruct(symbols, c.SYMBOLS), out.local(c.BUFFER_WORDS)
    out.give_if(out.call_for_int(api.PyObject_GetBuffer, value, view, _STRIDED_BUFFER), REFUSED)
    ndim, reading = (view + c.BUFFER_NDIM).load_integer("i32"), out.variable(REFUSED)
    offsets = c.BUFFER_DATA, c.BUFFER_SHAPE, c.BUFFER_STRIDES, c.BUFFER_ITEMSIZE
    data, shape, strides, size = ((view + offset)[0] for offset in offsets)
    with out.when(ndim == 0):
        reading[0] = out.call(read_number, data, num, size, 0, numbers)
    with out.when((ndim > 0) & (ndim < axes + 1) & (shape != 0) & (strides != 0)):
        reading[0] = out.call(read_strided, ndim, data, shape, strides, num, size, 0, numbers)
    out.call(api.PyBuffer_Release, view)
    out.give(reading[0])


def read_strided(
    out: WordWriter,
    ndim: Word,
    data: Word,
    shape: Word,
    strides: Word,
    num: Word,
    size: Word,
    is_swapped: Word,
    numbers: Word,
) -> None:
    """Reads memory with one axis or two, row by row."""
    length, stride, is_matrix = shape[0], strides[ndim - 1], ndim == 2
    out.give_if((length < 2) | (length > 4) | (shape[ndim - 1] != length), REFUSED)
    is_double = (num == _FLOAT64) & (size == WORD_BYTES) & (is_swapped == 0)
    with out.each(is_matrix.select(length, 1)) as row:
        source, target = data + row * strides[0], numbers + row * length * WORD_BYTES
        with out.when(is_double), out.each(length) as column:
            target[column] = (source + column * stride)[0]
        with out.when(is_double == 0), out.each(length) as column:
            address, number = source + column * stride, target + column * WORD_BYTES
            reading = out.call(read_number, address, num, size, is_swapped, number)
            out.give_if(reading == REFUSED, REFUSED)
    out.give(length + is_matrix * MATRIX | (num > _FLOAT32 - 1) * FRACTIONAL)


def read_number(
    out: WordWriter, address: Word, num: Word, size: Word, is_swapped: Word, number: Word
) -> None:
    """Reads one item of `size` bytes, of the dtype with the number `num`."""
    out.give_if((num < _BOOL) | (num > _FLOAT64), REFUSED)
    for bits, float_type in ((32, "float"), (64, "double"), (8, None), (16, None)):
        with out.when(size == bits // 8):
            type = f"i{bits}"
            item = address.load(type)
            if bits > 8:
                swapped = out.emit(f"call {type} @llvm.bswap.{type}({type} {item})")
                item = out.emit(
                    f"select i1 {is_swapped.is_true()}, {type} {swapped}, {type} {item}"
                )
            if float_type:
                with out.when(num > _FLOAT32 - 1):
                    real = out.emit(f"bitcast {type} {item} to {float_type}")
                    widened = real if bits == 64 else out.emit(f"fpext float {real} to double")
                    number.store("double", widened)
                    out.give(SCALAR | FRACTIONAL)
            if bits == 64:
                integer = Word(out, item)
                out.give_if((num & 1 == 0) & (integer < 0), REFUSED)
            else:
                signed, unsigned = out.widen(f"sext {type}", item), out.widen(f"zext {type}", item)
                integer = (num == _BOOL).select(unsigned != 0, (num & 1).select(signed, unsigned))
            _give_integer(out, integer, number)


def _give_integer(out: WordWriter, integer: Word, number: Word) -> None:
    out.give_if((integer < -_EXACT_INTEGERS) | (integer > _EXACT_INTEGERS), REFUSED)
    number.store("double", out.emit(f"sitofp i64 {integer} to double"))
    out.give(SCALAR)


FUNCTIONS = read_value, reader_of, read_sequence, read_array, read_buffer, read_strided, read_number
DECLARATIONS = [f"declare i{bits} @llvm.bswap.i{bits}(i{bits})" for bits in (16, 32, 64)]
