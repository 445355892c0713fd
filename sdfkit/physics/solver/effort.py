"""How many substeps and passes an island needs, from its own sizes and loads.

Each rule gives a least value for 1 / h², where h is the length of a substep.

Contacts are springs, whose angular frequency ω is `CONTACT_FREQUENCY` / h. One that has to stop the
acceleration a sinks by a / ω². Its *strain* is that depth over the smaller body's thickness. A
column of height H and radius of gyration r buckles under its own weight once the strain at its foot
passes 7.84 (r / H)² (Greenhill, 1881), so a slender structure may have less strain than a pile.
"""

from ...kernels import Int32, Mat, Record, Vec, dot, helper, splat, vec
from ..storage.manifolds import CONTACT_FREQUENCY
from ..storage.records import LEVELS, BodyRow, substeps_at

_MAX_STRAIN = 0.02  # which the eye does not notice
# The most strain, times the variance of height over that of width. Greenhill's limit is 0.65, and
# near it a column would lean far more than it was built to.
_BUCKLING = 0.2
_MAX_FALL = 1 / 200  # of a body's inner radius: g h², which is about the error of an impact
_MAX_JOINTED_FALL = 1 / 1000  # of its extent. A swing's energy wavers by half the root of this
_MAX_TURN = 0.1  # radians in a substep, for a body with a joint. Its energy errs by the square
# A tension T at the arm r swings a body of inertia I at sqrt(T r / I). This is the most that the
# square of that may be, times h². Beyond 1, `joint.py` has to damp it.
_MAX_SWING = 0.25
# Of all that drives an island. More force than this is only pressed between colliders, or is the
# tension of something taut, and would grow with every further substep.
_MAX_LEVERAGE = 8.0
_HYSTERESIS = 1.25  # times the need, which a lower level must offer. A change makes things settle

# The most passes. An island gets all of them while its contrast of masses, squared, is above its
# manifolds cubed. So small islands converge, and so do those in which something heavy lies on
# something light. In large and even ones, the warm start carries the work over from each substep.
_PASSES = 1024
_PATIENCE = 7  # passes, which may end if they gain too little, as when a body is crushed


class Load(Record):
    """What is known of an island's needs."""

    force: float  # of all that drives it: weight, applied forces, motors and motion
    placed_weight: float  # of its bodies that have just been placed
    lightest: float  # as inverse masses
    heaviest: float
    need: float  # 1 / h²
    level: Int32  # the highest that one of its bodies had before
    manifolds: Int32


class Structure(Record):
    """Bodies that bear on each other. Its sums are over their masses, in the axes of `uprights`."""

    first_moment: Vec
    second_moment: Vec
    product: float  # of the two horizontal coordinates
    mass: float
    strain: float  # times ω²


@helper
def clear(load: Load, structure: Structure) -> None:
    load.force = load.placed_weight = load.lightest = load.need = 0
    load.heaviest, load.level, load.manifolds = 1e300, 0, 0
    structure.first_moment = structure.second_moment = splat(0)
    structure.product = structure.mass = structure.strain = 0


@helper
def add_body(load: Load, body: BodyRow, gravity: float) -> None:
    mass = 1 / body.inverse_mass
    square = dot(body.velocity, body.velocity) / body.max_extent
    square += dot(body.angular_velocity, body.angular_velocity) * body.max_extent
    applied = dot(body.force, body.force) + dot(body.torque, body.torque) / body.max_extent**2
    load.force += mass * (gravity + square) + applied**0.5
    load.placed_weight += mass * gravity * body.was_placed
    load.lightest = max(load.lightest, body.inverse_mass)
    load.heaviest, load.level = min(load.heaviest, body.inverse_mass), max(load.level, body.level)


@helper
def add_to_structure(structure: Structure, body: BodyRow, origin: Vec, uprights: Mat) -> None:
    """`uprights` has two horizontal axes, and then the vertical."""
    mass, at = 1 / body.inverse_mass, (body.position - origin) @ uprights
    own = abs(uprights[0] @ body.rotation), abs(uprights[1] @ body.rotation)
    widths = dot(own[0], body.bounds_half), dot(own[1], body.bounds_half)
    structure.mass += mass
    structure.first_moment += at * mass
    structure.second_moment += (at * at + vec(widths[0] ** 2, widths[1] ** 2, 0) / 3) * mass
    structure.product += at[0] * at[1] * mass


@helper
def add_contact(
    load: Load, structure: Structure, a: BodyRow, b: BodyRow, steady_load: float, gravity: float
) -> None:
    size, inverse_mass = min(a.inner_radius, b.inner_radius), a.inverse_mass + b.inverse_mass
    if a.was_placed or b.was_placed:  # no load is known yet, so it may be all
        steady_load = max(steady_load, load.placed_weight * inverse_mass)
    inverse_size = 1 / size
    strain = min(steady_load, _MAX_LEVERAGE * load.force * inverse_mass) * inverse_size / 2
    structure.strain = max(structure.strain, strain)
    need = strain * (1 / (_MAX_STRAIN * CONTACT_FREQUENCY**2))
    load.need = max(load.need, need, gravity * inverse_size * (1 / _MAX_FALL))
    load.manifolds += 1


@helper
def add_joint_end(load: Load, body: BodyRow, tension: float, swing: float, gravity: float) -> None:
    """`swing` is r / I."""
    need = min(tension, _MAX_LEVERAGE * load.force) * swing / _MAX_SWING
    turning = dot(body.angular_velocity, body.angular_velocity) / _MAX_TURN**2
    load.need = max(load.need, need, turning, gravity / (_MAX_JOINTED_FALL * body.max_extent))


@helper
def add_structure(load: Load, structure: Structure, dim: int) -> None:
    mean = structure.first_moment / structure.mass
    variance = structure.second_moment / structure.mass - mean * mean
    narrowest = variance[0]
    if dim == 3:  # the smaller eigenvalue of the horizontal covariance
        covariance = structure.product / structure.mass - mean[0] * mean[1]
        spread = ((variance[0] - variance[1]) ** 2 / 4 + covariance**2) ** 0.5
        narrowest = (variance[0] + variance[1]) / 2 - spread
    if narrowest > 0:
        slenderness = variance[2] / narrowest
        load.need = max(
            load.need, structure.strain * slenderness / _BUCKLING / CONTACT_FREQUENCY**2
        )


@helper
def level_for(load: Load, dt: float) -> int:
    square, level = load.need * dt**2, load.level
    if level and square * _HYSTERESIS**2 < substeps_at(level - 1) ** 2:
        return level - 1
    while level + 1 < LEVELS and square > substeps_at(level) ** 2:
        level += 1
    return level


@helper
def passes_for(load: Load) -> int:
    """The most passes that it may take over its contacts, in each half of a substep."""
    contrast, count = load.lightest / load.heaviest, max(load.manifolds, 1)
    return 1 + int(_PASSES * min(contrast**2 / count**3, 1.0)) * (load.manifolds > 0)


@helper
def patience_for(load: Load) -> int:
    """Conjugate gradients gain little in their first passes, about the root of the contrast."""
    return _PATIENCE + int(min((load.lightest / load.heaviest) ** 0.5, _PASSES))
