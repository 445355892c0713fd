"""`Copies`: instances of one shape, placed by arrays."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ...backends.arguments import read_argument
from ...lang.aliases import FloatArray
from ...lang.hints import Float, Int, Vec, Vec2, Vec3, Vec4
from ...lang.inputs import Table
from ...lang.scope import untraced
from ...math.construct import vec3
from ...math.elementary import maximum
from ...math.rotations import IDENTITY, quat_to_matrix, rotation_2d
from ...math.vectors import dot, length
from ...support.colors import parse_color
from ..arguments import is_fixed
from ..box import Box
from ..node import LARGE_PARTS, MAX_NODES, Bounding, Node, Sample
from .booleans import Union

if TYPE_CHECKING:
    from ..sampler import Sampler

_MAX_WRITTEN_MATRICES = 8  # with more, a shader bounds each copy by a ball


class Copies(Node):
    """The union of the instances, blended in their order over its one argument, k.

    `rotations` holds a matrix for each instance.
    """

    name = "copies"
    keeps_slope = has_rough_box = True
    best_quality = "bound"

    def __init__(
        self,
        child: Node,
        positions: FloatArray,
        rotations: FloatArray,
        scales: FloatArray,
        colors: FloatArray | None,
        k: Any,
    ) -> None:
        self.has_color = colors is not None
        super().__init__([child], k)
        self.positions, self.rotations, self.scales, self.colors = (
            positions,
            rotations,
            scales,
            colors,
        )
        self.union = Union([child], k)
        self.parts = len(positions)
        self.is_large |= self.parts >= LARGE_PARTS

    @property
    def structure_key(self) -> object:
        return self

    def to_local(self) -> FloatArray:
        """For each copy, the rows of the affine map from the parent's space to the child's."""
        linear = self.rotations.swapaxes(1, 2) / self.scales[:, None, None]
        return np.concatenate([linear, -linear @ self.positions[..., None]], axis=2)

    def sample_with(self, sampler: "Sampler", p: Vec, *arguments: Any) -> Sample:
        rows = [Table(row) for row in self.to_local().swapaxes(0, 1)]
        scales = Table(abs(self.scales))
        colors = None if self.colors is None or not sampler.with_materials else Table(self.colors)

        def add_copy(i: Int, total: Sample) -> tuple[Sample]:
            point = vec3(*[dot(row[i][:-1], p) + row[i][-1] for row in rows], *[0] * (3 - self.dim))
            copy = sampler(self.child, point[: self.dim])
            copy = Sample(
                copy.distance * scales[i], copy.color if colors is None else colors[i], copy.finish
            )
            return (self.union.join(total, copy, arguments[0]),)

        return sampler.fold(self, self.parts, add_copy)

    def bounds(self, level: float, k: float) -> Bounding:
        sizes, growth = abs(self.scales), self.union.blend_growth(k, self.parts)
        # Each copy needs the child's box at a level of its own. Copies of like size share one.
        size_classes = np.ceil(4 * np.log2(sizes))
        boxes = []
        for chosen in (size_classes == each for each in np.unique(size_classes)):
            extremes = sizes[chosen].min(), sizes[chosen].max()
            inner = yield self.child, maximum(*((level + growth) / each for each in extremes))
            if not inner.is_empty:
                boxes.append(self._bounds_of_copies(inner, chosen))
        return Box.hull(boxes) if boxes else Box.nothing(self.dim)

    def _bounds_of_copies(self, inner: Box, chosen: NDArray[np.bool_]) -> Box:
        if not inner.is_finite:
            return Box.everything(self.dim)
        linear = self.rotations[chosen] * self.scales[chosen, None, None]
        if not is_fixed(inner.lo):
            return _symbolic_bounds_of_copies(inner, linear, self.positions[chosen])
        centers = self.positions[chosen] + linear @ inner.center
        half_sizes = np.minimum(
            abs(linear) @ (inner.hi - inner.center), inner.radius * abs(self.scales[chosen, None])
        )
        return Box((centers - half_sizes).min(axis=0), (centers + half_sizes).max(axis=0))

    def describe(self, children: Sequence[str], arguments: Sequence[str]) -> str:
        return f"{children[0]}.copies(<{self.parts:,} positions>, k={arguments[0]})"


def _symbolic_bounds_of_copies(inner: Box, linear: FloatArray, positions: FloatArray) -> Box:
    """An expression whose length does not grow with the number of copies."""
    matrices, kinds = np.unique(linear, axis=0, return_inverse=True)
    stretches = np.linalg.norm(matrices[..., 0], axis=-1)
    if len(matrices) > _MAX_WRITTEN_MATRICES:
        reach = (length(inner.center) + inner.radius) * stretches.max()
        return Box.around(*positions).padded(reach)
    boxes = []
    for kind, matrix in enumerate(matrices):
        box, places = inner.transformed(matrix, stretches[kind]), positions[kinds.ravel() == kind]
        boxes.append(Box(box.lo + places.min(axis=0), box.hi + places.max(axis=0)))
    return Box.hull(boxes)


def checked_arrays(
    dim: int, positions: Any, rotations: Any, scales: Any, colors: Any
) -> tuple[FloatArray, FloatArray, FloatArray, FloatArray | None]:
    """Checks a user's arrays. It gives a position, matrix, scale and any colour for each copy."""
    points = np.array(
        read_argument("copies", "positions", Vec2 if dim == 2 else Vec3, positions)[0], float
    )
    if points.ndim != 2 or not 0 < len(points) <= MAX_NODES:
        needs = f"shape (n, {dim}), n from 1 to {MAX_NODES:,}"
        raise ValueError(f"copies: positions must have {needs}, got {points.shape}")

    def per_copy(name: str, hint: Any, given: Any) -> FloatArray:
        array, type = read_argument("copies", name, hint, given)
        if array.shape not in (type.shape, (len(points), *type.shape)):
            raise ValueError(
                f"copies: give {name} once or {len(points)} times, got shape {array.shape}"
            )
        if not np.isfinite(array).all():
            raise ValueError(f"copies: {name} must be finite")
        return array * np.ones((len(points), *type.shape))

    with untraced():
        if dim == 2:
            matrices = rotation_2d(
                per_copy("rotations", Float, 0 if rotations is None else rotations)
            )
        else:
            matrices = quat_to_matrix(
                per_copy("rotations", Vec4, IDENTITY if rotations is None else rotations)
            )
    sizes = per_copy("scales", Float, scales)
    if not sizes.all():
        raise ValueError("copies: scales must not be 0")
    if colors is not None:
        is_named = np.asarray(colors).dtype.kind == "U"
        colors = per_copy(
            "colors",
            Vec3,
            np.vectorize(parse_color, signature="()->(3)")(colors) if is_named else colors,
        )
        if colors.min() < 0 or colors.max() > 1:
            raise ValueError("copies: colors must be from 0 to 1")
    return per_copy("positions", Vec2 if dim == 2 else Vec3, points), matrices, sizes, colors
