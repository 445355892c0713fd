"""Contacts between planes, boxes, cylinders, capsules and spheres.

It finds the axis that separates two shapes most: one of their face normals if clipping those faces
proves that, and otherwise the one from GJK. Along any other axis, the two meet edge to edge.

`move` is the motion of b relative to a, from now to the horizon. The axis is that at the time of
impact, found by conservative advancement, so that a body that only passes another does not hit it.
"""

from ...kernels import (
    Rows,
    Vec,
    clamp,
    cross,
    dot,
    helper,
    length,
    projection_factor,
    splat,
    stack_vecs,
    subroutine,
    unit_or_up,
)
from ..geometry.collision_geometry import ShapeType
from ..storage.contacts import tangential
from ..storage.manifolds import MAX_MANIFOLD_POINTS, Manifold
from ..storage.records import BodyRow, to_world
from .features import CLIPPING_ROOM, MAX_CORNERS, clip_to_face, facing_edge, facing_feature
from .reduction import ManifoldPoint, Tolerances, reduce_polygon
from .speculative import PairLookahead, lead_of, swing_of
from .support import (
    Core,
    core_of,
    eroded,
    moved,
    nearest_point,
    reach,
    separating_direction,
    sign,
)

_ADVANCES = 6  # each leaves about the square of the last one's gap, unless the two only graze
_PARALLEL = 0.995  # the cosine from which two edges or faces count as parallel
_EROSIONS = (0.02, 0.1, 0.5)  # shares of the size, tried in turn until the cores come apart
_PRECISION = 5e-6  # of the size, in a distance. That leaves up to 0.003 radians in the normal
_PREFERENCE = 0.1  # in slops: what another axis must gain, so that a tie is always decided alike
_INSIDE = 1e-6  # of its radius: a centre this near to a core gives no clear normal
_ROUNDING = 1e-12  # as a share
_OF_NEITHER, _OF_A, _OF_B = range(3)  # whose face a manifold lies on


@helper
def collide_convex(
    a: BodyRow,
    b: BodyRow,
    manifold: Manifold,
    lookahead: PairLookahead,
    tolerances: Tolerances,
    points: Rows[ManifoldPoint],
) -> tuple[int, float]:
    """Gives the number of points, and for when there are none, a lower bound on the separation."""
    of_a, of_b, slop = core_of(a), core_of(b), tolerances.slop
    is_sphere, is_plane = b.shape_type == ShapeType.SPHERE, a.shape_type == ShapeType.PLANE
    fraction, count, clearance, normal, reference = 0.0, 0, 0.0, a.rotation[1], _OF_A
    move, dim = (b.velocity - a.velocity) * lookahead.horizon, lookahead.dim
    if dot(manifold.axis, manifold.axis) and not (is_plane or is_sphere):
        gap = _gap_along(of_a, of_b, manifold.axis)
        if gap + min(dot(manifold.axis, move), 0.0) > tolerances.margin:
            return 0, gap
    for advance in range(_ADVANCES):
        shift = move * fraction
        there = moved(of_b, shift)
        if is_plane:
            gap, count = _on_plane(of_a, there, move, tolerances, dim, points)
        elif is_sphere:
            normal, gap = _to_sphere(of_a, there, dim)
            points[0].on_b, points[0].separation, count = (
                there.center - normal * there.radius,
                gap,
                1,
            )
        else:
            normal, gap, count, reference = _between_cores(
                of_a, there, move - shift, manifold.axis, tolerances, dim, points
            )
        closing, clearance = max(-dot(normal, move), 0.0), clearance if advance else gap
        manifold.axis = normal
        if gap - closing * (1 - fraction) > tolerances.margin:
            return 0, clearance
        if is_plane or gap <= slop or fraction == 1 or not closing:
            break
        fraction = min(fraction + gap / closing, 1.0)
    found = 0
    for k in range(count):
        on_b, separation = points[k].on_b, points[k].separation
        point, now = points[found], separation - dot(normal, shift)
        point.on_a, point.on_b, point.normal = on_b - normal * separation, on_b - shift, normal
        point.separation, point.min_separation, point.radius = now, now - closing, 0
        point.drift = point.curving = 0
        found += point.min_separation < tolerances.margin
    if found > MAX_MANIFOLD_POINTS:
        found = reduce_polygon(points, found, tolerances)
    if is_sphere and not is_plane:
        local = abs(normal @ a.rotation)
        is_flat = (
            a.shape_type == ShapeType.BOX and max(local[0], local[1], local[2]) > 1 - _ROUNDING
        )
        reference = _OF_A if is_flat else _OF_NEITHER
    for point in points[: 0 if fraction else found]:
        _advance(a, b, reference, lead_of(lookahead), point)
    return found, clearance


@helper
def _gap_along(a: Core, b: Core, direction: Vec) -> float:
    return dot(direction, b.center - a.center) - reach(a, direction) - reach(b, direction)


@helper
def _advance(a: BodyRow, b: BodyRow, reference: int, time: float, point: ManifoldPoint) -> None:
    """Takes the arms and the normal that a point will have. Else what rocks would gain energy."""
    if reference == _OF_NEITHER:
        if b.shape_type == ShapeType.SPHERE:
            point.on_b += swing_of(b, to_world(b, splat(0)), time)
        return
    is_of_a = reference == _OF_A
    face, other, normal = (a, b, point.normal) if is_of_a else (b, a, -point.normal)
    corner = (point.on_b if is_of_a else point.on_a) + normal * other.corner_radius
    swing = swing_of(other, corner, time)
    if other.shape_type == ShapeType.CYLINDER:  # its spin about its own axis moves no contact
        axial = other.rotation[1] * dot(other.angular_velocity, other.rotation[1])
        swing -= cross(axial, corner - to_world(other, splat(0))) * time
    slide, tilt = (
        swing + (other.velocity - face.velocity) * time,
        cross(face.angular_velocity, normal) * time,
    )
    swing, slide = (
        swing - tilt * other.corner_radius,
        tangential(slide, normal) - tilt * other.corner_radius,
    )
    point.on_a += slide if is_of_a else swing
    point.on_b += swing if is_of_a else slide
    if dot(tilt, tilt):
        point.normal = unit_or_up(point.normal + (tilt if is_of_a else -tilt))


@helper
def _on_plane(
    plane: Core, b: Core, move: Vec, tolerances: Tolerances, dim: int, points: Rows[ManifoldPoint]
) -> tuple[float, int]:
    normal, corners = plane.axes[1], stack_vecs(MAX_CORNERS)
    gap = dot(normal, b.center - plane.center) - reach(b, normal)
    if gap + min(dot(normal, move), 0.0) > tolerances.margin:
        return gap, 0
    count = facing_feature(b, -normal, tolerances.slop, dim, corners)
    for k in range(count):
        points[k].on_b = corners[k] - normal * b.radius
        points[k].separation = dot(normal, points[k].on_b - plane.center)
    return gap, count


@helper
def _to_sphere(a: Core, sphere: Core, dim: int) -> tuple[Vec, float]:
    offset = sphere.center - nearest_point(a, sphere.center)
    distance = length(offset)
    if distance > _INSIDE * sphere.radius:
        return offset / distance, distance - a.radius - sphere.radius
    normal, gap, _ = _best_face(a, sphere, dim)
    return normal, gap


@subroutine
def _best_face(a: Core, b: Core, dim: int) -> tuple[Vec, float, int]:
    """Of a's own axes, the one along which b is farthest: the normal, that gap, and the axis.

    The axis is -1 if it is no face's. A cylinder's other axes are replaced by the way to b.
    """
    offset, best, widest, face = b.center - a.center, a.axes[0], -1e300, -1
    for k in range(2 if a.is_cylinder else dim):
        direction, is_face = a.axes[k], a.half[(k + 1) % dim] * a.half[(k + dim - 1) % dim] > 0
        if a.is_cylinder and k == 0:
            outward = tangential(offset, a.axes[1])
            direction, is_face = unit_or_up(outward + a.axes[0] * (_ROUNDING * a.half[0])), False
        direction *= sign(dot(direction, offset))
        gap = _gap_along(a, b, direction)
        if gap > widest:
            best, widest, face = direction, gap, k if is_face else -1
    return best, widest, face


@helper
def _between_cores(
    a: Core,
    b: Core,
    move: Vec,
    guess: Vec,
    tolerances: Tolerances,
    dim: int,
    points: Rows[ManifoldPoint],
) -> tuple[Vec, float, int, int]:
    """The normal, the gap along it, the number of points, and whose face they lie on.

    Of each point it sets `on_b` and `separation`.
    """
    size, slop, margin = tolerances[:3]
    normal, gap, face = _best_face(a, b, dim)
    if gap + min(dot(normal, move), 0.0) > margin:
        return normal, gap, 0, _OF_NEITHER
    other, other_gap, other_face = _best_face(b, a, dim)
    is_of_b = other_gap > gap + _PREFERENCE * slop * (1 if face >= 0 else -1)
    if is_of_b:
        normal, gap, face = -other, other_gap, other_face
    if gap + min(dot(normal, move), 0.0) > margin:
        return normal, gap, 0, _OF_NEITHER
    count, nearest, corners = 0, 1e300, stack_vecs(CLIPPING_ROOM)
    if face >= 0:
        reference, incident, outward = (b, a, -normal) if is_of_b else (a, b, normal)
        count = facing_feature(incident, -outward, slop, dim, corners)
        count = clip_to_face(reference, face, incident.center, dim, corners, count)
        level = dot(outward, reference.center) + reach(reference, outward) + incident.radius
        for k in range(count):
            points[k].separation = height = dot(outward, corners[k]) - level
            points[k].on_b = corners[k] - outward * (incident.radius + height * is_of_b)
            nearest = min(nearest, height)
    if nearest <= gap + slop / 2:
        return normal, gap, count, _OF_B if is_of_b else _OF_A
    for erosion in _EROSIONS:
        cores, thinner = (eroded(a, erosion * size), eroded(b, erosion * size)), 4 * erosion * size
        enough = a.radius + b.radius + thinner + margin + length(move)  # for them not to touch
        found = separating_direction(
            cores[0], cores[1], guess if dot(guess, guess) else normal, enough, _PRECISION * size
        )
        if dot(found, found):
            found_gap = _gap_along(a, b, found)
            if found_gap > gap and not (count and dot(found, normal) > _PARALLEL):
                normal, gap, count = found, found_gap, 0
            break
    if count:
        return normal, gap, count, _OF_B if is_of_b else _OF_A
    return normal, gap, _edge_to_edge(a, b, normal, gap, dim, points), _OF_NEITHER


@helper
def _edge_to_edge(
    a: Core, b: Core, normal: Vec, gap: float, dim: int, points: Rows[ManifoldPoint]
) -> int:
    """Parallel edges touch at both ends of their overlap, and others where they cross."""
    (start_a, along_a), (start_b, along_b) = (
        facing_edge(a, normal, dim),
        facing_edge(b, -normal, dim),
    )
    first = clamp(projection_factor(start_a - start_b, along_b), 0.0, 1.0)
    last = clamp(projection_factor(start_a + along_a - start_b, along_b), 0.0, 1.0)
    lengths = length(along_a) * length(along_b)
    is_level = abs(dot(along_b, normal)) < (1 - _PARALLEL**2) ** 0.5 * length(along_b)
    if is_level and abs(dot(along_a, along_b)) > _PARALLEL * lengths and first != last:
        for k, share in enumerate((first, last)):
            on_b = start_b + along_b * share
            on_a = start_a + along_a * projection_factor(on_b - start_a, along_a)
            points[k].on_b = on_b - normal * b.radius
            points[k].separation = dot(normal, on_b - on_a) - a.radius - b.radius
        return 2
    across = cross(cross(along_a, along_b), along_a)
    share = clamp(dot(start_a - start_b, across) / (dot(along_b, across) + 1e-300), 0.0, 1.0)
    on_a = start_a + along_a * clamp(
        projection_factor(start_b + along_b * share - start_a, along_a), 0.0, 1.0
    )
    share = clamp(projection_factor(on_a - start_b, along_b), 0.0, 1.0)
    points[0].on_b, points[0].separation = start_b + along_b * share - normal * b.radius, gap
    return 1
