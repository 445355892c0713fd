"""What the kernels know of particles, solids and time."""

from typing import Any, NamedTuple

from ...kernels import Float32, Int32, Mat, Record, Rows, Vec, cross, dot, helper

GONE, STATIC, KINEMATIC, DYNAMIC = range(4)  # a solid's kind
FIELD, BOX, BALL = range(3)  # its form: the last two have quicker ways to collide
SAME_WALL = 0.98  # the cosine above which two normals are those of one wall


class Pace(Record):
    gravity: Vec
    h: float  # the substep
    horizon: float  # how far ahead the contacts between solids must hold
    rate: float  # of a soft contact: the speed of recovery for each unit of overlap
    firmness: float  # and the share of a rigid contact's impulse that it gives
    sag: float  # how far gravity presses a resting thing in
    least_bounce: float  # a slower approach does not bounce
    slackness: float  # 0 while time passes; else how little a compliant constraint counts
    dim: int
    is_bouncy: int


class Trait(Record):
    """What a particle has besides its motion."""

    radius: float
    mass: float
    drag: float
    restitution: Float32
    friction: Float32
    static_friction: Float32
    group: Int32
    layer: Int32
    mask: Int32
    is_fresh: Int32  # its overlaps come from being placed, and must not turn into speed
    red: Float32
    green: Float32
    blue: Float32


class Solid(Record):
    """A collider or a body. Its own space has its origin at `-center` from `position`."""

    velocity: Vec
    spin: Vec
    weight: float  # the inverse of its mass
    inverse_moment: float  # about z, which is all of its inertia in 2D
    travel: float  # the farthest that any of its points can have gone so far
    reach: float  # from `position` to its farthest point
    thickness: float  # the radius of the largest ball in it
    angle: float  # about z, with whole turns
    idle: float  # seconds since it last moved
    drag: float
    inverse_inertia: Mat
    position: Vec  # of the centre of mass
    axes: Mat
    center: Vec
    ahead_position: Vec  # where the constraints expect it after this substep
    ahead_axes: Mat
    ahead_inverse_inertia: Mat
    former_position: Vec  # before this substep
    former_axes: Mat
    principal_axes: Mat  # in its own space
    inverse_moments: Vec
    force: Vec
    torque: Vec
    belt: Vec  # the velocity of its surface, in its own space
    core: Vec  # the centre of that largest ball
    box_center: Vec
    box_half: Vec
    lo: Vec  # a roomy box around where it will be
    hi: Vec
    rest_position: Vec  # where it was when it last moved
    rest_axes: Mat
    angular_drag: float
    restitution: float
    friction: float
    static_friction: float
    rolling: float
    skin_error: float
    skin_finest: float
    probe: int  # tickets for its shape's formulas
    inscribe: int
    lowest: int
    skin_start: Int32
    skin_count: Int32
    group: Int32
    layer: Int32
    mask: Int32
    kind: Int32
    form: Int32
    is_convex: Int32
    is_fresh: Int32
    is_awake: Int32
    is_watched: Int32  # particles are near, or tied to it


class Movers(NamedTuple):
    positions: Rows[Vec]
    velocities: Rows[Vec]
    weights: Rows[float]  # inverse masses: 0 for a pin
    traits: Rows[Trait]
    solids: Rows[Solid]
    paces: Rows[Pace]  # just one
    radii: Rows[float]  # those of the traits, close together for the inner loops


@helper
def may_collide(a: Any, b: Any) -> bool:
    """For traits and solids alike."""
    return (a.group == 0 or a.group != b.group) and a.layer & b.mask != 0 and b.layer & a.mask != 0


@helper
def to_local(solid: Solid, point: Vec) -> Vec:
    return (point - solid.position) @ solid.axes + solid.center


@helper
def formerly_local(solid: Solid, point: Vec) -> Vec:
    return (point - solid.former_position) @ solid.former_axes + solid.center


@helper
def to_world(solid: Solid, point: Vec) -> Vec:
    return solid.position + solid.axes @ (point - solid.center)


@helper
def velocity_at(solid: Solid, arm: Vec) -> Vec:
    return solid.velocity + cross(solid.spin, arm)


@helper
def weight_along(solid: Solid, arm: Vec, direction: Vec) -> float:
    """How fast a point goes along a unit direction after a unit impulse."""
    twist = cross(arm, direction)
    return solid.weight + dot(twist, solid.inverse_inertia @ twist)
