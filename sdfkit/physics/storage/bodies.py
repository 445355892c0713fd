"""The table of a world's colliders and rigid bodies. A body's id is its row."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...kernels import Array, padded, resized
from ...lang.inputs import Settings
from ...math.rotations import quat_from_matrix, quat_to_axis_angle
from ..geometry.body_shape import BodyShape
from ..geometry.collision_geometry import CollisionGeometry
from ..geometry.mass import MassDistribution
from ..geometry.pose import IDENTITY, Pose, as_mat
from ..geometry.sdf_queries import SDF_QUERIES, SDFQuery
from .body_queries import BodyQueries
from .poses import place_bodies, read_poses
from .records import BodyType
from .templates import BodyTemplate, blank_row

MAX_BODIES = 2**20
_HARMLESS_JOLT = 0.25  # inner radii: a contact recovers from an overlap of that depth

BodyIds = int | list[int] | Array | slice
Fields = Mapping[str, ArrayLike]  # of `BodyRow`s, each with one value for all or one for each

# What a body keeps when it gets another shape.
_KEPT = (
    *("velocity", "angular_velocity", "force", "torque", "drag", "angular_drag", "level"),
    *("friction", "static_friction", "restitution", "rolling_resistance", "group", "layer", "mask"),
)


class Placement(NamedTuple):
    """Where a body's shape is, as the user gave it. It may have a row for each of many."""

    pose: Pose
    angle: float | Array  # in 2D, counting whole turns


class BodyDefinition(NamedTuple):
    shape: BodyShape
    type: BodyType
    template: BodyTemplate
    fields: Fields  # that differ from the template's
    distribution: MassDistribution


@dataclass(slots=True)
class BodyInfo:
    """The part of a body's state that kernels never read."""

    shape: BodyShape
    distribution: MassDistribution
    is_visible: bool
    serial: int  # unlike an id, it is not used again after a state is restored
    form: object  # the values of its geometry's Params that its row was made for
    has_stepped: bool = False
    target: Placement | None = None  # where a kinematic move ends, after the next step
    fingerprint: object = None  # the values of its geometry's Params in the last step


class Bodies:
    """All of a world's bodies. A removed one keeps its row in `table`, but leaves `info`."""

    def __init__(self, dim: int) -> None:
        self.dim, self._rows = dim, blank_row()  # with room to spare
        self._set_count(1)
        for name in ("rotation", "predicted_rotation", "previous_rotation", "start_rotation"):
            self.table[name] = as_mat(np.eye(3))
        self.table["is_isotropic"] = 1
        self.info: dict[int, BodyInfo] = {}
        self.queries = BodyQueries()
        self.dynamic_count = self.last_serial = 0
        self.has_restitution = self.has_conveyors = self.has_placed = self._has_forces = False
        self.animated: set[int] = set()  # the bodies that have a target or follow Params
        self.param_names: set[str] = set()  # of all bodies, removed ones too
        self._lists: tuple[Array, Array] | None = None

    def _set_count(self, count: int) -> None:
        if count > len(self._rows):
            self._rows = resized(self._rows, max(count, 2 * len(self._rows)))
        self.table = self._rows[:count]

    def add(
        self,
        definition: BodyDefinition,
        placement: Placement,
        is_visible: bool,
        settings: Settings,
    ) -> range:
        """Adds one at each place, and gives their ids."""
        first, shape, distribution = len(self.table), definition.shape, definition.distribution
        ids = range(first, first + placement.pose.translation.size // 3)
        self._set_count(ids.stop)
        self._define(ids, definition, placement, settings)
        serials, self.last_serial = self.last_serial - first + 1, self.last_serial + len(ids)
        form = shape.geometry.fingerprint(settings)
        for id in ids:
            self.info[id] = BodyInfo(shape, distribution, is_visible, serials + id, form)
        return ids

    def redefine(self, id: int, definition: BodyDefinition, settings: Settings) -> None:
        """Gives a body another shape or type. Its shape's pose and its motion stay."""
        old, info, placement = self.table[id : id + 1].copy(), self.info[id], self.placement(id)
        belt = self.surface_velocity(id)
        self._undefine(id)
        fields = {name: old[name][0] for name in _KEPT} | dict(definition.fields)
        self._define(range(id, id + 1), definition._replace(fields=fields), placement, settings)
        row = self.table[id]
        arm = row["position"] - old["position"][0]
        row["velocity"][:3] += np.cross(row["angular_velocity"][:3], arm[:3])
        info.shape, info.has_stepped, info.fingerprint = definition.shape, False, None
        info.form = definition.shape.geometry.fingerprint(settings)
        if definition.type == BodyType.DYNAMIC:
            info.target = None
        elif info.target:
            self.animated.add(id)
        if belt.any():
            self.set_surface_velocity(id, belt)

    def _define(
        self, ids: range, definition: BodyDefinition, placement: Placement, settings: Settings
    ) -> None:
        shape, type, template, fields, _ = definition
        chosen, count = self.table[ids.start : ids.stop], len(ids)
        chosen.view(np.uint8).reshape(count, chosen.itemsize)[:] = template.row
        rows = chosen[0] if count == 1 and placement.pose.translation.ndim == 1 else chosen
        rows["type"] = type.value
        for name, value in fields.items():
            rows[name] = value
        if (pose := shape.geometry_pose(settings)) is not IDENTITY:
            _set_geometry_pose(chosen, pose)
            if not (template.volume or shape.is_animated):  # it turns about the shape's origin
                chosen["local_center"] = padded(pose.inverse().translation)
        self._place(chosen, placement, is_jump=True)
        self.queries.users[shape.geometry] += count
        if shape.follows_params:
            self.animated.update(ids)
            self.param_names |= shape.shape.field.params.keys()
        self.dynamic_count += count * (type is BodyType.DYNAMIC)
        self.has_placed, self._lists = True, None

    def _undefine(self, id: int) -> None:
        self.set_type(id, BodyType.REMOVED)
        self.animated.discard(id)
        self.queries.release(self.info[id].shape.geometry)

    def remove(self, id: int) -> None:
        self._undefine(id)
        del self.info[id]
        for name in ("velocity", "angular_velocity", *(query.column for query in SDF_QUERIES)):
            self.table[name][id] = 0

    def set_type(self, id: int, type: BodyType) -> None:
        """To any but dynamic, which needs the mass from a new definition."""
        self.dynamic_count -= int(self.table["type"][id] == BodyType.DYNAMIC)
        self.table["type"][id], self._lists = type, None
        self.place(id, self.placement(id), is_jump=False)

    def _id_lists(self) -> tuple[Array, Array]:
        if self._lists is None:
            types = self.table["type"]
            self._lists = np.flatnonzero(types), np.flatnonzero(types == BodyType.KINEMATIC)
        return self._lists

    @property
    def ids(self) -> Array:
        """The ids of all bodies that have not been removed, in order."""
        return self._id_lists()[0]

    @property
    def kinematic_ids(self) -> Array:
        return self._id_lists()[1]

    @property
    def collider_ids(self) -> Array:
        """The ids of the static and the kinematic bodies."""
        return self.ids[self.table["inverse_mass"][self.ids] == 0]

    def wake(self, ids: BodyIds) -> None:
        self.table["sleep_time"][ids], self.table["is_awake"][ids] = 0, 1

    def restart_sleep_timer(self, ids: BodyIds) -> None:
        """Zeroes `sleep_time`, so that the next step wakes these bodies and their islands."""
        self.table["sleep_time"][ids] = 0

    def expect_jolt(self, ids: BodyIds, reach: float | Array = np.inf) -> None:
        """They may be sent this far, at a speed that only a first, short round can tell."""
        is_far = reach > _HARMLESS_JOLT * self.table["inner_radius"][ids]
        self.table["acceleration"][ids] += np.where(is_far, np.inf, 0)

    def mark_placed(self, ids: BodyIds) -> None:
        """Flags bodies as teleported: their next overlaps count as initial penetration."""
        self.table["was_placed"][ids], self.has_placed = 1, True

    def clear_placed(self) -> None:
        self.table["was_placed"], self.has_placed = 0, False

    def forget_motion(self) -> None:
        """Sets the previous poses to the present ones, so that CCD sees no motion."""
        self.table["previous_position"] = self.table["position"]
        self.table["previous_rotation"] = self.table["rotation"]

    def set_velocity(self, id: int, velocity: Array) -> None:
        self.table["velocity"][id] = padded(velocity)
        self._set_in_motion(id)

    def set_angular_velocity(self, id: int, velocity: Array) -> None:
        self.table["angular_velocity"][id] = padded(velocity)
        self._set_in_motion(id)

    def surface_velocity(self, id: int) -> Array:
        """In the axes of the shape as it was given."""
        return self.geometry_pose(id).rotation @ self.table["surface_velocity"][id, :3]

    def set_surface_velocity(self, id: int, velocity: Array) -> None:
        local = padded(velocity)[:3] @ self.geometry_pose(id).rotation
        self.table["surface_velocity"][id], self.has_conveyors = padded(local), True
        self._set_in_motion(id)

    def _set_in_motion(self, id: int) -> None:
        if self.table["type"][id] == BodyType.STATIC:
            self.table["type"][id], self._lists = BodyType.KINEMATIC, None
        self.wake(id)

    def apply_force(self, id: int, force: Array, torque: Array) -> None:
        self.table["force"][id] += padded(force)
        self.table["torque"][id] += padded(torque)
        self._has_forces = True
        self.wake(id)

    def apply_impulse(self, id: int, linear: Array, angular: Array) -> None:
        row = self.table[id]
        row["velocity"] += padded(linear * row["inverse_mass"])
        row["angular_velocity"] += angular @ row["inverse_inertia"]
        self.wake(id)

    def poses(self, ids: Array, blend: float = 1, *, of_shapes: bool = True) -> Pose:
        """With a row for each. See `read_poses`."""
        rotations, origins = np.empty((len(ids), 3, 3)), np.empty((len(ids), 3))
        read_poses(self.table, ids, blend, of_shapes, origins, rotations)
        return Pose(rotations, origins)

    def shape_pose(self, id: int, blend: float = 1) -> Pose:
        rotations, origins = self.poses(np.array([id]), blend)
        return Pose(rotations[0], origins[0])

    def geometry_pose(self, id: int) -> Pose:
        """In the space of the shape."""
        row = self.table[id]
        return Pose(row["geometry_axes"][:, :3].T.copy(), row["geometry_origin"][:3].copy())

    def placement(self, id: int) -> Placement:
        return Placement(self.shape_pose(id), float(self.table["angle"][id]))

    def place(self, id: int, placement: Placement, *, is_jump: bool) -> None:
        """After a jump, it is not drawn on its way there."""
        self._place(self.table[id : id + 1], placement, is_jump)

    def _place(self, rows: Array, placement: Placement, is_jump: bool) -> None:
        (rotations, origins), rows["angle"] = placement
        place_bodies(rows, origins.ravel(), rotations.ravel(), self.dim, is_jump)

    def reshaped_dynamic(self, settings: Settings) -> list[int]:
        """The dynamic bodies whose mass and form come from earlier values of their Params."""
        return [
            id
            for id in sorted(self.animated)
            if self.table["type"][id] == BodyType.DYNAMIC
            and self.info[id].form != self.info[id].shape.geometry.fingerprint(settings)
        ]

    def set_target(self, id: int, target: Placement) -> None:
        self.info[id].target = target
        self.animated.add(id)

    def place_new_colliders(self, settings: Settings) -> None:
        """Teleports colliders that have not yet stepped to the poses that their Params give."""
        for id in self.animated:
            info = self.info[id]
            if info.shape.is_animated and not info.has_stepped:
                placement = self.placement(id)
                _set_geometry_pose(self.table[id], info.shape.geometry_pose(settings))
                self.place(id, placement, is_jump=True)
            info.has_stepped = True

    def begin_moves(self, dt: float, settings: Settings) -> bool:
        """Sets the velocities of kinematic moves. Gives whether a Param reshaped any body."""
        reshaped: set[CollisionGeometry] = set()
        for id in sorted(self.animated):
            info = self.info[id]
            geometry = info.shape.geometry
            if info.fingerprint != (fingerprint := geometry.fingerprint(settings)):
                info.fingerprint = fingerprint
                reshaped.add(geometry)
            if info.shape.is_animated:
                info.target = info.target or self.placement(id)
                _set_geometry_pose(self.table[id], info.shape.geometry_pose(settings))
            if info.target:
                self._move_toward(id, info.target, dt)
        for geometry in reshaped:  # every body that shares a handle must let go of its address
            self.queries.forget(geometry)
            ids = [id for id in self.animated if self.info[id].shape.geometry is geometry]
            for name in ("proxy_count", *(query.column for query in SDF_QUERIES)):
                self.table[name][ids] = 0
        return bool(reshaped)

    def _move_toward(self, id: int, target: Placement, dt: float) -> None:
        row, there = self.table[id], self.table[id : id + 1].copy()
        self._place(there, target, is_jump=False)
        change = there["rotation"][0, :, :3].T @ row["rotation"][:, :3]
        axis, angle = quat_to_axis_angle(quat_from_matrix(change))
        turn = axis * angle
        if self.dim == 2:
            whole_turns = round(float(target.angle - row["angle"] - turn[2]) / (2 * np.pi))
            turn = np.array([0, 0, turn[2] + 2 * np.pi * whole_turns])
        row["velocity"] = (there["position"][0] - row["position"]) / dt
        row["angular_velocity"] = padded(turn) / dt
        if row["type"] == BodyType.STATIC:
            self._set_in_motion(id)

    def end_step(self) -> None:
        """Clears the forces, and stops kinematic moves exactly on their targets."""
        if self._has_forces:
            self.table["force"] = self.table["torque"] = 0
            self._has_forces = False
        for id in sorted(self.animated) if self.animated else ():
            info = self.info[id]
            if info.target:
                self.place(id, info.target, is_jump=False)
                self.table["velocity"][id] = self.table["angular_velocity"][id] = 0
                info.target = None
            if not info.shape.follows_params:
                self.animated.discard(id)

    def bind_query(self, query: SDFQuery, ids: Array, settings: Settings) -> None:
        """Stores the address of the compiled query in these bodies' rows."""
        handles = self.table[query.column]
        for id in ids[handles[ids] == 0].tolist():
            handles[id] = self.queries.address(self.info[id].shape.geometry, query, settings)

    def bind_proxy_spheres(self, ids: Array, settings: Settings) -> None:
        for id in ids[self.table["proxy_count"][ids] == 0].tolist():
            self.queries.bind_proxy_spheres(self.table[id], self.info[id].shape.geometry, settings)

    def __getstate__(self) -> dict[str, Any]:
        """Leaves out the addresses of compiled queries. A copy binds its own."""
        table = resized(self.table, len(self.table))
        for query in SDF_QUERIES:
            table[query.column] = 0
        return {**vars(self), "table": table, "_rows": table}


def _set_geometry_pose(rows: Array, pose: Pose) -> None:
    rows["geometry_axes"], rows["geometry_origin"] = as_mat(pose.rotation), padded(pose.translation)


def local_point(row: np.void, point: Array) -> Array:
    """A point of the world, in the local space of the body that has this row."""
    return padded(row["rotation"] @ (padded(point) - row["position"])) + row["local_center"]


def world_point(row: np.void, point: Array) -> Array:
    """The inverse of `local_point`."""
    return row["position"] + (point - row["local_center"])[:3] @ row["rotation"]
