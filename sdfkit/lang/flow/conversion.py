"""`converted`: a user's function, compiled anew from its rewritten source."""

import __future__

import ast
import linecache
import sys
from collections.abc import Iterator
from functools import lru_cache, partial
from types import CellType, CodeType, FrameType, FunctionType, MethodType
from typing import Any

from ...support.sources import is_modified
from ..errors import is_library
from .rewrite import FLOW, NEW_FLOW, Function, can_rewrite, rewritten
from .runtime import Flow

_NAME = "_sk_function"  # not its own name, which has to mean in its body what it meant before


def converted(function: Any, caller: str | None = None) -> Any:
    """The function in a form that takes symbolic conditions, or else as it is.

    `caller` is the module that calls it, if it is a helper and not a formula's body.
    """
    if isinstance(function, MethodType):
        return MethodType(converted(function.__func__, caller), function.__self__)
    if type(function) is partial:
        return partial(converted(function.func, caller), *function.args, **function.keywords)
    if not isinstance(function, FunctionType):
        method = getattr(type(function), "__call__", None)  # noqa: B004
        is_users = isinstance(method, FunctionType) and _is_users(method, caller)
        return converted(MethodType(method, function), caller) if is_users else function  # type: ignore[arg-type]
    if not _is_users(function, caller) or {NEW_FLOW, FLOW} & {*function.__code__.co_freevars}:
        return function
    file = function.__code__.co_filename
    if not (code := _converted_code(function.__code__, file, _source(file, function.__globals__))):
        return function
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    cells[NEW_FLOW] = CellType(partial(Flow, converted))
    closure = tuple(cells[name] for name in code.co_freevars)
    result = FunctionType(code, function.__globals__, None, function.__defaults__, closure)
    result.__kwdefaults__ = function.__kwdefaults__
    return result


def has_source(frame: FrameType) -> bool:
    """Whether Python still has the source of the code that a frame runs."""
    code = frame.f_code
    source = _source(code.co_filename, frame.f_globals)
    return FLOW in frame.f_locals or (bool(source) and _is_current(code, code.co_filename, source))


def _is_users(function: FunctionType, caller: str | None) -> bool:
    """A helper from another installed package is left alone, as it is seldom for formulas."""
    package = str(function.__globals__.get("__name__")).partition(".")[0]
    if is_library(function.__globals__) or package in sys.stdlib_module_names:
        return False
    is_installed = "-packages" in function.__code__.co_filename
    return caller is None or not is_installed or package == caller.partition(".")[0]


def _source(file: str, globals: dict[str, Any]) -> str:
    return "".join(linecache.getlines(file, globals))


@lru_cache(maxsize=4096)
def _converted_code(code: CodeType, file: str, source: str) -> CodeType | None:
    """None if the source is lost, or is no longer that of the code."""
    found = [
        each
        for each in _definitions(source).get(code.co_firstlineno, ())
        if _defines(each[0], code)
    ]
    if not found or not _is_current(code, file, source):
        return None
    function, owner = found[0]
    if not can_rewrite(function):
        return None
    # The class mangles private names, and the outer function makes the free variables free.
    wrapper = f"class {owner}:\n def outer({', '.join([NEW_FLOW, *code.co_freevars])}): pass"
    module: Any = ast.parse(wrapper)
    module.body[0].body[0].body = [rewritten(function, _NAME)]
    flags = code.co_flags & __future__.annotations.compiler_flag
    compiled = compile(module, file, "exec", flags, dont_inherit=True)
    result = next(each for each in _nested(compiled) if each.co_name == _NAME)
    return result.replace(co_name=code.co_name, co_qualname=code.co_qualname)


@lru_cache(maxsize=16)
def _definitions(source: str) -> dict[int, list[tuple[Function, str]]]:
    """By their first line, the functions of a file, the innermost first, each with its class."""
    found: dict[int, list[tuple[Function, str]]] = {}
    try:
        pending: list[tuple[ast.AST, str]] = [(ast.parse(source), "_")]
    except SyntaxError:
        return found
    while pending:
        node, owner = pending.pop()
        if isinstance(node, Function):
            first = min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])
            found.setdefault(first, []).insert(0, (node, owner))
        owner = node.name if isinstance(node, ast.ClassDef) else owner
        pending += [(child, owner) for child in ast.iter_child_nodes(node)]
    return found


def _defines(function: Function, code: CodeType) -> bool:
    """Lambdas may share a line, so they are told apart by where their instructions come from."""
    if isinstance(function, ast.FunctionDef):
        return function.name == code.co_name
    body = function.body
    start, end = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
    spans = [
        ((line, column), (end_line, end_column))
        for line, end_line, column, end_column in code.co_positions()
        if end_column
    ]
    arguments = [each.arg for each in (*function.args.posonlyargs, *function.args.args)]
    return (
        code.co_name == "<lambda>"
        and arguments == list(code.co_varnames[: code.co_argcount])
        and any(start <= first and last <= end for first, last in spans)
        and all(
            last <= end and first >= (function.lineno, function.col_offset) for first, last in spans
        )
    )


def _is_current(code: CodeType, file: str, source: str) -> bool:
    try:
        return not is_modified(file) or code in _compiled(source, file)
    except OSError:  # a notebook's cell is no file, and never changes
        return True


@lru_cache(maxsize=16)
def _compiled(source: str, file: str) -> set[CodeType]:
    return set(_nested(compile(source, file, "exec", dont_inherit=True)))


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)
