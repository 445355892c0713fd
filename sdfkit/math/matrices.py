"""Square matrices, which act on column vectors, and bases."""

import operator
from functools import partial, reduce

from ..formula import define, function
from ..lang.hints import Float, Mat, Mat3, Mat4, Vec, Vec3
from ..lang.value import as_value
from .construct import mat2, mat3, mat4, vec3, vec4
from .elementary import safe_divide, where
from .vectors import cross, dot, normalize, normalize_or

Cells = list[list[Float]]


def _cofactor(cells: Cells, row: int, column: int) -> Float:
    """The determinant of the matrix without one row and one column, times (-1)**(row + column)."""
    rest = [line[:column] + line[column + 1 :] for line in cells[:row] + cells[row + 1 :]]
    return -_determinant(rest) if (row + column) % 2 else _determinant(rest)


def _determinant(cells: Cells) -> Float:
    if len(cells) == 1:
        return cells[0][0]
    return reduce(operator.add, (cell * _cofactor(cells, 0, i) for i, cell in enumerate(cells[0])))


def _cells(m: Mat) -> Cells:
    return [[m[row, column] for column in range(len(m))] for row in range(len(m))]


@partial(define, inline=True)
def transpose(m: Mat) -> Mat:
    """The matrix with its rows and columns swapped."""
    return as_value(m).T


@partial(define, builtin=True)
def determinant(m: Mat) -> Float:
    """The signed volume that the columns span."""
    return _determinant(_cells(m))


@function
def adjugate(m: Mat) -> Mat:
    """The inverse times the determinant. Unlike the inverse, it always exists."""
    cells, span = _cells(m), range(len(m))
    return (mat2, mat3, mat4)[len(m) - 2](*([_cofactor(cells, i, j) for j in span] for i in span))


@function
def inverse(m: Mat) -> Mat:
    """The inverse of m. For a singular m the result is the zero matrix."""
    return adjugate(m) * safe_divide(1, determinant(m))


@function
def coordinates_in_basis(v: Vec, basis: Mat) -> Vec:
    """The coordinates of v in the basis of the matrix's columns, which may be skewed.

    For a singular basis the result is zero.
    """
    return safe_divide(adjugate(basis) @ v, determinant(basis))


@function
def orthonormal_basis(direction: Vec3) -> Mat3:
    """A right-handed basis whose third column lies along direction. Zero gives the identity."""
    z = normalize_or(direction, (0, 0, 1))
    x = normalize(cross(where(abs(z.y) < 0.9, (0, 1, 0), (0, 0, -1)), z))
    return mat3(x, cross(z, x), z)


@function
def affine_matrix(linear: Mat3, translation: Vec3) -> Mat4:
    """The homogeneous matrix that applies linear, then moves by translation."""
    return mat4(*(vec4(column, 0) for column in linear.T), vec4(translation, 1))


@function
def scale_matrix(factors: Vec3) -> Mat3:
    """The matrix that scales each axis."""
    return mat3(vec3(factors.x, 0, 0), vec3(0, factors.y, 0), vec3(0, 0, factors.z))


@function
def matrix_transform_point(m: Mat4, p: Vec3) -> Vec3:
    """Transforms a point by a homogeneous matrix, and divides by w.

    Where w is 0 the result is zero.
    """
    image = m @ vec4(p, 1)
    return safe_divide(image.xyz, image.w)


@function
def matrix_transform_direction(m: Mat4, v: Vec3) -> Vec3:
    """Transforms a vector by a homogeneous matrix, without its translation."""
    return (m @ vec4(v, 0)).xyz


@function
def matrix_transform_normal(m: Mat4, normal: Vec3) -> Vec3:
    """The unit normal of a surface that m has transformed, also under stretching and mirroring.

    It is zero for a zero normal, or if m collapses the surface.
    """
    x, y, z = m[:3, 0], m[:3, 1], m[:3, 2]
    turned = mat3(cross(y, z), cross(z, x), cross(x, y)) @ normalize(normal)
    return normalize(where(dot(x, cross(y, z)) < 0, -turned, turned))
