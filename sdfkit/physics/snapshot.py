"""`Snapshot`: a copy of what a renderer needs to know of a world at one moment."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..fields.node import Node
from ..kernels import as_floats, padded
from ..lang.aliases import FloatArray, IntArray
from ..lang.inputs import Settings
from .geometry.body_shape import BodyShape
from .simulation import Simulation
from .storage.records import BodyType


class ShapeSnapshot(NamedTuple):
    """A body's shape, in the space that the snapshot's `origins` and `rotations` place."""

    node: Node  # without its outermost translations, rotations and constant materials
    arguments: tuple[FloatArray, ...]  # a primitive's constant arguments; empty for other shapes
    color: FloatArray | None  # the constant colour that was taken off `node`
    finish: FloatArray | None
    has_finish: bool  # whether any part of the shape sets roughness, metal or emission
    center: FloatArray  # of its bounding box, which is finite even if the shape is not
    half_size: FloatArray


@dataclass(frozen=True)
class Snapshot:
    """All vectors are in 3D. In a 2D world, z is 0."""

    dim: int
    settings: Settings  # the time, and the Params that have values
    # Particles, and what joins them.
    positions: FloatArray
    radii: FloatArray
    colors: FloatArray
    sticks: IntArray  # pairs of particles
    hidden_sticks: IntArray
    faces: IntArray
    springs: FloatArray  # the two ends of each visible distance constraint that holds a body
    # Bodies and colliders, with a row for each.
    shapes: list[ShapeSnapshot]  # without repeats; `shape_indices` points into it
    shape_indices: IntArray
    ids: IntArray
    origins: FloatArray
    rotations: FloatArray  # as matrices
    is_dynamic: np.ndarray
    is_awake: np.ndarray
    is_visible: np.ndarray


def take_snapshot(simulation: Simulation, blend: float, settings: Settings) -> Snapshot:
    """`blend` is how far through the last step it is taken, from 0 to 1."""
    particles, bodies, constraints = simulation.particles, simulation.bodies, simulation.constraints
    now, before = (as_floats(each)[:, :3] for each in (particles.positions, particles.step_starts))
    positions = before + (now - before) * blend
    rotations, origins = bodies.poses(np.arange(len(bodies.table)), blend, of_shapes=False)
    springs = [np.zeros((0, 2, 3))]
    for group in constraints.formula_groups.values():
        if group.is_visible:
            held = group.anchors["body"]
            anchors = origins[held] + np.einsum(
                "nij,nj->ni", rotations[held], group.anchors["local_point"][:, :3]
            )
            springs.append(np.vstack([positions, anchors[::-1]])[group.ends])
    sticks = {is_visible: [np.zeros((0, 2), int)] for is_visible in (False, True)}
    for each in constraints.stick_groups.values():
        sticks[bool(each.is_visible)].append(each.sticks.ends)
    faces = [np.zeros((0, 3), int), *(each.triangles for each in constraints.face_groups.values())]
    ids, infos = bodies.ids, bodies.info.values()
    shapes = {shape: k for k, shape in enumerate(dict.fromkeys(each.shape for each in infos))}
    return Snapshot(
        dim=simulation.state.dim,
        settings=settings,
        positions=positions,
        radii=particles.properties["radius"].copy(),
        colors=np.column_stack([particles.properties[name] for name in ("red", "green", "blue")]),
        sticks=np.concatenate(sticks[True]),
        hidden_sticks=np.concatenate(sticks[False]),
        faces=np.concatenate(faces),
        springs=np.concatenate(springs),
        shapes=[_describe(shape, settings) for shape in shapes],
        shape_indices=np.array([shapes[each.shape] for each in infos], int),
        ids=ids.copy(),
        origins=origins[ids],
        rotations=rotations[ids],
        is_dynamic=bodies.table["type"][ids] == BodyType.DYNAMIC,
        is_awake=bodies.table["is_awake"][ids] > 0,
        is_visible=np.array([each.is_visible for each in infos], bool),
    )


def _describe(shape: BodyShape, settings: Settings) -> ShapeSnapshot:
    geometry, has_finish = shape.geometry, shape.shape.node.has_finish
    center, half_size = padded(geometry.bounds(settings))[:, :3]
    arguments = tuple(geometry.arguments.values())
    return ShapeSnapshot(
        geometry.node, arguments, shape.color, shape.finish, has_finish, center, half_size
    )
