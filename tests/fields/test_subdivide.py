"""Subdivision toward a surface, against the closed forms of a ball."""

import math

import numpy as np
import pytest

from sdfkit.fields.analysis.subdivide import subdivide


def unit_ball(points):
    return np.linalg.norm(points, axis=1) - 1


@pytest.mark.parametrize(("dim", "volume"), [(2, math.pi), (3, 4 / 3 * math.pi)])
def test_interior_and_surface_cells_bracket_the_volume(dim, volume):
    levels = list(subdivide(unit_ball, np.full(dim, 0.1), np.linspace(1.2, 1.5, dim), levels=7))
    inner = sum(len(level.interior) * np.prod(2 * level.half_size) for level in levels)
    outer = inner + len(levels[-1].surface) * np.prod(2 * levels[-1].half_size)
    assert len(levels) == 8
    assert 0.9 * volume < inner < volume < outer < 1.1 * volume


@pytest.mark.parametrize("slope", [1, 5])
def test_every_point_of_the_surface_lies_in_a_surface_cell(slope):
    *_, finest = subdivide(
        lambda p: slope * unit_ball(p), np.zeros(2), np.full(2, 1.3), levels=6, lipschitz=slope
    )
    angles = np.linspace(0, math.tau, 500)
    points = np.column_stack([np.cos(angles), np.sin(angles)])
    assert (abs(points[:, None] - finest.surface) <= finest.half_size).all(axis=2).any(axis=1).all()


def test_the_budget_the_limit_and_empty_space_end_the_work():
    asked = []

    def recorded(points):
        asked.append(points)
        return unit_ball(points)

    box = np.zeros(2), np.full(2, 2.0)
    list(subdivide(recorded, *box, levels=30, max_cells=200, limit=np.array([-0.01, 2])))
    assert 50 < len(asked[-1]) <= 200
    assert np.vstack(asked)[:, 0].max() < 0
    far = subdivide(unit_ball, np.full(2, 9.0), np.ones(2), levels=30)
    assert [len(level.surface) for level in far] == [1, 0]
