"""The narrow phase of particles, sticks and faces against bodies: cached contact planes.

An element is a particle, a stick or a face. Near it, the body's surface is replaced by tangent
planes: one, or several in a corner. Each plane is a contact, and is cheap to measure in every
substep. When the element has used up its travel budget, its last move is checked for tunnelling,
and a sphere cast ahead finds new planes.
"""

from typing import NamedTuple

import numpy as np

from ...kernels import (
    Int32,
    Record,
    Rows,
    Vec,
    call_formula,
    dot,
    helper,
    kernel,
    length,
    mat,
    stack_floats,
    stack_ints,
    stack_vecs,
    vec,
)
from ..storage.contacts import SAME_SURFACE, ContactList, init_contact, prepare_contact
from ..storage.records import (
    BodyRow,
    BodyType,
    StateView,
    to_local,
    to_previous_local,
    to_world,
    velocity_at,
)
from .sphere_cast import (
    CORNER_PROBE,
    FLOATS_PER_CAST,
    VECS_PER_CAST,
    SphereCasts,
    run_casts,
    set_cast,
    sphere_casts,
)

# These three are multiples of a candidate's `size`.
_SLOP = 0.02  # an overlap that does not matter
_MIN_STEP = 0.5  # of a sphere cast along a surface
_MIN_BUDGET = 0.1  # the least travel between two queries of the SDF
_MAX_PENETRATION = 0.5  # into a collider, as a share of the element's radius
_SLIPPERY = 0.05  # below this friction, planes are renewed in every substep on a curved surface

_CHUNK = 64  # candidates in one call of an SDF query
_CAST_VECS, _CAST_FLOATS = _CHUNK * VECS_PER_CAST, _CHUNK * FLOATS_PER_CAST
PLANES_PER_CHUNK = 4 * _CHUNK  # the most that one chunk can add


class Candidate(Record):
    """An element and a body that may touch."""

    barycentric: Vec  # of the element's point that is deepest in the body
    travel_budget: float  # how far it may move relative to the body before its planes are stale
    radius: float  # the least of its corners' radii
    size: float  # the length that its tolerances scale with: the radius, unless that is tiny
    key: int  # pair_key(body, element)
    body: Int32
    first: Int32  # the element's particles; `second` and `third` are -1 for a lone one
    second: Int32
    third: Int32
    first_plane: Int32  # the head of the linked list of its planes, or -1


class ContactPlane(Record):
    """The element's centre stays where dot(normal, x) >= offset, in the body's local space."""

    normal: Vec
    offset: float
    next: Int32  # in a candidate's list or in the free list; -1 at the end


class FreeList(Record):
    head: int
    end: int  # no plane from here on has ever been used


class PlaneCache(NamedTuple):
    candidates: Rows[Candidate]
    planes: Rows[ContactPlane]
    rows: ContactList  # plane i has contact i
    free_list: Rows[FreeList]  # one row


@helper
def _allocate_plane(cache: PlaneCache) -> int:
    free = cache.free_list[0]
    index = free.head
    if index >= 0:
        free.head = cache.planes[index].next
    else:
        index, free.end = free.end, free.end + 1
    return index


@helper
def _free_plane(cache: PlaneCache, index: int) -> int:
    """Gives the next plane of the list that it was in."""
    plane, free = cache.planes[index], cache.free_list[0]
    following, plane.next, free.head = plane.next, free.head, index
    return following


@helper
def free_planes(cache: PlaneCache, candidate: Candidate) -> None:
    while candidate.first_plane >= 0:
        candidate.first_plane = _free_plane(cache, candidate.first_plane)


@helper
def _interpolate(candidate: Candidate, values: Rows[Vec]) -> Vec:
    """The particles' position or velocity at the candidate's point."""
    if candidate.second < 0:
        return values[candidate.first]
    corners = mat(values[candidate.first], values[candidate.second], values[candidate.third])
    return corners @ candidate.barycentric


@helper
def _inverse_mass(candidate: Candidate, inverse_masses: Rows[float]) -> float:
    """The inverse effective mass of the candidate's point."""
    first = inverse_masses[candidate.first]
    if candidate.second < 0:
        return first
    own = vec(first, inverse_masses[candidate.second], inverse_masses[candidate.third])
    # It is clamped from below, or a contact beside a pin would move the far corners without bound.
    weights = candidate.barycentric
    return max(dot(weights * weights, own), 0.1 * max(own[0], own[1], own[2]))


@helper
def _displace(candidate: Candidate, view: StateView, by: Vec) -> None:
    """Moves the candidate's point, and leaves the velocities as they are."""
    total = _inverse_mass(candidate, view.inverse_masses)
    if total > 0:
        for k, corner in enumerate((candidate.first, candidate.second, candidate.third)):
            if corner >= 0:
                share = view.inverse_masses[corner] * candidate.barycentric[k] / total
                view.positions[corner] += by * share


@helper
def _set_cast(
    casts: SphereCasts, k: int, candidate: Candidate, start: Vec, move: Vec, radius: float
) -> None:
    set_cast(casts, k, start, move, radius, _SLOP * candidate.size, _MIN_STEP * candidate.size)


@kernel
def refresh_planes(
    cache: PlaneCache, stale: Rows[int], view: StateView, previous: Rows[Vec], has_moved: bool
) -> int:
    """Finds new planes for the `stale` candidates, in chunks of one body each.

    Gives how many candidates it did, which is fewer than all if `cache.planes` is full.
    """
    chunk, done, candidates = stack_ints(_CHUNK), 0, cache.candidates
    while done < len(stale) and cache.free_list[0].end + PLANES_PER_CHUNK <= len(cache.planes):
        id, count = candidates[stale[done]].body, 0
        while done < len(stale) and count < _CHUNK and candidates[stale[done]].body == id:
            chunk[count], count, done = stale[done], count + 1, done + 1
        body = view.bodies[id]
        count = _find_deepest_points(cache, chunk[:count], body, previous)
        if has_moved:
            _clamp_to_time_of_impact(candidates, chunk[:count], body, view, previous)
        _find_planes(cache, chunk[:count], body, view)
    return done


@helper
def _find_deepest_points(
    cache: PlaneCache, chunk: Rows[int], body: BodyRow, previous: Rows[Vec]
) -> int:
    """Sets `barycentric` for sticks and faces. Gives the new length of the chunk.

    An element that is about as deep at a corner leaves the chunk: that particle's contact will do.
    """
    a, b, c = stack_vecs(_CHUNK), stack_vecs(_CHUNK), stack_vecs(_CHUNK)
    barycentric, count = stack_vecs(_CHUNK), 0
    at_deepest, at_corners = stack_floats(_CHUNK), stack_floats(_CHUNK)
    for index in chunk:
        candidate = cache.candidates[index]
        if candidate.second >= 0:
            a[count] = to_previous_local(body, previous[candidate.first])
            b[count] = to_previous_local(body, previous[candidate.second])
            c[count], count = to_previous_local(body, previous[candidate.third]), count + 1
    call_formula(body.deepest_point_query, count, (a, b, c, barycentric, at_deepest, at_corners))
    kept = k = 0
    for index in chunk:
        candidate = cache.candidates[index]
        if candidate.second >= 0:
            candidate.barycentric, size = barycentric[k], candidate.size
            distance, gain, k = at_deepest[k], at_corners[k] - at_deepest[k], k + 1
            if gain < 2 * _SLOP * size and -candidate.travel_budget < size:
                candidate.travel_budget = max(distance - candidate.radius, _MIN_STEP * size)
                free_planes(cache, candidate)
                continue
        chunk[kept], kept = index, kept + 1
    return kept


@helper
def _clamp_to_time_of_impact(
    candidates: Rows[Candidate],
    chunk: Rows[int],
    body: BodyRow,
    view: StateView,
    previous: Rows[Vec],
) -> None:
    """Moves an element that went into the body back to its point of impact. Its velocity stays."""
    casts = sphere_casts(stack_vecs(_CAST_VECS), stack_floats(_CAST_FLOATS))
    owners, count = stack_ints(_CHUNK), 0
    for index in chunk:
        candidate = candidates[index]
        start = to_previous_local(body, _interpolate(candidate, previous))
        move = to_local(body, _interpolate(candidate, view.positions)) - start
        _set_cast(casts, count, candidate, start, move, candidate.radius)
        owners[count] = index
        count += length(move) > _MIN_STEP * candidate.radius + _MIN_BUDGET * candidate.size
    run_casts(body, casts, count)
    for k in range(count):
        if casts.hit_fractions[k] < 1:
            candidate = candidates[owners[k]]
            stop = to_world(body, casts.starts[k] + casts.moves[k] * casts.hit_fractions[k])
            _displace(candidate, view, stop - _interpolate(candidate, view.positions))


class _PlaneCriteria(NamedTuple):
    """What decides whether a plane becomes one of a candidate's contacts."""

    center: Vec  # of the element, in the body's local space
    margin: float  # planes that are farther away are left out
    max_initial: float  # the most overlap that counts as initial penetration


@helper
def _find_planes(cache: PlaneCache, chunk: Rows[int], body: BodyRow, view: StateView) -> None:
    casts = sphere_casts(stack_vecs(_CAST_VECS), stack_floats(_CAST_FLOATS))
    for k, index in enumerate(chunk):
        candidate = cache.candidates[index]
        point, size = _interpolate(candidate, view.positions), candidate.size
        velocity = _interpolate(candidate, view.velocities) - velocity_at(
            body, point - body.position
        )
        move = velocity @ body.rotation * view.context[0].h
        # The cast reaches past where the next cast will start, so it sees a seam before crossing.
        stretch = 1 + 3 * _MIN_BUDGET * size / (length(move) + 1e-6 * size)
        _set_cast(casts, k, candidate, to_local(body, point), move * stretch, candidate.radius)
    run_casts(body, casts, len(chunk))
    for k, index in enumerate(chunk):
        candidate, move, separation = (
            cache.candidates[index],
            casts.moves[k],
            casts.start_separations[k],
        )
        particle, size = view.properties[candidate.first], candidate.size
        margin = 3 * _MIN_BUDGET * size + length(move)
        candidate.travel_budget = max(separation - length(move) - margin, _MIN_BUDGET * size)
        cosine = dot(casts.end_normals[k], casts.grazing_normals[k])
        slides = separation < _SLOP * size and cosine > SAME_SURFACE
        # Without friction, a curved surface would feel faceted, so renew its plane every substep.
        if slides and cosine < 1 - 1e-12 and body.friction * particle.friction < _SLIPPERY**2:
            candidate.travel_budget = 0
        old, candidate.first_plane = candidate.first_plane, -1
        max_initial = np.inf if old < 0 and (body.was_placed or particle.was_placed) else 0.0
        plane = old
        while plane >= 0:
            max_initial = max(max_initial, cache.rows.contacts[plane].initial_penetration)
            plane = cache.planes[plane].next
        criteria = _PlaneCriteria(casts.starts[k], margin, max_initial)
        if casts.hit_fractions[k] <= 1 and not slides:
            normal, offset = casts.end_normals[k], casts.end_offsets[k]
            old = _add_plane(cache, candidate, old, normal, offset, criteria, view)
        normal, offset = casts.grazing_normals[k], casts.grazing_offsets[k]
        old = _add_plane(cache, candidate, old, normal, offset, criteria, view)
        _renew_other_planes(cache, candidate, old, move, criteria, view)


@helper
def _renew_other_planes(
    cache: PlaneCache,
    candidate: Candidate,
    old: int,
    move: Vec,
    criteria: _PlaneCriteria,
    view: StateView,
) -> None:
    """In a corner, one cast sees one wall. This looks again for up to two of the `old` planes."""
    casts = sphere_casts(stack_vecs(VECS_PER_CAST), stack_floats(FLOATS_PER_CAST))
    for _ in range(2):
        if old < 0 or candidate.radius == 0:
            break
        radius = CORNER_PROBE * candidate.radius
        start = criteria.center - cache.planes[old].normal * (candidate.radius - radius)
        _set_cast(casts, 0, candidate, start, move, radius)
        run_casts(view.bodies[candidate.body], casts, 1)
        cache.planes[old].normal = normal = casts.grazing_normals[0]
        rest = _add_plane(cache, candidate, old, normal, casts.grazing_offsets[0], criteria, view)
        old = _free_plane(cache, old) if rest == old else rest
    while old >= 0:
        old = _free_plane(cache, old)


@helper
def _add_plane(
    cache: PlaneCache,
    candidate: Candidate,
    old: int,
    normal: Vec,
    offset: float,
    criteria: _PlaneCriteria,
    view: StateView,
) -> int:
    """Gives the candidate this tangent plane, unless it is far away or nearly parallel to another.

    A nearly parallel plane in the list `old` is reused, with its impulse. Gives that list's head.
    """
    planes = cache.planes
    separation = dot(normal, criteria.center) - offset - candidate.radius
    index = candidate.first_plane
    while index >= 0 and dot(planes[index].normal, normal) < SAME_SURFACE:
        index = planes[index].next
    if index >= 0 or not separation <= criteria.margin:
        return old
    index, before = old, -1
    while index >= 0 and dot(planes[index].normal, normal) < SAME_SURFACE:
        index, before = planes[index].next, index
    if index < 0:
        index = _allocate_plane(cache)
        contact = cache.rows.contacts[index]
        contact.a, contact.b = candidate.body, candidate.first
        init_contact(contact, view.bodies[contact.a], view.properties[contact.b])
    elif before < 0:
        old = planes[index].next
    else:
        planes[before].next = planes[index].next
    plane, anchors = planes[index], cache.rows.anchors[index]
    plane.normal, plane.offset = normal, offset + candidate.radius
    plane.next, candidate.first_plane = candidate.first_plane, index
    anchors.barycentric = candidate.barycentric
    anchors.second = candidate.second if candidate.second >= 0 else candidate.first
    anchors.third = candidate.third if candidate.second >= 0 else candidate.first
    cache.rows.contacts[index].initial_penetration = min(
        max(-separation, 0.0), criteria.max_initial
    )
    return old


@kernel
def measure_contacts(cache: PlaneCache, view: StateView) -> int:
    """Updates each plane's contact from the positions, and lists it. Gives how many there are."""
    rows, count = cache.rows, 0
    for candidate in cache.candidates:
        index = candidate.first_plane
        while index >= 0:
            plane, contact, anchors = cache.planes[index], rows.contacts[index], rows.anchors[index]
            body, point = view.bodies[contact.a], _interpolate(candidate, view.positions)
            contact.normal = normal = body.rotation @ plane.normal
            contact.separation = (
                dot(normal, point - body.position)
                + dot(plane.normal, body.local_center)
                - plane.offset
            )
            # However heavy the load on it, it is not pressed through a thin wall.
            penetration = -contact.separation - contact.initial_penetration
            excess = penetration - _MAX_PENETRATION * candidate.radius
            if excess > 0 and body.type != BodyType.DYNAMIC:
                _displace(candidate, view, normal * excess)
                contact.separation += excess
            anchors.arm_a = point - normal * candidate.radius - body.position
            inverse_mass = _inverse_mass(candidate, view.inverse_masses)
            prepare_contact(contact, anchors, body, inverse_mass)
            rows.indices[count], count, index = index, count + 1, plane.next
    return count
