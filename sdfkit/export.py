"""`to_glsl`: exports formulas and shapes as self-contained GLSL source."""

import re
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

from .backends.glsl.module import GLSLModule
from .fields.analysis.closest_point import closest_point
from .fields.standalone import standalone_field
from .formula import as_formula
from .lang import build
from .lang.errors import FormulaError
from .lang.function import REQUIRED, FormulaTracer, Parameter, call
from .lang.graph import Graph, Routine, variable
from .lang.hints import FACTOR, FLOATS, MATRIX, ROWS, UNANNOTATED, VECTOR
from .lang.substitution import Substitution, in_params
from .lang.types import FLOAT, Type, vector
from .query.contacts import scene_collide, scene_push_out
from .shape import Shape

_TABLE_LENGTHS = range(3, 9)  # a GLSL array's length is part of its type


def to_glsl(*things: Shape | Callable[..., Any], prefix: str = "", queries: bool = False) -> str:
    """GLSL 330 functions for formulas and shapes, preceded by everything that they use.

    A shape gives `float scene(p)`, and `vec3 scene_color(p)` if it has colours. With `queries` it
    gives `closest_point(p)`, `collide(center, radius)` and `push_out(center, radius)` too. Params
    become uniforms, and optional arguments become overloads. `prefix` goes before every global
    name.
    """
    if not re.fullmatch(r"([A-Za-z][A-Za-z0-9_]*)?", prefix):
        raise ValueError(f"to_glsl: prefix must be letters, digits and _, got {prefix!r}")
    module, follow_params = GLSLModule(prefix=prefix), Substitution(in_params)
    for thing in things:
        if isinstance(thing, Shape):
            field = standalone_field(thing.node)
            formulas = [field.distance, field.color] if field.root.has_color else [field.distance]
            if queries:
                formulas += map(field.derived, (closest_point, scene_collide, scene_push_out))
        elif callable(thing):
            formulas = [as_formula(thing)]
        else:
            raise TypeError(f"to_glsl takes formulas and shapes, got a {type(thing).__name__}")
        for formula in formulas:
            for routine in overloads(formula.evaluator.function):
                module.function(follow_params(routine), is_root=True)
    return module.source()


def overloads(function: FormulaTracer) -> Iterator[Routine]:
    """A routine for each set of types that a formula takes, with and without optional arguments."""
    parameters = function.parameters
    failures: list[FormulaError] = []
    choices = dict.fromkeys(_signatures(parameters))
    # If a single unannotated parameter cannot be a float, it is the point of a pixel formula or a
    # field. Each guess is tried only if everything before it has failed.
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
