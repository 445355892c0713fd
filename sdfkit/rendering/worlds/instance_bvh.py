"""`Crowd`: the field of many items in a tree of boxes, and quick ways for rays through it.

An item is a capsule, a thick triangle, or a solid of one of the crowd's kinds. Its row holds three
corners or the rows of an affine map, a solid's own numbers, and the rest of `TAIL`. Its paint holds
three normals or a finish, and then three colours.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from ...fields.analysis.coarse_grid import for_rays
from ...fields.box import Box
from ...fields.node import Node, Sample
from ...fields.nodes.booleans import DEFAULT_FINISH
from ...fields.nodes.primitive import KINDS
from ...fields.sampler import Sampler
from ...lang.control import branch, loop
from ...lang.hints import Bool, Float, Int, Vec, Vec3, Vec4
from ...lang.inputs import Input, Settings
from ...lang.tables import column, table_type
from ...lang.types import Type, vector
from ...lang.value import Value
from ...math.construct import vec3, vec4
from ...math.elementary import maximum, minimum, safe_divide, saturate, to_int, where
from ...math.interpolation import lerp, smoothstep
from ...math.vectors import cross, distance, dot, length, normalize_or, project_on_segment
from ...query.sphere_tracing import March, box_span
from ...shape import Shape
from ...shapes.polyhedra import sd_facet
from ..shading import ray_queries
from ..shading.uniforms import RADIUS

CAPSULE, TRIANGLE, FIRST_SHAPE = range(3)
ROW, PAINT, NODE = 24, 20, 8  # widths
NUMBERS, TAIL = 12, 20  # where those start in a row; the tail is kind, radius, penumbra, is painted

_ENDLESS = 2**30


class _Table(Input):
    """One of the arrays that the settings hold under the crowd's name."""

    is_heavy = True

    def __init__(self, crowd: str, index: int, type: Type) -> None:
        self.name, self.type, self._crowd, self._index = f"items{index}", type, crowd, index

    @property
    def params(self) -> tuple[()]:
        return ()

    def value(self, settings: Settings, elements: int = 0) -> Any:
        return settings[self._crowd][self._index]


class _Item(NamedTuple):
    index: Int
    kind: Int
    radius: Float
    rows: Sequence[Vec4]


class InstanceBVH(Node):
    """A kind is the formula of a primitive, or else a whole shape."""

    name, quality, is_convex = "crowd", "exact", False  # but it is cut off at its reach
    has_color = True

    def __init__(self, dim: int, kinds: tuple[Any, ...], key: str, is_glossy: bool) -> None:
        self.dim, self.kinds, self.key, self.has_finish = dim, kinds, key, is_glossy
        super().__init__(())
        types = (*map(table_type, (NODE, ROW, PAINT)), vector(3))
        self._nodes, self._rows, self._paints, sizes = (
            _Table(key, *pair).read() for pair in enumerate(types)
        )
        self._sizes = sizes  # the number of nodes, the field's reach, and a pixel's width

    @staticmethod
    @lru_cache(maxsize=16)
    def shape(dim: int, kinds: tuple[Any, ...], key: str, is_glossy: bool) -> Shape:
        return Shape(InstanceBVH(dim, kinds, key, is_glossy))

    def __reduce__(self) -> tuple[Any, ...]:
        return InstanceBVH, (self.dim, self.kinds, self.key, self.has_finish)

    def bounds(self, level: float) -> Box:
        return Box.everything(self.dim)

    def _read(self, table: Value, index: Int, first: int, count: int = 3) -> Vec:
        return (vec3 if count == 3 else vec4)(
            *(column(table, index, first + k) for k in range(count))
        )

    def _item(self, index: Int) -> _Item:
        kind, radius = (column(self._rows, index, TAIL + k) for k in range(2))
        return _Item(
            index, to_int(kind), radius, [self._read(self._rows, index, 4 * k, 4) for k in range(3)]
        )

    def _local(self, item: _Item, p: Vec3) -> Vec:
        return vec3(*(dot(row.xyz, p) + row.w for row in item.rows))[: self.dim]

    def _solid(self, kind: Any, item: _Item, p: Vec3) -> Float:
        if isinstance(kind, Shape):
            return for_rays(kind.field).distance(self._local(item, p))
        numbers = (column(self._rows, item.index, k) for k in range(NUMBERS, TAIL))
        sizes = [each.hint.type.size for each in KINDS[kind].parameters]
        arguments = [
            tuple(next(numbers) for _ in range(n)) if n > 1 else next(numbers) for n in sizes
        ]
        return kind.evaluator.function.call([self._local(item, p), *arguments])

    def _distance(self, item: _Item, p: Vec3) -> Float:
        a, b, c = (row.xyz for row in item.rows)
        ways: list[Callable[[], Float]] = [
            lambda: distance(p, project_on_segment(p, a, b)),
            lambda: sd_facet(p, a, b, c),
            *(partial(self._solid, kind, item, p) for kind in self.kinds),
        ]
        value: Float = 0.0
        for kind, way in enumerate(ways):
            value = branch(item.kind == kind, way, value)
        return value - item.radius

    def _walk(self, meets: Callable[..., Bool], visit: Callable[..., Any], *first: Any) -> Any:
        """Folds `visit(item, lo, hi, *state)` over the leaves for which `meets(lo, hi, *state)`."""
        count, nodes = to_int(self._sizes.x), self._nodes

        def to_next_leaf(i: Int, start: Int, *state: Any) -> tuple[Any, ...]:
            def descend(i: Int, node: Int, leaf: Int) -> tuple[Int, Int]:
                at = minimum(node, maximum(count - 1, 0))
                lo, hi = self._read(nodes, at, 0, 4), self._read(nodes, at, 4, 4)
                enters = meets(lo.xyz, hi.xyz, *state)
                return where(enters, node + 1, to_int(lo.w)), where(enters & (hi.w >= 0), node, -1)

            node, leaf = loop(
                _ENDLESS,
                descend,
                start,
                to_int(-1),
                until=lambda n, leaf: (n >= count) | (leaf >= 0),
            )

            def inside() -> Any:
                lo, hi = (self._read(nodes, maximum(leaf, 0), k, 4) for k in (0, 4))
                return visit(self._item(maximum(to_int(hi.w), 0)), lo.xyz, hi.xyz, *state)

            following = branch(leaf >= 0, inside, *state)
            return node, *(following if len(state) > 1 else [following])

        return loop(_ENDLESS, to_next_leaf, to_int(0), *first, until=lambda n, *_: n >= count)[1:]

    def _nearest(self, p: Vec3, reach: Float, on_top: Float = None) -> tuple[Float, Int]:
        """With `on_top`, the last item that is within that distance comes before any nearer one."""

        def meets(lo: Vec3, hi: Vec3, best: Float, index: Int) -> Bool:
            return length(maximum(maximum(lo - p, p - hi), 0)) <= maximum(
                best, 0 if on_top is None else on_top
            )

        def visit(item: _Item, lo: Vec3, hi: Vec3, best: Float, index: Int) -> tuple[Float, Int]:
            gap = self._distance(item, p)
            wins = gap < best
            if on_top is not None:
                wins = where(maximum(gap, best) < on_top, item.index > index, wins)
            return where(wins, gap, best), where(wins, item.index, index)

        return self._walk(meets, visit, reach, to_int(0))

    def sample_with(self, sampler: Sampler, p: Vec, *arguments: Any) -> Sample:
        point, (_, reach, pixel) = vec3(p, *[0] * (3 - self.dim)), self._sizes
        if not sampler.painted:
            return Sample(self._nearest(point, reach)[0])
        gap, index = self._nearest(point, reach, pixel / 2 if self.dim == 2 else None)
        item = self._item(index)
        color, finish = self._paint(item, point)
        if self.dim == 2:  # an edge, or neighbours of one colour would merge
            color *= where(item.kind == TRIANGLE, 1, lerp(1, 0.72, saturate(gap / pixel + 2)))
        return Sample(gap, color, finish)

    def _blended(self, item: _Item, p: Vec3, first: int) -> Vec3:
        """Of three vectors in its paint, one for each corner of a triangle.

        Others have the first.
        """
        a, b, c = (row.xyz for row in item.rows)
        across = cross(b - a, c - a)
        values = [self._read(self._paints, item.index, first + 3 * k) for k in range(3)]
        total = values[0]
        for value, u, v in ((values[1], c, a), (values[2], a, b)):
            share = saturate(safe_divide(dot(cross(u - p, v - p), across), dot(across, across)))
            total += (value - values[0]) * where(item.kind == TRIANGLE, share, 0)
        return total

    def _paint(self, item: _Item, p: Vec3) -> tuple[Vec3, Vec3]:
        color = self._blended(item, p, 9)
        finish = where(
            item.kind < FIRST_SHAPE, DEFAULT_FINISH, self._read(self._paints, item.index, 0)
        )
        is_bare = column(self._rows, item.index, TAIL + 3) == 0
        for number, kind in enumerate(self.kinds, FIRST_SHAPE):
            if isinstance(kind, Shape) and (kind.node.has_color or kind.node.has_finish):
                own = branch(
                    item.kind == number,
                    partial(kind.field.material, self._local(item, p)),
                    color,
                    finish,
                )
                color = where(is_bare & kind.node.has_color, own[0], color)
                finish = own[1] if kind.node.has_finish else finish
            elif getattr(kind, "__name__", "") in (
                "sd_sphere",
                "sd_circle",
            ):  # so that its turning shows
                x, y, *_ = self._local(item, p)
                color *= where((item.kind == number) & is_bare & (x * y > 0), 0.85, 1)
        return color, finish

    def first_hit(self, origin: Vec3, direction: Vec3, travelled: Float) -> March:
        tolerance, spread, limit = ray_queries.precision_of_ray(origin, travelled)

        def meets(lo: Vec3, hi: Vec3, best: Float, steps: Int) -> Bool:
            near, far = box_span(origin, direction, lo, hi)
            return near <= minimum(far, best)

        def visit(item: _Item, lo: Vec3, hi: Vec3, best: Float, steps: Int) -> tuple[Float, Int]:
            def advance(i: Int, along: Float, hit: Bool, steps: Int) -> tuple[Any, ...]:
                gap = self._distance(item, origin + direction * along)
                hit = gap <= tolerance + spread * along
                return where(hit, along, along + gap), hit, steps + 1

            near, far = box_span(origin, direction, lo, hi)
            far = minimum(far, best)
            along, _, steps = loop(
                ray_queries.MARCH_STEPS,
                advance,
                near,
                False,
                steps,
                until=lambda t, hit, _: hit | (t > far),
            )
            return where(along <= far, along, best), steps

        along, steps = self._walk(meets, visit, limit, to_int(0))
        return March(along < limit, along, steps, False)

    def surface_normal(self, p: Vec3, pixel: Float) -> tuple[Vec3, Float]:
        item = self._item(self._nearest(p, 4 * pixel)[1])
        normal, slope = ray_queries.normal_of(lambda at: self._distance(item, at), p, pixel)
        a, b, c = (row.xyz for row in item.rows)
        smooth = normalize_or(self._blended(item, p, 0), normal)
        facing = dot(normal, normalize_or(cross(b - a, c - a), normal))
        rounded = normalize_or(
            lerp(normal, smooth * where(facing < 0, -1, 1), smoothstep(0.2, 0.7, abs(facing))),
            normal,
        )
        return where(item.kind == TRIANGLE, rounded, normal), slope

    def soft_shadow(
        self, origin: Vec3, direction: Vec3, reach: Float, softness: Float, slope: Float
    ) -> Float:
        """An item's penumbra is no wider than its box allows for."""

        def span(lo: Vec3, hi: Vec3) -> tuple[Float, Float]:
            near, far = box_span(origin, direction, lo, hi)
            return maximum(near, 6e-3 * RADIUS), minimum(far, minimum(reach, 12 * RADIUS))

        def meets(lo: Vec3, hi: Vec3, clearance: Float) -> Bool:
            near, far = span(lo, hi)
            return (near <= far) & (clearance > 0)

        def visit(item: _Item, lo: Vec3, hi: Vec3, clearance: Float) -> Float:
            widest, (near, far) = column(self._rows, item.index, TAIL + 2), span(lo, hi)

            def advance(i: Int, along: Float, clearance: Float) -> tuple[Float, Float]:
                gap = self._distance(item, origin + direction * along)
                width = minimum(along * softness, widest)
                stride = maximum(
                    gap * lerp(0.4, 1, smoothstep(width, 3 * width, gap)), 0.25 * width
                )
                return along + stride, minimum(clearance, gap / (width * slope))

            return loop(64, advance, near, clearance, until=lambda t, c: (t > far) | (c <= 0))[1]

        return smoothstep(0, 1, self._walk(meets, visit, 1.0)[0])

    def ambient_occlusion(self, p: Vec3, normal: Vec3, slope: Float) -> Float:
        def probe(i: Int, blocked: Float) -> Float:
            reach = RADIUS * where(i == 0, 0.025, where(i == 1, 0.07, 0.18))
            return blocked + saturate(
                1 - self._nearest(p + normal * reach, reach * slope)[0] / (reach * slope)
            )

        openness = 1 - loop(3, probe, 0) / 3.6
        return openness * (0.35 + 0.65 * openness)
