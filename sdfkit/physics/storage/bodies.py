"""The table of a world's colliders and bodies. Row 0 is the ground, which has no shape."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...fields.bounds import TreeBounds
from ...fields.nodes.placement import Translate
from ...fields.nodes.surface import Color
from ...kernels import Array, Vec, allocate, extended, padded
from ...kernels.bvh import BVHNode, build_bvh
from ...lang.inputs import Settings, fingerprint
from ...math.rotations import quat_from_matrix, quat_to_axis_angle
from ...shape import Shape
from ..collision import sdf_queries
from ..collision.sdf_pair import Ball
from .geometry import Core, peeled
from .mass import Bulk, skin_of
from .records import BALL, DYNAMIC, GONE, KINEMATIC, Solid

MAX_SOLIDS = 2**20

Pose = tuple[Array, Array]  # a rotation matrix and a translation, both in 3D


def composed(outer: Pose, inner: Pose) -> Pose:
    return outer[0] @ inner[0], outer[1] + outer[0] @ inner[1]


def inverted(pose: Pose) -> Pose:
    return pose[0].T, -pose[1] @ pose[0]


def in_3d(matrix: Array) -> Array:
    whole = np.eye(3)
    whole[: len(matrix), : len(matrix)] = matrix
    return whole


def columns(matrix: Array) -> Array:
    """As a `Mat`."""
    return padded(np.swapaxes(matrix, -1, -2))


class Form:
    """A shape as it was given, taken apart."""

    def __init__(self, shape: Shape, follows_params: bool) -> None:
        self.shape, self.follows_params = shape, follows_params
        node, self._placements, paints = peeled(shape.node, follows_params)
        self.core = Core.of(node)
        self.is_animated = any(not isinstance(p.arguments[0], np.ndarray) for p in self._placements)
        self.paint = {isinstance(each, Color): each.arguments[0] for each in reversed(paints)}

    @staticmethod
    def of(shape: Shape, follows_params: bool) -> "Form":
        return shape.field.derived(_form, shape, follows_params)

    def __reduce__(self) -> tuple[Any, ...]:
        return Form.of, (self.shape, self.follows_params)

    def __deepcopy__(self, _: Any) -> "Form":
        return self

    def inner_pose(self, settings: Settings) -> Pose:
        """Of the core, in the shape's space."""
        extent: TreeBounds = self.shape.field
        pose, number = (np.eye(3), np.zeros(3)), extent.numbers(extent.own(settings))
        for node in self._placements:
            value = number(node.arguments[0])
            is_shift = isinstance(node, Translate)
            step = (np.eye(3), padded(value)[:3]) if is_shift else (in_3d(value), np.zeros(3))
            pose = composed(pose, step)
        return pose


def _form(field: object, shape: Shape, follows_params: bool) -> Form:
    return Form(shape, follows_params)


@dataclass
class Entry:
    form: Form
    inner: Pose
    is_visible: bool = True
    is_new: bool = True  # it has seen no step
    target: tuple[Pose, float] | None = None  # the shape's pose and angle after the next step
    seen: Any = None  # the values of its Params, if its core has any


class Solids:
    def __init__(self, dim: int) -> None:
        self.dim, self.table = dim, allocate(Solid, 1)
        for name in ("axes", "ahead_axes", "former_axes"):
            self.table[name] = columns(np.eye(3))
        self.entries: dict[int, Entry] = {}
        self.dynamic = 0  # how many
        self.moving: set[int] = set()  # those that have a target or follow Params
        self.tree, self.is_tree_stale = allocate(BVHNode, 0), False
        self.skin, self._skin_starts = allocate(Ball, 0), dict[Core, int]()
        self.previous = (np.zeros((0, 4)), np.zeros((0, 3, 4)))
        self._tickets: dict[tuple[Core, str], Any] = {}

    def add(self, form: Form, kind: int, fields: dict[str, Any], settings: Settings) -> int:
        """It is yet to be placed."""
        index, core, inner = len(self.table), form.core, form.inner_pose(settings)
        self.table = extended(self.table, 1)
        row, (center, half) = self.table[index], core.box(settings)
        if core.node.is_live and kind != DYNAMIC:
            center, half = center * 0, half * 0 + 1e9
        own = {"kind": kind, "form": core.form, "is_awake": 1, "principal_axes": columns(np.eye(3))}
        own |= {
            "is_convex": core.node.is_convex,
            "box_center": padded(center),
            "box_half": padded(half),
        }
        if not form.is_animated:  # so that it turns about the origin of the shape as given
            own["center"] = padded(inverted(inner)[1])
        for name, value in (own | fields).items():
            row[name] = value
        corner = np.linalg.norm(abs(row["box_center"] - row["center"]) + row["box_half"])
        row["reach"] = np.linalg.norm(row["center"]) + half[0] if core.form == BALL else corner
        if kind != DYNAMIC:
            row["thickness"] = half[0] if core.form == BALL else row["reach"]
        self.entries[index] = Entry(form, inner)
        if form.is_animated or core.node.is_live:
            self.moving.add(index)
        self.is_tree_stale, self.dynamic = True, self.dynamic + (kind == DYNAMIC)
        return index

    def remove(self, index: int) -> None:
        row = self.table[index]
        self.dynamic -= int(row["kind"] == DYNAMIC)
        row["kind"], row["weight"], row["velocity"], row["spin"] = GONE, 0, 0, 0
        row["inverse_inertia"] = row["inverse_moments"] = row["inverse_moment"] = 0
        del self.entries[index]
        self.moving.discard(index)
        self.is_tree_stale = True

    def poses(self, blend: float, chosen: slice = slice(None)) -> Pose:
        """The axes and the centres of mass, a share `blend` through the last step."""
        now = self.table[chosen]
        axes, positions = now["axes"][..., :3].swapaxes(1, 2).copy(), now["position"][:, :3].copy()
        if blend < 1:
            places, turns = (each[chosen][..., :3] for each in self.previous)
            old = slice(len(places))  # those that were there before the step
            positions[old] += (places - positions[old]) * (1 - blend)
            u, _, v = np.linalg.svd(axes[old] * blend + turns.swapaxes(1, 2) * (1 - blend))
            axes[old] = u @ v
        return axes, positions

    def pose(self, index: int, blend: float = 1) -> Pose:
        """Of the shape as it was given. With `blend`, that far through the last step."""
        [axes], [position] = self.poses(blend, slice(index, index + 1))
        core = (axes, position - axes @ self.table["center"][index, :3])
        return composed(core, inverted(self.entries[index].inner))

    def _motion_pose(self, index: int, pose: Pose, inner: Pose) -> Pose:
        axes, origin = composed(pose, inner)
        return axes, origin + axes @ self.table["center"][index, :3]

    def place(self, index: int, pose: Pose, angle: float) -> None:
        row = self.table[index]
        axes, position = self._motion_pose(index, pose, self.entries[index].inner)
        principal = axes @ row["principal_axes"][:, :3].T
        row["inverse_inertia"] = columns(principal * row["inverse_moments"][:3] @ principal.T)
        row["position"], row["axes"], row["angle"] = padded(position), columns(axes), angle

    def pose_new(self, settings: Settings) -> None:
        """A Param that was set before a collider's first step puts it there, and sweeps nothing."""
        for index in self.moving:
            entry = self.entries[index]
            if entry.is_new and entry.form.is_animated:
                pose, entry.inner = self.pose(index), entry.form.inner_pose(settings)
                self.place(index, pose, float(self.table["angle"][index]))
            entry.is_new = False

    def start_step(self, dt: float, settings: Settings) -> bool:
        """Sets the velocities that lead to the targets. Gives whether any shape has changed."""
        self.previous = (self.table["position"].copy(), self.table["axes"].copy())
        has_changed = False
        for index in sorted(self.moving):
            entry, row = self.entries[index], self.table[index]
            core = entry.form.core
            if core.node.is_live and entry.seen != (
                seen := fingerprint(core.field.params.values(), settings)
            ):
                entry.seen, has_changed = seen, True
                self._tickets = {key: t for key, t in self._tickets.items() if key[0] is not core}
                row["probe"] = row["inscribe"] = row["lowest"] = 0
            if entry.form.is_animated:
                entry.target = entry.target or (self.pose(index), float(row["angle"]))
                entry.inner = entry.form.inner_pose(settings)
            if entry.target:
                axes, position = self._motion_pose(index, entry.target[0], entry.inner)
                axis, angle = quat_to_axis_angle(quat_from_matrix(axes @ row["axes"][:, :3]))
                turn = axis * angle
                if self.dim == 2:  # with the whole turns that were asked for
                    asked = entry.target[1] - row["angle"]
                    turn = np.array(
                        [0, 0, turn[2] + 2 * np.pi * round((asked - turn[2]) / (2 * np.pi))]
                    )
                row["velocity"] = padded(position - row["position"][:3]) / dt
                row["spin"] = padded(turn) / dt
                row["kind"] = KINEMATIC
        return has_changed

    def end_step(self) -> None:
        self.table["force"] = self.table["torque"] = 0
        for index in sorted(self.moving):
            entry = self.entries[index]
            if entry.target:
                self.place(index, *entry.target)
                self.table["velocity"][index] = self.table["spin"][index] = 0
                entry.target = None
            if not (entry.form.is_animated or entry.form.core.node.is_live):
                self.moving.discard(index)

    def plant(self) -> None:
        """Builds the tree of their boxes."""
        alive = np.flatnonzero(self.table["kind"] != GONE)
        lo, hi = (
            self.table[end][alive].reshape(-1).view(allocate(Vec, 0).dtype) for end in ("lo", "hi")
        )
        self.tree, self.is_tree_stale = build_bvh(lo, hi), False
        items = self.tree["item"]
        self.tree["item"] = np.where(items < 0, -1, np.append(alive, -1)[items])

    def bind(self, formula: str, indices: Array, settings: Settings) -> None:
        """Gives these solids a ticket for one of the formulas in `probes`."""
        for index in indices[self.table[formula][indices] == 0].tolist():
            core = self.entries[index].form.core
            if (core, formula) not in self._tickets:
                callee = core.field.derived(getattr(sdf_queries, formula))
                work = 2**14 if core.node.is_live else 2**21
                self._tickets[core, formula] = callee.handle(core.settings(settings), work)
            self.table[formula][index] = self._tickets[core, formula][0].ctypes.data

    def give_skins(self, indices: Array, settings: Settings) -> None:
        for index in indices[self.table["skin_count"][indices] == 0].tolist():
            core, row = self.entries[index].form.core, self.table[index]
            balls, row["skin_error"], row["skin_finest"] = skin_of(core, settings)
            if core not in self._skin_starts:
                self._skin_starts[core] = len(self.skin)
                self.skin = extended(self.skin, len(balls))
                self.skin[-len(balls) :] = balls
            row["skin_start"] = self._skin_starts[core]
            row["skin_count"] = min(len(balls), len(self.skin) - row["skin_start"])

    def __getstate__(self) -> dict[str, Any]:
        """Tickets are addresses, which mean nothing to a copy."""
        table = self.table.copy()
        table["probe"] = table["inscribe"] = table["lowest"] = 0
        return {**vars(self), "table": table, "_tickets": {}}


def mass_fields(bulk: Bulk, mass: float, center: Array, inertia: Array) -> dict[str, Any]:
    """For a dynamic body. `inertia` is a matrix in 3D, and has one number in 2D."""
    moments, axes = np.array([np.inf, np.inf, inertia.flat[0]]), np.eye(3)
    if inertia.size > 1:
        moments, axes = np.linalg.eigh(inertia)
        axes[:, 2] = np.cross(axes[:, 0], axes[:, 1])
    return {
        "weight": 1 / mass,
        "inverse_moment": 1 / moments[2],
        "center": padded(center),
        "principal_axes": columns(axes),
        "inverse_moments": padded(1 / moments),
        "thickness": bulk.thickness,
        "core": padded(bulk.deepest),
    }
