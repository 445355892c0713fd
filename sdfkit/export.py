"""`to_shader`: exports formulas and shapes as functions in a shading language."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import Any, Literal

from .backends.shader.dialects import DIALECTS, Language
from .backends.shader.module import LONGEST_CONSTANT, ShaderModule
from .backends.shader.source import ShaderSource
from .fields.analysis.closest_point import closest_point
from .fields.standalone import check_fits_in_source, standalone_field
from .formula import as_formula
from .lang import build
from .lang.errors import FormulaError
from .lang.function import REQUIRED, FormulaTracer, Parameter, call
from .lang.graph import Graph, Routine, variable
from .lang.hardware import for_hardware
from .lang.hints import FACTOR, FLOATS, MATRIX, ROWS, UNANNOTATED, VECTOR
from .lang.substitution import Substitution, in_params
from .lang.types import FLOAT, Type, vector
from .shape import Shape

_TABLE_LENGTHS = range(3, 9)  # an array's length is part of its type


def to_shader(
    *things: Shape | Callable[..., Any],
    language: Language = "glsl",
    params_as: Literal["uniforms", "arguments"] = "uniforms",
    tables_as: Literal["textures", "arrays"] = "textures",
    prefix: str = "",
    queries: bool = False,
) -> ShaderSource:
    """Shader functions for formulas and shapes, preceded by everything that they use.

    `language` is "glsl" (330), "glsl-es" (3.00), "hlsl", "wgsl" or "godot" (4). A shape gives
    `float scene(p)`, and `vec3 scene_color(p)` if it has colours. With `queries` it gives
    `closest_point(p)`, `collide(center, radius)` and `push_out(center, radius)` too.

    Params and textures become uniforms, or with `params_as="arguments"` the last arguments of each
    function that needs them. A table of more than 256 rows becomes a texture, unless `tables_as`
    is "arrays". `prefix` goes before every global name. The result is a string, which also holds
    the Params' defaults and the tables' texels.
    """
    check_choice("language", language, DIALECTS)
    check_choice("params_as", params_as, ("uniforms", "arguments"))
    check_choice("tables_as", tables_as, ("textures", "arrays"))
    if not re.fullmatch(r"([A-Za-z][A-Za-z0-9_]*)?", prefix):
        raise ValueError(f"prefix must be letters, digits and _, got {prefix!r}")
    module = ShaderModule(
        language,
        prefix=prefix,
        longest_array=LONGEST_CONSTANT if tables_as == "textures" else math.inf,
        passes_inputs=params_as == "arguments",
    )
    for shape in (each for each in things if isinstance(each, Shape) and tables_as == "arrays"):
        check_fits_in_source(shape.node)
    tracers = [each.evaluator.function for thing in things for each in _formulas(thing, queries)]
    follow_params = Substitution(in_params)
    traces = [each for tracer in tracers for each in overloads(tracer, module)]
    routines = [for_hardware(follow_params(each)) for each in traces]
    module.declare_roots(routines)
    for routine in routines:
        module.function(routine, is_root=True)
    return module.source()


def to_glsl(*things: Shape | Callable[..., Any], prefix: str = "", queries: bool = False) -> str:
    """GLSL 330 that needs no data beside it: `to_shader`, with every table as a constant array."""
    return str(to_shader(*things, tables_as="arrays", prefix=prefix, queries=queries))


def check_choice(name: str, value: str, choices: Iterable[str]) -> None:
    if value not in list(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, got {value!r}")


def _formulas(thing: Shape | Callable[..., Any], queries: bool) -> list[Any]:
    if isinstance(thing, Shape):
        field = standalone_field(thing.node)
        formulas = [field.distance, field.color] if field.root.has_color else [field.distance]
        if queries:
            from .query.contacts import scene_collide, scene_push_out  # few exports need them

            formulas += map(field.derived, (closest_point, scene_collide, scene_push_out))
        return formulas
    if not callable(thing):
        raise TypeError(f"a shader is made of formulas and shapes, not of {thing!r}")
    return [as_formula(thing)]


def overloads(function: FormulaTracer, module: ShaderModule) -> Iterator[Routine]:
    """The routines that `module` should have for a formula.

    Optional arguments become overloads where the language has those, and else a comment.
    """
    optional = [each for each in function.parameters if each.default is not REQUIRED]
    is_bare = [each.hint for each in function.parameters] == [UNANNOTATED]
    for routine in (_bare_traces if is_bare else _traces)(function):
        if module.dialect.has_overloads and not module.passed_inputs(routine):
            yield routine
            yield from _with_defaults(routine, function.parameters)
        elif optional:
            usual = ", ".join(f"{each.name} = {each.default}" for each in optional)
            yield routine._replace(doc=f"{routine.doc}\nDefaults: {usual}.".lstrip())
        else:
            yield routine


def _with_defaults(routine: Routine, parameters: list[Parameter]) -> Iterator[Routine]:
    """The routine with one optional argument left out, then two, and so on."""
    types = [node.type for node in routine.graph.arguments]
    for count in reversed(range(len(parameters))):
        if parameters[count].default is REQUIRED:
            break
        given = [variable(t, p.name) for p, t in zip(parameters[:count], types, strict=False)]
        rest = zip(parameters[count:], types[count:], strict=True)
        result = call(routine, [*given, *(build.coerce(p.default, t, p.name) for p, t in rest)])
        results = [each.node for each in (result if routine.record else [result])]
        yield routine._replace(graph=Graph(given, results))


def _traces(function: FormulaTracer) -> Iterator[Routine]:
    """A routine for each set of types that a formula takes."""
    parameters = function.parameters
    failures: list[FormulaError] = []
    choices = dict.fromkeys(_signatures(parameters))
    for types in choices:
        try:
            yield function.trace(types)
        except FormulaError as error:  # a formula on `Vec` may not suit every size
            failures.append(error)
    if len(failures) == len(choices):
        raise failures[0]


def _bare_traces(function: FormulaTracer) -> list[Routine]:
    """A lone unannotated parameter is a float and a pixel formula's point, or else a field's."""
    routines: list[Routine] = []
    failures: list[Exception] = []
    for size in (1, 2, 3):
        if size == 3 and routines:
            break
        try:
            routines.append(function.trace((vector(size),)))
        except Exception as error:  # once it has worked as a float, any refusal of a vec2 is fine
            if not (routines or isinstance(error, FormulaError)):
                raise
            failures.append(error)
    if not routines:
        raise failures[0]
    return routines


def _signatures(parameters: list[Parameter]) -> Iterator[tuple[Type, ...]]:
    """Each combination of argument types that the parameters' hints allow, some more than once."""
    hints = [parameter.hint for parameter in parameters]
    needs_vector = any(hint.family in (VECTOR, MATRIX) for hint in hints)
    for size in range(2 if needs_vector else 1, 5):
        for factor, rows in product((FLOAT, vector(size)), _TABLE_LENGTHS):
            by_family = {
                FLOATS: vector(size),
                FACTOR: factor,
                VECTOR: vector(size),
                MATRIX: Type("float", (size, size)),
            }
            yield tuple(
                hint.type._replace(rows=rows)
                if hint.family is ROWS
                else by_family.get(hint.family, hint.type)
                for hint in hints
            )
