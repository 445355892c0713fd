"""Tells which of a user's functions need no rewriting, which spares them reading their source."""

import dis
from types import CodeType, FunctionType, ModuleType

from .errors import is_library

_REWRITTEN_OPERATIONS = "JUMP ITER NOT CONTAINS IMPORT STORE_ATTR STORE_SUBSCR STORE_SLICE".split()
_PLAIN_BUILTINS = frozenset({"abs", "len", "round", "sum"})


def is_straight_line(function: FunctionType) -> bool:
    """Whether it has no control flow, and can reach no other code of a user's that has."""
    try:
        used = [cell.cell_contents for cell in function.__closure__ or ()]
    except ValueError:
        return False
    used += [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
    for instruction in dis.get_instructions(function):
        name, operand = instruction.opname, instruction.argval
        if isinstance(operand, CodeType) or any(each in name for each in _REWRITTEN_OPERATIONS):
            return False
        if name == "LOAD_GLOBAL" and operand in function.__globals__:
            used.append(function.__globals__[operand])
        elif name == "LOAD_GLOBAL" and operand not in _PLAIN_BUILTINS:
            return False
    return all(map(_is_plain, used))


def _is_plain(thing: object) -> bool:
    if isinstance(thing, FunctionType):
        return is_library(thing.__globals__)
    if isinstance(thing, ModuleType):
        return thing.__name__ in ("sdfkit", "numpy", "math")
    if type(thing) is tuple:
        return all(map(_is_plain, thing))
    package = type(thing).__module__.partition(".")[0]
    return type(thing) in (int, float, bool, str, type(None)) or package in ("sdfkit", "numpy")
