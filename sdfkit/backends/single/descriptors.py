"""The data that tells the marshaller about a formula, as structs of words.

A struct that ends in a count is followed by that many others. Each descriptor keeps alive the
objects whose addresses it holds.
"""

from collections.abc import Sequence
from typing import NamedTuple, get_args

import numpy as np

from ...lang.types import DOUBLE, INTEGER_RANGES, SINGLE, ScalarKind, Type
from ..native.closure import address_of
from ..program import Program
from . import reading
from .route import ArgumentRule, CallingForm
from .vector import Matrix, Vector

KINDS = get_args(ScalarKind)
NO_MINIMUM, NO_MAXIMUM = -(2**63), 2**63 - 1


class CallHeader(NamedTuple):
    """How a call is bound. It is followed by a signature and a closure for each route."""

    symbols: int
    fallback: int  # the callable that gets the calls that no route takes
    keeps_gil: int
    form: int  # the address of a `FormHeader`
    route_count: int


class FormHeader(NamedTuple):
    most_positional: int
    parameter_count: int
    keyword_count: int  # the `KeywordEntry`s: one for each parameter, and then the options


class KeywordEntry(NamedTuple):
    name: int  # the interned string, or 0 for a parameter that is only positional
    default: int  # the object, or 0


class SignatureHeader(NamedTuple):
    """One route's types. Its `ArgumentEntry`s come first, and its `ResultEntry`s after them."""

    shapes: int  # the arguments' shape codes, as the digits of one number
    record: int  # the class that holds the results, or 0 for a bare one
    result_count: int


class ArgumentEntry(NamedTuple):
    kind: int
    size: int
    minimum: int
    maximum: int
    refused_flags: int
    precision_flags: int  # those that have a say in the results' dtype


class ResultEntry(NamedTuple):
    kind: int
    size: int
    ndim: int
    rows: int  # this and the next word are the array's shape
    columns: int
    array_class: int
    double_dtype: int
    single_dtype: int


class Descriptor:
    """An array of words, and the owners of what they point to."""

    def __init__(self, structs: Sequence[Sequence[int]], owners: object) -> None:
        self.words = np.array([word for struct in structs for word in struct], np.int64)
        self.address, self._owners = address_of(self.words), owners


def describe_form(form: CallingForm) -> Descriptor:
    header = FormHeader(form.most_positional, len(form.names), len(form.names) + len(form.options))
    entries = [
        KeywordEntry(
            id(name) if name else 0, id(form.defaults[index]) if index in form.defaults else 0
        )
        for index, name in enumerate((*form.names, *form.options))
    ]
    return Descriptor([header, *entries], form)


def describe_signature(program: Program, rules: Sequence[ArgumentRule]) -> Descriptor:
    types, record, shapes = program.operand_types[: len(rules)], program.routine.record, 0
    for type in types:
        shapes = shapes << reading.SHAPE_BITS | reading.shape_code(type.shape)
    header = SignatureHeader(shapes, id(record) if record else 0, len(program.result_types))
    arguments, results = map(_argument, types, rules), map(_result, program.result_types)
    return Descriptor([header, *arguments, *results], record)


def _argument(type: Type, rule: ArgumentRule) -> ArgumentEntry:
    low, high = INTEGER_RANGES.get(type.kind, (NO_MINIMUM, NO_MAXIMUM))
    limits = low if rule.minimum is None else rule.minimum, rule.maximum or high
    arrays = reading.FLOAT32_ARRAY | reading.OTHER_ARRAY
    if type.kind != "float":
        flags = reading.FRACTIONAL, 0
    elif rule.promotes:
        flags = reading.NARROW_INTEGERS, arrays
    else:
        flags = 0, arrays | reading.FLOAT32_SCALAR
    return ArgumentEntry(KINDS.index(type.kind), type.size, *limits, *flags)


def _result(type: Type) -> ResultEntry:
    length = type.shape[0] if type.shape else 0
    return ResultEntry(
        KINDS.index(type.kind),
        type.size,
        len(type.shape),
        length,
        length,
        id(Vector if type.is_vector else Matrix),
        id(type.dtype(DOUBLE)),
        id(type.dtype(SINGLE)),
    )
