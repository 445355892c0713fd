"""A world's contacts, as users read them."""

from typing import NamedTuple

import numpy as np

from ...lang.aliases import FloatArray, IntArray
from ...support.read_only import read_only
from ..simulation import Simulation
from ..storage.contacts import SAME_SURFACE


class Contacts(NamedTuple):
    """The contacts that pressed during the last step, with a row in each array for each.

    `a` is a body's id. The other side is the body `b` or else a `particle`, and the one of these
    two that it is not is -1. `normal` leads from `a` to the other side, on which `force` acts.
    That is the mean over the step, so an impact's impulse is `force * world.dt`.
    """

    a: IntArray
    b: IntArray
    particle: IntArray
    point: FloatArray
    normal: FloatArray
    depth: FloatArray
    force: FloatArray


def read_contacts(simulation: Simulation) -> Contacts:
    state, dim, dt = simulation.state, simulation.state.dim, simulation.options.dt
    rows, types = (
        state.contact_log.read(state.contacts, state.bodies.table, dt),
        state.bodies.table["type"],
    )
    rows = rows[(types[rows["a"]] > 0) & ((rows["b"] < 0) | (types[rows["b"]] > 0))]
    rows = rows[np.lexsort([rows[name] for name in ("source", "b", "a", "particle")])]
    is_same = np.vecdot(rows["normal"][1:], rows["normal"][:-1]) > SAME_SURFACE
    for name in ("source", "b", "a", "particle"):
        is_same &= rows[name][1:] == rows[name][:-1]
    starts = np.flatnonzero(np.append(True, ~is_same))[: len(rows)]
    impulses = np.add.reduceat(rows["impulse"], starts)
    last = rows[np.append(starts[1:], len(rows))[: len(starts)] - 1]
    ids = (last[name].astype(int) for name in ("a", "b", "particle"))
    arrays = (
        *ids,
        last["point"][:, :dim],
        last["normal"][:, :dim],
        last["depth"],
        impulses[:, :dim] / dt,
    )
    return Contacts._make(map(read_only, arrays))
