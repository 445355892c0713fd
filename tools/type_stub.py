"""Generates `__init__.pyi`, in which editors find each formula and shape as a plain function."""

import inspect
from importlib import import_module
from pathlib import Path
from typing import Any

from sdfkit.lang.hints import Hint

from . import ROOT

STUB = ROOT / "sdfkit" / "__init__.pyi"

_OPTIONS = "backend: Backend | None = None, params: Params | None = None, time: float | None = None"
_HEAD = """# Written by `python -m tools.generate`, from the names in public.pyi.
# fmt: off
# ruff: noqa
from typing import Any

from .backends.runner import Backend
from .lang.inputs import Params"""


def _definition(name: str, made: Any) -> str:
    signature = inspect.signature(made)
    parameters, result = str(signature).removeprefix("(").split(") -> ")
    if hasattr(made, "evaluator"):
        parameters += f", {_OPTIONS}" if "*" in parameters else f", *, {_OPTIONS}"
    doc = inspect.getdoc(made)
    body = (
        '\n    """' + doc.replace("\n", "\n    ").replace("    \n", "\n") + '"""' if doc else " ..."
    )
    return f"def {name}({parameters}) -> {result.rpartition('.')[2]}:{body}"


def _is_made(thing: Any) -> bool:
    """At run time, so that no editor can read its signature from the source."""
    if inspect.isfunction(thing):
        return hasattr(thing, "evaluator") or thing.__code__.co_name != thing.__name__
    return callable(thing) and hasattr(thing, "__signature__")


def texts() -> dict[Path, str]:
    package = import_module("sdfkit")
    public = {name: getattr(package, name) for name in dir(package)}
    made = {name: thing for name, thing in public.items() if _is_made(thing)}
    imports = {f"from .public import {name} as {name}" for name in public if name not in made}
    for signature in map(inspect.signature, made.values()):
        hints = [each.annotation for each in signature.parameters.values()]
        for hint in (*hints, signature.return_annotation):
            name = hint.name if isinstance(hint, Hint) else hint.__name__
            if name not in public and hint is not Any:
                imports.add(f"from {hint.__module__.removeprefix('sdfkit')} import {name}")
    definitions = (_definition(*each) for each in made.items())
    return {STUB: "\n".join([_HEAD, *sorted(imports), "", *definitions, ""])}
