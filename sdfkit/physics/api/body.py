"""`Body`: the handle of a collider or a rigid body."""

from typing import Any, Generic, NamedTuple, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike

from ...kernels import Array, padded
from ...lang.aliases import FloatArray
from ...math.frame import Frame
from ...math.rotations import quat_from_matrix
from ...shape import Shape
from ...support.read_only import read_only
from ..simulation import Simulation
from ..storage.bodies import Bodies, BodyInfo, local_point, world_point
from ..storage.records import BodyType
from .base import WorldBase
from .definitions import define
from .validation import Validator

# What is a float in 2D and an array in 3D. A union would make every caller check which it got.
FloatOrArray = Any

T = TypeVar("T", int, float)

_SURFACE = "friction", "static_friction", "restitution", "group", "layer", "mask"


class BodyPoint(NamedTuple):
    """A point that is fixed to a body. Constraints take it in the place of a particle's id."""

    body: "Body"
    local: Array  # in the space of the body's collision geometry

    @property
    def position(self) -> FloatArray:
        """Where it is now, in the world."""
        return read_only(world_point(self.body._row, self.local)[: self.body.dim])


class _Setting(Generic[T]):
    """A number in a body's row, which is checked as `add_body` checks it."""

    def __init__(self, doc: str) -> None:
        self.__doc__ = doc

    def __set_name__(self, _: type, name: str) -> None:
        self._name = name

    def __get__(self, body: "Body", _: type | None = None) -> T:
        return cast(T, self if body is None else body._row[self._name].item())

    def __set__(self, body: "Body", given: T) -> None:
        name, row, check = self._name, body._row, Validator(self._name, body.dim)
        if name in _SURFACE:
            now: dict[str, Any] = {each: row[each].item() for each in _SURFACE}
            if name == "friction":  # static friction follows, unless it was set apart and is higher
                sliding = check.real(name, given, minimum=0)
                if now["static_friction"] == now["friction"] or now["static_friction"] < sliding:
                    now["static_friction"] = sliding
            now[name] = given
            fields = check.surface((), **now)
        else:
            fields = {name: check.real(name, given, minimum=0)}
        body._simulation.set_body_fields(body.id, fields, is_filter=name in _SURFACE[3:])


class Body:
    """`position` and `rotation` place the shape as it was given, and setting them teleports it.

    `velocity` is that of the centre of mass. A rotation is an angle in 2D and a quaternion in 3D.
    The arrays that it gives are read-only copies: to change one, assign a whole new one.
    """

    __slots__ = ("__weakref__", "_id", "_serial", "_world")

    friction = _Setting[float]("Coulomb's coefficient while it slides.")
    static_friction = _Setting[float]("Coulomb's coefficient while it sticks.")
    restitution = _Setting[float]("The share of its speed that it keeps in a bounce.")
    rolling_resistance = _Setting[float]("The share of its load that brakes it as it rolls.")
    drag = _Setting[float]("The rate at which its velocity decays.")
    angular_drag = _Setting[float]("The rate at which its angular velocity decays.")
    group = _Setting[int]("It passes through what has the same group, unless that is 0.")
    layer = _Setting[int]("Bits, of which another's mask must have one to collide with it.")
    mask = _Setting[int]("Bits, of which another's layer must have one to collide with it.")

    def __init__(self, world: WorldBase, id: int) -> None:
        self._world, self._id, self._serial = world, id, world._simulation.bodies.info[id].serial

    @property
    def world(self) -> WorldBase:
        return self._world

    @property
    def id(self) -> int:
        return self._id

    @property
    def dim(self) -> int:
        return self._world.dim

    @property
    def _simulation(self) -> Simulation:
        simulation = self._world._simulation
        info = simulation.bodies.info.get(self._id)
        if info is None or info.serial != self._serial:
            raise ValueError("this body has been removed from its world")
        return simulation

    @property
    def _bodies(self) -> Bodies:
        return self._simulation.bodies

    @property
    def _row(self) -> np.void:
        return self._bodies.table[self.id]

    @property
    def _info(self) -> BodyInfo:
        return self._bodies.info[self.id]

    @property
    def shape(self) -> Shape:
        """Setting it keeps the pose, the motion, the joints, and the density or a given mass."""
        return self._info.shape.shape

    @shape.setter
    def shape(self, given: Shape) -> None:
        self._redefine("shape", given, BodyType(self._row["type"]))

    @property
    def kinematic(self) -> bool:
        """Whether nothing can push it, as is so for a collider too."""
        return bool(self._row["type"] != BodyType.DYNAMIC)

    @kinematic.setter
    def kinematic(self, given: bool) -> None:
        if given and not self.kinematic:
            self._simulation.make_kinematic(self.id)
        elif self.kinematic and not given:
            self._redefine("kinematic", self.shape, BodyType.DYNAMIC)

    def _redefine(self, caller: str, shape: Shape, type: BodyType, mass: float = 0) -> None:
        name = "density" if self._row["density"] and not mass else "mass"
        fields, check = {name: mass or float(self._row[name])}, Validator(caller, self.dim)
        definition = define(check, self._simulation, shape, type, fields, self._info.distribution)
        self._simulation.redefine_body(self.id, definition)

    @property
    def position(self) -> FloatArray:
        return read_only(self._bodies.shape_pose(self.id).translation[: self.dim])

    @position.setter
    def position(self, given: ArrayLike) -> None:
        placement = Validator("position", self.dim).placement(given, self.rotation)
        self._simulation.teleport_body(self.id, placement)

    @property
    def rotation(self) -> FloatOrArray:
        if self.dim == 2:
            return float(self._row["angle"])
        return read_only(quat_from_matrix(self._bodies.shape_pose(self.id).rotation))

    @rotation.setter
    def rotation(self, given: ArrayLike) -> None:
        placement = Validator("rotation", self.dim).placement(self.position, given)
        self._simulation.teleport_body(self.id, placement)

    @property
    def frame(self) -> Frame:
        return Frame(position=self.position, rotation=self.rotation)

    @property
    def interpolated_frame(self) -> Frame:
        """Where to draw it after `World.advance`: between its frames of the last two steps."""
        matrix, origin = self._bodies.shape_pose(self.id, self._simulation.blend)
        if self.dim == 2:
            return Frame(
                position=origin[:2], rotation=float(np.arctan2(matrix[1, 0], matrix[0, 0]))
            )
        return Frame(position=origin, rotation=quat_from_matrix(matrix))

    @property
    def velocity(self) -> FloatArray:
        return read_only(self._row["velocity"][: self.dim].copy())

    @velocity.setter
    def velocity(self, given: ArrayLike) -> None:
        self._bodies.set_velocity(
            self.id, Validator("velocity", self.dim).vector("velocity", given)
        )

    @property
    def angular_velocity(self) -> FloatOrArray:
        """In radians a second: a number in 2D, and a vector in the world's axes in 3D."""
        vector = self._row["angular_velocity"]
        return float(vector[2]) if self.dim == 2 else read_only(vector[:3].copy())

    @angular_velocity.setter
    def angular_velocity(self, given: ArrayLike) -> None:
        vector = Validator("angular_velocity", self.dim).angular("angular_velocity", given)
        self._bodies.set_angular_velocity(self.id, vector)

    @property
    def surface_velocity(self) -> FloatArray:
        """The velocity of a conveyor's belt, in the shape's own axes.

        Only the part of it that lies along a contact acts.
        """
        return read_only(self._bodies.surface_velocity(self.id)[: self.dim])

    @surface_velocity.setter
    def surface_velocity(self, given: ArrayLike) -> None:
        vector = Validator("surface_velocity", self.dim).vector("surface_velocity", given)
        if not np.array_equal(vector, self.surface_velocity):
            self._bodies.set_surface_velocity(self.id, vector)
            self._simulation.collision.change_material(self.id)

    @property
    def mass(self) -> float:
        """It is infinite for a collider or a kinematic body."""
        return np.inf if self.kinematic else float(self._row["mass"])

    @mass.setter
    def mass(self, given: float) -> None:
        check = Validator("mass", self.dim)
        if self.kinematic:
            raise check.fail("nothing can push this body. Set kinematic to False first")
        self._redefine(
            "mass", self.shape, BodyType.DYNAMIC, check.real("mass", given, positive=True)
        )

    @property
    def center_of_mass(self) -> FloatArray:
        """Its position in the world."""
        return read_only(self._row["position"][: self.dim].copy())

    @property
    def inertia(self) -> FloatOrArray:
        """About the centre of mass: a number in 2D, and a matrix in the shape's own axes in 3D."""
        row = self._row
        if not row["inverse_mass"]:
            return np.inf
        if self.dim == 2:
            return 1 / float(row["inverse_moments"][2])
        axes = self._bodies.geometry_pose(self.id).rotation @ row["principal_axes"][:, :3].T
        return read_only(axes / row["inverse_moments"][:3] @ axes.T)

    @property
    def is_asleep(self) -> bool:
        return not self._row["is_awake"]

    def wake(self) -> None:
        self._bodies.wake(self.id)

    def move_to(self, position: ArrayLike, rotation: ArrayLike | None = None) -> None:
        """Has a collider or a kinematic body sweep there during the next step, and then stop."""
        check = Validator("move_to", self.dim)
        if self._row["type"] == BodyType.DYNAMIC:
            raise check.fail("this body is dynamic. Set its position, or use world.grab")
        target = check.placement(position, self.rotation if rotation is None else rotation)
        self._bodies.set_target(self.id, target)

    def apply_force(self, force: ArrayLike, point: ArrayLike | None = None) -> None:
        """Pushes it throughout the next step, at a point of the world or at its centre of mass."""
        self._bodies.apply_force(self.id, *self._wrench("apply_force", "force", force, point))

    def apply_torque(self, torque: ArrayLike) -> None:
        """Turns it throughout the next step. The torque is a number in 2D."""
        vector = Validator("apply_torque", self.dim).angular("torque", torque)
        self._bodies.apply_force(self.id, np.zeros(3), vector)

    def apply_impulse(self, impulse: ArrayLike, point: ArrayLike | None = None) -> None:
        """Changes its momentum at once, at a point of the world or at its centre of mass."""
        self._bodies.apply_impulse(
            self.id, *self._wrench("apply_impulse", "impulse", impulse, point)
        )

    def _wrench(
        self, caller: str, name: str, given: ArrayLike, point: ArrayLike | None
    ) -> tuple[Array, Array]:
        """A force or an impulse, and its moment about the centre of mass, both in 3D."""
        check, center = Validator(caller, self.dim), self.center_of_mass
        linear = padded(check.vector(name, given))[:3]
        arm = check.vector("point", center if point is None else point) - center
        return linear, np.cross(padded(arm)[:3], linear)

    def point(self, position: ArrayLike) -> BodyPoint:
        """The point of the body that is now at this position in the world."""
        place = Validator("point", self.dim).vector("position", position)
        return BodyPoint(self, local_point(self._row, place))

    def remove(self) -> None:
        """Removes it from the world, with its joints and all else that holds it."""
        self._simulation.remove_body(self.id)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Body) and (other.world, other._serial) == (
            self.world,
            self._serial,
        )

    def __hash__(self) -> int:
        return self.id

    def __repr__(self) -> str:
        return f"<Body {self.id}>"
