"""The kernels of simplification, which remove a vertex by moving it onto a neighbour.

Every vertex that stays is then still on the surface. A collapse is made only if the mesh stays a
manifold without folds, the field finds the new faces within the tolerance of the surface, and the
vertices removed so far are within it of the new faces. Those are its witnesses, each listed at its
nearest face, and they hold the paint in place too.

The fan of a vertex u is its outgoing half-edges, counter-clockwise. If the first leads to v, the
collapse removes the first face and the last, and the others get v for u.
"""

from math import sqrt
from typing import NamedTuple

import numpy as np

from ...kernels import (
    Int32,
    Int64,
    Rows,
    Vec,
    add_outer_product,
    call_formula,
    closest_on_triangle,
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
from ..crossing_faces import is_folded
from .editable_mesh import SMOOTH, HalfEdges, SurfaceVertex, after, before, pair
from .field_calls import Calls
from .paint import BORDER_SHIFT, shows

_MAX_VALENCE = 48  # it bounds the time of a collapse
_SAMPLES = 4 * _MAX_VALENCE
_FIRST_COST, _GROWTH, _LAST_COST = 0.01, 1.7, 4.0  # of each sweep's collapses, in tolerances
_MAX_SWEEPS = 64
_SPACING = 12  # in tolerances, of the samples along a new edge
# A face is sampled just short of the middle of each side, which is at 0.5. The side itself may lie
# in the plane of a flush cut, where the field reads 0.
_TO_SIDE = 0.43
_TRIES = 3  # for one vertex in one sweep
_UPRIGHT = 0.5  # the least cosine between a face's normal and the surface's
_THINNEST = 0.02  # in tolerances: the least height of a new face, which float32 must keep open
_NEGLIGIBLE = 0.01  # in tolerances: a vertex this near the new faces is not kept as a witness
_FLAT = 1e-4  # in tolerances: a collapse that errs less leaves the surface where it is


class Simplification(NamedTuple):
    mesh: HalfEdges
    first_witnesses: Rows[Int32]  # for each face, or -1
    calls: Calls
    tolerance: float


@kernel
def prepare(
    mesh: HalfEdges, calls: Calls, tolerance: float, walls: float, first: int, last: int
) -> None:
    """Gives each vertex its allowance: `walls` of those fit across the wall or the gap there."""
    points, normals, heights = stack_vecs(_SAMPLES), stack_vecs(_SAMPLES), stack_floats(_SAMPLES)
    reach = walls * tolerance / 2
    for start in range(first, last, _MAX_VALENCE):
        count = 2 * min(_MAX_VALENCE, last - start)
        for n in range(count):
            vertex = mesh.vertices[start + n // 2]
            points[n] = vertex.point + vertex.normal * (reach if n & 1 else -reach)
            vertex.allowance, vertex.next_witness = tolerance, -1
        call_formula(calls.planes, count, (points, normals, heights))
        for n in range(count):
            vertex = mesh.vertices[start + n // 2]
            if vertex.rank == SMOOTH and dot(normals[n], vertex.normal) < -0.9:
                thickness = reach + (heights[n] if n & 1 else -heights[n])
                vertex.allowance = min(vertex.allowance, max(thickness / walls, tolerance / 256))


@kernel
def sweep(job: Simplification, first: int, last: int, log: Rows[Int32]) -> int:
    """Removes what it can of the vertices in a range, the cheapest first.

    It leaves those with a neighbour outside the range, so ranges can run side by side. It logs each
    collapse as the fan's size, the vertex, the fan, and the size again, and gives the log's length.
    """
    mesh, filled, limit = job.mesh, 0, _FIRST_COST * job.tolerance
    fan, costs = stack_ints(_SAMPLES), stack_floats(_MAX_VALENCE)
    for index in range(first, last):
        mesh.vertices[index].sweep = 0
    for number in range(1, _MAX_SWEEPS):
        start = filled
        for index in range(first, last):
            vertex = mesh.vertices[index]
            if vertex.outgoing < 0 or vertex.least_cost > limit or vertex.sweep == number:
                continue
            size = _gather_fan(mesh, index, first, last, fan)
            if not size or filled + size + 3 > len(log):
                continue
            _price(mesh, vertex, fan, size, costs)
            for attempt in range(_TRIES + 1):
                best = 0
                for n in range(size):
                    best = n if costs[n] < costs[best] else best
                vertex.least_cost = costs[best] * (1 - 1e-6)
                if attempt == _TRIES or costs[best] > limit:
                    break
                if _keeps_shape(job, fan[best:], size) and _stays_close(job, fan[best:], size):
                    log[filled], log[filled + 1], log[filled + size + 2] = size, index, size
                    for n in range(size):
                        log[filled + 2 + n] = fan[best + n]
                    filled += size + 3
                    _collapse(job, fan[best:], size, number)
                    break
                costs[best] = np.inf
        if filled == start and limit > _LAST_COST * job.tolerance:
            break
        limit *= _GROWTH
    return filled


@helper
def _end(mesh: HalfEdges, edge: int) -> SurfaceVertex:
    return mesh.vertices[mesh.corners[after(edge)]]


@helper
def _gather_fan(mesh: HalfEdges, index: int, first: int, last: int, fan: Rows[int]) -> int:
    """Lists the fan twice over, so it can be read from any start. Gives its size, or else 0."""
    edge, size = Int64(mesh.vertices[index].outgoing), 0
    while size == 0 or edge != fan[0]:
        if size == _MAX_VALENCE or not first <= mesh.corners[after(edge)] < last:
            return 0
        fan[size], size, edge = edge, size + 1, Int64(mesh.twins[before(edge)])
    for n in range(size):
        fan[size + n] = fan[n]
    return size


@helper
def _price(
    mesh: HalfEdges, vertex: SurfaceVertex, fan: Rows[int], size: int, costs: Rows[float]
) -> None:
    """How far each neighbour is from the planes of the fan: the root of its quadric error."""
    quadric, area = mat(splat(0), splat(0), splat(0)), 1e-300
    for n in range(size):
        a, b = _end(mesh, fan[n]).point, _end(mesh, fan[n + 1]).point
        normal = cross(a - vertex.point, b - vertex.point)
        weight = length(normal) + 1e-300
        quadric, area = add_outer_product(quadric, normal, 1 / weight), area + weight
    for n in range(size):
        other = _end(mesh, fan[n])
        move = other.point - vertex.point
        # In a plane, the shortest edge goes first.
        cost = sqrt(abs(dot(move, quadric @ move)) / area + 1e-14 * dot(move, move))
        is_open = other.rank >= vertex.rank and cost >= vertex.least_cost
        costs[n] = cost if is_open else np.inf


@helper
def _normal_of(mesh: HalfEdges, edge: int) -> Vec:
    start = mesh.vertices[mesh.corners[edge]].point
    return cross(_end(mesh, edge).point - start, _end(mesh, after(edge)).point - start)


@helper
def _smooth_normal(vertex: SurfaceVertex) -> Vec:
    return vertex.normal * (1.0 if vertex.rank == SMOOTH else 0.0)


@helper
def _soundness(
    a: SurfaceVertex, b: SurfaceVertex, c: SurfaceVertex, otherwise: Vec, tolerance: float
) -> float:
    """It is at least 1 for a face that is wide enough, and that faces the way the surface does."""
    ab, bc, ca = b.point - a.point, c.point - b.point, a.point - c.point
    normal, up = cross(ab, bc), _smooth_normal(a) + _smooth_normal(b) + _smooth_normal(c)
    up = up if dot(up, up) > 0 else otherwise
    area, longest = length(normal), sqrt(max(dot(ab, ab), dot(bc, bc), dot(ca, ca)))
    cosine = dot(normal, up) / (area * length(up) + 1e-300)
    return float(min(cosine / _UPRIGHT, area / (longest * _THINNEST * tolerance + 1e-300)))


@subroutine
def _keeps_shape(job: Simplification, fan: Rows[int], size: int) -> bool:
    """Whether the mesh would stay a manifold, with no face unsound or folded that was not so."""
    mesh = job.mesh
    vertex, target = mesh.vertices[mesh.corners[fan[0]]], _end(mesh, fan[0])
    worst, last = np.inf, splat(0)
    for n in range(1, size - 1):
        b, c, old = _end(mesh, fan[n]), _end(mesh, fan[n + 1]), _normal_of(mesh, fan[n])
        worst = min(worst, _soundness(target, b, c, old, job.tolerance))
        normal = cross(b.point - target.point, c.point - target.point)
        outer = _normal_of(mesh, mesh.twins[after(fan[n])])
        if n == 1:
            last = _normal_of(mesh, mesh.twins[after(fan[0])])
        if is_folded(normal, last) and not _is_on_fold(mesh, fan[n]):
            return False
        if is_folded(normal, outer) and not is_folded(old, outer):
            return False
        last = normal
    final = fan[size - 1]
    if is_folded(last, _normal_of(mesh, mesh.twins[after(final)])) and not _is_on_fold(mesh, final):
        return False
    if worst < 1:
        before_collapse = np.inf
        for n in range(size):
            b, c = _end(mesh, fan[n]), _end(mesh, fan[n + 1])
            sound = _soundness(vertex, b, c, _normal_of(mesh, fan[n]), job.tolerance)
            before_collapse = min(before_collapse, sound)
        if worst <= before_collapse:
            return False
    # The link condition: the two vertices share no neighbour but those of the faces that go.
    edge, valence = Int64(mesh.twins[fan[0]]), 0
    while valence == 0 or edge != mesh.twins[fan[0]]:
        for n in range(2, size - 1):
            if mesh.corners[after(edge)] == mesh.corners[after(fan[n])]:
                return False
        edge, valence = Int64(mesh.twins[before(edge)]), valence + 1
    return 6 < valence + size <= _MAX_VALENCE + 4


@helper
def _is_on_fold(mesh: HalfEdges, edge: int) -> bool:
    return is_folded(_normal_of(mesh, edge), _normal_of(mesh, mesh.twins[edge]))


@subroutine
def _field_error(job: Simplification, points: Rows[Vec], count: int, slope: float) -> float:
    values, error = stack_floats(_SAMPLES), 0.0
    call_formula(job.calls.values, count, (points, values))
    for n in range(count):
        error = max(error, abs(values[n]))
    return error / slope


@subroutine
def _stays_close(job: Simplification, fan: Rows[int], size: int) -> bool:
    """Whether the surface and its paint would stay in place. It sets each witness's `home`."""
    mesh, index = job.mesh, job.mesh.corners[fan[0]]
    vertex, target = mesh.vertices[index], _end(mesh, fan[0])
    gap = _rehome(job, vertex, fan, size, 1)
    if gap == np.inf:
        return False
    points, count = stack_vecs(_SAMPLES), 4 * size - 8
    slope, allowance = min(vertex.slope, target.slope), min(vertex.allowance, target.allowance)
    for n in range(1, size - 1):
        b, c = _end(mesh, fan[n]), _end(mesh, fan[n + 1])
        center = points[4 * n - 4] = (target.point + b.point + c.point) / 3
        for k, corner in enumerate((target.point, b.point, c.point)):
            points[4 * n - 3 + k] = center + (center - corner) * _TO_SIDE
        slope, allowance = min(slope, b.slope, c.slope), min(allowance, b.allowance, c.allowance)
    if job.calls.colors:
        colors = stack_vecs(_SAMPLES)
        call_formula(job.calls.colors, count, (points, colors))
        for n in range(count):
            b, c = _end(mesh, fan[n // 4 + 1]), _end(mesh, fan[n // 4 + 2])
            if not shows(target, b, c, points[n], colors[n], BORDER_SHIFT * job.tolerance):
                return False
    error = _field_error(job, points, count, slope)
    if error > job.tolerance:
        return False
    if error > allowance:
        # On a thin wall the faces may have strayed farther than that already.
        for n in range(size):
            points[n] = (vertex.point + _end(mesh, fan[n]).point) / 2
        if error > _field_error(job, points, size, slope):
            return False
    for n in range(size):
        witness = job.first_witnesses[fan[n] // 3]
        while witness >= 0:
            if _rehome(job, mesh.vertices[witness], fan, size, min(max(n, 1), size - 2)) == np.inf:
                return False
            witness = mesh.vertices[witness].next_witness
    # A long edge can stray far from its middle, as where it runs from a flat face onto a fillet.
    for n in range(2, size - 1 if max(error, gap) > _FLAT * job.tolerance else 0):
        along = _end(mesh, fan[n]).point - target.point
        steps = min(int(length(along) / (_SPACING * job.tolerance)), _SAMPLES)
        for k in range(steps):
            points[k] = target.point + along * ((k + 0.5) / steps)
        if steps > 1 and _field_error(job, points, steps, slope) > job.tolerance:
            return False
    if gap < _NEGLIGIBLE * allowance and _is_plain(mesh, vertex, fan, size):
        vertex.home = -1
    return True


@helper
def _is_plain(mesh: HalfEdges, vertex: SurfaceVertex, fan: Rows[int], size: int) -> bool:
    contrast = 0.0
    for n in range(size):
        step = _end(mesh, fan[n]).color - vertex.color
        contrast += dot(step, step)
    return contrast == 0


@subroutine
def _rehome(
    job: Simplification, witness: SurfaceVertex, fan: Rows[int], size: int, likely: int
) -> float:
    """Finds the new face under a witness. Gives its distance, or infinity if that face is wrong."""
    mesh, target = job.mesh, _end(job.mesh, fan[0])
    a, best, least = target.point - witness.point, likely, np.inf
    for turn in range(size - 2):
        n = likely + turn if likely + turn < size - 1 else likely + turn - size + 2
        b, c = (
            _end(mesh, fan[n]).point - witness.point,
            _end(mesh, fan[n + 1]).point - witness.point,
        )
        normal = cross(b - a, c - a)
        if min(dot(cross(a, b), normal), dot(cross(b, c), normal), dot(cross(c, a), normal)) > 0:
            best, least = n, dot(a, normal) ** 2 / dot(normal, normal)
            break
    for n in range(1, size - 1 if least > witness.allowance**2 else 0):
        b, c = (
            _end(mesh, fan[n]).point - witness.point,
            _end(mesh, fan[n + 1]).point - witness.point,
        )
        foot = closest_on_triangle(splat(0), a, b, c)
        if dot(foot, foot) < least:
            best, least = n, dot(foot, foot)
    witness.home = fan[best] // 3
    b, c, shift = _end(mesh, fan[best]), _end(mesh, fan[best + 1]), BORDER_SHIFT * job.tolerance
    if job.calls.colors and not shows(target, b, c, witness.point, witness.color, shift):
        return np.inf
    return float(sqrt(least)) if least <= witness.allowance**2 else np.inf


@helper
def _collapse(job: Simplification, fan: Rows[int], size: int, number: int) -> None:
    mesh, heads = job.mesh, stack_ints(_SAMPLES)
    index, target = mesh.corners[fan[0]], mesh.corners[after(fan[0])]
    heads[size] = index if mesh.vertices[index].home >= 0 else -1
    for n in range(size):
        heads[n], job.first_witnesses[fan[n] // 3] = job.first_witnesses[fan[n] // 3], -1
        neighbor = _end(mesh, fan[n])
        neighbor.least_cost, neighbor.sweep = 0, number
        neighbor.outgoing = after(fan[n])
    for n in range(size + 1):
        witness = heads[n]
        while witness >= 0:
            record = mesh.vertices[witness]
            following = Int64(record.next_witness)
            record.next_witness = job.first_witnesses[record.home]
            job.first_witnesses[record.home], witness = witness, following
    # Else a flat wall would lose its allowance with the last vertex that is not on its rim.
    kept = mesh.vertices[target]
    kept.allowance = min(kept.allowance, mesh.vertices[index].allowance)
    mesh.vertices[index].outgoing, mesh.vertices[target].outgoing = -1, fan[1]
    _end(mesh, fan[size - 1]).outgoing = before(fan[size - 2])
    pair(mesh, fan[1], mesh.twins[after(fan[0])])
    pair(mesh, before(fan[size - 2]), mesh.twins[after(fan[size - 1])])
    for n in range(size):
        mesh.corners[fan[n]] = target  # the two faces that go now have it twice


@kernel
def undo(log: Rows[Int32], blame: Rows[Int32], is_undone: Rows[bool], corners: Rows[Int32]) -> int:
    """Takes back the last `blame[face]` collapses at each face, and all later ones at their faces.

    A collapse that is taken back has -1 for its vertex. `is_undone` gets a flag for each face that
    has changed. This gives the number of collapses.
    """
    end, count = len(log), 0
    while end:
        size = log[end - 1]
        end -= size + 3
        for n in range(size if log[end + 1] >= 0 else 0):
            face = log[end + 2 + n] // 3
            if blame[face] > 0:
                blame[face], log[end] = blame[face] - 1, -size
    while end < len(log):
        size = abs(log[end])
        for n in range(size if log[end + 1] >= 0 else 0):
            log[end] = -size if is_undone[log[end + 2 + n] // 3] else log[end]
        for n in range(-log[end]):
            is_undone[log[end + 2 + n] // 3] = True
        end += size + 3
    while end:
        size = log[end - 1]
        end -= size + 3
        if log[end] < 0:
            for n in range(size):
                corners[log[end + 2 + n]] = log[end + 1]
            log[end], log[end + 1], count = size, -1, count + 1
    return count
