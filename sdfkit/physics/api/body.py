"""`Body`: the handle of a collider or a rigid body."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...kernels import Array, padded
from ...math.frame import Frame
from ...math.rotations import quat_from_matrix, quat_to_matrix, rotation_2d
from ...shape import Shape
from ..simulation import Engine
from ..storage.bodies import Pose, Solids, in_3d
from ..storage.records import DYNAMIC, KINEMATIC
from .validation import Checker

if TYPE_CHECKING:
    from ..world import World


class BodyPoint(NamedTuple):
    """A point that is fixed to a body. Constraints take it in the place of a particle's id."""

    body: "Body"
    local: Array  # in the space of the body's core

    @property
    def position(self) -> Array:
        row = self.body.row
        return (row["position"] + (self.local - row["center"])[:3] @ row["axes"])[: self.body.dim]


class Body:
    """`position` and `rotation` place the shape as it was given, and setting them teleports it.

    `velocity` is that of the centre of mass. A rotation is an angle in 2D and a quaternion in 3D.
    """

    def __init__(self, world: "World", id: int) -> None:
        self.world, self.id, self.dim = world, id, world.dim

    @property
    def row(self) -> Any:
        """Its record in the solver."""
        return self._solids.table[self.id]

    @property
    def _solids(self) -> Solids:
        if self.id not in self._engine.solids.entries:
            raise ValueError("this body has been removed from its world")
        return self._engine.solids

    @property
    def _engine(self) -> Engine:
        return self.world.engine

    def _check(self, owner: str) -> Checker:
        return Checker(owner, self.dim)

    def _pose(self, blend: float = 1) -> Pose:
        return self._solids.pose(self.id, blend)

    @property
    def shape(self) -> Shape:
        return self._solids.entries[self.id].form.shape

    @property
    def position(self) -> Array:
        return self._pose()[1][: self.dim]

    @position.setter
    def position(self, given: Any) -> None:
        self._teleport(*placement(self._check("position"), given, self.rotation))

    @property
    def rotation(self) -> Any:
        return float(self.row["angle"]) if self.dim == 2 else quat_from_matrix(self._pose()[0])

    @rotation.setter
    def rotation(self, given: Any) -> None:
        self._teleport(*placement(self._check("rotation"), self.position, given))

    def _teleport(self, pose: Pose, angle: float) -> None:
        engine, joints = self._engine, self._engine.constraints.joints
        engine.solids.place(self.id, pose, angle)
        engine.forget_solid(self.id)
        engine.is_torn |= self.id in joints["base"] or self.id in joints["child"]

    @property
    def frame(self) -> Frame:
        return Frame(position=self.position, rotation=self.rotation)

    @property
    def interpolated_frame(self) -> Frame:
        """Where to draw it after `advance`."""
        axes, origin = self._pose(self.world.blend)
        turn = (
            float(np.arctan2(axes[1, 0], axes[0, 0])) if self.dim == 2 else quat_from_matrix(axes)
        )
        return Frame(position=origin[: self.dim], rotation=turn)

    @property
    def velocity(self) -> Array:
        return self.row["velocity"][: self.dim].copy()

    @velocity.setter
    def velocity(self, given: Any) -> None:
        self._set("velocity", self._check("velocity").vector("velocity", given))

    @property
    def angular_velocity(self) -> Any:
        """In radians a second: a number in 2D, and a vector in the world's axes in 3D."""
        return float(self.row["spin"][2]) if self.dim == 2 else self.row["spin"][:3].copy()

    @angular_velocity.setter
    def angular_velocity(self, given: Any) -> None:
        self._set("spin", axial(self._check("angular_velocity"), "angular_velocity", given))

    @property
    def surface_velocity(self) -> Array:
        """That of a conveyor's belt, in the shape's own axes.

        Only its part along a contact acts.
        """
        return (self._solids.entries[self.id].inner[0] @ self.row["belt"][:3])[: self.dim]

    @surface_velocity.setter
    def surface_velocity(self, given: Any) -> None:
        velocity = padded(self._check("surface_velocity").vector("surface_velocity", given))[:3]
        self._set("belt", velocity @ self._solids.entries[self.id].inner[0])
        self.row["travel"] += self.row["reach"]  # so that its contacts are made anew

    def _set(self, name: str, value: Array) -> None:
        row = self.row
        row[name], row["idle"], row["is_awake"] = padded(value), 0, 1
        row["kind"] = max(row["kind"], KINEMATIC)

    @property
    def mass(self) -> float:
        """Infinite, unless it is dynamic."""
        return 1 / float(self.row["weight"]) if self.row["weight"] else np.inf

    @property
    def center_of_mass(self) -> Array:
        """In the world."""
        return self.row["position"][: self.dim].copy()

    @property
    def inertia(self) -> Any:
        """About the centre of mass: a number in 2D, and a matrix in the shape's own axes in 3D."""
        if not self.row["weight"]:
            return np.inf
        inverse = self.row["inverse_moments"]
        if self.dim == 2:
            return 1 / float(inverse[2])
        axes = self._solids.entries[self.id].inner[0] @ self.row["principal_axes"][:, :3].T
        return axes / inverse[:3] @ axes.T

    @property
    def is_asleep(self) -> bool:
        return not self.row["is_awake"]

    def wake(self) -> None:
        self.row["idle"], self.row["is_awake"] = 0, 1

    def move_to(self, position: Any, rotation: Any = None) -> None:
        """Has a collider or a kinematic body sweep there during the next step, and then stop."""
        check = self._check("move_to")
        if self.row["kind"] == DYNAMIC:
            raise check.fail("this body is dynamic. Set its position, or use world.grab")
        solids = self._engine.solids
        turn = self.rotation if rotation is None else rotation
        solids.entries[self.id].target = placement(check, position, turn)
        solids.moving.add(self.id)

    def apply_force(self, force: Any, point: Any = None) -> None:
        """Throughout the next step, at a point of the world or else at the centre of mass."""
        push, twist = self._wrench("apply_force", force, point)
        self._add("force", push)
        self._add("torque", twist)

    def apply_torque(self, torque: Any) -> None:
        """Throughout the next step."""
        self._add("torque", axial(self._check("apply_torque"), "torque", torque))

    def apply_impulse(self, impulse: Any, point: Any = None) -> None:
        """At once, at a point of the world or else at the centre of mass."""
        push, twist = self._wrench("apply_impulse", impulse, point)
        self._add("velocity", push * self.row["weight"])
        self._add("spin", twist @ self.row["inverse_inertia"])

    def _wrench(self, owner: str, given: Any, point: Any) -> tuple[Array, Array]:
        check, center = self._check(owner), self.center_of_mass
        push = padded(check.vector(owner.removeprefix("apply_"), given))[:3]
        arm = check.vector("point", center if point is None else point) - center
        return push, np.cross(padded(arm)[:3], push)

    def _add(self, name: str, value: Array) -> None:
        self.row[name] += padded(value)
        self.wake()

    def point(self, position: Any) -> BodyPoint:
        """The point of the body that is now at this position in the world."""
        row, place = self.row, padded(self._check("point").vector("position", position))
        return BodyPoint(self, padded(row["axes"] @ (place - row["position"])) + row["center"])

    def remove(self) -> None:
        """With its joints, and all else that holds it."""
        engine, constraints = self._engine, self._engine.constraints
        self.wake()
        engine.forget_solid(self.id)
        for joint in self.world.joints:
            if self in (joint.a, joint.b):
                joint.remove()
        for key, each in list(constraints.equations.items()):
            if self.id in each.anchors["solid"]:
                del constraints.equations[key]
        constraints.grabs = constraints.grabs[constraints.grabs["index"] != -self.id]
        engine.solids.remove(self.id)
        engine.is_rewired = True

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Body) and (other.world, other.id) == (self.world, self.id)

    def __hash__(self) -> int:
        return self.id

    def __repr__(self) -> str:
        return f"<Body {self.id}>"


def axial(check: Checker, name: str, given: Any) -> Array:
    """What is a number in 2D, and a vector in 3D."""
    return (
        np.array([0, 0, check.real(name, given)]) if check.dim == 2 else check.vector(name, given)
    )


def placement(check: Checker, position: Any, rotation: Any) -> tuple[Pose, float]:
    """The pose, and in 2D the angle."""
    origin = padded(check.vector("position", position))[:3]
    if rotation is None:
        return (np.eye(3), origin), 0.0
    if check.dim == 2:
        angle = check.real("rotation", rotation)
        return (in_3d(rotation_2d(angle)), origin), angle
    turn = check.reals("rotation", rotation, None)
    if turn.shape != (4,) or not turn.any():
        raise check.fail(f"rotation must be a quaternion (x, y, z, w), got {rotation!r}")
    return (quat_to_matrix(turn / np.linalg.norm(turn)), origin), 0.0
