"""`Mechanisms`: the sets of dynamic bodies that joints connect, laid out for the direct solver."""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from ...kernels import Array, Int32, Record, Rows, Vec, allocate
from ...kernels.union_find import connected_components
from ..constraints.joint import EQUATIONS, Equation, JointRow
from .block_cholesky import Block, BlockMatrix, minimum_degree

# The weight of a rigid equation, over its mechanism's whole mass or inertia. One solve leaves about
# the inverse of this of an error. More would let rounding swamp the inertia of a thin link.
_PENALTY = 1e4
_MAX_CONTRAST = 1e13  # of that weight and any effective mass. Doubles hold three digits more


class Mechanism(Record):
    linear_weight: float
    angular_weight: float
    easing: float  # the share of those weights that it goes without, after h has shrunk
    h: float  # in the last round
    first_column: Int32  # each body has two: for its velocity, and its angular velocity
    end_column: Int32
    first_link: Int32
    end_link: Int32
    body: Int32  # any one of its own
    is_factored: Int32


class Link(Record):
    joint: Int32
    parent: Int32  # the first column of each end, or -1 for a collider
    child: Int32


class Mechanisms(NamedTuple):
    rows: Rows[JointRow]
    mechanisms: Rows[Mechanism]
    links: Rows[Link]
    equations: Rows[Equation]  # `EQUATIONS` for each link
    bodies: Rows[Int32]  # one for every two columns
    matrix: BlockMatrix
    vector: Rows[Vec]  # work space, with a row for each column


def find_mechanisms(joints: Array, bodies: Array) -> Mechanisms:
    ends = np.column_stack([joints["parent"], joints["child"]]).astype(np.int64)
    is_dynamic = bodies["inverse_mass"][ends] > 0
    pairs = ends[is_dynamic.all(axis=1)]
    neighbors: dict[int, set[int]] = {id: set() for id in np.unique(ends[is_dynamic]).tolist()}
    for a, b in pairs.tolist():
        neighbors[a].add(b)
        neighbors[b].add(a)
    reached = minimum_degree(neighbors)
    roots = connected_components(len(bodies), pairs) if len(pairs) else np.arange(len(bodies))
    order = sorted(reached, key=roots.__getitem__)
    columns = np.full(len(bodies), -1, np.int32)
    columns[order] = 2 * np.arange(len(order))

    solved = np.flatnonzero(is_dynamic.any(axis=1))
    solved = solved[np.argsort(columns[ends[solved]].max(axis=1), kind="stable")]
    links = allocate(Link, len(solved))
    links["joint"], (links["parent"], links["child"]) = solved, columns[ends[solved]].T
    lightness = bodies["inverse_mass"].copy()  # the inverse effective mass at its farthest anchor
    for end in ("parent", "child"):
        ids = joints[end]
        arms = joints[f"{end}_point"] - bodies["local_center"][ids]
        np.fmax.at(lightness, ids, np.vecdot(arms, arms) * bodies["inverse_moment"][ids])
    groups = [list(ids) for _, ids in groupby(order, roots.__getitem__)]
    mechanisms, last_columns = (
        allocate(Mechanism, len(groups)),
        columns[ends[solved]].max(axis=1, initial=-1),
    )
    for mechanism, ids in zip(mechanisms, map(np.array, groups), strict=True):
        span = columns[ids[0]], columns[ids[-1]] + 2
        mechanism["first_column"], mechanism["end_column"] = span
        mechanism["first_link"], mechanism["end_link"] = np.searchsorted(last_columns, span)
        size = (
            np.linalg.norm(np.ptp(bodies["position"][ids], axis=0))
            + 2 * bodies["max_extent"][ids].max()
        )
        weight = min(_PENALTY * bodies["mass"][ids].sum(), _MAX_CONTRAST / lightness[ids].max())
        mechanism["linear_weight"] = weight
        mechanism["angular_weight"], mechanism["body"] = weight * size**2, ids[0]

    rows, starts = list[int](), [0]
    for id in order:
        own, later = int(columns[id]), sorted(columns[list(reached[id])].tolist())
        below = [row for first in later for row in (first, first + 1)]
        for diagonal in ([own, own + 1], [own + 1]):
            rows += diagonal + below
            starts.append(len(rows))
    matrix = BlockMatrix(
        np.array(starts, np.int32), np.array(rows, np.int32), allocate(Block, len(rows))
    )
    equations, vector = allocate(Equation, EQUATIONS * len(links)), allocate(Vec, 2 * len(order))
    return Mechanisms(
        joints, mechanisms, links, equations, np.array(order, np.int32), matrix, vector
    )
