"""`Field`: the formulas of one tree, each made on first use."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeVar

from ..formula import Formula, define
from ..lang.hints import Float, Vec, Vec3
from ..support.memo import Memoizing
from .bounds import TreeBounds
from .node import Node
from .nodes.booleans import DEFAULT_COLOR, DEFAULT_FINISH
from .pruning.pruned import MANY_PARTS, sample_pruned
from .sampler import Sampler

T = TypeVar("T")


class Material(NamedTuple):
    color: Vec3
    finish: Vec3


class Field(TreeBounds, Memoizing):
    """A tree with its formulas for distance and material. Other formulas come from `derived`.

    A boolean with at least `many_parts` leaves is pruned. With None, every node is written out as
    code, as exported source needs.
    """

    def __init__(self, root: Node, *, many_parts: int | None = MANY_PARTS) -> None:
        super().__init__(root)
        self._sampler = partial(
            Sampler, prune=partial(sample_pruned, many_parts) if many_parts else None
        )
        self.many_parts = many_parts

    def formula(self, body: Callable[..., T], name: str = "") -> Formula[..., T]:
        """A formula whose `Vec`s have this field's dimension, and which takes all of its Params."""
        return define(body, name=name, dim=self.dim, also_accepts=lambda: self.params.values())

    @cached_property
    def distance(self) -> Formula[..., Any]:
        def scene(p: Vec) -> Float:
            """The signed distance to the shape: negative inside."""
            return self._sampler()(self.root, p).distance

        return self.formula(scene)

    @cached_property
    def safe_step(self) -> Formula[..., Any] | None:
        """How far a ray may safely step from a point, or None if that is just the distance."""

        def scene_step(p: Vec) -> Float:
            return self._sampler(safe_steps=True)(self.root, p).distance

        return self.formula(scene_step) if self.root.has_safe_step else None

    @cached_property
    def material(self) -> Formula[..., Material]:
        def scene_material(p: Vec) -> Material:
            """The sRGB colour, and the roughness, metal and emission, of the surface near p."""
            _, color, finish = self._sampler(with_materials=True)(self.root, p)
            return Material(
                DEFAULT_COLOR if color is None else color,
                DEFAULT_FINISH if finish is None else finish,
            )

        return self.formula(scene_material)

    @cached_property
    def color(self) -> Formula[..., Any]:
        def scene_color(p: Vec) -> Vec3:
            """The sRGB colour of the surface near p."""
            color = self._sampler(with_materials=True)(self.root, p).color
            return DEFAULT_COLOR if color is None else color

        return self.formula(scene_color)
