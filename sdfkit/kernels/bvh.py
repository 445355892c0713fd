"""A tree of boxes, laid out depth first so that a search needs no stack.

A search goes on to the next node if it enters a box, and to the node's `after` if it does not.
"""

import numpy as np

from .compiling import helper, kernel
from .records import Array, Int32, Record, Rows, allocate, as_floats
from .vector import Vec, all_less_equal, maximum, minimum, stack_ints

_HUGE = 1e10


class BVHNode(Record):
    lo: Vec
    hi: Vec
    after: Int32
    item: Int32  # -1 unless it is a leaf


def build_bvh(lo: Array, hi: Array, toward: tuple[float, ...] = (1, 1, 1)) -> Array:
    """For boxes from `lo` to `hi`. A ray that runs along `toward` tends to meet near ones first."""
    centers = np.clip(as_floats(lo), -_HUGE, _HUGE) + np.clip(as_floats(hi), -_HUGE, _HUGE)
    centers[:, :3] *= np.copysign(1, toward)
    nodes = allocate(BVHNode, max(2 * len(lo) - 1, 0))
    if len(lo):
        _build(lo, hi, centers.reshape(-1).view(lo.dtype), np.arange(len(lo)), nodes)
    return nodes


@kernel
def _build(
    lo: Rows[Vec], hi: Rows[Vec], centers: Rows[Vec], items: Rows[int], nodes: Rows[BVHNode]
) -> None:
    ends = stack_ints(256)
    ends[0], depth, start = len(items), 0, 0
    for index in range(len(nodes)):
        node, end = nodes[index], ends[depth]
        node.after, node.item = index + 2 * (end - start) - 1, -1
        if end - start == 1:
            node.item, start, depth = items[start], end, depth - 1
        else:
            depth += 1
            ends[depth] = _split(centers, items, start, end) if depth < 200 else (start + end) // 2
    for index in range(len(nodes) - 1, -1, -1):
        node = nodes[index]
        if node.item >= 0:
            node.lo, node.hi = lo[node.item], hi[node.item]
        else:
            first = nodes[index + 1]
            node.lo = minimum(first.lo, nodes[first.after].lo)
            node.hi = maximum(first.hi, nodes[first.after].hi)


@helper
def _split(centers: Rows[Vec], items: Rows[int], start: int, end: int) -> int:
    """Sorts the items to the two sides of the middle of their longest axis."""
    low = high = centers[items[start]]
    for k in range(start, end):
        low, high = minimum(low, centers[items[k]]), maximum(high, centers[items[k]])
    size = high - low
    along = 0 if size[0] >= max(size[1], size[2]) else 1 if size[1] >= size[2] else 2
    middle, cut = (low + high)[along] / 2, start
    for k in range(start, end):
        item = items[k]
        items[k], items[cut] = items[cut], item
        cut += centers[item][along] < middle
    return cut if start < cut < end else (start + end) // 2


@helper
def next_leaf(nodes: Rows[BVHNode], index: int, lo: Vec, hi: Vec) -> int:
    """From `index` on, the first leaf that meets this box, or else the number of nodes."""
    while index < len(nodes):
        node = nodes[index]
        if not (all_less_equal(lo, node.hi) & all_less_equal(node.lo, hi)):
            index = node.after
        elif node.item < 0:
            index += 1
        else:
            break
    return index
