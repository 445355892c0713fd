"""Nodes that combine shapes. Union, intersection and difference fold from left to right."""

from collections.abc import Sequence
from typing import Any, Literal, get_args

from ...formula import function
from ...lang.hints import Float, Vec, Vec3
from ...math.elementary import maximum, minimum, safe_divide, saturate, where
from ...math.interpolation import chamfer_min, lerp, smooth_min, stairs_min
from ..arguments import is_fixed
from ..box import Box
from ..node import Bounding, Node, Sample, Sampling

Join = Literal["smooth", "chamfer", "stairs"]
JOINS: tuple[Join, ...] = get_args(Join)

DEFAULT_COLOR = (0.93, 0.56, 0.3)
DEFAULT_FINISH = (0.4, 0.0, 0.0)


@function
def blend_material(a: Vec3, b: Vec3, lead: Float, k: Float) -> Vec3:
    """Eases from a to b across a join of width k, as b's surface takes the lead."""
    t = saturate(0.5 + safe_divide(lead, 2 * k))
    return where(k > 0, a + (b - a) * (t * t * (3 - 2 * t)), where(lead > 0, b, a))


def lower(style: Join, a: Any, b: Any, k: Float, steps: Any) -> Any:
    """The smaller. Every style is just that where the two are k or more apart."""
    if style == "stairs":
        return stairs_min(a, b, k, steps)
    return (smooth_min if style == "smooth" else chamfer_min)(a, b, k)


class Boolean(Node):
    """Its one argument is k, the width of the join."""

    at_best = "bound"
    passes_parts = True
    symbol = ""

    def __init__(
        self, children: Sequence[Node], k: Any, style: Join = "smooth", steps: int = 0
    ) -> None:
        super().__init__(children, k)
        self.style, self.steps = style, steps
        self.is_hard = bool(is_fixed(k) and k == 0)

    @property
    def operands(self) -> list[Node]:
        """The children, with chains of the same operation laid flat.

        A smooth fold depends on its order, so only its first child can be opened up.
        """
        return self.derived(type(self)._flattened)

    def _flattened(self) -> list[Node]:
        flat: list[Node] = []
        pending = list(reversed(self.children))
        while pending:
            node = pending.pop()
            if self._continues(node) and (
                not flat or (self.is_hard and not isinstance(self, Difference))
            ):
                pending += reversed(node.children)
            else:
                flat.append(node)
        return flat

    @property
    def recipe(self) -> tuple[Any, ...]:
        return type(self), self.style, self.steps, self.is_hard

    def _continues(self, node: Node) -> bool:
        if not isinstance(node, Boolean) or node.recipe != self.recipe:
            return False
        ours, theirs = self.arguments[0], node.arguments[0]
        if is_fixed(ours) and is_fixed(theirs):
            return bool(ours == theirs)
        return not is_fixed(ours) and not is_fixed(theirs) and ours.node is theirs.node

    def distance(self, a: Float, b: Float, k: Float) -> Float:
        raise NotImplementedError

    def lead(self, a: Float, b: Float) -> Float:
        """Positive where the surface is that of b."""
        raise NotImplementedError

    def join(self, a: Sample, b: Sample, k: Float) -> Sample:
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
        total = yield self.operands[0], p
        for operand in self.operands[1:]:
            total = self.join(total, (yield operand, p), k)
        return total

    def describe(self, children: Sequence[str], arguments: Sequence[str]) -> str:
        if self.is_hard:
            return f"({f' {self.symbol} '.join(children)})"
        style = "" if self.style == "smooth" else f", join={self.style!r}"
        steps = f", steps={self.steps}" if self.style == "stairs" else ""
        return f"{self.name}({', '.join(children)}, k={arguments[0]}{style}{steps})"


class Union(Boolean):
    name, symbol = "union", "|"

    def distance(self, a: Float, b: Float, k: Float) -> Float:
        return minimum(a, b) if self.is_hard else lower(self.style, a, b, k, self.steps)

    def lead(self, a: Float, b: Float) -> Float:
        return a - b

    def swell(self, k: float, parts: int) -> float:
        """Each join lowers the field by a part of k, and none acts once it is k below the rest."""
        return max(k, 0) * min((parts - 1) / (4 if self.style == "smooth" else 2), 1)

    def bounds(self, level: float, k: float, *, finite_parts: bool = False) -> Bounding:
        swell = self.swell(k, len(self.operands))
        boxes = []
        for operand in self.operands:
            boxes.append((yield operand, level + swell))
        return Box.hull([box for box in boxes if box.is_finite or not finite_parts] or boxes)

    def finite_bounds(self, level: float, *arguments: Any) -> Bounding:
        return self.bounds(level, *arguments, finite_parts=True)


class Intersection(Boolean):
    name, symbol = "intersection", "&"

    def distance(self, a: Float, b: Float, k: Float) -> Float:
        return maximum(a, b) if self.is_hard else -lower(self.style, -a, -b, k, self.steps)

    def lead(self, a: Float, b: Float) -> Float:
        return b - a

    def bounds(self, level: float, k: float) -> Bounding:
        box = Box.everything(self.dim)
        for operand in self.operands:
            box = Box.overlap([box, (yield operand, level)])
        return box


class Difference(Intersection):
    name, symbol = "difference", "-"

    def distance(self, a: Float, b: Float, k: Float) -> Float:
        return super().distance(a, -b, k)

    def lead(self, a: Float, b: Float) -> Float:
        return super().lead(a, -b)

    def bounds(self, level: float, k: float) -> Bounding:
        return (yield self.operands[0], level)


class Xor(Union):
    name, symbol = "xor", "^"
    passes_parts = False

    def _continues(self, node: Node) -> bool:
        return False

    def distance(self, a: Float, b: Float, k: Float) -> Float:
        return maximum(minimum(a, b), -maximum(a, b))


def mix_samples(a: Sample, b: Sample, t: Float) -> Sample:
    """Distance and material, a share t of the way from a to b."""

    def mix(ours: Any, theirs: Any, default: Any) -> Any:
        if ours is None and theirs is None:
            return None
        return lerp(*(default if each is None else each for each in (ours, theirs)), t)

    return Sample(*map(mix, a, b, (None, DEFAULT_COLOR, DEFAULT_FINISH)))


class Morph(Node):
    name = "morph"
    at_best = "bound"

    def sample(self, p: Vec, t: Float) -> Sampling:
        return mix_samples((yield self.children[0], p), (yield self.children[1], p), saturate(t))

    def bounds(self, level: float, t: float) -> Bounding:
        return Box.hull([(yield self.children[0], level), (yield self.children[1], level)])
