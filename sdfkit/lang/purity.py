"""Tells from its bytecode whether a user's function can be run twice without anyone noticing.

Such a function is first traced as it is. It is rewritten only if that meets a symbolic condition,
so most formulas never wait for their source to be read.
"""

import builtins
from dis import get_instructions, opmap
from types import CodeType, FunctionType, ModuleType

import numpy as np

from ..support.source_text import nested_code
from .errors import is_library

# These may change an object. `in` is among them since a set would pass over a symbolic value.
_OPERATIONS = frozenset(
    map(
        opmap.get,
        """STORE_ATTR STORE_SUBSCR STORE_SLICE STORE_GLOBAL DELETE_ATTR DELETE_SUBSCR DELETE_GLOBAL
        IMPORT_NAME CONTAINS_OP""".split(),
    )
)
_PURE_BUILTINS = """abs all any bool dict enumerate float int isinstance len list map max min pow
    range reversed round sorted sum tuple zip""".split()
_NAMES = vars(builtins).keys() - _PURE_BUILTINS | {"random", "fill", "sort"}  # those are NumPy's
_BACK_JUMPS = frozenset(number for name, number in opmap.items() if "BACKWARD" in name)
_SCALARS = (int, float, bool, str, type(None), np.generic)


def is_pure(thing: object, seen: set[object] | None = None) -> bool:
    seen = set() if seen is None else seen
    if isinstance(thing, FunctionType):
        return thing in seen or is_library(thing.__globals__) or _has_pure_body(thing, seen)
    if isinstance(thing, ModuleType):
        return thing.__name__ in ("sdfkit", "numpy", "math")
    if type(thing) is tuple:
        return all(is_pure(each, seen) for each in thing)
    return isinstance(thing, (*_SCALARS, np.ndarray)) or type(thing).__module__.startswith(
        "sdfkit."
    )


def _has_while(code: CodeType) -> bool:
    """Such a loop may never end, and only its rewritten form has a limit."""
    instructions = list(get_instructions(code))
    heads = {each.offset for each in instructions if each.opname == "FOR_ITER"}
    return any(each.opcode in _BACK_JUMPS and each.argval not in heads for each in instructions)


def _has_pure_body(function: FunctionType, seen: set[object]) -> bool:
    seen.add(function)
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
    return all(is_pure(each, seen) for each in used)
