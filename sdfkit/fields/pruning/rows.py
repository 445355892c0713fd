"""`TapeRows`: a run of a tape's instructions, as parallel tables."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...lang.aliases import FloatArray

UNUSED = np.inf  # marks a number that is never read, so that it does not count as varying


class TapeOp(IntEnum):
    """An instruction's opcode. Each template has its own: LEAF plus the template's index."""

    END_GROUP = -1
    LEAF = 0


class Column(IntEnum):
    """The first columns of an instruction's geometry. The affine map and the numbers follow."""

    OPCODE = 0
    SCALE = 1
    OFFSET = 2
    POLARITY = 3  # 1 for a min and -1 for a max, since max(a, b) = -min(-a, -b)
    K = 4
    STYLE = 5  # a JoinStyle
    STEPS = 6
    KEEPS_COLOR = 7  # 1 for a cutter without a colour, which shows that of what it cuts
    KEEPS_FINISH = 8


# An instruction's row of materials has these two parts. Each is three numbers, and then a flag
# that says to use the template's own instead.
COLOR_COLUMNS, FINISH_COLUMNS = slice(0, 4), slice(4, 8)


class TapeRows(NamedTuple):
    """Each table has a row for each instruction."""

    is_first: NDArray[np.bool_]  # of its group
    geometry: FloatArray
    material: FloatArray
    levels: NDArray[np.int32]  # how many groups hold it; the end of a group lies outside that one
    group_sizes: NDArray[np.int32]  # of the end of a group: how many rows back the group starts
    spheres: FloatArray  # the centre and the radius of `culling.py`

    @classmethod
    def joined(cls, runs: Sequence["TapeRows"]) -> "TapeRows":
        width = max(each.geometry.shape[1] for each in runs)
        return cls(*map(np.concatenate, zip(*(each._widened(width) for each in runs), strict=True)))

    def overwrite(self, indices: Sequence[int], rows: "TapeRows") -> None:
        table: Any
        for table, part in zip(self, rows._widened(self.geometry.shape[1]), strict=True):
            table[indices] = part

    def _widened(self, width: int) -> "TapeRows":
        count, present = self.geometry.shape
        if present == width:
            return self
        padding = np.full((count, width - present), UNUSED)
        return self._replace(geometry=np.concatenate([self.geometry, padding], axis=1))
