"""The methods of a world that add colliders and rigid bodies."""

import numpy as np
from numpy.typing import ArrayLike

from ...kernels import padded
from ...lang.inputs import Settings
from ...shape import Shape
from ..geometry.body_shape import BodyShape
from ..geometry.mass import MassProperties, volume_properties
from ..storage.bodies import MAX_BODIES, BodyDefinition
from ..storage.records import BodyType
from .base import WorldBase
from .body import Body
from .validation import Validator


class BodyMethods(WorldBase):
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
        own = BodyShape.of(check.shape(shape), may_animate=True)
        placement = check.placement(position, rotation)
        definition = BodyDefinition(own, BodyType.STATIC, placement, None, fields, visible)
        return self._add_body(check, definition, surface_velocity)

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
        own = BodyShape.of(check.shape(shape), may_animate=bool(kinematic))
        fields = check.surface((), friction, static_friction, restitution, group, layer, mask)
        fields |= {
            "velocity": padded(check.vector("velocity", velocity)),
            "angular_velocity": padded(check.angular("angular_velocity", angular_velocity)),
            "drag": check.real("drag", drag, minimum=0),
            "angular_drag": check.real("angular_drag", angular_drag, minimum=0),
            "rolling_resistance": check.real("rolling_resistance", rolling_resistance, minimum=0),
        }
        body_type, properties = BodyType.KINEMATIC, None
        if not kinematic:
            body_type, settings = BodyType.DYNAMIC, self._simulation.settings(self._simulation.time)
            properties = _mass_properties(
                check, own, settings, density, mass, center_of_mass, inertia
            )
        placement = check.placement(position, rotation)
        definition = BodyDefinition(own, body_type, placement, properties, fields, True)
        return self._add_body(check, definition, surface_velocity)

    def _add_body(
        self, check: Validator, definition: BodyDefinition, surface_velocity: ArrayLike
    ) -> Body:
        simulation, belt = self._simulation, check.vector("surface_velocity", surface_velocity)
        if len(simulation.bodies.table) > MAX_BODIES:
            raise check.fail(f"a world has at most {MAX_BODIES:,} bodies, counting removed ones")
        id = simulation.add_body(definition)
        if belt.any():
            simulation.bodies.set_surface_velocity(id, belt)
        return Body(self, id)

    @property
    def bodies(self) -> list[Body]:
        """The bodies and the colliders, in the order in which they were added."""
        return [Body(self, id) for id in self._simulation.bodies.info]

    @property
    def body_count(self) -> int:
        """The number of bodies and colliders."""
        return len(self._simulation.bodies.info)


def _mass_properties(
    check: Validator,
    shape: BodyShape,
    settings: Settings,
    density: float,
    mass: float | None,
    center: ArrayLike | None,
    inertia: ArrayLike | None,
) -> MassProperties:
    """The shape's mass, centre and inertia, each replaced by the user's value if there is one."""
    field, dim = shape.shape.field, check.dim
    box = field.bounds(field.own(settings))
    if not (box.is_empty or box.is_finite):
        raise check.fail("the shape is unbounded. Intersect it with a box, or use add_collider")
    volume = shape.geometry.cached(volume_properties, settings)
    if not volume.volume * volume.inner_radius > 0:
        raise check.fail("the shape is empty: it has no volume, and so no mass")
    density = check.real("density", density, positive=True)
    mass = volume.volume * density if mass is None else check.real("mass", mass, positive=True)
    rotation, origin = shape.geometry_pose(settings).inverse()  # from the shape's space
    rotation, local_center = rotation[:dim, :dim], volume.centroid
    if center is not None:
        local_center = rotation @ check.vector("center_of_mass", center) + origin[:dim]
    if inertia is None:
        return MassProperties(mass, local_center, volume.inertia(mass))
    if dim == 2:
        return MassProperties(mass, local_center, check.reals("inertia", inertia, positive=True))
    given = check.reals("inertia", inertia, None)
    matrix = given if given.shape == (3, 3) else np.diag(check.reals("inertia", given, (3,)))
    if not np.allclose(matrix, matrix.T) or np.linalg.eigvalsh(matrix)[0] <= 0:
        raise check.fail("inertia must be above 0 about every axis, and symmetric if a matrix")
    return MassProperties(mass, local_center, rotation @ matrix @ rotation.T)
