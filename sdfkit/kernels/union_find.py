"""Disjoint sets, by union-find with path halving.

`parents[item]` leads toward the root of the item's set. The root is always the lowest item, so it
does not depend on the order in which sets are united.
"""

import numpy as np

from ..jit.loading import kernel
from ..jit.records import Rows
from ..jit.vocabulary import helper
from .arrays import Array


@helper
def find_root(parents: Rows[int], item: int) -> int:
    while parents[item] != item:
        parents[item] = parents[parents[item]]
        item = parents[item]
    return item


@helper
def unite(parents: Rows[int], a: int, b: int) -> None:
    a, b = find_root(parents, a), find_root(parents, b)
    parents[max(a, b)] = min(a, b)


def connected_components(count: int, pairs: Array) -> Array:
    """For each of `count` items, the lowest item of its component in the graph of `pairs`."""
    parents = np.arange(count)
    _connect(parents, np.ascontiguousarray(pairs, np.int64).ravel())
    return parents


@kernel
def _connect(parents: Rows[int], ends: Rows[int]) -> None:
    for k in range(0, len(ends), 2):
        unite(parents, ends[k], ends[k + 1])
    for item in range(len(parents)):
        parents[item] = find_root(parents, item)
