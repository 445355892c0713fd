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
from ..storage.manifolds import (
    CONTACT_FREQUENCY,
    MAX_MANIFOLD_POINTS,
    ManifoldView,
    points_of,
    shorten,
)
from ..storage.records import BodyRow, StateView, StepContext, substeps_at
from ..storage.state import SimulationState
from .convex import collide_convex
from .reduction import MAX_CANDIDATES, ManifoldPoint, Tolerances
from .sdf_pair import collide_sdfs
from .speculative import STILL, Lookahead

# These are shares of a pair's size, the smaller of its two inner radii.
_MIN_SLOP, _MAX_SLOP = 0.004, 0.1
_MARGIN = 0.05  # for what pushes the two together within the horizon
_SLOP_WEIGHTS = 2  # the slop is at least as deep as a body sinks under so many times its weight
_SAME_CONTACT = 0.9  # the least cosine between the normals of a point and of its warm start

# A thread takes about as long to wake as so many pairs do to collide.
_SDF_PAIRS_FOR_THREADS, _CONVEX_PAIRS_FOR_THREADS = 32, 512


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
        step = max(len(pairs) // (4 * thread_count()), least // 4)
        share(
            lambda at: collide(pairs[at : at + step], np.empty_like(self._points), *arguments),
            range(0, len(pairs), step),
        )


@helper
def has_closed_form(a: BodyRow, b: BodyRow) -> bool:
    return a.shape_type != ShapeType.SDF and b.shape_type != ShapeType.SDF


@helper
def _rim_speed(body: BodyRow) -> float:
    """A bound on the speed that rotation gives to its surface."""
    reach = body.max_extent - (body.inner_radius if body.shape_type == ShapeType.SPHERE else 0.0)
    return length(body.angular_velocity) * reach


@kernel
def _find_stale(contacts: ManifoldView, view: StateView, stale: Rows[int]) -> tuple[int, int, bool]:
    """Lists the manifolds whose budgets would run out before the horizon.

    Those in closed form are at the start of `stale`, and the others at its end. This gives both
    counts, and whether one of the others lacks a query or its proxy spheres.
    """
    convex, others, lacks_queries = 0, 0, False
    for index, manifold in enumerate(contacts.manifolds[: contacts.size[0]]):
        a, b = view.bodies[manifold.a], view.bodies[manifold.b]
        speed = length(b.velocity - a.velocity) + _rim_speed(a) + _rim_speed(b)
        travel = (a.travel - manifold.travel_a) + (b.travel - manifold.travel_b)
        is_due = (a.is_due and a.inverse_mass > 0) or (b.is_due and b.inverse_mass > 0)
        if not is_due or travel + speed * min(a.horizon, b.horizon) <= manifold.travel_budget:
            continue
        if has_closed_form(a, b):
            stale[convex], convex = index, convex + 1
        else:
            others += 1
            stale[len(stale) - others] = index
            is_inscribed = b.shape_type == ShapeType.SPHERE or b.inscribe_query != 0
            lacks_queries |= not (a.sphere_cast_query != 0 and b.proxy_count != 0 and is_inscribed)
    return convex, others, lacks_queries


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
        lookahead, tolerances, fall = _measures(a, b, view.context[0])
        seeds = points_of(contacts, index)
        count, clearance = collide_sdfs(a, b, lookahead, tolerances, proxies, seeds, points)
        _replace_points(contacts, index, points[:count], a, b, tolerances.slop, clearance - fall)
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
        lookahead, (size, slop, margin), fall = _measures(a, b, view.context[0])
        swing = (_rim_speed(a) + _rim_speed(b)) * lookahead.horizon
        tolerances = Tolerances(size, slop, margin + min(swing, 2 * min(a.max_extent, b.max_extent)))
        count, clearance = collide_convex(a, b, lookahead, tolerances, points)
        _replace_points(contacts, index, points[:count], a, b, slop, clearance - fall)


@helper
def _measures(a: BodyRow, b: BodyRow, context: StepContext) -> tuple[Lookahead, Tolerances, float]:
    """The last result is a bound on how far gravity moves a body within the horizon."""
    horizon, size = min(a.horizon, b.horizon), min(a.inner_radius, b.inner_radius)
    h, gravity = context.dt / substeps_at(max(a.level, b.level)), length(context.gravity)
    h = context.h if context.has_fixed_substeps else min(h, horizon)
    sink, fall = _SLOP_WEIGHTS * gravity * (h / CONTACT_FREQUENCY) ** 2, gravity * horizon**2
    slop = min(max(_MIN_SLOP * size, sink), _MAX_SLOP * size)
    tolerances = Tolerances(size, slop, _MARGIN * size + 2 * slop + fall)
    return Lookahead(horizon, h, context.dim), tolerances, fall


@helper
def _replace_points(
    contacts: ManifoldView,
    index: int,
    found: Rows[ManifoldPoint],
    a: BodyRow,
    b: BodyRow,
    slop: float,
    clearance: float,
) -> None:
    """Stores the new points. Each old force warm-starts the nearest one with a similar normal."""
    manifold = contacts.manifolds[index]
    manifold.travel_a, manifold.travel_b = a.travel, b.travel
    manifold.travel_budget = STILL * slop if len(found) else max(clearance, slop)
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
    is_first, depth = manifold.count == 0, 0.0
    shorten(contacts, index, len(found))
    for k, new in enumerate(points_of(contacts, index)):
        point = found[k]
        new.normal, new.separation, new.weight = point.normal, point.separation, 1
        new.arm_a, new.arm_b = point.on_a - a.position, point.on_b - b.position
        new.force, new.impulse, depth = forces[k], splat(0), max(depth, -point.separation)
        if is_first:
            new.rolling_torque, manifold.steady_load = splat(0), 0
            manifold.load = np.inf if a.was_placed or b.was_placed else 0.0  # that is no impact
    # While two bodies drift out of each other, new points may lie deeper than the old ones.
    if manifold.allowance or (manifold.is_new and (a.was_placed or b.was_placed)):
        manifold.allowance = depth - pressed if depth - pressed > slop else 0.0
    manifold.is_new = 0
