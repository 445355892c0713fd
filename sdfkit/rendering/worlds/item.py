"""`Item`: the distance, normal and material of one row of the item tables, inside a formula."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...fields.analysis.solid_search import Solid
from ...fields.box import FAR
from ...fields.nodes.booleans import DEFAULT_FINISH
from ...lang.control import branch
from ...lang.hints import Float, Int, Vec, Vec3
from ...lang.pixels import with_footprint
from ...lang.tables import column
from ...lang.value import Value
from ...math.construct import vec3
from ...math.elementary import safe_divide, saturate, to_int, where
from ...math.interpolation import lerp, smoothstep
from ...math.vectors import cross, distance, dot, normalize_or, project_on_segment
from ...shapes.polyhedra import sd_facet
from ..shading.normals import estimate_normal
from ..shading.uniforms import RADIUS
from .instanced_shapes import (
    InstancedShapes,
    instance_distance,
    instance_edge_distance,
    instance_material,
    instance_pixel_material,
    instance_thin_distance,
)
from .item_layout import GeometryColumns, ItemKind, MaterialColumns


class ItemTables(NamedTuple):
    dim: int
    shapes: InstancedShapes
    geometry: Value
    materials: Value
    pixel: Float


def read_numbers(table: Value, row: Int, columns: slice) -> list[Float]:
    return [column(table, row, k) for k in range(columns.start, columns.stop)]


def read_vec3(table: Value, row: Int, columns: slice) -> Vec3:
    return vec3(*read_numbers(table, row, columns))


class Item:
    """One capsule, triangle or shape instance. Points are in 3D, with z = 0 in a 2D world."""

    def __init__(self, tables: ItemTables, index: Int) -> None:
        self.index, self._tables = index, tables
        geometry = tables.geometry
        self.kind = to_int(column(geometry, index, GeometryColumns.KIND))
        self.max_penumbra = column(geometry, index, GeometryColumns.MAX_PENUMBRA)
        self._radius = column(geometry, index, GeometryColumns.RADIUS)
        # The corners share their columns with the linear part of TO_LOCAL, and are read once.
        self._corners = [read_vec3(geometry, index, each) for each in GeometryColumns.CORNERS]
        self._translation = read_numbers(geometry, index, GeometryColumns.TO_LOCAL)[3::4]

    def distance(self, p: Vec3) -> Float:
        a, b, c = self._corners
        by_kind: dict[int, Callable[[], Float]] = {
            ItemKind.CAPSULE: lambda: distance(p, project_on_segment(p, a, b)),
            ItemKind.TRIANGLE: lambda: sd_facet(p, a, b, c),
        }
        result: Float = 0.0
        for kind, compute in by_kind.items():
            result = branch(self.kind == kind, compute, result)
        geometry, shapes = self._tables.geometry, self._tables.shapes
        numbers = read_numbers(geometry, self.index, GeometryColumns.ARGUMENTS)
        function, floats = instance_distance, [*self._to_local(p), *numbers]
        if self._tables.dim == 2:
            function, floats = instance_edge_distance, [*floats, self._tables.pixel, RADIUS]
        [result] = shapes.dispatch(self.kind, function, floats, [result])
        return result - self._radius

    @property
    def solid(self) -> Solid:
        """For a world in which some shapes' values need proof. Those of the others pass at once."""

        def thin_distance(p: Vec3) -> Float:
            floats = [*self._to_local(p)]
            return self._tables.shapes.dispatch(self.kind, instance_thin_distance, floats, [-FAR])[
                0
            ]

        return Solid(self.distance, thin_distance)

    def normal(self, p: Vec3, pixel: Float) -> tuple[Vec3, Float]:
        """The normal and the gradient's length. A triangle's faces are smooth-shaded."""
        normal, slope = estimate_normal(self.distance, p, pixel)
        a, b, c = self._corners
        smooth = normalize_or(self._interpolate(MaterialColumns.NORMALS, p), normal)
        facing = dot(normal, normalize_or(cross(b - a, c - a), normal))
        # The rounded rim of a thick triangle keeps its geometric normal.
        blended = normalize_or(
            lerp(normal, smooth * where(facing < 0, -1, 1), smoothstep(0.2, 0.7, abs(facing))),
            normal,
        )
        return where(self.kind == ItemKind.TRIANGLE, blended, normal), slope

    def material(self, p: Vec3) -> tuple[Vec3, Vec3]:
        """The sRGB colour and the finish."""
        tables = self._tables
        color = self._interpolate(MaterialColumns.COLORS, p)
        finish = where(
            self.kind < ItemKind.FIRST_SHAPE,
            DEFAULT_FINISH,
            read_vec3(tables.materials, self.index, MaterialColumns.FINISH),
        )
        is_painted = column(tables.geometry, self.index, GeometryColumns.IS_PAINTED)
        given = [*color, *finish]
        function, point = instance_material, self._to_local(p)
        if tables.shapes.reads_pixel:
            function, point = instance_pixel_material, with_footprint(point)
        floats = tables.shapes.dispatch(self.kind, function, [*point, is_painted, *given], given)
        return vec3(*floats[:3]), vec3(*floats[3:])

    def _to_local(self, p: Vec3) -> Vec:
        rows = zip(self._corners, self._translation, strict=True)
        return vec3(*(dot(row, p) + offset for row, offset in rows))[: self._tables.dim]

    def _interpolate(self, columns: Sequence[slice], p: Vec3) -> Vec3:
        """A triangle's three values, blended barycentrically. Other items have only the first."""
        a, b, c = self._corners
        normal = cross(b - a, c - a)
        at_a, at_b, at_c = (read_vec3(self._tables.materials, self.index, each) for each in columns)
        total = at_a
        for value, u, v in ((at_b, c, a), (at_c, a, b)):
            weight = saturate(safe_divide(dot(cross(u - p, v - p), normal), dot(normal, normal)))
            total += (value - at_a) * where(self.kind == ItemKind.TRIANGLE, weight, 0)
        return total
