"""The records that kernels read: of particles, of bodies, and of the step."""

from enum import IntEnum
from typing import NamedTuple

from ...kernels import Float32, Int32, Mat, Record, Rows, Vec, cross, dot, helper, mat, transpose
from ..geometry.collision_geometry import ShapeType

GROUND = 0  # the row of a static body with no shape, which stands for the world in joints

# The substeps that an island can get. Each level about doubles the stiffness of its contacts.
_SUBSTEPS = (4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256)
LEVELS = len(_SUBSTEPS)


class BodyType(IntEnum):
    REMOVED = 0
    STATIC = 1
    KINEMATIC = 2
    DYNAMIC = 3


class SolveMode(IntEnum):
    """How constraints are solved. Outside DYNAMICS, no time passes and forces have no limits."""

    DYNAMICS = 0
    SEEK_GOALS = 1  # inverse kinematics: springs, position motors and grabs are nearly rigid
    RIGID_ONLY = 2  # springs, motors and grabs do not pull


class StepContext(Record):
    gravity: Vec
    dt: float
    h: float  # the length of a tick, which is also the substep of particles
    bias_rate: float  # of a particle's contact: its push-out speed for each unit of penetration
    mass_scale: float  # of that contact: the share of a rigid contact's impulse that it gives
    ticks: int  # in a step
    mode: int  # a SolveMode
    dim: int
    iterations: int  # the least for each substep
    has_fixed_substeps: int  # whether the user has set them, so that each lasts for one tick
    has_sleep: int
    has_restitution: int
    has_conveyors: int


class ParticleProperties(Record):
    radius: float
    mass: float  # also while it is pinned
    drag: float
    restitution: Float32
    friction: Float32
    static_friction: Float32
    group: Int32
    layer: Int32
    mask: Int32
    was_placed: Int32  # it was added or teleported, so its new overlaps must not turn into speed
    red: Float32
    green: Float32
    blue: Float32


class BodyRow(Record):
    """A collider or a rigid body. "Local" means the space of its `CollisionGeometry`.

    The fields that every step reads come first, so that they share cache lines.
    """

    position: Vec  # of the centre of mass
    velocity: Vec
    inverse_mass: float  # 0 unless it is dynamic
    rim_travel: float  # a bound on how far turning has moved its surface, since it was added
    rim_speed: float  # and on the speed of that, as this round began
    horizon: float  # the time for which its contacts must hold
    type: Int32  # a BodyType
    shape_type: Int32  # a ShapeType
    is_awake: Int32
    is_due: Int32  # it has yet to reach the end of this step
    ticks: Int32  # in its horizon
    was_placed: Int32  # it was added or teleported, so its new overlaps must not turn into speed
    inner_radius: float  # of the largest sphere inside. Unless it is dynamic, an upper bound
    angular_velocity: Vec
    inverse_moment: float  # the largest of `inverse_moments`
    max_extent: float  # a bound on the distance from `position` to any of its points
    restitution: float
    travel: float  # a bound on the path length of any of its points, since it was added
    acceleration: float  # that joints or constraints gave it in the last round; infinite if unknown
    turn: Vec  # the sum of all its small turns
    rotation: Mat
    local_center: Vec  # the centre of mass
    bounds_center: Vec  # of its local bounding box
    bounds_half: Vec
    corner_radius: float  # a primitive is a box or a cylinder, its core, grown by this
    level: Int32  # of its island's substeps; see `solver/effort.py`
    slot: Int32  # of its `BodyMotion`, while it is being solved
    is_isotropic: Int32  # whether `inverse_moment` stands for its whole inverse inertia
    is_in_flight: Int32  # nothing touched it in its last substep; see `solver/motion.py`
    is_convex: Int32
    is_near_particles: Int32  # its fat AABB meets a particle's, so it must not sleep
    friction: float
    static_friction: float
    rolling_resistance: float
    drag: float
    angular_drag: float
    angle: float  # about z, counting whole turns
    sleep_time: float  # seconds for which it has been at rest
    recovery_rate: float  # from overlaps, as a share of the most; see `solver/overlaps.py`
    squared_overlap: float  # of its island, in the last round
    force: Vec
    torque: Vec
    inverse_inertia: Mat  # in the world's axes
    start_position: Vec  # before the last step
    start_rotation: Mat
    previous_position: Vec  # before its last move
    previous_rotation: Mat
    inner_center: Vec  # of the largest sphere inside, local
    surface_velocity: Vec  # of a conveyor, local
    rest_position: Vec  # its pose and its `travel` when `sleep_time` was 0
    rest_rotation: Mat
    rest_travel: float
    move_time: float  # how long its last move took
    group: Int32
    layer: Int32
    mask: Int32
    predicted_position: Vec  # at the end of this substep, as the constraints have corrected it
    predicted_rotation: Mat
    predicted_inverse_inertia: Mat
    principal_axes: Mat  # of its inertia, local
    inverse_moments: Vec  # about those axes
    gyration: Vec  # its moments about those axes, over its mass; from the least up
    mass: float  # also while it is kinematic
    density: float  # 0 if the mass was given
    geometry_axes: Mat  # the pose of its geometry, in the space of the shape as it was given
    geometry_origin: Vec
    proxy_error: float  # see `ProxySpheres`
    proxy_min_radius: float
    sphere_cast_query: int  # handles for `call_formula`; 0 until they are first needed
    inscribe_query: int
    deepest_point_query: int
    proxy_start: Int32  # its range in `Bodies.proxy_spheres`
    proxy_count: Int32


class StateView(NamedTuple):
    """A world's arrays, as one argument for kernels. The first five have a row per particle."""

    positions: Rows[Vec]
    velocities: Rows[Vec]
    inverse_masses: Rows[float]  # 0 for a pinned particle
    radii: Rows[float]  # a dense copy of those in `properties`, for inner loops
    properties: Rows[ParticleProperties]
    bodies: Rows[BodyRow]
    context: Rows[StepContext]  # one row


@helper
def substeps_at(level: int) -> int:
    return _SUBSTEPS[level]


@helper
def substeps_within(ticks: int, whole: int, context: StepContext) -> int:
    """The substeps in so many ticks, for what takes `whole` in a step."""
    return -(-whole * ticks // context.ticks)


@helper
def even_share(ticks: int, most: int) -> int:
    """The length of the first of as few and as even rounds as there can be."""
    return -(-ticks // -(-ticks // most))


@helper
def may_collide(a: BodyRow | ParticleProperties, b: BodyRow | ParticleProperties) -> bool:
    """The collision filter."""
    return (a.group == 0 or a.group != b.group) and a.layer & b.mask != 0 and b.layer & a.mask != 0


@helper
def is_simulated(body: BodyRow) -> bool:
    """Whether it is dynamic and awake."""
    return body.is_awake != 0 and body.inverse_mass > 0


@helper
def rim_of(body: BodyRow) -> float:
    """How far a turn by one radian can move its surface."""
    return body.max_extent - (body.corner_radius if body.shape_type == ShapeType.SPHERE else 0.0)


@helper
def to_local(body: BodyRow, point: Vec) -> Vec:
    return (point - body.position) @ body.rotation + body.local_center


@helper
def to_previous_local(body: BodyRow, point: Vec) -> Vec:
    """`to_local`, for the body's pose before the last substep."""
    return (point - body.previous_position) @ body.previous_rotation + body.local_center


@helper
def to_world(body: BodyRow, point: Vec) -> Vec:
    return body.position + body.rotation @ (point - body.local_center)


@helper
def velocity_at(body: BodyRow, arm: Vec) -> Vec:
    """The velocity of the point at `arm` from the centre of mass."""
    return body.velocity + cross(body.angular_velocity, arm)


@helper
def inverse_effective_mass(body: BodyRow, arm: Vec, direction: Vec) -> float:
    """The speed that a unit impulse gives the point at `arm`, along the impulse's direction."""
    moment = cross(arm, direction)
    return body.inverse_mass + dot(moment, body.inverse_inertia @ moment)


@helper
def inverse_inertia_at(body: BodyRow, rotation: Mat) -> Mat:
    """The inverse inertia in the world's axes that the body has at this rotation."""
    axes, inverse = rotation @ body.principal_axes, body.inverse_moments
    return mat(axes[0] * inverse[0], axes[1] * inverse[1], axes[2] * inverse[2]) @ transpose(axes)
