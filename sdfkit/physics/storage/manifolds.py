"""The contacts between bodies: a manifold of up to four points for each pair that may touch."""

from typing import NamedTuple

from ...kernels import Int32, Record, Rows, Vec, allocate, helper, resized

MAX_MANIFOLD_POINTS = 4

# A contact is a damped spring. This is ω h: its angular frequency, times the substep. In a large
# structure, warm starts sum up the bias, which drives a slow sway, and the spring's softness damps
# that. With two passes in a substep the damping wins while (ω h)² is below 2. This is half of that.
CONTACT_FREQUENCY = 1.0


class Manifold(Record):
    """Manifold i owns the points from `MAX_MANIFOLD_POINTS * i` on."""

    offset: Vec  # from a's centre of mass to b's, when it was made
    a: Int32
    b: Int32
    count: Int32
    is_new: Int32
    rim_travel: float  # the sum of the two bodies', then
    carried_travel: float  # and when its points were last turned with them
    travel_budget: float  # the further travel for which it holds; below 0 if it is out of date
    is_flat: Int32  # its points do not roll: they are sharp corners, or span a patch
    turn_a: Vec  # if so, the `turn` of each body for which its arms and normals hold
    turn_b: Vec
    first_turn_a: Vec  # and that when it was made
    first_turn_b: Vec
    axis: Vec  # that last separated two primitives most, or 0
    allowance: float  # an overlap that came from placement, and gives no speed
    load: float  # the most acceleration that any of its points had to stop, in the last substep
    curving: float  # the most of its points
    span: float  # the width of its patch, where that ends at edges of an SDF a
    steady_load: float  # the lesser of its last two loads, so that impacts do not count


class ContactPoint(Record):
    normal: Vec  # from a to b
    arm_a: Vec  # from the centre of mass
    arm_b: Vec
    force: Vec  # on b, in the last substep
    impulse: Vec  # on b, over the last round
    separation: float  # negative while they overlap
    drift: float  # in a hollow, the gap grows by a further drift t - curving t² / 2
    curving: float
    weight: float  # 1, or 0 if it is unused or hidden
    radius: float  # with `center`, the sphere in b that made it, if that came from an SDF
    center: Vec
    rolling_torque: Vec  # of the whole manifold, in its first point


class ManifoldView(NamedTuple):
    manifolds: Rows[Manifold]  # with room to spare
    points: Rows[ContactPoint]
    size: Rows[int]  # one row: how many are in use


def empty_manifolds() -> ManifoldView:
    return ManifoldView(allocate(Manifold, 0), allocate(ContactPoint, 0), allocate(int, 1))


def with_room(view: ManifoldView, count: int) -> ManifoldView:
    points = resized(view.points, MAX_MANIFOLD_POINTS * count)  # type: ignore[arg-type]
    return ManifoldView(resized(view.manifolds, count), points, view.size)  # type: ignore[arg-type]


@helper
def points_of(view: ManifoldView, index: int) -> Rows[ContactPoint]:
    first = MAX_MANIFOLD_POINTS * index
    return view.points[first : first + view.manifolds[index].count]


@helper
def shorten(view: ManifoldView, index: int, count: int) -> None:
    """Sets how many points a manifold has, and switches off those that it no longer has."""
    for point in points_of(view, index)[count:]:
        point.weight = 0
    view.manifolds[index].count = count


@helper
def remove_manifold(view: ManifoldView, index: int) -> None:
    """The last one takes its place."""
    view.size[0] = last = view.size[0] - 1
    shorten(view, index, 0)
    if last != index:
        for k, point in enumerate(points_of(view, last)):
            view.points[MAX_MANIFOLD_POINTS * index + k] = point
        view.manifolds[index] = view.manifolds[last]
        shorten(view, last, 0)
