"""Many copies of one shape, from arrays."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ...backends.arguments import read_argument
from ...lang.hints import Float, Int, Vec, Vec2, Vec3, Vec4
from ...lang.inputs import Table
from ...lang.scope import untraced
from ...math.construct import vec3
from ...math.rotations import IDENTITY, quat_to_matrix, rotation_2d
from ...math.vectors import dot
from ...support.colors import parse_color
from ..box import Box, Vector
from ..node import MAX_NODES, Bounding, Node, Sample
from .booleans import Union

if TYPE_CHECKING:
    from ..sampler import Sampler


class Copies(Node):
    """Their union, in order. `axes` holds a rotation matrix for each. Its argument is k."""

    name = "copies"
    at_best = "bound"

    def __init__(
        self, child: Node, positions: Vector, axes: Vector, scales: Vector, colors: Any, k: Any
    ) -> None:
        self.has_color = colors is not None
        super().__init__([child], k)
        self.positions, self.axes, self.scales, self.colors = positions, axes, scales, colors
        self.union = Union([child], k)
        self.parts = len(positions)

    @property
    def recipe(self) -> Any:
        return self

    def to_local(self) -> Vector:
        """For each copy, the rows of the affine map from the parent's space to the child's."""
        linear = self.axes.swapaxes(1, 2) / self.scales[:, None, None]
        return np.concatenate([linear, -linear @ self.positions[..., None]], axis=2)

    def sample_with(self, sampler: "Sampler", p: Vec, *arguments: Any) -> Sample:
        rows = [Table(row) for row in self.to_local().swapaxes(0, 1)]
        scales = Table(abs(self.scales))
        colors = None if self.colors is None or not sampler.painted else Table(self.colors)

        def add_copy(i: Int, total: Sample) -> tuple[Sample]:
            point = vec3(*[dot(row[i][:-1], p) + row[i][-1] for row in rows], *[0] * (3 - self.dim))
            copy = sampler(self.child, point[: self.dim])
            copy = Sample(
                copy.distance * scales[i], copy.color if colors is None else colors[i], copy.finish
            )
            return (self.union.join(total, copy, arguments[0]),)

        return sampler.fold(self, self.parts, add_copy)

    def bounds(self, level: float, k: float) -> Bounding:
        sizes, swell = abs(self.scales), self.union.swell(k, self.parts)
        # Each copy needs the child's box at a level of its own. Copies of like size share one.
        classes = np.ceil(4 * np.log2(sizes))
        boxes = []
        for chosen in (classes == each for each in np.unique(classes)):
            inner = yield self.child, ((level + swell) / sizes[chosen]).max()
            if not inner.is_empty:
                boxes.append(self._around(inner, chosen))
        return Box.hull(boxes) if boxes else Box.nothing(self.dim)

    def _around(self, inner: Box, chosen: Any) -> Box:
        if not inner.is_finite:
            return Box.everything(self.dim)
        linear = self.axes[chosen] * self.scales[chosen, None, None]
        middles = self.positions[chosen] + linear @ inner.center
        reach = np.minimum(
            abs(linear) @ (inner.hi - inner.center), inner.radius * abs(self.scales[chosen, None])
        )
        return Box((middles - reach).min(axis=0), (middles + reach).max(axis=0))

    def describe(self, children: Sequence[str], arguments: Sequence[str]) -> str:
        return f"{children[0]}.copies(<{self.parts:,} positions>, k={arguments[0]})"


def checked_arrays(
    dim: int, positions: Any, rotations: Any, scales: Any, colors: Any
) -> tuple[Vector, Vector, Vector, Vector | None]:
    """A user's arrays, as the node takes them."""
    places = np.array(
        read_argument("copies", "positions", Vec2 if dim == 2 else Vec3, positions)[0], float
    )
    if places.ndim != 2 or not 0 < len(places) <= MAX_NODES:
        needs = f"shape (n, {dim}), n from 1 to {MAX_NODES:,}"
        raise ValueError(f"copies: positions must have {needs}, got {places.shape}")

    def for_each(name: str, hint: Any, given: Any) -> Vector:
        array, type = read_argument("copies", name, hint, given)
        if array.shape not in (type.shape, (len(places), *type.shape)):
            raise ValueError(
                f"copies: give {name} once or {len(places)} times, got shape {array.shape}"
            )
        if not np.isfinite(array).all():
            raise ValueError(f"copies: {name} must be finite")
        return array * np.ones((len(places), *type.shape))

    with untraced():
        if dim == 2:
            axes = rotation_2d(for_each("rotations", Float, 0 if rotations is None else rotations))
        else:
            axes = quat_to_matrix(
                for_each("rotations", Vec4, IDENTITY if rotations is None else rotations)
            )
    sizes = for_each("scales", Float, scales)
    if not sizes.all():
        raise ValueError("copies: scales must not be 0")
    if colors is not None:
        is_named = np.asarray(colors).dtype.kind == "U"
        colors = for_each(
            "colors",
            Vec3,
            np.vectorize(parse_color, signature="()->(3)")(colors) if is_named else colors,
        )
        if colors.min() < 0 or colors.max() > 1:
            raise ValueError("copies: colors must be from 0 to 1")
    return for_each("positions", Vec2 if dim == 2 else Vec3, places), axes, sizes, colors
