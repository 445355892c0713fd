"""`ContactLog`: the impulses of a step, so that an impact that is over by its end is not lost."""

import numpy as np

from ...kernels import (
    WIDTH,
    Array,
    Int32,
    Record,
    Rows,
    UInt32,
    Vec,
    allocate,
    dot,
    helper,
    kernel,
    length,
    resized,
    splat,
    vec,
)
from .contacts import SAME_SURFACE, ContactBatch, ContactPool
from .manifolds import MAX_MANIFOLD_POINTS, ManifoldView, points_of
from .records import BodyRow, StateView, is_simulated


class LoggedContact(Record):
    point: Vec
    normal: Vec
    impulse: Vec
    depth: float
    a: Int32
    b: Int32  # or -1
    particle: Int32  # or -1
    source: Int32  # tells apart the points of one pair


class ContactLog:
    """Particles are logged in each substep. Bodies are only if a step takes several rounds."""

    def __init__(self) -> None:
        self._rows, self.count = allocate(LoggedContact, 0), 0
        self._latest = np.zeros(0, np.int64)  # the row of each of the particles' contacts

    def _reserve(self, extra: int) -> None:
        if self.count + extra > len(self._rows):
            self._rows = resized(self._rows, (self.count + extra) * 3 // 2)

    def add_particles(self, pool: ContactPool, view: StateView) -> None:
        self._reserve(pool.pack_count * WIDTH)
        if len(self._latest) < len(pool.contacts):
            self._latest = resized(self._latest, len(pool.contacts))
        self.count = _log_particles(
            pool.batch, pool.lanes, view, self._latest, self._rows, self.count
        )

    def add_bodies(self, contacts: ManifoldView, solved: Array, bodies: Array) -> None:
        """Takes the impulses out of these manifolds."""
        self._reserve(MAX_MANIFOLD_POINTS * len(solved))
        self.count = _log_bodies(contacts, solved, bodies, self._rows, self.count)

    def read(self, contacts: ManifoldView, bodies: Array, dt: float) -> Array:
        """The logged rows, and those of the manifolds. A contact may have several."""
        rows = resized(self._rows, self.count + MAX_MANIFOLD_POINTS * contacts.size[0])
        return rows[
            : _add_manifolds(contacts, bodies, dt, rows, self.count)
            if contacts.size[0]
            else self.count
        ]


@helper
def _log_manifold(
    contacts: ManifoldView,
    index: int,
    bodies: Rows[BodyRow],
    asleep_for: float,
    rows: Rows[LoggedContact],
    count: int,
) -> int:
    manifold = contacts.manifolds[index]
    for k, point in enumerate(points_of(contacts, index)):
        impulse = point.force * asleep_for if asleep_for else point.impulse
        if dot(impulse, point.normal) > 0:
            row, count = rows[count], count + 1
            row.a, row.b, row.particle, row.source = manifold.a, manifold.b, -1, k
            row.point, row.normal = bodies[manifold.a].position + point.arm_a, point.normal
            row.impulse, row.depth = impulse, max(-point.separation, 0.0)
    return count


@kernel
def _log_bodies(
    contacts: ManifoldView,
    solved: Rows[int],
    bodies: Rows[BodyRow],
    rows: Rows[LoggedContact],
    count: int,
) -> int:
    for index in solved:
        count = _log_manifold(contacts, index, bodies, 0.0, rows, count)
        for point in points_of(contacts, index):
            point.impulse = splat(0)
    return count


@kernel
def _add_manifolds(
    contacts: ManifoldView, bodies: Rows[BodyRow], dt: float, rows: Rows[LoggedContact], count: int
) -> int:
    for index, manifold in enumerate(contacts.manifolds[: contacts.size[0]]):
        is_awake = is_simulated(bodies[manifold.a]) or is_simulated(bodies[manifold.b])
        count = _log_manifold(contacts, index, bodies, 0.0 if is_awake else dt, rows, count)
    return count


@kernel
def _log_particles(
    batch: ContactBatch,
    lanes: Rows[UInt32],
    view: StateView,
    latest: Rows[int],
    rows: Rows[LoggedContact],
    count: int,
) -> int:
    for k, pack in enumerate(batch.packs):
        impulses, normals, arms = pack.impulse, pack.normal, batch.anchors[k].arm_a
        for lane in range(WIDTH):
            source = lanes[k * WIDTH + lane]
            impulse = vec(impulses[0][lane], impulses[1][lane], impulses[2][lane])
            if not length(impulse) or (lane and source == lanes[k * WIDTH + lane - 1]):
                continue
            a, b, row = pack.a[lane], pack.b[lane], rows[min(latest[source], count)]
            normal = vec(normals[0][lane], normals[1][lane], normals[2][lane])
            is_same = row.source == source and row.a == a and row.particle == b
            if not (latest[source] < count and is_same and dot(row.normal, normal) > SAME_SURFACE):
                row, latest[source], count = rows[count], count, count + 1
                row.a, row.b, row.particle, row.source, row.impulse = a, -1, b, source, splat(0)
            row.point = view.bodies[a].position + vec(arms[0][lane], arms[1][lane], arms[2][lane])
            row.impulse, row.normal = row.impulse + impulse, normal
            row.depth = max(-pack.separation[lane], 0.0)
    return count
