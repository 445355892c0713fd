"""Reads the ends of constraints: ids of particles, points of bodies, and fixed places."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ...kernels import Array, allocate, padded
from ..constraints.formula import BodyAnchor
from .base import WorldBase
from .body import Body, BodyPoint
from .validation import Validator


class FixedPoint(NamedTuple):
    position: Array


# Rows of particles' ids. In the place of any id there may be a body, for its centre, or its point.
EndsLike: TypeAlias = ArrayLike | Body | BodyPoint | Sequence["EndsLike"]


class Ends(NamedTuple):
    indices: Array  # a row for each constraint: a particle's id, or ~i for anchor i
    anchors: Array
    positions: Array  # of each of the indices, now


def read_ends(
    world: WorldBase, check: Validator, given: EndsLike | Sequence[object], width: int
) -> Ends:
    """Validates the ends that a user gave, for constraints of `width` ends each."""
    particles = world._simulation.particles
    count, points = len(particles), list[BodyPoint | FixedPoint]()

    def numbered(item: Any) -> Any:
        """The item with each body or point replaced by an index, counted after the particles."""
        if isinstance(item, Body | BodyPoint | FixedPoint):
            points.append(item.point(item.center_of_mass) if isinstance(item, Body) else item)
            return count + len(points) - 1
        if isinstance(item, list | tuple):
            return [numbered(each) for each in item]
        return check.ids("ids", item, count).tolist()

    numbers = numbered(given) if _has_points(given) else given
    indices = check.ids("ids", numbers, count + len(points), width)
    anchors = allocate(BodyAnchor, len(points))
    for anchor, point in zip(anchors, points, strict=True):
        if isinstance(point, FixedPoint):
            anchor["local_point"] = padded(point.position)  # on the ground
        elif point.body.world is not world:
            raise check.fail("a body belongs to another world")
        else:
            anchor["local_point"], anchor["body"] = point.local, point.body.id
    positions = particles.coordinates(particles.positions)
    if points:
        positions = np.vstack([positions, *(each.position for each in points)])
    return Ends(np.where(indices < count, indices, ~(indices - count)), anchors, positions[indices])


def _has_points(given: object) -> bool:
    if isinstance(given, Body | BodyPoint | FixedPoint):
        return True
    return isinstance(given, list | tuple) and any(map(_has_points, given))
