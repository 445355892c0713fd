"""The quick ways to collide: ball with ball, and box with box. A plane is a vast box.

Each gives how many points it found, and else a gap that the two are sure to have.
"""

from ...kernels import Rows, Vec, clamp, cross, dot, helper, length, stack_vecs, unit_or_up, vec
from ..storage.records import Solid, to_world
from .reduction import Point, Scales, reduce

_PARALLEL = 0.995  # the cosine from which a face stands in for two crossing edges


@helper
def _note(point: Point, on_a: Vec, on_b: Vec, normal: Vec, gap: float, move: Vec) -> None:
    point.on_a, point.on_b, point.normal, point.gap = on_a, on_b, normal, gap
    point.least_gap, point.radius = gap + min(dot(move, normal), 0.0), 0


@helper
def balls(a: Solid, b: Solid, move: Vec, scales: Scales, points: Rows[Point]) -> tuple[int, float]:
    """`move` is that of b from now to the horizon, seen from a."""
    here, there = to_world(a, a.core), to_world(b, b.core)
    offset, touching = there - here, a.thickness + b.thickness
    apart = length(offset) - touching
    closing, square = -dot(offset, move), dot(move, move) + 1e-300
    root = max(closing**2 - square * (dot(offset, offset) - touching**2), 0.0) ** 0.5
    normal = unit_or_up(
        offset + move * clamp((closing - root) / square, 0.0, 1.0 if apart > scales.slop else 0.0)
    )
    gap = dot(offset, normal) - touching
    _note(points[0], here + normal * a.thickness, there - normal * b.thickness, normal, gap, move)
    return int(points[0].least_gap < scales.margin), apart


@helper
def _extent(box: Solid, direction: Vec) -> float:
    return dot(abs(direction @ box.axes), box.box_half)


@helper
def _corner(box: Solid, direction: Vec) -> Vec:
    """In the box's own axes, from its middle."""
    along = direction @ box.axes
    return box.box_half * vec(_sign(along[0]), _sign(along[1]), _sign(along[2]))


@helper
def _sign(x: float) -> float:
    return 1.0 if x >= 0 else -1.0


@helper
def _is_like_a_face(box: Solid, direction: Vec) -> bool:
    along = abs(direction @ box.axes)
    return max(along[0], along[1], along[2]) > _PARALLEL


@helper
def boxes(
    a: Solid, b: Solid, move: Vec, scales: Scales, dim: int, points: Rows[Point]
) -> tuple[int, float]:
    """By the separating axis that holds longest, so that one beyond a seam is never chosen."""
    middle_a, middle_b = to_world(a, a.box_center), to_world(b, b.box_center)
    offset, slop = middle_b - middle_a, scales.slop
    best, highest, normal, gap = 0, -1e300, offset, 0.0
    for k in range(15 if dim == 3 else 6):
        if k < 6:
            direction = a.axes[k] if k < 3 else b.axes[k - 3]
        else:
            direction = cross(a.axes[(k - 6) // 3], b.axes[k % 3])
            if length(direction) < 1e-3:
                continue
            direction /= length(direction)
            if _is_like_a_face(a, direction) or _is_like_a_face(b, direction):
                continue
        if k % 3 == 2 and dim == 2:
            continue
        direction *= _sign(dot(direction, offset))
        apart = dot(direction, offset) - _extent(a, direction) - _extent(b, direction)
        closing = max(-dot(direction, move), 0.0)
        if apart - closing > scales.margin:
            return 0, apart
        room = apart + slop * (1 if k < 3 else 0.9 if k < 6 else 0.5)
        score = room / (closing + slop if room > 0 else slop)
        if score > highest:
            best, highest, normal, gap = k, score, direction, apart
    shift = move * (min(gap / max(-dot(normal, move), 1e-300), 1.0) if gap > slop else 0.0)
    if best >= 6:
        on_a, on_b = middle_a + a.axes @ _corner(a, normal), middle_b + b.axes @ _corner(b, -normal)
        along_a, along_b = a.axes[(best - 6) // 3], b.axes[best % 3]
        across = cross(normal, along_a)
        slid = dot(on_a - on_b - shift, across) / dot(along_b, across)
        from_middle, half = dot(on_b - middle_b, along_b), b.box_half[best % 3]
        on_b += along_b * (clamp(from_middle + slid, -half, half) - from_middle)
        _note(points[0], on_b + shift, on_b, normal, gap, move)
        return 1, gap
    corners = stack_vecs(32)
    if best < 3:
        count = _clip(a, b, middle_a, middle_b + shift, normal, best, slop, dim, corners)
        level = dot(normal, middle_a) + a.box_half[best]
    else:
        count = _clip(b, a, middle_b + shift, middle_a, -normal, best - 3, slop, dim, corners)
        level = dot(normal, middle_b) - b.box_half[best - 3]
    found = 0
    for corner in corners[:count]:
        height = dot(normal, corner - shift) - level if best < 3 else level - dot(normal, corner)
        _note(points[found], corner, corner - shift, normal, height, move)
        found += points[found].least_gap < scales.margin
    return reduce(points, found, scales), 0.0


@helper
def _clip(
    base: Solid,
    other: Solid,
    middle: Vec,
    other_middle: Vec,
    normal: Vec,
    face: int,
    slop: float,
    dim: int,
    corners: Rows[Vec],
) -> int:
    """The other box's facing side, cut to a face of the base less its rim."""
    along = abs(normal @ other.axes)
    facing = 0 if along[0] >= max(along[1], along[2]) else 1 if along[1] >= along[2] else 2
    way = other.axes[facing]
    center = other_middle - way * (other.box_half[facing] * _sign(dot(way, normal)))
    u = other.axes[(facing + 1) % dim] * other.box_half[(facing + 1) % dim]
    v = other.axes[(facing + 2) % 3] * (other.box_half[(facing + 2) % 3] * (dim - 2))
    corners[0] = center + u + v
    corners[1] = center - u + v
    corners[2] = center - u - v
    corners[3] = center + u - v
    count = 2 * dim - 2
    for side in range(2 * dim - 2):
        k = (face + 1 + side // 2) % dim
        outward = base.axes[k] * (1 - 2 * (side & 1))
        limit = dot(outward, middle) + base.box_half[k] - min(slop, base.box_half[k] / 2)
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
