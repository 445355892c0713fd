"""Contacts between any two shapes: b's proxy spheres against a's SDF.

Every proxy sphere near a is cast along its motion, and so are the seeds: the spheres that made the
pair's last contacts. The most promising ones are then refined into contacts of the true shapes.
"""

from ...kernels import (
    Rows,
    dot,
    helper,
    length,
    maximum,
    splat,
    stack_floats,
    stack_ints,
    stack_vecs,
    subroutine,
)
from ..geometry.collision_geometry import ShapeType
from ..geometry.proxy_spheres import MAX_PROXY_SPHERES, Sphere
from ..storage.contacts import SAME_SURFACE
from ..storage.manifolds import ContactPoint, Manifold
from ..storage.records import BodyRow, to_world
from .reduction import MAX_CANDIDATES, ManifoldPoint, Tolerances, reduce_manifold, select_points
from .refinement import (
    MAX_REFINED,
    TrialSpheres,
    add_patch_boundary,
    descend_to_deepest,
    follow_curved_surface,
)
from .speculative import (
    PairLookahead,
    RelativeMotion,
    allow_for_turning,
    contact_with_plane,
    lead_of,
    move_in_a,
    relative_motion,
    start_in_a,
    swing_of,
)
from .sphere_cast import (
    CORNER_PROBE,
    FLOATS_PER_CAST,
    VECS_PER_CAST,
    run_casts,
    set_cast,
    sphere_casts,
)

_MAX_CASTS = MAX_PROXY_SPHERES + 8  # with room for the seeds
_CAST_VECS, _CAST_FLOATS = _MAX_CASTS * VECS_PER_CAST, _MAX_CASTS * FLOATS_PER_CAST


@helper
def collide_sdfs(
    a: BodyRow,
    b: BodyRow,
    manifold: Manifold,
    lookahead: PairLookahead,
    tolerances: Tolerances,
    proxies: Rows[Sphere],
    seeds: Rows[ContactPoint],
    points: Rows[ManifoldPoint],
) -> tuple[int, float]:
    """Gives the number of points, and for when there are none, a lower bound on the separation."""
    motion, count, clearance = relative_motion(a, b, lookahead), 0, 1e300
    slop, margin = tolerances.slop, tolerances.margin + b.proxy_error
    for sphere in proxies[b.proxy_start : b.proxy_start + b.proxy_count]:
        outside = abs(start_in_a(motion, sphere.center) - a.bounds_center) - a.bounds_half
        gap = length(maximum(outside, splat(0))) - sphere.radius
        if gap < margin + length(move_in_a(motion, sphere.center)):
            points[count].center, points[count].radius = sphere.center, sphere.radius
            count += 1
        else:
            clearance = min(clearance, gap)
    for seed in seeds:
        points[count].center, points[count].radius, count = seed.center, seed.radius, count + 1
    count, nearest = _cast_spheres(a, b, motion, tolerances, False, points, count)
    trials = TrialSpheres(
        stack_vecs(MAX_REFINED),
        stack_floats(MAX_REFINED),
        stack_vecs(MAX_REFINED),
        stack_floats(MAX_REFINED),
        stack_vecs(MAX_REFINED),
        stack_floats(MAX_REFINED),
        stack_vecs(MAX_REFINED),
    )
    if b.shape_type == ShapeType.SPHERE:
        follow_curved_surface(a, b, motion, trials, slop, points[:count])
        for point in points[:count]:
            point.on_b += swing_of(b, to_world(b, b.inner_center), lead_of(lookahead))
            # As a seed, a smaller sphere on this side finds this wall again in a corner.
            point.radius = CORNER_PROBE * b.inner_radius
            point.center = b.inner_center - point.normal @ b.rotation * (
                b.inner_radius - point.radius
            )
    elif count:
        count = select_points(points, count, MAX_REFINED, tolerances, slop + b.proxy_error / 2)
        descend_to_deepest(a, b, motion, trials, slop, points[:count])
        count, span = add_patch_boundary(a, b, motion, trials, lookahead.dim, points, count)
        count, _ = _cast_spheres(a, b, motion, tolerances, True, points, count)
        follow_curved_surface(a, b, motion, trials, slop, points[:count])
        allow_for_turning(a, b, motion, slop, points[:count])
        span, manifold.span = span or manifold.span, span  # one search that misses drops no points
        if span:
            for point in points[:count]:  # a patch is flat, so all of its edge counts
                point.is_lowest = 0
            tolerances = Tolerances(min(tolerances.size, span), *tolerances[1:])
    return reduce_manifold(points, count, tolerances), min(clearance, nearest) - b.proxy_error


@subroutine
def _cast_spheres(
    a: BodyRow,
    b: BodyRow,
    motion: RelativeMotion,
    tolerances: Tolerances,
    is_refined: bool,
    points: Rows[ManifoldPoint],
    count: int,
) -> tuple[int, float]:
    """Replaces each point's sphere by a contact with each plane of a that it comes near.

    Gives the new count, and the least separation of any sphere.
    """
    slop, margin = tolerances.slop, tolerances.margin + (0.0 if is_refined else b.proxy_error)
    is_sphere = b.shape_type == ShapeType.SPHERE
    casts = sphere_casts(stack_vecs(_CAST_VECS), stack_floats(_CAST_FLOATS))
    centers, stretches = stack_vecs(_MAX_CASTS), stack_floats(_MAX_CASTS)
    are_lowest = stack_ints(_MAX_CASTS)
    for k in range(count):
        are_lowest[k] = is_refined and points[k].is_lowest
        centers[k] = b.inner_center if is_sphere else points[k].center
        radius, move = points[k].radius, move_in_a(motion, centers[k])
        # The cast goes a little farther, and so past a seam that the sphere is about to cross.
        further = 2 * (slop * radius) ** 0.5 / (length(move) + 2 * slop)
        stretches[k] = 1 + motion.overrun + min(further, 1.0)
        start, min_step = start_in_a(motion, points[k].center), max(radius, tolerances.size) / 2
        set_cast(casts, k, start, move * stretches[k], radius, slop, min_step)
    run_casts(a, casts, count)
    # A part of b that sticks out through a thin wall must not pull the rest after it.
    knows_side = b.is_convex and (is_refined or b.proxy_error < b.inner_radius)
    touching = slop + motion.lift
    found, nearest, inner_center = 0, 1e300, start_in_a(motion, b.inner_center)
    for k in range(count):
        center, radius = centers[k], b.inner_radius if is_sphere else casts.radii[k]
        start, move = start_in_a(motion, center), move_in_a(motion, center)
        has_hit, nearest = casts.hit_fractions[k] <= 1, min(nearest, casts.start_separations[k])
        for is_grazing in range(0 if has_hit else 1, 2):
            normal = casts.grazing_normals[k] if is_grazing else casts.end_normals[k]
            offset = casts.grazing_offsets[k] if is_grazing else casts.end_offsets[k]
            gap, closing = dot(normal, start) - offset - radius, max(-dot(normal, move), 0.0)
            is_new = not (
                is_grazing and has_hit and dot(normal, casts.end_normals[k]) > SAME_SURFACE
            )
            is_new &= not knows_side or dot(normal, inner_center - casts.starts[k]) > -radius
            if not is_new or gap - closing >= margin or found == MAX_CANDIDATES:
                continue
            point = points[found]
            point.center, point.radius, point.min_separation = center, radius, gap - closing
            point.is_lowest, point.turn, point.drift, point.curving = are_lowest[k], 0, 0, 0
            point.impact_fraction = (
                min(gap / closing, 1.0) if gap > touching and closing > 0 else 0.0
            )
            fraction = casts.grazing_fractions[k] if is_grazing else casts.hit_fractions[k]
            contact_with_plane(a, b, motion.horizon, normal, offset, fraction * stretches[k], point)
            if radius > casts.radii[k]:  # the seed of a sphere, which may only add another wall
                for other in points[:found]:
                    is_new &= dot(other.normal, point.normal) < SAME_SURFACE
            elif point.separation < 0:  # it is behind a plane that it meets only later
                point.separation = max(point.separation, casts.start_separations[k])
            found += is_new
    return found, nearest
