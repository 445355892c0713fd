"""Batches of sphere casts against a body's SDF, as kernels call them."""

from typing import NamedTuple

from ...kernels import Rows, Vec, call_formula, helper
from ..storage.records import BodyRow

VECS_PER_CAST, FLOATS_PER_CAST = 4, 8
# In a corner, a sphere is equally near to two walls. One of this share of its radius, which touches
# it from inside on the side of one wall, is nearest to that wall alone.
CORNER_PROBE = 0.7


class SphereCasts(NamedTuple):
    """Five arguments and then the results, all in the body's local space.

    Each cast finds two planes tangent to the surface, as dot(normal, x) = offset. One is where it
    ends. The other is the grazing plane: of those on the way, it opposes the motion least.
    Contacts prefer that one, so that a sphere that slides along a floor ignores its seams.
    """

    starts: Rows[Vec]
    moves: Rows[Vec]
    radii: Rows[float]
    slops: Rows[float]  # the sphere hits once it has sunk by this much more
    min_steps: Rows[float]
    start_separations: Rows[float]
    hit_fractions: Rows[float]  # of the move; above 1 for a miss
    end_normals: Rows[Vec]
    end_offsets: Rows[float]
    grazing_fractions: Rows[float]
    grazing_normals: Rows[Vec]
    grazing_offsets: Rows[float]


@helper
def sphere_casts(vecs: Rows[Vec], floats: Rows[float]) -> SphereCasts:
    """Lays a batch out in work space that the caller has on its stack."""
    n = len(vecs) // VECS_PER_CAST
    return SphereCasts(
        vecs,
        vecs[n:],
        floats,
        floats[n:],
        floats[2 * n :],
        floats[3 * n :],
        floats[4 * n :],
        vecs[2 * n :],
        floats[5 * n :],
        floats[6 * n :],
        vecs[3 * n :],
        floats[7 * n :],
    )


@helper
def set_cast(
    casts: SphereCasts, k: int, start: Vec, move: Vec, radius: float, slop: float, min_step: float
) -> None:
    casts.starts[k], casts.moves[k], casts.radii[k] = start, move, radius
    casts.slops[k], casts.min_steps[k] = slop, min_step


@helper
def run_casts(body: BodyRow, casts: SphereCasts, count: int) -> None:
    call_formula(body.sphere_cast_query, count, casts)
