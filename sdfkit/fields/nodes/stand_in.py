"""`StandIn`: a leaf that stands for any shape of a kind, in code that serves them all."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...lang.hints import Float, Vec
from ...lang.inputs import SuppliedInput
from ...lang.procedures import invoke
from ...lang.types import FLOAT
from ...lang.value import Value
from ..box import Box
from ..node import Node, Sample
from ..pruning.pruned import MANY_PARTS
from ..quantity import Quantity, sample_by_procedure
from ..sampler import Sampler

if TYPE_CHECKING:
    from ..field import Field


class Traits(NamedTuple):
    """All that a formula may know of the shape when it is traced."""

    dim: int
    is_exact: bool
    has_safe_step: bool
    has_cuts: bool
    has_thin_parts: bool
    is_shallow: bool
    is_very_shallow: bool
    has_finish: bool = True
    has_coarse_grid: bool = False
    reads_pixel: bool = False


class StandIn(Node):
    """It invokes the procedures of the `Field` that the settings hold under `slot`."""

    is_convex = is_lipschitz = False
    has_color = True

    def __init__(self, traits: Traits, slot: str) -> None:
        super().__init__(())
        self.traits, self.slot, self.dim = traits, slot, traits.dim
        self.quality = "exact" if traits.is_exact else "bound"
        self.has_safe_step, self.has_finish = traits.has_safe_step, traits.has_finish
        self.reads_pixel = traits.reads_pixel
        self.has_cuts, self.has_thin_parts = traits.has_cuts, traits.has_thin_parts
        self.is_shallow, self.is_very_shallow = traits.is_shallow, traits.is_very_shallow

    def bounds(self, level: float) -> Box:
        return Box.everything(self.dim)

    def sample_with(self, sampler: Sampler, p: Vec, *arguments: Any) -> Sample:
        def floats(quantity: Quantity, point: Vec) -> Sequence[Float]:
            table = self.derived(_procedure_input, quantity)
            return invoke(table, 0, quantity.arguments(point), quantity.size(self.dim))

        return sample_by_procedure(sampler, self, p, floats)

    def call(
        self, function: Callable[..., Sequence[Float]], floats: Sequence[Float], result_count: int
    ) -> Sequence[Float]:
        """`function(field, *floats)`, traced for each field that it stands for."""
        table = self.derived(_procedure_input, (function, len(floats)))
        return invoke(table, 0, floats, result_count)

    def number(self, measure: Callable[["Field"], float]) -> Float:
        """`measure(field)`, for each field that it stands for."""
        return self.derived(_measure_input, measure)


class _Measure(SuppliedInput):
    def __init__(self, slot: str, measure: Callable[["Field"], float]) -> None:
        super().__init__(slot, FLOAT)
        self._measure = measure

    def value(self, settings: Any, elements: int = 0) -> Any:
        return np.array(settings[self.name].derived(self._measure))


def _measure_input(node: StandIn, measure: Callable[["Field"], float]) -> Value:
    return _Measure(node.slot, measure).read()


def _procedure_input(node: StandIn, what: Hashable) -> Value:
    from ..linking.procedures import ProcedureLookup  # only now, since it loads LLVM

    return ProcedureLookup(lambda settings: [settings[node.slot].derived(_procedure, what)]).read()


def _procedure(field: "Field", what: Any) -> Any:
    from ..linking.procedures import TracedProcedure
    from ..linking.trees import tree_procedure

    if isinstance(what, Quantity):
        return tree_procedure(field.root, what, field.many_parts or MANY_PARTS)
    function, argument_count = what
    return TracedProcedure(partial(function, field.native), argument_count)
