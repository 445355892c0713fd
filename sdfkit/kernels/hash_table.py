"""An open-addressing hash table from pairs of integers to integers."""

import numpy as np

from .compiling import helper, kernel
from .records import Array, Rows


def empty_table(count: int) -> Array:
    """Room for this many keys from `pair_key`. Each is followed by its value."""
    return np.full(2 << (count * 3 // 2).bit_length(), -1)


@helper
def pair_key(a: int, b: int) -> int:
    return int(np.int64(a) << 32 | np.int64(b))


@helper
def find_slot(table: Rows[int], key: int) -> int:
    """Where the key's value lies, or would. A missing key has the value -1."""
    mask = len(table) - 2
    # Keys with like first halves lie close together, so that a sorted run stays in the cache.
    slot = (key >> 32) * 16 + (key * 0x2545F4914F6CDD1D >> 59) & mask
    while table[slot] != key and table[slot] >= 0:
        slot = slot + 2 & mask
    return slot + 1


@helper
def insert(table: Rows[int], key: int, value: int) -> None:
    slot = find_slot(table, key)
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
        insert(table, keys[index], index)
