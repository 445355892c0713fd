"""The piece of surface in each tetrahedron: marching tetrahedra, with sharp edges and corners.

The surface crosses three or four of a tetrahedron's edges. Between two such crossings, a crease may
pass through the face that they share, and then gets a vertex on that face. That gives a closed
curve on the tetrahedron's boundary. The patch is the cone over that curve from one of its vertices,
or from a corner of the shape inside. A tetrahedron is convex, so no two triangles can cross.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ...kernels import (
    Int32,
    Int64,
    Mat,
    Rows,
    Vec,
    add_outer_product,
    call_formula,
    cofactor_matrix,
    cross,
    dot,
    helper,
    kernel,
    length,
    mat,
    splat,
    stack_floats,
    stack_ints,
    stack_vecs,
    subroutine,
)
from ...kernels.hash_table import find_slot, insert, pair_key
from ..crossing_faces import meets
from .editable_mesh import CORNER, CREASE, SMOOTH, SurfaceVertex
from .field_calls import Calls
from .probes import LEAST_SLOPE
from .tetrahedra import EDGES, LONGEST, NOTE, ROW, TetRows, edge_slot, locate, volume_of

_FLAT = 1e-3  # in tolerances: a side that bends less is straight
SMALLEST = 1 / 64  # in tolerances: a tetrahedron this small is never too coarse for its patch
_SHARP_COSINE = 0.9  # a crease whose normals differ by more is kept through simplification
_WIRE_COSINE = -0.1  # just past a right angle, so that a box's edges are no wire
_KNIFE_COSINE = -0.8  # of the normals at an edge of 37 degrees
_WEDGE_SINE = 0.1  # of half the angle of the sharpest wedge that is told from a wall
_FILM = 1 / 8  # in tolerances: twice the thickness of a wall or a gap that may have a ragged end
_TOWARD = 0.15  # a crease's two faces are sampled this far from it, on the way to the crossings
_INSET = 1e-6  # the least barycentric coordinate of a vertex in a face or a tetrahedron
_CORNER_SPREAD = 0.2  # normals with this determinant are those of a corner; a cube's is 1 or more
_ORDER_BITS = 10  # for each axis
_PLAIN = -1  # the note on a tetrahedron that has been judged, and has no crease
_APEX = 8  # the place of a corner, after the at most eight vertices of the curve


def _crossed_edges(inside: int) -> int:
    """For a bit set of inside corners, the crossed edges, counter-clockwise seen from outside.

    Each takes four bits: two for its inside corner, and two for its outside one.
    """
    order = sorted(range(4), key=lambda corner: not inside >> corner & 1)
    count = inside.bit_count()
    if np.linalg.det(np.eye(4)[order]) < 0:
        first = 2 if count == 1 else 0
        order[first : first + 2] = order[first + 1], order[first]
    i, j, k, m = order
    cycles = {
        1: [(i, j), (i, k), (i, m)],
        2: [(i, k), (i, m), (j, m), (j, k)],
        3: [(i, m), (j, m), (k, m)],
    }
    return sum((a | b << 2) << 4 * n for n, (a, b) in enumerate(cycles.get(count, [])))


_CROSSED_EDGES = tuple(map(_crossed_edges, range(16)))


class Hermite(NamedTuple):
    """What is known of the field."""

    heights: Rows[float]  # of each of the mesh's points above the surface
    crossings: Rows[Vec]
    normals: Rows[Vec]  # at each crossing
    slopes: Rows[float]  # at each crossing


class _Finding(IntEnum):
    NONE = 0
    CREASE = 1
    MISSED = 2  # a sharp feature lies near, which only a smaller tetrahedron can hold


class Patch(NamedTuple):
    size: int  # of the curve
    apex: int  # the place of the cone's apex
    error: float
    is_blunted: bool  # whether it cuts off a corner or a piece of an edge
    is_severed: bool  # whether it may cut through a wire or a wall


@helper
def _signs(mesh: TetRows, hermite: Hermite, tet: int) -> int:
    bits = 0
    for k in range(4):
        bits |= (hermite.heights[mesh.tets[ROW * tet + k]] < 0) << k
    return bits


@helper
def _meeting(p: Vec, n: Vec, q: Vec, m: Vec, across: Vec) -> Vec:
    """Where the planes (p, n) and (q, m) meet the one through p whose normal is `across`."""
    along = cross(across, n)
    return p + along * (dot(q - p, m) / dot(along, m))


@subroutine
def _crease(
    hermite: Hermite, calls: Calls, first: int, second: int, a: Vec, b: Vec, c: Vec, margin: float
) -> tuple[Vec, int]:
    """Where a crease passes through the face abc between two crossings, with the `_Finding`.

    The tangent planes are taken again near their meeting. On a smooth surface they then agree.
    """
    p, n = hermite.crossings[first], hermite.normals[first]
    q, m = hermite.crossings[second], hermite.normals[second]
    across, reach = cross(b - a, c - a), length(b - a) + length(c - a)
    point = _meeting(p, n, q, m, across)
    is_sharp, line = dot(n, m) < _SHARP_COSINE, cross(n, m)
    is_near = length(point - p) < reach
    if is_sharp and not is_near:
        point = _meeting(p, n, q, m, line)  # the crease runs along the face
    if not length(point - p) < reach:
        return point, _Finding.NONE.value
    samples, normals, heights = stack_vecs(3), stack_vecs(3), stack_floats(3)
    samples[0], samples[1] = point + (p - point) * _TOWARD, point + (q - point) * _TOWARD
    samples[2] = point
    call_formula(calls.planes, 3, (samples, normals, heights))
    is_on_surface = abs(heights[2]) < margin
    if is_sharp and not is_on_surface and abs(dot(normals[2], line)) > 0.3 * length(line):
        return point, _Finding.MISSED.value  # a third face has ended the crease, at a corner
    if max(length(normals[0] - n), length(normals[1] - m)) > length(n - m) / 4:
        return point, _Finding.NONE.value
    uphill = cross(cross(across, normals[0]), across)  # in the face
    p = samples[0] - uphill * (heights[0] / dot(uphill, normals[0]))
    q = samples[1] - normals[1] * heights[1]
    better = _meeting(p, normals[0], q, normals[1], across)
    is_near = is_near and length(better - point) < _TOWARD * reach
    if is_near and _depth_in_triangle(better, a, b, c) > _INSET:
        return better, _Finding.CREASE.value
    # A crease that passes beside the face pokes through some other one.
    return point, _Finding.MISSED.value if is_sharp and is_on_surface else _Finding.NONE.value


@subroutine
def _is_wedge(hermite: Hermite, calls: Calls, first: int, second: int, tolerance: float) -> bool:
    """Whether two close crossings lie at the tip of a thick wedge or groove, and not on a wire.

    Such a tip may be blunt or ragged on a scale far below the tolerance, which does not matter.
    """
    bisector = (hermite.normals[first] + hermite.normals[second]) / 2
    sine, span = length(bisector), length(hermite.crossings[first] - hermite.crossings[second])
    if sine < _WEDGE_SINE or span > tolerance / 2:
        return False
    samples, values, middle = stack_vecs(2), stack_floats(2), _middle(hermite, first, second)
    step = bisector * (tolerance / sine)
    samples[0], samples[1] = middle - step, middle + step
    call_formula(calls.values, 2, (samples, values))
    slope = min(hermite.slopes[first], hermite.slopes[second])
    return bool(min(-values[0], values[1]) > slope * sine * tolerance / 2)


@helper
def _depth_in_triangle(point: Vec, a: Vec, b: Vec, c: Vec) -> float:
    """The least barycentric coordinate."""
    normal = cross(b - a, c - a)
    a, b, c = a - point, b - point, c - point
    areas = dot(cross(a, b), normal), dot(cross(b, c), normal), dot(cross(c, a), normal)
    return float(min(areas) / dot(normal, normal))


@subroutine
def _patch(
    mesh: TetRows,
    hermite: Hermite,
    calls: Calls,
    tet: int,
    tolerance: float,
    curve: Rows[Vec],
    names: Rows[int],
) -> Patch:
    """Puts the vertices of a crossed tetrahedron's patch in `curve`, and measures it.

    `names` gets the index of each crossing, and -1 for a crease.
    """
    row, cycle = ROW * tet, _CROSSED_EDGES[_signs(mesh, hermite, tet)]
    count, margin = 4 if cycle >> 12 else 3, SMALLEST * tolerance
    crossed, samples, values = stack_ints(4), stack_vecs(24), stack_floats(24)
    slope, center, apex = np.inf, splat(0), 0
    for n in range(count):
        slot = edge_slot(cycle >> 4 * n & 3, cycle >> 4 * n + 2 & 3)
        crossed[n] = mesh.edges[mesh.tets[row + slot]].crossing
        slope = min(slope, hermite.slopes[crossed[n]])
        center += hermite.crossings[crossed[n]] / count
    for n in range(count):
        samples[n] = _middle(hermite, crossed[n], crossed[(n + 1) % count])
    if count == 4:
        apex = int(_bend(hermite, crossed[1], crossed[3]) < _bend(hermite, crossed[0], crossed[2]))
    if mesh.tets[row + NOTE] == _PLAIN:
        for n in range(count):
            curve[n], names[n] = hermite.crossings[crossed[n]], crossed[n]
        return Patch(count, apex, 0.0, False, False)
    samples[count] = center if count == 3 else _middle(hermite, crossed[apex], crossed[apex + 2])
    call_formula(calls.values, count + 1, (samples, values))

    size, creases, sharp_creases, error, worst = 0, 0, 0, 0.0, center
    is_blunted, turns_back, is_film, least_cosine = False, False, True, 1.0
    for n in range(count):
        following = (n + 1) % count
        curve[size], names[size], size = hermite.crossings[crossed[n]], crossed[n], size + 1
        # Both tetrahedra at this face must compute the same bits, so the order is by index.
        first, second = min(crossed[n], crossed[following]), max(crossed[n], crossed[following])
        chord = hermite.crossings[second] - hermite.crossings[first]
        rise, fall = dot(hermite.normals[first], chord), -dot(hermite.normals[second], chord)
        bend, cosine = abs(rise) + abs(fall), dot(hermite.normals[first], hermite.normals[second])
        sag = abs(values[n]) / min(hermite.slopes[first], hermite.slopes[second])
        least_cosine = min(least_cosine, cosine)
        is_film &= abs(cosine) > _SHARP_COSINE and (cosine > 0 or bend < _FILM * tolerance)
        # An arc leaves its chord at like angles, and sags by an eighth of `bend`. Two straight
        # lines at such angles would sag by at least a sixth.
        if 3 * abs(rise - fall) < bend and sag < 0.15 * bend and cosine > 0:
            sag = max(sag, bend / 8)  # the field reads less if the chord sags through a wall
        elif bend > _FLAT * tolerance:
            a, b, c = _face_between(mesh, row, cycle >> 4 * n & 15, cycle >> 4 * following & 15)
            point, finding = _crease(hermite, calls, first, second, a, b, c, margin)
            if finding == _Finding.CREASE.value:
                curve[size], names[size], apex, size = point, -1, size, size + 1
                creases, sharp_creases = creases + 1, sharp_creases + (cosine < _SHARP_COSINE)
                continue
            is_blunted |= finding == _Finding.MISSED.value
            sag = max(sag, 0.75 * abs(rise * fall) / bend)
        if cosine < _WIRE_COSINE and not turns_back:
            turns_back = not _is_wedge(hermite, calls, first, second, tolerance)
        if sag > error:
            error, worst = sag, samples[n]

    spread, pull = _quadric(hermite, crossed, count, center)
    if creases >= 3:
        samples[0] = center + cofactor_matrix(spread) @ pull / _determinant(spread)
        if _holds(mesh, row, samples[0]):
            call_formula(calls.values, 1, (samples, values))
            if abs(values[0]) < slope * tolerance / 2:
                curve[_APEX], apex = samples[0], _APEX
    first, last = count, count + 1
    if creases:
        first, last = 0, 3 * size if error <= tolerance else 0
        for n in range(size):
            a, b, c = curve[apex], curve[n], curve[(n + 1) % size]
            samples[3 * n], samples[3 * n + 1] = (a + b) / 2, (b + c) / 2
            samples[3 * n + 2] = (a + b + c) / 3
        call_formula(calls.values, last, (samples, values))
    for n in range(first, last):
        if abs(values[n]) > error * slope:
            error, worst = abs(values[n]) / slope, samples[n]
    if least_cosine < _SHARP_COSINE and margin < error <= tolerance:
        # Where three faces meet, a patch that is only close would tilt them all once simplified.
        samples[0] = worst
        call_formula(calls.planes, 1, (samples, samples[1:], values))
        is_blunted |= _determinant(add_outer_product(spread, samples[1], 1.0)) > _CORNER_SPREAD
    is_blunted |= sharp_creases >= 3 and apex != _APEX
    if least_cosine < _KNIFE_COSINE:  # its very tip is a film, which no refinement would hold
        is_blunted &= mesh.edges[mesh.tets[row + LONGEST]].length > tolerance
    # A side that turns back with no crease ends a wire or a wall that may go on through the face.
    # But a film must end somewhere, as where a ball touches a plane.
    return Patch(size, apex, error, is_blunted, turns_back and not is_film)


@helper
def _middle(hermite: Hermite, first: int, second: int) -> Vec:
    return (hermite.crossings[first] + hermite.crossings[second]) / 2


@helper
def _bend(hermite: Hermite, first: int, second: int) -> float:
    chord = hermite.crossings[second] - hermite.crossings[first]
    return float(abs(dot(hermite.normals[first], chord)) + abs(dot(hermite.normals[second], chord)))


@helper
def _face_between(mesh: TetRows, row: int, edge: int, other: int) -> tuple[Vec, Vec, Vec]:
    """The corners of the face that has two edges of a cycle, in the order of their indices."""
    third = other >> 2 if edge & 3 == other & 3 else other & 3
    a, b, c = mesh.tets[row + (edge & 3)], mesh.tets[row + (edge >> 2)], mesh.tets[row + third]
    low, high = min(a, b, c), max(a, b, c)
    return mesh.points[low], mesh.points[a + b + c - low - high], mesh.points[high]


@helper
def _quadric(hermite: Hermite, crossed: Rows[int], count: int, center: Vec) -> tuple[Mat, Vec]:
    """The normal equations for the point nearest all the tangent planes, relative to `center`."""
    matrix, rhs = mat(splat(0), splat(0), splat(0)), splat(0)
    for n in range(count):
        normal = hermite.normals[crossed[n]]
        matrix = add_outer_product(matrix, normal, 1.0)
        rhs += normal * dot(normal, hermite.crossings[crossed[n]] - center)
    return matrix, rhs


@helper
def _determinant(matrix: Mat) -> float:
    return float(dot(matrix[0], cross(matrix[1], matrix[2])))


@helper
def _holds(mesh: TetRows, row: int, point: Vec) -> bool:
    for k in range(4):
        a, b = mesh.points[mesh.tets[row + (k ^ 1)]], mesh.points[mesh.tets[row + (k ^ 2)]]
        c, own = mesh.points[mesh.tets[row + (k ^ 3)]], mesh.points[mesh.tets[row + k]]
        if not volume_of(point, a, b, c) > _INSET * volume_of(own, a, b, c):
            return False
    return True


@kernel
def judge(
    mesh: TetRows,
    hermite: Hermite,
    calls: Calls,
    tets: Rows[Int32],
    tolerance: float,
    sharpest: float,
    coarsest: float,
    is_too_coarse: Rows[bool],
) -> None:
    """Flags the tetrahedra that need bisecting. Those with an edge to be cut wait for that.

    No edge near the surface stays longer than `coarsest`, nor at a blunted corner than `sharpest`.
    """
    curve, names = stack_vecs(9), stack_ints(8)
    for n, tet in enumerate(tets):
        row, lowest, waits = ROW * tet, np.inf, False
        reach = mesh.edges[mesh.tets[row + LONGEST]].length
        for k in range(4):
            lowest = min(lowest, abs(hermite.heights[mesh.tets[row + k]]))
        if reach > coarsest:
            is_too_coarse[n] = lowest < reach or reach > 4 * coarsest
        elif _signs(mesh, hermite, tet) % 15:
            for slot in range(EDGES, LONGEST):
                waits |= mesh.edges[mesh.tets[row + slot]].cut > 0
            if not waits:
                patch = _patch(mesh, hermite, calls, tet, tolerance, curve, names)
                mesh.tets[row + NOTE] = _PLAIN if patch.size <= 4 and names[patch.apex] >= 0 else 0
                is_too_coarse[n] = (
                    (patch.error > tolerance and reach > tolerance)
                    or (patch.is_blunted and reach > sharpest)
                    or (patch.is_severed and reach > SMALLEST * tolerance)
                )


@kernel
def find_misplaced(
    mesh: TetRows,
    hermite: Hermite,
    calls: Calls,
    witnesses: Rows[Vec],
    is_inside: bool,
    tolerance: float,
    homes: Rows[Int32],
) -> None:
    """For each witness that the patches put on the wrong side, its tetrahedron, and else -1.

    `homes` comes with a tetrahedron near each witness, or with -1 if the last one's will do.
    """
    curve, names, tet = stack_vecs(9), stack_ints(8), 0
    patch, patched = Patch(0, 0, 0.0, False, False), -1
    for n in range(len(witnesses)):
        point = witnesses[n]
        tet = locate(mesh, point, Int64(homes[n]) if homes[n] >= 0 else max(tet, 0))
        homes[n] = -1
        if tet < 0:
            continue
        signs = _signs(mesh, hermite, tet)
        seems_inside = signs & 1 == 1
        if signs % 15:
            is_in_doubt = False
            for slot in range(EDGES, LONGEST):
                k = mesh.edges[mesh.tets[ROW * tet + slot]].crossing
                if k >= 0:
                    height = dot(point - hermite.crossings[k], hermite.normals[k])
                    is_in_doubt |= (-height if is_inside else height) < tolerance
            if not is_in_doubt:
                continue
            if tet != patched:
                patch, patched = _patch(mesh, hermite, calls, tet, tolerance, curve, names), tet
            corner = mesh.points[mesh.tets[ROW * tet]]
            for k in range(patch.size):
                following = (k + 1) % patch.size
                if patch.apex != k and patch.apex != following:
                    a, b, c = curve[patch.apex], curve[k], curve[following]
                    seems_inside ^= meets(corner, point, a, b, c, 0.0)
        if seems_inside != is_inside:
            homes[n] = tet


@kernel
def list_crossed(mesh: TetRows, hermite: Hermite, keys: Rows[int]) -> int:
    """Lists the crossed tetrahedra, each with its place on a Z-order curve in the upper 32 bits."""
    lo, found = mesh.points[0], 0
    scale = (2**_ORDER_BITS - 1) / (mesh.points[7] - lo)[0]
    for tet in range(len(keys)):
        if _signs(mesh, hermite, tet) % 15:
            cell, place = (mesh.points[mesh.tets[ROW * tet]] - lo) * scale, 0
            for k in range(3):
                for bit in range(_ORDER_BITS):
                    place |= (int(cell[k]) >> bit & 1) << 3 * bit + k
            keys[found], found = pair_key(place, tet), found + 1
    return found


@kernel
def triangulate_patches(
    mesh: TetRows,
    hermite: Hermite,
    calls: Calls,
    tets: Rows[Int32],
    tolerance: float,
    numbers: Rows[Int32],
    creases: Rows[int],
    records: Rows[SurfaceVertex],
    corners: Rows[Int32],
) -> tuple[int, int]:
    """Gives the numbers of vertices and of triangles.

    `numbers` holds each crossing's vertex, and `creases` is a hash table of those on faces.
    """
    curve, names, vertices = stack_vecs(9), stack_ints(8), stack_ints(9)
    count, filled = 0, 0
    for tet in tets:
        size, apex, _, _, _ = _patch(mesh, hermite, calls, tet, tolerance, curve, names)
        for n in range(size + (apex == _APEX)):
            place = n if n < size else _APEX
            if n < size and names[n] >= 0:
                first = second = names[n]
                if numbers[first] < 0:
                    numbers[first] = count
                vertices[place] = numbers[first]
            elif n < size:
                first, second = names[n - 1], names[(n + 1) % size]
                key = pair_key(min(first, second), max(first, second))
                if creases[find_slot(creases, key)] < 0:
                    insert(creases, key, count)
                vertices[place] = creases[find_slot(creases, key)]
            else:
                first, second = names[0], names[1] if names[1] >= 0 else names[2]
                vertices[place] = count
            if vertices[place] == count:
                n1, n2 = hermite.normals[first], hermite.normals[second]
                rank = CORNER if n == size else CREASE if dot(n1, n2) < _SHARP_COSINE else SMOOTH
                record = records[count]
                record.point, record.normal, record.rank = curve[place], (n1 + n2) / 2, rank
                record.slope = max(min(hermite.slopes[first], hermite.slopes[second]), LEAST_SLOPE)
                count += 1
        for n in range(size):
            following = (n + 1) % size
            if apex != n and apex != following:
                corners[filled], corners[filled + 1] = vertices[apex], vertices[n]
                corners[filled + 2], filled = vertices[following], filled + 3
    return count, filled // 3
