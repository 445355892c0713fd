"""`converted`: a user's function, compiled anew from its rewritten source."""

import __future__

import ast
import linecache
import sys
from collections.abc import Callable
from functools import lru_cache, partial
from types import CellType, CodeType, FrameType, FunctionType, MethodType
from typing import Any

from ...support.source_text import NAMELESS, is_modified, nested_code, original_code, source_lines
from ..errors import is_library
from .rewrite import FLOW, NEW_FLOW, Function, can_rewrite, rewritten
from .runtime import Flow

_NAME = "_sk_function"  # not its own name, which has to mean in its body what it meant before
_MOST_CACHED = 4096

_cache: dict[tuple[CodeType, str], CodeType] = {}


def converted(function: Any, caller: str | None = None, *, flow: Callable[..., Flow] = Flow) -> Any:
    """The function in a form that takes symbolic conditions, or else as it is.

    `caller` is the module that calls it, if it is a helper and not a formula's body. `flow`
    starts each of its calls.
    """
    if isinstance(function, MethodType):
        return MethodType(converted(function.__func__, caller, flow=flow), function.__self__)
    if type(function) is partial:
        return partial(
            converted(function.func, caller, flow=flow), *function.args, **function.keywords
        )
    if _is_plain_class(function) and caller is not None:
        initialize = converted(function.__init__, caller, flow=flow)
        is_rewritten = initialize is not function.__init__
        return partial(_instance, function, initialize) if is_rewritten else function
    if not isinstance(function, FunctionType):
        method = getattr(type(function), "__call__", None)  # noqa: B004
        is_users = isinstance(method, FunctionType) and _is_users(method, caller)
        return converted(MethodType(method, function), caller, flow=flow) if is_users else function  # type: ignore[arg-type]
    if not _is_users(function, caller) or {NEW_FLOW, FLOW} & {*function.__code__.co_freevars}:
        return function
    if not (code := _converted_code(function.__code__, function.__globals__)):
        return function
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    cells[NEW_FLOW] = CellType(partial(flow, converted))
    closure = tuple(cells[name] for name in code.co_freevars)
    result = FunctionType(code, function.__globals__, None, function.__defaults__, closure)
    result.__kwdefaults__ = function.__kwdefaults__
    return result


def has_source(frame: FrameType) -> bool:
    """Whether Python still has the source of the code that a frame runs."""
    code = frame.f_code
    source = _source(code, frame.f_globals)
    return FLOW in frame.f_locals or (bool(source) and _is_current(code, source))


def _is_plain_class(thing: Any) -> bool:
    """Whether calling it does no more than run an `__init__` on a new object."""
    is_plain = type(thing) is type and thing.__new__ is object.__new__  # type: ignore[comparison-overlap]
    return is_plain and isinstance(thing.__init__, FunctionType)


def _instance(
    cls: type[object], initialize: Callable[..., None], /, *args: Any, **keywords: Any
) -> Any:
    initialize(made := object.__new__(cls), *args, **keywords)
    return made


def _is_users(function: FunctionType, caller: str | None) -> bool:
    """A helper from another installed package is left alone, as it is seldom for formulas."""
    package = str(function.__globals__.get("__name__")).partition(".")[0]
    if is_library(function.__globals__) or package in sys.stdlib_module_names:
        return False
    is_installed = "-packages" in function.__code__.co_filename
    return caller is None or not is_installed or package == caller.partition(".")[0]


def _source(code: CodeType, globals: dict[str, Any]) -> str:
    return "".join(source_lines(code, globals))


def _converted_code(code: CodeType, globals: dict[str, Any]) -> CodeType | None:
    """None if the source is lost, or is no longer that of the code."""
    code = _with_its_file(code, globals)
    key = code, (file := code.co_filename)
    if key in _cache:
        return _cache[key]
    found = _definition(code, _source(code, globals))
    if not found:
        linecache.checkcache(file)  # its module may have been reloaded since
        found = _definition(code, _source(code, globals))
    if not found:
        return None
    try:
        result = _compiled_anew(code, *found) if can_rewrite(found[0]) else code
    except (SyntaxError, RecursionError):  # it nests too deeply
        result = code
    if len(_cache) > _MOST_CACHED:
        _cache.clear()
    _cache[key] = result
    return result


def _with_its_file(code: CodeType, globals: dict[str, Any]) -> CodeType:
    """On a worker, a function that has come without its source may still be found in its script."""
    code, file = original_code(code), globals.get("__file__")
    if code.co_filename != NAMELESS or not isinstance(file, str):
        return code
    return _compiled("".join(linecache.getlines(file)), file).get(code, code)


def _compiled_anew(code: CodeType, function: Function, owner: str) -> CodeType:
    # The class mangles private names, and the outer function makes the free variables free.
    wrapper = f"class {owner}:\n def outer({', '.join([NEW_FLOW, *code.co_freevars])}): pass"
    module: Any = ast.parse(wrapper)
    module.body[0].body[0].body = [rewritten(function, _NAME)]
    flags = code.co_flags & __future__.annotations.compiler_flag
    compiled = compile(module, code.co_filename, "exec", flags, dont_inherit=True)
    result = next(each for each in nested_code(compiled) if each.co_name == _NAME)
    return result.replace(co_name=code.co_name, co_qualname=code.co_qualname)


def _definition(code: CodeType, source: str) -> tuple[Function, str] | None:
    """The innermost definition in the source that fits the code, and the name of its class."""
    found, line = None, code.co_firstlineno
    pending: list[tuple[Any, str]] = [(_tree(source), "_")]
    while pending:
        node, owner = pending.pop()
        if hasattr(node, "lineno"):
            first = min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])
            if not first <= line <= node.end_lineno:
                continue
            if isinstance(node, Function) and first == line and _defines(node, code):
                found = node, owner
        owner = node.name if isinstance(node, ast.ClassDef) else owner
        pending += [(child, owner) for child in ast.iter_child_nodes(node)]
    return found if found and _is_current(code, source) else None


@lru_cache(maxsize=16)
def _tree(source: str) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError:
        return ast.Module([], [])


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


def _is_current(code: CodeType, source: str) -> bool:
    file = code.co_filename
    try:
        is_in_doubt = is_modified(file)
    except OSError:  # A notebook's cell is no file, and never changes. But `exec` reuses one name.
        is_in_doubt = file == "<string>"
    return not is_in_doubt or code in _compiled(source, file)


@lru_cache(maxsize=16)
def _compiled(source: str, file: str) -> dict[CodeType, CodeType]:
    module = compile(_tree(source), file, "exec", dont_inherit=True)
    return {code: code for code in nested_code(module)}
