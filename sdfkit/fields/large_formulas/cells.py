"""`CodeTree`: a tree of cubic cells, each with the bytecode that matters inside it.

A cell is cut in four along each axis, so that its children fill the lanes of a vector. A tree never
changes, since threads may be running it. Splitting gives a new one, which shares its bytecode.
"""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from ...backends.native.closure import address_of
from ...backends.native.vm.instructions import ROW_BYTES, ROW_WORDS
from ...backends.program import Array
from ...support.threads import share
from ..box import Box
from .bytecode import LinkedCode
from .shorten import shortened

AXIS_BITS = 2  # of a coordinate, for each level
MAX_DEPTH = 10  # so that float32 holds the index of the finest cell with a few bits to spare
FINEST_CELLS = 1 << AXIS_BITS * MAX_DEPTH  # along the root's side
FIRST_CHILD, CODE, LENGTH, NODE_WORDS = 0, 1, 2, 4  # the columns of a node; a leaf's child is 0

_ROUNDING = 4  # a bound on the error in finding a point's cell, in machine epsilons
_LEAST_SAVING = 1 / 2  # a child that saves a smaller share of its parent's code just shares that
_BATCH_ROWS = 2**16  # the most rows that the children of one thread's batch could have


@dataclass(frozen=True)
class CodeTree:
    linked: LinkedCode
    origin: Array  # the root's lowest corner
    scale: Array  # finest cells per unit of length
    nodes: Array
    corners: Array  # of each node, in finest cells
    sides: Array
    codes: list[Array]
    addresses: Array  # of each code
    size: int  # in bytes, of all the bytecode

    @classmethod
    def around(
        cls, region: Box, reach: float, linked: LinkedCode, precision: np.dtype[Any]
    ) -> "CodeTree":
        """A tree that has only its root, which is `reach` times as wide as the region."""
        side, code = reach * ((region.hi - region.lo).max() or 1), linked.code
        with np.errstate(over="ignore"):
            origin = (region.center - side / 2).astype(precision)
            scale = np.array(FINEST_CELLS / side, precision)
        nodes, corners = np.array([[0, 0, len(code), 0]], np.int32), np.zeros((1, len(origin)))
        addresses = np.array([address_of(code)], np.int64)
        sides = np.array([FINEST_CELLS])
        return cls(linked, origin, scale, nodes, corners, sides, [code], addresses, code.nbytes)

    @property
    def child_count(self) -> int:
        return 1 << AXIS_BITS * len(self.origin)

    def boxes(self, corners: Array, sides: Array) -> tuple[Array, Array]:
        """Boxes that hold every point which rounding may assign to these cells."""
        origin, scale = self.origin.astype(float), float(self.scale)
        with np.errstate(all="ignore"):
            margin = (
                _ROUNDING * np.finfo(self.scale.dtype).eps * (FINEST_CELLS + abs(origin) * scale)
            )
            lo, hi = corners - margin, corners + sides[..., None] + margin
            return origin + lo / scale, origin + hi / scale

    def split(self, leaves: Array) -> "CodeTree":
        """The tree in which these leaves have children. The new nodes come last."""
        width, dim = self.child_count, len(self.origin)
        steps = np.indices([1 << AXIS_BITS] * dim).reshape(dim, -1).T
        sides = np.repeat(self.sides[leaves, None] >> AXIS_BITS, width, axis=1)
        corners = self.corners[leaves, None] + steps * sides[..., None]
        lo, hi = self.boxes(corners, sides)
        parents = self.nodes[leaves]
        batch_of = (np.cumsum(parents[:, LENGTH]) * width) // _BATCH_ROWS
        batches = np.split(np.arange(len(leaves)), np.flatnonzero(np.diff(batch_of)) + 1)
        found: dict[int, list[bytes]] = {}

        def work(batch: Array) -> None:
            codes = [self.codes[each] for each in parents[batch, CODE].tolist()]
            children = shortened(codes, lo[batch], hi[batch], self.scale.dtype)
            found[batch[0]] = [each.tobytes() for each in children]

        share(work, batches)
        codes = [code for batch in batches for code in found[batch[0]]]
        grown = self._with_children(np.repeat(parents, width, axis=0), codes)
        grown.nodes[leaves, FIRST_CHILD] = len(self.nodes) + width * np.arange(len(leaves))
        return replace(
            grown,
            corners=np.concatenate([self.corners, corners.reshape(-1, dim)]),
            sides=np.concatenate([self.sides, sides.ravel()]),
        )

    def _with_children(self, children: Array, codes: list[bytes]) -> "CodeTree":
        """Adds nodes that are copies of their parents so far. Equal bytecode is stored once."""
        lengths = np.array([len(code) // ROW_BYTES for code in codes])
        [own] = np.nonzero(lengths <= (1 - _LEAST_SAVING) * children[:, LENGTH])
        distinct: dict[bytes, int] = {}
        indices = [distinct.setdefault(codes[k], len(distinct)) for k in own.tolist()]
        children[own, CODE] = len(self.codes) + np.array(indices, int)
        children[own, LENGTH] = lengths[own]
        rows = np.frombuffer(b"".join(distinct), np.int32).reshape(-1, ROW_WORDS)
        edges = np.cumsum([0, *map(len, distinct)]) // ROW_BYTES
        return replace(
            self,
            nodes=np.concatenate([self.nodes, children]),
            codes=self.codes + [rows[a:b] for a, b in pairwise(edges.tolist())],
            addresses=np.concatenate([self.addresses, address_of(rows) + edges[:-1] * ROW_BYTES]),
            size=self.size + rows.nbytes,
        )
