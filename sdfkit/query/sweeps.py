"""`sweep`: where a moving ball first meets a shape, by conservative advancement.

A ball that has a gap g to the surface, and moves no faster than v, cannot touch it for a time g /
v. Where it grazes the surface such steps would stall, so it takes longer ones. If one goes too
deep, Newton's method and bisection find the time of impact.
"""

from collections.abc import Callable
from enum import IntEnum
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from ..backends.runner import Backend
from ..fields.analysis.closest_point import nearest
from ..fields.field import Field, default_size
from ..fields.search.planes import Plane
from ..fields.search.surface import rounding
from ..formula import Formula, strict
from ..lang.aliases import FloatLike, VectorLike
from ..lang.control import loop
from ..lang.hints import Bool, Float, Int, Size, Vec, Vec3
from ..lang.inputs import Params
from ..math.construct import vec3
from ..math.elementary import clamp, maximum, minimum, safe_divide, sqrt, to_int, where
from ..math.frame import Frame
from ..math.rotations import quat_to_axis_angle, rotation_3d
from ..math.vectors import cross, dot, length
from ..shape import Shape, field_of

_MAX_STEPS = 8192
_NEVER = 1e9  # a fraction of the path that stands for infinity


class _Outcome(IntEnum):
    UNDECIDED = 0
    HIT = 1
    MISS = 2


class SweepHit(NamedTuple):
    """For a miss, `fraction` is 1, `point` is the end of the path and `normal` is zero."""

    hit: Bool
    fraction: Float
    point: Vec
    normal: Vec


class Advance(NamedTuple):
    """The result of `advance`. Its planes are offset by the radius, so they bound the centre."""

    hit: Bool
    fraction: Float
    last: Plane  # the tangent plane where the ball stopped
    grazing: Plane  # of the tangent planes on the way, the one that opposes its motion least
    grazing_fraction: Float  # where on the path that plane was found
    first_gap: Float  # between the ball and the surface at the start


def advance(
    field: Field,
    path: Callable[[Float], tuple[Vec, Vec]],
    speed: Float,
    radius: Float,
    slop: Float,
    min_step: Float,
    *,
    is_quick: bool = False,
) -> Advance:
    """Moves a ball along `path` until it is `slop` deeper than touching, or than at its start.

    `path(t)` gives the position and the velocity, for t from 0 to 1, and `speed` bounds that
    velocity. Along a surface, steps are `min_step` long. Running out of steps counts as a hit.
    """
    within, per_length = 2 * radius + min_step + slop, 1 / maximum(speed, 1e-18)
    undecided, hit, miss = _Outcome.UNDECIDED.value, _Outcome.HIT.value, _Outcome.MISS.value

    def step(
        i: Int,
        t: Float,
        outcome: Int,
        clear: Float,
        blocked: Float,
        first_gap: Float,
        min_approach: Float,
        grazing_t: Float,
        *planes: Any,
    ) -> tuple[Any, ...]:
        """One advance. Once it has overshot, `clear` and `blocked` bracket the time of impact."""
        position, velocity = path(t)
        distance, _, normal = field.derived(nearest, is_quick)(position, within)
        gap, approach = distance - radius, -dot(normal, velocity)
        first_gap = where(i == 0, gap, first_gap)
        room = gap - minimum(first_gap, 0) + slop
        clear, blocked = where(room > 0, t, clear), where(room > 0, blocked, t)
        to_plane = where(approach > 1e-9 * speed, room / approach, _NEVER)
        safe = room
        if field.safe_step:
            safe = where(distance < within, room, minimum(room, field.safe_step(position)))
        chord = sqrt(maximum(room, 0) * minimum(2 * radius, distance + radius))
        stride = maximum(
            safe * per_length, minimum(maximum(chord, min_step) * per_length, to_plane)
        )
        newton = t + to_plane
        between = where((clear < newton) & (newton < blocked), newton, (clear + blocked) / 2)
        is_bracketed = blocked < _NEVER
        is_narrow = is_bracketed & (blocked - clear <= slop / 2 * per_length)
        has_hit = (abs(room) <= slop / 2) | is_narrow
        has_missed = (blocked == _NEVER) & ((t >= 1) | (speed <= 0))
        outcome = to_int(where(has_hit, hit, where(has_missed, miss, undecided)))
        next_t = where(is_bracketed, between, minimum(t + stride, 1))
        clearance = gap
        if field.root.quality != "exact":  # a mere bound must not stand in the way of the rest
            clearance += where(distance < within, 0, maximum(approach, 0) * (1 - t))
        plane = (normal, dot(normal, position) - clearance)
        # A plane that the ball leaves fast, as beyond an edge, cannot replace one that it grazes.
        is_more_grazing = (
            (-8 * min_approach < approach) & (approach < min_approach) & (room > -slop)
        )
        grazing = (where(is_more_grazing, *pair) for pair in zip(plane, planes[2:], strict=True))
        return (
            *(where(outcome > undecided, t, next_t), outcome, clear, blocked, first_gap),
            *(where(is_more_grazing, approach, min_approach), where(is_more_grazing, t, grazing_t)),
            *plane,
            *grazing,
        )

    no_plane = Plane(path(0)[0] * 0, 0)
    t, outcome, _, _, first_gap, _, grazing_t, *planes = loop(
        _MAX_STEPS,
        step,
        *(0, to_int(undecided), 0, _NEVER, 0, 1e30, 0, *no_plane, *no_plane),
        until=lambda t, outcome, *rest: outcome > undecided,
    )
    return Advance(outcome != miss, t, Plane(*planes[:2]), Plane(*planes[2:]), grazing_t, first_gap)


def sweep(
    shape: Shape,
    starts: VectorLike,
    ends: VectorLike,
    radius: FloatLike | ArrayLike,
    *,
    motion: tuple[Frame, Frame] | None = None,
    backend: Backend | None = None,
    params: Params | None = None,
    time: float | None = None,
) -> SweepHit:
    """How far each ball gets from its start toward its end, and what it then touches.

    A ball that overlaps at its start hits at 0. One that only touches may slide along or leave.
    With `motion`, the shape meanwhile moves and turns evenly from the one frame to the other.
    """
    field = field_of("sweep", shape)
    is_default = params is None and time is None
    size = field.derived(default_size) if is_default else field.size(field.settings(params, time))
    if motion is None:
        query = field.query(_against_static)
        return query(starts, ends, radius, size, backend=backend, params=params, time=time)
    if not (len(motion) == 2 and all(isinstance(f, Frame) and f.dim == field.dim for f in motion)):
        raise ValueError(f"sweep: motion must be two {field.dim}D Frames, got {motion!r}")
    before, after = motion
    if any(abs(frame.scale - 1) > 1e-9 for frame in motion):
        raise ValueError("sweep: the frames of a motion must have scale 1. Scale the shape instead")
    change = before.inverse() @ after
    axis, angle = ((0, 0, 1), change.rotation)
    if field.dim == 3:
        axis, angle = quat_to_axis_angle(change.rotation)
    starts, ends = (before.inverse_transform_point(each) for each in (starts, ends))
    found = field.query(_against_moving)(
        starts,
        ends,
        radius,
        size,
        change.position,
        axis,
        angle,
        backend=backend,
        params=params,
        time=time,
    )
    return found._replace(
        point=before.transform_point(found.point), normal=before.transform_direction(found.normal)
    )


def _first_touch(
    field: Field, path: Callable[[Float], tuple[Vec, Vec]], speed: Float, radius: Float, size: Float
) -> SweepHit:
    start = path(0)[0]
    slop = 1e-6 * (radius + speed) + rounding(start, size) / 4
    found = advance(field, path, speed, radius, slop, speed / (_MAX_STEPS / 2))
    overlaps = found.first_gap < -slop
    first = field.derived(nearest)(start, radius)
    (normal, offset), (position, velocity) = found.last, path(found.fraction)
    gap = dot(normal, position) - offset
    back = clamp(safe_divide(gap, dot(normal, velocity)), 0, found.fraction)
    point = position - velocity * back - normal * radius
    return SweepHit(
        overlaps | found.hit,
        where(overlaps, 0, where(found.hit, found.fraction - back, 1)),
        where(overlaps, first.point, where(found.hit, point, path(1)[0])),
        where(overlaps, first.normal, where(found.hit, normal, 0)),
    )


def _against_static(field: Field) -> Formula[..., SweepHit]:
    def sweep(starts: Vec, ends: Vec, radius: Size, size: Float) -> SweepHit:
        move = ends - starts
        return _first_touch(field, lambda t: (starts + move * t, move), length(move), radius, size)

    return strict(field.formula(sweep))


def _against_moving(field: Field) -> Formula[..., SweepHit]:
    """The sweep in the moving shape's own frame, where the ball's path is curved."""
    dim = field.dim

    def rotated(v: Vec, axis: Vec3, angle: Float) -> Vec:
        return (rotation_3d(axis, angle) @ vec3(v, *[0] * (3 - dim)))[:dim]

    def sweep(
        starts: Vec, ends: Vec, radius: Size, size: Float, shift: Vec, axis: Vec3, angle: Float
    ) -> SweepHit:
        move = ends - shift - starts

        def path(t: Float) -> tuple[Vec, Vec]:
            position = rotated(starts + move * t, axis, -angle * t)
            tangential = cross(axis, vec3(position, *[0] * (3 - dim)))[:dim] * angle
            return position, rotated(move, axis, -angle * t) - tangential

        speed = length(move) + abs(angle) * maximum(length(starts), length(starts + move))
        hit, t, point, normal = _first_touch(field, path, speed, radius, size)
        point, normal = (rotated(each, axis, angle * t) for each in (point, normal))
        return SweepHit(hit, t, point + shift * t, normal)

    return strict(field.formula(sweep))
