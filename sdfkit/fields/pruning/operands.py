"""What one instruction of a tape computes, in symbolic values.

Every way of running a tape builds on these formulas, so that all give the same bits.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress
from typing import Any, NamedTuple

from ...lang.control import branch
from ...lang.derivative import value_and_gradient, with_gradient
from ...lang.hints import Float, Vec
from ...lang.value import as_value
from ...math.construct import vec2, vec3
from ...math.elementary import minimum, to_int, where
from ...math.vectors import dot
from ..node import Node, Sample
from ..nodes.booleans import JoinStyle, blend_material, blended_min
from ..sampler import Sampler
from .rows import COLOR_COLUMNS, FINISH_COLUMNS, Column, TapeOp

State = Sequence[Any]  # one value on the stack: a distance, and then its `Channels`


class Channels(NamedTuple):
    """The vectors that a tape carries along with its distance."""

    gradient: bool
    color: bool
    finish: bool

    @classmethod
    def of(cls, sampler: Sampler, root: Node) -> "Channels":
        paints = sampler.with_materials
        return cls(sampler.with_gradient, paints and root.has_color, paints and root.has_finish)

    def blank(self, dim: int) -> State:
        return [0, *compress((as_value((0,) * dim), vec3(0), vec3(0)), self)]

    def as_sample(self, state: State, p: Vec) -> Sample:
        distance, *vectors = state
        if self.gradient:
            return Sample(with_gradient(distance, vectors[0], p))
        return Sample(distance, *(vectors.pop(0) if is_there else None for is_there in self[1:]))


class OperandRow:
    """One row's numbers. See `Column` for its fields. Its join has one of these `styles`.

    With no styles, it is known to be a plain min or max.
    """

    def __init__(self, row: Sequence[Float], dim: int, styles: Sequence[JoinStyle]) -> None:
        self.opcode, self.scale, self.offset = row[: Column.POLARITY]
        self.polarity, self.k, self.style, self.steps = row[Column.POLARITY : Column.KEEPS_COLOR]
        self.keeps_color = row[Column.KEEPS_COLOR] > 0
        self.keeps_finish = row[Column.KEEPS_FINISH] > 0
        self.ends_group = self.opcode == TapeOp.END_GROUP.value
        self._styles, rest = styles, row[len(Column) :]
        self._affine = [rest[i * (dim + 1) : (i + 1) * (dim + 1)] for i in range(dim)]
        self.numbers = rest[dim * (dim + 1) :]

    def local(self, p: Vec) -> Vec:
        """The point in the leaf's own space."""
        return as_value([dot(row[:-1], p) + row[-1] for row in self._affine])

    def sample_leaf(self, sampler: Sampler, channels: Channels, p: Vec, leaf: Node) -> State:
        """The leaf's state in its own space."""
        if channels.gradient:
            return value_and_gradient(lambda q: sampler(leaf, q).distance, self.local(p))
        distance, *paints = sampler(leaf, self.local(p))
        wanted = compress(paints, (channels.color, channels.finish))
        return [distance, *(vec3(0) if each is None else each for each in wanted)]

    def placed(self, own: State, channels: Channels, material: Callable[[], list[Float]]) -> State:
        """A leaf's state in the root's space. `material` reads its row of that table."""
        distance, *vectors = own
        state = [distance * self.scale - self.offset]
        if channels.gradient:
            columns = [*zip(*self._affine, strict=True)][:-1]
            return [*state, as_value([dot(each, vectors[0]) for each in columns]) * self.scale]
        row = material()
        given = compress((row[COLOR_COLUMNS], row[FINISH_COLUMNS]), channels[1:])
        for inner, (*outer, uses_own) in zip(vectors, given, strict=True):
            state.append(where(uses_own > 0, inner, outer))
        return state

    def join(self, a: Any, b: Any) -> Any:
        """The blended min or max. It is monotonic, so it also joins intervals end by end."""
        a, b = self.polarity * a, self.polarity * b
        if not self._styles:
            return self.polarity * minimum(a, b)
        blends = [
            partial(blended_min, style, a, b, self.k, to_int(self.steps)) for style in self._styles
        ]
        joined = blends[0]()
        for style, blend in zip(self._styles[1:], blends[1:], strict=True):
            joined = branch(self.style == style.value, blend, joined)
        return self.polarity * joined

    def merged(self, running: State, operand: State, channels: Channels) -> State:
        """The running state, after this operand's has joined it."""
        (a, *ours), (b, *theirs) = running, operand
        if channels.gradient:
            distance, weights = value_and_gradient(lambda both: self.join(*both), vec2(a, b))
            return [distance, ours[0] * weights.x + theirs[0] * weights.y]
        lead = self.polarity * (a - b)
        keeps = compress((self.keeps_color, self.keeps_finish), channels[1:])
        paints = (
            where(keep, old, blend_material(old, new, lead, self.k))
            for keep, old, new in zip(keeps, ours, theirs, strict=True)
        )
        return [self.join(a, b), *paints]
