"""The functions C of the built-in constraints."""

from ...formula import function
from ...lang.hints import Float, Vec, Vec3
from ...math.elementary import atan2
from ...math.vectors import cross, cross_2d, distance, dot, length


@function
def distance_between(a: Vec, b: Vec) -> Float:
    """The distance between two points."""
    return distance(a, b)


@function
def turning_angle(a: Vec, b: Vec, c: Vec) -> Float:
    """How far the path a-b-c turns at b: 0 if it is straight. In 2D, left is positive."""
    first, second = b - a, c - b
    across = cross_2d(first, second) if len(a) == 2 else length(cross(first, second))
    return atan2(across, dot(first, second))


@function
def dihedral_angle(a: Vec3, b: Vec3, c: Vec3, d: Vec3) -> Float:
    """The signed angle of the triangles a-b-c and b-a-d about their edge: 0 if they are flat."""
    edge = b - a
    first, second = cross(edge, c - a), cross(d - a, edge)
    return atan2(dot(first, d - a) * length(edge), dot(first, second))


@function
def area(a: Vec, b: Vec, c: Vec) -> Float:
    """The area of a triangle. In 2D it is negative if the corners run clockwise."""
    return (cross_2d(b - a, c - a) if len(a) == 2 else length(cross(b - a, c - a))) / 2


@function
def volume(a: Vec3, b: Vec3, c: Vec3, d: Vec3) -> Float:
    """The signed volume of a tetrahedron."""
    return dot(cross(b - a, c - a), d - a) / 6
