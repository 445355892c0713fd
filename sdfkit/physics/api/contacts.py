"""A world's contacts, as users read them."""

from typing import NamedTuple

import numpy as np

from ...lang.aliases import FloatArray, IntArray
from ..simulation import Simulation


class Contacts(NamedTuple):
    """The contacts that carry a force, with a row in each array for each.

    `a` is a body's id. The other side is the body `b` or else a `particle`, and the one of these
    two that it is not is -1. `normal` leads from `a` to the other side, on which `force` acts.
    """

    a: IntArray
    b: IntArray
    particle: IntArray
    point: FloatArray
    normal: FloatArray
    depth: FloatArray
    force: FloatArray


def read_contacts(simulation: Simulation) -> Contacts:
    narrow_phase, dim = simulation.collision.narrow_phase, simulation.state.dim
    with_bodies, with_particles = narrow_phase.pool, simulation.collision.particle_body.pool
    with_bodies.unpack()
    with_particles.unpack()
    first, second = narrow_phase.contact_indices, np.unique(with_particles.lanes)
    rows = np.concatenate([with_bodies.contacts[first], with_particles.contacts[second]])
    arms = np.concatenate(
        [with_bodies.anchors["arm_a"][first], with_particles.anchors["arm_a"][second]]
    )
    a, b, is_body = rows["a"].astype(int), rows["b"].astype(int), np.arange(len(rows)) < len(first)
    every = Contacts(
        a=a,
        b=np.where(is_body, b, -1),
        particle=np.where(is_body, -1, b),
        point=(simulation.bodies.table["position"][a] + arms)[:, :dim],
        normal=rows["normal"][:, :dim],
        depth=np.maximum(-rows["separation"], 0),
        force=rows["impulse"][:, :dim] * simulation.substeps / simulation.options.dt,
    )
    return Contacts._make(each[rows["impulse"].any(axis=1)] for each in every)
