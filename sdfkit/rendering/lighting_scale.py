"""The ball that sets the scale of shadows and occlusion, as Python and a shader both have it.

It is measured around the solid at the Params' defaults. From there it moves and grows with the box
of the solid's parts, which a shader can compute.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..fields.arguments import is_fixed, values_of
from ..fields.bounds import TreeBounds, symbolic_bounds
from ..fields.box import FAR, Box
from ..fields.node import Node, has_rough_bounds
from ..fields.nodes.booleans import Union
from ..lang.inputs import Settings
from ..math.elementary import maximum

_SMALLEST_SCALE = 1e-3  # of a subject that a Param shrinks to nothing


class BoundingBall(NamedTuple):
    center: Any
    radius: Any

    @classmethod
    def around(cls, box: Box) -> "BoundingBall":
        return cls(box.center, box.radius)

    def following(self, before: "BoundingBall", after: "BoundingBall") -> "BoundingBall":
        """This ball, moved and scaled as the other was."""
        scale = maximum(after.radius / before.radius, _SMALLEST_SCALE)
        return BoundingBall(
            after.center + (self.center - before.center) * scale, self.radius * scale
        )


def box_of_parts(root: Node) -> Box:
    """The box around a solid's finite parts, as an expression in its Params."""
    return symbolic_bounds(root, finite_parts=True, arguments_of=_without_blend)


def ball_of_parts(tree: TreeBounds, settings: Settings) -> BoundingBall | None:
    """The ball around `box_of_parts`, under these settings. None if that is infinite or empty."""
    if tree.root.derived(has_rough_bounds):
        box = _computed(tree.root.derived(box_of_parts), settings)
    else:  # the same, and far quicker for a large tree
        number = tree.numbers(settings)
        box = symbolic_bounds(tree.root, True, lambda node: [*map(number, _without_blend(node))])
    is_usable = box.is_finite and 0 < box.radius < FAR / 2
    return BoundingBall.around(box) if is_usable else None


def _computed(box: Box, settings: Settings) -> Box:
    if is_fixed(box.lo):
        return box
    from ..fields.symbolic_box import finite  # few pictures need it

    lo, hi, radius = values_of(map(finite, (box.lo, box.hi, box.ball_radius)), settings)
    return Box(lo, hi, float(radius))


def is_blend(node: Node) -> bool:
    return isinstance(node, Union) and not node.is_hard


def _without_blend(node: Node) -> Sequence[Any]:
    """A box allows for a blend on every side, but the solid grows only between its parts."""
    return [np.array(0.0)] if is_blend(node) else node.arguments
