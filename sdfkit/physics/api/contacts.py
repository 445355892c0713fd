"""A world's contacts, as users read them."""

from typing import NamedTuple

import numpy as np

from ...kernels import WIDTH, Array
from ..collision.reduction import POINTS
from ..simulation import Engine


class Contacts(NamedTuple):
    """Those that press. `a` is a body's id. The other is body `b`, or else a `particle`.

    What is not there is -1. `normal` leads from a to the other, on which `force` acts.
    """

    a: Array
    b: Array
    particle: Array
    point: Array
    normal: Array
    depth: Array
    force: Array


def contacts_of(engine: Engine) -> Contacts:
    manifolds, touches, dim = engine.manifolds, engine.touches.pool, engine.dim
    manifolds.pool.unpack()
    touches.unpack()
    is_used = np.arange(POINTS) < manifolds.manifolds["count"][manifolds.live, None]
    of_bodies = (manifolds.live[:, None] * POINTS + np.arange(POINTS))[is_used]
    of_particles = np.unique(touches.packed[: touches.active * WIDTH])
    found = np.concatenate([manifolds.pool.contacts[of_bodies], touches.contacts[of_particles]])
    levers = np.concatenate([manifolds.pool.levers[of_bodies], touches.levers[of_particles]])
    a, b = found["a"].astype(int), found["b"].astype(int)
    is_body, presses = np.arange(len(found)) < len(of_bodies), found["impulse"].any(axis=1)
    every = Contacts(
        a=a,
        b=np.where(is_body, b, -1),
        particle=np.where(is_body, -1, b),
        point=(engine.solids.table["position"][a] + levers["arm_a"])[:, :dim],
        normal=found["normal"][:, :dim],
        depth=np.maximum(-found["gap"], 0),
        force=found["impulse"][:, :dim] * engine.substep_count / engine.dt,
    )
    return Contacts(*(each[presses] for each in every))
