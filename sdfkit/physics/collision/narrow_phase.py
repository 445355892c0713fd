"""The narrow phase: a manifold of up to four contacts for each pair from the broad phase.

A manifold is kept until its two bodies have used up its travel budget, so bodies at rest and
bodies far apart cost next to nothing.
"""

import numpy as np

from ...kernels import (
    Array,
    Rows,
    Vec,
    allocate,
    cross,
    dot,
    helper,
    kernel,
    length,
    splat,
    stack_vecs,
)
from ...lang.inputs import Settings
from ...support.threads import share, thread_count
from ..geometry.collision_geometry import ShapeType
from ..geometry.proxy_spheres import Sphere
from ..geometry.sdf_queries import INSCRIBE, SPHERE_CAST
from ..storage.contacts import SAME_SURFACE, tangential
from ..storage.manifolds import (
    CONTACT_FREQUENCY,
    MAX_MANIFOLD_POINTS,
    Manifold,
    ManifoldView,
    points_of,
    shorten,
)
from ..storage.records import BodyRow, StateView, StepContext, rim_of, substeps_at, substeps_within
from ..storage.state import SimulationState
from .convex import collide_convex
from .reduction import MAX_CANDIDATES, ManifoldPoint, Tolerances
from .sdf_pair import collide_sdfs
from .speculative import STILL, PairLookahead, lead_of

# These are shares of a pair's size, the smaller of its two inner radii.
_MIN_SLOP, _MAX_SLOP = 0.004, 0.1
_MARGIN = 0.05  # for what pushes the two together within the horizon
_SLOP_WEIGHTS = 2  # the slop is at least as deep as a body sinks under so many times its weight
_PATCH = 0.125  # extents. A round side rises by more than the slop within that
_SAME_CONTACT = 0.9  # the least cosine between the normals of a point and of its warm start

# A thread takes about as long to wake as so many pairs do to collide.
_SDF_PAIRS_FOR_THREADS, _CONVEX_PAIRS_FOR_THREADS = 32, 1024


class NarrowPhase:
    def __init__(self) -> None:
        self._stale = np.zeros(0, np.int64)
        self._points = allocate(ManifoldPoint, MAX_CANDIDATES + 1)

    def update(self, state: SimulationState, view: StateView, settings: Settings) -> None:
        """Finds anew the contacts of the pairs that have used up their travel budgets."""
        contacts, bodies = state.contacts, state.bodies
        if len(self._stale) < len(contacts.manifolds):
            self._stale = np.empty(len(contacts.manifolds), np.int64)
        stale = self._stale
        convex, others, lacks_queries = _find_stale(contacts, view, stale)
        if convex:
            self._run(_collide_convex, stale[:convex], _CONVEX_PAIRS_FOR_THREADS, contacts, view)
        if others:
            stale = stale[-others:]
            if lacks_queries:
                a, b = (np.unique(np.asarray(contacts.manifolds)[end][stale]) for end in "ab")
                bodies.bind_query(SPHERE_CAST, a, settings)
                bodies.bind_proxy_spheres(b, settings)
                is_sphere = bodies.table["shape_type"][b] == ShapeType.SPHERE
                bodies.bind_query(INSCRIBE, b[~is_sphere], settings)
            proxies = bodies.queries.proxy_spheres
            self._run(_collide_by_sdf, stale, _SDF_PAIRS_FOR_THREADS, contacts, view, proxies)

    def _run(self, collide: kernel, pairs: Array, least: int, *arguments: object) -> None:
        if len(pairs) < least or thread_count() == 1:
            collide(pairs, self._points, *arguments)
            return
        step = -(-len(pairs) // (2 * thread_count()))
        share(
            lambda at: collide(pairs[at : at + step], np.empty_like(self._points), *arguments),
            range(0, len(pairs), step),
        )


@helper
def has_closed_form(a: BodyRow, b: BodyRow) -> bool:
    return a.shape_type != ShapeType.SDF and b.shape_type != ShapeType.SDF


@kernel
def _find_stale(contacts: ManifoldView, view: StateView, stale: Rows[int]) -> tuple[int, int, bool]:
    """Lists the manifolds whose budgets would run out before the horizon.

    Those in closed form are at the start of `stale`, and the others at its end. This gives both
    counts, and whether one of the others lacks a query or its proxy spheres.
    """
    convex, others, lacks_queries = 0, 0, False
    for index, manifold in enumerate(contacts.manifolds[: contacts.size[0]]):
        a, b = view.bodies[manifold.a], view.bodies[manifold.b]
        is_due = (a.is_due & (a.inverse_mass > 0)) | (b.is_due & (b.inverse_mass > 0))
        if not is_due:
            continue
        offset, horizon = b.position - a.position - manifold.offset, min(a.horizon, b.horizon)
        later = offset + (b.velocity - a.velocity) * horizon
        turned = a.rim_travel + b.rim_travel - manifold.rim_travel
        is_patch, ahead = (
            manifold.is_flat * manifold.count > 0,
            (a.rim_speed + b.rim_speed) * horizon,
        )
        if is_patch and 2 * turned > manifold.travel_budget:
            # Shaking adds up to a long path, and new points would only shake them more.
            turned = length(a.turn - manifold.first_turn_a) * rim_of(a)
            turned += length(b.turn - manifold.first_turn_b) * rim_of(b)
        left = manifold.travel_budget - turned - ahead
        if (left >= 0) & (max(dot(offset, offset), dot(later, later)) <= left * left):
            lag = a.rim_travel + b.rim_travel - manifold.carried_travel + ahead
            if is_patch and lag > STILL * manifold.travel_budget:
                _carry(contacts, index, a, b, lead_of(_lookahead(a, b, view.context[0])))
            continue
        if has_closed_form(a, b):
            stale[convex], convex = index, convex + 1
        else:
            others += 1
            stale[len(stale) - others] = index
            is_inscribed = b.shape_type == ShapeType.SPHERE or b.inscribe_query != 0
            lacks_queries |= not (a.sphere_cast_query != 0 and b.proxy_count != 0 and is_inscribed)
    return convex, others, lacks_queries


@helper
def _carry(contacts: ManifoldView, index: int, a: BodyRow, b: BodyRow, lead: float) -> None:
    """Turns the points with their bodies, which is far quicker than finding them anew."""
    manifold = contacts.manifolds[index]
    of_a, of_b = _advance_turns(manifold, a, b, lead)
    for point in points_of(contacts, index):
        point.arm_a, point.arm_b = (
            point.arm_a + cross(of_a, point.arm_a),
            point.arm_b + cross(of_b, point.arm_b),
        )
        point.normal += cross(of_a, point.normal)
        point.normal *= 1.5 - dot(point.normal, point.normal) / 2  # to length 1, as it nearly has


@helper
def _advance_turns(manifold: Manifold, a: BodyRow, b: BodyRow, lead: float) -> tuple[Vec, Vec]:
    """Gives by how much."""
    of_a, of_b = manifold.turn_a, manifold.turn_b
    manifold.carried_travel = a.rim_travel + b.rim_travel
    manifold.turn_a, manifold.turn_b = (
        a.turn + a.angular_velocity * lead,
        b.turn + b.angular_velocity * lead,
    )
    return manifold.turn_a - of_a, manifold.turn_b - of_b


@kernel
def _collide_by_sdf(
    chosen: Rows[int],
    points: Rows[ManifoldPoint],
    contacts: ManifoldView,
    view: StateView,
    proxies: Rows[Sphere],
) -> None:
    for index in chosen:
        manifold = contacts.manifolds[index]
        a, b = view.bodies[manifold.a], view.bodies[manifold.b]
        lookahead, tolerances = _measures(a, b, view.context[0])
        seeds = points_of(contacts, index)
        count, clearance = collide_sdfs(
            a, b, manifold, lookahead, tolerances, proxies, seeds, points
        )
        _replace_points(contacts, index, points[:count], a, b, lookahead, tolerances, clearance)
        for k, seed in enumerate(points_of(contacts, index)):
            seed.center, seed.radius = points[k].center, points[k].radius


@kernel
def _collide_convex(
    chosen: Rows[int], points: Rows[ManifoldPoint], contacts: ManifoldView, view: StateView
) -> None:
    """A kernel of its own, since each takes seconds to compile, and most worlds need only one."""
    for index in chosen:
        manifold = contacts.manifolds[index]
        a, b = view.bodies[manifold.a], view.bodies[manifold.b]
        lookahead, (size, slop, margin, fall, surprise) = _measures(a, b, view.context[0])
        swing = (a.rim_speed + b.rim_speed) * lookahead.horizon
        tolerances = Tolerances(
            size, slop, margin + min(swing, 2 * min(a.max_extent, b.max_extent)), fall, surprise
        )
        count, clearance = collide_convex(a, b, manifold, lookahead, tolerances, points)
        _replace_points(contacts, index, points[:count], a, b, lookahead, tolerances, clearance)


@helper
def _lookahead(a: BodyRow, b: BodyRow, context: StepContext) -> PairLookahead:
    horizon, ticks = min(a.horizon, b.horizon), max(min(a.ticks, b.ticks), 1)
    whole = context.ticks if context.has_fixed_substeps else substeps_at(max(a.level, b.level))
    return PairLookahead(horizon, horizon / substeps_within(ticks, whole, context), context.dim)


@helper
def _measures(a: BodyRow, b: BodyRow, context: StepContext) -> tuple[PairLookahead, Tolerances]:
    lookahead, size = _lookahead(a, b, context), min(a.inner_radius, b.inner_radius)
    horizon, h, gravity = lookahead.horizon, lookahead.h, length(context.gravity)
    sink, fall = _SLOP_WEIGHTS * gravity * (h / CONTACT_FREQUENCY) ** 2, gravity * horizon**2
    surprise = 0.0
    if a.inverse_mass and b.inverse_mass:  # of two that move together, the first may be stopped
        surprise = min(length(a.velocity), length(b.velocity)) * horizon
    slop = min(max(_MIN_SLOP * size, sink), _MAX_SLOP * size)
    return lookahead, Tolerances(
        size, slop, _MARGIN * size + 2 * slop + fall + surprise, fall, surprise
    )


@helper
def _are_sharp(a: BodyRow, b: BodyRow) -> bool:
    is_box = has_closed_form(a, b) and max(a.shape_type, b.shape_type) == ShapeType.BOX
    return is_box and not a.corner_radius + b.corner_radius


@helper
def _span_a_patch(
    points: Rows[ManifoldPoint], a: BodyRow, b: BodyRow, slop: float, dim: int
) -> bool:
    """Whether those that touch lie on one plane, and so far apart that nothing can roll."""
    least, first, line = _PATCH * min(a.max_extent, b.max_extent), -1, splat(0)
    for k, point in enumerate(points):
        if point.separation < slop and first < 0:
            first = k
        elif point.separation < slop and dot(point.normal, points[first].normal) > SAME_SURFACE:
            offset = point.on_b - points[first].on_b
            if length(tangential(offset, line)) > least:
                if dim == 2 or dot(line, line):
                    return True
                line = offset / length(offset)
    return False


@helper
def _replace_points(
    contacts: ManifoldView,
    index: int,
    found: Rows[ManifoldPoint],
    a: BodyRow,
    b: BodyRow,
    lookahead: PairLookahead,
    tolerances: Tolerances,
    clearance: float,
) -> None:
    """Stores the new points. Each old force warm-starts the nearest one with a similar normal."""
    manifold = contacts.manifolds[index]
    manifold.offset, manifold.rim_travel = b.position - a.position, a.rim_travel + b.rim_travel
    slop = tolerances.slop
    manifold.travel_budget = max(clearance - tolerances.fall - tolerances.surprise, slop)
    if len(found):
        manifold.is_flat = _are_sharp(a, b) or _span_a_patch(found, a, b, slop, lookahead.dim)
        _advance_turns(manifold, a, b, lead_of(lookahead))
        manifold.first_turn_a, manifold.first_turn_b = a.turn, b.turn
        manifold.travel_budget = slop if manifold.is_flat else STILL * slop
    forces: Rows[Vec] = stack_vecs(MAX_MANIFOLD_POINTS)
    for k in range(len(found)):
        forces[k] = splat(0)
    pressed = 0.0  # how deep its load has pressed it in
    for old in points_of(contacts, index):
        nearest, least, pressed = -1, np.inf, max(pressed, -old.separation - manifold.allowance)
        for k, point in enumerate(found):
            offset = point.on_b - b.position - old.arm_b
            if dot(offset, offset) < least and dot(point.normal, old.normal) > _SAME_CONTACT:
                nearest, least = k, dot(offset, offset)
        if nearest >= 0:
            forces[nearest] += old.force
    is_first, depth, manifold.curving = manifold.count == 0, 0.0, 0
    shorten(contacts, index, len(found))
    for k, new in enumerate(points_of(contacts, index)):
        point = found[k]
        new.normal, new.separation, new.weight = point.normal, point.separation, 1
        new.drift, new.curving = point.drift, point.curving
        manifold.curving = max(manifold.curving, point.curving)
        new.arm_a, new.arm_b = point.on_a - a.position, point.on_b - b.position
        new.force, new.impulse, depth = forces[k], splat(0), max(depth, -point.separation)
        if is_first:
            new.rolling_torque, manifold.steady_load = splat(0), 0
            manifold.load = np.inf if a.was_placed or b.was_placed else 0.0  # that is no impact
    if len(found) and manifold.is_flat:  # other points would bear the load at another depth
        manifold.travel_budget += min(pressed, _MAX_SLOP * tolerances.size)
    # While two bodies drift out of each other, new points may lie deeper than the old ones.
    if manifold.allowance or (manifold.is_new and (a.was_placed or b.was_placed)):
        least = slop if manifold.is_new else 0.0
        manifold.allowance = depth - pressed if depth - pressed > least else 0.0
        if manifold.is_new and manifold.allowance:
            a.sleep_time = b.sleep_time = 0
    manifold.is_new = 0
