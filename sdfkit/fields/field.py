"""`Field`: the formulas of one tree, each made on first use."""

from collections.abc import Callable, Hashable
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple, TypeVar

from ..formula import Formula, define, strict
from ..lang.derivative import value_and_gradient
from ..lang.graph import Routine
from ..lang.hints import Float, Vec, Vec3
from ..lang.inputs import Settings
from ..lang.pixels import at_pixel
from ..support.memo import Memoizing
from .bounds import TreeBounds
from .node import Node, Sample
from .nodes.booleans import DEFAULT_COLOR, DEFAULT_FINISH
from .nodes.stand_in import StandIn, Traits
from .pruning.pruned import MANY_PARTS, sample_pruned
from .quantity import Quantity
from .query import Query, short
from .sampler import Sampler

T = TypeVar("T")

_SLOT = ""  # the key of a query's field in its settings, which no Param can be named

# The sides of a pixel along no axis and of almost no size. One of size 0 would turn d / fwidth(d)
# into NaN wherever d is 0.
_VANISHING_PIXEL = (1e-12, 7e-13, 3e-13), (-4e-13, 1e-12, -9e-13)


class Material(NamedTuple):
    color: Vec3
    finish: Vec3


class Field(TreeBounds, Memoizing):
    """A tree with its formulas for distance and material.

    Other formulas are made from a field by a function `make`. `derived(make)` gives the formula
    with the tree written into it, for use inside other formulas. `query(make)` gives what to call
    on numbers.

    A boolean with at least `many_parts` leaves is pruned. With None, every node is written out as
    code, as exported source needs. With `is_native`, large parts are invoked and not written out.
    """

    def __init__(
        self, root: Node, *, many_parts: int | None = MANY_PARTS, is_native: bool = False
    ) -> None:
        super().__init__(root)
        self.many_parts, self.is_native = many_parts, is_native or isinstance(root, StandIn)
        self._queries: dict[Hashable, Query] = {}

    def _sample(self, p: Vec, quantity: Quantity) -> Sample:
        if self.is_native:
            from .linking.trees import native_sampler  # only now, since it loads LLVM

            if quantity.is_material and self.root.reads_pixel:
                quantity = Quantity.PIXEL_MATERIAL
            return native_sampler(quantity, self.many_parts or MANY_PARTS)(self.root, p)
        many_parts = None if self.is_in_formula else self.many_parts
        sampler = Sampler(
            dim=self.dim,
            with_materials=quantity is Quantity.MATERIAL,
            safe_steps=quantity is Quantity.SAFE_STEP,
            prune=partial(sample_pruned, many_parts) if many_parts else None,
        )
        return sampler(self.root, p)

    @cached_property
    def native(self) -> "Field":
        return (
            self if self.is_native else Field(self.root, many_parts=self.many_parts, is_native=True)
        )

    @cached_property
    def traits(self) -> Traits:
        root = self.root
        return Traits(
            self.dim,
            root.quality == "exact",
            root.has_safe_step,
            root.has_cuts,
            root.has_thin_parts,
            root.is_shallow,
            root.is_very_shallow,
            reads_pixel=root.reads_pixel,
        )

    @property
    def stand_in(self) -> "Field":
        """The field that stands for this one, under settings that come from `linked`."""
        return stand_in_field(self.traits, _SLOT)

    def linked(self, settings: Settings) -> Any:
        return {**settings, _SLOT: self}

    def query(self, make: Callable[..., Formula[..., Any]], *options: Hashable) -> Query:
        key = (make, options) if options else make  # each call on one value comes through here
        return self._queries.get(key) or self._queries.setdefault(key, Query(self, make, options))

    @cached_property
    def distances(self) -> Query:
        """`distance`, to call on numbers."""
        return self.query(distance_at)

    def number(self, measure: Callable[["Field"], float]) -> Float:
        """`measure(self)`, as a formula may use it."""
        root = self.root
        return root.number(measure) if isinstance(root, StandIn) else self.derived(measure)

    def symbolic_size(self) -> Float:
        return self.number(default_size)

    def value_and_gradient(self, p: Vec) -> tuple[Float, Vec]:
        if self.is_native:
            return value_and_gradient(lambda q: self._sample(q, Quantity.GRADIENT).distance, p)
        return value_and_gradient(self.distance, p)

    def formula(self, body: Callable[..., T], name: str = "") -> Formula[..., T]:
        """A formula whose `Vec`s have this field's dimension, and which takes all of its Params."""
        return define(body, name=name, dim=self.dim, also_accepts=lambda: self.params.values())

    @cached_property
    def distance(self) -> Formula[..., Any]:
        def scene(p: Vec) -> Float:
            """The signed distance to the shape: negative inside."""
            return self._sample(p, Quantity.DISTANCE).distance

        formula = self.formula(scene)
        formula.evaluator.function.derivable = self._derivable
        return formula

    def _derivable(self, column_count: int) -> Routine:
        from .param_gradients import derivable_routine  # few programs need it

        return derivable_routine(self, column_count)

    @cached_property
    def safe_step(self) -> Formula[..., Any] | None:
        """How far a ray may safely step from a point, or None if that is just the distance."""

        def scene_step(p: Vec) -> Float:
            return self._sample(p, Quantity.SAFE_STEP).distance

        return self.formula(scene_step) if self.root.has_safe_step else None

    @cached_property
    def material(self) -> Formula[..., Material]:
        def scene_material(p: Vec) -> Material:
            """The sRGB colour, and the roughness, metal and emission, of the surface near p."""
            _, color, finish = self._sample(p, Quantity.MATERIAL)
            return Material(
                DEFAULT_COLOR if color is None else color,
                DEFAULT_FINISH if finish is None else finish,
            )

        return self.formula(scene_material)

    @cached_property
    def color(self) -> Formula[..., Any]:
        def scene_color(p: Vec) -> Vec3:
            """The sRGB colour of the surface near p."""
            color = self._sample(p, Quantity.MATERIAL).color
            return DEFAULT_COLOR if color is None else color

        return self.formula(scene_color)


def default_size(field: Field) -> float:
    """`size`, with the Params at their defaults."""
    return field.size({})


@lru_cache(maxsize=256)
def stand_in_field(traits: Traits, slot: str) -> Field:
    """One for each kind of shape, so that all such shapes share its formulas and their code."""
    return Field(StandIn(traits, slot))


@short
def distance_at(field: Field) -> Formula[..., Any]:
    return method_formula(field, "distance", field.distance)


@short
def color_at(field: Field) -> Formula[..., Any]:
    return at_points(field, field.color)


def at_points(field: Field, paint: Formula[..., T]) -> Formula[..., T]:
    """A field's colour or material where no picture gives it a pixel, as at a mesh's vertices.

    The pixel is then vanishingly small: edges are sharp, and textures have their full size.
    """
    if not field.root.reads_pixel:
        return paint

    def at_point(p: Vec) -> Any:
        return at_pixel(paint, p, *(step[: field.dim] for step in _VANISHING_PIXEL))

    return field.formula(at_point)


def method_formula(field: Field, quantity: str, compute: Callable[[Vec], Any]) -> Formula[..., Any]:
    """The formula behind a method of `Shape`, with the name that error messages call it by."""

    def method(points: Vec) -> Any:
        return compute(points)

    return strict(field.formula(method, f"{quantity} of a {field.dim}D shape"))
