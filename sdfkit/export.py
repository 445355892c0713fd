"""`to_glsl`: formulas and shapes as source that stands alone."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from .backends.glsl.module import Module
from .fields.analysis.closest_point import closest_point
from .fields.field import Field
from .formula import as_formula
from .lang import build
from .lang.errors import FormulaError
from .lang.function import REQUIRED, Function, Parameter, call
from .lang.graph import Graph, Routine, variable
from .lang.hints import UNANNOTATED
from .lang.types import FLOAT, Type, vector
from .query.contacts import scene_collide, scene_push_out
from .shape import Shape

_TABLE_LENGTHS = range(3, 9)  # a GLSL array's length is part of its type


def to_glsl(*things: Shape | Callable[..., Any], prefix: str = "", queries: bool = False) -> str:
    """GLSL 330 functions for formulas and shapes, after all that they use. Params are uniforms.

    A shape gives `float scene(p)`, and `vec3 scene_color(p)` if it has colours. With `queries` it
    gives `closest_point(p)`, `collide(center, radius)` and `push_out(center, radius)` too.
    Optional arguments become overloads. `prefix` goes before every global name.
    """
    if not re.fullmatch(r"([A-Za-z][A-Za-z0-9_]*)?", prefix):
        raise ValueError(f"to_glsl: prefix must be letters, digits and _, got {prefix!r}")
    module = Module(prefix=prefix)
    for thing in things:
        if isinstance(thing, Shape):
            field = Field(thing.node, many_parts=None)
            formulas = [field.distance, field.color] if field.root.has_color else [field.distance]
            if queries:
                formulas += map(field.derived, (closest_point, scene_collide, scene_push_out))
        elif callable(thing):
            formulas = [as_formula(thing)]
        else:
            raise TypeError(f"to_glsl takes formulas and shapes, got a {type(thing).__name__}")
        for formula in formulas:
            for routine in overloads(formula.evaluator.function):
                module.function(routine, is_root=True)
    return module.source()


def overloads(function: Function) -> Iterator[Routine]:
    """The formula for each set of types that it takes, with and without its optional arguments."""
    parameters = function.parameters
    failures: list[FormulaError] = []
    choices = dict.fromkeys(_signatures(parameters))
    # One bare argument that is no float is the point of a pixel formula or of a field.
    is_bare = [each.hint for each in parameters] == [UNANNOTATED]
    guesses = [(vector(2),), (vector(3),)] if is_bare else []
    for tried, types in enumerate([*choices, *guesses]):
        if tried >= len(choices) and len(failures) < tried:
            return
        try:
            routine = function.trace(types)
        except FormulaError as error:  # a formula on `Vec` may not suit every size
            failures.append(error)
            continue
        yield routine
        for count in reversed(range(len(parameters))):
            if parameters[count].default is REQUIRED:
                break
            given = [variable(t, p.name) for p, t in zip(parameters[:count], types, strict=False)]
            rest = zip(parameters[count:], types[count:], strict=True)
            result = call(routine, [*given, *(build.coerce(p.default, t, p.name) for p, t in rest)])
            results = [each.node for each in (result if routine.record else [result])]
            yield routine._replace(graph=Graph(given, results))
    if len(failures) == len(choices) + len(guesses):
        raise failures[0]


def _signatures(parameters: list[Parameter]) -> Iterator[tuple[Type, ...]]:
    families = {parameter.hint.family for parameter in parameters}
    for size in range(2 if families & {"vector", "matrix"} else 1, 5):
        for factor in (FLOAT, vector(size)):
            for rows in _TABLE_LENGTHS:
                by_family = {
                    "floats": vector(size),
                    "factor": factor,
                    "vector": vector(size),
                    "matrix": Type("float", (size, size)),
                }
                yield tuple(
                    by_family.get(
                        hint.family, hint.type._replace(rows=rows * (hint.family == "rows"))
                    )
                    for _, hint, *_ in parameters
                )
