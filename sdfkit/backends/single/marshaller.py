"""The marshaller: a CPython built-in function in LLVM IR, which all formulas share.

It binds a call's arguments, reads them as doubles, picks the route for their shapes, calls that
route's closure on one element, and makes the results. Its `self` is a tuple, which starts with the
array that holds a `CallHeader`. It passes anything out of the ordinary on to the general path,
which computes the answer or names the error.

Each function here writes the native function of its name. They return a new reference, or 0 if
the call is refused or an exception is set.
"""

from typing import Any

from . import reading, runtime as c
from .descriptors import (
    KINDS,
    NO_MAXIMUM,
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
    functions = dispatch, bind_keyword, run_route, convert_argument, make_results, make_result
    texts = map(define, (entry, *functions, *reading.FUNCTIONS))
    return "\n".join([*texts, *reading.DECLARATIONS])


def _struct(cls: Any, address: Word, index: Word | int = 0) -> WordStruct:
    """One of the structs of the class `cls` that start at `address`."""
    return WordStruct(address + index * (len(cls._fields) * WORD_BYTES), cls._fields)


def _after(cls: Any, struct: WordStruct) -> Word:
    return _struct(cls, struct.address, 1).address


def _slot(slots: Word, index: Word) -> Word:
    """The room for one argument or result."""
    return slots + index * (MOST_NUMBERS * WORD_BYTES)


def entry(out: WordWriter, self: Word, arguments: Word, count: Word, keywords: Word) -> None:
    """The keywords are a tuple of names, or 0. Their values follow the positional arguments."""
    call = _struct(CallHeader, ((self + c.TUPLE_ITEMS)[0] + c.ARRAY_DATA)[0])
    api = WordStruct(call.symbols, c.SYMBOLS)
    with out.when(out.call(api.PyDict_Size, api.scopes) == 0):  # in a trace, results are symbolic
        result = out.call(dispatch, call.address, arguments, count, keywords)
        out.give_if(result, result)
        out.give_if(out.call(api.PyErr_Occurred), 0)
    out.give(out.call(api.PyObject_Vectorcall, call.fallback, arguments, count, keywords))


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
    with out.when(keywords), out.each((keywords + c.TUPLE_SIZE)[0]) as index:
        name, value = (keywords + c.TUPLE_ITEMS)[index], arguments[count + index]
        out.give_if(out.call(bind_keyword, header, values, name, value) == 0, REFUSED)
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
        described = _struct(KeywordEntry, _after(FormHeader, form), index)
        with out.when(described.name == name):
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
        described, slot = _struct(ArgumentEntry, entries, index), _slot(slots, index)
        out.give_if(readings[index] & described.refused_flags, REFUSED)
        with out.when((described.kind != _FLOAT) | (described.minimum != NO_MINIMUM)):
            out.give_if(out.call(convert_argument, described.address, slot) == 0, REFUSED)
        streams[index], flags[0] = slot, flags[0] | readings[index] & described.precision_flags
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
    """Narrows the doubles to their kind, in place. Returns 0 if one is out of range."""
    described = _struct(ArgumentEntry, address)
    with out.each(described.size) as index:
        number = (slot + index * WORD_BYTES).load("double")
        limits = ("ult", described.minimum, NO_MINIMUM), ("ogt", described.maximum, NO_MAXIMUM)
        for order, word, none in limits:
            with out.when(word != none):
                limit = out.emit(f"sitofp i64 {word} to double")
                is_beyond = out.emit(f"fcmp {order} double {number}, {limit}")
                out.give_if(out.widen("zext i1", is_beyond), 0)
        with out.when(described.kind != _FLOAT):
            integer = out.widen("fptosi double", number)
            with out.when(described.kind == _BOOL):
                (slot + index).store("i8", out.emit(f"trunc i64 {integer != 0} to i8"))
            with out.when(described.kind != _BOOL):
                (slot + index * 4).store("i32", out.emit(f"trunc i64 {integer} to i32"))
    out.give(1)


def make_results(
    out: WordWriter, symbols: Word, signature: Word, entries: Word, slots: Word, is_float32: Word
) -> None:
    api, types = WordStruct(symbols, c.SYMBOLS), _struct(SignatureHeader, signature)
    results = out.call(api.PyTuple_New, types.result_count)
    out.give_if(results == 0, 0)
    with out.each(types.result_count) as index:
        described = _struct(ResultEntry, entries, index).address
        result = out.call(make_result, symbols, described, _slot(slots, index), is_float32)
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
    api, described = WordStruct(symbols, c.SYMBOLS), _struct(ResultEntry, address)
    kind, dtype = described.kind, is_float32.select(described.single_dtype, described.double_dtype)
    with out.when(is_float32 & (kind == _FLOAT)), out.each(described.size) as index:
        number = (slot + index * WORD_BYTES).load("double")
        (slot + index * 4).store("float", out.emit(f"fptrunc double {number} to float"))
    with out.when(described.ndim == 0):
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
        api.PyArray_NewFromDescr, described.array_class, dtype, described.ndim, shape, 0, 0, 0, 0
    )
    out.give_if(array == 0, 0)
    data, itemsize = (array + c.ARRAY_DATA)[0], (dtype + c.DTYPE_ITEMSIZE)[0]
    for size in (8, 4, 1):
        with out.when(itemsize == size):
            with out.each(described.size) as index:
                type, offset = f"i{8 * size}", index * size
                (data + offset).store(type, (slot + offset).load(type))
            out.give(array)
