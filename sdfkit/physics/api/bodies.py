"""The methods of a world that add colliders and rigid bodies, and read them all at once."""

import numpy as np
from numpy.typing import ArrayLike

from ...kernels import padded
from ...lang.aliases import FloatArray
from ...math.rotations import quat_from_matrix
from ...shape import Shape
from ...support.read_only import ReadOnlyList, read_only
from ..geometry.mass import UNIFORM
from ..storage.bodies import MAX_BODIES, BodyDefinition, Placement
from ..storage.records import BodyType
from .base import WorldBase
from .body import Body
from .definitions import define, read_distribution, read_mass
from .validation import Validator


class BodyMethods(WorldBase):
    __slots__ = ()

    def add_collider(
        self,
        shape: Shape,
        *,
        position: ArrayLike = 0,
        rotation: ArrayLike | None = None,
        friction: float = 0.5,
        static_friction: float | None = None,
        restitution: float = 0,
        surface_velocity: ArrayLike = 0,
        group: int = 0,
        layer: int = 1,
        mask: int = -1,
        visible: bool = True,
    ) -> Body:
        """Adds a body that nothing can push. It may be infinite, and follow Params and `sk.time`.

        The options are those of `add_body`. Without `visible`, pictures leave it out.
        """
        check = self._validator("add_collider")
        fields = check.surface((), friction, static_friction, restitution, group, layer, mask)
        fields["density"] = 1.0
        definition = define(check, self._simulation, shape, BodyType.STATIC, fields, UNIFORM)
        placement = check.placement(position, rotation)
        return self._add(check, definition, placement, surface_velocity, bool(visible))[0]

    def add_body(
        self,
        shape: Shape,
        *,
        position: ArrayLike = 0,
        rotation: ArrayLike | None = None,
        velocity: ArrayLike = 0,
        angular_velocity: ArrayLike = 0,
        density: float = 1,
        mass: float | None = None,
        center_of_mass: ArrayLike | None = None,
        inertia: ArrayLike | None = None,
        kinematic: bool = False,
        drag: float = 0,
        angular_drag: float = 0,
        friction: float = 0.5,
        static_friction: float | None = None,
        restitution: float = 0,
        rolling_resistance: float = 0,
        surface_velocity: ArrayLike = 0,
        group: int = 0,
        layer: int = 1,
        mask: int = -1,
    ) -> Body:
        """Adds a rigid body of any bounded shape.

        position, rotation: where the shape's origin and axes go. The rotation is an angle in 2D,
            and a quaternion (x, y, z, w) in 3D.
        velocity, angular_velocity: of its centre of mass, and in radians a second.
        density: its mass for each unit of volume, or of area in 2D.
        mass, center_of_mass, inertia: replace those of the shape, and are in the shape's space.
            In 3D the inertia is a matrix or its diagonal.
        kinematic: it keeps its velocity, whatever pushes it.
        drag, angular_drag: the rates at which its velocities decay, as exp(-drag t).
        friction, static_friction: Coulomb's coefficients. Left out, the second equals the first.
        restitution: the share of its speed that it keeps in a bounce, from 0 to 1.
        rolling_resistance: the share of its load that brakes it as it rolls.
        surface_velocity: makes it a conveyor. It is in the shape's axes.
        group, layer, mask: two things collide if each one's mask has a bit of the other's layer,
            unless they have the same group and that is not 0.
        """
        check = self._validator("add_body")
        fields = check.surface((), friction, static_friction, restitution, group, layer, mask)
        fields |= _motion(
            check, (), velocity, angular_velocity, drag, angular_drag, rolling_resistance
        )
        fields |= read_mass(check, (), density, mass)
        definition = self._define(check, shape, fields, kinematic, center_of_mass, inertia)
        placement = check.placement(position, rotation)
        return self._add(check, definition, placement, surface_velocity)[0]

    def add_bodies(
        self,
        shape: Shape,
        positions: ArrayLike,
        *,
        rotations: ArrayLike | None = None,
        velocities: ArrayLike = 0,
        angular_velocities: ArrayLike = 0,
        density: ArrayLike = 1,
        mass: ArrayLike | None = None,
        center_of_mass: ArrayLike | None = None,
        inertia: ArrayLike | None = None,
        kinematic: bool = False,
        drag: ArrayLike = 0,
        angular_drag: ArrayLike = 0,
        friction: ArrayLike = 0.5,
        static_friction: ArrayLike | None = None,
        restitution: ArrayLike = 0,
        rolling_resistance: ArrayLike = 0,
        surface_velocity: ArrayLike = 0,
        group: int = 0,
        layer: int = 1,
        mask: int = -1,
    ) -> list[Body]:
        """Adds a rigid body of this shape at each position, with the options of `add_body`.

        Rotations, velocities, density, mass, drag and the material may be given for each body.
        """
        check = self._validator("add_bodies")
        points = check.points("positions", positions)
        rows = (len(points),)
        fields = check.surface(rows, friction, static_friction, restitution, group, layer, mask)
        fields |= _motion(
            check, rows, velocities, angular_velocities, drag, angular_drag, rolling_resistance
        )
        fields |= read_mass(check, rows, density, mass)
        definition = self._define(check, shape, fields, kinematic, center_of_mass, inertia)
        placement = check.placement(points, rotations, *rows)
        return self._add(check, definition, placement, surface_velocity) if len(points) else []

    def _define(
        self,
        check: Validator,
        shape: Shape,
        fields: dict[str, ArrayLike],
        kinematic: bool,
        center_of_mass: ArrayLike | None,
        inertia: ArrayLike | None,
    ) -> BodyDefinition:
        type = BodyType.KINEMATIC if kinematic else BodyType.DYNAMIC
        distribution = read_distribution(check, center_of_mass, inertia)
        return define(check, self._simulation, shape, type, fields, distribution)

    def _add(
        self,
        check: Validator,
        definition: BodyDefinition,
        placement: Placement,
        surface_velocity: ArrayLike,
        is_visible: bool = True,
    ) -> list[Body]:
        bodies, is_conveyor = self._simulation.bodies, not _is_zero(surface_velocity)
        belt = check.vector("surface_velocity", surface_velocity) if is_conveyor else None
        if len(bodies.table) + placement.pose.translation.size // 3 > MAX_BODIES + 1:
            raise check.fail(f"a world has at most {MAX_BODIES:,} bodies, counting removed ones")
        ids = self._simulation.add_bodies(definition, placement, is_visible)
        if not _is_zero(definition.fields["restitution"]):
            bodies.has_restitution = True
        if belt is not None and belt.any():
            for id in ids:
                bodies.set_surface_velocity(id, belt)
        return [Body(self, id) for id in ids]

    def _follow_params(self) -> None:
        """Gives dynamic bodies the mass and the form that their Params now call for."""
        simulation = self._simulation
        for id in simulation.bodies.reshaped_dynamic(simulation.settings(simulation.time)):
            body = Body(self, id)
            body.shape = body.shape

    @property
    def bodies(self) -> list[Body]:
        """The bodies and the colliders, in the order in which they were added."""
        return ReadOnlyList([Body(self, id) for id in self._simulation.bodies.info])

    @property
    def body_count(self) -> int:
        """The number of bodies and colliders."""
        return len(self._simulation.bodies.info)

    @property
    def body_positions(self) -> FloatArray:
        """The `position` of each of `bodies`, as a read-only copy."""
        bodies = self._simulation.bodies
        return read_only(np.ascontiguousarray(bodies.poses(bodies.ids).translation[:, : self.dim]))

    @property
    def body_rotations(self) -> FloatArray:
        """The `rotation` of each of `bodies`, as a read-only copy."""
        bodies = self._simulation.bodies
        if self.dim == 2:
            return read_only(bodies.table["angle"][bodies.ids])
        return read_only(quat_from_matrix(bodies.poses(bodies.ids).rotation))


def _is_zero(given: object) -> bool:
    """Whether it is a plain 0, as most options are, which needs neither checking nor storing."""
    return isinstance(given, int | float) and not given


def _motion(
    check: Validator,
    rows: tuple[int, ...],
    velocity: ArrayLike,
    spin: ArrayLike,
    *rates: ArrayLike,
) -> dict[str, ArrayLike]:
    fields: dict[str, ArrayLike] = {}
    ending = "ies" if rows else "y"
    if not _is_zero(velocity):
        fields["velocity"] = padded(check.vector(f"velocit{ending}", velocity, *rows))
    if not _is_zero(spin):
        fields["angular_velocity"] = padded(check.angular(f"angular_velocit{ending}", spin, *rows))
    for name, rate in zip(("drag", "angular_drag", "rolling_resistance"), rates, strict=True):
        if not _is_zero(rate):
            fields[name] = check.numbers(name, rate, rows, minimum=0)
    return fields
