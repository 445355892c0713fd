"""The lowest point of a solid whose Params only move its parts, from their convex hulls.

Python finds the vertices of each part's hull. The shader turns "up" into the part's frame, and
takes the vertex that is least in that direction: the hull's support function.
"""

from collections.abc import Iterator
from functools import reduce
from itertools import islice
from operator import or_

import numpy as np

from ...fields.node import Node
from ...fields.nodes.booleans import Union
from ...fields.nodes.placement import Flip, Rotate, Scale, Translate
from ...fields.nodes.surface import Paint
from ...lang.aliases import FloatArray
from ...lang.hints import Float, Vec3
from ...lang.scope import untraced
from ...lang.value import as_value
from ...math.construct import vec3
from ...math.elementary import minimum
from ...math.vectors import dot, reflect
from ...shape import Shape

_MAX_HULLS = 16
_MAX_VERTICES = 256  # a ball needs more, and errs by 1.6% of its radius
_TOLERANCE = 1e-3  # of the part's radius
_DIRECTIONS = 2**12
_BATCH = 64  # of directions, against all vertices of a mesh


def lowest_on_hulls(root: Node) -> Float:
    """The lowest y of a solid. It is a ValueError if a few fixed hulls cannot give that."""
    parts = list(islice(_moved_parts(root), _MAX_HULLS + 1))
    if len(parts) > _MAX_HULLS:
        raise ValueError("too many parts move on their own")
    # Unrolled, since Mesa runs a loop over an array several times slower.
    heights = (
        height + reduce(minimum, (dot(each, up) for each in _hull_vertices(nodes)))
        for nodes, up, height in parts
    )
    return reduce(minimum, heights)


def _moved_parts(root: Node) -> Iterator[tuple[list[Node], Vec3, Float]]:
    """Fixed nodes that move together, "up" in their frame, and the height of its origin."""
    frames: list[tuple[Node, Vec3, Float]] = [(root, as_value(vec3(0, 1, 0)), 0.0)]
    while frames:
        first, up, height = frames.pop()
        pending, fixed = [first], []
        while pending:
            match node := pending.pop():
                case Node(depends_on_params=False):
                    fixed.append(node)
                case Paint() | Union(is_hard=True):
                    pending += node.children
                case Translate():
                    frames.append((node.child, up, height + dot(node.arguments[0], up)))
                case Rotate():
                    frames.append((node.child, up @ node.arguments[0], height))
                case Flip():
                    frames.append((node.child, reflect(up, node.arguments[0]), height))
                case Scale():
                    frames.append((node.child, up * node.arguments[0], height))
                case _:
                    raise ValueError(f"a Param changes the form of a {node.name}")
        if fixed:
            yield fixed, up, height


@untraced()
def _hull_vertices(nodes: list[Node]) -> FloatArray:
    """Each is the lowest vertex of the mesh in the direction that those before it serve worst."""
    shape = reduce(or_, map(Shape, nodes))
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
