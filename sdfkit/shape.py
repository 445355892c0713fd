"""`Shape`: an immutable signed distance field, in 2D or 3D."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .backends.runner import Backend
from .colors import parse_color
from .fields import booleans, grid, normals, placement, surface
from .fields.field import Field
from .fields.node import Node, Quality, describe_tree
from .fields.values import checked, is_fixed
from .lang import hints
from .lang.inputs import Params
from .lang.value import is_symbolic

Bounds = tuple[NDArray[np.float64], NDArray[np.float64]]


class Shape:
    """Made by functions such as `sk.sphere`. Every method returns a new shape.

    Any real number or vector may be a `Param`, or an expression in Params and `sk.time`.
    """

    def __init__(self, node: Node) -> None:
        self.node = node

    @cached_property
    def field(self) -> Field:
        return Field(self.node)

    @property
    def dim(self) -> int:
        return self.node.dim

    @property
    def quality(self) -> Quality:
        """ "exact" is the true distance, a "bound" never overstates it, and an "estimate" may."""
        return self.node.quality

    @property
    def bounds(self) -> Bounds:
        """The corners (lo, hi) of a box around it: infinite where it is, and lo > hi if empty."""
        return self.bounds_at()

    def bounds_at(self, *, params: Params | None = None, time: float | None = None) -> Bounds:
        box = self.field.bounds(self.field.settings(params, time))
        return box.lo.copy(), box.hi.copy()

    def __call__(
        self,
        points: Any,
        *,
        backend: Backend | None = None,
        params: Params | None = None,
        time: float | None = None,
    ) -> Any:
        """The signed distance at each point: negative inside."""
        if backend is None and params is None and time is None:
            return self._distance(points)  # without keywords, one point takes a microsecond or two
        return self._distance(points, backend=backend, params=params, time=time)

    @cached_property
    def _distance(self) -> Any:
        return self.field.derived(normals.on_points, "distance")

    def gradient(
        self,
        points: Any,
        *,
        backend: Backend | None = None,
        params: Params | None = None,
        time: float | None = None,
    ) -> Any:
        """The exact gradient of the field. It is finite everywhere, and may be zero at a centre."""
        formula = self.field.derived(normals.on_points, "gradient")
        return formula(points, backend=backend, params=params, time=time)

    def normal(
        self,
        points: Any,
        *,
        backend: Backend | None = None,
        params: Params | None = None,
        time: float | None = None,
    ) -> Any:
        """The outward direction, always of length 1. At a sphere's centre it is +y."""
        formula = self.field.derived(normals.on_points, "normal")
        return formula(points, backend=backend, params=params, time=time)

    def closest_point(
        self,
        points: Any,
        *,
        backend: Backend | None = None,
        params: Params | None = None,
        time: float | None = None,
    ) -> Any:
        """The nearest point of the surface; unless the field is exact, the one it leads down to."""
        formula = self.field.derived(normals.on_points, "closest_point")
        return formula(points, backend=backend, params=params, time=time)

    def grid(
        self,
        bounds: Any,
        resolution: int | Sequence[int],
        *,
        dtype: DTypeLike = np.float32,
        backend: Backend | None = None,
        params: Params | None = None,
        time: float | None = None,
    ) -> Any:
        """Distances on `linspace(lo, hi, resolution)` along each axis, indexed [x, y, z]."""
        axes = grid.grid_axes(self.dim, bounds, resolution, dtype)
        return self.field.derived(grid.on_axes)(*axes, backend=backend, params=params, time=time)

    def __or__(self, other: "Shape") -> "Shape":
        return union(self, other) if isinstance(other, Shape) else NotImplemented

    def __and__(self, other: "Shape") -> "Shape":
        return intersection(self, other) if isinstance(other, Shape) else NotImplemented

    def __sub__(self, other: "Shape") -> "Shape":
        return difference(self, other) if isinstance(other, Shape) else NotImplemented

    def translate(self, v: Any) -> "Shape":
        """Moved by the vector v."""
        return Shape(placement.Translate([self.node], self._vector("translate", "v", v)))

    def rotate(self, angle: Any, axis: Any = None) -> "Shape":
        """Turned counter-clockwise about the origin, in radians. A 3D shape needs an axis."""
        if (axis is None) != (self.dim == 2):
            needs = "no axis" if self.dim == 2 else "an axis, such as (0, 1, 0)"
            raise ValueError(f"rotate: a {self.dim}D shape takes {needs}")
        axes = [] if axis is None else [self._vector("rotate", "axis", axis)]
        return Shape(
            placement.Rotate(self.node, checked("rotate", "angle", hints.Float, angle), *axes)
        )

    def scale(self, factor: Any) -> "Shape":
        """Scaled about the origin, by one factor or one for each axis.

        A negative factor mirrors.
        """
        if _is_one_number(factor):
            factor = checked("scale", "factor", hints.Float, factor)
        else:
            factor = self._vector("scale", "factor", factor)
        if is_fixed(factor) and not factor.all():
            raise ValueError(f"scale: factor must not be 0, got {factor}")
        return Shape(placement.Scale(self.node, factor))

    def offset(self, r: Any) -> "Shape":
        """Grown by r, which rounds its corners. A negative r shrinks it."""
        return Shape(surface.Offset(self.node, checked("offset", "r", hints.Float, r)))

    def shell(self, thickness: Any) -> "Shape":
        """A wall of this full thickness, centred on the surface."""
        return Shape(
            surface.Shell([self.node], checked("shell", "thickness", hints.Size, thickness))
        )

    def color(self, c: Any) -> "Shape":
        """Painted all over in an sRGB colour: three floats, a hex string or a CSS name."""
        color = c if is_symbolic(c) else parse_color(c)
        return Shape(surface.Color([self.node], checked("color", "c", hints.Vec3, color)))

    def material(
        self, color: Any = None, *, roughness: Any = 0.4, metal: Any = 0, emission: Any = 0
    ) -> "Shape":
        """Roughness and metal run from 0 to 1, and with emission 1 it glows in its colour."""
        given = {"roughness": roughness, "metal": metal, "emission": emission}
        parts = [checked("material", name, hints.Size, value) for name, value in given.items()]
        for name, part in zip(("roughness", "metal"), parts, strict=False):
            if is_fixed(part) and part > 1:
                raise ValueError(f"material: {name} must be from 0 to 1, got {part}")
        painted = self if color is None else self.color(color)
        return Shape(
            surface.Finish([painted.node], checked("material", "finish", hints.Vec3, parts))
        )

    def _vector(self, owner: str, name: str, given: Any) -> Any:
        return checked(
            f"{owner} of a {self.dim}D shape",
            name,
            hints.Vec2 if self.dim == 2 else hints.Vec3,
            given,
        )

    def __repr__(self) -> str:
        return describe_tree(self.node)

    def __reduce__(self) -> tuple[Any, ...]:
        # Listed from the leaves up, so that pickle never has to go deep.
        return _from_nodes, (self.field.nodes,)


def field_of(owner: str, shape: Any) -> Field:
    if not isinstance(shape, Shape):
        raise TypeError(f"{owner}: shape must be a Shape, got a {type(shape).__name__}")
    return shape.field


def _from_nodes(nodes: Sequence[Node]) -> Shape:
    return Shape(nodes[-1])


def _is_one_number(given: Any) -> bool:
    if isinstance(given, tuple | list):
        return False
    return not (given.type.shape if is_symbolic(given) else np.ndim(given))


def _nodes(owner: str, shapes: Sequence[Any]) -> list[Node]:
    """The nodes of one or more shapes of the same dimension."""
    if not shapes:
        raise ValueError(f"{owner}: shapes must hold at least one shape")
    for index, shape in enumerate(shapes):
        if not isinstance(shape, Shape):
            advice = (
                f". For a list write {owner}(*shapes)" if isinstance(shape, list | tuple) else ""
            )
            raise TypeError(
                f"{owner}: shapes[{index}] must be a Shape, got a {type(shape).__name__}{advice}"
            )
        if shape.dim != shapes[0].dim:
            raise ValueError(
                f"{owner}: shapes must have the same dimension, but the first is {shapes[0].dim}D "
                f"and shapes[{index}] is {shape.dim}D"
            )
    return [shape.node for shape in shapes]


def _boolean(kind: type[booleans.Boolean], shapes: Sequence[Shape], k: Any) -> Shape:
    nodes, width = _nodes(kind.name, shapes), checked(kind.name, "k", hints.Size, k)
    return Shape(kind(nodes, width)) if len(nodes) > 1 else shapes[0]


def union(*shapes: Shape, k: Any = 0) -> Shape:
    """What is in any of the shapes. With k, they blend over that width, from left to right."""
    return _boolean(booleans.Union, shapes, k)


def intersection(*shapes: Shape, k: Any = 0) -> Shape:
    """What is in all of the shapes. With k, the edges are rounded over that width."""
    return _boolean(booleans.Intersection, shapes, k)


def difference(a: Shape, *others: Shape, k: Any = 0) -> Shape:
    """What is in a and in none of the others. With k, the edges are rounded over that width."""
    return _boolean(booleans.Difference, (a, *others), k)
