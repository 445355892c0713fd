"""The BVH, the hash table, union-find and growing arrays, against brute force."""

import numpy as np
import pytest
from helpers import uniform
from scipy.sparse import coo_matrix, csgraph

from sdfkit.kernels import Rows, Vec, allocate, as_floats, as_vecs, extended, kernel, resized, taken
from sdfkit.kernels.bvh import BVHNode, build_bvh, next_leaf
from sdfkit.kernels.hash_table import find_slot, pair_key, table_of
from sdfkit.kernels.union_find import connected_components


@kernel
def _count_overlaps(nodes: Rows[BVHNode], box: Rows[Vec], hits: Rows[int]) -> None:
    index = next_leaf(nodes, 0, box[0], box[1])
    while index < len(nodes):
        hits[nodes[index].item] += 1
        index = next_leaf(nodes, index + 1, box[0], box[1])


CENTERS = {
    "none": np.zeros((0, 3)),
    "one": np.zeros((1, 3)),
    "scattered": uniform(-3, 3, 300, 3),
    "alike": np.ones((70, 3)),
    "lattice": np.indices((5, 5, 1)).reshape(3, -1).T * 1.0,
    "deep": 0.4 ** np.arange(600.0)[:, None] * (1, 0, 0),  # each midpoint splits off one box
}


@pytest.mark.parametrize("toward", [(1, 1, 1), (-1, 0, -2)])
@pytest.mark.parametrize("name", CENTERS)
def test_a_bvh_finds_each_overlapping_box_once(name, toward):
    half = 0 if name == "deep" else 0.5
    lo, hi = CENTERS[name] - half, CENTERS[name] + half
    if name == "scattered":
        lo[0], hi[0, ::2] = -np.inf, np.inf
    nodes = build_bvh(as_vecs(lo), as_vecs(hi), toward)
    for corner in np.round(uniform(-2, 2, 100, 3) * 2) / 2:  # so that some boxes just touch
        hits = np.zeros(len(lo), int)
        _count_overlaps(nodes, as_vecs([corner, corner + 1.5]), hits)
        assert (hits == ((lo <= corner + 1.5) & (corner <= hi)).all(axis=1)).all()


@pytest.mark.parametrize("sign", [1, -1])
def test_a_bvh_lists_near_boxes_first(sign):
    points = uniform(-1, 1, 50, 1) * (1, 0, 0)
    items = build_bvh(as_vecs(points), as_vecs(points), (sign, 1, 1))["item"]
    assert (items[items >= 0] == np.argsort(sign * points[:, 0])).all()


@kernel
def _make_keys(first: Rows[int], second: Rows[int], keys: Rows[int]) -> None:
    for index in range(len(keys)):
        keys[index] = pair_key(first[index], second[index])


@kernel
def _look_up(table: Rows[int], keys: Rows[int], values: Rows[int]) -> None:
    for index in range(len(keys)):
        values[index] = table[find_slot(table, keys[index])]


@pytest.mark.parametrize("count", [0, 1, 2, 5, 85, 1000])
@pytest.mark.parametrize("limits", [(1, 5000), (40, 40), (2**31, 2**31)])
def test_a_hash_table_is_a_dictionary(count, limits):
    rng, size = np.random.default_rng(count), 2 * count + 5
    first, second = (rng.integers(0, limit, size) for limit in limits)
    keys, values = np.zeros((2, size), int)
    _make_keys(first, second, keys)
    _look_up(table_of(keys[:count]), keys, values)
    pairs = list(zip(first, second, strict=True))
    expected = {pair: index for index, pair in enumerate(pairs[:count])}
    assert values.tolist() == [expected.get(pair, -1) for pair in pairs]


@pytest.mark.parametrize("edges", [0, 30, 150, 600])
def test_components_are_scipys(edges):
    pairs = np.random.default_rng(edges).integers(0, 200, (edges, 2))
    graph = coo_matrix((np.ones(edges), tuple(pairs.T)), (200, 200))
    labels = csgraph.connected_components(graph, directed=False)[1]
    lowest = np.unique(labels, return_index=True)[1]
    assert (connected_components(200, pairs) == lowest[labels]).all()


def test_arrays_keep_their_rows_and_alignment_as_they_grow():
    nodes, moves = allocate(BVHNode, 0), 0
    for number in range(1, 300):
        before, nodes = nodes, extended(nodes, 1)
        moves += nodes.ctypes.data != before.ctypes.data
        assert (nodes["item"][-1], nodes.ctypes.data % 64) == (0, 0)
        nodes["item"][-1] = number
    assert moves < 20
    assert nodes["item"].tolist() == list(range(1, 300))
    assert extended(nodes[:2], 1)["item"].tolist() == [1, 2, 0]
    assert resized(nodes[:2], 3)["item"].tolist() == [1, 2, 0]
    assert taken(resized(nodes, 2), [1, 0])["item"].tolist() == [2, 1]
    assert as_floats(as_vecs([(1, 2)])).tolist() == [[1, 2, 0, 0]]
