"""The lowest point of a solid whose Params only move its parts, from their convex hulls.

Python finds the vertices of each part's hull. The shader turns "up" into the part's frame, and
takes the vertex that is least in that direction: the hull's support function.
"""

from functools import reduce
from typing import Any

import numpy as np

from ...fields.node import Node
from ...fields.nodes.booleans import Union
from ...fields.nodes.placement import Flip, Rotate, Scale, Translate
from ...fields.nodes.surface import Paint
from ...lang.aliases import FloatArray
from ...lang.hints import Float
from ...lang.scope import untraced
from ...lang.value import as_value
from ...math.elementary import minimum
from ...math.vectors import dot, reflect
from ...shape import Shape

_MAX_VERTICES = 256  # a ball needs more, and errs by 1.6% of its radius
_TOLERANCE = 1e-3  # of the part's radius
_DIRECTIONS = 2**12
_BATCH = 64  # of directions, against all vertices of a mesh


def lowest_on_hulls(node: Node, up: Any = (0.0, 1.0, 0.0)) -> Float:
    """The least `dot(p, up)` in a solid. It is a ValueError if a part has no fixed hull."""
    up = as_value(up)
    if not node.depends_on_params:
        # Unrolled, since Mesa runs a loop over an array ten times slower.
        return reduce(minimum, (dot(each, up) for each in node.derived(_hull_vertices)))
    match node:
        case Translate():
            return dot(*node.arguments, up) + lowest_on_hulls(node.child, up)
        case Rotate():
            return lowest_on_hulls(node.child, up @ node.arguments[0])
        case Flip():
            return lowest_on_hulls(node.child, reflect(up, *node.arguments))
        case Scale():
            return lowest_on_hulls(node.child, up * node.arguments[0])
        case Paint():
            return lowest_on_hulls(node.child, up)
        case Union(is_hard=True):
            return reduce(minimum, (lowest_on_hulls(child, up) for child in node.children))
    raise ValueError(f"a Param changes the form of a {node.name}")


@untraced()
def _hull_vertices(node: Node) -> FloatArray:
    """Each is the lowest vertex of the mesh in the direction that those before it serve worst."""
    shape = Shape(node)
    tolerance = _TOLERANCE * shape.field.size({})
    vertices = np.asarray(shape.mesh(tolerance=tolerance).vertices, float)
    directions = np.random.default_rng(0).normal(size=(_DIRECTIONS, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    batches = directions.reshape(-1, _BATCH, 3)
    lowest = vertices[np.concatenate([(each @ vertices.T).argmin(axis=1) for each in batches])]
    least = (lowest * directions).sum(axis=1)
    chosen, errors = list[FloatArray](), np.full(_DIRECTIONS, np.inf)
    while errors.max() > tolerance and len(chosen) < _MAX_VERTICES:
        chosen.append(lowest[errors.argmax()])
        errors = np.minimum(errors, directions @ chosen[-1] - least)
    return np.array(chosen)
