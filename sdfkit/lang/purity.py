"""Tells from its bytecode whether a user's function can be run twice without anyone noticing.

Such a function is first traced as it is. It is rewritten only if that meets a symbolic condition,
so most formulas never wait for their source to be read.
"""

import builtins
from dis import get_instructions, opmap
from functools import partial
from types import CodeType, FunctionType, ModuleType

import numpy as np

from ..support.source_text import nested_code
from .errors import is_library
from .graph import NodeRef

# These may change an object. `in` and `is` are among them, as they can pass over a symbolic value.
_OPERATIONS = frozenset(
    map(
        opmap.get,
        """STORE_ATTR STORE_SUBSCR STORE_SLICE STORE_GLOBAL DELETE_ATTR DELETE_SUBSCR DELETE_GLOBAL
        IMPORT_NAME CONTAINS_OP IS_OP""".split(),
    )
)
_PURE_BUILTINS = """abs all any bool dict enumerate float int isinstance len list map max min pow
    range reversed round sorted sum tuple zip""".split()
# The first three are NumPy's, and a dict's `get` would pass over a symbolic key.
_NAMES = vars(builtins).keys() - _PURE_BUILTINS | {"random", "fill", "sort", "get"}
_BACK_JUMPS = frozenset(number for name, number in opmap.items() if "BACKWARD" in name)
_SCALARS = (int, float, bool, str, type(None), np.generic)


# The arguments of BINARY_OP that stand for `+=` and the like.
_IN_PLACE = frozenset(
    each.arg
    for operator in "+ - * / // % ** @ & | ^ << >>".split()
    for each in get_instructions(compile(f"a {operator}= b", "", "exec"))
    if each.opname == "BINARY_OP"
)


def is_pure(body: FunctionType) -> bool:
    """`+=` and the like count as changes only if there is an array that they could meet."""
    reached: dict[int, object] = {}
    if not _is_pure(body, reached):
        return False
    functions = (each for each in reached.values() if isinstance(each, FunctionType))
    return not (
        any(map(_may_give_array, reached.values())) and any(map(_works_in_place, functions))
    )


def _is_pure(thing: object, reached: dict[int, object]) -> bool:
    if id(thing) in reached:
        return True
    reached[id(thing)] = thing
    if isinstance(thing, FunctionType):
        return is_library(thing.__globals__) or _has_pure_body(thing, reached)
    if isinstance(thing, ModuleType):
        return thing.__name__ in ("sdfkit", "numpy", "math")
    if type(thing) is tuple:
        return all(_is_pure(each, reached) for each in thing)
    return isinstance(thing, (*_SCALARS, np.ndarray)) or type(thing).__module__.startswith(
        "sdfkit."
    )


def _may_give_array(thing: object) -> bool:
    """For a pure thing. One such as a `Frame` has arrays for attributes, and a formula has none."""
    if isinstance(thing, ModuleType):
        return thing is np
    return not isinstance(thing, (*_SCALARS, tuple, FunctionType, NodeRef, partial))


def _works_in_place(function: FunctionType) -> bool:
    return not is_library(function.__globals__) and any(
        operation == opmap["BINARY_OP"] and argument in _IN_PLACE
        for code in nested_code(function.__code__)
        for operation, argument in zip(code.co_code[::2], code.co_code[1::2], strict=True)
    )


def _has_while(code: CodeType) -> bool:
    """Such a loop may never end, and only its rewritten form has a limit."""
    instructions = list(get_instructions(code))
    heads = {each.offset for each in instructions if each.opname == "FOR_ITER"}
    return any(each.opcode in _BACK_JUMPS and each.argval not in heads for each in instructions)


def _has_pure_body(function: FunctionType, reached: dict[int, object]) -> bool:
    try:
        used = [cell.cell_contents for cell in function.__closure__ or ()]
    except ValueError:
        return False
    used += [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
    for code in nested_code(function.__code__):
        operations = set(code.co_code[::2])
        sets_nonlocal = function.__closure__ and opmap["STORE_DEREF"] in operations
        if sets_nonlocal or operations & _OPERATIONS or _NAMES.intersection(code.co_names):
            return False
        if operations & _BACK_JUMPS and _has_while(code):
            return False
        used += map(function.__globals__.get, code.co_names)
    return all(_is_pure(each, reached) for each in used)
