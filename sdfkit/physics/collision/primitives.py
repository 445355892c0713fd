"""The pairs that collide in closed form: two spheres, and two boxes. A plane is a huge box.

Each function takes `move`, the motion of b relative to a from now to the horizon. It gives the
number of points that it found, and for when there are none, a lower bound on the separation.
"""

from ...kernels import (
    Rows,
    Vec,
    clamp,
    cross,
    dot,
    helper,
    length,
    stack_vecs,
    subroutine,
    unit_or_up,
    vec,
)
from ..storage.records import BodyRow, to_world
from .reduction import ManifoldPoint, Tolerances, reduce_manifold

_PARALLEL = 0.995  # an edge-edge axis with a higher cosine to a face normal is skipped


@helper
def _set_point(
    point: ManifoldPoint, on_a: Vec, on_b: Vec, normal: Vec, separation: float, move: Vec
) -> None:
    point.on_a, point.on_b, point.normal, point.separation = on_a, on_b, normal, separation
    point.min_separation, point.radius = separation + min(dot(move, normal), 0.0), 0


@helper
def collide_spheres(
    a: BodyRow, b: BodyRow, move: Vec, tolerances: Tolerances, points: Rows[ManifoldPoint]
) -> tuple[int, float]:
    """The normal is that at the time of impact, or at the closest approach if they miss."""
    center_a, center_b = to_world(a, a.inner_center), to_world(b, b.inner_center)
    offset, radii = center_b - center_a, a.inner_radius + b.inner_radius
    distance = length(offset) - radii
    closing, square = -dot(offset, move), dot(move, move) + 1e-300
    root = max(closing**2 - square * (dot(offset, offset) - radii**2), 0.0) ** 0.5
    fraction = clamp((closing - root) / square, 0.0, 1.0 if distance > tolerances.slop else 0.0)
    normal = unit_or_up(offset + move * fraction)
    on_a, on_b = center_a + normal * a.inner_radius, center_b - normal * b.inner_radius
    _set_point(points[0], on_a, on_b, normal, dot(offset, normal) - radii, move)
    return int(points[0].min_separation < tolerances.margin), distance


@helper
def _half_width(box: BodyRow, direction: Vec) -> float:
    return dot(abs(direction @ box.rotation), box.bounds_half)


@helper
def _support(box: BodyRow, direction: Vec) -> Vec:
    """From the box's centre to its farthest corner along a direction."""
    local = direction @ box.rotation
    return box.rotation @ (box.bounds_half * vec(_sign(local[0]), _sign(local[1]), _sign(local[2])))


@helper
def _sign(x: float) -> float:
    return 1.0 if x >= 0 else -1.0


@helper
def _is_near_face_normal(box: BodyRow, direction: Vec) -> bool:
    local = abs(direction @ box.rotation)
    return max(local[0], local[1], local[2]) > _PARALLEL


@subroutine
def collide_boxes(
    a: BodyRow, b: BodyRow, move: Vec, tolerances: Tolerances, dim: int, points: Rows[ManifoldPoint]
) -> tuple[int, float]:
    """The separating axis test, and then clipping.

    Axes 0 to 2 are a's faces, 3 to 5 are b's, and 6 to 14 are pairs of edges. It takes the axis
    that separates them for longest, so that a box that slides over tiles meets no ghost edges.
    """
    center_a, center_b = to_world(a, a.bounds_center), to_world(b, b.bounds_center)
    offset, slop = center_b - center_a, tolerances.slop
    best, highest, normal, separation = 0, -1e300, offset, 0.0
    for k in range(15 if dim == 3 else 6):
        if k < 6:
            direction = a.rotation[k] if k < 3 else b.rotation[k - 3]
        else:
            direction = cross(a.rotation[(k - 6) // 3], b.rotation[k % 3])
            if length(direction) < 1e-3:
                continue
            direction /= length(direction)
            if _is_near_face_normal(a, direction) or _is_near_face_normal(b, direction):
                continue
        if k % 3 == 2 and dim == 2:
            continue
        direction *= _sign(dot(direction, offset))
        gap = dot(direction, offset) - _half_width(a, direction) - _half_width(b, direction)
        closing = max(-dot(direction, move), 0.0)
        if gap - closing > tolerances.margin:
            return 0, gap
        biased = gap + slop * (1 if k < 3 else 0.9 if k < 6 else 0.5)  # a tie goes to a's face
        score = biased / (closing + slop if biased > 0 else slop)
        if score > highest:
            best, highest, normal, separation = k, score, direction, gap
    # The points are those of the time of impact, by which b has moved by `shift`.
    closing = max(-dot(normal, move), 1e-300)
    shift = move * (min(separation / closing, 1.0) if separation > slop else 0.0)
    if best >= 6:
        on_a, on_b = center_a + _support(a, normal), center_b + _support(b, -normal)
        edge_a, edge_b = a.rotation[(best - 6) // 3], b.rotation[best % 3]
        across = cross(normal, edge_a)
        to_crossing = dot(on_a - on_b - shift, across) / dot(edge_b, across)
        from_center, half = dot(on_b - center_b, edge_b), b.bounds_half[best % 3]
        on_b += edge_b * (clamp(from_center + to_crossing, -half, half) - from_center)
        _set_point(points[0], on_b + shift, on_b, normal, separation, move)
        return 1, separation
    corners = stack_vecs(32)
    if best < 3:
        count = _clip(a, b, center_a, center_b + shift, normal, best, slop, dim, corners)
        plane = dot(normal, center_a) + a.bounds_half[best]
    else:
        count = _clip(b, a, center_b + shift, center_a, -normal, best - 3, slop, dim, corners)
        plane = dot(normal, center_b) - b.bounds_half[best - 3]
    found = 0
    for corner in corners[:count]:
        height = dot(normal, corner - shift) - plane if best < 3 else plane - dot(normal, corner)
        _set_point(points[found], corner, corner - shift, normal, height, move)
        found += points[found].min_separation < tolerances.margin
    return reduce_manifold(points, found, tolerances), 0.0


@helper
def _clip(
    reference: BodyRow,
    incident: BodyRow,
    reference_center: Vec,
    incident_center: Vec,
    normal: Vec,
    face: int,
    slop: float,
    dim: int,
    corners: Rows[Vec],
) -> int:
    """Clips the incident face to the reference face, less a rim of `slop` (Sutherland-Hodgman).

    The two halves of `corners` take turns as source and target. Gives the number of corners.
    """
    local, axes, half = abs(normal @ incident.rotation), incident.rotation, incident.bounds_half
    facing = 0 if local[0] >= max(local[1], local[2]) else 1 if local[1] >= local[2] else 2
    center = incident_center - axes[facing] * (half[facing] * _sign(dot(axes[facing], normal)))
    u = axes[(facing + 1) % dim] * half[(facing + 1) % dim]
    v = axes[(facing + 2) % 3] * (half[(facing + 2) % 3] * (dim - 2))
    corners[0] = center + u + v
    corners[1] = center - u + v
    corners[2] = center - u - v
    corners[3] = center + u - v
    count = 2 * dim - 2
    for side in range(2 * dim - 2):
        k = (face + 1 + side // 2) % dim
        outward, width = reference.rotation[k] * (1 - 2 * (side & 1)), reference.bounds_half[k]
        limit = dot(outward, reference_center) + width - min(slop, width / 2)
        source, target, kept = 16 * (side & 1), 16 - 16 * (side & 1), 0
        for i in range(count):
            p, q = corners[source + i], corners[source + (i + 1 if i + 1 < count else 0)]
            over_p, over_q = dot(outward, p) - limit, dot(outward, q) - limit
            if over_p <= 0:
                corners[target + kept], kept = p, kept + 1
            if (over_p <= 0) != (over_q <= 0) and (dim == 3 or i == 0) and kept < 14:
                corners[target + kept], kept = p + (q - p) * (over_p / (over_p - over_q)), kept + 1
        count = kept
    return count
