"""`ConstraintSet`: all the constraints, joints, grabs and faces that a world was given."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...kernels import Array, allocate, extended
from ...kernels.hash_table import unordered_pair_keys
from ...kernels.union_find import connected_components
from ...lang.inputs import params_by_name
from ..geometry.pose import Pose
from ..storage.records import GROUND
from ..storage.state import SimulationState
from .distance import Sticks
from .formula import FormulaConstraints
from .grab import NO_PARTICLE, GrabRow
from .joint import JointRow


class StickGroup(NamedTuple):
    sticks: Sticks
    collide: bool
    is_visible: bool


class FaceGroup(NamedTuple):
    triangles: Array
    collide: bool


class ConstraintSet:
    """Each addition gets a new key. `version` goes up with every addition and removal.

    The arrays of joints and of grabs are sorted by key.
    """

    def __init__(self) -> None:
        self.version = self.last_key = 0
        self.stick_groups: dict[int, StickGroup] = {}
        self.formula_groups: dict[int, FormulaConstraints] = {}
        self.face_groups: dict[int, FaceGroup] = {}
        self.param_names: set[str] = set()  # of all formulas, removed ones too
        self.joints, self.grabs = allocate(JointRow, 0), allocate(GrabRow, 0)

    def _next_key(self) -> int:
        self.version += 1
        self.last_key += 1
        return self.last_key

    def add_sticks(self, group: StickGroup) -> int:
        self.stick_groups[key := self._next_key()] = group
        return key

    def add_formulas(self, group: FormulaConstraints) -> int:
        self.formula_groups[key := self._next_key()] = group
        self.param_names |= params_by_name(group.function.routine.graph.inputs).keys()
        return key

    def add_faces(self, group: FaceGroup) -> int:
        self.face_groups[key := self._next_key()] = group
        return key

    def add_joint(self, fields: Mapping[str, ArrayLike]) -> int:
        self.joints = extended(self.joints, 1)
        return self._fill(self.joints[-1], fields)

    def add_grab(self, fields: Mapping[str, ArrayLike]) -> int:
        self.grabs = extended(self.grabs, 1)
        return self._fill(self.grabs[-1], fields)

    def _fill(self, row: np.void, fields: Mapping[str, ArrayLike]) -> int:
        for name, value in fields.items():
            row[name] = value
        row["key"] = key = self._next_key()
        return key

    def remove(self, key: int) -> None:
        """Removes the group, joint or grab that has this key, if it is still there."""
        for groups in (self.stick_groups, self.formula_groups, self.face_groups):
            groups.pop(key, None)
        self.joints = self.joints[self.joints["key"] != key]
        self.grabs = self.grabs[self.grabs["key"] != key]
        self.version += 1

    def move_anchors(self, id: int, change: Pose) -> None:
        """Maps all that is fixed to a body into the local space of its new shape."""
        rotation, translation = change
        held = [(self.grabs, "body", "local_point")]
        held += [(each.anchors, "body", "local_point") for each in self.formula_groups.values()]
        held += [(self.joints, end, f"{end}_point") for end in ("parent", "child")]
        for rows, owner, name in held:
            is_own = rows[owner] == id
            rows[name][is_own, :3] = rows[name][is_own, :3] @ rotation.T + translation
        for end in ("parent", "child"):
            axes, is_own = self.joints[f"{end}_axes"], self.joints[end] == id
            axes[is_own, :, :3] = axes[is_own, :, :3] @ rotation.T
        self.version += 1

    def remove_body(self, id: int) -> Array:
        """Removes all that holds the body. Gives the bodies of its joints."""
        is_joined = (self.joined_bodies == id).any(axis=1)
        neighbors = self.joined_bodies[is_joined].ravel()
        self.joints, self.grabs = self.joints[~is_joined], self.grabs[self.grabs["body"] != id]
        self.formula_groups = {
            key: each for key, each in self.formula_groups.items() if id not in each.anchors["body"]
        }
        self.version += 1
        return neighbors

    @property
    def sticks(self) -> Sticks:
        """The sticks of all groups, concatenated."""
        none = Sticks(np.zeros((0, 2), np.int64), *np.zeros((4, 0)))
        groups = (each.sticks for each in self.stick_groups.values())
        return Sticks(*map(np.concatenate, zip(none, *groups, strict=True)))

    @property
    def colliding_corners(self) -> Array:
        """A row of three particles for each face and stick that collides. A stick's is a, b, a."""
        parts = [
            each.sticks.ends[:, [0, 1, 0]] for each in self.stick_groups.values() if each.collide
        ]
        parts += [each.triangles for each in self.face_groups.values() if each.collide]
        return np.concatenate([np.zeros((0, 3), np.int64), *parts])

    @property
    def joined_bodies(self) -> Array:
        """A row for each joint, with its parent and its child."""
        pairs = np.empty((len(self.joints), 2), np.int64)
        pairs[:, 0], pairs[:, 1] = self.joints["parent"], self.joints["child"]
        return pairs

    @property
    def excluded_pairs(self) -> Array:
        """The keys of the pairs of bodies that a joint keeps from colliding."""
        is_excluded = (self.joints["collide_connected"] == 0) & (self.joints["parent"] != GROUND)
        return unordered_pair_keys(self.joined_bodies[is_excluded])

    @property
    def anchored_bodies(self) -> Array:
        """The bodies that grabs and formula constraints hold."""
        grabbed = self.grabs["body"][self.grabs["particle"] == NO_PARTICLE]
        anchors = (each.anchors["body"] for each in self.formula_groups.values())
        return np.concatenate([grabbed, *anchors])

    def connected_mass(self, state: SimulationState, member: int) -> float:
        """The mass of all that is tied to `member`: a particle, or a body numbered after those."""
        count, bodies = len(state.particles), state.bodies.table
        inverse_masses = np.concatenate([state.particles.inverse_masses, bodies["inverse_mass"]])
        pairs = [self.sticks.ends, count + self.joined_bodies]
        for each in self.formula_groups.values():
            members = each.members(count)
            pairs += [members[:, [0, k]] for k in range(1, members.shape[1])]
        ties = np.concatenate(pairs)
        islands = connected_components(len(inverse_masses), ties[inverse_masses[ties].all(axis=1)])
        return float(
            (1 / inverse_masses[(islands == islands[member]) & (inverse_masses > 0)]).sum()
        )
