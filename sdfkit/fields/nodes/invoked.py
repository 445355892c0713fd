"""`Invoked`: marks a tree that is sampled in too many places to be written out in each."""

from collections.abc import Sequence

from ...lang.hints import Vec
from ..node import Bounding, Node, Sampling


class Invoked(Node):
    """Native code calls its child as a procedure. The other back ends write the child out."""

    is_large = keeps_slope = True

    def sample(self, p: Vec) -> Sampling:
        return (yield self.child, p)

    def bounds(self, level: float) -> Bounding:
        return (yield self.child, level)

    def describe(self, children: Sequence[str], arguments: Sequence[str]) -> str:
        return children[0]
