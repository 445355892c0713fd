"""Generates `shaders/`, the library in GLSL, HLSL and WGSL."""

from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path

import sdfkit as sk
from sdfkit.backends.shader.dialects import Language
from sdfkit.backends.shader.module import ShaderModule
from sdfkit.export import overloads
from sdfkit.lang.function import FormulaTracer

from . import ROOT

_LANGUAGES: tuple[Language, ...] = ("glsl", "hlsl", "wgsl")

# Each file, and the modules whose formulas it holds. A file may use those before it.
TOPICS = {
    "elementary": ["math.elementary"],
    "interpolation": ["math.interpolation"],
    "easing": ["math.easing"],
    "vectors": ["math.vectors"],
    "motion": ["math.motion", "math.curves"],
    "frames": ["math.matrices", "math.rotations", "math.frame", "math.projection"],
    "color": ["math.color"],
    "noise": ["math.noise"],
    "curved": ["math.curved"],
    "shape_parts": ["shapes.parts"],
    "shapes_2d": ["shapes.round_2d", "shapes.polygons", "shapes.stars", "shapes.strokes"],
    "shapes_3d": ["shapes.round_3d", "shapes.polyhedra", "shapes.fractals", "shapes.threads"],
}

# These need no definition: each language has a built-in, an operator or a constructor for them.
_BUILT_IN = frozenset(
    """absolute clamp cos exp exp2 floor maximum minimum mod power rint sin to_float to_int to_uint
    transpose where""".split()
)


def _functions(module_name: str) -> Iterator[FormulaTracer]:
    """The formulas that a module defines, and that need a definition in a shader."""
    module = import_module(f"{sk.__name__}.{module_name}")
    for name, value in vars(module).items():
        if hasattr(value, "evaluator") and value.__module__ == module.__name__:
            function: FormulaTracer = value.evaluator.function
            if not (name.startswith("_") or name in _BUILT_IN or function.builtin):
                yield function


def _file(name: str, summary: str, includes: Iterable[str], body: str, extension: str) -> str:
    guard = f"SDFKIT_{name.upper()}"
    parts = [
        _heading(summary),
        f"#ifndef {guard}\n#define {guard}",
        "\n".join(f'#include "{each}{extension}"' for each in includes),
        body,
        "#endif\n",
    ]
    return "\n\n".join(filter(None, parts))


def _heading(summary: str) -> str:
    return f"// {summary}\n// Generated from sdfkit's formulas. MIT licence."


def _library(language: Language) -> dict[str, str]:
    """The text of each file. A file includes the earlier files whose functions it calls."""
    module = ShaderModule(language)
    extension = module.dialect.extension
    files: dict[str, str] = {}
    topic_of: dict[int, str] = {}  # by position in `module.functions`
    for topic, module_names in TOPICS.items():
        start = len(module.functions)
        module.called.clear()
        for function in (each for name in module_names for each in _functions(name)):
            for routine in overloads(function, module):
                module.function(routine, is_root=True)
        for index in range(start, len(module.functions)):
            topic_of[index] = topic
        includes = dict.fromkeys(
            topic_of[index] for index in sorted(module.called) if index < start
        )
        summary, body = f"sdfkit: {topic.replace('_', ' ')}.", "\n\n".join(module.functions[start:])
        files[topic + extension] = _file(topic, summary, includes, body, extension)
    summary = f"The whole of sdfkit's {language.upper()} library."
    if language == "wgsl":  # it has no #include
        return {f"sdfkit{extension}": f"{_heading(summary)}\n\n{module.text()}"}
    return files | {f"sdfkit{extension}": _file("all", summary, TOPICS, "", extension)}


def texts() -> dict[Path, str]:
    files = (each for language in _LANGUAGES for each in _library(language).items())
    return {ROOT / "shaders" / name: text for name, text in files}
