"""Refines the contacts of b's proxy spheres into those of the two true shapes."""

import math
from typing import NamedTuple

from ...kernels import (
    Rows,
    Vec,
    axis,
    call_formula,
    cross,
    dot,
    helper,
    length,
    splat,
    stack_floats,
    stack_vecs,
    subroutine,
    unit_or_up,
    vec,
)
from ..geometry.sdf_queries import INSCRIBING_ERROR
from ..storage.contacts import SAME_SURFACE
from ..storage.records import BodyRow, to_world
from .reduction import ManifoldPoint
from .speculative import (
    STILL,
    RelativeMotion,
    normal_in_b,
    own_angular_velocity,
    place_in_a,
    start_in_a,
)
from .sphere_cast import FLOATS_PER_CAST, VECS_PER_CAST, run_casts, set_cast, sphere_casts

MAX_REFINED = 8  # points of one pair

_DESCENT_STEPS = 5  # first with the proxy sphere's radius, and as many again with the smallest
_FLAT = 1e-9  # radians, by which rounding may turn a normal
_LONGEST_STEP = 20.0  # extents. On a plane, a step goes this far times the slope along b's surface
_BACKTRACK = 0.15  # of a step that failed, so that five of them span four powers of ten
_LEAST_TRIAL = 0.2  # inner radii. A smaller sphere would miss the edge after sinking past it
_KINK = 0.1  # of a bend: if the normal between is farther off an even turn, that is a corner
_MAX_RISE = 0.25  # of a move: how far a hollow may rise from its tangent, within a smooth bend
_TIE_BREAK = 1e-6  # radii, which give a direction where the centre of mass is right above
_PATCH_COSINE, _PATCH_SLOPE = 0.995, 0.05  # a is flat while it turns and rises by no more
_WITHIN_EDGE = 0.98  # of the way to a's edge, where the normal is still that of the patch
_CAST_VECS, _CAST_FLOATS = MAX_REFINED * VECS_PER_CAST, MAX_REFINED * FLOATS_PER_CAST


class TrialSpheres(NamedTuple):
    """Work space: spheres that are tried out inside b, and a's SDF at their centres."""

    wanted_centers: Rows[Vec]  # in b's local space
    wanted_radii: Rows[float]
    centers: Rows[Vec]  # once they are inscribed in b
    radii: Rows[float]
    centers_in_a: Rows[Vec]
    distances: Rows[float]  # to a
    normals: Rows[Vec]  # of a, in its local space


@helper
def _inscribe(b: BodyRow, trials: TrialSpheres, count: int) -> None:
    arrays = trials.wanted_centers, trials.wanted_radii, trials.centers, trials.radii
    call_formula(b.inscribe_query, count, arrays)


@subroutine
def _sample_sdf(a: BodyRow, trials: TrialSpheres, count: int, margin: float) -> None:
    """Fills in `distances` and `normals`. They are exact if a is within `margin` of the sphere."""
    casts = sphere_casts(stack_vecs(_CAST_VECS), stack_floats(_CAST_FLOATS))
    for k in range(count):
        radius = trials.wanted_radii[k] + margin
        set_cast(casts, k, trials.centers_in_a[k], splat(0), radius, _FLAT * radius, 0.0)
    run_casts(a, casts, count)
    for k in range(count):
        trials.distances[k] = casts.start_separations[k] + casts.radii[k]
        trials.normals[k] = casts.grazing_normals[k]


@helper
def _when(point: ManifoldPoint, motion: RelativeMotion) -> float:
    """The share of the horizon at which the shapes are compared."""
    return point.impact_fraction or motion.lead


@subroutine
def descend_to_deepest(
    a: BodyRow,
    b: BodyRow,
    motion: RelativeMotion,
    trials: TrialSpheres,
    slop: float,
    points: Rows[ManifoldPoint],
) -> None:
    """Slides each sphere inside b toward a, by projected gradient descent on a's SDF.

    Each stays near where it began, so that the points do not all run to one place.
    """
    origins, downhill = stack_vecs(MAX_REFINED), stack_vecs(MAX_REFINED)
    steps, ranges = stack_floats(MAX_REFINED), stack_floats(MAX_REFINED)
    for k, point in enumerate(points):
        origins[k] = trials.centers[k] = point.center
        point.is_lowest = not point.impact_fraction
        trials.wanted_radii[k] = trials.radii[k] = point.radius
        ranges[k], downhill[k] = 2 * (point.radius + b.proxy_error), splat(0)
    for iteration in range(2 * _DESCENT_STEPS):
        # Halfway, each tries the smallest sphere, which reaches further into an edge or a corner.
        shrinks, has_improved = iteration == _DESCENT_STEPS, False
        if iteration:
            for k, point in enumerate(points):
                step = point.radius + b.proxy_error if shrinks else steps[k]
                trials.wanted_centers[k] = point.center + downhill[k] * step
                trials.wanted_radii[k] = b.proxy_min_radius if shrinks else point.radius
            _inscribe(b, trials, len(points))
        for k, point in enumerate(points):
            trials.centers_in_a[k] = place_in_a(motion, trials.centers[k], _when(point, motion))
        _sample_sdf(a, trials, len(points), b.proxy_error)
        for k, point in enumerate(points):
            center, radius = trials.centers[k], trials.radii[k]
            separation = trials.distances[k] - radius
            direction = -normal_in_b(motion, trials.normals[k], _when(point, motion))
            is_valid = (
                length(center - origins[k]) <= ranges[k] and radius > trials.wanted_radii[k] / 2
            )
            # The best step is the radius of a's curvature, which the last step has measured.
            curvature = length(direction - downhill[k]) / (length(center - point.center) + 1e-300)
            step = 1 / (curvature + 1 / (_LONGEST_STEP * b.max_extent))
            # A short step gains less than inscribing errs by, and must not end the descent.
            needed = slop / 2 if shrinks else -2 * INSCRIBING_ERROR * radius * (iteration == 1)
            is_better = separation < point.separation - needed
            if is_better and iteration and length(center - origins[k]) > ranges[k]:
                point.is_lowest = 0
            if not iteration or (is_valid and is_better):
                point.center, point.radius, point.separation = center, radius, separation
                point.normal = a.rotation @ trials.normals[k]
                downhill[k], has_improved = direction, True
                steps[k] = radius + max(separation, 0.0) if shrinks or not iteration else step
            elif not shrinks:
                steps[k] = min(step, _BACKTRACK * steps[k])
        if shrinks and not has_improved:
            break


@subroutine
def add_patch_boundary(
    a: BodyRow,
    b: BodyRow,
    motion: RelativeMotion,
    trials: TrialSpheres,
    dim: int,
    points: Rows[ManifoldPoint],
    count: int,
) -> tuple[int, float]:
    """Adds spheres where the contact patch around the deepest point ends at an edge of a.

    The proxy spheres mark only the edges of b, so without these a tray would tip off a post.
    Gives the new count, and how far from the deepest point the added spheres lie.
    """
    best = 0
    for k in range(count):
        best = k if points[k].separation < points[best].separation else best
    deepest, pending, span = points[best], 4 * (dim - 1), 0.0
    radius = max(b.proxy_min_radius, deepest.radius / 2, _LEAST_TRIAL * b.inner_radius)
    when = _when(deepest, motion)
    up = normal_in_b(motion, deepest.normal @ a.rotation, when)
    origin = deepest.center - up * (deepest.radius - radius)
    # The first direction leads toward the centre of mass, which is the way that b would tip.
    toward = b.local_center - origin + vec(1, 2, 3) * (_TIE_BREAK * radius)
    across = unit_or_up(cross(up, toward)) if dim == 3 else axis(2)
    for k in range(pending):
        angle = k * math.pi / 4 if dim == 3 else k // 2 * math.pi
        direction = cross(across, up) * math.cos(angle) + across * (math.sin(angle) * (dim - 2))
        distance = (b.inner_radius + 2 * b.proxy_error) / (4 if k & 1 else 1)
        trials.wanted_centers[k], trials.wanted_radii[k] = origin + direction * distance, radius
    # A sphere that has left the patch finds a's edge, and is tried again just inside that.
    for is_retry in (False, True):
        _inscribe(b, trials, pending)
        for k in range(pending):
            trials.centers_in_a[k] = place_in_a(motion, trials.centers[k], when)
        _sample_sdf(a, trials, pending, 0.0)
        tried, pending = pending, 0
        for k in range(tried):
            center, normal = trials.centers[k], normal_in_b(motion, trials.normals[k], when)
            apart, rise = length(center - origin), trials.distances[k] - radius - deepest.separation
            is_on_patch = dot(normal, up) > _PATCH_COSINE and rise < _PATCH_SLOPE * apart
            if not (is_retry or is_on_patch):
                on_edge = center - normal * trials.distances[k] + up * radius
                trials.wanted_centers[pending] = origin + (on_edge - origin) * _WITHIN_EDGE
                pending += 1
            elif is_retry and is_on_patch and min(trials.radii[k], apart) > b.proxy_min_radius:
                points[count].center, points[count].radius = center, trials.radii[k]
                points[count].is_lowest = 0
                count, span = count + 1, max(span, apart)
    return count, span


@subroutine
def follow_curved_surface(
    a: BodyRow,
    b: BodyRow,
    motion: RelativeMotion,
    trials: TrialSpheres,
    slop: float,
    points: Rows[ManifoldPoint],
) -> None:
    """Where a is concave, gives each contact the curve of the surface along b's move.

    Along tangents or chords, a ball in a bowl would gain or lose energy at each corner. On the
    curve, with the normal at the mean time of the impulses, it keeps it. Where a is convex, a plane
    may be from later in b's turn, as for a nut. The arm has to match it.
    """
    move, spin = (b.velocity - a.velocity) * motion.horizon, own_angular_velocity(b, a)
    is_moving = length(move) + length(spin) * motion.horizon * b.max_extent > STILL * slop
    for point in points if is_moving else points[:0]:
        beyond = point.separation - 2 * slop - motion.lift
        if beyond > _MAX_RISE * length(move):
            continue
        start, local_move = start_in_a(motion, point.center), move @ a.rotation
        trials.centers_in_a[0], trials.centers_in_a[1] = start, start + local_move
        trials.centers_in_a[2] = place_in_a(motion, point.center, motion.lead)
        trials.wanted_radii[0] = trials.wanted_radii[1] = trials.wanted_radii[2] = point.radius
        _sample_sdf(a, trials, 3, 0.0)
        first, last = trials.normals[0], trials.normals[1]
        normal = a.rotation @ trials.normals[2]
        bend = first - last
        kink = length(trials.normals[2] - first + bend * motion.lead)
        is_smooth = dot(first, last) > SAME_SURFACE or kink < _KINK * length(bend)
        is_same = dot(normal, point.normal) > min(dot(first, last), SAME_SURFACE)
        if is_smooth and is_same and dot(bend, local_move) > _FLAT * length(move):
            bend = a.rotation @ bend
            point.normal = unit_or_up(normal + bend * (motion.lead - motion.kicks))
            point.separation = trials.distances[0] - point.radius
            point.on_b = to_world(b, point.center) - point.normal * point.radius
            point.on_a = point.on_b + move * motion.lead
            point.curving = dot(bend, move) / motion.horizon**2
            point.drift = point.curving * motion.kicks * motion.horizon
        elif beyond <= 0 and dot(normal, point.normal) > SAME_SURFACE:
            along = cross(unit_or_up(spin), normal)
            point.turn = dot(along, point.normal - normal) / (dot(along, along) + _FLAT)
