"""The formulas through which kernels query a shape's SDF, in the space of its geometry.

Each is compiled for a stand-in and called by its address, so a new shape compiles nothing.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from ...fields.analysis.closest_point import nearest
from ...fields.field import Field
from ...kernels import CompiledFormula
from ...lang.control import loop
from ...lang.function import FormulaTracer
from ...lang.hints import Float, Int, Vec, Vec4
from ...lang.types import FLOAT, Type, vector
from ...math.construct import vec4
from ...math.elementary import minimum, where
from ...math.vectors import length
from ...query.deepest import deepest_barycentric
from ...query.sweeps import advance

INSCRIBING_ERROR = 1e-4  # of its radius, by which a sphere may stick out
_INSCRIBING_STEPS = 5
_VEC = vector(4)


class SDFQuery(NamedTuple):
    column: str  # the field of `BodyRow` that holds its handle
    compile: Callable[[Field], CompiledFormula]


def as_vec4(v: Vec) -> Vec4:
    """v padded with zeros to the four components of a kernel's `Vec`."""
    return vec4(v, *[0] * (4 - len(v)))


def inscribe_sphere(field: Field, center: Vec, radius: Float) -> tuple[Vec, Float]:
    """Pushes a sphere into the shape. Gives its centre and radius, which shrinks if it must."""

    def push(i: Int, following: Vec, center: Vec, depth: Float) -> tuple[Vec, Vec, Float]:
        distance, _, normal = field.derived(nearest, True)(following, math.inf)
        return following - normal * (distance + radius), following, -distance

    enough = radius * (1 - INSCRIBING_ERROR)
    _, center, depth = loop(
        _INSCRIBING_STEPS, push, center, center, -1, until=lambda _, c, d: d > enough
    )
    return center, minimum(depth, radius)


def _compile(body: Callable[..., Any], *types: Type) -> CompiledFormula:
    return CompiledFormula(FormulaTracer(body).trace(types))


def _sphere_cast(field: Field) -> CompiledFormula:
    """Compiles the sphere cast. Its arguments and results are `SphereCasts`' fields, in order."""

    def body(
        start: Vec4, move: Vec4, radius: Float, slop: Float, min_step: Float
    ) -> tuple[Any, ...]:
        origin, path = start[: field.dim], move[: field.dim]
        sizes = length(path), radius, slop, min_step
        cast = advance(field, lambda t: (origin + path * t, path), *sizes, is_quick=True)
        return (
            cast.first_gap,
            where(cast.hit, cast.fraction, 2),
            as_vec4(cast.last.normal),
            cast.last.offset - radius,
            cast.grazing_fraction,
            as_vec4(cast.grazing.normal),
            cast.grazing.offset - radius,
        )

    return _compile(body, _VEC, _VEC, FLOAT, FLOAT, FLOAT)


def _inscribe(field: Field) -> CompiledFormula:
    def body(center: Vec4, radius: Float) -> tuple[Vec4, Float]:
        center, radius = inscribe_sphere(field, center[: field.dim], radius)
        return as_vec4(center), radius

    return _compile(body, _VEC, FLOAT)


def _deepest_point(field: Field) -> CompiledFormula:
    """Finds the point of the triangle abc where the SDF is least. For a segment, c is a again.

    It gives the point's barycentric coordinates, the SDF there, and the least SDF at a corner.
    """

    def body(a: Vec4, b: Vec4, c: Vec4) -> tuple[Vec4, Float, Float]:
        corners = a, b, c = [each[: field.dim] for each in (a, b, c)]
        deepest = deepest_barycentric(field.distance, a, b, c, length(c - a) == 0, 4, 9)

        # One loop samples the three corners and the deepest point, so the SDF is inlined once.
        def sample(i: Int, at_deepest: Float, at_corners: Float) -> tuple[Float, Float]:
            barycentric = where(i == 3, deepest, where((i == 0, i == 1, i == 2), 1.0, 0.0))
            value = field.distance(sum(p * s for p, s in zip(corners, barycentric, strict=True)))
            return value, where(i == 3, at_corners, minimum(at_corners, value))

        return as_vec4(deepest), *loop(4, sample, 0, math.inf)

    return _compile(body, _VEC, _VEC, _VEC)


SPHERE_CAST = SDFQuery("sphere_cast_query", _sphere_cast)
INSCRIBE = SDFQuery("inscribe_query", _inscribe)
DEEPEST_POINT = SDFQuery("deepest_point_query", _deepest_point)
SDF_QUERIES = (SPHERE_CAST, INSCRIBE, DEEPEST_POINT)
