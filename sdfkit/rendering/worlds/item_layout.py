"""The columns of the tables from which a world is drawn.

An item is one thing to draw: a capsule, a thick triangle, or an instance of a shape. It has a row
in the geometry table and one in the material table. The node table holds the BVH over the items.
All are float32, with a width that is a multiple of 4, since GL reads them as RGBA textures. Columns
that different kinds of item use may overlap.
"""

from enum import IntEnum


class ItemKind(IntEnum):
    CAPSULE = 0  # also a ball, whose ends coincide
    TRIANGLE = 1
    FIRST_SHAPE = 2  # an instance of the BVH's shape number k has the kind FIRST_SHAPE + k


class GeometryColumns:
    CORNERS = (slice(0, 3), slice(4, 7), slice(8, 11))  # of a triangle; a capsule has two
    TO_LOCAL = slice(0, 12)  # of an instance: a 3 x 4 matrix from world space, row by row
    ARGUMENTS = slice(12, 20)  # of an instance of a primitive: those of its formula, flattened
    KIND = 20
    RADIUS = 21  # subtracted from the distance
    MAX_PENUMBRA = 22  # the item's box is larger by this much, and its shadow no softer
    IS_PAINTED = 23  # of an instance: 1 if COLORS overrides the shape's own colour
    WIDTH = 24


class MaterialColumns:
    NORMALS = (slice(0, 3), slice(3, 6), slice(6, 9))  # of a triangle, at each corner
    FINISH = slice(0, 3)  # of an instance: roughness, metal and emission
    COLORS = (slice(9, 12), slice(12, 15), slice(15, 18))  # sRGB; only a triangle has all three
    WIDTH = 20


class NodeColumns:
    """Nodes are in depth-first order, so the first child of a node is in the next row."""

    LO = slice(0, 3)
    SKIP = 3  # the first row after this node's subtree
    HI = slice(4, 7)
    ITEM = 7  # of a leaf; negative for an inner node
    WIDTH = 8
