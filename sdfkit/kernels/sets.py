"""Integer bookkeeping for kernels: a hash table, and disjoint sets."""

import numpy as np

from .compiling import helper, kernel
from .records import Array, Rows


def empty_table(count: int) -> Array:
    """Room for this many keys from `key_of`. Each is followed by its value."""
    return np.full(2 << (count * 3 // 2).bit_length(), -1)


@helper
def key_of(a: int, b: int) -> int:
    return int(np.int64(a) << 32 | np.int64(b))


@helper
def slot_of(table: Rows[int], key: int) -> int:
    """Where the key's value lies, or would. A missing key has the value -1."""
    mask = len(table) - 2
    # Keys with like first halves lie close together, so that a sorted run stays in the cache.
    slot = (key >> 32) * 16 + (key * 0x2545F4914F6CDD1D >> 59) & mask
    while table[slot] != key and table[slot] >= 0:
        slot = slot + 2 & mask
    return slot + 1


@helper
def put(table: Rows[int], key: int, value: int) -> None:
    slot = slot_of(table, key)
    table[slot - 1], table[slot] = key, value


def table_of(keys: Array) -> Array:
    """From each key to its place among them."""
    table = empty_table(len(keys))
    if len(keys):
        _fill(table, np.ascontiguousarray(keys, np.int64))
    return table


@kernel
def _fill(table: Rows[int], keys: Rows[int]) -> None:
    for index in range(len(keys)):
        put(table, keys[index], index)


@helper
def root_of(parents: Rows[int], item: int) -> int:
    while parents[item] != item:
        parents[item] = parents[parents[item]]
        item = parents[item]
    return item


@helper
def unite(parents: Rows[int], a: int, b: int) -> None:
    a, b = root_of(parents, a), root_of(parents, b)
    parents[max(a, b)] = min(a, b)


def components(count: int, pairs: Array) -> Array:
    """For each of `count` items, the lowest one that the pairs connect it to."""
    parents = np.arange(count)
    _connect(parents, np.ascontiguousarray(pairs, np.int64).ravel())
    return parents


@kernel
def _connect(parents: Rows[int], ends: Rows[int]) -> None:
    for k in range(0, len(ends), 2):
        unite(parents, ends[k], ends[k + 1])
    for item in range(len(parents)):
        parents[item] = root_of(parents, item)
