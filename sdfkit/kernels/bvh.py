"""A bounding volume hierarchy (BVH) of axis-aligned boxes, built top down by midpoint splits.

Each leaf holds one box. The nodes lie in depth-first order with skip links, so a search needs no
stack: it goes on to the next node if it enters a node's box, and to the node's `after` if not.
"""

import numpy as np

from ..jit.loading import kernel
from ..jit.records import Int32, Record, Rows
from ..jit.vocabulary import Vec, all_less_equal, helper, maximum, minimum, stack_ints
from .arrays import Array, allocate, as_floats

_FARTHEST = 1e10  # bounds are clipped to this, so that an infinite box has a finite centre
_DEEPEST_SPLIT = 200  # below this depth, ranges are halved by count, which bounds the depth
_STACK_SIZE = 256  # room for that depth, and for halving any range of 32-bit indices


class BVHNode(Record):
    lo: Vec
    hi: Vec
    after: Int32  # the first node that is not in this one's subtree
    item: Int32  # the index of a leaf's box, and -1 in an inner node


def build_bvh(lo: Array, hi: Array, toward: tuple[float, ...] = (1, 1, 1)) -> Array:
    """The nodes for the boxes whose corners are in the `Vec` arrays `lo` and `hi`.

    Children are ordered so that a ray that runs along `toward` tends to meet near boxes first.
    """
    low, high = (np.clip(as_floats(corner), -_FARTHEST, _FARTHEST) for corner in (lo, hi))
    centers = low + high  # doubled, which changes no split
    centers[:, :3] *= np.copysign(1, toward)
    nodes = allocate(BVHNode, max(2 * len(lo) - 1, 0))
    if len(lo):
        _build(lo, hi, centers.reshape(-1).view(lo.dtype), np.arange(len(lo)), nodes)
    return nodes


@kernel
def _build(
    lo: Rows[Vec], hi: Rows[Vec], centers: Rows[Vec], items: Rows[int], nodes: Rows[BVHNode]
) -> None:
    """Splits the items depth first, then fits the boxes from the leaves up."""
    ends = stack_ints(_STACK_SIZE)
    ends[0], depth, start = len(items), 0, 0
    for index in range(len(nodes)):
        node, end = nodes[index], ends[depth]
        node.after, node.item = index + 2 * (end - start) - 1, -1
        if end - start == 1:
            node.item, start, depth = items[start], end, depth - 1
        else:
            depth += 1
            is_shallow = depth < _DEEPEST_SPLIT
            ends[depth] = _split(centers, items, start, end) if is_shallow else (start + end) // 2
    fit_boxes(nodes, lo, hi)


@helper
def fit_boxes(nodes: Rows[BVHNode], lo: Rows[Vec], hi: Rows[Vec]) -> None:
    """Fits the nodes to their items' boxes. After those have moved, the tree stays valid."""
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
    """Partitions a range of items at the middle of its longest axis, and gives the cut.

    Neither side is left empty: items with one centre are halved by count.
    """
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
    """From `index` on, the first leaf that touches the box, or else the number of nodes."""
    while index < len(nodes):
        node = nodes[index]
        if not (all_less_equal(lo, node.hi) & all_less_equal(node.lo, hi)):
            index = node.after
        elif node.item < 0:
            index += 1
        else:
            break
    return index
