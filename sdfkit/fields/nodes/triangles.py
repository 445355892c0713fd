"""`Triangles`: the leaf whose field is the exact signed distance to a mesh."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ...kernels import Array, as_vecs
from ...kernels.calls import KernelProcedure
from ...kernels.triangle_queries import ROUNDING, signed_distance
from ...kernels.triangle_tree import TriangleTree
from ...lang.control import branch
from ...lang.derivative import with_gradient
from ...lang.hints import Float, Vec3
from ...lang.inputs import Table
from ...lang.opcodes import Op
from ...lang.procedures import invoke
from ...lang.value import Value, raw
from ...math.elementary import maximum, where
from ...math.triangles import away_from_triangle, project_along_normal, sign_by_nearest_face
from ...math.vectors import dot, length
from ..box import Box
from ..linking.procedures import ProcedureLookup
from ..node import Node, Sample
from ..sampler import Sampler
from ..search.surface import is_double
from ..triangle_search import TriangleSearch

_SINGLE_ROUNDING = 2.0**-21  # `ROUNDING`, for float32


class MeshSurface(NamedTuple):
    """A mesh that is ready to be measured. Its vertices are relative to `origin`.

    The sign is that of the winding number of `solid`, which takes a ray. But mostly the nearest
    face tells: whenever the cosine between its normal and the way to the point is further from 0
    than the face's entry in `min_cosines`.
    """

    origin: Array
    half_size: Array
    surface: TriangleTree  # the boundary of the solid, wound outward, and any sheets outside it
    min_cosines: Array
    solid: TriangleTree  # closed parts, which may overlap
    is_thin: Array  # whether each face of the surface has no inside behind it, or next to none


class Triangles(Node):
    name, quality, dim = "from_mesh", "exact", 3
    is_convex = False
    is_searched = True
    is_large = True  # so native queries invoke the kernel

    def __init__(self, mesh: MeshSurface) -> None:
        self.mesh, self.has_thin_parts = mesh, bool(mesh.is_thin.any())
        super().__init__(())

    @property
    def structure_key(self) -> object:
        return self

    def sample_with(self, sampler: Sampler, p: Vec3, *arguments: Any) -> Sample:
        if sampler.is_native:
            distance, *gradient = invoke(self.derived(_procedures), 0, [*raw(Op.DETACH, p)], 4)
            return Sample(
                with_gradient(distance, gradient, p) if sampler.with_gradient else distance
            )
        # A search cannot run on intervals. So it runs at their middle. At a point `change` is 0: it
        # brings in the gradient, and in a box a slope of 1 along each axis.
        middle = raw(Op.MIDPOINT, p)
        distance, gradient = self.derived(_SignedDistance)(middle)
        change = p - middle
        return Sample(
            distance + dot(gradient, change) + raw(Op.DETACH, dot(1 - abs(gradient), change))
        )

    def array_length(self) -> tuple[int, int, str]:
        return len(self.mesh.min_cosines), 2**9, "triangles"

    def bounds(self, level: float) -> Box:
        origin, half_size = self.mesh.origin, self.mesh.half_size
        return Box(origin - half_size, origin + half_size).padded(level)

    def describe(self, children: Sequence[str], arguments: Sequence[str]) -> str:
        return f"from_mesh(<{len(self.mesh.min_cosines):,} triangles>)"


def _procedures(node: Triangles) -> Value:
    mesh = node.mesh
    box = as_vecs([mesh.origin, mesh.half_size])
    arrays: list[Any] = [box, *mesh.surface, mesh.min_cosines, *mesh.solid]
    procedures = [KernelProcedure(signed_distance, arrays, 3, 4)]
    return ProcedureLookup(lambda _: procedures).read()


class _SignedDistance:
    """The distance and its gradient, as the kernel `signed_distance` finds them."""

    def __init__(self, node: Triangles) -> None:
        self._mesh = mesh = node.mesh
        self._surface = TriangleSearch(mesh.surface)
        self._solid = self._surface if mesh.solid is mesh.surface else TriangleSearch(mesh.solid)
        self._min_cosines = Table(mesh.min_cosines.take(self._surface.order, mode="clip"))

    def __call__(self, point: Vec3) -> tuple[Float, Vec3]:
        p, half_size = point - self._mesh.origin, self._mesh.half_size
        scale = length(abs(p) + half_size)
        rounding = scale * where(is_double(scale), ROUNDING, _SINGLE_ROUNDING)
        index = self._surface.nearest(p)
        triangle = self._surface.triangle(index)
        offset = p - project_along_normal(p, *triangle)
        distance, away = length(offset), away_from_triangle(offset, triangle.normal, rounding)
        cosine = dot(away, triangle.normal)
        sign = sign_by_nearest_face(p, half_size, rounding, cosine, self._min_cosines[index])

        def by_winding_number() -> Float:
            probe = p + away * maximum(rounding - distance, 0)
            return where(self._solid.winding_number(probe, distance / 2, rounding) != 0, -1, 1)

        sign = branch(sign == 0, by_winding_number, sign)
        return sign * distance, sign * away
