"""The methods of a world that join bodies."""

import math
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from ...kernels import Array, extended, padded
from ...kernels.union_find import connected_components
from ...math.matrices import orthonormal_basis
from ..constraints.joint import SLIDE, TURN
from ..simulation import Engine
from ..storage.bodies import columns
from ..storage.records import DYNAMIC
from .body import Body, BodyPoint
from .handles import Grab, Joint
from .validation import Checker

if TYPE_CHECKING:
    from ..world import World

Limits = tuple[float, float] | None
_FREE = (-math.inf, math.inf)
_GRAB_STRENGTH = 10.0  # times the weight of all that hangs on it


class Joining:
    """Anchors and axes are given in the world, as the bodies stand now. `b=None` is the world.

    Two bodies that are joined pass through each other, unless `collide` is set.
    """

    engine: Engine
    dim: int

    def add_hinge(
        self,
        a: Body,
        b: Body | None,
        anchor: Any,
        *,
        axis: Any = (0, 0, 1),
        limits: Limits = None,
        collide: bool = False,
    ) -> Joint:
        """Lets `a` turn about an axis, between two angles from where it is. In 2D it is a pin."""
        check = Checker("add_hinge", self.dim)
        axes = _axes(check, axis if self.dim == 3 else (0, 0, 1), 2)
        return self._join(check, a, b, anchor, axes, TURN, _limits(check, limits), 0, collide)

    def add_slider(
        self,
        a: Body,
        b: Body | None,
        anchor: Any,
        *,
        axis: Any = None,
        limits: Limits = None,
        collide: bool = False,
    ) -> Joint:
        """Lets `a` slide along an axis, x if left out, between two offsets from where it is."""
        check = Checker("add_slider", self.dim)
        way = padded(check.vector("axis", np.eye(self.dim)[0] if axis is None else axis))[:3]
        axes = _axes(check, way, 0)
        if self.dim == 2:
            axes[:, 1:] = [(-axes[1, 0], 0), (axes[0, 0], 0), (0, 1)]
        return self._join(check, a, b, anchor, axes, SLIDE, _limits(check, limits), 0, collide)

    def add_weld(
        self, a: Body, b: Body | None, anchor: Any = None, *, collide: bool = False
    ) -> Joint:
        """Holds the two as they are."""
        check = Checker("add_weld", self.dim)
        anchor = a.center_of_mass if anchor is None and isinstance(a, Body) else anchor
        return self._join(check, a, b, anchor, np.eye(3), TURN, (0, 0), 0, collide)

    def add_ball_joint(
        self,
        a: Body,
        b: Body | None,
        anchor: Any,
        *,
        axis: Any = (0, 0, 1),
        swing: float = math.inf,
        limits: Limits = None,
        collide: bool = False,
    ) -> Joint:
        """Lets `a` turn freely about a point.

        Its `axis` may `swing` so far, and twist in `limits`.
        """
        check = Checker("add_ball_joint", self.dim)
        axes = _axes(check, axis if self.dim == 3 else (0, 0, 1), 2)
        tilt = check.real("swing", swing, least=0, endless=True)
        return self._join(check, a, b, anchor, axes, TURN, _limits(check, limits), tilt, collide)

    @property
    def joints(self) -> list[Joint]:
        return [
            Joint(cast("World", self), key)
            for key in self.engine.constraints.joints["key"].tolist()
        ]

    def _own(self, check: Checker, name: str, body: Any) -> Any:
        if not isinstance(body, Body):
            raise TypeError(f"{check.owner}: {name} must be a body, got {body!r}")
        if body.world is not self:
            raise check.fail(f"{name} belongs to another world")
        return body.row

    def _join(
        self,
        check: Checker,
        a: Body,
        b: Body | None,
        anchor: Any,
        axes: Array,
        drive: int,
        limits: tuple[float, float],
        tilt: float,
        collide: bool,
    ) -> Joint:
        engine, constraints = self.engine, self.engine.constraints
        ends = {
            "child": self._own(check, "a", a),
            "base": engine.solids.table[0] if b is None else self._own(check, "b", b),
        }
        if a == b:
            raise check.fail("a body cannot be joined to itself")
        if all(solid["kind"] != DYNAMIC for solid in ends.values()):
            raise check.fail("one of the two bodies must be dynamic")
        point = padded(check.vector("anchor", anchor))
        constraints.joints = extended(constraints.joints, 1)
        row, free = constraints.joints[-1], "slide" if drive == SLIDE else "turn"
        for end, solid in ends.items():
            row[f"{end}_point"] = (
                padded(solid["axes"] @ (point - solid["position"])) + solid["center"]
            )
            row[f"{end}_axes"] = columns(solid["axes"][:, :3] @ axes)
            solid["idle"] = 0
        row["child"] = a.id
        row["base"] = b.id if b else 0
        row["drive"] = drive
        row["widest_tilt"] = tilt
        (row[f"{free}_low"], row[f"{free}_high"]), row["key"] = limits, constraints.next_key()
        if b and not collide:
            engine.unjoined[int(row["key"])] = min(a.id, b.id) << 32 | max(a.id, b.id)
        engine.is_rewired = engine.solids.is_tree_stale = True
        return Joint(cast("World", self), int(row["key"]))

    def grab(self, what: Any, point: Any = None, *, max_force: float | None = None) -> Grab:
        """Takes hold of a particle, or of a body at a point of the world or at its centre.

        Left out, the force is limited to ten times the weight of all that is tied to it.
        """
        check, engine, count = Checker("grab", self.dim), self.engine, len(self.engine.particles)
        if isinstance(what, Body):
            what = what.point(what.center_of_mass if point is None else point)
        if isinstance(what, BodyPoint):
            self._own(check, "the body", what.body)
            index = -what.body.id
            mover = count + what.body.id
            local = what.local
            target = what.position
        else:
            index = mover = check.ids("the particle", what, count).item()
            local, target = np.zeros(4), engine.particles.view("positions")[index]
        mass = _tied_mass(engine, mover)
        strength = _GRAB_STRENGTH * mass * max(float(np.linalg.norm(engine.gravity)), 9.81)
        force = strength if max_force is None else check.real("max_force", max_force, least=0)
        constraints, key = engine.constraints, engine.constraints.next_key()
        constraints.grabs = extended(constraints.grabs, 1)
        constraints.grabs[-1] = (local, padded(target), force, force / (mass or 1), 0, key, index)
        engine.is_rewired = True
        return Grab(cast("World", self), key)


def _tied_mass(engine: Engine, mover: int) -> float:
    """Movers are numbered particles first."""
    count, constraints = len(engine.particles), engine.constraints
    weights = np.concatenate([engine.particles.weights, engine.solids.table["weight"]])
    pairs = [
        constraints.all_links()[0],
        count + np.column_stack([constraints.joints[end] for end in ("base", "child")]),
    ]
    for each in constraints.equations.values():
        ends = each.movers(count)
        pairs += [ends[:, [0, k]] for k in range(1, ends.shape[1])]
    ties = np.concatenate(pairs)
    islands = connected_components(len(weights), ties[weights[ties].all(axis=1)])
    return float((1 / weights[(islands == islands[mover]) & (weights > 0)]).sum())


def _axes(check: Checker, way: Any, which: int) -> Array:
    """Three columns, of which this one runs along `way`."""
    way = check.reals("axis", way, None)
    if way.shape != (3,) or not way.any():
        raise check.fail(f"axis must be a direction, got {way}")
    return np.roll(orthonormal_basis(way / np.linalg.norm(way)), which - 2, axis=1)


def _limits(check: Checker, limits: Limits) -> tuple[float, float]:
    ends = check.reals("limits", _FREE if limits is None else limits, None, endless=True)
    if ends.shape != (2,) or not ends[0] <= ends[1] or ends[0] == math.inf or ends[1] == -math.inf:
        raise check.fail(f"limits must be (lowest, highest), got {limits!r}")
    return ends[0], ends[1]
