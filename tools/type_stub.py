"""Generates `__init__.pyi`, in which editors find each formula and shape as a plain function."""

import inspect
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import sdfkit
from sdfkit.lang.hints import Hint

from . import ROOT

STUB = ROOT / "sdfkit" / "__init__.pyi"

_OPTIONS = "backend: Backend | None = None, params: Params | None = None, time: float | None = None"
_HEAD = """# Written by `python -m tools.generate`, from the names in public.pyi.
# fmt: off
# ruff: noqa
from typing import Any

from .backends.runner import Backend
from .lang.aliases import VectorLike
from .lang.inputs import Params"""


def _definition(name: str, made: Callable[..., object]) -> str:
    """A `def` with the callable's signature and docstring. A formula gains its options."""
    signature = inspect.signature(made)
    text = re.sub(r": '(\w+)'", r": \1", str(signature))  # a string annotation names an alias
    parameters, result = text.removeprefix("(").split(") -> ")
    if hasattr(made, "evaluator"):
        parameters += f", {_OPTIONS}" if "*" in parameters else f", *, {_OPTIONS}"
    doc = inspect.getdoc(made)
    body = (
        '\n    """' + doc.replace("\n", "\n    ").replace("    \n", "\n") + '"""' if doc else " ..."
    )
    return f"def {name}({parameters}) -> {result.rpartition('.')[2]}:{body}"


def _is_built_at_run_time(thing: object) -> bool:
    """Whether `thing` is a callable whose signature an editor cannot read from source."""
    if inspect.isclass(thing):
        return False
    if inspect.isfunction(thing):
        return thing.__code__.co_name != thing.__name__
    return callable(thing) and (hasattr(thing, "evaluator") or hasattr(thing, "__signature__"))


def texts() -> dict[Path, str]:
    public = {name: getattr(sdfkit, name) for name in dir(sdfkit)}
    made = {name: thing for name, thing in public.items() if _is_built_at_run_time(thing)}
    imports = {f"from .public import {name} as {name}" for name in public if name not in made}
    for signature in map(inspect.signature, made.values()):
        hints = [each.annotation for each in signature.parameters.values()]
        for hint in (*hints, signature.return_annotation):
            if hint is Any or isinstance(hint, str):  # `_HEAD` imports these
                continue
            name = hint.name if isinstance(hint, Hint) else hint.__name__
            if name not in public:
                imports.add(f"from {hint.__module__.removeprefix('sdfkit')} import {name}")
    definitions = (_definition(*each) for each in made.items())
    return {STUB: "\n".join([_HEAD, *sorted(imports), "", *definitions, ""])}
