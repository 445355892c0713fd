"""CSG nodes, with Quilez's smooth minimum for blends. They fold from left to right."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any, Literal

from ...formula import function
from ...lang.hints import Float, Int, Vec, Vec3
from ...math.elementary import maximum, minimum, safe_divide, saturate, where
from ...math.interpolation import chamfer_min, lerp, smooth_min, stairs_min
from ..arguments import is_fixed
from ..box import Box
from ..node import LARGE_PARTS, Bounding, Node, Sample, Sampling

Join = Literal["smooth", "chamfer", "stairs"]


class JoinStyle(IntEnum):
    """How a boolean shapes its seam. A pruning tape stores the number."""

    SMOOTH = 0
    CHAMFER = 1
    STAIRS = 2


DEFAULT_COLOR = (0.93, 0.56, 0.3)
DEFAULT_FINISH = (0.4, 0.0, 0.0)


@function
def blend_material(a: Vec3, b: Vec3, lead: Float, k: Float) -> Vec3:
    """Eases from a to b across a join of width k, as b's surface takes the lead."""
    t = saturate(0.5 + safe_divide(lead, 2 * k))
    # Beyond the join it is b to the bit, so that pruning may drop a.
    return where(lead > k, b, where(k > 0, a + (b - a) * (t * t * (3 - 2 * t)), a))


def blended_min(style: JoinStyle, a: Float, b: Float, k: Float, steps: Int) -> Float:
    """The minimum, blended over a width k. Where a and b differ by k or more, it is exact."""
    if style is JoinStyle.STAIRS:
        return stairs_min(a, b, k, steps)
    return (smooth_min if style is JoinStyle.SMOOTH else chamfer_min)(a, b, k)


class Boolean(Node):
    """A CSG operation on two or more children. Its one argument is k, the width of the blend."""

    best_quality = "bound"
    is_flattenable = keeps_slope = True
    symbol = ""

    def __init__(
        self, children: Sequence[Node], k: Any, style: JoinStyle = JoinStyle.SMOOTH, steps: int = 0
    ) -> None:
        super().__init__(children, k)
        self.style, self.steps = style, steps
        self.is_hard = bool(is_fixed(k) and k == 0)  # a plain min or max
        self.is_associative = self.is_hard and not isinstance(self, Difference)
        self.is_large |= self.parts >= LARGE_PARTS
        first = children[0]
        # The earlier part of its own chain, as `a | b` is of `a | b | c`.
        self.chain = first if isinstance(first, Boolean) and self.is_same_operation(first) else None
        self.chain_length: int = len(children) + (self.chain.chain_length - 1 if self.chain else 0)

    @property
    def operands(self) -> list[Node]:
        """The children, with nested nodes of the same operation replaced by their operands.

        A blend is not associative, and nor is a difference, so there only the first child is
        opened.
        """
        flat: list[Node] = []
        pending = list(reversed(self.children))
        while pending:
            node = pending.pop()
            if self.is_same_operation(node) and (not flat or self.is_associative):
                pending += reversed(node.children)
            else:
                flat.append(node)
        return flat

    @property
    def structure_key(self) -> tuple[Any, ...]:
        return type(self), self.style, self.steps, self.is_hard

    def is_same_operation(self, node: Node) -> bool:
        if not isinstance(node, Boolean) or node.structure_key != self.structure_key:
            return False
        ours, theirs = self.arguments[0], node.arguments[0]
        if is_fixed(ours) and is_fixed(theirs):
            return bool(ours == theirs)
        return not is_fixed(ours) and not is_fixed(theirs) and ours.node is theirs.node

    def distance(self, a: Float, b: Float, k: Float) -> Float:
        raise NotImplementedError

    def lead(self, a: Float, b: Float) -> Float:
        """By how much b wins over a: positive where the result's surface is that of b."""
        raise NotImplementedError

    def join(self, a: Sample, b: Sample, k: Float) -> Sample:
        """Combines the distances and the materials of two operands."""

        def blend(ours: Any, theirs: Any, default: Any) -> Any:
            if theirs is None and (ours is None or isinstance(self, Difference)):
                return ours  # a cutter without a material of its own shows that of what it cuts
            ours, theirs = (default if each is None else each for each in (ours, theirs))
            lead = self.lead(a.distance, b.distance)
            return (
                where(lead > 0, theirs, ours)
                if self.is_hard
                else blend_material(ours, theirs, lead, k)
            )

        return Sample(
            self.distance(a.distance, b.distance, k),
            blend(a.color, b.color, DEFAULT_COLOR),
            blend(a.finish, b.finish, DEFAULT_FINISH),
        )

    def sample(self, p: Vec, k: Float) -> Sampling:
        first, *rest = self.operands
        total = yield first, p
        for operand in rest:
            total = self.join(total, (yield operand, p), k)
        return total

    def describe(self, children: Sequence[str], arguments: Sequence[str]) -> str:
        if self.is_hard:
            return f"({f' {self.symbol} '.join(children)})"
        style = "" if self.style is JoinStyle.SMOOTH else f", join={self.style.name.lower()!r}"
        steps = f", steps={self.steps}" if self.style is JoinStyle.STAIRS else ""
        return f"{self.name}({', '.join(children)}, k={arguments[0]}{style}{steps})"


class Union(Boolean):
    name, symbol = "union", "|"

    def distance(self, a: Float, b: Float, k: Float) -> Float:
        return minimum(a, b) if self.is_hard else blended_min(self.style, a, b, k, self.steps)

    def lead(self, a: Float, b: Float) -> Float:
        return a - b

    def blend_growth(self, k: float, parts: int) -> float:
        """How far blending this many operands can lower the field below their minimum.

        Each blend lowers it by at most k / 4, or k / 2 for a chamfer or stairs. Once it is k below
        all the other operands, no blend acts.
        """
        return (k + abs(k)) / 2 * min((parts - 1) / (4 if self.style is JoinStyle.SMOOTH else 2), 1)

    def bounds(self, level: float, k: float, *, finite_parts: bool = False) -> Bounding:
        growth = self.blend_growth(k, self.chain_length)
        # The earlier part of the chain adds its own share of the growth.
        counted = self.blend_growth(k, self.chain.chain_length) if self.chain else 0
        boxes = [(yield self.children[0], level + (growth - counted))]
        for child in self.children[1:]:
            boxes.append((yield child, level + growth))
        return Box.hull([box for box in boxes if not finite_parts or box.is_finite] or boxes)

    def finite_bounds(self, level: float, *arguments: Any) -> Bounding:
        return self.bounds(level, *arguments, finite_parts=True)


class Intersection(Boolean):
    name, symbol = "intersection", "&"
    has_cuts = True

    def distance(self, a: Float, b: Float, k: Float) -> Float:
        return maximum(a, b) if self.is_hard else -blended_min(self.style, -a, -b, k, self.steps)

    def lead(self, a: Float, b: Float) -> Float:
        return b - a

    def bounds(self, level: float, k: float) -> Bounding:
        box = Box.everything(self.dim)
        for child in self.children:
            box = Box.overlap([box, (yield child, level)])
        return box


class Difference(Intersection):
    name, symbol = "difference", "-"

    def __init__(self, children: Sequence[Node], *options: Any) -> None:
        super().__init__(children, *options)
        self.has_thin_parts = children[0].has_thin_parts  # a thin cutter takes nothing away

    def distance(self, a: Float, b: Float, k: Float) -> Float:
        return super().distance(a, -b, k)

    def lead(self, a: Float, b: Float) -> Float:
        return super().lead(a, -b)

    def bounds(self, level: float, k: float) -> Bounding:
        return (yield self.children[0], level)


class Xor(Union):
    name, symbol = "xor", "^"
    is_flattenable = False
    has_cuts = True

    def is_same_operation(self, node: Node) -> bool:
        return False

    def distance(self, a: Float, b: Float, k: Float) -> Float:
        return maximum(minimum(a, b), -maximum(a, b))


def mix_samples(a: Sample, b: Sample, t: Float) -> Sample:
    """Interpolates distance and material linearly from a to b."""

    def mix(ours: Any, theirs: Any, default: Any) -> Any:
        if ours is None and theirs is None:
            return None
        return lerp(*(default if each is None else each for each in (ours, theirs)), t)

    return Sample(*map(mix, a, b, (None, DEFAULT_COLOR, DEFAULT_FINISH)))


class Morph(Node):
    name = "morph"
    best_quality = "bound"

    def sample(self, p: Vec, t: Float) -> Sampling:
        return mix_samples((yield self.children[0], p), (yield self.children[1], p), saturate(t))

    def bounds(self, level: float, t: float) -> Bounding:
        return Box.hull([(yield self.children[0], level), (yield self.children[1], level)])
