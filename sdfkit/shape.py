"""`Shape`: an immutable signed distance field, in 2D or 3D."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .backends.runner import Backend
from .convert.convertible import Convertible
from .fields import paths
from .fields.analysis import closest_point, grid, normals
from .fields.analysis.grid import BoundsLike
from .fields.arguments import PointFormula, checked, is_fixed
from .fields.box import Box
from .fields.field import Field
from .fields.node import Node, Quality, describe_tree
from .fields.nodes import (
    booleans,
    copies,
    custom,
    deform,
    dimensions,
    distortions,
    loft,
    offsets,
    path_extrusion,
    placement,
    repetition,
    surface,
)
from .fields.nodes.booleans import Join, JoinStyle
from .fields.portable import from_values, portable
from .lang import hints
from .lang.aliases import ColorLike, FloatArray, FloatLike, VectorLike
from .lang.inputs import Param, Params
from .lang.value import is_symbolic
from .math.calculus import checked_wrt
from .support.colors import parse_color
from .support.read_only import GuardedAttributes

Bounds = tuple[FloatArray, FloatArray]


class Shape(Convertible, GuardedAttributes):
    """A signed distance field, made by a function such as `sk.sphere`.

    No method changes a shape: each operator returns a new one. Any real number or vector may be a
    `Param`, or an expression in Params and `sk.time`. The methods that take points take one, an
    array of them, or a formula's symbolic point, and answer in kind.
    """

    node: Node
    _is_pruned: bool

    def __init__(self, node: Node, *, is_pruned: bool = True) -> None:
        vars(self).update(node=node, _is_pruned=is_pruned)

    @cached_property
    def field(self) -> Field:
        if self._is_pruned:
            return Field(self.node)
        from .fields.standalone import check_fits_in_source  # only an export needs it

        check_fits_in_source(self.node)
        return Field(self.node, many_parts=None)

    @cached_property
    def _portable_field(self) -> Field:
        return Field(self.node.derived(portable).node, many_parts=self.field.many_parts)

    def _field_at(self, points: VectorLike) -> Field:
        """A formula may do anything with a value, and must do the same once it is exported."""
        return self._portable_field if self.node.is_measured and is_symbolic(points) else self.field

    @property
    def dim(self) -> int:
        return self.node.dim

    @property
    def quality(self) -> Quality:
        """An "exact" field is the distance, a "bound" never overstates it, an "estimate" may."""
        return self.node.quality

    @property
    def bounds(self) -> Bounds:
        """The corners (lo, hi) of a bounding box. They may be infinite, and lo > hi if empty."""
        return self.bounds_at()

    def bounds_at(self, *, params: Params | None = None, time: float | None = None) -> Bounds:
        """The same as `bounds`, for these values of its Params and the time."""
        box = self.field.bounds(self.field.settings(params, time))
        return box.lo.copy(), box.hi.copy()

    def __call__(
        self,
        points: VectorLike,
        *,
        backend: Backend | None = None,
        params: Params | None = None,
        time: float | None = None,
    ) -> Any:
        """The signed distance at each point: negative inside."""
        return self._field_at(points).distances(points, backend=backend, params=params, time=time)

    def gradient(
        self,
        points: VectorLike,
        *,
        wrt: Param | Sequence[Param] | None = None,
        backend: Backend | None = None,
        params: Params | None = None,
        time: float | None = None,
    ) -> Any:
        """The field's exact gradient. It is finite everywhere, and may be zero at a centre.

        With a list of Params as `wrt`, it is the derivative by those, and not by the point. The
        last axis then has a column for each Param, or for each component of a vector.
        """
        formula: Callable[..., Any]
        if wrt is None:
            formula = self._field_at(points).query(normals.gradient_at)
        else:
            from .fields.param_gradients import gradient_by  # few programs need it

            formula = self.field.derived(gradient_by, checked_wrt("gradient", wrt))
        return formula(points, backend=backend, params=params, time=time)

    def normal(
        self,
        points: VectorLike,
        *,
        backend: Backend | None = None,
        params: Params | None = None,
        time: float | None = None,
    ) -> Any:
        """The outward direction, always of length 1. At a sphere's centre it is +y."""
        formula = self.field.query(normals.normal_at)
        return formula(points, backend=backend, params=params, time=time)

    def closest_point(
        self,
        points: VectorLike,
        *,
        backend: Backend | None = None,
        params: Params | None = None,
        time: float | None = None,
    ) -> Any:
        """The nearest point of the surface. Where the field is not exact, it is searched for."""
        formula = self.field.query(closest_point.closest_point)
        return formula(points, backend=backend, params=params, time=time)

    def grid(
        self,
        bounds: BoundsLike,
        resolution: int | Sequence[int],
        *,
        dtype: DTypeLike = np.float32,
        backend: Backend | None = None,
        params: Params | None = None,
        time: float | None = None,
    ) -> Any:
        """Distances on `linspace(lo, hi, resolution)` along each axis, indexed [x, y, z]."""
        axes = grid.grid_axes(self.dim, bounds, resolution, dtype)
        return grid.sample_grid(self.field, axes, self.field.settings(params, time), backend)

    def bake(
        self,
        *,
        resolution: int = 128,
        bounds: BoundsLike | None = None,
        redistance: bool = False,
        params: Params | None = None,
        time: float | None = None,
    ) -> "Shape":
        """The field sampled on a grid, whose cost does not depend on the shape's complexity.

        Materials are dropped. With `redistance`, the samples are true distances even if the field
        is only a bound.
        """
        from .convert.exporting import to_voxels  # only now, since it loads LLVM

        settings = self.field.settings(params, time)
        return Shape(to_voxels(self.field, settings, resolution, bounds, redistance))

    def __or__(self, other: "Shape") -> "Shape":
        return union(self, other) if isinstance(other, Shape) else NotImplemented

    def __and__(self, other: "Shape") -> "Shape":
        return intersection(self, other) if isinstance(other, Shape) else NotImplemented

    def __sub__(self, other: "Shape") -> "Shape":
        return difference(self, other) if isinstance(other, Shape) else NotImplemented

    def __xor__(self, other: "Shape") -> "Shape":
        return xor(self, other) if isinstance(other, Shape) else NotImplemented

    def translate(self, v: VectorLike) -> "Shape":
        """Moved by the vector v."""
        return Shape(placement.Translate([self.node], self._vector("translate", "v", v)))

    def rotate(self, angle: FloatLike, axis: VectorLike | None = None) -> "Shape":
        """Turned counter-clockwise about the origin, in radians. A 3D shape needs an axis."""
        if (axis is None) != (self.dim == 2):
            needs = "no axis" if self.dim == 2 else "an axis, such as (0, 1, 0)"
            raise ValueError(f"rotate: a {self.dim}D shape takes {needs}")
        axes = [] if axis is None else [self._vector("rotate", "axis", axis)]
        return Shape(
            placement.Rotate(self.node, checked("rotate", "angle", hints.Float, angle), *axes)
        )

    def scale(self, factor: FloatLike | VectorLike) -> "Shape":
        """Scaled about the origin, by one factor or one for each axis. A negative one mirrors."""
        if _is_one_number(factor):
            value = checked("scale", "factor", hints.Float, factor)
        else:
            value = self._vector("scale", "factor", factor)
        if is_fixed(value) and not value.all():
            raise ValueError(f"scale: factor must not be 0, got {value}")
        return Shape(placement.Scale(self.node, value))

    def flip(self, normal: VectorLike) -> "Shape":
        """Its mirror image, in the plane or line through the origin that has this normal."""
        return Shape(placement.Flip([self.node], self._vector("flip", "normal", normal)))

    def mirror(self, normal: VectorLike) -> "Shape":
        """The union of the shape and its mirror image. See `flip`."""
        return self | self.flip(self._vector("mirror", "normal", normal))

    def elongate(self, half_size: FloatLike | VectorLike) -> "Shape":
        """Cut through the origin and drawn apart, by twice this much along each axis."""
        return Shape(
            placement.Elongate([self.node], self._sizes("elongate", "half_size", half_size))
        )

    def morph(self, other: "Shape", t: FloatLike) -> "Shape":
        """Interpolated toward another shape by t, which is clamped from 0 to 1."""
        nodes, share = _nodes("morph", (self, other)), checked("morph", "t", hints.Float, t)
        return Shape(from_values(lambda *parts: booleans.Morph(parts, share), *nodes))

    def twist(self, rate: FloatLike) -> "Shape":
        """Turned about y, counter-clockwise by this many radians for each unit of height."""
        return Shape(
            deform.Twist(self._node_of_dim(3, "twist"), checked("twist", "rate", hints.Float, rate))
        )

    def bend(self, rate: FloatLike) -> "Shape":
        """With the x axis curled toward +y: what ends up at x has been turned by rate * x."""
        return Shape(deform.Bend(self.node, checked("bend", "rate", hints.Float, rate)))

    def taper(self, rate: FloatLike) -> "Shape":
        """With the slice at each height y scaled by 1 + rate * y, but no less than a thousandth."""
        return Shape(deform.Taper(self.node, checked("taper", "rate", hints.Float, rate)))

    def displace(self, formula: PointFormula, *, lipschitz: FloatLike | None = None) -> "Shape":
        """With formula(p) added to its field, so that a positive value dents it.

        `lipschitz` is the formula's steepest slope. Left out, it is measured. A formula that falls
        faster than the distance rises gives an unbounded shape.
        """
        slope = _slope("displace", lipschitz)
        return Shape(
            from_values(lambda node: distortions.Displace(node, formula, slope), self.node)
        )

    def warp(self, formula: PointFormula, *, lipschitz: FloatLike | None = None) -> "Shape":
        """The shape that holds p if this one holds the point formula(p), as in a shader.

        So `lambda p: p - v` moves it by v, and `lambda p: p / 2` doubles its size. `lipschitz` is
        the most by which the formula stretches any length. Left out, it is measured.
        """
        return Shape(
            distortions.Warp(self.node, formula, _slope("warp", lipschitz, is_divisor=True))
        )

    def repeat(
        self,
        period: FloatLike | VectorLike,
        *,
        count: int | Sequence[int] | NDArray[np.integer] | None = None,
    ) -> "Shape":
        """Copies on a grid: endless, or `count` along each axis, centred on the shape.

        Both may be given for each axis. An axis with period 0 is left alone.
        """
        counts = np.asarray(0 if count is None else count)
        if count is not None and (
            counts.dtype.kind not in "iu"
            or counts.shape not in ((), (self.dim,))
            or counts.min() < 1
        ):
            raise ValueError(
                f"repeat: count must be one or {self.dim} integers from 1 up, got {count!r}"
            )
        return Shape(
            repetition.Repeat(
                self.node, self._sizes("repeat", "period", period), counts * np.ones(self.dim)
            )
        )

    def repeat_polar(self, count: int) -> "Shape":
        """Copies spread evenly around the origin, or in 3D around the y axis."""
        copies = checked("repeat_polar", "count", hints.Count, count)
        return Shape(repetition.RepeatPolar(self.node, copies))

    def copies(
        self,
        positions: ArrayLike,
        *,
        rotations: ArrayLike | None = None,
        scales: ArrayLike = 1,
        colors: ArrayLike | None = None,
        k: FloatLike = 0,
    ) -> "Shape":
        """The union of a copy at each position, blended over k in their order.

        Rotations are angles in 2D and quaternions in 3D, and colours are sRGB. Each of these and
        the scales may be given once, or for each copy.
        """
        placed = copies.checked_arrays(self.dim, positions, rotations, scales, colors)
        width = checked("copies", "k", hints.Size, k)
        return _joined(lambda node: copies.Copies(node, *placed, width), width, self.node)

    def extrude(self, half_height: FloatLike) -> "Shape":
        """A 2D shape, extruded along z from -half_height to half_height."""
        half = checked("extrude", "half_height", hints.Size, half_height)
        return Shape(dimensions.Extrude(self._node_of_dim(2, "extrude"), half))

    def extrude_along(
        self, path: ArrayLike, *, closed: bool = False, up: ArrayLike | None = None
    ) -> "Shape":
        """A 2D shape, swept along a polyline of 3D points, with mitred joints and flat ends.

        The profile's y axis starts toward +y, or toward -z if the path starts along y. From there
        it does not twist, except evenly and as little as closes a loop. With `up`, it stays toward
        that direction instead, as a road or a spring does. A path that ends at its start is closed.
        """
        profile = self._node_of_dim(2, "extrude_along")
        return Shape(path_extrusion.PathExtrusion(profile, paths.framed(path, closed, up)))

    def revolve(self) -> "Shape":
        """The part of a 2D shape where x is positive, turned about the y axis."""
        return Shape(dimensions.Revolve(self._node_of_dim(2, "revolve")))

    def loft(self, other: "Shape", half_height: FloatLike) -> "Shape":
        """The solid that changes from this 2D shape at z = -half_height to the other at +z.

        Straight lines join matching points of the outlines. Between convex shapes, each section is
        their Minkowski interpolation. A hole or a part that has no match fades out.
        """
        from .convert.correspondence import cage_between  # only now, since it loads LLVM

        self._node_of_dim(2, "loft")
        half = checked("loft", "half_height", hints.Size, half_height)
        return Shape(loft.Loft(_nodes("loft", (self, other)), half, cage_between))

    def slice(self, offset: FloatLike = 0, *, axis: Literal["x", "y", "z"] = "z") -> "Shape":
        """The 2D section across an axis, in (x, y) for z, (x, z) for y, and (z, y) for x."""
        if axis not in ("x", "y", "z"):
            raise ValueError(f"slice: axis must be 'x', 'y' or 'z', got {axis!r}")
        return Shape(
            dimensions.Slice(
                self._node_of_dim(3, "slice"), checked("slice", "offset", hints.Float, offset), axis
            )
        )

    def offset(self, r: FloatLike, *, exact: bool = True) -> "Shape":
        """Grown by r, which rounds its corners. A negative r shrinks it.

        With `exact`, every smooth part of any shape moves by r along its normal. `exact=False` is
        the shader idiom: the field's value less r.
        """
        return Shape(offsets.offset(self.node, checked("offset", "r", hints.Float, r), exact))

    def shell(
        self,
        thickness: FloatLike,
        *,
        side: Literal["center", "inside", "outside"] = "center",
        exact: bool = True,
    ) -> "Shape":
        """A wall of this full thickness: centred on the surface, or on its inside or outside.

        With `exact`, that is the thickness along the normal of every smooth part of any shape.
        `exact=False` is the shader idiom: the wall lies between two values of the field.
        """
        wall = checked("shell", "thickness", hints.Size, thickness)
        return Shape(offsets.shell(self.node, wall, side, exact))

    def color(self, c: ColorLike | PointFormula) -> "Shape":
        """Painted all over in sRGB: three floats, a hex string, a CSS name, or a formula of p."""
        if callable(c):
            return Shape(surface.Pattern(self.node, c))
        color = c if is_symbolic(c) else parse_color(c)
        return Shape(surface.Color([self.node], checked("color", "c", hints.Vec3, color)))

    def material(
        self,
        color: ColorLike | PointFormula | None = None,
        *,
        roughness: FloatLike = 0.4,
        metal: FloatLike = 0,
        emission: FloatLike = 0,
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

    def _sizes(self, owner: str, name: str, given: Any) -> Any:
        return checked(owner, name, hints.Size2 if self.dim == 2 else hints.Size3, given)

    def _node_of_dim(self, dim: int, owner: str) -> Node:
        if self.dim != dim:
            raise ValueError(f"{owner} needs a {dim}D shape, got a {self.dim}D one")
        return self.node

    def __repr__(self) -> str:
        return describe_tree(self.node)

    def _repr_png_(self) -> bytes:
        from .rendering.image import preview  # the one import that points up the layers

        return preview(self)

    def __reduce__(self) -> tuple[Any, ...]:
        # Listed from the leaves up, so that pickle never has to go deep.
        return _from_nodes, (self.field.nodes,)


def field_of(owner: str, shape: object) -> Field:
    """The field of an argument that the function `owner` needs to be a Shape."""
    if not isinstance(shape, Shape):
        raise TypeError(f"{owner}: shape must be a Shape, got a {type(shape).__name__}")
    return shape.field


def _from_nodes(nodes: Sequence[Node]) -> Shape:
    return Shape(nodes[-1])


def _is_one_number(given: Any) -> bool:
    if isinstance(given, tuple | list):
        return False
    return not (given.type.shape if is_symbolic(given) else np.ndim(given))


def _slope(owner: str, lipschitz: FloatLike | None, *, is_divisor: bool = False) -> Any:
    slope = None if lipschitz is None else checked(owner, "lipschitz", hints.Size, lipschitz)
    if is_divisor and slope is not None and is_fixed(slope) and slope == 0:
        raise ValueError(f"{owner}: lipschitz must be above 0")
    return slope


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


def _boolean(
    kind: type[booleans.Boolean], shapes: Sequence[Shape], k: FloatLike, join: Join, steps: int
) -> Shape:
    nodes, width = _nodes(kind.name, shapes), checked(kind.name, "k", hints.Size, k)
    if join not in get_args(Join):
        raise ValueError(f"{kind.name}: join must be 'smooth', 'chamfer' or 'stairs', got {join!r}")
    count = int(checked(kind.name, "steps", hints.Count, steps)) if join == "stairs" else 0
    style = JoinStyle[join.upper()]
    if len(nodes) == 1:
        return shapes[0]
    return _joined(lambda *parts: kind(parts, width, style, count), width, *nodes)


def _joined(make: Callable[..., Node], width: Any, *nodes: Node) -> Shape:
    """A hard join needs only the signs of its operands' fields, and a blend their values."""
    is_hard = is_fixed(width) and not width
    return Shape(make(*nodes) if is_hard else from_values(make, *nodes))


def union(*shapes: Shape, k: FloatLike = 0, join: Join = "smooth", steps: int = 3) -> Shape:
    """What is in any of the shapes.

    With k, they are joined over that width, from left to right, and their materials blend.
    `steps` is for the join "stairs".
    """
    return _boolean(booleans.Union, shapes, k, join, steps)


def intersection(*shapes: Shape, k: FloatLike = 0, join: Join = "smooth", steps: int = 3) -> Shape:
    """What is in all of the shapes. Its edges are shaped as the joins of `union` are."""
    return _boolean(booleans.Intersection, shapes, k, join, steps)


def difference(
    a: Shape, *others: Shape, k: FloatLike = 0, join: Join = "smooth", steps: int = 3
) -> Shape:
    """What is in a and in none of the others. Its edges are shaped as the joins of `union` are."""
    return _boolean(booleans.Difference, (a, *others), k, join, steps)


def xor(a: Shape, b: Shape) -> Shape:
    """What is in just one of the two."""
    return _boolean(booleans.Xor, (a, b), 0, "smooth", 0)


def field(
    formula: PointFormula,
    *,
    dim: int = 3,
    lipschitz: FloatLike | None = None,
    bounds: BoundsLike | None = None,
) -> Shape:
    """The shape where a formula of the point is negative. The formula need not be a distance.

    `lipschitz` is its steepest slope. Without it the slope is measured, and rays step by interval
    arithmetic. `bounds`, as (lo, hi), crops the shape to that box. Without it, interval arithmetic
    finds the bounds.
    """
    if dim not in (2, 3):
        raise ValueError(f"field: dim must be 2 or 3, got {dim!r}")
    slope = _slope("field", lipschitz, is_divisor=True)
    box = None if bounds is None else Box(*grid.corners("field", dim, bounds))
    return Shape(custom.Implicit(formula, dim, slope, box))
