"""`Redistanced`: the same solid, with a field that is the true distance near its surface.

Let f be the child's field and d the true distance, both without their sign, so that f <= d. For a
reach r, this field is

    max(f, min(d, 5 r / 4 + f / 4))

It is d to a little beyond r. From f = 5 r / 3 on it is f, and nothing is searched. Each of the
three terms has a slope of at most 1, so the whole is a bound, which rays may step by and pruning
may rely on.
"""

from collections.abc import Sequence
from copy import copy
from functools import partial
from typing import Any

import numpy as np

from ...lang.control import branch
from ...lang.derivative import value_and_gradient, with_gradient
from ...lang.hints import Float, Vec
from ...lang.opcodes import Op
from ...lang.value import raw
from ...math.elementary import maximum, minimum, where
from ..analysis.solid import thin_tree
from ..bounds import TreeBounds, symbolic_bounds
from ..box import FAR, Box, surely
from ..node import Bounding, Node, Sample, bottom_up
from ..sampler import Sampler
from ..search.motion import with_motion
from ..search.nearest import search
from ..search.surface import Effort, Surface, rounding, trust_in
from .invoked import Invoked

MAX_NESTED_SEARCHES = 4

_MARGIN = 1.25  # of the reach, so that the field does not touch 0 on a seam once it is offset
_RAMP = 0.25  # the share of the child's slope that is left between the reach and the band's edge
_ACCURACY, _PROBE_SPACING = 0.01, 0.28  # shares of the reach
_LEEWAY = 0.07  # see `Effort`: this keeps a step within a quarter of a percent
_FINE_LEEWAY = 0.005  # a derivative by Params errs by the leeway itself, and not by its square


class Redistanced(Node):
    """Its arguments are the reaches outside and inside, and the child's size."""

    best_quality = "bound"
    keeps_slope = is_searched = True
    has_cuts = True  # a seam leaves a low ridge, which a coarse tolerance takes for a skin
    user_argument_count = 0

    def __init__(self, owner: str, child: Node, outside: Any, inside: Any) -> None:
        self.depth: int = 1 + search_depth(child)
        if self.depth > MAX_NESTED_SEARCHES:
            raise ValueError(
                f"{owner}: at most {MAX_NESTED_SEARCHES} offsets and shells of inexact fields can "
                "lie within each other. Bake the inner shape, or give some of them exact=False"
            )
        tree = TreeBounds(child)
        size: Any
        if tree.is_in_formula:
            radius = symbolic_bounds(child, finite_parts=True).radius
            size = raw(Op.DETACH, where((radius > 0) & (radius < FAR), radius, 1))
        else:
            size = np.array(tree.size({}))
        super().__init__([Invoked([child]) if self.depth > 1 else child], outside, inside, size)

    @property
    def structure_key(self) -> object:
        return Redistanced, self.has_thin_parts, self.has_safe_step

    def sample_with(self, sampler: Sampler, p: Vec, *arguments: Any) -> Sample:
        outside, inside, size = arguments[0] * _MARGIN, arguments[1] * _MARGIN, arguments[2]
        inner = sampler(self.child, p)
        value = sampler.distance(self.child, p) if sampler.safe_steps else inner.distance
        at, height = raw(Op.DETACH, p), raw(Op.DETACH, value)
        # On a seam or a skin, only the search can tell the side.
        widest = maximum(outside, inside)
        reach = where(abs(height) < rounding(at, size), widest, where(height < 0, inside, outside))

        def searched() -> tuple[Float, Vec]:
            surface, extra = self._surface(sampler, size), _RAMP * abs(height)
            accuracy, spacing = _ACCURACY * widest, _PROBE_SPACING * widest
            leeway = _FINE_LEEWAY if sampler.by_params else _LEEWAY
            effort = Effort(accuracy, spacing, spacing, 4, leeway, trust=trust_in(self))
            found = search(surface, at, outside + extra, inside + extra, effort)
            if not sampler.by_params:
                return found.distance, found.normal
            moving = partial(sampler.distance, self.child)
            return with_motion(surface, moving, at, found), raw(Op.DETACH, found.normal)

        is_near = abs(height) * (1 - _RAMP) < reach
        distance, normal = branch(is_near, searched, height, at * 0)
        ramp = where(distance < 0, -inside, outside) + _RAMP * value
        is_found = abs(distance) < abs(ramp) * 0.9999
        result = where(is_near, where(is_found, with_gradient(distance, normal, p), ramp), value)
        if sampler.safe_steps:
            result = where(abs(inner.distance) > abs(result), inner.distance, result)
        return inner.with_distance(result)

    def _surface(self, sampler: Sampler, size: Float) -> Surface:
        sampler = copy(sampler)
        sampler.by_params = False
        return Surface(
            partial(sampler.distance, self.child),
            partial(value_and_gradient, partial(sampler.distance, self.child, has_gradient=True)),
            partial(sampler.distance, thin_tree(self.child)) if self.has_thin_parts else None,
            size,
        )

    def bounds(self, level: float, outside: float, inside: float, size: float) -> Bounding:
        if self.quality == "estimate":  # its solid may be larger inside than its field tells
            level = maximum(level, 0)
        solid, beyond = (yield self.child, 0.0), level - outside * _MARGIN
        if surely(level == 0):
            return solid
        if surely(beyond <= 0):
            return solid.padded(level)
        on_ramp = yield self.child, maximum(minimum(beyond / _RAMP, level), 0)
        return Box.hull([solid.padded(level), on_ramp.padded(minimum(level, 0))])

    def describe(self, children: Sequence[str], arguments: Sequence[str]) -> str:
        return children[0]


def search_depth(root: Node) -> int:
    """How many searches lie within each other in a tree."""
    return max((each.depth for each in bottom_up(root) if isinstance(each, Redistanced)), default=0)
