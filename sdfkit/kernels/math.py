"""Vector and matrix math for kernels. Whatever exists as a formula is inlined from that formula."""

from ..jit.vocabulary import Mat, Vec, cross, dot, helper, mat, vec
from ..lang.types import FLOAT
from ..math import elementary, rotation_vectors, triangles, vectors
from .inlining import VEC3, inlined

clamp = inlined(elementary.clamp, FLOAT, FLOAT, FLOAT)  # NaN gives the lower limit
closest_on_segment = inlined(vectors.project_on_segment, VEC3, VEC3, VEC3)
closest_on_triangle = inlined(triangles.project_on_triangle, VEC3, VEC3, VEC3, VEC3)
projection_factor = inlined(vectors.projection_factor, VEC3, VEC3)
rotation_matrix = inlined(rotation_vectors.rotation_from_vector, VEC3)
_normalize_or = inlined(vectors.normalize_or, VEC3, VEC3)

_LEAST_SQUARE = 1e-300  # a squared length much below this is subnormal, and has lost its digits
_NEARLY_ALONG = 0.9  # a cosine, beyond which a cross product with that axis grows short


@helper
def unit_or_up(v: Vec) -> Vec:
    """v at length 1, or +y if it is NaN or too short to have a direction."""
    up = vec(0, 1, 0)
    return _normalize_or(v, up) if dot(v, v) > _LEAST_SQUARE else up


@helper
def any_perpendicular(unit: Vec) -> Vec:
    """A unit vector at right angles to this one. It lies in the xy plane, if that one does."""
    is_level = abs(unit[2]) < _NEARLY_ALONG
    return unit_or_up(vec(unit[1], -unit[0], 0) if is_level else vec(0, unit[2], -unit[1]))


@helper
def add_outer_product(m: Mat, v: Vec, factor: float) -> Mat:
    """m + factor v v^T."""
    return mat(m[0] + v * (v[0] * factor), m[1] + v * (v[1] * factor), m[2] + v * (v[2] * factor))


@helper
def cofactor_matrix(m: Mat) -> Mat:
    """The transpose of m's inverse, times m's determinant. It exists for a singular m too."""
    return mat(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]))
