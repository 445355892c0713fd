"""The handles of joints, grabs and groups of constraints."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ...kernels import Array, padded
from ...lang.aliases import FloatArray
from ...support.read_only import read_only
from ..constraints.joint import JointAxis, MotorMode
from ..storage.bodies import world_point
from ..storage.records import GROUND
from .base import WorldBase
from .body import Body
from .validation import LARGEST, Validator

_MOTOR_MAX_SPEED = 10.0  # of a position motor that is given none


class _Handle:
    __slots__ = ("__weakref__", "_key", "_world")

    def __init__(self, world: WorldBase, key: int) -> None:
        self._world, self._key = world, key

    @property
    def world(self) -> WorldBase:
        return self._world

    @property
    def key(self) -> int:
        return self._key

    def _row_in(self, table: Array) -> np.void:
        place = np.searchsorted(table["key"], self.key)
        if place == len(table) or table["key"][place] != self.key:
            raise ValueError(f"this {type(self).__name__.lower()} has been removed from its world")
        return table[place]


class Constraint(_Handle):
    """All the sticks, faces or equations that one call added."""

    __slots__ = ()

    def remove(self) -> None:
        self.world._simulation.constraints.remove(self.key)


class Joint(_Handle):
    """Holds body `a` to body `b`, or to the world."""

    __slots__ = ()

    @property
    def _row(self) -> np.void:
        return self._row_in(self.world._simulation.constraints.joints)

    @property
    def a(self) -> Body:
        return Body(self.world, int(self._row["child"]))

    @property
    def b(self) -> Body | None:
        id = int(self._row["parent"])
        return None if id == GROUND else Body(self.world, id)

    def _frame(self, end: str) -> tuple[Array, Array]:
        """The joint's origin on its "parent" or its "child", and its axes there, as rows."""
        row = self._row
        body = self.world._simulation.bodies.table[row[end]]
        return world_point(body, row[f"{end}_point"]), row[f"{end}_axes"][:, :3] @ body["rotation"]

    @property
    def anchor(self) -> FloatArray:
        """The point of the world at which it holds body `a` now."""
        origin, _ = self._frame("child")
        return read_only(origin[: self.world.dim])

    @property
    def angle(self) -> float:
        """How far `a` has turned about the axis since it was joined, counting whole turns."""
        (_, parent_axes), (_, child_axes) = self._frame("parent"), self._frame("child")
        cosines, last = child_axes @ parent_axes.T, float(self._row["angle"])
        angle = math.atan2(cosines[0, 1] - cosines[1, 0], cosines[0, 0] + cosines[1, 1])
        return last + math.remainder(angle - last, math.tau)

    @property
    def offset(self) -> float:
        """How far `a` has slid along the axis since it was joined."""
        (start, axes), (end, _) = self._frame("parent"), self._frame("child")
        return float((end - start) @ axes[0])

    @property
    def error(self) -> float:
        """The distance by which its two halves have come apart."""
        (start, axes), (end, _) = self._frame("parent"), self._frame("child")
        allowed = np.clip(self.offset, self._row["min_translation"], self._row["max_translation"])
        return float(np.linalg.norm(end - start - axes[0] * allowed))

    def drive(
        self,
        *,
        speed: float | None = None,
        target: float | None = None,
        max_force: float = math.inf,
        compliance: float = 0,
        damping: float = 0,
    ) -> None:
        """Runs a motor at a speed, or to a target at up to that speed (10 if left out).

        With `compliance` it is a spring about the target. For a hinge, forces are torques.
        Speed 0 is a brake, and with neither speed nor target the motor is off.
        """
        check, row = Validator("drive", self.world.dim), self._row
        slides = row["motor_axis"] == JointAxis.TRANSLATION
        coordinate = "translation" if slides else "angle"
        if row[f"min_{coordinate}"] == row[f"max_{coordinate}"]:
            raise check.fail("this joint cannot move")
        mode = MotorMode.OFF if speed is None else MotorMode.SPEED
        speed = check.real("speed", _MOTOR_MAX_SPEED if speed is None else speed)
        if target is not None:
            mode, target = MotorMode.POSITION, check.real("target", target)
        elif row["motor_mode"] == MotorMode.SPEED:
            target = row["motor_target"]
        else:
            target = self.offset if slides else self.angle
        max_force = check.real("max_force", max_force, minimum=0, allow_infinite=True)
        compliance = check.real("compliance", compliance, minimum=0)
        damping = check.real("damping", damping, minimum=0)
        if mode != MotorMode.POSITION and (compliance or damping):
            raise check.fail("compliance and damping make a spring, which needs a target")
        simulation, ends = self.world._simulation, [row["parent"], row["child"]]
        stray = abs(speed * (mode == MotorMode.SPEED) - row["motor_speed"]) * simulation.options.dt
        if mode == MotorMode.POSITION:
            stray += abs(target - (self.offset if slides else self.angle))
        diameters = 2 * simulation.bodies.table["max_extent"][ends]
        simulation.bodies.expect_jolt(ends, stray * (1 if slides else diameters))
        row["motor_mode"], row["motor_target"], row["motor_damping"] = mode, target, damping
        row["motor_speed"] = speed if mode == MotorMode.SPEED else 0
        row["motor_max_speed"] = speed if mode == MotorMode.POSITION else 0
        row["motor_compliance"] = compliance if mode == MotorMode.POSITION else 0
        row["motor_max_force"] = min(max_force, LARGEST**2)
        self._wake()

    def remove(self) -> None:
        self._wake()
        self.world._simulation.constraints.remove(self.key)

    def _wake(self) -> None:
        self.world._simulation.bodies.restart_sleep_timer([self._row["parent"], self._row["child"]])


class Grab(_Handle):
    """Pulls a point toward a target, as a hand would. For `World.solve` it is a goal."""

    __slots__ = ()

    @property
    def _row(self) -> np.void:
        return self._row_in(self.world._simulation.constraints.grabs)

    @property
    def target(self) -> FloatArray:
        return read_only(self._row["target"][: self.world.dim].copy())

    @target.setter
    def target(self, given: ArrayLike) -> None:
        self.move_to(given)

    def move_to(self, target: ArrayLike) -> None:
        place = Validator("move_to", self.world.dim).vector("target", target)
        self.world._simulation.bodies.expect_jolt(self._row["body"], math.dist(place, self.target))
        self._row["target"] = padded(place)

    def release(self) -> None:
        self.world._simulation.constraints.remove(self.key)
