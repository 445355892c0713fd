"""The records that kernels read: of particles, of bodies, and of the step."""

from enum import IntEnum
from typing import NamedTuple

from ...kernels import Float32, Int32, Mat, Record, Rows, Vec, cross, dot, helper, mat, transpose

GROUND = 0  # the row of a static body with no shape, which stands for the world in joints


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
    h: float  # the length of a substep
    horizon: float  # the time for which the contacts between bodies must stay valid
    bias_rate: float  # of a soft contact: its push-out speed for each unit of penetration
    mass_scale: float  # of a soft contact: the share of a rigid contact's impulse that it gives
    rest_penetration: float  # how far a thing sinks into a soft contact under its own weight
    restitution_threshold: float  # a slower approach does not bounce
    mode: int  # a SolveMode
    dim: int
    has_restitution: int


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

    The fields that the contact solver needs come first, so that they share cache lines.
    """

    velocity: Vec
    angular_velocity: Vec
    inverse_mass: float  # 0 unless it is dynamic
    inverse_moment_z: float  # the scalar inverse inertia that a 2D world uses
    travel: float  # a bound on the path length of any of its points, since it was added
    max_extent: float  # a bound on the distance from `position` to any of its points
    inner_radius: float  # of the largest sphere inside. Unless it is dynamic, an upper bound
    angle: float  # about z, counting whole turns
    sleep_time: float  # seconds for which it has been at rest
    drag: float
    inverse_inertia: Mat  # in the world's axes
    position: Vec  # of the centre of mass
    rotation: Mat
    local_center: Vec  # the centre of mass
    predicted_position: Vec  # at the end of this substep, as the constraints have corrected it
    predicted_rotation: Mat
    predicted_inverse_inertia: Mat
    previous_position: Vec  # before the last substep
    previous_rotation: Mat
    principal_axes: Mat  # of its inertia, local
    inverse_moments: Vec  # about those axes
    force: Vec
    torque: Vec
    surface_velocity: Vec  # of a conveyor, local
    inner_center: Vec  # of the largest sphere inside, local
    bounds_center: Vec  # of its local bounding box
    bounds_half: Vec
    fat_lo: Vec  # its AABB in the broad phase, with room to move
    fat_hi: Vec
    rest_position: Vec  # its pose when `sleep_time` was 0
    rest_rotation: Mat
    angular_drag: float
    restitution: float
    friction: float
    static_friction: float
    rolling_resistance: float
    proxy_error: float  # see `ProxySpheres`
    proxy_min_radius: float
    sphere_cast_query: int  # handles for `call_formula`; 0 until they are first needed
    inscribe_query: int
    deepest_point_query: int
    proxy_start: Int32  # its range in `Bodies.proxy_spheres`
    proxy_count: Int32
    group: Int32
    layer: Int32
    mask: Int32
    type: Int32  # a BodyType
    shape_type: Int32  # a ShapeType
    is_convex: Int32
    was_placed: Int32  # it was added or teleported, so its new overlaps must not turn into speed
    is_awake: Int32
    is_near_particles: Int32  # its fat AABB meets a particle's, so it must not sleep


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
def may_collide(a: BodyRow | ParticleProperties, b: BodyRow | ParticleProperties) -> bool:
    """The collision filter."""
    return (a.group == 0 or a.group != b.group) and a.layer & b.mask != 0 and b.layer & a.mask != 0


@helper
def is_simulated(body: BodyRow) -> bool:
    """Whether it is dynamic and awake."""
    return body.is_awake != 0 and body.inverse_mass > 0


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
