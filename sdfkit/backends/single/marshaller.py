"""The marshaller: a CPython built-in function in LLVM IR, which all formulas share.

It binds a call's arguments, reads them as doubles, picks the route for their shapes, calls that
route's closure on one element, and makes the results. Its `self` is a tuple, which starts with the
array that holds a `CallHeader`. For anything out of the ordinary it returns None, and the general
path then computes the answer or names the error.

Each function here writes the native function of its name. They return a new reference, or 0 if
the call is refused or an exception is set.
"""

from typing import Any

from . import reading, runtime as c
from .descriptors import (
    KINDS,
    NO_MINIMUM,
    ArgumentEntry,
    CallHeader,
    FormHeader,
    KeywordEntry,
    ResultEntry,
    SignatureHeader,
)
from .reading import REFUSED
from .route import MOST_NUMBERS, MOST_VALUES
from .words import WORD_BYTES, Word, WordStruct, WordWriter, define

_FLOAT, _INT, _BOOL = map(KINDS.index, ("float", "int", "bool"))


def write_marshaller() -> str:
    entries = call_packed, call_positional
    functions = dispatch, bind_keyword, run_route, convert_argument, make_results, make_result
    texts = map(define, (*entries, *functions, *reading.FUNCTIONS))
    return "\n".join([*texts, *reading.DECLARATIONS])


def _struct(cls: Any, address: Word, index: Word | int = 0) -> WordStruct:
    """One of the structs of the class `cls` that start at `address`."""
    return WordStruct(address + index * (len(cls._fields) * WORD_BYTES), cls._fields)


def _after(cls: Any, struct: WordStruct) -> Word:
    return _struct(cls, struct.address, 1).address


def _slot(slots: Word, index: Word) -> Word:
    """The room for one argument or result."""
    return slots + index * (MOST_NUMBERS * WORD_BYTES)


def call_packed(out: WordWriter, self: Word, arguments: Word, count: Word) -> None:
    """The `METH_FASTCALL` entry for a tuple of arguments and a dict of keywords."""
    positional = arguments[0]
    items, size = positional + c.TUPLE_ITEMS, (positional + c.TUPLE_SIZE)[0]
    _give_result(out, self, items, size, arguments[1])


def call_positional(out: WordWriter, self: Word, arguments: Word, count: Word) -> None:
    """The `METH_FASTCALL` entry for the arguments themselves."""
    _give_result(out, self, arguments, count, 0)


def _give_result(out: WordWriter, self: Word, *call: Word | int) -> None:
    header = ((self + c.TUPLE_ITEMS)[0] + c.ARRAY_DATA)[0]
    result = out.call(dispatch, header, *call)
    out.give_if(result, result)
    api = WordStruct(_struct(CallHeader, header).symbols, c.SYMBOLS)
    out.give_if(out.call(api.PyErr_Occurred), 0)
    out.call(api.Py_IncRef, api.none)
    out.give(api.none)


def dispatch(out: WordWriter, header: Word, arguments: Word, count: Word, keywords: Word) -> None:
    call = _struct(CallHeader, header)
    api, form = WordStruct(call.symbols, c.SYMBOLS), _struct(FormHeader, call.form)
    out.give_if(count > form.most_positional, REFUSED)
    total = (count > form.parameter_count).select(count, form.parameter_count)
    values = out.local(MOST_VALUES)
    with out.each(total) as index:
        values[index] = 0
        with out.when(index < count):
            values[index] = arguments[index]
    with out.when(keywords):
        position, name, value = out.variable(0), out.local(1), out.local(1)
        with out.each(out.call(api.PyDict_Size, keywords)):
            out.call(api.PyDict_Next, keywords, position, name, value)
            out.give_if(out.call(bind_keyword, header, values, name[0], value[0]) == 0, REFUSED)
    slots, readings = out.local(MOST_VALUES * MOST_NUMBERS), out.local(MOST_VALUES)
    shapes = out.variable(0)
    with out.each(total) as index:
        with out.when(values[index] == 0):
            values[index] = _struct(KeywordEntry, _after(FormHeader, form), index).default
            out.give_if(values[index] == 0, REFUSED)
        found = out.call(reading.read_value, api.address, values[index], _slot(slots, index), 2)
        out.give_if(found == REFUSED, REFUSED)
        readings[index] = found
        shapes[0] = shapes[0] << reading.SHAPE_BITS | found & reading.SHAPE_MASK
    routes = _after(CallHeader, call)
    with out.each(call.route_count) as index:
        signature, closure = routes[index * 2], routes[index * 2 + 1]
        with out.when(_struct(SignatureHeader, signature).shapes == shapes[0]):
            out.give(out.call(run_route, header, signature, closure, slots, readings, total))


def bind_keyword(out: WordWriter, header: Word, values: Word, name: Word, value: Word) -> None:
    """Returns 1 for a parameter that has no value yet, and for an option that is None."""
    call = _struct(CallHeader, header)
    form = _struct(FormHeader, call.form)
    with out.each(form.keyword_count) as index:
        entry = _struct(KeywordEntry, _after(FormHeader, form), index)
        with out.when(entry.name == name):
            with out.when(index < form.parameter_count):
                out.give_if(values[index], REFUSED)
                values[index] = value
                out.give(1)
            out.give(value == WordStruct(call.symbols, c.SYMBOLS).none)


def run_route(
    out: WordWriter,
    header: Word,
    signature: Word,
    closure: Word,
    slots: Word,
    readings: Word,
    count: Word,
) -> None:
    call, types = _struct(CallHeader, header), _struct(SignatureHeader, signature)
    api, entries = WordStruct(call.symbols, c.SYMBOLS), _after(SignatureHeader, types)
    streams, flags = out.local(2 * MOST_VALUES), out.variable(0)
    with out.each(count) as index:
        entry, slot = _struct(ArgumentEntry, entries, index), _slot(slots, index)
        out.give_if(readings[index] & entry.refused_flags, REFUSED)
        with out.when((entry.kind != _FLOAT) | (entry.minimum != NO_MINIMUM)):
            out.give_if(out.call(convert_argument, entry.address, slot) == 0, REFUSED)
        streams[index], flags[0] = slot, flags[0] | readings[index] & entry.precision_flags
    results = out.local(MOST_VALUES * MOST_NUMBERS)
    with out.each(types.result_count) as index:
        streams[count + index] = _slot(results, index)
    with out.when(call.keeps_gil):
        out.call(closure[0], closure, streams, 0, 1)
        out.give_if(out.call(api.PyErr_Occurred), 0)  # Ctrl-C has ended a long loop
    with out.when(call.keeps_gil == 0):
        thread = out.call(api.PyEval_SaveThread)
        out.call(closure[0], closure, streams, 0, 1)
        out.call(api.PyEval_RestoreThread, thread)
    is_float32 = (flags[0] != 0) & (flags[0] & reading.OTHER_ARRAY == 0)
    first = _struct(ArgumentEntry, entries, count).address
    with out.when(types.record == 0):
        out.give(out.call(make_result, api.address, first, results, is_float32))
    out.give(out.call(make_results, api.address, signature, first, results, is_float32))


def convert_argument(out: WordWriter, address: Word, slot: Word) -> None:
    """Narrows the doubles to their kind, in place. Returns 0 if one is below the minimum."""
    entry = _struct(ArgumentEntry, address)
    with out.each(entry.size) as index:
        number = (slot + index * WORD_BYTES).load("double")
        with out.when(entry.minimum != NO_MINIMUM):
            minimum = out.emit(f"sitofp i64 {entry.minimum} to double")
            is_below = out.emit(f"fcmp olt double {number}, {minimum}")
            out.give_if(out.widen("zext i1", is_below), 0)
        with out.when(entry.kind != _FLOAT):
            integer = out.widen("fptosi double", number)
            with out.when(entry.kind == _BOOL):
                (slot + index).store("i8", out.emit(f"trunc i64 {integer != 0} to i8"))
            with out.when(entry.kind != _BOOL):
                (slot + index * 4).store("i32", out.emit(f"trunc i64 {integer} to i32"))
    out.give(1)


def make_results(
    out: WordWriter, symbols: Word, signature: Word, entries: Word, slots: Word, is_float32: Word
) -> None:
    api, types = WordStruct(symbols, c.SYMBOLS), _struct(SignatureHeader, signature)
    results = out.call(api.PyTuple_New, types.result_count)
    out.give_if(results == 0, 0)
    with out.each(types.result_count) as index:
        entry = _struct(ResultEntry, entries, index).address
        result = out.call(make_result, symbols, entry, _slot(slots, index), is_float32)
        with out.when(result == 0):
            out.call(api.Py_DecRef, results)
            out.give(0)
        out.call(api.PyTuple_SetItem, results, index, result)
    out.give_if(types.record == api.tuple, results)
    record = out.call(api.PyObject_Call, types.record, results, 0)
    out.call(api.Py_DecRef, results)
    out.give(record)


def make_result(
    out: WordWriter, symbols: Word, address: Word, slot: Word, is_float32: Word
) -> None:
    """An array, a Python number, or in float32 a NumPy scalar."""
    api, entry = WordStruct(symbols, c.SYMBOLS), _struct(ResultEntry, address)
    kind, dtype = entry.kind, is_float32.select(entry.single_dtype, entry.double_dtype)
    with out.when(is_float32 & (kind == _FLOAT)), out.each(entry.size) as index:
        number = (slot + index * WORD_BYTES).load("double")
        (slot + index * 4).store("float", out.emit(f"fptrunc double {number} to float"))
    with out.when(entry.ndim == 0):
        with out.when(is_float32):
            out.give(out.call(api.PyArray_Scalar, slot, dtype, 0))
        with out.when(kind == _FLOAT):
            function = api.PyFloat_FromDouble.pointer()
            out.give(out.word(f"call i64 {function}(double {slot.load('double')})"))
        with out.when(kind == _BOOL):
            out.give(out.call(api.PyBool_FromLong, slot.load_integer("i8")))
        integer = slot.load_integer("i32")
        unsigned = integer & 2**32 - 1
        out.give(out.call(api.PyLong_FromLongLong, (kind == _INT).select(integer, unsigned)))
    out.call(api.Py_IncRef, dtype)  # the array takes this reference
    shape = address + ResultEntry._fields.index("rows") * WORD_BYTES
    array = out.call(
        api.PyArray_NewFromDescr, entry.array_class, dtype, entry.ndim, shape, 0, 0, 0, 0
    )
    out.give_if(array == 0, 0)
    data, itemsize = (array + c.ARRAY_DATA)[0], (dtype + c.DTYPE_ITEMSIZE)[0]
    for size in (8, 4, 1):
        with out.when(itemsize == size):
            with out.each(entry.size) as index:
                type, offset = f"i{8 * size}", index * size
                (data + offset).store(type, (slot + offset).load(type))
            out.give(array)
