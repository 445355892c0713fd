"""Between a body's row and the pose of its shape, as users give and read it.

Points are three floats in a row, and rotations nine: a matrix, row by row.
"""

import math

from ...kernels import (
    Mat,
    Rows,
    Vec,
    cross,
    dot,
    helper,
    kernel,
    length,
    mat,
    rotation_matrix,
    splat,
    transpose,
    unit_or_up,
    vec,
)
from ..geometry.collision_geometry import HUGE, ShapeType
from .records import BodyRow, BodyType, inverse_inertia_at

_EQUAL_MOMENTS = 1e-9  # the share by which rounding may tell them apart


@helper
def _vec_at(numbers: Rows[float], at: int) -> Vec:
    return vec(numbers[at], numbers[at + 1], numbers[at + 2])


@kernel
def place_bodies(
    bodies: Rows[BodyRow], origins: Rows[float], rotations: Rows[float], dim: int, is_jump: bool
) -> None:
    """Also derives what follows from their types and masses. One rotation may stand for all."""
    for k, body in enumerate(bodies):
        at = 9 * k % len(rotations)
        rows = mat(_vec_at(rotations, at), _vec_at(rotations, at + 3), _vec_at(rotations, at + 6))
        body.rotation = transpose(rows) @ body.geometry_axes
        body.position = _vec_at(origins, 3 * k) + body.geometry_origin @ rows
        body.position += body.rotation @ body.local_center
        _derive(body, dim)
        if is_jump:
            body.start_position = body.previous_position = body.position
            body.start_rotation = body.previous_rotation = body.rotation
            body.predicted_position, body.predicted_rotation = body.position, body.rotation


@helper
def _derive(body: BodyRow, dim: int) -> None:
    is_sphere, moments = body.shape_type == ShapeType.SPHERE, body.gyration * body.mass
    corner = abs(body.bounds_center - body.local_center) + body.bounds_half
    body.max_extent = (
        length(body.local_center) + body.corner_radius if is_sphere else length(corner)
    )
    body.max_extent = min(body.max_extent, 2 * HUGE)
    body.inverse_mass, body.inverse_moments, body.is_isotropic = 0, splat(0), 1
    if body.type == BodyType.DYNAMIC:
        body.inverse_mass, body.inverse_moments = 1 / body.mass, vec(0, 0, 1 / moments[2])
        if dim == 3:
            body.inverse_moments = vec(1 / moments[0], 1 / moments[1], 1 / moments[2])
            body.is_isotropic = moments[2] - moments[0] <= _EQUAL_MOMENTS * moments[0]
    elif not body.inner_radius:
        body.inner_radius = body.corner_radius if is_sphere else body.max_extent
    body.inverse_moment = max(body.inverse_moments[0], body.inverse_moments[2])
    body.inverse_inertia = body.predicted_inverse_inertia = inverse_inertia_at(body, body.rotation)


@helper
def _between(start: Mat, end: Mat, share: float) -> Mat:
    """The rotation that is this share of the shortest way."""
    sine = (cross(start[0], end[0]) + cross(start[1], end[1]) + cross(start[2], end[2])) / 2
    cosine = (dot(start[0], end[0]) + dot(start[1], end[1]) + dot(start[2], end[2]) - 1) / 2
    return rotation_matrix(unit_or_up(sine) * (math.atan2(length(sine), cosine) * share)) @ start


@kernel
def read_poses(
    bodies: Rows[BodyRow],
    ids: Rows[int],
    blend: float,
    of_shapes: bool,
    origins: Rows[float],
    rotations: Rows[float],
) -> None:
    """Those of their shapes or else their geometries, a share `blend` through the last step."""
    for k, id in enumerate(ids):
        body = bodies[id]
        position, rotation = body.position, body.rotation
        if blend < 1:
            position += (body.start_position - position) * (1 - blend)
            rotation = _between(body.start_rotation, rotation, blend)
        position -= rotation @ body.local_center
        if of_shapes:
            rotation = rotation @ transpose(body.geometry_axes)
            position -= rotation @ body.geometry_origin
        for i in range(3):
            origins[3 * k + i] = position[i]
            for j in range(3):
                rotations[9 * k + 3 * i + j] = rotation[j][i]
