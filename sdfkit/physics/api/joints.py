"""The methods of a world that join bodies, and that grab things."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ...kernels import Array, padded
from ...math.matrices import orthonormal_basis
from ...support.read_only import ReadOnlyList
from ..constraints.grab import NO_PARTICLE
from ..constraints.joint import JointAxis
from ..geometry.pose import as_mat
from ..storage.bodies import local_point
from ..storage.records import GROUND, BodyType
from .base import WorldBase
from .body import Body, BodyPoint
from .handles import Grab, Joint
from .validation import Validator

Limits = ArrayLike | None  # (lowest, highest)

_GRAB_STRENGTH = 10.0  # times the weight of all that hangs on it
_MIN_GRAVITY = 9.81  # the least gravity assumed for that weight, so that grabs work without any


class JointMethods(WorldBase):
    """Anchors and axes are given in the world, as the bodies stand now. `b=None` is the world.

    Two bodies that are joined pass through each other, unless `collide` is set.
    """

    __slots__ = ()

    def add_hinge(
        self,
        a: Body,
        b: Body | None,
        anchor: ArrayLike,
        *,
        axis: ArrayLike = (0, 0, 1),
        limits: Limits = None,
        collide: bool = False,
    ) -> Joint:
        """Lets `a` turn about an axis, between two angles from where it is. In 2D it is a pin."""
        check = self._validator("add_hinge")
        axes = _axes(check, axis if self.dim == 3 else (0, 0, 1), 2)
        return self._join(check, a, b, anchor, axes, JointAxis.ROTATION, limits, 0, collide)

    def add_slider(
        self,
        a: Body,
        b: Body | None,
        anchor: ArrayLike,
        *,
        axis: ArrayLike | None = None,
        limits: Limits = None,
        collide: bool = False,
    ) -> Joint:
        """Lets `a` slide along an axis, x if left out, between two offsets from where it is."""
        check = self._validator("add_slider")
        direction = check.vector("axis", np.eye(self.dim)[0] if axis is None else axis)
        axes = _axes(check, padded(direction)[:3], 0)
        if self.dim == 2:
            axes[:, 1:] = [(-axes[1, 0], 0), (axes[0, 0], 0), (0, 1)]
        return self._join(check, a, b, anchor, axes, JointAxis.TRANSLATION, limits, 0, collide)

    def add_weld(
        self, a: Body, b: Body | None, anchor: ArrayLike | None = None, *, collide: bool = False
    ) -> Joint:
        """Holds the two bodies together as they are."""
        check = self._validator("add_weld")
        self._own_id(check, "a", a)
        anchor = a.center_of_mass if anchor is None else anchor
        return self._join(check, a, b, anchor, np.eye(3), JointAxis.ROTATION, (0, 0), 0, collide)

    def add_ball_joint(
        self,
        a: Body,
        b: Body | None,
        anchor: ArrayLike,
        *,
        axis: ArrayLike = (0, 0, 1),
        swing: float = math.inf,
        limits: Limits = None,
        collide: bool = False,
    ) -> Joint:
        """Lets `a` turn about a point.

        Its `axis` stays within a cone of the half angle `swing`, and its twist within `limits`.
        """
        check = self._validator("add_ball_joint")
        axes = _axes(check, axis if self.dim == 3 else (0, 0, 1), 2)
        swing = check.real("swing", swing, minimum=0, allow_infinite=True)
        return self._join(check, a, b, anchor, axes, JointAxis.ROTATION, limits, swing, collide)

    @property
    def joints(self) -> list[Joint]:
        keys = self._simulation.constraints.joints["key"].tolist()
        return ReadOnlyList([Joint(self, key) for key in keys])

    def grab(
        self,
        what: int | np.integer | Body | BodyPoint,
        point: ArrayLike | None = None,
        *,
        max_force: float | None = None,
    ) -> Grab:
        """Takes hold of a particle, or of a body at a point of the world or at its centre.

        Left out, the force is limited to ten times the weight of all that is tied to it.
        """
        check, simulation = self._validator("grab"), self._simulation
        particles = simulation.particles
        if isinstance(what, Body):
            what = what.point(what.center_of_mass if point is None else point)
        if isinstance(what, BodyPoint):
            particle, body = NO_PARTICLE, self._own_id(check, "the body", what.body)
            member, local, target = len(particles) + body, what.local, what.position
        else:
            particle, body = check.ids("the particle", what, len(particles)).item(), GROUND
            member, local = particle, np.zeros(4)
            target = particles.coordinates(particles.positions)[particle]
        mass = simulation.constraints.connected_mass(simulation.state, member)
        if max_force is None:
            gravity = max(float(np.linalg.norm(simulation.gravity)), _MIN_GRAVITY)
            force = _GRAB_STRENGTH * mass * gravity
        else:
            force = check.real("max_force", max_force, minimum=0)
        fields: dict[str, ArrayLike] = {
            "particle": particle,
            "body": body,
            "local_point": local,
            "target": padded(target),
            "max_force": force,
            "acceleration": force / (mass or 1),
        }
        return Grab(self, simulation.constraints.add_grab(fields))

    def _own_id(self, check: Validator, name: str, body: object) -> int:
        """The id of a body, which must be in this world."""
        if not isinstance(body, Body):
            raise TypeError(f"{check.caller}: {name} must be a body, got {body!r}")
        if body.world is not self:
            raise check.fail(f"{name} belongs to another world")
        if body.id not in self._simulation.bodies.info or body != Body(self, body.id):
            raise check.fail(f"{name} has been removed from its world")
        return body.id

    def _join(
        self,
        check: Validator,
        a: Body,
        b: Body | None,
        anchor: ArrayLike,
        axes: Array,
        free_axis: JointAxis,
        limits: Limits,
        max_swing: float,
        collide: bool,
    ) -> Joint:
        """Adds a joint that moves along `free_axis` within `limits`. The other axis is locked."""
        bodies = self._simulation.bodies
        child = self._own_id(check, "a", a)
        parent = GROUND if b is None else self._own_id(check, "b", b)
        if child == parent:
            raise check.fail("a body cannot be joined to itself")
        if BodyType.DYNAMIC not in bodies.table["type"][[child, parent]]:
            raise check.fail("one of the two bodies must be dynamic")
        point, coordinate = check.vector("anchor", anchor), "angle"
        if free_axis == JointAxis.TRANSLATION:
            coordinate = "translation"
        fields: dict[str, ArrayLike] = {
            "motor_axis": free_axis,
            "max_swing": max_swing,
            "collide_connected": bool(collide),
        }
        fields[f"min_{coordinate}"], fields[f"max_{coordinate}"] = _limits(check, limits)
        for end, id in (("child", child), ("parent", parent)):
            fields[end], fields[f"{end}_point"] = id, local_point(bodies.table[id], point)
            fields[f"{end}_axes"] = as_mat(bodies.table["rotation"][id, :, :3] @ axes)
        bodies.restart_sleep_timer([child, parent])
        return Joint(self, self._simulation.constraints.add_joint(fields))


def _axes(check: Validator, given: ArrayLike, column: int) -> Array:
    """An orthonormal basis, of which this column runs along the given axis."""
    axis = check.reals("axis", given, None)
    if axis.shape != (3,) or not axis.any():
        raise check.fail(f"axis must be a direction, got {axis}")
    return np.roll(orthonormal_basis(axis / np.linalg.norm(axis)), column - 2, axis=1)


def _limits(check: Validator, limits: Limits) -> tuple[float, float]:
    if limits is None:
        return -math.inf, math.inf
    ends = check.reals("limits", limits, None, allow_infinite=True)
    if ends.shape != (2,) or not ends[0] <= ends[1] or ends[0] == math.inf or ends[1] == -math.inf:
        raise check.fail(f"limits must be (lowest, highest), got {limits!r}")
    return ends[0], ends[1]
