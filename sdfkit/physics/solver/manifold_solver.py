"""Passes over the contacts between bodies, by `contact_law.py`, a whole manifold at a time.

Rolling resistance is one more impulse for each manifold: a torque against the relative spin, of at
most `rolling_arm` times the sum of its normal impulses.
"""

from ...kernels import WideVec, cross, dot, helper, least_lane, subroutine, where
from ..storage.manifolds import CONTACT_FREQUENCY
from .contact_law import ContactPass, limited, soft_target, softness, with_friction
from .manifold_packs import (
    GoalPack,
    ManifoldPack,
    PackVelocities,
    PointPack,
    Workspace,
    points_in,
    turned_a,
    turned_b,
)

MAX_DEPTH = 0.5  # in inner radii: a deeper overlap pushes no harder

_BIAS, _MASS_SCALE = softness(CONTACT_FREQUENCY)


@helper
def relative_at(point: PointPack, linear: WideVec, of_a: WideVec, of_b: WideVec) -> WideVec:
    """b's velocity or displacement at the point, less a's. `of_a` and `of_b` are angular."""
    return linear + cross(of_b, point.arm_b) - cross(of_a, point.arm_a)


@helper
def apply_impulses(
    work: Workspace, pack: ManifoldPack, total: WideVec, on_a: WideVec, on_b: WideVec
) -> None:
    """`total` acts on b, and its opposite on a. The other two are its moments about each."""
    a, b = work.motions[pack.a], work.motions[pack.b]
    a.velocity -= total * pack.inverse_mass_a
    a.angular_velocity -= turned_a(pack, on_a)
    b.velocity += total * pack.inverse_mass_b
    b.angular_velocity += turned_b(pack, on_b)


@subroutine
def warm_start(work: Workspace, count: int) -> None:
    """Applies the impulses of the last substep again."""
    for pack in work.packs[:count]:
        total = on_a = on_b = pack.slip * 0.0
        if pack.has_rolling_resistance:
            on_a = on_b = pack.rolling_impulse
        for point in points_in(work, pack):
            total += point.impulse
            on_a += cross(point.arm_a, point.impulse)
            on_b += cross(point.arm_b, point.impulse)
        apply_impulses(work, pack, total, on_a, on_b)


@helper
def measure(work: Workspace, pack: ManifoldPack) -> None:
    """Changes the gaps by the motion so far, in place of collision detection."""
    a, b = work.motions[pack.a], work.motions[pack.b]
    shift, turn_a, turn_b = b.shift - a.shift, a.turn, b.turn
    for point in points_in(work, pack):
        point.gap = point.start_gap + dot(relative_at(point, shift, turn_a, turn_b), point.normal)
    # As b moves across a turning a, the surface under it has another velocity. Without this, b
    # would creep off a turntable.
    pack.slip = pack.start_slip + cross(shift, a.angular_velocity)


@subroutine
def follow_hollows(work: Workspace, count: int, h: float, has_moved: bool) -> None:
    """Before a substep, updates the rates at which the gaps open. After its move, the gaps."""
    for pack in work.packs[:count]:
        for k in range(
            pack.first_point, pack.first_point + pack.point_count * (pack.is_curved != 0)
        ):
            point, goal = work.points[k], work.goals[k]
            if has_moved:
                point.start_gap += goal.drift * h
            else:
                goal.drift -= goal.curving * h


@subroutine
def solve_pass(
    work: Workspace,
    count: int,
    contact_pass: int,
    h: float,
    measures: bool,
    totals: bool,
    is_backward: bool,
    rigid_scale: float,
) -> float:
    """Gives the square of the largest change that it made to a relative velocity.

    With `measures` it first updates the gaps, and with `totals` adds the impulses to their totals.
    `rigid_scale` is the scale for `ContactPass.RIGID`.
    """
    inverse_h, worst, index = 1 / h, work.packs[0].size * 0.0, 0
    while index < count:
        first = work.packs[work.packs[index].mirror if is_backward else index]
        run = work.packs[first.run_start : first.run_end]
        index += len(run)
        for slot, pack in enumerate(run):
            if measures:
                measure(work, pack)
            a, b, own = work.motions[pack.a], work.motions[pack.b], work.velocities[slot]
            own.velocity_a, own.spin_a = a.velocity, a.angular_velocity
            own.velocity_b, own.spin_b = b.velocity, b.angular_velocity
            own.changes = pack.size * 0.0
        for k in range(run[0].point_count):  # the first has the most
            for slot, pack in enumerate(run):
                if k < pack.point_count:
                    point, goal = (
                        work.points[pack.first_point + k],
                        work.goals[pack.first_point + k],
                    )
                    if totals:
                        point.total += point.impulse
                    own = work.velocities[slot]
                    _solve_point(pack, point, goal, own, contact_pass, inverse_h, rigid_scale)
        for slot, pack in enumerate(run):
            a, b, own = work.motions[pack.a], work.motions[pack.b], work.velocities[slot]
            if pack.has_rolling_resistance and contact_pass != ContactPass.RIGID:
                _resist_rolling(work, pack, own)
            a.velocity, a.angular_velocity = own.velocity_a, own.spin_a
            b.velocity, b.angular_velocity = own.velocity_b, own.spin_b
            inverse_mass = pack.inverse_mass_a + pack.inverse_mass_b
            worst = max(own.changes * inverse_mass * inverse_mass, worst)
    return -least_lane(-worst)


@helper
def _solve_point(
    pack: ManifoldPack,
    point: PointPack,
    goal: GoalPack,
    own: PackVelocities,
    contact_pass: int,
    inverse_h: float,
    rigid_scale: float,
) -> None:
    normal, old = point.normal, point.impulse
    velocity = relative_at(point, own.velocity_b - own.velocity_a, own.spin_a, own.spin_b)
    old_normal, speed = dot(old, normal), dot(velocity, normal)
    sliding = velocity + pack.slip - normal * (speed + dot(pack.slip, normal))
    if pack.is_curved:
        speed += goal.drift
    if contact_pass == ContactPass.RIGID:
        wanted = old_normal + point.normal_mass * (goal.speed - speed)
        new_normal = max(wanted, goal.least) * rigid_scale
    else:
        push = min(-point.gap, pack.size * MAX_DEPTH) * (_BIAS * inverse_h)
        target, scale = soft_target(contact_pass, point.gap, push, inverse_h, _MASS_SCALE)
        if contact_pass == ContactPass.RELAXING and pack.has_restitution:
            # One with no impulse yet keeps its approach speed, to bounce with.
            target = where(old_normal > 0, target, where(pack.restitution > 0, speed, target))
        new_normal = max(old_normal + point.normal_mass * (target - speed), 0.0) * scale
    sliding += point.coupling * (new_normal - old_normal)
    sticking = old - normal * old_normal - sliding * point.tangent_mass
    point.impulse = with_friction(normal, new_normal, sticking, pack.friction, pack.static_friction)
    change = point.impulse - old
    own.velocity_a -= change * pack.inverse_mass_a
    own.velocity_b += change * pack.inverse_mass_b
    own.spin_a -= turned_a(pack, cross(point.arm_a, change))
    own.spin_b += turned_b(pack, cross(point.arm_b, change))
    own.changes += dot(change, change)


@helper
def _resist_rolling(work: Workspace, pack: ManifoldPack, own: PackVelocities) -> None:
    old, pressure = pack.rolling_impulse, pack.size * 0.0
    for point in points_in(work, pack):
        pressure += dot(point.impulse, point.normal)
    stopping = (own.spin_a - own.spin_b) * (1 / (pack.inverse_moment_a + pack.inverse_moment_b))
    pack.rolling_impulse = limited(old + stopping, pack.rolling_arm * pressure)
    own.spin_a -= turned_a(pack, pack.rolling_impulse - old)
    own.spin_b += turned_b(pack, pack.rolling_impulse - old)
