"""`InstanceBVH`: the field of a world's items, found through a bounding volume hierarchy.

The hierarchy and the items are tables (see `item_layout`) that arrive with the settings, so a world
may move and grow without a recompile. The traversal is stackless: from a node whose box passes the
query's test it goes on to the next row, and otherwise to the row after the node's subtree. A ray is
marched against one item at a time, and only inside that item's box.
"""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

from ...fields.analysis.solid_search import needs_proof
from ...fields.box import Box
from ...fields.node import Node, Sample
from ...fields.sampler import Sampler
from ...lang.control import branch, loop
from ...lang.hints import Bool, Float, Int, Vec, Vec3
from ...lang.inputs import Input, Settings
from ...lang.tables import column, table_type
from ...lang.types import Type, vector
from ...math.construct import vec3
from ...math.elementary import maximum, minimum, saturate, to_int, where
from ...math.interpolation import lerp
from ...math.vectors import length
from ...query.ray_marching import RaySegment
from ...query.sphere_tracing import March, box_span, sphere_trace, trace_solid
from ...shape import Shape
from ..linking import LinksItself
from ..shading.ray_queries import MAX_MARCH_STEPS, MAX_SPHERE_STEPS, RayQueries, ray_precision
from ..shading.uniforms import RADIUS
from ..shading.visibility import (
    OcclusionSampling,
    ShadowRay,
    ShadowSampling,
    checked_gap,
    light_visibility,
    march_shadow,
    sky_visibility,
)
from .instanced_shapes import InstancedShape, InstancedShapes
from .item import Item, ItemTables, read_vec3
from .item_layout import GeometryColumns, ItemKind, MaterialColumns, NodeColumns

_UNLIMITED = 2**30  # passes, for a loop that only its condition ends
_OUTLINE_SHADE = 0.72  # darkens the edge of a 2D item, or neighbours of one colour would merge

# These are coarser than for a single field, since a shadow ray is marched once for each item on its
# way, and each occlusion probe traverses the hierarchy.
_SHADOW_START = 6e-3  # radii of the scene, to get clear of the shaded surface
_SHADOW = ShadowSampling(
    max_steps=64, penumbra_step=0.4, clamp_step=lambda step, width: maximum(step, 0.25 * width)
)
_OCCLUSION = OcclusionSampling(
    probes=3,
    height=lambda i: RADIUS * where(i == 0, 0.025, where(i == 1, 0.07, 0.18)),
    black_at=3.6,
)


class BVHTables(NamedTuple):
    """The data of an `InstanceBVH`: arrays in the settings, and symbolic inputs in formulas."""

    nodes: Any
    geometry: Any
    materials: Any
    header: Any  # the number of nodes, the distance at which the field is cut off, a pixel's width


class _BVHInput(Input):
    """One member of the `BVHTables` that the settings hold under `key`."""

    is_heavy = True

    def __init__(self, key: str, index: int, type: Type) -> None:
        self.name, self.type = f"item_{BVHTables._fields[index]}", type
        self._key, self._index = key, index

    @property
    def params(self) -> tuple[()]:
        return ()

    def value(self, settings: Settings, elements: int = 0) -> Any:
        return settings[self._key][self._index]


class InstanceBVH(Node, RayQueries, LinksItself):
    """`shapes` lists what the items can be instances of, and `key` names its `BVHTables`.

    With None for `shapes`, it is the stand-in for all worlds in native code.

    Its value is that of the nearest item up to the cut-off in the tables, and constant beyond.
    """

    name, quality, is_convex = "instance_bvh", "exact", False
    has_color = True

    def __init__(
        self,
        dim: int,
        shapes: tuple[InstancedShape, ...] | None,
        key: str,
        has_finish: bool,
        *,
        reads_pixel: bool = False,
    ) -> None:
        self.dim, self.shapes, self.key, self.has_finish = dim, shapes, key, has_finish
        # The stand-in always checks, so that the first cut in a running world traces nothing anew.
        self._needs_proof = shapes is None or any(
            isinstance(each, Shape) and needs_proof(each.node) for each in shapes
        )
        self.reads_pixel = reads_pixel or any(
            isinstance(each, Shape) and each.node.reads_pixel for each in shapes or ()
        )
        super().__init__(())
        types = BVHTables(
            nodes=table_type(NodeColumns.WIDTH),
            geometry=table_type(GeometryColumns.WIDTH),
            materials=table_type(MaterialColumns.WIDTH),
            header=vector(3),
        )
        tables = BVHTables(*(_BVHInput(key, *each).read() for each in enumerate(types)))
        self._nodes, self._header = tables.nodes, tables.header
        self._items = ItemTables(
            dim,
            InstancedShapes(shapes, f"{key}.shapes", self.reads_pixel),
            tables.geometry,
            tables.materials,
            tables.header.z,
        )

    @staticmethod
    @lru_cache(maxsize=16)
    def shape(dim: int, shapes: tuple[InstancedShape, ...], key: str, has_finish: bool) -> Shape:
        """Worlds with the same shapes share one `Shape`, and with it the compiled code."""
        return Shape(InstanceBVH(dim, shapes, key, has_finish))

    def linked(self) -> tuple[Shape, Mapping[str, Any]]:
        stand_in = _stand_in(self.dim, self.key, self.reads_pixel)
        return stand_in, {self._items.shapes.slot: self.shapes}

    def __reduce__(self) -> tuple[Any, ...]:
        return InstanceBVH, (self.dim, self.shapes, self.key, self.has_finish)

    def bounds(self, level: float) -> Box:
        return Box.everything(self.dim)

    def sample_with(self, sampler: Sampler, p: Vec, *arguments: Any) -> Sample:
        point, (_, cutoff, pixel) = vec3(p, *[0] * (3 - self.dim)), self._header
        if not sampler.with_materials:
            return Sample(self._nearest(point, cutoff)[0])
        gap, index = self._nearest(point, cutoff, pixel / 2 if self.dim == 2 else None)
        item = Item(self._items, index)
        color, finish = item.material(point)
        if self.dim == 2:
            outline = lerp(1, _OUTLINE_SHADE, saturate(gap / pixel + 2))
            color *= where(item.kind == ItemKind.TRIANGLE, 1, outline)
        return Sample(gap, color, finish)

    def first_hit(self, origin: Vec3, direction: Vec3, traveled: Float) -> March:
        tolerance, spread, max_distance = ray_precision(origin, traveled)

        def span(lo: Vec3, hi: Vec3, closest: Float) -> tuple[Float, Float]:
            near, far = box_span(origin, direction, lo, hi)
            return near, minimum(far, closest)

        def overlaps(lo: Vec3, hi: Vec3, closest: Float, steps: Int) -> Bool:
            near, far = span(lo, hi, closest)
            return near <= far

        def visit(item: Item, lo: Vec3, hi: Vec3, closest: Float, steps: Int) -> tuple[Float, Int]:
            near, far = span(lo, hi, closest)
            ray = RaySegment(origin, direction, near, far, tolerance, spread)
            trace = partial(sphere_trace, item.distance, ray)
            if self._needs_proof:
                hit, t, taken = trace_solid(item.solid, ray, MAX_MARCH_STEPS, trace, RADIUS)
            else:
                t, hit, taken, *_ = trace(MAX_SPHERE_STEPS)
            return where(hit, minimum(t, closest), closest), steps + taken

        closest, steps = self._traverse(overlaps, visit, max_distance, to_int(0))
        return March(closest < max_distance, closest, steps)

    def surface_normal(self, p: Vec3, pixel: Float) -> tuple[Vec3, Float]:
        _, index = self._nearest(p, 4 * pixel)
        return Item(self._items, index).normal(p, pixel)

    def soft_shadow(self, ray: ShadowRay) -> Float:
        def span(lo: Vec3, hi: Vec3) -> tuple[Float, Float]:
            near, far = box_span(ray.origin, ray.direction, lo, hi)
            return maximum(near, _SHADOW_START * RADIUS), minimum(far, ray.length)

        def overlaps(lo: Vec3, hi: Vec3, clearance: Float) -> Bool:
            near, far = span(lo, hi)
            return (near <= far) & (clearance > 0)

        def visit(item: Item, lo: Vec3, hi: Vec3, clearance: Float) -> Float:
            return march_shadow(
                item.distance,
                ray,
                *span(lo, hi),
                _SHADOW,
                clearance=clearance,
                max_penumbra=item.max_penumbra,
                solid=item.solid if self._needs_proof else None,
            )

        [clearance] = self._traverse(overlaps, visit, 1.0)
        return light_visibility(clearance)

    def ambient_occlusion(self, p: Vec3, normal: Vec3, slope: Float) -> Float:
        def free_share(point: Vec3, height: Float) -> Float:
            reach = height * slope
            gap, index = self._nearest(point, reach)
            if self._needs_proof:
                gap = checked_gap(Item(self._items, index).solid, point, gap, height, slope)
            return gap / reach

        return sky_visibility(free_share, p, normal, _OCCLUSION)

    def _nearest(self, p: Vec3, cutoff: Float, cover: Float | None = None) -> tuple[Float, Int]:
        """The distance to the nearest item and its index; `cutoff` and 0 if none is nearer.

        Among the items that are within `cover`, the last one wins, as in a 2D drawing.
        """

        def overlaps(lo: Vec3, hi: Vec3, best: Float, index: Int) -> Bool:
            to_box = length(maximum(maximum(lo - p, p - hi), 0))
            return to_box <= maximum(best, 0 if cover is None else cover)

        def visit(item: Item, lo: Vec3, hi: Vec3, best: Float, index: Int) -> tuple[Float, Int]:
            gap = item.distance(p)
            wins = gap < best
            if cover is not None:
                wins = where(maximum(gap, best) < cover, item.index > index, wins)
            return where(wins, gap, best), where(wins, item.index, index)

        return self._traverse(overlaps, visit, cutoff, to_int(0))

    def _traverse(
        self, overlaps: Callable[..., Bool], visit: Callable[..., Any], *initial: Any
    ) -> tuple[Any, ...]:
        """Run `state = visit(item, lo, hi, *state)` on each leaf that `overlaps(lo, hi, *state)`.

        An inner loop finds the next such leaf, so that all SIMD lanes visit theirs together.
        """
        node_count, nodes = to_int(self._header.x), self._nodes

        def box_of(node: Int) -> tuple[Vec3, Vec3]:
            return read_vec3(nodes, node, NodeColumns.LO), read_vec3(nodes, node, NodeColumns.HI)

        def visit_next_leaf(i: Int, start: Int, *state: Any) -> tuple[Any, ...]:
            def descend(i: Int, node: Int, leaf: Int) -> tuple[Int, Int]:
                row = minimum(node, maximum(node_count - 1, 0))  # finished lanes still read
                enters = overlaps(*box_of(row), *state)
                is_leaf = column(nodes, row, NodeColumns.ITEM) >= 0
                skip = to_int(column(nodes, row, NodeColumns.SKIP))
                return where(enters, node + 1, skip), where(enters & is_leaf, node, -1)

            node, leaf = loop(
                _UNLIMITED,
                descend,
                start,
                to_int(-1),
                until=lambda node, leaf: (node >= node_count) | (leaf >= 0),
            )

            def visit_leaf() -> Any:
                row = maximum(leaf, 0)
                index = maximum(to_int(column(nodes, row, NodeColumns.ITEM)), 0)
                return visit(Item(self._items, index), *box_of(row), *state)

            following = branch(leaf >= 0, visit_leaf, *state)
            return node, *(following if len(state) > 1 else [following])

        _, *final = loop(
            _UNLIMITED,
            visit_next_leaf,
            to_int(0),
            *initial,
            until=lambda node, *_: node >= node_count,
        )
        return tuple(final)


@cache
def _stand_in(dim: int, key: str, reads_pixel: bool) -> Shape:
    return Shape(InstanceBVH(dim, None, key, has_finish=True, reads_pixel=reads_pixel))
