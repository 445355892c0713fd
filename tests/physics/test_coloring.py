"""Greedy colouring, against the same rule written with sets."""

from collections import defaultdict

import numpy as np
import pytest

from sdfkit.physics.storage.coloring import greedy_colors, order_by_color


def first_fit(items):
    used, colors = defaultdict(set), []
    for members in items:
        taken = set().union(*(used[each] for each in members))
        colors.append(min(set(range(len(taken) + 1)) - taken))
        for each in members:
            used[each].add(colors[-1])
    return colors


@pytest.mark.parametrize("member_count", [2, 10, 1000])  # the first two take many rounds
def test_each_item_gets_the_lowest_free_color(member_count):
    random = np.random.default_rng(member_count)
    items = [random.integers(member_count, size=random.integers(5)) for _ in range(400)]
    starts = np.cumsum([0, *map(len, items)])
    assert greedy_colors(starts, np.concatenate(items)).tolist() == first_fit(items)


def test_the_items_of_one_color_share_no_member():
    pairs = np.random.default_rng(0).permuted(np.tile(np.arange(30), (500, 1)), axis=1)[:, :2]
    order, starts = order_by_color(pairs)
    assert sorted(order) == list(range(500))
    for group in np.split(pairs[order], starts[1:-1]):
        assert len(np.unique(group)) == group.size
