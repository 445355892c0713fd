"""A hash table from pairs of indices to integers, with open addressing and linear probing.

The table is one array in which each key is followed by its value. An empty slot holds -1 in both.
It never grows, and keys are never removed.
"""

import numpy as np

from ..jit.loading import kernel
from ..jit.records import Rows
from ..jit.vocabulary import helper
from .arrays import Array

# The multiplier of xorshift64*. The top bits of its product with a key depend on the whole key.
_MULTIPLIER = 0x2545F4914F6CDD1D


def empty_table(count: int) -> Array:
    """A table that `count` keys fill to two thirds at most."""
    return np.full(2 << (count * 3 // 2).bit_length(), -1)


@helper
def pair_key(a: int, b: int) -> int:
    """The key for an ordered pair of indices, each from 0 up to 2**31 - 1."""
    return int(np.int64(a) << 32 | np.int64(b))


def unordered_pair_keys(pairs: Array) -> Array:
    """`pair_key(lower, higher)` for each row of an array of two columns."""
    return np.minimum(*pairs.T).astype(np.int64, copy=False) << 32 | np.maximum(*pairs.T)


def pairs_of(keys: Array) -> Array:
    """The two indices of each key, as a row."""
    return np.column_stack([keys >> 32, keys & 0xFFFFFFFF])


@helper
def find_slot(table: Rows[int], key: int) -> int:
    """The position of the key's value in the table. For a missing key, -1 lies there."""
    mask = len(table) - 2
    # Pairs with near first indices lie close together, so that a sorted run stays in the cache.
    slot = (key >> 32) * 16 + (key * _MULTIPLIER >> 59) & mask
    while table[slot] != key and table[slot] >= 0:
        slot = slot + 2 & mask
    return slot + 1


@helper
def insert(table: Rows[int], key: int, value: int) -> None:
    slot = find_slot(table, key)
    table[slot - 1], table[slot] = key, value


def table_of(keys: Array) -> Array:
    """A table that gives each key's position in `keys`."""
    table = empty_table(len(keys))
    if len(keys):
        _fill(table, np.ascontiguousarray(keys, np.int64))
    return table


@kernel
def _fill(table: Rows[int], keys: Rows[int]) -> None:
    for index in range(len(keys)):
        insert(table, keys[index], index)
