"""The handles of joints, grabs and sets of constraints."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from ...kernels import Array, padded
from ..constraints.joint import NO_MOTOR, POSITION, SLIDE, SPEED
from .body import Body
from .validation import LARGEST, Checker

if TYPE_CHECKING:
    from ..world import World


class _Handle:
    def __init__(self, world: "World", key: int) -> None:
        self.world, self.key = world, key

    def _row_in(self, table: Array) -> Any:
        place = np.searchsorted(table["key"], self.key)
        if place == len(table) or table["key"][place] != self.key:
            raise ValueError(f"this {type(self).__name__.lower()} has been removed from its world")
        return table[place]


class Constraint(_Handle):
    """All the sticks, faces or equations that one call added."""

    def remove(self) -> None:
        engine = self.world.engine
        for kind in (
            engine.constraints.links,
            engine.constraints.equations,
            engine.constraints.faces,
        ):
            kind.pop(self.key, None)
        engine.is_rewired = True


class Joint(_Handle):
    """`angle` and `offset` say how far body `a` has turned and slid since it was joined to `b`."""

    @property
    def _row(self) -> Any:
        return self._row_in(self.world.engine.constraints.joints)

    @property
    def a(self) -> Body:
        return Body(self.world, int(self._row["child"]))

    @property
    def b(self) -> Body | None:
        return Body(self.world, int(self._row["base"])) if self._row["base"] else None

    def _frames(self) -> list[tuple[Array, Array]]:
        """The base's and the child's, each as a point and rows of axes."""
        row, frames = self._row, []
        for end in ("base", "child"):
            solid = self.world.engine.solids.table[row[end]]
            point = solid["position"] + (row[f"{end}_point"] - solid["center"])[:3] @ solid["axes"]
            frames.append((point, row[f"{end}_axes"][:, :3] @ solid["axes"]))
        return frames

    @property
    def anchor(self) -> Array:
        """Where it holds body `a` now."""
        return self._frames()[1][0][: self.world.dim]

    @property
    def angle(self) -> float:
        (_, ours), (_, theirs) = self._frames()
        cosines, near = theirs @ ours.T, float(self._row["turn"])
        turn = math.atan2(cosines[0, 1] - cosines[1, 0], cosines[0, 0] + cosines[1, 1])
        return near + math.remainder(turn - near, math.tau)

    @property
    def offset(self) -> float:
        (start, axes), (end, _) = self._frames()
        return float((end - start) @ axes[0])

    @property
    def error(self) -> float:
        """How far its two halves have come apart."""
        (start, axes), (end, _) = self._frames()
        slid = np.clip(self.offset, self._row["slide_low"], self._row["slide_high"])
        return float(np.linalg.norm(end - start - axes[0] * slid))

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
        check, row = Checker("drive", self.world.dim), self._row
        free = "slide" if row["drive"] == SLIDE else "turn"
        if row[f"{free}_low"] == row[f"{free}_high"]:
            raise check.fail("this joint cannot move")
        motor = POSITION if target is not None else NO_MOTOR if speed is None else SPEED
        now = self.offset if row["drive"] == SLIDE else self.angle
        now = row["goal"] if row["motor"] == SPEED else now
        fields = {
            "speed": check.real("speed", 10 if speed is None else speed),
            "goal": now if target is None else check.real("target", target),
            "max_force": min(check.real("max_force", max_force, least=0, endless=True), LARGEST**2),
            "compliance": check.real("compliance", compliance, least=0) * (motor == POSITION),
            "damping": check.real("damping", damping, least=0),
            "motor": motor,
        }
        for name, value in fields.items():
            row[name] = value
        self._wake()

    def _wake(self) -> None:
        self.world.engine.solids.table["idle"][[self._row["base"], self._row["child"]]] = 0

    def remove(self) -> None:
        engine = self.world.engine
        self._wake()
        engine.constraints.joints = engine.constraints.joints[
            engine.constraints.joints["key"] != self.key
        ]
        engine.unjoined.pop(self.key, None)
        engine.is_rewired = engine.solids.is_tree_stale = True


class Grab(_Handle):
    """Pulls a point toward a target, as a hand would. For `World.solve` it is a goal."""

    @property
    def target(self) -> Array:
        return self._row_in(self.world.engine.constraints.grabs)["target"][: self.world.dim].copy()

    def move_to(self, target: Any) -> None:
        place = Checker("move_to", self.world.dim).vector("target", target)
        self._row_in(self.world.engine.constraints.grabs)["target"] = padded(place)

    def release(self) -> None:
        constraints = self.world.engine.constraints
        constraints.grabs = constraints.grabs[constraints.grabs["key"] != self.key]
        self.world.engine.is_rewired = True
