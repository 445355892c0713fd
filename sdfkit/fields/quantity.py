"""`Quantity`: what a procedure computes at a point, as a row of floats."""

from collections.abc import Callable, Sequence
from enum import Enum, auto

from ..lang.derivative import value_and_gradient, with_gradient
from ..lang.hints import Float, Vec
from ..lang.opcodes import Op
from ..lang.pixels import with_footprint
from ..lang.value import raw
from ..math.construct import vec3
from .node import Node, Sample
from .nodes.booleans import DEFAULT_COLOR, DEFAULT_FINISH
from .sampler import Sampler


class Quantity(Enum):
    """Each row starts with the distance, or else with the step."""

    DISTANCE = auto()
    SAFE_STEP = auto()
    GRADIENT = auto()  # then the gradient
    MATERIAL = auto()  # then the colour and the finish
    PIXEL_MATERIAL = auto()  # the same, at a point that comes with its screen derivatives

    @classmethod
    def wanted_by(cls, sampler: Sampler, node: Node) -> "Quantity":
        if sampler.with_gradient:
            return cls.GRADIENT
        if sampler.with_materials and (node.has_color or node.has_finish):
            return cls.PIXEL_MATERIAL if sampler.with_pixel and node.reads_pixel else cls.MATERIAL
        return cls.SAFE_STEP if sampler.safe_steps and node.has_safe_step else cls.DISTANCE

    @property
    def is_material(self) -> bool:
        return self in (Quantity.MATERIAL, Quantity.PIXEL_MATERIAL)

    @property
    def with_pixel(self) -> bool:
        return self is Quantity.PIXEL_MATERIAL

    def size(self, dim: int) -> int:
        return 1 + (dim if self is Quantity.GRADIENT else 6 if self.is_material else 0)

    def arguments(self, p: Vec) -> list[Float]:
        """The floats by which its procedures take a point."""
        return with_footprint(p) if self.with_pixel else [*p]


def floats_of(quantity: Quantity, sample: Callable[[Vec], Sample], p: Vec) -> Sequence[Float]:
    """The row of floats at a point, from a function that gives the sample there."""
    if quantity is Quantity.GRADIENT:
        distance, gradient = value_and_gradient(lambda q: sample(q).distance, p)
        return distance, *gradient
    distance, color, finish = sample(p)
    if not quantity.is_material:
        return [distance]
    color = DEFAULT_COLOR if color is None else color
    return distance, *color, *(DEFAULT_FINISH if finish is None else finish)


def sample_by_procedure(
    sampler: Sampler, node: Node, p: Vec, invoke: Callable[[Quantity, Vec], Sequence[Float]]
) -> Sample:
    """A node's sample, from the floats that `invoke` gives for a quantity at a point."""
    quantity = Quantity.wanted_by(sampler, node)
    if quantity is Quantity.GRADIENT:
        distance, *gradient = invoke(quantity, raw(Op.DETACH, p))
        return Sample(with_gradient(distance, gradient, p))
    distance, *paints = invoke(quantity, p)
    return Sample(
        distance,
        vec3(*paints[:3]) if paints and node.has_color else None,
        vec3(*paints[3:]) if paints and node.has_finish else None,
    )
