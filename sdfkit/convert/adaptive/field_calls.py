"""The formulas through which the meshing kernels read a field, a few points at a time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Any, NamedTuple

from ...fields.analysis.closest_point import nearest
from ...fields.field import Field, color_at
from ...fields.nodes.level_sets import Offset
from ...fields.nodes.redistanced import Redistanced
from ...kernels import Array, CompiledFormula, FormulaHandle, charge_handles
from ...lang.function import FormulaTracer
from ...lang.hints import Float, Vec4
from ...lang.inputs import Settings
from ...lang.types import vector
from ...math.construct import vec4
from ...math.elementary import clamp
from .probes import tangent_plane


class Calls(NamedTuple):
    """Addresses for `call_formula`. Each formula takes an array of points."""

    values: int  # gives the field's values
    planes: int  # gives the unit normals, and the heights above the surface to first order
    colors: int  # gives sRGB colours; it is 0 if paint is to be ignored


class FieldCalls:
    """Keeps the formulas' code alive."""

    def __init__(self, field: Field, settings: Settings, with_colors: bool = False) -> None:
        self._field, self._settings, linked = field, settings, field.linked(settings)
        self._handles = [
            FormulaHandle(field.stand_in.derived(_compiled, body), linked)
            for body in (_value, _plane, _color)[: 2 + with_colors]
        ]

    def stray(self, points: Array, limit: float) -> Array:
        """Flags the points that are farther than this from the surface.

        The field's value can be much less, as beside a skin or beyond a sharp edge.
        """
        root = self._field.root
        if isinstance(root, Offset) and isinstance(root.child, Redistanced):  # it has searched
            return abs(self._field.distances(points, params=self._settings)) > limit
        search = self._field.query(nearest, True)
        found = search(points, 2 * limit, 2 * limit, params=self._settings, backend="native")
        return abs(found.distance) > limit

    @contextmanager
    def timed(self) -> Iterator[Calls]:
        """Charges the time of the block to the formulas, so that they move up to faster tiers."""
        start = perf_counter()
        yield Calls(*[*(handle.address for handle in self._handles), 0][:3])
        charge_handles(self._handles, perf_counter() - start)


def _compiled(field: Field, body: Callable[[Field, Vec4], Any]) -> CompiledFormula:
    return CompiledFormula(FormulaTracer(lambda p: body(field, p)).trace((vector(4),)))


def _value(field: Field, p: Vec4) -> Float:
    return field.distance(p.xyz)


def _plane(field: Field, p: Vec4) -> tuple[Vec4, Float]:
    height, normal, _ = field.derived(tangent_plane)(p.xyz)
    return vec4(normal, 0), height


def _color(field: Field, p: Vec4) -> Vec4:
    return vec4(clamp(field.derived(color_at)(p.xyz), 0, 1), 0)
