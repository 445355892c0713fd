"""The table of a world's colliders and rigid bodies. A body's id is its row."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...kernels import Array, FormulaHandle, allocate, extended, padded
from ...lang.inputs import Settings
from ...math.rotations import quat_from_matrix, quat_to_axis_angle
from ..geometry.body_shape import BodyShape
from ..geometry.collision_geometry import HUGE, CollisionGeometry, ShapeType
from ..geometry.mass import MassProperties, volume_properties
from ..geometry.pose import Pose, as_mat
from ..geometry.proxy_spheres import Sphere, proxy_spheres
from ..geometry.sdf_queries import SDF_QUERIES, SDFQuery
from .records import BodyRow, BodyType

MAX_BODIES = 2**20

BodyIds = int | list[int] | Array | slice


class Placement(NamedTuple):
    """Where a body's shape is, as the user gave it."""

    pose: Pose
    angle: float  # in 2D, counting whole turns


class BodyDefinition(NamedTuple):
    shape: BodyShape
    type: BodyType
    placement: Placement
    mass: MassProperties | None  # None unless it is dynamic
    properties: Mapping[str, ArrayLike]  # further fields of its `BodyRow`
    is_visible: bool


@dataclass
class BodyInfo:
    """The part of a body's state that kernels never read."""

    shape: BodyShape
    geometry_pose: Pose  # in the space of the shape
    is_visible: bool
    serial: int  # unlike an id, it is not used again after a state is restored
    has_stepped: bool = False
    target: Placement | None = None  # where a kinematic move ends, after the next step
    fingerprint: object = None  # the values of its geometry's Params in the last step


class Bodies:
    """All of a world's bodies. A removed one keeps its row in `table`, but leaves `info`."""

    def __init__(self, dim: int) -> None:
        self.dim, self.table = dim, allocate(BodyRow, 1)
        for name in ("rotation", "predicted_rotation", "previous_rotation"):
            self.table[name] = as_mat(np.eye(3))
        self.info: dict[int, BodyInfo] = {}
        self.dynamic_count = self.last_serial = 0
        self.has_restitution = self.has_rolling_resistance = False
        self.animated: set[int] = set()  # the bodies that have a target or follow Params
        self.param_names: set[str] = set()  # of all bodies, removed ones too
        self.proxy_spheres = allocate(Sphere, 0)
        self._proxy_starts: dict[CollisionGeometry, int] = {}
        self._users: Counter[CollisionGeometry] = Counter()  # how many bodies have each
        self._start_positions, self._start_rotations = np.zeros((0, 4)), np.zeros((0, 3, 4))
        self._handles: dict[tuple[CollisionGeometry, SDFQuery], FormulaHandle] = {}

    def add(self, definition: BodyDefinition, settings: Settings) -> int:
        id, shape, geometry = len(self.table), definition.shape, definition.shape.geometry
        geometry_pose, (center, half) = shape.geometry_pose(settings), geometry.bounds(settings)
        if geometry.node.depends_on_params and definition.type != BodyType.DYNAMIC:
            center, half = center * 0, half * 0 + HUGE  # a Param may give it any size
        self.table = extended(self.table, 1)
        row = self.table[id]
        row["type"], row["shape_type"] = definition.type, geometry.shape_type
        row["is_awake"], row["was_placed"], row["is_convex"] = 1, 1, geometry.node.is_convex
        row["bounds_center"], row["bounds_half"] = padded(center), padded(half)
        for name, value in definition.properties.items():
            row[name] = value
        if definition.mass is None:
            row["principal_axes"] = as_mat(np.eye(3))
            if not shape.is_animated:  # so that it turns about the origin of the shape as given
                row["local_center"] = padded(geometry_pose.inverse().translation)
        else:
            _set_mass(row, definition.mass)
        is_sphere = geometry.shape_type == ShapeType.SPHERE
        if is_sphere:
            row["max_extent"] = np.linalg.norm(row["local_center"]) + half[0]
        else:
            offset = abs(row["bounds_center"] - row["local_center"])
            row["max_extent"] = np.linalg.norm(offset + row["bounds_half"])
        if definition.mass is None:
            row["inner_radius"] = half[0] if is_sphere else row["max_extent"]
        else:
            volume = geometry.cached(volume_properties, settings)
            row["inner_radius"] = volume.inner_radius
            row["inner_center"] = padded(volume.inner_center)
        self.last_serial += 1
        self._users[geometry] += 1
        self.info[id] = BodyInfo(shape, geometry_pose, definition.is_visible, self.last_serial)
        if shape.follows_params:
            self.animated.add(id)
            self.param_names |= shape.shape.field.params.keys()
        self.dynamic_count += definition.type == BodyType.DYNAMIC
        self.has_restitution |= bool(row["restitution"])
        self.has_rolling_resistance |= bool(row["rolling_resistance"])
        self.place(id, definition.placement)
        return id

    def remove(self, id: int) -> None:
        row = self.table[id]
        self.dynamic_count -= int(row["type"] == BodyType.DYNAMIC)
        row["type"] = BodyType.REMOVED
        row["velocity"] = row["angular_velocity"] = row["inverse_mass"] = 0
        row["inverse_inertia"] = row["inverse_moments"] = row["inverse_moment_z"] = 0
        self.animated.discard(id)
        geometry = self.info.pop(id).shape.geometry
        self._users[geometry] -= 1
        if not self._users[geometry]:  # a collider that is replaced on each frame must not pile up
            del self._users[geometry]
            self._proxy_starts.pop(geometry, None)
            for query in SDF_QUERIES:
                self._handles.pop((geometry, query), None)
        for query in SDF_QUERIES:
            row[query.column] = 0

    @property
    def ids(self) -> Array:
        """The ids of all bodies that have not been removed, in order."""
        return np.flatnonzero(self.table["type"])

    @property
    def collider_ids(self) -> Array:
        """The ids of the static and the kinematic bodies."""
        ids = self.ids
        return ids[self.table["inverse_mass"][ids] == 0]

    def wake(self, ids: BodyIds) -> None:
        self.table["sleep_time"][ids], self.table["is_awake"][ids] = 0, 1

    def restart_sleep_timer(self, ids: BodyIds) -> None:
        """Zeroes `sleep_time`, so that the next step wakes these bodies and their islands."""
        self.table["sleep_time"][ids] = 0

    def mark_placed(self, ids: BodyIds) -> None:
        """Flags bodies as teleported: their next overlaps count as initial penetration."""
        self.table["was_placed"][ids] = 1

    def clear_placed(self) -> bool:
        """Clears the flags of `mark_placed`. Gives whether any was set."""
        was_any = bool(self.table["was_placed"].any())
        self.table["was_placed"] = 0
        return was_any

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

    def set_surface_velocity(self, id: int, velocity: Array) -> None:
        """The velocity is in the axes of the shape as it was given."""
        row, local = self.table[id], padded(velocity)[:3] @ self.info[id].geometry_pose.rotation
        row["surface_velocity"] = padded(local)
        row["travel"] += row["max_extent"]  # so that its manifolds are found anew
        self._set_in_motion(id)

    def _set_in_motion(self, id: int) -> None:
        if self.table["type"][id] == BodyType.STATIC:
            self.table["type"][id] = BodyType.KINEMATIC
        self.wake(id)

    def apply_force(self, id: int, force: Array, torque: Array) -> None:
        self.table["force"][id] += padded(force)
        self.table["torque"][id] += padded(torque)
        self.wake(id)

    def apply_impulse(self, id: int, linear: Array, angular: Array) -> None:
        row = self.table[id]
        row["velocity"] += padded(linear * row["inverse_mass"])
        row["angular_velocity"] += angular @ row["inverse_inertia"]
        self.wake(id)

    def poses(self, blend: float, ids: slice = slice(None)) -> tuple[Array, Array]:
        """Rotations and centres of mass, a share `blend` of the way through the last step."""
        rows = self.table[ids]
        rotations = rows["rotation"][..., :3].swapaxes(1, 2).copy()
        positions = rows["position"][:, :3].copy()
        if blend < 1:
            start_positions = self._start_positions[ids][..., :3]
            start_rotations = self._start_rotations[ids][..., :3].swapaxes(1, 2)
            old = slice(len(start_positions))  # the bodies that were there before the step
            positions[old] += (start_positions - positions[old]) * (1 - blend)
            u, _, v = np.linalg.svd(rotations[old] * blend + start_rotations * (1 - blend))
            rotations[old] = u @ v  # the rotation that is nearest to the blended matrix
        return rotations, positions

    def shape_pose(self, id: int, blend: float = 1) -> Pose:
        """The pose of the shape as it was given. `blend` is as for `poses`."""
        rotations, positions = self.poses(blend, slice(id, id + 1))
        origin = positions[0] - rotations[0] @ self.table["local_center"][id, :3]
        return Pose(rotations[0], origin).compose(self.info[id].geometry_pose.inverse())

    def _mass_pose(self, id: int, shape_pose: Pose) -> Pose:
        """The rotation and the centre of mass that put the shape at this pose."""
        rotation, origin = shape_pose.compose(self.info[id].geometry_pose)
        return Pose(rotation, origin + rotation @ self.table["local_center"][id, :3])

    def place(self, id: int, placement: Placement) -> None:
        row, (rotation, position) = self.table[id], self._mass_pose(id, placement.pose)
        axes = rotation @ row["principal_axes"][:, :3].T
        row["inverse_inertia"] = as_mat(axes * row["inverse_moments"][:3] @ axes.T)
        row["position"], row["rotation"] = padded(position), as_mat(rotation)
        row["angle"] = placement.angle

    def _placement(self, id: int) -> Placement:
        return Placement(self.shape_pose(id), float(self.table["angle"][id]))

    def set_target(self, id: int, target: Placement) -> None:
        self.info[id].target = target
        self.animated.add(id)

    def place_new_colliders(self, settings: Settings) -> None:
        """Teleports colliders that have not yet stepped to the poses that their Params give."""
        for id in self.animated:
            info = self.info[id]
            if info.shape.is_animated and not info.has_stepped:
                placement = self._placement(id)
                info.geometry_pose = info.shape.geometry_pose(settings)
                self.place(id, placement)
            info.has_stepped = True

    def begin_step(self, dt: float, settings: Settings) -> bool:
        """Sets the velocities of kinematic moves. Gives whether a Param reshaped any body."""
        self._start_positions = self.table["position"].copy()
        self._start_rotations = self.table["rotation"].copy()
        reshaped: set[CollisionGeometry] = set()
        for id in sorted(self.animated):
            info = self.info[id]
            geometry = info.shape.geometry
            if info.fingerprint != (fingerprint := geometry.fingerprint(settings)):
                info.fingerprint = fingerprint
                reshaped.add(geometry)
            if info.shape.is_animated:
                info.target = info.target or self._placement(id)
                info.geometry_pose = info.shape.geometry_pose(settings)
            if info.target:
                self._move_toward(id, info.target, dt)
        if reshaped:
            self._unbind_queries(reshaped)
        return bool(reshaped)

    def _unbind_queries(self, geometries: set[CollisionGeometry]) -> None:
        """Frees their handles. Every body that shares one must let go of its address."""
        ids = [id for id in self.animated if self.info[id].shape.geometry in geometries]
        for query in SDF_QUERIES:
            self.table[query.column][ids] = 0
            for geometry in geometries:
                self._handles.pop((geometry, query), None)

    def _move_toward(self, id: int, target: Placement, dt: float) -> None:
        row, (rotation, position) = self.table[id], self._mass_pose(id, target.pose)
        axis, angle = quat_to_axis_angle(quat_from_matrix(rotation @ row["rotation"][:, :3]))
        turn = axis * angle
        if self.dim == 2:
            whole_turns = round((target.angle - row["angle"] - turn[2]) / (2 * np.pi))
            turn = np.array([0, 0, turn[2] + 2 * np.pi * whole_turns])
        row["velocity"] = padded(position - row["position"][:3]) / dt
        row["angular_velocity"] = padded(turn) / dt
        row["type"] = BodyType.KINEMATIC

    def end_step(self) -> None:
        """Clears the forces, and stops kinematic moves exactly on their targets."""
        self.table["force"] = self.table["torque"] = 0
        for id in sorted(self.animated):
            info = self.info[id]
            if info.target:
                self.place(id, info.target)
                self.table["velocity"][id] = self.table["angular_velocity"][id] = 0
                info.target = None
            if not info.shape.follows_params:
                self.animated.discard(id)

    def bind_query(self, query: SDFQuery, ids: Array, settings: Settings) -> None:
        """Stores the address of the compiled query in these bodies' rows."""
        handles = self.table[query.column]
        for id in ids[handles[ids] == 0].tolist():
            geometry = self.info[id].shape.geometry
            if (geometry, query) not in self._handles:
                field = geometry.field
                formula = field.stand_in.derived(query.compile)
                self._handles[geometry, query] = FormulaHandle(
                    formula, field.linked(geometry.settings(settings))
                )
            handles[id] = self._handles[geometry, query].address

    @property
    def query_handles(self) -> Iterable[FormulaHandle]:
        return self._handles.values()

    def bind_proxy_spheres(self, ids: Array, settings: Settings) -> None:
        """Gives these bodies their proxy spheres, which are computed on first use."""
        for id in ids[self.table["proxy_count"][ids] == 0].tolist():
            geometry, row = self.info[id].shape.geometry, self.table[id]
            proxies = geometry.cached(proxy_spheres, settings)
            count = len(proxies.spheres)
            if geometry not in self._proxy_starts:
                self._proxy_starts[geometry] = len(self.proxy_spheres)
                self.proxy_spheres = extended(self.proxy_spheres, count)
                self.proxy_spheres[-count:] = proxies.spheres
            row["proxy_error"], row["proxy_min_radius"] = proxies.error, proxies.min_radius
            row["proxy_start"] = self._proxy_starts[geometry]
            row["proxy_count"] = min(count, len(self.proxy_spheres) - row["proxy_start"])

    def __getstate__(self) -> dict[str, Any]:
        """Leaves out the addresses of compiled queries. A copy binds its own."""
        table = self.table.copy()
        for query in SDF_QUERIES:
            table[query.column] = 0
        return {**vars(self), "table": table, "_handles": {}}


def local_point(row: np.void, point: Array) -> Array:
    """A point of the world, in the local space of the body that has this row."""
    return padded(row["rotation"] @ (padded(point) - row["position"])) + row["local_center"]


def world_point(row: np.void, point: Array) -> Array:
    """The inverse of `local_point`."""
    return row["position"] + (point - row["local_center"])[:3] @ row["rotation"]


def _set_mass(row: np.void, properties: MassProperties) -> None:
    moments, axes = np.array([np.inf, np.inf, properties.inertia.flat[0]]), np.eye(3)
    if properties.inertia.size > 1:
        moments, axes = np.linalg.eigh(properties.inertia)
        axes[:, 2] = np.cross(axes[:, 0], axes[:, 1])
    row["inverse_mass"], row["local_center"] = 1 / properties.mass, padded(properties.center)
    row["principal_axes"], row["inverse_moments"] = as_mat(axes), padded(1 / moments)
    row["inverse_moment_z"] = 1 / moments[2]
