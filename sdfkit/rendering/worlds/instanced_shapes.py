"""The shapes that a world's items are instances of: written into its formula, or invoked by it."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, NamedTuple, TypeAlias

from ...fields.analysis.coarse_grid import for_rays
from ...fields.analysis.solid_search import Solid, needs_proof
from ...fields.box import FAR
from ...fields.field import Field
from ...fields.linking.procedures import Procedure, ProcedureLookup, TracedProcedure
from ...fields.nodes.primitive import KINDS
from ...formula import Formula
from ...lang.control import branch
from ...lang.hints import Float, Int
from ...lang.pixels import at_pixel, split_footprint
from ...lang.procedures import invoke
from ...lang.value import as_value
from ...math.construct import vec2, vec3
from ...math.elementary import where
from ...shape import Shape
from ...shapes.round_2d import sd_circle
from ...shapes.round_3d import sd_sphere
from ..shading.edges import edge_distance
from .item_layout import ItemKind

# A whole shape, or the formula of a primitive, whose arguments each instance then supplies.
InstancedShape: TypeAlias = Shape | Formula[..., Any]
_Source: TypeAlias = Field | Formula[..., Any]
# From a shape, a point in its space and further floats, to floats.
_Function: TypeAlias = Callable[..., Sequence[Float]]

_OUTLINE_REACH = 3  # pixels from its edge within which a 2D item is drawn darker
_QUADRANT_SHADE = 0.85  # darkens two quadrants of a plain ball, so that its rotation shows


class InstancedShapes(NamedTuple):
    """With None for `shapes`, it invokes those that the settings hold under `slot`."""

    shapes: Sequence[InstancedShape] | None
    slot: str
    reads_pixel: bool  # the paint of one of them does

    def dispatch(
        self, kind: Int, function: _Function, floats: Sequence[Float], otherwise: Sequence[Float]
    ) -> Sequence[Float]:
        """`function(shape, *floats)` for an item's shape, and `otherwise` if it is no instance."""
        row = kind - ItemKind.FIRST_SHAPE.value
        if self.shapes is None:
            table = ProcedureLookup(partial(_procedures, self.slot, function, len(floats))).read()
            return _branch(row >= 0, partial(invoke, table, row, floats, len(otherwise)), otherwise)
        for index, shape in enumerate(self.shapes):
            source = for_rays(shape.field) if isinstance(shape, Shape) else shape
            otherwise = _branch(row == index, partial(function, source, *floats), otherwise)
        return otherwise


def _branch(
    condition: Any, compute: Callable[[], Sequence[Float]], otherwise: Sequence[Float]
) -> Sequence[Float]:
    if len(otherwise) == 1:
        return [branch(condition, lambda: compute()[0], *otherwise)]
    return branch(condition, compute, *otherwise)


def _procedures(slot: str, function: _Function, count: int, settings: Any) -> list[Procedure]:
    return [
        for_rays(shape.field).native.derived(_of_field, function, count)
        if isinstance(shape, Shape)
        else _of_primitive(shape, function, count)
        for shape in settings[slot]
    ]


def _of_field(source: _Source, function: _Function, count: int) -> Procedure:
    return TracedProcedure(partial(function, source), count)


_of_primitive = cache(_of_field)


def _dim_of(source: _Source) -> int:
    return source.dim if isinstance(source, Field) else KINDS[source].dim


def instance_distance(source: _Source, *floats: Float) -> list[Float]:
    """After the point come the arguments of a primitive."""
    p, numbers = floats[: _dim_of(source)], iter(floats[_dim_of(source) :])
    if isinstance(source, Field):
        return [source.distance(p)]
    sizes = [parameter.hint.type.size for parameter in KINDS[source].parameters]
    arguments = [
        tuple(next(numbers) for _ in range(size)) if size > 1 else next(numbers) for size in sizes
    ]
    return [source.evaluator.function.call([p, *arguments])]


def instance_edge_distance(source: _Source, *floats: Float) -> list[Float]:
    """`instance_distance` in a 2D drawing. Last come the width of a pixel and the scene's size."""
    if not isinstance(source, Field):
        return instance_distance(source, *floats)
    *_, pixel, size = floats
    return [edge_distance(source, vec2(*floats[:2]), _OUTLINE_REACH * pixel, pixel, size)[0]]


def instance_thin_distance(source: _Source, *p: Float) -> list[Float]:
    """`Solid.thin_distance`. It is negative everywhere if the shape's values need no proof."""
    if not isinstance(source, Field) or not needs_proof(source.root):
        return [-FAR]
    thin_distance = Solid.of(source).thin_distance
    return [thin_distance(as_value(p)) if thin_distance else FAR]


def instance_material(source: _Source, *floats: Float) -> list[Float]:
    """After the point comes whether the body is painted, and then its colour and finish."""
    *p, is_painted = floats[:-6]
    color, finish = vec3(*floats[-6:-3]), vec3(*floats[-3:])
    if isinstance(source, Field) and (source.root.has_color or source.root.has_finish):
        own_color, own_finish = source.material(p)
        color = where(is_painted == 0, own_color, color) if source.root.has_color else color
        finish = own_finish if source.root.has_finish else finish
    elif source is sd_sphere or source is sd_circle:
        color *= where((is_painted == 0) & (p[0] * p[1] > 0), _QUADRANT_SHADE, 1)
    return [*color, *finish]


def instance_pixel_material(source: _Source, *floats: Float) -> list[Float]:
    """`instance_material`, for a point that comes with its screen derivatives."""
    footprint, rest = floats[: 3 * _dim_of(source)], floats[3 * _dim_of(source) :]
    return at_pixel(
        lambda p: tuple(instance_material(source, *p, *rest)), *split_footprint(footprint)
    )
