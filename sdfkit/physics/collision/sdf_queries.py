"""The formulas through which kernels see a shape. Their vectors have the 4 lanes of a `Vec`."""

from typing import Any

from ...fields.analysis.closest_point import nearest
from ...fields.field import Field
from ...kernels import CompiledFormula
from ...lang.control import loop
from ...lang.function import Function
from ...lang.hints import Float, Int, Vec, Vec4
from ...lang.types import FLOAT, vector
from ...math.construct import vec4
from ...math.elementary import minimum, where
from ...math.vectors import length
from ...query.deepest import deepest_barycentric
from ...query.sweeps import advance

_INSCRIBING_STEPS = 5


def wide(v: Vec) -> Vec4:
    return vec4(v, *[0] * (4 - len(v)))


def _callee(body: Any, vectors: int, floats: int = 0) -> CompiledFormula:
    return CompiledFormula(Function(body).trace((vector(4),) * vectors + (FLOAT,) * floats))


def probe(field: Field) -> CompiledFormula:
    """Sweeps a ball. `sizes` holds its radius, the slop and the least step.

    It gives the normals of the last and of the mildest plane, then (the level of the one, that of
    the other, the first gap, the mildest's fraction), then the fraction at which it hit, or 2.
    """

    def body(start: Vec4, move: Vec4, sizes: Vec4) -> tuple[Any, ...]:
        origin, way = start[: field.dim], move[: field.dim]
        found = advance(field, lambda t: (origin + way * t, way), length(way), *sizes.xyz)
        levels = (plane.offset - sizes.x for plane in (found.last, found.mildest))
        return (
            wide(found.last.normal),
            wide(found.mildest.normal),
            vec4(*levels, found.first_gap, found.mildest_fraction),
            where(found.hit, found.fraction, 2),
        )

    return _callee(body, 3)


def inscribed(field: Field, center: Vec, radius: Float) -> tuple[Vec, Float]:
    """Moves a ball into the shape. Where it does not fit, it shrinks."""

    def sink(i: Int, following: Vec, at: Vec, depth: Float) -> tuple[Vec, Vec, Float]:
        distance, _, normal = field.derived(nearest)(following, float("inf"))
        return following - normal * (distance + radius), following, -distance

    _, at, depth = loop(
        _INSCRIBING_STEPS, sink, center, center, -1, until=lambda _, at, d: d > radius * 0.9999
    )
    return at, minimum(depth, radius)


def inscribe(field: Field) -> CompiledFormula:
    def body(center: Vec4, radius: Float) -> tuple[Vec4, Float]:
        at, fitting = inscribed(field, center[: field.dim], radius)
        return wide(at), fitting

    return _callee(body, 1, 1)


def lowest(field: Field) -> CompiledFormula:
    """A stick's or a face's weights where the field is least; that value; the corners' least."""

    def body(a: Vec4, b: Vec4, c: Vec4) -> tuple[Vec4, Float, Float]:
        corners = a, b, c = [each[: field.dim] for each in (a, b, c)]
        weights = deepest_barycentric(field.distance, a, b, c, length(c - a) == 0, 4, 9)

        def look(i: Int, least: Float, ends: Float) -> tuple[Float, Float]:
            shares = where(i == 3, weights, where((i == 0, i == 1, i == 2), 1.0, 0.0))
            value = field.distance(sum(p * s for p, s in zip(corners, shares, strict=True)))
            return value, where(i == 3, ends, minimum(ends, value))

        return wide(weights), *loop(4, look, 0, float("inf"))

    return _callee(body, 3)
